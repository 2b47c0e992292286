// One added instruction renumbers every id after it, so two permutations that differ by little share few bytes. Here
// an id is its distance from the latest one or, for a global, a slot that follows from what the global is.
// The grammar only guides the choice: any word may be coded in any way, and comes back as it was.
#include "bundle/spirv_encode.h"

#include "base/hash.h"
#include "bundle/encoding.h"
#include "ir/opcodes.h"
#include "spirv/raw.h"

enum { LARGEST_BOUND = 1 << 22, SHORT_LITERAL_LIMIT = 1 << 21 };

typedef struct IdUse {
    uint32_t slot; // counted from 1
    bool is_known; // it has been defined, or a function has named it
} IdUse;

typedef struct SpirvEncoder {
    Buffer coded, key;
    SharedNumbers *slots;
    IdUse *ids;
    bool is_bound[SLOT_COUNT];
    uint32_t bound, latest, slot;
    bool is_in_functions;
} SpirvEncoder;

typedef struct RawInstruction {
    const uint32_t *words;
    uint32_t opcode, length;
    uint32_t result;      // its position; 0 if there is none
    uint32_t first_other; // the position after the type and the result
    const OpcodeInfo *info;
} RawInstruction;

static RawInstruction instruction_at(const uint32_t *words) {
    RawInstruction raw = {words, raw_opcode(words), raw_length(words), .first_other = 1};
    if ((raw.info = opcode_info(raw.opcode))) {
        raw.first_other += raw.info->has_type + raw.info->has_result;
        raw.result = raw.info->has_result && raw.first_other <= raw.length ? raw.first_other - 1 : 0;
    }
    return raw;
}

static bool is_id_at(const RawInstruction *raw, uint32_t position) {
    if (!raw->info || position < raw->first_other)
        return raw->info;
    uint32_t index = position - raw->first_other, fixed_count = raw->info->fixed_count;
    if (index < fixed_count)
        return !(raw->info->literal_mask >> index & 1);
    switch ((OperandTail)raw->info->tail) {
    case TAIL_IDS: return true;
    case TAIL_CASES: return (index - fixed_count) % 2;
    case TAIL_STRING_THEN_IDS: return index > fixed_count && raw->words[position - 1] >> 24 == 0;
    default: return false;
    }
}

static void encode_step(SpirvEncoder *encoder, uint32_t id) {
    encode_byte(&encoder->coded, id == encoder->latest + 1 ? TOKEN_NEXT : TOKEN_STEP);
    if (id != encoder->latest + 1)
        encode_number(&encoder->coded, fold_sign(id - encoder->latest));
    encoder->latest = id;
}

// Writes a small number as one token from `first` to `end`, and any other as `escape` and the number.
static void encode_ranged(Buffer *coded, uint32_t number, uint32_t first, uint32_t end, uint32_t escape) {
    encode_byte(coded, number < end - first ? first + number : escape);
    if (number >= end - first)
        encode_number(coded, number);
}

static void encode_slot(Buffer *coded, uint32_t slot) {
    if (slot < NEAR_SLOT_COUNT) {
        encode_byte(coded, TOKEN_SLOT + slot);
        return;
    }
    encode_byte(coded, TOKEN_FAR_SLOT + ((slot - NEAR_SLOT_COUNT) >> 8));
    encode_byte(coded, (slot - NEAR_SLOT_COUNT) & 0xFF);
}

static void encode_id(SpirvEncoder *encoder, uint32_t id) {
    IdUse *use = &encoder->ids[id];
    if (use->slot)
        encode_slot(&encoder->coded, use->slot - 1);
    else if (use->is_known && id <= encoder->latest)
        encode_ranged(&encoder->coded, encoder->latest - id, TOKEN_BACK, TOKEN_LITERAL, TOKEN_FAR_BACK);
    else
        encode_step(encoder, id);
    use->is_known |= encoder->is_in_functions;
}

static uint32_t slot_in_key(const SpirvEncoder *encoder, const RawInstruction *raw, uint32_t position) {
    uint32_t word = raw->words[position];
    if (!is_id_at(raw, position))
        return word;
    return word < encoder->bound && position != raw->result ? encoder->ids[word].slot : 0;
}

