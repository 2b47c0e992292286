// The module's own records, in the order of the text.
#include "dxil/module/module.h"
#include "base/strings.h"
#include "container/container.h"
#include "container/describe.h"
#include "dxil/disassembly/disassembly.h"
#include "dxil/disassembly/printer.h"
#include "dxil/module/spelling.h"

static void keep_record(void *context, BitcodeRecord record) {
    RecordPrinter *printer = context;
    record.operands = arena_copy(printer->arena, record.operands, record.count * sizeof *record.operands);
    ARRAY_PUSH(printer->arena, printer->records, record);
}

static bool is_record(const BitcodeRecord *record, BlockId block, uint32_t code) {
    return record->block == block && record->code == code;
}

// Appends the text up to a NUL, and returns the position after that.
static uint32_t put_terminated_text(Buffer *text, const char *before, BitcodeRecord record, uint32_t start) {
    Bytes word = bytes_of(record_text(text->arena, record, start).data);
    buffer_append_text(text, before);
    spell_quoted(text, word);
    return start + (uint32_t)word.size + 1;
}

// A group is its number, its position, and its attributes, each behind its form. Those with no name here are left out.
static void put_group(Buffer *text, BitcodeRecord group) {
    enum { PLAIN, NUMBERED, KEY = 3, KEY_AND_VALUE };
    for (uint32_t at = 2; at < group.count;) {
        uint64_t form = group.operands[at++];
        if (form == PLAIN && attribute_name(record_operand(group, at)))
            buffer_format(text, " %s", attribute_name(record_operand(group, at)));
        at = form < KEY ? at + 1 + (form == NUMBERED) : put_terminated_text(text, " ", group, at);
        if (form == KEY_AND_VALUE)
            at = put_terminated_text(text, "=", group, at);
    }
}

static const BitcodeRecord *find_numbered(BitcodeRecords records, uint64_t number) {
    FOR_EACH(const BitcodeRecord, record, records)
        if (record_operand(*record, 0) == number)
            return record;
    return NULL;
}

const char *attributes_text(RecordPrinter *printer, uint64_t list, uint32_t position) {
    Buffer text = {.arena = printer->arena};
    BitcodeRecord groups =
        list - 1 < printer->attribute_lists.count ? printer->attribute_lists.items[list - 1] : (BitcodeRecord){0};
    for (uint32_t i = 0; i < groups.count; i++) {
        const BitcodeRecord *group = find_numbered(printer->attribute_groups, groups.operands[i]);
        if (group && record_operand(*group, 1) == position)
            put_group(&text, *group);
    }
    return buffer_text(&text);
}

const char *attachment_name(RecordPrinter *printer, uint64_t kind) {
    const BitcodeRecord *record = find_numbered(printer->attachment_kinds, kind);
    return known_name(printer, record ? record_text(printer->arena, *record, 1).data : NULL);
}

// A variable's second operand has its address space, and says whether it is constant.
static void add_global(RecordPrinter *printer, const BitcodeRecord *record) {
    uint32_t space = record->code == MODULE_VARIABLE ? (uint32_t)record_operand(*record, 1) >> 2 : 0;
    uint32_t type = pointer_to(printer, (uint32_t)record_operand(*record, 0), space);
    ARRAY_PUSH(printer->arena, printer->values,
               (PrintedValue){type, text_format(printer->arena, "@%u", printer->values.count), record});
}

static void name_global(RecordPrinter *printer, BitcodeRecord symbol) {
    Buffer name = {.arena = printer->arena};
    spell_name(&name, "@", record_text(printer->arena, symbol, 1).data);
    if (record_operand(symbol, 0) < printer->values.count)
        printer->values.items[record_operand(symbol, 0)].text = name.data;
}

static void take_metadata(RecordPrinter *printer, const BitcodeRecord *record) {
    if (record->code == METADATA_KIND)
        ARRAY_PUSH(printer->arena, printer->attachment_kinds, *record);
    else if (record->code == METADATA_NAME || record->code == METADATA_NAMED_NODE)
        ARRAY_PUSH(printer->arena, printer->named_lists, *record);
    else if (record->code < RECORD_BLOCK_START)
        ARRAY_PUSH(printer->arena, printer->nodes, (PrintedNode){record, 0});
}

