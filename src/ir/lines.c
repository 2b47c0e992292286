#include "ir/lines.h"

#include "ir/code.h"
#include "ir/opcodes.h"

static bool uses_any(const Module *module, const Instruction *instruction, const bool *wanted) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        uint32_t word = instruction->operands[i];
        if (word < module->ids.count && wanted[word] && operand_is_id(module, instruction, i))
            return true;
    }
    return wanted[instruction->type];
}

static uint32_t line_of_use(const Module *module, InstructionList list, bool *wanted) {
    FOR_EACH_INSTRUCTION(instruction, list) {
        if (!uses_any(module, instruction, wanted))
            continue;
        if (instruction->line)
            return instruction->line;
        wanted[instruction->result] = instruction->result;
    }
    return 0;
}

uint32_t line_of_id(const Module *module, Id id) {
    const Instruction *definition = module_definition(module, id);
    if (!definition || definition->line)
        return definition ? definition->line : 0;
    bool *wanted = NEW_ARRAY(module->arena, bool, module->ids.count);
    wanted[id] = true;
    uint32_t line = line_of_use(module, module->globals, wanted);
    for (const Function *function = module->first_function; function && !line; function = function->next) {
        line = line_of_use(module, function->variables, wanted);
        for (const Block *block = function->first_block; block && !line; block = block->next)
            line = function->header->result == id ? block->code.last->line : line_of_use(module, block->code, wanted);
    }
    return line;
}

uint32_t line_of_entry_point(const Module *module) {
    return module->entry_points.count ? line_of_id(module, module->entry_points.items->function) : 0;
}

uint32_t line_of_built_in(const Module *module, SpvBuiltIn built_in) {
    FOR_EACH_INSTRUCTION(global, module->globals) {
        for (const Decoration *decoration = module_id(module, global->result)->decorations; decoration;
             decoration = decoration->next) {
            if (decoration->kind == SpvDecorationBuiltIn && decoration->values[0] == built_in)
                return line_of_id(module, global->result);
        }
    }
    return 0;
}

uint32_t line_of_opcode(const Module *module, SpvOp first, SpvOp last) {
    FOR_EACH_CODE(instruction, module) {
        if (instruction->opcode >= first && instruction->opcode <= last)
            return instruction->line;
    }
    return 0;
}
