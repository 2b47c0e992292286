// An error leaves a statement or declaration half read. What it would have declared is then lost: any use of such a
// name fails with no message, as an operand of an error type does in Clang. The parts that do not depend on the
// mistake, such as other arguments and the body of a loop, are still checked.
#include "hlsl/check/recovery.h"

#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/statements.h"
#include "hlsl/check/type_names.h"

typedef struct LostName {
    const FunctionDecl *function; // the only one in which it is lost, or NULL
    const Binding *hidden;        // what the lost declaration would have hidden or completed, or NULL
    const Scope *scope;           // of that declaration
} LostName;

static LostName *lost_entry(Parser *parser, const Symbol *name) {
    parser->unit->lost_names.arena = parser->arena;
    MapEntry *entry = map_entry(&parser->unit->lost_names, BYTES_OF(name));
    if (!entry->value) {
        entry->value = NEW(parser->arena, LostName);
        ((LostName *)entry->value)->function = parser->function;
    }
    return entry->value;
}

void lose_name(Parser *parser, const Symbol *name, bool is_everywhere) {
    LostName *lost = lost_entry(parser, name);
    lost->function = is_everywhere || !lost->function ? NULL : parser->function;
}

void abandon_if_lost(const Parser *parser, const Symbol *name, const Binding *binding) {
    const LostName *lost = parser->unit->failure_count ? map_get(&parser->unit->lost_names, BYTES_OF(name)) : NULL;
    if (lost && (binding ? binding == lost->hidden &&
                               (binding->scope == lost->scope || scope_encloses(lost->scope, parser->scope))
                         : !lost->function || lost->function == parser->function))
        abandon(parser);
}

void abandon_if_members_lost(const Parser *parser, const Type *type) {
    for (; type && type->kind == TYPE_STRUCT; type = type_base(type))
        if (type->record->has_lost_members)
            abandon(parser);
}

static bool is_any_of(TokenKind kind, const TokenKind *kinds) {
    while (*kinds && *kinds != kind)
        kinds++;
    return *kinds;
}

#define IS_ANY_OF(token, ...) is_any_of((token)->kind, (const TokenKind[]){__VA_ARGS__, TOKEN_END})

// A variable whose initializer failed is still of use, unless that was to give its value or its length.
static bool is_usable(const Binding *binding, const Token *declarator) {
    if (binding->location != declarator->location || binding->kind != BINDING_VARIABLE)
        return binding->location == declarator->location;
    const Variable *variable = binding->variable;
    return variable->initializer ||
           !(variable->declared.modifiers & MODIFIER_CONST || type_is_unsized(variable->declared.type));
}

// After a syntax error, any name may have been meant as a declaration.
static void lose_declarations(Parser *parser, const Token *start, const Token *end) {
    bool is_declaration = false, is_enumeration = false;
    int depth = 0;
    for (const Token *token = start; token < end; token++) {
        depth += IS_ANY_OF(token, TOKEN_OPEN_PAREN, TOKEN_OPEN_BRACKET) -
                 IS_ANY_OF(token, TOKEN_CLOSE_PAREN, TOKEN_CLOSE_BRACKET);
        is_enumeration |= word_of(token) == WORD_ENUM;
        if (!is_name(token))
            continue;
        bool follows_type = token > start && (token[-1].kind == TOKEN_GREATER
                                                  ? is_name(start) && start[1].kind != TOKEN_ASSIGN
                                                  : token[-1].kind == TOKEN_IDENTIFIER &&
                                                        (is_name(token - 1) || word_of(token - 1) >= WORD_VOID));
        is_declaration |= follows_type;
        bool follows_declarator =
            is_declaration && token[-1].kind == TOKEN_COMMA && (!depth || word_of(past_attributes(start)) == WORD_FOR);
        bool is_enumerator = is_enumeration && IS_ANY_OF(token - 1, TOKEN_OPEN_BRACE, TOKEN_COMMA);
        if (follows_type || follows_declarator || is_enumerator || parser->unit->has_syntax_failed)
            lose_name(parser, token->symbol, !parser->function);
        bool is_declared = follows_type && !IS_ANY_OF(token + 1, TOKEN_COLON_COLON, TOKEN_LESS);
        const Binding *binding = is_declared ? look_up_unseen(parser, NULL, token->symbol) : NULL;
        if (binding && binding->kind == BINDING_TYPE && binding->type->record && !binding->type->record->is_complete)
            binding->type->record->has_lost_members = true;
        else if (binding && binding->kind != BINDING_TYPE && !is_usable(binding, token)) {
            lost_entry(parser, token->symbol)->hidden = binding;
            lost_entry(parser, token->symbol)->scope = declaring_scope(parser);
        }
    }
}

