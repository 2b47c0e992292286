// Loops: what must survive LLVM's passes for drivers to run them as the source means, and the rule that they end.
#include "dxil/shader.h"

typedef struct Loop {
    LLVMBasicBlockRef header, merge;
    const Instruction *source; // its OpLoopMerge
    Values ways_back;          // the branches to the header
} Loop;

// Collects the branches by which the block leaves the loop. False if it can also go round again.
static bool find_exits(const Shader *shader, const Loop *loop, LLVMBasicBlockRef start, Values *exits) {
    Arena *arena = shader->ir->arena;
    Map seen = {.arena = arena};
    Values pending = {0};
    ARRAY_PUSH(arena, pending, LLVMGetBasicBlockTerminator(start));
    while (pending.count) {
        LLVMValueRef branch = pending.items[--pending.count];
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
            MapEntry *entry = map_entry(&seen, (Bytes){(const char *)&next, sizeof(LLVMBasicBlockRef)});
            if (next == loop->header)
                return false;
            if (next == loop->merge && LLVMGetNumSuccessors(branch) == 1)
                ARRAY_PUSH(arena, *exits, branch);
            else if (next != loop->merge && !entry->value)
                ARRAY_PUSH(arena, pending, LLVMGetBasicBlockTerminator(next));
            entry->value = next;
        }
    }
    return true;
}

#define BREAK_CONDITION "dx.break.cond"

// Drivers know this table from DXC. It becomes constant once the passes are done.
static LLVMValueRef never(const Shader *shader) {
    Ir *ir = shader->ir;
    LLVMTypeRef type = LLVMArrayType2(ir->i32, 1);
    LLVMValueRef table = LLVMGetNamedGlobal(ir->module, BREAK_CONDITION);
    if (!table)
        table = LLVMAddGlobal(ir->module, type, BREAK_CONDITION);
    return LLVMBuildIsNotNull(ir->builder, LLVMBuildLoad2(ir->builder, ir->i32, table, ""), "");
}

// To a driver, code that ends in a break is after the loop, where all lanes have met again. A way back that is never
// taken keeps its wave operations among the lanes of one turn.
static void keep_in_loop(const Shader *shader, Loop *loop, LLVMBasicBlockRef block) {
    Values exits = {0};
    if (!find_exits(shader, loop, block, &exits))
        return;
    FOR_EACH(LLVMValueRef, branch, exits) {
        LLVMBasicBlockRef from = LLVMGetInstructionParent(*branch);
        LLVMPositionBuilderBefore(shader->ir->builder, *branch);
        LLVMValueRef way_back = LLVMBuildCondBr(shader->ir->builder, never(shader), loop->header, loop->merge);
        ir_replace(*branch, way_back);
        ARRAY_PUSH(shader->ir->arena, loop->ways_back, way_back);
        for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->header); LLVMIsAPHINode(phi);
             phi = LLVMGetNextInstruction(phi))
            LLVMAddIncoming(phi, &phi, &from, 1);
    }
}

static bool has_wave_operation(LLVMBasicBlockRef block) {
    for (LLVMValueRef item = LLVMGetFirstInstruction(block); item; item = LLVMGetNextInstruction(item))
        if (dx_is_wave_operation(dx_operation_of(item)))
            return true;
    return false;
}

#define BLOCK_KEEPER "llvm.sideeffect"

static bool leads_back(const Loop *loop, LLVMBasicBlockRef block) {
    FOR_EACH(LLVMValueRef, branch, loop->ways_back)
        if (LLVMGetInstructionParent(*branch) == block)
            return true;
    return false;
}

// Gives the latch a phi of what comes from inside the loop, and the header one of that and the rest.
static void split_phi(const Ir *ir, const Loop *loop, LLVMValueRef phi, LLVMBasicBlockRef latch) {
    LLVMPositionBuilderBefore(ir->builder, phi);
    LLVMValueRef outer = LLVMBuildPhi(ir->builder, LLVMTypeOf(phi), "");
    LLVMPositionBuilderAtEnd(ir->builder, latch);
    LLVMValueRef inner = LLVMBuildPhi(ir->builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(leads_back(loop, from) ? inner : outer, &value, &from, 1);
    }
    LLVMAddIncoming(outer, &inner, &latch, 1);
    ir_replace(phi, outer);
}

// Readers of DXIL want one branch back to a header, as DXC has it. Returns that.
static LLVMValueRef join_ways_back(const Ir *ir, const Loop *loop) {
    LLVMBasicBlockRef latch = LLVMInsertBasicBlockInContext(ir->context, loop->merge, "");
    for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->header), next; LLVMIsAPHINode(phi); phi = next) {
        next = LLVMGetNextInstruction(phi);
        split_phi(ir, loop, phi, latch);
    }
    FOR_EACH(LLVMValueRef, branch, loop->ways_back)
        for (unsigned i = 0; i < LLVMGetNumSuccessors(*branch); i++)
            if (LLVMGetSuccessor(*branch, i) == loop->header)
                LLVMSetSuccessor(*branch, i, latch);
    LLVMPositionBuilderAtEnd(ir->builder, latch);
    return LLVMBuildBr(ir->builder, loop->header);
}

