// Statements.
#include "hlsl/check/statements.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/warnings.h"

static Statement *parse_statement(Parser *parser);

Statement *statement_create(Parser *parser, StatementKind kind, Location location) {
    Statement *statement = NEW(parser->arena, Statement);
    statement->kind = kind;
    statement->location = location;
    return statement;
}

typedef struct StatementList {
    Statement **link;
    bool is_left; // control cannot come to the next statement from those before it
} StatementList;

static void append_statement(Parser *parser, void *context) {
    StatementList *list = context;
    parser->is_dead |= list->is_left;
    for (*list->link = parse_statement(parser); *list->link; list->link = &(*list->link)->next) {
        const Statement *added = *list->link;
        if (added->kind == STATEMENT_CASE)
            list->is_left = false;
        else if (added->kind == STATEMENT_IF && added->value->kind == EXPR_CONSTANT && !added->next)
            list->is_left |= !may_fall_off(added);
    }
}

// block := '{' statement* '}'
Statement *parse_block(Parser *parser) {
    Statement *block = statement_create(parser, STATEMENT_BLOCK, here(parser));
    parse_declarations(parser, append_statement, &(StatementList){.link = &block->body});
    return block;
}

static Parser with_new_scope(Parser *parser) {
    Parser inner = *parser;
    inner.scope = scope_create(parser, parser->scope, SCOPE_BLOCK);

    return inner;
}

// One statement, with the cases before it.
static Statement *parse_labelled(Parser *parser) {
    Statement *first = parse_statement(parser);
    for (Statement *last = first; last->kind == STATEMENT_CASE && !last->next; last = last->next)
        last->next = parse_statement(parser);
    return first;
}

static void store_labelled(Parser *parser, void *statement) {
    *(Statement **)statement = parse_labelled(parser);
}

// The body of an if or a loop. An error in it does not fail the statement around it.
static Statement *parse_substatement(Parser *parser, bool may_redeclare) {
    Parser inner = with_new_scope(parser);
    inner.scope->is_body = !may_redeclare;
    nest_deeper(&inner);
    Statement *statement = NULL;
    if (at(parser, TOKEN_OPEN_BRACE))
        statement = parse_block(&inner);
    else if (at(parser, TOKEN_CLOSE_BRACE) || at(parser, TOKEN_END))
        fail_expecting(parser, "a statement");
    else
        parse_or_skip(&inner, store_labelled, &statement);
    parser->token = inner.token;
    return statement ? statement : statement_create(parser, STATEMENT_BLOCK, here(parser));
}

static void parse_lost_bodies(Parser *parser, void *unused) {
    (void)unused;
    parser->in_loop = true;
    parser->switch_statement = &(Switch){.cases.arena = parser->arena};
    parse_substatement(parser, true);
    if (accept_word(parser, WORD_ELSE))
        parse_substatement(parser, true);
}

void check_lost_bodies(Parser *parser) {
    attempt(parser, parse_lost_bodies, NULL);
}

// A block that holds case labels is flattened into the statements of its switch.
static Statement *parse_inner_block(Parser *parser) {
    Parser inner = with_new_scope(parser);

    Statement *block = parse_block(&inner);
    parser->token = inner.token;
    for (const Statement *statement = block->body; statement && parser->switch_statement; statement = statement->next) {
        if (statement->kind == STATEMENT_CASE)
            return block->body;
    }
    return block;
}

// condition := expression | type name '=' initializer. A declaration is left in `declaration`.
static Expr *parse_condition(Parser *parser, Statement **declaration) {
    parser->in_condition = true;
    *declaration = try_local_declaration(parser, NULL);
    parser->in_condition = false;
    if (!*declaration)
        return parse_expression(parser);
    if (!(*declaration)->variable || !(*declaration)->variable->initializer || (*declaration)->next)
        fail_at(parser, (*declaration)->location,
                "a condition can declare only one variable, with its value [condition-declaration]");
    return expr_variable(parser, (*declaration)->variable, (*declaration)->location);
}

// The condition of an if or a loop. Only a do loop passes NULL for `declaration`.
static Expr *parse_test(Parser *parser, Statement **declaration) {
    const Token *start = parser->token;
    Expr *condition = declaration ? parse_condition(parser, declaration) : parse_expression(parser);
    warn_of_condition(parser, start, condition);
    return check_condition(parser, condition);
}

