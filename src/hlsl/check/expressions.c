// The grammar of expressions.
#include "hlsl/check/expressions.h"
#include "hlsl/check/calls.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/type_names.h"
#include "hlsl/check/warnings.h"
#include "hlsl/intrinsics.h"
#include "hlsl/layout.h"

// A list is gathered on the unit's stack, so that only its final size is allocated.
static Exprs take_pending(Parser *parser, uint32_t start) {
    Exprs *pending = &parser->unit->pending;
    uint32_t count = pending->count - start;
    pending->count = start;
    return (Exprs){count ? arena_copy(parser->arena, pending->items + start, count * sizeof(Expr *)) : NULL, count,
                   count};
}

static void push_pending(Parser *parser, Expr *expr) {
    ARRAY_PUSH(parser->arena, parser->unit->pending, expr);
}

// Inside brackets, `>` is an operator again.
static Expr *parse_enclosed(Parser *parser, Expr *(*parse)(Parser *)) {
    bool was_in_arguments = parser->in_template_arguments;
    parser->in_template_arguments = false;
    Expr *expr = parse(parser);
    parser->in_template_arguments = was_in_arguments;
    return expr;
}

Exprs parse_arguments(Parser *parser) {
    uint32_t start = parser->unit->pending.count;
    if (!at(parser, TOKEN_CLOSE_PAREN)) {
        do {
            push_pending(parser, parse_enclosed(parser, parse_assignment));
        } while (accept(parser, TOKEN_COMMA));
    }
    expect(parser, TOKEN_CLOSE_PAREN);
    return take_pending(parser, start);
}

// list := '{' ((list | assignment) ',')* '}'. Inner braces mean nothing.
static void push_list(Parser *parser) {
    nest_deeper(parser);
    expect(parser, TOKEN_OPEN_BRACE);
    while (!at(parser, TOKEN_CLOSE_BRACE)) {
        if (at(parser, TOKEN_OPEN_BRACE))
            push_list(parser);
        else
            push_pending(parser, without_constant_buffer(parser, parse_assignment(parser)));
        if (!accept(parser, TOKEN_COMMA))
            break;
    }
    expect(parser, TOKEN_CLOSE_BRACE);
    parser->depth--;
}

Expr *parse_initializer(Parser *parser, Type *type) {
    bool needs_length = type_is_unsized(type);
    if (!at(parser, TOKEN_OPEN_BRACE)) {
        Expr *value = parse_assignment(parser);
        warn_of_initial_value(parser, value, NULL);
        bool gives_length = needs_length && value->type->kind == TYPE_ARRAY && value->type->element == type->element;
        return gives_length ? value : convert(parser, value, type);
    }
    Location location = here(parser);
    uint32_t start = parser->unit->pending.count;
    push_list(parser);
    Exprs parts = take_pending(parser, start);
    if (type->kind == TYPE_STRING && parts.count == 1)
        return convert(parser, parts.items[0], type);
    if (needs_length) {
        uint64_t leaves = 0, each = MAX(type->element->leaf_count, 1u);
        FOR_EACH(Expr *, part, parts)
            leaves += (*part)->type->leaf_count;
        uint64_t length = MAX((leaves + each - 1) / each, 1u);
        require_room(parser, type->element, length * type_parts(type->element), location);
        type = type_array(parser->types, type->element, (uint32_t)length);
    }
    return construct(parser, type, parts, location);
}

