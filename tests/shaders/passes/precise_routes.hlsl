// `precise` reaches the arithmetic behind members, results, shared memory and the conditions that choose a value. Each
// product with 1 below would otherwise be removed.
StructuredBuffer<float> input;    //! buffer input 1.0 2.0 3.0 4.0 5.0 6.0
RWStructuredBuffer<float> output; //! buffer output 0*6

struct Inner { precise float value; };
struct Outer { Inner all[1]; };
struct Plain { float value; };
groupshared float shared_values[2];

precise Plain plain_of(Plain p) { return p; }

[numthreads(1, 1, 1)]
void main(uint t : SV_GroupIndex) {
    Inner inner = {input[0] * 1};
    output[0] = inner.value;
    Outer outer = {input[1] * 1};
    output[1] = outer.all[0].value;
    Plain plain = {input[2] * 1};
    output[2] = plain_of(plain).value;

    shared_values[t] = input[3] * 1;
    GroupMemoryBarrierWithGroupSync();
    precise float loaded = shared_values[0];
    output[3] = loaded;

    float chosen = 0;
    if (input[4] * 1 > 0)
        chosen = input[4];
    precise float kept = chosen;
    output[4] = kept;
    output[5] = input[5] * 1;
}

//! expect output 1.0 2.0 3.0 4.0 5.0 6.0
//! code 5 OpFMul
//! code 5 NoContraction
