// NonUniform, which the source puts on an index, has to stand on every pointer and handle that the index selects. It is
// spread over the finished code, through arithmetic, phis and the memory that only shaders can see.
#include "ir/passes/context.h"

static bool is_marked(const Passes *passes, Id id) {
    return note_of(passes, id)->is_non_uniform;
}

static bool has_marked_operand(const Passes *passes, const Instruction *instruction) {
    FOR_EACH_ID_OPERAND(i, passes->module, instruction) {
        // An unknown instruction's literals look like ids by now.
        if (instruction->operands[i] < passes->notes.count && is_marked(passes, instruction->operands[i]))
            return true;
    }
    return false;
}

static bool is_own_memory(const Module *module, Id pointer) {
    SpvStorageClass storage = type_definition_of(module, pointer)->operands[0];
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassWorkgroup || storage == SpvStorageClassTaskPayloadWorkgroupEXT;
}

// What is read from a resource is data, about which the source has said nothing.
static bool passes_mark_on(const Passes *passes, const Instruction *instruction) {
    const Module *module = passes->module;
    if (instruction->opcode == SpvOpPhi || is_resource(module, instruction->type))
        return true;
    if (instruction->opcode == SpvOpLoad)
        return is_own_memory(module, instruction->operands[0]);
    if (!(traits_of(passes, instruction) & TRAIT_PURE))
        return false;
    return instruction->opcode == SpvOpExtInst ||
           !is_resource(module, module_type_of(module, instruction->operands[0]));
}

// The id that the instruction marks, or 0. A variable that is marked holds a marked value.
static Id marked_by(const Passes *passes, const Instruction *instruction) {
    const Module *module = passes->module;
    if (instruction->flags & VALUE_NON_UNIFORM)
        return instruction->result;
    if (!has_marked_operand(passes, instruction))
        return 0;
    if (instruction->opcode == SpvOpStore)
        return is_own_memory(module, instruction->operands[0]) ? root_of_pointer(module, instruction->operands[0]) : 0;
    return instruction->result && passes_mark_on(passes, instruction) ? instruction->result : 0;
}

// Some drivers look for the decoration on the index.
static bool shows_mark(const Module *module, const Instruction *instruction) {
    if (opcode_of(module, instruction->type) == SpvOpTypePointer)
        return is_resource(module, instruction->type) && !is_own_memory(module, instruction->result);
    return is_resource(module, instruction->type) || scalar_of(module, instruction->type).kind == SpvOpTypeInt;
}

static bool spread_once(Passes *passes, const Function *function) {
    bool has_grown = false;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            Id id = marked_by(passes, instruction);
            if (!id || is_marked(passes, id))
                continue;
            has_grown = note_of(passes, id)->is_non_uniform = true;
            if (id == instruction->result && shows_mark(passes->module, instruction))
                instruction->flags |= VALUE_NON_UNIFORM;
        }
    }
    return has_grown;
}

void spread_non_uniform(Passes *passes, const Function *function) {
    while (passes->has_non_uniform && spread_once(passes, function))
        continue;
}
