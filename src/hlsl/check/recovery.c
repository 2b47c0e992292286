// An error leaves a statement or declaration half read. What it would have declared is then lost: any use of such a
// name fails with no message, as an operand of an error type does in Clang. The parts that do not depend on the
// mistake, such as other arguments and the body of a loop, are still checked.
#include "hlsl/check/recovery.h"

#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/statements.h"
#include "hlsl/check/templates.h"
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

void abandon_if_base_lost(const Parser *parser, const Type *type) {
    for (; type && type->kind == TYPE_STRUCT; type = type_base(type))
        if (type->record->has_lost_base)
            abandon(parser);
}

// A variable whose initializer failed is still of use, unless that was to give its value or its length. One whose
// declarator broke off may have been meant as an array.
static bool is_usable(const Parser *parser, const Binding *binding, const Token *declarator) {
    if (binding->location != declarator->location)
        return false;
    if (binding->kind != BINDING_VARIABLE)
        return true;
    const Variable *variable = binding->variable;
    if (parser->unit->has_syntax_failed && parser->unit->failed_at == declarator + 1)
        return false;
    return variable->initializer ||
           !(variable->declared.modifiers & MODIFIER_CONST || type_is_unsized(variable->declared.type));
}

// Whether what comes before the name may be the end of a type. `head` is the statement's first token after attributes.
static bool follows_type(const Token *head, const Token *name) {
    const Token *before = name - 1;
    if (before->kind == TOKEN_GREATER) // unless the statement is an assignment or has a keyword, as `if (a > b)` does
        return is_name(head) && head[1].kind != TOKEN_ASSIGN;
    return is_name(before) || word_of(before) >= WORD_VOID;
}

// The failed declaration of `name` may have completed a struct, or hidden another declaration.
static void lose_binding(Parser *parser, const Token *name) {
    const Binding *binding = look_up_unseen(parser, NULL, name->symbol);
    if (!binding)
        return;
    if (binding->kind == BINDING_TYPE) {
        if (binding->type->record && !binding->type->record->is_complete)
            binding->type->record->has_lost_members = true;
    } else if (!is_usable(parser, binding, name)) {
        lost_entry(parser, name->symbol)->hidden = binding;
        lost_entry(parser, name->symbol)->scope = declaring_scope(parser);
    }
}

// After a syntax error, any name may have been meant as a declaration.
static void lose_declarations(Parser *parser, const Token *start, const Token *end) {
    const Token *head = past_attributes(start);
    bool is_declaration = false, is_enumeration = false;
    int depth = 0;
    for (const Token *token = start; token < end; token++) {
        depth += IS_ANY_OF(token, TOKEN_OPEN_PAREN, TOKEN_OPEN_BRACKET) -
                 IS_ANY_OF(token, TOKEN_CLOSE_PAREN, TOKEN_CLOSE_BRACKET);
        is_enumeration |= word_of(token) == WORD_ENUM;
        if (!is_name(token))
            continue;
        bool has_type = token > start && follows_type(head, token);
        is_declaration |= has_type;
        bool is_further_declarator =
            is_declaration && token[-1].kind == TOKEN_COMMA && (!depth || word_of(head) == WORD_FOR);
        bool is_enumerator = is_enumeration && IS_ANY_OF(token - 1, TOKEN_OPEN_BRACE, TOKEN_COMMA);
        if (has_type || is_further_declarator || is_enumerator || parser->unit->has_syntax_failed)
            lose_name(parser, token->symbol, !parser->function);
        if (has_type && !IS_ANY_OF(token + 1, TOKEN_COLON_COLON, TOKEN_LESS))
            lose_binding(parser, token);
    }
}

static void check_operand(Parser *parser, void *is_whole) {
    (*(bool *)is_whole ? parse_assignment : parse_unary)(parser);
}

// Whether the token is the name of a value or a function, as far as can be told without reading on.
static bool names_value(Parser *parser, const Token *token) {
    if (!is_name(token) || word_of(token) >= WORD_NUMERIC_TYPE || token[1].kind == TOKEN_IDENTIFIER)
        return false;
    Parser reader = parser_at(parser, token, parser->scope);
    reader.function = parser->function;
    return !look_up(parser, token->symbol) || !try_type(&reader, &(Declared){0});
}

