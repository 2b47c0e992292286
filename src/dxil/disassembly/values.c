// Types, constants and metadata.
#include "base/strings.h"
#include "dxil/disassembly/printer.h"
#include "dxil/module/module.h"
#include "dxil/module/spelling.h"

#include <inttypes.h>

enum { DEEPEST = 256 };

const char *known_name(RecordPrinter *printer, const char *name) {
    printer->failed |= !name;
    return name ? name : "";
}

const char *type_list(RecordPrinter *printer, Words types, uint32_t first) {
    Strings texts = {0};
    for (uint32_t i = first; i < types.count; i++)
        ARRAY_PUSH(printer->arena, texts, type_text(printer, types.items[i]));
    return strings_join(printer->arena, texts, ", ");
}

static const char *spell_type(RecordPrinter *printer, BitcodeType type) {
    Arena *arena = printer->arena;
    Buffer name = {.arena = arena};
    switch (type.code) {
    case TYPE_CODE_VOID: return "void";
    case TYPE_CODE_HALF: return "half";
    case TYPE_CODE_FLOAT: return "float";
    case TYPE_CODE_DOUBLE: return "double";
    case TYPE_CODE_LABEL: return "label";
    case TYPE_CODE_METADATA: return "metadata";
    case TYPE_CODE_INTEGER: return text_format(arena, "i%u", type.number);
    case TYPE_CODE_POINTER:
        return text_format(arena, "%s%s*", type_list(printer, type.parts, 0),
                           type.number ? text_format(arena, " addrspace(%u)", type.number) : "");
    case TYPE_CODE_ARRAY: return text_format(arena, "[%u x %s]", type.number, type_list(printer, type.parts, 0));
    case TYPE_CODE_VECTOR: return text_format(arena, "<%u x %s>", type.number, type_list(printer, type.parts, 0));
    case TYPE_CODE_STRUCT: return text_format(arena, "{ %s }", type_list(printer, type.parts, 0));
    case TYPE_CODE_FUNCTION:
        return text_format(arena, "%s (%s)", type_text(printer, type_part(type, 0)), type_list(printer, type.parts, 1));
    default: spell_name(&name, "%", known_name(printer, type.name)); return name.data;
    }
}

const char *type_text(RecordPrinter *printer, uint64_t type) {
    printer->failed |= ++printer->depth > DEEPEST;
    const char *text = printer->failed ? "" : spell_type(printer, type_at(&printer->types, type));
    printer->depth--;
    return text;
}

uint32_t find_bitcode_type(RecordPrinter *printer, uint32_t code, uint32_t number, Words parts) {
    size_t size = parts.count * sizeof(uint32_t);
    for (uint32_t i = 0; i < printer->types.types.count; i++) {
        const BitcodeType *type = &printer->types.types.items[i];
        if (type->code == code && type->number == number && type->parts.count == parts.count &&
            (!size || !memcmp(type->parts.items, parts.items, size)))
            return i;
    }
    parts.items = arena_copy(printer->arena, parts.items, size);
    ARRAY_PUSH(printer->arena, printer->types.types, (BitcodeType){code, NULL, number, parts});
    return printer->types.types.count - 1;
}

uint32_t pointer_to(RecordPrinter *printer, uint32_t pointee, uint32_t space) {
    return find_bitcode_type(printer, TYPE_CODE_POINTER, space, (Words){&pointee, 1, 1});
}

void add_constant_record(RecordPrinter *printer, const BitcodeRecord *record, uint32_t *type) {
    if (record->code == RECORD_BLOCK_START)
        *type = find_bitcode_type(printer, TYPE_CODE_INTEGER, 32, (Words){0});
    else if (record->code == CONSTANT_TYPE)
        *type = (uint32_t)record_operand(*record, 0);
    else if (record->code != RECORD_BLOCK_END)
        ARRAY_PUSH(printer->arena, printer->values, (PrintedValue){*type, .record = record});
}

const char *operation_name(RecordPrinter *printer, uint64_t code, bool is_cast, uint32_t type) {
    static const struct {
        DxOpcode opcode;
        uint8_t code;
        const char *name;
    } rows[] = {
#define ROW(name, spelling, code, counterpart) {OP_##name, code, spelling},
        DX_ARITHMETIC(ROW)
#undef ROW
    };
    BitcodeType scalar = type_at(&printer->types, type);
    if (scalar.code == TYPE_CODE_VECTOR)
        scalar = type_at(&printer->types, type_part(scalar, 0));
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].code == code && dx_is_cast(rows[i].opcode) == is_cast &&
            (is_cast || (rows[i].opcode < OP_FADD) == (scalar.code == TYPE_CODE_INTEGER)))
            return rows[i].name;
    return known_name(printer, NULL);
}

// An integer's bits may or may not be sign-extended.
static const char *number_text(RecordPrinter *printer, BitcodeType type, uint64_t bits) {
    Buffer text = {.arena = printer->arena};
    uint32_t unused_bits = 64 - MIN(MAX(type.number, 1u), 64u);
    if (type.code == TYPE_CODE_HALF || type.code == TYPE_CODE_FLOAT || type.code == TYPE_CODE_DOUBLE)
        spell_real(&text, bits, type.number);
    else if (type.code != TYPE_CODE_INTEGER)
        return type.code == TYPE_CODE_POINTER ? "null" : "zeroinitializer";
    else if (type.number == 1)
        return bits ? "true" : "false";
    else
        buffer_format(&text, "%" PRId64, (int64_t)(bits << unused_bits) >> unused_bits);
    return text.data;
}

