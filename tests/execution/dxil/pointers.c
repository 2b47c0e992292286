// Loads, stores and atomics through LLVM's pointers. A load from outside its variable is undefined, and a store there
// fails the test.
#include "step.h"

static const Variable *variable_of(const Step *step, Scalar pointer) {
    return &step->thread->program->variables.items[pointer.undefined ? 0 : pointer.bits >> 32];
}

Memory pointed_memory(const Step *step, Scalar pointer) {
    const Thread *thread = step->thread;
    const Variable *variable = variable_of(step, pointer);
    ptrdiff_t index = variable - thread->program->variables.items;
    Memory whole = index < RESERVED_VARIABLES ? thread->lent[index]
                   : variable->is_shared      ? thread->group->memory
                                              : thread->memory;
    uint32_t offset = (uint32_t)pointer.bits, size = index < RESERVED_VARIABLES ? whole.size : variable->size;
    if (offset >= size)
        return (Memory){0};
    return (Memory){whole.bytes + variable->start + offset, whole.undefined + variable->start + offset, size - offset};
}

static void transfer_through(Step *step, Scalar pointer, LLVMTypeRef type, Scalar *scalars, bool is_store) {
    const Program *program = step->thread->program;
    Memory memory = pointed_memory(step, pointer);
    if (LLVMStoreSizeOfType(program->layout, type) <= memory.size) {
        memory_transfer(program, memory, 0, type, scalars, is_store);
    } else if (!is_store) {
        for (uint32_t i = llvm_scalar_count(type); i--;)
            scalars[i] = (Scalar){0, low_bits(step->instruction->result.width)};
    } else if (!step->thread->is_helper) {
        step_fail(step, pointer.undefined ? "an address is undefined" : "a store is outside of its variable");
    }
}

// A library loads a resource's symbol to make a handle. That gives the symbol's variable and the element's index.
void execute_load(Step *step) {
    Scalar pointer = *operand(step, 0);
    LLVMTypeRef type = LLVMTypeOf(step->instruction->value);
    if (!variable_of(step, pointer)->range) {
        transfer_through(step, pointer, type, results(step), false);
        return;
    }
    uint64_t element = (uint32_t)pointer.bits / LLVMABISizeOfType(step->thread->program->layout, type);
    *results(step) = (Scalar){(pointer.bits & ~low_bits(32)) | element, 0};
}

void execute_store(Step *step) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(step->instruction->value, 0));
    transfer_through(step, *operand(step, 1), type, operand(step, 0), true);
}

uint64_t apply_atomic_operator(AtomicOperator operator, uint64_t old, uint64_t given, uint32_t width) {
    bool is_less = sign_extended(given, width) < sign_extended(old, width);
    switch (operator) {
    case ATOMIC_ADD: return (old + given) & low_bits(width);
    case ATOMIC_AND: return old & given;
    case ATOMIC_OR: return old | given;
    case ATOMIC_XOR: return old ^ given;
    case ATOMIC_SIGNED_MIN: return is_less ? given : old;
    case ATOMIC_SIGNED_MAX: return is_less ? old : given;
    case ATOMIC_UNSIGNED_MIN: return MIN(old, given);
    case ATOMIC_UNSIGNED_MAX: return MAX(old, given);
    default: return given;
    }
}

static AtomicOperator operator_of(Step *step) {
    switch (LLVMGetAtomicRMWBinOp(step->instruction->value)) {
    case LLVMAtomicRMWBinOpAdd: return ATOMIC_ADD;
    case LLVMAtomicRMWBinOpAnd: return ATOMIC_AND;
    case LLVMAtomicRMWBinOpOr: return ATOMIC_OR;
    case LLVMAtomicRMWBinOpXor: return ATOMIC_XOR;
    case LLVMAtomicRMWBinOpMin: return ATOMIC_SIGNED_MIN;
    case LLVMAtomicRMWBinOpMax: return ATOMIC_SIGNED_MAX;
    case LLVMAtomicRMWBinOpUMin: return ATOMIC_UNSIGNED_MIN;
    case LLVMAtomicRMWBinOpUMax: return ATOMIC_UNSIGNED_MAX;
    case LLVMAtomicRMWBinOpXchg: return ATOMIC_EXCHANGE;
    default: step_fail(step, "DXIL has no such atomic operation"); return ATOMIC_EXCHANGE;
    }
}

void execute_atomic(Step *step) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(step->instruction->value, 1));
    uint32_t width = argument_width(step, 1);
    Scalar old, given = *operand(step, 1), stored = given;
    transfer_through(step, *operand(step, 0), type, &old, false);
    bool is_undefined = old.undefined || given.undefined;
    if (step->instruction->opcode == LLVMAtomicCmpXchg) {
        stored = old.bits == given.bits ? *operand(step, 2) : old;
        stored.undefined |= is_undefined ? low_bits(width) : 0;
        results(step)[1] = (Scalar){old.bits == given.bits, is_undefined};
    } else if (operator_of(step) != ATOMIC_EXCHANGE) {
        stored = (Scalar){apply_atomic_operator(operator_of(step), old.bits, given.bits, width),
                          is_undefined ? low_bits(width) : 0};
    }
    transfer_through(step, *operand(step, 0), type, &stored, true);
    results(step)[0] = old;
}