static Expr *parse_constructor(Parser *parser, Type *type, Location location) {
    if (!accept(parser, TOKEN_OPEN_PAREN))
        fail_at(parser, location, "expected a value, but '%s' is a type [not-a-value]", name_of(parser, type));
    Exprs arguments = parse_arguments(parser);
    if (type->is_long_vector)
        return construct(parser, type, arguments, location);
    if (!type_is_numeric(type) && arguments.count == 1) {
        if (type_is_aggregate(type) &&
            without_constant_buffer(parser, arguments.items[0])->type->leaf_count != type->leaf_count)
            refuse_as_dxc(parser, location, "'%s' takes %u values; a cast takes any number [initializer-count]",
                          name_of(parser, type), type->leaf_count);
        return cast(parser, arguments.items[0], type, location);
    }
    if ((type_is_object(type, OBJECT_RAY_QUERY) || type_is_object(type, OBJECT_HIT_OBJECT)) && !arguments.count)
        return expr_create(parser, EXPR_NEW, type, location, NULL, 0);
    if (!type_is_numeric(type))
        fail_at(parser, location, "only numeric types have constructors; '%s' is not one [no-constructor]",
                name_of(parser, type));
    if (arguments.count == 1 && type->kind == TYPE_SCALAR && arguments.items[0]->type->leaf_count == 1) {
        check_enumeration_part(parser, arguments.items[0], type);
        if (arguments.items[0]->is_float_literal)
            warn_of_conversion(parser, arguments.items[0], type);
        return cast(parser, arguments.items[0], type, location);
    }
    return construct(parser, type, arguments, location);
}

Expr *expr_this(Parser *parser, Location location) {
    if (!parser->function || !parser->function->self)
        fail_at(parser, location,
                "there is no object here: this is not a member function, or it is static [member-needs-object]");
    return expr_variable(parser, parser->function->self, location);
}

Expr *value_named(Parser *parser, const Name *name) {
    const Binding *binding = name->binding;
    if (!binding)
        fail_undeclared(parser, name, USE_VALUE);
    switch (binding->kind) {
    case BINDING_VARIABLE: return expr_variable(parser, binding->variable, name->location);
    case BINDING_CONSTANT:
        if (!binding->location)
            warn_of_later_constant(parser, name->symbol, name->location);
        return expr_constant(parser, binding->constant->type, binding->constant->values, name->location);
    case BINDING_FIELD: {
        Expr *object = binding->variable ? expr_variable(parser, binding->variable, name->location)
                                         : expr_this(parser, name->location);
        return access_field(parser, without_constant_buffer(parser, object), binding->field, name->location);
    }
    default: fail_at(parser, name->location, "'%s' is not a value [not-a-value]", name->symbol->text);
    }
}

// Only the intrinsics in vk take template arguments.
static bool may_be_in_vk(const Parser *parser, const Name *name) {
    if (name->qualifier || !at(parser, TOKEN_LESS))
        return name->qualifier == parser->unit->vk;
    const Intrinsic *row = find_intrinsic(parser, name);
    return row && row->receivers == IN_VK;
}

static Expr *parse_named(Parser *parser) {
    const Token *start = parser->token;
    Name name = parse_name(parser);
    if (name.type && is_name(parser->token) && parser->statement &&
        !is_indented_more(parser->program->sources, start, parser->statement)) { // the next declaration has begun
        parser->token = start;
        fail_expecting(parser, "an expression");
    }
    if (name.type)
        return parse_constructor(parser, name.type, name.location);
    if (name.binding && name.binding->kind != BINDING_FUNCTIONS)
        return value_named(parser, &name);
    bool is_template = name.binding ? has_function_templates(name.binding) : may_be_in_vk(parser, &name);
    if (!at(parser, TOKEN_OPEN_PAREN) && !(is_template && at(parser, TOKEN_LESS)))
        return value_named(parser, &name);
    // The arguments may not be expressions, as in `fro (int i = 0;`. Only they could lead to a namespace that has the
    // name.
    if (!name.binding && !parser->unit->has_namespaces && !is_in_instance(parser->scope) &&
        !find_intrinsic(parser, &name))
        fail_undeclared(parser, &name, USE_FUNCTION);
    return check_named_call(parser, &name, parse_call(parser, name.symbol, name.location, is_template));
}

// The type in `(type)`, whose parenthesis is next; NULL, with nothing consumed, if it holds something else.
static Type *try_parenthesized_type(Parser *parser) {
    const Token *start = parser->token;
    Declared declared = {0};
    if (accept(parser, TOKEN_OPEN_PAREN) && at(parser, TOKEN_IDENTIFIER) && try_type(parser, &declared) &&
        !at(parser, TOKEN_OPEN_PAREN)) {
        Type *type = parse_array_lengths(parser, declared.type);
        expect(parser, TOKEN_CLOSE_PAREN);
        return type;
    }
    parser->token = start;
    return NULL;
}

