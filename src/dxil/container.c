// The DXBC container: a header with its hash, the offsets of its parts, then each part behind its name and size.
#include "dxil/bitcode/bitcode.h"
#include "dxil/library/library.h"
#include "dxil/stage/stage.h"

#include <md5.h>

enum { HEADER_WORDS = 8, UNHASHED_WORDS = 5 };

typedef struct Part {
    const char *name;
    Words words;
} Part;

static uint32_t four_characters(const char *name) {
    uint32_t word;
    memcpy(&word, name, sizeof word);
    return word;
}

static void append(Arena *arena, Words *words, const uint32_t *added, size_t count) {
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(arena, *words, added[i]);
}

static Part part_of(Arena *arena, const char *name, const uint32_t *words, size_t count) {
    Part part = {name, {0}};
    append(arena, &part.words, words, count);
    return part;
}

static Part shader_hash_part(Arena *arena, Bytes bitcode) {
    uint32_t words[5] = {0}; // flags, then the digest
    MD5_CTX digest;
    MD5Init(&digest);
    MD5Update(&digest, (const uint8_t *)bitcode.data, bitcode.size);
    MD5Final((uint8_t *)(words + 1), &digest);
    return part_of(arena, "HASH", words, COUNT_OF(words));
}

static Part program_part(const Shader *shader, Bytes bitcode) {
    static const uint32_t kinds[KILN_STAGE_COUNT] = {
        [KILN_STAGE_VERTEX] = 1,  [KILN_STAGE_GEOMETRY] = 2, [KILN_STAGE_HULL] = 3,  [KILN_STAGE_DOMAIN] = 4,
        [KILN_STAGE_COMPUTE] = 5, [KILN_STAGE_LIBRARY] = 6,  [KILN_STAGE_MESH] = 13, [KILN_STAGE_TASK] = 14};
    enum { PROGRAM_HEADER_WORDS = 6, BITCODE_OFFSET = 16 };
    uint32_t words = (uint32_t)(bitcode.size / sizeof(uint32_t));
    Part part =
        part_of(shader->ir->arena, "DXIL",
                OPERANDS(kinds[shader->stage] << 16 | 6 << 4 | shader->model, PROGRAM_HEADER_WORDS + words,
                         four_characters("DXIL"), 1 << 8 | shader->model, BITCODE_OFFSET, (uint32_t)bitcode.size));
    append(shader->ir->arena, &part.words, (const uint32_t *)bitcode.data, words);
    return part;
}

// MD5's rounds with a padding of its own: the length comes first in the last block, and again at its end.
static void sign(const uint32_t *words, uint32_t count, uint32_t *state) {
    enum { BLOCK_WORDS = 16, END_MARK = 0x80 };
    MD5_CTX start;
    MD5Init(&start);
    memcpy(state, start.state, sizeof start.state);
    uint32_t rest = count % BLOCK_WORDS, size = count * (uint32_t)sizeof *words;
    for (uint32_t i = 0; i < count - rest; i += BLOCK_WORDS)
        MD5Transform(state, (const uint8_t *)(words + i));
    bool overflows = rest + 2 >= BLOCK_WORDS;
    uint32_t tail[2 * BLOCK_WORDS] = {0}, *last = tail + (overflows ? BLOCK_WORDS : 0);
    memcpy(tail + !overflows, words + count - rest, rest * sizeof *words);
    tail[rest + !overflows] = END_MARK;
    last[0] = size << 3;
    last[BLOCK_WORDS - 1] = size << 1 | 1;
    for (const uint32_t *block = tail; block <= last; block += BLOCK_WORDS)
        MD5Transform(state, (const uint8_t *)block);
}

Bytes write_container(Shader *shader) {
    Arena *arena = shader->ir->arena;
    Bytes bitcode = write_bitcode(shader->ir);
    if (!bitcode.data)
        return bitcode;
    uint64_t features = feature_bits(shader->flags);
    Part list[8], *parts = list;
    uint32_t count = 0;
    parts[count++] = part_of(arena, "SFI0", OPERANDS((uint32_t)features, (uint32_t)(features >> 32)));
    StageParts stage = shader->entry ? stage_parts(shader) : (StageParts){0};
    const char *names[] = {"ISG1", "OSG1", "PSG1", "PSV0", "RDAT"};
    Bytes contents[] = {stage.inputs, stage.outputs, stage.patch_constants, stage.pipeline_state,
                        shader->entry ? (Bytes){0} : runtime_data(shader)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (contents[i].data)
            parts[count++] = part_of(arena, names[i], (const uint32_t *)contents[i].data, contents[i].size / 4);
    parts[count++] = shader_hash_part(arena, bitcode);
    parts[count++] = program_part(shader, bitcode);
    Words all = {0};
    uint32_t header[HEADER_WORDS + COUNT_OF(list)] = {four_characters("DXBC"), [UNHASHED_WORDS] = 1,
                                                      [HEADER_WORDS - 1] = count};
    append(arena, &all, header, HEADER_WORDS + count);
    for (size_t i = 0; i < count; i++) {
        all.items[HEADER_WORDS + i] = all.count * sizeof(uint32_t);
        append(arena, &all, OPERANDS(four_characters(parts[i].name), parts[i].words.count * sizeof(uint32_t)));
        append(arena, &all, parts[i].words.items, parts[i].words.count);
    }
    all.items[HEADER_WORDS - 2] = all.count * sizeof(uint32_t);
    sign(all.items + UNHASHED_WORDS, all.count - UNHASHED_WORDS, all.items + 1);
    return (Bytes){(const char *)all.items, all.count * sizeof(uint32_t)};
}
