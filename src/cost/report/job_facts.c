#include "cost/report/job_facts.h"

#include "base/files.h"
#include "base/pointer_map.h"
#include "pipeline/finish/results.h"
#include "runtime/internal.h"

// An amount that several jobs have a part of.
typedef struct SharedAmount {
    uint64_t total;
    uint32_t user_count, taken_count;
} SharedAmount;

// The shares add up to the total exactly.
static uint64_t take_share(SharedAmount *amount) {
    return amount->total / amount->user_count + (amount->taken_count++ < amount->total % amount->user_count);
}

static SharedAmount *amount_of(Map *amounts, uint64_t id, uint64_t total) {
    MapEntry *entry = map_entry(amounts, BYTES_OF(id));
    if (!entry->value)
        entry->value = arena_copy(amounts->arena, &(SharedAmount){.total = total}, sizeof(SharedAmount));
    return entry->value;
}

static void share_time(ProjectFacts *facts) {
    const Workspace *workspace = facts->workspace;
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++)
        FOR_EACH(const TimedCompile, compile, workspace_record(workspace, job)->time.compiles)
            amount_of(&facts->compiles, compile->id, compile->nanoseconds)->user_count++;
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++) {
        const JobTime *time = &workspace_record(workspace, job)->time;
        facts->jobs[job].nanoseconds = time->own_nanoseconds;
        FOR_EACH(const TimedCompile, compile, time->compiles)
            facts->jobs[job].nanoseconds += take_share(map_get(&facts->compiles, BYTES_OF(compile->id)));
    }
}

uint64_t time_spared(const ProjectFacts *facts, Words jobs) {
    Arena arena = {0};
    Map left_by_jobs = {.arena = &arena};
    uint64_t nanoseconds = 0;
    FOR_EACH(const uint32_t, job, jobs) {
        const JobTime *time = &workspace_record(facts->workspace, *job)->time;
        nanoseconds += time->own_nanoseconds;
        FOR_EACH(const TimedCompile, compile, time->compiles) {
            const SharedAmount *whole = map_get(&facts->compiles, BYTES_OF(compile->id));
            if (++amount_of(&left_by_jobs, compile->id, 0)->user_count == whole->user_count)
                nanoseconds += whole->total;
        }
    }
    arena_free(&arena);
    return nanoseconds;
}

static uint32_t number_of(Map *numbers, Bytes key) {
    MapEntry *entry = map_entry(numbers, key);
    entry->value = entry->value ? entry->value : (void *)(uintptr_t)numbers->count;
    return (uint32_t)(uintptr_t)entry->value - 1;
}

static void number_modules(ProjectFacts *facts, Arena *arena, PackItems items) {
    Map modules = {.arena = arena}, results = {.arena = arena};
    for (uint32_t job = 0; job < items.count; job++) {
        Hash result[] = {module_hash(facts->workspace, job), reflection_hash(facts->workspace, job)};
        facts->jobs[job].module = number_of(&modules, bytes_of_hash(result));
        facts->jobs[job].result = number_of(&results, BYTES_OF(result));
        facts->jobs[job].size = items.items[job].module.bytes.size;
    }
}

// Equal contents have one address, so each is hashed once. NULL if the bundle lacks it.
static SharedAmount *blob_of(const Map *blobs, PointerMap *known, Bytes content) {
    SharedAmount *blob = pointer_map_get(known, content.data);
    if (!blob) {
        uint64_t hash = kiln_checksum(content.data, content.size);
        pointer_map_set(known, content.data, blob = map_get(blobs, BYTES_OF(hash)));
    }
    return blob;
}

// Returns false if the bytes are no bundle of these jobs.
static bool share_bundle(ProjectFacts *facts, Arena *arena, const char *path, Bytes bytes, Words jobs,
                         PackItems items) {
    KilnBundle *bundle = kiln_bundle_open_memory(bytes.data, bytes.size, NULL, NULL);
    Map blobs = {.arena = arena};
    PointerMap known = {.arena = arena};
    for (uint32_t i = 0; bundle && i < bundle->blob_count; i++)
        amount_of(&blobs, bundle->blobs[i].hash, blob_aligned(bundle->blobs[i].stored_size));
    kiln_bundle_close(bundle);
    FOR_EACH(const uint32_t, job, jobs) {
        SharedAmount *module = blob_of(&blobs, &known, items.items[*job].module.bytes),
                     *reflection = blob_of(&blobs, &known, items.items[*job].reflection.bytes);
        if (!module || !reflection)
            return false;
        module->user_count++;
        reflection->user_count++;
    }
    BundleFacts sizes = {path, jobs.count, .size = bytes.size};
    FOR_EACH(const uint32_t, job, jobs) {
        uint64_t module = take_share(blob_of(&blobs, &known, items.items[*job].module.bytes)),
                 reflection = take_share(blob_of(&blobs, &known, items.items[*job].reflection.bytes));
        facts->jobs[*job].stored_size += module + reflection;
        sizes.module_size += module;
        sizes.reflection_size += reflection;
    }
    ARRAY_PUSH(facts->workspace->arena, facts->bundles, sizes);
    return true;
}

static void share_bundles(ProjectFacts *facts, Arena *arena, Words all_jobs, PackItems items) {
    Workspace *workspace = facts->workspace;
    FOR_EACH(Artifact *, artifact, workspace->artifacts) {
        const char *path = (*artifact)->path;
        Bytes bytes = {0};
        if ((*artifact)->kind == ARTIFACT_BUNDLE &&
            (file_read(arena, path, SIZE_MAX / 2, &bytes) != 0 ||
             !share_bundle(facts, arena, path, bytes, (*artifact)->jobs, items)))
            diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path},
                     "something else changed this during the build; build again");
    }
    if (facts->bundles.count || !items.count)
        return;
    Bytes packed;
    facts->bundle_mistake = bundle_write(workspace->arena, items, DEFAULT_PACK_LEVEL, (Bytes){0}, &packed);
    if (!facts->bundle_mistake)
        share_bundle(facts, arena, NULL, packed, all_jobs, items);
}

bool gather_facts(Workspace *workspace, Words all_jobs, ProjectFacts *facts) {
    *facts = (ProjectFacts){workspace, NEW_ARRAY(workspace->arena, JobFacts, all_jobs.count),
                            .compiles.arena = workspace->arena};
    Results results = results_create(workspace);
    PackItems items = {0};
    if (!results_pack_items(&results, all_jobs, &items))
        return false;
    Arena scratch = {0};
    share_time(facts);
    number_modules(facts, &scratch, items);
    share_bundles(facts, &scratch, all_jobs, items);
    arena_free(&scratch);
    return !workspace->diagnostics->error_count;
}
