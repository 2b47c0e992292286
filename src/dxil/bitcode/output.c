// Numbers the items and writes the records. Values are numbered in the order of the file: the globals, the module's
// constants, and in each function its parameters, its other constants and its results.
#include "dxil/bitcode/writer.h"

#include <stdlib.h>

typedef struct Output {
    Writer *writer;
    Bitstream stream;
    uint32_t next_value;
    ARRAY(uint64_t) numbers; // of one record
} Output;

static void write_record(Output *output, Record record) {
    ARRAY_RESERVE(output->stream.arena, output->numbers, 2 * record.count);
    uint64_t *next = output->numbers.items;
    for (uint32_t i = 0; i < record.count; i++) {
        Operand operand = record.operands[i];
        switch (operand.kind) {
        case OPERAND_NUMBER: *next++ = operand.number; break;
        case OPERAND_ABSOLUTE: *next++ = operand.item->number; break;
        case OPERAND_OPTIONAL: *next++ = operand.item ? operand.item->number + 1 : 0; break;
        case OPERAND_SIGNED: *next++ = signed_number((int64_t)output->next_value - operand.item->number); break;
        default:
            *next++ = output->next_value - operand.item->number;
            if (operand.kind == OPERAND_TYPED && operand.item->number >= output->next_value)
                *next++ = operand.item->type;
        }
    }
    put_record(&output->stream, record.code, output->numbers.items, (uint32_t)(next - output->numbers.items));
}

static void write_all(Output *output, Records records) {
    FOR_EACH(const Record, record, records)
        write_record(output, *record);
}

static void write_block(Output *output, BlockId id, Records records) {
    if (!records.count)
        return;
    begin_block(&output->stream, id);
    write_all(output, records);
    end_block(&output->stream);
}

// Takes the constants that have no number yet. Until they are sorted, a number is a place in the list.
static void gather_constants(Output *output, Record record, Items *constants) {
    for (uint32_t i = 0; i < record.count; i++) {
        Item *item = record.operands[i].kind == OPERAND_NUMBER ? NULL : record.operands[i].item;
        if (!item || !item->depth || item->number != UNNUMBERED)
            continue;
        item->number = constants->count;
        ARRAY_PUSH(output->stream.arena, *constants, item);
        gather_constants(output, item->record, constants);
    }
}

// Parts come before the whole, and a run of one type needs that type only once.
static int compare_constants(const void *first, const void *second) {
    const Item *a = *(Item *const *)first, *b = *(Item *const *)second;
    return a->depth != b->depth ? compare_words(&a->depth, &b->depth)
           : a->type != b->type ? compare_words(&a->type, &b->type)
                                : compare_words(&a->number, &b->number);
}

static void number_items(Output *output, Items items) {
    FOR_EACH(Item *, item, items)
        (*item)->number = output->next_value++;
}

static void number_constants(Output *output, Items constants) {
    if (constants.count)
        qsort(constants.items, constants.count, sizeof(Item *), compare_constants);
    number_items(output, constants);
}

static void forget_numbers(Items items) {
    FOR_EACH(Item *, item, items)
        (*item)->number = UNNUMBERED;
}

static void write_constants(Output *output, Items constants) {
    if (!constants.count)
        return;
    begin_block(&output->stream, BLOCK_CONSTANTS);
    for (uint32_t i = 0; i < constants.count; i++) {
        if (!i || constants.items[i]->type != constants.items[i - 1]->type)
            put_record(&output->stream, CONSTANT_TYPE, NUMBERS(constants.items[i]->type));
        write_record(output, constants.items[i]->record);
    }
    end_block(&output->stream);
}

static void write_line(Output *output, StepLine line, StepLine *previous) {
    if (!line.line)
        return;
    if (line.line == previous->line && line.column == previous->column && line.scope == previous->scope)
        put_record(&output->stream, CODE_SAME_LINE, NULL, 0);
    else
        put_record(&output->stream, CODE_LINE, NUMBERS(line.line, line.column, line.scope, 0));
    *previous = line;
}

static void write_steps(Output *output, const Body *body) {
    uint32_t next_result = output->next_value;
    FOR_EACH(const Step, step, body->steps)
        if (step->result)
            step->result->number = next_result++;
    StepLine previous = {0};
    FOR_EACH(const Step, step, body->steps) {
        write_record(output, step->record);
        if (body->lines)
            write_line(output, body->lines[step - body->steps.items], &previous);
        output->next_value += step->result != NULL;
    }
}

