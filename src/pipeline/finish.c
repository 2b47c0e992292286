#include "pipeline/finish.h"

#include "base/files.h"
#include "base/path.h"
#include "interface/checks.h"
#include "interface/header.h"
#include "pipeline/ledger.h"
#include "pipeline/pairings.h"
#include "pipeline/results.h"
#include "pipeline/worker.h"
#include "runtime/format.h"

// A header or a bundle.
typedef struct Artifact {
    const char *name, *path; // within the output folder, and from the manifest
    const char *prefix;      // of a header's names; NULL for a bundle
    Words jobs;
} Artifact;

typedef ARRAY(Artifact *) Artifacts;

typedef struct Finisher {
    Workspace *workspace;
    Arena *arena;
    Results results;
    Checker checker;
    Ledger before, after;
    Map tried;   // the checks of this run
    Map earlier; // a name to its Written in `before`
    bool has_skipped;
} Finisher;

static const char *ledger_path(const Workspace *workspace) {
    return path_join(workspace->arena, workspace->project.output, LEDGER_FILE);
}

bool workspace_needs_finishing(Workspace *workspace) {
    FOR_EACH(const Job, job, workspace->plan.jobs)
        if (job->group->shipping.has_header || job->group->shipping.bundles.count)
            return true;
    Arena scratch = {0};
    bool has_checks = find_pairings(&scratch, &workspace->plan).count;
    arena_free(&scratch);
    return has_checks || file_exists(ledger_path(workspace));
}

static bool is_fresh(Finisher *finisher, uint32_t job) {
    bool fresh = workspace_judge(finisher->workspace, job).staleness == FRESH;
    finisher->has_skipped |= !fresh;
    return fresh;
}

static bool links_by_signature(const Workspace *workspace, PairingKind kind, uint32_t job) {
    return kind == PAIRING_NEIGHBOURS && workspace->plan.jobs.items[job].group->target->family == TARGET_DXIL;
}

// Most permutations have equal interfaces, and share a check.
static Hash check_key(const Workspace *workspace, PairingKind kind, uint32_t first, uint32_t second) {
    const Job *a = &workspace->plan.jobs.items[first], *b = &workspace->plan.jobs.items[second];
    bool reads_outputs = links_by_signature(workspace, kind, first);
    Hash parts[] = {workspace->state.identity,
                    reads_outputs ? module_hash(workspace, first) : (Hash){0},
                    reads_outputs ? module_hash(workspace, second) : (Hash){0},
                    reflection_hash(workspace, first),
                    reflection_hash(workspace, second),
                    {hash_for_table(bytes_of(a->source)), hash_for_table(bytes_of(b->source))},
                    {kind, a->group->target->family}};
    return hash_bytes((Bytes){(const char *)parts, sizeof parts});
}

// Returns whether it found nothing to say.
static bool run_check(Finisher *finisher, PairingKind kind, uint32_t first, uint32_t second) {
    ReflectedJob a = results_reflect(&finisher->results, first), b = results_reflect(&finisher->results, second);
    if (!a.reflection || !b.reflection)
        return false;
    a.files = results_files(&finisher->results, first);
    b.files = results_files(&finisher->results, second);
    uint32_t fault_count = finisher->checker.fault_count;
    if (links_by_signature(finisher->workspace, kind, first)) {
        const Content *writer = results_output(&finisher->results, first),
                      *reader = results_output(&finisher->results, second);
        if (!writer || !reader)
            return false;
        a.output = writer->bytes;
        b.output = reader->bytes;
        check_signatures(&finisher->checker, &a, &b);
    } else if (kind == PAIRING_NEIGHBOURS) {
        check_varyings(&finisher->checker, &a, &b);
    }
    (kind == PAIRING_TARGETS ? compare_layouts : check_bindings)(&finisher->checker, &a, &b);
    return kind == PAIRING_TARGETS || finisher->checker.fault_count == fault_count;
}

static void check_pairing(Finisher *finisher, const Pairing *pairing) {
    for (uint32_t first = pairing->first, second = pairing->second; first < pairing->first + pairing->count;
         first++, second++) {
        if (!is_fresh(finisher, first) || !is_fresh(finisher, second))
            continue;
        Hash key = check_key(finisher->workspace, pairing->kind, first, second);
        MapEntry *tried = map_entry(&finisher->tried, (Bytes){(const char *)&key, sizeof key});
        if (!tried->value &&
            (ledger_has_passed(&finisher->before, key) || run_check(finisher, pairing->kind, first, second)))
            ledger_pass(&finisher->after, key);
        tried->value = finisher;
    }
}

