// Control flow, where DXIL's differs from the lifter's: discards, hints, and the way out of a loop.
#include "dxil/shader.h"

#include <llvm-c/DebugInfo.h>

LLVMValueRef return_from(const Ir *ir, LLVMValueRef function) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    return LLVMBuildRet(ir->builder, LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : LLVMConstNull(result));
}

// Before 6.6 a shader has to remember that it has discarded. This goes with the other locals if nothing reads it.
static LLVMValueRef discard_mark(Shader *shader) {
    Routine *routine = shader->routine;
    if (!routine->discard_mark)
        routine->discard_mark = add_zeroed_local(&shader->lifter, shader->ir->i32);
    return routine->discard_mark;
}

static LLVMValueRef discard(Shader *shader) {
    if (shader->model < dx_model_of(DX_IS_HELPER_LANE))
        LLVMBuildStore(shader->ir->builder, ir_number(shader->ir, 1), discard_mark(shader));
    return dx_call(shader, DX_DISCARD, NULL, VALUES(flag_value(shader, true)));
}

LLVMValueRef is_helper_lane(Shader *shader) {
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMValueRef no = flag_value(shader, false);
    if (shader->model >= dx_model_of(DX_IS_HELPER_LANE))
        return dx_call(shader, DX_IS_HELPER_LANE, LLVMTypeOf(no), NULL, 0);
    if (shader->routine->stage != KILN_STAGE_FRAGMENT)
        return no;
    LLVMValueRef coverage = dx_call(shader, DX_COVERAGE, shader->ir->i32, NULL, 0);
    LLVMValueRef is_outside = LLVMBuildIsNull(builder, coverage, "");
    LLVMValueRef mark = LLVMBuildLoad2(builder, shader->ir->i32, discard_mark(shader), "");
    return LLVMBuildOr(builder, is_outside, LLVMBuildIsNotNull(builder, mark, ""), "");
}

// A hint's node starts with itself, which keeps it distinct.
static void attach_hint(const Shader *shader, LLVMValueRef branch, const char *kind, const LLVMValueRef *items,
                        size_t count) {
    LLVMContextRef context = shader->ir->context;
    LLVMMetadataRef operands[3] = {LLVMTemporaryMDNode(context, NULL, 0)};
    for (size_t i = 0; i < count; i++)
        operands[i + 1] = LLVMValueAsMetadata(items[i]);
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, operands, count + 1);
    LLVMMetadataReplaceAllUsesWith(operands[0], node);
    ir_attach(shader->ir, branch, kind, LLVMMetadataAsValue(context, node));
}

static LLVMValueRef with_hint(Shader *shader, const Instruction *branch, LLVMValueRef lifted) {
    enum { HINT_BRANCH = 1, HINT_FLATTEN };
    static const char kind[] = "dx.controlflow.hints";
    const Instruction *merge = branch->previous;
    Ir *ir = shader->ir;
    if (merge && merge->opcode == SpvOpSelectionMerge && merge->operands[1])
        attach_hint(
            shader, lifted, kind,
            VALUES(ir_text_node(ir, kind),
                   ir_number(ir, merge->operands[1] & SpvSelectionControlFlattenMask ? HINT_FLATTEN : HINT_BRANCH)));
    return lifted;
}

LLVMValueRef lift_flow(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpKill:
    case SpvOpTerminateInvocation: discard(shader); return return_from(shader->ir, shader->routine->function);
    case SpvOpDemoteToHelperInvocation: return discard(shader);
    case SpvOpIsHelperInvocationEXT: return is_helper_lane(shader);
    case SpvOpUnreachable: return return_from(shader->ir, shader->routine->function);
    case SpvOpUndef: return LLVMConstNull(lift_type(&shader->lifter, instruction->type));
    case SpvOpFunctionCall: return dxil_lacks(shader, "recursion, and no calls to other modules");
    case SpvOpBranchConditional:
    case SpvOpSwitch: return with_hint(shader, instruction, lift_control(&shader->lifter, instruction));
    default: return lift_control(&shader->lifter, instruction);
    }
}

typedef struct Loop {
    LLVMBasicBlockRef header, merge;
} Loop;

// Collects the branches by which the block leaves the loop. False if it can also go round again.
static bool find_exits(const Shader *shader, Loop loop, LLVMBasicBlockRef start, Values *exits) {
    Arena *arena = shader->ir->arena;
    Map seen = {.arena = arena};
    Values pending = {0};
    ARRAY_PUSH(arena, pending, LLVMGetBasicBlockTerminator(start));
    while (pending.count) {
        LLVMValueRef branch = pending.items[--pending.count];
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
            MapEntry *entry = map_entry(&seen, (Bytes){(const char *)&next, sizeof(LLVMBasicBlockRef)});
            if (next == loop.header)
                return false;
            if (next == loop.merge && LLVMGetNumSuccessors(branch) == 1)
                ARRAY_PUSH(arena, *exits, branch);
            else if (next != loop.merge && !entry->value)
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
static void keep_in_loop(const Shader *shader, Loop loop, LLVMBasicBlockRef block) {
    Values exits = {0};
    if (!find_exits(shader, loop, block, &exits))
        return;
    FOR_EACH(LLVMValueRef, branch, exits) {
        LLVMBasicBlockRef from = LLVMGetInstructionParent(*branch);
        LLVMPositionBuilderBefore(shader->ir->builder, *branch);
        ir_replace(*branch, LLVMBuildCondBr(shader->ir->builder, never(shader), loop.header, loop.merge));
        for (LLVMValueRef phi = LLVMGetFirstInstruction(loop.header); LLVMIsAPHINode(phi);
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

static const Instruction *loop_merge(const Shader *shader, Id header) {
    return module_id(shader->module, header)->block->code.last->previous;
}

// The passes would remove an empty block here, and an inner loop would leave straight to the outer one's header.
// vkd3d-proton cannot structure that.
static void mark_way_back(const Shader *shader, LLVMValueRef branch, Id header) {
    Ir *ir = shader->ir;
    LLVMPositionBuilderBefore(ir->builder, branch);
    remember_place(shader, ir_call(ir, ir_intrinsic(ir, BLOCK_KEEPER, NULL, 0), NULL, 0), loop_merge(shader, header));
    if (loop_merge(shader, header)->operands[2] & SpvLoopControlDontUnrollMask)
        attach_hint(shader, branch, "llvm.loop",
                    VALUES(ir_node(ir, VALUES(ir_text_node(ir, "llvm.loop.unroll.disable")))));
}

void finish_flow(Shader *shader) {
    const Note *notes = shader->lifter.notes;
    FOR_EACH_BLOCK(block, shader->routine->source) {
        const Note *note = &notes[block->label];
        if (!note->block || !note->loop)
            continue;
        Loop loop = {notes[note->loop].block, notes[loop_merge(shader, note->loop)->operands[0]].block};
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(note->block);
        if (LLVMGetNumSuccessors(branch) && LLVMGetSuccessor(branch, 0) == loop.header)
            mark_way_back(shader, branch, note->loop);
        if (shader->routine->has_waves && has_wave_operation(note->block))
            keep_in_loop(shader, loop, note->block);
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
        if (!map_get(&ending, BYTES_OF(block))) {
            recall_place(shader, call);
            dxil_error(shader, "this loop never ends, which Direct3D does not allow");
        }
        LLVMInstructionEraseFromParent(call);
    }
}
