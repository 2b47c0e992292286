// What is shown of the name under the pointer.
#include "lsp/descriptions.h"
#include "lsp/placements.h"
#include "lsp/requests.h"

// The lines of `//` right above the declaration, or else the one after it.
static const char *comment_of(Arena *arena, Spelling spelling) {
    if (!spelling.file)
        return "";
    TextLines lines = lines_of_text(arena, spelling.text);
    uint32_t own = position_of_offset(&lines, spelling.offset).line, first = own;
    while (first && text_starts_with(text_trim(arena, line_text(&lines, first - 1)), "//"))
        first--;
    Buffer text = {.arena = arena};
    for (uint32_t line = first; line < MAX(own, first + 1); line++) {
        const char *comment = strstr(text_trim(arena, line_text(&lines, line)), "//");
        if (comment)
            buffer_format(&text, "\n%s", comment + strspn(comment, "/ \t"));
    }
    return buffer_text(&text);
}

static const char *swizzle_text(Arena *arena, const Program *program, const NameMention *mention) {
    uint32_t count = mention->name->length;
    if (mention->type->kind == TYPE_MATRIX)
        count /= mention->name->text[1] == 'm' ? strlen("_m00") : strlen("_11");
    if (!count || count > 4)
        return "";
    return text_format(arena, "%s %s", type_name(arena, type_components(program->types, mention->type->scalar, count)),
                       mention->name->text);
}

static const char *mention_text(Arena *arena, const FileAnalysis *analysis, const NameMention *mention) {
    switch (mention->kind) {
    case MENTION_BINDING: return binding_text(arena, mention->binding);
    case MENTION_FUNCTION: return function_text(arena, mention->function);
    case MENTION_VARIABLE:
        return mention->variable->is_block ? text_format(arena, "cbuffer %s", mention->name->text)
                                           : declared_text(arena, &mention->variable->declared);
    default: break;
    }
    Type *object = mention->kind == MENTION_BUILT_IN_MEMBER ? mention->type : NULL;
    if (object && type_is_numeric(object))
        return swizzle_text(arena, analysis->program, mention);
    return strings_join(arena, intrinsic_signatures(arena, analysis, object, mention->name->text), "\n");
}

static const char *code_block(const EditorRequest *request, const char *code) {
    bool is_glsl = request->analysis->compilation->options->language == KILN_LANGUAGE_GLSL;
    return *code ? text_format(request->arena, "```%s\n%s\n```", is_glsl ? "glsl" : "hlsl", code) : "";
}

static const char *describe_macro(const EditorRequest *request, Location definition) {
    const char *code = code_block(request, macro_text(request->arena, request->analysis, definition));
    bool is_given = text_equal(spelling_of(request->analysis, definition).file, "<command line>");
    return is_given ? text_format(request->arena, "%s\nDefined by this job's settings.", code) : code;
}

static const char *describe_word(EditorRequest *request) {
    Arena *arena = request->arena;
    FileAnalysis *analysis = request->analysis;
    const char *word = text_from_bytes(arena, request->word);
    const MacroMention *macro = macro_mention_at(analysis, request->word_offset);
    const NameMention *mention = macro ? NULL : name_mention_at(analysis, request->word_offset);
    Location definition = macro ? macro->definition : mention ? 0 : macro_named(analysis, request->word);
    if (definition)
        return describe_macro(request, definition);
    if (macro)
        return text_starts_with(word, "__") || text_starts_with(word, "GL_")
                   ? ""
                   : text_format(arena, "`%s` is not defined here.", word);
    if (!mention)
        return "";
    const char *code = code_block(request, mention_text(arena, analysis, mention));
    bool is_parameter = mention_name_kind(mention) == NAME_PARAMETER; // the comment there is its function's
    const char *comment =
        is_parameter ? "" : comment_of(arena, spelling_of(analysis, mention_declaration_location(mention)));
    const char *placements = describe_placements(arena, analysis, mention);
    return text_format(arena, "%s%s%s%s", code, placements, *placements && *comment ? "\n" : "", comment);
}

void answer_hover(EditorRequest *request) {
    TextPosition start = position_of_offset(&request->analysis->lines, request->word_offset);
    const char *text = request->word.size ? describe_word(request) : "";
    if (!*text)
        return;
    JsonWriter *json = &request->result;
    json_open_object(json, NULL);
    json_open_object(json, "contents");
    json_write_text(json, "kind", "markdown");
    json_write_text(json, "value", text);
    json_close_object(json);
    write_range(json, "range", start, (TextPosition){start.line, start.character + (uint32_t)request->word.size});
    json_close_object(json);
}
