// These are arrays in SPIR-V, so Kiln itself must store them by columns.
//! flags --beyond-dxc
struct Item { int2x3 columns; bool2 flags; };
RWStructuredBuffer<Item> items; //! buffer items 1 2 3 4 5 6 0 9
RWStructuredBuffer<int> result; //! buffer result 1 0 0 0

[numthreads(1, 1, 1)]
void main() {
    uint one = result[0];
    Item item = items[0];
    result[1] = item.columns[0][1];
    result[2] = items[0].columns[one][2];
    result[3] = item.flags.y;
    items[0].columns[one].xy = int2(20, 40);
    items[0].flags = !item.flags;
}

//! expect result 1 3 6 1
//! expect items 1 20 3 40 5 6 1 0
