// Finds expressions that change a variable and use it again, where the order of the two is not defined.
#include "hlsl/check/flow_graph.h"
#include "hlsl/check/warnings.h"
#include "hlsl/walk.h"

// Whether its first operand is evaluated before the others.
static bool is_sequenced(const Expr *expr) {
    return expr->kind == EXPR_SEQUENCE || expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_SELECT ||
           (expr->kind == EXPR_BINARY && (expr->operation == TOKEN_AND || expr->operation == TOKEN_OR));
}

// DXC does not compare what is evaluated only under a condition with what is around it.
static uint32_t certain_operands(const Expr *expr) {
    return is_sequenced(expr) && expr->kind != EXPR_SEQUENCE ? 1 : expr->operand_count;
}

static const Variable *changed_variable(const Expr *expr) {
    bool changes = expr->kind == EXPR_ASSIGN || expr->kind == EXPR_POSTFIX;
    return changes && expr->operands[0]->kind == EXPR_VARIABLE ? expr->operands[0]->variable : NULL;
}

// Whether the expression reads or changes the variable as a whole.
static bool uses(const Expr *expr, const Variable *variable) {
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable == variable;
    bool names_part = expr->kind == EXPR_MEMBER || expr->kind == EXPR_SWIZZLE || expr->kind == EXPR_INDEX;
    for (uint32_t i = 0; i < certain_operands(expr); i++) {
        const Expr *operand = expr->operands[i];
        if (!(names_part && !i && operand->kind == EXPR_VARIABLE) && uses(operand, variable))
            return true;
    }
    return false;
}

// Whether a change within operand `index` of `whole` meets another use. `is_finished`: the change is made before that
// operand has its value.
static bool clashes(const Expr *whole, uint32_t index, const Variable *variable, bool is_finished) {
    if (changed_variable(whole) == variable)
        return index && (!is_finished || whole->operation != TOKEN_ASSIGN);
    for (uint32_t i = 0; i < whole->operand_count; i++) {
        const Expr *operand = whole->operands[i];
        bool is_output = operand->kind == EXPR_VARIABLE && is_only_written(whole, i);
        if (i != index && !is_output && uses(operand, variable))
            return true;
    }
    return false;
}

// The first change within `part`, which is in operand `index` of `whole`, that clashes; or NULL.
static const Expr *find_clash(const Expr *whole, uint32_t index, const Expr *part, bool is_finished) {
    if (!part->has_effects)
        return NULL;
    const Variable *variable = changed_variable(part);
    if (variable && clashes(whole, index, variable, is_finished || part->kind == EXPR_ASSIGN))
        return part;
    const Expr *found = NULL;
    for (uint32_t i = 0; !found && i < certain_operands(part); i++)
        found = find_clash(whole, index, part->operands[i],
                           is_finished || part->kind == EXPR_CALL || part->kind == EXPR_INTRINSIC ||
                               (is_sequenced(part) && !i));
    return found;
}

typedef struct ClashSearch {
    const Parser *parser;
    bool has_found; // in the current full expression
} ClashSearch;

static void warn_of_clash(void *context, const Expr *expr, const Expr *parent, uint32_t index) {
    ClashSearch *search = context;
    search->has_found &= parent != NULL;
    const Expr *change =
        parent && !search->has_found && !is_sequenced(parent) ? find_clash(parent, index, expr, false) : NULL;
    if (!change)
        return;
    search->has_found = true;
    Parser there = parser_after(search->parser, change->location);
    warn(&there, "unsequenced", change->location,
         "'%s' is changed here and used again, in an order that is not defined",
         changed_variable(change)->declared.name->text);
}

void warn_of_unsequenced(const Parser *parser, const FunctionDecl *function) {
    walk_statements(function->body, warn_of_clash, &(ClashSearch){parser, false});
}
