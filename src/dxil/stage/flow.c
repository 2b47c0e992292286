// Questions about a function's control flow.
#include "dxil/stage/state.h"

#define UNKNOWN UINT32_MAX

// A function's blocks, by their numbers.
typedef struct Flow {
    DxBlocks blocks;
    Words *successors;
} Flow;

static Flow flow_of(Arena *arena, const DxValue *function) {
    Flow flow = {.successors = NEW_ARRAY(arena, Words, dx_number_blocks(function))};
    DX_EACH_BLOCK(block, function) {
        ARRAY_PUSH(arena, flow.blocks, block);
        FOR_EACH(DxBlock *, next, block->successors)
            ARRAY_PUSH(arena, flow.successors[block->number], (*next)->number);
    }
    return flow;
}

// Post-dominators, by Cooper, Harvey and Kennedy's method. One more block than the function has stands for its end.
typedef struct Tree {
    uint32_t *parents, *ranks; // a block's rank is lower than its parent's
    Words order;               // by rank
} Tree;

static void rank_blocks(Arena *arena, const Flow *flow, Tree *tree) {
    uint32_t end = flow->blocks.count, *next_edge = NEW_ARRAY(arena, uint32_t, end + 1);
    Words *predecessors = NEW_ARRAY(arena, Words, end + 1), path = {0};
    bool *is_seen = NEW_ARRAY(arena, bool, end + 1);
    for (uint32_t i = 0; i < end; i++) {
        FOR_EACH(const uint32_t, successor, flow->successors[i])
            ARRAY_PUSH(arena, predecessors[*successor], i);
        if (!flow->successors[i].count)
            ARRAY_PUSH(arena, predecessors[end], i);
    }
    for (ARRAY_PUSH(arena, path, end); path.count;) {
        uint32_t block = ARRAY_LAST(path);
        if (next_edge[block] == predecessors[block].count) {
            tree->ranks[block] = tree->order.count;
            ARRAY_PUSH(arena, tree->order, path.items[--path.count]);
            continue;
        }
        uint32_t next = predecessors[block].items[next_edge[block]++];
        if (!is_seen[next])
            ARRAY_PUSH(arena, path, next);
        is_seen[next] = true;
    }
}

static uint32_t common_ancestor(const Tree *tree, uint32_t a, uint32_t b) {
    while (a != b) {
        if (tree->ranks[a] < tree->ranks[b])
            a = tree->parents[a];
        else
            b = tree->parents[b];
    }
    return a;
}

static Tree post_dominators(Arena *arena, const Flow *flow) {
    uint32_t end = flow->blocks.count;
    Tree tree = {.parents = NEW_ARRAY(arena, uint32_t, end + 1), .ranks = NEW_ARRAY(arena, uint32_t, end + 1)};
    rank_blocks(arena, flow, &tree);
    memset(tree.parents, 0xff, end * sizeof *tree.parents);
    tree.parents[end] = end;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t rank = tree.order.count - 1; rank--;) {
            uint32_t block = tree.order.items[rank], parent = flow->successors[block].count ? UNKNOWN : end;
            FOR_EACH(const uint32_t, successor, flow->successors[block]) {
                if (tree.parents[*successor] != UNKNOWN)
                    parent = parent == UNKNOWN ? *successor : common_ancestor(&tree, parent, *successor);
            }
            has_changed |= tree.parents[block] != parent;
            tree.parents[block] = parent;
        }
    }
    return tree;
}

DxBlocks *deciding_blocks(Arena *arena, const DxValue *function) {
    Flow flow = flow_of(arena, function);
    Tree tree = post_dominators(arena, &flow);
    DxBlocks *deciders = NEW_ARRAY(arena, DxBlocks, flow.blocks.count);
    for (uint32_t i = 0; i < flow.blocks.count; i++) {
        FOR_EACH(const uint32_t, successor, flow.successors[i]) {
            for (uint32_t block = *successor; block < flow.blocks.count && block != tree.parents[i];
                 block = tree.parents[block])
                ARRAY_PUSH(arena, deciders[block], flow.blocks.items[i]);
        }
    }
    return deciders;
}

// One pass is enough, since each block is first reached from an earlier one.
DxBlocks blocks_before(Arena *arena, const DxValue *function, const DxBlock *barrier) {
    DxBlocks found = {0};
    bool *is_reached = NEW_ARRAY(arena, bool, dx_number_blocks(function));
    is_reached[0] = true;
    DX_EACH_BLOCK(block, function) {
        if (!is_reached[block->number] || block == barrier)
            continue;
        ARRAY_PUSH(arena, found, block);
        FOR_EACH(DxBlock *, next, block->successors)
            is_reached[(*next)->number] = true;
    }
    return found;
}
