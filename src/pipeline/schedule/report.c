#include "pipeline/schedule/report.h"
#include "platform/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { PROGRESS_INTERVAL_NANOSECONDS = 50 * 1000 * 1000, PROGRESS_PATH_WIDTH = 50, SLOWEST_SHOWN = 10 };

// A diagnostic with its notes.
struct Message {
    const char *text;
    uint32_t first_job, position; // the earliest job that has it, and where among that job's diagnostics
    uint32_t job_count, latest_job;
    bool is_error;
};

// Consecutive outcomes for one source.
struct SourceTime {
    const char *source;
    uint64_t nanoseconds;
    uint32_t job_count;
};

static const char *reason_text(Arena *arena, Verdict verdict) {
    bool is_gone = verdict.file && hash_equal(verdict.file->seen.hash, (Hash){0});
    switch (verdict.staleness) {
    case FRESH: return "not all of its inputs are known, so it always runs";
    case STALE_NEW: return "it has not been built";
    case STALE_FAILED: return "its last build did not succeed";
    case STALE_SETTINGS: return "its settings changed";
    case STALE_KILN: return "Kiln changed";
    case STALE_INPUT: return text_format(arena, is_gone ? "%s is gone" : "%s changed", verdict.file->path);
    default: return text_format(arena, "its output %s was %s", verdict.file->path, is_gone ? "deleted" : "overwritten");
    }
}

void print_reason(const Job *job, Verdict verdict, bool as_json) {
    Arena arena = {0};
    if (as_json)
        event_print(event_stale(&arena, job, reason_text(&arena, verdict)));
    else
        printf("%s: %s\n", job_label(&arena, job), reason_text(&arena, verdict));
    arena_free(&arena);
}

BuildReport report_create(Arena *arena, const Plan *plan, const char *shown_folder, uint32_t due_count) {
    return (BuildReport){
        arena, plan, shown_folder, due_count, .shows_progress = platform_is_terminal(2), .message_index.arena = arena};
}

static void add_message(BuildReport *report, Bytes text, Message met) {
    MapEntry *entry = map_entry(&report->message_index, text);
    Message *message = entry->value;
    if (!message) {
        met.text = entry->key;
        entry->value = arena_copy(report->arena, &met, sizeof met);
        ARRAY_PUSH(report->arena, report->messages, entry->value);
        return;
    }
    message->job_count += message->latest_job != met.first_job;
    message->latest_job = met.first_job;
    if (met.first_job < message->first_job) {
        message->first_job = met.first_job;
        message->position = met.position;
    }
}

static void add_messages(BuildReport *report, Arena *scratch, uint32_t job, const Diagnostics *diagnostics) {
    const KilnDiagnostic *list = diagnostics->list.items;
    for (uint32_t first = 0, end = 0; first < diagnostics->list.count; first = end) {
        Buffer text = {.arena = scratch};
        do
            diagnostic_format_for_display(&text, &list[end++], report->shown_folder);
        while (end < diagnostics->list.count && list[end].severity == KILN_SEVERITY_NOTE);
        add_message(report, buffer_bytes(&text),
                    (Message){NULL, job, first, 1, job, list[first].severity >= KILN_SEVERITY_ERROR});
    }
}

static void show_progress(BuildReport *report, const char *source) {
    uint64_t now = uv_hrtime();
    if (!report->shows_progress || now - report->progress_shown_at < PROGRESS_INTERVAL_NANOSECONDS)
        return;
    report->progress_shown_at = now;
    size_t length = strlen(source);
    fprintf(stderr, "\r[%u/%u] %s%s\033[K", report->finished_count, report->due_count,
            report->failed_count ? "(with errors) " : "", source + length - MIN(length, (size_t)PROGRESS_PATH_WIDTH));
}

void report_outcome(BuildReport *report, Arena *scratch, uint32_t job, const Outcome *outcome) {
    const char *source = report->plan->jobs.items[job].source;
    report->finished_count++;
    report->failed_count += !outcome->succeeded;
    report->work_counts[outcome->work] += outcome->succeeded;
    report->known_module_count += outcome->module_was_known;
    if (!report->times.count || ARRAY_LAST(report->times).source != source)
        ARRAY_PUSH(report->arena, report->times, (SourceTime){.source = source});
    ARRAY_LAST(report->times).nanoseconds += outcome->nanoseconds;
    ARRAY_LAST(report->times).job_count++;
    if (report->prints_json) {
        event_print(event_outcome(scratch, &report->plan->jobs.items[job], outcome));
        return;
    }
    add_messages(report, scratch, job, &outcome->diagnostics);
    show_progress(report, source);
}

