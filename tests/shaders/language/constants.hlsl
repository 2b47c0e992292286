//! only spirv
[[vk::constant_id(3)]] const int scale = 2;  //! constant 3 5
[[vk::constant_id(4)]] const bool flag = true;
struct Push { uint first; float3 rest; };
[[vk::push_constant]] Push push;             //! push 7 1.0 2.0 3.0
RWStructuredBuffer<int> result;              //! buffer result 0*3

static const int derived = scale * 10;

[numthreads(1, 1, 1)]
void main() {
    result[0] = derived;
    result[1] = flag ? push.first : 0;
    result[2] = push.rest.z;
}

//! expect result 50 7 3
