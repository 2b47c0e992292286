// The dx.op calls on buffers, and the atomics of any resource. Outside of a resource, a load gives zero and a store
// does nothing.
#include "operations.h"
#include "textures.h"

enum { ROW_SIZE = 16 };

static uint8_t *bytes_at(const Storage *storage, uint64_t offset, uint32_t size) {
    return offset + size <= storage->size ? storage->bytes + offset : NULL;
}

// A value of minimum precision takes 32 bits in a buffer.
static uint32_t stored_size(const Step *step, Operand type) {
    const Program *program = step->thread->program;
    LLVMTypeRef integer = LLVMIntTypeInContext(LLVMGetModuleContext(program->module), type.width);
    return (uint32_t)LLVMABISizeOfType(program->layout, integer);
}

static uint64_t read_scalar(const Step *step, const uint8_t *bytes) {
    Operand type = step->instruction->result;
    uint32_t size = stored_size(step, type);
    uint64_t bits = 0;
    if (bytes)
        memcpy(&bits, bytes, size);
    return type.is_real && type.width < size * 8 ? bits_from_real(real_from_bits(bits, size * 8), type.width) : bits;
}

static void load_constants(Step *step, const View *view, uint64_t offset) {
    uint32_t size = stored_size(step, step->instruction->result);
    for (uint32_t i = 0; i < step->instruction->result.count; i++) {
        uint8_t padded[sizeof(uint64_t)] = {0};
        for (uint64_t at = offset + i * size, byte = 0; byte < size && at < view->storage->size; at++, byte++)
            padded[byte] = view->storage->bytes[at];
        set_member(step, i, read_scalar(step, padded));
    }
}

// The component of a raw or structured buffer that the two arguments from `first` on lead to.
static uint8_t *component_at(Step *step, const View *view, uint32_t first, uint32_t component, uint32_t size) {
    bool is_raw = view->kind == KIND_RAW_BUFFER;
    uint64_t index = argument(step, first), offset = (is_raw ? index : argument(step, first + 1)) + component * size;
    step->is_undefined |= offset % MIN(size, sizeof(uint32_t)) != 0 || (!is_raw && offset + size > view->stride);
    return bytes_at(view->storage, is_raw ? offset : index * view->stride + offset, size);
}

static bool is_typed(const View *view) {
    return view->kind == KIND_TYPED_BUFFER || view->kind == KIND_TEXTURE_BUFFER;
}

static const Format *format_of(Step *step, const View *view) {
    static const Format rows = {.size = ROW_SIZE, .channels = 4, .encoding = ENCODING_UNSIGNED};
    const Format *format = view->storage->data->format;
    if (!format && view->kind == KIND_TYPED_BUFFER)
        machine_fail(step->machine, "the texel buffer '%s' needs a format", view->name);
    return format ? format : &rows;
}

static uint8_t *typed_element(Step *step, const View *view, uint32_t first) {
    uint32_t size = format_of(step, view)->size;
    return bytes_at(view->storage, argument(step, first) * size, size);
}

static void load(Step *step, const View *view, uint64_t mask) {
    if (is_typed(view)) {
        set_texel_result(step, texel_read(format_of(step, view), typed_element(step, view, 1)));
        return;
    }
    uint32_t count = step->instruction->result.count - 1; // the status follows
    for (uint32_t i = 0; i < count; i++) {
        Step part = *step;
        part.is_undefined |= i < 4 && !(mask >> i & 1);
        set_member(&part, i,
                   read_scalar(step, component_at(&part, view, 1, i, stored_size(step, step->instruction->result))));
    }
    set_member(step, count, true);
}

static void store(Step *step, const View *view) {
    enum { VALUES = 3, MASK = 7 };
    if (is_typed(view)) {
        texel_store_arguments(step, format_of(step, view), typed_element(step, view, 1), VALUES);
        return;
    }
    Operand type = step->instruction->operands[VALUES];
    uint32_t size = stored_size(step, type);
    bool is_vector = step->instruction->operation == OP_RAW_BUFFER_VECTOR_STORE;
    for (uint32_t i = 0; i < (is_vector ? type.count : 4); i++) {
        if (!is_vector && !(argument(step, MASK) >> i & 1))
            continue;
        uint64_t bits = is_vector ? argument(at_component(step, i), VALUES) : argument(step, VALUES + i);
        if (type.width < size * 8)
            bits = channel_from_scalar(type, true, bits);
        uint8_t *bytes = component_at(step, view, 1, i, size);
        if (step_may_write(step) && bytes)
            memcpy(bytes, &bits, size);
    }
}

