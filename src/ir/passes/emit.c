// Unfolds a tree into as few blocks as SPIR-V's rules of structure allow.
#include "ir/passes/context.h"

typedef struct Emitter {
    Passes *passes;
    Module *module;
    Function *function;
    Block *block;
    bool is_merge_block;
    Instruction *loop_merge; // waits for the end of the current block, which is its loop's header
} Emitter;

static void emit_code(Emitter *emitter, Instruction *first, const Construct *loop);

static Id label_of(Emitter *emitter, Join *join) {
    if (!join->label)
        join->label = module_new_id(emitter->module);
    return join->label;
}

static void begin_block(Emitter *emitter, Id label) {
    emitter->block = block_create(emitter->module, label);
    emitter->is_merge_block = false;
    emitter->passes->stamp++;
    function_append_block(emitter->function, emitter->block);
}

static Instruction *put(Emitter *emitter, SpvOp opcode, uint32_t line, const uint32_t *operands, uint32_t count) {
    Instruction *instruction = instruction_create(emitter->module, opcode, 0, 0, operands, count);
    instruction->line = line;
    instruction_append(&emitter->block->code, instruction);
    return instruction;
}

static void put_branch(Emitter *emitter, SpvOp opcode, uint32_t line, const uint32_t *operands, uint32_t count) {
    if (emitter->loop_merge)
        instruction_append(&emitter->block->code, emitter->loop_merge);
    emitter->loop_merge = NULL;
    put(emitter, opcode, line, operands, count);
}

static void split_block(Emitter *emitter, uint32_t line) {
    Id label = module_new_id(emitter->module);
    put_branch(emitter, SpvOpBranch, line, &label, 1);
    begin_block(emitter, label);
}

static void leave_loop_header(Emitter *emitter, uint32_t line) {
    if (emitter->loop_merge)
        split_block(emitter, line);
}

// Returns the join's label, for a branch out of the current block.
static Id take_edge(Emitter *emitter, Join *join, uint32_t edge) {
    if (join->phis.first) {
        ARRAY_RESERVE(emitter->passes->arena, join->predecessors, join->edge_count);
        join->predecessors.items[edge] = emitter->block->label;
    }
    return label_of(emitter, join);
}

static Id take_jump(Emitter *emitter, const Instruction *jump) {
    return take_edge(emitter, as_jump(jump)->join, as_jump(jump)->edge);
}

// Moves the join's phis into the block. Every edge to the join must have been emitted.
static void put_phis(Emitter *emitter, Join *join, Block *block) {
    FOR_EACH_INSTRUCTION(phi, join->phis) {
        uint32_t *pairs = NEW_ARRAY(emitter->passes->arena, uint32_t, 2 * join->edge_count);
        for (uint32_t edge = 0; edge < join->edge_count; edge++) {
            pairs[2 * edge] = phi->operands[edge];
            pairs[2 * edge + 1] = join->predecessors.items[edge];
        }
        phi->operands = pairs;
        phi->operand_count = (uint16_t)(2 * join->edge_count);
    }
    if (join->phis.first)
        move_instructions(&join->phis, join->phis.first, join->phis.last, &block->code, block->code.first);
}

static void begin_join(Emitter *emitter, Join *join) {
    begin_block(emitter, label_of(emitter, join));
    put_phis(emitter, join, emitter->block);
}

static void begin_merge_block(Emitter *emitter, Construct *construct) {
    begin_join(emitter, construct->exit);
    emitter->is_merge_block = true;
    if (!construct->exit->edge_count)
        put(emitter, SpvOpUnreachable, 0, NULL, 0);
}

static void put_selection_merge(Emitter *emitter, Construct *construct) {
    leave_loop_header(emitter, construct->instruction.line);
    put(emitter, SpvOpSelectionMerge, construct->instruction.line,
        OPERANDS(label_of(emitter, construct->exit), construct_control(construct)));
}

static void emit_if(Emitter *emitter, Construct *construct) {
    put_selection_merge(emitter, construct);
    // An empty arm needs no block. If both are empty, one still gets a block, so that a phi can tell them apart.
    uint32_t empty = jumps_to(construct->arms[1].code.first, construct->exit) ? 1 : 0;
    bool has_empty = jumps_to(construct->arms[empty].code.first, construct->exit);
    Id labels[2];
    for (uint32_t i = 0; i < 2; i++)
        labels[i] = has_empty && i == empty ? take_jump(emitter, construct->arms[i].code.first)
                                            : module_new_id(emitter->module);
    put(emitter, SpvOpBranchConditional, construct->instruction.line,
        OPERANDS(construct->condition, labels[0], labels[1]));
    for (uint32_t i = 0; i < 2; i++) {
        if (!has_empty || i != empty) {
            begin_block(emitter, labels[i]);
            emit_code(emitter, construct->arms[i].code.first, NULL);
        }
    }
    begin_merge_block(emitter, construct);
}

