// What the validator wants of the operands of operations on resources in the final code.
#include "dxil/resource/access.h"

#define LEAST_BIAS (-16.0)
#define MOST_BIAS 15.99

// Among a call's operands.
enum { FIRST_COORDINATE = 3, RAW_LOAD_MASK = 4 };

void find_used_members(const DxValue *function) {
    DX_EACH_INSTRUCTION(instruction, function) {
        instruction->number = 0;
        if (instruction->opcode == OP_EXTRACT_VALUE)
            dx_operand(instruction, 0)->number |= 1u << instruction->operands[1]->bits;
    }
}

static void narrow_load(DxValue *call) {
    DxValue *mask = dx_operand(call, RAW_LOAD_MASK);
    uint32_t lanes = call->number | 1, up_to_last = UINT32_MAX >> __builtin_clz(lanes);
    call->operands[RAW_LOAD_MASK] = dx_integer(mask->type, number_in(mask) & up_to_last);
}

// The hardware clamps a bias, but the validator wants a constant one in range. The bias is the last operand but one,
// before the least level.
static void clamp_bias(DxValue *call) {
    uint32_t position = call->count - 2;
    DxValue *bias = dx_operand(call, position);
    if (!dx_is_number(bias))
        return;
    double given = dx_real_of(bias);
    call->operands[position] = dx_real(bias->type, MIN(MAX(given, LEAST_BIAS), MOST_BIAS));
}

static bool has_sampler(DxValue *call, const Resource *resource) {
    return call->count > FIRST_COORDINATE &&
           dx_operand(call, HANDLE_OPERAND + 1)->type == dx_operand(call, HANDLE_OPERAND)->type &&
           is_typed(resource->kind);
}

void mend_operands(DxValue *call, DxOperation operation) {
    if (operation == DX_SAMPLE_BIAS || operation == DX_SAMPLE_CMP_BIAS)
        clamp_bias(call);
    if (operation == DX_RAW_BUFFER_LOAD)
        narrow_load(call);
}

static bool has_operand(DxValue *call, uint32_t first, uint32_t count, DxValue *value) {
    for (uint32_t i = first; i < first + count; i++)
        if (dx_operand(call, i) == value)
            return true;
    return false;
}

bool needs_defined_operand(const Shader *shader, DxValue *call, DxValue *value) {
    DxOperation operation = dx_operation_of(call);
    const Resource *resource = operation ? resource_of_handle(shader, dx_operand(call, HANDLE_OPERAND)) : NULL;
    switch (resource ? operation : 0) {
    case DX_BUFFER_STORE:
    case DX_RAW_BUFFER_STORE: return has_operand(call, HANDLE_OPERAND + 3, LANES, value);
    case DX_TEXTURE_STORE: return has_operand(call, HANDLE_OPERAND + 4, LANES, value);
    case DX_CALCULATE_LOD: return has_operand(call, FIRST_COORDINATE, dimension_count(resource->kind), value);
    default: return resource && has_sampler(call, resource) && has_operand(call, FIRST_COORDINATE, LANES, value);
    }
}
