#include "hlsl/check/checkpoints.h"

#include "base/record.h"

#include <stdlib.h>

enum {
    MOST_CHECKPOINTS = 8,
    MOST_SAVED_BYTES = 15 << 20, // in one checkpoint
    MOST_BYTES_IN_ALL = 16 << 20,
    MOST_TOKENS = 1 << 19,
    FEWEST_SKIPPED_TOKENS = 1000, // copying would cost more than checking fewer
    BLOCK_TOKENS = 256,
    SEEN_CAPACITY = 1 << 13,
};

typedef struct Checkpoint {
    Hash key;
    uint32_t position; // the number of tokens that had been checked
    uint64_t last_use; // a value of job_count; 0 if the slot is empty
    Program program;
    Unit unit;
    void *memory; // from malloc
    size_t size;
} Checkpoint;

struct HlslCheckpoints {
    Arena home;          // this struct and the tokens
    Tokens tokens;       // the latest job's
    HlslOptions options; // the latest job's, kept here because types point to them
    Arena arena;         // what the checker allocates in
    Arena empty;         // that arena as it starts each job
    uint64_t job_count;
    Hash prefixes[MOST_TOKENS / BLOCK_TOKENS + 1]; // of the latest job: item N stands for its first N blocks of tokens
    uint32_t seen[SEEN_CAPACITY];                  // a lossy hash set of earlier jobs' prefixes
    Checkpoint slots[MOST_CHECKPOINTS];            // the furthest first
};

HlslCheckpoints *hlsl_checkpoints_create(void) {
    Arena home = {0};
    HlslCheckpoints *checkpoints = NEW(&home, HlslCheckpoints);
    checkpoints->home = home;
    return checkpoints;
}

void hlsl_checkpoints_destroy(HlslCheckpoints *checkpoints) {
    if (!checkpoints)
        return;
    for (size_t i = 0; i < MOST_CHECKPOINTS; i++)
        free(checkpoints->slots[i].memory);
    arena_free(&checkpoints->arena);
    Arena home = checkpoints->home;
    arena_free(&home);
}

static Hash hash_after(Hash earlier, const Token *tokens, uint32_t count) {
    Hash both[] = {earlier, hash_bytes((Bytes){(const char *)tokens, count * sizeof *tokens})};
    return hash_bytes(BYTES_OF(both));
}

// Only the tokens that differ from those of the job before are copied and hashed.
static void adopt_tokens(HlslCheckpoints *checkpoints, Preprocessed *source) {
    ARRAY_RESERVE(&checkpoints->home, checkpoints->tokens, MOST_TOKENS);
    Token *kept = checkpoints->tokens.items;
    const Token *given = source->tokens.items;
    uint32_t count = source->tokens.count, comparable = MIN(count, checkpoints->tokens.count), same = 0;
    while (same < comparable && kept[same].symbol == given[same].symbol && kept[same].kind == given[same].kind)
        same++;
    Location first = source_map_number_tokens(source->sources, given);
    memset(kept + same, 0, (count - same) * sizeof *kept); // the padding is hashed
    for (uint32_t i = same; i < count; i++) {
        kept[i].kind = given[i].kind;
        kept[i].location = first + i;
        kept[i].symbol = given[i].symbol;
    }
    for (size_t block = same / BLOCK_TOKENS; block < count / BLOCK_TOKENS; block++)
        checkpoints->prefixes[block + 1] =
            hash_after(checkpoints->prefixes[block], kept + block * BLOCK_TOKENS, BLOCK_TOKENS);
    checkpoints->tokens.count = count;
    source->tokens = checkpoints->tokens;
}

// Returns how many of the first tokens some earlier job had too. A wrong answer costs only time.
static uint32_t note_prefixes(HlslCheckpoints *checkpoints, Hash options) {
    uint32_t shared = 0;
    for (uint32_t block = 1; block <= checkpoints->tokens.count / BLOCK_TOKENS; block++) {
        uint64_t bits = checkpoints->prefixes[block].low ^ options.low;
        uint32_t *seen = &checkpoints->seen[bits % SEEN_CAPACITY];
        if (*seen == bits >> 32)
            shared = block * BLOCK_TOKENS;
        *seen = (uint32_t)(bits >> 32);
    }
    return shared;
}

// All that decides the checker's state at `position`, where it may have looked at the next token.
static Hash key_at(const HlslJob *job, const Preprocessed *source, uint32_t position) {
    Arena scratch = {0};
    Buffer record = {.arena = &scratch};
    uint32_t rest = position % BLOCK_TOKENS;
    put_hash(&record, job->checkpoint_key);
    put_number(&record, job->stage == KILN_STAGE_LIBRARY);
    put_number(&record, job->records_mentions);
    put_wide_number(&record, (uintptr_t)job->checkpoints->empty.next);
    put_hash(&record, hash_after(job->checkpoints->prefixes[position / BLOCK_TOKENS],
                                 source->tokens.items + position - rest, rest + 1));
    FOR_EACH(const Directive, directive, source->directives) {
        if (directive->next_token <= position) {
            put_number(&record, directive->next_token);
            put_text(&record, directive->text);
        }
    }
    Hash key = hash_bytes(buffer_bytes(&record));
    arena_free(&scratch);
    return key;
}

