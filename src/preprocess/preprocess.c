// One job's walk through its files.
#include "base/warning_names.h"
#include "preprocess/cache_entries.h"
#include "preprocess/preprocessor.h"

enum {
    ERROR_LIMIT = 50,
    INCLUDE_COST = 64,     // in tokens, so that files with nothing but includes reach the limit too
    AMPLE_TOKENS = 1 << 18 // pages that are never touched cost nothing, while copying a grown array does
};

static void report(Preprocessor *preprocessor, KilnSeverity severity, Location location, const char *format,
                   va_list arguments) {
    mark_uncertain(preprocessor);
    source_map_diagnose(preprocessor->result.sources, preprocessor->diagnostics, severity, location,
                        text_format_list(preprocessor->scratch, format, arguments));
}

void report_error(Preprocessor *preprocessor, Location location, const char *format, ...) {
    if (preprocessor->stopped)
        return;
    va_list arguments;
    va_start(arguments, format);
    report(preprocessor, KILN_SEVERITY_ERROR, location, format, arguments);
    va_end(arguments);
    preprocessor->stopped = ++preprocessor->error_count == ERROR_LIMIT;
}

bool report_warning(Preprocessor *preprocessor, const char *name, Location location, const char *format, ...) {
    mark_uncertain(preprocessor);
    if (is_warning_disabled(preprocessor->job->disabled_warnings, name))
        return false;
    count_tokens(preprocessor, INCLUDE_COST, location);
    va_list arguments;
    va_start(arguments, format);
    report(preprocessor, KILN_SEVERITY_WARNING, location, format, arguments);
    va_end(arguments);
    return true;
}

void mark_uncertain(Preprocessor *preprocessor) {
    preprocessor->result.uncertain = is_glsl(preprocessor);
}

void stop_at_limit(Preprocessor *preprocessor, Location location, const char *what, int limit) {
    report_error(preprocessor, location, "this is past the limit of %d %s [limit]", limit, what);
    preprocessor->stopped = preprocessor->result.is_past_limit = true;
}

void stop_at_expansion_limit(Preprocessor *preprocessor, Location location) {
    stop_at_limit(preprocessor, location, "tokens, with macros expanded and files included", EXPANSION_LIMIT);
}

void count_tokens(Preprocessor *preprocessor, size_t count, Location location) {
    preprocessor->tokens_made += count;
    if (preprocessor->tokens_made > EXPANSION_LIMIT)
        stop_at_expansion_limit(preprocessor, location);
}

void count_text(Preprocessor *preprocessor, size_t size, Location location) {
    count_tokens(preprocessor, 1 + size / sizeof(Token), location);
}

bool enter_nesting(Preprocessor *preprocessor, Location location) {
    if (preprocessor->nesting < MACRO_DEPTH_LIMIT) {
        preprocessor->nesting++;
        return true;
    }
    stop_at_limit(preprocessor, location, "macro calls or parentheses within each other", MACRO_DEPTH_LIMIT);
    return false;
}

static void reserve_output(Preprocessor *preprocessor, uint32_t added) {
    Tokens *output = &preprocessor->result.tokens;
    if (output->count + added > output->capacity)
        ARRAY_RESERVE(preprocessor->arena, *output, MAX(output->count + added, (uint32_t)AMPLE_TOKENS));
}

void emit_token(Preprocessor *preprocessor, Token token) {
    reserve_output(preprocessor, 1);
    preprocessor->result.tokens.items[preprocessor->result.tokens.count++] = token;
}

static void lex_segment(Preprocessor *preprocessor, const SourceContent *content, const Segment *segment,
                        Tokens *tokens) {
    tokens->count = 0;
    lex(preprocessor->arena, preprocessor->symbols, content->text.data, segment->begin, segment->end, tokens);
}

// A run's tokens are kept only once it is read again, since a process that does one job would pay for that in vain.
Line segment_line(Preprocessor *preprocessor, const OpenFile *file, Segment *segment) {
    Line line = {.bias = file->bias, .start = file->bias + segment->hash_sign};
    if (!segment->has_tokens) {
        Tokens *tokens = &preprocessor->run;
        lex_segment(preprocessor, file->content, segment, tokens);
        if (segment->kind == SEGMENT_TEXT && !segment->was_read) {
            segment->was_read = true;
            line.tokens = (TokenSpan){tokens->items, tokens->count};
            return line;
        }
        segment->has_tokens = true;
        segment->tokens = arena_copy(file->content->arena, tokens->items, tokens->count * sizeof(Token));
        segment->token_count = tokens->count;
    }
    if (segment->token_count > EXPANSION_LIMIT)
        stop_at_expansion_limit(preprocessor, line.bias + segment->begin);
    line.tokens = (TokenSpan){segment->tokens, segment->token_count};
    return line;
}