static const char *aggregate_text(RecordPrinter *printer, BitcodeType type, BitcodeRecord record) {
    Arena *arena = printer->arena;
    Strings parts = {0};
    uint32_t element = type_part(type, 0);
    for (uint32_t i = 0; i < record.count + (record.code == CONSTANT_TERMINATED_STRING); i++)
        ARRAY_PUSH(
            arena, parts,
            record.code == CONSTANT_AGGREGATE
                ? typed_value_text(printer, record.operands[i])
                : text_format(arena, "%s %s", type_text(printer, element),
                              number_text(printer, type_at(&printer->types, element), record_operand(record, i))));
    const char *list = strings_join(arena, parts, ", ");
    return text_format(arena,
                       type.code == TYPE_CODE_ARRAY    ? "[%s]"
                       : type.code == TYPE_CODE_VECTOR ? "<%s>"
                                                       : "{ %s }",
                       list);
}

// The record has the type that is pointed to, and then a type and a value for each operand.
static const char *address_text(RecordPrinter *printer, BitcodeRecord record) {
    Buffer text = {.arena = printer->arena};
    buffer_format(&text, "getelementptr %s(%s", record.code == CONSTANT_GEP ? "" : "inbounds ",
                  type_text(printer, record_operand(record, 0)));
    for (uint32_t i = 2; i < record.count; i += 2)
        buffer_format(&text, ", %s", typed_value_text(printer, record.operands[i]));
    buffer_append_char(&text, ')');
    return text.data;
}

static const char *constant_text(RecordPrinter *printer, PrintedValue value) {
    BitcodeRecord record = *value.record;
    BitcodeType type = type_at(&printer->types, value.type);
    uint64_t first = record_operand(record, 0), last = record_operand(record, 2);
    switch (record.code) {
    case CONSTANT_NULL: return number_text(printer, type, 0);
    case CONSTANT_UNDEFINED: return "undef";
    case CONSTANT_INTEGER: return number_text(printer, type, record_signed(record, 0));
    case CONSTANT_FLOAT: return number_text(printer, type, first);
    case CONSTANT_AGGREGATE:
    case CONSTANT_STRING:
    case CONSTANT_TERMINATED_STRING:
    case CONSTANT_DATA: return aggregate_text(printer, type, record);
    case CONSTANT_GEP:
    case CONSTANT_INBOUNDS_GEP: return address_text(printer, record);
    case CONSTANT_CAST:
        return text_format(printer->arena, "%s (%s to %s)", operation_name(printer, first, true, value.type),
                           typed_value_text(printer, last), type_text(printer, value.type));
    case CONSTANT_BINARY:
        return text_format(printer->arena, "%s (%s, %s)", operation_name(printer, first, false, value.type),
                           typed_value_text(printer, record_operand(record, 1)), typed_value_text(printer, last));
    default: return known_name(printer, NULL);
    }
}

const char *value_text(RecordPrinter *printer, uint64_t value) {
    printer->failed |= value >= printer->values.count || printer->depth > DEEPEST;
    if (printer->failed)
        return "";
    PrintedValue *printed = &printer->values.items[value];
    printer->depth++;
    if (!printed->text)
        printed->text = constant_text(printer, *printed);
    printer->depth--;
    return printed->text;
}

const char *typed_value_text(RecordPrinter *printer, uint64_t value) {
    const char *text = value_text(printer, value);
    return printer->failed
               ? ""
               : text_format(printer->arena, "%s %s", type_text(printer, printer->values.items[value].type), text);
}

static bool is_list(const RecordPrinter *printer, uint64_t node) {
    uint32_t code = node < printer->nodes.count ? printer->nodes.items[node].record->code : 0;
    return code == METADATA_NODE || code == METADATA_DISTINCT_NODE;
}

// Depth first, as LLVM numbers them.
static void number_nodes(RecordPrinter *printer, uint32_t first) {
    Words waiting = {0};
    for (ARRAY_PUSH(printer->arena, waiting, first); waiting.count;) {
        uint32_t index = waiting.items[--waiting.count];
        if (!is_list(printer, index) || printer->nodes.items[index].number)
            continue;
        ARRAY_PUSH(printer->arena, printer->numbered_nodes, index);
        printer->nodes.items[index].number = printer->numbered_nodes.count;
        const BitcodeRecord *record = printer->nodes.items[index].record;
        for (uint32_t i = record->count; i > 0; i--)
            ARRAY_PUSH(printer->arena, waiting, (uint32_t)record->operands[i - 1] - 1);
    }
}

const char *node_text(RecordPrinter *printer, uint64_t node) {
    if (is_list(printer, node)) {
        number_nodes(printer, (uint32_t)node);
        return text_format(printer->arena, "!%u", printer->nodes.items[node].number - 1);
    }
    BitcodeRecord record = node < printer->nodes.count ? *printer->nodes.items[node].record : (BitcodeRecord){0};
    if (record.code == METADATA_VALUE)
        return typed_value_text(printer, record_operand(record, 1));
    printer->failed |= record.code != METADATA_STRING;
    Buffer text = {.arena = printer->arena};
    buffer_append_char(&text, '!');
    spell_quoted(&text, record_text(printer->arena, record, 0));
    return text.data;
}
