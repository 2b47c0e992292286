#include "dxil/bitcode/bitstream.h"

typedef struct Field {
    FieldKind kind;
    uint32_t value; // a literal, or a width
} Field;

// The field after an array's is that of its elements. An empty field ends the list.
typedef struct Abbreviation {
    uint32_t code;
    Field fields[6];
} Abbreviation;

// clang-format off
#define LITERAL(value) {FIELD_LITERAL, value}
#define FIXED(width) {FIELD_FIXED, width}
#define PIECES(width) {FIELD_PIECES, width}
#define MANY {FIELD_ARRAY, 0}
#define CHARACTER {FIELD_CHARACTER, 0}

static const Abbreviation function_abbreviations[] = {
    {CODE_CALL, {LITERAL(0), LITERAL(CALL_HAS_TYPE), PIECES(7), MANY, PIECES(6)}},
    {CODE_BINARY, {PIECES(6), PIECES(6), FIXED(4), LITERAL(ALL_FAST_MATH)}},
    {CODE_BINARY, {PIECES(6), PIECES(6), FIXED(4)}},
    {CODE_EXTRACT_VALUE, {PIECES(4), FIXED(3)}},
    {CODE_CAST, {PIECES(6), PIECES(6), FIXED(4)}},
    {CODE_COMPARE, {PIECES(6), PIECES(6), FIXED(6)}},
    {CODE_COMPARE, {PIECES(6), PIECES(6), FIXED(4), LITERAL(ALL_FAST_MATH)}},
    {CODE_SELECT, {PIECES(6), PIECES(6), PIECES(6)}},
    {CODE_LOAD, {PIECES(6), PIECES(6), FIXED(3), LITERAL(0)}},
    {CODE_STORE, {PIECES(6), PIECES(6), FIXED(3), LITERAL(0)}},
    {CODE_LINE, {PIECES(6), PIECES(7), PIECES(8), LITERAL(0)}},
    {CODE_SAME_LINE, {{0}}},
};
static const Abbreviation constant_abbreviations[] = {
    {CONSTANT_INTEGER, {PIECES(8)}},  {CONSTANT_TYPE, {PIECES(6)}},
    {CONSTANT_DATA, {MANY, PIECES(8)}}, // vkd3d-proton reads no wider pieces
};
static const Abbreviation metadata_abbreviations[] = {
    {METADATA_STRING, {MANY, CHARACTER}}, {METADATA_STRING, {MANY, FIXED(8)}}, {METADATA_NAME, {MANY, FIXED(8)}},
    {METADATA_VALUE, {PIECES(6), PIECES(8)}},
};
static const Abbreviation type_abbreviations[] = {
    {TYPE_CODE_NAME, {MANY, CHARACTER}}, {TYPE_CODE_NAME, {MANY, FIXED(8)}},
    {TYPE_CODE_POINTER, {PIECES(7), LITERAL(0)}}, {TYPE_CODE_FUNCTION, {LITERAL(0), MANY, PIECES(6)}},
};
static const Abbreviation symbol_abbreviations[] = {
    {SYMBOL_ENTRY, {PIECES(8), MANY, CHARACTER}}, {SYMBOL_ENTRY, {PIECES(8), MANY, FIXED(8)}},
};
// clang-format on

static const struct {
    const Abbreviation *items;
    uint32_t count;
} abbreviations[BLOCK_ID_COUNT] = {
    [BLOCK_FUNCTION] = {function_abbreviations, COUNT_OF(function_abbreviations)},
    [BLOCK_CONSTANTS] = {constant_abbreviations, COUNT_OF(constant_abbreviations)},
    [BLOCK_METADATA] = {metadata_abbreviations, COUNT_OF(metadata_abbreviations)},
    [BLOCK_TYPES] = {type_abbreviations, COUNT_OF(type_abbreviations)},
    [BLOCK_SYMBOLS] = {symbol_abbreviations, COUNT_OF(symbol_abbreviations)},
};

static inline void put_bits(Bitstream *stream, uint32_t value, uint32_t count) {
    stream->pending |= (uint64_t)value << stream->pending_count;
    stream->pending_count += count;
    if (stream->pending_count >= 32) {
        ARRAY_PUSH(stream->arena, stream->words, (uint32_t)stream->pending);
        stream->pending >>= 32;
        stream->pending_count -= 32;
    }
}

// The top bit of each piece says that another follows.
static inline void put_in_pieces(Bitstream *stream, uint64_t value, uint32_t width) {
    uint32_t more = 1u << (width - 1);
    for (; value >= more; value >>= width - 1)
        put_bits(stream, (uint32_t)(value & (more - 1)) | more, width);
    put_bits(stream, (uint32_t)value, width);
}

