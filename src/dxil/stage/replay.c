// Splits a Vulkan tessellation control shader into Direct3D's two functions. Each is the whole shader, with its outputs
// in memory of its own, and LLVM removes what the function's results do not need.
//
// The patch function runs the shader in a loop, once for each invocation. Barriers cut the shader into segments, and
// each segment has a copy of the outputs. The loop goes over the patch once for each segment, and before each round
// every copy starts as the one before it ended: so round N leaves the first N segments right.
//
// The function for control points runs it once, unless it stores a control point after a barrier.
#include "dxil/stage/state.h"

static bool stores_control_point(const Stage *stage, const Instruction *instruction) {
    if (instruction->opcode != SpvOpStore && instruction->opcode != SpvOpCopyMemory)
        return false;
    const Instruction *root = root_of(stage->shader, instruction->operands[0]);
    return stage->variables[root->result] && stage->variables[root->result]->is_per_vertex;
}

void plan_replay(Stage *stage) {
    stage->replay = (Replay){.invocations = 1, .segments = 1};
    if (stage->kind != KILN_STAGE_HULL || stage->is_from_hlsl)
        return;
    uint32_t segments = 1;
    bool needs_all = stage->is_in_patch_function;
    FOR_EACH_BLOCK(block, stage->source) {
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            segments += instruction->opcode == SpvOpControlBarrier;
            needs_all |= segments > 1 && stores_control_point(stage, instruction);
        }
    }
    if (needs_all)
        stage->replay =
            (Replay){.invocations = MIN(stage->properties.output_points, SIGNATURE_ROWS), .segments = segments};
}

static LLVMValueRef own_control_point(Stage *stage) {
    return stage->is_in_patch_function ? ir_number(stage->ir, 0)
                                       : dx_call(stage->shader, DX_OUTPUT_CONTROL_POINT_ID, stage->ir->i32, NULL, 0);
}

static LLVMValueRef load_turn(Stage *stage) {
    if (!stage->replay.turn)
        stage->replay.turn = stage_local(stage, stage->ir->i32);
    return LLVMBuildLoad2(stage->ir->builder, stage->ir->i32, stage->replay.turn, "");
}

LLVMValueRef invocation_number(Stage *stage) {
    if (stage->replay.invocations == 1)
        return own_control_point(stage);
    LLVMValueRef turn = load_turn(stage);
    return stage->replay.segments == 1
               ? turn
               : LLVMBuildURem(stage->ir->builder, turn, ir_number(stage->ir, stage->replay.invocations), "");
}

static void copy_segment(Stage *stage, Element *element, uint32_t segment) {
    Ir *ir = stage->ir;
    uint32_t size = element->indices.count * element->columns;
    for (uint32_t i = 0; i < size * (element->point == HULL_POINT_OUT ? stage->replay.invocations : 1); i++) {
        LLVMValueRef vertex = ir_number(ir, i / size), row = ir_number(ir, i % size / element->columns),
                     from = shadow_address(stage, element, segment - 1, vertex, row, i % element->columns);
        LLVMBuildStore(ir->builder, LLVMBuildLoad2(ir->builder, column_type(stage, element), from, ""),
                       shadow_address(stage, element, segment, vertex, row, i % element->columns));
    }
}

static void start_round(Stage *stage) {
    for (uint32_t segment = stage->replay.segments - 1; segment > 0; segment--) {
        FOR_EACH(Element *, element, stage->shadowed) {
            if ((*element)->shadow)
                copy_segment(stage, *element, segment);
        }
    }
}

// Gives the function a new first block, which takes over its memory. Returns the old one.
static LLVMBasicBlockRef add_start(Stage *stage, LLVMValueRef function) {
    Ir *ir = stage->ir;
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilderAtEnd(ir->builder, LLVMInsertBasicBlockInContext(ir->context, body, ""));
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(body), next; instruction; instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        if (LLVMIsAAllocaInst(instruction)) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(ir->builder, instruction);
        }
    }
    LLVMBuildStore(ir->builder, ir_number(ir, 0), stage->replay.turn);
    LLVMBuildBr(ir->builder, body);
    return body;
}

