// A group is the attributes of a function, of its result or of one parameter. A list is the groups of one function.
#include "dxil/bitcode/writer.h"

enum { PLAIN_ATTRIBUTE = 0, KEY_ATTRIBUTE = 3, KEY_AND_VALUE_ATTRIBUTE };

// Equal records share a number, which counts from 1.
typedef struct RecordTable {
    Map numbers;
    ARRAY(Bytes) records;
} RecordTable;

static uint32_t end_shared_record(BitcodeWriter *writer, RecordTable *table) {
    Bytes record = {(const char *)writer->record.items, writer->record.count * sizeof(uint64_t)};
    MapEntry *entry = map_entry(&table->numbers, record);
    if (!entry->value) {
        ARRAY_PUSH(writer->dx->arena, table->records, (Bytes){entry->key, record.size});
        entry->value = (void *)(uintptr_t)table->records.count;
    }
    writer->record.count = 0;
    return (uint32_t)(uintptr_t)entry->value;
}

static void add_terminated(BitcodeWriter *writer, const char *text) {
    add_characters(writer, (Bytes){text, strlen(text) + 1});
}

static void add_attribute(BitcodeWriter *writer, const DxAttribute *attribute) {
    if (attribute->kind != ATTRIBUTE_TEXT) {
        add_number(writer, PLAIN_ATTRIBUTE);
        add_number(writer, attribute->kind);
        return;
    }
    add_number(writer, *attribute->text ? KEY_AND_VALUE_ATTRIBUTE : KEY_ATTRIBUTE);
    add_terminated(writer, attribute->key);
    if (*attribute->text)
        add_terminated(writer, attribute->text);
}

static uint32_t list_number(BitcodeWriter *writer, RecordTable *groups, RecordTable *lists, const DxGlobal *function) {
    Words own = {0};
    FOR_EACH(const DxAttribute, attribute, function->attributes) {
        if (!writer->record.count)
            add_number(writer, attribute->position);
        add_attribute(writer, attribute);
        if (attribute == &ARRAY_LAST(function->attributes) || attribute[1].position != attribute->position)
            ARRAY_PUSH(writer->dx->arena, own, end_shared_record(writer, groups));
    }
    FOR_EACH(const uint32_t, group, own)
        add_number(writer, *group);
    return own.count ? end_shared_record(writer, lists) : 0;
}

// A group's record starts with its own number.
static void write_table(BitcodeWriter *writer, const RecordTable *table, BlockId block) {
    if (!table->records.count)
        return;
    begin_block(&writer->stream, block);
    for (uint32_t i = 0; i < table->records.count; i++) {
        if (block == BLOCK_ATTRIBUTE_GROUPS)
            add_number(writer, i + 1);
        for (size_t at = 0; at < table->records.items[i].size; at += sizeof(uint64_t)) {
            uint64_t number;
            memcpy(&number, table->records.items[i].data + at, sizeof number);
            add_number(writer, number);
        }
        end_record(writer, block == BLOCK_ATTRIBUTE_GROUPS ? RECORD_OF_ATTRIBUTES : RECORD_OF_GROUPS);
    }
    end_block(&writer->stream);
}

const uint32_t *write_attributes(BitcodeWriter *writer) {
    Arena *arena = writer->dx->arena;
    RecordTable groups = {.numbers.arena = arena}, lists = {.numbers.arena = arena};
    uint32_t *numbers = NEW_ARRAY(arena, uint32_t, writer->globals.count);
    for (uint32_t i = 0; i < writer->globals.count; i++)
        numbers[i] = list_number(writer, &groups, &lists, writer->globals.items[i]->global);
    write_table(writer, &groups, BLOCK_ATTRIBUTE_GROUPS);
    write_table(writer, &lists, BLOCK_ATTRIBUTE_LISTS);
    return numbers;
}
