// HLSL evaluates an attribute anew from its value; Vulkan and DXIL do it from its variable. After the passes, the value
// is a load of that variable, perhaps with components picked from it.
#include "hlsl/stage/stage.h"

#include "hlsl/lower/builder.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "ir/opcodes.h"

#include <spirv/unified1/GLSL.std.450.h>

typedef struct Evaluation {
    Lowerer *lowerer;
    Block *block;
    Instruction *call;
} Evaluation;

static Id insert(const Evaluation *evaluation, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count) {
    Module *module = evaluation->lowerer->module;
    Instruction *instruction = instruction_create(module, opcode, type, module_new_id(module), operands, count);
    instruction->line = evaluation->call->line;
    instruction_insert_before(&evaluation->block->code, evaluation->call, instruction);
    return instruction->result;
}

static const Instruction *input_variable(const Module *module, const Instruction *load) {
    const Instruction *pointer = module_definition(module, load->operands[0]);
    const Instruction *root =
        pointer->opcode == SpvOpAccessChain ? module_definition(module, pointer->operands[0]) : pointer;
    return root->opcode == SpvOpVariable && root->operands[0] == SpvStorageClassInput ? root : NULL;
}

// Builds the load's pointer again, with `vertex` as a first index, as if its variable were an array of three vertices.
static Id load_at_vertex(const Evaluation *evaluation, const Instruction *load, Id vertex) {
    Lowerer *lowerer = evaluation->lowerer;
    const Instruction *pointer = module_definition(lowerer->module, load->operands[0]);
    Words chain = {0};
    ARRAY_PUSH(lowerer->arena, chain, input_variable(lowerer->module, load)->result);
    ARRAY_PUSH(lowerer->arena, chain, vertex);
    for (uint32_t i = 1; pointer->opcode == SpvOpAccessChain && i < pointer->operand_count; i++)
        ARRAY_PUSH(lowerer->arena, chain, pointer->operands[i]);
    Id result = insert(evaluation, SpvOpAccessChain, pointer_type(lowerer, SpvStorageClassInput, load->type),
                       chain.items, chain.count);
    return *shared_id(lowerer, "at vertex", OPERANDS(result)) = result;
}

static void make_per_vertex(Lowerer *lowerer, const Instruction *variable) {
    enum { CORNERS = 3 };
    Module *module = lowerer->module;
    if (module_find_decoration(module, variable->result, NO_MEMBER, SpvDecorationPerVertexKHR))
        return;
    if (!module_find_decoration(module, variable->result, NO_MEMBER, SpvDecorationFlat))
        reject(lowerer, "GetAttributeAtVertex needs an input that is declared nointerpolation [evaluated-attribute]");
    module_decorate(module, variable->result, NO_MEMBER, SpvDecorationPerVertexKHR, NULL, 0);
    Id single = module_definition(module, variable->type)->operands[1];
    retype_variable(lowerer, variable->result,
                    module_intern(module, SpvOpTypeArray, 0, OPERANDS(single, constant_uint(lowerer, CORNERS))));
}

static Id evaluate_load(const Evaluation *evaluation, const Instruction *load) {
    const Instruction *call = evaluation->call;
    bool indexes_inputs = evaluation->lowerer->target->indexes_inputs;
    if (call->operands[1] != INTERPOLATE_AT_VERTEX || indexes_inputs) {
        SpvOp type = module_definition(evaluation->lowerer->module, load->type)->opcode;
        if (type != SpvOpTypeFloat && type != SpvOpTypeVector && !indexes_inputs)
            reject_unsupported(evaluation->lowerer,
                               "evaluating an input that is not a scalar or vector of floats [evaluated-attribute]");
        uint32_t operands[] = {call->operands[0], call->operands[1], load->operands[0],
                               call->operand_count > 3 ? call->operands[3] : 0};
        return insert(evaluation, SpvOpExtInst, load->type, operands, call->operand_count);
    }
    make_per_vertex(evaluation->lowerer, input_variable(evaluation->lowerer->module, load));
    Id value = insert(evaluation, SpvOpLoad, load->type, OPERANDS(load_at_vertex(evaluation, load, call->operands[3])));
    *shared_id(evaluation->lowerer, "at vertex", OPERANDS(value)) = value;
    return value;
}

