// The module's own records, and the order of its blocks.
#include "dxil/bitcode/writer.h"

#include <stdlib.h>

static void add_members(BitcodeWriter *writer, const DxType *type) {
    for (uint32_t i = 0; i < type->count; i++)
        add_type(writer, type->members[i]);
}

// Returns the record's code.
static uint32_t add_type_record(BitcodeWriter *writer, const DxType *type) {
    switch (type->kind) {
    case TYPE_VOID: return TYPE_CODE_VOID;
    case TYPE_LABEL: return TYPE_CODE_LABEL;
    case TYPE_METADATA: return TYPE_CODE_METADATA;
    case TYPE_HALF: return TYPE_CODE_HALF;
    case TYPE_FLOAT: return TYPE_CODE_FLOAT;
    case TYPE_DOUBLE: return TYPE_CODE_DOUBLE;
    case TYPE_INTEGER: add_number(writer, type->width); return TYPE_CODE_INTEGER;
    case TYPE_POINTER:
        add_type(writer, type->element);
        add_number(writer, type->space);
        return TYPE_CODE_POINTER;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        add_number(writer, type->count);
        add_type(writer, type->element);
        return type->kind == TYPE_ARRAY ? TYPE_CODE_ARRAY : TYPE_CODE_VECTOR;
    case TYPE_FUNCTION:
        add_number(writer, type->is_variadic);
        add_type(writer, type->element);
        add_members(writer, type);
        return TYPE_CODE_FUNCTION;
    default:
        add_number(writer, type->is_packed);
        add_members(writer, type);
        return type->kind == TYPE_OPAQUE ? TYPE_CODE_OPAQUE : type->name ? TYPE_CODE_NAMED_STRUCT : TYPE_CODE_STRUCT;
    }
}

static void write_text(BitcodeWriter *writer, uint32_t code, const char *text) {
    add_characters(writer, bytes_of(text));
    end_record(writer, code);
}

static void write_types(BitcodeWriter *writer) {
    begin_block(&writer->stream, BLOCK_TYPES);
    define_abbreviations(&writer->stream, BLOCK_TYPES);
    put_record(&writer->stream, TYPE_CODE_COUNT, NUMBERS(writer->types.count));
    FOR_EACH(DxType *, type, writer->types) {
        if ((*type)->name && *(*type)->name)
            write_text(writer, TYPE_CODE_NAME, (*type)->name);
        end_record(writer, add_type_record(writer, *type));
    }
    end_block(&writer->stream);
}

static void write_variable(BitcodeWriter *writer, const DxValue *variable) {
    enum { HAS_VALUE_TYPE = 2, SHORT_LENGTH = 6 };
    const DxGlobal *global = variable->global;
    const uint64_t fields[12] = {variable->type->element->number - 1,
                                 variable->type->space << 2 | HAS_VALUE_TYPE | global->is_read_only,
                                 global->initializer && writer->has_code ? global->initializer->number + 1 : 0,
                                 writer->has_code ? global->linkage : LINKAGE_EXTERNAL,
                                 global->alignment,
                                 [8] = global->has_unnamed_address};
    put_record(&writer->stream, MODULE_VARIABLE, fields, global->has_unnamed_address ? COUNT_OF(fields) : SHORT_LENGTH);
}

static void write_globals(BitcodeWriter *writer, const uint32_t *attribute_lists) {
    FOR_EACH(DxValue *, item, writer->globals) {
        const DxValue *value = *item;
        if (value->opcode == OP_VARIABLE) {
            define_abbreviations(&writer->stream, BLOCK_MODULE);
            write_variable(writer, value);
            continue;
        }
        bool is_declaration = !value->global->first_block || !writer->has_code;
        const uint64_t fields[15] = {value->type->element->number - 1, [2] = is_declaration,
                                     writer->has_code ? value->global->linkage : LINKAGE_EXTERNAL,
                                     attribute_lists[value->number]};
        put_record(&writer->stream, MODULE_FUNCTION, fields, COUNT_OF(fields));
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(DxValue *const *)a)->global->name, (*(DxValue *const *)b)->global->name);
}

static void write_symbols(BitcodeWriter *writer) {
    if (!writer->globals.count)
        return;
    qsort(writer->globals.items, writer->globals.count, sizeof(DxValue *), compare_names);
    begin_block(&writer->stream, BLOCK_SYMBOLS);
    FOR_EACH(DxValue *, global, writer->globals) {
        if (!*(*global)->global->name)
            continue;
        add_number(writer, (*global)->number);
        write_text(writer, SYMBOL_ENTRY, (*global)->global->name);
    }
    end_block(&writer->stream);
}

static Bytes write_module(DxModule *dx, bool has_code) {
    BitcodeWriter writer = {.dx = dx, .has_code = has_code};
    list_contents(&writer);
    writer.stream = begin_bitstream(dx->arena, writer.types.count, writer.next_value);
    const uint32_t *attribute_lists = write_attributes(&writer);
    write_types(&writer);
    write_text(&writer, MODULE_TRIPLE, dx->triple);
    write_text(&writer, MODULE_DATA_LAYOUT, dx->data_layout);
    write_globals(&writer, attribute_lists);
    write_constants(&writer, writer.constants, true);
    write_metadata(&writer);
    write_symbols(&writer);
    FOR_EACH(const WrittenFunction, body, writer.bodies)
        write_body(&writer, body);
    end_block(&writer.stream);
    forget_contents(&writer);
    return (Bytes){(const char *)writer.stream.words.items, written_words(&writer.stream) * sizeof(uint32_t)};
}

Bytes write_bitcode(DxModule *dx) {
    return write_module(dx, true);
}

Bytes write_bitcode_without_code(DxModule *dx) {
    return write_module(dx, false);
}
