// A shader's operations that LLVM has intrinsics for.
#include "llvm/lift/lifter.h"

#include <spirv/unified1/GLSL.std.450.h>

typedef enum Overload {
    OVERLOAD_OPERAND,
    OVERLOAD_VECTOR /* the same, but it takes no scalars */,
    OVERLOAD_RESULT,
    OVERLOAD_NONE
} Overload;

typedef struct LlvmIntrinsic {
    uint16_t number; // of the instruction
    uint8_t overload;
    const char *name;
} LlvmIntrinsic;

// clang-format off
#define GLSL(name, intrinsic) {GLSLstd450##name, OVERLOAD_OPERAND, "llvm." intrinsic}
static const LlvmIntrinsic glsl_intrinsics[] = {
    GLSL(Round, "round"), GLSL(RoundEven, "roundeven"), GLSL(Trunc, "trunc"), GLSL(FAbs, "fabs"), GLSL(Floor, "floor"),
    GLSL(Ceil, "ceil"), GLSL(Fract, "spv.frac"), GLSL(Radians, "spv.radians"), GLSL(Degrees, "spv.degrees"),
    GLSL(Sin, "sin"), GLSL(Cos, "cos"), GLSL(Tan, "tan"), GLSL(Asin, "asin"), GLSL(Acos, "acos"), GLSL(Atan, "atan"),
    GLSL(Sinh, "sinh"), GLSL(Cosh, "cosh"), GLSL(Tanh, "tanh"), GLSL(Atan2, "atan2"), GLSL(Pow, "pow"), GLSL(Exp, "exp"),
    GLSL(Log, "log"), GLSL(Exp2, "exp2"), GLSL(Log2, "log2"), GLSL(Sqrt, "sqrt"), GLSL(InverseSqrt, "spv.rsqrt"),
    GLSL(FMin, "minnum"), GLSL(NMin, "minnum"), GLSL(UMin, "umin"), GLSL(SMin, "smin"),
    GLSL(FMax, "maxnum"), GLSL(NMax, "maxnum"), GLSL(UMax, "umax"), GLSL(SMax, "smax"),
    GLSL(FClamp, "spv.nclamp"), GLSL(NClamp, "spv.nclamp"), GLSL(UClamp, "spv.uclamp"), GLSL(SClamp, "spv.sclamp"),
    GLSL(FMix, "spv.lerp"), GLSL(Step, "spv.step"), GLSL(SmoothStep, "spv.smoothstep"), GLSL(Fma, "fma"),
    GLSL(Cross, "spv.cross"), GLSL(Normalize, "spv.normalize"), GLSL(FaceForward, "spv.faceforward"),
    GLSL(Reflect, "spv.reflect"), GLSL(FindILsb, "spv.firstbitlow"), GLSL(FindUMsb, "spv.firstbituhigh"),
    GLSL(FindSMsb, "spv.firstbitshigh"),
    {GLSLstd450Length, OVERLOAD_VECTOR, "llvm.spv.length"}, {GLSLstd450Distance, OVERLOAD_VECTOR, "llvm.spv.distance"},
    {GLSLstd450UnpackHalf2x16, OVERLOAD_RESULT, "llvm.spv.unpackhalf2x16"},
    {0},
};

#define CORE(name, intrinsic) {SpvOp##name, OVERLOAD_OPERAND, "llvm." intrinsic}
static const LlvmIntrinsic core_intrinsics[] = {
    CORE(Dot, "spv.fdot"), CORE(Any, "spv.any"), CORE(All, "spv.all"), CORE(IsNan, "spv.isnan"), CORE(IsInf, "spv.isinf"),
    CORE(BitReverse, "bitreverse"), CORE(BitCount, "ctpop"), CORE(DPdx, "spv.ddx"), CORE(DPdy, "spv.ddy"),
    CORE(DPdxFine, "spv.ddx.fine"), CORE(DPdyFine, "spv.ddy.fine"), CORE(DPdxCoarse, "spv.ddx.coarse"),
    CORE(DPdyCoarse, "spv.ddy.coarse"), CORE(Fwidth, "spv.fwidth"),
    {SpvOpDemoteToHelperInvocation, OVERLOAD_NONE, "llvm.spv.discard"},
    {0},
};

