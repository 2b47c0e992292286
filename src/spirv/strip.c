#include "spirv/strip.h"

#include <spirv/unified1/spirv.h>
#include <stdint.h>

enum { HEADER_WORDS = 5, SOURCE_WORDS_BEFORE_TEXT = 4 };

static uint32_t words_kept(SpvOp opcode, uint32_t length, KilnDebugInfo level, bool strings_are_operands) {
    bool names = level != KILN_DEBUG_NONE;
    switch (opcode) {
    case SpvOpSource: return names ? MIN(length, (uint32_t)SOURCE_WORDS_BEFORE_TEXT) : 0;
    case SpvOpSourceContinued: return 0;
    case SpvOpString: return names || strings_are_operands ? length : 0;
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed: return names ? length : 0;
    case SpvOpLine:
    case SpvOpNoLine: return level == KILN_DEBUG_LINES ? length : 0;
    default: return length;
    }
}

Bytes spirv_strip(Arena *arena, Bytes binary, KilnDebugInfo level) {
    const uint32_t *words = (const uint32_t *)binary.data;
    size_t count = binary.size / sizeof *words, kept_count = HEADER_WORDS;
    if (level == KILN_DEBUG_SOURCE || count < HEADER_WORDS || words[0] != SpvMagicNumber)
        return binary;
    uint32_t *kept = arena_copy(arena, words, binary.size);
    bool strings_are_operands = false; // as debugPrintfEXT's formats are
    for (size_t at = HEADER_WORDS, length; at < count; at += length) {
        SpvOp opcode = words[at] & SpvOpCodeMask;
        length = words[at] >> SpvWordCountShift;
        if (length == 0 || length > count - at)
            return binary;
        if (opcode == SpvOpExtInstImport && length > 2)
            strings_are_operands |= strncmp((const char *)&words[at + 2], "GLSL.std.450", 4 * (length - 2)) != 0;
        uint32_t kept_length = words_kept(opcode, (uint32_t)length, level, strings_are_operands);
        if (kept_length) {
            memcpy(&kept[kept_count], &words[at], kept_length * sizeof *words);
            kept[kept_count] = kept_length << SpvWordCountShift | opcode;
            kept_count += kept_length;
        }
    }
    return (Bytes){(const char *)kept, kept_count * sizeof *words};
}
