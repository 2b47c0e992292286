// SPIR-V's words as they stand in a binary, for work that is not worth reading a Module for.
#pragma once

#include "base/text.h"

#include <spirv/unified1/spirv.h>
#include <stdint.h>

enum { HEADER_WORDS = 5, HEADER_BOUND = 3 };

static inline SpvOp raw_opcode(const uint32_t *instruction) {
    return *instruction & SpvOpCodeMask;
}

static inline uint32_t raw_length(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

// Whether the bytes are a header in this machine's byte order and whole instructions, as the walk below needs.
bool is_whole_spirv(Bytes binary);

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised.
#define FOR_EACH_RAW(instruction, binary)                                                                              \
    for (const uint32_t *instruction = (const uint32_t *)(binary).data + HEADER_WORDS;                                 \
         (const char *)instruction < (binary).data + (binary).size; instruction += raw_length(instruction))
// NOLINTEND(bugprone-macro-parentheses)
