// Operations that LLVM has instructions for.
#include "llvm/lift/lifter.h"

static LLVMFastMathFlags kernel_math_flags(const Lifter *lifter) {
    const Decoration *mode = decoration_of(lifter, lifter->current->result, SpvDecorationFPFastMathMode);
    uint32_t mask = mode ? mode->values[0] : 0;
    if (mask & SpvFPFastMathModeFastMask)
        return LLVMFastMathAll;
    return (mask & SpvFPFastMathModeNotNaNMask ? LLVMFastMathNoNaNs : 0) |
           (mask & SpvFPFastMathModeNotInfMask ? LLVMFastMathNoInfs : 0) |
           (mask & SpvFPFastMathModeNSZMask ? LLVMFastMathNoSignedZeros : 0) |
           (mask & SpvFPFastMathModeAllowRecipMask ? LLVMFastMathAllowReciprocal : 0);
}

// Vulkan lets a driver rearrange what is not precise, but shaders do test for NaN and infinity.
static LLVMFastMathFlags math_flags(const Lifter *lifter) {
    if (lifter->is_kernel)
        return kernel_math_flags(lifter);
    if (lifter->current->flags & VALUE_PRECISE)
        return LLVMFastMathNone;
    return LLVMFastMathAllowContract | LLVMFastMathAllowReciprocal | LLVMFastMathApproxFunc |
           (lifter->keeps_ieee ? 0 : LLVMFastMathAllowReassoc | LLVMFastMathNoSignedZeros);
}

LLVMValueRef with_precision(Lifter *lifter, LLVMValueRef value) {
    Ir *ir = lifter->ir;
    if (!LLVMIsAInstruction(value))
        return value;
    if (LLVMCanValueUseFastMathFlags(value))
        LLVMSetFastMathFlags(value, math_flags(lifter));

    LLVMValueRef decorations[2];
    size_t count = 0;
    if (lifter->current->flags & VALUE_PRECISE)
        decorations[count++] = ir_node(ir, VALUES(ir_number(ir, SpvDecorationNoContraction)));
    if (lifter->current->flags & VALUE_RELAXED_PRECISION)
        decorations[count++] = ir_node(ir, VALUES(ir_number(ir, SpvDecorationRelaxedPrecision)));
    if (count)
        ir_attach(ir, value, "spirv.Decorations", ir_node(ir, decorations, count));
    return value;
}

typedef enum LiftedForm {
    FORM_NONE,
    FORM_BINARY,
    FORM_SHIFT,
    FORM_INTEGER_COMPARISON,
    FORM_FLOAT_COMPARISON,
    FORM_CAST
} LiftedForm;

typedef struct LiftedOperation {
    uint8_t form; // a LiftedForm
    uint8_t code; // an LLVMOpcode or a predicate
} LiftedOperation;

