#include "hlsl/intrinsics.h"

#include "ir/direct3d/resources.h"

#include <spirv/unified1/GLSL.std.450.h>

#define ROW(name_, signature_, scalars_, lowering_, ...)                                                               \
    {                                                                                                                  \
        .name = (name_), .signature = (signature_), .scalars = SCALARS_##scalars_, .lowering = LOWER_##lowering_,      \
        __VA_ARGS__                                                                                                    \
    }
#define BY_SCALAR(prefix, real, with_sign, without_sign)                                                               \
    .code = prefix##real, .signed_code = prefix##with_sign, .unsigned_code = prefix##without_sign
#define ALWAYS(opcode) .code = (opcode), .signed_code = (opcode), .unsigned_code = (opcode)
#define GLSL(name, signature, instruction) ROW(name, signature, FLOAT, GLSL, .code = GLSLstd450##instruction)
#define BUILT_IN(name, signature, built_in) ROW(name, signature, NONE, BUILT_IN, .code = SpvBuiltIn##built_in)
#define DERIVATIVE(name, opcode) ROW(name, "T T", FLOAT, DERIVATIVE, .code = SpvOp##opcode)
#define WAVE(name, signature, scalars, opcode)                                                                         \
    ROW(name, signature, scalars, WAVE, ALWAYS(SpvOpGroupNonUniform##opcode), .detail = NO_GROUP_OPERATION)
#define WAVE_MATH(name, signature, scalars, real, with_sign, without_sign, operation)                                  \
    ROW(name, signature, scalars, WAVE, BY_SCALAR(SpvOpGroupNonUniform, real, with_sign, without_sign),                \
        .detail = SpvGroupOperation##operation)
#define WAVE_BITS(name, signature, scalars, opcode, operation)                                                         \
    WAVE_MATH(name, signature, scalars, opcode, opcode, opcode, operation)
#define QUAD_SWAP(name, direction)                                                                                     \
    ROW(name, "T T", NUMBER, WAVE, ALWAYS(SpvOpGroupNonUniformQuadSwap), .detail = (direction))
// `signed_code` is 1 if the barrier also waits for the group.
#define BARRIER(name, memory)                                                                                          \
    ROW(name, "v", NONE, BARRIER, .code = (memory)),                                                                   \
        ROW(name "WithGroupSync", "v", NONE, BARRIER, .code = (memory), .signed_code = 1)
#define FACTORS(name, signature)                                                                                       \
    ROW(name "Avg", signature, NONE, TESSELLATION_FACTORS, ),                                                          \
        ROW(name "Min", signature, NONE, TESSELLATION_FACTORS, .code = GLSLstd450NMin),                                \
        ROW(name "Max", signature, NONE, TESSELLATION_FACTORS, .code = GLSLstd450NMax)
#define VK_FUNCTION .receivers = IN_VK, .only = FOR_VULKAN
// One of Direct3D's operations on rays, from shader model 6.`minor` on.
#define DIRECT3D_RAY(name, signature, operation, minor, where)                                                         \
    ROW(name, signature, NONE, DIRECT3D_RAY, .code = DX_##operation, .model = (minor), .only = FOR_DIRECT3D,           \
        .receivers = (where))
// Direct3D 9's functions may be called only where no entry point reaches.
#define LEGACY_SAMPLING(name, place)                                                                                   \
    ROW(name, "f4 s " place, NONE, UNSUPPORTED, ), ROW(name, "f4 s " place " " place " " place, NONE, UNSUPPORTED, ),  \
        ROW(name "grad", "f4 s " place " " place " " place, NONE, UNSUPPORTED, ),                                      \
        ROW(name "bias", "f4 s f4", NONE, UNSUPPORTED, ), ROW(name "lod", "f4 s f4", NONE, UNSUPPORTED, ),             \
        ROW(name "proj", "f4 s f4", NONE, UNSUPPORTED, )
#define DEVICE_MEMORY (SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsUniformMemoryMask)

// `at` is the word for the destination, and `original` that for its old value. `...` are further fields of the row.
#define ATOMIC(name, signature, with_sign, without_sign, ...)                                                          \
    ROW(name, signature, ATOMIC, ATOMIC, .signed_code = SpvOpAtomic##with_sign,                                        \
        .unsigned_code = SpvOpAtomic##without_sign, __VA_ARGS__)
// clang-format off
#define ATOMICS(suffix, at, original, ...) \
    ATOMIC("InterlockedAdd" suffix, "v " at " U | >" original, IAdd, IAdd, __VA_ARGS__), \
    ATOMIC("InterlockedAnd" suffix, "v " at " U | >" original, And, And, __VA_ARGS__), \
    ATOMIC("InterlockedOr" suffix, "v " at " U | >" original, Or, Or, __VA_ARGS__), \
    ATOMIC("InterlockedXor" suffix, "v " at " U | >" original, Xor, Xor, __VA_ARGS__), \
    ATOMIC("InterlockedMin" suffix, "v " at " I | >" original, SMin, UMin, __VA_ARGS__), \
    ATOMIC("InterlockedMax" suffix, "v " at " I | >" original, SMax, UMax, __VA_ARGS__), \
    ATOMIC("InterlockedCompareStore" suffix, "v " at " U U", CompareExchange, CompareExchange, __VA_ARGS__), \
    ATOMIC("InterlockedCompareExchange" suffix, "v " at " U U >" original, CompareExchange, CompareExchange, __VA_ARGS__), \
    ATOMIC("InterlockedExchange" suffix, "v " at " U >" original, Exchange, Exchange, __VA_ARGS__)
#define FLOAT_ATOMIC(name, signature, opcode, ...) \
    ROW(name, signature, SINGLE, ATOMIC, .code = SpvOpAtomic##opcode, __VA_ARGS__)
#define FLOAT_COMPARISONS(at, ...) \
    FLOAT_ATOMIC("InterlockedCompareStoreFloatBitwise", "v " at " f f", CompareExchange, __VA_ARGS__), \
    FLOAT_ATOMIC("InterlockedCompareExchangeFloatBitwise", "v " at " f f >f", CompareExchange, __VA_ARGS__)
// clang-format on

bool scalar_set_has(ScalarSet set, Scalar scalar) {
    const ScalarInfo *info = &scalar_info[scalar];
    bool is_exact = !info->is_inexact;
    bool is_exact_integer = is_exact && scalar_is_integer(scalar);
    if (scalar_is_literal(scalar) || scalar_is_packed(scalar))
        return false;
    switch (set) {
    case SCALARS_NUMBER: return scalar != SCALAR_BOOL;
    case SCALARS_FLOAT: return scalar_is_float(scalar) && scalar != SCALAR_DOUBLE;
    case SCALARS_ANY_FLOAT: return scalar_is_float(scalar);
    case SCALARS_INTEGER: return is_exact_integer;
    case SCALARS_PACKABLE: return is_exact_integer && info->bits <= 32;
    case SCALARS_UNSIGNED: return scalar == SCALAR_UINT || scalar == SCALAR_UINT64;
    case SCALARS_SIGNED_PACKABLE: return is_exact_integer && info->bits <= 32 && info->is_signed;
    case SCALARS_DOUBLE: return scalar == SCALAR_DOUBLE;
    case SCALARS_SINGLE: return scalar == SCALAR_FLOAT;
    case SCALARS_32_BIT: return info->rank == 32;
    case SCALARS_16_BIT: return is_exact && info->bits == 16;
    case SCALARS_ATOMIC: return is_exact_integer && info->bits >= 32;
    default: return true;
    }
}

uint32_t receivers_of(const Type *type) {
    const ObjectInfo *object = type->object;
    bool is_writable = object->register_class == 'u', is_multisampled = object->flags & OBJECT_MULTISAMPLED;
    switch (object->class) {
    case OBJECT_IMAGE:
        if (object->flags & OBJECT_FEEDBACK)
            return ON_FEEDBACK;
        if (object->form == SpvDimSubpassData)
            return is_multisampled ? ON_SUBPASS_MS : ON_SUBPASS;
        if (is_multisampled)
            return is_writable ? ON_RW_MULTISAMPLED : ON_MULTISAMPLED;
        if (is_writable || object->form == SpvDimBuffer)
            return is_writable && object->form == SpvDimBuffer ? ON_TEXEL_BUFFER : ON_TEXELS;
        return object->form == SpvDimCube ? ON_CUBE
               : object->form == SpvDim3D ? ON_VOLUME
               : object->form == SpvDim2D ? ON_TEXTURE | ON_TEXTURE_2D
                                          : ON_TEXTURE;
    case OBJECT_BYTE_BUFFER: return is_writable ? ON_BYTES | ON_RW_BYTES : ON_BYTES;
    case OBJECT_STRUCTURED_BUFFER: return is_writable ? ON_STRUCTURED | ON_RW_STRUCTURED : ON_STRUCTURED;
    case OBJECT_APPEND_BUFFER: return ON_APPEND;
    case OBJECT_CONSUME_BUFFER: return ON_CONSUME;
    case OBJECT_STREAM: return ON_STREAM;
    case OBJECT_RAY_QUERY: return ON_RAY_QUERY;
    case OBJECT_HIT_OBJECT: return ON_HIT_OBJECT;
    default: return ON_NOTHING;
    }
}

const Intrinsic intrinsic_functions[] = {
    ROW("abs", "T T", NUMBER, GLSL, .code = GLSLstd450FAbs, .signed_code = GLSLstd450SAbs),
    GLSL("acos", "T T", Acos),
    ROW("all", "b bT", NONE, ANY_ALL, .code = SpvOpAll),
    ROW("and", "bT bT bT", NONE, OPCODE, ALWAYS(SpvOpLogicalAnd)),
    ROW("any", "b bT", NONE, ANY_ALL, .code = SpvOpAny),
    ROW("asdouble", "dT uT uT", NONE, JOIN_DOUBLE, ),
    ROW("asfloat", "fT T", 32_BIT, BITCAST, ),
    ROW("asfloat16", "hT T", 16_BIT, BITCAST, ),
    GLSL("asin", "T T", Asin),
    ROW("asint", "iT T", 32_BIT, BITCAST, ),
    ROW("asint16", "wT T", 16_BIT, BITCAST, ),
    ROW("asuint", "uT T", 32_BIT, BITCAST, ),
    ROW("asuint", "v dT >uT >uT", NONE, SPLIT_DOUBLE, ),
    ROW("asuint16", "WT T", 16_BIT, BITCAST, ),
    GLSL("atan", "T T", Atan),
    GLSL("atan2", "T T T", Atan2),
    GLSL("ceil", "T T", Ceil),
    ROW("clamp", "T T T T", NUMBER, GLSL, BY_SCALAR(GLSLstd450, FClamp, SClamp, UClamp)),
    ROW("clip", "v fT", NONE, CLIP, ),
    GLSL("cos", "T T", Cos),
    GLSL("cosh", "T T", Cosh),
    ROW("countbits", "uT T", INTEGER, BITS, .code = SpvOpBitCount),
    GLSL("cross", "S3 S3 S3", Cross),
    DERIVATIVE("ddx", DPdx),
    DERIVATIVE("ddx_coarse", DPdxCoarse),
    DERIVATIVE("ddx_fine", DPdxFine),
    DERIVATIVE("ddy", DPdy),
    DERIVATIVE("ddy_coarse", DPdyCoarse),
    DERIVATIVE("ddy_fine", DPdyFine),
    GLSL("degrees", "T T", Degrees),
    ROW("determinant", NULL, FLOAT, DETERMINANT, ),
    GLSL("distance", "S V V", Distance),
    ROW("dot", "S V V", NUMBER, DOT, ),
    ROW("dot2add", "f h2 h2 f", NONE, DOT_HALVES, ),
    ROW("dot4add_i8packed", "i u u i", NONE, DOT_BYTES, ),
    ROW("dot4add_u8packed", "u u u u", NONE, DOT_BYTES, ),
    ROW("dst", "S4 S4 S4", NUMBER, DISTANCE_VECTOR, ),
    GLSL("exp", "T T", Exp),
    GLSL("exp2", "T T", Exp2),
    ROW("f16tof32", "fT uT", NONE, FROM_HALF, ),
    ROW("f32tof16", "uT fT", NONE, TO_HALF, ),
    GLSL("faceforward", "V V V V", FaceForward),
    ROW("firstbithigh", "uT T", INTEGER, FIRST_BIT, BY_SCALAR(GLSLstd450, Bad, FindSMsb, FindUMsb)),
    ROW("firstbitlow", "uT T", INTEGER, FIRST_BIT, ALWAYS(GLSLstd450FindILsb)),
    GLSL("floor", "T T", Floor),
    ROW("fma", "T T T T", DOUBLE, GLSL, .code = GLSLstd450Fma),
    ROW("fmod", "T T T", FLOAT, OPCODE, .code = SpvOpFRem),
    GLSL("frac", "T T", Fract),
    ROW("frexp", "fT fT >fT", NONE, FREXP, ),
    DERIVATIVE("fwidth", Fwidth),
    ROW("isfinite", "bT T", FLOAT, CLASSIFY, .code = SpvOpIsFinite),
    ROW("isinf", "bT T", FLOAT, CLASSIFY, .code = SpvOpIsInf),
    ROW("isnan", "bT T", FLOAT, CLASSIFY, .code = SpvOpIsNan),
    ROW("isnormal", "bT T", FLOAT, CLASSIFY, .code = SpvOpIsNormal),
    ROW("ldexp", "T T T", FLOAT, LDEXP, ),
    GLSL("length", "S V", Length),
    GLSL("lerp", "T T T T", FMix),
    ROW("lit", "S4 S S S", FLOAT, LIT, ),
    GLSL("log", "T T", Log),
    ROW("log10", "T T", FLOAT, LOG10, ),
    GLSL("log2", "T T", Log2),
    ROW("mad", "T T T T", NUMBER, MAD, ),
    ROW("max", "T T T", NUMBER, MIN_MAX, BY_SCALAR(GLSLstd450, NMax, SMax, UMax), .detail = GLSLstd450FMax),
    ROW("min", "T T T", NUMBER, MIN_MAX, BY_SCALAR(GLSLstd450, NMin, SMin, UMin), .detail = GLSLstd450FMin),
    ROW("modf", "T T >T", FLOAT, MODF, ),
    ROW("msad4", "u4 u u2 u4", NONE, MASKED_DIFFERENCES, ),
    ROW("mul", NULL, NUMBER, MUL, ),
    GLSL("normalize", "V V", Normalize),
    ROW("or", "bT bT bT", NONE, OPCODE, ALWAYS(SpvOpLogicalOr)),
    ROW("pack_clamp_s8", "n S4", SIGNED_PACKABLE, PACK, .code = 1, .signed_code = 1),
    ROW("pack_clamp_u8", "N S4", SIGNED_PACKABLE, PACK, .code = 1),
    ROW("pack_s8", "n S4", PACKABLE, PACK, ),
    ROW("pack_u8", "N S4", PACKABLE, PACK, ),
    GLSL("pow", "T T T", Pow),
    ROW("printf", "v \" ...", NONE, PRINT, .only = FOR_VULKAN),
    GLSL("radians", "T T", Radians),
    ROW("rcp", "T T", ANY_FLOAT, RECIPROCAL, ),
    GLSL("reflect", "V V V", Reflect),
    GLSL("refract", "V V V S", Refract),
    ROW("reversebits", "T T", INTEGER, BITS, .code = SpvOpBitReverse),
    GLSL("round", "T T", RoundEven),
    GLSL("rsqrt", "T T", InverseSqrt),
    ROW("saturate", "T T", ANY_FLOAT, SATURATE, ),
    ROW("select", "T bT T T", ANY, SELECT, ),
    ROW("select", "z b z z", NONE, SELECT, ),
    ROW("sign", "iT T", NUMBER, SIGN, ),
    GLSL("sin", "T T", Sin),
    ROW("sincos", "v T >T >T", FLOAT, SINCOS, ),
    GLSL("sinh", "T T", Sinh),
    GLSL("smoothstep", "T T T T", SmoothStep),
    GLSL("sqrt", "T T", Sqrt),
    GLSL("step", "T T T", Step),
    GLSL("tan", "T T", Tan),
    GLSL("tanh", "T T", Tanh),
    ROW("transpose", NULL, ANY, TRANSPOSE, ),
    GLSL("trunc", "T T", Trunc),
    ROW("unpack_s8s16", "w4 u", NONE, UNPACK, ),
    ROW("unpack_s8s32", "i4 u", NONE, UNPACK, ),
    ROW("unpack_u8u16", "W4 u", NONE, UNPACK, ),
    ROW("unpack_u8u32", "u4 u", NONE, UNPACK, ),
    ROW("AddUint64", "uV uV uV", NONE, ADD_UINT64, ),
    ROW("D3DCOLORtoUBYTE4", "i4 f4", NONE, COLOR_TO_BYTES, ),
    ROW("NonUniformResourceIndex", "T T", ANY, NON_UNIFORM, ),
    ROW("CheckAccessFullyMapped", "b k", NONE, INSTRUCTION, .code = SpvOpImageSparseTexelsResident),
    ROW("IsHelperLane", "b", NONE, INSTRUCTION, .code = SpvOpIsHelperInvocationEXT),
    ROW("EvaluateAttributeAtSample", "T T u", NUMBER, INTERPOLATE, .code = GLSLstd450InterpolateAtSample),
    ROW("EvaluateAttributeCentroid", "T T", NUMBER, INTERPOLATE, .code = GLSLstd450InterpolateAtCentroid),
    ROW("EvaluateAttributeSnapped", "T T i2", NUMBER, INTERPOLATE, .code = GLSLstd450InterpolateAtOffset),
    ROW("GetAttributeAtVertex", "T T u", NUMBER, INTERPOLATE, ),

    BARRIER("AllMemoryBarrier", DEVICE_MEMORY | SpvMemorySemanticsWorkgroupMemoryMask),
    BARRIER("DeviceMemoryBarrier", DEVICE_MEMORY),
    BARRIER("GroupMemoryBarrier", SpvMemorySemanticsWorkgroupMemoryMask),
    ROW("Barrier", "v u u", NONE, FLAGGED_BARRIER, .model = 8),
    ROW("Barrier", "v B u", NONE, FLAGGED_BARRIER, .model = 8),
    ATOMICS("", "&S", "I", ),
    FLOAT_ATOMIC("InterlockedExchange", "v &S f >f", Exchange, ),
    FLOAT_COMPARISONS("&S", .only = FOR_DIRECT3D),

    BUILT_IN("WaveGetLaneCount", "u", SubgroupSize),
    BUILT_IN("WaveGetLaneIndex", "u", SubgroupLocalInvocationId),
    ROW("GetGroupWaveCount", "u", NONE, BUILT_IN, .code = SpvBuiltInNumSubgroups, .detail = DX_GROUP_WAVE_COUNT,
        .model = 10),
    ROW("GetGroupWaveIndex", "u", NONE, BUILT_IN, .code = SpvBuiltInSubgroupId, .detail = DX_GROUP_WAVE_INDEX,
        .model = 10),
    WAVE("WaveIsFirstLane", "b", NONE, Elect),
    WAVE("WaveActiveAnyTrue", "b b", NONE, Any),
    WAVE("WaveActiveAllTrue", "b b", NONE, All),
    WAVE("WaveActiveBallot", "u4 b", NONE, Ballot),
    WAVE("WaveReadLaneAt", "T T u", ANY, Shuffle),
    WAVE("WaveReadLaneFirst", "T T", ANY, BroadcastFirst),
    WAVE("QuadReadLaneAt", "T T u", NUMBER, QuadBroadcast),
    ROW("WaveActiveAllEqual", "bT T", ANY, WAVE_ALL_EQUAL, ),
    ROW("WaveActiveCountBits", "u b", NONE, WAVE_COUNT_BITS, .detail = SpvGroupOperationReduce),
    ROW("WavePrefixCountBits", "u b", NONE, WAVE_COUNT_BITS, .detail = SpvGroupOperationExclusiveScan),
    ROW("WaveMultiPrefixCountBits", "u b u4", NONE, WAVE_COUNT_BITS, .detail = SpvGroupOperationExclusiveScan),
    ROW("WaveMatch", "u4 T", NUMBER, WAVE_MATCH, ),
    WAVE_MATH("WaveActiveSum", "T T", NUMBER, FAdd, IAdd, IAdd, Reduce),
    WAVE_MATH("WaveActiveProduct", "T T", NUMBER, FMul, IMul, IMul, Reduce),
    WAVE_MATH("WaveActiveMin", "T T", NUMBER, FMin, SMin, UMin, Reduce),
    WAVE_MATH("WaveActiveMax", "T T", NUMBER, FMax, SMax, UMax, Reduce),
    WAVE_BITS("WaveActiveBitAnd", "T T", UNSIGNED, BitwiseAnd, Reduce),
    WAVE_BITS("WaveActiveBitOr", "T T", UNSIGNED, BitwiseOr, Reduce),
    WAVE_BITS("WaveActiveBitXor", "T T", UNSIGNED, BitwiseXor, Reduce),
    WAVE_MATH("WavePrefixSum", "T T", NUMBER, FAdd, IAdd, IAdd, ExclusiveScan),
    WAVE_MATH("WavePrefixProduct", "T T", NUMBER, FMul, IMul, IMul, ExclusiveScan),
    WAVE_MATH("WaveMultiPrefixSum", "T T u4", NUMBER, FAdd, IAdd, IAdd, PartitionedExclusiveScanNV),
    WAVE_MATH("WaveMultiPrefixProduct", "T T u4", NUMBER, FMul, IMul, IMul, PartitionedExclusiveScanNV),
    WAVE_BITS("WaveMultiPrefixBitAnd", "T T u4", INTEGER, BitwiseAnd, PartitionedExclusiveScanNV),
    WAVE_BITS("WaveMultiPrefixBitOr", "T T u4", INTEGER, BitwiseOr, PartitionedExclusiveScanNV),
    WAVE_BITS("WaveMultiPrefixBitXor", "T T u4", INTEGER, BitwiseXor, PartitionedExclusiveScanNV),
    QUAD_SWAP("QuadReadAcrossX", 0),
    QUAD_SWAP("QuadReadAcrossY", 1),
    QUAD_SWAP("QuadReadAcrossDiagonal", 2),
    ROW("QuadAny", "b b", NONE, QUAD_VOTE, .code = TOKEN_OR),
    ROW("QuadAll", "b b", NONE, QUAD_VOTE, .code = TOKEN_AND),

    ROW("SetMeshOutputCounts", "v u u", NONE, INSTRUCTION, .code = SpvOpSetMeshOutputsEXT),
    ROW("DispatchMesh", "v u u u &P", NONE, DISPATCH_MESH, ),
    ROW("TraceRay", "v A u u u u u R &P", NONE, TRACE_RAY, ),
    ROW("CallShader", "v u &P", NONE, CALL_SHADER, ),
    ROW("ReportHit", "b f u P", NONE, REPORT_HIT, ),
    ROW("IgnoreHit", "v", NONE, TERMINATOR, .code = SpvOpIgnoreIntersectionKHR),
    ROW("AcceptHitAndEndSearch", "v", NONE, TERMINATOR, .code = SpvOpTerminateRayKHR),
    BUILT_IN("DispatchRaysIndex", "u3", LaunchIdKHR),
    BUILT_IN("DispatchRaysDimensions", "u3", LaunchSizeKHR),
    BUILT_IN("WorldRayOrigin", "f3", WorldRayOriginKHR),
    BUILT_IN("WorldRayDirection", "f3", WorldRayDirectionKHR),
    BUILT_IN("ObjectRayOrigin", "f3", ObjectRayOriginKHR),
    BUILT_IN("ObjectRayDirection", "f3", ObjectRayDirectionKHR),
    BUILT_IN("RayTMin", "f", RayTminKHR),
    BUILT_IN("RayTCurrent", "f", RayTmaxKHR),
    BUILT_IN("RayFlags", "u", IncomingRayFlagsKHR),
    BUILT_IN("PrimitiveIndex", "u", PrimitiveId),
    BUILT_IN("InstanceID", "u", InstanceCustomIndexKHR),
    BUILT_IN("InstanceIndex", "u", InstanceId),
    BUILT_IN("GeometryIndex", "u", RayGeometryIndexKHR),
    BUILT_IN("HitKind", "u", HitKindKHR),
    BUILT_IN("ObjectToWorld", "f34", ObjectToWorldKHR),
    BUILT_IN("ObjectToWorld3x4", "f34", ObjectToWorldKHR),
    BUILT_IN("ObjectToWorld4x3", "f43", ObjectToWorldKHR),
    BUILT_IN("WorldToObject", "f34", WorldToObjectKHR),
    BUILT_IN("WorldToObject3x4", "f34", WorldToObjectKHR),
    BUILT_IN("WorldToObject4x3", "f43", WorldToObjectKHR),
    DIRECT3D_RAY("ClusterID", "u", CLUSTER_ID, 10, ON_NOTHING),
    DIRECT3D_RAY("TriangleObjectPositions", "Y", TRIANGLE_POSITIONS, 10, ON_NOTHING),
    DIRECT3D_RAY("MaybeReorderThread", "v H", MAYBE_REORDER_THREAD, 9, IN_DX),
    DIRECT3D_RAY("MaybeReorderThread", "v u u", MAYBE_REORDER_THREAD, 9, IN_DX),
    DIRECT3D_RAY("MaybeReorderThread", "v H u u", MAYBE_REORDER_THREAD, 9, IN_DX),

    ROW("ReadClock", "Q u", NONE, INSTRUCTION, .code = SpvOpReadClockKHR, VK_FUNCTION),
    ROW("RawBufferLoad", "X Q | u", NONE, LOAD_ADDRESS, VK_FUNCTION),
    ROW("RawBufferStore", "v Q X | u", NONE, STORE_ADDRESS, VK_FUNCTION),
    ROW("ext_execution_mode", "v u ...", NONE, EXECUTION_MODE, .code = SpvOpExecutionMode, VK_FUNCTION),
    ROW("ext_execution_mode_id", "v u ...", NONE, EXECUTION_MODE, .code = SpvOpExecutionModeId, VK_FUNCTION),
    ROW("static_pointer_cast", NULL, NONE, POINTER_CAST, .code = 1, VK_FUNCTION),
    ROW("reinterpret_pointer_cast", NULL, NONE, POINTER_CAST, VK_FUNCTION),

    ROW("DebugBreak", "v", NONE, DEBUG_BREAK, .model = 10),
    ROW("IsDebuggingEnabled", "b", NONE, DIRECT3D_QUERY, .code = DX_IS_DEBUGGING_ENABLED, .model = 10,
        .only = FOR_DIRECT3D, .receivers = IN_DX),
    LEGACY_SAMPLING("tex1D", "f1"),
    LEGACY_SAMPLING("tex2D", "f2"),
    LEGACY_SAMPLING("tex3D", "f3"),
    LEGACY_SAMPLING("texCUBE", "f3"),
    ROW("source_mark", "v", NONE, UNSUPPORTED, ),
    ROW("abort", "v", NONE, UNSUPPORTED, ),
    ROW("GetRenderTargetSampleCount", "u", NONE, DIRECT3D_QUERY, .code = DX_RENDER_TARGET_GET_SAMPLE_COUNT,
        .only = FOR_DIRECT3D),
    ROW("GetRenderTargetSamplePosition", "f2 i", NONE, DIRECT3D_QUERY, .code = DX_RENDER_TARGET_GET_SAMPLE_POSITION,
        .only = FOR_DIRECT3D),
    FACTORS("ProcessTriTessFactors", "v f3 f1 >f3 >f1 >f1"),
    FACTORS("ProcessQuadTessFactors", "v f4 f1 >f4 >f2 >f2"),
    FACTORS("Process2DQuadTessFactors", "v f4 f2 >f4 >f2 >f2"),
    ROW("ProcessIsolineTessFactors", "v f1 f1 >f1 >f1", NONE, TESSELLATION_FACTORS, ),
    {0},
};

#define METHOD(on, name, signature, lowering, ...) ROW(name, signature, NONE, lowering, .receivers = (on), __VA_ARGS__)
// A cube takes no offset, and a 3D texture has no comparison sampling.
#define SAMPLE(name, start, end, flags)                                                                                \
    METHOD(ON_TEXTURE | ((flags)&SAMPLE_COMPARE ? 0 : ON_VOLUME), name, start " | O " end, SAMPLE, .detail = (flags)), \
        METHOD(ON_CUBE, name, start " | " end, SAMPLE, .detail = (flags))
#define GATHER(name, start, ...)                                                                                       \
    METHOD(ON_TEXTURE_2D, name, start " | O >k", GATHER, __VA_ARGS__),                                                 \
        METHOD(ON_CUBE, name, start " | >k", GATHER, __VA_ARGS__)
// A gather that names its component may also have an offset for each texel.
#define COMPONENT_GATHER(name, start, ...)                                                                             \
    GATHER(name, start, __VA_ARGS__), METHOD(ON_TEXTURE_2D, name, start " O O O O | >k", GATHER, __VA_ARGS__)
// Vulkan compares only the red component.
#define GATHERS(suffix, component)                                                                                     \
    COMPONENT_GATHER("Gather" suffix, "G s C", .code = (component)),                                                   \
        COMPONENT_GATHER("GatherCmp" suffix, "G c C f", .code = (component), .detail = SAMPLE_COMPARE,                 \
                         .only = (component) ? FOR_DIRECT3D : FOR_BOTH)
#define LEVEL_OF_DETAIL(name, component)                                                                               \
    METHOD(ON_TEXTURE | ON_CUBE, name, "f z D", LEVEL_OF_DETAIL, .code = (component)),                                 \
        METHOD(ON_VOLUME, name, "f s D", LEVEL_OF_DETAIL, .code = (component))
#define ON_IMAGE (ON_TEXTURE | ON_VOLUME | ON_CUBE | ON_MULTISAMPLED | ON_RW_MULTISAMPLED | ON_TEXELS | ON_TEXEL_BUFFER)
#define QUERY(name, signature, opcode, intersection)                                                                   \
    METHOD(ON_RAY_QUERY, name, signature, RAY_QUERY, .code = SpvOpRayQuery##opcode##KHR, .detail = (intersection))
#define HIT_QUERIES(name, signature, opcode)                                                                           \
    QUERY("Candidate" name, signature, GetIntersection##opcode, 1),                                                    \
        QUERY("Committed" name, signature, GetIntersection##opcode, 2)
#define HIT_OBJECT(name, signature, operation) DIRECT3D_RAY(name, signature, HIT_OBJECT_##operation, 9, ON_HIT_OBJECT)
#define STATIC_HIT_OBJECT(name, signature, operation)                                                                  \
    DIRECT3D_RAY(name, signature, HIT_OBJECT_##operation, 9, IN_HIT_OBJECT)

const Intrinsic intrinsic_methods[] = {
    SAMPLE("Sample", "E s C", "f >k", 0),
    SAMPLE("SampleLevel", "E s C f", ">k", SAMPLE_LEVEL),
    SAMPLE("SampleBias", "E s C f", "f >k", SAMPLE_BIAS),
    SAMPLE("SampleGrad", "E s C D D", "f >k", SAMPLE_GRADIENT),
    SAMPLE("SampleCmp", "f c C f", "f >k", SAMPLE_COMPARE),
    SAMPLE("SampleCmpLevelZero", "f c C f", ">k", SAMPLE_COMPARE | SAMPLE_LEVEL_ZERO),
    SAMPLE("SampleCmpLevel", "f c C f f", ">k", SAMPLE_COMPARE | SAMPLE_LEVEL),
    SAMPLE("SampleCmpBias", "f c C f f", "f >k", SAMPLE_COMPARE | SAMPLE_BIAS),
    SAMPLE("SampleCmpGrad", "f c C f D D", "f >k", SAMPLE_COMPARE | SAMPLE_GRADIENT),
    METHOD(ON_TEXTURE | ON_VOLUME, "Load", "E M | O >k", LOAD_TEXEL, ),
    METHOD(ON_MULTISAMPLED, "Load", "E L i | O >k", LOAD_TEXEL, ),
    METHOD(ON_RW_MULTISAMPLED, "Load", "E L i | >k", LOAD_TEXEL, ),
    METHOD(ON_TEXELS, "Load", "E L | >k", LOAD_TEXEL, ),
    METHOD(ON_TEXEL_BUFFER, "Load", "E i | >k", LOAD_TEXEL, ),
    METHOD(ON_STRUCTURED, "Load", "E i | >k", LOAD_ELEMENT, ),
    METHOD(ON_BYTES, "Load", "X u | >k", LOAD_BYTES, ),
    METHOD(ON_BYTES, "Load2", "u2 u | >k", LOAD_BYTES, ),
    METHOD(ON_BYTES, "Load3", "u3 u | >k", LOAD_BYTES, ),
    METHOD(ON_BYTES, "Load4", "u4 u | >k", LOAD_BYTES, ),
    METHOD(ON_RW_BYTES, "Store", "v u X", STORE_BYTES, ),
    METHOD(ON_RW_BYTES, "Store2", "v u u2", STORE_BYTES, ),
    METHOD(ON_RW_BYTES, "Store3", "v u u3", STORE_BYTES, ),
    METHOD(ON_RW_BYTES, "Store4", "v u u4", STORE_BYTES, ),
    METHOD(ON_IMAGE, "GetDimensions", NULL, IMAGE_SIZE, ),
    METHOD(ON_BYTES, "GetDimensions", "v >k", BUFFER_SIZE, ),
    METHOD(ON_STRUCTURED | ON_APPEND | ON_CONSUME, "GetDimensions", "v >k >k", BUFFER_SIZE, ),
    GATHER("Gather", "G s C", ),
    GATHER("GatherCmp", "G c C f", .detail = SAMPLE_COMPARE),
    GATHERS("Red", 0),
    GATHERS("Green", 1),
    GATHERS("Blue", 2),
    GATHERS("Alpha", 3),
    METHOD(ON_TEXTURE_2D, "GatherRaw", "G s C | O >k", GATHER, .code = GATHER_RAW, .only = FOR_DIRECT3D),
    METHOD(ON_FEEDBACK, "WriteSamplerFeedback", "v * s C | f", FEEDBACK, .code = DX_WRITE_SAMPLER_FEEDBACK,
           .only = FOR_DIRECT3D),
    METHOD(ON_FEEDBACK, "WriteSamplerFeedbackBias", "v * s C f | f", FEEDBACK, .code = DX_WRITE_SAMPLER_FEEDBACK_BIAS,
           .only = FOR_DIRECT3D),
    METHOD(ON_FEEDBACK, "WriteSamplerFeedbackLevel", "v * s C f", FEEDBACK, .code = DX_WRITE_SAMPLER_FEEDBACK_LEVEL,
           .only = FOR_DIRECT3D),
    METHOD(ON_FEEDBACK, "WriteSamplerFeedbackGrad", "v * s C D D | f", FEEDBACK, .code = DX_WRITE_SAMPLER_FEEDBACK_GRAD,
           .only = FOR_DIRECT3D),
    LEVEL_OF_DETAIL("CalculateLevelOfDetail", 0),
    LEVEL_OF_DETAIL("CalculateLevelOfDetailUnclamped", 1),
    METHOD(ON_MULTISAMPLED | ON_RW_MULTISAMPLED, "GetSamplePosition", "f2 i", SAMPLE_POSITION,
           .code = DX_SAMPLE_POSITION),
    METHOD(ON_SUBPASS, "SubpassLoad", "E", SUBPASS_LOAD, .only = FOR_VULKAN),
    METHOD(ON_SUBPASS_MS, "SubpassLoad", "E i", SUBPASS_LOAD, .only = FOR_VULKAN),

    ATOMICS("", "u", "U", .detail = 32, .receivers = ON_RW_BYTES),
    ATOMICS("64", "u", "I", .detail = 64, .only = FOR_DIRECT3D, .receivers = ON_RW_BYTES),
    FLOAT_ATOMIC("InterlockedExchangeFloat", "v u f >f", Exchange, .receivers = ON_RW_BYTES),
    FLOAT_COMPARISONS("u", .receivers = ON_RW_BYTES),
    METHOD(ON_RW_STRUCTURED, "IncrementCounter", "u", COUNTER, .code = SpvOpAtomicIAdd),
    METHOD(ON_RW_STRUCTURED, "DecrementCounter", "u", COUNTER, .code = SpvOpAtomicISub),
    METHOD(ON_APPEND, "Append", "v E", APPEND, ),
    METHOD(ON_STREAM, "Append", "v E", EMIT_VERTEX, ),
    METHOD(ON_CONSUME, "Consume", "E", CONSUME, ),
    METHOD(ON_STREAM, "RestartStrip", "v", END_PRIMITIVE, ),

    METHOD(ON_RAY_QUERY, "TraceRayInline", "v A u u R", TRACE_INLINE, ),
    QUERY("Proceed", "b", Proceed, 0),
    QUERY("Abort", "v", Terminate, 0),
    QUERY("CommitNonOpaqueTriangleHit", "v", ConfirmIntersection, 0),
    QUERY("CommitProceduralPrimitiveHit", "v f", GenerateIntersection, 0),
    QUERY("RayFlags", "u", GetRayFlags, 0),
    QUERY("RayTMin", "f", GetRayTMin, 0),
    QUERY("WorldRayOrigin", "f3", GetWorldRayOrigin, 0),
    QUERY("WorldRayDirection", "f3", GetWorldRayDirection, 0),
    QUERY("CandidateProceduralPrimitiveNonOpaque", "b", GetIntersectionCandidateAABBOpaque, 0),
    QUERY("CandidateType", "u", GetIntersectionType, 1),
    QUERY("CommittedStatus", "u", GetIntersectionType, 2),
    QUERY("CandidateTriangleRayT", "f", GetIntersectionT, 1),
    QUERY("CommittedRayT", "f", GetIntersectionT, 2),
    HIT_QUERIES("ObjectToWorld3x4", "f34", ObjectToWorld),
    HIT_QUERIES("ObjectToWorld4x3", "f43", ObjectToWorld),
    HIT_QUERIES("WorldToObject3x4", "f34", WorldToObject),
    HIT_QUERIES("WorldToObject4x3", "f43", WorldToObject),
    HIT_QUERIES("TriangleFrontFace", "b", FrontFace),
    HIT_QUERIES("TriangleBarycentrics", "f2", Barycentrics),
    HIT_QUERIES("InstanceIndex", "u", InstanceId),
    HIT_QUERIES("InstanceID", "u", InstanceCustomIndex),
    HIT_QUERIES("GeometryIndex", "u", GeometryIndex),
    HIT_QUERIES("PrimitiveIndex", "u", PrimitiveIndex),
    HIT_QUERIES("ObjectRayOrigin", "f3", ObjectRayOrigin),
    HIT_QUERIES("ObjectRayDirection", "f3", ObjectRayDirection),
    HIT_QUERIES("InstanceContributionToHitGroupIndex", "u", InstanceShaderBindingTableRecordOffset),
    DIRECT3D_RAY("CandidateClusterID", "u", QUERY_CANDIDATE_CLUSTER_ID, 10, ON_RAY_QUERY),
    DIRECT3D_RAY("CommittedClusterID", "u", QUERY_COMMITTED_CLUSTER_ID, 10, ON_RAY_QUERY),
    DIRECT3D_RAY("CandidateTriangleObjectPositions", "Y", QUERY_CANDIDATE_TRIANGLE_POSITIONS, 10, ON_RAY_QUERY),
    DIRECT3D_RAY("CommittedTriangleObjectPositions", "Y", QUERY_COMMITTED_TRIANGLE_POSITIONS, 10, ON_RAY_QUERY),

    STATIC_HIT_OBJECT("MakeNop", "H", MAKE_NOP),
    STATIC_HIT_OBJECT("MakeMiss", "H u u R", MAKE_MISS),
    STATIC_HIT_OBJECT("FromRayQuery", "H &q", FROM_QUERY),
    STATIC_HIT_OBJECT("FromRayQuery", "H &q u P", FROM_QUERY_WITH_ATTRIBUTES),
    STATIC_HIT_OBJECT("TraceRay", "H A u u u u u R &P", TRACE_RAY),
    STATIC_HIT_OBJECT("Invoke", "v H &P", INVOKE),
    HIT_OBJECT("IsMiss", "b", IS_MISS),
    HIT_OBJECT("IsHit", "b", IS_HIT),
    HIT_OBJECT("IsNop", "b", IS_NOP),
    HIT_OBJECT("GetRayFlags", "u", RAY_FLAGS),
    HIT_OBJECT("GetRayTMin", "f", RAY_TMIN),
    HIT_OBJECT("GetRayTCurrent", "f", RAY_TCURRENT),
    HIT_OBJECT("GetWorldRayOrigin", "f3", WORLD_RAY_ORIGIN),
    HIT_OBJECT("GetWorldRayDirection", "f3", WORLD_RAY_DIRECTION),
    HIT_OBJECT("GetObjectRayOrigin", "f3", OBJECT_RAY_ORIGIN),
    HIT_OBJECT("GetObjectRayDirection", "f3", OBJECT_RAY_DIRECTION),
    HIT_OBJECT("GetObjectToWorld3x4", "f34", OBJECT_TO_WORLD),
    HIT_OBJECT("GetObjectToWorld4x3", "f43", OBJECT_TO_WORLD),
    HIT_OBJECT("GetWorldToObject3x4", "f34", WORLD_TO_OBJECT),
    HIT_OBJECT("GetWorldToObject4x3", "f43", WORLD_TO_OBJECT),
    HIT_OBJECT("GetGeometryIndex", "u", GEOMETRY_INDEX),
    HIT_OBJECT("GetInstanceIndex", "u", INSTANCE_INDEX),
    HIT_OBJECT("GetInstanceID", "u", INSTANCE_ID),
    HIT_OBJECT("GetPrimitiveIndex", "u", PRIMITIVE_INDEX),
    HIT_OBJECT("GetHitKind", "u", HIT_KIND),
    HIT_OBJECT("GetShaderTableIndex", "u", SHADER_TABLE_INDEX),
    HIT_OBJECT("SetShaderTableIndex", "v u", SET_SHADER_TABLE_INDEX),
    HIT_OBJECT("LoadLocalRootTableConstant", "u u", LOAD_ROOT_CONSTANT),
    HIT_OBJECT("GetAttributes", "v >P", ATTRIBUTES),
    DIRECT3D_RAY("GetClusterID", "u", HIT_OBJECT_CLUSTER_ID, 10, ON_HIT_OBJECT),
    DIRECT3D_RAY("TriangleObjectPositions", "Y", HIT_OBJECT_TRIANGLE_POSITIONS, 10, ON_HIT_OBJECT),
    {0},
};