// An operand's own mistakes do not depend on what stands around it.
static void check_operands(Parser *parser, const Token *token, const Token *end) {
    Unit *unit = parser->unit;
    while (token < end && !unit->has_syntax_failed) {
        bool is_whole = IS_ANY_OF(token - 1, TOKEN_OPEN_PAREN, TOKEN_OPEN_BRACKET, TOKEN_COMMA, TOKEN_ASSIGN);
        bool follows_operator = token[-1].kind >= TOKEN_PLUS || token[-1].kind == TOKEN_QUESTION;
        if (!(is_whole || follows_operator) || !names_value(parser, token)) {
            token++;
            continue;
        }
        Parser reader = parser_at(parser, token, parser->scope);
        reader.function = parser->function;
        unit->hides_syntax_errors = true; // the operand may have been cut out wrongly
        const Token *next = attempt(&reader, check_operand, &is_whole) ? reader.token : unit->failed_at;
        unit->hides_syntax_errors = false;
        token = next > token && next <= end ? next : token + 1;
    }
}

void parse_lost_body(Parser *parser, void *context) {
    FunctionDecl *function = parser->function = context;
    parser->scope = scope_create(parser, function->scope, SCOPE_BLOCK);
    lose_declarations(parser, function->position, parser->token);
    parse_block(parser);
}

// The scope that the qualifiers before a function's name give, or NULL if they are not all plain names of scopes.
static Scope *scope_before(Parser *parser, const Token *start, const Token *name) {
    if (name == start || name[-1].kind != TOKEN_COLON_COLON)
        return parser->scope;
    if (name - 1 == start || !is_name(name - 2))
        return NULL;
    Scope *outer = scope_before(parser, start, name - 2);
    const Binding *binding = !outer                   ? NULL
                             : outer == parser->scope ? look_up(parser, name[-2].symbol)
                                                      : scope_find(parser, outer, name[-2].symbol);
    if (binding && binding->kind == BINDING_TYPE && binding->type->kind == TYPE_STRUCT)
        return binding->type->record->is_complete ? binding->type->record->scope : NULL;
    return binding && binding->kind == BINDING_NAMESPACE ? binding->namespace : NULL;
}

// Its parameters and its result's type are lost. Within a struct it waits for the later members, as any body does.
static void check_lost_function(Parser *parser, const Token *start, LostFunction lost) {
    Scope *scope = scope_before(parser, start, lost.name);
    if (!scope || is_in_instance(scope))
        return;
    FunctionDecl *function = function_decl_create(parser);
    function->declared.name = intern(parser, "function");
    function->scope = scope;
    function->position = start;
    function->unchecked_body = lost.body;
    if (scope->owner)
        function->self =
            variable_create(parser, (Declared){.name = intern(parser, "this"), .type = scope->owner}, VARIABLE_LOCAL);
    if (parser->struct_depth)
        ARRAY_PUSH(parser->arena, parser->unit->waiting, function);
    else
        check_kept_body(parser, function, 0);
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
        parser->token++; // the statement was meant as an `if`
}

static void recover_outside_function(Parser *parser, const Token *start, const Token *failed) {
    const Token *end = end_of_statement(parser, start, failed);
    LostFunction function = find_lost_function(start, failed, end);
    lose_declarations(parser, start, function.body ? function.body : end);
    if (parser->scope->owner)
        parser->scope->owner->record->has_lost_members = true;
    if (function.body)
        check_lost_function(parser, start, function);
    parser->token = end;
}

void recover(Parser *parser) {
    Unit *unit = parser->unit;
    const Token *start = parser->token, *failed = unit->failed_at;
    unit->failure_count++;
    if (failed < start || failed > past_statement(start)) // it failed in kept tokens
        failed = start;
    bool was_syntax = unit->has_syntax_failed;
    (parser->function ? recover_in_function : recover_outside_function)(parser, start, failed);
    unit->resumed_at = was_syntax ? parser->token : NULL;
}

void recover_from_base(Parser *parser, Record *record) {
    const Token *token = parser->token;
    while (!brace_step(token) && token->kind != TOKEN_SEMICOLON && token->kind != TOKEN_END)
        token++;
    if (token->kind != TOKEN_OPEN_BRACE || parser->is_tentative || parser->unit->has_syntax_failed)
        pass_on_failure(parser);
    parser->unit->failure_count++;
    record->has_lost_base = record->has_lost_members = true;
    parser->token = token;
}
