// Blocks, the edges between them, and their lists of instructions.
#include "dxil/module/module.h"

#include <assert.h>

DxBlock *dx_new_block(DxModule *dx) {
    return NEW(dx->arena, DxBlock);
}

void dx_insert_block_after(DxValue *function, DxBlock *earlier, DxBlock *block) {
    DxGlobal *body = function->global;
    DxBlock **link = earlier ? &earlier->next : &body->first_block;
    block->next = *link;
    *link = block;
    if (body->last_block == earlier)
        body->last_block = block;
}

DxBlock *dx_common_dominator(DxBlock *a, DxBlock *b) {
    while (a != b) {
        if (a->depth > b->depth)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

void dx_begin_block(DxModule *dx, DxBlock *block) {
    FOR_EACH(DxBlock *, from, block->predecessors)
        block->dominator = block->dominator ? dx_common_dominator(block->dominator, *from) : *from;
    block->depth = block->dominator ? block->dominator->depth + 1 : 0;
    DxBlocks *path = &dx->dominators;
    ARRAY_RESERVE(dx->arena, *path, block->depth + 1);
    for (DxBlock *step = block; step && (step->depth >= path->count || path->items[step->depth] != step);
         step = step->dominator)
        path->items[step->depth] = step;
    path->count = block->depth + 1;
    dx_insert_block_after(dx->function, dx->function->global->last_block, block);
    dx->position = (DxPosition){block, NULL};
}

void dx_add_edge(DxModule *dx, DxBlock *from, DxBlock *to) {
    ARRAY_PUSH(dx->arena, from->successors, to);
    ARRAY_PUSH(dx->arena, to->predecessors, from);
}

uint32_t dx_edge_from(const DxBlock *from, const DxBlock *to) {
    uint32_t edge = to->predecessors.count - 1;
    for (; to->predecessors.items[edge] != from; edge--)
        assert(edge);
    return edge;
}

// The last predecessor moves into the removed edge's position.
void dx_forget_edge(const DxBlock *from, DxBlock *to) {
    uint32_t edge = dx_edge_from(from, to), last = --to->predecessors.count;
    to->predecessors.items[edge] = to->predecessors.items[last];
    for (DxValue *phi = to->first; phi->opcode == OP_PHI; phi = phi->next)
        phi->operands[edge] = phi->operands[phi->count = last];
}

uint32_t dx_number_blocks(const DxValue *function) {
    uint32_t count = 0;
    DX_EACH_BLOCK(block, function)
        block->number = count++;
    return count;
}

void dx_find_dominators(const DxValue *function) {
    dx_number_blocks(function);
    DX_EACH_BLOCK(block, function) {
        block->dominator = NULL;
        FOR_EACH(DxBlock *, from, block->predecessors) {
            if ((*from)->number < block->number)
                block->dominator = block->dominator ? dx_common_dominator(block->dominator, *from) : *from;
        }
        block->depth = block->dominator ? block->dominator->depth + 1 : 0;
    }
}

void dx_insert(DxPosition position, DxValue *instruction) {
    DxBlock *block = instruction->block = position.block;
    DxValue **after = position.before ? &position.before->previous : &block->last;
    instruction->next = position.before;
    instruction->previous = *after;
    *(*after ? &(*after)->next : &block->first) = instruction;
    *after = instruction;
}

void dx_remove(DxValue *instruction) {
    DxBlock *block = instruction->block;
    *(instruction->previous ? &instruction->previous->next : &block->first) = instruction->next;
    *(instruction->next ? &instruction->next->previous : &block->last) = instruction->previous;
    instruction->block = NULL;
}

void dx_replace(DxValue *instruction, DxValue *replacement) {
    assert(instruction != replacement);
    dx_remove(instruction);
    instruction->opcode = OP_REPLACED;
    instruction->replacement = replacement;
}
