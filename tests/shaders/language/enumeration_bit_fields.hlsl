enum Kind { FIRST, SECOND, THIRD };
enum Mode : uint { OFF, ON, AUTOMATIC };
struct Entry {
    Kind kind : 2;
    Mode mode : 2;
    int rest : 28;
    uint next;
};

StructuredBuffer<Entry> entries; //! buffer entries 0xfffffffa 7
RWStructuredBuffer<int> result;  //! buffer result 0*4

[numthreads(1, 1, 1)]
void main() {
    Entry entry = entries[0];
    result[0] = entry.kind;
    result[1] = entry.mode;
    result[2] = entry.rest;
    result[3] = entry.next;
}

//! expect result 2 2 -1 7
