// C++'s forms that HLSL lacks: const member functions, and literals beside other types in deduction.
//! flags --beyond-dxc
StructuredBuffer<int> input;    //! buffer input 3
RWStructuredBuffer<int> output; //! buffer output 0*6

struct Counter {
    int value;
    int which() { return 1; }
    int which() const { return 2; }
};
template <class T> T larger(T a, T b) { return a > b ? a : b; }

[numthreads(1, 1, 1)]
void main() {
    Counter changing = {input[0]};
    const Counter fixed = {input[0]};
    output[0] = changing.which();
    output[1] = fixed.which();
    output[2] = larger(input[0], 5);
    output[3] = larger(1, input[0]);
    output[4] = static_cast<int>(input[0] * 1.5);
    output[5] = larger(1, (uint)-input[0]) > 1;
}

//! expect output 1 2 5 3 4 1
