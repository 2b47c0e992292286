// [maybe_unused] lets an out parameter go without a value, even under -WX.
//! flags -WX
StructuredBuffer<float> input;     //! buffer input 4.0
RWStructuredBuffer<float> output;  //! buffer output 0

void halve(float whole, out float part, [maybe_unused] out float rest) { part = whole / 2; }

[numthreads(1, 1, 1)]
void main() {
    float part, rest;
    halve(input[0], part, rest);
    output[0] = part;
}

//! expect output 2.0
