// The built-in functions and methods: one row gives both how a call is checked and how it is lowered.
//
// A signature is the result and then the parameters, as words:
//   b i u f d     bool, int, uint, float, double      h w W   float16_t, int16_t, uint16_t      Q   uint64_t
//   n  N          int8_t4_packed, uint8_t4_packed
//   S             the scalar that the call's arguments agree on, out of the row's `scalars`
//   U  I          an atomic operand: unsigned, or with the argument's own sign, and as wide as the destination
//   k             a uint that no other sort of number may stand for
//   ...2 ...34    a vector or matrix of that scalar; with T, the shape that the arguments agree on; with V, the same
//                 but a vector. T and V alone are ST and SV. With none of these, the argument must be a scalar.
//   E             the object's element       G   four of its scalars       X   the template argument       v   void
//   C  L  D  O    an image's coordinates as floats and as integers, its gradient and its offset
//   M             integer coordinates and a level
//   s  c  z       a sampler, a comparison sampler, either       A   an acceleration structure       R   a RayDesc
//   P             a struct      B   a view that a barrier can name
//   H             a hit object      q   a ray query      Y   a triangle's three positions
//   *             anything      "   a string      ...   any further arguments
// `>` marks an out parameter and `&` one that is passed by reference. The parameters after `|` may be left out.
// A call takes the first row of its name that fits, as in DXC.
#pragma once

#include "hlsl/ast.h"

typedef enum ScalarSet {
    SCALARS_NONE,
    SCALARS_ANY,
    SCALARS_NUMBER,
    SCALARS_FLOAT, // no doubles
    SCALARS_ANY_FLOAT,
    SCALARS_INTEGER,
    SCALARS_PACKABLE, // integers of 16 and 32 bits
    // The sets from here on are strict: an argument outside the set is an error, and is not converted.
    FIRST_STRICT_SET,
    SCALARS_UNSIGNED = FIRST_STRICT_SET,
    SCALARS_SIGNED_PACKABLE,
    SCALARS_DOUBLE,
    SCALARS_SINGLE,
    SCALARS_32_BIT,
    SCALARS_16_BIT,
    SCALARS_ATOMIC, // integers of 32 and 64 bits
} ScalarSet;

// Literals and the packed types are in no set.
bool scalar_set_has(ScalarSet set, Scalar scalar);

// The objects that have a method.
typedef enum Receiver {
    ON_NOTHING = 0,
    ON_TEXTURE = 1 << 0, // sampled, with one or two dimensions
    ON_CUBE = 1 << 1,
    ON_TEXTURE_2D = 1 << 2,
    ON_MULTISAMPLED = 1 << 3,
    ON_RW_MULTISAMPLED = 1 << 4,
    ON_TEXELS = 1 << 5, // images with one level and one sample
    ON_SUBPASS = 1 << 6,
    ON_SUBPASS_MS = 1 << 7,
    ON_BYTES = 1 << 8,
    ON_RW_BYTES = 1 << 9,
    ON_STRUCTURED = 1 << 10,
    ON_RW_STRUCTURED = 1 << 11,
    ON_APPEND = 1 << 12,
    ON_CONSUME = 1 << 13,
    ON_STREAM = 1 << 14,
    ON_RAY_QUERY = 1 << 15,
    ON_FEEDBACK = 1 << 16,
    ON_VOLUME = 1 << 17,
    ON_TEXEL_BUFFER = 1 << 18, // a writable typed buffer, whose index is a scalar
    ON_HIT_OBJECT = 1 << 19,
    IN_VK = 1 << 20, // a function in the vk namespace
    IN_DX = 1 << 21,
    IN_HIT_OBJECT = 1 << 22, // a static method
    IN_SCOPES = IN_VK | IN_DX | IN_HIT_OBJECT,
} Receiver;

uint32_t receivers_of(const Type *type);

