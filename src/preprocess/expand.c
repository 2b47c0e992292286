// Macro expansion. A macro's replacement is pushed as a context and read again; while that context is on the stack,
// the macro's own name is marked so that it never expands.
#include "preprocess/preprocessor.h"

static void push_context(Preprocessor *preprocessor, Context context) {
    ARRAY_PUSH(preprocessor->arena, preprocessor->contexts, context);
}

static void pop_context(Preprocessor *preprocessor) {
    Macro *macro = preprocessor->contexts.items[--preprocessor->contexts.count].macro;
    if (macro)
        macro->expanding = false;
}

void open_fence(Preprocessor *preprocessor, TokenSpan tokens, Location bias) {
    const Token *end = tokens.count ? tokens.items + tokens.count : tokens.items;
    push_context(preprocessor, (Context){.next = tokens.items, .end = end, .bias = bias, .is_fence = true});
}

void close_fence(Preprocessor *preprocessor) {
    while (!ARRAY_LAST(preprocessor->contexts).is_fence)
        pop_context(preprocessor);
    pop_context(preprocessor);
    preprocessor->pending_space = false;
}

static inline Token read_token(Preprocessor *preprocessor) {
    Context *context;
    while (context = &ARRAY_LAST(preprocessor->contexts), context->next == context->end) {
        if (context->is_fence || (!context->macro && !advance_to_text(preprocessor)))
            return (Token){.kind = TOKEN_END};
        if (ARRAY_LAST(preprocessor->contexts).macro)
            pop_context(preprocessor);
    }
    Token token = *context->next++;
    token.location += context->bias;
    if (token.symbol && token.symbol->macro && token.symbol->macro->expanding)
        token.flags |= TOKEN_NEVER_EXPANDS;
    return token;
}

Token read_unexpanded(Preprocessor *preprocessor) {
    return read_token(preprocessor);
}

// A directive between a name and a parenthesis makes it no call, so this need not look past the current run.
static bool parenthesis_follows(const Preprocessor *preprocessor) {
    const Context *context = &ARRAY_LAST(preprocessor->contexts);
    while (context->next == context->end && context->macro)
        context--;
    return context->next != context->end && context->next->kind == TOKEN_OPEN_PAREN;
}

static bool may_expand(const Token *token) {
    return token->symbol && token->symbol->macro && !(token->flags & TOKEN_NEVER_EXPANDS);
}

static bool any_may_expand(TokenSpan tokens) {
    FOR_EACH(const Token, token, tokens)
        if (may_expand(token))
            return true;
    return false;
}

TokenSpan expand_all(Preprocessor *preprocessor, TokenSpan tokens, Location bias) {
    Tokens expanded = {0};
    ARRAY_RESERVE(preprocessor->scratch, expanded, tokens.count * 2);
    open_fence(preprocessor, tokens, bias);
    for (Token token; (token = read_expanded(preprocessor)).kind != TOKEN_END;)
        ARRAY_PUSH(preprocessor->scratch, expanded, token);
    close_fence(preprocessor);
    return (TokenSpan){expanded.items, expanded.count};
}

static TokenSpan counted_as_text(Preprocessor *preprocessor, TokenSpan tokens) {
    FOR_EACH(const Token, token, tokens)
        count_text(preprocessor, token_bytes(token).size, token->location);
    return (TokenSpan){tokens.items, preprocessor->stopped ? 0 : tokens.count};
}

TokenSpan expand_to_spell(Preprocessor *preprocessor, TokenSpan tokens, Location bias) {
    return counted_as_text(preprocessor, expand_all(preprocessor, tokens, bias));
}

Bytes spell_tokens(Arena *arena, TokenSpan tokens) {
    Buffer text = {.arena = arena};
    FOR_EACH(const Token, token, tokens) {
        if (text.size && token->flags & TOKEN_AFTER_SPACE)
            buffer_append_char(&text, ' ');
        buffer_append_text(&text, token_spelling(token));
    }
    return buffer_bytes(&text);
}