Expr *parse_unevaluated(Parser *parser, Expr *(*parse)(Parser *)) {
    bool was_unevaluated = parser->is_unevaluated;
    parser->is_unevaluated = true;
    Expr *expr = parse_enclosed(parser, parse);
    parser->is_unevaluated = was_unevaluated;
    return expr;
}

// DXC gives a scalar of minimum precision the size that it has in a register, unless it is inside a vector or struct.
static uint32_t size_of(Type *type) {
    const Type *element = type_without_arrays(type);
    bool is_short = element->kind == TYPE_SCALAR && scalar_info[element->scalar].is_min_precision;
    return !type->leaf_count ? 0 : layout_of(type, LAYOUT_SCALAR, false).size / (is_short ? 2 : 1);
}

static Expr *parse_sizeof(Parser *parser) {
    Location location = parser->token++->location;
    Type *type = try_parenthesized_type(parser);

    const Expr *operand = type ? NULL : parse_unevaluated(parser, parse_unary);
    if (operand && operand->kind == EXPR_MEMBER && operand->field->bit_width)
        refuse_as_dxc(parser, location, "a bit-field has no size [sizeof-operand]");
    if (operand && (operand->kind == EXPR_ASSIGN || operand->kind == EXPR_POSTFIX))
        warn(parser, "unevaluated-expression", operand->location, "sizeof does not evaluate this, so nothing changes");
    type = type ? type : operand->type;
    require_complete(parser, type, location);
    if (type->has_objects || type->kind == TYPE_STRING || (type_is_numeric(type) && scalar_is_literal(type->scalar)))
        fail_at(parser, location, "'%s' has no size [sizeof-operand]", name_of(parser, type));
    return expr_number(parser, SCALAR_UINT, (Constant){.bits = size_of(type)}, location);
}

static Expr *parse_static_cast(Parser *parser) {
    Location location = parser->token++->location;
    refuse_as_dxc(parser, location, "HLSL has no static_cast; write (type)value [not-in-hlsl]");
    TemplateArguments target = parse_template_arguments(parser);
    expect(parser, TOKEN_OPEN_PAREN);
    Exprs operands = parse_arguments(parser);
    if (target.count != 1 || target.items[0].is_number || operands.count != 1)
        fail_at(parser, location, "static_cast takes one type and one value [syntax]");
    return cast(parser, operands.items[0], target.items[0].type, location);
}

static Expr *parse_word(Parser *parser) {
    Declared declared = {.location = here(parser)};
    Word word = word_of(parser->token);
    switch (word) {
    case WORD_TRUE:
    case WORD_FALSE:
        if (parser->token[1].kind == TOKEN_DOT)
            refuse_as_dxc(parser, declared.location, "a bool literal needs parentheses before a swizzle [not-in-hlsl]");
        return expr_number(parser, SCALAR_BOOL, (Constant){.bits = word == WORD_TRUE}, parser->token++->location);
    case WORD_THIS: return expr_this(parser, parser->token++->location);
    case WORD_STATIC_CAST: return parse_static_cast(parser);
    case WORD_UNSIGNED:
    case WORD_TYPENAME:
    case WORD_DECLTYPE:
        if (at_decltype_qualifier(parser))
            return parse_named(parser);
        parse_type(parser, &declared);
        return parse_constructor(parser, declared.type, declared.location);
    default:
        if (!is_name(parser->token) && word != WORD_OPERATOR)
            fail_expecting(parser, "an expression");
        return parse_named(parser);
    }
}

