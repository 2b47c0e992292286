// Where a name is defined, and where an #include leads.
#include "lsp/descriptions.h"
#include "lsp/requests.h"
#include "lsp/text_tokens.h"

static void write_location(EditorRequest *request, const char *path, const TextLines *lines, uint32_t begin,
                           uint32_t end) {
    const FileAnalysis *analysis = request->analysis;
    if (*path == '<') // the command line, or a built-in header
        return;
    JsonWriter *json = &request->result;
    json_open_object(json, NULL);
    json_write_text(
        json, "uri",
        file_uri(request->arena, analysis->editor, analysis->project, project_file(analysis->project, path)));
    write_span(json, "range", lines, begin, end);
    json_close_object(json);
}

static bool try_include(EditorRequest *request) {
    FileAnalysis *analysis = request->analysis;
    uint32_t line = position_of_offset(&analysis->lines, request->offset).line;
    FOR_EACH(const Inclusion, inclusion, analysis->compilation->preprocessed.outline.inclusions) {
        int64_t offset = offset_in_document(analysis, inclusion->location);
        if (offset < 0 || position_of_offset(&analysis->lines, (uint32_t)offset).line != line)
            continue;
        TextLines empty = lines_of_text(request->arena, bytes_of(""));
        write_location(request, inclusion->file->path, &empty, 0, 0);
        return true;
    }
    return false;
}

// A name in code that was not read, such as an inactive branch, is looked up as if it stood outside.
static Location guess_definition(EditorRequest *request) {
    FileAnalysis *analysis = request->analysis;
    Location macro = macro_named(analysis, request->word);
    TextTokens before = text_tokens(request->arena, analysis->lines.text.data, request->word_offset);
    if (macro || !analysis->program || text_token(&before, before.list.count - 1).kind == TOKEN_DOT)
        return macro;
    Parser parser = parser_in(analysis, request->arena, NULL);
    const Symbol *name = source_map_intern(analysis->program->sources, request->word);
    for (const Scope *scope = scope_at(analysis, request->offset); scope; scope = scope->parent) {
        const Binding *binding = scope_find_own(&parser, scope, name);
        if (binding)
            return binding->location;
    }
    return 0;
}

static Location find_definition(EditorRequest *request) {
    const MacroMention *macro = macro_mention_at(request->analysis, request->word_offset);
    const NameMention *mention = macro ? NULL : name_mention_at(request->analysis, request->word_offset);
    if (!mention)
        return macro ? macro->definition : guess_definition(request);
    const Binding *binding = mention->kind == MENTION_BINDING ? mention->binding : NULL;
    bool is_struct = binding && binding_name_kind(binding) == NAME_STRUCT && binding->kind == BINDING_TYPE;
    for (const NameMention *other = request->analysis->program->last_mention; is_struct && other;
         other = other->previous)
        if (other->is_declaration && other->binding == binding) // the last, since the others only announce it
            return other->location;
    return mention_declaration_location(mention);
}

void answer_definition(EditorRequest *request) {
    if (try_include(request) || !request->word.size)
        return;
    Spelling spelling = spelling_of(request->analysis, find_definition(request));
    if (!spelling.file)
        return;
    bool is_own = project_file(request->analysis->project, spelling.file) == request->analysis->file;
    TextLines lines = is_own ? request->analysis->lines : lines_of_text(request->arena, spelling.text);
    Bytes word = word_around(spelling.text, spelling.offset);
    write_location(request, spelling.file, &lines, spelling.offset,
                   (uint32_t)(word.data + word.size - spelling.text.data));
}
