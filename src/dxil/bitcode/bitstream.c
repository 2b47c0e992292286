#include "dxil/bitcode/bitstream.h"

// Placeholders for the stream's `type_width` and `value_width`.
enum { OF_TYPES = 100, OF_VALUES };

typedef struct AbbreviationField {
    uint8_t kind;  // a FieldKind
    uint8_t value; // a literal, or a width
} AbbreviationField;

// The field after an array's is that of its elements. An empty field ends the list.
typedef struct Abbreviation {
    uint8_t code;
    AbbreviationField fields[7];
    uint8_t code_width; // unless the code is a literal
} Abbreviation;

// clang-format off
#define LITERAL(value) {FIELD_LITERAL, value}
#define FIXED(width) {FIELD_FIXED, width}
#define PIECES(width) {FIELD_PIECES, width}
#define MANY {FIELD_ARRAY, 0}
#define CHARACTER {FIELD_CHARACTER, 0}
#define TYPE FIXED(OF_TYPES)
#define ROW(code, ...) {code, {__VA_ARGS__}, 0}

static const Abbreviation of_symbols[] = {
    {SYMBOL_ENTRY, {PIECES(8), MANY, FIXED(8)}, 3},
    ROW(SYMBOL_ENTRY, PIECES(8), MANY, FIXED(7)),
    ROW(SYMBOL_ENTRY, PIECES(8), MANY, CHARACTER),
    ROW(SYMBOL_BLOCK_ENTRY, PIECES(8), MANY, CHARACTER),
};
static const Abbreviation of_constants[] = {
    ROW(CONSTANT_TYPE, TYPE),
    ROW(CONSTANT_INTEGER, PIECES(8)),
    ROW(CONSTANT_CAST, FIXED(4), TYPE, PIECES(8)),
    ROW(CONSTANT_NULL, {0}),
    ROW(CONSTANT_AGGREGATE, MANY, FIXED(OF_VALUES)),
    ROW(CONSTANT_STRING, MANY, FIXED(8)),
    ROW(CONSTANT_TERMINATED_STRING, MANY, FIXED(7)),
    ROW(CONSTANT_TERMINATED_STRING, MANY, CHARACTER),
};
static const Abbreviation of_functions[] = {
    ROW(CODE_LOAD, PIECES(6), TYPE, PIECES(4), FIXED(1)),
    ROW(CODE_BINARY, PIECES(6), PIECES(6), FIXED(4)),
    ROW(CODE_BINARY, PIECES(6), PIECES(6), FIXED(4), FIXED(7)),
    ROW(CODE_CAST, PIECES(6), TYPE, FIXED(4)),
    ROW(CODE_RETURN, {0}),
    ROW(CODE_RETURN, PIECES(6)),
    ROW(CODE_UNREACHABLE, {0}),
    ROW(CODE_GEP, FIXED(1), TYPE, MANY, PIECES(6)),
};
static const Abbreviation of_types[] = {
    ROW(TYPE_CODE_POINTER, TYPE, LITERAL(0)),
    ROW(TYPE_CODE_FUNCTION, FIXED(1), MANY, TYPE),
    ROW(TYPE_CODE_STRUCT, FIXED(1), MANY, TYPE),
    ROW(TYPE_CODE_NAME, MANY, CHARACTER),
    ROW(TYPE_CODE_NAMED_STRUCT, FIXED(1), MANY, TYPE),
    ROW(TYPE_CODE_ARRAY, PIECES(8), TYPE),
};
static const Abbreviation of_module[] = {
    ROW(MODULE_VARIABLE, TYPE, PIECES(6), PIECES(6), FIXED(5), FIXED(3), LITERAL(0)),
};
static const Abbreviation of_metadata[] = {
    ROW(METADATA_STRING, MANY, FIXED(8)),
    ROW(METADATA_NAME, MANY, FIXED(8)),
};
// clang-format on

static const struct {
    const Abbreviation *abbreviations;
    uint8_t count, shared_count, id_width;
} blocks[BLOCK_ID_COUNT] = {
    [BLOCK_SHARED_ABBREVIATIONS] = {.id_width = 2},
    [BLOCK_MODULE] = {of_module, COUNT_OF(of_module), 0, 3},
    [BLOCK_ATTRIBUTE_LISTS] = {.id_width = 3},
    [BLOCK_ATTRIBUTE_GROUPS] = {.id_width = 3},
    [BLOCK_CONSTANTS] = {of_constants, COUNT_OF(of_constants), 4, 4},
    [BLOCK_FUNCTION] = {of_functions, COUNT_OF(of_functions), COUNT_OF(of_functions), 4},
    [BLOCK_SYMBOLS] = {of_symbols, COUNT_OF(of_symbols), COUNT_OF(of_symbols), 4},
    [BLOCK_METADATA] = {of_metadata, COUNT_OF(of_metadata), 0, 3},
    [BLOCK_ATTACHMENTS] = {.id_width = 3},
    [BLOCK_TYPES] = {of_types, COUNT_OF(of_types), 0, 4},
};

