#include "lsp/projects.h"

#include "base/files.h"
#include "base/path.h"
#include "base/real_paths.h"
#include "platform/out_of_memory.h"

#include <stdlib.h>

enum { SAMPLE_SIZE = 64 };

void editor_start(Editor *editor) {
    *editor = (Editor){0};
    editor->root = absolute_path(&editor->arena, ".");
    session_start(&editor->session, documents_reader(&editor->documents));
}

void project_set_result(OpenProject *project, uint32_t job, Progress progress, Bytes record) {
    CheckResult *result = &project->results.items[job];
    free((void *)result->record.data);
    char *copy = record.size ? malloc(record.size) : NULL;
    if (record.size && !copy)
        platform_out_of_memory();
    *result = (CheckResult){progress, {copy ? memcpy(copy, record.data, record.size) : NULL, record.size}};
}

static void forget_results(OpenProject *project, uint32_t first, uint32_t end) {
    for (uint32_t job = first; job < end; job++)
        project_set_result(project, job, PROGRESS_NONE, (Bytes){0});
    project->change_count++;
    project->next_job = 0;
    project->are_stages_checked = false;
    project->stage_messages = (Diagnostics){0};
}

void editor_end(Editor *editor) {
    FOR_EACH(OpenProject *, each, editor->projects) {
        OpenProject *project = *each;
        forget_results(project, 0, project->results.count);
        arena_free(&project->arenas[0]);
        arena_free(&project->arenas[1]);
        arena_free(&project->notes);
        arena_free(&project->stage_notes);
        arena_free(&project->option_notes);
    }
    session_end(&editor->session);
    documents_clear(&editor->documents);
    arena_free(&editor->documents.arena);
    arena_free(&editor->job_arena);
    arena_free(&editor->arena);
}

void project_enter(Editor *editor, const OpenProject *project) {
    if (editor->entered == project)
        return;
    editor->entered = folder_enter(project->folder) ? NULL : project;
    source_cache_recheck(editor->session.sources);
}

static void add_run(OpenProject *project, JobRun run) {
    ARRAY_PUSH(project->arena, project->runs, run);
    while (project->results.count < run.end)
        ARRAY_PUSH(project->arena, project->results, (CheckResult){0});
}

uint32_t run_of_job(const OpenProject *project, uint32_t job) {
    uint32_t run = 0;
    for (uint32_t count = project->runs.count; count > 1; count -= count / 2)
        if (project->runs.items[run + count / 2].first <= job)
            run += count / 2;
    return run;
}

static void adopt_plan(Editor *editor, OpenProject *project, Arena *arena, Plan plan) {
    forget_results(project, 0, project->results.count);
    if (project->arena)
        arena_free(project->arena);
    project->arena = arena;
    project->plan = plan;
    project->files_by_path = project->readings = (Map){.arena = arena};
    project->pairings = (Pairings){0};
    memset(&project->runs, 0, sizeof project->runs);
    memset(&project->results, 0, sizeof project->results);
    memset(&project->files, 0, sizeof project->files);
    for (uint32_t first = 0; first < plan.jobs.count; first = ARRAY_LAST(project->runs).end) {
        add_run(project, (JobRun){first, .end = plan_run_end(&plan, first)});
        project_note_reading(project, first, plan.jobs.items[first].source);
    }
    // A new job may read a file that was alone, or in another project.
    FOR_EACH(Document *, document, editor->documents.list) {
        (*document)->project = NULL;
        (*document)->needs_check = true;
    }
    editor->analyzed = NULL;
}

