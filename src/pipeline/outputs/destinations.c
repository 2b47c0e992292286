#include "pipeline/outputs/destinations.h"

#include "base/file_uses.h"
#include "base/files.h"
#include "base/path.h"
#include "compile/external/external.h"
#include "container/container.h"
#include "pipeline/outputs/claims.h"
#include "pipeline/state/include_graph.h"

#define MISTAKE(workspace, path, ...)                                                                                  \
    diagnose((workspace)->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = (path)}, __VA_ARGS__)

typedef struct DestinationChecker {
    Workspace *workspace;
    Arena *arena;
    RealPaths paths;
    Map folders;            // a real path to the first Job that writes there
    bool shares_folder;     // two shaders, or two spellings, have one folder
    const bool *is_written; // see state_written_files; filled on first use
} DestinationChecker;

static bool is_written_by_kiln(DestinationChecker *checker, uint32_t file) {
    if (!checker->is_written)
        checker->is_written = state_written_files(checker->arena, &checker->workspace->state);
    return checker->is_written[file];
}

// A template may give a file another role than it had, and what Kiln has written in any role may be replaced.
static bool check_replaceable(DestinationChecker *checker, uint32_t file, bool (*is_own)(Bytes content)) {
    const char *path = checker->workspace->state.files.items[file].path;
    if (!file_is_foreign(path, is_own) || is_written_by_kiln(checker, file) || file_passes(path, is_kilns_artifact))
        return true;
    MISTAKE(checker->workspace, path, FOREIGN_FILE_MESSAGE);
    return false;
}

// Otherwise the reflection may have been written for a module of another name.
static bool is_reflection_named_after_module(const Job *job) {
    const char *name = output_form_value(&job->group->shipping.forms, FORM_REFLECTION, "{output}");
    return strstr(name, "{output}") && !strchr(name, '?');
}

// Kiln's own outputs are known even when the state is lost: a module is written after its reflection.
static bool check_first_write(DestinationChecker *checker, uint32_t job) {
    const JobRecord *record = workspace_record(checker->workspace, job);
    if (!hash_equal(record->written_reflection, (Hash){0}))
        return true;
    bool has_reflection =
        is_reflection_named_after_module(&checker->workspace->plan.jobs.items[job]) &&
        file_passes(checker->workspace->state.files.items[record->reflection].path, is_kilns_reflection) &&
        !is_written_by_kiln(checker, record->reflection); // for another module
    return check_replaceable(checker, record->reflection, is_kilns_reflection) &&
           (has_reflection || check_replaceable(checker, record->output, is_kilns_artifact)) &&
           (!has_pdb(record) || check_replaceable(checker, record->pdb, is_debug_database));
}

static bool check_folder_of(DestinationChecker *checker, const char *output_folder, const char *path) {
    return !path || check_link(checker->workspace, &checker->paths, output_folder, path_folder(checker->arena, path));
}

static bool have_one_folder(const Job *a, const Job *b) {
    size_t size = (size_t)(path_name(a->output) - a->output);
    return a->group->shader == b->group->shader && (size_t)(path_name(b->output) - b->output) == size &&
           memcmp(a->output, b->output, size) == 0;
}

static bool check_jobs(DestinationChecker *checker) {
    const Plan *plan = &checker->workspace->plan;
    bool folder_exists = false;
    for (uint32_t i = 0; i < plan->jobs.count; i++) {
        const Job *job = &plan->jobs.items[i];
        if (!i || !have_one_folder(job - 1, job)) {
            const char *folder = path_folder(checker->arena, job->output);
            if (!check_link(checker->workspace, &checker->paths, job->group->output_folder, folder))
                return false;
            MapEntry *first = map_entry(&checker->folders, bytes_of(real_path(&checker->paths, folder)));
            checker->shares_folder |= first->value && !have_one_folder(first->value, job);
            first->value = first->value ? first->value : (void *)job;
            folder_exists = is_folder(folder);
        }
        JobFiles files = job_files(job);
        if (!check_folder_of(checker, job->group->output_folder, files.reflection) ||
            !check_folder_of(checker, job->group->output_folder, files.pdb) ||
            ((folder_exists || files.reflection || files.pdb) && !check_first_write(checker, i)))
            return false;
    }
    return true;
}