// There must be room for the bits and one word more. The unfinished word is always stored, which saves a branch.
static inline void put_bits(BitCursor *cursor, uint32_t value, uint32_t count) {
    cursor->pending |= (uint64_t)value << cursor->pending_count;
    cursor->pending_count += count;
    *cursor->word = (uint32_t)cursor->pending;
    cursor->word += cursor->pending_count / 32;
    cursor->pending >>= cursor->pending_count & 32;
    cursor->pending_count %= 32;
}

// The top bit of each piece says that another follows. Whether there are one or two is hard to predict, so the last two
// take no branch.
static inline void put_in_pieces(BitCursor *cursor, uint64_t value, uint32_t width) {
    uint32_t more = 1u << (width - 1);
    for (; value >> (width - 1) >= more; value >>= width - 1)
        put_bits(cursor, (uint32_t)(value & (more - 1)) | more, width);
    uint32_t second = (uint32_t)value >> (width - 1), has_second = second != 0;
    put_bits(cursor, ((uint32_t)value & (more - 1)) | has_second * more | second << width, width << has_second);
}

// Makes room for an entry. No number takes more than three words.
static inline void reserve_entry(Bitstream *stream, uint32_t number_count) {
    enum { WORDS_A_NUMBER = 3, SPARE_WORDS = 16 };
    uint32_t count = written_words(stream);
    ARRAY_RESERVE(stream->arena, stream->words, count + WORDS_A_NUMBER * number_count + SPARE_WORDS);
    stream->cursor.word = stream->words.items + count;
}

static BitCursor *begin_entry(Bitstream *stream, uint32_t id) {
    reserve_entry(stream, 0);
    put_bits(&stream->cursor, id, stream->blocks[stream->depth].id_width);
    return &stream->cursor;
}

static void align_to_word(BitCursor *cursor) {
    put_bits(cursor, 0, (32 - cursor->pending_count) % 32);
}

static inline uint32_t width_of(const Bitstream *stream, AbbreviationField field) {
    return field.value == OF_TYPES ? stream->type_width : field.value == OF_VALUES ? stream->value_width : field.value;
}

static void define_field(Bitstream *stream, AbbreviationField field) {
    BitCursor *cursor = &stream->cursor;
    put_bits(cursor, field.kind == FIELD_LITERAL, 1);
    if (field.kind == FIELD_LITERAL)
        put_in_pieces(cursor, field.value, 8);
    else
        put_bits(cursor, field.kind, 3);
    if (field.kind == FIELD_FIXED || field.kind == FIELD_PIECES)
        put_in_pieces(cursor, width_of(stream, field), 5);
}

static void define_abbreviation(Bitstream *stream, const Abbreviation *abbreviation) {
    uint32_t count = 0;
    while (abbreviation->fields[count].kind)
        count++;
    put_in_pieces(begin_entry(stream, DEFINE_ABBREVIATION), 1 + count, 5);
    define_field(stream, abbreviation->code_width ? (AbbreviationField)FIXED(abbreviation->code_width)
                                                  : (AbbreviationField)LITERAL(abbreviation->code));
    for (uint32_t i = 0; i < count; i++)
        define_field(stream, abbreviation->fields[i]);
}

void begin_block(Bitstream *stream, BlockId id) {
    BitCursor *cursor = begin_entry(stream, ENTER_BLOCK);
    put_in_pieces(cursor, id, 8);
    put_in_pieces(cursor, blocks[id].id_width, 4);
    align_to_word(cursor);
    stream->blocks[++stream->depth] =
        (OpenBlock){blocks[id].abbreviations, blocks[id].shared_count, blocks[id].id_width, written_words(stream)};
    put_bits(cursor, 0, 32);
}

void define_abbreviations(Bitstream *stream, BlockId id) {
    OpenBlock *block = &stream->blocks[stream->depth];
    while (block->abbreviation_count < blocks[id].count)
        define_abbreviation(stream, &block->abbreviations[block->abbreviation_count++]);
}

void end_block(Bitstream *stream) {
    align_to_word(begin_entry(stream, END_BLOCK));
    uint32_t start = stream->blocks[stream->depth--].length_at;
    stream->words.items[start] = written_words(stream) - start - 1;
}

