#include "bundle/debug_split.h"

#include "runtime/internal.h"
#include "spirv/strip.h"
#include "spirv/tools.h"

#include <inttypes.h>
#include <spirv/unified1/spirv.h>

// Such a module describes its source in instructions, which only the optimiser can take out.
static bool imports_debug_instructions(Bytes module) {
    const uint32_t *words = (const uint32_t *)module.data;
    size_t count = module.size / sizeof *words;
    for (size_t at = SPIRV_HEADER_SIZE / 4; at < count && words[0] == SpvMagicNumber && words[at] >> SpvWordCountShift;
         at += words[at] >> SpvWordCountShift)
        if ((words[at] & SpvOpCodeMask) == SpvOpExtInstImport && strstr((const char *)&words[at + 2], "DebugInfo"))
            return true;
    return false;
}

static Bytes stripped(Arena *arena, const PackItem *item, Diagnostics *diagnostics) {
    Bytes module = item->module.bytes;
    if (imports_debug_instructions(module)) {
        SpirvTools tools = {arena, diagnostics, item->job->source, 0};
        spirv_choose_environment(&tools, item->job->group->target->environment, ((const uint32_t *)module.data)[1]);
        module = spirv_optimize(&tools, module, (OptimizerOptions){.passes = "--strip-nonsemantic,--strip-debug"});
    }
    return module.data ? spirv_strip(arena, module, KILN_DEBUG_NONE) : item->module.bytes;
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

PackItems split_debug_information(Arena *arena, PackItems items, Diagnostics *diagnostics) {
    PackItems wholes = {0};
    Map by_whole = {.arena = arena}, by_stripped = {.arena = arena};
    FOR_EACH(PackItem, item, items) {
        MapEntry *known = entry_for(&by_whole, &item->module);
        if (!known->value) {
            Content content = content_of(stripped(arena, item, diagnostics));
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