static bool check_modules_differ(DestinationChecker *checker) {
    Map outputs = {.arena = checker->arena};
    FOR_EACH(Job, job, checker->workspace->plan.jobs) {
        MapEntry *entry = map_entry(&outputs, bytes_of(place_of(&checker->paths, job->output)));
        const Job *other = entry->value;
        if (other && other != job) {
            MISTAKE(checker->workspace, MANIFEST_NAME,
                    "'%s' of the shader '%s' and '%s' of the shader '%s' are one file; choose another 'output'",
                    other->output, other->group->shader, job->output, job->group->shader);
            return false;
        }
        entry->value = job;
    }
    return true;
}

static bool check_claims(DestinationChecker *checker, const char *folder) {
    ForeignClaims claims = foreign_claims(checker->workspace, &checker->paths, folder);
    if (!claims.count)
        return true;
    Arena *arena = checker->arena;
    Map manifests = {.arena = arena};
    FOR_EACH(const ForeignClaim, claim, claims)
        map_entry_in_place(&manifests, bytes_of(claim->place))->value = (void *)claim->manifest;
    OutputClaims own = plan_claims(checker->workspace, arena, artifact_paths(arena, checker->workspace->artifacts));
    Strings paths = claimed_paths(arena, &own);
    FOR_EACH(const char *, path, paths) {
        const char *manifest = map_get(&manifests, bytes_of(place_of(&checker->paths, *path)));
        if (manifest) {
            MISTAKE(checker->workspace, MANIFEST_NAME,
                    "'%s' is an output of '%s' too; choose another 'output', or run 'kiln clean' there", *path,
                    manifest);
            return false;
        }
    }
    return true;
}

static bool check_state_folder(DestinationChecker *checker, const char *folder) {
    Arena *arena = checker->arena;
    const char *own = path_join(arena, folder, STATE_FOLDER);
    bool is_sound = check_link(checker->workspace, &checker->paths, folder, own);
    Strings names = folder_names(arena, own);
    FOR_EACH(const char *, name, names)
        is_sound = is_sound && check_link(checker->workspace, &checker->paths, folder, path_join(arena, own, *name));
    return is_sound && check_claims(checker, folder);
}

static bool check_side_outputs(Workspace *workspace, Arena *arena);

bool check_destinations(Workspace *workspace) {
    Arena arena = {0};
    DestinationChecker checker = {workspace, &arena, .paths = real_paths_create(&arena), .folders.arena = &arena};
    const char *output = workspace->project.output;
    bool is_sound = check_jobs(&checker) && (!checker.shares_folder || check_modules_differ(&checker));
    Strings folders = side_folders(workspace, &checker.paths);
    ARRAY_PUSH(&arena, folders, output);
    FOR_EACH(const char *, folder, folders)
        is_sound = is_sound && check_state_folder(&checker, *folder);
    FOR_EACH(Artifact *, artifact, workspace->artifacts)
        is_sound = is_sound && check_folder_of(&checker, (*artifact)->folder, (*artifact)->path);
    is_sound = is_sound && check_side_outputs(workspace, &arena);
    arena_free(&arena);
    return is_sound;
}

static bool is_content(const char *query, Stamp stamp) {
    return query_kind(query) == QUERY_CONTENT && stamp != STAMP_MISSING;
}

// Outputs are most of the files, so only those with the name that a path leads to are looked at. What the command
// wrote last time is no input, though it may lie in a folder that an outside compiler is given.
static void note_files_of_build(const Workspace *workspace, FileUses *uses, Strings paths,
                                bool (*is_own)(Bytes content)) {
    const State *state = &workspace->state;
    Strings names = {0};
    FOR_EACH(const char *, path, paths)
        ARRAY_PUSH(uses->arena, names, path_name(real_path(&uses->paths, *path)));
    bool *is_output = NEW_ARRAY(uses->arena, bool, state->files.count);
    FOR_EACH(const JobRecord, record, state->records)
        is_output[record->output] = is_output[record->reflection] = is_output[record->pdb] = true;
    file_uses_write(uses, in_output(workspace, NINJA_FILE));
    FOR_EACH(Artifact *, artifact, workspace->artifacts)
        file_uses_write(uses, (*artifact)->path);
    for (uint32_t i = 0; i < state->files.count; i++) {
        const TrackedFile *file = &state->files.items[i];
        bool is_named = strings_find(names, path_name(file->path)) >= 0;
        if (is_output[i] && is_named)
            file_uses_write(uses, file->path);
        else if (!is_output[i] && is_content(file->path, file->seen.stamp) &&
                 !(is_named && file_passes(file->path, is_own)))
            file_uses_read(uses, file->path);
    }
    file_uses_read(uses, MANIFEST_NAME);
    FOR_EACH(const PlanInput, input, state->plan_inputs)
        if (is_content(input->path, input->stamp))
            file_uses_read(uses, input->path);
    const Plan *plan = &workspace->plan;
    for (uint32_t job = 0; job < plan->jobs.count; job = plan_run_end(plan, job))
        file_uses_read(uses, plan->jobs.items[job].source);
}

