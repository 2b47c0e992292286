// Operators that are mixed without parentheses, in ways that are often misread.
#include "hlsl/check/expressions.h"
#include "hlsl/check/warnings.h"

static bool is_among(const Token *operation, TokenKind first, TokenKind last) {
    return operation && operation->kind >= first && operation->kind <= last;
}

static bool is_outside_macros(SourceMap *sources, const Token *inner, const Token *outer) {
    (void)inner;
    return !source_map_is_in_macro(sources, outer->location);
}

#define BINDS_TIGHTER "'%s' is evaluated before '%s'; put parentheses around the part that is meant to be first"

// `a == b & c == d` is taken for logic that is meant not to short-circuit.
static void warn_of_compared_bits(const Parser *parser, const Token *outer, const Token *left, const Token *right) {
    bool compares_left = is_among(left, TOKEN_LESS, TOKEN_NOT_EQUAL),
         compares_right = is_among(right, TOKEN_LESS, TOKEN_NOT_EQUAL);
    if (compares_left != compares_right && !is_among(compares_left ? right : left, TOKEN_AMPERSAND, TOKEN_CARET))
        warn(parser, "parentheses", outer->location, BINDS_TIGHTER, token_spelling(compares_left ? left : right),
             token_spelling(outer));
}

// `own` is the operand of `inner` that is further from `outer`, and `other` is the other operand of `outer`.
static void warn_of_inner_operator(const Parser *parser, const Token *outer, const Token *inner, const Expr *own,
                                   const Expr *other) {
    if (outer->kind == TOKEN_PIPE && inner->kind == TOKEN_AMPERSAND)
        warn_where(parser, "bitwise-op-parentheses", is_outside_macros, inner, outer, BINDS_TIGHTER, "&", "|");
    // With those constants, either grouping gives the same value.
    if (outer->kind == TOKEN_OR && inner->kind == TOKEN_AND && !rules_out(other, true) && !rules_out(own, false))
        warn_where(parser, "logical-op-parentheses", is_outside_macros, inner, outer, BINDS_TIGHTER, "&&", "||");
}

static void warn_of_shifted_sum(const Parser *parser, const Token *shift, const Token *inner) {
    if (is_among(inner, TOKEN_PLUS, TOKEN_MINUS))
        warn(parser, "shift-op-parentheses", inner->location, BINDS_TIGHTER, token_spelling(inner),
             token_spelling(shift));
}

void warn_of_precedence(const Parser *parser, const Token *operation, const Operand *left, const Operand *right) {
    if (is_among(operation, TOKEN_AMPERSAND, TOKEN_CARET))
        warn_of_compared_bits(parser, operation, left->operation, right->operation);
    if (left->operation)
        warn_of_inner_operator(parser, operation, left->operation, left->left, right->expr);
    if (right->operation)
        warn_of_inner_operator(parser, operation, right->operation, right->right, left->expr);
    const Type *shifted = left->expr->type;
    if (operation->kind == TOKEN_SHIFT_RIGHT ||
        (operation->kind == TOKEN_SHIFT_LEFT && shifted->kind == TYPE_SCALAR && !shifted->record)) {
        warn_of_shifted_sum(parser, operation, left->operation);
        warn_of_shifted_sum(parser, operation, right->operation);
    }
}

void warn_of_arithmetic_condition(const Parser *parser, const Token *question, const Operand *condition) {
    const Token *operation = condition->operation;
    bool is_arithmetic =
        is_among(operation, TOKEN_PLUS, TOKEN_PERCENT) || is_among(operation, TOKEN_SHIFT_LEFT, TOKEN_SHIFT_RIGHT);
    if (is_arithmetic && condition->right->type->kind == TYPE_SCALAR && condition->right->type->scalar == SCALAR_BOOL)
        warn(parser, "parentheses", question->location, BINDS_TIGHTER, token_spelling(operation), "?:");
}