static bool is_new_statement(const Parser *parser, const Token *start, const Token *token) {
    SourceMap *sources = parser->program->sources;
    if (!starts_line(sources, token) || !IS_ANY_OF(token, TOKEN_IDENTIFIER, TOKEN_OPEN_BRACKET, TOKEN_INCREMENT))
        return false;
    return !is_indented_more(sources, token, start);
}

// The statement ends at a semicolon or with a block, or where the next line begins another. `failed` is in it or just
// after it.
static const Token *end_of_statement(const Parser *parser, const Token *start, const Token *failed) {
    const Token *head = past_attributes(start), *token = start;
    head = head > failed ? start : head;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        bool is_past = token + 1 >= failed;
        if (!depth && token > head && token >= failed && is_new_statement(parser, head, token) &&
            IS_ANY_OF(token - 1, TOKEN_IDENTIFIER, TOKEN_NUMBER, TOKEN_CLOSE_PAREN) && parser->function)
            return token;
        depth += (token->kind == TOKEN_OPEN_BRACE) - (token->kind == TOKEN_CLOSE_BRACE);
        if (depth < 0)
            return token + (token == start);
        if (depth || !is_past || !IS_ANY_OF(token, TOKEN_SEMICOLON, TOKEN_CLOSE_BRACE))
            continue;
        bool goes_on = token->kind == TOKEN_SEMICOLON
                           ? parser->unit->has_syntax_failed && token >= failed && token[1].kind != TOKEN_END &&
                                 (!starts_line(parser->program->sources, token + 1) || token == failed) &&
                                 !is_new_statement(parser, head, token + 1) && token[1].kind != TOKEN_CLOSE_BRACE
                           : IS_ANY_OF(token + 1, TOKEN_SEMICOLON, TOKEN_COMMA, TOKEN_CLOSE_PAREN) ||
                                 (is_name(token + 1) && token[2].kind == TOKEN_SEMICOLON);
        if (!goes_on)
            return token + 1;
    }
    return token;
}

static void check_operand(Parser *parser, void *is_whole) {
    (*(bool *)is_whole ? parse_assignment : parse_unary)(parser);
}

// An operand's own mistakes do not depend on what stands around it.
static void check_operands(Parser *parser, const Token *token, const Token *end) {
    Unit *unit = parser->unit;
    while (token < end && !unit->has_syntax_failed) {
        bool is_whole = IS_ANY_OF(token - 1, TOKEN_OPEN_PAREN, TOKEN_OPEN_BRACKET, TOKEN_COMMA, TOKEN_ASSIGN);
        bool follows_operator = token[-1].kind >= TOKEN_PLUS || IS_ANY_OF(token - 1, TOKEN_QUESTION);
        Parser reader = parser_at(parser, token, parser->scope);
        reader.function = parser->function;
        Declared declared = {0};
        if ((!is_whole && !follows_operator) || !is_name(token) || word_of(token) >= WORD_NUMERIC_TYPE ||
            token[1].kind == TOKEN_IDENTIFIER || (look_up(parser, token->symbol) && try_type(&reader, &declared))) {
            token++;
            continue;
        }
        unit->hides_syntax_errors = true; // the operand may have been cut out wrongly
        const Token *next = attempt(&reader, check_operand, &is_whole) ? reader.token : unit->failed_at;
        unit->hides_syntax_errors = false;
        token = next > token && next <= end ? next : token + 1;
    }
}

// Where the head of an `if`, a loop or a `switch` ends, even if its keyword is misspelled. NULL for other statements.
static const Token *end_of_head(const Parser *parser, const Token *start, const Token *failed) {
    const Token *word = past_attributes(start), *token = word;
    Word kind = word_of(word);
    bool is_control = kind == WORD_IF || kind == WORD_FOR || kind == WORD_WHILE || kind == WORD_SWITCH;
    if (word->kind == TOKEN_END || kind == WORD_DO)
        return NULL;
    int depth = 0;
    for (bool has_parts = false; !IS_ANY_OF(token, TOKEN_OPEN_BRACE, TOKEN_CLOSE_BRACE) && token->kind; token++) {
        bool begins_line = token > word && token >= failed && starts_line(parser->program->sources, token);
        if (begins_line && is_control && token->kind == TOKEN_IDENTIFIER &&
            IS_ANY_OF(token - 1, TOKEN_IDENTIFIER, TOKEN_NUMBER, TOKEN_CLOSE_PAREN, TOKEN_INCREMENT))
            return token;
        if (token->kind == TOKEN_SEMICOLON && depth <= 0 && !is_control && !parser->unit->has_syntax_failed)
            return NULL;
        if (token->kind == TOKEN_SEMICOLON && (depth <= 0 || !is_control) &&
            (token[1].kind == TOKEN_END || starts_line(parser->program->sources, token + 1)))
            return is_control && token >= failed && token[1].kind == TOKEN_OPEN_BRACE ? token + 1 : NULL;
        has_parts |= token->kind == TOKEN_SEMICOLON;
        depth += (token->kind == TOKEN_OPEN_PAREN) - (token->kind == TOKEN_CLOSE_PAREN);
        if (token->kind == TOKEN_CLOSE_PAREN && !depth && token + 1 >= failed && token[1].kind == TOKEN_IDENTIFIER &&
            (is_control || has_parts || token == past_brackets(word + 1) - 1))
            return token + 1;
    }
    bool opens_list = token > start && IS_ANY_OF(token - 1, TOKEN_ASSIGN, TOKEN_CLOSE_BRACKET);
    return token->kind == TOKEN_OPEN_BRACE && token >= failed && token > start && !opens_list ? token : NULL;
}

