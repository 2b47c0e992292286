// A matrix that is cast to a smaller one stands for that part of it.
//! unlike-dxc it crashes
StructuredBuffer<int> input;    //! buffer input 1
RWStructuredBuffer<int> result; //! buffer result 0*21

[numthreads(1, 1, 1)]
void main() {
    int4x4 list[2] = {(int4x4)0, (int4x4)input[0]};
    int next = input[0];
    int3x3 assigned = (int3x3)list[next++] = int3x3(2, 3, 4, 5, 6, 7, 8, 9, 10);
    int2x2 scaled = (int2x2)list[1] *= 1.5;
    (int1x3)list[1] += int1x3(10, 20, 30);
    ++(int3x1)list[1];
    for (int i = 0; i < 16; i++)
        result[i] = list[1][i / 4][i % 4];
    result[16] = next;
    result[17] = assigned._32;
    result[18] = scaled._12;
    result[19] = scaled._21;
    result[20] = list[0]._11;
}

//! expect result 14 24 34 1, 8 9 7 1, 9 9 10 1, 1 1 1 1, 2 9 4 7 0
