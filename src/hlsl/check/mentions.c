#include "hlsl/check/mentions.h"

void add_mention(const Parser *parser, NameMention mention) {
    if (!mention.location || (!mention.target && mention.kind != MENTION_INTRINSIC))
        return;
    // They lie side by side, since a search goes through all of them.
    NameMention *last = (NameMention *)parser->program->last_mention;
    mention.previous = last;
    mention.index = last ? (uint8_t)(last->index + 1) : 0;
    last = mention.index ? last + 1 : arena_allocate_raw(parser->arena, (UINT8_MAX + 1) * sizeof mention);
    *last = mention;
    parser->program->last_mention = last;
}
