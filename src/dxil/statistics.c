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
    case DX_IMAX: case DX_IMIN: case DX_IMAD: case DX_EXTRACT_SIGNED_BITS: case DX_DOT_SIGNED_BYTES: return COUNT_INT;
    case DX_SAMPLE_BIAS: return COUNT_BIAS;
    case DX_SAMPLE_CMP: case DX_SAMPLE_CMP_LEVEL_ZERO: case DX_SAMPLE_CMP_LEVEL: case DX_SAMPLE_CMP_GRAD:
    case DX_SAMPLE_CMP_BIAS: case DX_TEXTURE_GATHER_CMP: return COUNT_COMPARISON;
    case DX_SAMPLE_GRAD: return COUNT_GRADIENT;
    case DX_TEXTURE_LOAD: case DX_BUFFER_LOAD: case DX_RAW_BUFFER_LOAD: return COUNT_LOAD;
    case DX_SAMPLE: case DX_SAMPLE_LEVEL: case DX_TEXTURE_GATHER: case DX_TEXTURE_GATHER_RAW: return COUNT_SAMPLE;
    case DX_TEXTURE_STORE: case DX_TEXTURE_STORE_SAMPLE: case DX_BUFFER_STORE: case DX_RAW_BUFFER_STORE:
    case DX_WRITE_SAMPLER_FEEDBACK: case DX_WRITE_SAMPLER_FEEDBACK_BIAS: case DX_WRITE_SAMPLER_FEEDBACK_LEVEL:
    case DX_WRITE_SAMPLER_FEEDBACK_GRAD: return COUNT_STORE;
    case DX_UMAX: case DX_UMIN: case DX_UMAD: case DX_MSAD: case DX_EXTRACT_BITS: case DX_INSERT_BITS:
    case DX_DOT_UNSIGNED_BYTES: return COUNT_UINT;
    default:
        return operation < DX_FABS || operation > DX_FIRST_BIT_SIGNED_HIGH ? NOT_COUNTED
               : operation < DX_REVERSE_BITS ? COUNT_FLOAT : COUNT_UINT;
    }
}

static Counter counter_of(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall: return counter_of_operation(dx_operation_of(instruction));
    case LLVMAtomicRMW: case LLVMAtomicCmpXchg: return COUNT_ATOMIC;
    case LLVMFNeg: case LLVMFAdd: case LLVMFSub: case LLVMFMul: case LLVMFDiv: case LLVMFRem: case LLVMFCmp:
    case LLVMFPToUI: case LLVMFPToSI: case LLVMUIToFP: case LLVMSIToFP: case LLVMFPTrunc: case LLVMFPExt:
        return COUNT_FLOAT;
    case LLVMAdd: case LLVMSub: case LLVMMul: case LLVMSDiv: case LLVMSRem: case LLVMAShr: case LLVMTrunc:
    case LLVMSExt: case LLVMICmp: return COUNT_INT;
    case LLVMUDiv: case LLVMURem: case LLVMShl: case LLVMLShr: case LLVMAnd: case LLVMOr: case LLVMXor: case LLVMZExt:
        return COUNT_UINT;
    default:
        return LLVMIsATerminatorInst(instruction) && LLVMGetNumSuccessors(instruction) > 1 ? COUNT_BRANCH : NOT_COUNTED;
    }
}
// clang-format on

void add_statistics(const Ir *ir) {
    Values instructions = ir_instructions(ir, NULL), items = {0};
    uint32_t counts[COUNTER_COUNT] = {[COUNT_ANY] = instructions.count};
    FOR_EACH(LLVMValueRef, instruction, instructions)
        counts[counter_of(*instruction)]++;
    for (Counter counter = NOT_COUNTED + 1; counter < COUNTER_COUNT; counter++) {
        if (!counts[counter])
            continue;
        ARRAY_PUSH(ir->arena, items, ir_text_node(ir, counter_names[counter]));
        ARRAY_PUSH(ir->arena, items, ir_number(ir, counts[counter]));
    }
    LLVMAddNamedMetadataOperand(ir->module, "dx.counters", ir_node(ir, items.items, items.count));
}
