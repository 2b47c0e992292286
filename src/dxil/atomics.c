// Atomic operations.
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
        need_model(shader, MODEL_OF_WIDE_ATOMICS, "a 64-bit atomic operation");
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

LLVMValueRef lift_atomic_instruction(Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if (opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT || opcode == SpvOpAtomicFMaxEXT)
        return dxil_lacks(shader, "atomic arithmetic on floats");
    return opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor ? lift_atomic(shader, instruction) : NULL;
}
