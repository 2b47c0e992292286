// Intrinsics as DXIL's operations, which take one lane at a time.
#include "dxil/shader.h"

typedef struct Operation {
    const char *intrinsic;
    const char *family;
    uint32_t number;
} Operation;

// clang-format off
static const Operation operations[] = {
    {"llvm.fabs", "unary", 6}, {"llvm.spv.saturate", "unary", 7}, {"llvm.cos", "unary", 12}, {"llvm.sin", "unary", 13},
    {"llvm.tan", "unary", 14}, {"llvm.acos", "unary", 15}, {"llvm.asin", "unary", 16}, {"llvm.atan", "unary", 17},
    {"llvm.cosh", "unary", 18}, {"llvm.sinh", "unary", 19}, {"llvm.tanh", "unary", 20}, {"llvm.exp2", "unary", 21},
    {"llvm.spv.frac", "unary", 22}, {"llvm.log2", "unary", 23}, {"llvm.sqrt", "unary", 24},
    {"llvm.spv.rsqrt", "unary", 25}, {"llvm.roundeven", "unary", 26}, {"llvm.round", "unary", 26},
    {"llvm.floor", "unary", 27}, {"llvm.ceil", "unary", 28}, {"llvm.trunc", "unary", 29},
    {"llvm.bitreverse", "unary", 30}, {"llvm.ctpop", "unaryBits", 31},
    {"llvm.maxnum", "binary", 35}, {"llvm.minnum", "binary", 36}, {"llvm.smax", "binary", 37},
    {"llvm.smin", "binary", 38}, {"llvm.umax", "binary", 39}, {"llvm.umin", "binary", 40},
    {"llvm.fma", "tertiary", 46},
    {"llvm.spv.thread.id", "threadId", 93}, {"llvm.spv.group.id", "groupId", 94},
    {"llvm.spv.thread.id.in.group", "threadIdInGroup", 95},
    {"llvm.spv.flattened.thread.id.in.group", "flattenedThreadIdInGroup", 96},
};
// clang-format on

const char *overload_suffix(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind ? ".f32" : ".i32";
}

LLVMValueRef call_operation(Ir *ir, const char *family, LLVMTypeRef overload, LLVMTypeRef result, Effect effect,
                            LLVMValueRef *arguments, uint32_t count) {
    // LLVM's "memory" attribute has two bits for each kind of memory, the lower of which is for reading.
    enum { READS_ALL_MEMORY = 0x555 };
    const char *name = text_format(ir->arena, "dx.op.%s%s", family, overload ? overload_suffix(overload) : "");
    LLVMValueRef function = ir_declare(ir, name, result, arguments, count);
    if (!LLVMGetFirstUse(function)) {
        ir_add_attribute(ir, function, "nounwind");
        ir_add_attribute(ir, function, "willreturn");
        if (effect != EFFECT_WRITES)
            LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                    ir_attribute(ir, "memory", effect == EFFECT_READS ? READS_ALL_MEMORY : 0));
    }
    return ir_call(ir, function, arguments, count);
}

// The validator wants these two to read, though within one shader their results never change.
Effect effect_of(LLVMValueRef operation) {
    const char *name = ir_name(operation);
    if (text_starts_with(name, "dx.op.createHandle") || text_starts_with(name, "dx.op.cbufferLoad"))
        return EFFECT_READS;
    LLVMAttributeRef memory = LLVMGetEnumAttributeAtIndex(operation, LLVMAttributeFunctionIndex,
                                                          LLVMGetEnumAttributeKindForName("memory", strlen("memory")));
    return !memory ? EFFECT_WRITES : LLVMGetEnumAttributeValue(memory) ? EFFECT_READS : EFFECT_NONE;
}

static const Operation *find_operation(const char *intrinsic) {
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (text_equal(operations[i].intrinsic, intrinsic))
            return &operations[i];
    return NULL;
}

static LLVMValueRef apply(Ir *ir, const char *intrinsic, const LLVMValueRef *operands, uint32_t count) {
    const Operation *operation = find_operation(intrinsic);
    LLVMValueRef arguments[4] = {ir_number(ir, operation->number)};
    for (uint32_t i = 0; i < count; i++)
        arguments[i + 1] = operands[i];
    LLVMTypeRef type = count ? LLVMTypeOf(operands[0]) : ir->i32;
    return call_operation(ir, operation->family, type, type, EFFECT_NONE, arguments, count + 1);
}

// With the precision of the call that it is part of.
static LLVMValueRef calculate(Ir *ir, LLVMValueRef call, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef result = LLVMBuildBinOp(ir->builder, opcode, a, b, "");
    if (LLVMIsAInstruction(result))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(call));
    return result;
}