static int furthest_first(const void *a, const void *b) {
    return (int)((const Checkpoint *)b)->position - (int)((const Checkpoint *)a)->position;
}

static Checkpoint *furthest_checkpoint(const HlslJob *job, const Preprocessed *source) {
    Checkpoint *slots = job->checkpoints->slots;
    for (Checkpoint *slot = slots; slot < slots + MOST_CHECKPOINTS; slot++)
        if (slot->last_use && slot->position < source->tokens.count &&
            hash_equal(slot->key, key_at(job, source, slot->position)))
            return slot;
    return NULL;
}

static void restore(Parser *parser, const Checkpoint *checkpoint) {
    arena_copy(parser->arena, checkpoint->memory, checkpoint->size);
    Program *program = parser->program, given = *program;
    *program = checkpoint->program;
    program->job = given.job;
    program->sources = given.sources;
    program->binding_table = given.binding_table;
    program->diagnostics = given.diagnostics;
    *parser->unit = checkpoint->unit;
    parser->token += checkpoint->position;
}

// The start of the last declaration that begins before `end`, as far as braces and semicolons tell.
static const Token *last_declaration_before(const Token *token, const Token *end) {
    for (const Token *next; token->kind != TOKEN_END && (next = past_statement(token)) < end;)
        token = next;
    return token;
}

const Token *resume_from_checkpoint(Parser *parser, Preprocessed *source) {
    Program *program = parser->program;
    HlslCheckpoints *checkpoints = program->job->checkpoints;
    if (!checkpoints || source->tokens.count < FEWEST_SKIPPED_TOKENS || source->tokens.count > MOST_TOKENS)
        return NULL;
    adopt_tokens(checkpoints, source);
    uint32_t shared = note_prefixes(checkpoints, program->job->checkpoint_key);
    checkpoints->job_count++;
    checkpoints->options = *program->options;
    arena_reset(&checkpoints->arena);
    arena_add_chunk(&checkpoints->arena, MOST_SAVED_BYTES);
    checkpoints->arena.limit = program->arena->limit;
    checkpoints->empty = checkpoints->arena;
    program->options = &checkpoints->options;
    parser->arena = program->arena = &checkpoints->arena;
    parser->token = source->tokens.items;

    Checkpoint *checkpoint = furthest_checkpoint(program->job, source);
    uint32_t position = checkpoint ? checkpoint->position : 0;
    if (checkpoint) {
        restore(parser, checkpoint);
        checkpoint->last_use = checkpoints->job_count;
    }
    // Tokens that two jobs share are likely to be shared by more. Each checkpoint copies all the checker's memory, so a
    // new one must reach well beyond the last.
    uint32_t worthwhile = position + MAX(position / 4, (uint32_t)FEWEST_SKIPPED_TOKENS);
    return shared > worthwhile ? last_declaration_before(parser->token, source->tokens.items + shared) : NULL;
}

// An empty slot, or else the least recently used. Others are emptied if `size` more bytes would be too many.
static Checkpoint *slot_to_fill(HlslCheckpoints *checkpoints, size_t size) {
    for (;;) {
        Checkpoint *empty = NULL, *oldest = NULL;
        size_t total = size;
        for (Checkpoint *slot = checkpoints->slots; slot < checkpoints->slots + MOST_CHECKPOINTS; slot++) {
            total += slot->size;
            if (!slot->last_use)
                empty = slot;
            else if (!oldest || slot->last_use < oldest->last_use)
                oldest = slot;
        }
        if (!oldest || (empty && total <= MOST_BYTES_IN_ALL))
            return empty;
        if (total - oldest->size <= MOST_BYTES_IN_ALL)
            return oldest;
        free(oldest->memory);
        *oldest = (Checkpoint){0};
    }
}

void take_checkpoint(const Parser *parser, const Preprocessed *source) {
    const HlslJob *job = parser->program->job;
    HlslCheckpoints *checkpoints = job->checkpoints;
    size_t size = checkpoints->empty.left - parser->arena->left;
    if (parser->arena->chunks != checkpoints->empty.chunks || size > MOST_SAVED_BYTES)
        return;
    Checkpoint *slot = slot_to_fill(checkpoints, size);
    void *memory = realloc(slot->memory, size); // fresh pages would cost more than the copy
    if (!memory)
        return;
    uint32_t position = (uint32_t)(parser->token - source->tokens.items);
    ASAN_UNPOISON_MEMORY_REGION(checkpoints->empty.next, size);
    *slot = (Checkpoint){.key = key_at(job, source, position),
                         .position = position,
                         .last_use = checkpoints->job_count,
                         .program = *parser->program,
                         .unit = *parser->unit,
                         .memory = memcpy(memory, checkpoints->empty.next, size),
                         .size = size};
    qsort(checkpoints->slots, MOST_CHECKPOINTS, sizeof *slot, furthest_first);
}
