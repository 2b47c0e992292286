// Which jobs are compiled behind the user's typing, and the checks between their stages.
#pragma once

#include "lsp/worker.h"

// Gives an idle worker the next job: those in which documents are shown, and then all others that read them. Until
// `is_settled`, only those for which there is nothing to show yet. Returns false if it has nothing to do.
bool send_next_job(CheckWorker *worker, Arena *scratch, bool is_settled);
// Marks the runs that open documents concern.
void mark_wanted_runs(Editor *editor, OpenProject *project);
// Scans for a few milliseconds, to learn which sources include what. Returns false if nothing was left to scan.
bool scan_some_runs(Editor *editor);
// Once all wanted jobs are compiled.
void check_stages(Editor *editor, Arena *scratch);
// Finds the options that make no difference, by the sources as they are saved.
void check_open_manifests(Editor *editor, Arena *scratch);
