#include "container/metadata_reader.h"

#include "container/bitcode_codes.h"

enum { WIDEST_FIELD = 32 };

typedef struct ReadField {
    FieldKind kind;
    uint64_t value; // a literal, or a width
} ReadField;

typedef ARRAY(ReadField) ReadAbbreviation;
typedef ARRAY(ReadAbbreviation) Abbreviations;

typedef struct BitReader {
    Arena *arena;
    Bytes bytes;
    size_t position; // in bits
    bool failed;
    ARRAY(uint64_t) record; // its code, then its operands
    ARRAY(uint64_t) values; // of integer constants; 0 for other values
    size_t operands_left;   // a limit: literals take no room, so a small file could otherwise expand hugely
    Abbreviations shared[BLOCK_ID_COUNT];
    uint64_t shared_for; // the block that shared abbreviations are being defined for
    const char *list_name;
    Metadata *metadata;
} BitReader;

static uint64_t take_bits(BitReader *reader, uint64_t count) {
    reader->failed |= count > WIDEST_FIELD || count > reader->bytes.size * 8 - reader->position;
    if (reader->failed)
        return 0;
    size_t start = reader->position / 8;
    uint64_t window = 0;
    if (reader->bytes.size - start >= sizeof window) // a copy of a known size is one load
        memcpy(&window, reader->bytes.data + start, sizeof window);
    else
        memcpy(&window, reader->bytes.data + start, reader->bytes.size - start);
    window >>= reader->position % 8;
    reader->position += count;
    return window & ((1ull << count) - 1);
}

static uint64_t take_pieces(BitReader *reader, uint64_t width) {
    uint64_t value = 0;
    for (uint64_t shift = 0; width > 1 && width <= WIDEST_FIELD && shift < 64; shift += width - 1) {
        uint64_t piece = take_bits(reader, width), more = 1ull << (width - 1);
        value |= (piece & ~more) << shift;
        if (!(piece & more))
            return value;
    }
    reader->failed = true;
    return 0;
}

static void skip_to_word(BitReader *reader) {
    take_bits(reader, (32 - reader->position % 32) % 32);
}

static ReadAbbreviation take_abbreviation(BitReader *reader) {
    ReadAbbreviation fields = {0};
    for (uint64_t count = take_pieces(reader, 5); count && !reader->failed; count--) {
        FieldKind kind = take_bits(reader, 1) ? FIELD_LITERAL : (FieldKind)take_bits(reader, 3);
        bool has_width = kind == FIELD_FIXED || kind == FIELD_PIECES;
        uint64_t value = kind == FIELD_LITERAL ? take_pieces(reader, 8) : has_width ? take_pieces(reader, 5) : 0;
        ARRAY_PUSH(reader->arena, fields, (ReadField){has_width && !value ? FIELD_LITERAL : kind, value});
    }
    return fields;
}

static void take_field(BitReader *reader, ReadField field) {
    uint64_t value = field.value;
    switch (field.kind) {
    case FIELD_LITERAL: break;
    case FIELD_FIXED: value = take_bits(reader, field.value); break;
    case FIELD_PIECES: value = take_pieces(reader, field.value); break;
    case FIELD_CHARACTER: value = (uint8_t)SHORT_CHARACTERS[take_bits(reader, 6)]; break;
    default: reader->failed = true;
    }
    reader->failed |= !reader->operands_left--;
    ARRAY_PUSH(reader->arena, reader->record, value);
}

static void take_fields(BitReader *reader, const ReadField *fields, uint32_t count) {
    reader->record.count = 0;
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        bool is_array = fields[i].kind == FIELD_ARRAY && i + 2 == count;
        i += is_array;
        for (uint64_t length = is_array ? take_pieces(reader, 6) : 1; length && !reader->failed; length--)
            take_field(reader, fields[i]);
    }
    reader->failed |= !reader->record.count;
}

static void take_record(BitReader *reader, uint64_t id, Abbreviations abbreviations) {
    static const ReadField plain[] = {{FIELD_PIECES, 6}, {FIELD_ARRAY, 0}, {FIELD_PIECES, 6}};
    if (id == PLAIN_RECORD)
        take_fields(reader, plain, COUNT_OF(plain));
    else if (id - FIRST_ABBREVIATION < abbreviations.count)
        take_fields(reader, abbreviations.items[id - FIRST_ABBREVIATION].items,
                    abbreviations.items[id - FIRST_ABBREVIATION].count);
    else
        reader->failed = true;
}

static uint64_t operand_at(const BitReader *reader, uint32_t index) {
    return 1 + index < reader->record.count ? reader->record.items[1 + index] : 0;
}

