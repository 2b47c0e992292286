// The SPIR-V types of values, and of the same values in memory with a layout.
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/builder.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/values.h"

Type *row_type(Lowerer *lowerer, const Type *matrix) {
    return type_vector(lowerer->types, matrix->scalar, matrix->columns);
}

uint32_t computed_bits(const Lowerer *lowerer, Scalar scalar) {
    return lowerer->target->has_min_precision && scalar_info[scalar].is_min_precision ? 16 : scalar_info[scalar].bits;
}

Type *stored_scalars(Lowerer *lowerer, Type *type, Layout layout) {
    const ScalarInfo *info = &scalar_info[type->scalar];
    if (layout > LAYOUT_STAGE && computed_bits(lowerer, type->scalar) != info->bits)
        return retyped(lowerer, type,
                       scalar_is_float(type->scalar) ? SCALAR_FLOAT : scalar_integer(info->bits, info->is_signed));
    return type->scalar == SCALAR_BOOL && layout != LAYOUT_NONE ? retyped(lowerer, type, SCALAR_UINT) : type;
}

bool is_stored_by_columns(Type *matrix, Storage storage) {
    if (matrix->kind != TYPE_MATRIX || storage.layout <= LAYOUT_STAGE)
        return false;
    if (type_is_full_matrix(matrix))
        return !scalar_is_float(matrix->scalar) && !storage.row_major;
    return layout_of(matrix, storage.layout, storage.row_major).matrix_stride != 0;
}

Id pointer_type(Lowerer *lowerer, SpvStorageClass class, Id pointee) {
    return module_intern(lowerer->module, SpvOpTypePointer, 0, OPERANDS(class, pointee));
}

static Id array_type(Lowerer *lowerer, Id element, uint32_t length, uint32_t stride) {
    SpvOp opcode = length ? SpvOpTypeArray : SpvOpTypeRuntimeArray;
    uint32_t operands[] = {element, length ? constant_uint(lowerer, length) : 0}, count = length ? 2 : 1;
    if (!stride)
        return module_intern(lowerer->module, opcode, 0, operands, count);
    Id *type = shared_id(lowerer, "array", OPERANDS(element, length, stride));
    if (!*type) {
        *type = module_add_global(lowerer->module, opcode, 0, operands, count);
        module_decorate(lowerer->module, *type, NO_MEMBER, SpvDecorationArrayStride, OPERANDS(stride));
    }
    return *type;
}

static Id plain_type(Lowerer *lowerer, Scalar scalar, uint32_t count) {
    Module *module = lowerer->module;
    if (count > 1)
        return module_intern(module, SpvOpTypeVector, 0, OPERANDS(plain_type(lowerer, scalar, 1), count));
    if (scalar == SCALAR_BOOL)
        return module_intern(module, SpvOpTypeBool, 0, NULL, 0);
    if (scalar_is_float(scalar))
        return module_intern(module, SpvOpTypeFloat, 0, OPERANDS(computed_bits(lowerer, scalar)));
    return module_intern(module, SpvOpTypeInt, 0,
                         OPERANDS(computed_bits(lowerer, scalar), scalar_info[scalar].is_signed));
}

static Id numeric_type(Lowerer *lowerer, Type *type, Storage storage) {
    Scalar scalar = stored_scalars(lowerer, type, storage.layout)->scalar;
    uint32_t stride =
        storage.layout > LAYOUT_STAGE ? layout_of(type, storage.layout, storage.row_major).matrix_stride : 0;
    if (!type_is_full_matrix(type))
        return stride ? array_type(lowerer, plain_type(lowerer, scalar, 1), type->leaf_count, stride)
                      : plain_type(lowerer, scalar, type->leaf_count);
    if (scalar_is_float(scalar))
        return module_intern(lowerer->module, SpvOpTypeMatrix, 0,
                             OPERANDS(plain_type(lowerer, scalar, type->columns), type->rows));
    if (is_stored_by_columns(type, storage))
        return array_type(lowerer, plain_type(lowerer, scalar, type->rows), type->columns, stride);
    return array_type(lowerer, plain_type(lowerer, scalar, type->columns), type->rows, stride);
}

void decorate_matrix(Lowerer *lowerer, Id structure, uint32_t member, Type *type, Storage storage) {
    type = type_without_arrays(type);
    if (!type_is_full_matrix(type) || !scalar_is_float(type->scalar))
        return;
    uint32_t stride = layout_of(type, storage.layout, storage.row_major).matrix_stride;
    module_decorate(lowerer->module, structure, member, SpvDecorationMatrixStride, OPERANDS(stride));
    // HLSL's rows are SPIR-V's columns.
    module_decorate(lowerer->module, structure, member,
                    storage.row_major ? SpvDecorationColMajor : SpvDecorationRowMajor, NULL, 0);
}

