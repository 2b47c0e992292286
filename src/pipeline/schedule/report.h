// What a build tells its user: progress, diagnostics, reasons and figures.
#pragma once

#include "pipeline/schedule/events.h"

typedef struct Message Message;
typedef struct SourceTime SourceTime;

typedef struct BuildReport {
    Arena *arena;
    const Plan *plan;
    const char *shown_folder; // the manifest's, as the user named it
    uint32_t due_count;       // of the jobs that this build runs
    bool shows_progress;
    bool prints_json; // each outcome is printed as an event, and its diagnostics are not kept

    uint32_t finished_count, failed_count, known_module_count, uploaded_count;
    uint32_t work_counts[WORK_COUNT]; // of the jobs that succeeded
    uint64_t progress_shown_at;
    Map message_index;
    ARRAY(Message *) messages;
    ARRAY(SourceTime) times;
} BuildReport;

// Says why the job runs.
void print_reason(const Job *job, Verdict verdict, bool as_json);

// It shows progress if the standard error is a terminal.
BuildReport report_create(Arena *arena, const Plan *plan, const char *shown_folder, uint32_t due_count);
void report_outcome(BuildReport *report, Arena *scratch, uint32_t job, const Outcome *outcome);

// Prints each distinct diagnostic once, in the plan's order, with how many jobs have it and one that shows it.
void report_diagnostics(BuildReport *report);
void report_summary(const BuildReport *report, uint32_t job_count, uint64_t nanoseconds);
void report_statistics(BuildReport *report);