static Expr *parse_primary(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_IDENTIFIER: return parse_word(parser);
    case TOKEN_COLON_COLON: return parse_named(parser);
    case TOKEN_NUMBER: return parse_number_literal(parser);
    case TOKEN_CHARACTER: return parse_character(parser);
    case TOKEN_STRING: return parse_string(parser);
    case TOKEN_OPEN_PAREN: {
        parser->token++;
        Expr *inner = parse_enclosed(parser, parse_expression);
        expect(parser, TOKEN_CLOSE_PAREN);
        return inner;
    }
    default: fail_expecting(parser, "an expression");
    }
}

static Expr *parse_index(Parser *parser, Expr *object, Location location) {
    Expr *index = parse_enclosed(parser, parse_expression);
    expect(parser, TOKEN_CLOSE_BRACKET);
    Parser inner = *parser;
    inner.is_dead |= object->kind == EXPR_STRING; // DXC does not check an index into a string
    return access_index(&inner, as_characters(parser, object), index, location);
}

// postfix := primary ('.' member | '[' expression ']' | '(' arguments ')' | '++' | '--')*
static Expr *parse_postfix(Parser *parser) {
    for (Expr *expr = parse_primary(parser);;) {
        const Token *token = parser->token++;
        switch (token->kind) {
        case TOKEN_DOT: expr = parse_member(parser, expr); break;
        case TOKEN_OPEN_BRACKET: expr = parse_index(parser, expr, token->location); break;
        case TOKEN_INCREMENT:
        case TOKEN_DECREMENT: expr = check_increment(parser, token->kind, expr, true, token->location); break;
        case TOKEN_OPEN_PAREN:
            expr = try_operator_call(parser, "()", expr, parse_arguments(parser), token->location);
            if (!expr)
                fail_at(parser, token->location, "this is not a function, so it cannot be called [not-callable]");
            break;
        default: parser->token = token; return expr;
        }
    }
}

// unary := ('+' | '-' | '!' | '~' | '++' | '--' | '(' type ')' | 'sizeof') unary | postfix
static Expr *parse_unary_unguarded(Parser *parser) {
    const Token *token = parser->token;
    switch (token->kind) {
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_NOT:
    case TOKEN_TILDE: parser->token++; return check_unary(parser, token->kind, parse_unary(parser), token->location);
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT:
        parser->token++;
        return check_increment(parser, token->kind, parse_unary(parser), false, token->location);
    case TOKEN_OPEN_PAREN: {
        Type *type = try_parenthesized_type(parser);
        return type ? cast(parser, parse_unary(parser), type, token->location) : parse_postfix(parser);
    }
    default: return word_of(token) == WORD_SIZEOF ? parse_sizeof(parser) : parse_postfix(parser);
    }
}

static Expr *parse_nested(Parser *parser, Expr *(*parse)(Parser *)) {
    nest_deeper(parser);
    Expr *expr = parse(parser);
    parser->depth--;
    return expr;
}

Expr *parse_unary(Parser *parser) {
    return parse_nested(parser, parse_unary_unguarded);
}

// Before HLSL 202x, `>>` among template arguments is an operator. It is taken for one where it cannot close two lists.
static bool shifts_in_arguments(const Parser *parser) {
    const Token *next = parser->token + 1;
    return !version_at_least(parser->program, 2022) &&
           (next->kind == TOKEN_NUMBER || (is_name(next) && next[1].kind == TOKEN_GREATER));
}

static int precedence_at(const Parser *parser) {
    static const uint8_t precedences[TOKEN_KIND_COUNT] = {
        [TOKEN_OR] = 1,          [TOKEN_AND] = 2,        [TOKEN_PIPE] = 3,          [TOKEN_CARET] = 4,
        [TOKEN_AMPERSAND] = 5,   [TOKEN_EQUAL] = 6,      [TOKEN_NOT_EQUAL] = 6,     [TOKEN_LESS] = 7,
        [TOKEN_GREATER] = 7,     [TOKEN_LESS_EQUAL] = 7, [TOKEN_GREATER_EQUAL] = 7, [TOKEN_SHIFT_LEFT] = 8,
        [TOKEN_SHIFT_RIGHT] = 8, [TOKEN_PLUS] = 9,       [TOKEN_MINUS] = 9,         [TOKEN_STAR] = 10,
        [TOKEN_SLASH] = 10,      [TOKEN_PERCENT] = 10};
    bool closes = parser->in_template_arguments &&
                  (at(parser, TOKEN_GREATER) || (at(parser, TOKEN_SHIFT_RIGHT) && !shifts_in_arguments(parser)));
    return closes ? 0 : precedences[parser->token->kind];
}