Token make_string_token(Preprocessor *preprocessor, Bytes text) {
    Buffer quoted = {.arena = preprocessor->scratch};
    buffer_append_char(&quoted, '"');
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"' || text.data[i] == '\\')
            buffer_append_char(&quoted, '\\');
        buffer_append_char(&quoted, text.data[i]);
    }
    buffer_append_char(&quoted, '"');
    return make_token(preprocessor->symbols, TOKEN_STRING, buffer_bytes(&quoted));
}

const char *unquote(Arena *arena, const Token *string) {
    Buffer text = {.arena = arena};
    const char *end = string->symbol->text + string->symbol->length - 1;
    for (const char *next = string->symbol->text + 1; next < end; next++) {
        next += next[0] == '\\' && (next[1] == '"' || next[1] == '\\');
        buffer_append_char(&text, *next);
    }
    return buffer_text(&text);
}

typedef struct MacroArgument {
    TokenSpan written, expanded;
    bool is_expanded;
} MacroArgument;

typedef struct MacroCall {
    Macro *macro;
    const Token *name;
    Location end;
    MacroArgument *arguments;
    bool has_no_variable_arguments; // not even an empty one
    Location bias;                  // places the body's tokens in this expansion
    Tokens replacement;
} MacroCall;

// Returns how many arguments were written, or 0 if the input ends first. Their tokens lie one after another in
// `tokens`.
static uint32_t read_argument_tokens(Preprocessor *preprocessor, MacroCall *call, Tokens *tokens) {
    const MacroDefinition *definition = call->macro->definition;
    uint32_t index = 0;
    read_token(preprocessor);
    for (uint32_t depth = 0;;) {
        Token token = read_token(preprocessor);
        if (token.kind == TOKEN_END)
            return 0;
        if (token.kind == TOKEN_CLOSE_PAREN && !depth) {
            call->end = token.location;
            return index + 1;
        }
        if (token.kind == TOKEN_COMMA && !depth &&
            !(definition->variadic && index + 1 == definition->parameter_count)) {
            index++;
            continue;
        }
        depth += (token.kind == TOKEN_OPEN_PAREN) - (token.kind == TOKEN_CLOSE_PAREN);
        ARRAY_PUSH(preprocessor->scratch, *tokens, token);
        if (index < definition->parameter_count)
            call->arguments[index].written.count++;
    }
}

static bool read_arguments(Preprocessor *preprocessor, MacroCall *call) {
    const MacroDefinition *definition = call->macro->definition;
    const char *name = call->name->symbol->text;
    call->arguments = NEW_ARRAY(preprocessor->scratch, MacroArgument, definition->parameter_count);
    Tokens tokens = {0};
    ARRAY_RESERVE(preprocessor->scratch, tokens, 1);
    bool was_in_arguments = preprocessor->in_arguments;
    preprocessor->in_arguments = true;
    uint32_t given = read_argument_tokens(preprocessor, call, &tokens), wanted = definition->parameter_count;
    preprocessor->in_arguments = was_in_arguments;
    count_tokens(preprocessor, tokens.count, call->name->location);
    if (!given) {
        report_error(preprocessor, call->name->location, "this call of macro '%s' has no closing ')' [macro-arguments]",
                     name);
        return false;
    }
    if (given != wanted && !(definition->variadic && given + 1 == wanted) && (wanted || given > 1 || tokens.count)) {
        report_error(preprocessor, call->name->location,
                     "macro '%s' takes %s%u argument%s, but is given %u [macro-arguments]", name,
                     definition->variadic ? "at least " : "", wanted - definition->variadic,
                     wanted - definition->variadic == 1 ? "" : "s", given);
        return false;
    }
    call->has_no_variable_arguments = given < wanted || (wanted == 1 && !tokens.count);
    for (uint32_t i = 0, start = 0; i < wanted; start += call->arguments[i++].written.count)
        call->arguments[i].written.items = tokens.items + start;
    return true;
}

static TokenSpan expanded_argument(Preprocessor *preprocessor, const MacroCall *call, MacroArgument *argument) {
    if (!argument->is_expanded) {
        argument->is_expanded = true;
        argument->expanded = argument->written;
        if (any_may_expand(argument->written) && enter_nesting(preprocessor, call->name->location)) {
            argument->expanded = expand_all(preprocessor, argument->written, 0);
            preprocessor->nesting--;
        }
    }
    return argument->expanded;
}