static bool is_dxc_listing(Bytes content) {
    return text_starts_with(content.data, ";") || text_starts_with(content.data, "#if 0\n;");
}

// The state does not know what a job that is yet to run includes. Finding out takes a scan, so it is done only
// if a file could be lost.
static void note_inputs_of_due_jobs(const Workspace *workspace, FileUses *uses, Strings outputs) {
    bool may_lose_file = false;
    FOR_EACH(const char *, path, outputs)
        may_lose_file |= file_is_foreign(*path, is_dxc_listing);
    Words jobs = {0};
    for (uint32_t job = 0; may_lose_file && job < workspace->plan.jobs.count; job++)
        if (workspace_judge(workspace, job).staleness != FRESH)
            ARRAY_PUSH(uses->arena, jobs, job);
    const Strings *inputs = jobs.count ? scan_inputs(uses->arena, &workspace->plan, jobs) : NULL;
    for (uint32_t i = 0; i < jobs.count; i++)
        FOR_EACH(const char *, path, inputs[i])
            file_uses_read(uses, *path);
}

// All the jobs of a group have the same flags, so if one has no side output, the rest have none.
static bool check_side_outputs(Workspace *workspace, Arena *arena) {
    Strings paths = {0};
    ARRAY(const Job *) writers = {0};
    const JobGroup *without = NULL;
    FileUses uses = file_uses_empty(arena);
    FOR_EACH(const Job, job, workspace->plan.jobs) {
        if (job->group == without)
            continue;
        CompileOptions options = {0};
        if (settings_find(job->group->settings, "compiler"))
            compile_options_from(arena, job->source, job_settings(arena, job), &options);
        Strings outputs = options.compiler ? external_side_outputs(arena, &options) : (Strings){0};
        without = outputs.count ? NULL : job->group;
        if (outputs.count)
            external_note_command_files(&options, &uses);
        strings_append(arena, &paths, outputs);
        while (writers.count < paths.count)
            ARRAY_PUSH(arena, writers, job);
    }
    if (paths.count)
        note_files_of_build(workspace, &uses, paths, is_dxc_listing);
    note_inputs_of_due_jobs(workspace, &uses, paths);
    for (uint32_t i = 0; i < paths.count; i++) {
        const char *mistake = file_uses_write(&uses, paths.items[i]);
        if (mistake) {
            MISTAKE(workspace, MANIFEST_NAME, "the compiler of %s is told to write a file, but %s",
                    job_label(arena, writers.items[i]), mistake);
            return false;
        }
    }
    return true;
}

bool check_extra_outputs(Workspace *workspace, Strings paths, bool (*is_own)(Bytes content)) {
    FileUses uses = file_uses_empty(workspace->arena);
    note_files_of_build(workspace, &uses, paths, is_own);
    const char *own_folder = real_path(&uses.paths, in_output(workspace, STATE_FOLDER));
    FOR_EACH(const char *, path, paths) {
        const char *mistake = file_uses_write(&uses, *path), *real = real_path(&uses.paths, *path);
        if (path_below(own_folder, real))
            mistake = text_format(workspace->arena, "'%s' is among Kiln's own files; choose another file", *path);
        else if (!mistake && file_is_foreign(*path, is_own))
            mistake = text_format(
                workspace->arena,
                "Kiln did not write '%s' as such a file, and will not replace it; remove it, or choose another file",
                real);
        if (mistake) {
            MISTAKE(workspace, NULL, "%s", mistake);
            return false;
        }
    }
    return true;
}