static const char *record_text(const BitReader *reader) {
    char *text = arena_allocate(reader->arena, reader->record.count);
    for (uint32_t i = 0; i + 1 < reader->record.count; i++)
        text[i] = (char)operand_at(reader, i);
    return text;
}

static void keep_metadata(BitReader *reader, uint64_t code) {
    bool is_named = code == METADATA_NAMED_NODE;
    MetadataNode node = {.text = code == METADATA_STRING ? record_text(reader) : NULL};
    if (code == METADATA_VALUE && operand_at(reader, 1) < reader->values.count)
        node.number = reader->values.items[operand_at(reader, 1)];
    if (is_named || code == METADATA_NODE || code == METADATA_DISTINCT_NODE)
        for (uint32_t i = 0; i + 1 < reader->record.count; i++)
            ARRAY_PUSH(reader->arena, node.items, (uint32_t)operand_at(reader, i) + is_named);
    if (code == METADATA_NAME)
        reader->list_name = record_text(reader);
    else if (is_named)
        map_entry(&reader->metadata->lists, bytes_of(reader->list_name))->value =
            arena_copy(reader->arena, &node, sizeof node);
    else if (code != METADATA_KIND)
        ARRAY_PUSH(reader->arena, reader->metadata->nodes, node);
}

static void keep_record(BitReader *reader, uint64_t block) {
    enum { SHARE_WITH = 1 };
    uint64_t code = reader->record.items[0], first = operand_at(reader, 0);
    if (block == BLOCK_METADATA)
        keep_metadata(reader, code);
    else if (block == BLOCK_SHARED_ABBREVIATIONS && code == SHARE_WITH)
        reader->shared_for = first;
    else if (block == BLOCK_MODULE && code >= MODULE_VARIABLE && code <= MODULE_ALIAS)
        ARRAY_PUSH(reader->arena, reader->values, 0);
    else if (block == BLOCK_CONSTANTS && code != CONSTANT_TYPE)
        ARRAY_PUSH(reader->arena, reader->values,
                   code != CONSTANT_INTEGER ? 0
                   : first & 1              ? 0 - (first >> 1)
                                            : first >> 1);
}

static void read_block(BitReader *reader, bool is_outermost);

static void read_entries(BitReader *reader, uint64_t block, uint64_t id_width) {
    Abbreviations own = reader->shared[block];
    own.capacity = own.count;
    for (uint64_t id; (id = take_bits(reader, id_width)) != END_BLOCK && !reader->failed;) {
        if (id == ENTER_BLOCK) {
            reader->failed |= block != BLOCK_MODULE;
            read_block(reader, false);
        } else if (id == DEFINE_ABBREVIATION) {
            Abbreviations *list = block ? &own : &reader->shared[reader->shared_for % BLOCK_ID_COUNT];
            ARRAY_PUSH(reader->arena, *list, take_abbreviation(reader));
        } else {
            take_record(reader, id, own);
            if (!reader->failed)
                keep_record(reader, block);
        }
    }
    skip_to_word(reader);
}

static void read_block(BitReader *reader, bool is_outermost) {
    uint64_t block = take_pieces(reader, 8), id_width = take_pieces(reader, 4);
    skip_to_word(reader);
    uint64_t length = take_bits(reader, 32) * 32;
    reader->failed |= length > reader->bytes.size * 8 - reader->position || (block == BLOCK_MODULE) != is_outermost;
    if (reader->failed)
        return;
    if (is_outermost || block == BLOCK_SHARED_ABBREVIATIONS || block == BLOCK_CONSTANTS || block == BLOCK_METADATA)
        read_entries(reader, block, id_width);
    else
        reader->position += length;
}

bool read_metadata(Arena *arena, Bytes bitcode, Metadata *metadata) {
    *metadata = (Metadata){.lists.arena = arena};
    BitReader reader = {arena, bitcode, .operands_left = bitcode.size * 8, .list_name = "", .metadata = metadata};
    if (take_bits(&reader, 32) != BITCODE_MAGIC || take_bits(&reader, OUTER_ID_WIDTH) != ENTER_BLOCK)
        return false;
    read_block(&reader, true);
    return !reader.failed;
}

MetadataNode metadata_list(const Metadata *metadata, const char *name) {
    const MetadataNode *list = map_get(&metadata->lists, bytes_of(name));
    return list ? *list : (MetadataNode){0};
}

MetadataNode metadata_at(const Metadata *metadata, MetadataNode list, uint32_t index) {
    uint32_t item = index < list.items.count ? list.items.items[index] : 0;
    return item && item <= metadata->nodes.count ? metadata->nodes.items[item - 1] : (MetadataNode){0};
}
