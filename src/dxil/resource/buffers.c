// Structured and raw buffers. Up to four scalars of one type that lie side by side are moved together.
#include "dxil/resource/access.h"

#include <stdlib.h>

enum { RAW_OPERATIONS_MODEL = 2, WIDE_OPERATIONS_MODEL = 3 };

typedef struct Run {
    BufferScalar **slots;
    uint32_t count;
    DxType *overload;
    bool is_in_words; // each of its scalars is two lanes
} Run;

static int compare_offsets(const void *a, const void *b) {
    return compare_words(&(*(BufferScalar *const *)a)->offset, &(*(BufferScalar *const *)b)->offset);
}

// The list ends in NULL.
static BufferScalar **in_memory_order(Shader *shader, BufferScalars slots) {
    BufferScalar **sorted = NEW_ARRAY(shader->dx->arena, BufferScalar *, slots.count + 1);
    for (uint32_t i = 0; i < slots.count; i++)
        sorted[i] = &slots.items[i];
    qsort(sorted, slots.count, sizeof *sorted, compare_offsets);
    return sorted;
}

static Run run_at(Shader *shader, BufferScalar **slots) {
    DxType *type = slots[0]->type;
    uint32_t size = scalar_bytes(type);
    Run run = {.slots = slots, .count = 1, .is_in_words = size > WORD_SIZE && shader->model < WIDE_OPERATIONS_MODEL};
    run.overload = run.is_in_words ? shader->dx->i32 : type;
    while (run.count < (uint32_t)LANES >> run.is_in_words && slots[run.count] && slots[run.count]->type == type &&
           slots[run.count]->offset == slots[0]->offset + run.count * size)
        run.count++;
    if (size < WORD_SIZE)
        need_model(shader, RAW_OPERATIONS_MODEL, "a 16-bit number in a buffer");
    return run;
}

static void find_coordinates(Shader *shader, const BufferAddress *address, uint32_t added, DxValue *coordinates[2]) {
    DxValue *offset = byte_offset(shader, address, added);
    coordinates[0] = address->index ? address->index : offset;
    coordinates[1] = address->index ? offset : NULL;
}

static DxValue *mask_of(Shader *shader, const Run *run) {
    return dx_number(shader->dx, (1u << (run->count << run->is_in_words)) - 1);
}

// A byte address need only be a multiple of four.
static DxValue *alignment_of(Shader *shader, const BufferAddress *address, const Run *run) {
    uint32_t size = scalar_bytes(run->overload);
    return dx_number(shader->dx, address->index ? size : MIN(size, (uint32_t)WORD_SIZE));
}

static DxValue *load_run(Shader *shader, const BufferAddress *address, const Run *run) {
    DxModule *dx = shader->dx;
    DxValue *at[2], *handle = address->buffer.handle;
    find_coordinates(shader, address, run->slots[0]->offset, at);
    DxValue *result =
        shader->model < RAW_OPERATIONS_MODEL
            ? dx_call(shader, DX_BUFFER_LOAD, run->overload, LIST(handle, at[0], at[1]))
            : dx_call(shader, DX_RAW_BUFFER_LOAD, run->overload,
                      LIST(handle, at[0], at[1], mask_of(shader, run), alignment_of(shader, address, run)));
    for (uint32_t i = 0; i < run->count; i++) {
        DxValue *first = dx_extract(dx, result, i << run->is_in_words);
        run->slots[i]->value = run->is_in_words
                                   ? from_words(shader, run->slots[i]->type, first, dx_extract(dx, result, 2 * i + 1))
                                   : first;
    }
    return result;
}

static DxValue *store_run(Shader *shader, const BufferAddress *address, const Run *run) {
    enum { FIRST_VALUE = 3, MASK = FIRST_VALUE + LANES, ALIGNMENT, COUNT };
    DxValue *arguments[COUNT] = {
        address->buffer.handle, [MASK] = mask_of(shader, run), [ALIGNMENT] = alignment_of(shader, address, run)};
    find_coordinates(shader, address, run->slots[0]->offset, arguments + 1);
    for (size_t i = 0; i < run->count; i++) {
        if (run->is_in_words)
            to_words(shader, run->slots[i]->value, arguments + FIRST_VALUE + 2 * i);
        else
            arguments[FIRST_VALUE + i] = run->slots[i]->value;
    }
    return shader->model < RAW_OPERATIONS_MODEL ? dx_call(shader, DX_BUFFER_STORE, run->overload, arguments, ALIGNMENT)
                                                : dx_call(shader, DX_RAW_BUFFER_STORE, run->overload, arguments, COUNT);
}

// Moves the slots run by run, and returns the result of the last operation.
static DxValue *transfer(Shader *shader, const BufferAddress *address, BufferScalars slots,
                         DxValue *(*move)(Shader *, const BufferAddress *, const Run *)) {
    DxValue *result = NULL;
    for (BufferScalar **next = in_memory_order(shader, slots); *next;) {
        Run run = run_at(shader, next);
        result = move(shader, address, &run);
        next += run.count;
    }
    return result;
}

