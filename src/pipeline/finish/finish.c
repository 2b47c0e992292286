#include "pipeline/finish/finish.h"

#include "base/files.h"
#include "interface/checks.h"
#include "interface/header.h"
#include "pipeline/finish/engine_forms.h"
#include "pipeline/finish/finish_log.h"
#include "pipeline/finish/results.h"
#include "pipeline/schedule/setups.h"
#include "runtime/format.h"

typedef struct Finisher {
    Finishing *finishing;
    Workspace *workspace;
    Arena *arena;
    Arena scratch; // for the artifact at hand
    Results results;
    InterfaceChecker checker;
    FinishLog before, after;
    Map tried;  // the checks of this run
    Map inputs; // the hash of a content to the Strings of the jobs' inputs that have it; filled on first use
    bool has_skipped;
} Finisher;

// A watcher finishes again and again, and need not look twice at a job that has not run since the last time.
static bool has_run_since_finished(const Finisher *finisher, uint32_t job) {
    uint32_t done_at = finisher->finishing->done_at;
    return !done_at || workspace_record(finisher->workspace, job)->built_at > done_at;
}

static bool has_changed_job(const Finisher *finisher, Words jobs) {
    FOR_EACH(const uint32_t, job, jobs)
        if (has_run_since_finished(finisher, *job))
            return true;
    return false;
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

// Returns whether it passed with no diagnostic.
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
    }
    check_paired_jobs(&finisher->checker, kind, &a, &b);
    return kind == PAIRING_TARGETS || finisher->checker.fault_count == fault_count;
}

static void check_pair(Finisher *finisher, PairingKind kind, uint32_t first, uint32_t second) {
    if (!has_run_since_finished(finisher, first) && !has_run_since_finished(finisher, second))
        return;
    if (!is_fresh(finisher, first) || !is_fresh(finisher, second))
        return;
    Hash key = check_key(finisher->workspace, kind, first, second);
    MapEntry *tried = map_entry(&finisher->tried, bytes_of_hash(&key));
    if (!tried->value && (finish_log_has_passed(&finisher->before, key) || run_check(finisher, kind, first, second)))
        finish_log_pass(&finisher->after, key);
    tried->value = finisher;
}

// One job for all that check_pair would treat alike.
static Words distinct_jobs(Finisher *finisher, Arena *scratch, PairingKind kind, Words jobs) {
    Map seen = {.arena = scratch};
    Words distinct = {0};
    FOR_EACH(const uint32_t, job, jobs) {
        Hash key[] = {check_key(finisher->workspace, kind, *job, *job),
                      {has_run_since_finished(finisher, *job), is_fresh(finisher, *job)}};
        MapEntry *entry = map_entry(&seen, BYTES_OF(key));
        if (!entry->value)
            ARRAY_PUSH(scratch, distinct, *job);
        entry->value = finisher;
    }
    return distinct;
}

static void check_pairing(Finisher *finisher, const Pairing *pairing) {
    for (uint32_t i = 0; i < pairing->count; i++)
        check_pair(finisher, pairing->kind, pairing->first + i, pairing->second + i);
    if (!has_changed_job(finisher, pairing->firsts) && !has_changed_job(finisher, pairing->seconds))
        return;
    Arena scratch = {0};
    Words firsts = distinct_jobs(finisher, &scratch, pairing->kind, pairing->firsts),
          seconds = distinct_jobs(finisher, &scratch, pairing->kind, pairing->seconds);
    FOR_EACH(const uint32_t, first, firsts)
        FOR_EACH(const uint32_t, second, seconds)
            check_pair(finisher, pairing->kind, *first, *second);
    arena_free(&scratch);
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
    if (is_engine_form(artifact))
        return engine_form_inputs(workspace, artifact);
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
    return artifact->kind != ARTIFACT_BUNDLE || !finisher->workspace->diagnostics->error_count;
}

