#include "lsp/job_choice.h"

#include "base/files.h"
#include "base/path.h"

enum { MOST_LISTED_JOBS = 256 };

const char *choice_label(Arena *arena, const Job *job) {
    return text_format(arena, "%s%s%s", job->group->shader, *job->group->shader ? ": " : "", job_label(arena, job));
}

static bool has_manifest(Arena *arena, const Editor *editor, const char *folder) {
    const char *path = path_join(arena, folder, MANIFEST_NAME);
    return file_exists(path) || document_of_file(&editor->documents, real_name(arena, path));
}

const char *manifest_folder_for(Arena *arena, const Editor *editor, const Document *document) {
    for (const char *folder = document->path; !path_is_top(folder);)
        if (has_manifest(arena, editor, folder = path_folder(arena, folder)))
            return folder;
    return has_manifest(arena, editor, editor->root) ? editor->root : NULL;
}

static bool still_reads(Editor *editor, OpenProject *project, uint32_t job, const KnownFile *file) {
    const JobRun *run = &project->runs.items[run_of_job(project, job)];
    if (run->lone == file || !run_is_live(editor, project, run))
        return false;
    const Compilation *compilation = check_job(editor, project, job, DEPTH_DIRECTIVES).compilation;
    return compilation && job_reads(project, compilation, file);
}

static uint32_t picked_job(Editor *editor, Arena *arena, OpenProject *project, const Document *document) {
    const char *wanted = buffer_text(&document->wanted_job);
    FOR_EACH(const JobRun, run, project->runs) {
        if (!strstr(wanted, project->plan.jobs.items[run->first].source))
            continue;
        for (uint32_t job = run->first; job < run->end; job++)
            if (text_equal(choice_label(arena, &project->plan.jobs.items[job]), wanted))
                return still_reads(editor, project, job, project_file(project, document->path)) ? job : NO_JOB;
    }
    return NO_JOB;
}

static uint32_t find_reader(Editor *editor, Arena *arena, OpenProject *project, const Document *document) {
    const KnownFile *file = project_file(project, document->path);
    uint32_t picked = picked_job(editor, arena, project, document);
    if (picked != NO_JOB)
        return picked;
    FOR_EACH(const JobRun, run, project->runs)
        if (!run->lone && run_is_live(editor, project, run) &&
            project_file(project, project->plan.jobs.items[run->first].source) == file)
            return run->first;
    FOR_EACH(Document *const, other, editor->documents.list)
        if ((*other)->project == project && (*other)->job != NO_JOB &&
            still_reads(editor, project, (*other)->job, file))
            return (*other)->job;
    for (uint32_t tried = 0, run = 0;; run++) {
        for (; tried < file->readers.count; tried++)
            if (still_reads(editor, project, file->readers.items[tried].job, file))
                return file->readers.items[tried].job;
        if (run == project->runs.count)
            return NO_JOB;
        scan_run(editor, project, &project->runs.items[run]);
    }
}

void choose_job(Editor *editor, Arena *arena, Document *document) {
    const char *folder = manifest_folder_for(arena, editor, document);
    OpenProject *nearest = editor_project(editor, folder ? folder : editor->root, folder != NULL), *project = nearest;
    document->project = NULL;
    source_cache_recheck(editor->session.sources);
    uint32_t job = document->is_manifest ? NO_JOB : find_reader(editor, arena, project, document);
    for (uint32_t i = 0; i < editor->projects.count && job == NO_JOB && !document->is_manifest; i++)
        if ((project = editor->projects.items[i]) != nearest)
            job = find_reader(editor, arena, project, document);
    document->project = job == NO_JOB ? nearest : project;
    document->job = job == NO_JOB && document->language ? project_add_lone_job(editor, nearest, document) : job;
}

static uint32_t difference_count(const Job *a, const Job *b) {
    uint32_t count = 0;
    ShaderOptions options = a->group->options;
    for (uint32_t i = 0; i < options.count; i++) {
        const char *other = job_option_value(b, options.items[i].name);
        count += !text_equal(permutation_value(options, a->permutation, i),
                             *other ? other : options.items[i].values.items[0]);
    }
    return count + (a->stage != b->stage || !text_equal(a->entry, b->entry));
}

Words job_choices(Editor *editor, Arena *arena, const Document *document) {
    OpenProject *project = document->project;
    const KnownFile *file = project_file(project, document->path);
    source_cache_recheck(editor->session.sources);
    FOR_EACH(JobRun, run, project->runs)
        scan_run(editor, project, run);
    Words choices = {0};
    uint32_t total = 0, own_run = run_of_job(project, document->job);
    FOR_EACH(const FileReader, reader, file->readers)
        total += project->runs.items[reader->run].end - project->runs.items[reader->run].first;
    const Job *jobs = project->plan.jobs.items;
    for (uint32_t i = 0; i < file->readers.count; i++) {
        FileReader reader = file->readers.items[i];
        const JobRun *run = &project->runs.items[reader.run];
        for (uint32_t job = run->first; job < run->end; job++) {
            bool is_near =
                reader.run == own_run ? difference_count(&jobs[job], &jobs[document->job]) <= 1 : job == reader.job;
            if (job == document->job ||
                ((total <= MOST_LISTED_JOBS || is_near) && still_reads(editor, project, job, file)))
                ARRAY_PUSH(arena, choices, job);
        }
    }
    return choices;
}