static int compare_messages(const void *a, const void *b) {
    const Message *first = *(Message *const *)a, *second = *(Message *const *)b;
    if (first->first_job != second->first_job)
        return first->first_job < second->first_job ? -1 : 1;
    return (first->position > second->position) - (first->position < second->position);
}

// Names the job that showed the messages just printed.
static void print_origin(const BuildReport *report, const Message *message, bool repeats) {
    Arena *arena = report->arena;
    const Job *job = &report->plan->jobs.items[message->first_job];
    if (message->job_count > 1)
        fprintf(stderr, "  in %u jobs, such as %s\n", message->job_count, job_label(arena, job));
    else
        fprintf(stderr, "  in %s\n", job_label(arena, job));
    if (!repeats)
        return;
    const char *folder = report->shown_folder;
    if (text_equal(folder, "."))
        fprintf(stderr, "  to repeat it: %s\n", job_command(arena, job));
    else
        fprintf(stderr, "  to repeat it: (cd %s && %s)\n", shell_command(arena, (Strings){&folder, 1, 0}),
                job_command(arena, job));
}

void report_diagnostics(BuildReport *report) {
    if (report->progress_shown_at)
        fputs("\r\033[K", stderr);
    Message **messages = report->messages.items;
    uint32_t count = report->messages.count;
    if (count)
        qsort(messages, count, sizeof *messages, compare_messages);
    bool has_error = false;
    for (uint32_t i = 0; i < count; i++) {
        fputs(messages[i]->text, stderr);
        has_error |= messages[i]->is_error;
        bool is_jobs_last = i + 1 == count || messages[i + 1]->first_job != messages[i]->first_job;
        if (is_jobs_last || messages[i + 1]->job_count != messages[i]->job_count)
            print_origin(report, messages[i], is_jobs_last && has_error);
        has_error &= !is_jobs_last;
    }
}

void report_summary(const BuildReport *report, uint32_t job_count, uint64_t nanoseconds) {
    const struct {
        uint32_t count;
        const char *what;
    } parts[] = {{report->work_counts[WORK_COMPILED], "compiled"},
                 {report->work_counts[WORK_SHARED], "equal to another"},
                 {report->work_counts[WORK_CACHED], "from the cache"},
                 {report->work_counts[WORK_FETCHED], "from the shared cache"},
                 {report->work_counts[WORK_FARMED], "from the farm"},
                 {job_count - report->due_count, "up to date"},
                 {report->failed_count, "failed"},
                 {report->due_count - report->finished_count, "not run"}};
    printf("kiln: %u job%s", job_count, job_count == 1 ? "" : "s");
    const char *separator = ":";
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].count) {
            printf("%s %u %s", separator, parts[i].count, parts[i].what);
            separator = ",";
        }
    }
    if (report->uploaded_count)
        printf("; %u uploaded", report->uploaded_count);
    printf(" (%.2f s)\n", (double)nanoseconds / 1e9);
}

static int compare_sources(const void *a, const void *b) {
    return strcmp(((const SourceTime *)a)->source, ((const SourceTime *)b)->source);
}

static int compare_slowest_first(const void *a, const void *b) {
    uint64_t first = ((const SourceTime *)a)->nanoseconds, second = ((const SourceTime *)b)->nanoseconds;
    return (first < second) - (first > second);
}

static void sort_times(BuildReport *report) {
    SourceTime *times = report->times.items;
    qsort(times, report->times.count, sizeof *times, compare_sources);
    uint32_t last = 0;
    for (uint32_t i = 1; i < report->times.count; i++) {
        if (compare_sources(&times[last], &times[i]) != 0) {
            times[++last] = times[i];
            continue;
        }
        times[last].nanoseconds += times[i].nanoseconds;
        times[last].job_count += times[i].job_count;
    }
    report->times.count = last + 1;
    qsort(times, report->times.count, sizeof *times, compare_slowest_first);
}

void report_statistics(BuildReport *report) {
    if (!report->times.count)
        return;
    sort_times(report);
    puts("Slowest sources:");
    for (uint32_t i = 0; i < MIN(report->times.count, (uint32_t)SLOWEST_SHOWN); i++) {
        const SourceTime *time = &report->times.items[i];
        printf("%10.1f ms  %s (%u job%s)\n", (double)time->nanoseconds / 1e6, time->source, time->job_count,
               time->job_count == 1 ? "" : "s");
    }
    printf("Work saved, of %u jobs run:\n"
           "%10u  not compiled, as an equal permutation was\n"
           "%10u  taken from the cache\n"
           "%10u  not validated or optimised, as an equal module was\n",
           report->finished_count, report->work_counts[WORK_SHARED],
           report->work_counts[WORK_CACHED] + report->work_counts[WORK_FETCHED], report->known_module_count);
}