// These follow a scope.
static const LlvmIntrinsic wave_intrinsics[] = {
    {SpvOpGroupNonUniformElect, OVERLOAD_NONE, "llvm.spv.wave.is.first.lane"},
    {SpvOpGroupNonUniformAll, OVERLOAD_NONE, "llvm.spv.wave.all"},
    {SpvOpGroupNonUniformAny, OVERLOAD_NONE, "llvm.spv.wave.any"},
    {SpvOpGroupNonUniformBallot, OVERLOAD_NONE, "llvm.spv.wave.ballot"},
    CORE(GroupNonUniformShuffle, "spv.wave.readlane"),
    {0},
};

// These follow a scope and a group operation.
static const LlvmIntrinsic wave_reductions[] = {
    CORE(GroupNonUniformIAdd, "spv.wave.reduce.sum"), CORE(GroupNonUniformFAdd, "spv.wave.reduce.sum"),
    CORE(GroupNonUniformSMin, "spv.wave.reduce.min"), CORE(GroupNonUniformFMin, "spv.wave.reduce.min"),
    CORE(GroupNonUniformSMax, "spv.wave.reduce.max"), CORE(GroupNonUniformFMax, "spv.wave.reduce.max"),
    CORE(GroupNonUniformUMin, "spv.wave.reduce.umin"), CORE(GroupNonUniformUMax, "spv.wave.reduce.umax"),
    {0},
};
// clang-format on

static const LlvmIntrinsic *find(const LlvmIntrinsic *table, uint32_t number) {
    while (table->name && table->number != number)
        table++;
    return table->name ? table : NULL;
}

static LLVMValueRef call_with_operands(Lifter *lifter, const Instruction *instruction, const LlvmIntrinsic *intrinsic,
                                       uint32_t first) {
    if (!intrinsic || (intrinsic->overload == OVERLOAD_VECTOR &&
                       type_definition_of(lifter, instruction->operands[first])->opcode != SpvOpTypeVector))
        return NULL;
    Values arguments = {0};
    for (uint32_t i = first; i < instruction->operand_count; i++)
        ARRAY_PUSH(lifter->arena, arguments, value_of(lifter, instruction->operands[i]));
    LLVMTypeRef overload = intrinsic->overload == OVERLOAD_RESULT ? lift_type(lifter, instruction->type)
                           : intrinsic->overload == OVERLOAD_NONE || !arguments.count ? NULL
                                                                                      : LLVMTypeOf(arguments.items[0]);
    LLVMValueRef result = with_precision(
        lifter, call_llvm_intrinsic(lifter, intrinsic->name, overload, arguments.items, arguments.count));
    // A count of bits need not be as wide as what it counts.
    return instruction->opcode == SpvOpBitCount
               ? LLVMBuildIntCast2(lifter->builder, result, lift_type(lifter, instruction->type), false, "")
               : result;
}

// Modf and Frexp give their second result through a pointer; their twins give a struct.
static LLVMValueRef split_through_pointer(Lifter *lifter, const Instruction *instruction, const char *twin) {
    LiftedPlace second = place_of(lifter, instruction->operands[3]);
    LLVMTypeRef parts[] = {lift_type(lifter, instruction->type), lift_type(lifter, second.type)};
    CallArgument value = {.value = value_of(lifter, instruction->operands[2]), .type = instruction->type};
    LLVMValueRef both = call_builtin(lifter, twin, LLVMStructTypeInContext(lifter->ir->context, parts, 2, false),
                                     (LiftedArguments){&value, 1, 1}, true);
    store_to(lifter, second, ir_extract(lifter->ir, both, 1));
    return ir_extract(lifter->ir, both, 0);
}

