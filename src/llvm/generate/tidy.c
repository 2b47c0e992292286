// Gives the back end's module what the IR said and the back end lost, and takes out what it added without need.
#include "reflect/reflect.h"
#include "spirv/opcodes.h"
#include "spirv/passes/types.h"
#include "llvm/generate/generator.h"

bool constant_number(const Module *module, Id id, uint32_t *number) {
    const Instruction *constant = module_definition(module, id);
    if (!constant || (constant->opcode != SpvOpConstant && constant->opcode != SpvOpConstantNull) ||
        module_definition(module, constant->type)->opcode != SpvOpTypeInt)
        return false;
    *number = constant->operand_count ? constant->operands[0] : 0;
    return true;
}

Instructions module_code(const Module *module) {
    Instructions code = {0};
    for (const Function *function = module->first_function; function; function = function->next)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block->code)
                ARRAY_PUSH(module->arena, code, instruction);
    return code;
}

// The later steps follow ids, so they cannot take a module in which the back end left one undefined.
static bool is_whole(const Module *module, Instructions code) {
    FOR_EACH(Instruction *, item, code)
        for (uint32_t i = 0; i < (*item)->operand_count; i++) {
            Id id = (*item)->operands[i];
            if (operand_is_id(module, *item, i) &&
                (id >= module->ids.count || (!module_definition(module, id) && !module_id(module, id)->block)))
                return false;
        }
    return true;
}

static uint32_t width_of(const Module *module, Id integer) {
    return module_definition(module, module_type_of(module, integer))->operands[0];
}

// Clang indexes with 64 bits, which would need a capability.
static void narrow_indices(Module *module, Instruction *instruction) {
    uint32_t first = is_access_chain(instruction) || instruction->opcode == SpvOpVectorExtractDynamic ? 1
                     : instruction->opcode == SpvOpVectorInsertDynamic                                ? 2
                                                                       : instruction->operand_count;
    for (uint32_t i = first, number; i < instruction->operand_count; i++) {
        const Instruction *index = module_definition(module, instruction->operands[i]);
        if (constant_number(module, index->result, &number))
            instruction->operands[i] = make_index(module, number);
        else if ((index->opcode == SpvOpUConvert || index->opcode == SpvOpSConvert) &&
                 width_of(module, index->operands[0]) == 32 && width_of(module, index->result) == 64)
            instruction->operands[i] = index->operands[0];
    }
}

typedef struct Marker {
    const Module *module;
    bool *is_live;
    Words pending;
} Marker;

static void mark(Marker *marker, Id id) {
    if (id && !marker->is_live[id])
        ARRAY_PUSH(marker->module->arena, marker->pending, id);
    marker->is_live[id] = true;
}

static void mark_operands(Marker *marker, const Instruction *instruction) {
    mark(marker, instruction->type);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operand_is_id(marker->module, instruction, i))
            mark(marker, instruction->operands[i]);
}

// Only what the back end and the tunnels leave behind: other code stays, even if it has no use.
static bool may_go(const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if (opcode == SpvOpLoad)
        return instruction->operand_count < 2 || !(instruction->operands[1] & SpvMemoryAccessVolatileMask);
    return opcode == SpvOpImageRead || opcode == SpvOpImageFetch || opcode == SpvOpUConvert ||
           opcode == SpvOpSConvert || opcode == SpvOpCopyObject || opcode == SpvOpBitcast ||
           is_access_chain(instruction);
}

static void sweep(const Marker *marker, InstructionList *list) {
    FOR_EACH_INSTRUCTION(instruction, *list)
        if (instruction->result && !marker->is_live[instruction->result])
            instruction_remove(list, instruction);
}

