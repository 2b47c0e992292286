#include "ir/passes/tree.h"

Instruction *insert_instruction(Module *module, InstructionList *list, Instruction *position, Instruction form,
                                uint32_t line) {
    Id result = form.type ? module_new_id(module) : 0;
    Instruction *instruction =
        instruction_create(module, form.opcode, form.type, result, form.operands, form.operand_count);
    instruction->line = line;
    instruction->flags = form.flags;
    instruction_insert_before(list, position, instruction);
    return instruction;
}

Join *join_create(Arena *arena, Construct *owner) {
    Join *join = NEW(arena, Join);
    join->owner = owner;
    return join;
}

Construct *construct_create(Arena *arena, uint32_t opcode, uint32_t arm_count, uint32_t line) {
    Construct *construct = NEW(arena, Construct);
    construct->instruction = (Instruction){.opcode = (uint16_t)opcode, .line = line};
    construct->exit = join_create(arena, construct);
    construct->arms = NEW_ARRAY(arena, Arm, arm_count);
    construct->arm_count = arm_count;
    return construct;
}

Jump *append_jump(Arena *arena, InstructionList *code, Join *join, uint32_t line) {
    Jump *jump = arena_allocate_raw(arena, sizeof *jump);
    *jump = (Jump){{.opcode = OP_JUMP, .line = line}, join, join->edge_count++, join->jumps, NULL};
    join->jumps = jump;
    instruction_append(code, &jump->instruction);
    return jump;
}

void move_instructions(InstructionList *from, Instruction *first, Instruction *last, InstructionList *to,
                       Instruction *position) {
    *(first->previous ? &first->previous->next : &from->first) = last->next;
    *(last->next ? &last->next->previous : &from->last) = first->previous;
    first->previous = position ? position->previous : to->last;
    last->next = position;
    *(first->previous ? &first->previous->next : &to->first) = first;
    *(position ? &position->previous : &to->last) = last;
}

void move_all_instructions(InstructionList *from, InstructionList *to) {
    if (from->first)
        move_instructions(from, from->first, from->last, to, NULL);
}