static void decorate_offsets(Lowerer *lowerer, Id id, const Type *type, Layout layout) {
    MemberCursor cursor = start_members(type, layout);
    if (lowerer->target->describes_types)
        describe_full_name(lowerer, id, type);
    FOR_EACH(Field *const, entry, type->record->fields) {
        const Field *field = *entry;
        uint32_t previous_end = cursor.end, previous_offset = cursor.offset;
        place_member(&cursor, field);
        if (lowerer->target->describes_types)
            describe_field(lowerer, id, field, layout);
        if (field->bit_offset)
            continue;
        if (lowerer->target->has_layout_rules && field->member && has_explicit_offset(field) &&
            cursor.offset < previous_end && cursor.end > previous_offset) {
            lowerer->location = field->declared.location;
            reject(lowerer, "'%s' overlaps the member before it [overlapping-members]", field->declared.name->text);
        }
        module_decorate(lowerer->module, id, field->member, SpvDecorationOffset, OPERANDS(cursor.offset));
        decorate_matrix(lowerer, id, field->member, field->declared.type,
                        (Storage){.layout = layout, .row_major = is_row_major(field)});
    }
}

Id struct_type(Lowerer *lowerer, Type *type, Layout layout, const char *name) {
    const Record *record = type->record;
    Id *members = NEW_ARRAY(lowerer->arena, Id, record->member_count);
    const char **names = NEW_ARRAY(lowerer->arena, const char *, record->member_count);
    FOR_EACH(Field *const, entry, record->fields) {
        const Field *field = *entry;
        if (field->bit_offset)
            continue;
        members[field->member] = stored_type(lowerer, member_type_of(lowerer, field),
                                             (Storage){.layout = layout, .row_major = is_row_major(field)});
        names[field->member] = field->is_base ? field->declared.type->record->name : field->declared.name->text;
    }
    Id id = module_add_global(lowerer->module, SpvOpTypeStruct, 0, members, record->member_count);
    module_id(lowerer->module, id)->name = name;
    module_id(lowerer->module, id)->member_names = names;
    if (layout > LAYOUT_STAGE)
        decorate_offsets(lowerer, id, type, layout);
    FOR_EACH(Field *const, field, record->fields) {
        if (!(*field)->declared.semantic) // with a semantic, the attributes decorate the stage variable
            apply_decorations(lowerer, id, (*field)->member, (*field)->declared.attributes);
    }
    return id;
}

static Id make_type(Lowerer *lowerer, Type *type, Storage storage) {
    switch (type->kind) {
    case TYPE_ARRAY: {
        // An array of empty structs takes no room, but in Vulkan no stride may be 0.
        if (lowerer->target->has_layout_rules && storage.layout > LAYOUT_STAGE && type->length && !type->leaf_count)
            return stored_type(lowerer, type_without_arrays(type), storage);
        uint32_t stride = storage.layout > LAYOUT_STAGE ? layout_of(type, storage.layout, storage.row_major).stride : 0;
        return array_type(lowerer, stored_type(lowerer, type->element, storage), type->length, stride);
    }
    case TYPE_STRUCT: return struct_type(lowerer, type, storage.layout, type->record->name);
    case TYPE_OBJECT: return object_type(lowerer, type);
    case TYPE_SPIRV: return spelled_type(lowerer, type);
    case TYPE_VOID: return module_intern(lowerer->module, SpvOpTypeVoid, 0, NULL, 0);
    case TYPE_STRING: reject(lowerer, "a string can only be the format of printf [string-as-value]");
    default: return numeric_type(lowerer, type, storage);
    }
}

LoweredType *lowered_type(Lowerer *lowerer, const Type *type) {
    while (lowerer->by_type.count <= type->number) // lowering makes types too
        ARRAY_PUSH(lowerer->arena, lowerer->by_type, NULL);
    LoweredType **slot = &lowerer->by_type.items[type->number];
    if (!*slot)
        *slot = NEW(lowerer->arena, LoweredType);
    return *slot;
}

Id stored_type(Lowerer *lowerer, Type *type, Storage storage) {
    if (storage.block)
        return storage.block;
    bool has_order = storage.layout > LAYOUT_STAGE && type_without_arrays(type)->kind == TYPE_MATRIX;
    Id *kept = &lowered_type(lowerer, type)
                    ->stored[type->kind == TYPE_OBJECT ? LAYOUT_NONE : storage.layout][has_order && storage.row_major];
    if (!*kept)
        *kept = make_type(lowerer, type, storage);
    return *kept;
}

Id lower_type(Lowerer *lowerer, Type *type) {
    Id known = lowered_type(lowerer, type)->stored[LAYOUT_NONE][0];
    return known ? known : stored_type(lowerer, type, (Storage){0});
}
