// Thread groups, and the operations that tell a thread where it is in them.
#include "operations.h"

bool next_in_grid(uint32_t position[3], const uint32_t size[3]) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (++position[axis] < size[axis])
            return true;
        position[axis] = 0;
    }
    return false;
}

static LLVMValueRef size_node(const Entry *entry) {
    LLVMValueRef mesh = entry_property(entry, PROPERTY_MESH), task = entry_property(entry, PROPERTY_AMPLIFICATION);
    return mesh || task ? node_operand(mesh ? mesh : task, 0) : entry_property(entry, PROPERTY_THREADS);
}

static uint32_t wave_size_of(const Machine *machine, const Entry *entry) {
    enum { LEAST, MOST, PREFERRED };
    LLVMValueRef range = entry_property(entry, PROPERTY_WAVE_SIZE_RANGE);
    LLVMValueRef sizes = range ? range : entry_property(entry, PROPERTY_WAVE_SIZE);
    uint32_t least = node_number(sizes, LEAST), most = MAX(least, node_number(sizes, MOST));
    if (node_number(sizes, PREFERRED))
        return node_number(sizes, PREFERRED);
    return sizes ? MIN(MAX(machine->wave_size, least), most) : machine->wave_size;
}

// From shader model 6.6 on, a quad in a group of two dimensions is a square. Elsewhere it is any four lanes in a row.
static bool has_square_quads(const Program *program, const Group *group) {
    if (metadata_model_minor(program->module) < 6 || group->size[0] % 2 || group->size[1] % 2)
        return false;
    FOR_EACH(Block *, block, program_function(program, program->entries.items->function)->blocks) {
        FOR_EACH(const Instruction, instruction, (*block)->instructions) {
            if (instruction->is_operation && uses_quad(instruction->operation))
                return true;
        }
    }
    return false;
}

static uint32_t index_in_squares(uint32_t position, uint32_t width) {
    uint32_t quad = position / 4, x = quad % (width / 2) * 2 + position % 2,
             y = quad / (width / 2) * 2 + position / 2 % 2;
    return y * width + x;
}

static uint32_t thread_count(const Group *group) {
    return group->size[0] * group->size[1] * group->size[2];
}

void run_group(Machine *machine, const Program *program, Group *group) {
    const Entry *entry = program->entries.items;
    for (uint32_t axis = 0; axis < 3; axis++)
        group->size[axis] = node_number(size_node(entry), axis);
    group->memory = memory_copy(&machine->scratch, program->shared_memory);
    bool has_squares = has_square_quads(program, group);
    Threads threads = {0};
    for (uint32_t i = 0; i < thread_count(group); i++) {
        Thread *thread = thread_create(machine, program);
        thread->group = group;
        thread->lent[VARIABLE_PAYLOAD] = group->payload;
        thread->index_in_group = has_squares ? index_in_squares(i, group->size[0]) : i;
        ARRAY_PUSH(&machine->scratch, threads, thread);
    }
    run_threads(machine, threads, entry->function, wave_size_of(machine, entry));
}

void run_compute(Machine *machine) {
    Group group = {0};
    do {
        run_group(machine, machine->programs.items[0], &group);
        arena_reset(&machine->scratch);
    } while (next_in_grid(group.id, machine->test->groups));
}

bool waits_for_group(const Instruction *instruction, const Thread *thread) {
    enum { SYNCHRONIZES = 1 };
    uint32_t code = instruction->operation;
    if (code != OP_BARRIER && code != OP_BARRIER_BY_MEMORY_TYPE && code != OP_BARRIER_BY_MEMORY_HANDLE)
        return false;
    return registers_of(thread, instruction->operands[code != OP_BARRIER])->bits & SYNCHRONIZES;
}

static uint32_t position_in_group(const Thread *thread, uint32_t axis) {
    uint32_t index = thread->index_in_group;
    for (uint32_t i = 0; i < axis; i++)
        index /= thread->group->size[i];
    return index % thread->group->size[axis];
}

static uint32_t group_value(Step *step) {
    const Group *group = step->thread->group;
    if (step->instruction->operation == OP_FLATTENED_THREAD_ID_IN_GROUP)
        return step->thread->index_in_group;
    uint32_t axis = word_argument(step, 0) % 3, within = position_in_group(step->thread, axis);
    switch (step->instruction->operation) {
    case OP_GROUP_ID: return group->id[axis];
    case OP_THREAD_ID_IN_GROUP: return within;
    default: return group->id[axis] * group->size[axis] + within;
    }
}

bool execute_group_operation(Step *step) {
    switch (step->instruction->operation) {
    case OP_THREAD_ID:
    case OP_GROUP_ID:
    case OP_THREAD_ID_IN_GROUP:
    case OP_FLATTENED_THREAD_ID_IN_GROUP: set_result(step, group_value(step)); return true;
    case OP_GET_GROUP_WAVE_INDEX: set_result(step, step->thread->wave_index); return true;
    case OP_GET_GROUP_WAVE_COUNT:
        set_result(step, (thread_count(step->thread->group) - 1) / step->wave->size + 1);
        return true;
    case OP_IS_DEBUGGING_ENABLED: set_result(step, false); return true;
    case OP_DEBUG_BREAK:
    case OP_BARRIER: // memory is always coherent here
    case OP_BARRIER_BY_MEMORY_TYPE:
    case OP_BARRIER_BY_MEMORY_HANDLE: return true;
    default: return false;
    }
}
