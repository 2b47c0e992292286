// Orders blocks so that lanes meet again where they do on a GPU: each block comes after those that lead to it, and the
// blocks of a loop stay together. So a block that ends in a break runs after its loop, unless dx.break ties it in.
#include "program.h"

typedef struct Ranker {
    Arena *arena;
    Blocks order;         // reverse postorder
    PointerMap positions; // from a reachable block to its place in `order`
    uint32_t next_rank;
    bool is_irreducible;
} Ranker;

static void add_in_postorder(Ranker *ranker, Block *block) {
    if (pointer_map_get(&ranker->positions, block))
        return;
    pointer_map_set(&ranker->positions, block, block);
    FOR_EACH(Block *, successor, block->successors)
        add_in_postorder(ranker, *successor);
    ARRAY_PUSH(ranker->arena, ranker->order, block);
}

static void find_order(Ranker *ranker, Block *entry) {
    add_in_postorder(ranker, entry);
    Block **order = ranker->order.items;
    for (uint32_t low = 0, high = ranker->order.count - 1; low < high; low++, high--) {
        Block *first = order[low];
        order[low] = order[high];
        order[high] = first;
    }
    FOR_EACH(Block *, block, ranker->order)
        pointer_map_set(&ranker->positions, *block, block);
}

static void add_to_loop(Ranker *ranker, PointerMap *loop, Block **header, Block *block) {
    Block **position = pointer_map_get(&ranker->positions, block);
    if (!position || pointer_map_get(loop, block))
        return;
    pointer_map_set(loop, block, block);
    ranker->is_irreducible |= position < header;
    if (position <= header)
        return;
    FOR_EACH(Block *, predecessor, block->predecessors)
        add_to_loop(ranker, loop, header, *predecessor);
}

// Empty if the block is no loop's header.
static PointerMap loop_of(Ranker *ranker, Block **header) {
    PointerMap loop = {.arena = ranker->arena};
    FOR_EACH(Block *, predecessor, (*header)->predecessors) {
        Block **position = pointer_map_get(&ranker->positions, *predecessor);
        if (position && position >= header)
            add_to_loop(ranker, &loop, header, *predecessor);
    }
    return loop;
}

static void rank_members(Ranker *ranker, Block **first, const PointerMap *members) {
    for (Block **block = first; block != ranker->order.items + ranker->order.count; block++) {
        if ((*block)->rank || !pointer_map_get(members, *block))
            continue;
        (*block)->rank = ++ranker->next_rank;
        PointerMap loop = loop_of(ranker, block);
        if (loop.count) {
            rank_members(ranker, block, &loop);
            (*block)->repeat_rank = ++ranker->next_rank;
        }
    }
}

bool function_rank_blocks(Arena *arena, const Function *function) {
    Ranker ranker = {.arena = arena, .positions.arena = arena};
    find_order(&ranker, function->blocks.items[0]);
    rank_members(&ranker, ranker.order.items, &ranker.positions);
    return !ranker.is_irreducible;
}
