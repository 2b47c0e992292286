#include "container/metadata_reader.h"

typedef struct MetadataReader {
    Arena *arena;
    ARRAY(uint64_t) values; // of integer constants; 0 for other values
    const char *list_name;
    Metadata *metadata;
} MetadataReader;

static void keep_metadata(MetadataReader *reader, BitcodeRecord record) {
    bool is_named = record.code == METADATA_NAMED_NODE;
    MetadataNode node = {.text = record.code == METADATA_STRING ? record_text(reader->arena, record, 0).data : NULL};
    if (record.code == METADATA_VALUE && record_operand(record, 1) < reader->values.count) {
        node.type = (uint32_t)record_operand(record, 0);
        node.number = reader->values.items[record_operand(record, 1)];
    }
    if (is_named || record.code == METADATA_NODE || record.code == METADATA_DISTINCT_NODE)
        for (uint32_t i = 0; i < record.count; i++)
            ARRAY_PUSH(reader->arena, node.items, (uint32_t)record.operands[i] + is_named);
    if (record.code == METADATA_NAME)
        reader->list_name = record_text(reader->arena, record, 0).data;
    else if (is_named)
        map_entry(&reader->metadata->lists, bytes_of(reader->list_name))->value =
            arena_copy(reader->arena, &node, sizeof node);
    else if (record.code != METADATA_KIND)
        ARRAY_PUSH(reader->arena, reader->metadata->nodes, node);
}

static void keep_record(void *context, BitcodeRecord record) {
    MetadataReader *reader = context;
    if (record.code >= RECORD_BLOCK_START)
        return;
    if (record.block == BLOCK_METADATA)
        keep_metadata(reader, record);
    else if (record.block == BLOCK_TYPES)
        add_type_record(reader->arena, &reader->metadata->types, record);
    else if (record.block == BLOCK_MODULE && record.code >= MODULE_VARIABLE && record.code <= MODULE_ALIAS)
        ARRAY_PUSH(reader->arena, reader->values, 0);
    else if (record.block == BLOCK_CONSTANTS && record.code != CONSTANT_TYPE)
        ARRAY_PUSH(reader->arena, reader->values, record.code == CONSTANT_INTEGER ? record_signed(record, 0) : 0);
}

bool read_metadata(Arena *arena, Bytes bitcode, Metadata *metadata) {
    *metadata = (Metadata){.lists.arena = arena};
    MetadataReader reader = {arena, .list_name = "", .metadata = metadata};
    uint32_t blocks = 1 << BLOCK_TYPES | 1 << BLOCK_CONSTANTS | 1 << BLOCK_METADATA;
    return read_bitstream(arena, bitcode, (BitstreamVisitor){blocks, keep_record, &reader});
}

MetadataNode metadata_list(const Metadata *metadata, const char *name) {
    const MetadataNode *list = map_get(&metadata->lists, bytes_of(name));
    return list ? *list : (MetadataNode){0};
}

MetadataNode metadata_at(const Metadata *metadata, MetadataNode list, uint32_t index) {
    uint32_t item = index < list.items.count ? list.items.items[index] : 0;
    return item && item <= metadata->nodes.count ? metadata->nodes.items[item - 1] : (MetadataNode){0};
}

MetadataNode metadata_tagged(const Metadata *metadata, MetadataNode pairs, uint32_t tag) {
    for (uint32_t i = 0; i < pairs.items.count; i += 2)
        if (metadata_at(metadata, pairs, i).number == tag)
            return metadata_at(metadata, pairs, i + 1);
    return (MetadataNode){0};
}
