// A struct that points to its own type, and the alignment of what a pointer leads to.
//! only spirv
struct Node;
typedef vk::BufferPointer<Node, 16> Link;
struct Node { Link next; uint value; };
StructuredBuffer<uint64_t> start;  //! buffer start &first
RWStructuredBuffer<uint> result;   //! buffer result 0*2
//! buffer first &second 5 0
//! buffer second 0l 9 0

[numthreads(1, 1, 1)]
void main() {
    Link head = Link(start[0]);
    result[0] = head.Get().value;
    result[1] = head.Get().next.Get().value;
}

//! code 1 OpTypeForwardPointer
//! expect result 5 9
