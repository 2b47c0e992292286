#include "spirv/raw.h"

bool is_whole_spirv(Bytes binary) {
    const uint32_t *words = (const uint32_t *)binary.data;
    size_t count = binary.size / sizeof *words, at = HEADER_WORDS;
    if (binary.size % sizeof *words || count < HEADER_WORDS || words[0] != SpvMagicNumber)
        return false;
    while (at < count && raw_length(words + at))
        at += raw_length(words + at);
    return at == count;
}
