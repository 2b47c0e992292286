#include "hlsl/check/mentions.h"

void add_mention(const Parser *parser, NameMention mention) {
    if (!mention.location || (!mention.target && mention.kind != MENTION_INTRINSIC))
        return;
    mention.previous = parser->program->last_mention;
    parser->program->last_mention = arena_copy(parser->arena, &mention, sizeof mention);
}