// NULL if DXIL has no form for it here.
static LLVMValueRef lower_lane(Ir *ir, LLVMValueRef call, const char *name, const LLVMValueRef *x) {
    if (find_operation(name))
        return apply(ir, name, x, LLVMGetNumArgOperands(call));
    if (text_ends_with(name, "clamp")) {
        char kind = name[strlen("llvm.spv.")];
        LLVMValueRef raised = apply(ir, kind == 'n' ? "llvm.maxnum" : kind == 's' ? "llvm.smax" : "llvm.umax", x, 2);
        return apply(ir, kind == 'n' ? "llvm.minnum" : kind == 's' ? "llvm.smin" : "llvm.umin", VALUES(raised, x[2]));
    }
    if (text_equal(name, "llvm.abs"))
        return apply(ir, "llvm.smax", VALUES(x[0], LLVMBuildNeg(ir->builder, x[0], "")));
    if (text_equal(name, "llvm.spv.lerp"))
        return calculate(ir, call, LLVMFAdd, x[0],
                         calculate(ir, call, LLVMFMul, x[2], calculate(ir, call, LLVMFSub, x[1], x[0])));
    if (text_equal(name, "llvm.pow"))
        return apply(ir, "llvm.exp2", VALUES(calculate(ir, call, LLVMFMul, apply(ir, "llvm.log2", x, 1), x[1])));
    return NULL;
}

static LLVMValueRef lower_by_lane(Ir *ir, LLVMValueRef call, const char *name) {
    uint32_t lane_count = ir_part_count(LLVMTypeOf(call));
    LLVMValueRef lanes[4], operands[3] = {0};
    if (lane_count > COUNT_OF(lanes) || LLVMGetNumArgOperands(call) > COUNT_OF(operands) ||
        (!find_operation(name) && !LLVMGetNumArgOperands(call)))
        return NULL;
    for (uint32_t lane = 0; lane < MAX(lane_count, 1u); lane++) {
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
            LLVMValueRef operand = LLVMGetOperand(call, i);
            operands[i] = lane_count && ir_part_count(LLVMTypeOf(operand)) ? ir_extract(ir, operand, lane) : operand;
        }
        if (!(lanes[lane] = lower_lane(ir, call, name, operands)))
            return NULL;
    }
    return lane_count ? ir_compose(ir, LLVMTypeOf(call), lanes) : lanes[0];
}

static LLVMValueRef dot(Ir *ir, LLVMValueRef call, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef products = calculate(ir, call, LLVMFMul, a, b), sum = ir_extract(ir, products, 0);
    for (uint32_t lane = 1; lane < ir_part_count(LLVMTypeOf(a)); lane++)
        sum = calculate(ir, call, LLVMFAdd, sum, ir_extract(ir, products, lane));
    return sum;
}

static LLVMValueRef lower_intrinsic(Ir *ir, LLVMValueRef call) {
    const char *callee = ir_callee_name(call);
    const char *name = callee;
    if (LLVMIntrinsicIsOverloaded(LLVMGetIntrinsicID(LLVMGetCalledValue(call))))
        name = text_from_bytes(ir->arena, (Bytes){callee, (size_t)(strrchr(callee, '.') - callee)});
    if (text_equal(name, "llvm.spv.fdot"))
        return dot(ir, call, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
    if (text_equal(name, "llvm.spv.length"))
        return apply(ir, "llvm.sqrt", VALUES(dot(ir, call, LLVMGetOperand(call, 0), LLVMGetOperand(call, 0))));
    return lower_by_lane(ir, call, name);
}

static bool is_token(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMTokenTypeKind;
}

static LLVMValueRef lower(Ir *ir, LLVMValueRef instruction) {
    if (LLVMGetInstructionOpcode(instruction) == LLVMFNeg) {
        LLVMValueRef zero = LLVMBuildFNeg(ir->builder, LLVMConstNull(LLVMTypeOf(instruction)), "");
        return calculate(ir, instruction, LLVMFSub, zero, LLVMGetOperand(instruction, 0));
    }
    if (!LLVMIsACallInst(instruction) || is_token(instruction) ||
        text_starts_with(ir_callee_name(instruction), "dx.op."))
        return NULL;
    LLVMValueRef lowered = LLVMIsAIntrinsicInst(instruction) ? lower_intrinsic(ir, instruction) : NULL;
    if (!lowered)
        ir_refuse(ir, instruction, "DXIL for this operation");
    return lowered;
}

void lower_operations(Ir *ir) {
    Values instructions = ir_instructions(ir, NULL), tokens = {0};
    FOR_EACH(LLVMValueRef, item, instructions) {
        LLVMPositionBuilderBefore(ir->builder, *item);
        LLVMValueRef lowered = lower(ir, *item);
        if (lowered)
            ir_replace(*item, lowered);
        else if (is_token(*item))
            ARRAY_PUSH(ir->arena, tokens, *item);
    }
    // No operation that is lowered here depends on them.
    FOR_EACH(LLVMValueRef, token, tokens)
        ir_replace(*token, LLVMConstNull(LLVMTypeOf(*token)));
}
