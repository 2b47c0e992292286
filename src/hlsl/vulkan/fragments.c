// What Vulkan must be told of code that works on fragments and quads.
#include "hlsl/lower/builder.h"
#include "hlsl/vulkan/vulkan.h"

void arrange_quads(Lowerer *lowerer, const EntryPoint *entry, const Instruction *derivative) {
    const uint32_t *size = NULL;
    FOR_EACH_INSTRUCTION(mode, lowerer->module->execution_modes) {
        if (mode->operands[0] == entry->function && mode->operands[1] == SpvExecutionModeLocalSize)
            size = mode->operands + 2;
    }
    bool is_linear = size && size[1] == 1 && size[2] == 1;
    bool has_quads = size && (is_linear ? size[0] % 4 == 0 : size[0] % 2 == 0 && size[1] % 2 == 0);
    bool is_meshing = entry->model == SpvExecutionModelTaskEXT || entry->model == SpvExecutionModelMeshEXT;
    if (has_quads && (!is_meshing || (derivative && !uses_nv_meshes(lowerer)))) {
        append_mode(
            lowerer->module, SpvOpExecutionMode, entry->function,
            OPERANDS(is_linear ? SpvExecutionModeDerivativeGroupLinearNV : SpvExecutionModeDerivativeGroupQuadsNV));
    } else if (derivative && entry->model != SpvExecutionModelFragment) {
        move_to_line(lowerer, derivative->line);
        reject(lowerer,
               "this needs derivatives, which only pixel shaders have, and thread groups that divide into quads%s "
               "[no-derivatives]",
               is_meshing ? ", from Vulkan 1.2 on" : "");
    }
}

static bool is_integer_input(const Module *module, Id id) {
    const Instruction *variable = module_definition(module, id),
                      *type = module_definition(module, module_definition(module, variable->type)->operands[1]);
    while (type->opcode == SpvOpTypeVector || type->opcode == SpvOpTypeArray)
        type = module_definition(module, type->operands[0]);
    return variable->operands[0] == SpvStorageClassInput && type->opcode == SpvOpTypeInt;
}

// The whole shader is the section that runs in the order of the primitives.
static void order_by_primitive(Module *module, const EntryPoint *entry) {
    Function *function = module_id(module, entry->function)->function;
    InstructionList *start = &function->first_block->code;
    instruction_insert_before(start, start->first,
                              instruction_create(module, SpvOpBeginInvocationInterlockEXT, 0, 0, NULL, 0));
    FOR_EACH_BLOCK(block, function) {
        if (block->code.last->opcode == SpvOpReturn)
            instruction_insert_before(&block->code, block->code.last,
                                      instruction_create(module, SpvOpEndInvocationInterlockEXT, 0, 0, NULL, 0));
    }
    SpvExecutionMode mode = SpvExecutionModePixelInterlockOrderedEXT;
    FOR_EACH(const Id, variable, entry->interface) {
        const Decoration *built_in = module_find_decoration(module, *variable, NO_MEMBER, SpvDecorationBuiltIn);
        if (module_find_decoration(module, *variable, NO_MEMBER, SpvDecorationSample) ||
            (built_in && built_in->values[0] == SpvBuiltInSampleId))
            mode = SpvExecutionModeSampleInterlockOrderedEXT;
        else if (built_in && built_in->values[0] == SpvBuiltInShadingRateKHR &&
                 mode == SpvExecutionModePixelInterlockOrderedEXT)
            mode = SpvExecutionModeShadingRateInterlockOrderedEXT;
    }
    append_mode(module, SpvOpExecutionMode, entry->function, OPERANDS(mode));
}

void finish_fragment_stage(Lowerer *lowerer, const EntryPoint *entry) {
    Module *module = lowerer->module;
    FOR_EACH(const Id, variable, entry->interface) {
        if (is_integer_input(module, *variable))
            decorate_once(lowerer, *variable, NO_MEMBER, SpvDecorationFlat);
    }
    if (lowerer->has_ordered_views)
        order_by_primitive(module, entry);
}
