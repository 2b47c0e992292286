// All the names of a document: as an outline, and as tokens to colour.
#include "lsp/descriptions.h"
#include "lsp/requests.h"
#include "lsp/text_tokens.h"

#include <stdlib.h>

enum {
    TOKEN_DECLARED = 1,
    TOKEN_READ_ONLY = 2,
    TOKEN_BUILT_IN = 4,
    COMMENT_TYPE = NAME_KIND_COUNT,
    MOST_OUTLINE_DEPTH = 64
};

typedef struct NamedSpan {
    uint32_t begin, end;
    uint32_t kind; // a NameKind, or COMMENT_TYPE
    uint32_t modifiers;
    const NameMention *mention; // NULL for a macro
} NamedSpan;

typedef ARRAY(NamedSpan) NamedSpans;

static int compare_spans(const void *a, const void *b) {
    const NamedSpan *first = a, *second = b;
    return first->begin != second->begin ? compare_words(&first->begin, &second->begin)
                                         : compare_words(&second->kind, &first->kind);
}

static void sort_spans(NamedSpans *spans) {
    if (spans->count)
        qsort(spans->items, spans->count, sizeof *spans->items, compare_spans);
    uint32_t kept = 0;
    FOR_EACH(const NamedSpan, span, *spans)
        if (!kept || spans->items[kept - 1].end <= span->begin)
            spans->items[kept++] = *span;
    spans->count = kept;
}

static NamedSpans named_spans(Arena *arena, FileAnalysis *analysis) {
    NamedSpans spans = {0};
    PlacedMentions mentions = document_mentions(analysis);
    FOR_EACH(const PlacedMention, placed, mentions) {
        const NameMention *mention = placed->mention;
        if (!mention->name)
            continue;
        uint32_t declared = mention->is_declaration ? TOKEN_DECLARED : 0;
        if (spans.count && ARRAY_LAST(spans).begin == placed->offset) {
            ARRAY_LAST(spans).modifiers |= declared;
            continue;
        }
        bool is_read_only = mention_declared(mention) && mention_declared(mention)->modifiers & MODIFIER_CONST;
        uint32_t modifiers =
            declared | is_read_only * TOKEN_READ_ONLY | !mention_declaration_location(mention) * TOKEN_BUILT_IN;
        ARRAY_PUSH(arena, spans,
                   (NamedSpan){placed->offset, placed->offset + mention->name->length, mention_name_kind(mention),
                               modifiers, mention});
    }
    FOR_EACH(const MacroMention, macro, analysis->compilation->preprocessed.outline.macros) {
        int64_t offset = offset_in_document(analysis, macro->location);
        if (offset >= 0 && is_spelled_at(spelling_of(analysis, macro->location), macro->name))
            ARRAY_PUSH(arena, spans,
                       (NamedSpan){(uint32_t)offset, (uint32_t)offset + macro->name->length, NAME_MACRO,
                                   .modifiers = macro->location == macro->definition});
    }
    sort_spans(&spans);
    return spans;
}

void write_token_legend(JsonWriter *json) {
    json_open_object(json, "legend");
    json_open_array(json, "tokenTypes");
    for (NameKind kind = 0; kind < NAME_KIND_COUNT; kind++)
        json_write_text(json, NULL, name_kind_codes[kind].token_type);
    json_write_text(json, NULL, "comment");
    json_close_array(json);
    json_write_raw(json, "tokenModifiers", "[\"declaration\",\"readonly\",\"defaultLibrary\"]");
    json_close_object(json);
}

static void add_inactive_lines(Arena *arena, const FileAnalysis *analysis, NamedSpans *spans) {
    TextSpans inactive = inactive_lines(arena, analysis);
    FOR_EACH(const TextSpan, lines, inactive) {
        for (uint32_t line = lines->begin; line < lines->end; line++) {
            uint32_t begin = analysis->lines.starts.items[line],
                     size = (uint32_t)line_text(&analysis->lines, line).size;
            if (size)
                ARRAY_PUSH(arena, *spans, (NamedSpan){begin, begin + size, .kind = COMMENT_TYPE});
        }
    }
    sort_spans(spans);
}

