// Constant and texture buffers, which are read a row of 16 bytes at a time.
#include "dxil/resource/access.h"

enum { ROW_SHIFT = 4 };

// The rows of one value. A matrix's scalars may go back and forth between four of them, or eight if they are doubles.
typedef struct RowReader {
    Shader *shader;
    const Address *address;
    struct {
        uint32_t number;
        LLVMTypeRef type;
        LLVMValueRef result;
    } recent[8];
} RowReader;

void check_row(Shader *shader, const Resource *buffer, LLVMValueRef load) {
    LLVMValueRef row = LLVMGetOperand(load, HANDLE_OPERAND + 1);
    if (LLVMIsAConstantInt(row) && (uint64_t)number_in(row) * ROW_SIZE >= buffer->reflected->shape.size)
        dxil_error_at(shader, load, "an index leads past the end of the constant buffer '%s' [constant-buffer-index]",
                      buffer->name);
}

static LLVMValueRef load_row(Shader *shader, const Address *address, LLVMValueRef row, LLVMTypeRef type) {
    if (address->rows)
        row = LLVMIsNull(row) ? address->rows : LLVMBuildAdd(shader->ir->builder, address->rows, row, "");
    if (address->buffer.resource->kind == KIND_TEXTURE_BUFFER)
        return dx_call(shader, DX_BUFFER_LOAD, type, VALUES(address->buffer.handle, row, NULL));
    return dx_call(shader, DX_CONSTANTS_LOAD, type, VALUES(address->buffer.handle, row));
}

static LLVMValueRef load_aligned(RowReader *reader, uint32_t offset, LLVMTypeRef type) {
    Shader *shader = reader->shader;
    uint32_t room = (uint32_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(shader->ir->module), type);
    uint32_t number = offset / ROW_SIZE, slot = number % COUNT_OF(reader->recent);
    if (reader->recent[slot].type != type || reader->recent[slot].number != number) {
        reader->recent[slot].number = number;
        reader->recent[slot].type = type;
        reader->recent[slot].result = load_row(shader, reader->address, ir_number(shader->ir, number), type);
    }
    return ir_extract(shader->ir, reader->recent[slot].result, offset % ROW_SIZE / room);
}

static LLVMValueRef pick(Ir *ir, LLVMValueRef offset, uint32_t bit, LLVMValueRef clear, LLVMValueRef set) {
    LLVMValueRef masked = LLVMBuildAnd(ir->builder, offset, ir_number(ir, bit), "");
    return LLVMBuildSelect(ir->builder, LLVMBuildICmp(ir->builder, LLVMIntEQ, masked, ir_number(ir, 0), ""), clear, set,
                           "");
}

// The 32 bits that hold the byte at `added` from the address.
static LLVMValueRef load_word(RowReader *reader, uint32_t added, LLVMTypeRef type) {
    Shader *shader = reader->shader;
    Ir *ir = shader->ir;
    if (!reader->address->computed)
        return load_aligned(reader, reader->address->offset + added, type);
    LLVMValueRef offset = byte_offset(shader, reader->address, added), words[LANES];
    LLVMValueRef row =
        load_row(shader, reader->address, LLVMBuildLShr(ir->builder, offset, ir_number(ir, ROW_SHIFT), ""), type);
    for (uint32_t i = 0; i < LANES; i++)
        words[i] = ir_extract(ir, row, i);
    LLVMValueRef low = pick(ir, offset, WORD_SIZE, words[0], words[1]);
    return pick(ir, offset, 2 * WORD_SIZE, low, pick(ir, offset, WORD_SIZE, words[2], words[3]));
}

static LLVMValueRef load_by_words(RowReader *reader, const Slot *slot) {
    Shader *shader = reader->shader;
    Ir *ir = shader->ir;
    uint32_t size = scalar_bytes(shader, slot->type);
    LLVMValueRef word = load_word(reader, slot->offset, ir->i32);
    if (size > WORD_SIZE)
        return from_words(shader, slot->type, word, load_word(reader, slot->offset + WORD_SIZE, ir->i32));
    if (size < WORD_SIZE) {
        LLVMValueRef upper = LLVMBuildLShr(ir->builder, word, ir_number(ir, 16), "");
        word = pick(ir, byte_offset(shader, reader->address, slot->offset), size, word, upper);
        word = LLVMBuildTrunc(ir->builder, word, LLVMInt16TypeInContext(ir->context), "");
    }
    return LLVMBuildBitCast(ir->builder, word, slot->type, "");
}

// A number of minimum precision takes a word, but DXC's load names the narrow type.
static LLVMValueRef load_as_declared(RowReader *reader, const Slot *slot) {
    Ir *ir = reader->shader->ir;
    uint32_t offset = reader->address->offset + slot->offset;
    switch (reader->shader->has_min_precision ? slot->declared : ELEMENT_NONE) {
    case ELEMENT_FLOAT16:
        return LLVMBuildFPCast(ir->builder, load_aligned(reader, offset, LLVMHalfTypeInContext(ir->context)),
                               slot->type, "");
    case ELEMENT_INT16:
    case ELEMENT_UINT16:
        return LLVMBuildIntCast2(ir->builder, load_aligned(reader, offset, LLVMInt16TypeInContext(ir->context)),
                                 slot->type, slot->declared == ELEMENT_INT16, "");
    default: return load_aligned(reader, offset, slot->type);
    }
}

void load_constants(Shader *shader, const Address *address, Slots slots) {
    RowReader reader = {.shader = shader, .address = address};
    bool holds_only_words = address->buffer.resource->kind == KIND_TEXTURE_BUFFER;
    FOR_EACH(Slot, slot, slots) {
        if (!holds_only_words && !address->computed)
            slot->value = load_as_declared(&reader, slot);
        else if (!holds_only_words && scalar_bytes(shader, slot->type) == WORD_SIZE)
            slot->value = load_word(&reader, slot->offset, slot->type);
        else
            slot->value = load_by_words(&reader, slot);
    }
}