static void emit_switch(Emitter *emitter, Construct *construct) {
    Arena *arena = emitter->passes->arena;
    put_selection_merge(emitter, construct);
    uint32_t width = type_definition_of(emitter->module, construct->condition)->operands[0] > 32 ? 2 : 1;
    Words operands = {0};
    ARRAY_PUSH(arena, operands, construct->condition);
    ARRAY_PUSH(arena, operands, 0);
    const Arm *empty = NULL;
    for (Arm *arm = construct->arms; arm < construct->arms + construct->arm_count; arm++) {
        if (!empty && arm->entry->edge_count == 1 && jumps_to(arm->code.first, construct->exit))
            empty = arm;
        Id label = arm == empty ? take_jump(emitter, arm->code.first) : take_edge(emitter, arm->entry, 0);
        if (arm->is_default)
            operands.items[1] = label;
        for (uint32_t i = 0; i < arm->literals.count; i++) {
            ARRAY_PUSH(arena, operands, arm->literals.items[i]);
            if (i % width == width - 1)
                ARRAY_PUSH(arena, operands, label);
        }
    }
    put(emitter, SpvOpSwitch, construct->instruction.line, operands.items, operands.count);
    for (Arm *arm = construct->arms; arm < construct->arms + construct->arm_count; arm++) {
        if (arm != empty) {
            begin_join(emitter, arm->entry);
            emit_code(emitter, arm->code.first, NULL);
        }
    }
    begin_merge_block(emitter, construct);
}

static void emit_scope(Emitter *emitter, Construct *construct) {
    put_selection_merge(emitter, construct);
    Id label = module_new_id(emitter->module);
    put(emitter, SpvOpSwitch, construct->instruction.line, OPERANDS(make_index(emitter->module, 0), label));
    begin_block(emitter, label);
    emit_code(emitter, construct->arms[0].code.first, NULL);
    begin_merge_block(emitter, construct);
}

static void emit_loop(Emitter *emitter, Construct *loop) {
    Arm *body = &loop->arms[LOOP_BODY], *tail = &loop->arms[LOOP_TAIL];
    uint32_t line = loop->instruction.line, control_count = MAX(loop->instruction.operand_count, 1u);
    put_branch(emitter, SpvOpBranch, line, OPERANDS(take_edge(emitter, body->entry, 0)));
    begin_block(emitter, body->entry->label);
    Block *header = emitter->block;
    Instruction *merge = emitter->loop_merge =
        instruction_create(emitter->module, SpvOpLoopMerge, 0, 0, NULL, 2 + control_count);
    merge->line = line;
    for (uint32_t i = 0; i < loop->instruction.operand_count; i++)
        merge->operands[2 + i] = loop->instruction.operands[i];
    emit_code(emitter, body->code.first, loop);
    if (tail->entry->edge_count) {
        begin_join(emitter, tail->entry);
        emit_code(emitter, tail->code.first, loop);
    }
    merge->operands[0] = label_of(emitter, loop->exit);
    merge->operands[1] = tail->entry->label;
    put_phis(emitter, body->entry, header);
    begin_merge_block(emitter, loop);
}

// Which arm of `if (c) break;` leaves the loop, or -1 if the node is anything else.
static int leaving_arm(const Instruction *node, const Construct *loop) {
    for (int arm = 0; loop && node->opcode == OP_IF && arm < 2; arm++) {
        const Construct *test = as_construct(node);
        if (jumps_to(test->arms[arm].code.first, loop->exit) && jumps_to(test->arms[!arm].code.first, test->exit))
            return arm;
    }
    return -1;
}

// Without a tail, the block that holds the back edge is the continue target.
static void prepare_back_edge(Emitter *emitter, const Construct *loop, uint32_t line) {
    Join *tail = loop->arms[LOOP_TAIL].entry;
    if (tail->edge_count)
        return;
    if (emitter->loop_merge || emitter->is_merge_block)
        split_block(emitter, line);
    tail->label = emitter->block->label;
}

