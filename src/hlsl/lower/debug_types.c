// Describes sources, types, functions and variables to a debugger.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/lower/spirv_types.h"

typedef struct DebugPosition {
    Id source, line, column;
} DebugPosition;

static Id number(Lowerer *lowerer, uint32_t value) {
    return constant_uint(lowerer, value);
}

static Id text(Lowerer *lowerer, const char *string) {
    return module_add_string(lowerer->module, string);
}

Id debug_global(Lowerer *lowerer, uint32_t instruction, const uint32_t *operands, uint32_t count) {
    uint32_t *all = NEW_ARRAY(lowerer->arena, uint32_t, count + 2);
    all[0] = lowerer->debug->set;
    all[1] = instruction;
    for (uint32_t i = 0; i < count; i++)
        all[i + 2] = operands[i];
    return module_add_global(lowerer->module, SpvOpExtInst, lowerer->debug->void_type, all, count + 2);
}

// As much of `rest` as fits one instruction and ends between two characters.
static Id take_text(Lowerer *lowerer, Bytes *rest) {
    enum { MOST_BYTES = 4 * (UINT16_MAX - 4), CONTINUATION_MASK = 0xc0, CONTINUATION = 0x80 };
    size_t size = MIN(rest->size, (size_t)MOST_BYTES);
    while (size < rest->size && size > 1 && (rest->data[size] & CONTINUATION_MASK) == CONTINUATION)
        size--;
    Id part = text(lowerer, text_from_bytes(lowerer->arena, (Bytes){rest->data, size}));
    *rest = (Bytes){rest->data + size, rest->size - size};
    return part;
}

Id debug_source(Lowerer *lowerer, const char *file) {
    Id *source = shared_id(lowerer, file, OPERANDS(DEBUG(DebugSource)));
    if (*source)
        return *source;
    Bytes rest = lowerer->program->job->embed_source ? source_map_text(lowerer->program->sources, file) : (Bytes){0};
    uint32_t count = rest.size ? 2 : 1, operands[] = {text(lowerer, file), rest.size ? take_text(lowerer, &rest) : 0};
    *source = debug_global(lowerer, DEBUG(DebugSource), operands, count);
    while (rest.size)
        debug_global(lowerer, DEBUG(DebugSourceContinued), OPERANDS(take_text(lowerer, &rest)));
    return *source;
}

// What is predeclared is said to be where it is used.
static DebugPosition position_of(Lowerer *lowerer, Location location) {
    KilnLocation place = source_map_resolve(lowerer->program->sources, location ? location : lowerer->location);
    Id source = debug_source(lowerer, place.file ? place.file : "");
    Id line = number(lowerer, place.line);
    return (DebugPosition){source, line, number(lowerer, place.column)};
}

void debug_start(Lowerer *lowerer) {
    enum { FORMAT_VERSION = 1, DWARF_VERSION = 4 };
    if (!lowerer->program->job->debug_variables)
        return;
    DebugInfo *debug = lowerer->debug = NEW(lowerer->arena, DebugInfo);
    module_require_extension(lowerer->module, "SPV_KHR_non_semantic_info");
    debug->set = module_import(lowerer->module, "NonSemantic.Shader.DebugInfo.100");
    debug->void_type = lower_type(lowerer, &lowerer->types->void_type);
    debug->expression = debug_global(lowerer, DEBUG(DebugExpression), NULL, 0);
    Id source = position_of(lowerer, 0).source;
    debug->unit = debug_global(lowerer, DEBUG(DebugCompilationUnit),
                               OPERANDS(number(lowerer, FORMAT_VERSION), number(lowerer, DWARF_VERSION), source,
                                        number(lowerer, SpvSourceLanguageHLSL)));
}

static Id debug_type(Lowerer *lowerer, Type *type);

static Id bits_of(Lowerer *lowerer, Type *type) {
    return number(lowerer, type->has_objects ? 0 : 8 * layout_of(type, LAYOUT_SCALAR, false).size);
}

static Id describe_scalar(Lowerer *lowerer, Scalar scalar) {
    const ScalarInfo *info = &scalar_info[scalar];
    uint32_t encoding = scalar == SCALAR_BOOL     ? DEBUG(Boolean)
                        : scalar_is_float(scalar) ? DEBUG(Float)
                        : info->is_signed         ? DEBUG(Signed)
                                                  : DEBUG(Unsigned);
    return debug_global(lowerer, DEBUG(DebugTypeBasic),
                        OPERANDS(text(lowerer, info->name), number(lowerer, info->bits), number(lowerer, encoding),
                                 number(lowerer, 0)));
}

