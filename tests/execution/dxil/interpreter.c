// Control flow. The lanes of a wave run in lockstep, and the waves of a group take turns between barriers.
#include "operations.h"

enum { MOST_STEPS = 200000000 };

static bool resume(Wave *wave);

static void copy_operand(Thread *thread, Operand to, Operand from) {
    memmove(registers_of(thread, to), registers_of(thread, from), to.count * sizeof(Scalar));
}

static Operand incoming(const Instruction *phi, const Block *from) {
    uint32_t index = 0;
    while (LLVMGetIncomingBlock(phi->value, index) != from->value)
        index++;
    return phi->operands[index];
}

// One phi may read another of its block, so all are read before any is written.
static void assign_phis(Thread *thread, const Block *from, const Block *to, uint32_t first) {
    if (first == to->phis.count)
        return;
    const Instruction *phi = &to->phis.items[first];
    Scalar values[phi->result.count + 1];
    memcpy(values, registers_of(thread, incoming(phi, from)), phi->result.count * sizeof(Scalar));
    assign_phis(thread, from, to, first + 1);
    memcpy(registers_of(thread, phi->result), values, phi->result.count * sizeof(Scalar));
}

static uint32_t chosen_successor(Step *step) {
    LLVMValueRef branch = step->instruction->value;
    if (step->instruction->opcode == LLVMBr)
        return LLVMIsConditional(branch) && !argument(step, 0);
    uint64_t selector = argument(step, 0);
    for (uint32_t i = 1; i < LLVMGetNumSuccessors(branch); i++) {
        if (LLVMConstIntGetZExtValue(LLVMGetSwitchCaseValue(branch, i)) == selector)
            return i;
    }
    return 0;
}

static void execute_branch(Step *step) {
    const Block *from = step->wave->block, *to = from->successors.items[chosen_successor(step)];
    if (step->is_undefined && !step->thread->is_helper)
        step_fail(step, "a branch depends on an undefined value");
    assign_phis(step->thread, from, to, 0);
    step->thread->block = to;
    step->thread->rank = to->rank <= from->rank ? to->repeat_rank : to->rank;
}

static void execute_return(Step *step) {
    if (step->wave->call && step->instruction->operand_count)
        copy_operand(step->thread, step->wave->call->result, step->instruction->operands[0]);
    step->thread->block = NULL;
}

static void execute_step(Step *step) {
    switch (step->instruction->opcode) {
    case LLVMBr:
    case LLVMSwitch: execute_branch(step); break;
    case LLVMRet: execute_return(step); break;
    case LLVMUnreachable: step_fail(step, "unreachable code is reached"); break;
    case LLVMCall: execute_operation(step); break;
    default: execute_instruction(step);
    }
}

static Wave start_wave(Machine *machine, Threads threads, const Function *function, uint32_t size) {
    FOR_EACH(Thread *, thread, threads) {
        (*thread)->block = function->blocks.items[0];
        (*thread)->rank = 0;
    }
    return (Wave){.machine = machine, .size = size, .threads = threads};
}

static void execute_call(Wave *wave, const Instruction *call) {
    FOR_EACH(Thread *, thread, wave->active) {
        for (uint32_t i = 0; i < call->operand_count; i++)
            copy_operand(*thread, call->callee->parameters[i], call->operands[i]);
    }
    Wave inner = start_wave(wave->machine, wave->active, call->callee, wave->size);
    inner.call = call;
    if (resume(&inner))
        machine_lacks(wave->machine, "barriers in functions that are not inlined");
}

// Returns false if every thread has returned.
static bool enter_next_block(Wave *wave) {
    uint32_t lowest = UINT32_MAX;
    FOR_EACH(Thread *, thread, wave->threads) {
        if ((*thread)->block && !(*thread)->has_ended)
            lowest = MIN(lowest, (*thread)->rank);
    }
    wave->active.count = 0;
    FOR_EACH(Thread *, thread, wave->threads) {
        if ((*thread)->block && !(*thread)->has_ended && (*thread)->rank == lowest)
            ARRAY_PUSH(&wave->machine->scratch, wave->active, *thread);
    }
    if (!wave->active.count)
        return false;
    wave->block = wave->active.items[0]->block;
    wave->next = wave->block->instructions.items;
    return true;
}

static void execute_in_lanes(Wave *wave, const Instruction *instruction) {
    if ((wave->machine->steps += wave->active.count) > MOST_STEPS)
        machine_fail(wave->machine, "the shader does not end");
    uint32_t components = instruction->is_componentwise ? instruction->result.count : 1;
    FOR_EACH(Thread *, thread, wave->active) {
        for (uint32_t i = 0; i < components && !(*thread)->has_ended; i++)
            execute_step(&(Step){wave->machine, wave, *thread, instruction, i, false});
    }
}

// Returns true at a barrier, and false at the end.
static bool resume(Wave *wave) {
    while (!machine_has_stopped(wave->machine) && (wave->next || enter_next_block(wave))) {
        const Instruction *instruction = wave->next;
        wave->next = instruction == &ARRAY_LAST(wave->block->instructions) ? NULL : instruction + 1;
        if (instruction->callee)
            execute_call(wave, instruction);
        else
            execute_in_lanes(wave, instruction);
        if (waits_for_group(instruction, wave->active.items[0]))
            return true;
    }
    return false;
}

void run_threads(Machine *machine, Threads threads, LLVMValueRef function, uint32_t wave_size) {
    ARRAY(Wave) waves = {0};
    for (uint32_t i = 0; i < threads.count; i++) {
        threads.items[i]->lane = i % wave_size;
        threads.items[i]->wave_index = i / wave_size;
    }
    for (uint32_t first = 0; first < threads.count; first += wave_size) {
        Threads lanes = {.items = threads.items + first, .count = MIN(wave_size, threads.count - first)};
        ARRAY_PUSH(&machine->scratch, waves,
                   start_wave(machine, lanes, program_function(lanes.items[0]->program, function), wave_size));
    }
    for (bool is_waiting = true; is_waiting;) {
        is_waiting = false;
        FOR_EACH(Wave, wave, waves)
            is_waiting |= resume(wave);
    }
}

void run_thread(Machine *machine, Thread *thread, LLVMValueRef function) {
    run_threads(machine, (Threads){.items = &thread, .count = 1}, function, machine->wave_size);
}
