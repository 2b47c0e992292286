#include "dxil/bitcode/writer.h"

void add_characters(Writer *writer, Bytes text) {
    for (size_t i = 0; i < text.size; i++)
        add_number(writer, (uint8_t)text.data[i]);
}

Record end_record(Writer *writer, uint32_t start, uint32_t code) {
    Record record = {code, writer->operands.count - start, NULL};
    if (record.count)
        record.operands = arena_copy(writer->arena, writer->operands.items + start, record.count * sizeof(Operand));
    writer->operands.count = start;
    return record;
}

Record text_record(Writer *writer, uint32_t code, Bytes text) {
    uint32_t start = begin_record(writer);
    add_characters(writer, text);
    return end_record(writer, start, code);
}

MapEntry *record_entry(Map *map, Record record) {
    uint64_t *key = NEW_ARRAY(map->arena, uint64_t, 1 + record.count);
    key[0] = record.code;
    for (uint32_t i = 0; i < record.count; i++)
        key[1 + i] = record.operands[i].number;
    return map_entry(map, (Bytes){(const char *)key, (1 + record.count) * sizeof *key});
}

Item *new_item(Writer *writer) {
    Item *item = NEW(writer->arena, Item);
    item->number = UNNUMBERED;
    return item;
}

uint32_t alignment_of(LLVMValueRef value) {
    uint32_t encoded = 0;
    for (unsigned bytes = LLVMGetAlignment(value); bytes; bytes >>= 1)
        encoded++;
    return encoded;
}
