// Atomic operations and barriers.
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

static LLVMValueRef update_shared(Shader *shader, Pointer pointer, Atomic atomic) {
    static const LLVMAtomicRMWBinOp operations[] = {
        LLVMAtomicRMWBinOpAdd,  LLVMAtomicRMWBinOpAnd,  LLVMAtomicRMWBinOpOr,
        LLVMAtomicRMWBinOpXor,  LLVMAtomicRMWBinOpMin,  LLVMAtomicRMWBinOpMax,
        LLVMAtomicRMWBinOpUMin, LLVMAtomicRMWBinOpUMax, LLVMAtomicRMWBinOpXchg};
    const LLVMAtomicOrdering order = LLVMAtomicOrderingSequentiallyConsistent;
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMValueRef address =
        (pointer.storage == SpvStorageClassWorkgroup ? local_address : payload_address)(shader, pointer);
    if (atomic.kind != ATOMIC_COMPARE_EXCHANGE)
        return LLVMBuildAtomicRMW(builder, operations[atomic.kind], address, atomic.value, order, false);
    return LLVMBuildExtractValue(
        builder, LLVMBuildAtomicCmpXchg(builder, address, atomic.comparand, atomic.value, order, order, false), 0, "");
}

static LLVMValueRef update(Shader *shader, const Instruction *instruction, AtomicKind kind, LLVMValueRef value) {
    enum { COMPARAND = 5 };
    LLVMBuilderRef builder = shader->ir->builder;
    Id pointer = instruction->operands[0];
    Atomic atomic = {kind, as_integer(shader, value),
                     kind == ATOMIC_COMPARE_EXCHANGE ? as_integer(shader, operand(shader, instruction, COMPARAND))
                                                     : NULL};
    uint32_t bits = LLVMGetIntTypeWidth(LLVMTypeOf(atomic.value));
    if (bits < 32)
        return dxil_lacks(shader, "atomic operations on fewer than 32 bits");
    if (bits == 64)
        require_model(shader, MODEL_OF_WIDE_ATOMICS, "a 64-bit atomic operation");
    SpvStorageClass storage = type_definition_of(&shader->lifter, pointer)->operands[0];
    bool is_shared = storage == SpvStorageClassWorkgroup ||
                     (storage == SpvStorageClassTaskPayloadWorkgroupEXT && shader->routine->stage == KILN_STAGE_TASK);
    LLVMValueRef old = is_shared ? update_shared(shader, pointer_of(shader, pointer), atomic)
                                 : update_resource(shader, pointer, atomic);
    return has_failed(shader) ? old : LLVMBuildBitCast(builder, old, LLVMTypeOf(value), "");
}

static LLVMValueRef lift_atomic(Shader *shader, const Instruction *instruction) {
    enum { VALUE = 3, EXCHANGED = 4 };
    static const AtomicKind kinds[] = {ATOMIC_SIGNED_MIN, ATOMIC_UNSIGNED_MIN, ATOMIC_SIGNED_MAX, ATOMIC_UNSIGNED_MAX,
                                       ATOMIC_AND,        ATOMIC_OR,           ATOMIC_XOR};
    SpvOp opcode = instruction->opcode;
    LLVMTypeRef type = instruction->type ? lift_type(&shader->lifter, instruction->type) : NULL;
    switch (opcode) {
    case SpvOpAtomicLoad: return update(shader, instruction, ATOMIC_OR, LLVMConstNull(type));
    case SpvOpAtomicStore:
    case SpvOpAtomicExchange: return update(shader, instruction, ATOMIC_EXCHANGE, operand(shader, instruction, VALUE));
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak:
        return update(shader, instruction, ATOMIC_COMPARE_EXCHANGE, operand(shader, instruction, EXCHANGED));
    case SpvOpAtomicIIncrement: return update(shader, instruction, ATOMIC_ADD, ir_integer(type, 1));
    case SpvOpAtomicIDecrement: return update(shader, instruction, ATOMIC_ADD, LLVMConstAllOnes(type));
    case SpvOpAtomicIAdd: return update(shader, instruction, ATOMIC_ADD, operand(shader, instruction, VALUE));
    case SpvOpAtomicISub:
        return update(shader, instruction, ATOMIC_ADD,
                      LLVMBuildNeg(shader->ir->builder, operand(shader, instruction, VALUE), ""));
    default: return update(shader, instruction, kinds[opcode - SpvOpAtomicSMin], operand(shader, instruction, VALUE));
    }
}

// `scopes` starts with that of the memory.
static LLVMValueRef barrier(Shader *shader, const uint32_t *scopes, bool waits) {
    uint64_t scope = fixed_value(&shader->lifter, scopes[0]), semantics = fixed_value(&shader->lifter, scopes[1]);
    KilnStage stage = shader->routine->stage;
    bool has_group = stage_has_groups(stage) || stage == KILN_STAGE_LIBRARY;
    bool is_of_shared = semantics & SpvMemorySemanticsWorkgroupMemoryMask;
    if (!has_group && (waits || (is_of_shared && shader->request->is_from_hlsl)))
        return dxil_error(
            shader, "only compute, mesh and amplification shaders have barriers for a group [barrier-without-group]");
    uint32_t mode = is_of_shared && has_group ? BARRIER_SHARED_MEMORY : 0;
    if (semantics & (SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask))
        mode |= has_group && (scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup) ? BARRIER_GROUP_VIEWS
                                                                                       : BARRIER_DEVICE_VIEWS;
    if (waits)
        mode |= BARRIER_WAITS | (mode ? 0 : BARRIER_SHARED_MEMORY); // it must order some memory
    return mode ? dx_call(shader, DX_BARRIER, NULL, VALUES(ir_number(shader->ir, mode))) : nothing(shader);
}

bool barrier_needs_group(LLVMValueRef call) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1)) != BARRIER_DEVICE_VIEWS;
}

LLVMValueRef lift_synchronization(Shader *shader, const Instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    switch (instruction->opcode) {
    case SpvOpControlBarrier:
        return barrier(shader, operands + 1, fixed_value(&shader->lifter, operands[0]) != SpvScopeSubgroup);
    case SpvOpMemoryBarrier: return barrier(shader, operands, false);
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT: return dxil_lacks(shader, "atomic arithmetic on floats");
    default:
        return instruction->opcode >= SpvOpAtomicLoad && instruction->opcode <= SpvOpAtomicXor
                   ? lift_atomic(shader, instruction)
                   : NULL;
    }
}
