#include "reflect/reflector.h"

enum { DEEPEST_CONSTANT = 24 };

uint32_t decoration_value(const Module *module, Id id, uint32_t member, SpvDecoration kind) {
    const Decoration *decoration = module_find_decoration(module, id, member, kind);
    return decoration && decoration->value_count ? decoration->values[0] : REFLECTED_NONE;
}

static uint32_t value_or_zero(const Module *module, Id id, uint32_t member, SpvDecoration kind) {
    uint32_t value = decoration_value(module, id, member, kind);
    return value == REFLECTED_NONE ? 0 : value;
}

const char *name_or_empty(const char *name) {
    return name ? name : "";
}

static bool is_array(const Instruction *type) {
    return type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray;
}

const Instruction *without_arrays(const Module *module, Id type) {
    const Instruction *definition = module_definition(module, type);
    while (is_array(definition))
        definition = module_definition(module, definition->operands[0]);
    return definition;
}

Id pointee_of(const Module *module, const Instruction *variable) {
    return module_definition(module, variable->type)->operands[1];
}

static uint32_t width_of(const Module *module, Id value) {
    const Instruction *type = module_definition(module, module_type_of(module, value));
    return type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat ? type->operands[0] : 64;
}

static int64_t sign_extended(uint64_t bits, uint32_t width) {
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static uint64_t signed_operation(SpvOp opcode, int64_t a, int64_t b) {
    int64_t remainder = b && b != -1 ? a % b : 0;
    switch (opcode) {
    case SpvOpSConvert: return (uint64_t)a;
    case SpvOpSDiv: return b == -1 ? 0 - (uint64_t)a : b ? (uint64_t)(a / b) : 0;
    case SpvOpSRem: return (uint64_t)remainder;
    case SpvOpSMod: return (uint64_t)(remainder && (remainder < 0) != (b < 0) ? remainder + b : remainder);
    case SpvOpShiftRightArithmetic: return (uint64_t)(a >> (b & 63));
    case SpvOpSLessThan: return a < b;
    case SpvOpSGreaterThan: return a > b;
    case SpvOpSLessThanEqual: return a <= b;
    case SpvOpSGreaterThanEqual: return a >= b;
    default: return 0;
    }
}

static uint64_t operation(SpvOp opcode, const uint64_t *values, uint32_t width) {
    uint64_t a = values[0], b = values[1];
    switch (opcode) {
    case SpvOpUConvert: return a;
    case SpvOpSNegate: return 0 - a;
    case SpvOpNot: return ~a;
    case SpvOpLogicalNot: return !a;
    case SpvOpIAdd: return a + b;
    case SpvOpISub: return a - b;
    case SpvOpIMul: return a * b;
    case SpvOpUDiv: return b ? a / b : 0;
    case SpvOpUMod: return b ? a % b : 0;
    case SpvOpShiftLeftLogical: return a << (b & 63);
    case SpvOpShiftRightLogical: return a >> (b & 63);
    case SpvOpLogicalOr:
    case SpvOpBitwiseOr: return a | b;
    case SpvOpLogicalAnd:
    case SpvOpBitwiseAnd: return a & b;
    case SpvOpBitwiseXor: return a ^ b;
    case SpvOpLogicalEqual:
    case SpvOpIEqual: return a == b;
    case SpvOpLogicalNotEqual:
    case SpvOpINotEqual: return a != b;
    case SpvOpULessThan: return a < b;
    case SpvOpUGreaterThan: return a > b;
    case SpvOpULessThanEqual: return a <= b;
    case SpvOpUGreaterThanEqual: return a >= b;
    case SpvOpSelect: return a ? b : values[2];
    default: return signed_operation(opcode, sign_extended(a, width), sign_extended(b, width));
    }
}

static uint64_t value_at_depth(const Module *module, Id constant, uint32_t depth);

static uint64_t computed_value(const Module *module, const Instruction *constant, uint32_t depth) {
    const uint32_t *operands = constant->operands;
    if (operands[0] == SpvOpCompositeExtract) {
        const Instruction *part = module_definition(module, operands[1]);
        for (uint32_t i = 2; i < constant->operand_count; i++) {
            bool is_composite = part->opcode == SpvOpConstantComposite || part->opcode == SpvOpSpecConstantComposite;
            if (!is_composite || operands[i] >= part->operand_count)
                return 0;
            part = module_definition(module, part->operands[operands[i]]);
        }
        return value_at_depth(module, part->result, depth);
    }
    if (operands[0] == SpvOpCompositeInsert || operands[0] == SpvOpVectorShuffle || constant->operand_count < 2)
        return 0;
    uint64_t values[3] = {0};
    for (uint32_t i = 1; i < constant->operand_count && i <= COUNT_OF(values); i++)
        values[i - 1] = value_at_depth(module, operands[i], depth);
    return operation(operands[0], values, width_of(module, operands[1]));
}

static uint64_t value_at_depth(const Module *module, Id constant, uint32_t depth) {
    const Instruction *definition = module_definition(module, constant);
    uint64_t bits = 0;
    if (definition->opcode == SpvOpConstant || definition->opcode == SpvOpSpecConstant)
        bits = definition->operands[0] | (definition->operand_count > 1 ? (uint64_t)definition->operands[1] << 32 : 0);
    else if (definition->opcode == SpvOpConstantTrue || definition->opcode == SpvOpSpecConstantTrue)
        bits = 1;
    else if (definition->opcode == SpvOpSpecConstantOp && depth < DEEPEST_CONSTANT)
        bits = computed_value(module, definition, depth + 1);
    return bits & UINT64_MAX >> (64 - width_of(module, constant));
}

uint64_t default_value(const Module *module, Id constant) {
    return value_at_depth(module, constant, 0);
}

static uint32_t size_of(const ReflectedType *type) {
    if (type->dimensions.count)
        return type->dimensions.items[0].length * type->dimensions.items[0].stride;
    if (type->structure)
        return type->structure->size;
    if (type->rows)
        return type->matrix_stride * (type->row_major ? type->rows : type->columns);
    return type->bits / 8 * MAX(type->components, 1u);
}

static bool is_transposed(const Module *module) {
    return module->source_language == SpvSourceLanguageHLSL;
}

uint32_t location_count(const ReflectedType *type) {
    uint32_t count = 0;
    if (type->structure) {
        FOR_EACH(const ReflectedMember, member, type->structure->members)
            count += location_count(&member->type);
    } else {
        uint32_t length = !type->rows ? type->components : type->row_major ? type->columns : type->rows;
        uint32_t vectors = !type->rows ? 1 : type->row_major ? type->rows : type->columns;
        count = vectors * (type->bits * length > 128 ? 2 : 1);
    }
    FOR_EACH(const ReflectedDimension, dimension, type->dimensions)
        count *= dimension->length;
    return count;
}

static ReflectedMember reflect_member(Reflector *reflector, const Instruction *structure, uint32_t index) {
    const Module *module = reflector->module;
    const IdInfo *info = module_id(module, structure->result);
    return (ReflectedMember){.name = name_or_empty(info->member_names ? info->member_names[index] : NULL),
                             .type = reflect_type(reflector, structure->operands[index]),
                             .offset = REFLECTED_NONE,
                             .location = REFLECTED_NONE};
}

// One walk over the decorations, since a look-up for each member would take quadratic time.
static void decorate_members(Reflector *reflector, Id structure, ReflectedMember *members, uint32_t count) {
    const Module *module = reflector->module;
    for (const Decoration *item = module_id(module, structure)->decorations; item; item = item->next) {
        if (item->member >= count)
            continue;
        ReflectedMember *member = &members[item->member];
        switch ((uint32_t)item->kind) {
        case SpvDecorationOffset: member->offset = item->values[0]; break;
        case SpvDecorationLocation: member->location = item->values[0]; break;
        case SpvDecorationMatrixStride: member->type.matrix_stride = item->values[0]; break;
        case SpvDecorationRowMajor: member->type.row_major = !is_transposed(module); break;
        case DECORATION_MEMBER_SHAPE: member->declared = (const MemberShape *)item->values; break;
        case DECORATION_BIT_FIELD: ARRAY_PUSH(reflector->arena, member->bit_fields, item); break;
        default: break;
        }
    }
}

// Direct3D's packing lets a member start in the padding at the end of a matrix or an array.
static void measure_members(ReflectedStruct *structure) {
    FOR_EACH(ReflectedMember, member, structure->members) {
        if (member->offset == REFLECTED_NONE)
            continue;
        member->size = size_of(&member->type);
        if (member->type.rows || member->type.dimensions.count || member->type.structure)
            FOR_EACH(const ReflectedMember, other, structure->members)
                if (other->offset > member->offset)
                    member->size = MIN(member->size, other->offset - member->offset);
        structure->size = MAX(structure->size, member->offset + member->size);
    }
}

static const ReflectedStruct *reflect_struct(Reflector *reflector, const Instruction *definition) {
    Bytes key = {(const char *)&definition->result, sizeof(Id)};
    ReflectedStruct *structure = map_get(&reflector->structs, key);
    if (structure)
        return structure;
    structure = map_entry(&reflector->structs, key)->value = NEW(reflector->arena, ReflectedStruct);
    structure->name = name_or_empty(module_id(reflector->module, definition->result)->name);
    ARRAY_RESERVE(reflector->arena, structure->members, definition->operand_count);
    for (uint32_t i = 0; i < definition->operand_count; i++)
        ARRAY_PUSH(reflector->arena, structure->members, reflect_member(reflector, definition, i));
    decorate_members(reflector, definition->result, structure->members.items, structure->members.count);
    measure_members(structure);
    return structure;
}

static uint32_t referent_index(Reflector *reflector, Id type) {
    for (uint32_t i = 0; i < reflector->referents.count; i++)
        if (reflector->referents.items[i] == type)
            return i;
    ARRAY_PUSH(reflector->arena, reflector->referents, type);
    return reflector->referents.count - 1;
}

void reflect_referents(Reflector *reflector) {
    for (uint32_t i = 0; i < reflector->referents.count; i++)
        ARRAY_PUSH(reflector->arena, reflector->reflection->referenced_types,
                   reflect_type(reflector, reflector->referents.items[i]));
}

static void describe_element(Reflector *reflector, const Instruction *definition, ReflectedType *type) {
    const Module *module = reflector->module;
    const uint32_t *operands = definition->operands;
    switch (definition->opcode) {
    case SpvOpTypeBool: type->kind = REFLECTED_BOOL; break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        type->kind = definition->opcode == SpvOpTypeFloat ? REFLECTED_FLOAT
                     : operands[1]                        ? REFLECTED_INT
                                                          : REFLECTED_UINT;
        type->bits = operands[0];
        break;
    case SpvOpTypeVector:
        describe_element(reflector, module_definition(module, operands[0]), type);
        type->components = operands[1];
        break;
    case SpvOpTypeMatrix:
        describe_element(reflector, module_definition(module, operands[0]), type);
        type->row_major = is_transposed(module);
        type->rows = is_transposed(module) ? operands[1] : type->components;
        type->columns = is_transposed(module) ? type->components : operands[1];
        type->components = 0;
        break;
    case SpvOpTypeStruct:
        type->kind = REFLECTED_STRUCT;
        type->structure = reflect_struct(reflector, definition);
        break;
    case SpvOpTypePointer:
        type->kind = REFLECTED_REFERENCE;
        type->bits = 64;
        type->referent = referent_index(reflector, operands[1]);
        break;
    default: break;
    }
}

ReflectedType reflect_type(Reflector *reflector, Id id) {
    const Module *module = reflector->module;
    ReflectedType type = {0};
    const Instruction *definition = module_definition(module, id);
    for (; is_array(definition); definition = module_definition(module, definition->operands[0])) {
        ReflectedDimension dimension = {
            .stride = value_or_zero(module, definition->result, NO_MEMBER, SpvDecorationArrayStride)};
        if (definition->opcode == SpvOpTypeArray) {
            dimension.length = (uint32_t)default_value(module, definition->operands[1]);
            type.specialized |= module_definition(module, definition->operands[1])->opcode != SpvOpConstant;
        }
        ARRAY_PUSH(reflector->arena, type.dimensions, dimension);
    }
    describe_element(reflector, definition, &type);
    return type;
}
