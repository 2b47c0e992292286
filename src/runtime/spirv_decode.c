// Undoes src/bundle/spirv_encode.c. Each operand says how it is coded, so this knows no opcode and never goes stale.
#include "internal.h"

typedef struct Decoder {
    ByteCursor coded;
    uint32_t latest; // the id that others are counted from
    const uint32_t *slots;
} Decoder;

static inline uint32_t decode_operand(Decoder *decoder, uint32_t token) {
    if (token < TOKEN_FAR_BACK) {
        // Selects, since a branch on the kind of an operand could not be predicted.
        uint32_t in_slot = decoder->slots[(token - TOKEN_SLOT) % NEAR_SLOT_COUNT];
        uint32_t other = token < TOKEN_LITERAL ? decoder->latest - token : token - TOKEN_LITERAL;
        return token < TOKEN_SLOT ? other : in_slot;
    }
    if (token >= TOKEN_FAR_SLOT)
        return decoder->slots[NEAR_SLOT_COUNT + ((token - TOKEN_FAR_SLOT) << 8 | cursor_byte(&decoder->coded))];
    switch (token) {
    case TOKEN_FAR_BACK: return decoder->latest - cursor_number(&decoder->coded);
    case TOKEN_LARGE_LITERAL: return cursor_number(&decoder->coded);
    case TOKEN_NEXT: return ++decoder->latest;
    case TOKEN_STEP: return decoder->latest += unfold_sign(cursor_number(&decoder->coded));
    default: return cursor_fail(&decoder->coded);
    }
}

static inline void copy_words(ByteCursor *coded, uint32_t *words, size_t count) {
    if (cursor_left(coded) / 4 < count) {
        cursor_fail(coded);
        return;
    }
    memcpy(words, coded->at, 4 * count);
    coded->at += 4 * count;
}

static inline void decode_operands(Decoder *decoder, uint32_t *instruction, uint32_t shape) {
    for (uint32_t i = 1, count = shape >> SHAPE_COUNT_SHIFT; i <= count; i++) {
        if (i == (shape & SHAPE_NEXT_MASK)) {
            instruction[i] = ++decoder->latest;
            continue;
        }
        uint32_t token = cursor_byte(&decoder->coded);
        if (token == TOKEN_REST) {
            copy_words(&decoder->coded, instruction + i, count + 1 - i);
            return;
        }
        instruction[i] = decode_operand(decoder, token);
    }
}

bool kiln_decode_spirv(ByteCursor coded, uint32_t *words, size_t word_count) {
    uint32_t slots[SLOT_COUNT] = {0}, slot = 0;
    Decoder decoder = {coded, 0, slots};
    size_t at = SPIRV_HEADER_SIZE / 4;
    if (word_count < at)
        return false;
    copy_words(&decoder.coded, words, at);
    while (at < word_count && !decoder.coded.failed) {
        uint32_t opcode = cursor_number(&decoder.coded), shape = cursor_number(&decoder.coded);
        uint32_t length = (shape >> SHAPE_COUNT_SHIFT) + 1;
        if (length > word_count - at)
            return false;
        words[at] = length << 16 | opcode;
        decode_operands(&decoder, words + at, shape);
        if (shape & SHAPE_BINDS_SLOT) {
            slot += unfold_sign(cursor_number(&decoder.coded));
            if (slot >= SLOT_COUNT)
                return false;
            slots[slot] = decoder.latest;
        }
        at += length;
    }
    return !decoder.coded.failed;
}
