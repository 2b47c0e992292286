// What happens after an error, so that each mistake is reported once and nothing false follows from it.
#pragma once

#include "hlsl/check/calls.h"

static inline bool is_any_of(TokenKind kind, const TokenKind *kinds) {
    while (*kinds && *kinds != kind)
        kinds++;
    return *kinds;
}

#define IS_ANY_OF(token, ...) is_any_of((token)->kind, (const TokenKind[]){__VA_ARGS__, TOKEN_END})

// recovery.c

// Checks what can still be checked of the statement or declaration that has just failed, and moves past it.
void recover(Parser *parser);
// So that further uses of a name that was reported get no message: in the current function, or anywhere.
void lose_name(Parser *parser, const Symbol *name, bool is_everywhere);
// Gives up with no message if an earlier error explains why the name means nothing, or `binding`, here.
void abandon_if_lost(const Parser *parser, const Symbol *name, const Binding *binding);
// The same, if an error may have kept the member that is wanted from being declared in the type, which may be NULL.
void abandon_if_members_lost(const Parser *parser, const Type *type);
// The same, if the type has a base that could not be read, and so may have any member and convert to any struct.
void abandon_if_base_lost(const Parser *parser, const Type *type);
// After an error in a struct's bases, which begin at the parser's position: moves on to its members.
void recover_from_base(Parser *parser, Record *record);
// Checks the body of `context`, a FunctionDecl that stands in for one whose head failed.
void parse_lost_body(Parser *parser, void *context);

// statement_ends.c. `start` is the first token of a statement or declaration, and `failed` is in it or just after it.

// Whether the token starts a line, and looks like the beginning of the statement after the one at `start`.
bool is_new_statement(const Parser *parser, const Token *start, const Token *token);
// It ends at a semicolon or with a block, or where the next line begins another.
const Token *end_of_statement(const Parser *parser, const Token *start, const Token *failed);
// Where the head of an `if`, a loop or a `switch` ends, even if its keyword is misspelled. NULL for other statements.
const Token *end_of_head(const Parser *parser, const Token *start, const Token *failed);

typedef struct LostFunction {
    const Token *name, *body;
} LostFunction;

// Both are NULL unless the declaration is a function's definition that failed before its body.
LostFunction find_lost_function(const Token *start, const Token *failed, const Token *end);
// Reports a missing semicolon, and returns true, if reading can go on as if it were there.
bool assume_semicolon(Parser *parser);
// The name that has just been read does not fit. Each blames the token before it, if the name begins the next
// statement.
void fail_if_dot_ends_line(Parser *parser);
void fail_if_comma_ends_line(Parser *parser);
// Whether a struct's definition has just ended with no semicolon, and another declaration follows.
bool lacks_semicolon_after_struct(const Parser *parser);

// indentation.c

typedef struct TokenPlace {
    const char *file;
    uint32_t line;
    uint32_t indentation; // of the line, in columns
} TokenPlace;

TokenPlace place_of_token(SourceMap *sources, const Token *token);
bool is_indented_more(SourceMap *sources, const Token *token, const Token *other);
// The token must not be the job's first.
bool starts_line(SourceMap *sources, const Token *token);
bool is_in_same_file(SourceMap *sources, Location a, Location b);

// braces.c

typedef struct BraceRepair {
    Preprocessed source; // with one brace more or less
    Location location;
    const char *message;
    Location partner; // the brace that had none, or 0
} BraceRepair;

typedef ARRAY(BraceRepair) BraceRepairs;

// If the braces do not pair up, the changes that their indentation suggests, the likeliest first.
BraceRepairs suggest_brace_repairs(Arena *arena, const Preprocessed *source);

// suggestions.c

typedef enum NameUse { USE_VALUE, USE_FUNCTION, USE_TYPE } NameUse;

// Both name the nearest spelling that would fit.
_Noreturn void fail_undeclared(Parser *parser, const Name *name, NameUse use);
_Noreturn void fail_no_member(Parser *parser, const Type *type, const Symbol *symbol, Location location);

// misspelled_declarations.c. Each reports the undeclared name at a declaration, if the mistake is evidently there.

bool report_misspelled_declaration(const Parser *parser, const Name *name, const Binding *binding);
// The parser is in a function.
bool report_nameless_parameter(const Parser *parser, const Name *name, bool has_near_name);

// candidates.c

// Reasons why an overload does not fit. `most` may be UINT32_MAX.
const char *count_mismatch(const Parser *parser, uint32_t least, uint32_t most, uint32_t given);
const char *argument_mismatch(const Parser *parser, uint32_t index, const Type *given, const char *wanted);
// Each adds a note for each overload, with the reason why it does not fit.
void note_candidates(Parser *parser, const Binding *binding, const Call *call);
void note_intrinsic_candidates(Parser *parser, const struct Intrinsic *row, const Call *call);
void note_candidate(const Parser *parser, const FunctionDecl *function, const char *reason);