// Each group is lowered in the file that its first line names.
typedef enum Lowering {
    // math.c, with bits.c
    LOWER_GLSL,   // `code`, `signed_code` or `unsigned_code` is the GLSL.std.450 instruction; 0 returns the argument
    LOWER_OPCODE, // as LOWER_GLSL, but the codes are SPIR-V opcodes
    LOWER_MIN_MAX,
    LOWER_LOG10,
    LOWER_ANY_ALL,
    LOWER_BITCAST,
    LOWER_CLASSIFY,
    LOWER_COLOR_TO_BYTES,
    LOWER_BITS,
    LOWER_FIRST_BIT,
    LOWER_DERIVATIVE,
    LOWER_DISTANCE_VECTOR,
    LOWER_DOT,
    LOWER_FREXP,
    LOWER_LDEXP,
    LOWER_LIT,
    LOWER_MAD,
    LOWER_MODF,
    LOWER_MUL,
    LOWER_RECIPROCAL,
    LOWER_SATURATE,
    LOWER_SELECT,
    LOWER_SIGN,
    LOWER_SINCOS,
    LOWER_TRANSPOSE,
    LOWER_DETERMINANT,
    // packing.c
    LOWER_ADD_UINT64,
    LOWER_DOT_HALVES,
    LOWER_DOT_BYTES,
    LOWER_FROM_HALF,
    LOWER_TO_HALF,
    LOWER_JOIN_DOUBLE,
    LOWER_SPLIT_DOUBLE,
    LOWER_MASKED_DIFFERENCES,
    LOWER_PACK,
    LOWER_UNPACK,
    // waves.c
    LOWER_WAVE, // `code` as for LOWER_OPCODE; `detail` is the group operation, or the quad direction
    LOWER_WAVE_ALL_EQUAL,
    LOWER_WAVE_COUNT_BITS,
    LOWER_WAVE_MATCH,
    LOWER_QUAD_VOTE,
    // atomics.c
    LOWER_ATOMIC, // `detail` is the width, if no destination gives it
    LOWER_BARRIER,
    LOWER_FLAGGED_BARRIER,
    // images.c
    LOWER_SAMPLE, // `detail` is SampleFlags
    LOWER_GATHER, // `code` is the component
    LOWER_LOAD_TEXEL,
    LOWER_LEVEL_OF_DETAIL,
    LOWER_IMAGE_SIZE,
    LOWER_SAMPLE_POSITION,
    LOWER_FEEDBACK,
    LOWER_SUBPASS_LOAD,
    // buffers.c
    LOWER_BUFFER_SIZE,
    LOWER_LOAD_BYTES,
    LOWER_STORE_BYTES,
    LOWER_LOAD_ELEMENT,
    LOWER_COUNTER,
    LOWER_APPEND,
    LOWER_CONSUME,
    LOWER_LOAD_ADDRESS,
    LOWER_STORE_ADDRESS,
    // rays.c
    LOWER_TRACE_RAY,
    LOWER_CALL_SHADER,
    LOWER_REPORT_HIT,
    LOWER_TRACE_INLINE,
    LOWER_DIRECT3D_RAY, // `code` is the operation
    LOWER_RAY_QUERY,    // `detail` is 1 + the intersection that is asked about, or 0
    // intrinsics.c, which hands some on to stage_intrinsics.c and factors.c
    LOWER_BUILT_IN, // `detail` is Direct3D's operation, if its back end does not know the built-in
    LOWER_INSTRUCTION,
    LOWER_TERMINATOR,
    LOWER_CLIP,
    LOWER_NON_UNIFORM,
    LOWER_INTERPOLATE,
    LOWER_PRINT,
    LOWER_DEBUG_BREAK,
    LOWER_EMIT_VERTEX,
    LOWER_END_PRIMITIVE,
    LOWER_DISPATCH_MESH,
    LOWER_TESSELLATION_FACTORS, // `code` picks the least or the greatest edge factor; 0 takes their average
    LOWER_DIRECT3D_QUERY,       // `code` is the operation
    LOWER_EXECUTION_MODE,
    LOWER_POINTER_CAST,
    LOWER_UNSUPPORTED, // on either target
} Lowering;

typedef enum SampleFlag {
    SAMPLE_COMPARE = 1,
    SAMPLE_BIAS = 2,
    SAMPLE_LEVEL = 4,
    SAMPLE_LEVEL_ZERO = 8,
    SAMPLE_GRADIENT = 16,
} SampleFlag;

enum { NO_GROUP_OPERATION = 0xff };

// The arguments of Barrier.
enum { BARRIER_UAV_MEMORY = 1, BARRIER_GROUP_SHARED_MEMORY = 2, BARRIER_ALL_MEMORY = 15 };
enum { BARRIER_GROUP_SYNC = 1, BARRIER_GROUP_SCOPE = 2, BARRIER_DEVICE_SCOPE = 4, BARRIER_REORDER_SCOPE = 8 };

typedef struct Intrinsic {
    const char *name;
    const char *signature; // NULL if code checks the call
    uint8_t scalars;       // a ScalarSet
    uint8_t lowering;      // a Lowering
    uint16_t code, signed_code, unsigned_code;
    uint16_t detail;
    uint8_t only;       // an IntrinsicTarget, if only that target has the intrinsic
    uint8_t model;      // N, if every target needs shader model 6.N for it
    uint32_t receivers; // Receivers
} Intrinsic;

// Rows of one name are adjacent. The list ends in a row with no name.
extern const Intrinsic intrinsic_functions[], intrinsic_methods[];

// Whether its arguments alone decide its result.
static inline bool intrinsic_is_pure(const Intrinsic *row) {
    return row->lowering < LOWER_WAVE && row->lowering != LOWER_DERIVATIVE;
}

typedef struct IntrinsicParameter {
    Type *type;
    char word; // its first letter in the signature
    bool is_output, is_reference;
    bool is_componentwise;
    bool is_row_major; // the matrix order of the value that a byte address buffer's Store is given
} IntrinsicParameter;

typedef struct IntrinsicCall {
    const Intrinsic *row;
    Scalar scalar;                   // S; SCALAR_COUNT if the signature has none
    IntrinsicParameter parameters[]; // one for each operand
} IntrinsicCall;