static Artifact *artifact_at(Finisher *finisher, Map *by_path, Artifacts *artifacts, const char *name) {
    MapEntry *entry = map_entry(by_path, bytes_of(name));
    if (!entry->value) {
        const char *path = path_join(finisher->arena, finisher->workspace->project.output, name);
        entry->value = arena_copy(finisher->arena, &(Artifact){.name = entry->key, .path = path}, sizeof(Artifact));
        ARRAY_PUSH(finisher->arena, *artifacts, entry->value);
    }
    return entry->value;
}

static Artifacts find_artifacts(Finisher *finisher) {
    Arena *arena = finisher->arena;
    const Plan *plan = &finisher->workspace->plan;
    Strings prefixes = header_prefixes(arena, plan->shaders);
    Artifacts artifacts = {0}, current = {0};
    Map by_path = {.arena = arena};
    for (uint32_t job = 0, shader = 0; job < plan->jobs.count; job++) {
        const JobGroup *group = plan->jobs.items[job].group;
        if (!job || group != plan->jobs.items[job - 1].group) {
            while (plan->shaders.items[shader] != group->shader)
                shader++;
            current.count = 0;
            if (group->shipping.has_header) {
                const char *name = text_format(arena, "include/%s.h", group->shader);
                ARRAY_PUSH(arena, current, artifact_at(finisher, &by_path, &artifacts, name));
                ARRAY_LAST(current)->prefix = prefixes.items[shader];
            }
            FOR_EACH(const char *, name, group->shipping.bundles)
                ARRAY_PUSH(arena, current,
                           artifact_at(finisher, &by_path, &artifacts, text_format(arena, "%s.kiln", *name)));
        }
        FOR_EACH(Artifact *, artifact, current)
            if (!(*artifact)->jobs.count || ARRAY_LAST((*artifact)->jobs) != job)
                ARRAY_PUSH(arena, (*artifact)->jobs, job);
    }
    return artifacts;
}

static void put_group(Buffer *record, const JobGroup *group) {
    put_text(record, group->shader);
    FOR_EACH(const ShaderOption, option, group->options) {
        put_number(record, option->values.count);
        FOR_EACH(const char *, value, option->values)
            put_text(record, *value);
    }
}

static Hash inputs_of(const Workspace *workspace, const Artifact *artifact) {
    Arena scratch = {0};
    Buffer record = {.arena = &scratch};
    put_hash(&record, workspace->state.identity);
    put_text(&record, artifact->prefix ? artifact->prefix : "");
    const JobGroup *group = NULL;
    FOR_EACH(const uint32_t, index, artifact->jobs) {
        const Job *job = &workspace->plan.jobs.items[*index];
        if (job->group != group)
            put_group(&record, group = job->group);
        put_text(&record, job->name);
        put_hash(&record, workspace->statuses[*index].settings);
        put_hash(&record, reflection_hash(workspace, *index));
        put_hash(&record, artifact->prefix ? (Hash){0} : module_hash(workspace, *index));
    }
    Hash hash = hash_bytes(buffer_bytes(&record));
    arena_free(&scratch);
    return hash;
}

static void complain_about(Finisher *finisher, const char *path, const char *message) {
    diagnose(finisher->workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path}, "%s", message);
}

// `data` is NULL after errors.
static Bytes make_header(Finisher *finisher, const Artifact *artifact) {
    ReflectedJobs jobs = {0};
    FOR_EACH(const uint32_t, job, artifact->jobs) {
        ARRAY_PUSH(finisher->arena, jobs, results_reflect(&finisher->results, *job));
        if (!ARRAY_LAST(jobs).reflection)
            return (Bytes){0};
    }
    return header_text(finisher->arena, artifact->prefix, jobs);
}

static Bytes make_bundle(Finisher *finisher, const Artifact *artifact, Bytes previous) {
    PackItems items = {0};
    Bytes bundle = {0};
    if (!results_pack_items(&finisher->results, artifact->jobs, &items))
        return bundle;
    const char *mistake = bundle_write(finisher->arena, items, DEFAULT_PACK_LEVEL, previous, &bundle);
    if (mistake)
        complain_about(finisher, artifact->path, mistake);
    return bundle;
}

