RWStructuredBuffer<int> numbers; //! buffer numbers 0 0 5 0
RWByteAddressBuffer bytes;       //! buffer bytes 0 0xff 7
RWTexture2D<uint> images[2];     //! image images r32u 2x1 0 0
groupshared uint total;

void count(RWTexture2D<uint> image, uint i) { InterlockedAdd(image[uint2(i & 1, 0)], i); }

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    if (!i)
        total = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(total, i);
    InterlockedMin(numbers[0], -(int)i);
    InterlockedOr(numbers[1], 1 << i);
    int original;
    InterlockedCompareExchange(numbers[2], 5, 6, original);
    if (original == 5)
        bytes.InterlockedAdd(0, 1);
    bytes.InterlockedXor(4, i == 3);
    bytes.InterlockedMax(8, i * 2);
    count(images[0], i);
    GroupMemoryBarrierWithGroupSync();
    numbers[3] = total;
}

//! expect numbers -7 255 6 28
//! expect bytes 1 0xfe 14
//! expect images 12 16
