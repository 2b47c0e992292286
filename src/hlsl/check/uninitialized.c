// Finds out parameters and locals that are read or returned before they have a value. A use is certainly wrong if no
// path to it writes the variable. It is sometimes wrong if, after some outcome of a condition, every path leads to it
// without a write. Any other use may be on a path that never runs, and is reported only on request.
#include "hlsl/check/flow_graph.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/warnings.h"
#include "hlsl/walk.h"

// What the variable may be after a node.
enum { MAY_BE_SET = 1, MAY_BE_UNSET = 2 };

typedef enum Certainty { CERTAINLY_SET, MAYBE_UNSET, SOMETIMES_UNSET, UNSET_AT_FIRST, ALWAYS_UNSET } Certainty;

typedef struct UnsetUse {
    Certainty certainty;
    const FlowNode *use, *branch;
} UnsetUse;

typedef struct UnsetSearch {
    FlowNodes nodes;
    uint8_t *states;   // by FlowNode.index
    uint32_t *reached; // how many of a node's successors lead to the use
    const FlowNode **stack;
} UnsetSearch;

static uint8_t state_after(const UnsetSearch *search, const FlowNode *node, const Variable *variable) {
    if (!node->index || (node->variable == variable && node->event == FLOW_DECLARATION))
        return MAY_BE_UNSET;
    if (node->variable == variable && node->event == FLOW_WRITE)
        return MAY_BE_SET;
    uint8_t state = 0;
    FOR_EACH(FlowNode *const, earlier, node->predecessors)
        state |= search->states[(*earlier)->index];
    return state;
}

static void find_states(UnsetSearch *search, const Variable *variable) {
    memset(search->states, 0, search->nodes.count);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH(FlowNode *, node, search->nodes) {
            uint8_t state = state_after(search, *node, variable);
            has_changed |= state != search->states[(*node)->index];
            search->states[(*node)->index] = state;
        }
    }
}

// Goes back from the use over the nodes whose every successor leads to it.
static UnsetUse judge_use(UnsetSearch *search, const FlowNode *use, const Variable *variable) {
    uint8_t state = search->states[use->index];
    if (state != (MAY_BE_SET | MAY_BE_UNSET))
        return (UnsetUse){state == MAY_BE_UNSET ? ALWAYS_UNSET : CERTAINLY_SET, use, NULL};
    memset(search->reached, 0, search->nodes.count * sizeof *search->reached);
    search->reached[use->index] = use->successor_count;
    search->stack[0] = use;
    for (uint32_t count = 1; count;) {
        const FlowNode *node = search->stack[--count];
        if (!node->index || (node->event == FLOW_DECLARATION && node->variable == variable))
            return (UnsetUse){UNSET_AT_FIRST, use, NULL};
        FOR_EACH(FlowNode *const, earlier, node->predecessors) {
            uint32_t index = (*earlier)->index;
            if (search->states[index] != MAY_BE_SET && ++search->reached[index] == (*earlier)->successor_count)
                search->stack[count++] = *earlier;
        }
    }
    FOR_EACH(FlowNode *, node, search->nodes) {
        if (!(*node)->outcome || !search->reached[(*node)->index] || search->states[(*node)->index] != MAY_BE_UNSET)
            continue;
        const FlowNode *test = (*node)->predecessors.items[0];
        if (search->reached[test->index] < test->successor_count)
            return (UnsetUse){SOMETIMES_UNSET, use, *node};
    }
    return (UnsetUse){MAYBE_UNSET, use, NULL};
}

static UnsetUse worst_use(UnsetSearch *search, const Variable *variable) {
    find_states(search, variable);
    bool is_output = variable->declared.modifiers & MODIFIER_OUT;
    bool may_stay_unset = find_attribute(variable->declared.attributes, "maybe_unused");
    UnsetUse worst = {0};
    FOR_EACH(FlowNode *, node, search->nodes) {
        bool returns = (*node)->event == FLOW_RETURN && is_output;
        if (!returns && !((*node)->event == FLOW_READ && (*node)->variable == variable))
            continue;
        UnsetUse use = judge_use(search, *node, variable);
        if (use.certainty > worst.certainty && !(returns && may_stay_unset && use.certainty == ALWAYS_UNSET))
            worst = use;
    }
    return worst;
}

