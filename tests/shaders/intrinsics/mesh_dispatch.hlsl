// The whole group must have written the payload before it is read. For Direct3D only a part of one is read here.
//! task
//! spirv: flags -fspv-target-env=vulkan1.3
struct Payload { uint values[2]; };
#ifdef __spirv__
groupshared Payload payload;
#define PAYLOAD payload
#else
groupshared Payload payloads[2];
#define PAYLOAD payloads[1]
#endif

[numthreads(2, 1, 1)]
void main(uint index : SV_GroupIndex) {
    PAYLOAD.values[index] = index;
    DispatchMesh(3, 4, 5, PAYLOAD);
}

//! code 1 OpControlBarrier %uint_2 %uint_2 %uint_264
//! code 1 OpEmitMeshTasksEXT %uint_3 %uint_4 %uint_5
//! dxil: code 1 @dx.op.barrier(i32 80, i32 9)
//! dxil: code 1 (i32 173, i32 3, i32 4, i32 5,