static void plan_project(Editor *editor, OpenProject *project) {
    Arena *arena = &project->arenas[project->arena == project->arenas], *notes = &project->notes;
    project->needs_plan = project->are_options_checked = false;
    project->option_messages = (Diagnostics){0};
    if (!project->has_manifest) {
        adopt_plan(editor, project, arena, (Plan){0});
        return;
    }
    project_enter(editor, project);
    arena_reset(notes);
    Diagnostics *messages = &project->manifest_messages;
    *messages = (Diagnostics){.arena = notes};
    const Document *open = document_of_file(&editor->documents, real_name(notes, MANIFEST_NAME));
    const char *text = open ? document_source(arena, open) : NULL;
    Project loaded;
    Plan plan = {0};
    bool is_loaded = project_load(arena, (Overrides){.profile = editor->profile, .text = text}, &loaded, messages);
    if (is_loaded) {
        project->project = loaded;
        plan_make(arena, &project->project, NULL, &plan, messages);
    }
    project->inputs = (PlanInputs){0};
    ARRAY_PUSH(notes, project->inputs, loaded.manifest_input);
    FOR_EACH(const PlanInput, input, plan.inputs)
        ARRAY_PUSH(notes, project->inputs, (PlanInput){text_copy(notes, input->path), input->stamp});
    bool is_gone = !open && loaded.manifest_input.stamp == STAMP_MISSING;
    messages->list.count *= !is_gone;
    if (!is_loaded && project->arena && !is_gone) {
        arena_free(arena);
        return;
    }
    project->is_loaded = is_loaded;
    adopt_plan(editor, project, arena, plan);
    if (!messages->error_count)
        project->pairings = find_pairings(arena, &project->plan);
}

void editor_plan(Editor *editor) {
    FOR_EACH(OpenProject *, project, editor->projects)
        if ((*project)->needs_plan)
            plan_project(editor, *project);
}

OpenProject *editor_project(Editor *editor, const char *folder, bool has_manifest) {
    FOR_EACH(OpenProject *, known, editor->projects)
        if ((*known)->has_manifest == has_manifest &&
            (text_equal((*known)->folder, folder) || is_same_file((*known)->folder, folder)))
            return *known;
    OpenProject *project = NEW(&editor->arena, OpenProject);
    *project = (OpenProject){text_copy(&editor->arena, folder), .has_manifest = has_manifest};
    ARRAY_PUSH(&editor->arena, editor->projects, project);
    plan_project(editor, project);
    return project;
}

KnownFile *project_file(OpenProject *project, const char *path) {
    KnownFile *file = map_get(&project->files_by_path, bytes_of(path));
    if (file)
        return file;
    Arena *arena = project->arena, scratch = {0};
    const char *real = real_name(&scratch, path_join(&scratch, project->folder, path));
    MapEntry *entry = map_entry(&project->files_by_path, bytes_of(path_key(&scratch, real)));
    if (!entry->value) {
        const char *below = path_below(project->folder, path);
        KnownFile added = {text_copy(arena, real), text_copy(arena, below ? below : path),
                           .stamp = file_stamp_before_reading(path_join(&scratch, project->folder, path))};
        ARRAY_PUSH(arena, project->files, entry->value = arena_copy(arena, &added, sizeof added));
    }
    file = entry->value;
    arena_free(&scratch);
    return map_entry(&project->files_by_path, bytes_of(path))->value = file;
}

const char *file_uri(Arena *arena, const Editor *editor, const OpenProject *project, const KnownFile *file) {
    const Document *document = document_of_file(&editor->documents, file->real);
    if (document)
        return document->uri;
    const char *below = path_below(real_name(arena, project->folder), file->real);
    return uri_of_path(arena, below ? path_join(arena, project->folder, below) : file->real);
}

void project_note_reading(OpenProject *project, uint32_t job, const char *path) {
    KnownFile *file = project_file(project, path);
    uintptr_t key[] = {(uintptr_t)file, run_of_job(project, job)};
    MapEntry *entry = map_entry(&project->readings, BYTES_OF(key));
    if (!entry->value)
        ARRAY_PUSH(project->arena, file->readers, (FileReader){(uint32_t)key[1], job});
    entry->value = file;
}

bool run_is_live(const Editor *editor, const OpenProject *project, const JobRun *run) {
    if (!run->lone)
        return project->plan.jobs.items[run->first].group->language <= KILN_LANGUAGE_GLSL &&
               project->plan.jobs.items[run->first].group->language;
    const Document *document = document_of_file(&editor->documents, run->lone->real);
    return document && document->project == project && document->job == run->first;
}

// The step is odd, so that it meets both values of the last option.
bool is_sampled(const JobRun *run, uint32_t job) {
    return (job - run->first) % ((run->end - run->first - 1) / SAMPLE_SIZE * 2 + 1) == 0 || job + 1 == run->end;
}