// An expression that is evaluated only for its effects.
static Expr *parse_discarded(Parser *parser) {
    const Token *start = parser->token;
    Expr *expr = parse_expression(parser);
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_POSTFIX)
        parser->unit->nested_changes--;
    else if (at(parser, TOKEN_SEMICOLON) || at(parser, TOKEN_CLOSE_PAREN))
        warn_of_unused_result(parser, start, expr);
    return expr;
}

static Statement *after(Parser *parser, Statement *first, Statement *statement) {
    if (!first)
        return statement;
    Statement *block = statement_create(parser, STATEMENT_BLOCK, statement->location), *last = block->body = first;
    while (last->next)
        last = last->next;
    last->next = statement;
    return block;
}

static Statement *parse_if(Parser *parser, Statement *statement) {
    Statement *declaration;
    expect(parser, TOKEN_OPEN_PAREN);
    statement->value = parse_test(parser, &declaration);
    expect(parser, TOKEN_CLOSE_PAREN);
    bool was_dead = parser->is_dead;
    parser->is_dead = was_dead || rules_out(statement->value, true);
    const Token *body = parser->token;
    statement->body = parse_substatement(parser, false);
    parser->is_dead = was_dead || rules_out(statement->value, false);
    if (accept_word(parser, WORD_ELSE))
        statement->otherwise = parse_substatement(parser, false);
    else if (body->kind != TOKEN_OPEN_BRACE)
        warn_of_if_body(parser, body);
    return after(parser, declaration, statement);
}

// A loop's condition that declares a variable becomes the start of its body: `declaration; if (c) ; else break;`.
static Statement *parse_loop_condition(Parser *parser, Statement *loop) {
    Statement *declaration;
    Expr *condition = parse_test(parser, &declaration);
    if (!declaration) {
        loop->value = condition;
        parser->is_dead |= rules_out(condition, true);
        return NULL;
    }
    Statement *test = declaration->next = statement_create(parser, STATEMENT_IF, condition->location);
    test->value = condition;
    test->otherwise = statement_create(parser, STATEMENT_BREAK, condition->location);
    return declaration;
}

static Statement *parse_loop_body(Parser *parser, const Statement *loop, bool may_redeclare) {
    parser->in_loop = true;
    const Token *start = parser->token;
    Statement *body = parse_substatement(parser, may_redeclare);
    if (start->kind == TOKEN_SEMICOLON && loop->kind == STATEMENT_FOR)
        warn_of_loop_body(parser, token_at(parser, loop->location), start);
    return body;
}

static Statement *parse_while(Parser *parser, Statement *loop) {
    expect(parser, TOKEN_OPEN_PAREN);
    Statement *test = parse_loop_condition(parser, loop);
    expect(parser, TOKEN_CLOSE_PAREN);
    loop->body = after(parser, test, parse_loop_body(parser, loop, false));
    return loop;
}

static Statement *parse_do(Parser *parser, Statement *loop) {
    loop->body = parse_loop_body(parser, loop, false);
    if (!accept_word(parser, WORD_WHILE))
        fail_expecting(parser, "'while'");
    expect(parser, TOKEN_OPEN_PAREN);
    loop->value = parse_test(parser, NULL);
    expect(parser, TOKEN_CLOSE_PAREN);
    expect(parser, TOKEN_SEMICOLON);
    return loop;
}

static Statement *parse_simple_statement(Parser *parser, Attribute *attributes) {
    Statement *statement = try_local_declaration(parser, attributes);
    if (statement)
        return statement;
    statement = statement_create(parser, STATEMENT_EXPRESSION, here(parser));
    statement->value = parse_discarded(parser);
    expect(parser, TOKEN_SEMICOLON);
    return statement;
}

// Before HLSL 2021, the variable of a for loop lives on after it, and the next loop may declare it again.
static void leak_loop_variables(Parser *parser, const Statement *declarations) {
    Scope *outer = parser->scope->parent;
    for (; declarations && declarations->kind == STATEMENT_DECLARATION; declarations = declarations->next) {
        const Declared *declared = &declarations->variable->declared;
        Binding *binding = scope_find_own(parser, outer, declared->name);
        if (binding)
            warn_of_loop_redefinition(parser, declared->name, declared->location);
        else
            binding = scope_declare(parser, outer, declared->name, declared->location, BINDING_VARIABLE);
        binding->kind = BINDING_VARIABLE;
        binding->is_leaked = true;
        binding->variable = declarations->variable;
        binding->variable->is_written = true;
    }
}