static void sort_records(RecordPrinter *printer) {
    Arena *arena = printer->arena;
    uint32_t constant_type = 0;
    bool is_in_body = false;
    FOR_EACH(BitcodeRecord, record, printer->records) {
        if (record->block == BLOCK_FUNCTION && record->code >= RECORD_BLOCK_START) {
            if ((is_in_body = record->code == RECORD_BLOCK_START))
                ARRAY_PUSH(arena, printer->bodies, (BitcodeRecords){.items = record + 1});
        } else if (is_in_body)
            ARRAY_LAST(printer->bodies).count++;
        else if (record->block == BLOCK_TYPES)
            add_type_record(arena, &printer->types, *record);
        else if (record->block == BLOCK_CONSTANTS)
            add_constant_record(printer, record, &constant_type);
        else if (record->block == BLOCK_METADATA)
            take_metadata(printer, record);
        else if (is_record(record, BLOCK_SYMBOLS, SYMBOL_ENTRY))
            name_global(printer, *record);
        else if (is_record(record, BLOCK_ATTRIBUTE_LISTS, RECORD_OF_GROUPS))
            ARRAY_PUSH(arena, printer->attribute_lists, *record);
        else if (is_record(record, BLOCK_ATTRIBUTE_GROUPS, RECORD_OF_ATTRIBUTES))
            ARRAY_PUSH(arena, printer->attribute_groups, *record);
        else if (is_record(record, BLOCK_MODULE, MODULE_VARIABLE) || is_record(record, BLOCK_MODULE, MODULE_FUNCTION))
            add_global(printer, record);
    }
}

static void put_target(RecordPrinter *printer, const char *what, uint32_t code) {
    FOR_EACH(const BitcodeRecord, record, printer->records)
        if (is_record(record, BLOCK_MODULE, code))
            buffer_format(&printer->text, "target %s = \"%s\"\n", what, record_text(printer->arena, *record, 0).data);
}

static void put_named_types(RecordPrinter *printer) {
    for (uint32_t i = 0; i < printer->types.types.count; i++) {
        BitcodeType type = printer->types.types.items[i];
        if (type.name)
            buffer_format(&printer->text,
                          type.code == TYPE_CODE_OPAQUE ? "%s = type opaque%s\n"
                          : type.parts.count            ? "%s = type { %s }\n"
                                                        : "%s = type {%s}\n",
                          type_text(printer, i), type_list(printer, type.parts, 0));
    }
}

static const char *linkage_text(uint64_t linkage) {
    enum { APPENDING = 2, PRIVATE = 9 };
    return linkage == LINKAGE_INTERNAL ? "internal "
           : linkage == APPENDING      ? "appending "
           : linkage == PRIVATE        ? "private "
                                       : "";
}

static void put_variable(RecordPrinter *printer, PrintedValue variable) {
    enum { TYPE, FLAGS, INITIALIZER, LINKAGE, ALIGNMENT, UNNAMED_ADDRESS = 8 };
    BitcodeRecord record = *variable.record;
    uint64_t initializer = record_operand(record, INITIALIZER), alignment = record_operand(record, ALIGNMENT) % 32;
    uint32_t space = type_at(&printer->types, variable.type).number;
    buffer_format(&printer->text, "%s = %s%s%s%s %s", variable.text,
                  initializer ? linkage_text(record_operand(record, LINKAGE)) : "external ",
                  record_operand(record, UNNAMED_ADDRESS) ? "unnamed_addr " : "",
                  space ? text_format(printer->arena, "addrspace(%u) ", space) : "",
                  record_operand(record, FLAGS) & 1 ? "constant" : "global",
                  initializer ? typed_value_text(printer, initializer - 1)
                              : type_text(printer, record_operand(record, TYPE)));
    buffer_format(&printer->text, "%s\n",
                  alignment ? text_format(printer->arena, ", align %u", 1u << (alignment - 1)) : "");
}

