#include "reflect/reflector.h"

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
    ReflectedMember member = {.name = name_or_empty(info->member_names ? info->member_names[index] : NULL),
                              .type = reflect_type(reflector, structure->operands[index]),
                              .offset = REFLECTED_NONE,
                              .location = REFLECTED_NONE};
    // DXC gives a base class no member's name. Kiln's compiler, and DXIL, name it after its type.
    if (!*member.name && !index && member.type.structure && !member.type.dimensions.count)
        member.name = member.type.structure->name;
    return member;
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

// Every dimension counts, since glslang lets the stride of an outer one wrap around.
static bool overflows(const ReflectedMember *member) {
    uint64_t size = size_of(&member->type);
    FOR_EACH(const ReflectedDimension, dimension, member->type.dimensions)
        size = MAX(size, (uint64_t)dimension->length * dimension->stride);
    return member->offset + size > UINT32_MAX;
}

// Direct3D's packing lets a member start in the padding at the end of a matrix or an array.
void measure_members(Reflection *reflection, ReflectedStruct *structure) {
    FOR_EACH(ReflectedMember, member, structure->members) {
        if (member->offset == REFLECTED_NONE)
            continue;
        if (!reflection->overflow && overflows(member))
            reflection->overflow = member;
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
    const Decoration *full_name =
        module_find_decoration(reflector->module, definition->result, NO_MEMBER, (SpvDecoration)DECORATION_FULL_NAME);
    structure->full_name = full_name ? (const char *)full_name->values : NULL;
    ARRAY_RESERVE(reflector->arena, structure->members, definition->operand_count);
    for (uint32_t i = 0; i < definition->operand_count; i++)
        ARRAY_PUSH(reflector->arena, structure->members, reflect_member(reflector, definition, i));
    decorate_members(reflector, definition->result, structure->members.items, structure->members.count);
    measure_members(reflector->reflection, structure);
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
            dimension.length = (uint32_t)default_value(&reflector->defaults, definition->operands[1]);
            type.specialized |= module_definition(module, definition->operands[1])->opcode != SpvOpConstant;
        }
        ARRAY_PUSH(reflector->arena, type.dimensions, dimension);
    }
    describe_element(reflector, definition, &type);
    return type;
}
