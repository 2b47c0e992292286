// Vectors of more than four components. Each is an array, and an operation on them is a call of a function that is
// made here, which loops over the components.
#include "hlsl/check/long_vectors.h"

#include "hlsl/check/calls.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/statements.h"

// A loop keeps its vectors in memory, which is slow for those that fit in registers.
enum { MOST_UNROLLED = 64 };

void refuse_long_vectors(const Parser *parser, const Type *type, Location location) {
    if (type->has_long_vectors)
        fail_at(parser, location, "a vector of more than four components cannot be kept here [long-vector]");
}

Type *short_form(Parser *parser, Type *type) {
    return type->is_long_vector ? type_vector(parser->types, type->element->scalar, 4) : type;
}

bool long_vector_converts(const Type *from, const Type *to) {
    if (!(from->is_long_vector || type_is_numeric(from)) || !(to->is_long_vector || type_is_numeric(to)))
        return false;
    bool is_linear = !type_is_full_matrix(from) && !type_is_full_matrix(to);
    return from->leaf_count == 1 || from->leaf_count == to->leaf_count ||
           (is_linear && from->leaf_count > to->leaf_count);
}

static void append(ComponentLoop *loop, Statement *statement) {
    *loop->link = statement;
    loop->link = &statement->next;
}

Expr *loop_local(ComponentLoop *loop, const char *name, Type *type, Expr *value) {
    Declared declared = {.name = intern(loop->parser, name), .location = loop->location, .type = type};
    Statement *statement = statement_create(loop->parser, STATEMENT_DECLARATION, loop->location);
    statement->variable = variable_create(loop->parser, declared, VARIABLE_LOCAL);
    statement->variable->initializer = value ? convert_quietly(loop->parser, value, type) : NULL;
    append(loop, statement);
    return expr_variable(loop->parser, statement->variable, loop->location);
}

Expr *loop_number(const ComponentLoop *loop, uint32_t value) {
    return expr_number(loop->parser, SCALAR_LITERAL_INT, (Constant){.bits = value}, loop->location);
}

void start_loop(ComponentLoop *loop, Parser *parser, Exprs operands, Location location) {
    *loop = (ComponentLoop){.parser = parser, .location = location, .length = UINT32_MAX, .link = &loop->first};
    FOR_EACH(Expr *, operand, operands) {
        if ((*operand)->type->is_long_vector)
            loop->length = MIN(loop->length, (*operand)->type->length);
    }
    loop->index = loop_local(loop, "component", type_scalar(parser->types, SCALAR_UINT), loop_number(loop, 0));
}

Expr *loop_parameter(ComponentLoop *loop, Expr *operand, uint32_t direction) {
    Parser *parser = loop->parser;
    Declared declared = {.name = intern(parser, "operand"), .location = loop->location, .modifiers = direction};
    declared.type = concrete_type(parser, operand->type);
    if (direction & MODIFIER_OUT)
        require_assignable(parser, operand, operand->location);
    else
        operand = convert_quietly(parser, operand, declared.type);
    Variable *parameter = variable_create(parser, declared, VARIABLE_LOCAL);
    ARRAY_PUSH(parser->arena, loop->parameters, parameter);
    ARRAY_PUSH(parser->arena, loop->arguments, operand);
    return expr_variable(parser, parameter, loop->location);
}

Expr *loop_component(ComponentLoop *loop, Expr *operand, uint32_t direction) {
    if (operand->kind == EXPR_CONSTANT && operand->type->kind == TYPE_SCALAR)
        return operand;
    Expr *value = loop_parameter(loop, operand, direction);
    if (value->type->is_long_vector)
        return access_index(loop->parser, value, loop->index, loop->location);
    return value->type->leaf_count == 1 ? access_leaf(loop->parser, value, 0) : value;
}

// The call of the function, which ends by giving `result`. That may be NULL.
static Expr *finish_function(ComponentLoop *loop, Expr *result) {
    Parser *parser = loop->parser;
    Statement *end = statement_create(parser, STATEMENT_RETURN, loop->location);
    end->value = result;
    append(loop, end);

    FunctionDecl *function = function_decl_create(parser);
    Type *type = result ? result->type : &parser->types->void_type;
    function->declared = (Declared){.name = intern(parser, "each_component"), .location = loop->location, .type = type};
    function->parameters = loop->parameters;
    function->scope = parser->unit->global;
    function->is_defined = true;
    function->takes_operands = loop->is_operator;
    function->body = statement_create(parser, STATEMENT_BLOCK, loop->location);
    function->body->body = loop->first;
    Expr *call = expr_create(parser, EXPR_CALL, type, loop->location, loop->arguments.items, loop->arguments.count);
    call->function = function;
    return call;
}

