#include "base/warning_names.h"
#include "preprocess/preprocessor.h"

#include <stdlib.h>

static OpenFile *current_file(Preprocessor *preprocessor) {
    return &ARRAY_LAST(preprocessor->files);
}

static Line line_of(Preprocessor *preprocessor, Segment *segment) {
    return segment_line(preprocessor, current_file(preprocessor), segment);
}

static TokenSpan tokens_after(TokenSpan tokens, uint32_t count) {
    return (TokenSpan){tokens.items + count, tokens.count - count};
}

static void count_directive(Preprocessor *preprocessor, const Segment *segment) {
    count_text(preprocessor, segment->end - segment->begin, current_file(preprocessor)->bias + segment->hash_sign);
}

static Segment *next_branch(Preprocessor *preprocessor, const Segment *segment) {
    Segment *next = &current_file(preprocessor)->content->segments.items[segment->next_branch];
    count_directive(preprocessor, next);
    Location bias = current_file(preprocessor)->bias;
    if (preprocessor->job->records_outline)
        ARRAY_PUSH(preprocessor->arena, preprocessor->result.outline.skipped,
                   (SkippedText){bias + segment->end, bias + next->hash_sign});
    return next;
}

static void warn_of_extra_tokens(Preprocessor *preprocessor, Segment *segment, uint32_t expected) {
    Line line = line_of(preprocessor, segment);
    if (line.tokens.count > expected)
        report_warning(preprocessor, "extra-tokens", line.tokens.items[expected].location + line.bias,
                       "extra tokens at the end of #%s [extra-tokens]", directive_name(segment->kind));
}

static bool branch_is_taken(Preprocessor *preprocessor, Segment *segment) {
    if (segment->kind == SEGMENT_ELSE || segment->kind == SEGMENT_ENDIF) {
        warn_of_extra_tokens(preprocessor, segment, 0);
        return true;
    }
    Line line = line_of(preprocessor, segment);
    if (segment->kind == SEGMENT_IF || segment->kind == SEGMENT_ELIF)
        return evaluate_condition(preprocessor, line);
    warn_of_extra_tokens(preprocessor, segment, 1);
    return check_macro_name(preprocessor, line) &&
           is_defined(preprocessor, line.tokens.items, line.bias) == (segment->kind == SEGMENT_IFDEF);
}

static void continue_after(Preprocessor *preprocessor, const Segment *segment) {
    OpenFile *file = current_file(preprocessor);
    pass_oddities(preprocessor, file, segment->end, true);
    file->next_segment = (uint32_t)(segment - file->content->segments.items) + 1;
}

static void enter_conditional(Preprocessor *preprocessor, Segment *segment) {
    while (!branch_is_taken(preprocessor, segment))
        segment = next_branch(preprocessor, segment);
    continue_after(preprocessor, segment);
}

static void leave_conditional(Preprocessor *preprocessor, Segment *segment) {
    while (segment->kind != SEGMENT_ENDIF)
        segment = next_branch(preprocessor, segment);
    warn_of_extra_tokens(preprocessor, segment, 0);
    continue_after(preprocessor, segment);
}

static void obey_define(Preprocessor *preprocessor, Segment *segment) {
    const OpenFile *file = current_file(preprocessor);
    if (!segment->definition) {
        Segment unparsed = *segment;
        Line line = line_of(preprocessor, &unparsed);
        segment->definition = preprocessor->stopped ? NULL : parse_definition(preprocessor, file->content->arena, line);
    }
    if (segment->definition)
        define_macro(preprocessor, segment->definition, file->bias);
}

static void obey_undef(Preprocessor *preprocessor, Segment *segment) {
    Line line = line_of(preprocessor, segment);
    if (!check_macro_name(preprocessor, line))
        return;
    warn_of_extra_tokens(preprocessor, segment, 1);
    Symbol *name = line.tokens.items[0].symbol;
    if (text_starts_with(name->text, "GL_"))
        mark_uncertain(preprocessor);
    mention_macro(preprocessor, name, line.tokens.items[0].location + line.bias);
    name->macro = NULL;
}

