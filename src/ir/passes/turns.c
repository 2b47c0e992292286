// The ways in which a turn of a loop ends. DXIL does not say where a construct ends, and for some mixtures of `break`
// and `continue` vkd3d-proton cannot tell. A scope around them leaves one way out, and a test of a flag after it.
#include "ir/passes/context.h"

enum { CONTINUES = 1, CONTINUES_FROM_SWITCH = 2, LEAVES_LOOP = 4 };

// What the node, or any jump in it, does to the loop around it.
static uint32_t jumps_in(const Instruction *node, const Construct *loop) {
    if (as_jump(node)) {
        const Join *join = as_jump(node)->join;
        return join == loop->arms[LOOP_TAIL].entry ? CONTINUES : join == loop->exit || !join->owner ? LEAVES_LOOP : 0;
    }
    uint32_t found = is_discard(node) ? LEAVES_LOOP : 0,
             arm_count = is_construct(node) ? as_construct(node)->arm_count : 0;
    for (uint32_t i = 0; i < arm_count; i++)
        FOR_EACH_INSTRUCTION(inner, as_construct(node)->arms[i].code)
            found |= jumps_in(inner, loop);
    return node->opcode == OP_SWITCH && arm_count > 1 && found & CONTINUES ? found | CONTINUES_FROM_SWITCH : found;
}

bool has_crossing_jumps(const Construct *loop) {
    uint32_t found = 0;
    FOR_EACH_INSTRUCTION(node, loop->arms[LOOP_BODY].code)
        found = (found & CONTINUES ? found : 0) | jumps_in(node, loop);
    return found & CONTINUES && found & (CONTINUES_FROM_SWITCH | LEAVES_LOOP);
}

static bool is_exit_test(const Module *module, const Instruction *node, const Construct *loop) {
    for (uint32_t i = 0; node->opcode == OP_IF && i < 2; i++) {
        const Instruction *last = as_construct(node)->arms[i].code.last;
        SpvOp never = i ? SpvOpConstantTrue : SpvOpConstantFalse;
        if (!is_construct(last) && jumps_in(last, loop) == LEAVES_LOOP)
            return opcode_of(module, as_construct(node)->condition) != never;
    }
    return false;
}

bool has_only_nested_exits(const Module *module, const Construct *loop) {
    for (uint32_t arm = 0; arm < loop->arm_count; arm++)
        FOR_EACH_INSTRUCTION(node, loop->arms[arm].code)
            if (is_exit_test(module, node, loop))
                return false;
    return true;
}

static uint32_t count_exits(const Instruction *node, const Construct *loop) {
    if (!is_construct(node))
        return jumps_in(node, loop) == LEAVES_LOOP;
    uint32_t count = 0;
    for (uint32_t i = 0; i < as_construct(node)->arm_count; i++)
        FOR_EACH_INSTRUCTION(inner, as_construct(node)->arms[i].code)
            count += count_exits(inner, loop);
    return count;
}

static bool is_on_constant(const Module *module, const Instruction *node) {
    return node->opcode == OP_IF && is_constant(module, as_construct(node)->condition);
}

// A call may bring any construct with it.
static bool starts_with_exit_test(const Module *module, const Construct *loop) {
    FOR_EACH_INSTRUCTION(node, loop->arms[LOOP_BODY].code)
        if (node->opcode == SpvOpFunctionCall || (is_construct(node) && !is_on_constant(module, node)))
            return is_exit_test(module, node, loop);
    return false;
}

// As `do ... while (false)` is.
static bool is_run_once(const Module *module, const Construct *loop) {
    FOR_EACH_INSTRUCTION(node, loop->arms[LOOP_TAIL].code)
        if (is_on_constant(module, node) && is_exit_test(module, node, loop))
            return true;
    return false;
}

bool has_many_late_exits(const Module *module, const Construct *loop) {
    enum { FEWEST_EXITS = 3 };
    return !(construct_control(loop) & SpvLoopControlUnrollMask) && !starts_with_exit_test(module, loop) &&
           !is_run_once(module, loop) && count_exits(&loop->instruction, loop) >= FEWEST_EXITS;
}

// The tests before the scope stay bare exits of the loop.
void end_turns_by_scope(Arena *arena, Construct *loop, bool gathers_exits) {
    InstructionList *body = &loop->arms[LOOP_BODY].code;
    Instruction *first = body->first;
    while (first->next && !(jumps_in(first, loop) & (gathers_exits ? CONTINUES | LEAVES_LOOP : CONTINUES)))
        first = first->next;
    Construct *scope = construct_create(arena, OP_SCOPE, 1, loop->instruction.line);
    scope->gathers_exits = gathers_exits;
    scope->exit = loop->arms[LOOP_TAIL].entry;
    scope->exit->owner = scope;
    move_instructions(body, first, body->last, &scope->arms[0].code, NULL);
    instruction_append(body, &scope->instruction);
}
