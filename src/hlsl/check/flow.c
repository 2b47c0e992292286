// Finds whether control can reach the end of a function. Only conditions that are constants count as known.
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/statements.h"

// The ways in which control can leave a statement.
typedef enum Exit { EXIT_END = 1, EXIT_BREAK = 2, EXIT_CONTINUE = 4 } Exit;

static uint32_t exits_of(const Statement *statement);
static uint32_t exits_of_list(const Statement *first, bool is_reached);

static bool may_be(const Expr *condition, bool value) {
    return condition ? !rules_out(condition, value) : value;
}

static uint32_t exits_of_loop(const Statement *loop) {
    uint32_t inner = exits_of_list(loop->body, true);
    bool tests = loop->kind == STATEMENT_FOR || inner & (EXIT_END | EXIT_CONTINUE);
    return inner & EXIT_BREAK || (tests && may_be(loop->value, false)) ? EXIT_END : 0;
}

const Statement *chosen_case(const Statement *statement) {
    const Expr *selector = statement->value;
    const Statement *label = selector->kind == EXPR_CONSTANT ? statement->body : NULL;
    while (label &&
           !(label->kind == STATEMENT_CASE && label->value && label->value->values[0].bits == selector->values[0].bits))
        label = label->next;
    return label;
}

static uint32_t exits_from(const Statement *statement) {
    uint32_t exits = EXIT_END;
    for (; statement && exits & EXIT_END; statement = statement->next)
        exits = (exits & ~(uint32_t)EXIT_END) | exits_of(statement);
    return exits;
}

bool switches_over_enumeration(const Statement *statement) {
    return statement->value->kind == EXPR_CONVERT && statement->value->operands[0]->type->record;
}

// A switch over a constant or an enumeration is trusted to have a case for its value.
static uint32_t exits_of_switch(const Statement *statement) {
    bool is_covered = statement->value->kind == EXPR_CONSTANT || switches_over_enumeration(statement);
    const Statement *chosen = chosen_case(statement);
    uint32_t inner = chosen ? exits_from(chosen) : exits_of_list(statement->body, false);
    bool ends = inner & (EXIT_END | EXIT_BREAK) || !(is_covered || statement->has_default);
    return (inner & EXIT_CONTINUE) | (ends ? EXIT_END : 0);
}

static uint32_t exits_of(const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_BLOCK: return exits_of_list(statement->body, true);
    case STATEMENT_IF:
        return exits_of_list(statement->body, may_be(statement->value, true)) |
               exits_of_list(statement->otherwise, may_be(statement->value, false));
    case STATEMENT_FOR:
    case STATEMENT_DO: return exits_of_loop(statement);
    case STATEMENT_SWITCH: return exits_of_switch(statement);
    case STATEMENT_BREAK: return EXIT_BREAK;
    case STATEMENT_CONTINUE: return EXIT_CONTINUE;
    case STATEMENT_RETURN:
    case STATEMENT_DISCARD: return 0;
    default: return EXIT_END;
    }
}

static uint32_t exits_of_list(const Statement *first, bool is_reached) {
    uint32_t jumps = 0;
    for (const Statement *statement = first; statement; statement = statement->next) {
        if (!is_reached && statement->kind != STATEMENT_CASE)
            continue;
        uint32_t exits = exits_of(statement);
        jumps |= exits & ~(uint32_t)EXIT_END;
        is_reached = exits & EXIT_END;
    }
    return jumps | (is_reached ? EXIT_END : 0);
}

bool may_fall_off(const Statement *first) {
    return exits_of_list(first, true) & EXIT_END;
}
