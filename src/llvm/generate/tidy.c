// Gives the back end's module what the IR said and the back end lost, and runs the other steps after it.
#include "ir/opcodes.h"
#include "ir/passes/types.h"
#include "reflect/reflect.h"
#include "llvm/generate/generator.h"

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
    return scalar_of(module, module_type_of(module, integer)).width;
}

// Clang indexes with 64 bits, which would need a capability.
static void narrow_indices(Module *module, Instruction *instruction) {
    uint32_t first = is_access_chain(instruction) || instruction->opcode == SpvOpVectorExtractDynamic ? 1
                     : instruction->opcode == SpvOpVectorInsertDynamic                                ? 2
                                                                       : instruction->operand_count;
    for (uint32_t i = first, number; i < instruction->operand_count; i++) {
        const Instruction *index = module_definition(module, instruction->operands[i]);
        if (read_index(module, index->result, &number))
            instruction->operands[i] = make_index(module, number);
        else if ((index->opcode == SpvOpUConvert || index->opcode == SpvOpSConvert) &&
                 width_of(module, index->operands[0]) == 32 && width_of(module, index->result) == 64)
            instruction->operands[i] = index->operands[0];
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
    replace_placeholders(generator);
    Instructions code = module_code(module);
    FOR_EACH(Instruction *, item, code)
        narrow_indices(module, *item);
    tidy_blocks(generator);
    sign_images(generator);
    remove_unused_parts(module);
    FOR_EACH_INSTRUCTION(global, module->globals)
        if (global->opcode == SpvOpVariable)
            restore_variable(generator, global);
    FOR_EACH(EntryPoint, entry, module->entry_points)
        restore_stage(generator, entry);
    restore_requirements(generator);
    settle_capabilities(module);
}
