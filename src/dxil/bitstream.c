#include "dxil/bitstream.h"

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, ID_WIDTH = 2 };

void put_bits(Bitstream *stream, uint32_t value, uint32_t count) {
    stream->pending |= (uint64_t)value << stream->pending_count;
    stream->pending_count += count;
    if (stream->pending_count >= 32) {
        ARRAY_PUSH(stream->arena, stream->words, (uint32_t)stream->pending);
        stream->pending >>= 32;
        stream->pending_count -= 32;
    }
}

// The top bit of each piece says that another follows.
static void put_in_pieces(Bitstream *stream, uint64_t value, uint32_t width) {
    uint32_t more = 1u << (width - 1);
    for (; value >= more; value >>= width - 1)
        put_bits(stream, (uint32_t)(value & (more - 1)) | more, width);
    put_bits(stream, (uint32_t)value, width);
}

static void align_to_word(Bitstream *stream) {
    put_bits(stream, 0, (32 - stream->pending_count) % 32);
}

void begin_block(Bitstream *stream, uint32_t id) {
    put_bits(stream, ENTER_BLOCK, ID_WIDTH);
    put_in_pieces(stream, id, 8);
    put_in_pieces(stream, ID_WIDTH, 4);
    align_to_word(stream);
    ARRAY_PUSH(stream->arena, stream->open_blocks, stream->words.count);
    put_bits(stream, 0, 32);
}

void end_block(Bitstream *stream) {
    put_bits(stream, END_BLOCK, ID_WIDTH);
    align_to_word(stream);
    uint32_t start = stream->open_blocks.items[--stream->open_blocks.count];
    stream->words.items[start] = stream->words.count - start - 1;
}

void add_operand(Bitstream *stream, uint64_t value) {
    ARRAY_PUSH(stream->arena, stream->record, value);
}

void add_signed_operand(Bitstream *stream, int64_t value) {
    add_operand(stream, value < 0 ? (0 - (uint64_t)value) << 1 | 1 : (uint64_t)value << 1);
}

void add_characters(Bitstream *stream, const char *text) {
    for (; *text; text++)
        add_operand(stream, (uint8_t)*text);
}

void end_record(Bitstream *stream, uint32_t code) {
    put_bits(stream, PLAIN_RECORD, ID_WIDTH);
    put_in_pieces(stream, code, 6);
    put_in_pieces(stream, stream->record.count, 6);
    FOR_EACH(const uint64_t, operand, stream->record)
        put_in_pieces(stream, *operand, 6);
    stream->record.count = 0;
}