static Statement *parse_for(Parser *parser, Statement *loop) {
    expect(parser, TOKEN_OPEN_PAREN);
    Statement *start = accept(parser, TOKEN_SEMICOLON) ? NULL : parse_simple_statement(parser, NULL);
    Statement *test = at(parser, TOKEN_SEMICOLON) ? NULL : parse_loop_condition(parser, loop);
    expect(parser, TOKEN_SEMICOLON);
    if (!at(parser, TOKEN_CLOSE_PAREN))
        loop->step = parse_discarded(parser);
    expect(parser, TOKEN_CLOSE_PAREN);
    if (test)
        test->variable->is_written = true; // the step may read it
    loop->body = after(parser, test, parse_loop_body(parser, loop, !version_at_least(parser->program, 2021)));
    if (!version_at_least(parser->program, 2021))
        leak_loop_variables(parser, start);
    return after(parser, start, loop);
}

static Statement *parse_switch(Parser *parser, Statement *statement) {
    Statement *declaration;
    expect(parser, TOKEN_OPEN_PAREN);
    Expr *selector = parse_condition(parser, &declaration);
    expect(parser, TOKEN_CLOSE_PAREN);
    Type *type = selector->type;
    if (type->kind != TYPE_SCALAR)
        (type_is_numeric(type) && type->leaf_count == 1 ? refuse_as_dxc : fail_at)(
            parser, selector->location, "a switch needs an integer, not '%s' [condition-type]", name_of(parser, type));
    Scalar scalar = scalar_is_integer(type->scalar) ? scalar_concrete(type->scalar) : SCALAR_INT;
    statement->value = convert_quietly(parser, selector, type_scalar(parser->types, scalar));
    Parser inner = with_new_scope(parser);
    inner.is_dead |= selector->kind == EXPR_CONSTANT; // most cases of a constant switch are dead
    inner.switch_statement = &(Switch){.selector = type, .type = statement->value->type, .cases.arena = parser->arena};
    uint32_t earlier_failures = parser->unit->failure_count;
    statement->body = at(parser, TOKEN_OPEN_BRACE) ? parse_block(&inner)->body : parse_labelled(&inner);
    if (parser->unit->failure_count == earlier_failures)
        warn_of_switch(parser, selector, inner.switch_statement);
    statement->has_default = map_get(&inner.switch_statement->cases, bytes_of("")) != NULL;
    parser->token = inner.token;
    return after(parser, declaration, statement);
}

// The jump to a case passes over the declarations before it, so their variables need memory.
static void jump_over_declarations(Parser *parser, Location location) {
    FOR_EACH(Binding *, binding, parser->switch_statement->since_case) {
        Variable *variable = (*binding)->variable;
        if (!scope_encloses((*binding)->scope, parser->scope))
            continue;
        variable->is_written = true;
        if (variable->initializer || type_is_object(variable->declared.type, OBJECT_RAY_QUERY))
            refuse_as_dxc(parser, location,
                          "the jump to this case passes over the initialization of '%s'; put that in braces "
                          "[jump-over-initializer]",
                          variable->declared.name->text);
    }
    parser->switch_statement->since_case.count = 0;
}

static Expr *parse_case_value(Parser *parser) {
    const Switch *owner = parser->switch_statement;
    Expr *value = require_integer_constant(parser, parse_conditional(parser));
    if (!owner->selector)
        return value;
    if (value->type != owner->selector && (type_is_scoped_enumeration(value->type) || owner->selector->record))
        refuse_conversion(parser, value, owner->selector);
    return convert_quietly(parser, value, owner->type);
}

static Statement *parse_case(Parser *parser, Statement *label, bool is_default) {
    if (!parser->switch_statement)
        fail_at(parser, label->location, "a case must be in a switch [misplaced-statement]");
    label->value = is_default ? NULL : parse_case_value(parser);
    expect(parser, TOKEN_COLON);
    Map *cases = &parser->switch_statement->cases;
    MapEntry *entry = map_entry(cases, is_default ? bytes_of("") : BYTES_OF(label->value->values[0]));
    if (entry->value)
        error_at(parser, label->location, "the switch has this case already [duplicate-case]");
    entry->value = label;
    if (cases->count > MOST_LISTED)
        fail_for_limit(parser, label->location, "cases", MOST_LISTED);
    if (at(parser, TOKEN_CLOSE_BRACE))
        refuse_as_dxc(parser, label->location, "a statement must follow the last case [empty-case]");
    jump_over_declarations(parser, label->location);
    return label;
}

