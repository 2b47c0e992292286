//! only spirv
//! library
struct Record { float3 tint; uint number; };
struct Payload { uint value; };
[[vk::shader_record_ext]] ConstantBuffer<Record> first;
[[vk::shader_record_nv]] ConstantBuffer<Record> second;

[shader("miss")] void near(inout Payload payload) { payload.value = first.number; }
[shader("miss")] void far(inout Payload payload) { payload.value = second.number; }

//! code 1 %first = OpVariable %_ptr_ShaderRecordBuffer
//! code 1 %second = OpVariable %_ptr_ShaderRecordBuffer
//! code 0 Binding
//! code Offset 12
