// The counts of instructions in D3D12_SHADER_DESC.
#include "dxil/shader.h"

typedef enum Counter {
    NOT_COUNTED,
    COUNT_ATOMIC,
    COUNT_BARRIER,
    COUNT_BRANCH,
    COUNT_FLOAT,
    COUNT_CUT,
    COUNT_EMIT,
    COUNT_ANY,
    COUNT_INT,
    COUNT_BIAS,
    COUNT_COMPARISON,
    COUNT_GRADIENT,
    COUNT_LOAD,
    COUNT_SAMPLE,
    COUNT_STORE,
    COUNT_UINT,
    COUNTER_COUNT
} Counter;

// clang-format off
static const char *const counter_names[COUNTER_COUNT] = {
    "", "atomic", "barrier", "branches", "floats", "gs_cut", "gs_emit", "insts", "ints", "tex_bias", "tex_cmp",
    "tex_grad", "tex_load", "tex_norm", "tex_store", "uints"};

static Counter counter_of_operation(DxOperation operation) {
    switch (operation) {
    case DX_BUFFER_UPDATE_COUNTER: case DX_ATOMIC_BIN_OP: case DX_ATOMIC_COMPARE_EXCHANGE: return COUNT_ATOMIC;
    case DX_BARRIER: case DX_BARRIER_BY_MEMORY_TYPE: case DX_BARRIER_BY_MEMORY_HANDLE: return COUNT_BARRIER;
    case DX_FMAX: case DX_FMIN: case DX_FMA: case DX_DOT2: case DX_DOT3: case DX_DOT4: case DX_DOT_HALVES:
        return COUNT_FLOAT;
    case DX_CUT_STREAM: return COUNT_CUT;
    case DX_EMIT_STREAM: return COUNT_EMIT;
    case DX_IMAX: case DX_IMIN: case DX_IMAD:  case DX_DOT_SIGNED_BYTES: return COUNT_INT;
    case DX_SAMPLE_BIAS: return COUNT_BIAS;
    case DX_SAMPLE_CMP: case DX_SAMPLE_CMP_LEVEL_ZERO: case DX_SAMPLE_CMP_LEVEL: case DX_SAMPLE_CMP_GRAD:
    case DX_SAMPLE_CMP_BIAS: case DX_TEXTURE_GATHER_CMP: return COUNT_COMPARISON;
    case DX_SAMPLE_GRAD: return COUNT_GRADIENT;
    case DX_TEXTURE_LOAD: case DX_BUFFER_LOAD: case DX_RAW_BUFFER_LOAD: return COUNT_LOAD;
    case DX_SAMPLE: case DX_SAMPLE_LEVEL: case DX_TEXTURE_GATHER: case DX_TEXTURE_GATHER_RAW: return COUNT_SAMPLE;
    case DX_TEXTURE_STORE: case DX_TEXTURE_STORE_SAMPLE: case DX_BUFFER_STORE: case DX_RAW_BUFFER_STORE:
    case DX_WRITE_SAMPLER_FEEDBACK: case DX_WRITE_SAMPLER_FEEDBACK_BIAS: case DX_WRITE_SAMPLER_FEEDBACK_LEVEL:
    case DX_WRITE_SAMPLER_FEEDBACK_GRAD: return COUNT_STORE;
    case DX_UMAX: case DX_UMIN: case DX_UMAD: case DX_MSAD: 
    case DX_DOT_UNSIGNED_BYTES: return COUNT_UINT;
    default:
        return operation < DX_FABS || operation > DX_FIRST_BIT_SIGNED_HIGH ? NOT_COUNTED
               : operation < DX_REVERSE_BITS ? COUNT_FLOAT : COUNT_UINT;
    }
}

static Counter counter_of(DxValue * instruction) {
    switch (instruction->opcode) {
    case OP_CALL: return counter_of_operation(dx_operation_of(instruction));
    case OP_COMPARE: return instruction->detail < INT_EQ ? COUNT_FLOAT : COUNT_INT;
    case OP_ATOMIC: case OP_COMPARE_EXCHANGE: return COUNT_ATOMIC;
     case OP_FADD: case OP_FSUB: case OP_FMUL: case OP_FDIV: case OP_FREM: 
    case OP_FPTOUI: case OP_FPTOSI: case OP_UITOFP: case OP_SITOFP: case OP_FPTRUNC: case OP_FPEXT:
        return COUNT_FLOAT;
    case OP_ADD: case OP_SUB: case OP_MUL: case OP_SDIV: case OP_SREM: case OP_ASHR: case OP_TRUNC:
    case OP_SEXT:  return COUNT_INT;
    case OP_UDIV: case OP_UREM: case OP_SHL: case OP_LSHR: case OP_AND: case OP_OR: case OP_XOR: case OP_ZEXT:
        return COUNT_UINT;
    default:
        return !instruction->next && instruction->block->successors.count > 1 ? COUNT_BRANCH : NOT_COUNTED;
    }
}
// clang-format on

void add_statistics(const Shader *shader) {
    DxModule *dx = shader->dx;
    DxValues items = {0};
    uint32_t counts[COUNTER_COUNT] = {0};
    FOR_EACH(Routine *const, routine, shader->routines) {
        DX_EACH_INSTRUCTION(instruction, (*routine)->function) {
            counts[counter_of(instruction)]++;
            counts[COUNT_ANY]++;
        }
    }
    for (Counter counter = NOT_COUNTED + 1; counter < COUNTER_COUNT; counter++) {
        if (!counts[counter])
            continue;
        ARRAY_PUSH(dx->arena, items, dx_text(dx, counter_names[counter]));
        ARRAY_PUSH(dx->arena, items, dx_number(dx, counts[counter]));
    }
    dx_add_to_list(dx, "dx.counters", dx_node(dx, items.items, items.count));
}
