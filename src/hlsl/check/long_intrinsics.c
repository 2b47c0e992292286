// Intrinsics on vectors of more than four components.
#include "hlsl/check/calls.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/long_vectors.h"
#include "hlsl/check/scopes.h"
#include "hlsl/intrinsics.h"

// The operator by which the intrinsic joins its results for single components, or 0.
static TokenKind reduction_of(const Intrinsic *row) {
    return text_equal(row->name, "dot")                                        ? TOKEN_PLUS
           : text_equal(row->name, "any")                                      ? TOKEN_PIPE
           : text_equal(row->name, "all") || row->lowering == LOWER_WAVE_MATCH ? TOKEN_AMPERSAND
                                                                               : 0;
}

// Tries the call with short vectors in place of the long ones.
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
    return match_intrinsic(parser, row, &call);
}

static bool is_componentwise(IntrinsicMatch match, Exprs given) {
    bool fits = match.result->kind == TYPE_VOID || match.result->leaf_count == 4;
    for (uint32_t i = 0; i < given.count; i++)
        fits &= !given.items[i]->type->is_long_vector ||
                (match.call->parameters[i].is_componentwise && !match.call->parameters[i].is_reference);
    return fits;
}

static Expr *square_root(Parser *parser, Expr *value) {
    Call call = {.name = intern(parser, "sqrt"), .location = value->location, .arguments = {&value, 1, 1}};
    const Intrinsic *row = find_intrinsic(parser, &(Name){.symbol = call.name});
    return call_intrinsic(parser, match_intrinsic(parser, row, &call), &call);
}

static Expr *sum_of_products(Parser *parser, Expr *a, Expr *b) {
    ComponentLoop loop;
    start_loop(&loop, parser, (Exprs){&a, 1, 1}, a->location);
    Expr *first = loop_component(&loop, a, MODIFIER_IN), *second = loop_component(&loop, b, MODIFIER_IN);
    return reduce_components(&loop, check_binary(parser, TOKEN_STAR, first, second, a->location), TOKEN_PLUS);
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
    if (multiplies)
        return sum_of_products(parser, given[0], given[1]);
    ComponentLoop loop;
    start_loop(&loop, parser, call.arguments, call.location);
    Expr *first = loop_component(&loop, given[0], MODIFIER_IN),
         *second = is_length ? NULL : loop_component(&loop, given[1], MODIFIER_IN);
    if (!scalar_is_float(first->type->scalar))
        first = convert_to_scalar(parser, first, SCALAR_FLOAT);
    Expr *side = second ? check_binary(parser, TOKEN_MINUS, first, second, call.location) : first;
    return square_root(
        parser, reduce_components(&loop, check_binary(parser, TOKEN_STAR, side, side, call.location), TOKEN_PLUS));
}

static Expr *apply(const ComponentLoop *loop, Expr *left, TokenKind operation, Expr *right) {
    return check_binary(loop->parser, operation, left, right, loop->location);
}

// Puts the value in a local, so that it is computed once, before the loop.
static Expr *kept(ComponentLoop *loop, Expr *value) {
    return loop_local(loop, "factor", value->type, value);
}

// Each of the next four takes the whole arguments and one component of each, and gives that component of the result.

static Expr *normalized(ComponentLoop *loop, Expr **whole, Expr **part) {
    Expr *length = square_root(loop->parser, sum_of_products(loop->parser, whole[0], whole[0]));
    return apply(loop, part[0], TOKEN_SLASH, kept(loop, length));
}

static Expr *reflected(ComponentLoop *loop, Expr **whole, Expr **part) {
    Expr *twice = apply(loop, loop_number(loop, 2), TOKEN_STAR, sum_of_products(loop->parser, whole[0], whole[1]));
    return apply(loop, part[0], TOKEN_MINUS, apply(loop, kept(loop, twice), TOKEN_STAR, part[1]));
}

