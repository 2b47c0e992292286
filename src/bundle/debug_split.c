#include "bundle/debug_split.h"

#include "runtime/internal.h"
#include "spirv/opcodes.h"
#include "spirv/strip.h"

#include <inttypes.h>

enum { HEADER_WORDS = SPIRV_HEADER_SIZE / 4, IS_DEBUG_SET = 1, IS_OPERAND = 2 };

static bool is_extended_instruction(uint32_t opcode) {
    return opcode == SpvOpExtInst || text_starts_with(opcode_name(opcode), "OpExtInstWithForwardRefs");
}

// Flags for each id: it is a set of debug instructions, or an operand of another set's, as debugPrintfEXT's format is.
static const uint8_t *classify_ids(Arena *arena, const uint32_t *words, const uint32_t *end) {
    uint32_t bound = words[3];
    uint8_t *flags = NEW_ARRAY(arena, uint8_t, bound);
    for (const uint32_t *at = words + HEADER_WORDS; at < end; at += *at >> SpvWordCountShift) {
        uint32_t opcode = *at & SpvOpCodeMask;
        if (opcode == SpvOpExtInstImport && strstr((const char *)&at[2], "DebugInfo"))
            flags[at[1]] |= IS_DEBUG_SET;
        if (is_extended_instruction(opcode) && !(flags[at[3]] & IS_DEBUG_SET))
            for (uint32_t i = 5; i < *at >> SpvWordCountShift; i++)
                flags[at[i] < bound ? at[i] : 0] |= IS_OPERAND;
    }
    return flags;
}

// The module has been validated. spirv-opt 2023.1 has a pass for the debug instructions, but crashes after it.
static Bytes stripped(Arena *arena, Bytes module) {
    if (module.size < SPIRV_HEADER_SIZE || *(const uint32_t *)module.data != SpvMagicNumber)
        return module;
    module = spirv_strip(arena, module, KILN_DEBUG_NONE);
    const uint32_t *words = (const uint32_t *)module.data, *end = words + module.size / sizeof *words;
    const uint8_t *flags = classify_ids(arena, words, end);
    Buffer kept = {.arena = arena};
    buffer_append(&kept, words, SPIRV_HEADER_SIZE);
    for (const uint32_t *at = words + HEADER_WORDS; at < end; at += *at >> SpvWordCountShift) {
        uint32_t opcode = *at & SpvOpCodeMask;
        bool is_debug = (opcode == SpvOpExtInstImport && flags[at[1]] & IS_DEBUG_SET) ||
                        (is_extended_instruction(opcode) && flags[at[3]] & IS_DEBUG_SET) ||
                        (opcode == SpvOpString && !(flags[at[1]] & IS_OPERAND));
        if (!is_debug)
            buffer_append(&kept, at, (*at >> SpvWordCountShift) * sizeof *at);
    }
    return buffer_bytes(&kept);
}

static PackItem named_by_hash(Arena *arena, PackItem whole, Bytes shipped) {
    JobGroup *group = NEW(arena, JobGroup);
    *group = (JobGroup){.shader = text_format(arena, "%016" PRIx64, kiln_checksum(shipped.data, shipped.size)),
                        .target = whole.job->group->target};
    Job *job = arena_copy(arena, whole.job, sizeof *job);
    job->group = group;
    job->permutation = 0;
    whole.job = job;
    return whole;
}

static MapEntry *entry_for(Map *map, const Content *content) {
    return map_entry(map, (Bytes){(const char *)&content->hash, sizeof content->hash});
}

PackItems split_debug_information(Arena *arena, PackItems items) {
    PackItems wholes = {0};
    Map by_whole = {.arena = arena}, by_stripped = {.arena = arena};
    FOR_EACH(PackItem, item, items) {
        MapEntry *known = entry_for(&by_whole, &item->module);
        if (!known->value) {
            Content content = content_of(stripped(arena, item->module.bytes));
            known->value = arena_copy(arena, &content, sizeof content);
            MapEntry *first = entry_for(&by_stripped, &content);
            if (!first->value)
                ARRAY_PUSH(arena, wholes, named_by_hash(arena, *item, content.bytes));
            first->value = item;
        }
        item->module = *(const Content *)known->value;
    }
    return wholes;
}