static Token stringify(Preprocessor *preprocessor, TokenSpan tokens) {
    tokens = counted_as_text(preprocessor, tokens);
    Buffer text = {.arena = preprocessor->scratch};
    buffer_append_char(&text, '"');
    FOR_EACH(const Token, token, tokens) {
        if (token != tokens.items && token->flags & TOKEN_AFTER_SPACE)
            buffer_append_char(&text, ' ');
        Bytes spelling = token_bytes(token);
        if (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER) {
            Token escaped = make_string_token(preprocessor, spelling);
            spelling = (Bytes){escaped.symbol->text + 1, escaped.symbol->length - 2};
        }
        buffer_append(&text, spelling.data, spelling.size);
    }
    buffer_append_char(&text, '"');
    return make_token(preprocessor->symbols, TOKEN_STRING, buffer_bytes(&text));
}

// Joins `right` onto `left`, or reports that the two make no token.
static bool paste(Preprocessor *preprocessor, Token *left, const Token *right, Location location) {
    Buffer text = {.arena = preprocessor->scratch};
    buffer_append_text(&text, token_spelling(left));
    buffer_append_text(&text, token_spelling(right));
    count_text(preprocessor, text.size, location);
    TokenKind kind;
    if (*measure_token(text.data, &kind) || kind == TOKEN_OTHER) {
        report_error(preprocessor, location, "pasting gives '%s', which is not one token [token-paste]", text.data);
        return false;
    }
    Token joined = make_token(preprocessor->symbols, kind, buffer_bytes(&text));
    joined.flags = left->flags & TOKEN_AFTER_SPACE;
    joined.location = location;
    *left = joined;
    return true;
}

static MacroArgument *argument_at(const MacroCall *call, uint32_t index) {
    const uint16_t *parameter_at = call->macro->definition->parameter_at;
    return parameter_at && parameter_at[index] ? &call->arguments[parameter_at[index] - 1] : NULL;
}

// What the body's token at `*index` stands for. `single` holds the result if that is not an argument.
static TokenSpan operand_at(Preprocessor *preprocessor, MacroCall *call, uint32_t *index, bool after_paste,
                            Token *single) {
    const MacroDefinition *definition = call->macro->definition;
    const Token *token = &definition->body[*index];
    MacroArgument *argument = argument_at(call, *index);
    if (!argument) {
        bool stringifies = token->kind == TOKEN_HASH && definition->function_like;
        *single = stringifies ? stringify(preprocessor, argument_at(call, ++*index)->written) : *token;
        single->location = token->location + call->bias;
        return (TokenSpan){single, 1};
    }
    bool is_pasted = after_paste || (*index + 1 < definition->body_count && token[1].kind == TOKEN_HASH_HASH);
    if (!is_pasted || preprocessor->job->expand_before_pasting)
        return expanded_argument(preprocessor, call, argument);
    if (is_glsl(preprocessor) && any_may_expand(argument->written))
        mark_uncertain(preprocessor);
    return argument->written;
}

// GNU's `, ## __VA_ARGS__` pastes nothing: it drops the comma if there are no such arguments.
static bool is_optional_comma(const MacroCall *call, uint32_t right) {
    const MacroDefinition *definition = call->macro->definition;
    return definition->variadic && definition->parameter_at[right] == definition->parameter_count &&
           definition->body[right - 2].kind == TOKEN_COMMA;
}

static void copy_body(Preprocessor *preprocessor, MacroCall *call) {
    const MacroDefinition *definition = call->macro->definition;
    Token *tokens = arena_copy(preprocessor->scratch, definition->body, definition->body_count * sizeof(Token));
    for (uint32_t i = 0; i < definition->body_count; i++)
        tokens[i].location += call->bias;
    call->replacement = (Tokens){tokens, definition->body_count, definition->body_count};
    count_tokens(preprocessor, definition->body_count, call->name->location);
}

