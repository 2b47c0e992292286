// Types as a debugger sees them: each scalar at a multiple of its size, but one of minimum precision in a word.
#include "hlsl/lower/source_scopes.h"
#include "hlsl/lower/spirv_types.h"

enum { WORD_BITS = 32 };

void **source_description(Lowerer *lowerer, const void *thing) {
    MapEntry *entry = map_entry(&lowerer->describer->descriptions, BYTES_OF(thing));
    if (!entry->value)
        entry->value = NEW(lowerer->arena, void *);
    return entry->value;
}

KilnLocation source_place(const Lowerer *lowerer, Location location) {
    return source_map_resolve(lowerer->program->sources, location ? location : lowerer->location);
}

static void describe_scalar(const Lowerer *lowerer, Scalar scalar, SourceType *result) {
    const ScalarInfo *info = &scalar_info[scalar];
    result->kind = scalar == SCALAR_BOOL     ? SOURCE_BOOL
                   : scalar_is_float(scalar) ? SOURCE_FLOAT
                   : info->is_signed         ? SOURCE_SIGNED
                                             : SOURCE_UNSIGNED;
    result->size = computed_bits(lowerer, scalar);
    result->alignment = info->bits;
}

static uint32_t capped_count(uint64_t count) {
    return (uint32_t)MIN(count, (uint64_t)UINT32_MAX);
}

static void describe_elements(Lowerer *lowerer, Type *type, SourceType *result) {
    bool is_array = type->kind == TYPE_ARRAY;
    result->kind = type->kind == TYPE_MATRIX           ? SOURCE_MATRIX
                   : is_array && !type->is_long_vector ? SOURCE_ARRAY
                                                       : SOURCE_VECTOR;
    result->element = source_type(lowerer, is_array ? type->element : scalar_type(lowerer, type->scalar));
    result->count = is_array ? type->length : type->leaf_count;
    result->columns = type->columns;
    result->alignment = result->element->alignment;
    result->size = result->count * source_stride(result->element);
    result->scalar_count = capped_count((uint64_t)result->count * result->element->scalar_count);
}

static void describe_members(Lowerer *lowerer, const Record *record, SourceType *result) {
    SourceMember *members = NEW_ARRAY(lowerer->arena, SourceMember, record->fields.count);
    *result = (SourceType){.kind = SOURCE_STRUCT,
                           .name = result->name,
                           .place = source_place(lowerer, record->location),
                           .alignment = 8,
                           .count = record->fields.count,
                           .members = members};
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Field *field = record->fields.items[i];
        const Declared *declared = &field->declared;
        const SourceType *type = source_type(lowerer, field->bit_width ? field->word : declared->type);
        bool shares_word = i && field->member == record->fields.items[i - 1]->member;
        SourceType before = {.size = result->size, .alignment = type->alignment};
        members[i] = (SourceMember){.name = field->is_base   ? NULL
                                            : declared->name ? declared->name->text
                                                             : "",
                                    .type = source_type(lowerer, declared->type),
                                    .place = source_place(lowerer, declared->location),
                                    .offset = shares_word ? members[i - 1].offset : source_stride(&before),
                                    .bit_width = field->bit_width,
                                    .bit_offset = field->bit_offset,
                                    .shares_word = shares_word};
        result->size = members[i].offset + type->size;
        result->alignment = MAX(result->alignment, type->alignment);
        result->scalar_count = capped_count((uint64_t)result->scalar_count + (shares_word ? 0 : type->scalar_count));
    }
    result->size = source_stride(result);
}

const SourceType *source_type(Lowerer *lowerer, Type *type) {
    void **known = source_description(lowerer, type);
    if (*known || type->kind == TYPE_VOID)
        return *known;
    SourceType *result = *known = NEW(lowerer->arena, SourceType);
    *result = (SourceType){.kind = SOURCE_OBJECT,
                           .name = type_name(lowerer->arena, type),
                           .size = WORD_BITS,
                           .alignment = WORD_BITS,
                           .scalar_count = 1};
    if (type->kind == TYPE_SCALAR)
        describe_scalar(lowerer, type->scalar, result);
    else if (type->kind <= TYPE_ARRAY)
        describe_elements(lowerer, type, result);
    else if (type->kind == TYPE_STRUCT)
        describe_members(lowerer, type->record, result);
    return result;
}
