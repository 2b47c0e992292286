// An array of empty structs takes no room.
//! spirv: unlike-dxc its stride of 0 is not valid
struct Empty {};
struct Padded { int first; Empty list[3]; int last; };
ByteAddressBuffer bytes;        //! buffer bytes 1 2 3 4 5 6
RWStructuredBuffer<int> output; //! buffer output 0*3
RWStructuredBuffer<Padded> items; //! buffer items 1 2 3 4 0 0

[numthreads(1, 1, 1)]
void main() {
    output[0] = sizeof(Padded);
    output[1] = bytes.Load<Padded>(4).last;
    Padded item = items[1];
    item.list[item.first - 2] = items[0].list[1];
    items[2] = item;
    output[2] = items[2].last;
}

//! expect output 8 3 4
