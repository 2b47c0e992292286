#include "spirv/strip.h"

#include "spirv/opcodes.h"
#include "spirv/raw.h"

enum { SOURCE_WORDS_BEFORE_TEXT = 4, IS_DEBUG_SET = 1, IS_OPERAND = 2 };

static Buffer start_copy(Arena *arena, Bytes binary) {
    Buffer copy = {.arena = arena};
    buffer_reserve(&copy, binary.size);
    buffer_append(&copy, binary.data, HEADER_WORDS * sizeof(uint32_t));
    return copy;
}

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
    if (level == KILN_DEBUG_SOURCE || !is_whole_spirv(binary))
        return binary;
    Buffer kept = start_copy(arena, binary);
    bool strings_are_operands = false; // as debugPrintfEXT's formats are
    FOR_EACH_RAW(at, binary) {
        if (raw_opcode(at) == SpvOpExtInstImport && raw_length(at) > 2)
            strings_are_operands |= strncmp((const char *)&at[2], "GLSL.std.450", 4 * (raw_length(at) - 2)) != 0;
        uint32_t length = words_kept(raw_opcode(at), raw_length(at), level, strings_are_operands);
        if (length) {
            buffer_append(&kept, &(uint32_t){length << SpvWordCountShift | raw_opcode(at)}, sizeof *at);
            buffer_append(&kept, at + 1, (length - 1) * sizeof *at);
        }
    }
    return buffer_bytes(&kept);
}

static bool is_extended_instruction(SpvOp opcode) {
    return opcode == SpvOpExtInst || text_starts_with(opcode_name(opcode), "OpExtInstWithForwardRefs");
}

// Flags for each id: it is a set of debug instructions, or an operand of another set's, as debugPrintfEXT's format is.
static const uint8_t *classify_ids(Arena *arena, Bytes binary) {
    uint32_t bound = ((const uint32_t *)binary.data)[HEADER_BOUND];
    uint8_t *flags = NEW_ARRAY(arena, uint8_t, bound);
    FOR_EACH_RAW(at, binary) {
        if (raw_opcode(at) == SpvOpExtInstImport && strstr((const char *)&at[2], "DebugInfo"))
            flags[at[1]] |= IS_DEBUG_SET;
        if (is_extended_instruction(raw_opcode(at)) && !(flags[at[3]] & IS_DEBUG_SET))
            for (uint32_t i = 5; i < raw_length(at); i++)
                flags[at[i] < bound ? at[i] : 0] |= IS_OPERAND;
    }
    return flags;
}

// spirv-opt 2023.1 has a pass for the debug instructions, but crashes after it.
Bytes spirv_strip_all(Arena *arena, Bytes binary) {
    if (!is_whole_spirv(binary))
        return binary;
    binary = spirv_strip(arena, binary, KILN_DEBUG_NONE);
    const uint8_t *flags = classify_ids(arena, binary);
    Buffer kept = start_copy(arena, binary);
    FOR_EACH_RAW(at, binary) {
        bool is_debug = (raw_opcode(at) == SpvOpExtInstImport && flags[at[1]] & IS_DEBUG_SET) ||
                        (is_extended_instruction(raw_opcode(at)) && flags[at[3]] & IS_DEBUG_SET) ||
                        (raw_opcode(at) == SpvOpString && !(flags[at[1]] & IS_OPERAND));
        if (!is_debug)
            buffer_append(&kept, at, raw_length(at) * sizeof *at);
    }
    return buffer_bytes(&kept);
}