// clang-format off
static const LiftedOperation operations[] = {
    [SpvOpIAdd] = {FORM_BINARY, LLVMAdd}, [SpvOpISub] = {FORM_BINARY, LLVMSub}, [SpvOpIMul] = {FORM_BINARY, LLVMMul},
    [SpvOpUDiv] = {FORM_BINARY, LLVMUDiv}, [SpvOpSDiv] = {FORM_BINARY, LLVMSDiv},
    [SpvOpUMod] = {FORM_BINARY, LLVMURem}, [SpvOpSRem] = {FORM_BINARY, LLVMSRem},
    [SpvOpFAdd] = {FORM_BINARY, LLVMFAdd}, [SpvOpFSub] = {FORM_BINARY, LLVMFSub}, [SpvOpFMul] = {FORM_BINARY, LLVMFMul},
    [SpvOpFDiv] = {FORM_BINARY, LLVMFDiv}, [SpvOpFRem] = {FORM_BINARY, LLVMFRem},
    [SpvOpBitwiseOr] = {FORM_BINARY, LLVMOr}, [SpvOpBitwiseAnd] = {FORM_BINARY, LLVMAnd},
    [SpvOpBitwiseXor] = {FORM_BINARY, LLVMXor},
    [SpvOpLogicalOr] = {FORM_BINARY, LLVMOr}, [SpvOpLogicalAnd] = {FORM_BINARY, LLVMAnd},
    [SpvOpShiftLeftLogical] = {FORM_SHIFT, LLVMShl}, [SpvOpShiftRightLogical] = {FORM_SHIFT, LLVMLShr},
    [SpvOpShiftRightArithmetic] = {FORM_SHIFT, LLVMAShr},
#define COMPARE(opcode, predicate) [SpvOp##opcode] = {FORM_INTEGER_COMPARISON, LLVMInt##predicate}
    COMPARE(IEqual, EQ), COMPARE(INotEqual, NE), COMPARE(LogicalEqual, EQ), COMPARE(LogicalNotEqual, NE),
    COMPARE(PtrEqual, EQ), COMPARE(PtrNotEqual, NE),
    COMPARE(UGreaterThan, UGT), COMPARE(UGreaterThanEqual, UGE), COMPARE(ULessThan, ULT), COMPARE(ULessThanEqual, ULE),
    COMPARE(SGreaterThan, SGT), COMPARE(SGreaterThanEqual, SGE), COMPARE(SLessThan, SLT), COMPARE(SLessThanEqual, SLE),
#undef COMPARE
#define COMPARE(name, predicate) [SpvOpFOrd##name] = {FORM_FLOAT_COMPARISON, LLVMRealO##predicate}, \
                                 [SpvOpFUnord##name] = {FORM_FLOAT_COMPARISON, LLVMRealU##predicate}
    COMPARE(Equal, EQ), COMPARE(NotEqual, NE), COMPARE(LessThan, LT), COMPARE(LessThanEqual, LE),
    COMPARE(GreaterThan, GT), COMPARE(GreaterThanEqual, GE),
#undef COMPARE
    [SpvOpOrdered] = {FORM_FLOAT_COMPARISON, LLVMRealORD}, [SpvOpUnordered] = {FORM_FLOAT_COMPARISON, LLVMRealUNO},
    [SpvOpLessOrGreater] = {FORM_FLOAT_COMPARISON, LLVMRealONE},
    [SpvOpConvertFToU] = {FORM_CAST, LLVMFPToUI}, [SpvOpConvertFToS] = {FORM_CAST, LLVMFPToSI},
    [SpvOpConvertUToF] = {FORM_CAST, LLVMUIToFP}, [SpvOpConvertSToF] = {FORM_CAST, LLVMSIToFP},
    [SpvOpUConvert] = {FORM_CAST, LLVMZExt}, [SpvOpSConvert] = {FORM_CAST, LLVMSExt},
    [SpvOpFConvert] = {FORM_CAST, LLVMFPExt},
    [SpvOpConvertPtrToU] = {FORM_CAST, LLVMPtrToInt}, [SpvOpConvertUToPtr] = {FORM_CAST, LLVMIntToPtr},
    [SpvOpPtrCastToGeneric] = {FORM_CAST, LLVMAddrSpaceCast}, [SpvOpGenericCastToPtr] = {FORM_CAST, LLVMAddrSpaceCast},
};
// clang-format on

// A conversion that saturates or rounds in its own way is left to a call.
static LLVMValueRef convert(Lifter *lifter, LLVMOpcode code, LLVMValueRef value, LLVMTypeRef type) {
    Id result = lifter->current->result;
    if (decoration_of(lifter, result, SpvDecorationSaturatedConversion) ||
        decoration_of(lifter, result, SpvDecorationFPRoundingMode))
        return NULL;
    if (code == LLVMZExt || code == LLVMSExt)
        return LLVMBuildIntCast2(lifter->builder, value, type, code == LLVMSExt, "");
    return code == LLVMFPExt ? LLVMBuildFPCast(lifter->builder, value, type, "")
                             : LLVMBuildCast(lifter->builder, code, value, type, "");
}

static LLVMValueRef lift_operation(Lifter *lifter, const Instruction *instruction, LiftedOperation operation) {
    LLVMBuilderRef builder = lifter->builder;
    LLVMValueRef a = value_of(lifter, instruction->operands[0]);
    if (operation.form == FORM_CAST)
        return convert(lifter, operation.code, a, lift_type(lifter, instruction->type));
    LLVMValueRef b = value_of(lifter, instruction->operands[1]);
    if (operation.form == FORM_INTEGER_COMPARISON)
        return LLVMBuildICmp(builder, operation.code, a, b, "");
    if (operation.form == FORM_FLOAT_COMPARISON)
        return LLVMBuildFCmp(builder, operation.code, a, b, "");
    if (operation.form == FORM_SHIFT)
        b = LLVMBuildIntCast2(builder, b, LLVMTypeOf(a), false, "");
    return with_precision(lifter, LLVMBuildBinOp(builder, operation.code, a, b, ""));
}

// The remainder that has the divisor's sign.
static LLVMValueRef modulo(Lifter *lifter, LLVMValueRef a, LLVMValueRef b, bool is_float) {
    LLVMBuilderRef builder = lifter->builder;
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(a));
    LLVMValueRef rest = is_float ? LLVMBuildFRem(builder, a, b, "") : LLVMBuildSRem(builder, a, b, "");
    LLVMValueRef signs[2], operands[] = {rest, b};
    for (int i = 0; i < 2; i++)
        signs[i] = is_float ? LLVMBuildFCmp(builder, LLVMRealOLT, operands[i], zero, "")
                            : LLVMBuildICmp(builder, LLVMIntSLT, operands[i], zero, "");
    LLVMValueRef has_rest = is_float ? LLVMBuildFCmp(builder, LLVMRealONE, rest, zero, "")
                                     : LLVMBuildICmp(builder, LLVMIntNE, rest, zero, "");
    LLVMValueRef wraps = LLVMBuildAnd(builder, has_rest, LLVMBuildICmp(builder, LLVMIntNE, signs[0], signs[1], ""), "");
    return LLVMBuildSelect(builder, wraps, LLVMBuildBinOp(builder, is_float ? LLVMFAdd : LLVMAdd, rest, b, ""), rest,
                           "");
}

