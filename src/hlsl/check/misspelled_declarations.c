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

static bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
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
    NameReach reach = reach_of(parser, binding);
    bool is_member = binding->scope->kind == SCOPE_STRUCT;
    if (mentions_in(parser, reach, binding->name, is_member).count != 1)
        return false;
    Tokens uses = mentions_in(parser, reach, name->symbol, is_member);
    if (uses.count < 2 && (has_familiar_words(parser, binding->name, name->symbol) ||
                           !has_familiar_words(parser, name->symbol, binding->name)))
        return false;
    error_at(parser, binding->location,
             "'%s' is never used, and '%s' is never declared; did you mean '%s' here? [misspelled-declaration]",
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
    Tokens uses = mentions_in(parser, reach_of(parser, &parameter), name->symbol, false);
    if (has_near_name && uses.count < 2)
        return false;
    error_at(parser, nameless->location,
             "this parameter has no name, and '%s' is never declared; did you mean it here? [misspelled-declaration]",
             name->symbol->text);
    note_uses(parser, name, uses);
    return true;
}