static void parse_binary(Parser *parser, int lowest, Operand *left) {
    left->expr = parse_unary(parser);
    left->operation = NULL;
    for (int precedence; (precedence = precedence_at(parser)) >= lowest;) {
        const Token *token = parser->token++;
        bool was_dead = parser->is_dead;
        if (token->kind == TOKEN_AND || token->kind == TOKEN_OR)
            parser->is_dead |= rules_out(left->expr, token->kind == TOKEN_AND);
        Operand right;
        parse_binary(parser, precedence + 1, &right);
        parser->is_dead = was_dead;
        if (left->operation || right.operation)
            warn_of_precedence(parser, token, left, &right);
        Expr *result = check_binary(parser, token->kind, left->expr, right.expr, token->location);
        *left = (Operand){result, token, left->expr, right.expr};
    }
}

// conditional := binary ['?' expression ':' assignment]
Expr *parse_conditional(Parser *parser) {
    Operand first;
    parse_binary(parser, 1, &first);
    Expr *condition = first.expr;
    Location location = here(parser);
    if (!accept(parser, TOKEN_QUESTION))
        return condition;
    warn_of_arithmetic_condition(parser, parser->token - 1, &first);
    bool was_dead = parser->is_dead;
    parser->is_dead = was_dead || rules_out(condition, true);
    Expr *yes = parse_nested(parser, parse_expression);
    expect(parser, TOKEN_COLON);
    parser->is_dead = was_dead || rules_out(condition, false);
    Expr *no = parse_nested(parser, parse_assignment);
    parser->is_dead = was_dead;
    return check_conditional(parser, condition, yes, no, location);
}

Expr *parse_assignment(Parser *parser) {
    Expr *left = parse_conditional(parser);
    const Token *token = parser->token;
    if (token->kind < TOKEN_PLUS_ASSIGN || token->kind > TOKEN_ASSIGN)
        return left;
    parser->token++;
    TokenKind operation = token->kind == TOKEN_ASSIGN ? TOKEN_ASSIGN : token->kind - TOKEN_PLUS_ASSIGN + TOKEN_PLUS;
    return check_assignment(parser, operation, left, parse_nested(parser, parse_assignment), token->location);
}

Expr *parse_expression(Parser *parser) {
    Expr *expr = parse_assignment(parser);
    while (accept(parser, TOKEN_COMMA)) {
        Expr *next = parse_assignment(parser);
        Expr *call = try_operator_call(parser, ",", expr, (Exprs){&next, 1, 1}, next->location);
        expr = call ? call
                    : fold(parser, expr_create(parser, EXPR_SEQUENCE, next->type, next->location, EXPRS(expr, next)));
        if (!call && expr->kind != EXPR_STRING)
            expr->is_after_comma = true;
    }
    return expr;
}

Expr *require_integer_constant(Parser *parser, Expr *value) {
    if (!is_constant_expression(value) || !type_is_numeric(value->type) || value->type->leaf_count != 1 ||
        scalar_is_float(value->type->scalar))
        fail_at(parser, value->location, "an integer constant is needed here [not-a-constant]");
    return value;
}

int64_t parse_integer_constant(Parser *parser) {
    Expr *value = require_integer_constant(parser, parse_conditional(parser));
    if (value->type->kind != TYPE_SCALAR)
        refuse_as_dxc(parser, value->location, "a scalar is needed here, not '%s' [not-a-constant]",
                      name_of(parser, value->type));
    if (type_is_scoped_enumeration(value->type))
        refuse_conversion(parser, value, type_scalar(parser->types, SCALAR_INT));
    return value->values[0].integer;
}
