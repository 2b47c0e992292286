// What Microsoft's validator would refuse, since Kiln signs a container without it. This file keeps the rules about
// single instructions. The list says where every other rule is kept, under its name in DXC's DXIL.rst without the
// category; * stands for any letters. An [id] is the error that a shader gets for breaking the rule.
//
// Checked
//   Opcode, OpcodeInInvalidFunction, Oload, ExpDXILOpCodeRequiresExpSM, Incompatible* (but for the next two):
//     operations.c, by the table of operations [dxil-shader-model] [operation-in-stage] [no-derivatives]
//     [operation-type] [validator-too-old]
//   IncompatibleThreadGroupDim: stage/checks.c [quad-layout]
//   IncompatibleRequiresGroup, BarrierModeForNonCS, BarrierFlagInvalid, BarrierNonConstantFlagArgument,
//     BarrierRequiresNode: barriers.c [barrier-without-group] [not-in-direct3d]
//   TGSMUnsupported, MaxTGSMSizeOnEntry: shared_memory.c [shared-memory-stage] [shared-memory-size]
//   DeadLoop: loops.c [endless-loop]
//   NoRecursion, FunctionCall, DxilFnExtern, I8: flow.c and flags.c [not-in-direct3d]
//   NoReadingUninitialized, UndefinedValueForUAVStore, ResourceCoordinateMiss: undefined.c [uninitialized-*]. What it
//     lets through becomes zero there.
//   MinPrecisonBitCast: here [not-in-direct3d]
//   InBoundsAccess: here for a payload [payload-index]; finish.c moves any other constant index to the first element
//   CBufferOutOfBound, CBufferSize, StructBufAlignmentOutOfBound, ROVOnlyInPS, ResourceRangeOverlap, OpConstRange,
//     HandleNotFromCreateHandle, CreateHandleImmRangeID, ResourceMapToSingleEntry: resource/ [constant-buffer-index]
//     [constant-buffer-size] [element-size] [ordered-view-stage] [register-overlap]  [resource-index] [not-in-direct3d]
//   SamplerMode*, SampleCompType, ResourceKindForSampleC, TextureOffset: resource/ [sampler-comparison]
//     [sampled-element] [texel-offset-range]
//   ResourceClassForUAVStore, AtomicIntrinNonUAV, AtomicConst, AtomicOpNonGroupshared*: resource/ [read-only-buffer]
//   OnlyOneAllocConsume, AppendAndConsumeOnSameUAV, CoherenceNotOnAppendConsume: resource/ [dxil-shader-model]
//     [coherent-counter]
//   ReorderCoherentRequiresSM69: the HLSL front end [shader-model]
//   NoMultiDim, for an argument: library/functions.c [linked-parameter]
//   TextureType, ResourceInFnSig, RayQueryInFnSig: the HLSL front end [texel-size] [linked-parameter]
//   Semantic, SemaKindValid, CSNoSignatures, PSOutputSemantic, SignatureCompType: stage/elements.c [system-value-*]
//     [signature-type]
//   SemanticCompType, SemanticIndexMax, SemanticLen, SystemValueRows, NoSemanticOverlap, DuplicateSysValue,
//     Barycentrics*, IntegerInterpMode, PSMultipleDepthSemantic, PSConsistentInterp, PSCoverageAndInnerCoverage,
//     *TessFactorSizeMatchDomain, TessFactorForDomain, MultiStreamMustBePoint: stage/checks.c, stage/hlsl_variables.c
//   SignatureOutOfRange, ClipCull*, ViewIDNeedsSlot, Mesh?SigRowCount: stage/packing.c [signature-full]
//   ThreadGroupChannelRange, MaxTheadGroup, GS*Range, *ControlPointCountRange, StreamIndexRange, MeshShaderMax*,
//     MeshShader*Size, MeshTotalSigRowCount, AmplificationShaderPayloadSize: stage/checks.c [stage-limit]
//   ValidDomain, Tessellator*, GSValid*, *OutputPrimitiveMismatch: stage/properties.c [stage-property-missing]
//     [tessellator-primitive]
//   MaxTessFactor, WaveSize*: the HLSL front end for the values, and stage/properties.c for the shader model
//   UndefHitObject, MayReorderThreadUndef*, AllowOpacityMicromaps*, ParamMultiple: the HLSL front end
//   OperandRange, DomainLocationIdxOOB, UndefinedOutput, CompletePosition: stage/usage.c [signature-index]
//     [vertex-index] [domain-location] [output-unwritten]
//   EvalInterpolationMode, CannotPullPosition, AttributeAtVertexNoInterpolation: stage/access.c [evaluated-input]
//   *SetMeshOutputCounts, *DispatchMesh: stage/meshes.c [mesh-call]
//   RootSignatureIncompatible: container/root_signature.c [root-signature-mismatch]
//
// Kept by writing the same thing in another way
//   NoIndefinite*: here
//   NoIDivByZero, NoUDivByZero: module/fold.c gives Direct3D's result
//   MinPrecisionNotPrecise: operations.c leaves the mark out
//   ImmBiasForSampleB: resource/operands.c clamps it, as the device would
//   64bitRawBufferLoadStore, InvalidResourceCompType, InvalidTextureKindOnUAV: resource/ uses words and arrays
//   IsSpecialFloat: math.c tests a half as a float
//   NoPSOutputIdx: each target is an element of its own; as in DXC a matrix is an error [matrix-target]
//   BarrierModeNoMemory, BarrierModeUselessUGroup: barriers.c names exactly one scope, and some memory
//   Allowed, NoVector, NoMultiDim, NoPtrToPtr, Defined, IntWidth, ExtractValue, DxilStructUser*: locals.c and
//     the builder leave only scalars and flat arrays
//
// Cannot arise
//   Valid, Reducible: each instruction is built from the types of its operands, and the passes' control flow is
//     structured
//   The categories Container and Meta but as above, ProgramVersion, DxilVersion, Name, FnAttribute: Kiln writes the
//     parts and the metadata from the final code, and nothing of the source is copied into them unchecked
//   Signature* (overlap, order, width, indexing), InterpMode*, NoInterpMode, ConstantInterpMode, SemanticShould*,
//     PSTarget*, PatchConstantOnlyForHSDS, ZeroHSInputControlPointWithInput: stage/ gives out places and modes itself
//   OpConst, Operand, CallOload, IllegalDXILOp*, OpcodeReserved, ConstAlignForRawBuf, *FlagsAreConst, WriteMask*,
//     CoordinateCount*, Resource*TooMany, ResourceOffsetMiss, Mip*, OffsetOnUAVLoad, SampleIndexForLoad2DMS, Status,
//     CheckAccessFullyMapped, UndefResultForGetDimension, MultipleGetMeshPayload, SignatureOperationNotInEntry: the
//     lowering chooses these operands and calls, not the source
//   The other ResourceKindFor* and ResourceClassFor*, CBufferClass*, *Counter*, Invalid*, SampleCountOnlyOn2DMS,
//     StructBufAlignment, CBufferTemplate*, CBuffer*Offset*, CBufferElementOverflow: the types and layouts of the
//     source language allow nothing else
//   *BitCast but as above, NoGenericPtrAddrSpaceCast, FailToResloveTGSMPointer, ResourceUser: pointers.c follows each
//     pointer to its variable, so none is cast or chosen
//   Used*, NotUsedExternal, FnIsCalled, DxilNsReserved: what is not used is removed, and no name of the source's starts
//     with "dx."
//   ShaderReturnVoid, ShaderMissingArg, ExtraArgs, *Struct, FnFlattenParam, RayShader*, *SizeDeclared: library/ and
//     stage/ make each entry point's parameters and sizes themselves
//   HullPassThru*, OutputControlPointsTotalScalars: they hold only for a hull shader with no code, and Kiln writes some
//   TGSMRaceCond: the validator never reports it
//   The rules on nodes, linear algebra, ExplicitTGSMSizeOnEntry: Kiln has none of these
#include "dxil/shader.h"