// An object is a class with no members.
static Id describe_composite(Lowerer *lowerer, Type *type) {
    bool is_struct = type->kind == TYPE_STRUCT;
    DebugPosition at = position_of(lowerer, is_struct ? type->record->location : 0);
    Id name = text(lowerer, type_name(lowerer->arena, type)), flags = number(lowerer, DEBUG(FlagIsPublic));
    uint32_t start[] = {name,      number(lowerer, is_struct ? DEBUG(Structure) : DEBUG(Class)),
                        at.source, at.line,
                        at.column, lowerer->debug->unit,
                        name,      bits_of(lowerer, type),
                        flags};
    Words operands = {arena_copy(lowerer->arena, start, sizeof start), COUNT_OF(start), COUNT_OF(start)};
    MemberCursor cursor = is_struct ? start_members(type, LAYOUT_SCALAR) : (MemberCursor){0};
    for (uint32_t i = 0; is_struct && i < type->record->fields.count; i++) {
        const Field *field = type->record->fields.items[i];
        const Declared *declared = &field->declared;
        place_member(&cursor, field);
        if (field->bit_offset)
            continue;
        at = position_of(lowerer, declared->location);
        Id member =
            debug_global(lowerer, DEBUG(DebugTypeMember),
                         OPERANDS(text(lowerer, field->is_base ? declared->type->record->name : declared->name->text),
                                  debug_type(lowerer, declared->type), at.source, at.line, at.column,
                                  number(lowerer, 8 * cursor.offset), bits_of(lowerer, declared->type), flags));
        ARRAY_PUSH(lowerer->arena, operands, member);
    }
    return debug_global(lowerer, DEBUG(DebugTypeComposite), operands.items, operands.count);
}

static Id describe_type(Lowerer *lowerer, Type *type) {
    if (type->kind == TYPE_VOID)
        return lowerer->debug->void_type;
    if (type->kind == TYPE_ARRAY || type_is_full_matrix(type)) {
        Id element = debug_type(lowerer, type->kind == TYPE_ARRAY ? type->element : row_type(lowerer, type));
        return debug_global(
            lowerer, DEBUG(DebugTypeArray),
            OPERANDS(element, number(lowerer, type->kind == TYPE_ARRAY ? MAX(type->length, 1u) : type->rows)));
    }
    if (!type_is_numeric(type))
        return describe_composite(lowerer, type);
    if (type->leaf_count == 1)
        return describe_scalar(lowerer, type->scalar);
    return debug_global(
        lowerer, DEBUG(DebugTypeVector),
        OPERANDS(debug_type(lowerer, scalar_type(lowerer, type->scalar)), number(lowerer, type->leaf_count)));
}

Id *description_of(Lowerer *lowerer, const void *thing) {
    return id_of_pointer(lowerer, "description", thing, 0);
}

static Id debug_type(Lowerer *lowerer, Type *type) {
    Id *description = description_of(lowerer, type);
    if (!*description)
        *description = describe_type(lowerer, type);
    return *description;
}

Id debug_function(Lowerer *lowerer, const FunctionDecl *function) {
    Id *description = description_of(lowerer, function);
    if (*description)
        return *description;
    Id flags = number(lowerer, DEBUG(FlagIsPublic)), name = text(lowerer, function->declared.name->text);
    Words signature = {0};
    ARRAY_PUSH(lowerer->arena, signature, flags);
    ARRAY_PUSH(lowerer->arena, signature, debug_type(lowerer, function->declared.type));
    FOR_EACH(Variable *const, parameter, function->parameters)
        ARRAY_PUSH(lowerer->arena, signature, debug_type(lowerer, (*parameter)->declared.type));
    Id type = debug_global(lowerer, DEBUG(DebugTypeFunction), signature.items, signature.count);
    DebugPosition at = position_of(lowerer, function->declared.location);
    return *description = debug_global(
               lowerer, DEBUG(DebugFunction),
               OPERANDS(name, type, at.source, at.line, at.column, lowerer->debug->unit, name, flags, at.line));
}

Id debug_variable(Lowerer *lowerer, const Variable *variable, Id global) {
    Id *description = description_of(lowerer, variable);
    if (*description)
        return *description;
    const Declared *declared = &variable->declared;
    Id name = text(lowerer, declared->name->text);
    Id type = debug_type(lowerer, type_is_object(declared->type, OBJECT_CONSTANT_BUFFER) ? declared->type->element
                                                                                         : declared->type);
    DebugPosition at = position_of(lowerer, declared->location);
    if (global)
        return debug_global(lowerer, DEBUG(DebugGlobalVariable),
                            OPERANDS(name, type, at.source, at.line, at.column, lowerer->debug->unit, name, global,
                                     number(lowerer, DEBUG(FlagIsDefinition))));
    return *description = debug_global(lowerer, DEBUG(DebugLocalVariable),
                                       OPERANDS(name, type, at.source, at.line, at.column,
                                                lowerer->debug->current.scope, number(lowerer, DEBUG(FlagIsLocal))));
}

Id debug_block(Lowerer *lowerer, Location location) {
    DebugPosition at = position_of(lowerer, location);
    return debug_global(lowerer, DEBUG(DebugLexicalBlock),
                        OPERANDS(at.source, at.line, at.column, lowerer->debug->current.scope));
}
