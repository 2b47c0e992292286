// DXIL's operations, as ROW(NAME, number, family, signature, overloads, effect, shader model 6.N, stages).
//
// A signature is the result and then the parameters after the operation's number, a letter each:
//   v void    1 b i  integers of 1, 8 and 32 bits    h f  half and float    o  the overload    H  a handle
//   *  whatever is given    R C  what a resource and a constant buffer give, of the overload
//   D  dimensions    P  a sample's position    4  four words    2  the words of a double
//   X  a hit object    9  a vector of nine of the overload
// Overloads are h f d for floats, 1 w i l for integers of 1, 16, 32 and 64 bits, and * for a named struct.
#pragma once

// The operations of a preview are numbered from here. In DXIL their numbers start at the top bit.
enum { DX_PREVIEW = 320 };

// clang-format off
#define DIRECT3D_OPERATIONS(ROW) \
    ROW(LOAD_INPUT, 4, "loadInput", "oiibi", "hfwi", PURE, 0, IN_ALL) \
    ROW(STORE_OUTPUT, 5, "storeOutput", "viibo", "hfwi", WRITES, 0, IN_ALL) \
    ROW(FABS, 6, "unary", "oo", "hfd", PURE, 0, IN_ALL) \
    ROW(SATURATE, 7, "unary", "oo", "hfd", PURE, 0, IN_ALL) \
    ROW(IS_NAN, 8, "isSpecialFloat", "1o", "hf", PURE, 0, IN_ALL) \
    ROW(IS_INF, 9, "isSpecialFloat", "1o", "hf", PURE, 0, IN_ALL) \
    ROW(IS_FINITE, 10, "isSpecialFloat", "1o", "hf", PURE, 0, IN_ALL) \
    ROW(COS, 12, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(SIN, 13, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(TAN, 14, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(ACOS, 15, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(ASIN, 16, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(ATAN, 17, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(COSH, 18, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(SINH, 19, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(TANH, 20, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(EXP2, 21, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(FRACTION, 22, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(LOG2, 23, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(SQRT, 24, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(RSQRT, 25, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(ROUND_EVEN, 26, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(FLOOR, 27, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(CEILING, 28, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(TRUNCATE, 29, "unary", "oo", "hf", PURE, 0, IN_ALL) \
    ROW(REVERSE_BITS, 30, "unary", "oo", "wil", PURE, 0, IN_ALL) \
    ROW(COUNT_BITS, 31, "unaryBits", "io", "wil", PURE, 0, IN_ALL) \
    ROW(FIRST_BIT_LOW, 32, "unaryBits", "io", "wil", PURE, 0, IN_ALL) \
    ROW(FIRST_BIT_HIGH, 33, "unaryBits", "io", "wil", PURE, 0, IN_ALL) \
    ROW(FIRST_BIT_SIGNED_HIGH, 34, "unaryBits", "io", "wil", PURE, 0, IN_ALL) \
    ROW(FMAX, 35, "binary", "ooo", "hfd", PURE, 0, IN_ALL) \
    ROW(FMIN, 36, "binary", "ooo", "hfd", PURE, 0, IN_ALL) \
    ROW(IMAX, 37, "binary", "ooo", "wil", PURE, 0, IN_ALL) \
    ROW(IMIN, 38, "binary", "ooo", "wil", PURE, 0, IN_ALL) \
    ROW(UMAX, 39, "binary", "ooo", "wil", PURE, 0, IN_ALL) \
    ROW(UMIN, 40, "binary", "ooo", "wil", PURE, 0, IN_ALL) \
    ROW(FMAD, 46, "tertiary", "oooo", "hfd", PURE, 0, IN_ALL) \
    ROW(FMA, 47, "tertiary", "oooo", "d", PURE, 0, IN_ALL) \
    ROW(IMAD, 48, "tertiary", "oooo", "wil", PURE, 0, IN_ALL) \
    ROW(UMAD, 49, "tertiary", "oooo", "wil", PURE, 0, IN_ALL) \
    ROW(MSAD, 50, "tertiary", "oooo", "i", PURE, 0, IN_ALL) \
    ROW(DOT2, 54, "dot2", "ooooo", "hf", PURE, 0, IN_ALL) \
    ROW(DOT3, 55, "dot3", "ooooooo", "hf", PURE, 0, IN_ALL) \
    ROW(DOT4, 56, "dot4", "ooooooooo", "hf", PURE, 0, IN_ALL) \
    ROW(CREATE_HANDLE, 57, "createHandle", "Hbii1", "", READS_CONSTANTS, 0, IN_ALL) \
    ROW(CONSTANTS_LOAD, 59, "cbufferLoadLegacy", "CHi", "hfdwil", READS_CONSTANTS, 0, IN_ALL) \
    ROW(SAMPLE, 60, "sample", "RHHffffiiif", "hfwi", READS_CONSTANTS, 0, IN_QUADS) \
    ROW(SAMPLE_BIAS, 61, "sampleBias", "RHHffffiiiff", "hfwi", READS_CONSTANTS, 0, IN_QUADS) \
    ROW(SAMPLE_LEVEL, 62, "sampleLevel", "RHHffffiiif", "hfwi", READS_CONSTANTS, 0, IN_ALL) \
    ROW(SAMPLE_GRAD, 63, "sampleGrad", "RHHffffiiifffffff", "hfwi", READS_CONSTANTS, 0, IN_ALL) \
    ROW(SAMPLE_CMP, 64, "sampleCmp", "RHHffffiiiff", "hf", READS_CONSTANTS, 0, IN_QUADS) \
    ROW(SAMPLE_CMP_LEVEL_ZERO, 65, "sampleCmpLevelZero", "RHHffffiiif", "hf", READS_CONSTANTS, 0, IN_ALL) \
    ROW(TEXTURE_LOAD, 66, "textureLoad", "RHiiiiiii", "hfwi", READS, 0, IN_ALL) \
    ROW(TEXTURE_STORE, 67, "textureStore", "vHiiioooob", "hfwi", WRITES, 0, IN_ALL) \
    ROW(BUFFER_LOAD, 68, "bufferLoad", "RHii", "hfwi", READS, 0, IN_ALL) \
    ROW(BUFFER_STORE, 69, "bufferStore", "vHiioooob", "hfwi", WRITES, 0, IN_ALL) \
    ROW(BUFFER_UPDATE_COUNTER, 70, "bufferUpdateCounter", "iHb", "", WRITES, 0, IN_ALL) \
    ROW(CHECK_ACCESS_FULLY_MAPPED, 71, "checkAccessFullyMapped", "1o", "i", READS_CONSTANTS, 0, IN_ALL) \
    ROW(GET_DIMENSIONS, 72, "getDimensions", "DHi", "", READS_CONSTANTS, 0, IN_ALL) \
    ROW(TEXTURE_GATHER, 73, "textureGather", "RHHffffiii", "hfwi", READS_CONSTANTS, 0, IN_ALL) \
    ROW(TEXTURE_GATHER_CMP, 74, "textureGatherCmp", "RHHffffiiif", "hfwi", READS_CONSTANTS, 0, IN_ALL) \
    ROW(SAMPLE_POSITION, 75, "texture2DMSGetSamplePosition", "PHi", "", READS_CONSTANTS, 0, IN_ALL) \
    ROW(RENDER_TARGET_GET_SAMPLE_POSITION, 76, "renderTargetGetSamplePosition", "Pi", "", READS_CONSTANTS, 0, IN_PIXEL) \
    ROW(RENDER_TARGET_GET_SAMPLE_COUNT, 77, "renderTargetGetSampleCount", "i", "", READS_CONSTANTS, 0, IN_PIXEL) \
    ROW(ATOMIC_BIN_OP, 78, "atomicBinOp", "oHiiiio", "li", WRITES, 0, IN_ALL) \
    ROW(ATOMIC_COMPARE_EXCHANGE, 79, "atomicCompareExchange", "oHiiioo", "li", WRITES, 0, IN_ALL) \
    ROW(BARRIER, 80, "barrier", "vi", "", BARRIER, 0, IN_ALL) \
    ROW(CALCULATE_LOD, 81, "calculateLOD", "fHHooo1", "f", READS_CONSTANTS, 0, IN_QUADS) \
    ROW(DISCARD, 82, "discard", "v1", "", WRITES, 0, IN_PIXEL) \
    ROW(DERIV_COARSE_X, 83, "unary", "oo", "hf", PURE, 0, IN_QUADS) \
    ROW(DERIV_COARSE_Y, 84, "unary", "oo", "hf", PURE, 0, IN_QUADS) \
    ROW(DERIV_FINE_X, 85, "unary", "oo", "hf", PURE, 0, IN_QUADS) \
    ROW(DERIV_FINE_Y, 86, "unary", "oo", "hf", PURE, 0, IN_QUADS) \
    ROW(EVAL_SNAPPED, 87, "evalSnapped", "oiibii", "hf", PURE, 0, IN_PIXEL) \
    ROW(EVAL_SAMPLE_INDEX, 88, "evalSampleIndex", "oiibi", "hf", PURE, 0, IN_PIXEL) \
    ROW(EVAL_CENTROID, 89, "evalCentroid", "oiib", "hf", PURE, 0, IN_PIXEL) \
    ROW(SAMPLE_INDEX, 90, "sampleIndex", "o", "i", PURE, 0, IN_PIXEL) \
    ROW(COVERAGE, 91, "coverage", "o", "i", PURE, 0, IN_PIXEL) \
    ROW(INNER_COVERAGE, 92, "innerCoverage", "o", "i", PURE, 0, IN_PIXEL) \
    ROW(THREAD_ID, 93, "threadId", "oi", "i", PURE, 0, IN_GROUPS) \
    ROW(GROUP_ID, 94, "groupId", "oi", "i", PURE, 0, IN_GROUPS) \
    ROW(THREAD_ID_IN_GROUP, 95, "threadIdInGroup", "oi", "i", PURE, 0, IN_GROUPS) \
    ROW(FLATTENED_THREAD_ID_IN_GROUP, 96, "flattenedThreadIdInGroup", "o", "i", PURE, 0, IN_GROUPS) \
    ROW(EMIT_STREAM, 97, "emitStream", "vb", "", WRITES, 0, IN_GEOMETRY) \
    ROW(CUT_STREAM, 98, "cutStream", "vb", "", WRITES, 0, IN_GEOMETRY) \
    ROW(GS_INSTANCE_ID, 100, "gsInstanceID", "o", "i", PURE, 0, IN_GEOMETRY) \
    ROW(MAKE_DOUBLE, 101, "makeDouble", "oii", "d", PURE, 0, IN_ALL) \
    ROW(SPLIT_DOUBLE, 102, "splitDouble", "2o", "d", PURE, 0, IN_ALL) \
    ROW(LOAD_OUTPUT_CONTROL_POINT, 103, "loadOutputControlPoint", "oiibi", "hfwi", PURE, 0, IN_DOMAIN | IN_HULL) \
    ROW(LOAD_PATCH_CONSTANT, 104, "loadPatchConstant", "oiib", "hfwi", PURE, 0, IN_DOMAIN | IN_HULL) \
    ROW(DOMAIN_LOCATION, 105, "domainLocation", "ob", "f", PURE, 0, IN_DOMAIN) \
    ROW(STORE_PATCH_CONSTANT, 106, "storePatchConstant", "viibo", "hfwi", WRITES, 0, IN_HULL) \
    ROW(OUTPUT_CONTROL_POINT_ID, 107, "outputControlPointID", "o", "i", PURE, 0, IN_HULL) \
    ROW(PRIMITIVE_ID, 108, "primitiveID", "o", "i", PURE, 0, IN_GEOMETRY | IN_DOMAIN | IN_HULL) \
    ROW(WAVE_IS_FIRST_LANE, 110, "waveIsFirstLane", "1", "", WRITES, 0, IN_ALL) \
    ROW(WAVE_GET_LANE_INDEX, 111, "waveGetLaneIndex", "i", "", READS, 0, IN_ALL) \
    ROW(WAVE_GET_LANE_COUNT, 112, "waveGetLaneCount", "i", "", PURE, 0, IN_ALL) \
    ROW(WAVE_ANY_TRUE, 113, "waveAnyTrue", "11", "", WRITES, 0, IN_ALL) \
    ROW(WAVE_ALL_TRUE, 114, "waveAllTrue", "11", "", WRITES, 0, IN_ALL) \
    ROW(WAVE_ACTIVE_ALL_EQUAL, 115, "waveActiveAllEqual", "1o", "hfd1wil", WRITES, 0, IN_ALL) \
    ROW(WAVE_ACTIVE_BALLOT, 116, "waveActiveBallot", "41", "", WRITES, 0, IN_ALL) \
    ROW(WAVE_READ_LANE_AT, 117, "waveReadLaneAt", "ooi", "hfd1wil", WRITES, 0, IN_ALL) \
    ROW(WAVE_READ_LANE_FIRST, 118, "waveReadLaneFirst", "oo", "hfd1wil", WRITES, 0, IN_ALL) \
    ROW(WAVE_ACTIVE_OP, 119, "waveActiveOp", "oobb", "hfd1wil", WRITES, 0, IN_ALL) \
    ROW(WAVE_ACTIVE_BIT, 120, "waveActiveBit", "oob", "wil", WRITES, 0, IN_ALL) \
    ROW(WAVE_PREFIX_OP, 121, "wavePrefixOp", "oobb", "hfdwil", WRITES, 0, IN_ALL) \
    ROW(QUAD_READ_LANE_AT, 122, "quadReadLaneAt", "ooi", "hfd1wil", WRITES, 0, IN_QUADS) \
    ROW(QUAD_OP, 123, "quadOp", "oob", "hfdwil", WRITES, 0, IN_QUADS) \
    ROW(FLOAT_TO_HALF, 130, "legacyF32ToF16", "if", "", PURE, 0, IN_ALL) \
    ROW(HALF_TO_FLOAT, 131, "legacyF16ToF32", "fi", "", PURE, 0, IN_ALL) \
    ROW(WAVE_ALL_BIT_COUNT, 135, "waveAllOp", "i1", "", WRITES, 0, IN_ALL) \
    ROW(WAVE_PREFIX_BIT_COUNT, 136, "wavePrefixOp", "i1", "", WRITES, 0, IN_ALL) \
    ROW(ATTRIBUTE_AT_VERTEX, 137, "attributeAtVertex", "oiibb", "hfiw", PURE, 1, IN_PIXEL) \
    ROW(VIEW_ID, 138, "viewID", "o", "i", PURE, 1, IN_GRAPHICS) \
    ROW(RAW_BUFFER_LOAD, 139, "rawBufferLoad", "RHiibi", "hfwidl", READS, 2, IN_ALL) \
    ROW(RAW_BUFFER_STORE, 140, "rawBufferStore", "vHiioooobi", "hfwidl", WRITES, 2, IN_ALL) \
    ROW(INSTANCE_ID, 141, "instanceID", "o", "i", PURE, 3, IN_HITS) \
    ROW(INSTANCE_INDEX, 142, "instanceIndex", "o", "i", PURE, 3, IN_HITS) \
    ROW(HIT_KIND, 143, "hitKind", "o", "i", PURE, 3, IN_HITS) \
    ROW(RAY_FLAGS, 144, "rayFlags", "o", "i", PURE, 3, IN_HITS | IN_MISS) \
    ROW(DISPATCH_RAYS_INDEX, 145, "dispatchRaysIndex", "ob", "i", PURE, 3, IN_RAYS) \
    ROW(DISPATCH_RAYS_DIMENSIONS, 146, "dispatchRaysDimensions", "ob", "i", PURE, 3, IN_RAYS) \
    ROW(WORLD_RAY_ORIGIN, 147, "worldRayOrigin", "ob", "f", PURE, 3, IN_HITS | IN_MISS) \
    ROW(WORLD_RAY_DIRECTION, 148, "worldRayDirection", "ob", "f", PURE, 3, IN_HITS | IN_MISS) \
    ROW(OBJECT_RAY_ORIGIN, 149, "objectRayOrigin", "ob", "f", PURE, 3, IN_HITS) \
    ROW(OBJECT_RAY_DIRECTION, 150, "objectRayDirection", "ob", "f", PURE, 3, IN_HITS) \
    ROW(OBJECT_TO_WORLD, 151, "objectToWorld", "oib", "f", PURE, 3, IN_HITS) \
    ROW(WORLD_TO_OBJECT, 152, "worldToObject", "oib", "f", PURE, 3, IN_HITS) \
    ROW(RAY_TMIN, 153, "rayTMin", "o", "f", PURE, 3, IN_HITS | IN_MISS) \
    ROW(RAY_TCURRENT, 154, "rayTCurrent", "o", "f", READS, 3, IN_HITS | IN_MISS) \
    ROW(IGNORE_HIT, 155, "ignoreHit", "v", "", ENDS, 3, IN_ANY_HIT) \
    ROW(ACCEPT_HIT_AND_END_SEARCH, 156, "acceptHitAndEndSearch", "v", "", ENDS, 3, IN_ANY_HIT) \
    ROW(TRACE_RAY, 157, "traceRay", "vHiiiiiffffffff*", "*", WRITES, 3, IN_TRACERS) \
    ROW(REPORT_HIT, 158, "reportHit", "1fi*", "*", WRITES, 3, IN_INTERSECTION | IN_LIBRARY) \
    ROW(CALL_SHADER, 159, "callShader", "vi*", "*", WRITES, 3, IN_TRACERS | IN_CALLABLE) \
    ROW(CREATE_HANDLE_FOR_LIB, 160, "createHandleForLib", "H*", "*", READS_CONSTANTS, 3, IN_ALL) \
    ROW(PRIMITIVE_INDEX, 161, "primitiveIndex", "o", "i", PURE, 3, IN_HITS) \
    ROW(DOT_HALVES, 162, "dot2AddHalf", "oohhhh", "f", PURE, 4, IN_ALL) \
    ROW(DOT_SIGNED_BYTES, 163, "dot4AddPacked", "ooii", "i", PURE, 4, IN_ALL) \
    ROW(DOT_UNSIGNED_BYTES, 164, "dot4AddPacked", "ooii", "i", PURE, 4, IN_ALL) \
    ROW(WAVE_MATCH, 165, "waveMatch", "4o", "hfdwil", WRITES, 5, IN_ALL) \
    ROW(WAVE_MULTI_PREFIX_OP, 166, "waveMultiPrefixOp", "ooiiiibb", "hfdwil", WRITES, 5, IN_ALL) \
    ROW(WAVE_MULTI_PREFIX_BIT_COUNT, 167, "waveMultiPrefixBitCount", "i1iiii", "", WRITES, 5, IN_ALL) \
    ROW(SET_MESH_OUTPUT_COUNTS, 168, "setMeshOutputCounts", "vii", "", WRITES, 5, IN_MESH) \
    ROW(EMIT_INDICES, 169, "emitIndices", "viiii", "", WRITES, 5, IN_MESH) \
    ROW(GET_MESH_PAYLOAD, 170, "getMeshPayload", "o", "*", READS_CONSTANTS, 5, IN_MESH) \
    ROW(STORE_VERTEX_OUTPUT, 171, "storeVertexOutput", "viiboi", "hfwi", WRITES, 5, IN_MESH) \
    ROW(STORE_PRIMITIVE_OUTPUT, 172, "storePrimitiveOutput", "viiboi", "hfwi", WRITES, 5, IN_MESH) \
    ROW(DISPATCH_MESH, 173, "dispatchMesh", "viiio", "*", WRITES, 5, IN_TASK) \
    ROW(WRITE_SAMPLER_FEEDBACK, 174, "writeSamplerFeedback", "vHHHfffff", "", WRITES, 5, IN_PIXEL | IN_LIBRARY) \
    ROW(WRITE_SAMPLER_FEEDBACK_BIAS, 175, "writeSamplerFeedbackBias", "vHHHffffff", "", WRITES, 5, IN_PIXEL | IN_LIBRARY) \
    ROW(WRITE_SAMPLER_FEEDBACK_LEVEL, 176, "writeSamplerFeedbackLevel", "vHHHfffff", "", WRITES, 5, IN_ALL) \
    ROW(WRITE_SAMPLER_FEEDBACK_GRAD, 177, "writeSamplerFeedbackGrad", "vHHHfffffffffff", "", WRITES, 5, IN_ALL) \
    ROW(ALLOCATE_RAY_QUERY, 178, "allocateRayQuery", "ii", "", WRITES, 5, IN_ALL) \
    ROW(QUERY_TRACE, 179, "rayQuery_TraceRayInline", "viHiiffffffff", "", WRITES, 5, IN_ALL) \
    ROW(QUERY_PROCEED, 180, "rayQuery_Proceed", "oi", "1", WRITES, 5, IN_ALL) \
    ROW(QUERY_ABORT, 181, "rayQuery_Abort", "vi", "", WRITES, 5, IN_ALL) \
    ROW(QUERY_COMMIT_NON_OPAQUE_HIT, 182, "rayQuery_CommitNonOpaqueTriangleHit", "vi", "", WRITES, 5, IN_ALL) \
    ROW(QUERY_COMMIT_PROCEDURAL_HIT, 183, "rayQuery_CommitProceduralPrimitiveHit", "vif", "", WRITES, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_STATUS, 184, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_TYPE, 185, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_OBJECT_TO_WORLD, 186, "rayQuery_StateMatrix", "oiib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_WORLD_TO_OBJECT, 187, "rayQuery_StateMatrix", "oiib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_OBJECT_TO_WORLD, 188, "rayQuery_StateMatrix", "oiib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_WORLD_TO_OBJECT, 189, "rayQuery_StateMatrix", "oiib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_PROCEDURAL_NON_OPAQUE, 190, "rayQuery_StateScalar", "oi", "1", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_FRONT_FACE, 191, "rayQuery_StateScalar", "oi", "1", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_FRONT_FACE, 192, "rayQuery_StateScalar", "oi", "1", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_BARYCENTRICS, 193, "rayQuery_StateVector", "oib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_BARYCENTRICS, 194, "rayQuery_StateVector", "oib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_RAY_FLAGS, 195, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_WORLD_RAY_ORIGIN, 196, "rayQuery_StateVector", "oib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_WORLD_RAY_DIRECTION, 197, "rayQuery_StateVector", "oib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_RAY_TMIN, 198, "rayQuery_StateScalar", "oi", "f", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_RAY_T, 199, "rayQuery_StateScalar", "oi", "f", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_RAY_T, 200, "rayQuery_StateScalar", "oi", "f", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_INSTANCE_INDEX, 201, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_INSTANCE_ID, 202, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_GEOMETRY_INDEX, 203, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_PRIMITIVE_INDEX, 204, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_OBJECT_RAY_ORIGIN, 205, "rayQuery_StateVector", "oib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_CANDIDATE_OBJECT_RAY_DIRECTION, 206, "rayQuery_StateVector", "oib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_INSTANCE_INDEX, 207, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_INSTANCE_ID, 208, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_GEOMETRY_INDEX, 209, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_PRIMITIVE_INDEX, 210, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_OBJECT_RAY_ORIGIN, 211, "rayQuery_StateVector", "oib", "f", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_OBJECT_RAY_DIRECTION, 212, "rayQuery_StateVector", "oib", "f", READS, 5, IN_ALL) \
    ROW(GEOMETRY_INDEX, 213, "geometryIndex", "o", "i", PURE, 5, IN_HITS) \
    ROW(QUERY_CANDIDATE_CONTRIBUTION, 214, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(QUERY_COMMITTED_CONTRIBUTION, 215, "rayQuery_StateScalar", "oi", "i", READS, 5, IN_ALL) \
    ROW(ANNOTATE_HANDLE, 216, "annotateHandle", "HH*", "", PURE, 6, IN_ALL) \
    ROW(CREATE_HANDLE_FROM_BINDING, 217, "createHandleFromBinding", "H*i1", "", PURE, 6, IN_ALL) \
    ROW(CREATE_HANDLE_FROM_HEAP, 218, "createHandleFromHeap", "Hi11", "", PURE, 6, IN_ALL) \
    ROW(IS_HELPER_LANE, 221, "isHelperLane", "o", "1", READS, 6, IN_ALL) \
    ROW(QUAD_VOTE, 222, "quadVote", "o1b", "1", WRITES, 7, IN_QUADS) \
    ROW(TEXTURE_GATHER_RAW, 223, "textureGatherRaw", "RHHffffii", "wil", READS_CONSTANTS, 7, IN_ALL) \
    ROW(SAMPLE_CMP_LEVEL, 224, "sampleCmpLevel", "RHHffffiiiff", "hf", READS_CONSTANTS, 7, IN_ALL) \
    ROW(TEXTURE_STORE_SAMPLE, 225, "textureStoreSample", "vHiiioooobi", "hfwi", WRITES, 7, IN_ALL) \
    ROW(BARRIER_BY_MEMORY_TYPE, 244, "barrierByMemoryType", "vii", "", BARRIER, 8, IN_ALL) \
    ROW(BARRIER_BY_MEMORY_HANDLE, 245, "barrierByMemoryHandle", "vHi", "", BARRIER, 8, IN_ALL) \
    ROW(SAMPLE_CMP_GRAD, 254, "sampleCmpGrad", "RHHffffiiiffffffff", "hf", READS_CONSTANTS, 8, IN_ALL) \
    ROW(SAMPLE_CMP_BIAS, 255, "sampleCmpBias", "RHHffffiiifff", "hf", READS_CONSTANTS, 8, IN_QUADS) \
    ROW(START_VERTEX_LOCATION, 256, "startVertexLocation", "o", "i", PURE, 8, IN_VERTEX) \
    ROW(START_INSTANCE_LOCATION, 257, "startInstanceLocation", "o", "i", PURE, 8, IN_VERTEX) \
    ROW(ALLOCATE_RAY_QUERY_2, 258, "allocateRayQuery2", "iii", "", WRITES, 9, IN_ALL) \
    ROW(HIT_OBJECT_TRACE_RAY, 262, "hitObject_TraceRay", "XHiiiiiffffffffo", "*", WRITES, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_FROM_QUERY, 263, "hitObject_FromRayQuery", "Xi", "", READS, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_FROM_QUERY_WITH_ATTRIBUTES, 264, "hitObject_FromRayQueryWithAttrs", "Xiio", "*", READS, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_MAKE_MISS, 265, "hitObject_MakeMiss", "Xiiffffffff", "", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_MAKE_NOP, 266, "hitObject_MakeNop", "X", "", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_INVOKE, 267, "hitObject_Invoke", "vXo", "*", WRITES, 9, IN_TRACERS) \
    ROW(MAYBE_REORDER_THREAD, 268, "maybeReorderThread", "vXii", "", WRITES, 9, IN_RAY_GENERATION | IN_LIBRARY) \
    ROW(HIT_OBJECT_IS_MISS, 269, "hitObject_StateScalar", "oX", "1", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_IS_HIT, 270, "hitObject_StateScalar", "oX", "1", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_IS_NOP, 271, "hitObject_StateScalar", "oX", "1", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_RAY_FLAGS, 272, "hitObject_StateScalar", "oX", "i", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_RAY_TMIN, 273, "hitObject_StateScalar", "oX", "f", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_RAY_TCURRENT, 274, "hitObject_StateScalar", "oX", "f", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_WORLD_RAY_ORIGIN, 275, "hitObject_StateVector", "oXi", "f", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_WORLD_RAY_DIRECTION, 276, "hitObject_StateVector", "oXi", "f", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_OBJECT_RAY_ORIGIN, 277, "hitObject_StateVector", "oXi", "f", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_OBJECT_RAY_DIRECTION, 278, "hitObject_StateVector", "oXi", "f", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_OBJECT_TO_WORLD, 279, "hitObject_StateMatrix", "oXii", "f", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_WORLD_TO_OBJECT, 280, "hitObject_StateMatrix", "oXii", "f", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_GEOMETRY_INDEX, 281, "hitObject_StateScalar", "oX", "i", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_INSTANCE_INDEX, 282, "hitObject_StateScalar", "oX", "i", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_INSTANCE_ID, 283, "hitObject_StateScalar", "oX", "i", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_PRIMITIVE_INDEX, 284, "hitObject_StateScalar", "oX", "i", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_HIT_KIND, 285, "hitObject_StateScalar", "oX", "i", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_SHADER_TABLE_INDEX, 286, "hitObject_StateScalar", "oX", "i", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_SET_SHADER_TABLE_INDEX, 287, "hitObject_SetShaderTableIndex", "XXi", "", PURE, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_LOAD_ROOT_CONSTANT, 288, "hitObject_LoadLocalRootTableConstant", "iXi", "", READS, 9, IN_TRACERS) \
    ROW(HIT_OBJECT_ATTRIBUTES, 289, "hitObject_Attributes", "vXo", "*", WRITES, 9, IN_TRACERS) \
    ROW(GROUP_WAVE_INDEX, DX_PREVIEW + 1, "getGroupWaveIndex", "i", "", PURE, 10, IN_GROUPS) \
    ROW(GROUP_WAVE_COUNT, DX_PREVIEW + 2, "getGroupWaveCount", "i", "", PURE, 10, IN_GROUPS) \
    ROW(CLUSTER_ID, DX_PREVIEW + 3, "clusterID", "i", "", PURE, 10, IN_ANY_HIT | IN_CLOSEST_HIT | IN_LIBRARY) \
    ROW(QUERY_CANDIDATE_CLUSTER_ID, DX_PREVIEW + 4, "rayQuery_StateScalar", "oi", "i", READS, 10, IN_ALL) \
    ROW(QUERY_COMMITTED_CLUSTER_ID, DX_PREVIEW + 5, "rayQuery_StateScalar", "oi", "i", READS, 10, IN_ALL) \
    ROW(HIT_OBJECT_CLUSTER_ID, DX_PREVIEW + 6, "hitObject_StateScalar", "oX", "i", PURE, 10, IN_TRACERS) \
    ROW(TRIANGLE_POSITIONS, DX_PREVIEW + 7, "triangleObjectPosition", "9", "f", PURE, 10, IN_ANY_HIT | IN_CLOSEST_HIT | IN_LIBRARY) \
    ROW(QUERY_CANDIDATE_TRIANGLE_POSITIONS, DX_PREVIEW + 8, "rayQuery_CandidateTriangleObjectPosition", "9i", "f", READS, 10, IN_ALL) \
    ROW(QUERY_COMMITTED_TRIANGLE_POSITIONS, DX_PREVIEW + 9, "rayQuery_CommittedTriangleObjectPosition", "9i", "f", READS, 10, IN_ALL) \
    ROW(HIT_OBJECT_TRIANGLE_POSITIONS, DX_PREVIEW + 10, "hitObject_TriangleObjectPosition", "9X", "f", PURE, 10, IN_TRACERS) \
    ROW(DEBUG_BREAK, DX_PREVIEW + 33, "debugBreak", "v", "", BARRIER, 10, IN_ALL) \
    ROW(IS_DEBUGGING_ENABLED, DX_PREVIEW + 34, "isDebuggingEnabled", "1", "", WRITES, 10, IN_ALL)
// clang-format on
