// What the validator wants of the operands of operations on resources, once the passes have simplified them.
#include "dxil/resource/access.h"

#define LEAST_BIAS (-16.0)
#define MOST_BIAS 15.99

// Among a call's operands.
enum { FIRST_COORDINATE = 3, RAW_LOAD_MASK = 4 };

// To the validator an undefined operand is a missing one.
static void define_operands(LLVMValueRef call, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++)
        if (LLVMIsUndef(LLVMGetOperand(call, i)))
            LLVMSetOperand(call, i, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(call, i))));
}

static void define_stored_values(LLVMValueRef call, uint32_t first) {
    define_operands(call, first, (uint32_t)__builtin_popcount(number_in(LLVMGetOperand(call, first + LANES))));
}

// A bit for each lane of the result that is taken.
static uint32_t used_lanes(LLVMValueRef call) {
    uint32_t lanes = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(call); use; use = LLVMGetNextUse(use))
        lanes |= LLVMIsAExtractValueInst(LLVMGetUser(use)) ? 1u << LLVMGetIndices(LLVMGetUser(use))[0] : UINT8_MAX;
    return lanes;
}

static void narrow_load(LLVMValueRef call) {
    LLVMValueRef mask = LLVMGetOperand(call, RAW_LOAD_MASK);
    uint32_t lanes = used_lanes(call) | 1, up_to_last = UINT32_MAX >> __builtin_clz(lanes);
    LLVMSetOperand(call, RAW_LOAD_MASK, ir_integer(LLVMTypeOf(mask), number_in(mask) & up_to_last));
}

// The hardware clamps a bias, but the validator wants a constant one in range. Only the least level follows it.
static void clamp_bias(LLVMValueRef call) {
    unsigned position = LLVMGetNumArgOperands(call) - 2;
    LLVMValueRef bias = LLVMGetOperand(call, position);
    LLVMBool is_rounded;
    if (!LLVMIsAConstantFP(bias))
        return;
    double given = LLVMConstRealGetDouble(bias, &is_rounded);
    LLVMSetOperand(call, position, LLVMConstReal(LLVMTypeOf(bias), MIN(MAX(given, LEAST_BIAS), MOST_BIAS)));
}

static bool has_sampler(LLVMValueRef call, const Resource *resource) {
    return LLVMGetNumArgOperands(call) > FIRST_COORDINATE &&
           LLVMTypeOf(LLVMGetOperand(call, HANDLE_OPERAND + 1)) == LLVMTypeOf(LLVMGetOperand(call, HANDLE_OPERAND)) &&
           is_typed(resource->kind);
}

void mend_operands(LLVMValueRef call, DxOperation operation, const Resource *resource) {
    bool is_structured = resource->kind == KIND_STRUCTURED_BUFFER;
    if (operation == DX_SAMPLE_BIAS || operation == DX_SAMPLE_CMP_BIAS)
        clamp_bias(call);
    switch (operation) {
    case DX_RAW_BUFFER_LOAD: narrow_load(call); // fall through
    case DX_BUFFER_LOAD: define_operands(call, HANDLE_OPERAND + 1, 1 + is_structured); break;
    case DX_BUFFER_STORE:
    case DX_RAW_BUFFER_STORE:
        define_operands(call, HANDLE_OPERAND + 1, 1 + is_structured);
        define_stored_values(call, HANDLE_OPERAND + 3);
        break;
    case DX_TEXTURE_STORE:
    case DX_TEXTURE_STORE_SAMPLE: define_stored_values(call, HANDLE_OPERAND + 4); break;
    case DX_TEXTURE_LOAD: define_operands(call, HANDLE_OPERAND + 1, is_multisampled(resource->kind)); break;
    case DX_CALCULATE_LOD: define_operands(call, FIRST_COORDINATE, dimension_count(resource->kind)); break;
    default:
        if (has_sampler(call, resource))
            define_operands(call, FIRST_COORDINATE, coordinate_count(resource->kind));
    }
}

static bool has_operand(LLVMValueRef call, uint32_t first, uint32_t count, LLVMValueRef value) {
    for (uint32_t i = first; i < first + count; i++)
        if (LLVMGetOperand(call, i) == value)
            return true;
    return false;
}

bool needs_defined_operand(const Shader *shader, LLVMValueRef call, LLVMValueRef value) {
    DxOperation operation = dx_operation_of(call);
    const Resource *resource = operation ? resource_of_handle(shader, LLVMGetOperand(call, HANDLE_OPERAND)) : NULL;
    switch (resource ? operation : 0) {
    case DX_BUFFER_STORE:
    case DX_RAW_BUFFER_STORE: return has_operand(call, HANDLE_OPERAND + 3, LANES, value);
    case DX_TEXTURE_STORE: return has_operand(call, HANDLE_OPERAND + 4, LANES, value);
    case DX_CALCULATE_LOD: return has_operand(call, FIRST_COORDINATE, dimension_count(resource->kind), value);
    default: return resource && has_sampler(call, resource) && has_operand(call, FIRST_COORDINATE, LANES, value);
    }
}
