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

typedef struct ReachedWalk {
    ExprVisitor *visit;
    void *context;
    const FunctionDecl **queue;
    uint32_t count;
    bool *is_queued; // by FunctionDecl.number
} ReachedWalk;

static void enqueue(ReachedWalk *walk, const FunctionDecl *function) {
    if (!walk->is_queued[function->number])
        walk->queue[walk->count++] = function;
    walk->is_queued[function->number] = true;
}

static void visit_and_enqueue(void *context, const Expr *expr, const Expr *parent, uint32_t index) {
    ReachedWalk *walk = context;
    walk->visit(walk->context, expr, parent, index);
    if (expr->kind == EXPR_CALL)
        enqueue(walk, expr->function);
}

void walk_reached(const Program *program, FunctionDecl *const *roots, uint32_t root_count, ExprVisitor *visit,
                  void *context) {
    ReachedWalk walk = {.visit = visit,
                        .context = context,
                        .queue = NEW_ARRAY(program->arena, const FunctionDecl *, program->function_count),
                        .is_queued = NEW_ARRAY(program->arena, bool, program->function_count)};
    for (uint32_t i = 0; i < root_count; i++)
        enqueue(&walk, roots[i]);
    for (uint32_t i = 0; i < walk.count; i++)
        walk_statements(walk.queue[i]->body, visit_and_enqueue, &walk);
}
