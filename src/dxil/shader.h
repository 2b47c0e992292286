// What the lowering learns of a shader, for its metadata and its container. The numbers are DXIL's.
#pragma once

#include "dxil/bitcode/bitcode.h"
#include "dxil/dxil.h"

typedef enum ResourceClass { CLASS_SRV, CLASS_UAV, CLASS_CBV, CLASS_SAMPLER, CLASS_COUNT } ResourceClass;
typedef enum ResourceKind { KIND_RAW_BUFFER = 11, KIND_STRUCTURED_BUFFER = 12, KIND_CONSTANT_BUFFER = 13 } ResourceKind;

typedef struct Resource {
    LLVMValueRef name; // the global that its handles are named by
    ResourceClass resource_class;
    ResourceKind kind;
    uint32_t id; // its position in its class
    uint32_t index, space;
    uint32_t size; // of a constant buffer, or of a structured buffer's element
    bool is_coherent;
} Resource;

typedef ARRAY(Resource) Resources;

typedef struct Shader {
    Ir *ir;
    LLVMValueRef entry;
    uint32_t model_minor; // of shader model 6, and of DXIL 1
    uint32_t threads[3];
    Resources resources[CLASS_COUNT];
} Shader;

enum { VALIDATOR_MINOR = 6, UAVS_OF_ANY_DEVICE = 8 };

typedef enum Effect { EFFECT_NONE, EFFECT_READS, EFFECT_WRITES } Effect;

// operations.c
// Calls dx.op.FAMILY, for the type `overload` unless that is NULL. The first argument is the operation's number.
LLVMValueRef call_operation(Ir *ir, const char *family, LLVMTypeRef overload, LLVMTypeRef result, Effect effect,
                            LLVMValueRef *arguments, uint32_t count);
Effect effect_of(LLVMValueRef operation);
const char *overload_suffix(LLVMTypeRef type);
// Replaces intrinsics, and instructions that LLVM 3.7 lacks.
void lower_operations(Ir *ir);
// buffers.c: replaces loads and stores with operations on handles.
void lower_buffers(Shader *shader);
// metadata.c
void add_metadata(const Shader *shader);
// container.c
Bytes write_container(const Shader *shader, Bytes bitcode);
