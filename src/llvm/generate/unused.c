// Takes out what the back end added without need, and what the placeholders no longer use.
#include "ir/opcodes.h"
#include "ir/passes/types.h"
#include "llvm/generate/generator.h"

typedef struct UseMarker {
    const Module *module;
    bool *is_live;
    Words pending;
} UseMarker;

static void mark(UseMarker *marker, Id id) {
    if (id && !marker->is_live[id])
        ARRAY_PUSH(marker->module->arena, marker->pending, id);
    marker->is_live[id] = true;
}

static void mark_operands(UseMarker *marker, const Instruction *instruction) {
    mark(marker, instruction->type);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operand_is_id(marker->module, instruction, i))
            mark(marker, instruction->operands[i]);
}

// Only what the back end and the placeholders leave behind: other code stays, even if it has no use.
static bool is_removable(const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if (opcode == SpvOpLoad)
        return instruction->operand_count < 2 || !(instruction->operands[1] & SpvMemoryAccessVolatileMask);
    return opcode == SpvOpImageRead || opcode == SpvOpImageFetch || opcode == SpvOpUConvert ||
           opcode == SpvOpSConvert || opcode == SpvOpCopyObject || opcode == SpvOpBitcast ||
           is_access_chain(instruction);
}

static void sweep(const UseMarker *marker, InstructionList *list) {
    FOR_EACH_INSTRUCTION(instruction, *list)
        if (instruction->result && !marker->is_live[instruction->result])
            instruction_remove(list, instruction);
}

static void mark_roots(UseMarker *marker) {
    const Module *module = marker->module;
    Instructions code = module_code(module);
    FOR_EACH(Instruction *, item, code)
        if (!is_removable(*item)) {
            mark(marker, (*item)->result);
            mark_operands(marker, *item);
        }
    for (const Function *function = module->first_function; function; function = function->next)
        mark(marker, function->header->result);
    FOR_EACH_INSTRUCTION(mode, module->execution_modes)
        mark_operands(marker, mode);
    FOR_EACH_INSTRUCTION(global, module->globals)
        if (global->opcode == SpvOpVariable && global->operands[0] != SpvStorageClassPrivate &&
            global->operands[0] != SpvStorageClassFunction)
            mark(marker, global->result);
}

static bool belongs_in_interface(const Module *module, Id variable) {
    SpvStorageClass storage = module_definition(module, variable)->operands[0];
    return module->version >= SPIRV_1_4 || storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

void remove_unused_parts(Module *module) {
    UseMarker marker = {module, NEW_ARRAY(module->arena, bool, module->ids.count), {0}};
    mark_roots(&marker);
    while (marker.pending.count) {
        const Instruction *definition = module_definition(module, marker.pending.items[--marker.pending.count]);
        if (definition)
            mark_operands(&marker, definition);
    }
    sweep(&marker, &module->globals);
    for (Function *function = module->first_function; function; function = function->next) {
        sweep(&marker, &function->variables);
        FOR_EACH_BLOCK(block, function)
            sweep(&marker, &block->code);
    }
    FOR_EACH(EntryPoint, entry, module->entry_points) {
        uint32_t kept = 0;
        FOR_EACH(const Id, id, entry->interface)
            if (marker.is_live[*id] && belongs_in_interface(module, *id))
                entry->interface.items[kept++] = *id;
        entry->interface.count = kept;
    }
}