void answer_semantic_tokens(EditorRequest *request) {
    FileAnalysis *analysis = request->analysis;
    NamedSpans spans = named_spans(request->arena, analysis);
    if (!request->shows_inactive)
        add_inactive_lines(request->arena, analysis, &spans);
    JsonWriter *json = &request->result;
    json_open_object(json, NULL);
    json_open_array(json, "data");
    const TextLines *lines = &analysis->lines;
    uint32_t line = 0, offset = 0;
    FOR_EACH(const NamedSpan, span, spans) {
        uint32_t earlier_line = line;
        while (line + 1 < lines->starts.count && lines->starts.items[line + 1] <= span->begin)
            offset = lines->starts.items[++line];
        uint32_t numbers[] = {line - earlier_line,
                              utf16_length((Bytes){lines->text.data + offset, span->begin - offset}),
                              utf16_length((Bytes){lines->text.data + span->begin, span->end - span->begin}),
                              span->kind, span->modifiers};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            json_write_number(json, NULL, numbers[i]);
        offset = span->begin;
    }
    json_close_array(json);
    json_close_object(json);
}

static bool is_in_outline(const NamedSpan *span) {
    return span->modifiers & TOKEN_DECLARED && !(span->mention && is_local(span->mention));
}

// The offset at which the declaration ends whose name is that token.
static uint32_t declaration_end(const TextTokens *tokens, uint32_t name) {
    uint32_t directive = text_token(tokens, name).directive, end = text_token(tokens, name).end;
    int depth = 0;
    for (uint32_t i = name + 1; i < tokens->list.count; i++) {
        TextToken token = tokens->list.items[i];
        if (directive && token.directive != directive)
            break;
        if (!directive && token.directive)
            continue;
        depth += (token.kind == TOKEN_OPEN_BRACE || token.kind == TOKEN_OPEN_PAREN) -
                 (token.kind == TOKEN_CLOSE_BRACE || token.kind == TOKEN_CLOSE_PAREN);
        if (depth < 0 || (!depth && !directive && (token.kind == TOKEN_SEMICOLON || token.kind == TOKEN_COMMA)))
            break;
        end = token.end;
        if (!depth && token.kind == TOKEN_CLOSE_BRACE)
            break;
    }
    return end;
}

void answer_document_symbols(EditorRequest *request) {
    Arena *arena = request->arena;
    FileAnalysis *analysis = request->analysis;
    NamedSpans spans = named_spans(arena, analysis);
    TextTokens tokens = text_tokens(arena, analysis->lines.text.data, (uint32_t)analysis->lines.text.size);
    JsonWriter *json = &request->result;
    Words open_ends = {0};
    json_open_array(json, NULL);
    for (uint32_t i = 0, token = 0;; i++) {
        const NamedSpan *span = i < spans.count ? &spans.items[i] : NULL;
        if (span && !is_in_outline(span))
            continue;
        for (; open_ends.count && (!span || ARRAY_LAST(open_ends) < span->end || open_ends.count == MOST_OUTLINE_DEPTH);
             open_ends.count--) {
            json_close_array(json);
            json_close_object(json);
        }
        if (!span)
            break;
        while (token < tokens.list.count && tokens.list.items[token].offset < span->begin)
            token++;
        uint32_t end =
            MIN(MAX(declaration_end(&tokens, token), span->end), open_ends.count ? ARRAY_LAST(open_ends) : UINT32_MAX);
        const NameMention *mention = span->mention;
        json_open_object(json, NULL);
        json_write_text(json, "name",
                        text_from_bytes(arena, (Bytes){tokens.text + span->begin, span->end - span->begin}));
        json_write_number(json, "kind", name_kind_codes[span->kind].symbol);
        if (mention && mention->kind == MENTION_FUNCTION)
            json_write_text(json, "detail", function_text(arena, mention->function));
        else if (mention && span->kind != NAME_STRUCT && mention_declared(mention) && mention_declared(mention)->type)
            json_write_text(json, "detail", type_name(arena, mention_declared(mention)->type));
        write_span(json, "range", &analysis->lines, span->begin, end);
        write_span(json, "selectionRange", &analysis->lines, span->begin, span->end);
        json_open_array(json, "children");
        ARRAY_PUSH(arena, open_ends, end);
    }
    json_close_array(json);
}
