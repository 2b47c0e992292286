// Emits instructions, blocks and functions.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/spirv_types.h"

#include "ir/opcodes.h"

static void require_operand_count(const Lowerer *lowerer, uint32_t count) {
    enum { MOST_OPERANDS = UINT16_MAX - 3 };
    if (count > MOST_OPERANDS)
        reject(lowerer, "SPIR-V cannot make one value out of more than %d parts [too-many-parts]", MOST_OPERANDS);
}

Instruction *emit_raw(Lowerer *lowerer, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count) {
    Id result = type ? module_new_id(lowerer->module) : 0;
    Instruction *instruction = instruction_create(lowerer->module, opcode, type, result, operands, count);
    instruction->line = lowerer->line;
    if (lowerer->options->ieee_strict && is_float_arithmetic(lowerer->module, instruction))
        instruction->flags = VALUE_PRECISE;
    instruction_append(&lowerer->block->code, instruction);
    return instruction;
}

static Id with_precision(Instruction *instruction, const Type *type) {
    if (type_is_numeric(type) && scalar_info[type->scalar].is_min_precision)
        instruction->flags |= VALUE_RELAXED_PRECISION;
    return instruction->result;
}

Id emit(Lowerer *lowerer, SpvOp opcode, Type *type, const uint32_t *operands, uint32_t count) {
    return with_precision(emit_raw(lowerer, opcode, lower_type(lowerer, type), operands, count), type);
}

void emit_effect(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count) {
    emit_raw(lowerer, opcode, 0, operands, count);
}

Id emit_glsl_raw(Lowerer *lowerer, uint32_t instruction, Id type, const uint32_t *operands, uint32_t count) {
    if (!lowerer->glsl)
        lowerer->glsl = module_import(lowerer->module, "GLSL.std.450");
    Instruction *call = emit_raw(lowerer, SpvOpExtInst, type, NULL, count + 2);
    call->operands[0] = lowerer->glsl;
    call->operands[1] = instruction;
    for (uint32_t i = 0; i < count; i++)
        call->operands[2 + i] = operands[i];
    return call->result;
}

Id emit_glsl(Lowerer *lowerer, uint32_t instruction, Type *type, const uint32_t *operands, uint32_t count) {
    Id result = emit_glsl_raw(lowerer, instruction, lower_type(lowerer, type), operands, count);
    return with_precision(module_definition(lowerer->module, result), type);
}

Id emit_direct3d(Lowerer *lowerer, DxOperation operation, bool is_pure, Type *type, const uint32_t *operands,
                 uint32_t count) {
    Id result = emit_glsl(lowerer, is_pure ? DIRECT3D_PURE + operation : operation, type, operands, count);
    if (!is_pure)
        module_definition(lowerer->module, result)->operands[0] = module_import(lowerer->module, DIRECT3D_SET);
    return result;
}

void mark_value(Lowerer *lowerer, Id value, ValueFlag flag) {
    module_definition(lowerer->module, value)->flags |= flag;
}

Id emit_bitcast(Lowerer *lowerer, Id value, Type *type) {
    return module_type_of(lowerer->module, value) == lower_type(lowerer, type)
               ? value
               : emit(lowerer, SpvOpBitcast, type, OPERANDS(value));
}

Id emit_extract(Lowerer *lowerer, Type *type, Id composite, uint32_t index) {
    const Instruction *source = module_definition(lowerer->module, composite);
    if (source->opcode == SpvOpConstantComposite)
        return source->operands[index];
    if (source->opcode == SpvOpConstantNull)
        return constant_null(lowerer, type);
    return emit(lowerer, SpvOpCompositeExtract, type, OPERANDS(composite, index));
}

Id emit_construct(Lowerer *lowerer, Type *type, const Id *parts, uint32_t count) {
    require_operand_count(lowerer, count);
    bool are_constant = type_is_aggregate(type) || type_is_full_matrix(type) || count == type->leaf_count;
    for (uint32_t i = 0; i < count && are_constant; i++)
        are_constant = is_constant(lowerer, parts[i]);
    if (!are_constant)
        return emit(lowerer, SpvOpCompositeConstruct, type, parts, count);
    return module_intern(lowerer->module, count ? SpvOpConstantComposite : SpvOpConstantNull, lower_type(lowerer, type),
                         parts, count);
}

Id add_variable(Lowerer *lowerer, SpvStorageClass class, Id type, const char *name, Id initializer) {
    Module *module = lowerer->module;
    Id pointer = pointer_type(lowerer, class, type), id = module_new_id(module);
    Instruction *variable =
        instruction_create(module, SpvOpVariable, pointer, id, (uint32_t[]){class, initializer}, initializer ? 2 : 1);
    variable->line = class == SpvStorageClassFunction ? lowerer->line : 0;
    instruction_append(class == SpvStorageClassFunction ? &lowerer->function->variables : &module->globals, variable);
    module_id(module, id)->name = name;
    return id;
}

