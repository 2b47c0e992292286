// Vectors of more than four components. Each is an array, and an operation on them is a call of a function that is
// made here, which loops over the components.
#include "hlsl/check/parser.h"
#include "hlsl/intrinsics.h"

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

// The function that is being made, and its call.
typedef struct Loop {
    Parser *parser;
    Location location;
    uint32_t length;
    Variables parameters;
    Exprs arguments;
    Expr *index;
    Statement *first, **link;
    bool is_operator;
} Loop;

static void append(Loop *loop, Statement *statement) {
    *loop->link = statement;
    loop->link = &statement->next;
}

static Expr *declare_local(Loop *loop, const char *name, Type *type, Expr *value) {
    Declared declared = {.name = intern(loop->parser, name), .location = loop->location, .type = type};
    Statement *statement = statement_create(loop->parser, STATEMENT_DECLARATION, loop->location);
    statement->variable = variable_create(loop->parser, declared, VARIABLE_LOCAL);
    statement->variable->initializer = value ? convert_quietly(loop->parser, value, type) : NULL;
    append(loop, statement);
    return expr_variable(loop->parser, statement->variable, loop->location);
}

static Expr *number(const Loop *loop, uint32_t value) {
    return expr_number(loop->parser, SCALAR_LITERAL_INT, (Constant){.bits = value}, loop->location);
}

// The length is that of the shortest operand that is no scalar. The caller has seen to it that it is over four.
static void start_loop(Loop *loop, Parser *parser, Exprs operands, Location location) {
    *loop = (Loop){.parser = parser, .location = location, .length = UINT32_MAX, .link = &loop->first};
    FOR_EACH(Expr *, operand, operands) {
        if ((*operand)->type->is_long_vector)
            loop->length = MIN(loop->length, (*operand)->type->length);
    }
    loop->index = declare_local(loop, "component", type_scalar(parser->types, SCALAR_UINT), number(loop, 0));
}

// What stands for the operand in one turn of the loop. `direction` is MODIFIER_IN, MODIFIER_OUT or both.
static Expr *component_of(Loop *loop, Expr *operand, uint32_t direction) {
    Parser *parser = loop->parser;
    if (operand->kind == EXPR_CONSTANT && operand->type->kind == TYPE_SCALAR)
        return operand;
    Declared declared = {.name = intern(parser, "operand"), .location = loop->location, .modifiers = direction};
    declared.type = concrete_type(parser, operand->type);
    if (direction & MODIFIER_OUT)
        require_assignable(parser, operand, operand->location);
    else
        operand = convert_quietly(parser, operand, declared.type);
    Variable *parameter = variable_create(parser, declared, VARIABLE_LOCAL);
    ARRAY_PUSH(parser->arena, loop->parameters, parameter);
    ARRAY_PUSH(parser->arena, loop->arguments, operand);
    Expr *value = expr_variable(parser, parameter, loop->location);
    if (declared.type->is_long_vector)
        return access_index(parser, value, loop->index, loop->location);
    return declared.type->leaf_count == 1 ? access_leaf(parser, value, 0) : value;
}

