// Places that are reached through several swizzles, rows, bit-fields and calls at once.
StructuredBuffer<uint> input;    //! buffer input 0 1 2 3
RWStructuredBuffer<uint> output; //! buffer output 0*14

struct Bits {
    uint low : 4;
    uint high : 8;
};

struct Counter {
    uint value;
    void add(inout uint other) { other += value; value += 1; }
    void twice() { uint other = 5; add(other); add(other); value += other; }
};

groupshared uint4 shared_lanes[2];

void swap(inout uint2 pair) { pair = pair.yx; }
uint sum(uint values[3]) { values[0] += values[1]; return values[0] + values[2]; }

[numthreads(1, 1, 1)]
void main() {
    uint one = input[1], two = input[2];
    Bits bits = (Bits)0;
    bits.high = 300 + one;
    bits.low += 3;
    output[0] = bits.high.xx.y * 100 + bits.low.x;

    uint3x3 m = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    m[two].zx = uint2(30, 10);
    m[one].y += 50;
    swap(m[one].xz);
    output[1] = m[2].x + m[two].z * 100;
    output[2] = m[one].zyx.y;
    output[3] = m[1][0] * 10 + m[1][2];

    uint4 v = {1, 2, 3, 4};
    v.wzy.zx = uint2(20, 40);
    swap(v.zyx.xz);
    output[4] = v.x;
    output[5] = v.y;
    output[6] = v.z;
    output[7] = v.w;

    shared_lanes[one] = uint4(1, 2, 3, 4);
    swap(shared_lanes[one].wy);
    output[8] = dot(shared_lanes[1], uint4(1000, 100, 10, 1));

    uint values[3] = {one, two, 4};
    output[9] = sum(values) * 10 + values[0];

    Counter counters[2] = {1, 2};
    counters[one].twice();
    output[10] = counters[0].value * 100 + counters[1].value;

    uint wide[40] = (uint[40])7;
    wide[39] = one;
    uint copy[40] = wide;
    wide[two] = 0;
    output[11] = copy[two] * 100 + wide[2] * 10 + copy[39];

    uint2 lanes[2] = {1, 2, 3, 4};
    lanes[one][one] = 9;
    output[12] = lanes[1].y * 10 + lanes[one].x;
    output[13] = uint2x2(lanes[0], lanes[1])[one][input[0]];
}

//! expect output 4503 3010 55 64  3 20 1 40  1432 71 114 701 93 3
