// What each name in the source stands for, as an editor asks. Only a job with `records_mentions` keeps any. They are
// in the checker's memory, so a checkpoint has those before it.
#pragma once

#include "hlsl/check/scopes.h"

typedef enum NameMentionKind {
    MENTION_BINDING,         // for functions it is the whole set, and a later mention at this place names the overload
    MENTION_FUNCTION,        // `function`
    MENTION_VARIABLE,        // `variable`: a cbuffer or a parameter, which no scope need hold
    MENTION_INTRINSIC,       // no target
    MENTION_BUILT_IN_MEMBER, // a swizzle or a method of `type`
    // The rest are at a punctuator, and tell what may follow it.
    MENTION_DOT,       // a member of `type`
    MENTION_QUALIFIER, // a name in `scope`
    MENTION_SCOPE,     // whatever `scope` sees
} NameMentionKind;

// Tokens that are read more than once, as a template's are, get a mention each time.
typedef struct NameMention {
    const struct NameMention *previous;
    Location location;
    uint8_t kind; // a NameMentionKind
    bool is_declaration;
    uint8_t index;      // in its block of memory
    const Symbol *name; // NULL at a punctuator
    union {
        const void *target;
        const Binding *binding;
        const FunctionDecl *function;
        const Variable *variable;
        Type *type;
        Scope *scope;
    };
} NameMention;

void add_mention(const Parser *parser, NameMention mention);

static inline void mention_use(const Parser *parser, NameMentionKind kind, const Symbol *name, Location location,
                               const void *target) {
    if (parser->program->records_mentions)
        add_mention(parser, (NameMention){.location = location, .kind = kind, .name = name, .target = target});
}

static inline void mention_declaration(const Parser *parser, NameMentionKind kind, const Symbol *name,
                                       Location location, const void *target) {
    if (parser->program->records_mentions)
        add_mention(parser, (NameMention){NULL, location, kind, true, .name = name, .target = target});
}

// At the token that has just been read.
static inline void mention_context(const Parser *parser, NameMentionKind kind, const void *target) {
    if (parser->program->records_mentions)
        add_mention(parser, (NameMention){.location = parser->token[-1].location, .kind = kind, .target = target});
}