static void mark_roots(Marker *marker) {
    const Module *module = marker->module;
    Instructions code = module_code(module);
    FOR_EACH(Instruction *, item, code)
        if (!may_go(*item)) {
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

static void remove_unused(Module *module) {
    Marker marker = {module, NEW_ARRAY(module->arena, bool, module->ids.count), {0}};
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

static void decorate_from(Generator *generator, Id id, LLVMValueRef list, bool of_members) {
    Values nodes = ir_node_items(generator->ir, list);
    FOR_EACH(LLVMValueRef, node, nodes) {
        Values items = ir_node_items(generator->ir, *node);
        Words words = {0};
        FOR_EACH(LLVMValueRef, item, items)
            if (*item && LLVMIsAConstantInt(*item))
                ARRAY_PUSH(generator->arena, words, (uint32_t)LLVMConstIntGetZExtValue(*item));
        if (words.count > of_members)
            module_decorate(generator->module, id, of_members ? words.items[0] : NO_MEMBER, words.items[of_members],
                            words.items + of_members + 1, words.count - of_members - 1);
    }
}

static void decorate_block(Generator *generator, Id type, LLVMValueRef decorations) {
    const Module *module = generator->module;
    while (module_definition(module, type)->opcode == SpvOpTypeArray)
        type = module_definition(module, type)->operands[0];
    if (!decorations || module_id(module, type)->decorations)
        return;
    module_decorate(generator->module, type, NO_MEMBER, SpvDecorationBlock, NULL, 0);
    decorate_from(generator, type, decorations, true);
}

static void restore_variable(Generator *generator, const Instruction *variable) {
    Module *module = generator->module;
    IdInfo *info = module_id(module, variable->result);
    Bytes name = bytes_of(info->name ? info->name : "");
    if (variable->operands[0] == SpvStorageClassPushConstant)
        info->name = generator->push_constants_name;
    if (variable->operands[0] == SpvStorageClassStorageBuffer && module->version < SPIRV_1_3)
        module_require_extension(module, "SPV_KHR_storage_buffer_storage_class");
    if (module_find_decoration(module, variable->result, NO_MEMBER, SpvDecorationBinding))
        decorate_from(generator, variable->result, map_get(&generator->decorations, name), false);
    else
        decorate_block(generator, pointee_of(module, variable->result), map_get(&generator->member_decorations, name));
}

static void restore_stage(Generator *generator, EntryPoint *entry) {
    const KilnStage *stage = map_get(&generator->stages, bytes_of(entry->name));
    for (SpvExecutionModel model = SpvExecutionModelVertex; stage && model < SpvExecutionModelKernel; model++)
        if (stage_of_model(model) == *stage)
            entry->model = model;
    if (entry->model == SpvExecutionModelGeometry)
        module_require_capability(generator->module, SpvCapabilityGeometry);
    if (entry->model == SpvExecutionModelTessellationControl || entry->model == SpvExecutionModelTessellationEvaluation)
        module_require_capability(generator->module, SpvCapabilityTessellation);
}

static void restore_requirements(Generator *generator) {
    Ir *ir = generator->ir;
    Values capabilities = ir_named_nodes(ir, "spirv.Capability"), extensions = ir_named_nodes(ir, "spirv.Extension");
    FOR_EACH(LLVMValueRef, node, capabilities) {
        Values items = ir_node_items(ir, *node);
        if (items.count && items.items[0] && LLVMIsAConstantInt(items.items[0]))
            module_require_capability(generator->module, (SpvCapability)LLVMConstIntGetZExtValue(items.items[0]));
    }
    FOR_EACH(LLVMValueRef, node, extensions) {
        Values items = ir_node_items(ir, *node);
        if (items.count && ir_node_text(ir, items.items[0]))
            module_require_extension(generator->module, ir_node_text(ir, items.items[0]));
    }
}

void tidy_module(Generator *generator) {
    Module *module = generator->module;
    if (!is_whole(module, module_code(module))) {
        ir_fail(generator->ir, KILN_SEVERITY_ERROR,
                "LLVM could not handle this module: its code uses a value that it does not define");
        return;
    }
    module->version = generator->version;
    leave_tunnels(generator);
    Instructions code = module_code(module);
    FOR_EACH(Instruction *, item, code)
        narrow_indices(module, *item);
    tidy_blocks(generator);
    sign_images(generator);
    remove_unused(module);
    FOR_EACH_INSTRUCTION(global, module->globals)
        if (global->opcode == SpvOpVariable)
            restore_variable(generator, global);
    FOR_EACH(EntryPoint, entry, module->entry_points)
        restore_stage(generator, entry);
    restore_requirements(generator);
    settle_capabilities(module);
}