static void update_counter(Step *step, const View *view) {
    FOR_EACH(const Range, range, step->thread->program->ranges) {
        if (range->name == view->name && !range->has_counter)
            step_fail(step, "'%s' is declared with no counter", view->name);
    }
    uint32_t *counter = (uint32_t *)machine_counter(step->machine, view->name, view->element)->bytes, old = *counter;
    int64_t change = signed_argument(step, 1);
    if (step_may_write(step))
        *counter += (uint32_t)change;
    set_result(step, change > 0 ? old : *counter);
}

static void execute_resource_atomic(Step *step, const View *view) {
    enum { COMPARED = 4, GIVEN };
    bool compares = step->instruction->operation == OP_ATOMIC_COMPARE_EXCHANGE;
    uint32_t first = compares ? 1 : 2, width = step->instruction->result.width;
    uint8_t *bytes = view->kind < KIND_TYPED_BUFFER ? texel_at(view->storage, texel_address_argument(step, view, first))
                     : is_typed(view)               ? typed_element(step, view, first)
                                                    : component_at(step, view, first, 0, width / 8);
    const Format *format = view->storage->data->format;
    if (view->kind <= KIND_TYPED_BUFFER && format && format->size * 8 != width) {
        step_fail(step, "the format of '%s' does not fit the atomic operation", view->name);
        return;
    }
    uint64_t old = read_scalar(step, bytes), given = argument(step, GIVEN);
    uint64_t stored = !compares ? apply_atomic_operator((AtomicOperator)argument(step, 1), old, given, width)
                      : old == argument(step, COMPARED) ? given
                                                        : old;
    if (step_may_write(step) && bytes)
        memcpy(bytes, &stored, width / 8);
    step->is_undefined |= !bytes;
    set_result(step, old);
}

static void get_dimensions(Step *step, const View *view) {
    if (view->kind < KIND_TYPED_BUFFER) {
        get_texture_dimensions(step, view);
        return;
    }
    uint32_t unit = is_typed(view) ? format_of(step, view)->size : MAX(view->stride, 1u);
    set_result(step, view->storage->size / unit);
}

static void execute_on_view(Step *step, const View *view) {
    enum { ALL_COMPONENTS = 0xf, LOAD_MASK = 3 };
    switch (step->instruction->operation) {
    case OP_CBUFFER_LOAD: load_constants(step, view, argument(step, 1)); break;
    case OP_CBUFFER_LOAD_LEGACY: load_constants(step, view, argument(step, 1) * ROW_SIZE); break;
    case OP_RAW_BUFFER_VECTOR_LOAD:
    case OP_BUFFER_LOAD: load(step, view, ALL_COMPONENTS); break;
    case OP_RAW_BUFFER_LOAD: load(step, view, argument(step, LOAD_MASK)); break;
    case OP_RAW_BUFFER_VECTOR_STORE:
    case OP_BUFFER_STORE:
    case OP_RAW_BUFFER_STORE: store(step, view); break;
    case OP_BUFFER_UPDATE_COUNTER: update_counter(step, view); break;
    case OP_GET_DIMENSIONS: get_dimensions(step, view); break;
    default: execute_resource_atomic(step, view);
    }
}

bool execute_buffer_operation(Step *step) {
    switch (step->instruction->operation) {
    case OP_CBUFFER_LOAD:
    case OP_CBUFFER_LOAD_LEGACY:
    case OP_RAW_BUFFER_VECTOR_LOAD:
    case OP_BUFFER_LOAD:
    case OP_RAW_BUFFER_LOAD:
    case OP_RAW_BUFFER_VECTOR_STORE:
    case OP_BUFFER_STORE:
    case OP_RAW_BUFFER_STORE:
    case OP_BUFFER_UPDATE_COUNTER:
    case OP_GET_DIMENSIONS:
    case OP_ATOMIC_BIN_OP:
    case OP_ATOMIC_COMPARE_EXCHANGE: with_view(step, execute_on_view); return true;
    case OP_CHECK_ACCESS_FULLY_MAPPED: set_result(step, argument(step, 0)); return true;
    default: return false;
    }
}