#include <math.h>

// These operations may not be given a constant infinity, so they are worked out here.
static DxValue *without_infinity(DxValue *call) {
    DxOperation operation = dx_operation_of(call);
    bool is_derivative = operation >= DX_DERIV_COARSE_X && operation <= DX_DERIV_FINE_Y;
    if (operation != DX_ASIN && operation != DX_ACOS && operation != DX_LOG2 && !is_derivative)
        return NULL;
    DxValue *x = dx_operand(call, 1);
    double number = dx_is_number(x) ? dx_real_of(x) : 0;
    if (!isinf(number))
        return NULL;
    return operation == DX_LOG2 && number > 0 ? x : dx_real(x->type, NAN);
}

// A payload is the only struct in memory that has computed indices.
static void check_payload_address(Shader *shader, const DxValue *access) {
    const DxValue *address = dx_operand(access, access->opcode == OP_STORE);
    if (address->opcode != OP_ADDRESS)
        return;
    DxType *type = dx_operand(address, 0)->type->element;
    if (type->kind != TYPE_STRUCT)
        return;
    for (uint32_t i = 2; i < address->count; i++) {
        DxValue *index = dx_operand(address, i);
        uint64_t number = dx_is_number(index) ? index->bits : 0;
        if (number >= dx_part_count(type)) {
            dxil_error_at(shader, access, "an index leads out of an array in the payload [payload-index]");
            return;
        }
        type = dx_part_type(type, (uint32_t)number);
    }
}

DxValue *valid_form(Shader *shader, DxValue *instruction) {
    switch (instruction->opcode) {
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_COMPARE_EXCHANGE: check_payload_address(shader, instruction); return NULL;
    case OP_CALL: return without_infinity(instruction);
    case OP_BITCAST:
        if (shader->dx->has_min_precision && is_16_bit(instruction->type))
            dxil_error_at(shader, instruction,
                          "in Direct3D a number of minimum precision has no bits of its own [not-in-direct3d]");
        return NULL;
    default: return NULL;
    }
}
