struct Data { int value; };
[[vk::push_constant]] ConstantBuffer<Data> pushed;
ConstantBuffer<Data> bound;

[numthreads(1, 1, 1)]
void main() {
    ConstantBuffer<Data> chosen = pushed; //! error not a descriptor
    chosen = bound;
}
//! only spirv