typedef ARRAY(const InputFile *) InputFiles;

void mark_once_only(Preprocessor *preprocessor, const InputFile *file) {
    MapEntry *entry = map_entry(&preprocessor->once_only, bytes_of_hash(&file->hash));
    InputFiles *alike = entry->value = entry->value ? entry->value : NEW(preprocessor->arena, InputFiles);
    ARRAY_PUSH(preprocessor->arena, *alike, file);
}

static bool is_once_only(Preprocessor *preprocessor, const InputFile *file) {
    const InputFiles *alike = map_get(&preprocessor->once_only, bytes_of_hash(&file->hash));
    for (uint32_t i = 0; alike && i < alike->count; i++)
        if (resolver_are_one_file(&preprocessor->resolver, alike->items[i], file))
            return true;
    return false;
}

void enter_file(Preprocessor *preprocessor, const InputFile *file, Location included_at) {
    count_tokens(preprocessor, INCLUDE_COST, included_at);
    bool is_entered = !is_once_only(preprocessor, file);
    if (preprocessor->job->records_outline)
        ARRAY_PUSH(preprocessor->arena, preprocessor->result.outline.inclusions,
                   (Inclusion){included_at, file, is_entered});
    if (!is_entered)
        return;
    OpenFile open = {.content = file->content};
    if (!source_map_enter_file(preprocessor->result.sources, file->path, file->content, included_at, &open.bias)) {
        stop_at_expansion_limit(preprocessor, included_at);
        return;
    }
    content_split(file->content, preprocessor->scratch);
    if (file->content->segments.count > EXPANSION_LIMIT)
        stop_at_expansion_limit(preprocessor, open.bias);
    if (file->content->has_odd_splice)
        mark_uncertain(preprocessor);
    if (file->content->flaw) {
        report_error(preprocessor, open.bias + file->content->flaw_offset, "%s [unbalanced-source]",
                     file->content->flaw);
        preprocessor->stopped = true;
    }
    ARRAY_PUSH(preprocessor->arena, preprocessor->files, open);
    ARRAY_PUSH(preprocessor->arena, preprocessor->include_stack, file);
}

void pass_oddities(Preprocessor *preprocessor, OpenFile *file, uint32_t end, bool is_skipped) {
    for (; file->next_oddity < file->content->oddities.count; file->next_oddity++) {
        Oddity oddity = file->content->oddities.items[file->next_oddity];
        if (oddity.offset >= end)
            return;
        if (is_skipped || is_glsl(preprocessor))
            continue;
        if (oddity.is_spaced_splice)
            report_warning(preprocessor, "backslash-newline-escape", file->bias + oddity.offset,
                           "only blanks follow this backslash, so it joins the lines [-Wbackslash-newline-escape]");
        else
            report_warning(preprocessor, "comment", file->bias + oddity.offset,
                           "'/*' is within a comment, and comments do not nest [-Wcomment]");
    }
}

bool advance_to_text(Preprocessor *preprocessor) {
    while (!preprocessor->stopped && preprocessor->files.count) {
        OpenFile *file = &ARRAY_LAST(preprocessor->files);
        if (file->next_segment == file->content->segments.count) {
            if (preprocessor->in_arguments || preprocessor->nesting)
                return false;
            pass_oddities(preprocessor, file, UINT32_MAX, false);
            preprocessor->include_stack.count = --preprocessor->files.count;
            continue;
        }
        Segment *segment = &file->content->segments.items[file->next_segment++];
        if (file->content->oddities.count)
            pass_oddities(preprocessor, file, segment->end, false);
        if (segment->kind != SEGMENT_TEXT) {
            obey_directive(preprocessor, segment);
        } else if (!preprocessor->job->directives_only) {
            Line run = segment_line(preprocessor, file, segment);
            count_tokens(preprocessor, run.tokens.count, run.bias + segment->begin);
            if (!run.tokens.count)
                continue;
            preprocessor->contexts.items[0] =
                (Context){.next = run.tokens.items, .end = run.tokens.items + run.tokens.count, .bias = run.bias};
            return true;
        }
    }
    return false;
}

