#include "lsp/publishing.h"

#include "base/pointer_map.h"
#include "base/source_range.h"
#include "compile/disk.h"
#include "lsp/connection.h"
#include "lsp/job_subsets.h"

enum { PROTOCOL_ERROR = 1, PROTOCOL_WARNING = 2, MOST_PER_FILE = 500 };

// One message, from any number of jobs.
typedef struct Finding {
    OpenProject *project;
    const KnownFile *file;
    KilnDiagnostic diagnostic;
    const KilnDiagnostic *notes;
    uint32_t note_count;
    Words jobs; // none for the manifest's messages, and for those about stages
} Finding;

typedef struct FileFindings {
    const char *uri;
    ARRAY(Finding *) list;
} FileFindings;

typedef struct Merger {
    Editor *editor;
    Arena *arena;
    Map findings, by_uri;
    ARRAY(FileFindings *) files;
    PointerMap uris, lines, checked_jobs; // each by KnownFile
} Merger;

static const char *uri_of(Merger *merger, const OpenProject *project, const KnownFile *file) {
    if (!pointer_map_get(&merger->uris, file))
        pointer_map_set(&merger->uris, file, (void *)file_uri(merger->arena, merger->editor, project, file));
    return pointer_map_get(&merger->uris, file);
}

static FileFindings *findings_for(Merger *merger, const char *uri) {
    MapEntry *entry = map_entry(&merger->by_uri, bytes_of(uri));
    if (!entry->value)
        ARRAY_PUSH(merger->arena, merger->files,
                   entry->value = arena_copy(merger->arena, &(FileFindings){.uri = uri}, sizeof(FileFindings)));
    return entry->value;
}

static void add_finding(Merger *merger, Finding finding, uint32_t job) {
    Arena *arena = merger->arena;
    KilnLocation place = finding.diagnostic.location;
    const char *key =
        text_format(arena, "%s:%u:%u %s", finding.file->real, place.line, place.column, finding.diagnostic.message);
    MapEntry *entry = map_entry(&merger->findings, bytes_of(key));
    if (!entry->value) {
        FileFindings *file = findings_for(merger, uri_of(merger, finding.project, finding.file));
        ARRAY_PUSH(arena, file->list, entry->value = arena_copy(arena, &finding, sizeof finding));
    }
    Finding *known = entry->value;
    if (job != NO_JOB && known->project == finding.project && (!known->jobs.count || ARRAY_LAST(known->jobs) != job))
        ARRAY_PUSH(arena, known->jobs, job);
}

static bool is_open(const Merger *merger, const KnownFile *file) {
    return document_of_file(&merger->editor->documents, file->real) != NULL;
}

// Such as "<command line>", for a define.
static bool is_in_file(KilnLocation location) {
    return location.file && *location.file != '<';
}

// An error in a header that is not open is shown at the #include too.
static void add_echo(Merger *merger, Finding finding, uint32_t job) {
    for (const KilnDiagnostic *note = finding.notes; note < finding.notes + finding.note_count; note++) {
        if (!text_equal(note->message, "included from here") || !is_in_file(note->location) ||
            !is_open(merger, finding.file = project_file(finding.project, note->location.file)))
            continue;
        KilnDiagnostic *cause = arena_copy(merger->arena, &finding.diagnostic, sizeof *cause);
        finding.diagnostic.location = note->location;
        finding.diagnostic.location.column = 0;
        finding.diagnostic.message = text_format(merger->arena, "in %s: %s", cause->location.file, cause->message);
        finding.notes = cause;
        finding.note_count = 1;
        add_finding(merger, finding, job);
        return;
    }
}

// Of a file that is not open, a job's warnings are left out.
static void add_messages(Merger *merger, OpenProject *project, Diagnostics messages, uint32_t job) {
    const char *usual = job == NO_JOB ? MANIFEST_NAME : project->plan.jobs.items[job].source;
    for (uint32_t i = 0; i < messages.list.count; i++) {
        Finding finding = {project, .diagnostic = messages.list.items[i], .notes = messages.list.items + i + 1};
        for (; i + 1 < messages.list.count && messages.list.items[i + 1].severity == KILN_SEVERITY_NOTE; i++)
            finding.note_count++;
        if (!is_in_file(finding.diagnostic.location))
            finding.diagnostic.location = (KilnLocation){.file = usual};
        finding.file = project_file(project, finding.diagnostic.location.file);
        bool is_shown = is_open(merger, finding.file), is_error = finding.diagnostic.severity >= KILN_SEVERITY_ERROR;
        if (is_shown || is_error || job == NO_JOB)
            add_finding(merger, finding, job);
        if (!is_shown && is_error)
            add_echo(merger, finding, job);
    }
}

