// One LLVM module, and the conventions that the lifter and the back end share. docs/llvm.md
// describes them. A job's context goes with its process.
#pragma once

#include "base/diagnostics.h"

#include <kiln/stage.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

typedef struct Ir {
    Arena *arena;
    Diagnostics *diagnostics;
    const char *path;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef i32;
} Ir;

typedef ARRAY(LLVMValueRef) Values;
typedef ARRAY(LLVMTypeRef) LlvmTypes;

// Spells out the `values, count` pair that many functions take.
#define VALUES(...) (LLVMValueRef[]){__VA_ARGS__}, sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef)

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised.
#define FOR_EACH_FUNCTION(function, ir)                                                                                \
    for (LLVMValueRef function = LLVMGetFirstFunction((ir)->module); function; function = LLVMGetNextFunction(function))
// NOLINTEND(bugprone-macro-parentheses)

typedef enum AddressSpace {
    SPACE_FUNCTION = 0,
    SPACE_GLOBAL = 1,
    SPACE_CONSTANT = 2,
    SPACE_WORKGROUP = 3,
    SPACE_GENERIC = 4,
    SPACE_INPUT = 7,
    SPACE_OUTPUT = 8,
    SPACE_PRIVATE = 10,
    SPACE_STORAGE_BUFFER = 11,
    SPACE_UNIFORM = 12,
    SPACE_PUSH_CONSTANT = 13,
    SPACE_OTHER = 10000, // plus SPIR-V's number for a storage class that LLVM has no space for
} AddressSpace;

#define HANDLE_FROM_BINDING "llvm.spv.resource.handlefrombinding"
#define RESOURCE_POINTER "llvm.spv.resource.getpointer"
#define CALL_PREFIX "__spirv_"
#define GLSL_CALL_PREFIX "GLSL_"

// The suffix that a rounding mode adds to the name of a conversion.
static inline const char *rounding_suffix(uint32_t mode) {
    return (const char *[]){"_rte", "_rtz", "_rtp", "_rtn"}[mode % 4];
}

enum { HANDLE_SET, HANDLE_BINDING, HANDLE_COUNT, HANDLE_INDEX, HANDLE_NAME };

// Makes the context and the builder. `path` is for messages. The struct must not move afterwards.
void ir_start(Ir *ir, Diagnostics *diagnostics, const char *path);
// Only the first error of a job is reported, since the later ones follow from it.
PRINTF_LIKE(3) void ir_fail(Ir *ir, KilnSeverity severity, const char *format, ...);
// Reports `problem` as unsupported, and shows the instruction.
void ir_refuse(Ir *ir, LLVMValueRef instruction, const char *problem);
// Runs LLVM's verifier, and reports a failure in a message that starts with `blame`.
bool ir_verify(Ir *ir, const char *blame);
// `passes` is as for `opt -passes`.
void ir_run_passes(Ir *ir, const char *passes);
// Marks every function but the entry points for the next "always-inline" pass. False if there are no such functions.
bool ir_mark_for_inlining(Ir *ir);

LLVMValueRef ir_number(const Ir *ir, uint32_t number);
// An integer constant of a scalar or vector type.
LLVMValueRef ir_integer(LLVMTypeRef type, uint64_t number);
const char *ir_name(LLVMValueRef value);
LLVMTypeRef ir_scalar_type(LLVMTypeRef type);
// The number of parts of a vector, array or struct; otherwise 0.
uint32_t ir_part_count(LLVMTypeRef type);
LLVMTypeRef ir_part_type(LLVMTypeRef type, uint32_t index);
LLVMValueRef ir_extract(Ir *ir, LLVMValueRef whole, uint32_t index);
LLVMValueRef ir_insert(Ir *ir, LLVMValueRef whole, LLVMValueRef part, uint32_t index);
// Follows `depth` indices into nested parts.
LLVMValueRef ir_insert_at(Ir *ir, LLVMValueRef whole, LLVMValueRef part, const uint32_t *path, uint32_t depth);
LLVMValueRef ir_compose(Ir *ir, LLVMTypeRef type, const LLVMValueRef *parts);
LLVMValueRef ir_splat(Ir *ir, LLVMValueRef scalar, uint32_t count);
bool ir_is_target_type(LLVMTypeRef type, const char *name);

// A copy of the list, so that the caller may change the code. `function` may be NULL for all of them.
Values ir_instructions(const Ir *ir, LLVMValueRef function);
// "" for anything but a direct call.
const char *ir_callee_name(LLVMValueRef value);
// Whether it calls this intrinsic, whichever types that is overloaded for.
bool ir_calls(LLVMValueRef value, const char *intrinsic);

void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement);

// If the phi already has an entry for `from`, the new entry repeats that value.
void ir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);
// Before the instruction, or if that is a phi, after the last one.
void ir_position_after_phis(Ir *ir, LLVMValueRef instruction);

LLVMValueRef ir_intrinsic(Ir *ir, const char *name, LLVMTypeRef *overloads, size_t count);
// Finds the function, or declares it for these arguments.
LLVMValueRef ir_declare(Ir *ir, const char *name, LLVMTypeRef result, const LLVMValueRef *arguments, uint32_t count);
LLVMValueRef ir_call(Ir *ir, LLVMValueRef function, LLVMValueRef *arguments, uint32_t count);

LLVMAttributeRef ir_attribute(const Ir *ir, const char *name, uint64_t value);
void ir_add_attribute(const Ir *ir, LLVMValueRef function, const char *name);
void ir_remove_attribute(LLVMValueRef function, const char *name);
bool ir_has_attribute(LLVMValueRef function, const char *name);
void ir_set_text_attribute(const Ir *ir, LLVMValueRef function, const char *key, const char *text);
void ir_remove_text_attribute(LLVMValueRef function, const char *key);
// NULL if the function has none.
const char *ir_text_attribute(const Ir *ir, LLVMValueRef function, const char *key);

// Metadata is handled as values. An item of a node may be NULL.
LLVMValueRef ir_node(const Ir *ir, const LLVMValueRef *items, size_t count);
LLVMValueRef ir_text_node(const Ir *ir, const char *text);
// None for a NULL node.
Values ir_node_items(const Ir *ir, LLVMValueRef node);
// NULL unless the item is a string.
const char *ir_node_text(const Ir *ir, LLVMValueRef item);
Values ir_named_nodes(const Ir *ir, const char *name);
// For an instruction or a global.
void ir_attach(const Ir *ir, LLVMValueRef value, const char *kind, LLVMValueRef node);
LLVMValueRef ir_attached(const Ir *ir, LLVMValueRef value, const char *kind);

// The value of the "hlsl.shader" attribute.
const char *shader_attribute_of(KilnStage stage);
KilnStage stage_of_function(const Ir *ir, LLVMValueRef function);
LLVMValueRef add_handle_name(const Ir *ir, const char *name);
// The name that a handle's call gives its resource, or "".
const char *handle_name(const Ir *ir, LLVMValueRef handle);
