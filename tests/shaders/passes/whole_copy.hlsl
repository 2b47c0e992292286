// A struct goes from one layout to another member by member. Before SPIR-V 1.4, so does a select of matrices.
//! spirv: flags --target=vulkan1.0
struct Item {
    float weights[2];
    float2x2 turn;
};
cbuffer Source { Item item; float which; }; //! buffer Source 1.0 _*3, 2.0 _*3, 3.0 4.0 _*2, 5.0 6.0 _|1.0 _, 1.0
RWStructuredBuffer<Item> output;            //! buffer output 0*12

[numthreads(1, 1, 1)]
void main() {
    output[0] = item;
    float2x2 turn = item.turn, flipped = transpose(turn);
    if (which > 0)
        turn = flipped;
    output[1].turn = turn;
}

//! expect output 1.0 2.0 3.0 4.0 5.0 6.0, _ _ 3.0 5.0 4.0 6.0
