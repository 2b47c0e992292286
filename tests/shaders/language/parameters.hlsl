StructuredBuffer<int> given;    //! buffer given 1 2
RWStructuredBuffer<int> result; //! buffer result 0*10

struct Pair { int first, second[2]; };
static int global = 5;

void both(inout int a, inout int b) { a += 10; b += 100; }
void sees_global(inout int a) { a = 50; result[1] = global; }
void converted(out float value) { value = 2.75; }
void swap(inout int2 pair) { pair = pair.yx; }
int changes_copy(Pair pair) { pair.second[given[0]] = 99; return pair.second[1]; }
int before_change(Pair copy, inout Pair original) { original.first = 42; return copy.first; }
int next() { static int calls = given[1]; return ++calls; }

[numthreads(1, 1, 1)]
void main() {
    int x = given[0], y = given[1];
    both(x, y);
    result[0] = x + y;
    sees_global(global);
    result[2] = global;
    converted(result[3]);
    int4 vector = int4(1, 2, 3, 4);
    swap(vector.wy);
    result[4] = vector.y * 10 + vector.w;
    Pair pair = {given[0], 2, 3};
    result[5] = changes_copy(pair) + pair.second[1];
    result[6] = pair.first;
    before_change(pair, pair);
    result[7] = pair.first;
    next();
    result[8] = next();
    int i = 0;
    result[9] = i++;
    result[9] += ++i * 10;
}

//! expect result 113 5 50 2 42 102 1 42 4 20
//! spirv: unlike-dxc it does not copy a static in and out
