#include "dxil/bitcode/writer.h"

void add_characters(BitcodeWriter *writer, Bytes text) {
    ARRAY_RESERVE(writer->dx->arena, writer->record, writer->record.count + (uint32_t)text.size);
    for (size_t i = 0; i < text.size; i++)
        writer->record.items[writer->record.count++] = (uint8_t)text.data[i];
}

void end_record(BitcodeWriter *writer, uint32_t code) {
    put_record(&writer->stream, code, writer->record.items, writer->record.count);
    writer->record.count = 0;
}

uint32_t arithmetic_code(DxOpcode opcode) {
    static const uint8_t codes[] = {
#define ROW(name, spelling, code, counterpart) [OP_##name] = (code),
        DX_ARITHMETIC(ROW)
#undef ROW
    };
    return codes[opcode];
}