static bool can_be_made(Finisher *finisher, const Artifact *artifact) {
    FOR_EACH(const uint32_t, job, artifact->jobs)
        if (!is_fresh(finisher, *job))
            return false;
    return artifact->prefix || !finisher->workspace->diagnostics->error_count;
}

static void update_artifact(Finisher *finisher, const Artifact *artifact, Written *written) {
    Bytes content = {0};
    file_read(finisher->arena, artifact->path, SIZE_MAX / 2, &content);
    Hash inputs = inputs_of(finisher->workspace, artifact), found = content.data ? hash_bytes(content) : (Hash){0};
    if (hash_equal(inputs, written->inputs) && hash_equal(found, written->content))
        return;
    if (!written->name && content.size &&
        !text_starts_with(content.data, artifact->prefix ? HEADER_FIRST_LINE : BUNDLE_MAGIC)) {
        complain_about(finisher, artifact->path, "Kiln did not write this file, and will not replace it; move it away");
        return;
    }
    content = artifact->prefix ? make_header(finisher, artifact) : make_bundle(finisher, artifact, content);
    if (!content.data)
        return;
    int error = file_publish(artifact->path, temporary_path(finisher->arena, artifact->path), content);
    if (error) {
        complain_about(finisher, artifact->path,
                       text_format(finisher->arena, "cannot write it: %s", uv_strerror(error)));
        return;
    }
    finisher->workspace->has_written |= !hash_equal(found, hash_bytes(content));
    *written = (Written){artifact->name, inputs, hash_bytes(content)};
}

static void finish_artifact(Finisher *finisher, const Artifact *artifact) {
    MapEntry *earlier = map_entry(&finisher->earlier, bytes_of(artifact->name));
    Written written = earlier->value ? *(const Written *)earlier->value : (Written){0};
    earlier->value = NULL;
    if (can_be_made(finisher, artifact))
        update_artifact(finisher, artifact, &written);
    if (written.name)
        ARRAY_PUSH(finisher->arena, finisher->after.written, written);
    // So that the next build notices if it is overwritten or deleted.
    ARRAY_PUSH(finisher->arena, finisher->workspace->state.plan_inputs,
               (PlanInput){artifact->path, file_stamp(artifact->path)});
}

static bool remove_written(const Workspace *workspace, const Written *written) {
    const char *path = path_join(workspace->arena, workspace->project.output, written->name);
    const char *folder = path_folder(workspace->arena, path);
    bool is_removed = file_remove(path) == 0;
    file_remove(temporary_path(workspace->arena, path));
    if (!text_equal(folder, workspace->project.output))
        folder_remove(folder);
    return is_removed;
}

bool workspace_finish(Workspace *workspace) {
    if (workspace->is_finished)
        return true;
    Arena *arena = workspace->arena;
    Finisher finisher = {workspace,
                         arena,
                         .results.workspace = workspace,
                         .checker = {.arena = arena, .diagnostics = workspace->diagnostics},
                         .before = ledger_load(arena, ledger_path(workspace)),
                         .after.arena = arena,
                         .tried.arena = arena,
                         .earlier.arena = arena};
    FOR_EACH(Written, written, finisher.before.written)
        map_entry(&finisher.earlier, bytes_of(written->name))->value = written;
    Pairings pairings = find_pairings(arena, &workspace->plan);
    FOR_EACH(const Pairing, pairing, pairings)
        check_pairing(&finisher, pairing);
    Artifacts artifacts = find_artifacts(&finisher);
    FOR_EACH(Artifact *, artifact, artifacts)
        finish_artifact(&finisher, *artifact);
    FOR_EACH(const Written, written, finisher.before.written)
        if (map_get(&finisher.earlier, bytes_of(written->name)))
            remove_written(workspace, written);
    int error = ledger_save(&finisher.after, ledger_path(workspace));
    if (error)
        complain_about(&finisher, ledger_path(workspace),
                       text_format(arena, "cannot write it: %s", uv_strerror(error)));
    if (!finisher.has_skipped && !workspace->diagnostics->error_count)
        workspace_mark_finished(workspace);
    return !workspace->diagnostics->error_count;
}

uint32_t workspace_remove_finished(Workspace *workspace) {
    Ledger ledger = ledger_load(workspace->arena, ledger_path(workspace));
    uint32_t count = 0;
    FOR_EACH(const Written, written, ledger.written)
        count += remove_written(workspace, written);
    file_remove(ledger_path(workspace));
    return count;
}