uint32_t project_add_lone_job(Editor *editor, OpenProject *project, const Document *document) {
    Arena *arena = project->arena;
    const KnownFile *file = project_file(project, document->path);
    FOR_EACH(const JobRun, run, project->runs)
        if (run->lone == file && project->plan.jobs.items[run->first].group->language == document->language)
            return run->first;
    JobGroup *group = NEW(arena, JobGroup);
    *group = (JobGroup){.shader = "", .target = target_find("vulkan1.2"), .language = document->language};
    const Section *shader = &(Section){SECTION_SHADER, .name = ""};
    Targets targets = project->is_loaded ? project_targets(arena, &project->project, shader) : (Targets){0};
    if (targets.count) {
        Recipe recipe = project_recipe(arena, &project->project, shader, group->target = targets.items[0]);
        group->settings = recipe_settings(arena, &recipe, document->language);
        FOR_EACH(const ShaderOption, option, recipe.options)
            define_option(arena, &group->settings, option, option->values.items[0]);
        if (!first_target(group->target)->command)
            ARRAY_PUSH(arena, group->settings, compile_setting("target", first_target(group->target)->name));
    } else {
        settings_append(arena, &group->settings, editor->lone_settings);
    }
    ARRAY_PUSH(arena, group->settings,
               compile_setting("language", document->language == KILN_LANGUAGE_GLSL ? "glsl" : "hlsl"));
    const char *below = path_below(project->folder, document->path);
    Job job = {group, text_copy(arena, below ? below : document->path), "main",
               .stage = stage_from_path(document->path)};
    job.states_stage = !job.stage && document->language == KILN_LANGUAGE_HLSL;
    job.stage = job.states_stage ? KILN_STAGE_LIBRARY : job.stage;
    // A file whose name shows no stage may be a header, in which these are no mistakes.
    static const char *const for_sources[] = {"pragma-once-outside-header", "unused-const-variable", "unused-function"};
    for (size_t i = 0; job.states_stage && i < COUNT_OF(for_sources); i++)
        ARRAY_PUSH(arena, group->settings, compile_setting("disable_warning", for_sources[i]));
    uint32_t index = project->plan.jobs.count;
    ARRAY_PUSH(arena, project->plan.jobs, job);
    add_run(project, (JobRun){index, index + 1, .lone = file});
    project_note_reading(project, index, job.source);
    return index;
}

// After a change on the disk, the readers may include other files too. After an edit they are compiled in any case.
static void note_change(Editor *editor, OpenProject *project, const KnownFile *file, bool needs_scan) {
    FOR_EACH(const FileReader, reader, file->readers) {
        JobRun *run = &project->runs.items[reader->run];
        run->is_scanned &= !needs_scan;
        forget_results(project, run->first, run->end);
    }
    FOR_EACH(Document *, document, editor->documents.list)
        (*document)->needs_check |= (*document)->project == project && (*document)->job != NO_JOB &&
                                    !project->results.items[(*document)->job].progress;
    editor->analyzed = NULL;
}

void editor_note_change(Editor *editor, const char *real) {
    FOR_EACH(OpenProject *, project, editor->projects) {
        const KnownFile *file = project_file(*project, real);
        note_change(editor, *project, file, false);
        (*project)->needs_plan |= (*project)->has_manifest && file == project_file(*project, MANIFEST_NAME);
    }
}

static bool poll_project(Editor *editor, OpenProject *project) {
    bool has_changed = false;
    if (!is_folder(project->folder))
        return false;
    editor->entered = NULL; // the folder may have been replaced
    project_enter(editor, project);
    FOR_EACH(const PlanInput, input, project->inputs)
        project->needs_plan |= query_stamp(input->path) != input->stamp;
    FOR_EACH(KnownFile *, each, project->files) {
        KnownFile *file = *each;
        if (!file->readers.count || file_stamp(file->path) == file->stamp)
            continue;
        file->stamp = file_stamp_before_reading(file->path);
        Arena scratch = {0};
        project->needs_plan |= !text_equal(real_name(&scratch, file->path), file->real);
        arena_free(&scratch);
        if (!document_of_file(&editor->documents, file->real))
            note_change(editor, project, file, true);
        project->are_options_checked = false;
        has_changed = true;
    }
    return has_changed || project->needs_plan;
}

bool editor_poll(Editor *editor) {
    bool has_changed = false;
    FOR_EACH(OpenProject *, project, editor->projects)
        has_changed |= poll_project(editor, *project);
    return has_changed;
}