static void add_project(Merger *merger, OpenProject *project) {
    add_messages(merger, project, project->manifest_messages, NO_JOB);
    add_messages(merger, project, project->option_messages, NO_JOB);
    FOR_EACH(const JobRun, run, project->runs)
        for (uint32_t job = run->first; job < run->end && run->is_wanted; job++)
            if (project->results.items[job].progress)
                add_messages(merger, project,
                             take_job_report(merger->arena, project->results.items[job].record).diagnostics, job);
    add_messages(merger, project, project->stage_messages, NO_JOB);
}

static const char *line_of_file(Merger *merger, OpenProject *project, const KnownFile *file, uint32_t line) {
    TextLines *lines = pointer_map_get(&merger->lines, file);
    if (!lines) {
        Bytes text;
        project_enter(merger->editor, project);
        read_text_through(merger->arena, merger->editor->session.reader, file->path, &text);
        *(lines = NEW(merger->arena, TextLines)) = lines_of_text(merger->arena, text);
        pointer_map_set(&merger->lines, file, lines);
    }
    return text_from_bytes(merger->arena, line_text(lines, line));
}

static void write_place(Merger *merger, JsonWriter *json, OpenProject *project, KilnDiagnostic diagnostic) {
    KilnLocation *place = &diagnostic.location;
    const KnownFile *file = project_file(project, place->file);
    uint32_t line = MAX(place->line, 1u) - 1;
    if (!place->source_line)
        place->source_line = line_of_file(merger, project, file, line);
    const char *text = place->source_line;
    uint32_t length = (uint32_t)strlen(text);
    SourceRange range =
        place->column ? diagnostic_range(&diagnostic) : (SourceRange){(uint32_t)strspn(text, " \t") + 1, length + 1};
    TextPosition start = {line, utf16_length((Bytes){text, MIN(range.start - 1, length)})},
                 end = {line, utf16_length((Bytes){text, MIN(range.end - 1, length)})};
    const Document *open = line ? NULL : document_of_file(&merger->editor->documents, file->real);
    if (open && text_starts_with(buffer_text(&open->text), "\xEF\xBB\xBF")) { // it was read as three spaces
        start.character -= MIN(start.character, 2u);
        end.character -= MIN(end.character, 2u);
    }
    write_range(json, "range", start, end);
}

// Those that may read the file, and that have a result.
static Words checked_jobs(Merger *merger, const OpenProject *project, const KnownFile *file) {
    Words *jobs = pointer_map_get(&merger->checked_jobs, file);
    if (jobs)
        return *jobs;
    pointer_map_set(&merger->checked_jobs, file, jobs = NEW(merger->arena, Words));
    FOR_EACH(const FileReader, reader, file->readers) {
        const JobRun *run = &project->runs.items[reader->run];
        for (uint32_t job = run->first; job < run->end && run->is_wanted; job++)
            if (project->results.items[job].progress)
                ARRAY_PUSH(merger->arena, *jobs, job);
    }
    return *jobs;
}

static void write_message(Merger *merger, JsonWriter *json, const Finding *finding) {
    const char *message = finding->diagnostic.message, *id = strrchr(message, '[');
    bool has_id = id && id > message && id[-1] == ' ' && text_ends_with(id, "]") && !strchr(id, ' ');
    if (has_id)
        json_write_text(json, "code", text_from_bytes(merger->arena, (Bytes){id + 1, strlen(id) - 2}));
    Buffer text = {.arena = merger->arena};
    buffer_append_text(&text, finding->diagnostic.severity == KILN_SEVERITY_UNSUPPORTED ? "not supported: " : "");
    buffer_append(&text, message, has_id ? (size_t)(id - 1 - message) : strlen(message));
    Words all = checked_jobs(merger, finding->project, finding->file);
    if (finding->jobs.count && finding->jobs.count < all.count)
        buffer_format(&text, " (%s)",
                      describe_subset(merger->arena, finding->project->plan.jobs.items, finding->jobs, all));
    for (const KilnDiagnostic *note = finding->notes; note < finding->notes + finding->note_count; note++)
        if (!is_in_file(note->location))
            buffer_format(&text, "\n%s", note->message);
    json_write_text(json, "message", text.data);
}

