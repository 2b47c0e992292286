// Moves what both arms of an if compute in front of it. Only the first arm's instruction is moved: the next round finds
// that the second arm's is equal.
#include "ir/passes/builder.h"

// A descriptor's index may be uniform within each arm, and yet not uniform in front of the if.
static bool may_choose_descriptor(const Module *module, const Instruction *instruction) {
    return instruction->opcode == SpvOpAccessChain && !is_constant(module, instruction->operands[1]) &&
           opcode_of(module, pointee_of(module, instruction->operands[0])) != SpvOpTypeStruct;
}

// Vulkan wants the index to be uniform where the resource is used, even if it was chosen before the if.
static bool uses_chosen_descriptor(const Module *module, const Instruction *instruction) {
    FOR_EACH_ID_OPERAND(i, module, instruction) {
        const Instruction *operand = module_definition(module, instruction->operands[i]);
        if (!operand->type || !is_resource(module, operand->type))
            continue;
        if (operand->opcode == SpvOpPhi || operand->opcode == SpvOpSelect || may_choose_descriptor(module, operand) ||
            uses_chosen_descriptor(module, operand))
            return true;
    }
    return false;
}

// `is_reached` is false after an inner construct, which may leave the arm before the instruction runs.
static bool can_move(const Builder *builder, const Instruction *instruction, bool is_reached) {
    uint32_t traits = traits_of(builder->passes, instruction);
    bool is_pure = instruction->opcode == SpvOpLoad ? is_constant_load(builder, instruction) : traits & TRAIT_PURE;
    return traits & TRAIT_SPECULATABLE ||
           (is_reached && is_pure && !may_choose_descriptor(builder->module, instruction) &&
            !uses_chosen_descriptor(builder->module, instruction));
}

static void remember_arm(Builder *builder, InstructionList arm) {
    bool is_reached = true;
    for (const Instruction *node = arm.first; node; node = node->next) {
        is_reached &= !is_construct(node);
        if (node->result && can_move(builder, node, is_reached))
            remember_value(builder, node, node->flags, node->result);
    }
}

// The equal instruction of the first arm, or 0.
static Id find_equal(Builder *builder, const Instruction *instruction) {
    Id operands[SMALL_COUNT] = {0};
    Instruction form = form_of(instruction->opcode, instruction->type, operands, instruction->operand_count);
    if (form.operand_count > SMALL_COUNT)
        return 0;
    memcpy(operands, instruction->operands, form.operand_count * sizeof(Id));
    FOR_EACH_ID_OPERAND(i, builder->module, instruction) {
        const IdFacts *note = note_of(builder->passes, operands[i]);
        operands[i] = note->stamp == builder->passes->stamp ? note->value : operands[i];
    }
    return find_value(builder, &form, instruction->flags);
}

static void hoist_from_if(Builder *builder, InstructionList *code, Construct *construct) {
    InstructionList *first = &construct->arms[0].code, *second = &construct->arms[1].code;
    if (first->first == first->last || second->first == second->last)
        return;
    remember_arm(builder, *first);
    uint32_t stamp = ++builder->passes->stamp;
    bool is_reached = true;
    for (const Instruction *node = second->first; node; node = node->next) {
        is_reached &= !is_construct(node);
        Id twin = node->result && can_move(builder, node, is_reached) ? find_equal(builder, node) : 0;
        if (!twin)
            continue;
        IdFacts *note = note_of(builder->passes, node->result), *twin_note = note_of(builder->passes, twin);
        note->stamp = stamp;
        note->value = twin;
        Instruction *moved = module_definition(builder->module, twin);
        if (twin_note->stamp != stamp)
            move_instructions(first, moved, moved, code, &construct->instruction);
        if (builder->module->scopes) // its own line has variables whose values are yet to be computed
            moved->line = construct->instruction.line;
        twin_note->stamp = stamp;
        twin_note->value = twin;
    }
    forget_values(builder, 0);
}

static void hoist_in(Builder *builder, InstructionList *code) {
    for (Instruction *node = code->first; node; node = node->next) {
        for (uint32_t i = 0; is_construct(node) && i < as_construct(node)->arm_count; i++)
            hoist_in(builder, &as_construct(node)->arms[i].code);
        if (node->opcode == OP_IF)
            hoist_from_if(builder, code, as_construct(node));
    }
}

void hoist_common_code(Passes *passes, Body *body) {
    Builder builder = {.passes = passes, .module = passes->module, .arena = passes->arena, .optimize = true};
    hoist_in(&builder, &body->code);
}
