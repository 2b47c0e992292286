// Statements.
#include "hlsl/check/parser.h"

static Statement *parse_statement(Parser *parser);

Statement *statement_create(Parser *parser, StatementKind kind, Location location) {
    Statement *statement = NEW(parser->arena, Statement);
    statement->kind = kind;
    statement->location = location;
    return statement;
}

static void append_statement(Parser *parser, void *context) {
    Statement ***link = context;
    **link = parse_statement(parser);
    while (**link)
        *link = &(**link)->next;
}

// block := '{' statement* '}'
Statement *parse_block(Parser *parser) {
    Statement *block = statement_create(parser, STATEMENT_BLOCK, here(parser)), **link = &block->body;
    parse_declarations(parser, append_statement, &link);
    return block;
}

static Parser with_new_scope(Parser *parser) {
    Parser inner = *parser;
    inner.scope = scope_create(parser, parser->scope, SCOPE_BLOCK);
    inner.switch_type = NULL;
    return inner;
}

// The body of an if or a loop.
static Statement *parse_substatement(Parser *parser) {
    Parser inner = with_new_scope(parser);
    nest_deeper(&inner);
    Statement *statement = at(parser, TOKEN_OPEN_BRACE) ? parse_block(&inner) : parse_statement(&inner);
    parser->token = inner.token;
    return statement;
}

