// A call of an intrinsic, as it is lowered: in intrinsics.c, and a file for each group of Lowerings.
#pragma once

#include "hlsl/lower/lower.h"

typedef struct Argument {
    Type *type;  // of the parameter
    Id value;    // an out parameter's is set by the lowering
    Place place; // of a reference or an out parameter
} Argument;

typedef struct Operation {
    Lowerer *lowerer;
    const Intrinsic *row;
    const IntrinsicParameter *parameters;
    Type *type; // of the result
    Argument *arguments;
    uint32_t count;
    const Expr *call;
} Operation;

Id lower_intrinsic(Lowerer *lowerer, const Expr *expr);
// Refuses the call before shader model 6.`minor`.
void require_model(const Operation *operation, uint32_t minor);
// The row's code for this sort of scalar.
uint32_t code_for(const Intrinsic *row, Scalar scalar);
// Emits the opcode with the arguments from `first` on, after any `leading` operands.
Id emit_with_arguments(const Operation *operation, SpvOp opcode, const uint32_t *leading, uint32_t leading_count,
                       uint32_t first);
Id read_built_in(Lowerer *lowerer, SpvBuiltIn built_in, Type *type);
// Lowers the call with Direct3D's own operations. Returns 0 if the lowering for SPIR-V serves Direct3D as well.
Id lower_for_direct3d(const Operation *operation);
void emit_exit(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count);
Id lower_math(const Operation *operation);
Id lower_packing(const Operation *operation);
Id lower_wave(const Operation *operation);
Id lower_synchronization(const Operation *operation);
Id lower_image(const Operation *operation);
Id lower_buffer(const Operation *operation);
Id lower_ray(const Operation *operation);

void require_payload_attribute(const Lowerer *lowerer, const Type *type);
// Empties the hit objects in a local that has no initializer.
void start_hit_objects(Lowerer *lowerer, Place place);
// Whether to use SPV_NV_ray_tracing, which precedes SPV_KHR_ray_tracing and works on older targets.
bool uses_nv_rays(const Lowerer *lowerer);
Id lower_bits(Lowerer *lowerer, SpvOp opcode, Type *type, const Argument *argument);
Id lower_first_bit(Lowerer *lowerer, uint32_t instruction, Type *type, Argument argument);
Id reduce_bools(Lowerer *lowerer, Id value, Type *type, bool all);
Id dot_product(Lowerer *lowerer, Type *type, Id left, Id right);
Id transpose_value(Lowerer *lowerer, Id value, Type *type);
Id emit_atomic(Lowerer *lowerer, SpvOp opcode, Place place, Id value, Id comparand);
void emit_barrier(Lowerer *lowerer, SpvScope scope, uint32_t memory, bool waits);
// The place in a byte address buffer that an atomic operation on this type works on.
Place byte_buffer_number(Lowerer *lowerer, const Argument *buffer, Id address, Type *type);
// An image instruction with no optional operands. `status` may be NULL.
Id read_plainly(Lowerer *lowerer, const Argument *resource, Id coordinates, Type *type, Argument *status);
Id load_texel(Lowerer *lowerer, Place place);
void store_texel(Lowerer *lowerer, Place place, Id value);
