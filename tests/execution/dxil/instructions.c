// LLVM's instructions on values, with Direct3D's results where LLVM has none. Fast-math and wrapping flags are ignored.
#include "step.h"

#include <math.h>

static void set_scalar(Step *step, uint64_t bits, uint64_t undefined) {
    uint64_t mask = low_bits(step->instruction->result.width);
    *results(step) = (Scalar){bits & mask, step->is_undefined ? mask : undefined & mask};
}

// These keep track of single undefined bits, so that a bit-field can be set in a word that has no value yet.
static void execute_logic(Step *step) {
    Scalar a = *operand(step, 0), b = *operand(step, 1);
    uint64_t undefined = a.undefined | b.undefined;
    if (step->instruction->opcode == LLVMAnd)
        set_scalar(step, a.bits & b.bits, undefined & (a.bits | a.undefined) & (b.bits | b.undefined));
    else if (step->instruction->opcode == LLVMOr)
        set_scalar(step, a.bits | b.bits, undefined & (~a.bits | a.undefined) & (~b.bits | b.undefined));
    else
        set_scalar(step, a.bits ^ b.bits, undefined);
}

static uint64_t shifted(LLVMOpcode opcode, uint64_t bits, uint32_t width, uint32_t distance) {
    return opcode == LLVMShl    ? bits << distance
           : opcode == LLVMLShr ? bits >> distance
                                : (uint64_t)(sign_extended(bits, width) >> distance);
}

static void execute_shift(Step *step) {
    LLVMOpcode opcode = step->instruction->opcode;
    uint32_t width = argument_width(step, 0), distance = word_argument(step, 1) % width;
    Scalar value = *operand(step, 0);
    set_scalar(step, shifted(opcode, value.bits, width, distance), shifted(opcode, value.undefined, width, distance));
}

// Direct3D defines only the unsigned division by zero.
static uint64_t signed_division(Step *step, bool wants_remainder) {
    int64_t a = signed_argument(step, 0), b = signed_argument(step, 1);
    step->is_undefined |= b == 0;
    if (b == 0 || b == -1)
        return wants_remainder ? 0 : 0 - (uint64_t)a;
    return (uint64_t)(wants_remainder ? a % b : a / b);
}

static uint64_t integer_arithmetic(Step *step) {
    uint64_t a = argument(step, 0), b = argument(step, 1);
    switch (step->instruction->opcode) {
    case LLVMAdd: return a + b;
    case LLVMSub: return a - b;
    case LLVMMul: return a * b;
    case LLVMUDiv: return b ? a / b : UINT64_MAX;
    case LLVMURem: return b ? a % b : UINT64_MAX;
    default: return signed_division(step, step->instruction->opcode == LLVMSRem);
    }
}

static double real_arithmetic(Step *step) {
    double a = real_argument(step, 0), b = real_argument(step, 1);
    switch (step->instruction->opcode) {
    case LLVMFAdd: return a + b;
    case LLVMFSub: return a - b;
    case LLVMFMul: return a * b;
    case LLVMFDiv: return a / b;
    default: return fmod(a, b);
    }
}

static bool compare_integers(Step *step) {
    uint64_t a = argument(step, 0), b = argument(step, 1);
    int64_t signed_a = signed_argument(step, 0), signed_b = signed_argument(step, 1);
    switch (LLVMGetICmpPredicate(step->instruction->value)) {
    case LLVMIntEQ: return a == b;
    case LLVMIntNE: return a != b;
    case LLVMIntUGT: return a > b;
    case LLVMIntUGE: return a >= b;
    case LLVMIntULT: return a < b;
    case LLVMIntULE: return a <= b;
    case LLVMIntSGT: return signed_a > signed_b;
    case LLVMIntSGE: return signed_a >= signed_b;
    case LLVMIntSLT: return signed_a < signed_b;
    default: return signed_a <= signed_b;
    }
}

// A predicate has a bit for each outcome that satisfies it.
static bool compare_reals(Step *step) {
    double a = real_argument(step, 0), b = real_argument(step, 1);
    LLVMRealPredicate outcome = a == b ? LLVMRealOEQ : a > b ? LLVMRealOGT : a < b ? LLVMRealOLT : LLVMRealUNO;
    return LLVMGetFCmpPredicate(step->instruction->value) & outcome;
}

uint64_t saturated_integer(double real, uint32_t width, bool is_signed) {
    uint64_t greatest = low_bits(width - is_signed);
    double limit = ldexp(1, (int)(width - is_signed));
    if (isnan(real) || (real < 0 && !is_signed))
        return 0;
    if (fabs(real) >= limit)
        return real < 0 ? ~greatest : greatest;
    return is_signed ? (uint64_t)(int64_t)real : (uint64_t)real;
}

// A 64-bit integer would be rounded twice on its way through a double.
static double real_from_integer(Step *step, bool is_signed) {
    long double exact = is_signed ? (long double)signed_argument(step, 0) : (long double)argument(step, 0);
    return step->instruction->result.width == 32 ? (double)(float)exact : (double)exact;
}

