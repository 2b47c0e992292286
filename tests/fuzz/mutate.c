// Changing bytes at random seldom gets past a parser or the validator, so most changes are of whole words and lines.
#include "fuzz.h"

#include <ctype.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

typedef struct Mutation {
    char *data;
    size_t size, capacity;
    uint64_t random;
} Mutation;

static size_t pick(Mutation *mutation, size_t count) {
    mutation->random = mutation->random * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(mutation->random >> 33) % count;
}

static void replace(Mutation *mutation, Bytes old, Bytes added) {
    char copy[1024], *at = (char *)old.data;
    if (added.size > sizeof copy || mutation->size - old.size + added.size > mutation->capacity)
        return;
    memcpy(copy, added.data, added.size);
    memmove(at + added.size, at + old.size, (size_t)(mutation->data + mutation->size - at) - old.size);
    memcpy(at, copy, added.size);
    mutation->size += added.size - old.size;
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool is_in_operator(char character) {
    return character && strchr("+-*/%&|^<>=!~", character);
}

static bool is_in_term(char character) {
    return !strchr(",;=(){}\n", character);
}

static bool is_in_line(char character) {
    return character != '\n';
}

// A whole run of characters that belong.
static Bytes pick_run(Mutation *mutation, Bytes text, bool (*belongs)(char)) {
    size_t start = pick(mutation, text.size + 1);
    while (start < text.size && !belongs(text.data[start]))
        start++;
    size_t end = start;
    while (start && belongs(text.data[start - 1]))
        start--;
    while (end < text.size && belongs(text.data[end]))
        end++;
    return (Bytes){text.data + start, end - start};
}

// What is put in comes from the text itself, from the one before it, or from a list of numbers at edges.
static void mutate_text(Mutation *mutation) {
    static const char edges[] = "0 1 2 3 4 5 31 32 33 64 255 256 1024 65536 2147483647 2147483648 4294967295 1e38 "
                                "0x8000000000000000 18446744073709551615";
    static bool (*const kinds[])(char) = {is_in_word, is_in_word, is_in_term, is_in_term, is_in_line, is_in_operator};
    static char earlier[1 << 14];
    static size_t earlier_size;
    Bytes text = {mutation->data, mutation->size};
    bool (*belongs)(char) = kinds[pick(mutation, COUNT_OF(kinds))];
    size_t choice = pick(mutation, 10);
    Bytes old = pick_run(mutation, text, belongs);
    Bytes added = choice == 0   ? pick_run(mutation, bytes_of(edges), is_in_word)
                  : choice == 1 ? bytes_of("")
                                : pick_run(mutation, choice < 5 ? (Bytes){earlier, earlier_size} : text, belongs);
    replace(mutation, (Bytes){old.data, belongs == is_in_line && pick(mutation, 2) ? 0 : old.size}, added);
    if (pick(mutation, 16) == 0)
        memcpy(earlier, mutation->data, earlier_size = MIN(mutation->size, sizeof earlier));
}

static Bytes pick_instruction(Mutation *mutation) {
    size_t goal = pick(mutation, mutation->size), at = 20;
    for (uint16_t words; at + 4 <= mutation->size; at += 4 * words) {
        memcpy(&words, mutation->data + at + 2, sizeof words);
        if (!words || at + 4 * words > mutation->size)
            break;
        if (at + 4 * words > goal)
            return (Bytes){mutation->data + at, 4 * words};
    }
    return (Bytes){mutation->data, 0};
}

static void mutate_spirv(Mutation *mutation) {
    Bytes old = pick_instruction(mutation), other = pick_instruction(mutation);
    if (old.size < 8 || other.size < 8)
        return;
    char *operand = (char *)old.data + 4 + 4 * pick(mutation, old.size / 4 - 1);
    switch (pick(mutation, 8)) {
    case 0: replace(mutation, old, bytes_of("")); break;
    case 1: replace(mutation, (Bytes){old.data, 0}, other); break;
    case 2: memmove((char *)old.data, other.data, sizeof(uint16_t)); break;
    case 3: memcpy(operand, &(uint32_t){(1u << pick(mutation, 32)) - (uint32_t)pick(mutation, 3)}, 4); break;
    case 4: *operand = (char)(*operand + (int)pick(mutation, 9) - 4); break;
    default: memmove(operand, other.data + 4 + 4 * pick(mutation, other.size / 4 - 1), 4);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    Mutation mutation = {(char *)data, size, capacity, seed};
    if (chosen_reader->grain == GRAIN_BYTES || !size || pick(&mutation, 4) == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    (chosen_reader->grain == GRAIN_TEXT ? mutate_text : mutate_spirv)(&mutation);
    return mutation.size;
}
