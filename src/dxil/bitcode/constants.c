#include "dxil/bitcode/writer.h"

static void add_typed(BitcodeWriter *writer, const DxValue *value) {
    add_type(writer, value->type);
    add_number(writer, value->number);
}

// An array of bytes is a string, whose last byte is left out if that is its only zero.
static uint32_t add_packed_data(BitcodeWriter *writer, const DxValue *data) {
    uint32_t zeros = 0;
    for (uint32_t i = 0; i < data->count; i++) {
        add_number(writer, data->operands[i]->bits);
        zeros += !data->operands[i]->bits;
    }
    if (data->type->kind != TYPE_ARRAY || data->type->element->width != 8)
        return CONSTANT_DATA;
    bool is_terminated = zeros == 1 && !ARRAY_LAST(writer->record);
    writer->record.count -= is_terminated;
    return is_terminated ? CONSTANT_TERMINATED_STRING : CONSTANT_STRING;
}

static uint32_t add_expression(BitcodeWriter *writer, const DxValue *expression) {
    if (expression->opcode == OP_ADDRESS) {
        add_type(writer, expression->operands[0]->type->element);
        for (uint32_t i = 0; i < expression->count; i++)
            add_typed(writer, expression->operands[i]);
        return expression->bits ? CONSTANT_INBOUNDS_GEP : CONSTANT_GEP;
    }
    add_number(writer, arithmetic_code(expression->opcode));
    if (dx_is_cast(expression->opcode)) {
        add_typed(writer, expression->operands[0]);
        return CONSTANT_CAST;
    }
    for (uint32_t i = 0; i < expression->count; i++)
        add_number(writer, expression->operands[i]->number);
    return CONSTANT_BINARY;
}

// Returns the record's code.
static uint32_t add_constant(BitcodeWriter *writer, const DxValue *constant) {
    if (dx_is_zero(constant))
        return CONSTANT_NULL;
    switch (constant->opcode) {
    case OP_UNDEFINED: return CONSTANT_UNDEFINED;
    case OP_NUMBER:
        add_number(writer, dx_is_float(constant->type) ? constant->bits : signed_number(dx_signed_of(constant)));
        return dx_is_float(constant->type) ? CONSTANT_FLOAT : CONSTANT_INTEGER;
    case OP_WIDE_NUMBER:
        for (uint32_t i = 0; i < constant->count; i++)
            add_number(writer, signed_number(dx_signed_of(constant->operands[i])));
        return CONSTANT_WIDE_INTEGER;
    case OP_COMPOSITE:
        if (is_packed_data(constant))
            return add_packed_data(writer, constant);
        for (uint32_t i = 0; i < constant->count; i++)
            add_number(writer, constant->operands[i]->number);
        return CONSTANT_AGGREGATE;
    default: return add_expression(writer, constant);
    }
}

void write_constants(BitcodeWriter *writer, DxValues constants, bool is_of_module) {
    if (!constants.count)
        return;
    begin_block(&writer->stream, BLOCK_CONSTANTS);
    if (is_of_module)
        define_abbreviations(&writer->stream, BLOCK_CONSTANTS);
    const DxType *type = NULL;
    FOR_EACH(DxValue *, constant, constants) {
        if (type != (*constant)->type)
            put_record(&writer->stream, CONSTANT_TYPE, NUMBERS((*constant)->type->number - 1));
        type = (*constant)->type;
        end_record(writer, add_constant(writer, *constant));
    }
    end_block(&writer->stream);
}