Expr *finish_loop(ComponentLoop *loop, Expr *turn, Expr *result) {
    Parser *parser = loop->parser;
    Statement *repetition = statement_create(parser, STATEMENT_FOR, loop->location);
    repetition->value = check_binary(parser, TOKEN_LESS, loop->index, loop_number(loop, loop->length), loop->location);
    repetition->step = check_increment(parser, TOKEN_INCREMENT, loop->index, false, loop->location);
    if (loop->length <= MOST_UNROLLED) {
        Attribute unroll = {.name = "unroll", .location = loop->location};
        repetition->attributes = arena_copy(parser->arena, &unroll, sizeof unroll);
    }
    repetition->body = statement_create(parser, STATEMENT_EXPRESSION, loop->location);
    repetition->body->value = turn;
    append(loop, repetition);
    return finish_function(loop, result);
}

Expr *collect_components(ComponentLoop *loop, Expr *component) {
    Parser *parser = loop->parser;
    if (component->type->kind == TYPE_VOID)
        return finish_loop(loop, component, NULL);
    Type *type = type_long_vector(parser->types, scalar_concrete(component->type->scalar), loop->length);
    Expr *result = loop_local(loop, "result", type, NULL);
    Expr *target = access_index(parser, result, loop->index, loop->location);
    return finish_loop(loop, check_assignment(parser, TOKEN_ASSIGN, target, component, loop->location), result);
}

Expr *reduce_components(ComponentLoop *loop, Expr *component, TokenKind operation) {
    Expr *result =
        loop_local(loop, "result", component->type, loop_number(loop, operation == TOKEN_AMPERSAND ? UINT32_MAX : 0));
    return finish_loop(loop, check_assignment(loop->parser, operation, result, component, loop->location), result);
}

bool fit_long_vectors(Parser *parser, Exprs operands) {
    uint32_t shortest = UINT32_MAX;
    bool has_long = false;
    FOR_EACH(Expr *, operand, operands) {
        const Type *type = (*operand)->type;
        if (!type->is_long_vector && type->kind > TYPE_VECTOR && !(type->kind == TYPE_MATRIX && type->leaf_count == 1))
            return false;
        has_long |= type->is_long_vector;
        shortest = type->leaf_count > 1 ? MIN(shortest, type->leaf_count) : shortest;
    }
    for (uint32_t i = 0; has_long && i < operands.count; i++) {
        Type *type = operands.items[i]->type;
        if (type->is_long_vector && type->length > shortest)
            operands.items[i] = convert(parser, operands.items[i],
                                        shortest > 4 ? type_long_vector(parser->types, type->element->scalar, shortest)
                                                     : type_vector(parser->types, type->element->scalar, shortest));
    }
    return has_long && shortest > 4;
}

Expr *long_operation(Parser *parser, TokenKind operation, Exprs operands, Location location) {
    ComponentLoop loop;
    start_loop(&loop, parser, operands, location);
    loop.is_operator = true;
    Expr *parts[3];
    for (uint32_t i = 0; i < operands.count; i++)
        parts[i] = loop_component(&loop, operands.items[i], MODIFIER_IN);
    return collect_components(&loop, operands.count == 1 ? check_unary(parser, operation, parts[0], location)
                                     : operands.count == 2
                                         ? check_binary(parser, operation, parts[0], parts[1], location)
                                         : check_conditional(parser, parts[0], parts[1], parts[2], location));
}

Expr *long_assignment(Parser *parser, TokenKind operation, Expr *left, Expr *right, bool is_postfix,
                      Location location) {
    if (!long_vector_converts(right->type, left->type) ||
        (right->type->kind == TYPE_MATRIX && right->type->leaf_count > 1))
        right = convert(parser, right, left->type);
    ComponentLoop loop;
    start_loop(&loop, parser, (Exprs){&left, 1, 1}, location);
    loop.is_operator = true;
    Expr *value = loop_component(&loop, right, MODIFIER_IN),
         *target = loop_component(&loop, left, MODIFIER_IN | MODIFIER_OUT);
    Expr *component = check_assignment(parser, operation, target, value, location);
    component->kind = is_postfix ? EXPR_POSTFIX : EXPR_ASSIGN;
    return collect_components(&loop, component);
}