static uint32_t bits_to_hold(uint32_t number) {
    return 32 - (uint32_t)__builtin_clz(number | 1);
}

Bitstream begin_bitstream(Arena *arena, uint32_t type_count, uint32_t value_count) {
    enum { RELATIVE_OPERANDS = 1, FIRST_CAPACITY = 1024 };
    static const BlockId sharing[] = {BLOCK_SYMBOLS, BLOCK_CONSTANTS, BLOCK_FUNCTION};
    Bitstream stream = {.arena = arena,
                        .type_width = bits_to_hold(type_count),
                        .value_width = bits_to_hold(value_count),
                        .blocks = {{.id_width = OUTER_ID_WIDTH}}};
    ARRAY_RESERVE(arena, stream.words, FIRST_CAPACITY);
    stream.cursor.word = stream.words.items;
    put_bits(&stream.cursor, BITCODE_MAGIC, 32);
    begin_block(&stream, BLOCK_MODULE);
    put_record(&stream, MODULE_VERSION, NUMBERS(RELATIVE_OPERANDS));
    begin_block(&stream, BLOCK_SHARED_ABBREVIATIONS);
    for (size_t i = 0; i < COUNT_OF(sharing); i++) {
        put_record(&stream, SHARED_BLOCK_ID, NUMBERS(sharing[i]));
        for (uint32_t k = 0; k < blocks[sharing[i]].shared_count; k++)
            define_abbreviation(&stream, &blocks[sharing[i]].abbreviations[k]);
    }
    end_block(&stream);
    return stream;
}

// A character of a name in six bits, by its place in SHORT_CHARACTERS, or -1.
static inline int short_character(uint64_t character) {
    return character >= 'a' && character <= 'z'   ? (int)character - 'a'
           : character >= 'A' && character <= 'Z' ? (int)character - 'A' + 26
           : character >= '0' && character <= '9' ? (int)character - '0' + 52
           : character == '.'                     ? 62
           : character == '_'                     ? 63
                                                  : -1;
}

// False if the number does not fit.
static inline bool put_field(BitCursor *cursor, FieldKind kind, uint32_t width, uint64_t number) {
    switch (kind) {
    case FIELD_PIECES: put_in_pieces(cursor, number, width); return true;
    case FIELD_FIXED: put_bits(cursor, (uint32_t)number, width); return number >> width == 0;
    case FIELD_CHARACTER: put_bits(cursor, (uint32_t)short_character(number), 6); return short_character(number) >= 0;
    default: return number == width;
    }
}

// Leaves the stream where it was if the numbers do not fit. A local cursor stays in registers.
static bool try_abbreviation(Bitstream *stream, uint32_t index, const uint64_t *numbers, uint32_t count) {
    const OpenBlock *block = &stream->blocks[stream->depth];
    const Abbreviation *abbreviation = &block->abbreviations[index];
    BitCursor cursor = stream->cursor;
    put_bits(&cursor, FIRST_ABBREVIATION + index, block->id_width);
    put_bits(&cursor, abbreviation->code_width ? abbreviation->code : 0, abbreviation->code_width);
    const uint64_t *end = numbers + count;
    const AbbreviationField *field = abbreviation->fields;
    for (; field->kind && field->kind != FIELD_ARRAY; field++)
        if (numbers == end || !put_field(&cursor, field->kind, width_of(stream, *field), *numbers++))
            return false;
    if (field->kind) {
        put_in_pieces(&cursor, (uint64_t)(end - numbers), 6);
        FieldKind kind = field[1].kind;
        for (uint32_t width = width_of(stream, field[1]); numbers < end;)
            if (!put_field(&cursor, kind, width, *numbers++))
                return false;
    }
    if (numbers == end)
        stream->cursor = cursor;
    return numbers == end;
}

void put_record(Bitstream *stream, uint32_t code, const uint64_t *numbers, uint32_t count) {
    const OpenBlock *block = &stream->blocks[stream->depth];
    reserve_entry(stream, count);
    for (uint32_t i = block->abbreviation_count; i--;)
        if (block->abbreviations[i].code == code && try_abbreviation(stream, i, numbers, count))
            return;
    BitCursor cursor = stream->cursor;
    put_bits(&cursor, PLAIN_RECORD, block->id_width);
    put_in_pieces(&cursor, code, 6);
    put_in_pieces(&cursor, count, 6);
    for (uint32_t i = 0; i < count; i++)
        put_in_pieces(&cursor, numbers[i], 6);
    stream->cursor = cursor;
}
