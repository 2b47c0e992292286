// Emits instructions, blocks and constants.
#pragma once

#include "hlsl/lower/lower.h"

// builder.c

// A `type` of 0 gives an instruction with no result.
Instruction *emit_raw(Lowerer *lowerer, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count);
Id emit(Lowerer *lowerer, SpvOp opcode, Type *type, const uint32_t *operands, uint32_t count);
void emit_effect(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count);
Id emit_glsl(Lowerer *lowerer, uint32_t instruction, Type *type, const uint32_t *operands, uint32_t count);
Id emit_glsl_raw(Lowerer *lowerer, uint32_t instruction, Id type, const uint32_t *operands, uint32_t count);
// One of DXIL's operations, lane by lane. It `is_pure` if its operands alone decide its result.
Id emit_direct3d(Lowerer *lowerer, DxOperation operation, bool is_pure, Type *type, const uint32_t *operands,
                 uint32_t count);
void mark_value(Lowerer *lowerer, Id value, ValueFlag flag);
// Returns `value` unchanged if it already has the type.
Id emit_bitcast(Lowerer *lowerer, Id value, Type *type);
Id emit_extract(Lowerer *lowerer, Type *type, Id composite, uint32_t index);
Id emit_construct(Lowerer *lowerer, Type *type, const Id *parts, uint32_t count);
Id add_variable(Lowerer *lowerer, SpvStorageClass class, Id type, const char *name, Id initializer);
void retype_variable(Lowerer *lowerer, Id id, Id pointee);
void decorate_once(Lowerer *lowerer, Id id, uint32_t member, uint32_t kind);
Label new_label(Lowerer *lowerer);
// Starts the label's block. If nothing branches to the label, the block ends at once as unreachable.
void start_block(Lowerer *lowerer, Label *label);
void emit_terminator(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count);
void emit_branch(Lowerer *lowerer, Label *target);
void emit_conditional_branch(Lowerer *lowerer, Id condition, Label *yes, Label *no);
// What is emitted until end_if runs only if the condition holds.
Label begin_if(Lowerer *lowerer, Id condition);
// Branches to the first of the two arms if the condition holds. Returns the label at which they meet.
Label begin_if_else(Lowerer *lowerer, Id condition, Label arms[2]);
void end_if(Lowerer *lowerer, Label *merge);
void begin_function(Lowerer *lowerer, Id id, Id result_type, const Id *parameter_types, uint32_t count, Id *parameters);
void end_function(Lowerer *lowerer);
void append_mode(Module *module, SpvOp opcode, Id function, const uint32_t *operands, uint32_t count);
// Asks for an execution mode on every entry point. The operands start with the mode.
void require_execution_mode(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count);

// constants.c

Id constant_uint(Lowerer *lowerer, uint32_t value);
Id constant_of(Lowerer *lowerer, Type *type, const Constant *values);
// A constant with `number` in every component.
Id constant_splat(Lowerer *lowerer, Type *type, double number);
Id constant_bits(Lowerer *lowerer, Type *type, uint64_t bits);
Id constant_null(Lowerer *lowerer, Type *type);
bool is_constant(const Lowerer *lowerer, Id value);
// False unless the value is a scalar constant. For a 64-bit constant, `number` gets the low word.
bool constant_value(const Lowerer *lowerer, Id value, uint32_t *number);
// The words of a scalar as a literal operand. Returns their number.
uint32_t literal_words(Constant value, Scalar scalar, uint32_t words[2]);
// As literal_words, in the width that computed_bits gives.
uint32_t computed_words(const Lowerer *lowerer, Constant value, Scalar scalar, uint32_t words[2]);
