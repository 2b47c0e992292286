// LLVM's bitstream: nested blocks of records, each a code and a list of numbers. No record is abbreviated.
#pragma once

#include "base/array.h"
#include "base/text.h"

// Set `arena` and zero the rest.
typedef struct Bitstream {
    Arena *arena;
    Words words;
    uint64_t pending; // the bits that do not fill a word yet
    uint32_t pending_count;
    Words open_blocks;      // where each one's length goes
    ARRAY(uint64_t) record; // the operands so far
} Bitstream;

void put_bits(Bitstream *stream, uint32_t value, uint32_t count);
void begin_block(Bitstream *stream, uint32_t id);
void end_block(Bitstream *stream);

// A record's operands come first, and end_record writes them.
void add_operand(Bitstream *stream, uint64_t value);
void add_signed_operand(Bitstream *stream, int64_t value);
void add_characters(Bitstream *stream, const char *text);
void end_record(Bitstream *stream, uint32_t code);