static uint32_t result_count(const Step *step) {
    return step->instruction->is_componentwise ? 1 : step->instruction->result.count;
}

static void copy_results(Step *step, const Scalar *from) {
    memmove(results(step), from, result_count(step) * sizeof(Scalar));
}

static void execute_select(Step *step) {
    const Scalar *first = operand(step, 1), *second = operand(step, 2);
    copy_results(step, argument(step, 0) ? first : second);
    for (uint32_t i = 0; step->is_undefined && i < result_count(step); i++)
        results(step)[i].undefined = first[i].undefined | second[i].undefined | (first[i].bits ^ second[i].bits);
}

// The position, among an aggregate's scalars, that an extractvalue or insertvalue names.
static uint32_t indexed_position(LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    uint32_t position = 0;
    for (uint32_t i = 0; i < LLVMGetNumIndices(instruction); i++) {
        uint32_t index = LLVMGetIndices(instruction)[i];
        for (uint32_t before = 0; before < index; before++)
            position += llvm_scalar_count(llvm_member_type(type, before));
        type = llvm_member_type(type, index);
    }
    return position;
}

static void insert(Step *step, uint64_t position) {
    copy_results(step, operand(step, 0));
    if (position < step->instruction->result.count)
        memcpy(results(step) + position, operand(step, 1), step->instruction->operands[1].count * sizeof(Scalar));
}

static Scalar vector_element(const Step *step, uint32_t vector, uint64_t index) {
    Operand whole = step->instruction->operands[vector];
    return index < whole.count ? operand(step, vector)[index] : (Scalar){0, low_bits(whole.width)};
}

static void extract(Step *step, uint64_t index) {
    Scalar element = vector_element(step, 0, index);
    set_scalar(step, element.bits, element.undefined);
}

static void execute_shuffle(Step *step) {
    uint32_t size = step->instruction->operands[0].count;
    for (uint32_t i = 0; i < step->instruction->result.count; i++) {
        uint32_t index = (uint32_t)LLVMGetMaskValue(step->instruction->value, i);
        results(step)[i] = index < size ? vector_element(step, 0, index) : vector_element(step, 1, index - size);
    }
}

// Returns false for the instructions that work on one scalar.
static bool execute_on_aggregate(Step *step) {
    const Instruction *instruction = step->instruction;
    switch (instruction->opcode) {
    case LLVMLoad: execute_load(step); return true;
    case LLVMStore: execute_store(step); return true;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: execute_atomic(step); return true;
    case LLVMSelect: execute_select(step); return true;
    case LLVMExtractValue: copy_results(step, operand(step, 0) + indexed_position(instruction->value)); return true;
    case LLVMInsertValue: insert(step, indexed_position(instruction->value)); return true;
    case LLVMExtractElement: extract(step, argument(step, 1)); return true;
    case LLVMInsertElement: insert(step, argument(step, 2)); return true;
    case LLVMShuffleVector: execute_shuffle(step); return true;
    default: return false;
    }
}

static void execute_on_scalar(Step *step) {
    const Instruction *instruction = step->instruction;
    LLVMOpcode opcode = instruction->opcode;
    Scalar first = *operand(step, 0);
    uint32_t width = argument_width(step, 0);
    switch (opcode) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: execute_logic(step); break;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: execute_shift(step); break;
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMUDiv:
    case LLVMURem:
    case LLVMSDiv:
    case LLVMSRem: set_result(step, integer_arithmetic(step)); break;
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem: set_real_result(step, real_arithmetic(step)); break;
    case LLVMICmp: set_result(step, compare_integers(step)); break;
    case LLVMFCmp: set_result(step, compare_reals(step)); break;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMBitCast:
    case LLVMAddrSpaceCast: set_scalar(step, first.bits, first.undefined); break;
    case LLVMSExt:
        set_scalar(step, (uint64_t)sign_extended(first.bits, width), (uint64_t)sign_extended(first.undefined, width));
        break;
    case LLVMFPTrunc:
    case LLVMFPExt: set_real_result(step, real_argument(step, 0)); break;
    case LLVMFPToUI:
    case LLVMFPToSI:
        set_result(step, saturated_integer(real_argument(step, 0), instruction->result.width, opcode == LLVMFPToSI));
        break;
    case LLVMUIToFP:
    case LLVMSIToFP: set_real_result(step, real_from_integer(step, opcode == LLVMSIToFP)); break;
    case LLVMGetElementPtr:
        *results(step) = evaluate_gep(step->thread->program, instruction, step->thread->registers);
        break;
    default: step_fail(step, "DXIL has no such instruction");
    }
}

void execute_instruction(Step *step) {
    if (execute_on_aggregate(step))
        return;
    if (result_count(step) == 1 && step->instruction->operands[0].count == step->instruction->result.count)
        execute_on_scalar(step);
    else
        step_fail(step, "DXIL has no such instruction");
}
