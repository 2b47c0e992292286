#include "ir/passes/types.h"

#include "base/half.h"

uint32_t member_count(const Module *module, Id type) {
    const Instruction *definition = module_definition(module, type);
    uint32_t length = 0;
    switch (definition->opcode) {
    case SpvOpTypeStruct: return definition->operand_count;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return definition->operands[1];
    case SpvOpTypeArray: return read_index(module, definition->operands[1], &length) ? length : 0;
    default: return 0;
    }
}

bool is_descriptor_array(const Module *module, Id variable) {
    return opcode_of(module, pointee_of(module, variable)) != SpvOpTypeStruct &&
           module_find_decoration(module, variable, NO_MEMBER, SpvDecorationBinding);
}

Id innermost_element(const Module *module, Id type) {
    while (opcode_of(module, type) == SpvOpTypeArray || opcode_of(module, type) == SpvOpTypeRuntimeArray)
        type = member_type(module, type, 0);
    return type;
}

IrScalar scalar_of(const Module *module, Id type) {
    const Instruction *definition = module_definition(module, type);
    if (definition->opcode == SpvOpTypeVector)
        definition = module_definition(module, definition->operands[0]);
    switch (definition->opcode) {
    case SpvOpTypeBool: return (IrScalar){SpvOpTypeBool, 1, false};
    case SpvOpTypeInt: return (IrScalar){SpvOpTypeInt, definition->operands[0], definition->operands[1]};
    case SpvOpTypeFloat: // a second operand names an encoding other than IEEE's
        return (IrScalar){definition->operand_count == 1 ? SpvOpTypeFloat : SpvOpNop, definition->operands[0], false};
    default: return (IrScalar){SpvOpNop, 0, false};
    }
}

bool is_resource(const Module *module, Id type) {
    const Instruction *definition = module_definition(module, type);
    switch (definition->opcode) {
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
    case SpvOpTypeAccelerationStructureKHR: return true;
    case SpvOpTypePointer: return definition->operands[0] != SpvStorageClassPhysicalStorageBuffer;
    default: return false;
    }
}

static uint64_t scalar_bits(const Instruction *constant, uint32_t width) {
    if (constant->opcode != SpvOpConstant)
        return constant->opcode == SpvOpConstantTrue;
    uint64_t high = constant->operand_count > 1 ? constant->operands[1] : 0;
    return truncate_bits(high << 32 | constant->operands[0], width);
}

bool read_constant(const Module *module, Id id, IrConstant *constant) {
    if (!is_constant(module, id))
        return false;
    const Instruction *definition = module_definition(module, id);
    *constant = (IrConstant){scalar_of(module, definition->type), MAX(lane_count(module, definition->type), 1u), {0}};
    if (constant->scalar.kind == SpvOpNop)
        return false;
    bool is_composite = definition->opcode == SpvOpConstantComposite;
    for (uint32_t i = 0; i < constant->count; i++) {
        const Instruction *lane = is_composite ? module_definition(module, definition->operands[i]) : definition;
        constant->bits[i] = scalar_bits(lane, constant->scalar.width);
    }
    return true;
}

bool read_index(const Module *module, Id id, uint32_t *index) {
    const Instruction *definition = module_definition(module, id);
    if (definition->opcode == SpvOpConstant)
        *index = definition->operand_count > 1 && definition->operands[1] ? UINT32_MAX : definition->operands[0];
    else if (definition->opcode == SpvOpConstantNull)
        *index = 0;
    else
        return false;
    return true;
}

static Id make_scalar(Module *module, Id type, uint64_t bits) {
    IrScalar scalar = scalar_of(module, type);
    bits = truncate_bits(bits, scalar.width);
    if (scalar.kind == SpvOpTypeBool)
        return module_intern(module, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type, NULL, 0);
    if (scalar.is_signed)
        bits = (uint64_t)signed_value(bits, scalar.width);
    uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return module_intern(module, SpvOpConstant, type, words, scalar.width > 32 ? 2 : 1);
}

Id make_constant(Module *module, Id type, const uint64_t *bits) {
    uint32_t count = lane_count(module, type);
    if (!count)
        return make_scalar(module, type, bits[0]);
    Id lanes[MOST_LANES];
    for (uint32_t i = 0; i < count; i++)
        lanes[i] =
            i && bits[i] == bits[i - 1] ? lanes[i - 1] : make_scalar(module, member_type(module, type, 0), bits[i]);
    return module_intern(module, SpvOpConstantComposite, type, lanes, count);
}

Id make_splat(Module *module, Id type, uint64_t bits) {
    return make_constant(module, type, (const uint64_t[MOST_LANES]){bits, bits, bits, bits});
}

Id make_bool_type(Module *module) {
    return module_intern(module, SpvOpTypeBool, 0, NULL, 0);
}

Id make_vector_type(Module *module, Id scalar, uint32_t count) {
    return count ? module_intern(module, SpvOpTypeVector, 0, OPERANDS(scalar, count)) : scalar;
}

Id make_bool(Module *module, bool value) {
    return make_scalar(module, make_bool_type(module), value);
}

Id make_index(Module *module, uint32_t value) {
    return module_intern(module, SpvOpConstant, module_intern(module, SpvOpTypeInt, 0, OPERANDS(32, 0)), &value, 1);
}

Id make_undefined(Module *module, Id type) {
    return module_intern(module, SpvOpUndef, type, NULL, 0);
}

Id make_zero(Module *module, Id type) {
    if (scalar_of(module, type).kind != SpvOpNop)
        return make_splat(module, type, 0);
    return module_intern(module, SpvOpConstantNull, type, NULL, 0);
}

typedef union FloatBits {
    float single;
    double wide;
    uint32_t single_bits;
    uint64_t wide_bits;
} FloatBits;

double float_value(uint64_t bits, uint32_t width) {
    if (width == 16)
        return half_to_double((uint16_t)bits);
    return width == 32 ? (FloatBits){.single_bits = (uint32_t)bits}.single : (FloatBits){.wide_bits = bits}.wide;
}

uint64_t float_bits(double value, uint32_t width) {
    if (width == 16)
        return half_from_double(value);
    return width == 32 ? (FloatBits){.single = (float)value}.single_bits : (FloatBits){.wide = value}.wide_bits;
}