// The global's slot, from 1; 0 if none is left. Globals that look alike, as variables of one type do, each take their
// own.
static uint32_t choose_slot(SpirvEncoder *encoder, const RawInstruction *raw) {
    Map *numbers = &encoder->slots->numbers;
    encoder->key.size = 0;
    for (uint32_t position = 0; position < raw->length; position++)
        encode_number(&encoder->key, position ? slot_in_key(encoder, raw, position) : raw->opcode);
    for (uint64_t key = hash_for_table(buffer_bytes(&encoder->key));; key++) {
        Bytes key_bytes = BYTES_OF(key);
        uint32_t slot = (uint32_t)(uintptr_t)map_get(numbers, key_bytes);
        if (!slot && numbers->count == SLOT_COUNT)
            return 0;
        if (!slot) {
            slot = numbers->count + 1;
            map_entry(numbers, key_bytes)->value = (void *)(uintptr_t)slot;
        }
        if (!encoder->is_bound[slot - 1]) {
            encoder->is_bound[slot - 1] = true;
            return slot;
        }
    }
}

// Text and floats are best left as they are.
static bool starts_plain_rest(const RawInstruction *raw, uint32_t position) {
    return raw->words[position] >= SHORT_LITERAL_LIMIT && position >= raw->first_other &&
           (!raw->info || (raw->info->tail == TAIL_LITERALS && !is_id_at(raw, position) &&
                           position + 1 >= raw->first_other + raw->info->fixed_count));
}

static void encode_operands(SpirvEncoder *encoder, const RawInstruction *raw, uint32_t next_position) {
    for (uint32_t position = 1; position < raw->length; position++) {
        uint32_t word = raw->words[position];
        if (position == next_position) {
            encoder->latest++;
        } else if (position == raw->result && !encoder->is_in_functions) {
            encode_step(encoder, word);
        } else if (is_id_at(raw, position) && word < encoder->bound) {
            encode_id(encoder, word);
        } else if (starts_plain_rest(raw, position)) {
            encode_byte(&encoder->coded, TOKEN_REST);
            buffer_append(&encoder->coded, raw->words + position, (raw->length - position) * sizeof word);
            return;
        } else {
            encode_ranged(&encoder->coded, word, TOKEN_LITERAL, TOKEN_SLOT, TOKEN_LARGE_LITERAL);
        }
    }
}

// The position of a result that is the next id, and therefore needs no token; otherwise 0.
static uint32_t implied_position(const SpirvEncoder *encoder, const RawInstruction *raw) {
    uint32_t type = raw->result == 2 ? raw->words[1] : 0;
    bool type_moves_latest = raw->result == 2 && (type >= encoder->bound || !encoder->ids[type].slot);
    return raw->result && !type_moves_latest && raw->words[raw->result] == encoder->latest + 1 ? raw->result : 0;
}

static void encode_instruction(SpirvEncoder *encoder, const RawInstruction *raw) {
    encoder->is_in_functions |= raw->opcode == SpvOpFunction;
    uint32_t result = raw->result && raw->words[raw->result] < encoder->bound ? raw->words[raw->result] : 0;
    uint32_t next_position = implied_position(encoder, raw), shape = (raw->length - 1) << SHAPE_COUNT_SHIFT;
    encode_number(&encoder->coded, raw->opcode);
    size_t shape_at = encoder->coded.size;
    encode_number(&encoder->coded, shape | next_position);
    encode_operands(encoder, raw, next_position);
    if (!result)
        return;
    uint32_t slot = !encoder->is_in_functions && encoder->latest == result ? choose_slot(encoder, raw) : 0;
    encoder->ids[result] = (IdUse){slot, true};
    if (slot) {
        encoder->coded.data[shape_at] |= SHAPE_BINDS_SLOT;
        encode_number(&encoder->coded, fold_sign(slot - 1 - encoder->slot));
        encoder->slot = slot - 1;
    }
}

Bytes spirv_encode(Arena *arena, SharedNumbers *slots, Bytes module) {
    uint32_t bound = is_whole_spirv(module) ? ((const uint32_t *)module.data)[HEADER_BOUND] : UINT32_MAX;
    if (bound > LARGEST_BOUND)
        return (Bytes){0};
    SpirvEncoder encoder = {{.arena = arena}, {.arena = arena}, slots, NEW_ARRAY(arena, IdUse, bound), .bound = bound};
    buffer_append(&encoder.coded, module.data, SPIRV_HEADER_SIZE);
    FOR_EACH_RAW(words, module) {
        RawInstruction raw = instruction_at(words);
        encode_instruction(&encoder, &raw);
    }
    return buffer_bytes(&encoder.coded);
}