static void write_finding(Merger *merger, JsonWriter *json, const Finding *finding) {
    json_open_object(json, NULL);
    write_place(merger, json, finding->project, finding->diagnostic);
    json_write_number(json, "severity",
                      finding->diagnostic.severity >= KILN_SEVERITY_ERROR ? PROTOCOL_ERROR : PROTOCOL_WARNING);
    json_write_text(json, "source", "kiln");
    write_message(merger, json, finding);
    json_open_array(json, "relatedInformation");
    for (const KilnDiagnostic *note = finding->notes; note < finding->notes + finding->note_count; note++) {
        if (!is_in_file(note->location))
            continue;
        json_open_object(json, NULL);
        json_open_object(json, "location");
        json_write_text(json, "uri",
                        uri_of(merger, finding->project, project_file(finding->project, note->location.file)));
        write_place(merger, json, finding->project, *note);
        json_close_object(json);
        json_write_text(json, "message", note->message);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

// Its old list stays until there is a new one.
static bool awaits_result(const Document *document) {
    return document && (document->needs_check || !document->project ||
                        (document->job != NO_JOB && !document->project->results.items[document->job].progress));
}

static void publish_file(Merger *merger, const FileFindings *file, const Map *before, Map *after) {
    Document *document = document_with_uri(&merger->editor->documents, file->uri);
    const Hash *old = map_get(before, bytes_of(file->uri));
    if (awaits_result(document)) {
        map_entry(after, bytes_of(file->uri))->value = old ? arena_copy(after->arena, old, sizeof *old) : NULL;
        return;
    }
    JsonWriter json = {.text.arena = merger->arena};
    json_open_object(&json, NULL);
    json_write_text(&json, "uri", file->uri);
    if (document)
        json_write_number(&json, "version", document->version);
    json_open_array(&json, "diagnostics");
    for (uint32_t i = 0; i < MIN(file->list.count, (uint32_t)MOST_PER_FILE); i++)
        write_finding(merger, &json, file->list.items[i]);
    json_close_array(&json);
    json_close_object(&json);
    Hash hash = hash_bytes(buffer_bytes(&json.text));
    if (document || file->list.count)
        map_entry(after, bytes_of(file->uri))->value = arena_copy(after->arena, &hash, sizeof hash);
    if (!old || !hash_equal(*old, hash) || (document && document->is_edited))
        send_notification(merger->arena, "textDocument/publishDiagnostics", json.text.data);
    if (document)
        document->is_edited = false;
}

void publish_diagnostics(Publisher *publisher, Editor *editor, Arena *scratch) {
    Merger merger = {editor,
                     scratch,
                     {.arena = scratch},
                     {.arena = scratch},
                     {0},
                     {.arena = scratch},
                     {.arena = scratch},
                     {.arena = scratch}};
    Map before = publisher->sent, after = {.arena = &publisher->arenas[before.arena == publisher->arenas]};
    arena_reset(after.arena);
    FOR_EACH(Document *, document, editor->documents.list)
        findings_for(&merger, (*document)->uri);
    FOR_EACH(OpenProject *, project, editor->projects)
        add_project(&merger, *project);
    for (uint32_t i = 0; i < before.capacity; i++)
        if (before.entries[i].value)
            findings_for(&merger, before.entries[i].key);
    FOR_EACH(FileFindings *, file, merger.files)
        publish_file(&merger, *file, &before, &after);
    publisher->sent = after;
}

void publisher_end(Publisher *publisher) {
    arena_free(&publisher->arenas[0]);
    arena_free(&publisher->arenas[1]);
}