// The body of a function whose head failed, or NULL. Its parameters are lost. One with a qualified name is left out,
// since its body needs the names of a scope that was not entered.
static const Token *function_body(const Token *start, const Token *failed, const Token *end) {
    const Token *token = past_attributes(start);
    bool has_parameters = false;
    if (word_of(token) > WORD_VOID && word_of(token) <= WORD_TBUFFER)
        return NULL;
    for (; token < end && token->kind != TOKEN_OPEN_BRACE && token->kind != TOKEN_ASSIGN; token++) {
        if (!has_parameters && token->kind == TOKEN_COLON_COLON &&
            (word_of(token + 1) == WORD_OPERATOR || (is_name(token + 1) && token[2].kind == TOKEN_OPEN_PAREN)))
            return NULL;
        has_parameters |= token > start && token->kind == TOKEN_OPEN_PAREN && word_of(token - 1) == WORD_PLAIN;
    }
    return has_parameters && token < end && token >= failed && token->kind == TOKEN_OPEN_BRACE ? token : NULL;
}

static void check_lost_function(Parser *parser, void *head) {
    FunctionDecl *function = parser->function = function_decl_create(parser);
    function->declared.name = intern(parser, "function");
    function->scope = parser->scope;
    parser->scope = scope_create(parser, parser->scope, SCOPE_BLOCK);
    lose_declarations(parser, head, parser->token);
    parse_block(parser);
}

static void recover_in_function(Parser *parser, const Token *start, const Token *failed) {
    const Token *body = end_of_head(parser, start, failed),
                *end = body ? body : end_of_statement(parser, start, failed);
    lose_declarations(parser, start, end);
    check_operands(parser, MAX(failed, start + 1), end);
    parser->token = end;
    if (body)
        check_lost_bodies(parser);
    else if (word_of(end) == WORD_ELSE && word_of(past_attributes(start)) != WORD_ELSE && !parser->scope->is_body)
        parser->token++;
}

void recover(Parser *parser) {
    Unit *unit = parser->unit;
    const Token *start = parser->token, *failed = unit->failed_at;
    unit->failure_count++;
    if (failed < start || failed > past_statement(start)) // it failed in kept tokens
        failed = start;
    bool was_syntax = unit->has_syntax_failed;
    if (parser->function) {
        recover_in_function(parser, start, failed);
    } else {
        const Token *end = end_of_statement(parser, start, failed);
        const Token *body = parser->scope->kind == SCOPE_NAMESPACE ? function_body(start, failed, end) : NULL;
        lose_declarations(parser, start, body ? body : end);
        if (parser->scope->owner)
            parser->scope->owner->record->has_lost_members = true;
        parser->token = body;
        if (body)
            attempt(parser, check_lost_function, (void *)start);
        parser->token = end;
    }
    unit->resumed_at = was_syntax ? parser->token : NULL;
}

bool assume_semicolon(Parser *parser) {
    const Token *token = parser->token;
    if (parser->is_tentative || parser->unit->hides_syntax_errors || !parser->statement)
        return false;
    const Token *start = past_attributes(parser->statement);
    bool is_in_head = word_of(start) == WORD_FOR;
    if (is_in_head ||
        !(at(parser, TOKEN_CLOSE_BRACE) || at(parser, TOKEN_END) || is_new_statement(parser, start, token)))
        return false;
    error_at(parser, token[-1].location, "expected ';' after '%s' [syntax]", token_spelling(token - 1));
    return true;
}

bool lacks_semicolon_after_struct(const Parser *parser) {
    const Token *token = parser->token;
    if (token[-1].kind != TOKEN_CLOSE_BRACE || at(parser, TOKEN_SEMICOLON))
        return false;
    return !parser->is_tentative &&
           (!is_name(token) || IS_ANY_OF(token + 1, TOKEN_IDENTIFIER, TOKEN_LESS, TOKEN_COLON_COLON));
}
