//! only dxil
StructuredBuffer<int> input;    //! buffer input 1
RWStructuredBuffer<int> result; //! buffer result 0*17

struct First { int a, b; };
struct Second { int2 both; };

void fill(inout int2 pair) { pair += 10; }

[numthreads(1, 1, 1)]
void main() {
    int4 v = int4(1, 2, 3, 4);
    (int2)v = 5;
    (int)v = 6;
    fill((int2)v);
    int3x3 m = 1;
    ((int2x2)m)._21 = 7;
    ((int2x2)m)[input[0] - 1] = 8;
    int list[3] = {1, 2, 3}, pair[2] = {8, 9};
    (int[2])list = pair;
    First first = {1, 2};
    Second second = {3, 4};
#ifdef REFERENCE_COMPILER // it never finishes with the cast
    first = (First)second;
#else
    (Second)first = second;
#endif
    for (int i = 0; i < 4; i++)
        result[i] = v[i];
    for (int j = 0; j < 9; j++)
        result[4 + j] = m[j / 3][j % 3];
    for (int k = 0; k < 3; k++)
        result[13 + k] = list[k];
    result[16] = first.b;
}

//! expect result 16 15 3 4, 8 8 1 7 1 1 1 1 1, 8 9 3, 4
