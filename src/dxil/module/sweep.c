// Splitting vectors and expanding operations leaves lanes, phis and branches that nothing needs.
#include "dxil/module/builder.h"

// The only value that the phi can give, or NULL if there are several.
static DxValue *only_value(const DxValue *phi) {
    DxValue *only = NULL;
    for (uint32_t i = 0; i < phi->count; i++) {
        DxValue *value = dx_operand(phi, i);
        if (value != phi && only && value != only)
            return NULL;
        only = value == phi ? only : value;
    }
    return only;
}

// Replaces the phis that can give only one value, and returns whether there were any.
static bool remove_trivial_phis(const DxValue *function) {
    bool has_changed = false;
    DX_EACH_BLOCK(block, function) {
        for (DxValue *phi = block->first, *next; phi->opcode == OP_PHI; phi = next) {
            next = phi->next;
            DxValue *value = only_value(phi);
            if (value)
                dx_replace(phi, value);
            has_changed |= value != NULL;
        }
    }
    return has_changed;
}

typedef struct Marking {
    Arena *arena;
    DxValues pending, local_stores;
} Marking;

static void mark(Marking *marking, DxValue *root) {
    root->flags |= IS_MARKED;
    for (ARRAY_PUSH(marking->arena, marking->pending, root); marking->pending.count;) {
        const DxValue *user = marking->pending.items[--marking->pending.count];
        for (uint32_t i = 0; i < user->count; i++) {
            DxValue *value = dx_operand(user, i);
            if (!value->block || value->flags & IS_MARKED)
                continue;
            value->flags |= IS_MARKED;
            ARRAY_PUSH(marking->arena, marking->pending, value);
        }
    }
}

// A store to an alloca counts only once something live reads that.
static void mark_local_stores(Marking *marking) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = marking->local_stores.count; i--;) {
            DxValue *store = marking->local_stores.items[i];
            if (!(store->flags & IS_MARKED) && dx_base_of(dx_operand(store, 1))->flags & IS_MARKED) {
                mark(marking, store);
                has_changed = true;
            }
        }
    }
}

static void remove_dead_instructions(Arena *arena, const DxValue *function) {
    Marking marking = {.arena = arena};
    DX_EACH_INSTRUCTION(instruction, function) {
        if (instruction->opcode == OP_STORE && dx_base_of(dx_operand(instruction, 1))->opcode == OP_ALLOCA)
            ARRAY_PUSH(arena, marking.local_stores, instruction);
        else if (instruction->flags & HAS_EFFECT)
            mark(&marking, instruction);
    }
    mark_local_stores(&marking);
    DX_EACH_INSTRUCTION(instruction, function) {
        if (!(instruction->flags & IS_MARKED))
            dx_remove(instruction);
        instruction->flags &= (uint8_t)~IS_MARKED;
    }
}

static bool only_passes_on(const DxBlock *block) {
    return block->first == block->last && block->predecessors.count == 1 && block->successors.count == 1 &&
           !block->is_latch;
}

// Follows the edge through blocks that only branch on. `to` gets the first other block; returns the one before it.
static DxBlock *end_of_edge(DxBlock *from, uint32_t edge, DxBlock **to) {
    for (*to = from->successors.items[edge]; only_passes_on(*to); *to = from->successors.items[0])
        from = *to;
    return from;
}

static bool bring_the_same(const DxBlock *a, const DxBlock *b, const DxBlock *to) {
    if (to->first->opcode != OP_PHI)
        return true;
    uint32_t first = dx_edge_from(a, to), second = dx_edge_from(b, to);
    for (const DxValue *phi = to->first; phi->opcode == OP_PHI; phi = phi->next)
        if (dx_operand(phi, first) != dx_operand(phi, second))
            return false;
    return true;
}

static bool makes_a_difference(DxBlock *block) {
    DxBlock *join, *other;
    const DxBlock *first = end_of_edge(block, 0, &join);
    for (uint32_t edge = 1; edge < block->successors.count; edge++) {
        const DxBlock *last = end_of_edge(block, edge, &other);
        if (other != join || !bring_the_same(first, last, join))
            return true;
    }
    return false;
}

// A block that is left with no instructions is taken out of the function afterwards.
static void keep_first_edge(DxBlock *block) {
    for (; block->successors.count > 1; block->successors.count--) {
        DxBlock *from = block, *to = ARRAY_LAST(block->successors);
        for (; only_passes_on(to); to = from->successors.items[0]) {
            from = to;
            dx_remove(from->first);
        }
        dx_forget_edge(from, to);
    }
    block->last->opcode = OP_BRANCH;
    block->last->count = 0;
    block->last->attachments = NULL;
}

static void take_in_successor(DxBlock *block) {
    DxBlock *next = block->successors.items[0];
    dx_remove(block->last);
    DX_EACH_IN_BLOCK(instruction, next) {
        if (instruction->opcode == OP_PHI) {
            dx_replace(instruction, dx_operand(instruction, 0));
            continue;
        }
        dx_remove(instruction);
        dx_insert((DxPosition){block, NULL}, instruction);
    }
    block->successors = next->successors;
    block->is_latch = next->is_latch;
    FOR_EACH(DxBlock *, to, block->successors)
        (*to)->predecessors.items[dx_edge_from(next, *to)] = block;
}

static void remove_emptied_blocks(const DxValue *function) {
    DxGlobal *body = function->global;
    for (DxBlock **link = &body->first_block; *link;) {
        if ((*link)->first) {
            body->last_block = *link;
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
        }
    }
}

// Removes the branches that make no difference, innermost first. Returns whether a condition has lost a use.
static bool remove_redundant_branches(Arena *arena, const DxValue *function) {
    DxBlocks choices = {0};
    DX_EACH_BLOCK(block, function)
        if (block->successors.count > 1)
            ARRAY_PUSH(arena, choices, block);
    bool has_changed = false;
    for (uint32_t i = choices.count; i--;) {
        if (!makes_a_difference(choices.items[i])) {
            keep_first_edge(choices.items[i]);
            has_changed = true;
        }
    }
    remove_emptied_blocks(function);
    return has_changed;
}

void dx_sweep(DxModule *dx) {
    const DxValue *function = dx->function;
    do {
        while (remove_trivial_phis(function))
            dx_fold_again(dx);
        remove_dead_instructions(dx->arena, function);
    } while (remove_redundant_branches(dx->arena, function));
    DX_EACH_BLOCK(block, function)
        while (block->first && block->successors.count == 1 && block->successors.items[0]->predecessors.count == 1)
            take_in_successor(block);
    remove_emptied_blocks(function);
}
