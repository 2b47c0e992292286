// Reads the records of DXIL's bitcode. It needs no LLVM, which refuses that bitcode.
#pragma once

#include "base/array.h"
#include "base/text.h"
#include "container/bitcode_codes.h"

// Not in the file: a block's records come between these two.
enum { RECORD_BLOCK_START = 1 << 16, RECORD_BLOCK_END };

// The operands last until the next record.
typedef struct BitcodeRecord {
    BlockId block;
    uint32_t code, count;
    const uint64_t *operands;
} BitcodeRecord;

typedef struct BitstreamVisitor {
    uint32_t blocks; // a bit for each BlockId to read beside the module's own; others are skipped
    void (*take)(void *context, BitcodeRecord record);
    void *context;
} BitstreamVisitor;

// False if the bitcode is damaged.
bool read_bitstream(Arena *arena, Bytes bitcode, BitstreamVisitor visitor);

// 0 if there is none.
static inline uint64_t record_operand(BitcodeRecord record, uint32_t index) {
    return index < record.count ? record.operands[index] : 0;
}

// A signed number has its sign in the lowest bit.
static inline uint64_t record_signed(BitcodeRecord record, uint32_t index) {
    uint64_t stored = record_operand(record, index);
    return stored == 1 ? UINT64_C(1) << 63 : stored & 1 ? 0 - (stored >> 1) : stored >> 1;
}

// The operands from `start` on as characters, followed by a NUL.
Bytes record_text(Arena *arena, BitcodeRecord record, uint32_t start);
