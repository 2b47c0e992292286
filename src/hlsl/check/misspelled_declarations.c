// A name that is not declared may be right, and its declaration misspelled. That is taken to be so if a declaration of
// nearly that name, in the same file, is never used, and the rest of the source agrees with the other spelling.
#include "base/strings.h"
#include "hlsl/check/recovery.h"

enum { MOST_NOTED_USES = 3 };

typedef struct NameReach {
    const Token *start, *end;
} NameReach;

// From the declaration to the end of a local's block, of a parameter's or loop variable's body, or of the source.
// Members may be used before they are declared. It is empty if the declaration has no token.
static NameReach reach_of(const Parser *parser, const Binding *binding) {
    Tokens tokens = parser->unit->tokens;
    const Token *token = tokens.items, *end = token + tokens.count;
    if (binding->scope->kind != SCOPE_BLOCK)
        return (NameReach){token, end};
    while (token < end && token->location != binding->location)
        token++;
    const Token *start = token;
    bool is_in_head = false;
    for (int parentheses = 0, braces = 0; token < end; token++) {
        parentheses += (token->kind == TOKEN_OPEN_PAREN) - (token->kind == TOKEN_CLOSE_PAREN);
        is_in_head |= parentheses < 0;
        braces += brace_step(token);
        if (token->kind == TOKEN_CLOSE_BRACE && braces < is_in_head)
            break;
    }
    return (NameReach){start, token};
}

// Only a member's name can follow a dot.
static Tokens mentions_in(const Parser *parser, NameReach span, const Symbol *name, bool is_member) {
    Tokens found = {0};
    for (const Token *token = span.start; token < span.end; token++)
        if (token->symbol == name && (is_member || token == span.start || token[-1].kind != TOKEN_DOT))
            ARRAY_PUSH(parser->arena, found, *token);
    return found;
}

// A macro that is expanded twice has still spelled the name only once.
static bool is_written_twice(const Parser *parser, Tokens uses) {
    FOR_EACH(const Token, use, uses) {
        Spelling first = source_map_spelling(parser->program->sources, uses.items[0].location),
                 own = source_map_spelling(parser->program->sources, use->location);
        if (own.file != first.file || own.offset != first.offset)
            return true;
    }
    return false;
}

// Whether the name follows a type somewhere in the span. Then it is spelled right, and only out of reach.
static bool is_declared_in(NameReach span, const Symbol *name) {
    for (const Token *token = span.start + 1; token < span.end; token++) {
        const Token *type = token - 1 - (token - 1 > span.start && token[-1].kind == TOKEN_GREATER);
        if (token->symbol != name)
            continue;
        if (type == token - 1 ? is_name(type) || token_is(type, "void") || token_is(type, "struct")
                              : word_of(type) == WORD_NUMERIC_TYPE)
            return true;
    }
    return false;
}

static bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// Such as `tex1` and `tex2`, or `blurH` and `blurV`, which are two things and not two spellings.
static bool are_of_one_series(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    return ((is_digit(*a) && is_digit(*b)) || (is_upper(*a) && is_upper(*b) && !is_lower(a[1]))) &&
           text_equal(a + 1, b + 1);
}

// Takes the next word off a name such as `gWorldView`, `RMATexture` or `light_dir2`. It is empty at the name's end.
static Bytes take_word(const char **name) {
    const char *start = *name;
    while (*start && !is_upper(*start) && !is_lower(*start))
        start++;
    const char *end = start + (*start != 0);
    if (is_lower(*end))
        while (is_lower(*end))
            end++;
    else if (is_upper(*start))
        while (is_upper(*end) && !is_lower(end[1]))
            end++;
    *name = end;
    return (Bytes){start, (size_t)(end - start)};
}

static bool has_word(const char *name, Bytes word) {
    for (Bytes own; (own = take_word(&name)).size;) {
        size_t same = 0;
        while (own.size == word.size && same < own.size && (own.data[same] | 0x20) == (word.data[same] | 0x20))
            same++;
        if (same == word.size)
            return true;
    }
    return false;
}

// Whether each word of `name` is also in `other`, or in some third name of the source.
static bool has_familiar_words(const Parser *parser, const Symbol *name, const Symbol *other) {
    const char *rest = name->text;
    for (Bytes word; (word = take_word(&rest)).size;) {
        bool is_familiar = has_word(other->text, word);
        const Token *token = parser->unit->tokens.items;
        for (; !is_familiar && token->kind != TOKEN_END; token++)
            is_familiar = token->kind == TOKEN_IDENTIFIER && token->symbol != name &&
                          token->symbol->length >= word.size && has_word(token->symbol->text, word);
        if (!is_familiar)
            return false;
    }
    return true;
}

static void note_uses(const Parser *parser, const Name *name, Tokens uses) {
    note_at(parser, name->location, "'%s' is used here", name->symbol->text);
    uint32_t count = 1;
    FOR_EACH(const Token, use, uses)
        if (use->location != name->location && count++ < MOST_NOTED_USES)
            note_at(parser, use->location, "and here");
}

bool report_misspelled_declaration(const Parser *parser, const Name *name, const Binding *binding) {
    if (!binding->location || !is_in_same_file(parser->program->sources, binding->location, name->location))
        return false;
    const char *entry = parser->program->job->entry;
    if ((entry && text_equal(entry, binding->name->text)) || are_of_one_series(binding->name->text, name->symbol->text))
        return false;
    NameReach reach = reach_of(parser, binding);
    bool is_member = binding->scope->kind == SCOPE_STRUCT;
    if (mentions_in(parser, reach, binding->name, is_member).count != 1)
        return false;
    Tokens uses = mentions_in(parser, reach, name->symbol, is_member);
    bool is_declared = is_declared_in(reach, name->symbol);
    if (is_declared && !is_member) // structs often share the names of their members, with variables too
        return false;
    if ((is_declared || !is_written_twice(parser, uses)) &&
        (has_familiar_words(parser, binding->name, name->symbol) ||
         !(is_declared || has_familiar_words(parser, name->symbol, binding->name))))
        return false;
    error_at(parser, binding->location,
             "'%s' is never used, and '%s' is not declared; did you mean '%s' here? [misspelled-declaration]",
             binding->name->text, name->symbol->text, name->symbol->text);
    note_uses(parser, name, uses);
    return true;
}

bool report_nameless_parameter(const Parser *parser, const Name *name, bool has_near_name) {
    const Declared *nameless = NULL;
    FOR_EACH(Variable *const, parameter, parser->function->parameters)
        nameless = nameless || (*parameter)->declared.name ? nameless : &(*parameter)->declared;
    if (!nameless)
        return false;
    Binding parameter = {.location = nameless->location, .scope = parser->scope};
    NameReach reach = reach_of(parser, &parameter);
    Tokens uses = mentions_in(parser, reach, name->symbol, false);
    bool looks_like_macro = name->symbol->length > 3 && !strpbrk(name->symbol->text, "abcdefghijklmnopqrstuvwxyz");
    if (looks_like_macro || is_declared_in(reach, name->symbol) || (has_near_name && !is_written_twice(parser, uses)))
        return false;
    error_at(parser, nameless->location,
             "this parameter has no name, and '%s' is not declared; did you mean it here? [misspelled-declaration]",
             name->symbol->text);
    note_uses(parser, name, uses);
    return true;
}
