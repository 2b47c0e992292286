// Resources: their registers and handles, and the operations on buffers and textures.
#pragma once

#include "dxil/shader.h"

// DXIL's numbers.
typedef enum ResourceClass { CLASS_SRV, CLASS_UAV, CLASS_CBV, CLASS_SAMPLER, CLASS_COUNT } ResourceClass;

// One range of registers.
typedef struct Resource {
    const char *name;
    ResourceClass resource_class;
    uint32_t kind;                // DXIL's number
    uint32_t id;                  // its position in its class
    uint32_t space, first, count; // a count of UINT32_MAX is unbounded
    bool has_counter;
} Resource;

typedef ARRAY(Resource *) ResourceList;

void start_resources(Shader *shader);
// For the Uniform, UniformConstant, StorageBuffer, PushConstant and ShaderRecordBufferKHR classes. A descriptor's value
// is its handle.
LLVMValueRef load_resource(Shader *shader, Pointer pointer);
void store_resource(Shader *shader, Pointer pointer, LLVMValueRef value);
// `pointer` is into a buffer, or an OpImageTexelPointer. Gives the old value.
LLVMValueRef update_resource(Shader *shader, Id pointer, Atomic atomic);
// The instructions on images and buffers. It comes before all the others.
LiftFunction lift_resource_instruction;

// The rest is for when the code is final.

// Drops the resources that nothing uses, and numbers the others.
void finish_resources(Shader *shader);
ResourceList resources_of(const Shader *shader, ResourceClass resource_class);
uint64_t resource_flags(Shader *shader, const Routine *routine);
// The node of dx.resources, or NULL if there are none.
LLVMValueRef resources_node(Shader *shader);
// As PSV0 lists them: the count, the size of a record, and the records.
Bytes resource_bindings(Shader *shader);
// The bitcode of the STAT part, which ID3D12ShaderReflection reads. It may change the module, so it comes last.
Bytes reflection_bitcode(Shader *shader);
