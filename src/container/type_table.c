#include "container/type_table.h"

void add_type_record(Arena *arena, TypeTable *table, BitcodeRecord record) {
    if (record.code == TYPE_CODE_NAME)
        table->next_name = record_text(arena, record, 0).data;
    if (record.code == TYPE_CODE_NAME || record.code == TYPE_CODE_COUNT || record.code >= RECORD_BLOCK_START)
        return;
    bool is_pointer = record.code == TYPE_CODE_POINTER;
    BitcodeType type = {.code = record.code, .number = (uint32_t)record_operand(record, is_pointer)};
    if (record.code == TYPE_CODE_HALF || record.code == TYPE_CODE_FLOAT || record.code == TYPE_CODE_DOUBLE)
        type.number = record.code == TYPE_CODE_HALF ? 16 : record.code == TYPE_CODE_FLOAT ? 32 : 64;
    if (record.code == TYPE_CODE_NAMED_STRUCT || record.code == TYPE_CODE_OPAQUE)
        type.name = table->next_name ? table->next_name : "";
    table->next_name = NULL;
    if (is_pointer)
        ARRAY_PUSH(arena, type.parts, (uint32_t)record_operand(record, 0));
    for (uint32_t i = 1; i < record.count && !is_pointer; i++)
        ARRAY_PUSH(arena, type.parts,
                   record.operands[i] < table->types.count ? (uint32_t)record.operands[i] : UINT32_MAX);
    ARRAY_PUSH(arena, table->types, type);
}

BitcodeType type_at(const TypeTable *table, uint64_t index) {
    return index < table->types.count ? table->types.items[index] : (BitcodeType){0};
}

uint32_t type_part(BitcodeType type, uint64_t index) {
    if (type.code == TYPE_CODE_ARRAY || type.code == TYPE_CODE_VECTOR)
        index = 0;
    return index < type.parts.count ? type.parts.items[index] : UINT32_MAX;
}