static Expr *refracted(ComponentLoop *loop, Expr **whole, Expr **part) {
    Expr *ratio = whole[2], *zero = loop_number(loop, 0), *one = loop_number(loop, 1);
    Expr *cosine = kept(loop, sum_of_products(loop->parser, whole[0], whole[1]));
    Expr *sine_squared = apply(loop, one, TOKEN_MINUS, apply(loop, cosine, TOKEN_STAR, cosine));
    Expr *bent = apply(loop, apply(loop, ratio, TOKEN_STAR, ratio), TOKEN_STAR, sine_squared);
    Expr *rest = kept(loop, apply(loop, one, TOKEN_MINUS, bent));
    Expr *along = apply(loop, apply(loop, ratio, TOKEN_STAR, cosine), TOKEN_PLUS, square_root(loop->parser, rest));
    Expr *value = apply(loop, apply(loop, ratio, TOKEN_STAR, part[0]), TOKEN_MINUS,
                        apply(loop, kept(loop, along), TOKEN_STAR, part[1]));
    return check_conditional(loop->parser, apply(loop, rest, TOKEN_GREATER_EQUAL, zero), value, zero, loop->location);
}

static Expr *faced_forward(ComponentLoop *loop, Expr **whole, Expr **part) {
    Expr *faces = apply(loop, sum_of_products(loop->parser, whole[1], whole[2]), TOKEN_LESS, loop_number(loop, 0));
    return check_conditional(loop->parser, kept(loop, faces), part[0],
                             check_unary(loop->parser, TOKEN_MINUS, part[0], loop->location), loop->location);
}

// normalize, reflect, refract and faceforward, in which each component depends on whole vectors. NULL for any other
// call.
static Expr *try_geometry(Parser *parser, const Intrinsic *row, Call call) {
    static const struct {
        const char *name;
        uint32_t vector_count;
        Expr *(*component)(ComponentLoop *, Expr **, Expr **);
    } functions[] = {{"normalize", 1, normalized},
                     {"reflect", 2, reflected},
                     {"refract", 2, refracted},
                     {"faceforward", 3, faced_forward}};
    size_t found = 0;
    while (found < COUNT_OF(functions) && !text_equal(functions[found].name, row->name))
        found++;
    IntrinsicMatch match = found < COUNT_OF(functions) ? match_short_form(parser, row, call) : (IntrinsicMatch){0};
    Exprs vectors = {.items = call.arguments.items, .count = match.call ? functions[found].vector_count : 0};
    if (!fit_long_vectors(parser, vectors))
        return NULL;
    ComponentLoop loop;
    start_loop(&loop, parser, vectors, call.location);
    Scalar scalar = match.result->scalar;
    Expr *whole[3], *part[3];
    for (uint32_t i = 0; i < call.arguments.count; i++) {
        bool is_vector = i < vectors.count;
        Type *type =
            is_vector ? type_long_vector(parser->types, scalar, loop.length) : type_scalar(parser->types, scalar);
        whole[i] = loop_parameter(&loop, convert(parser, call.arguments.items[i], type), MODIFIER_IN);
        part[i] = is_vector ? access_index(parser, whole[i], loop.index, call.location) : NULL;
    }
    return collect_components(&loop, functions[found].component(&loop, whole, part));
}

Expr *try_long_intrinsic(Parser *parser, const Intrinsic *row, Call call) {
    bool has_long = false;
    FOR_EACH(Expr *, argument, call.arguments)
        has_long |= (*argument)->type->is_long_vector;
    if (!has_long)
        return NULL;
    Expr *result = try_product(parser, row, call);
    if (result || (result = try_geometry(parser, row, call)))
        return result;
    IntrinsicMatch match = match_short_form(parser, row, call);
    if (!match.call || !(reduction_of(row) || is_componentwise(match, call.arguments)))
        return NULL;
    // The arguments that are not taken apart, such as a wave's mask, come last.
    Exprs spread = call.arguments;
    while (!match.call->parameters[spread.count - 1].is_componentwise && !ARRAY_LAST(spread)->type->is_long_vector)
        spread.count--;
    if (!fit_long_vectors(parser, spread))
        return NULL;
    ComponentLoop loop;
    start_loop(&loop, parser, spread, call.location);
    for (uint32_t i = 0; i < call.arguments.count; i++)
        call.arguments.items[i] = loop_component(&loop, call.arguments.items[i],
                                                 match.call->parameters[i].is_output ? MODIFIER_OUT : MODIFIER_IN);
    match = match_intrinsic(parser, row, &call);
    if (!match.call)
        fail_at(parser, call.location, "no '%s' takes (%s) [no-matching-function]", row->name,
                describe_arguments(parser, call.arguments));
    Expr *component = call_intrinsic(parser, match, &call);
    return reduction_of(row) ? reduce_components(&loop, component, reduction_of(row))
                             : collect_components(&loop, component);
}
