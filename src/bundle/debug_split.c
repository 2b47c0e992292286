#include "bundle/debug_split.h"

#include "compile/printed_ir.h"
#include "container/container.h"
#include "runtime/internal.h"
#include "spirv/strip.h"

#include <inttypes.h>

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

// As DXC's -Qstrip_debug, this leaves the name by which a debugger asks for the rest.
static Bytes without_debug_part(Arena *arena, Bytes file) {
    Container container;
    if (!container_read(arena, file, &container))
        return file;
    container_set(arena, &container, "ILDB", (Bytes){0});
    hide_debug_folder(arena, &container);
    return container_write(arena, container);
}

static Bytes stripped(Arena *arena, const PackItem *item) {
    switch (item->job->group->target->family) {
    case TARGET_DXIL: return without_debug_part(arena, item->module.bytes);
    case TARGET_OWN: return item->module.bytes;
    case TARGET_LLVM: return ir_without_source(arena, item->module.bytes);
    default: return spirv_strip(arena, item->module.bytes, KILN_DEBUG_NONE);
    }
}

static MapEntry *entry_for(Map *map, const Content *content) {
    return map_entry(map, bytes_of_hash(&content->hash));
}

PackItems split_debug_information(Arena *arena, PackItems items) {
    PackItems wholes = {0};
    Map by_whole = {.arena = arena}, by_stripped = {.arena = arena};
    FOR_EACH(PackItem, item, items) {
        MapEntry *known = entry_for(&by_whole, &item->module);
        if (!known->value) {
            Content content = content_of(stripped(arena, item));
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