// The passes would remove an empty block here, and an inner loop would leave straight to the outer one's header.
// vkd3d-proton cannot structure that.
static void mark_way_back(Shader *shader, const Loop *loop) {
    Ir *ir = shader->ir;
    LLVMValueRef branch = loop->ways_back.count > 1 ? join_ways_back(ir, loop) : loop->ways_back.items[0];
    LLVMPositionBuilderBefore(ir->builder, branch);
    use_debug_line(shader, loop->source->line);
    ir_call(ir, ir_intrinsic(ir, BLOCK_KEEPER, NULL, 0), NULL, 0);
    if (loop->source->operands[2] & SpvLoopControlDontUnrollMask)
        attach_hint(shader, branch, "llvm.loop",
                    VALUES(ir_node(ir, VALUES(ir_text_node(ir, "llvm.loop.unroll.disable")))));
}

static Loop *loop_at(const Shader *shader, Map *loops, Id header) {
    MapEntry *entry = map_entry(loops, BYTES_OF(header));
    if (!entry->value) {
        const Note *notes = shader->lifter.notes;
        const Instruction *source = module_id(shader->module, header)->block->code.last->previous;
        Loop loop = {.header = notes[header].block, .merge = notes[source->operands[0]].block, .source = source};
        entry->value = arena_copy(shader->ir->arena, &loop, sizeof loop);
    }
    return entry->value;
}

static bool has_successor(LLVMValueRef branch, LLVMBasicBlockRef block) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (LLVMGetSuccessor(branch, i) == block)
            return true;
    return false;
}

void mark_loops(Shader *shader) {
    Arena *arena = shader->ir->arena;
    const Note *notes = shader->lifter.notes;
    Map loops = {.arena = arena};
    FOR_EACH_BLOCK(block, shader->routine->source) {
        const Note *note = &notes[block->label];
        if (!note->block || !note->loop)
            continue;
        Loop *loop = loop_at(shader, &loops, note->loop);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(note->block);
        if (has_successor(branch, loop->header) && !leads_back(loop, note->block))
            ARRAY_PUSH(arena, loop->ways_back, branch);
        if (!shader->routine->has_waves || !has_wave_operation(note->block))
            continue;
        for (Id header = note->loop; header; header = notes[header].loop)
            keep_in_loop(shader, loop_at(shader, &loops, header), note->block);
    }
    FOR_EACH_BLOCK(block, shader->routine->source) {
        const Loop *loop = map_get(&loops, BYTES_OF(block->label));
        if (loop && loop->ways_back.count)
            mark_way_back(shader, loop);
    }
}

// The set of the blocks from which a function's end can be reached.
static Map blocks_that_end(Arena *arena, Values instructions) {
    Map ending = {.arena = arena};
    Values pending = {0};
    FOR_EACH(LLVMValueRef, item, instructions)
        if (LLVMIsAReturnInst(*item) || LLVMIsAUnreachableInst(*item))
            ARRAY_PUSH(arena, pending, *item);
    while (pending.count) {
        LLVMValueRef block = LLVMBasicBlockAsValue(LLVMGetInstructionParent(pending.items[--pending.count]));
        MapEntry *entry = map_entry(&ending, BYTES_OF(block));
        for (LLVMUseRef use = entry->value ? NULL : LLVMGetFirstUse(block); use; use = LLVMGetNextUse(use))
            ARRAY_PUSH(arena, pending, LLVMGetUser(use));
        entry->value = block;
    }
    return ending;
}

static void define_break_condition(const Ir *ir) {
    LLVMValueRef table = LLVMGetNamedGlobal(ir->module, BREAK_CONDITION);
    if (!table)
        return;
    LLVMSetInitializer(table, LLVMConstNull(LLVMGlobalGetValueType(table)));
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMInternalLinkage);
}

void finish_loops(Shader *shader) {
    Ir *ir = shader->ir;
    define_break_condition(ir);
    LLVMValueRef keeper = LLVMGetNamedFunction(ir->module, BLOCK_KEEPER);
    if (!keeper)
        return;
    Map ending = blocks_that_end(ir->arena, ir_instructions(ir, NULL));
    for (LLVMUseRef use; (use = LLVMGetFirstUse(keeper));) {
        LLVMValueRef call = LLVMGetUser(use), block = LLVMBasicBlockAsValue(LLVMGetInstructionParent(call));
        if (!map_get(&ending, BYTES_OF(block)))
            dxil_error_at(shader, call, "this loop never ends, which Direct3D does not allow [endless-loop]");
        LLVMInstructionEraseFromParent(call);
    }
}
