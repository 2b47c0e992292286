// Atomic operations.
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

static DxValue *update_shared(Shader *shader, Pointer pointer, Atomic atomic) {
    static const uint8_t numbers_in_llvm[] = {
        [ATOMIC_EXCHANGE] = 0,   [ATOMIC_ADD] = 1,          [ATOMIC_AND] = 3,
        [ATOMIC_OR] = 5,         [ATOMIC_XOR] = 6,          [ATOMIC_SIGNED_MAX] = 7,
        [ATOMIC_SIGNED_MIN] = 8, [ATOMIC_UNSIGNED_MAX] = 9, [ATOMIC_UNSIGNED_MIN] = 10};
    DxModule *dx = shader->dx;
    DxValue *address = (pointer.storage == SpvStorageClassWorkgroup ? local_address : payload_address)(shader, pointer);
    address = dx_cast(dx, OP_BITCAST, address, dx_pointer_type(atomic.value->type, GROUP_MEMORY));
    DxValue *operands[] = {address, atomic.comparand ? atomic.comparand : atomic.value, atomic.value};
    DxValue form = {.opcode = OP_ATOMIC,
                    .flags = HAS_EFFECT,
                    .count = 2,
                    .type = atomic.value->type,
                    .operands = operands,
                    .access = {.ordering = SEQUENTIALLY_CONSISTENT, .failure_ordering = SEQUENTIALLY_CONSISTENT}};

    if (atomic.kind != ATOMIC_COMPARE_EXCHANGE) {
        form.detail = numbers_in_llvm[atomic.kind];
        return dx_append(dx, &form);
    }
    form.opcode = OP_COMPARE_EXCHANGE;
    form.count = COUNT_OF(operands);
    form.type = dx_unnamed_struct(dx, (DxType *[]){form.type, dx->i1}, 2, false);
    return dx_extract(dx, dx_append(dx, &form), 0);
}

static DxValue *update(Shader *shader, const Instruction *instruction, AtomicKind kind, DxValue *value) {
    enum { COMPARAND = 5 };
    DxModule *dx = shader->dx;
    Id pointer = instruction->operands[0];
    Atomic atomic = {kind, as_integer(shader, value),
                     kind == ATOMIC_COMPARE_EXCHANGE ? as_integer(shader, operand(shader, instruction, COMPARAND))
                                                     : NULL};
    uint32_t bits = atomic.value->type->width;
    if (bits < 32)
        return dxil_lacks(shader, "atomic operations on fewer than 32 bits");
    if (bits == 64)
        need_model(shader, MODEL_OF_WIDE_ATOMICS, "a 64-bit atomic operation");
    SpvStorageClass storage = type_definition_of(shader, pointer)->operands[0];
    bool is_shared = storage == SpvStorageClassWorkgroup ||
                     (storage == SpvStorageClassTaskPayloadWorkgroupEXT && shader->routine->stage == KILN_STAGE_TASK);
    DxValue *old = is_shared ? update_shared(shader, pointer_of(shader, pointer), atomic)
                             : update_resource(shader, pointer, atomic);
    return has_failed(shader) ? old : dx_cast(dx, OP_BITCAST, old, value->type);
}

static DxValue *translate_atomic(Shader *shader, const Instruction *instruction) {
    enum { VALUE = 3, EXCHANGED = 4 };
    static const AtomicKind kinds[] = {ATOMIC_SIGNED_MIN, ATOMIC_UNSIGNED_MIN, ATOMIC_SIGNED_MAX, ATOMIC_UNSIGNED_MAX,
                                       ATOMIC_AND,        ATOMIC_OR,           ATOMIC_XOR};
    SpvOp opcode = instruction->opcode;
    DxType *type = instruction->type ? type_for(shader, instruction->type) : NULL;
    switch (opcode) {
    case SpvOpAtomicLoad: return update(shader, instruction, ATOMIC_OR, dx_zero(type));
    case SpvOpAtomicStore:
    case SpvOpAtomicExchange: return update(shader, instruction, ATOMIC_EXCHANGE, operand(shader, instruction, VALUE));
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak:
        return update(shader, instruction, ATOMIC_COMPARE_EXCHANGE, operand(shader, instruction, EXCHANGED));
    case SpvOpAtomicIIncrement: return update(shader, instruction, ATOMIC_ADD, dx_integer(type, 1));
    case SpvOpAtomicIDecrement: return update(shader, instruction, ATOMIC_ADD, dx_all_ones(type));
    case SpvOpAtomicIAdd: return update(shader, instruction, ATOMIC_ADD, operand(shader, instruction, VALUE));
    case SpvOpAtomicISub:
        return update(shader, instruction, ATOMIC_ADD, dx_negate(shader->dx, operand(shader, instruction, VALUE)));
    default: return update(shader, instruction, kinds[opcode - SpvOpAtomicSMin], operand(shader, instruction, VALUE));
    }
}

DxValue *translate_atomic_instruction(Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if (opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT || opcode == SpvOpAtomicFMaxEXT)
        return dxil_lacks(shader, "atomic arithmetic on floats");
    return opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor ? translate_atomic(shader, instruction) : NULL;
}
