#include "container/bitstream_reader.h"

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
    size_t operands_left;   // a limit: literals take no room, so a small file could otherwise expand hugely
    Abbreviations shared[BLOCK_ID_COUNT];
    uint64_t shared_for; // the block that shared abbreviations are being defined for
    BitstreamVisitor visitor;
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

static void hand_over(BitReader *reader, BitcodeRecord record) {
    if (reader->failed)
        return;
    if (record.block != BLOCK_SHARED_ABBREVIATIONS)
        reader->visitor.take(reader->visitor.context, record);
    else if (record.code == SHARED_BLOCK_ID)
        reader->shared_for = record_operand(record, 0);
}

static void read_block(BitReader *reader, uint32_t depth);

static void read_entries(BitReader *reader, BlockId block, uint64_t id_width, uint32_t depth) {
    Abbreviations own = reader->shared[block];
    own.capacity = own.count;
    hand_over(reader, (BitcodeRecord){.block = block, .code = RECORD_BLOCK_START});
    for (uint64_t id; (id = take_bits(reader, id_width)) != END_BLOCK && !reader->failed;) {
        if (id == ENTER_BLOCK) {
            read_block(reader, depth + 1);
        } else if (id == DEFINE_ABBREVIATION) {
            Abbreviations *list = block ? &own : &reader->shared[reader->shared_for % BLOCK_ID_COUNT];
            ARRAY_PUSH(reader->arena, *list, take_abbreviation(reader));
        } else {
            take_record(reader, id, own);
            const uint64_t *fields = reader->record.items;
            if (!reader->failed)
                hand_over(reader, (BitcodeRecord){block, (uint16_t)fields[0], reader->record.count - 1, fields + 1});
        }
    }
    hand_over(reader, (BitcodeRecord){.block = block, .code = RECORD_BLOCK_END});
    skip_to_word(reader);
}

static void read_block(BitReader *reader, uint32_t depth) {
    enum { DEEPEST = 2 };
    uint64_t block = take_pieces(reader, 8), id_width = take_pieces(reader, 4);
    skip_to_word(reader);
    uint64_t length = take_bits(reader, 32) * 32;
    reader->failed |= length > reader->bytes.size * 8 - reader->position || (block == BLOCK_MODULE) != !depth ||
                      depth > (block == BLOCK_FUNCTION ? 1u : DEEPEST);
    if (reader->failed)
        return;
    uint32_t wanted = reader->visitor.blocks | 1 << BLOCK_SHARED_ABBREVIATIONS | 1 << BLOCK_MODULE;
    if (block < BLOCK_ID_COUNT && wanted >> block & 1)
        read_entries(reader, (BlockId)block, id_width, depth);
    else
        reader->position += length;
}

bool read_bitstream(Arena *arena, Bytes bitcode, BitstreamVisitor visitor) {
    BitReader reader = {arena, bitcode, .operands_left = bitcode.size * 8, .visitor = visitor};
    if (take_bits(&reader, 32) != BITCODE_MAGIC || take_bits(&reader, OUTER_ID_WIDTH) != ENTER_BLOCK)
        return false;
    read_block(&reader, 0);
    return !reader.failed;
}

Bytes record_text(Arena *arena, BitcodeRecord record, uint32_t start) {
    uint32_t size = record.count - MIN(start, record.count);
    char *text = arena_allocate(arena, (size_t)size + 1);
    for (uint32_t i = 0; i < size; i++)
        text[i] = (char)record.operands[start + i];
    return (Bytes){text, size};
}