// Repeats the steps that lead from the input to `value`, on the input as it is evaluated anew.
static Id evaluate(const Evaluation *evaluation, Id value) {
    Lowerer *lowerer = evaluation->lowerer;
    const Instruction *source = module_definition(lowerer->module, value);
    if (source->opcode == SpvOpLoad && input_variable(lowerer->module, source))
        return evaluate_load(evaluation, source);
    SpvOp opcode = source->opcode;
    if (opcode == SpvOpUndef)
        return value;
    if (opcode != SpvOpCompositeExtract && opcode != SpvOpVectorShuffle && opcode != SpvOpCompositeConstruct &&
        opcode != SpvOpINotEqual && opcode != SpvOpBitcast && opcode != SpvOpFConvert)
        reject(lowerer,
               "only an input of a pixel shader can be evaluated, not a value that is computed [evaluated-attribute]");
    uint32_t *operands = arena_copy(lowerer->arena, source->operands, source->operand_count * sizeof *operands);
    for (uint32_t i = 0; i < source->operand_count; i++) {
        bool is_zero_of_bool = opcode == SpvOpINotEqual && i && is_constant(lowerer, operands[i]);
        if (operand_is_id(lowerer->module, source, i) && !is_zero_of_bool)
            operands[i] =
                i && source->operands[i] == source->operands[0] ? operands[0] : evaluate(evaluation, operands[i]);
    }
    return insert(evaluation, opcode, source->type, operands, source->operand_count);
}

static void resolve_call(const Evaluation *evaluation) {
    Lowerer *lowerer = evaluation->lowerer;
    Instruction *call = evaluation->call;
    uint32_t code = call->opcode == SpvOpExtInst && call->operands[0] == lowerer->glsl ? call->operands[1] : 0;
    if (code != INTERPOLATE_AT_VERTEX &&
        (code < GLSLstd450InterpolateAtCentroid || code > GLSLstd450InterpolateAtOffset))
        return;
    move_to_line(lowerer, call->line);
    call->operands[0] = evaluate(evaluation, call->operands[2]);
    call->opcode = SpvOpCopyObject;
    call->operand_count = 1;
}

// A plain load of an input that has become an array of three vertices reads the first vertex, as it did before.
static void resolve_plain_load(const Evaluation *evaluation) {
    Lowerer *lowerer = evaluation->lowerer;
    Instruction *load = evaluation->call;
    const Instruction *variable = load->opcode == SpvOpLoad ? input_variable(lowerer->module, load) : NULL;
    if (variable && module_find_decoration(lowerer->module, variable->result, NO_MEMBER, SpvDecorationPerVertexKHR) &&
        !*shared_id(lowerer, "at vertex", OPERANDS(load->result)))
        load->operands[0] = load_at_vertex(evaluation, load, constant_uint(lowerer, 0));
}

// Removes the access chains that lack the vertex index. No load uses them any more, and their types have become wrong.
static void remove_plain_chain(const Evaluation *evaluation) {
    Lowerer *lowerer = evaluation->lowerer;
    Instruction *chain = evaluation->call;
    if (chain->opcode == SpvOpAccessChain &&
        module_find_decoration(lowerer->module, chain->operands[0], NO_MEMBER, SpvDecorationPerVertexKHR) &&
        !*shared_id(lowerer, "at vertex", OPERANDS(chain->result))) {
        chain->opcode = SpvOpUndef;
        chain->operand_count = 0;
    }
}

static void visit_code(Lowerer *lowerer, void (*visit)(const Evaluation *)) {
    for (Function *function = lowerer->module->first_function; function; function = function->next) {
        FOR_EACH_BLOCK(block, function) {
            FOR_EACH_INSTRUCTION(instruction, block->code)
                visit(&(Evaluation){lowerer, block, instruction});
        }
    }
}

void resolve_interpolation(Lowerer *lowerer) {
    visit_code(lowerer, resolve_call);
    visit_code(lowerer, resolve_plain_load);
    visit_code(lowerer, remove_plain_chain);
}
