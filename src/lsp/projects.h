// What the server knows of each manifest: its jobs, the files that they read, and what came of checking them.
#pragma once

#include "compile/compilation.h"
#include "lsp/documents.h"
#include "pipeline/finish/pairings.h"

typedef struct FileReader {
    uint32_t run;
    uint32_t job; // one of the run's that reads the file
} FileReader;

// A file's readers are only ever added to, so some may have stopped reading it.
typedef struct KnownFile {
    const char *real;
    const char *path; // as the first job spelled it
    Stamp stamp;
    ARRAY(FileReader) readers;
} KnownFile;

// The jobs of one shader, source and target.
typedef struct JobRun {
    uint32_t first, end;
    bool is_scanned;       // the files have it among their readers
    bool is_wanted;        // it reads an open file, or is paired with one that does
    bool is_paired;        // with another stage or target
    const KnownFile *lone; // for a file that no manifest builds, and that is checked by itself while it is open
} JobRun;

typedef enum Progress { PROGRESS_NONE, PROGRESS_CHECKED, PROGRESS_COMPILED } Progress;

typedef struct CheckResult {
    Progress progress;
    Bytes record; // from malloc: a JobReport
} CheckResult;

typedef struct OpenProject {
    const char *folder; // as the editor spells it
    bool has_manifest;
    Arena *arena; // all below, up to the next plan
    Project project;
    Plan plan;
    Pairings pairings;
    ARRAY(JobRun) runs;
    ARRAY(CheckResult) results; // one for each job
    ARRAY(KnownFile *) files;
    Map files_by_path, readings;
    PlanInputs inputs;             // of the latest try at a plan, in `notes`
    Diagnostics manifest_messages; // of that try, in `notes`
    Diagnostics stage_messages;    // in `stage_notes`
    Diagnostics option_messages;   // in `option_notes`
    Arena arenas[2], notes, stage_notes, option_notes;
    bool is_loaded, needs_plan, are_stages_checked, are_options_checked;
    uint32_t change_count; // results that were asked for before a change are stale
    uint32_t next_job;     // all wanted jobs before it are compiled
} OpenProject;

typedef struct Editor {
    Arena arena;
    Documents documents;
    ARRAY(OpenProject *) projects;
    const char *root;    // the folder that the editor has open
    const char *profile; // may be NULL
    Settings lone_settings;
    Session session;
    Arena job_arena;
    const OpenProject *entered; // its folder is the working folder
    const Document *analyzed;   // the session's latest job is this one's, and is up to date
} Editor;

void editor_start(Editor *editor);
void editor_end(Editor *editor);

// The one whose manifest is in the folder.
OpenProject *editor_project(Editor *editor, const char *folder, bool has_manifest);
// Makes its folder the working folder.
void project_enter(Editor *editor, const OpenProject *project);
// Plans each project that needs it. One whose manifest cannot be read keeps its last plan.
void editor_plan(Editor *editor);
// Forgets what depends on the file's content.
void editor_note_change(Editor *editor, const char *real);
// Looks for changes on the disk, and returns whether there were any.
bool editor_poll(Editor *editor);

KnownFile *project_file(OpenProject *project, const char *path);
const char *file_uri(Arena *arena, const Editor *editor, const OpenProject *project, const KnownFile *file);
uint32_t run_of_job(const OpenProject *project, uint32_t job);
// False for a lone file that is closed, and for languages other than HLSL and GLSL.
bool run_is_live(const Editor *editor, const OpenProject *project, const JobRun *run);
// Includes are found from a sample of a long run.
bool is_sampled(const JobRun *run, uint32_t job);
void project_note_reading(OpenProject *project, uint32_t job, const char *path);
// Adds a job that only checks the document.
uint32_t project_add_lone_job(Editor *editor, OpenProject *project, const Document *document);
// An empty record forgets the result.
void project_set_result(OpenProject *project, uint32_t job, Progress progress, Bytes record);