static void put_function(RecordPrinter *printer, PrintedValue function, uint32_t *next_body) {
    enum { TYPE, IS_DECLARATION = 2, LINKAGE, ATTRIBUTES };
    BitcodeRecord record = *function.record;
    BitcodeType signature = type_at(&printer->types, record_operand(record, TYPE));
    uint64_t attributes = record_operand(record, ATTRIBUTES);
    const char *code = NULL;
    Strings names = {0};
    if (!record_operand(record, IS_DECLARATION) && !(printer->failed |= *next_body == printer->bodies.count))
        names = print_body(printer, signature, printer->bodies.items[(*next_body)++], &code);
    buffer_format(&printer->text, "\n%s %s%s %s(", code ? "define" : "declare",
                  linkage_text(record_operand(record, LINKAGE)), type_text(printer, type_part(signature, 0)),
                  function.text);
    for (uint32_t i = 1; i < signature.parts.count; i++) {
        const char *name =
            code && (names.items[i - 1][1] < '0' || names.items[i - 1][1] > '9') ? names.items[i - 1] : "";
        buffer_format(&printer->text, "%s%s%s%s%s", i > 1 ? ", " : "", type_text(printer, signature.parts.items[i]),
                      attributes_text(printer, attributes, i), *name ? " " : "", name);
    }
    buffer_format(&printer->text, ")%s%s\n", attributes_text(printer, attributes, WHOLE_FUNCTION),
                  code ? text_format(printer->arena, " {\n%s}", code) : "");
}

// A node's operands count from 1, so that 0 is none, and a named list's from 0.
static const char *items_text(RecordPrinter *printer, BitcodeRecord record) {
    uint64_t first = record.code != METADATA_NAMED_NODE;
    Strings items = {0};
    for (uint32_t i = 0; i < record.count; i++)
        ARRAY_PUSH(printer->arena, items,
                   record.operands[i] < first ? "null" : node_text(printer, record.operands[i] - first));
    return text_format(printer->arena, "%s!{%s}\n", record.code == METADATA_DISTINCT_NODE ? "distinct " : "",
                       strings_join(printer->arena, items, ", "));
}

static const char *named_lists_text(RecordPrinter *printer) {
    Buffer text = {.arena = printer->arena};
    FOR_EACH(const BitcodeRecord, record, printer->named_lists) {
        if (record->code == METADATA_NAME)
            buffer_format(&text, "!%s = ", record_text(printer->arena, *record, 0).data);
        else
            buffer_append_text(&text, items_text(printer, *record));
    }
    return buffer_text(&text);
}

static void put_module(RecordPrinter *printer) {
    sort_records(printer);
    const char *lists = named_lists_text(printer); // their nodes get the first numbers
    put_target(printer, "datalayout", MODULE_DATA_LAYOUT);
    put_target(printer, "triple", MODULE_TRIPLE);
    buffer_append_char(&printer->text, '\n');
    put_named_types(printer);
    buffer_append_char(&printer->text, '\n');
    for (uint32_t i = 0, next_body = 0; i < printer->values.count; i++) {
        PrintedValue value = printer->values.items[i];
        if (is_record(value.record, BLOCK_MODULE, MODULE_VARIABLE))
            put_variable(printer, value);
        else if (is_record(value.record, BLOCK_MODULE, MODULE_FUNCTION))
            put_function(printer, value, &next_body);
    }
    buffer_format(&printer->text, "\n%s\n", lists);
    for (uint32_t i = 0; i < printer->numbered_nodes.count; i++)
        buffer_format(&printer->text, "!%u = %s", i,
                      items_text(printer, *printer->nodes.items[printer->numbered_nodes.items[i]].record));
}

typedef struct DisassemblerRun {
    RecordPrinter printer;
    Bytes file;
} DisassemblerRun;

static void disassemble_file(void *context) {
    RecordPrinter *printer = &((DisassemblerRun *)context)->printer;
    Bytes file = ((DisassemblerRun *)context)->file, bitcode = file;
    Container container;
    if (container_read_any(printer->arena, file, &container))
        bitcode = read_program_part(container_part(container, "DXIL")).bitcode;
    Bytes description = is_container(file) ? container_json(printer->arena, container_at_start(file)) : (Bytes){0};
    Strings lines = description.data ? text_lines(printer->arena, description.data) : (Strings){0};
    FOR_EACH(const char *, line, lines)
        buffer_format(&printer->text, ";%s%s\n", **line ? " " : "", *line);
    printer->failed = !read_bitstream(printer->arena, bitcode, (BitstreamVisitor){UINT32_MAX, keep_record, printer});
    if (!printer->failed)
        put_module(printer);
}

// A few records can describe a text of any length.
Bytes dxil_disassemble(Arena *arena, Bytes file) {
    enum { MOST_BYTES = 1 << 30 };
    DisassemblerRun run = {{arena, .text.arena = arena}, file};
    bool is_whole = arena_work_within(arena, arena->size + MOST_BYTES, disassemble_file, &run) && !run.printer.failed;
    return is_whole ? buffer_bytes(&run.printer.text) : (Bytes){0};
}
