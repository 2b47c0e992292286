// What a debugger is told of each kind of variable. An element that is written at a computed index gets no value.
//! only spirv
//! flags -fspv-debug=vulkan
struct Base { int inherited; };
struct Item : Base { uint low : 4; uint high : 4; float2x3 m; };
StructuredBuffer<int> input;    //! buffer input 1
RWStructuredBuffer<int> output; //! buffer output 0

void raise(inout int value) { value++; }

[numthreads(1, 1, 1)]
void main() {
    const int fixed = 5;
    RWStructuredBuffer<int> hidden = output;
    Item item = (Item)0;
    int list[2] = {3, 4};
    list[input[0]] = 7;
    for (int turn = 0; turn < input[0]; turn++)
        raise(item.inherited);
    hidden[0] = fixed + list[1] + item.inherited;
}

//! expect output 13
//! code 1 OpString "fixed"
//! code 0 OpString "hidden"
//! code 1 OpString "low"
//! code 0 OpString "high"
//! code 1 OpString "Base"
//! code 5 DebugLocalVariable
//! code 2 DebugGlobalVariable
//! code 2 DebugTypeArray
//! code 1 DebugInlinedAt
