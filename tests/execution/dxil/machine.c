#include "machine.h"

#include "texels.h"

bool machine_has_stopped(const Machine *machine) {
    return machine->execution.problem || machine->execution.lack;
}

void machine_fail(Machine *machine, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!machine_has_stopped(machine))
        machine->execution.problem = text_format_list(machine->arena, format, arguments);
    va_end(arguments);
}

void machine_lacks(Machine *machine, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!machine_has_stopped(machine))
        machine->execution.lack = text_format(machine->arena, "the interpreter lacks %s",
                                              text_format_list(machine->arena, format, arguments));
    va_end(arguments);
}

Storage *machine_storage(Machine *machine, const Data *data) {
    FOR_EACH(Storage *, known, machine->storages) {
        if ((*known)->data->kind == data->kind && text_equal((*known)->data->name, data->name))
            return *known;
    }
    Bytes values = values_bytes(machine->arena, data->values);
    bool is_image = data->kind == DATA_IMAGE || data->kind == DATA_TARGET;
    Storage *storage = NEW(machine->arena, Storage);
    storage->data = data;
    storage->size = MAX(values.size, is_image ? level_offset(data, data->levels) : sizeof(uint32_t));
    storage->bytes = memcpy(arena_allocate(machine->arena, storage->size), values.data, values.size);
    if (is_image && data->samples > 1) {
        for (size_t i = data->format->size; i < storage->size; i++)
            storage->bytes[i] = storage->bytes[i - data->format->size];
    }
    ARRAY_PUSH(machine->arena, machine->storages, storage);
    return storage;
}

Thread *thread_create(Machine *machine, const Program *program) {
    Arena *arena = &machine->scratch;
    Thread *thread = NEW(arena, Thread);
    thread->program = program;
    thread->registers = arena_copy(arena, program->registers.items, program->registers.count * sizeof(Scalar));
    thread->memory = memory_copy(arena, program->private_memory);
    return thread;
}
