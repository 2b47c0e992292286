// The declarations in all that the jobs read, by a part of their names.
#include "base/pointer_map.h"
#include "lsp/descriptions.h"
#include "lsp/requests.h"

enum { MOST_SYMBOLS = 200 };

typedef struct SymbolSearch {
    EditorRequest *request;
    Editor *editor;
    OpenProject *project;
    const char *query;  // in lower case
    PointerMap covered; // each KnownFile is searched in the first job that reads it
    PointerMap lines;   // of those that the present job is the first to read, and that have the query
    Map written;
} SymbolSearch;

static void write_symbol(SymbolSearch *search, const Compilation *compilation, const Symbol *name, Location location,
                         NameKind kind) {
    Arena *arena = search->request->arena;
    if (search->written.count >= MOST_SYMBOLS || !strstr(text_lower(compilation->arena, name->text), search->query))
        return;
    Spelling spelling = source_map_spelling(compilation->preprocessed.sources, location);
    const KnownFile *file = is_spelled_at(spelling, name) ? project_file(search->project, spelling.file) : NULL;
    const TextLines *lines = file ? pointer_map_get(&search->lines, file) : NULL;
    MapEntry *entry =
        lines ? map_entry(&search->written, bytes_of(text_format(arena, "%u %s", spelling.offset, file->real))) : NULL;
    if (!entry || entry->value)
        return;
    entry->value = search;
    JsonWriter *json = &search->request->result;
    json_open_object(json, NULL);
    json_write_text(json, "name", name->text);
    json_write_number(json, "kind", name_kind_codes[kind].symbol);
    json_open_object(json, "location");
    json_write_text(json, "uri", file_uri(arena, search->editor, search->project, file));
    write_span(json, "range", lines, spelling.offset, spelling.offset + name->length);
    json_close_object(json);
    json_close_object(json);
}

static void search_in_job(SymbolSearch *search, uint32_t job) {
    Arena *arena = search->request->arena;
    const Compilation *scan = check_job(search->editor, search->project, job, DEPTH_DIRECTIVES).compilation;
    search->lines = (PointerMap){.arena = arena};
    for (uint32_t i = 0; scan && i < scan->inputs.files.count; i++) {
        Bytes text = scan->inputs.files.items[i]->text;
        KnownFile *file = project_file(search->project, scan->inputs.files.items[i]->path);
        if (!pointer_map_get(&search->covered, file) && strstr(text_lower(scan->arena, text.data), search->query)) {
            TextLines lines = lines_of_text(arena, (Bytes){text_from_bytes(arena, text), text.size});
            pointer_map_set(&search->lines, file, arena_copy(arena, &lines, sizeof lines));
        }
        pointer_map_set(&search->covered, file, file);
    }
    if (!search->lines.count)
        return;
    CheckedJob checked = check_job(search->editor, search->project, job, DEPTH_NAMES);
    FOR_EACH(const MacroMention, macro, checked.compilation->preprocessed.outline.macros)
        if (macro->location == macro->definition)
            write_symbol(search, checked.compilation, macro->name, macro->location, NAME_MACRO);
    for (const NameMention *mention = checked.program ? checked.program->last_mention : NULL; mention;
         mention = mention->previous)
        if (mention->is_declaration && !is_local(mention))
            write_symbol(search, checked.compilation, mention->name, mention->location, mention_name_kind(mention));
}

void answer_project_symbols(EditorRequest *request, Editor *editor) {
    Arena *arena = request->arena;
    SymbolSearch search = {request, editor, .query = text_lower(arena, text_at(request->parameters, "query")),
                           .covered.arena = arena, .written.arena = arena};
    editor_plan(editor);
    source_cache_recheck(editor->session.sources);
    json_open_array(&request->result, NULL);
    FOR_EACH(OpenProject *, project, editor->projects) {
        search.project = *project;
        FOR_EACH(const JobRun, run, (*project)->runs)
            if (search.written.count < MOST_SYMBOLS && run_is_live(editor, *project, run) && !is_stale(request))
                search_in_job(&search, run->first);
    }
    json_close_array(&request->result);
}