static void substitute(Preprocessor *preprocessor, MacroCall *call) {
    const MacroDefinition *definition = call->macro->definition;
    Tokens *replacement = &call->replacement;
    ARRAY_RESERVE(preprocessor->scratch, *replacement, definition->body_count * 2);
    bool has_left = false; // whether what a ## would paste onto gave any token
    uint8_t space = 0;
    for (uint32_t index = 0; index < definition->body_count && !preprocessor->stopped; index++) {
        const Token *token = &definition->body[index];
        bool pastes = token->kind == TOKEN_HASH_HASH;
        index += pastes;
        bool optional_comma = pastes && is_optional_comma(call, index);
        space |= pastes ? 0 : token->flags & TOKEN_AFTER_SPACE;
        Token single;
        TokenSpan operand = operand_at(preprocessor, call, &index, pastes, &single);
        bool joins = pastes && has_left;
        has_left = joins || operand.count;
        if (optional_comma && call->has_no_variable_arguments) {
            replacement->count--;
            has_left = false;
        }
        if (!operand.count)
            continue;
        if (optional_comma)
            space = operand.items->flags & TOKEN_AFTER_SPACE;
        else if (joins && paste(preprocessor, &ARRAY_LAST(*replacement), operand.items, token->location + call->bias))
            operand = (TokenSpan){operand.items + 1, operand.count - 1};
        else
            joins = false;
        ARRAY_RESERVE(preprocessor->scratch, *replacement, replacement->count + operand.count);
        Token *added = replacement->items + replacement->count;
        for (uint32_t i = 0; i < operand.count; i++)
            added[i] = operand.items[i];
        if (!joins || optional_comma)
            added->flags = (added->flags & ~TOKEN_AFTER_SPACE) | space;
        replacement->count += operand.count;
        space = 0;
        count_tokens(preprocessor, operand.count, call->name->location);
    }
}

static bool place_expansion(Preprocessor *preprocessor, MacroCall *call) {
    const MacroDefinition *definition = call->macro->definition;
    uint32_t begin = definition->body[0].location,
             size = definition->body[definition->body_count - 1].location + 1 - begin;
    MacroUse use = {call->name->symbol, call->name->location, call->end, call->macro->bias + begin, size};
    Location start;
    if (!source_map_expand(preprocessor->result.sources, &use, &start)) {
        stop_at_expansion_limit(preprocessor, call->name->location);
        return false;
    }
    call->bias = start - begin;
    return true;
}

static void expand_macro(Preprocessor *preprocessor, Macro *macro, const Token *name) {
    MacroCall call = {.macro = macro, .name = name, .end = name->location};
    if (macro->definition->function_like && !read_arguments(preprocessor, &call))
        return;
    if (macro->definition->body_count && place_expansion(preprocessor, &call))
        (macro->definition->is_verbatim ? copy_body : substitute)(preprocessor, &call);
    Token *tokens = call.replacement.items;
    if (!call.replacement.count) {
        preprocessor->pending_space = name->flags & TOKEN_AFTER_SPACE;
        return;
    }
    tokens->flags = (tokens->flags & ~TOKEN_AFTER_SPACE) | (name->flags & TOKEN_AFTER_SPACE);
    macro->expanding = true;
    push_context(preprocessor, (Context){.next = tokens, .end = tokens + call.replacement.count, .macro = macro});
}

// Returns TOKEN_END if there is nothing to pass on yet.
__attribute__((noinline)) static Token expand_name(Preprocessor *preprocessor, Token name) {
    Macro *macro = name.symbol->macro;
    macro->consulted = macro->expanded = true;
    if (macro->builtin)
        return expand_builtin(preprocessor, macro->builtin, &name) ? name : (Token){.kind = TOKEN_END};
    if (macro->definition->function_like && !parenthesis_follows(preprocessor))
        return name;
    mention_macro(preprocessor, name.symbol, name.location);
    expand_macro(preprocessor, macro, &name);
    return (Token){.kind = TOKEN_END};
}

Token read_expanded(Preprocessor *preprocessor) {
    while (!preprocessor->stopped) {
        Token token = read_token(preprocessor);
        token.flags |= preprocessor->pending_space ? TOKEN_AFTER_SPACE : 0;
        preprocessor->pending_space = false;
        if (!may_expand(&token) || (token = expand_name(preprocessor, token)).kind != TOKEN_END)
            return token;
    }
    return (Token){.kind = TOKEN_END};
}