static LLVMValueRef lift_glsl(Lifter *lifter, const Instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    switch (operands[1]) {
    case GLSLstd450Determinant: return matrix_determinant(lifter, value_of(lifter, operands[2]));
    case GLSLstd450MatrixInverse: return matrix_inverse(lifter, value_of(lifter, operands[2]));
    case GLSLstd450Modf: return split_through_pointer(lifter, instruction, CALL_PREFIX GLSL_CALL_PREFIX "ModfStruct");
    case GLSLstd450Frexp: return split_through_pointer(lifter, instruction, CALL_PREFIX GLSL_CALL_PREFIX "FrexpStruct");
    case GLSLstd450SAbs:
        return call_llvm_intrinsic(
            lifter, "llvm.abs", lift_type(lifter, instruction->type),
            VALUES(value_of(lifter, operands[2]), ir_integer(LLVMInt1TypeInContext(lifter->ir->context), 0)));
    case GLSLstd450Refract: {
        LLVMValueRef values[3];
        for (int i = 0; i < 3; i++)
            values[i] = value_of(lifter, operands[2 + i]);
        LLVMTypeRef overloads[] = {LLVMTypeOf(values[0]), LLVMTypeOf(values[2])};
        return with_precision(
            lifter, ir_call(lifter->ir, ir_intrinsic(lifter->ir, "llvm.spv.refract", overloads, 2), values, 3));
    }
    default: return call_with_operands(lifter, instruction, find(glsl_intrinsics, operands[1]), 2);
    }
}

static LLVMValueRef access_texel_buffer(Lifter *lifter, const Instruction *instruction) {
    bool writes = instruction->opcode == SpvOpImageWrite;
    const uint32_t *operands = instruction->operands;
    if (type_definition_of(lifter, operands[0])->operands[1] != SpvDimBuffer ||
        instruction->operand_count != 2 + writes ||
        (writes && type_definition_of(lifter, operands[2])->opcode != SpvOpTypeVector))
        return NULL;
    LLVMValueRef values[3];
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        values[i] = value_of(lifter, operands[i]);
    LLVMTypeRef overloads[] = {writes ? LLVMTypeOf(values[0]) : lift_type(lifter, instruction->type),
                               LLVMTypeOf(values[writes ? 2 : 0])};
    const char *name = writes ? "llvm.spv.resource.store.typedbuffer" : "llvm.spv.resource.load.typedbuffer";
    return ir_call(lifter->ir, ir_intrinsic(lifter->ir, name, overloads, 2), values, instruction->operand_count);
}

static bool has_value(Lifter *lifter, Id id, uint32_t number) {
    return value_of(lifter, id) == ir_number(lifter->ir, number);
}

static bool is_group_barrier(Lifter *lifter, const uint32_t *operands) {
    return has_value(lifter, operands[0], SpvScopeWorkgroup) && has_value(lifter, operands[1], SpvScopeWorkgroup) &&
           has_value(lifter, operands[2], SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask);
}

LLVMValueRef lift_intrinsic(Lifter *lifter, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    const uint32_t *operands = instruction->operands;
    if (lifter->is_kernel)
        return NULL;
    if (opcode == SpvOpExtInst)
        return text_equal(instruction_set_of(lifter, instruction), "GLSL.std.450") ? lift_glsl(lifter, instruction)
                                                                                   : NULL;
    if (opcode == SpvOpImageRead || opcode == SpvOpImageFetch || opcode == SpvOpImageWrite)
        return access_texel_buffer(lifter, instruction);
    if (opcode == SpvOpControlBarrier && is_group_barrier(lifter, operands))
        return call_llvm_intrinsic(lifter, "llvm.spv.group.memory.barrier.with.group.sync", NULL, NULL, 0);
    if (find(wave_intrinsics, opcode) && has_value(lifter, operands[0], SpvScopeSubgroup))
        return call_with_operands(lifter, instruction, find(wave_intrinsics, opcode), 1);
    if (find(wave_reductions, opcode) && has_value(lifter, operands[0], SpvScopeSubgroup) &&
        operands[1] == SpvGroupOperationReduce)
        return call_with_operands(lifter, instruction, find(wave_reductions, opcode), 2);
    return call_with_operands(lifter, instruction, find(core_intrinsics, opcode), 0);
}