// The inputs of an outside compiler may be all the files of a folder, which it need not have read, so they do not
// count.
static void index_inputs(Finisher *finisher) {
    const Workspace *workspace = finisher->workspace;
    bool *is_indexed = NEW_ARRAY(finisher->arena, bool, workspace->state.files.count);
    finisher->inputs.arena = finisher->arena;
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++) {
        if (has_other_programs(&workspace->plan.jobs.items[job]))
            continue;
        FOR_EACH(const uint32_t, input, workspace_record(workspace, job)->inputs) {
            const TrackedFile *file = &workspace->state.files.items[*input];
            if (is_indexed[*input])
                continue;
            is_indexed[*input] = true;
            MapEntry *entry = map_entry(&finisher->inputs, bytes_of_hash(&file->seen.hash));
            entry->value = entry->value ? entry->value : NEW(finisher->arena, Strings);
            ARRAY_PUSH(finisher->arena, *(Strings *)entry->value, file->path);
        }
    }
}

static bool is_input_of_a_job(Finisher *finisher, const char *path, Hash content) {
    if (!finisher->inputs.arena)
        index_inputs(finisher);
    const Strings *equal = map_get(&finisher->inputs, bytes_of_hash(&content));
    for (uint32_t i = 0; equal && i < equal->count; i++)
        if (is_same_file(equal->items[i], path))
            return true;
    return false;
}

static Bytes make_artifact(Finisher *finisher, const Artifact *artifact, Bytes previous) {
    switch (artifact->kind) {
    case ARTIFACT_BUNDLE: return make_bundle(finisher, artifact, previous);
    case ARTIFACT_HEADER: return make_header(finisher, artifact);
    default: return make_engine_form(&finisher->scratch, &finisher->results, artifact);
    }
}

// There may be as many of the engine's forms as jobs, so one is read only if its stamp has changed.
static bool is_untouched(const Artifact *artifact, const WrittenArtifact *written, Hash inputs) {
    return is_engine_form(artifact) && hash_equal(inputs, written->inputs) &&
           file_stamp(artifact->path) == written->content.stamp;
}

static const char *name_in_output(const Workspace *workspace, const Artifact *artifact) {
    const char *output = workspace->project.output;
    if (!text_equal(artifact->folder, output))
        return NULL;
    return text_equal(output, ".") ? artifact->path : path_below(output, artifact->path);
}

static void update_artifact(Finisher *finisher, const Artifact *artifact, WrittenArtifact *written) {
    Hash inputs = inputs_of(finisher->workspace, artifact);
    if (is_untouched(artifact, written, inputs))
        return;
    Bytes content = {0};
    Stamp stamp = file_stamp_before_reading(artifact->path);
    arena_reset(&finisher->scratch);
    file_read(&finisher->scratch, artifact->path, SIZE_MAX / 2, &content);
    Hash found = content.data ? hash_bytes(content) : (Hash){0};
    if (content.data && is_input_of_a_job(finisher, artifact->path, found)) {
        complain_about(
            finisher, artifact->path,
            "a shader reads this file, so Kiln will not write it; choose another 'output', or mend the #include");
        return;
    }
    if (hash_equal(inputs, written->inputs) && hash_equal(found, written->content.hash)) {
        written->content.stamp = is_engine_form(artifact) ? stamp : written->content.stamp;
        return;
    }
    if (!written->path && content.size && !is_kilns_artifact(content)) {
        complain_about(finisher, artifact->path, FOREIGN_FILE_MESSAGE);
        return;
    }
    content = make_artifact(finisher, artifact, content);
    if (!content.data ||
        !workspace_check(finisher->workspace, file_publish(artifact->path, content), "write", artifact->path))
        return;
    finisher->finishing->has_written |= !hash_equal(found, hash_bytes(content));
    *written = (WrittenArtifact){artifact->path,
                                 name_in_output(finisher->workspace, artifact),
                                 inputs,
                                 {file_stamp(artifact->path), hash_bytes(content)}};
}

static void finish_artifact(Finisher *finisher, const Artifact *artifact) {
    WrittenArtifact written = finish_log_find(&finisher->before, artifact->path);
    bool is_looked_at = has_changed_job(finisher, artifact->jobs) && can_be_made(finisher, artifact);
    if (is_looked_at)
        update_artifact(finisher, artifact, &written);
    if (written.path)
        ARRAY_PUSH(finisher->arena, finisher->after.written, written);
    // So that the next build notices if it is overwritten or deleted.
    ARRAY_PUSH(finisher->arena, finisher->workspace->state.plan_inputs,
               (PlanInput){artifact->path, is_looked_at ? file_stamp(artifact->path) : STAMP_UNSETTLED});
}

