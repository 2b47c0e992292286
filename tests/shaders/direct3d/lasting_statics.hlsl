// The statics of a library whose exported function changes one are globals, each initialized once.
//! only dxil
//! library
//! models 6.3 6.8
StructuredBuffer<uint> input : register(t0);    //! buffer input 5 1
RWStructuredBuffer<uint> output : register(u0); //! buffer output 0*3

static uint count = input[0];
static uint2 pairs[2] = {1, 2, 3, 4};
static const StructuredBuffer<uint> source = input;

export uint next() {
    static uint step = source[1] * 10;
    pairs[source[1]].y += step++;
    return count++;
}

[shader("raygeneration")]
void main() {
    output[0] = next();
    output[1] = next();
    output[2] = pairs[input[1]].y;
}

//! expect output 5 6 25
//! dxil: code [4 x i32] [i32 1, i32 2, i32 3, i32 4]
//! unlike-dxc it refuses a static resource in an exported function
