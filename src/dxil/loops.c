// Loops: the form in which drivers run them as the source means, and the rule that they end. A header's first
// predecessor is the entry edge, and any other is a back edge.
#include "dxil/shader.h"

static const Loop *loop_at(const Routine *routine, uint32_t number) {
    return number ? &routine->loops.items[number - 1] : NULL;
}

void check_loops(Shader *shader) {
    Arena *arena = shader->dx->arena;
    const Routine *routine = shader->routine;
    if (!routine->loops.count)
        return;
    bool *ends = NEW_ARRAY(arena, bool, dx_number_blocks(routine->function));
    DxBlocks pending = {0};
    DX_EACH_BLOCK(block, routine->function)
        if (!block->successors.count || block->successors.items[0] == routine->exit)
            ARRAY_PUSH(arena, pending, block);
    while (pending.count) {
        const DxBlock *block = pending.items[--pending.count];
        for (uint32_t i = 0; !ends[block->number] && i < block->predecessors.count; i++)
            ARRAY_PUSH(arena, pending, block->predecessors.items[i]);
        ends[block->number] = true;
    }
    for (uint32_t i = routine->loops.count; i && !has_failed(shader); i--) {
        const Loop *loop = loop_at(routine, i);
        if (!ends[loop->header->number] && loop->header->predecessors.count > 1 && (!loop->merge->predecessors.count))
            dxil_error_at(shader, &(DxValue){.line = loop->source->line},
                          "this loop never ends, which Direct3D does not allow [endless-loop]");
    }
}

// Collects the blocks that leave the loop after `start`. False if it can also go round again.
static bool find_exits(Arena *arena, const Loop *loop, DxBlock *start, uint32_t stamp, DxBlocks *exits) {
    DxBlocks pending = {0};
    for (ARRAY_PUSH(arena, pending, start); pending.count;) {
        DxBlock *block = pending.items[--pending.count];
        FOR_EACH(DxBlock *, next, block->successors) {
            if (*next == loop->header)
                return false;
            if (*next == loop->merge && block->successors.count == 1)
                ARRAY_PUSH(arena, *exits, block);
            else if (*next != loop->merge && (*next)->number != stamp)
                ARRAY_PUSH(arena, pending, *next);
            (*next)->number = stamp;
        }
    }
    return true;
}

// A condition that is always false, but that drivers do not fold: they know this table from DXC, and treat it as
// unknown.
static DxValue *opaque_false(DxModule *dx) {
    static const char name[] = "dx.break.cond";
    DxValue *table = dx_find_global(dx, name), *zero = dx_zero(dx->i32);
    if (!table) {
        table = dx_add_variable(dx_array_type(dx->i32, 1), name, THREAD_MEMORY);
        table->global->initializer = dx_zero(table->type->element);
        table->global->is_read_only = true;
        table->global->linkage = LINKAGE_INTERNAL;
    }
    return dx_is_nonzero(dx, dx_load(dx, dx_address(dx, LIST(table, zero, zero), true)));
}

static void add_back_edge(DxModule *dx, const Loop *loop, DxBlock *exit) {
    dx_move_before(dx, exit->last);
    exit->last->operands = arena_copy(dx->arena, &(DxValue *){opaque_false(dx)}, sizeof(DxValue *));
    exit->last->count = 1;
    dx_add_edge(dx, exit, loop->header);
    exit->successors.items[0] = loop->header;
    exit->successors.items[1] = loop->merge;
    for (DxValue *phi = loop->header->first; phi->opcode == OP_PHI; phi = phi->next) {
        dx_widen_phi(dx, phi);
        phi->operands[phi->count - 1] = phi;
    }
}

static bool has_wave_operation(const DxBlock *block) {
    DX_EACH_IN_BLOCK(instruction, block)
        if (dx_is_wave_operation(dx_operation_of(instruction)))
            return true;
    return false;
}

// To a driver, code that ends in a break is after the loop, where all lanes have met again. A back edge that is never
// taken keeps that code in the loop, so its wave operations see only the lanes of one iteration.
static void keep_waves_in_loops(DxModule *dx, const Routine *routine) {
    uint32_t stamp = dx_number_blocks(routine->function);
    DX_EACH_BLOCK(block, routine->function) {
        if (!block->loop || !has_wave_operation(block))
            continue;
        for (const Loop *loop = loop_at(routine, block->loop); loop; loop = loop_at(routine, loop->outer)) {
            DxBlocks exits = {0};
            if (!find_exits(dx->arena, loop, block, stamp++, &exits))
                continue;
            FOR_EACH(DxBlock *, exit, exits)
                add_back_edge(dx, loop, *exit);
        }
    }
}

// The latch gets a phi of what comes from inside the loop.
static void split_phi(DxModule *dx, DxValue *phi, DxBlock *latch) {
    DxValue *inner = dx_phi(dx, latch, phi->type);
    dx_widen_phi(dx, inner);
    memcpy(inner->operands, phi->operands + 1, inner->count * sizeof(DxValue *));
    phi->operands[1] = inner;
    phi->count = 2;
}

// Readers of DXIL want one branch back to a header, as DXC has it.
static void merge_back_edges(DxModule *dx, const Loop *loop) {
    DxBlock *header = loop->header, *latch = dx_new_block(dx), *last = header;
    for (uint32_t i = 1; i < header->predecessors.count; i++) {
        DxBlock *from = header->predecessors.items[i];
        ARRAY_PUSH(dx->arena, latch->predecessors, from);
        FOR_EACH(DxBlock *, to, from->successors)
            *to = *to == header ? latch : *to;
        last = from->number > last->number ? from : last;
    }
    for (DxValue *phi = header->first; phi->opcode == OP_PHI; phi = phi->next)
        split_phi(dx, phi, latch);
    dx_insert_block_after(dx->function, last, latch);
    header->predecessors.count = 1;
    dx->position = (DxPosition){latch, NULL};
    dx->line = loop->source->line;
    dx_branch(dx, header);
}

void shape_loops(DxModule *dx, const Routine *routine) {
    if (routine->has_waves)
        keep_waves_in_loops(dx, routine);
    dx_number_blocks(routine->function);
    FOR_EACH(const Loop, loop, routine->loops) {
        if (loop->header->predecessors.count == 1)
            continue;
        if (loop->header->predecessors.count > 2)
            merge_back_edges(dx, loop);
        DxBlock *latch = loop->header->predecessors.items[1];
        latch->is_latch = true;
        if (loop->source->operands[2] & SpvLoopControlDontUnrollMask)
            dx_attach(latch->last, ATTACHED_LOOP_HINT,
                      dx_distinct_node(dx, LIST(dx_node(dx, LIST(dx_text(dx, "llvm.loop.unroll.disable"))))));
    }
}
