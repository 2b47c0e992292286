// Splits a Vulkan tessellation control shader into Direct3D's two functions. Each is the whole shader, with its outputs
// in memory of its own, and what the function's results do not need is swept away.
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

static DxValue *own_control_point(Stage *stage) {
    return stage->is_in_patch_function ? dx_number(stage->dx, 0)
                                       : dx_call(stage->shader, DX_OUTPUT_CONTROL_POINT_ID, stage->dx->i32, NULL, 0);
}

static DxValue *load_turn(Stage *stage) {
    if (!stage->replay.turn)
        stage->replay.turn = dx_alloca(stage->dx, stage->dx->i32, IS_ZEROED);
    return dx_load(stage->dx, stage->replay.turn);
}

DxValue *invocation_number(Stage *stage) {
    if (stage->replay.invocations == 1)
        return own_control_point(stage);
    DxValue *turn = load_turn(stage);
    return stage->replay.segments == 1
               ? turn
               : dx_binary(stage->dx, OP_UREM, turn, dx_number(stage->dx, stage->replay.invocations));
}

static void copy_segment(Stage *stage, Element *element, uint32_t segment) {
    DxModule *dx = stage->dx;
    uint32_t size = element->indices.count * element->columns;
    for (uint32_t i = 0; i < size * (element->point == HULL_POINT_OUT ? stage->replay.invocations : 1); i++) {
        DxValue *vertex = dx_number(dx, i / size), *row = dx_number(dx, i % size / element->columns),
                *from = shadow_address(stage, element, segment - 1, vertex, row, i % element->columns);
        dx_store(dx, dx_load(dx, from), shadow_address(stage, element, segment, vertex, row, i % element->columns));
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

static void make_loop(Stage *stage) {
    DxModule *dx = stage->dx;
    const Replay *replay = &stage->replay;
    DxValue *turn = dx_with_integer(dx, OP_ADD, load_turn(stage), 1);
    dx_store(dx, turn, replay->turn);
    DxBlock *again = dx_new_block(dx), *round = dx_new_block(dx), *latch = dx_new_block(dx), *done = dx_new_block(dx);
    dx_branch_on(dx, dx_compare(dx, INT_ULT, turn, dx_number(dx, replay->invocations * replay->segments)), again, done);
    dx_begin_block(dx, again);
    dx_branch_on(dx, dx_is_nonzero(dx, dx_with_integer(dx, OP_UREM, turn, replay->invocations)), latch, round);
    dx_begin_block(dx, round);
    start_round(stage);
    dx_branch(dx, latch);
    dx_begin_block(dx, latch);
    dx_branch(dx, stage->shader->routine->start);
    latch->is_latch = true;
    dx_begin_block(dx, done);
}

static void refuse_effects(Stage *stage, DxValue *function) {
    DX_EACH_INSTRUCTION(instruction, function) {
        DxOperation operation = dx_operation_of(instruction);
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
        const DxBlock *translated = stage->shader->notes[block->label].block;
        bool is_in_loop = translated && translated->loop;
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            if (is_in_loop && instruction->opcode == SpvOpControlBarrier)
                stage_error(stage, instruction,
                            "for Direct3D a tessellation control shader cannot have a barrier in a loop "
                            "[control-shader-replay]");
        }
    }
}

void finish_replay(Stage *stage) {
    Point own = stage->is_in_patch_function ? HULL_PATCH_OUT : HULL_POINT_OUT;
    refuse_effects(stage, stage->dx->function);
    refuse_looped_barriers(stage);

    if (stage->replay.invocations * stage->replay.segments > 1)
        make_loop(stage);
    flush_outputs(stage, own, 0, own_control_point(stage));
}
