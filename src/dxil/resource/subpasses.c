// Direct3D has no subpass inputs, so each is a texture that is read at the fragment's own pixel.
#include "dxil/resource/access.h"

static Id vector_of(Module *module, SpvOp scalar, const uint32_t *operands, uint32_t count) {
    return module_intern(module, SpvOpTypeVector, 0,
                         OPERANDS(module_intern(module, scalar, 0, operands, count), LANES));
}

static Id position_variable(Module *module, Id type) {
    FOR_EACH_INSTRUCTION(global, module->globals) {
        const Decoration *built_in = module_find_decoration(module, global->result, NO_MEMBER, SpvDecorationBuiltIn);
        if (global->opcode == SpvOpVariable && built_in && built_in->values[0] == SpvBuiltInFragCoord)
            return global->result;
    }
    Id pointer = module_intern(module, SpvOpTypePointer, 0, OPERANDS(SpvStorageClassInput, type));
    Id position = module_add_global(module, SpvOpVariable, pointer, OPERANDS(SpvStorageClassInput));
    module_decorate(module, position, NO_MEMBER, SpvDecorationBuiltIn, OPERANDS(SpvBuiltInFragCoord));
    return position;
}

static void add_to_interfaces(Module *module, Id position) {
    FOR_EACH(EntryPoint, entry, module->entry_points) {
        bool is_needed = entry->model == SpvExecutionModelFragment;
        FOR_EACH(const Id, variable, entry->interface)
            is_needed &= *variable != position;
        if (is_needed)
            ARRAY_PUSH(module->arena, entry->interface, position);
    }
}

static Id insert(Module *module, Block *block, Instruction *user, SpvOp opcode, Id type, Id operand) {
    Instruction *instruction = instruction_create(module, opcode, type, module_new_id(module), OPERANDS(operand));
    instruction->line = user->line;
    instruction_insert_before(&block->code, user, instruction);
    return instruction->result;
}

static void locate_read(Module *module, Block *block, Instruction *read) {
    Id floats = vector_of(module, SpvOpTypeFloat, OPERANDS(32)), position = position_variable(module, floats);
    add_to_interfaces(module, position);
    Id center = insert(module, block, read, SpvOpLoad, floats, position);
    read->operands[1] =
        insert(module, block, read, SpvOpConvertFToU, vector_of(module, SpvOpTypeInt, OPERANDS(32, 0)), center);
}

void locate_subpass_reads(Module *module) {
    if (!module_has_capability(module, SpvCapabilityInputAttachment))
        return;
    for (Function *function = module->first_function; function; function = function->next)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(read, block->code)
                if (read->opcode == SpvOpImageRead &&
                    module_definition(module, module_type_of(module, read->operands[0]))->operands[1] ==
                        SpvDimSubpassData)
                    locate_read(module, block, read);
}