// The fast path, which most tokens take.
static void copy_up_to_macro(Preprocessor *preprocessor) {
    Context *context = &ARRAY_LAST(preprocessor->contexts);
    if (context->next == context->end || preprocessor->pending_space)
        return;
    reserve_output(preprocessor, (uint32_t)(context->end - context->next));
    Tokens *output = &preprocessor->result.tokens;
    const Token *from = context->next, *end = context->end;
    Token *to = output->items + output->count;
    for (Location bias = context->bias; from != end && !(from->symbol && from->symbol->macro); from++, to++) {
        *to = *from;
        to->location = from->location + bias;
    }
    context->next = from;
    output->count = (uint32_t)(to - output->items);
}

static void read_to_end(Preprocessor *preprocessor) {
    for (Token token; (token = read_expanded(preprocessor)).kind != TOKEN_END;) {
        emit_token(preprocessor, token);
        copy_up_to_macro(preprocessor);
        if (preprocessor->contexts.count == 1 && preprocessor->scratch->size)
            arena_reset(preprocessor->scratch);
    }
}

// Each define is a file of one line, so that nothing in its value can reach the next.
static Macro *define_from_command_line(Preprocessor *preprocessor, const char *define) {
    Buffer text = {.arena = preprocessor->arena};
    buffer_append(&text, define, strcspn(define, "\r\n"));
    char *equals = strchr(text.data, '=');
    if (equals)
        *equals = ' ';
    else if (!is_glsl(preprocessor))
        buffer_append_text(&text, " 1");
    SourceContent *content = NEW(preprocessor->arena, SourceContent);
    *content = (SourceContent){.arena = preprocessor->arena, .text = buffer_bytes(&text)};
    OpenFile file = {.content = content};
    Segment segment = {.kind = SEGMENT_DEFINE, .end = (uint32_t)text.size};
    if (!source_map_enter_file(preprocessor->result.sources, "<command line>", content, 0, &file.bias))
        return NULL;
    const MacroDefinition *definition =
        parse_definition(preprocessor, preprocessor->arena, segment_line(preprocessor, &file, &segment));
    return definition ? define_macro(preprocessor, definition, file.bias) : NULL;
}

static void read_forced_include(Preprocessor *preprocessor, const InputFile *source, const char *name) {
    const InputFile *file = resolver_include(&preprocessor->resolver, name, false, &source, 1);
    if (!file) {
        report_error(preprocessor, 0, "%s [missing-file]", preprocessor->resolver.error);
        preprocessor->stopped = true;
        return;
    }
    enter_file(preprocessor, file, 0);
    read_to_end(preprocessor);
}

// Returns the Location of the source's end.
static Location read_source(Preprocessor *preprocessor) {
    const PreprocessJob *job = preprocessor->job;
    const InputFile *source = resolver_open(&preprocessor->resolver, job->path, job->content);
    if (!source) {
        report_error(preprocessor, 0, "%s [missing-file]", preprocessor->resolver.error);
        return 0;
    }
    ARRAY_RESERVE(preprocessor->arena, preprocessor->result.tokens,
                  job->directives_only ? 1 : (uint32_t)MIN(source->text.size, (size_t)AMPLE_TOKENS));
    FOR_EACH(const char *const, name, job->forced_includes)
        read_forced_include(preprocessor, source, *name);
    preprocessor->in_source = true;
    enter_file(preprocessor, source, 0);
    if (!preprocessor->files.count)
        return 0;
    Location end = ARRAY_LAST(preprocessor->files).bias + (uint32_t)source->text.size;
    for (size_t size = source->text.size; size && strchr("\r\n", source->text.data[size - 1]); size--)
        end--;
    read_to_end(preprocessor);
    return end;
}

// False if it is not defined.
static bool expand_at_end(Preprocessor *preprocessor, const char *name, TokenSpan *expanded) {
    const Macro *macro = source_map_intern(preprocessor->result.sources, bytes_of(name))->macro;
    if (!macro || !macro->definition)
        return false;
    *expanded = expand_all(preprocessor, (TokenSpan){&macro->definition->name, 1}, macro->bias);
    return true;
}

static void expand_final_macro(Preprocessor *preprocessor) {
    Preprocessed *result = &preprocessor->result;
    uint32_t start = result->tokens.count;
    TokenSpan expanded;
    if (!expand_at_end(preprocessor, preprocessor->job->final_macro, &expanded))
        return;
    for (uint32_t i = 0; i < expanded.count; i++)
        emit_token(preprocessor, expanded.items[i]);
    emit_token(preprocessor, (Token){.kind = TOKEN_END});
    result->final_macro = result->tokens.items + start;
}