// Returns whether the test's other branch is the loop's back edge.
static bool emit_exit_test(Emitter *emitter, const Construct *test, int leaving, const Construct *loop) {
    const Instruction *next = test->instruction.next;
    bool is_last = jumps_to(next, loop->arms[LOOP_BODY].entry);
    if (is_last)
        prepare_back_edge(emitter, loop, test->instruction.line);
    Id labels[2];
    labels[leaving] = take_jump(emitter, test->arms[leaving].code.first);
    labels[!leaving] = is_last ? take_jump(emitter, next) : module_new_id(emitter->module);
    put_branch(emitter, SpvOpBranchConditional, test->instruction.line,
               OPERANDS(test->condition, labels[0], labels[1]));
    if (!is_last)
        begin_block(emitter, labels[!leaving]);
    return is_last;
}

static void emit_jump(Emitter *emitter, const Jump *jump, const Construct *loop) {
    const Instruction *previous = jump->instruction.previous;
    uint32_t line = jump->instruction.line;
    if (!jump->join->owner) {
        if (!previous || previous->opcode != SpvOpReturnValue)
            put(emitter, SpvOpReturn, line, NULL, 0);
        return;
    }
    Join *header = loop ? loop->arms[LOOP_BODY].entry : NULL;
    if (loop && jump->join == header)
        prepare_back_edge(emitter, loop, line);
    Id label = take_jump(emitter, &jump->instruction);
    // A loop that is continued but never repeats still has to show a back edge.
    if (loop && &jump->instruction == loop->arms[LOOP_TAIL].code.last && jump->join != header)
        put_branch(emitter, SpvOpBranchConditional, line,
                   OPERANDS(make_bool(emitter->module, true), label, header->label));
    else
        put_branch(emitter, SpvOpBranch, line, &label, 1);
}

// An OpSampledImage has to stand in the block that uses it, so it is made there.
static Id local_sampled_image(Emitter *emitter, const Instruction *original) {
    IdFacts *note = note_of(emitter->passes, original->result);
    if (note->stamp != emitter->passes->stamp) {
        Id copy = module_new_id(emitter->module);
        Instruction *instruction =
            instruction_create(emitter->module, SpvOpSampledImage, original->type, copy, original->operands, 2);
        instruction->line = original->line;
        instruction->flags = original->flags;
        instruction_append(&emitter->block->code, instruction);
        note->stamp = emitter->passes->stamp;
        note->value = copy;
    }
    return note->value;
}

static void emit_instruction(Emitter *emitter, Instruction *instruction) {
    if (instruction->opcode == SpvOpSampledImage)
        return;
    if (!instruction->next)
        leave_loop_header(emitter, instruction->line);
    FOR_EACH_ID_OPERAND(i, emitter->module, instruction) {
        const Instruction *operand = module_definition(emitter->module, instruction->operands[i]);
        if (operand->opcode == SpvOpSampledImage)
            instruction->operands[i] = local_sampled_image(emitter, operand);
        else if (operand->opcode == SpvOpNop)
            instruction->operands[i] = operand->operands[0];
    }
    instruction_append(&emitter->block->code, instruction);
}

// `loop` is given for the code that stands directly in one.
static void emit_code(Emitter *emitter, Instruction *first, const Construct *loop) {
    for (Instruction *node = first, *next; node; node = next) {
        next = node->next;
        int leaving = leaving_arm(node, loop);
        if (leaving >= 0 && emit_exit_test(emitter, as_construct(node), leaving, loop))
            return;
        switch (leaving >= 0 ? SpvOpNop : node->opcode) {
        case SpvOpNop: break;
        case OP_IF: emit_if(emitter, as_construct(node)); break;
        case OP_SWITCH: emit_switch(emitter, as_construct(node)); break;
        case OP_SCOPE: emit_scope(emitter, as_construct(node)); break;
        case OP_LOOP: emit_loop(emitter, as_construct(node)); break;
        case OP_JUMP: emit_jump(emitter, as_jump(node), loop); break;
        default: emit_instruction(emitter, node);
        }
    }
}

void emit_function(Passes *passes, Function *function, Body *body) {
    function->variables = body->variables;
    function->first_block = function->last_block = NULL;
    Emitter emitter = {.passes = passes, .module = passes->module, .function = function};
    begin_block(&emitter, module_new_id(passes->module));
    emit_code(&emitter, body->code.first, NULL);
}
