#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
struct Entry { int number; float real; uint2 pair; };
StructuredBuffer<Entry> entries;        //! buffer entries 0*4 -1 2.5 3 4
RWStructuredBuffer<uint2> counted;      //! buffer counted 1..6
AppendStructuredBuffer<Entry> appended; //! buffer appended 0*12
ConsumeStructuredBuffer<int> consumed;  //! buffer consumed -1 -2 -3 -4 -5
RWStructuredBuffer<uint> lowered;        //! buffer lowered 0
//! buffer counted.counter 5
//! buffer lowered.counter 9
//! buffer consumed.counter 3

void test() {
    Entry entry = entries.Load(one);
    FLOATS(float4(entry.number, entry.real, entry.pair), -1, 2.5, 3, 4);
    UINTS(counted.Load(2 * one).xyxy, 5, 6, 5, 6);
    EXACT(counted.IncrementCounter(), 5u);
    EXACT(counted.IncrementCounter(), 6u);
    EXACT(lowered.DecrementCounter(), 8u);
    entry.number = consumed.Consume();
    appended.Append(entry);
    entry.number = consumed.Consume();
    appended.Append(entry);
    uint4 n;
    entries.GetDimensions(n.x, n.y);
    counted.GetDimensions(n.z, n.w);
    UINTS(n, 2, 16, 3, 8);
    appended.GetDimensions(n.x, n.y);
    consumed.GetDimensions(n.z, n.w);
    UINTS(n, 3, 16, 5, 4);
}

//! expect appended -3 2.5 3 4  -2 2.5 3 4  0*4
//! expect appended.counter 2
//! expect consumed.counter 1
