// Values that are defined outside of functions. Each is lifted when it is first used.
#include "ir/opcodes.h"
#include "llvm/lift/lifter.h"

static void fix(Lifter *lifter, Id id, const char *reason) {
    const Instruction *constant = definition_of(lifter, id);
    if (lifter->notes[id].is_fixed || !constant->type || constant->opcode == SpvOpVariable)
        return;
    lifter->notes[id].is_fixed = true;
    const Decoration *spec_id = decoration_of(lifter, id, SpvDecorationSpecId);
    if (spec_id)
        diagnose(lifter->ir->diagnostics, KILN_SEVERITY_WARNING, (KilnLocation){.file = lifter->ir->path},
                 "specialization constant %u takes its default value, since in LLVM IR it cannot set %s",
                 spec_id->values[0], reason);
    for (uint32_t i = 0; i < constant->operand_count; i++)
        if (operand_is_id(lifter->module, constant, i))
            fix(lifter, constant->operands[i], reason);
}

void fix_constants(Lifter *lifter) {
    if (lifter->is_kernel)
        return;
    FOR_EACH_INSTRUCTION(global, lifter->module->globals) {
        if (global->opcode == SpvOpTypeArray)
            fix(lifter, global->operands[1], "the length of an array");
        else if (global->opcode == SpvOpVariable && global->operand_count > 1)
            fix(lifter, global->operands[1], "the first value of a global");
        else if (global->opcode == SpvOpSpecConstantComposite &&
                 decoration_of(lifter, global->result, SpvDecorationBuiltIn))
            fix(lifter, global->result, "the size of the workgroup");
    }
    FOR_EACH_INSTRUCTION(mode, lifter->module->execution_modes)
        for (uint32_t i = 2; mode->opcode == SpvOpExecutionModeId && i < mode->operand_count; i++)
            fix(lifter, mode->operands[i], "an execution mode");
}

static LLVMValueRef scalar_constant(Lifter *lifter, const Instruction *constant) {
    LLVMTypeRef type = lift_type(lifter, constant->type);
    if (!constant->operand_count)
        return ir_integer(type, constant->opcode == SpvOpConstantTrue || constant->opcode == SpvOpSpecConstantTrue);
    uint64_t bits = constant->operands[0] | (constant->operand_count > 1 ? (uint64_t)constant->operands[1] << 32 : 0);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? ir_integer(type, bits) : LLVMConstFPFromBits(type, &bits);
}

// Like the translator, this gives a kernel's specialization constants their defaults.
static LLVMValueRef specialization_constant(Lifter *lifter, const Instruction *constant) {
    LLVMValueRef value = scalar_constant(lifter, constant);
    const Decoration *spec_id = decoration_of(lifter, constant->result, SpvDecorationSpecId);
    if (!spec_id || lifter->is_kernel || lifter->notes[constant->result].is_fixed)
        return value;
    CallArgument arguments[] = {
        {.value = ir_number(lifter->ir, spec_id->values[0])},
        {.value = value, .type = constant->type, .is_unsigned = !is_signed(lifter, constant->type)}};
    return call_builtin(lifter, CALL_PREFIX "SpecConstant", LLVMTypeOf(value), (LiftedArguments){arguments, 2, 2},
                        true);
}

static LLVMValueRef literal_sampler(Lifter *lifter, const Instruction *constant) {
    const uint32_t *modes = constant->operands; // addressing, normalized, filter
    LLVMValueRef bits = ir_number(lifter->ir, modes[0] << 1 | modes[1] | (modes[2] + 1) << 4);
    return ir_call(
        lifter->ir,
        ir_declare(lifter->ir, "__translate_sampler_initializer", lift_type(lifter, constant->type), &bits, 1), &bits,
        1);
}

static LLVMValueRef global_value(Lifter *lifter, const Instruction *global) {
    switch (global->opcode) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant: return scalar_constant(lifter, global);
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant: return specialization_constant(lifter, global);
    case SpvOpConstantNull: return LLVMConstNull(lift_type(lifter, global->type));
    case SpvOpConstantSampler: return literal_sampler(lifter, global);
    default: break;
    }
    Instruction plain = *global;
    if (global->opcode == SpvOpSpecConstantOp) {
        plain.opcode = (uint16_t)*plain.operands++;
        plain.operand_count--;
    }
    lift_instruction(lifter, &plain);
    const LiftNote *note = &lifter->notes[global->result];
    return note->place ? place_as_value(lifter, *note->place, global->type) : note->value;
}

static LLVMBasicBlockRef enter_prologue(Lifter *lifter) {
    LLVMBasicBlockRef block = LLVMGetInsertBlock(lifter->builder);
    LLVMPositionBuilderAtEnd(lifter->builder, lifter->prologue);
    return block;
}

// The block has its terminator only while the phis are being filled in.
static void leave_prologue(Lifter *lifter, LLVMBasicBlockRef block) {
    LLVMPositionBuilder(lifter->builder, block, LLVMGetBasicBlockTerminator(block));
}

LLVMValueRef add_local(Lifter *lifter, LLVMTypeRef type, const char *name) {
    LLVMBasicBlockRef block = enter_prologue(lifter);
    LLVMValueRef local = LLVMBuildAlloca(lifter->builder, type, name);
    leave_prologue(lifter, block);
    return local;
}

LLVMValueRef value_of(Lifter *lifter, Id id) {
    const Instruction *definition = definition_of(lifter, id), *user = lifter->current;
    LiftNote *note = &lifter->notes[id];
    if (note->place || definition->opcode == SpvOpVariable)
        return place_as_value(lifter, place_of(lifter, id), definition->type);
    if (note->value)
        return note->value;
    LLVMBasicBlockRef block = enter_prologue(lifter);
    lifter->current = definition;
    note->value = global_value(lifter, definition);
    note->place = NULL;
    lifter->current = user;
    leave_prologue(lifter, block);
    if (!LLVMIsConstant(note->value))
        ARRAY_PUSH(lifter->arena, lifter->prologue_values, id);
    return note->value;
}

uint64_t fixed_value(Lifter *lifter, Id constant) {
    LLVMValueRef value = value_of(lifter, constant);
    if (LLVMIsAConstantInt(value))
        return LLVMConstIntGetZExtValue(value);
    ir_fail(lifter->ir, KILN_SEVERITY_UNSUPPORTED,
            "lifting a length, size or mode that LLVM cannot work out [cannot-lift]");
    return 1;
}
