RWStructuredBuffer<uint> result; //! buffer result 0*22

uint shape(float x) { return 1; }
uint shape(float2 x) { return 2; }

uint sign_or_size(uint x) { return 1; }
uint sign_or_size(min16int x) { return 2; }

uint narrow_or_real(int x) { return 1; }
uint narrow_or_real(double x) { return 2; }

uint precision(min16float x) { return 1; }
uint precision(float x) { return 2; }
uint precision(half x) { return 3; }

uint direction(inout int x) { return 1; }
uint direction(float x) { return 2; }

uint defaults(uint a, uint b = 2);
uint defaults(uint a = 10, uint b), other(uint a);
uint defaults(uint a, uint b) { return a + b; }

struct Root { int a; };
struct Stem : Root { int b, c; };
struct Leaf : Stem { int d; };
uint ancestor(Root x) { return 1; } // it adds as many members as Leaf does
uint ancestor(Stem x) { return 2; }

struct Table {
    uint operator[](int x) { return 1; }
    uint operator[](uint2 x) { return 2; }
};

// An intrinsic wins whenever it can take the arguments.
float2 pow(float2 x, float y) { return 7; }
float abs(float x) { return 7; }
float sign(float x) { return 7; }
struct Length { float value; };
float sqrt(Length x) { return 7; }
float max(float a, float b, float c) { return 7; }
namespace own { float floor(float x) { return 7; } }
struct Rounder {
    float ceil(float x) { return 7; }
    float use(float x) { return ceil(x); }
    uint operator,(uint x) { return x + 1; }
};

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
    float two = index + 2;
    const int fixed = 1;
    Length length = {4};
    Rounder rounder;
    result[0] = shape((float1)two);
    result[1] = shape((float1x2)two);
    result[2] = sign_or_size((int)index);
    result[3] = narrow_or_real((uint64_t)index);
    result[4] = precision(1.0h);
    result[5] = precision((half)two * (half)two);
    result[6] = precision((half)two * index);
    result[7] = direction(fixed);
    result[8] = defaults();
    result[9] = round(pow(float2(two, 1), 2.0).x);
    result[10] = abs(-two);
    result[11] = ::sign(two);
    result[12] = sqrt(length);
    result[13] = max(1, 2, 3);
    result[14] = own::floor(two);
    result[15] = rounder.use(two);
    result[16] = (rounder, 4);
    result[17] = ancestor((Leaf)0);
    Table table;
    result[18] = table[index] * 10 + table[int2(index, 1)];
    half3 halves = two;
    result[19] = precision(halves.x) * 10 + precision(halves.x.x);
    result[20] = precision(dot(halves.xy, halves.xy));
    halves.zx += half2(1, 2);
    result[21] = dot(halves, half3(100, 10, 1));
}

//! expect result 1 2 1 1 2 3 2 2 12 4 2 7 7 7 7 7 5 1 12 32 2 423