static void warn_of_variable(const Parser *parser, UnsetSearch *search, const Variable *variable) {
    UnsetUse found = worst_use(search, variable);
    if (!found.certainty)
        return;
    Location location = found.branch ? found.branch->location : found.use->location;
    Parser there = parser_after(parser, location);
    const char *message = text_format(parser->arena, "'%s' %s %s without a value%s%s", variable->declared.name->text,
                                      found.certainty == MAYBE_UNSET ? "may be" : "is",
                                      found.use->event == FLOW_RETURN ? "returned" : "read",
                                      found.branch                        ? " whenever "
                                      : found.certainty == UNSET_AT_FIRST ? " the first time"
                                                                          : "",
                                      found.branch ? found.branch->outcome : "");
    if (found.certainty == MAYBE_UNSET) {
        if (is_asked_for(&there, "conditional-uninitialized"))
            warn(&there, "conditional-uninitialized", location, "%s", message);
    } else if (variable->declared.modifiers & MODIFIER_OUT) {
        warn(&there, "parameter-usage", location, "the out parameter %s", message);
    } else if (found.certainty == ALWAYS_UNSET) {
        if (is_asked_for(&there, "uninitialized"))
            warn(&there, "uninitialized", location, "%s", message);
    } else if (is_asked_for(&there, "sometimes-uninitialized")) {
        warn(&there, "sometimes-uninitialized", location, "%s", message);
    }
}

// DXC follows only scalar out parameters, and none of a template.
static bool is_followed(const FunctionDecl *function, const Declared *parameter) {
    return !(parameter->modifiers & (MODIFIER_IN | MODIFIER_GROUPSHARED)) && parameter->type->kind == TYPE_SCALAR &&
           parameter->name && !is_in_instance(function->scope);
}

void warn_of_uninitialized(const Parser *parser, const FunctionDecl *function) {
    bool has_outputs = false, follows_locals = parser->unit->has_opt_in_warnings;
    FOR_EACH(Variable *const, parameter, function->parameters)
        has_outputs |= is_followed(function, &(*parameter)->declared);
    if (!has_outputs && !follows_locals)
        return;
    UnsetSearch search = {.nodes = flow_graph_create(parser->arena, function, parser->token[-1].location)};
    search.states = NEW_ARRAY(parser->arena, uint8_t, search.nodes.count);
    search.reached = NEW_ARRAY(parser->arena, uint32_t, search.nodes.count);
    search.stack = NEW_ARRAY(parser->arena, const FlowNode *, search.nodes.count);
    FOR_EACH(Variable *const, parameter, function->parameters) {
        if (is_followed(function, &(*parameter)->declared))
            warn_of_variable(parser, &search, *parameter);
    }
    for (uint32_t i = 0; follows_locals && i < search.nodes.count; i++) {
        const FlowNode *node = search.nodes.items[i];
        const Type *type = node->event == FLOW_DECLARATION ? node->variable->declared.type : NULL;
        if (type && (type_is_numeric(type) || (type->kind == TYPE_STRUCT && type->leaf_count)))
            warn_of_variable(parser, &search, node->variable);
    }
}

typedef struct SelfSearch {
    const Variable *variable;
    Location read;
} SelfSearch;

static void find_self_read(void *context, const Expr *expr, const Expr *parent, uint32_t index) {
    (void)index;
    SelfSearch *search = context;
    if (expr->kind != EXPR_VARIABLE || expr->variable != search->variable || search->read)
        return;
    // In C, `int x = x` says that a scalar is meant to have no value.
    if (parent ? parent->kind == EXPR_BINARY || parent->kind == EXPR_UNARY || parent->kind == EXPR_CONVERT ||
                     (parent->kind == EXPR_INTRINSIC && !parent->has_effects)
               : expr->type->kind != TYPE_SCALAR)
        search->read = expr->location;
}

void warn_of_self_reference(const Parser *parser, const Variable *variable) {
    SelfSearch search = {variable, 0};
    walk_statements(&(Statement){.kind = STATEMENT_EXPRESSION, .value = variable->initializer}, find_self_read,
                    &search);
    if (search.read && !parser->is_dead)
        warn(parser, "uninitialized", search.read, "'%s' is read in its own initializer, where it has no value",
             variable->declared.name->text);
}
