// A word of bit-fields is loaded and stored once.
struct Packed { uint low : 4; uint high : 28; int after; };
ByteAddressBuffer input;    //! buffer input 0x123 9
RWByteAddressBuffer output; //! buffer output 0*5

[numthreads(1, 1, 1)]
void main() {
    Packed packed = input.Load<Packed>(0);
    output.Store3(0, uint3(packed.low, packed.high, packed.after));
    packed.low = 7;
    output.Store<Packed>(12, packed);
}

//! expect output 3 0x12 9 0x127 9