// Runs `turn` for each component, and gives `result`, which may be NULL.
static Expr *finish_loop(Loop *loop, Expr *turn, Expr *result) {
    Parser *parser = loop->parser;
    Statement *repetition = statement_create(parser, STATEMENT_FOR, loop->location);
    repetition->value = check_binary(parser, TOKEN_LESS, loop->index, number(loop, loop->length), loop->location);
    repetition->step = check_increment(parser, TOKEN_INCREMENT, loop->index, false, loop->location);
    repetition->body = statement_create(parser, STATEMENT_EXPRESSION, loop->location);
    repetition->body->value = turn;
    append(loop, repetition);
    Statement *end = statement_create(parser, STATEMENT_RETURN, loop->location);
    end->value = result;
    append(loop, end);

    FunctionDecl *function = NEW(parser->arena, FunctionDecl);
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

// The vector of the values that `component` has.
static Expr *collect(Loop *loop, Expr *component) {
    Parser *parser = loop->parser;
    if (component->type->kind == TYPE_VOID)
        return finish_loop(loop, component, NULL);
    Type *type = type_long_vector(parser->types, scalar_concrete(component->type->scalar), loop->length);
    Expr *result = declare_local(loop, "result", type, NULL);
    Expr *target = access_index(parser, result, loop->index, loop->location);
    return finish_loop(loop, check_assignment(parser, TOKEN_ASSIGN, target, component, loop->location), result);
}

// The values that `component` has, joined by the operator.
static Expr *reduce(Loop *loop, Expr *component, TokenKind operation) {
    Expr *result =
        declare_local(loop, "result", component->type, number(loop, operation == TOKEN_AMPERSAND ? UINT32_MAX : 0));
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
    Loop loop;
    start_loop(&loop, parser, operands, location);
    loop.is_operator = true;
    Expr *parts[3];
    for (uint32_t i = 0; i < operands.count; i++)
        parts[i] = component_of(&loop, operands.items[i], MODIFIER_IN);
    return collect(&loop, operands.count == 1   ? check_unary(parser, operation, parts[0], location)
                          : operands.count == 2 ? check_binary(parser, operation, parts[0], parts[1], location)
                                                : check_conditional(parser, parts[0], parts[1], parts[2], location));
}

Expr *long_assignment(Parser *parser, TokenKind operation, Expr *left, Expr *right, bool is_postfix,
                      Location location) {
    if (!long_vector_converts(right->type, left->type) ||
        (right->type->kind == TYPE_MATRIX && right->type->leaf_count > 1))
        right = convert(parser, right, left->type);
    Loop loop;
    start_loop(&loop, parser, (Exprs){&left, 1, 1}, location);
    loop.is_operator = true;
    Expr *value = component_of(&loop, right, MODIFIER_IN),
         *target = component_of(&loop, left, MODIFIER_IN | MODIFIER_OUT);
    Expr *component = check_assignment(parser, operation, target, value, location);
    component->kind = is_postfix ? EXPR_POSTFIX : EXPR_ASSIGN;
    return collect(&loop, component);
}

// The operator by which the intrinsic joins its results for single components, or 0.
static TokenKind reduction_of(const Intrinsic *row) {
    return text_equal(row->name, "dot")                                        ? TOKEN_PLUS
           : text_equal(row->name, "any")                                      ? TOKEN_PIPE
           : text_equal(row->name, "all") || row->lowering == LOWER_WAVE_MATCH ? TOKEN_AMPERSAND
                                                                               : 0;
}

// Tries the call with short vectors, to learn whether the intrinsic treats each component by itself.
static IntrinsicMatch match_short_form(Parser *parser, const Intrinsic *row, Call call) {
    Exprs given = call.arguments;
    call.arguments.items = NEW_ARRAY(parser->arena, Expr *, given.count);
    for (uint32_t i = 0; i < given.count; i++) {
        Expr *argument = given.items[i];
        call.arguments.items[i] = !argument->type->is_long_vector
                                      ? argument
                                      : expr_create(parser, EXPR_CONSTRUCT, short_form(parser, argument->type),
                                                    argument->location, EXPRS(argument));
    }
    IntrinsicMatch match = match_intrinsic(parser, row, &call);
    if (!match.call || reduction_of(row))
        return match;
    bool fits = match.result->kind == TYPE_VOID || match.result->leaf_count == 4;
    for (uint32_t i = 0; i < given.count; i++)
        fits &= !given.items[i]->type->is_long_vector ||
                (match.call->parameters[i].is_componentwise && !match.call->parameters[i].is_reference);
    return fits ? match : (IntrinsicMatch){0};
}

static Expr *square_root(Parser *parser, Expr *value) {
    Call call = {.name = intern(parser, "sqrt"), .location = value->location, .arguments = {&value, 1, 1}};
    const Intrinsic *row = find_intrinsic(parser, &(Name){.symbol = call.name});
    return call_intrinsic(parser, match_intrinsic(parser, row, &call), &call);
}

// length, distance and mul, which are sums of products. NULL for any other call.
static Expr *try_product(Parser *parser, const Intrinsic *row, Call call) {
    bool is_length = text_equal(row->name, "length"), multiplies = row->lowering == LOWER_MUL;
    if ((!is_length && !multiplies && !text_equal(row->name, "distance")) ||
        call.arguments.count != (is_length ? 1 : 2) || !fit_long_vectors(parser, call.arguments))
        return NULL;
    Expr *const *given = call.arguments.items;
    if (multiplies && given[0]->type->is_long_vector != given[1]->type->is_long_vector)
        return long_operation(parser, TOKEN_STAR, call.arguments, call.location);
    Loop loop;
    start_loop(&loop, parser, call.arguments, call.location);
    Expr *first = component_of(&loop, given[0], MODIFIER_IN),
         *second = is_length ? NULL : component_of(&loop, given[1], MODIFIER_IN);
    if (multiplies)
        return reduce(&loop, check_binary(parser, TOKEN_STAR, first, second, call.location), TOKEN_PLUS);
    if (!scalar_is_float(first->type->scalar))
        first = convert_to_scalar(parser, first, SCALAR_FLOAT);
    Expr *side = second ? check_binary(parser, TOKEN_MINUS, first, second, call.location) : first;
    return square_root(parser, reduce(&loop, check_binary(parser, TOKEN_STAR, side, side, call.location), TOKEN_PLUS));
}

Expr *try_long_intrinsic(Parser *parser, const Intrinsic *row, Call call) {
    bool has_long = false;
    FOR_EACH(Expr *, argument, call.arguments)
        has_long |= (*argument)->type->is_long_vector;
    Expr *product = has_long ? try_product(parser, row, call) : NULL;
    if (product)
        return product;
    IntrinsicMatch match = has_long ? match_short_form(parser, row, call) : (IntrinsicMatch){0};
    if (!match.call)
        return NULL;
    // The arguments that are not taken apart, such as a wave's mask, come last.
    Exprs spread = call.arguments;
    while (!match.call->parameters[spread.count - 1].is_componentwise && !ARRAY_LAST(spread)->type->is_long_vector)
        spread.count--;
    if (!fit_long_vectors(parser, spread))
        return NULL;
    Loop loop;
    start_loop(&loop, parser, spread, call.location);
    for (uint32_t i = 0; i < call.arguments.count; i++)
        call.arguments.items[i] = component_of(&loop, call.arguments.items[i],
                                               match.call->parameters[i].is_output ? MODIFIER_OUT : MODIFIER_IN);
    match = match_intrinsic(parser, row, &call);
    if (!match.call)
        fail_at(parser, call.location, "no '%s' takes (%s) [no-matching-function]", row->name,
                describe_arguments(parser, call.arguments));
    Expr *component = call_intrinsic(parser, match, &call);
    return reduction_of(row) ? reduce(&loop, component, reduction_of(row)) : collect(&loop, component);
}
