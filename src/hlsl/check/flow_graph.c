#include "hlsl/check/flow_graph.h"

#include "hlsl/check/expressions.h"
#include "hlsl/check/statements.h"
#include "hlsl/intrinsics.h"

typedef struct FlowBuilder {
    Arena *arena;
    FlowNodes nodes;
    FlowNode *current; // NULL where control cannot come
    FlowNode *exit, *after_break, *after_continue;
} FlowBuilder;

static FlowNode *join_create(const FlowBuilder *builder) {
    return NEW(builder->arena, FlowNode);
}

static void add_edge(FlowBuilder *builder, FlowNode *to) {
    if (!builder->current)
        return;
    builder->current->successor_count++;
    ARRAY_PUSH(builder->arena, to->predecessors, builder->current);
}

static void jump(FlowBuilder *builder, FlowNode *to) {
    add_edge(builder, to);
    builder->current = NULL;
}

static void go_on_at(FlowBuilder *builder, FlowNode *node) {
    jump(builder, node);
    if (!node->predecessors.count)
        return;
    node->index = builder->nodes.count;
    ARRAY_PUSH(builder->arena, builder->nodes, node);
    builder->current = node;
}

static void add_node(FlowBuilder *builder, FlowNode node) {
    if (builder->current)
        go_on_at(builder, arena_copy(builder->arena, &node, sizeof node));
}

static void add_branch(FlowBuilder *builder, FlowNode *from, Location location, const char *outcome, FlowNode *to) {
    builder->current = from;
    add_node(builder, (FlowNode){.event = FLOW_BRANCH, .location = location, .outcome = outcome});
    jump(builder, to);
}

static void add_reads(FlowBuilder *builder, const Expr *expr);

static void add_access(FlowBuilder *builder, const Expr *expr, FlowEvent event) {
    if (expr->kind != EXPR_VARIABLE) {
        add_reads(builder, expr);
        return;
    }
    const Variable *variable = expr->variable;
    if (variable->kind == VARIABLE_LOCAL && !variable->initializer && !(variable->declared.modifiers & MODIFIER_IN))
        add_node(builder, (FlowNode){.event = event, .location = expr->location, .variable = variable});
}

static bool is_logic(const Expr *expr) {
    return expr->kind == EXPR_BINARY && (expr->operation == TOKEN_AND || expr->operation == TOKEN_OR);
}

static void add_condition(FlowBuilder *builder, const Expr *condition, FlowNode *if_true, FlowNode *if_false) {
    if (!condition || rules_out(condition, false) || rules_out(condition, true)) {
        jump(builder, condition && rules_out(condition, true) ? if_false : if_true);
    } else if (is_logic(condition)) {
        FlowNode *second = join_create(builder);
        bool is_and = condition->operation == TOKEN_AND;
        add_condition(builder, condition->operands[0], is_and ? second : if_true, is_and ? if_false : second);
        go_on_at(builder, second);
        add_condition(builder, condition->operands[1], if_true, if_false);
    } else if (condition->kind == EXPR_CONDITIONAL &&
               (condition->operands[1]->kind == EXPR_CONSTANT || condition->operands[2]->kind == EXPR_CONSTANT)) {
        FlowNode *yes = join_create(builder), *no = join_create(builder); // this is how && and || short-circuit
        add_condition(builder, condition->operands[0], yes, no);
        go_on_at(builder, yes);
        add_condition(builder, condition->operands[1], if_true, if_false);
        go_on_at(builder, no);
        add_condition(builder, condition->operands[2], if_true, if_false);
    } else {
        add_reads(builder, condition);
        FlowNode *from = builder->current;
        add_branch(builder, from, condition->location, "this condition is true", if_true);
        add_branch(builder, from, condition->location, "this condition is false", if_false);
    }
}

bool is_only_written(const Expr *call, uint32_t index) {
    if (call->kind != EXPR_CALL && call->kind != EXPR_INTRINSIC)
        return false;
    if (call->kind == EXPR_INTRINSIC)
        return call->intrinsic->parameters[index].is_output || call->intrinsic->parameters[index].is_reference;
    const FunctionDecl *function = call->function;
    return (function->self && !index) ||
           !(function->parameters.items[index - (function->self != NULL)]->declared.modifiers & MODIFIER_IN);
}

static void add_choice(FlowBuilder *builder, const Expr *expr) {
    FlowNode *yes = join_create(builder), *no = join_create(builder), *end = join_create(builder);
    add_condition(builder, expr->operands[0], yes, no);
    go_on_at(builder, yes);
    add_reads(builder, expr->operands[1]);
    jump(builder, end);
    go_on_at(builder, no);
    add_reads(builder, expr->operands[2]);
    go_on_at(builder, end);
}

