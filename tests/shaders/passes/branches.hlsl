// Cheap branches become selects, but not where the source forbids it or an arm divides.
StructuredBuffer<int> input;    //! buffer input 0 4
RWStructuredBuffer<int> output; //! buffer output 0*2

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    int x = input[id], y = 1;
    if (x > 1 && x < 9)
        y = x * 3;
    [branch] if (x > 2)
        y += 100;
    if (x != 0)
        y /= x;
    output[id] = y;
}

//! expect output 1 28
//! code 2 OpSelectionMerge
//! code 1 DontFlatten