const char *read_header_name(Preprocessor *preprocessor, Token first, bool *angled) {
    *angled = first.kind == TOKEN_LESS;
    if (first.kind == TOKEN_STRING && first.symbol->length > 2)
        return text_from_bytes(preprocessor->scratch, (Bytes){first.symbol->text + 1, first.symbol->length - 2});
    Tokens parts = {0};
    Token token = first;
    while (*angled && (token = read_unexpanded(preprocessor)).kind != TOKEN_GREATER && token.kind != TOKEN_END)
        ARRAY_PUSH(preprocessor->scratch, parts, token);
    if (token.kind == TOKEN_GREATER && parts.count)
        return spell_tokens(preprocessor->scratch, (TokenSpan){parts.items, parts.count}).data;
    report_error(preprocessor, first.location, "expected a file's name in quotes or in <> [include-syntax]");
    return NULL;
}

// A name in <> is not made of tokens: it may hold "//" or an apostrophe.
static const char *written_angled_name(Preprocessor *preprocessor, Line line) {
    if (!line.tokens.count || line.tokens.items[0].kind != TOKEN_LESS)
        return NULL;
    const char *name = current_file(preprocessor)->content->text.data + line.tokens.items[0].location + 1;
    size_t length = strcspn(name, ">\n");
    return length && name[length] == '>' ? text_from_bytes(preprocessor->scratch, (Bytes){name, length}) : NULL;
}

static const char *included_name(Preprocessor *preprocessor, Line line, bool *angled) {
    const char *name = written_angled_name(preprocessor, line);
    if ((*angled = name != NULL))
        return name;
    if (line.tokens.count != 1 || line.tokens.items[0].kind != TOKEN_STRING)
        mark_uncertain(preprocessor);
    TokenSpan expanded = expand_to_spell(preprocessor, line.tokens, line.bias);
    open_fence(preprocessor, expanded, 0);
    Token first = read_unexpanded(preprocessor);
    first.location = expanded.count ? first.location : line.start;
    name = read_header_name(preprocessor, first, angled);
    Token extra = read_unexpanded(preprocessor);
    close_fence(preprocessor);
    if (name && extra.kind != TOKEN_END)
        report_warning(preprocessor, "extra-tokens", extra.location,
                       "extra tokens at the end of #include [extra-tokens]");
    return name;
}

static void obey_include(Preprocessor *preprocessor, Line line) {
    if (preprocessor->in_arguments) {
        report_error(preprocessor, line.start,
                     "#include cannot stand among a macro's arguments [include-in-arguments]");
        return;
    }
    bool angled;
    const char *name = included_name(preprocessor, line, &angled);
    if (!name)
        return;
    Location location = line.tokens.items[0].location + line.bias;
    uint32_t depth = preprocessor->include_stack.count;
    const InputFile *file =
        resolver_include(&preprocessor->resolver, name, angled, preprocessor->include_stack.items, depth);
    if (file) {
        enter_file(preprocessor, file, location);
    } else if (depth > INCLUDE_DEPTH_LIMIT) {
        // The message shows the cycle, which a trail of includes would only repeat.
        diagnose(preprocessor->diagnostics, KILN_SEVERITY_ERROR,
                 source_map_resolve(preprocessor->result.sources, location), "%s [include-depth]",
                 preprocessor->resolver.error);
        preprocessor->stopped = true;
    } else {
        report_error(preprocessor, location, "%s [missing-file]", preprocessor->resolver.error);
        // Later errors would only follow from this one, but a scan should still draw what it can.
        preprocessor->stopped |= !preprocessor->job->directives_only;
    }
}

static void pass_on(Preprocessor *preprocessor, const char *name, TokenSpan tokens, Location location) {
    if (preprocessor->job->directives_only)
        return;
    Preprocessed *result = &preprocessor->result;
    const char *text =
        text_format(preprocessor->arena, "%s %s", name, spell_tokens(preprocessor->scratch, tokens).data);
    count_text(preprocessor, strlen(text), location);
    ARRAY_PUSH(preprocessor->arena, result->directives, (Directive){text, location, result->tokens.count});
}

