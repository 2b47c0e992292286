// Runs a project's jobs as an editor needs them: by Kiln's own front ends, and with no output.
#pragma once

#include "base/record.h"
#include "lsp/projects.h"

// They name no other program.
Settings editor_settings(Arena *arena, const Job *job);
// NULL if the settings are wrong, which the plan has reported.
Compilation *editor_compilation(Arena *arena, Session *session, const char *source, Settings settings);

typedef enum JobDepth { DEPTH_DIRECTIVES, DEPTH_NAMES } JobDepth;

typedef struct CheckedJob {
    Compilation *compilation;      // NULL if the settings are wrong
    const struct Program *program; // may be NULL
} CheckedJob;

// These use the editor's session, and end the results of its earlier job. The caller has its cache rechecked.
Compilation *start_job(Editor *editor, OpenProject *project, uint32_t job);
// Also notes what the job reads.
CheckedJob check_job(Editor *editor, OpenProject *project, uint32_t job, JobDepth depth);
void scan_run(Editor *editor, OpenProject *project, JobRun *run);
bool job_reads(OpenProject *project, const Compilation *compilation, const KnownFile *file);

// The paths whose change would change the result.
Strings paths_read(const Compilation *compilation);

// What is kept of a job.
typedef struct JobReport {
    Diagnostics diagnostics;
    Bytes reflection; // as bundles store it; may be empty
    Bytes container;  // of DXIL; may be empty
} JobReport;

// Compiles the job to its end.
JobReport compile_job(Compilation *compilation);
void put_job_report(Buffer *record, const JobReport *report);
JobReport take_job_report(Arena *arena, Bytes record);
void keep_messages(OpenProject *project, uint32_t job, Progress progress, Diagnostics diagnostics);