// The variable moves to the end of the globals, since it must come after its new type.
void retype_variable(Lowerer *lowerer, Id id, Id pointee) {
    Instruction *variable = module_definition(lowerer->module, id);
    variable->type = pointer_type(lowerer, variable->operands[0], pointee);
    instruction_remove(&lowerer->module->globals, variable);
    instruction_append(&lowerer->module->globals, variable);
}

void decorate_once(Lowerer *lowerer, Id id, uint32_t member, uint32_t kind) {
    if (!module_find_decoration(lowerer->module, id, member, (SpvDecoration)kind))
        module_decorate(lowerer->module, id, member, (SpvDecoration)kind, NULL, 0);
}

Label new_label(Lowerer *lowerer) {
    return (Label){.id = module_new_id(lowerer->module)};
}

void start_block(Lowerer *lowerer, Label *label) {
    lowerer->block = block_create(lowerer->module, label->id);
    function_append_block(lowerer->function, lowerer->block);
    if (!label->is_reached)
        emit_terminator(lowerer, SpvOpUnreachable, NULL, 0);
}

void emit_terminator(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count) {
    emit_effect(lowerer, opcode, operands, count);
    lowerer->block = NULL;
}

void emit_branch(Lowerer *lowerer, Label *target) {
    if (!lowerer->block)
        return;
    target->is_reached = true;
    emit_terminator(lowerer, SpvOpBranch, OPERANDS(target->id));
}

void emit_conditional_branch(Lowerer *lowerer, Id condition, Label *yes, Label *no) {
    yes->is_reached = no->is_reached = true;
    emit_terminator(lowerer, SpvOpBranchConditional, OPERANDS(condition, yes->id, no->id));
}

Label begin_if(Lowerer *lowerer, Id condition) {
    Label body = new_label(lowerer), merge = new_label(lowerer);
    emit_effect(lowerer, SpvOpSelectionMerge, OPERANDS(merge.id, SpvSelectionControlMaskNone));
    emit_conditional_branch(lowerer, condition, &body, &merge);
    start_block(lowerer, &body);
    return merge;
}

Label begin_if_else(Lowerer *lowerer, Id condition, Label arms[2]) {
    Label merge = new_label(lowerer);
    emit_effect(lowerer, SpvOpSelectionMerge, OPERANDS(merge.id, SpvSelectionControlMaskNone));
    emit_conditional_branch(lowerer, condition, &arms[0], &arms[1]);
    return merge;
}

void end_if(Lowerer *lowerer, Label *merge) {
    emit_branch(lowerer, merge);
    start_block(lowerer, merge);
}

void begin_function(Lowerer *lowerer, Id id, Id result_type, const Id *parameter_types, uint32_t count,
                    Id *parameters) {
    Module *module = lowerer->module;
    Id *signature = NEW_ARRAY(lowerer->arena, Id, count + 1);
    signature[0] = result_type;
    for (uint32_t i = 0; i < count; i++)
        signature[i + 1] = parameter_types[i];
    Id type = module_intern(module, SpvOpTypeFunction, 0, signature, count + 1);
    lowerer->function = module_add_function(module, id, result_type, type, SpvFunctionControlMaskNone);
    for (uint32_t i = 0; i < count; i++) {
        parameters[i] = module_new_id(module);
        instruction_append(
            &lowerer->function->parameters,
            instruction_create(module, SpvOpFunctionParameter, parameter_types[i], parameters[i], NULL, 0));
    }
    start_block(lowerer, &(Label){module_new_id(module), true});
}

void end_function(Lowerer *lowerer) {
    if (!lowerer->block)
        return;
    Id type = lowerer->function->header->type;
    if (module_definition(lowerer->module, type)->opcode == SpvOpTypeVoid)
        emit_terminator(lowerer, SpvOpReturn, NULL, 0);
    else
        emit_terminator(lowerer, SpvOpReturnValue, OPERANDS(module_intern(lowerer->module, SpvOpUndef, type, NULL, 0)));
}

void require_execution_mode(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count) {
    ARRAY_PUSH(lowerer->arena, lowerer->execution_modes,
               instruction_create(lowerer->module, opcode, 0, 0, operands, count));
}

void append_mode(Module *module, SpvOp opcode, Id function, const uint32_t *operands, uint32_t count) {
    FOR_EACH_INSTRUCTION(known, module->execution_modes) {
        if (known->operands[0] == function && known->operand_count == count + 1 &&
            !memcmp(known->operands + 1, operands, count * sizeof *operands))
            return;
    }
    Instruction *mode = instruction_create(module, opcode, 0, 0, NULL, count + 1);
    mode->operands[0] = function;
    memcpy(mode->operands + 1, operands, count * sizeof *operands);
    instruction_append(&module->execution_modes, mode);
}
