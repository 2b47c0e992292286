// SPIR-V lets branches meet in a block that no merge instruction names, and lets cases fall through in any order. The
// tree has neither, so each such block is made the merge block of a one-case switch, which opens where its immediate
// dominator ends.
#include "ir/passes/context.h"

// A block that can be reached. The stamp of its label is its number in postorder, from 1.
typedef struct Node {
    Block *block;
    uint32_t position; // in the function
    uint32_t dominator;
    Words predecessors; // but for back edges
    Words joins;        // the labels that it dominates immediately and that need a switch, the last first
    bool is_named;      // by a merge instruction
    bool is_next_case;  // the case before it falls into it, from outside any inner construct
} Node;

typedef struct Graph {
    Passes *passes;
    Module *module;
    ARRAY(Node) nodes; // the first stands for the blocks that cannot be reached
} Graph;

static bool is_label(const Module *module, const Instruction *branch, uint32_t index) {
    return operand_is_id(module, branch, index) && !module_definition(module, branch->operands[index]);
}

static Node *node_of(const Graph *graph, Id label) {
    return &graph->nodes.items[note_of(graph->passes, label)->stamp];
}

typedef struct BlockVisit {
    Block *block;
    uint32_t operand; // the next of its terminator
} BlockVisit;

static void number_blocks(Graph *graph, const Function *function) {
    Passes *passes = graph->passes;
    ARRAY(BlockVisit) stack = {0};
    ARRAY_PUSH(passes->arena, graph->nodes, (Node){0});
    ARRAY_PUSH(passes->arena, stack, (BlockVisit){function->first_block, 0});
    while (stack.count) {
        BlockVisit visit = ARRAY_LAST(stack);
        const Instruction *branch = visit.block->code.last;
        ARRAY_LAST(stack).operand++;
        if (visit.operand == branch->operand_count) {
            note_of(passes, visit.block->label)->stamp = graph->nodes.count;
            ARRAY_PUSH(passes->arena, graph->nodes, (Node){.block = visit.block});
            stack.count--;
        } else if (is_label(graph->module, branch, visit.operand) &&
                   !note_of(passes, branch->operands[visit.operand])->is_entered) {
            Id label = branch->operands[visit.operand];
            note_of(passes, label)->is_entered = true;
            ARRAY_PUSH(passes->arena, stack, (BlockVisit){module_id(graph->module, label)->block, 0});
        }
    }
    uint32_t position = 0;
    FOR_EACH_BLOCK(block, function) {
        node_of(graph, block->label)->position = position++;
        const Instruction *merge = node_of(graph, block->label)->block ? merge_of(block) : NULL;
        for (uint32_t i = 0; merge && i < (merge->opcode == SpvOpLoopMerge ? 2u : 1u); i++)
            node_of(graph, merge->operands[i])->is_named = true;
    }
}

static uint32_t common_dominator(const Graph *graph, uint32_t a, uint32_t b) {
    while (a != b) {
        if (a < b)
            a = graph->nodes.items[a].dominator;
        else
            b = graph->nodes.items[b].dominator;
    }
    return a;
}

// Structured code is reducible, so one walk in reverse postorder is enough.
static void find_dominators(Graph *graph) {
    for (uint32_t from = graph->nodes.count - 1; from; from--) {
        const Instruction *branch = graph->nodes.items[from].block->code.last;
        for (uint32_t i = 0; i < branch->operand_count; i++) {
            if (!is_label(graph->module, branch, i) || note_of(graph->passes, branch->operands[i])->stamp >= from)
                continue;
            Node *to = node_of(graph, branch->operands[i]);
            // Several literals may share a case.
            if (branch->opcode == SpvOpSwitch && to->predecessors.count && ARRAY_LAST(to->predecessors) == from)
                continue;
            to->dominator = to->dominator ? common_dominator(graph, to->dominator, from) : from;
            ARRAY_PUSH(graph->passes->arena, to->predecessors, from);
        }
    }
}

