// One function is called with arguments that lie in different kinds of memory, and in different layouts.
struct Columns { float2x2 m; float list[2]; };
struct Pair { int a, b; int sum() { return a + b; } void swap() { int old = a; a = b; b = old; } };

cbuffer Constants { Columns constant; }; //! buffer Constants 1.0 2.0 _ _ 3.0 4.0 _ _ 5.0 _ _ _ 6.0 _ _ _
StructuredBuffer<Columns> read;          //! buffer read 11.0 12.0 13.0 14.0 15.0 16.0
RWStructuredBuffer<Columns> written;     //! buffer written 21.0 22.0 23.0 24.0 25.0 26.0
StructuredBuffer<int> input;             //! buffer input 0 1
StructuredBuffer<Pair> pairs;            //! buffer pairs 3 4
RWStructuredBuffer<int> output;          //! buffer output 0*12
groupshared Columns shared_copy;
static Columns static_copy;

int pick(Columns c, int i) { return c.m._12 * 100 + c.list[i]; }
int spoil(Columns c) {
    c.list[0] = 0;
    return c.list[0] + c.list[1];
}
void add(inout int to, int amount) { to += amount; }
void both(out int a, out int b) {
    a = 1;
    b = 2;
}

[numthreads(1, 1, 1)]
void main() {
    int zero = input[0], one = input[1];
    shared_copy = read[0];
    static_copy = constant;
    output[0] = pick(constant, one);
    output[1] = pick(read[0], one);
    output[2] = pick(written[0], zero);
    output[3] = pick(shared_copy, zero);
    output[4] = pick(static_copy, zero);
    output[5] = spoil(written[0]) * 100 + written[0].list[0];
    Pair pair = pairs[0];
    pair.swap();
    add(pair.a, pair.b);
    output[6] = pair.a * 10 + pairs[0].sum();
    int2 v = 0;
    both(v.y, v[zero]);
    add(v[one], 4);
    output[7] = v.x * 10 + v.y;
    add(output[8], 9);
}

//! expect output 306 1316 2325 1315 305 2625 77 25 9
