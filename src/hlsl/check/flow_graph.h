// The paths through a function, with a node for each thing on them that bears on whether a variable has a value.
#pragma once

#include "hlsl/ast.h"

typedef enum FlowEvent {
    FLOW_JOIN,
    FLOW_BRANCH, // one outcome of a condition
    FLOW_DECLARATION,
    FLOW_WRITE,
    FLOW_READ,
    FLOW_RETURN,
} FlowEvent;

typedef struct FlowNode {
    FlowEvent event;
    Location location;
    const Variable *variable;
    const char *outcome; // of a branch, as in "this condition is true"; NULL for a switch that has no case for a value
    ARRAY(struct FlowNode *) predecessors;
    uint32_t successor_count;
    uint32_t index; // in the list
} FlowNode;

// The nodes that control can reach, in the order of the source. The first is the entry, and has no predecessor.
typedef ARRAY(FlowNode *) FlowNodes;

// Only out parameters and locals with no initializer get nodes. `end` is the location of the body's closing brace.
FlowNodes flow_graph_create(Arena *arena, const FunctionDecl *function, Location end);
// Whether `call` is a call that takes this operand without reading it.
bool is_only_written(const Expr *call, uint32_t index);
