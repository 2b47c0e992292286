#include "spirv/known.h"

#include "spirv/module.h"
#include "spirv/names.h"
#include "spirv/raw.h"

// Khronos has given out no number near the highest, so one beyond it is a mistake that the validator should see.
enum { HIGHEST_ENUMERANT = 0xffff };

static bool stays(const uint32_t *instruction) {
    switch (raw_opcode(instruction)) {
    case SpvOpCapability: return instruction[1] > HIGHEST_ENUMERANT || capability_name(instruction[1]);
    case SpvOpExecutionMode: return instruction[2] > HIGHEST_ENUMERANT || execution_mode_name(instruction[2]);
    case SpvOpDecorate: return instruction[2] != SpvDecorationBuiltIn || builtin_name(instruction[3]);
    default: return true;
    }
}

// Older validators know these capabilities only by the extension that came first.
static void add_forerunner(Arena *arena, Words *words, const uint32_t *instruction) {
    if (raw_opcode(instruction) != SpvOpExtension ||
        !text_equal((const char *)(instruction + 1), "SPV_KHR_compute_shader_derivatives"))
        return;
    uint32_t start = words->count;
    ARRAY_PUSH(arena, *words, 0);
    words_append_text(arena, words, bytes_of("SPV_NV_compute_shader_derivatives"));
    words->items[start] = (words->count - start) << SpvWordCountShift | SpvOpExtension;
}

Bytes spirv_known_part(Arena *arena, Bytes binary) {
    const uint32_t *start = (const uint32_t *)binary.data, *end = start + binary.size / sizeof *start,
                   *next = start + HEADER_WORDS;
    Words words = {arena_copy(arena, start, HEADER_WORDS * sizeof *start), HEADER_WORDS, HEADER_WORDS};
    bool is_changed = false;
    for (uint32_t length; next < end && raw_opcode(next) != SpvOpFunction; next += length) {
        length = raw_length(next);
        uint32_t before = words.count;
        for (uint32_t i = 0; i < length && stays(next); i++)
            ARRAY_PUSH(arena, words, next[i]);
        add_forerunner(arena, &words, next);
        is_changed |= words.count != before + length;
    }
    if (!is_changed)
        return binary;
    Buffer copy = {.arena = arena};
    buffer_append(&copy, words.items, words.count * sizeof *start);
    buffer_append(&copy, next, (size_t)(end - next) * sizeof *start);
    return buffer_bytes(&copy);
}
