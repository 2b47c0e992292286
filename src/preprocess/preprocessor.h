// The state of one run of the preprocessor, shared by its parts.
#pragma once

#include "preprocess/locations.h"
#include "preprocess/preprocess.h"

typedef struct TokenSpan {
    const Token *items;
    uint32_t count;
} TokenSpan;

// The tokens of a directive or of a run of text. Their locations are offsets in the file.
typedef struct Line {
    TokenSpan tokens;
    Location bias;  // added to an offset, it gives a Location
    Location start; // of the '#'
} Line;

// A parsed #define. It is cached with its file, so its locations are offsets.
typedef struct MacroDefinition {
    Token name;
    const Token *body;
    const uint16_t *parameter_at; // for each token of a function-like macro's body: its parameter's index + 1, or 0
    Symbol **parameters;
    uint32_t body_count, parameter_count;
    bool function_like, variadic;
    bool is_verbatim; // its body has no parameter and no ##
    bool beyond_glsl; // it uses '#' or '...'
} MacroDefinition;

typedef enum BuiltinMacro {
    BUILTIN_NONE,
    BUILTIN_LINE,
    BUILTIN_FILE,
    BUILTIN_BASE_FILE,
    BUILTIN_COUNTER,
    BUILTIN_INCLUDE_LEVEL,
    BUILTIN_CLOCK,
    BUILTIN_PRAGMA,
    BUILTIN_HAS_INCLUDE,
    BUILTIN_HAS_FEATURE,
} BuiltinMacro;

typedef struct Macro {
    const MacroDefinition *definition; // NULL for a built-in one
    struct Macro *next;                // in the list of all that the job defined
    Symbol *name;
    Location bias;
    uint8_t builtin; // a BuiltinMacro
    bool expanding, consulted, expanded;
} Macro;

// Tokens that are still to be read. The first context is the file's current run of text.
typedef struct Context {
    const Token *next, *end;
    Location bias;
    bool is_fence; // reading stops at its end: it is a macro's argument or a directive
    Macro *macro;  // whose expansion this is, or NULL
} Context;

typedef struct OpenFile {
    SourceContent *content;
    Location bias;
    uint32_t next_segment;
    uint32_t next_oddity;
} OpenFile;

typedef struct Preprocessor {
    Arena *arena;
    Arena *scratch; // tokens on their way; it is reset whenever no macro is being expanded
    const PreprocessJob *job;
    Diagnostics *diagnostics;
    SymbolTable *symbols;
    IncludeResolver resolver;
    Preprocessed result;
    ARRAY(OpenFile) files;
    ARRAY(const InputFile *) include_stack; // parallel to `files`
    Map once_only;                          // the files with #pragma once, by their hashes
    ARRAY(Context) contexts;
    Tokens run; // a run of text that is being read for the first time
    Macro *macros;
    size_t tokens_made;
    uint32_t nesting, counter, error_count;
    bool in_arguments;  // of a macro call, which must end in the file that it began in
    bool pending_space; // a macro that came to nothing stood after a space
    bool in_source;     // the forced includes have been read
    bool stopped;
} Preprocessor;

static inline bool is_glsl(const Preprocessor *preprocessor) {
    return preprocessor->job->dialect == DIALECT_GLSL;
}

static inline void mention_macro(Preprocessor *preprocessor, const Symbol *name, Location location) {
    if (!preprocessor->job->records_outline)
        return;
    const Macro *macro = name->macro;
    Location definition = macro && macro->definition ? macro->definition->name.location + macro->bias : 0;
    ARRAY_PUSH(preprocessor->arena, preprocessor->result.outline.macros, (MacroMention){name, location, definition});
}

// preprocess.c
PRINTF_LIKE(3) void report_error(Preprocessor *preprocessor, Location location, const char *format, ...);
// Returns whether it was reported: `name` is DXC's name for the warning, which may be disabled.
PRINTF_LIKE(4)
bool report_warning(Preprocessor *preprocessor, const char *name, Location location, const char *format, ...);
void stop_at_limit(Preprocessor *preprocessor, Location location, const char *what, int limit);
// Stops the job if it has now made more than EXPANSION_LIMIT tokens.
void count_tokens(Preprocessor *preprocessor, size_t count, Location location);
// Text that is read or made counts as the tokens that would take as much memory.
void count_text(Preprocessor *preprocessor, size_t size, Location location);
void stop_at_expansion_limit(Preprocessor *preprocessor, Location location);
// Whenever this returns true, the caller must later decrement `nesting`.
bool enter_nesting(Preprocessor *preprocessor, Location location);
// In GLSL, sets `uncertain`: glslang may preprocess the source differently.
void mark_uncertain(Preprocessor *preprocessor);
void emit_token(Preprocessor *preprocessor, Token token);
void mark_once_only(Preprocessor *preprocessor, const InputFile *file);
void enter_file(Preprocessor *preprocessor, const InputFile *file, Location included_at);
// Obeys directives up to the next run of text, and makes that the first context. False at the end of the input.
bool advance_to_text(Preprocessor *preprocessor);
// Warns of the oddities before the offset `end`, unless a condition has excluded them.
void pass_oddities(Preprocessor *preprocessor, OpenFile *file, uint32_t end, bool is_skipped);
Line segment_line(Preprocessor *preprocessor, const OpenFile *file, Segment *segment);

// glsl_tokens.c
void check_glsl_tokens(Preprocessor *preprocessor);

// directives.c
void obey_directive(Preprocessor *preprocessor, Segment *segment);
void obey_pragma(Preprocessor *preprocessor, Line line);
// Reads "name" or <name>, which begins with `first`. NULL after an error.
const char *read_header_name(Preprocessor *preprocessor, Token first, bool *angled);

// condition.c
bool evaluate_condition(Preprocessor *preprocessor, Line line);
bool is_defined(Preprocessor *preprocessor, const Token *name, Location bias);

// macros.c
// NULL after an error. The result is in `arena`, and may point into the line's tokens.
const MacroDefinition *parse_definition(Preprocessor *preprocessor, Arena *arena, Line line);
Macro *define_macro(Preprocessor *preprocessor, const MacroDefinition *definition, Location bias);
bool check_macro_name(Preprocessor *preprocessor, Line line);
void define_builtin_macros(Preprocessor *preprocessor);
// Replaces `token` with what the macro stands for. False if it leaves no token.
bool expand_builtin(Preprocessor *preprocessor, BuiltinMacro builtin, Token *token);

// expand.c
Token read_unexpanded(Preprocessor *preprocessor);
Token read_expanded(Preprocessor *preprocessor);
// Between these two, reading gives the tokens and then TOKEN_END.
void open_fence(Preprocessor *preprocessor, TokenSpan tokens, Location bias);
void close_fence(Preprocessor *preprocessor);
// The result is in the scratch arena.
TokenSpan expand_all(Preprocessor *preprocessor, TokenSpan tokens, Location bias);
// As expand_all, for tokens that will be turned into text, whose length counts towards the limit. Past the limit the
// result is empty.
TokenSpan expand_to_spell(Preprocessor *preprocessor, TokenSpan tokens, Location bias);
// The tokens with one space wherever they had any.
Bytes spell_tokens(Arena *arena, TokenSpan tokens);
Token make_string_token(Preprocessor *preprocessor, Bytes text);
// What is between a string token's quotes, with \" and \\ undone.
const char *unquote(Arena *arena, const Token *string);
