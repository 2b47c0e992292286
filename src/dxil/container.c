// The DXBC container: a header with its hash, the offsets of its parts, then each part behind its name and size.
#include "dxil/shader.h"

#include <md5.h>

enum { HEADER_WORDS = 8, UNHASHED_WORDS = 5, COMPUTE_SHADER = 5, FEATURE_64_UAVS = 8 };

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

static uint32_t binding_type(const Resource *resource) {
    enum { CBV = 2, SRV_RAW = 4, UAV_RAW = 7 }; // the structured one follows each raw one
    if (resource->resource_class == CLASS_CBV)
        return CBV;
    return (resource->resource_class == CLASS_SRV ? SRV_RAW : UAV_RAW) + (resource->kind == KIND_STRUCTURED_BUFFER);
}

// What the runtime checks a pipeline against, in its version 2: the stage, the resources, and two empty tables for
// signatures.
static Part pipeline_state_part(const Shader *shader) {
    static const ResourceClass order[] = {CLASS_CBV, CLASS_SAMPLER, CLASS_SRV, CLASS_UAV};
    enum { INFO_SIZE = 48, BINDING_SIZE = 24 };
    Arena *arena = shader->ir->arena;
    const uint32_t *threads = shader->threads;
    Part part = part_of(
        arena, "PSV0",
        OPERANDS(INFO_SIZE, 0, 0, 0, 0, 0, UINT32_MAX, COMPUTE_SHADER, 0, 0, threads[0], threads[1], threads[2]));
    uint32_t count = 0;
    for (int i = 0; i < CLASS_COUNT; i++)
        count += shader->resources[i].count;
    append(arena, &part.words, (const uint32_t[]){count, BINDING_SIZE}, count ? 2 : 1);
    for (size_t i = 0; i < COUNT_OF(order); i++)
        FOR_EACH(const Resource, resource, shader->resources[order[i]])
            append(
                arena, &part.words,
                OPERANDS(binding_type(resource), resource->space, resource->index, resource->index, resource->kind, 0));
    append(arena, &part.words, OPERANDS(sizeof(uint32_t), 0, 0));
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
    enum { PROGRAM_HEADER_WORDS = 6, BITCODE_OFFSET = 16 };
    uint32_t words = (uint32_t)(bitcode.size / sizeof(uint32_t));
    Part part = part_of(shader->ir->arena, "DXIL",
                        OPERANDS(COMPUTE_SHADER << 16 | 6 << 4 | shader->model_minor, PROGRAM_HEADER_WORDS + words,
                                 four_characters("DXIL"), 1 << 8 | shader->model_minor, BITCODE_OFFSET,
                                 (uint32_t)bitcode.size));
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

Bytes write_container(const Shader *shader, Bytes bitcode) {
    enum { EMPTY_SIGNATURE_SIZE = 8 };
    Arena *arena = shader->ir->arena;
    const Part parts[] = {
        part_of(arena, "SFI0",
                OPERANDS(shader->resources[CLASS_UAV].count > UAVS_OF_ANY_DEVICE ? FEATURE_64_UAVS : 0, 0)),
        part_of(arena, "ISG1", OPERANDS(0, EMPTY_SIGNATURE_SIZE)),
        part_of(arena, "OSG1", OPERANDS(0, EMPTY_SIGNATURE_SIZE)),
        pipeline_state_part(shader),
        shader_hash_part(arena, bitcode),
        program_part(shader, bitcode),
    };
    Words all = {0};
    uint32_t header[HEADER_WORDS + COUNT_OF(parts)] = {four_characters("DXBC"), [UNHASHED_WORDS] = 1,
                                                       [HEADER_WORDS - 1] = COUNT_OF(parts)};
    append(arena, &all, header, COUNT_OF(header));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        all.items[HEADER_WORDS + i] = all.count * sizeof(uint32_t);
        append(arena, &all, OPERANDS(four_characters(parts[i].name), parts[i].words.count * sizeof(uint32_t)));
        append(arena, &all, parts[i].words.items, parts[i].words.count);
    }
    all.items[HEADER_WORDS - 2] = all.count * sizeof(uint32_t);
    sign(all.items + UNHASHED_WORDS, all.count - UNHASHED_WORDS, all.items + 1);
    return (Bytes){(const char *)all.items, all.count * sizeof(uint32_t)};
}