static void write_body(Output *output, const Body *body) {
    uint32_t module_values = output->next_value;
    Items constants = {0};
    FOR_EACH(const Step, step, body->steps)
        gather_constants(output, step->record, &constants);
    number_items(output, body->parameters);
    number_constants(output, constants);
    begin_block(&output->stream, BLOCK_FUNCTION);
    put_record(&output->stream, CODE_BLOCK_COUNT, NUMBERS(body->block_count));
    write_constants(output, constants);
    write_steps(output, body);
    write_block(output, BLOCK_ATTACHMENTS, body->attachments);
    end_block(&output->stream);
    forget_numbers(constants);
    output->next_value = module_values;
}

static void write_types(Output *output) {
    begin_block(&output->stream, BLOCK_TYPES);
    put_record(&output->stream, TYPE_CODE_COUNT, NUMBERS(output->writer->type_count));
    write_all(output, output->writer->types);
    end_block(&output->stream);
}

static void write_target(Output *output) {
    static const char stand_in[] = "-i8:8-i16:32-";
    Writer *writer = output->writer;
    const char *layout = LLVMGetDataLayoutStr(writer->ir->module), *found = strstr(layout, stand_in);
    if (found)
        layout =
            text_format(writer->arena, "%.*s-i8:32-i16:32-%s", (int)(found - layout), layout, found + strlen(stand_in));
    write_record(output, text_record(writer, MODULE_TRIPLE, bytes_of(LLVMGetTarget(writer->ir->module))));
    write_record(output, text_record(writer, MODULE_DATA_LAYOUT, bytes_of(layout)));
}

static Items number_module(Output *output) {
    Items constants = {0};
    FOR_EACH(const Symbol, global, output->writer->globals) {
        global->item->number = output->next_value++;
        gather_constants(output, global->item->record, &constants);
    }
    FOR_EACH(Item *, item, output->writer->metadata)
        gather_constants(output, (*item)->record, &constants);
    number_constants(output, constants);
    return constants;
}

static void write_metadata(Output *output) {
    const Writer *writer = output->writer;
    if (!writer->metadata.count)
        return;
    begin_block(&output->stream, BLOCK_METADATA);
    FOR_EACH(Item *, item, writer->metadata)
        write_record(output, (*item)->record);
    write_all(output, writer->named_metadata);
    write_all(output, writer->attachment_kinds);
    end_block(&output->stream);
}

static int compare_symbols(const void *a, const void *b) {
    return strcmp(((const Symbol *)a)->name, ((const Symbol *)b)->name);
}

static void write_symbols(Output *output) {
    Writer *writer = output->writer;
    if (!writer->globals.count)
        return;
    Symbol *sorted = arena_copy(writer->arena, writer->globals.items, writer->globals.count * sizeof *sorted);
    qsort(sorted, writer->globals.count, sizeof *sorted, compare_symbols);
    begin_block(&output->stream, BLOCK_SYMBOLS);
    for (const Symbol *symbol = sorted; symbol < sorted + writer->globals.count; symbol++) {
        if (!*symbol->name)
            continue;
        uint32_t start = begin_record(writer);
        add_number(writer, symbol->item->number);
        add_characters(writer, bytes_of(symbol->name));
        write_record(output, end_record(writer, start, SYMBOL_ENTRY));
    }
    end_block(&output->stream);
}

Bytes write_records(Writer *writer) {
    enum { RELATIVE_OPERANDS = 1 };
    Output output = {.writer = writer, .stream.arena = writer->arena};
    Items constants = number_module(&output);
    put_magic(&output.stream);
    begin_block(&output.stream, BLOCK_MODULE);
    put_record(&output.stream, MODULE_VERSION, NUMBERS(RELATIVE_OPERANDS));
    write_block(&output, BLOCK_ATTRIBUTE_GROUPS, writer->attribute_groups);
    write_block(&output, BLOCK_ATTRIBUTE_LISTS, writer->attribute_lists);
    write_types(&output);
    write_target(&output);
    FOR_EACH(const Symbol, global, writer->globals)
        write_record(&output, global->item->record);
    write_constants(&output, constants);
    write_metadata(&output);
    write_symbols(&output);
    FOR_EACH(const Body, body, writer->bodies)
        write_body(&output, body);
    end_block(&output.stream);
    forget_numbers(constants);
    return (Bytes){(const char *)output.stream.words.items, output.stream.words.count * sizeof(uint32_t)};
}
