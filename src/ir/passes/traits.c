// What each instruction lets the passes do. One that is not named here has side effects.
#include "ir/passes/context.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    QUERY = TRAIT_REMOVABLE | TRAIT_PURE,
    COMPUTATION = QUERY | TRAIT_SPECULATABLE,
    ARITHMETIC = COMPUTATION | TRAIT_LANEWISE,
};

static uint32_t glsl_traits(uint32_t number) {
    switch (number) {
    case GLSLstd450Modf:
    case GLSLstd450Frexp: return 0;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset: return QUERY;
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse:
    case GLSLstd450ModfStruct:
    case GLSLstd450FrexpStruct: return COMPUTATION;
    default:
        if (number >= GLSLstd450Count)
            return QUERY;
        return number >= GLSLstd450PackSnorm4x8 && number <= GLSLstd450Refract ? COMPUTATION : ARITHMETIC;
    }
}

static uint32_t traits_by_range(uint32_t opcode) {
    if (is_between(opcode, SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual) ||
        is_between(opcode, SpvOpBitFieldInsert, SpvOpBitCount) ||
        is_between(opcode, SpvOpConvertFToU, SpvOpQuantizeToF16))
        return ARITHMETIC;
    if (is_between(opcode, SpvOpUGreaterThan, SpvOpSLessThanEqual) ||
        is_between(opcode, SpvOpShiftRightLogical, SpvOpShiftLeftLogical))
        return ARITHMETIC | TRAIT_SIGNLESS;
    if (is_between(opcode, SpvOpCompositeInsert, SpvOpTranspose) ||
        is_between(opcode, SpvOpMatrixTimesScalar, SpvOpSMulExtended) ||
        is_between(opcode, SpvOpSDot, SpvOpSUDotAccSat))
        return COMPUTATION;
    if (is_between(opcode, SpvOpDPdx, SpvOpFwidthCoarse))
        return QUERY | TRAIT_LANEWISE;
    // An index out of range and a divisor of zero are undefined behaviour.
    if (is_between(opcode, SpvOpVectorExtractDynamic, SpvOpVectorInsertDynamic) ||
        is_between(opcode, SpvOpSampledImage, SpvOpImageDrefGather) ||
        is_between(opcode, SpvOpImage, SpvOpImageQuerySamples) ||
        is_between(opcode, SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseTexelsResident) ||
        is_between(opcode, SpvOpUDiv, SpvOpSMod))
        return QUERY;
    // Their results depend on which invocations run them, or on a ray query's state.
    if (is_between(opcode, SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap) ||
        is_between(opcode, SpvOpRayQueryGetRayTMinKHR, SpvOpRayQueryGetIntersectionWorldToObjectKHR))
        return TRAIT_REMOVABLE;
    return 0;
}

uint32_t traits_of(const Passes *passes, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpExtInst: return instruction->operands[0] == passes->glsl ? glsl_traits(instruction->operands[1]) : 0;
    case SpvOpLoad: return has_mask_bit(instruction, 1, SpvMemoryAccessVolatileMask) ? 0 : TRAIT_REMOVABLE;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        return has_mask_bit(instruction, 2, SpvImageOperandsVolatileTexelMask) ? 0 : TRAIT_REMOVABLE;
    case SpvOpStore: return 0;
    case SpvOpPhi:
    case SpvOpIsHelperInvocationEXT:
    case SpvOpRayQueryGetIntersectionTypeKHR:
    case SpvOpGroupNonUniformPartitionNV: return TRAIT_REMOVABLE;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpArrayLength: return QUERY;
    case SpvOpCompositeExtract:
    case SpvOpCompositeConstruct:
    case SpvOpVectorShuffle:
    case SpvOpBitcast:
    case SpvOpCopyLogical:
    case SpvOpConvertUToPtr:
    case SpvOpConvertPtrToU:
    case SpvOpAny:
    case SpvOpAll: return COMPUTATION;
    case SpvOpFNegate:
    case SpvOpFSub:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod:
    case SpvOpVectorTimesScalar:
    case SpvOpIsNan:
    case SpvOpIsInf:
    case SpvOpLogicalNot:
    case SpvOpSelect: return ARITHMETIC;
    case SpvOpFAdd:
    case SpvOpFMul:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
    case SpvOpLogicalOr:
    case SpvOpLogicalAnd: return ARITHMETIC | TRAIT_COMMUTATIVE;
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpISub:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF: return ARITHMETIC | TRAIT_SIGNLESS;
    case SpvOpIAdd:
    case SpvOpIMul:
    case SpvOpIEqual:
    case SpvOpINotEqual:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpBitwiseAnd: return ARITHMETIC | TRAIT_SIGNLESS | TRAIT_COMMUTATIVE;
    default: return traits_by_range(instruction->opcode);
    }
}

bool holds_resources(Passes *passes, Id type) {
    const Module *module = passes->module;
    if (!is_aggregate(module, type))
        return is_resource(module, type);
    IdFacts *note = note_of(passes, type);
    if (!note->knows_resources) {
        uint32_t count = opcode_of(module, type) == SpvOpTypeStruct ? member_count(module, type) : 1;
        for (uint32_t i = 0; i < count; i++)
            note->holds_resources |= holds_resources(passes, member_type(module, type, i));
        note->knows_resources = true;
    }
    return note->holds_resources;
}

bool takes_derivatives(const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageQueryLod: return true;
    default: return is_between(instruction->opcode, SpvOpDPdx, SpvOpFwidthCoarse);
    }
}

static bool is_coherent_or_volatile(const Module *module, Id id) {
    for (const Decoration *decoration = module_id(module, id)->decorations; decoration; decoration = decoration->next) {
        if (decoration->kind == SpvDecorationVolatile || decoration->kind == SpvDecorationCoherent)
            return true;
    }
    return false;
}

bool changes_by_itself(const Module *module, Id variable) {
    return is_coherent_or_volatile(module, variable) ||
           is_coherent_or_volatile(module, innermost_element(module, pointee_of(module, variable)));
}
