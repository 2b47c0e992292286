// A root signature's bytes: a header; each parameter's kind, visibility and offset; the parameters; the samplers.
// A table is a count and an offset, and each of its ranges starts with its kind.
#include "container/container.h"
#include "container/root_clauses.h"

enum { VERSION_WORD, PARAMETER_COUNT, PARAMETERS_AT, SAMPLER_COUNT, SAMPLERS_AT, FLAGS_WORD, HEADER_WORDS };
enum { PARAMETER_KIND, PARAMETER_VISIBILITY, PARAMETER_AT, PARAMETER_WORDS };
enum { STORED_1_0 = 1, STORED_1_1 };

static uint32_t end_of(Words words) {
    return words.count * (uint32_t)sizeof(uint32_t);
}

static void put_clause(Arena *arena, Words *words, const Clause *clause, RootSignatureVersion version) {
    const ClauseForm *form = &clause_forms[clause->kind];
    for (uint32_t i = 0; i < form->stored_count; i++)
        if (version_has_field(version, form->stored[i]))
            ARRAY_PUSH(arena, *words, clause->fields[form->stored[i]]);
    if (clause->kind != CLAUSE_TABLE)
        return;
    ARRAY_PUSH(arena, *words, clause->ranges.count);
    ARRAY_PUSH(arena, *words, end_of(*words) + (uint32_t)sizeof(uint32_t));
    FOR_EACH(const Clause, range, clause->ranges) {
        ARRAY_PUSH(arena, *words, range->kind - CLAUSE_SRV_RANGE);
        put_clause(arena, words, range, version);
    }
}

Bytes write_root_signature(Arena *arena, const RootSignature *signature) {
    uint32_t count = HEADER_WORDS + PARAMETER_WORDS * signature->parameters.count;
    Words words = {NEW_ARRAY(arena, uint32_t, count), count, count};
    words.items[VERSION_WORD] = signature->version == ROOT_SIGNATURE_1_0 ? STORED_1_0 : STORED_1_1;
    words.items[PARAMETER_COUNT] = signature->parameters.count;
    words.items[PARAMETERS_AT] = HEADER_WORDS * sizeof(uint32_t);
    words.items[SAMPLER_COUNT] = signature->samplers.count;
    words.items[FLAGS_WORD] = signature->flags;
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        const Clause *parameter = &signature->parameters.items[i];
        uint32_t *entry = words.items + HEADER_WORDS + PARAMETER_WORDS * i;
        entry[PARAMETER_KIND] = parameter->kind;
        entry[PARAMETER_VISIBILITY] = parameter->fields[ROOT_VISIBILITY];
        entry[PARAMETER_AT] = end_of(words);
        put_clause(arena, &words, parameter, signature->version);
    }
    words.items[SAMPLERS_AT] = end_of(words);
    FOR_EACH(const Clause, sampler, signature->samplers)
        put_clause(arena, &words, sampler, signature->version);
    return (Bytes){(const char *)words.items, end_of(words)};
}

typedef struct RootReader {
    Arena *arena;
    Bytes whole;
    RootSignatureVersion version;
    size_t clause_count;
    bool failed;
} RootReader;

// The clauses are limited by the size, since tables that share their ranges could make a small input expand hugely.
static Clause take_clause(RootReader *root, RecordReader *reader, ClauseKind kind) {
    Clause clause = new_clause(kind);
    const ClauseForm *form = &clause_forms[kind];
    for (uint32_t i = 0; i < form->stored_count; i++)
        if (version_has_field(root->version, form->stored[i]))
            clause.fields[form->stored[i]] = take_number(reader);
    if (kind == CLAUSE_TABLE) {
        uint32_t count = take_number(reader);
        RecordReader ranges = reader_at(root->whole, take_number(reader));
        for (; count && !root->failed; count--) {
            uint32_t type = take_number(&ranges);
            root->failed |= type >= CLAUSE_KIND_COUNT - CLAUSE_SRV_RANGE;
            if (!root->failed)
                ARRAY_PUSH(root->arena, clause.ranges, take_clause(root, &ranges, CLAUSE_SRV_RANGE + type));
        }
    }
    root->failed |= reader->failed || ++root->clause_count > root->whole.size / sizeof(uint32_t);
    return clause;
}

static Clause take_parameter(RootReader *root, RecordReader *list) {
    uint32_t kind = take_number(list), visibility = take_number(list);
    RecordReader content = reader_at(root->whole, take_number(list));
    root->failed |= list->failed || kind > CLAUSE_UAV;
    Clause parameter = take_clause(root, &content, root->failed ? CLAUSE_CONSTANTS : kind);
    parameter.fields[ROOT_VISIBILITY] = visibility;
    return parameter;
}

bool read_root_signature(Arena *arena, Bytes bytes, RootSignature *signature) {
    uint32_t header[HEADER_WORDS];
    if (bytes.size < sizeof header)
        return false;
    memcpy(header, bytes.data, sizeof header);
    *signature =
        (RootSignature){.version = header[VERSION_WORD] == STORED_1_0 ? ROOT_SIGNATURE_1_0 : ROOT_SIGNATURE_1_1,
                        .flags = header[FLAGS_WORD]};
    RootReader root = {arena, bytes, signature->version,
                       .failed = header[VERSION_WORD] != STORED_1_0 && header[VERSION_WORD] != STORED_1_1};
    RecordReader parameters = reader_at(bytes, header[PARAMETERS_AT]), samplers = reader_at(bytes, header[SAMPLERS_AT]);
    for (uint32_t i = 0; i < header[PARAMETER_COUNT] && !root.failed; i++)
        ARRAY_PUSH(arena, signature->parameters, take_parameter(&root, &parameters));
    for (uint32_t i = 0; i < header[SAMPLER_COUNT] && !root.failed; i++)
        ARRAY_PUSH(arena, signature->samplers, take_clause(&root, &samplers, CLAUSE_STATIC_SAMPLER));
    return !root.failed;
}