static void make_loop(Stage *stage, LLVMValueRef function) {
    Ir *ir = stage->ir;
    const Replay *replay = &stage->replay;
    LLVMValueRef turn = LLVMBuildAdd(ir->builder, load_turn(stage), ir_number(ir, 1), "");
    LLVMBuildStore(ir->builder, turn, replay->turn);
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(ir->builder), body = add_start(stage, function),
                      again = LLVMAppendBasicBlockInContext(ir->context, function, ""),
                      round = LLVMAppendBasicBlockInContext(ir->context, function, ""),
                      done = LLVMAppendBasicBlockInContext(ir->context, function, "");
    LLVMPositionBuilderAtEnd(ir->builder, latch);
    LLVMBuildCondBr(
        ir->builder,
        LLVMBuildICmp(ir->builder, LLVMIntULT, turn, ir_number(ir, replay->invocations * replay->segments), ""), again,
        done);
    LLVMPositionBuilderAtEnd(ir->builder, again);
    LLVMBuildCondBr(
        ir->builder,
        LLVMBuildIsNull(ir->builder, LLVMBuildURem(ir->builder, turn, ir_number(ir, replay->invocations), ""), ""),
        round, body);
    LLVMPositionBuilderAtEnd(ir->builder, round);
    start_round(stage);
    LLVMBuildBr(ir->builder, body);
    LLVMPositionBuilderAtEnd(ir->builder, done);
}

static void refuse_effects(Stage *stage, LLVMValueRef function) {
    Values instructions = ir_instructions(stage->ir, function);
    FOR_EACH(LLVMValueRef, instruction, instructions) {
        DxOperation operation = dx_operation_of(*instruction);
        if (operation == DX_TEXTURE_STORE || operation == DX_TEXTURE_STORE_SAMPLE || operation == DX_BUFFER_STORE ||
            operation == DX_RAW_BUFFER_STORE || operation == DX_ATOMIC_BIN_OP ||
            operation == DX_ATOMIC_COMPARE_EXCHANGE)
            stage_error(stage, NULL,
                        "for Direct3D a tessellation control shader is run more than once, so it cannot write to "
                        "buffers or images [control-shader-replay]");
    }
}

// There would be no telling how many segments there are.
static void refuse_looped_barriers(Stage *stage) {
    FOR_EACH_BLOCK(block, stage->source) {
        const Instruction *merge = block->code.last->previous;
        bool is_in_loop = stage->shader->lifter.notes[block->label].loop || (merge && merge->opcode == SpvOpLoopMerge);
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            if (is_in_loop && instruction->opcode == SpvOpControlBarrier)
                stage_error(stage, instruction,
                            "for Direct3D a tessellation control shader cannot have a barrier in a loop "
                            "[control-shader-replay]");
        }
    }
}

// Each use of a shadow is an address with one load or store. None if it is ever loaded.
static Values unread_stores(const Stage *stage, LLVMValueRef shadow) {
    Values stores = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(shadow); use; use = LLVMGetNextUse(use)) {
        for (LLVMUseRef access = LLVMGetFirstUse(LLVMGetUser(use)); access; access = LLVMGetNextUse(access)) {
            if (!LLVMIsAStoreInst(LLVMGetUser(access)))
                return (Values){0};
            ARRAY_PUSH(stage->ir->arena, stores, LLVMGetUser(access));
        }
    }
    return stores;
}

// The passes would keep stores at computed indices, and all that leads to them.
static void drop_other_outputs(Stage *stage, Point own) {
    FOR_EACH(Element *, entry, stage->shadowed) {
        Element *element = *entry;
        Values stores = element->shadow && element->point != own ? unread_stores(stage, element->shadow) : (Values){0};
        FOR_EACH(LLVMValueRef, store, stores)
            LLVMInstructionEraseFromParent(*store);
        if (stores.count)
            element->shadow = NULL;
    }
}

void finish_replay(Stage *stage, LLVMValueRef function) {
    Point own = stage->is_in_patch_function ? HULL_PATCH_OUT : HULL_POINT_OUT;
    refuse_effects(stage, function);
    refuse_looped_barriers(stage);
    drop_other_outputs(stage, own);
    if (stage->replay.invocations * stage->replay.segments > 1)
        make_loop(stage, function);
    flush_outputs(stage, own, 0, own_control_point(stage));
}