static bool is_pointer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static LLVMValueRef bitcast(Lifter *lifter, LLVMValueRef value, LLVMTypeRef type) {
    LLVMBuilderRef builder = lifter->builder;
    LLVMTypeRef address = LLVMIntPtrTypeInContext(lifter->ir->context, LLVMGetModuleDataLayout(lifter->ir->module));
    if (is_pointer(type) == is_pointer(LLVMTypeOf(value)))
        return is_pointer(type) ? LLVMBuildPointerCast(builder, value, type, "")
                                : LLVMBuildBitCast(builder, value, type, "");
    return is_pointer(type) ? LLVMBuildIntToPtr(builder, LLVMBuildBitCast(builder, value, address, ""), type, "")
                            : LLVMBuildBitCast(builder, LLVMBuildPtrToInt(builder, value, address, ""), type, "");
}

// The translator takes a pointer's type in place of a pointer.
static LLVMTypeRef pointee_type(Lifter *lifter, Id pointer) {
    const Instruction *definition = definition_of(lifter, pointer);
    return lift_type(lifter, (definition->type ? definition_of(lifter, definition->type) : definition)->operands[1]);
}

LLVMValueRef lift_arithmetic(Lifter *lifter, const Instruction *instruction) {
    if (instruction->opcode < COUNT_OF(operations) && operations[instruction->opcode].form)
        return lift_operation(lifter, instruction, operations[instruction->opcode]);
    LLVMBuilderRef builder = lifter->builder;
    const uint32_t *operands = instruction->operands;
    switch (instruction->opcode) {
    case SpvOpSNegate: return LLVMBuildNeg(builder, value_of(lifter, operands[0]), "");
    case SpvOpFNegate: return with_precision(lifter, LLVMBuildFNeg(builder, value_of(lifter, operands[0]), ""));
    case SpvOpNot:
    case SpvOpLogicalNot: return LLVMBuildNot(builder, value_of(lifter, operands[0]), "");
    case SpvOpSMod:
    case SpvOpFMod: {
        LLVMValueRef dividend = value_of(lifter, operands[0]);
        return modulo(lifter, dividend, value_of(lifter, operands[1]), instruction->opcode == SpvOpFMod);
    }
    case SpvOpBitcast: return bitcast(lifter, value_of(lifter, operands[0]), lift_type(lifter, instruction->type));
    case SpvOpSizeOf:
        return ir_integer(
            lift_type(lifter, instruction->type),
            LLVMABISizeOfType(LLVMGetModuleDataLayout(lifter->ir->module), pointee_type(lifter, operands[0])));
    case SpvOpPtrDiff: {
        LLVMValueRef end = value_of(lifter, operands[0]);
        LLVMValueRef distance =
            LLVMBuildPtrDiff2(builder, pointee_type(lifter, operands[0]), end, value_of(lifter, operands[1]), "");
        return LLVMBuildIntCast2(builder, distance, lift_type(lifter, instruction->type), true, "");
    }
    default: return NULL;
    }
}