// As in DXC, naming a member or component counts as giving the whole variable a value.
static void add_reads(FlowBuilder *builder, const Expr *expr) {
    uint32_t next = 0;
    switch (expr->kind) {
    case EXPR_VARIABLE: add_access(builder, expr, FLOW_READ); return;
    case EXPR_MEMBER:
    case EXPR_SWIZZLE:
    case EXPR_INDEX: add_access(builder, expr->operands[next++], FLOW_WRITE); break;
    case EXPR_CONVERT:
    case EXPR_SEQUENCE:
        next =
            (expr->kind == EXPR_SEQUENCE || expr->type->kind == TYPE_VOID) && expr->operands[0]->kind == EXPR_VARIABLE;
        break;
    case EXPR_ASSIGN:
    case EXPR_POSTFIX:
        add_reads(builder, expr->operands[1]);
        add_access(builder, expr->operands[0], expr->operation == TOKEN_ASSIGN ? FLOW_WRITE : FLOW_READ);
        return;
    case EXPR_CONDITIONAL:
    case EXPR_SELECT: add_choice(builder, expr); return;
    case EXPR_CALL:
    case EXPR_INTRINSIC:
        for (uint32_t i = 0; i < expr->operand_count; i++)
            add_access(builder, expr->operands[i], is_only_written(expr, i) ? FLOW_WRITE : FLOW_READ);
        return;
    default:
        if (is_logic(expr)) {
            FlowNode *end = join_create(builder);
            add_condition(builder, expr, end, end);
            go_on_at(builder, end);
            return;
        }
    }
    for (; next < expr->operand_count; next++)
        add_reads(builder, expr->operands[next]);
}

static void add_statement(FlowBuilder *builder, const Statement *statement);

static void add_statements(FlowBuilder *builder, const Statement *statement) {
    for (; statement; statement = statement->next)
        add_statement(builder, statement);
}

static void add_if(FlowBuilder *builder, const Statement *statement) {
    FlowNode *yes = join_create(builder), *no = join_create(builder), *end = join_create(builder);
    add_condition(builder, statement->value, yes, no);
    go_on_at(builder, yes);
    add_statements(builder, statement->body);
    jump(builder, end);
    go_on_at(builder, no);
    add_statements(builder, statement->otherwise);
    go_on_at(builder, end);
}

static void add_loop(FlowBuilder *builder, const Statement *loop) {
    FlowNode *outer_break = builder->after_break, *outer_continue = builder->after_continue;
    FlowNode *head = join_create(builder), *body = join_create(builder), *end = join_create(builder);
    builder->after_break = end;
    builder->after_continue = join_create(builder);
    go_on_at(builder, head);
    add_condition(builder, loop->kind == STATEMENT_FOR ? loop->value : NULL, body, end);
    go_on_at(builder, body);
    add_statements(builder, loop->body);
    go_on_at(builder, builder->after_continue);
    if (loop->kind == STATEMENT_FOR && loop->step)
        add_reads(builder, loop->step);
    add_condition(builder, loop->kind == STATEMENT_DO ? loop->value : NULL, head, end);
    go_on_at(builder, end);
    builder->after_break = outer_break;
    builder->after_continue = outer_continue;
}

static void add_switch(FlowBuilder *builder, const Statement *statement) {
    FlowNode *outer_break = builder->after_break, *end = builder->after_break = join_create(builder);
    const Statement *chosen = chosen_case(statement);
    bool is_constant = statement->value->kind == EXPR_CONSTANT;
    add_reads(builder, statement->value);
    FlowNode *from = builder->current;
    builder->current = NULL;
    for (const Statement *inner = statement->body; inner; inner = inner->next) {
        if (inner->kind == STATEMENT_CASE && (!is_constant || (chosen ? inner == chosen : !inner->value))) {
            FlowNode *label = join_create(builder);
            jump(builder, label);
            add_branch(builder, from, inner->location, "this case is taken", label);
            go_on_at(builder, label);
        }
        add_statement(builder, inner);
    }
    jump(builder, end);
    if (!statement->has_default && !chosen && (is_constant || !switches_over_enumeration(statement)))
        add_branch(builder, from, statement->location, NULL, end);
    go_on_at(builder, end);
    builder->after_break = outer_break;
}

static void add_statement(FlowBuilder *builder, const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_BLOCK: add_statements(builder, statement->body); break;
    case STATEMENT_EXPRESSION: add_access(builder, statement->value, FLOW_WRITE); break;
    case STATEMENT_DECLARATION:
        if (statement->variable->initializer)
            add_reads(builder, statement->variable->initializer);
        else if (statement->variable->kind == VARIABLE_LOCAL)
            add_node(builder, (FlowNode){FLOW_DECLARATION, statement->location, .variable = statement->variable});
        break;
    case STATEMENT_IF: add_if(builder, statement); break;
    case STATEMENT_FOR:
    case STATEMENT_DO: add_loop(builder, statement); break;
    case STATEMENT_SWITCH: add_switch(builder, statement); break;
    case STATEMENT_BREAK: jump(builder, builder->after_break); break;
    case STATEMENT_CONTINUE: jump(builder, builder->after_continue); break;
    case STATEMENT_RETURN:
        if (statement->value)
            add_reads(builder, statement->value);
        add_node(builder, (FlowNode){.event = FLOW_RETURN, .location = statement->location});
        jump(builder, builder->exit);
        break;
    default: break;
    }
}

FlowNodes flow_graph_create(Arena *arena, const FunctionDecl *function, Location end) {
    FlowBuilder builder = {.arena = arena};
    builder.current = join_create(&builder);
    ARRAY_PUSH(arena, builder.nodes, builder.current);
    builder.exit = arena_copy(arena, &(FlowNode){.event = FLOW_RETURN, .location = end}, sizeof(FlowNode));
    add_statements(&builder, function->body);
    go_on_at(&builder, builder.exit);
    return builder.nodes;
}