void warn_of_old_artifacts(Workspace *workspace, Strings shaders) {
    FOR_EACH(Artifact *, artifact, workspace->artifacts) {
        const Job *stale = NULL;
        // A bundle may still hold a shader that has left it.
        bool is_reported = (*artifact)->kind == ARTIFACT_BUNDLE && file_exists((*artifact)->path);
        FOR_EACH(const uint32_t, index, (*artifact)->jobs) {
            const Job *job = &workspace->plan.jobs.items[*index];
            bool is_stale = workspace_judge(workspace, *index).staleness != FRESH;
            // An array or a blob that has only another shard's jobs is no more news than their modules.
            is_reported |= job_is_among(job, shaders) && !(is_stale && is_engine_form(*artifact));
            stale = !stale && is_stale ? job : stale;
        }
        if (stale && is_reported)
            diagnose(workspace->diagnostics, KILN_SEVERITY_WARNING, (KilnLocation){.file = (*artifact)->path},
                     "this is not up to date, since it needs '%s' of the shader '%s' too; 'kiln build' builds all",
                     stale->source, stale->group->shader);
    }
}

Finishing finishing_create(const Workspace *workspace) {
    Pairings pairings = find_pairings(workspace->arena, &workspace->plan);
    bool is_needed = pairings.count || workspace->artifacts.count || file_exists(in_output(workspace, FINISH_LOG_FILE));
    return (Finishing){.pairings = pairings, .is_needed = is_needed, .is_done = !is_needed};
}

static bool is_artifact_due(const Workspace *workspace, const Artifact *artifact, WrittenArtifact written) {
    FOR_EACH(const uint32_t, job, artifact->jobs)
        if (is_due(workspace_judge(workspace, *job)))
            return true;
    Hash inputs = inputs_of(workspace, artifact);
    return !is_untouched(artifact, &written, inputs) &&
           (!hash_equal(inputs, written.inputs) ||
            !hash_equal(observe_query(artifact->path).hash, written.content.hash));
}

const bool *find_due_artifacts(Arena *arena, const Finishing *finishing, const Workspace *workspace) {
    Artifacts artifacts = workspace->artifacts;
    bool *flags = NEW_ARRAY(arena, bool, artifacts.count);
    if (finishing->is_done)
        return flags;
    FinishLog log = finish_log_load(arena, in_output(workspace, FINISH_LOG_FILE));
    for (uint32_t i = 0; i < artifacts.count; i++)
        flags[i] = is_artifact_due(workspace, artifacts.items[i], finish_log_find(&log, artifacts.items[i]->path));
    return flags;
}

bool finishing_run(Finishing *finishing, Workspace *workspace) {
    if (finishing->is_done)
        return true;
    Arena *arena = workspace->arena;
    const char *path = in_output(workspace, FINISH_LOG_FILE);
    Finisher finisher = {.finishing = finishing,
                         .workspace = workspace,
                         .arena = arena,
                         .results = results_create(workspace),
                         .checker = checker_create(arena, workspace->diagnostics),
                         .before = finish_log_load(arena, path),
                         .after.arena = arena,
                         .tried.arena = arena};
    if (finishing->done_at) // the checks that are not looked at this time stay passed
        finisher.after.passed = finish_log_load(arena, path).passed;
    FOR_EACH(const Pairing, pairing, finishing->pairings)
        check_pairing(&finisher, pairing);
    FOR_EACH(Artifact *, artifact, workspace->artifacts)
        finish_artifact(&finisher, *artifact);
    arena_free(&finisher.scratch);
    workspace_check(workspace, finish_log_save(&finisher.after, path), "write", path);
    finishing->has_lost_output |= finisher.results.has_lost_output;
    finishing->is_done = !finisher.has_skipped && !workspace->diagnostics->error_count;
    finishing->done_at = finishing->is_done ? workspace->state.clock : finishing->done_at;
    return !workspace->diagnostics->error_count;
}