static Statement *parse_return(Parser *parser, Statement *statement) {
    const Declared *function = &parser->function->declared;
    Expr *value = at(parser, TOKEN_SEMICOLON) ? NULL : parse_expression(parser);
    if (!function->type) { // the function's head has failed
        expect(parser, TOKEN_SEMICOLON);
        return statement;
    }
    if (!value && function->type->kind != TYPE_VOID)
        fail_at(parser, statement->location, "'%s' must return a value [return-value]", function->name->text);
    if (value && function->type->kind == TYPE_VOID && value->type->kind != TYPE_VOID)
        fail_at(parser, value->location, "'%s' is void, so it cannot return a value [return-value]",
                function->name->text);
    if (value)
        warn_of_initial_value(parser, value, function);
    statement->value = value ? convert(parser, value, function->type) : NULL;
    expect(parser, TOKEN_SEMICOLON);
    return statement;
}

static Statement *parse_jump(Parser *parser, Statement *jump) {
    if (jump->kind == STATEMENT_BREAK && !parser->in_loop && !parser->switch_statement)
        fail_at(parser, jump->location, "'break' must be in a loop or a switch [misplaced-statement]");
    if (jump->kind == STATEMENT_CONTINUE && !parser->in_loop)
        fail_at(parser, jump->location, "'continue' must be in a loop [misplaced-statement]");
    expect(parser, TOKEN_SEMICOLON);
    return jump;
}

static Statement *parse_scoped(Parser *parser, Statement *(*parse)(Parser *, Statement *), Statement *statement) {
    Parser inner = with_new_scope(parser);
    Statement *result = parse(&inner, statement);
    parser->token = inner.token;
    return result;
}

static Statement *begin(Parser *parser, StatementKind kind, Attribute *attributes) {
    Statement *statement = statement_create(parser, kind, parser->token++->location);
    statement->attributes = attributes;
    if (attributes && attributes->next)
        check_statement_attributes(parser, attributes);
    return statement;
}

// A declaration gives one statement for each variable.
static Statement *parse_statement(Parser *parser) {
    Attribute *attributes = parse_attributes(parser, NULL);
    if (attributes)
        warn_of_control_attributes(parser, attributes, word_of(parser->token));
    switch (word_of(parser->token)) {
    case WORD_IF: return parse_scoped(parser, parse_if, begin(parser, STATEMENT_IF, attributes));
    case WORD_FOR: return parse_scoped(parser, parse_for, begin(parser, STATEMENT_FOR, attributes));
    case WORD_WHILE: return parse_scoped(parser, parse_while, begin(parser, STATEMENT_FOR, attributes));
    case WORD_DO: return parse_scoped(parser, parse_do, begin(parser, STATEMENT_DO, attributes));
    case WORD_SWITCH: return parse_scoped(parser, parse_switch, begin(parser, STATEMENT_SWITCH, attributes));
    case WORD_CASE: return parse_case(parser, begin(parser, STATEMENT_CASE, NULL), false);
    case WORD_DEFAULT: return parse_case(parser, begin(parser, STATEMENT_CASE, NULL), true);
    case WORD_RETURN: return parse_return(parser, begin(parser, STATEMENT_RETURN, NULL));
    case WORD_BREAK: return parse_jump(parser, begin(parser, STATEMENT_BREAK, NULL));
    case WORD_CONTINUE: return parse_jump(parser, begin(parser, STATEMENT_CONTINUE, NULL));
    case WORD_DISCARD: return parse_jump(parser, begin(parser, STATEMENT_DISCARD, NULL));
    default: break;
    }
    if (at(parser, TOKEN_OPEN_BRACE))
        return parse_inner_block(parser);
    if (accept(parser, TOKEN_SEMICOLON))
        return statement_create(parser, STATEMENT_BLOCK, here(parser));
    return parse_simple_statement(parser, attributes);
}
