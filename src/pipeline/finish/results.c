#include "pipeline/finish/results.h"

#include "base/files.h"
#include "bundle/reflection_encode.h"

typedef struct KnownReflection {
    Content stored;
    KilnStage stage;
    const KilnReflection *structs;
} KnownReflection;

Results results_create(Workspace *workspace) {
    return (Results){.workspace = workspace, .modules.arena = workspace->arena, .reflections.arena = workspace->arena};
}

Hash module_hash(const Workspace *workspace, uint32_t job) {
    return workspace->state.files.items[workspace_record(workspace, job)->output].seen.hash;
}

Hash reflection_hash(const Workspace *workspace, uint32_t job) {
    return workspace->state.files.items[workspace_record(workspace, job)->reflection].seen.hash;
}

static MapEntry *entry_for(const Workspace *workspace, Map *map, uint32_t file) {
    return map_entry(map, bytes_of_hash(&workspace->state.files.items[file].seen.hash));
}

static Bytes read_checked(Results *results, Arena *arena, uint32_t index) {
    Workspace *workspace = results->workspace;
    const TrackedFile *file = &workspace->state.files.items[index];
    Bytes bytes = {0};
    int error = file_read(arena, file->path, SIZE_MAX / 2, &bytes);
    if (!error && hash_equal(hash_bytes(bytes), file->seen.hash))
        return bytes;
    results->has_lost_output = true;
    diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = file->path},
             "something else changed this during the build; build again");
    return (Bytes){0};
}

static const Content *read_output(Results *results, uint32_t index) {
    Workspace *workspace = results->workspace;
    Content content = {read_checked(results, workspace->arena, index), workspace->state.files.items[index].seen.hash};
    return content.bytes.data ? arena_copy(workspace->arena, &content, sizeof content) : NULL;
}

Bytes results_read_output(Results *results, Arena *arena, uint32_t job) {
    return read_checked(results, arena, workspace_record(results->workspace, job)->output);
}

static const KnownReflection *read_reflection(Results *results, uint32_t job) {
    Workspace *workspace = results->workspace;
    uint32_t file = workspace_record(workspace, job)->reflection;
    MapEntry *entry = entry_for(workspace, &results->reflections, file);
    const Content *json = entry->value ? NULL : read_output(results, file);
    if (!json)
        return entry->value;
    StoredReflection stored = reflection_encode(workspace->arena, json->bytes.data);
    const KilnReflection *structs = stored.bytes.data ? reflection_decode(workspace->arena, stored.bytes) : NULL;
    if (structs)
        entry->value = arena_copy(workspace->arena, &(KnownReflection){content_of(stored.bytes), stored.stage, structs},
                                  sizeof(KnownReflection));
    else
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR,
                 (KilnLocation){.file = workspace->state.files.items[file].path}, "cannot read this reflection");
    return entry->value;
}

ReflectedJob results_reflect(Results *results, uint32_t job) {
    const KnownReflection *known = read_reflection(results, job);
    return (ReflectedJob){.job = &results->workspace->plan.jobs.items[job],
                          .reflection = known ? known->structs : NULL};
}

Strings results_files(const Results *results, uint32_t job) {
    const Workspace *workspace = results->workspace;
    Strings files = {0};
    ARRAY_PUSH(workspace->arena, files, workspace->plan.jobs.items[job].source);
    FOR_EACH(const uint32_t, input, workspace_record(workspace, job)->inputs)
        ARRAY_PUSH(workspace->arena, files, workspace->state.files.items[*input].path);
    return files;
}

const Content *results_output(Results *results, uint32_t job) {
    uint32_t file = workspace_record(results->workspace, job)->output;
    MapEntry *module = entry_for(results->workspace, &results->modules, file);
    module->value = module->value ? module->value : (void *)read_output(results, file);
    return module->value;
}

bool results_pack_items(Results *results, Words jobs, PackItems *items) {
    Workspace *workspace = results->workspace;
    ARRAY_RESERVE(workspace->arena, *items, jobs.count);
    FOR_EACH(const uint32_t, index, jobs) {
        const Job *job = &workspace->plan.jobs.items[*index];
        const Content *module = results_output(results, *index);
        const KnownReflection *reflection = read_reflection(results, *index);
        if (!module || !reflection)
            return false;
        // Where GLSL states its own stage, glslang has the last word.
        bool is_planned = job->stage && (job->states_stage || job->group->language != KILN_LANGUAGE_GLSL);
        ARRAY_PUSH(workspace->arena, *items,
                   (PackItem){job, is_planned ? job->stage : reflection->stage, *module, reflection->stored});
    }
    return true;
}
