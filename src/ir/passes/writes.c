// Finds what each loop and function may write, so that a loop's phis can be made before its body is evaluated.
#include "ir/passes/context.h"

Id root_of_pointer(const Module *module, Id pointer) {
    for (const Instruction *step;
         is_access_chain(step = module_definition(module, pointer)) || step->opcode == SpvOpCopyObject;)
        pointer = step->operands[0];
    return pointer;
}

static bool is_variable_of(const Module *module, Id id, SpvStorageClass storage) {
    const Instruction *variable = defined_by(module, id, SpvOpVariable);
    return variable && variable->operands[0] == (uint32_t)storage;
}

static void add_write(Passes *passes, Words *writes, Id pointer) {
    const Module *module = passes->module;
    const Instruction *definition = module_definition(module, pointer);
    if (!definition || !definition->type || opcode_of(module, definition->type) != SpvOpTypePointer)
        return;
    Id root = root_of_pointer(module, pointer);
    if (opcode_of(module, root) == SpvOpFunctionParameter || is_variable_of(module, root, SpvStorageClassFunction) ||
        is_variable_of(module, root, SpvStorageClassPrivate))
        ARRAY_PUSH(passes->arena, *writes, root);
}

static void add_callee_writes(Passes *passes, Words *writes, const Instruction *call, const Body *callee) {
    const Function *function = module_id(passes->module, call->operands[0])->function;
    FOR_EACH(const Id, root, callee->writes) {
        Id pointer = *root;
        uint32_t operand = 1;
        for (const Instruction *parameter = function->parameters.first; parameter;
             parameter = parameter->next, operand++) {
            if (parameter->result == *root)
                pointer = call->operands[operand];
        }
        add_write(passes, writes, pointer);
    }
}

static void remove_repeats(Passes *passes, Words *writes, uint32_t start) {
    uint32_t stamp = ++passes->stamp, count = start;
    for (uint32_t i = start; i < writes->count; i++) {
        IdFacts *note = note_of(passes, writes->items[i]);
        if (note->stamp != stamp)
            writes->items[count++] = writes->items[i];
        note->stamp = stamp;
    }
    writes->count = count;
}

static void collect(Passes *passes, Words *writes, InstructionList code);

static void collect_in_construct(Passes *passes, Words *writes, Construct *construct) {
    uint32_t start = writes->count;
    for (uint32_t i = 0; i < construct->arm_count; i++)
        collect(passes, writes, construct->arms[i].code);
    if (construct->instruction.opcode != OP_LOOP || writes->count == start)
        return;
    remove_repeats(passes, writes, start);
    construct->writes.count = writes->count - start;
    construct->writes.items = arena_copy(passes->arena, writes->items + start, construct->writes.count * sizeof(Id));
}

static void collect(Passes *passes, Words *writes, InstructionList code) {
    for (const Instruction *instruction = code.first; instruction; instruction = instruction->next) {
        if (is_construct(instruction)) {
            collect_in_construct(passes, writes, as_construct(instruction));
        } else if (instruction->opcode == SpvOpStore) {
            add_write(passes, writes, instruction->operands[0]);
        } else if (instruction->opcode == SpvOpFunctionCall && note_of(passes, instruction->operands[0])->body) {
            add_callee_writes(passes, writes, instruction, note_of(passes, instruction->operands[0])->body);
        } else if (!traits_of(passes, instruction)) {
            FOR_EACH_ID_OPERAND(i, passes->module, instruction)
                add_write(passes, writes, instruction->operands[i]);
        }
    }
}

void collect_writes(Passes *passes, Body *body) {
    Words writes = {0};
    collect(passes, &writes, body->code);
    remove_repeats(passes, &writes, 0);
    FOR_EACH(const Id, root, writes) {
        if (!is_variable_of(passes->module, *root, SpvStorageClassFunction))
            ARRAY_PUSH(passes->arena, body->writes, *root);
    }
}
