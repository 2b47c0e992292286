// LLVM's bitstream: nested blocks of records, each a code and a list of numbers. Drivers have seen little but DXC's
// output, so the blocks have DXC's abbreviations and no others. A record uses the last abbreviation that it fits.
#pragma once

#include "base/array.h"
#include "base/text.h"
#include "container/bitcode_codes.h"

typedef struct OpenBlock {
    const struct Abbreviation *abbreviations;
    uint32_t abbreviation_count, id_width;
    uint32_t length_at; // the word that its length goes into
} OpenBlock;

enum { MOST_OPEN_BLOCKS = 4 };

typedef struct BitCursor {
    uint32_t *word;   // the first that is not full
    uint64_t pending; // the bits that it has so far
    uint32_t pending_count;
} BitCursor;

typedef struct Bitstream {
    Arena *arena;
    Words words; // the cursor, and not their count, says how many are written
    BitCursor cursor;
    uint32_t type_width, value_width; // of a type's number, and of the number of one of the module's values
    OpenBlock blocks[MOST_OPEN_BLOCKS];
    uint32_t depth;
} Bitstream;

// Spells out the `numbers, count` pair of put_record.
#define NUMBERS(...) (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)

// Writes the start of the file and of its module's block, with the abbreviations that blocks share.
Bitstream begin_bitstream(Arena *arena, uint32_t type_count, uint32_t value_count);
void begin_block(Bitstream *stream, BlockId id);
// Defines the block's own abbreviations: those for types, global variables, or the module's constants or metadata.
void define_abbreviations(Bitstream *stream, BlockId id);
void end_block(Bitstream *stream);
void put_record(Bitstream *stream, uint32_t code, const uint64_t *numbers, uint32_t count);

static inline uint32_t written_words(const Bitstream *stream) {
    return (uint32_t)(stream->cursor.word - stream->words.items);
}

// The sign goes into the lowest bit.
static inline uint64_t signed_number(int64_t value) {
    return value < 0 ? (0 - (uint64_t)value) << 1 | 1 : (uint64_t)value << 1;
}
