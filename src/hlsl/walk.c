#include "hlsl/walk.h"

static void walk_expr(const Expr *expr, const Expr *parent, uint32_t index, ExprVisitor *visit, void *context) {
    if (!expr)
        return;
    visit(context, expr, parent, index);
    for (uint32_t i = 0; i < expr->operand_count; i++)
        walk_expr(expr->operands[i], expr, i, visit, context);
}

void walk_statements(const Statement *first, ExprVisitor *visit, void *context) {
    for (const Statement *statement = first; statement; statement = statement->next) {
        walk_expr(statement->value, NULL, 0, visit, context);
        walk_statements(statement->body, visit, context);
        if (statement->kind == STATEMENT_IF)
            walk_statements(statement->otherwise, visit, context);
        else if (statement->kind == STATEMENT_FOR)
            walk_expr(statement->step, NULL, 0, visit, context);
        else if (statement->kind == STATEMENT_DECLARATION)
            walk_expr(statement->variable->initializer, NULL, 0, visit, context);
    }
}
