//! only spirv
//! flags -fspv-target-env=vulkan1.2
#include <vk/opcode_selector.h>
#include <vk/spirv.h>
RWStructuredBuffer<uint> result; //! buffer result 0*6
[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const uint3 group_count;
[[vk::ext_storage_class(/* Workgroup */ 4)]] static uint total;
groupshared uint kept;

[[vk::ext_instruction(/* OpAtomicIAdd */ 234)]] uint add([[vk::ext_reference]] uint sum, uint scope, uint semantics, uint x);
[[vk::ext_instruction(/* OpLoad */ 61)]] uint read(vk::WorkgroupSpirvPointer<uint> address);
[[vk::ext_instruction(/* OpBitcast */ 124)]] vk::ext_type<1> wrap(uint2 words);
[[vk::ext_instruction(/* OpCompositeExtract */ 81)]] vk::ext_type<0> part(vk::ext_type<1> pair, [[vk::ext_literal]] uint index);
[[vk::ext_instruction(/* OpConvertFToU */ 109)]] uint whole(vk::ext_type<0> real);
[[vk::ext_type_def(0, /* OpTypeFloat */ 22)]] void define_real([[vk::ext_literal]] uint bits);
[[vk::ext_type_def(1, /* OpTypeVector */ 23)]] void define_pair([[vk::ext_reference]] vk::ext_type<0> real, [[vk::ext_literal]] uint count);
vk::ext_type<0> real;

//! dispatch 1 3
[numthreads(1, 1, 1)]
void main() {
    define_real(32);
    define_pair(real, 2);
    total = 4;
    kept = 8;
    add(total, vk::ScopeWorkgroup, 0, group_count.y);
    result[0] = total;
    result[1] = read(vk::GetGroupSharedAddress(kept));
    result[2] = whole(part(wrap(asuint(float2(1, 9))), 1));
    result[3] = vk::util::ArithmeticSelector<int>::Div(int(total) + 20, int(-9));
    result[4] = vk::util::ConversionSelector<float, int>::Convert<int>(total * -1.5);
    result[5] = vk::util::ConversionSelector<uint, int64_t>::Convert<int64_t2>(uint2(0, -total)).y >> 32;
}

//! expect result 7 8 9 -3 -10 -1