// A block that holds cases of its switch gives its statements to the switch.
static Statement *parse_inner_block(Parser *parser) {
    Parser inner = with_new_scope(parser);
    inner.switch_type = parser->switch_type;
    Statement *block = parse_block(&inner);
    parser->token = inner.token;
    for (const Statement *statement = block->body; statement && inner.switch_type; statement = statement->next) {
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
        fail_at(parser, (*declaration)->location, "a condition can declare only one variable, with its value");
    return expr_variable(parser, (*declaration)->variable, (*declaration)->location);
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
    statement->value = check_condition(parser, parse_condition(parser, &declaration));
    expect(parser, TOKEN_CLOSE_PAREN);
    bool was_dead = parser->is_dead;
    parser->is_dead = was_dead || rules_out(statement->value, true);
    statement->body = parse_substatement(parser);
    parser->is_dead = was_dead || rules_out(statement->value, false);
    if (accept_word(parser, WORD_ELSE))
        statement->otherwise = parse_substatement(parser);
    return after(parser, declaration, statement);
}

// A loop's condition that declares a variable becomes the start of its body: `declaration; if (c) ; else break;`.
static Statement *parse_loop_condition(Parser *parser, Statement *loop) {
    Statement *declaration;
    Expr *condition = check_condition(parser, parse_condition(parser, &declaration));
    if (!declaration) {
        loop->value = condition;
        return NULL;
    }
    Statement *test = declaration->next = statement_create(parser, STATEMENT_IF, condition->location);
    test->value = condition;
    test->otherwise = statement_create(parser, STATEMENT_BREAK, condition->location);
    return declaration;
}

static Statement *parse_loop_body(Parser *parser) {
    parser->in_loop = true;
    return parse_substatement(parser);
}

static Statement *parse_while(Parser *parser, Statement *loop) {
    expect(parser, TOKEN_OPEN_PAREN);
    Statement *test = parse_loop_condition(parser, loop);
    expect(parser, TOKEN_CLOSE_PAREN);
    loop->body = after(parser, test, parse_loop_body(parser));
    return loop;
}

static Statement *parse_do(Parser *parser, Statement *loop) {
    loop->body = parse_loop_body(parser);
    if (!accept_word(parser, WORD_WHILE))
        fail_expecting(parser, "'while'");
    expect(parser, TOKEN_OPEN_PAREN);
    loop->value = check_condition(parser, parse_expression(parser));
    expect(parser, TOKEN_CLOSE_PAREN);
    expect(parser, TOKEN_SEMICOLON);
    return loop;
}

static Statement *parse_simple_statement(Parser *parser, Attribute *attributes) {
    Statement *statement = try_local_declaration(parser, attributes);
    if (statement)
        return statement;
    statement = statement_create(parser, STATEMENT_EXPRESSION, here(parser));
    statement->value = parse_expression(parser);
    expect(parser, TOKEN_SEMICOLON);
    return statement;
}

// Before HLSL 2021, the variable of a for loop lives on after it, and the next loop may declare it again.
static void leak_loop_variables(Parser *parser, const Statement *declarations) {
    Scope *outer = parser->scope->parent;
    for (; declarations && declarations->kind == STATEMENT_DECLARATION; declarations = declarations->next) {
        const Declared *declared = &declarations->variable->declared;
        Binding *binding = scope_find_own(parser, outer, declared->name);
        if (!binding)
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
        loop->step = parse_expression(parser);
    expect(parser, TOKEN_CLOSE_PAREN);
    if (test)
        test->variable->is_written = true; // the step may read it
    loop->body = after(parser, test, parse_loop_body(parser));
    if (!version_at_least(parser->program, 2021))
        leak_loop_variables(parser, start);
    return after(parser, start, loop);
}

static void check_cases(Parser *parser, Statement *body) {
    Map seen = {.arena = parser->arena};
    for (Statement *statement = body; statement; statement = statement->next) {
        // A jump to a later case passes over the declaration, so the variable needs memory.
        if (statement->kind == STATEMENT_DECLARATION)
            statement->variable->is_written = true;
        if (statement->kind != STATEMENT_CASE)
            continue;
        Bytes key = statement->value ? (Bytes){(const char *)statement->value->values, sizeof(Constant)} : bytes_of("");
        MapEntry *entry = map_entry(&seen, key);
        if (entry->value)
            error_at(parser, statement->location, "the switch has this case already");
        entry->value = statement;
        if (seen.count > MOST_LISTED)
            fail_for_limit(parser, statement->location, "cases", MOST_LISTED);
    }
}

static Statement *parse_switch(Parser *parser, Statement *statement) {
    Statement *declaration;
    expect(parser, TOKEN_OPEN_PAREN);
    Expr *selector = parse_condition(parser, &declaration);
    expect(parser, TOKEN_CLOSE_PAREN);
    const Type *type = selector->type;
    if (!type_is_numeric(type) || type->leaf_count != 1)
        fail_at(parser, selector->location, "a switch needs an integer, not '%s'", name_of(parser, type));
    Scalar scalar = scalar_is_integer(type->scalar) ? scalar_concrete(type->scalar) : SCALAR_INT;
    statement->value = convert_quietly(parser, selector, type_scalar(parser->types, scalar));
    parser->switch_type = statement->value->type;
    parser->in_switch = true;
    statement->body = at(parser, TOKEN_OPEN_BRACE) ? parse_block(parser)->body : parse_statement(parser);
    check_cases(parser, statement->body);
    return after(parser, declaration, statement);
}

static Statement *parse_case(Parser *parser, Statement *label, bool is_default) {
    if (!parser->in_switch)
        fail_at(parser, label->location, "a case must be in a switch");
    if (!parser->switch_type)
        unsupported(parser, label->location, "a case inside another statement of its switch");
    if (!is_default) {
        Constant value = {.integer = parse_integer_constant(parser)};
        Scalar scalar = parser->switch_type->scalar;
        label->value = expr_number(parser, scalar, constant_convert(value, SCALAR_INT64, scalar), label->location);
    }
    expect(parser, TOKEN_COLON);
    return label;
}

static Statement *parse_return(Parser *parser, Statement *statement) {
    const Declared *function = &parser->function->declared;
    Expr *value = at(parser, TOKEN_SEMICOLON) ? NULL : parse_expression(parser);
    if (!value && function->type->kind != TYPE_VOID)
        fail_at(parser, statement->location, "'%s' must return a value", function->name->text);
    if (value && function->type->kind == TYPE_VOID && value->type->kind != TYPE_VOID)
        fail_at(parser, value->location, "'%s' is void, so it cannot return a value", function->name->text);
    statement->value = value ? convert(parser, value, function->type) : NULL;
    expect(parser, TOKEN_SEMICOLON);
    return statement;
}

static Statement *parse_jump(Parser *parser, Statement *jump) {
    if (jump->kind == STATEMENT_BREAK && !parser->in_loop && !parser->in_switch)
        fail_at(parser, jump->location, "'break' must be in a loop or a switch");
    if (jump->kind == STATEMENT_CONTINUE && !parser->in_loop)
        fail_at(parser, jump->location, "'continue' must be in a loop");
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
    return statement;
}

// A declaration gives one statement for each variable.
static Statement *parse_statement(Parser *parser) {
    while (accept_pragma(parser)) {
    }
    Attribute *attributes = parse_attributes(parser, NULL);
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
    if (accept(parser, TOKEN_SEMICOLON) || (at(parser, TOKEN_CLOSE_BRACE) && parser->token[-1].kind == TOKEN_DIRECTIVE))
        return statement_create(parser, STATEMENT_BLOCK, here(parser));
    return parse_simple_statement(parser, attributes);
}
