// The qualifiers that say which stages read and write a member of a ray's payload.
#include "hlsl/check/declarations.h"

enum { READ = 1, WRITE = 2, BITS_PER_STAGE = 4 };

const char *payload_stage_name(PayloadStage stage) {
    static const char *const names[PAYLOAD_STAGE_COUNT] = {"caller", "closesthit", "miss", "anyhit"};
    return names[stage];
}

bool payload_stage_reads(const Declared *member, PayloadStage stage) {
    return member->payload_access >> stage * BITS_PER_STAGE & READ;
}

bool payload_stage_writes(const Declared *member, PayloadStage stage) {
    return member->payload_access >> stage * BITS_PER_STAGE & WRITE;
}

// qualifier := ('read' | 'write') '(' [stage (',' stage)*] ')', where the word is consumed
void parse_payload_access(Parser *parser, Declared *declared) {
    uint32_t access = token_is(parser->token - 1, "read") ? READ : WRITE;
    expect(parser, TOKEN_OPEN_PAREN);
    declared->has_payload_access = true;
    while (!accept(parser, TOKEN_CLOSE_PAREN)) {
        uint32_t stage = 0;
        while (stage < PAYLOAD_STAGE_COUNT && !token_is(parser->token, payload_stage_name(stage)))
            stage++;
        if (stage == PAYLOAD_STAGE_COUNT)
            fail_expecting(parser, "caller, closesthit, miss or anyhit");
        declared->payload_access |= access << stage * BITS_PER_STAGE;
        parser->token++;
        accept(parser, TOKEN_COMMA);
    }
}

// A bit for each stage that has this access.
static uint32_t stages_with(const Declared *declared, uint32_t access) {
    uint32_t set = 0;
    for (uint32_t stage = 0; stage < PAYLOAD_STAGE_COUNT; stage++)
        set |= (uint32_t) !!(declared->payload_access >> stage * BITS_PER_STAGE & access) << stage;
    return set;
}

// What a stage writes, a later one must read; and what it reads, an earlier one must write.
void check_payload_access(const Parser *parser, const Declared *declared) {
    if (!declared->has_payload_access)
        return;
    uint32_t readers = stages_with(declared, READ), writers = stages_with(declared, WRITE);
    for (uint32_t stage = 0; stage < PAYLOAD_STAGE_COUNT; stage++) {
        bool is_last = stage == PAYLOAD_CLOSEST_HIT || stage == PAYLOAD_MISS;
        if (writers >> stage & 1 && !(is_last ? readers & 1 << PAYLOAD_CALLER : readers))
            refuse_as_dxc(parser, declared->location, "no stage reads what %s writes to '%s' [payload-access]",
                          payload_stage_name(stage), declared->name->text);
        if (readers >> stage & 1 &&
            !(stage == PAYLOAD_CALLER ? writers : writers & (1 << PAYLOAD_CALLER | 1 << PAYLOAD_ANY_HIT)))
            refuse_as_dxc(parser, declared->location, "no stage writes what %s reads from '%s' [payload-access]",
                          payload_stage_name(stage), declared->name->text);
    }
}
