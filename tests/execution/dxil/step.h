// One thread's execution of one instruction.
#pragma once

#include "machine.h"

typedef struct Step {
    Machine *machine;
    const Wave *wave;
    Thread *thread;
    const Instruction *instruction;
    uint32_t component; // of each vector, in a componentwise instruction
    // Set by reading an undefined argument. A result that is set afterwards is undefined, and an effect is refused.
    bool is_undefined;
} Step;

static inline Scalar *registers_of(const Thread *thread, Operand operand) {
    return thread->registers + operand.first;
}

static inline Scalar *component_of(const Step *step, const Thread *thread, Operand operand) {
    return registers_of(thread, operand) + (operand.count > 1 ? step->component : 0);
}

// These two leave it to the caller to follow undefined bits.
static inline Scalar *operand(const Step *step, uint32_t index) {
    return component_of(step, step->thread, step->instruction->operands[index]);
}

static inline Scalar *results(const Step *step) {
    return component_of(step, step->thread, step->instruction->result);
}

static inline uint32_t argument_width(const Step *step, uint32_t index) {
    return step->instruction->operands[index].width;
}

static inline uint64_t lane_argument(Step *step, const Thread *lane, uint32_t index) {
    const Scalar *scalar = component_of(step, lane, step->instruction->operands[index]);
    step->is_undefined |= scalar->undefined != 0;
    return scalar->bits;
}

static inline uint64_t argument(Step *step, uint32_t index) {
    return lane_argument(step, step->thread, index);
}

// The step, as it reads one component of each vector.
static inline Step *at_component(Step *step, uint32_t component) {
    step->component = component;
    return step;
}

static inline uint32_t word_argument(Step *step, uint32_t index) {
    return (uint32_t)argument(step, index);
}

static inline int64_t signed_argument(Step *step, uint32_t index) {
    return sign_extended(argument(step, index), argument_width(step, index));
}

static inline double real_argument(Step *step, uint32_t index) {
    return real_from_bits(argument(step, index), argument_width(step, index));
}

// For the arguments that DXIL leaves undefined when they are not used, such as offsets.
static inline uint64_t argument_or(const Step *step, uint32_t index, uint64_t otherwise) {
    return operand(step, index)->undefined ? otherwise : operand(step, index)->bits;
}

static inline void set_member(Step *step, uint32_t index, uint64_t bits) {
    uint64_t mask = low_bits(step->instruction->result.width);
    results(step)[index] = (Scalar){bits & mask, step->is_undefined ? mask : 0};
}

static inline void set_result(Step *step, uint64_t bits) {
    set_member(step, 0, bits);
}

static inline void set_real_result(Step *step, double real) {
    set_result(step, bits_from_real(real, step->instruction->result.width));
}

static inline void set_undefined_result(Step *step) {
    step->is_undefined = true;
    set_result(step, 0);
}

// step.c. Both name the instruction in their message.
PRINTF_LIKE(2) void step_fail(Step *step, const char *format, ...);
void step_is_unknown(Step *step);
// To be asked before a write to a resource. A helper lane may not, and what depends on undefined bits fails the test.
bool step_may_write(Step *step);

// instructions.c: all of LLVM's instructions but calls, phis and terminators.
void execute_instruction(Step *step);
// Direct3D's conversion, which saturates and takes NaN to zero.
uint64_t saturated_integer(double real, uint32_t width, bool is_signed);

// pointers.c
void execute_load(Step *step);
void execute_store(Step *step);
void execute_atomic(Step *step);
// From where a pointer points to the end of its variable; empty if it points outside.
Memory pointed_memory(const Step *step, Scalar pointer);

typedef enum AtomicOperator {
    ATOMIC_ADD,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_SIGNED_MIN,
    ATOMIC_SIGNED_MAX,
    ATOMIC_UNSIGNED_MIN,
    ATOMIC_UNSIGNED_MAX,
    ATOMIC_EXCHANGE,
} AtomicOperator;

uint64_t apply_atomic_operator(AtomicOperator operator, uint64_t old, uint64_t given, uint32_t width);
