// Resources: their registers and handles, and the operations on buffers and textures.
#pragma once

#include "dxil/shader.h"
#include "reflect/reflect.h"

// One range of registers, or all that is taken from a heap as one type.
typedef struct Resource {
    const char *name;
    ResourceClass resource_class;
    ResourceKind kind;
    uint32_t id;                  // its position in its class
    uint32_t space, first, count; // a count of UINT32_MAX is unbounded
    bool is_coherent, is_reorder_coherent, is_ordered, is_in_heap;
    int8_t counter_step;                         // the step of the last counter update that was translated, or 0
    bool is_used, has_counter, has_wide_atomics; // by the final code
    DxValue *symbol;                             // in a library, its global
    const ReflectedResource *reflected;
    const Instruction *first_use;
    const Routine *routine; // the last one to have a handle of its own at its start,
    DxValue *handle;        // and that handle
    bool *used_members;     // of a constant buffer
    DxType *type;
    DxValue *node; // in dx.resources
} Resource;

typedef ARRAY(Resource *) ResourceList;

// Makes each read of a subpass input a read at the fragment's position. This must run before translation.
void locate_subpass_reads(Module *module);
void start_resources(Shader *shader);
// For the Uniform, UniformConstant, StorageBuffer, PushConstant and ShaderRecordBufferKHR classes. A descriptor's value
// is its handle.
DxValue *load_resource(Shader *shader, Pointer pointer);
void store_resource(Shader *shader, Pointer pointer, DxValue *value);
// `pointer` is into a buffer, or an OpImageTexelPointer. Gives the old value.
DxValue *update_resource(Shader *shader, Id pointer, Atomic atomic);
// Translates the instructions on images and buffers. It must be tried before the translator of loads.
Translator translate_resource_instruction;

// The rest is for when the code is final.

// Whether the call stores this operand in a resource, or samples at it.
bool needs_defined_operand(const Shader *shader, DxValue *call, DxValue *value);
// Drops the resources that nothing uses, numbers the others, and gives handles the shader model's form.
// Adds to each routine's flags what its use of them asks for.
void finish_resources(Shader *shader);
// The order in which PSV0 and RDAT list the classes.
extern const ResourceClass runtime_order[CLASS_COUNT];
ResourceList resources_of(const Shader *shader, ResourceClass resource_class);
uint32_t last_register(const Resource *resource);
// The shader flags that the resources' declarations need.
uint64_t declaration_flags(const Shader *shader);
// The node of dx.resources, or NULL if there are none.
DxValue *resources_node(Shader *shader);
// As PSV0 lists them: the count, the size of a record, and the records.
Bytes resource_bindings(Shader *shader);
// The names of the resources, and their members.
void add_reflection(Shader *shader);