static void put_id(Bitstream *stream, uint32_t id) {
    put_bits(stream, id, stream->blocks.count ? ARRAY_LAST(stream->blocks).id_width : OUTER_ID_WIDTH);
}

static void align_to_word(Bitstream *stream) {
    put_bits(stream, 0, (32 - stream->pending_count) % 32);
}

void put_magic(Bitstream *stream) {
    put_bits(stream, BITCODE_MAGIC, 32);
}

static void define_field(Bitstream *stream, Field field) {
    put_bits(stream, field.kind == FIELD_LITERAL, 1);
    if (field.kind == FIELD_LITERAL)
        put_in_pieces(stream, field.value, 8);
    else
        put_bits(stream, field.kind, 3);
    if (field.kind == FIELD_FIXED || field.kind == FIELD_PIECES)
        put_in_pieces(stream, field.value, 5);
}

static void define_abbreviation(Bitstream *stream, const Abbreviation *abbreviation) {
    uint32_t count = 0;
    while (abbreviation->fields[count].kind)
        count++;
    put_id(stream, DEFINE_ABBREVIATION);
    put_in_pieces(stream, 1 + count, 5);
    define_field(stream, (Field){FIELD_LITERAL, abbreviation->code});
    for (uint32_t i = 0; i < count; i++)
        define_field(stream, abbreviation->fields[i]);
}

void begin_block(Bitstream *stream, BlockId id) {
    uint32_t width = 3;
    while (FIRST_ABBREVIATION + abbreviations[id].count > 1u << width)
        width++;
    put_id(stream, ENTER_BLOCK);
    put_in_pieces(stream, id, 8);
    put_in_pieces(stream, width, 4);
    align_to_word(stream);
    ARRAY_PUSH(stream->arena, stream->blocks, (OpenBlock){id, width, stream->words.count});
    put_bits(stream, 0, 32);
    for (uint32_t i = 0; i < abbreviations[id].count; i++)
        define_abbreviation(stream, &abbreviations[id].items[i]);
}

void end_block(Bitstream *stream) {
    put_id(stream, END_BLOCK);
    align_to_word(stream);
    uint32_t start = stream->blocks.items[--stream->blocks.count].length_at;
    stream->words.items[start] = stream->words.count - start - 1;
}

// A character of a name in six bits, or -1.
static int short_character(uint64_t character) {
    static const char alphabet[64] = SHORT_CHARACTERS;
    const char *found = character < 128 ? memchr(alphabet, (int)character, sizeof alphabet) : NULL;
    return found ? (int)(found - alphabet) : -1;
}

static inline bool fits_field(Field field, uint64_t number) {
    switch (field.kind) {
    case FIELD_PIECES: return true;
    case FIELD_LITERAL: return number == field.value;
    case FIELD_FIXED: return number >> field.value == 0;
    case FIELD_CHARACTER: return short_character(number) >= 0;
    default: return false;
    }
}

static bool fits(const Field *field, const uint64_t *numbers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!fits_field(field->kind == FIELD_ARRAY ? field[1] : *field++, numbers[i]))
            return false;
    return !field->kind || field->kind == FIELD_ARRAY;
}

static inline void put_field(Bitstream *stream, Field field, uint64_t number) {
    if (field.kind == FIELD_PIECES)
        put_in_pieces(stream, number, field.value);
    else if (field.kind == FIELD_FIXED)
        put_bits(stream, (uint32_t)number, field.value);
    else if (field.kind == FIELD_CHARACTER)
        put_bits(stream, (uint32_t)short_character(number), 6);
}

static void put_fields(Bitstream *stream, const Field *field, const uint64_t *numbers, uint32_t count) {
    uint32_t done = 0;
    for (; field->kind && field->kind != FIELD_ARRAY; field++)
        put_field(stream, *field, numbers[done++]);
    if (field->kind)
        put_in_pieces(stream, count - done, 6);
    for (; done < count; done++)
        put_field(stream, field[1], numbers[done]);
}

void put_record(Bitstream *stream, uint32_t code, const uint64_t *numbers, uint32_t count) {
    static const Field plain[] = {MANY, PIECES(6)};
    BlockId block = ARRAY_LAST(stream->blocks).id;
    for (uint32_t i = 0; i < abbreviations[block].count; i++) {
        const Abbreviation *candidate = &abbreviations[block].items[i];
        if (candidate->code == code && fits(candidate->fields, numbers, count)) {
            put_id(stream, FIRST_ABBREVIATION + i);
            put_fields(stream, candidate->fields, numbers, count);
            return;
        }
    }
    put_id(stream, PLAIN_RECORD);
    put_in_pieces(stream, code, 6);
    put_fields(stream, plain, numbers, count);
}