static void obey_pragma_message(Preprocessor *preprocessor, Line line) {
    TokenSpan operands = expand_to_spell(preprocessor, tokens_after(line.tokens, 1), line.bias);
    Buffer message = {.arena = preprocessor->scratch};
    FOR_EACH(const Token, token, operands) {
        if (token->kind == TOKEN_STRING) {
            buffer_append_text(&message, unquote(preprocessor->scratch, token));
        } else if (token->kind != TOKEN_OPEN_PAREN && token->kind != TOKEN_CLOSE_PAREN) {
            report_error(preprocessor, token->location, "#pragma message takes only strings [pragma-syntax]");
            return;
        }
    }
    report_warning(preprocessor, "#pragma-messages", line.start, "%s [pragma-message]", buffer_text(&message));
}

static void obey_glsl_pragma(Preprocessor *preprocessor, Line line) {
    const Token *tokens = line.tokens.items;
    if (line.tokens.count == 4 && token_is(tokens, "shader_stage") && tokens[2].kind == TOKEN_IDENTIFIER &&
        !preprocessor->result.shader_stage && !preprocessor->result.uncertain)
        preprocessor->result.shader_stage = tokens[2].symbol->text;
    pass_on(preprocessor, "pragma", line.tokens, line.start);
}

static void obey_pragma_once(Preprocessor *preprocessor, Line line) {
    if (preprocessor->in_source && preprocessor->include_stack.count == 1)
        report_warning(preprocessor, "pragma-once-outside-header", line.start,
                       ONCE_IN_SOURCE " [-Wpragma-once-outside-header]");
    if (preprocessor->include_stack.count)
        mark_once_only(preprocessor, ARRAY_LAST(preprocessor->include_stack));
}

// Like DXC, this ignores the pragmas that it does not know. `kiln glslc` looks for shader_stage in the result.
static void obey_other_pragma(Preprocessor *preprocessor, Line line) {
    static const char *const known[] = {"dxc",    "region", "endregion", "push_macro",  "pop_macro", "mark",
                                        "clang",  "GCC",    "STDC",      "pack",        "align",     "options",
                                        "unused", "unroll", "nounroll",  "shader_stage"};
    const Token *name = line.tokens.items;
    if (token_is(name, "dxc") || token_is(name, "warning") || token_is(name, "shader_stage"))
        pass_on(preprocessor, "pragma", line.tokens, line.start);
    if (warning_level_in(preprocessor->job->disabled_warnings, "unknown-pragmas") != WARNING_ON)
        return;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (token_is(name, known[i]))
            return;
    report_warning(preprocessor, "unknown-pragmas", line.start, "this pragma is ignored [-Wunknown-pragmas]");
}

void obey_pragma(Preprocessor *preprocessor, Line line) {
    if (!line.tokens.count)
        return;
    const Token *name = line.tokens.items;
    if (is_glsl(preprocessor))
        obey_glsl_pragma(preprocessor, line);
    else if (token_is(name, "once"))
        obey_pragma_once(preprocessor, line);
    else if (token_is(name, "message"))
        obey_pragma_message(preprocessor, line);
    else if (token_is(name, "pack_matrix"))
        pass_on(preprocessor, "pragma", expand_to_spell(preprocessor, line.tokens, line.bias), line.start);
    else
        obey_other_pragma(preprocessor, line);
}