// Strings lose their quotes, and keep their escapes.
static void expand_binding_table(Preprocessor *preprocessor, const char *name) {
    Preprocessed *result = &preprocessor->result;
    TokenSpan expanded;
    if (!expand_at_end(preprocessor, name, &expanded)) {
        report_error(preprocessor, result->end, "the binding table's macro '%s' is not defined [binding-table]", name);
        return;
    }
    Buffer text = {.arena = preprocessor->arena};
    for (uint32_t i = 0; i < expanded.count; i++) {
        Bytes spelling = token_bytes(&expanded.items[i]);
        size_t quote = expanded.items[i].kind == TOKEN_STRING;
        count_text(preprocessor, spelling.size, result->end);
        if (!preprocessor->stopped)
            buffer_append(&text, spelling.data + quote, spelling.size - 2 * quote);
    }
    result->binding_table =
        (BindingTableText){buffer_text(&text), expanded.count ? expanded.items[0].location : result->end, false};
}

static void read_binding_table_file(Preprocessor *preprocessor, const char *path) {
    Preprocessed *result = &preprocessor->result;
    IncludeResolver *resolver = &preprocessor->resolver;
    resolver->error = NULL;
    const InputFile *file = resolver_try(resolver, resolver_join(resolver, "", path));
    Location start;
    if (!file && resolver->error)
        report_error(preprocessor, result->end, "%s [missing-file]", resolver->error);
    else if (!file)
        report_error(preprocessor, result->end, "there is no binding table '%s' [missing-file]", path);
    else if (!source_map_enter_file(result->sources, file->path, file->content, 0, &start))
        stop_at_expansion_limit(preprocessor, result->end);
    else
        result->binding_table = (BindingTableText){file->text.data, start, true};
}

static void read_after_source(Preprocessor *preprocessor) {
    const PreprocessJob *job = preprocessor->job;
    if (job->binding_table_file && !job->binding_table_macro)
        read_binding_table_file(preprocessor, job->binding_table_file);
    if (job->directives_only)
        return;
    if (job->binding_table_macro)
        expand_binding_table(preprocessor, job->binding_table_macro);
    if (job->final_macro)
        expand_final_macro(preprocessor);
}

Preprocessed preprocess(Arena *arena, SourceCache *cache, const PreprocessJob *job, Diagnostics *diagnostics) {
    Preprocessor preprocessor = {
        .arena = arena,
        .scratch = source_cache_scratch(cache),
        .job = job,
        .once_only.arena = arena,
        .diagnostics = diagnostics,
        .symbols = source_cache_symbols(cache),
        .resolver = resolver_create(arena, cache, job->dialect, job->include_folders),
    };
    preprocessor.resolver.searches_as_glslc = job->searches_as_glslc;
    preprocessor.resolver.searches_as_glslang = job->searches_as_glslang;
    Preprocessed *result = &preprocessor.result;
    result->sources = source_map_create(arena, preprocessor.symbols);
    ARRAY_PUSH(arena, preprocessor.contexts, (Context){0});
    define_builtin_macros(&preprocessor);
    Macro **defined = NEW_ARRAY(arena, Macro *, job->defines.count);
    for (uint32_t i = 0; i < job->defines.count; i++)
        defined[i] = define_from_command_line(&preprocessor, job->defines.items[i]);

    result->end = read_source(&preprocessor);
    ARRAY_PUSH(arena, result->tokens, (Token){.kind = TOKEN_END, .location = result->end});
    if (result->end && !preprocessor.stopped)
        read_after_source(&preprocessor);
    if (is_glsl(&preprocessor))
        check_glsl_tokens(&preprocessor);

    result->succeeded = !preprocessor.error_count && !preprocessor.stopped;
    result->inputs = preprocessor.resolver.inputs;
    result->consulted = NEW_ARRAY(arena, bool, job->defines.count);
    result->expanded = NEW_ARRAY(arena, bool, job->defines.count);
    for (uint32_t i = 0; i < job->defines.count; i++) {
        result->consulted[i] = !defined[i] || defined[i]->consulted || result->uncertain;
        result->expanded[i] = defined[i] && defined[i]->expanded;
    }
    for (Macro *macro = preprocessor.macros; macro; macro = macro->next)
        macro->name->macro = NULL;
    arena_reset(preprocessor.scratch);
    return *result;
}
