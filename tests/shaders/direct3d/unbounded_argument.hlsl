// An array without a length is the argument for a parameter that has one.
//! only dxil
StructuredBuffer<int> input;                //! buffer input 1
Buffer<int> list[] : register(t0, space1);  //! buffer list[0] r32i 3
                                            //! buffer list[1] r32i 4
RWStructuredBuffer<int> output;             //! buffer output 0

int digits(Buffer<int> pair[2]) { return pair[0][0] * 10 + pair[input[0]][0]; }

[numthreads(1, 1, 1)]
void main() { output[0] = digits(list); }

//! expect output 34