// line: number string? ; the marker that `cc -E` writes may have flags after that
static void obey_line(Preprocessor *preprocessor, Segment *segment) {
    Line line = line_of(preprocessor, segment);
    TokenSpan operands = expand_to_spell(preprocessor, line.tokens, line.bias);
    const char *digits = operands.count ? token_spelling(operands.items) : "";
    bool has_name = operands.count > 1 && operands.items[1].kind == TOKEN_STRING;
    unsigned long long number = strtoull(digits, NULL, 10);
    if (is_glsl(preprocessor))
        pass_on(preprocessor, "line", operands, line.start);
    if (!*digits || digits[strspn(digits, "0123456789")] || number > INT32_MAX ||
        (operands.count > 1 && !has_name && !is_glsl(preprocessor)))
        report_error(preprocessor, line.start,
                     "#line takes a line number, then perhaps a file's name in quotes [line-syntax]");
    else if (!preprocessor->job->ignore_line_directives)
        source_map_renumber(preprocessor->result.sources, line.bias + segment->end, (uint32_t)number,
                            has_name ? unquote(preprocessor->scratch, &operands.items[1]) : NULL);
}

static void obey_version(Preprocessor *preprocessor, Line line) {
    Preprocessed *result = &preprocessor->result;
    if (line.tokens.count && !result->glsl_version) {
        result->glsl_version = (uint32_t)strtoul(token_spelling(line.tokens.items), NULL, 10);
        result->glsl_es =
            result->glsl_version == 100 || (line.tokens.count > 1 && token_is(&line.tokens.items[1], "es"));
    }
    pass_on(preprocessor, "version", line.tokens, line.start);
}

static void obey_unknown(Preprocessor *preprocessor, Segment *segment) {
    Line line = line_of(preprocessor, segment);
    if (segment->kind != SEGMENT_UNNAMED)
        report_error(preprocessor, line.start, "#%s belongs to GLSL, and this is HLSL [unknown-directive]",
                     directive_name(segment->kind));
    else if (line.tokens.count && line.tokens.items[0].kind == TOKEN_NUMBER && !is_glsl(preprocessor))
        obey_line(preprocessor, segment);
    else if (line.tokens.count)
        report_error(preprocessor, line.start, "unknown directive #%s [unknown-directive]",
                     token_spelling(line.tokens.items));
}

static void obey_message(Preprocessor *preprocessor, Segment *segment) {
    Line line = line_of(preprocessor, segment);
    Bytes text = spell_tokens(preprocessor->scratch, line.tokens);
    int length = (int)text.size - (text.size && text.data[text.size - 1] == '\r');
    if (segment->kind == SEGMENT_ERROR)
        report_error(preprocessor, line.start, "#error%s%.*s [error-directive]", length ? " " : "", length, text.data);
    else
        report_warning(preprocessor, "#warnings", line.start, "#warning%s%.*s [warning-directive]", length ? " " : "",
                       length, text.data);
}

static void obey_glsl_directive(Preprocessor *preprocessor, Segment *segment) {
    Line line = line_of(preprocessor, segment);
    if (!is_glsl(preprocessor))
        obey_unknown(preprocessor, segment);
    else if (segment->kind == SEGMENT_VERSION)
        obey_version(preprocessor, line);
    else
        pass_on(preprocessor, "extension", line.tokens, line.start);
}

void obey_directive(Preprocessor *preprocessor, Segment *segment) {
    count_directive(preprocessor, segment);
    switch (segment->kind) {
    case SEGMENT_IF:
    case SEGMENT_IFDEF:
    case SEGMENT_IFNDEF: enter_conditional(preprocessor, segment); break;
    case SEGMENT_ELIF:
    case SEGMENT_ELSE:
    case SEGMENT_ENDIF: leave_conditional(preprocessor, segment); break;
    case SEGMENT_DEFINE: obey_define(preprocessor, segment); break;
    case SEGMENT_UNDEF: obey_undef(preprocessor, segment); break;
    case SEGMENT_INCLUDE: obey_include(preprocessor, line_of(preprocessor, segment)); break;
    case SEGMENT_PRAGMA: obey_pragma(preprocessor, line_of(preprocessor, segment)); break;
    case SEGMENT_LINE: obey_line(preprocessor, segment); break;
    case SEGMENT_ERROR:
    case SEGMENT_WARNING: obey_message(preprocessor, segment); break;
    case SEGMENT_VERSION:
    case SEGMENT_EXTENSION: obey_glsl_directive(preprocessor, segment); break;
    default: obey_unknown(preprocessor, segment);
    }
}
