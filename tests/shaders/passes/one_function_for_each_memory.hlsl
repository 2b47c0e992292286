// One function is called on structs in memories of different classes and layouts, and must not confuse them.
struct Pair {
    uint first;
    float2x2 square;
    uint sum() { return first + (uint)square[0][1] * 10; }
    void grow() { first += 1; square[0][1] += 2; }
};

StructuredBuffer<uint> input;    //! buffer input 0 1
RWStructuredBuffer<uint> output; //! buffer output 0*6
groupshared Pair shared_pairs[2];
static Pair kept = {1, 0, 2, 0, 0};
static Pair kept_pairs[2] = {2, 0, 3, 0, 0, 3, 0, 4, 0, 0};

uint grown(inout Pair pair) {
    pair.grow();
    return pair.sum();
}

[numthreads(1, 1, 1)]
void main() {
    Pair local = {4, 0, 5, 0, 0};
    shared_pairs[0] = local;
    shared_pairs[1] = kept;
    output[0] = grown(kept);
    output[1] = grown(local);
    output[2] = grown(kept_pairs[input[1]]) * 100 + kept_pairs[0].sum();
    shared_pairs[input[0]].grow();
    output[3] = shared_pairs[0].sum() * 100 + shared_pairs[1].sum();
    output[4] = grown(shared_pairs[input[1]]);
    output[5] = kept.sum() * 100 + local.sum();
}

//! expect output 42 75 6432 7521 42 4275
