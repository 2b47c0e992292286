// What is known of one text, whichever job reads it.
//
// It is split once into directives and the runs of text between them, with each conditional linked to its next branch.
// A job then steps from segment to segment: what a condition excludes is never looked at again, let alone tokenised.
#pragma once

#include "preprocess/lexer.h"

// clang-format off
#define DIRECTIVES(X) \
    X(IF, "if") X(IFDEF, "ifdef") X(IFNDEF, "ifndef") X(ELIF, "elif") X(ELSE, "else") X(ENDIF, "endif") \
    X(DEFINE, "define") X(UNDEF, "undef") X(INCLUDE, "include") X(PRAGMA, "pragma") X(LINE, "line") \
    X(ERROR, "error") X(WARNING, "warning") X(VERSION, "version") X(EXTENSION, "extension")
// clang-format on

typedef enum SegmentKind {
    SEGMENT_TEXT,
    SEGMENT_UNNAMED, // a directive of no known name; its tokens start right after the '#'
#define X(name, spelling) SEGMENT_##name,
    DIRECTIVES(X)
#undef X
} SegmentKind;

typedef struct Segment {
    uint8_t kind; // a SegmentKind
    bool was_read, has_tokens;
    uint32_t hash_sign;   // the offset of a directive's '#'
    uint32_t begin, end;  // the offsets of the run, or of what follows the directive's name
    uint32_t next_branch; // of an #if, #elif or #else: the index of the #elif, #else or #endif that ends its group
    uint32_t token_count;
    union {
        const Token *tokens;
        const struct MacroDefinition *definition; // of a #define
    };
} Segment;

// Something in a comment or a line splice that gets a warning.
typedef struct Oddity {
    uint32_t offset;
    bool is_spaced_splice; // blanks follow a backslash that joins lines; otherwise "/*" is within a block comment
} Oddity;

typedef struct SourceContent {
    Arena *arena; // for what is worked out later
    Bytes text;
    ARRAY(Segment) segments;
    bool is_split, is_crlf;
    ARRAY(Oddity) oddities; // in the order of the text
    bool has_odd_splice;    // a line splice that glslang may not take for one: in a comment, or with spaces in it
    const char *flaw;       // why the text cannot be split: an unclosed comment, conditionals that do not pair up
    uint32_t flaw_offset;
    Words line_starts; // empty until a line is asked for
} SourceContent;

// `stored` is in `arena`, followed by a NUL, and is decoded in place if it can be. Returns NULL, and sets `error`, if
// it is not text.
SourceContent *content_create(Arena *arena, Bytes stored, const char **error);
// Whether it has line ends, and all are CRLF, as in a checkout on Windows.
bool is_crlf_text(Bytes text);
void content_split(SourceContent *content, Arena *scratch);
// The index of the line that holds `offset`, from 0.
// It is quickest for a line soon after `hint`, which may be any line.
uint32_t content_line_at(SourceContent *content, uint32_t offset, uint32_t hint);
const char *directive_name(SegmentKind kind);