DxValue *load_resource(Shader *shader, Pointer pointer) {
    if (pointer.storage == SpvStorageClassUniformConstant) {
        DxValue *handle = take_descriptor(shader, &pointer, false).handle;
        return handle ? handle : dx_undefined(dx_handle_type(shader));
    }
    BufferAddress address;
    BufferScalars slots = locate(shader, pointer, NULL, &address);
    DxType *type = type_for(shader, pointer.type);
    const Resource *buffer = address.buffer.resource;
    if (!buffer)
        return dx_undefined(type);
    if (holds_constants(buffer))
        load_constants(shader, &address, slots);
    else
        transfer(shader, &address, slots, load_run);
    return from_slots(shader, type, slots);
}

static bool is_writable(Shader *shader, const Resource *buffer) {
    if (buffer && buffer->resource_class != CLASS_UAV)
        return !dxil_error(shader, "'%s' cannot be written [read-only-buffer]", buffer->name);
    return buffer;
}

void store_resource(Shader *shader, Pointer pointer, DxValue *value) {
    BufferAddress address;
    BufferScalars slots = locate(shader, pointer, value, &address);
    if (is_writable(shader, address.buffer.resource))
        transfer(shader, &address, slots, store_run);
}

static BufferScalars packed_slots(Shader *shader, DxType *type, DxValue *value) {
    DxType *scalar = dx_scalar_type(type);
    BufferScalars slots = {0};
    for (uint32_t i = 0; i < lane_count(type); i++)
        ARRAY_PUSH(
            shader->dx->arena, slots,
            (BufferScalar){i * scalar_bytes(scalar), scalar, value ? lane_at(shader, value, i) : NULL, ELEMENT_NONE});
    return slots;
}

static BufferAddress address_in(ResourceHandle buffer, DxValue *place) {
    return buffer.resource->kind == KIND_STRUCTURED_BUFFER ? (BufferAddress){.buffer = buffer, .index = place}
                                                           : (BufferAddress){.buffer = buffer, .computed = place};
}

DxValue *read_bytes(Shader *shader, ResourceHandle buffer, DxValue *place, DxType *type, DxValue **result) {
    BufferAddress address = address_in(buffer, place);
    BufferScalars slots = packed_slots(shader, type, NULL);
    *result = transfer(shader, &address, slots, load_run);
    return from_slots(shader, type, slots);
}

void write_bytes(Shader *shader, ResourceHandle buffer, DxValue *place, DxValue *value) {
    BufferAddress address = address_in(buffer, place);
    transfer(shader, &address, packed_slots(shader, value->type, value), store_run);
}

ResourceHandle locate_word(Shader *shader, Id pointer, DxValue *coordinates[3]) {
    BufferAddress address;
    locate(shader, pointer_of(shader, pointer), NULL, &address);
    find_coordinates(shader, &address, 0, coordinates);
    return is_writable(shader, address.buffer.resource) ? address.buffer : (ResourceHandle){0};
}

// Direct3D counts a structured buffer's elements, and a raw one's bytes.
DxValue *translate_array_length(Shader *shader, const Instruction *instruction) {
    DxModule *dx = shader->dx;
    ResourceHandle buffer = descriptor_of(shader, instruction->operands[0], false);
    if (!buffer.resource)
        return nothing(shader);
    DxValue *size = dx_extract(dx, dx_call(shader, DX_GET_DIMENSIONS, NULL, LIST(buffer.handle, NULL)), 0);
    if (buffer.resource->kind == KIND_STRUCTURED_BUFFER)
        return size;
    const ReflectedMember *array = &buffer.resource->reflected->type.structure->members.items[instruction->operands[1]];
    if (array->offset)
        size = dx_binary(dx, OP_SUB, size, dx_number(dx, array->offset));
    return dx_binary(dx, OP_UDIV, size, dx_number(dx, MAX(array->type.dimensions.items[0].stride, 1u)));
}

// (buffer, step)
DxValue *translate_counter(Shader *shader, const Instruction *instruction) {
    ResourceHandle buffer = descriptor_of(shader, instruction->operands[2], false);
    Resource *resource = buffer.resource;
    if (!resource)
        return nothing(shader);
    if ((resource->is_coherent || resource->is_reorder_coherent) && !resource->is_in_heap)
        return dxil_error(shader, "'%s' has a counter, so it cannot be %scoherent [coherent-counter]", resource->name,
                          resource->is_coherent ? "globally" : "reorder");
    // The validator follows only the handles of the older models, and not those of a library.
    DxValue *step = operand(shader, instruction, 3);
    if (resource->counter_step == -dx_signed_of(step) && shader->stage != KILN_STAGE_LIBRARY)
        need_model(shader, ANNOTATED_MODEL,
                   text_format(shader->dx->arena, "counting both up and down with '%s'", resource->name));
    resource->counter_step = (int8_t)dx_signed_of(step);
    return dx_call(shader, DX_BUFFER_UPDATE_COUNTER, NULL, LIST(buffer.handle, step));
}
