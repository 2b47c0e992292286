#include "lsp/background.h"

#include "bundle/reflection_encode.h"
#include "interface/checks.h"
#include "pipeline/options/option_checks.h"

enum { SCAN_NANOSECONDS = 3 * 1000 * 1000 };

static JobRun *run_with(OpenProject *project, uint32_t first, Words jobs) {
    return &project->runs.items[run_of_job(project, jobs.count ? jobs.items[0] : first)];
}

void mark_wanted_runs(Editor *editor, OpenProject *project) {
    Arena scratch = {0};
    bool *reads_open = NEW_ARRAY(&scratch, bool, project->runs.count),
         *wanted = NEW_ARRAY(&scratch, bool, project->runs.count);
    FOR_EACH(Document *const, document, editor->documents.list) {
        const KnownFile *file = project_file(project, (*document)->path);
        FOR_EACH(const FileReader, reader, file->readers)
            wanted[reader->run] = reads_open[reader->run] = true;
    }
    FOR_EACH(const Pairing, pairing, project->pairings) {
        JobRun *runs = project->runs.items, *a = run_with(project, pairing->first, pairing->firsts),
               *b = run_with(project, pairing->second, pairing->seconds);
        a->is_paired = b->is_paired = true;
        wanted[a - runs] |= reads_open[b - runs];
        wanted[b - runs] |= reads_open[a - runs];
    }
    for (uint32_t i = 0; i < project->runs.count; i++) {
        JobRun *run = &project->runs.items[i];
        bool is_wanted = wanted[i] && run_is_live(editor, project, run);
        if (is_wanted != run->is_wanted) {
            project->next_job = MIN(project->next_job, run->first);
            project->are_stages_checked = false;
        }
        run->is_wanted = is_wanted;
    }
    arena_free(&scratch);
}

static bool send_job(CheckWorker *worker, Arena *scratch, OpenProject *project, uint32_t job) {
    if (project->results.items[job].progress == PROGRESS_COMPILED)
        return false;
    check_worker_send(worker, scratch, project, job, project->runs.items[run_of_job(project, job)].is_paired);
    return worker->task.project != NULL;
}

bool send_next_job(CheckWorker *worker, Arena *scratch, bool is_settled) {
    Editor *editor = worker->editor;
    if (worker->task.project)
        return true;
    FOR_EACH(OpenProject *, project, editor->projects)
        mark_wanted_runs(editor, *project);
    FOR_EACH(Document *const, each, editor->documents.list) {
        const Document *document = *each;
        if (document->project && document->job != NO_JOB && !document->needs_check &&
            (is_settled || !document->project->results.items[document->job].progress) &&
            send_job(worker, scratch, document->project, document->job))
            return true;
    }
    for (uint32_t i = 0; i < editor->projects.count && is_settled; i++) {
        OpenProject *project = editor->projects.items[i];
        while (project->next_job < project->results.count) {
            const JobRun *run = &project->runs.items[run_of_job(project, project->next_job)];
            if (run->is_wanted && !run->lone && send_job(worker, scratch, project, project->next_job))
                return true;
            project->next_job = run->is_wanted ? project->next_job + 1 : run->end;
        }
    }
    return false;
}

bool scan_some_runs(Editor *editor) {
    uint64_t start = 0;
    FOR_EACH(OpenProject *, project, editor->projects) {
        FOR_EACH(JobRun, run, (*project)->runs) {
            if (run->is_scanned)
                continue;
            if (!start) {
                source_cache_recheck(editor->session.sources);
                start = uv_hrtime();
            }
            scan_run(editor, *project, run);
            if (uv_hrtime() - start > SCAN_NANOSECONDS)
                return true;
        }
    }
    return start != 0;
}

typedef struct StageChecks {
    Arena *arena;
    OpenProject *project;
    SourceReader reader;
    InterfaceChecker checker;
    Map tried;      // most permutations have equal interfaces
    Strings *files; // for each run
} StageChecks;

static ReflectedJob reflected(StageChecks *checks, uint32_t job, JobReport report, PairingKind kind) {
    OpenProject *project = checks->project;
    return (ReflectedJob){.job = &project->plan.jobs.items[job],
                          .reflection = reflection_decode(checks->arena, bytes_copy(checks->arena, report.reflection)),
                          .files = checks->files[run_of_job(project, job)],
                          .output = kind == PAIRING_NEIGHBOURS && report.container.size
                                        ? bytes_copy(checks->arena, report.container)
                                        : (Bytes){0},
                          .reader = &checks->reader};
}

static void check_pair(StageChecks *checks, PairingKind kind, uint32_t first, uint32_t second) {
    const CheckResult *results = checks->project->results.items;
    JobReport a = take_job_report(checks->arena, results[first].record),
              b = take_job_report(checks->arena, results[second].record);
    if (!a.reflection.size || !b.reflection.size)
        return;
    Hash key[] = {hash_bytes(results[first].record),
                  hash_bytes(results[second].record),
                  {run_of_job(checks->project, second), kind}};
    MapEntry *tried = map_entry(&checks->tried, BYTES_OF(key));
    if (tried->value)
        return;
    tried->value = checks;
    ReflectedJob one = reflected(checks, first, a, kind), other = reflected(checks, second, b, kind);
    if (one.reflection && other.reflection)
        check_paired_jobs(&checks->checker, kind, &one, &other);
}

static void check_project_stages(Editor *editor, Arena *arena, OpenProject *project) {
    project->are_stages_checked = true;
    arena_reset(&project->stage_notes);
    project->stage_messages = (Diagnostics){.arena = &project->stage_notes};
    StageChecks checks = {arena,
                          project,
                          editor->session.reader,
                          checker_create(arena, &project->stage_messages),
                          {.arena = arena},
                          NEW_ARRAY(arena, Strings, project->runs.count)};
    project_enter(editor, project);
    FOR_EACH(KnownFile *, file, project->files)
        FOR_EACH(const FileReader, reader, (*file)->readers)
            ARRAY_PUSH(arena, checks.files[reader->run], (*file)->path);
    FOR_EACH(const Pairing, pairing, project->pairings) {
        if (!run_with(project, pairing->first, pairing->firsts)->is_wanted ||
            !run_with(project, pairing->second, pairing->seconds)->is_wanted)
            continue;
        for (uint32_t i = 0; i < pairing->count; i++)
            check_pair(&checks, pairing->kind, pairing->first + i, pairing->second + i);
        FOR_EACH(const uint32_t, first, pairing->firsts)
            FOR_EACH(const uint32_t, second, pairing->seconds)
                check_pair(&checks, pairing->kind, *first, *second);
    }
}

void check_stages(Editor *editor, Arena *scratch) {
    FOR_EACH(OpenProject *, project, editor->projects)
        if (!(*project)->are_stages_checked && (*project)->pairings.count)
            check_project_stages(editor, scratch, *project);
}

void check_open_manifests(Editor *editor, Arena *scratch) {
    FOR_EACH(Document *const, document, editor->documents.list) {
        OpenProject *project = (*document)->project;
        if (!(*document)->is_manifest || !project || project->are_options_checked || !project->is_loaded ||
            project->manifest_messages.error_count)
            continue;
        project->are_options_checked = true;
        arena_reset(&project->option_notes);
        project->option_messages = (Diagnostics){.arena = &project->option_notes};
        project_enter(editor, project);
        check_options_afresh(scratch, &project->project, &project->plan, &project->option_messages);
    }
}
