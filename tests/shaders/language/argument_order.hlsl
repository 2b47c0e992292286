// Arguments are evaluated and copied in the order of DXC's back end for the target.
StructuredBuffer<uint> input;    //! buffer input 0
RWStructuredBuffer<uint> output; //! buffer output 0*20

struct Pair {
    uint v[2];
    void raise() { v[0] += 5; }
    uint raise_both(inout uint x) {
        x += 1;
        v[0] += 10;
        return x;
    }
    void replace(out uint x) {
        x = 7;
        x += v[0];
    }
    uint raise_own() { return raise_both(v[0]); }
};

static Pair global_pair;
static uint global_count;
groupshared uint shared_count;

uint digits(uint a, uint b, uint c) { return a * 100 + b * 10 + c; }
uint with_pair(uint a, Pair p, uint c) { return digits(a, p.v[0], c); }
uint with_inout(uint a, inout uint b, uint c) { return digits(a, b, c); }

Pair pair_of(uint x) {
    Pair p = {x, x};
    return p;
}

void swap_into(Pair from, out Pair to) {
    to.v[0] = from.v[1];
    to.v[1] = from.v[0];
}

uint watch_shared(inout uint x) {
    x = 1;
    uint seen = shared_count;
    shared_count = 2;
    return seen;
}

uint watch_buffer(inout uint x) {
    x = 6;
    return output[13];
}

void part_and_whole(out uint part, out uint2 whole) {
    part = 1;
    whole = 2;
}

groupshared float2x2 shared_matrix;

uint watch_matrix(inout float x) {
    x = 5;
    return shared_matrix._21;
}

[numthreads(1, 1, 1)]
void main() {
    uint i = input[0];
    output[0] = digits(++i, ++i, ++i);
    Pair local = pair_of(input[0]);
    output[1] = with_pair(++local.v[0], local, ++local.v[0]);
    output[2] = with_pair(++global_pair.v[0], global_pair, ++global_pair.v[0]);
    i = input[0];
    output[3] = with_inout(++i, i, ++i);
    output[4] = with_inout(++global_count, global_count, ++global_count);
    uint2 v = input[0];
    output[5] = with_inout(++v.x, v.x, ++v.x);
    i = input[0];
    output[6] = with_pair(++i, pair_of(++i), ++i);

    Pair p = {input[0] + 3, input[0] + 4};
    swap_into((0, p), p);
    output[7] = p.v[0] * 10 + p.v[1];
    Pair q = pair_of(input[0]);
    (0, q).raise();
    output[8] = q.v[0];

    shared_count = 9;
    output[9] = watch_shared(shared_count);
    output[10] = shared_count;

    Pair own = pair_of(input[0]);
    output[11] = own.raise_both(own.v[0]);

    uint grid[2][2] = {1, 2, 3, 4};
    i = input[0];
    output[12] = grid[i++][i++];
    output[14] = watch_buffer(output[13]);
    part_and_whole(v.x, v);
    output[15] = v.x;
    shared_matrix._21 = input[0] + 1;
    output[16] = watch_matrix(shared_matrix._21);
    (p = q).raise();
    output[17] = p.v[0];
    own = pair_of(input[0]);
    output[18] = own.raise_own();
    own = pair_of(input[0]);
    own.replace(own.v[0]);
    output[19] = own.v[0];
}

//! expect output 123|321 112|221 112|201 122|221 122|201 122|201 123|312 43 5 1|9 2|1 11 2|3 6 6|0 2|1 1 5 11|1 14|7
