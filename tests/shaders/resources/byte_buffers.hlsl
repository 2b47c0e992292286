//! flags -enable-16bit-types
//! spirv: flags -fvk-use-dx-layout
struct Record { uint16_t small; half fraction; float2x2 columns; uint64_t wide; };
ByteAddressBuffer source;   //! buffer source 99 99 7s 1.5h 1.0 2.0 3.0 4.0 _ 0x500000006l
RWByteAddressBuffer target; //! buffer target 0xffffffff*8

[numthreads(1, 1, 1)]
void main() {
    Record record = source.Load<Record>(8);
    uint size;
    source.GetDimensions(size);
    target.Store2(0, uint2(record.small, size));
    target.Store<float2>(8, record.columns[0]);
    target.Store(16, record.wide + 1);
    target.Store<half>(26, record.fraction);
    target.Store(28, source.Load3(12).z);
}

//! expect target 7 40 1.0 3.0 0x500000007l 0xffffs 1.5h 3.0
