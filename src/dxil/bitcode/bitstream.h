// LLVM's bitstream: nested blocks of records, each a code and a list of numbers. A block starts by defining its
// abbreviations, and a record takes the first one that it fits.
#pragma once

#include "base/array.h"
#include "base/text.h"
#include "container/bitcode_codes.h"

typedef struct OpenBlock {
    BlockId id;
    uint32_t id_width;
    uint32_t length_at; // the word that its length goes into
} OpenBlock;

// Set `arena` and zero the rest.
typedef struct Bitstream {
    Arena *arena;
    Words words;
    uint64_t pending; // the bits that do not fill a word yet
    uint32_t pending_count;
    ARRAY(OpenBlock) blocks;
} Bitstream;

// Spells out the `numbers, count` pair of put_record.
#define NUMBERS(...) (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)

void put_magic(Bitstream *stream);
void begin_block(Bitstream *stream, BlockId id);
void end_block(Bitstream *stream);
void put_record(Bitstream *stream, uint32_t code, const uint64_t *numbers, uint32_t count);

// The sign goes into the lowest bit.
static inline uint64_t signed_number(int64_t value) {
    return value < 0 ? (0 - (uint64_t)value) << 1 | 1 : (uint64_t)value << 1;
}
