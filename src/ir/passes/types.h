// Questions about types and constants, and the making of constants.
#pragma once

#include "ir/module.h"
#include "ir/passes/numbers.h"

enum { MOST_LANES = 4 };

// A scalar or vector constant. Each lane's bits are zero-extended.
typedef struct IrConstant {
    IrScalar scalar;
    uint32_t count;
    uint64_t bits[MOST_LANES];
} IrConstant;

static inline SpvOp opcode_of(const Module *module, Id id) {
    return module_definition(module, id)->opcode;
}

static inline const Instruction *type_definition_of(const Module *module, Id value) {
    return module_definition(module, module_type_of(module, value));
}

// The definition, if it has that opcode.
static inline const Instruction *defined_by(const Module *module, Id id, uint32_t opcode) {
    const Instruction *definition = module_definition(module, id);
    return definition && definition->opcode == opcode ? definition : NULL;
}

static inline bool is_constant(const Module *module, Id id) {
    SpvOp opcode = opcode_of(module, id);
    return opcode >= SpvOpConstantTrue && opcode <= SpvOpConstantNull;
}

static inline bool is_undefined(const Module *module, Id id) {
    return opcode_of(module, id) == SpvOpUndef;
}

// 0 for anything but a vector type.
static inline uint32_t lane_count(const Module *module, Id type) {
    const Instruction *vector = defined_by(module, type, SpvOpTypeVector);
    return vector ? vector->operands[1] : 0;
}

static inline bool is_aggregate(const Module *module, Id type) {
    return opcode_of(module, type) == SpvOpTypeStruct || opcode_of(module, type) == SpvOpTypeArray;
}

static inline Id member_type(const Module *module, Id type, uint32_t index) {
    const Instruction *definition = module_definition(module, type);
    return definition->operands[definition->opcode == SpvOpTypeStruct ? index : 0];
}

static inline Id pointee_of(const Module *module, Id pointer) {
    return type_definition_of(module, pointer)->operands[1];
}

static inline bool is_access_chain(const Instruction *instruction) {
    return instruction->opcode == SpvOpAccessChain || instruction->opcode == SpvOpInBoundsAccessChain;
}

// Whether operand `index`, an optional mask, is present and has the bit.
static inline bool has_mask_bit(const Instruction *instruction, uint32_t index, uint32_t bit) {
    return instruction->operand_count > index && instruction->operands[index] & bit;
}

// The number of members of a struct, array, matrix or vector. 0 for any other type, or if the length is not a constant.
uint32_t member_count(const Module *module, Id type);
bool is_descriptor_array(const Module *module, Id variable);
Id innermost_element(const Module *module, Id type);
// Of a scalar or vector type.
IrScalar scalar_of(const Module *module, Id type);
// What Vulkan allows in no variable, phi or select: a handle, or a pointer that is not an address.
bool is_resource(const Module *module, Id type);

bool read_constant(const Module *module, Id id, IrConstant *constant);
// Reads an integer constant; one that does not fit reads as UINT32_MAX.
bool read_index(const Module *module, Id id, uint32_t *index);
Id make_constant(Module *module, Id type, const uint64_t *bits);
Id make_splat(Module *module, Id type, uint64_t bits);
Id make_bool(Module *module, bool value);
Id make_index(Module *module, uint32_t value);
Id make_undefined(Module *module, Id type);
Id make_zero(Module *module, Id type);
Id make_bool_type(Module *module);
// Returns `scalar` itself if `count` is 0.
Id make_vector_type(Module *module, Id scalar, uint32_t count);
