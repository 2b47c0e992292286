// Constant and texture buffers, which are read a row of 16 bytes at a time.
#include "dxil/resource/access.h"

enum { ROW_SHIFT = 4 };

// The rows of one value. A matrix's scalars may go back and forth between four of them, or eight if they are doubles.
typedef struct RowReader {
    Shader *shader;
    const BufferAddress *address;
    struct {
        uint32_t number;
        DxType *type;
        DxValue *result;
    } recent[8];
} RowReader;

static bool is_past_end(const Resource *buffer, DxValue *row) {
    return (uint64_t)number_in(row) * ROW_SIZE >= buffer->reflected->shape.size;
}

void check_row(Shader *shader, const Resource *buffer, DxValue *load) {
    DxValue *row = dx_operand(load, HANDLE_OPERAND + 1);
    if (dx_is_number(row) && is_past_end(buffer, row))
        dxil_error_at(shader, load, "an index leads past the end of the constant buffer '%s' [constant-buffer-index]",
                      buffer->name);
}

static DxValue *load_row(Shader *shader, const BufferAddress *address, DxValue *row, DxType *type) {
    if (address->rows)
        row = dx_binary(shader->dx, OP_ADD, address->rows, row);
    if (address->buffer.resource->kind == KIND_TEXTURE_BUFFER)
        return dx_call(shader, DX_BUFFER_LOAD, type, LIST(address->buffer.handle, row, NULL));
    DxValue *load = dx_call(shader, DX_CONSTANTS_LOAD, type, LIST(address->buffer.handle, row));
    // A fixed row is the same in all lanes and cannot fail, so branches may share one load of it.
    if (load->block && dx_is_number(row) && !is_past_end(address->buffer.resource, row) &&
        address->buffer.handle->block == shader->dx->function->global->first_block)
        load->flags |= IS_HOISTABLE;
    return load;
}

static DxValue *load_aligned(RowReader *reader, uint32_t offset, DxType *type) {
    Shader *shader = reader->shader;
    uint32_t room = (uint32_t)dx_extent(type).size;
    uint32_t number = offset / ROW_SIZE, slot = number % COUNT_OF(reader->recent);
    if (reader->recent[slot].type != type || reader->recent[slot].number != number) {
        reader->recent[slot].number = number;
        reader->recent[slot].type = type;
        reader->recent[slot].result = load_row(shader, reader->address, dx_number(shader->dx, number), type);
    }
    return dx_extract(shader->dx, reader->recent[slot].result, offset % ROW_SIZE / room);
}

static DxValue *pick(DxModule *dx, DxValue *offset, uint32_t bit, DxValue *clear, DxValue *set) {
    DxValue *masked = dx_binary(dx, OP_AND, offset, dx_number(dx, bit));
    return dx_select(dx, dx_compare(dx, INT_EQ, masked, dx_number(dx, 0)), clear, set);
}

// The 32 bits that hold the byte at `added` from the address.
static DxValue *load_word(RowReader *reader, uint32_t added, DxType *type) {
    Shader *shader = reader->shader;
    DxModule *dx = shader->dx;
    if (!reader->address->computed)
        return load_aligned(reader, reader->address->offset + added, type);
    DxValue *offset = byte_offset(shader, reader->address, added), *words[LANES];
    DxValue *row = load_row(shader, reader->address, dx_binary(dx, OP_LSHR, offset, dx_number(dx, ROW_SHIFT)), type);
    for (uint32_t i = 0; i < LANES; i++)
        words[i] = dx_extract(dx, row, i);
    DxValue *low = pick(dx, offset, WORD_SIZE, words[0], words[1]);
    return pick(dx, offset, 2 * WORD_SIZE, low, pick(dx, offset, WORD_SIZE, words[2], words[3]));
}

static DxValue *load_by_words(RowReader *reader, const BufferScalar *slot) {
    Shader *shader = reader->shader;
    DxModule *dx = shader->dx;
    uint32_t size = scalar_bytes(slot->type);
    DxValue *word = load_word(reader, slot->offset, dx->i32);
    if (size > WORD_SIZE)
        return from_words(shader, slot->type, word, load_word(reader, slot->offset + WORD_SIZE, dx->i32));
    if (size < WORD_SIZE) {
        DxValue *upper = dx_binary(dx, OP_LSHR, word, dx_number(dx, 16));
        word = pick(dx, byte_offset(shader, reader->address, slot->offset), size, word, upper);
        word = dx_cast(dx, OP_TRUNC, word, dx->i16);
    }
    return dx_cast(dx, OP_BITCAST, word, slot->type);
}

// A number of minimum precision takes a word, but DXC's load names the narrow type.
static DxValue *load_as_declared(RowReader *reader, const BufferScalar *slot) {
    DxModule *dx = reader->shader->dx;
    uint32_t offset = reader->address->offset + slot->offset;
    switch (reader->shader->dx->has_min_precision ? slot->declared : ELEMENT_NONE) {
    case ELEMENT_FLOAT16: return dx_resize(dx, load_aligned(reader, offset, dx->f16), slot->type, false);
    case ELEMENT_INT16:
    case ELEMENT_UINT16:
        return dx_resize(dx, load_aligned(reader, offset, dx->i16), slot->type, slot->declared == ELEMENT_INT16);
    default: return load_aligned(reader, offset, slot->type);
    }
}

void load_constants(Shader *shader, const BufferAddress *address, BufferScalars slots) {
    RowReader reader = {.shader = shader, .address = address};
    bool holds_only_words = address->buffer.resource->kind == KIND_TEXTURE_BUFFER;
    FOR_EACH(BufferScalar, slot, slots) {
        if (!holds_only_words && !address->computed)
            slot->value = load_as_declared(&reader, slot);
        else if (!holds_only_words && scalar_bytes(slot->type) == WORD_SIZE)
            slot->value = load_word(&reader, slot->offset, slot->type);
        else
            slot->value = load_by_words(&reader, slot);
    }
}