static bool is_unnamed_join(const Node *node) {
    return node->predecessors.count > 1 && !node->is_named;
}

// The join that straight code, with whole constructs in it, leads to. NULL if it ends otherwise.
static Node *end_of_case(const Graph *graph, const Node *node) {
    while (node->block) {
        const Instruction *merge = merge_of(node->block), *branch = node->block->code.last;
        if (!merge && branch->opcode != SpvOpBranch)
            return NULL;
        Node *next = node_of(graph, (merge ? merge : branch)->operands[0]);
        if (!merge && next->predecessors.count != 1)
            return next;
        if (!merge && next->is_named)
            return NULL;
        node = next;
    }
    return NULL;
}

static const Node *next_case(const Graph *graph, const Instruction *branch, const Node *node) {
    const Node *next = NULL;
    for (uint32_t i = 0; i < branch->operand_count; i++) {
        const Node *other = is_label(graph->module, branch, i) ? node_of(graph, branch->operands[i]) : node;
        if (other->position > node->position && (!next || other->position < next->position))
            next = other;
    }
    return next;
}

static void find_next_cases(const Graph *graph, uint32_t header) {
    const Instruction *branch = graph->nodes.items[header].block->code.last;
    for (uint32_t i = 0; branch->opcode == SpvOpSwitch && i < branch->operand_count; i++) {
        const Node *node = is_label(graph->module, branch, i) ? node_of(graph, branch->operands[i]) : NULL;
        Node *end = node && !node->is_named && node->dominator == header ? end_of_case(graph, node) : NULL;
        if (end && !end->is_named && end->predecessors.count == 2 && end == next_case(graph, branch, node))
            end->is_next_case = true;
    }
}

// Ends the block with a branch to a new one, which it returns.
static Block *continue_in_new_block(Graph *graph, Block *block, Id merge, uint32_t line) {
    Module *module = graph->module;
    Block *next = block_create(module, module_new_id(module));
    if (merge) {
        insert_instruction(module, &block->code, NULL, form_of(SpvOpSelectionMerge, 0, OPERANDS(merge, 0)), line);
        insert_instruction(module, &block->code, NULL,
                           form_of(SpvOpSwitch, 0, OPERANDS(make_index(module, 0), next->label)), line);
    } else {
        insert_instruction(module, &block->code, NULL, form_of(SpvOpBranch, 0, &next->label, 1), line);
    }
    next->next = block->next;
    return block->next = next;
}

// The terminator is left with no merge instruction, as each of its ways now ends by leaving a switch.
static void open_switches(Graph *graph, const Node *node) {
    Block *block = node->block;
    Instruction *branch = block->code.last, *merge = merge_of(block);
    instruction_remove(&block->code, branch);
    if (merge) {
        bool is_selection = merge->opcode == SpvOpSelectionMerge;
        if (is_selection)
            instruction_remove(&block->code, merge);
        block = continue_in_new_block(graph, block, is_selection ? merge->operands[0] : 0, branch->line);
    }
    FOR_EACH(const Id, join, node->joins)
        block = continue_in_new_block(graph, block, *join, branch->line);
    instruction_append(&block->code, branch);
}

void name_joins(Passes *passes, Function *function) {
    Graph graph = {.passes = passes, .module = passes->module};
    number_blocks(&graph, function);
    find_dominators(&graph);
    for (uint32_t i = 1; i < graph.nodes.count; i++)
        find_next_cases(&graph, i);
    bool is_irregular = false;
    FOR_EACH(const Node, node, graph.nodes) {
        if (!is_unnamed_join(node))
            continue;
        is_irregular |= !node->is_next_case;
        ARRAY_PUSH(passes->arena, graph.nodes.items[node->dominator].joins, node->block->label);
    }
    // A new switch may end up inside a case that falls through, so then every such case gets a switch too.
    FOR_EACH(const Node, node, graph.nodes) {
        if (is_irregular && node->joins.count)
            open_switches(&graph, node);
    }
}
