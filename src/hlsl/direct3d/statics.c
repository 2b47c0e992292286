// Each function of a library has its own copy of the statics, so an exported one cannot keep a value between calls.
#include "hlsl/direct3d/direct3d.h"

#include "spirv/direct3d_library.h"
#include "spirv/opcodes.h"

static void reject_if_lasting(Lowerer *lowerer, const Instruction *user, Id id) {
    FOR_EACH(Variable *, entry, lowerer->program->globals) {
        const Variable *variable = *entry;
        if (variable->kind == VARIABLE_STATIC && variable->is_written && variable->place &&
            variable->place->base == id) {
            move_to_line(lowerer, user->line);
            reject_unsupported(lowerer,
                               "an exported function that uses '%s', a static variable that changes [exported-static]",
                               variable->declared.name->text);
        }
    }
}

// The initializers' caller has no code yet, so it is passed over.
static void search_for_statics(Lowerer *lowerer, const Function *function) {
    const Module *module = lowerer->module;
    if (!function || (*id_of_pointer(lowerer, "searched for statics", function, 0))++)
        return;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            if (instruction->opcode == SpvOpFunctionCall)
                search_for_statics(lowerer, module_id(module, instruction->operands[0])->function);
            for (uint32_t i = 0; i < instruction->operand_count; i++) {
                const Instruction *used =
                    operand_is_id(module, instruction, i) ? module_definition(module, instruction->operands[i]) : NULL;
                if (used && used->opcode == SpvOpVariable && used->operands[0] == SpvStorageClassPrivate)
                    reject_if_lasting(lowerer, instruction, used->result);
            }
        }
    }
}

void reject_lasting_statics(Lowerer *lowerer) {
    const Module *module = lowerer->module;
    for (const Function *function = module->first_function; function; function = function->next) {
        if (module_find_decoration(module, function->header->result, 0, (SpvDecoration)DIRECT3D_DIRECTION))
            search_for_statics(lowerer, function);
    }
}
