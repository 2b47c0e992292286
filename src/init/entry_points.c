// HLSL does not mark its entry points, so they are told by attributes, semantics and names. The tokens are the front
// end's own. They are first read as written, since the macros that an engine gives are not known, and an entry point
// may be in any branch. A source whose macros may make functions is then read preprocessed too. trials.c compiles each
// guess.
#include "base/stages.h"
#include "init/survey.h"
#include "preprocess/content.h"

#include <ctype.h>

typedef struct OutlineToken {
    const char *text;
    const char *condition; // the macro of the innermost #if around it, or ""
} OutlineToken;

typedef struct Outline {
    Arena *arena;
    ARRAY(OutlineToken) tokens;
    Strings conditions; // of the open #if blocks; "" where it is no lone macro
    Map calls;          // the names that stand before a parenthesis within a function
    bool calls_macros;  // outside its functions
} Outline;

// A function's definition, as indices of tokens.
typedef struct FunctionSpan {
    uint32_t start, name, close, body, end; // `close` ends its parameters
} FunctionSpan;

// The macro of `#ifdef A`, `#if A` or `#if defined(A)`; otherwise "".
static const char *lone_macro(SegmentKind kind, Tokens tokens) {
    const char *macro = "";
    FOR_EACH(const Token, token, tokens) {
        if (token->kind == TOKEN_OPEN_PAREN || token->kind == TOKEN_CLOSE_PAREN || token_is(token, "defined"))
            continue;
        if (*macro || !token->symbol || kind == SEGMENT_IFNDEF)
            return "";
        macro = token->symbol->text;
    }
    return macro;
}

static void add_segment(Outline *outline, SegmentKind kind, Tokens tokens) {
    Strings *conditions = &outline->conditions;
    if (kind >= SEGMENT_ELIF && kind <= SEGMENT_ENDIF && conditions->count)
        conditions->count--;
    if (kind >= SEGMENT_IF && kind <= SEGMENT_ELSE)
        ARRAY_PUSH(outline->arena, *conditions, lone_macro(kind, tokens));
    if (kind != SEGMENT_TEXT || strings_find(*conditions, "0") >= 0)
        return;
    FOR_EACH(const Token, token, tokens)
        ARRAY_PUSH(outline->arena, outline->tokens,
                   (OutlineToken){token_spelling(token), conditions->count ? ARRAY_LAST(*conditions) : ""});
}

static void read_tokens(Outline *outline, const char *text) {
    Arena *arena = outline->arena;
    const char *error;
    SourceContent *content = content_create(arena, bytes_of(text_copy(arena, text)), &error);
    if (!content)
        return;
    content_split(content, arena);
    SymbolTable symbols = symbol_table_create(arena);
    Tokens tokens = {0};
    FOR_EACH(const Segment, segment, content->segments) {
        tokens.count = 0;
        lex(arena, &symbols, content->text.data, segment->begin, segment->end, &tokens);
        add_segment(outline, segment->kind, tokens);
    }
}

static const char *text_at(const Outline *outline, uint32_t index) {
    return index < outline->tokens.count ? outline->tokens.items[index].text : "";
}

static uint32_t closing(const Outline *outline, uint32_t index, const char pair[2]) {
    for (int depth = 0; index < outline->tokens.count; index++)
        if (!(depth += (*text_at(outline, index) == pair[0]) - (*text_at(outline, index) == pair[1])))
            break;
    return index;
}

// The index after the first token that starts so, in any letter case, or 0.
static uint32_t find(const Outline *outline, uint32_t from, uint32_t to, const char *start) {
    for (uint32_t i = from; i < to; i++)
        if (tolower((unsigned char)*text_at(outline, i)) == *start &&
            text_starts_with(text_lower(outline->arena, text_at(outline, i)), start))
            return i + 1;
    return 0;
}

typedef ARRAY(FunctionSpan) Definitions;

static Definitions find_definitions(Outline *outline) {
    Definitions definitions = {0};
    FunctionSpan open = {0};
    for (uint32_t i = 0; i < outline->tokens.count; i++) {
        char first = *text_at(outline, i);
        if (first == '[') {
            i = closing(outline, i, "[]");
        } else if (first == '(') {
            open.name = i ? i - 1 : 0;
            outline->calls_macros |= open.name == open.start || *text_at(outline, open.name - 1) == ']' ||
                                     *text_at(outline, open.name) == ')';
            i = open.close = closing(outline, i, "()");
        } else if (first == '{' || first == ';') {
            open.body = i;
            i = open.end = first == '{' ? closing(outline, i, "{}") : i;
            if (first == '{' && open.close && open.name > open.start && *text_at(outline, open.name - 1) != ':')
                ARRAY_PUSH(outline->arena, definitions, open);
            for (uint32_t j = open.body; j < open.end; j++)
                if (*text_at(outline, j + 1) == '(')
                    map_entry(&outline->calls, bytes_of(text_at(outline, j)))->value = outline;
            open = (FunctionSpan){.start = i + 1};
        }
    }
    return definitions;
}

// From the first or last word of "vs_main", "MainVS", "VSBasic" or "SpriteVertexShader"; or else from any other.
static KilnStage stage_from_function(Arena *arena, const char *name) {
    Buffer parted = {.arena = arena};
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (parted.size && isupper(*at) && (!isupper(at[-1]) || islower(at[1])))
            buffer_append_char(&parted, '_');
        buffer_append_char(&parted, (char)*at);
    }
    Strings words = text_split(arena, buffer_text(&parted), "_0123456789");
    KilnStage found = KILN_STAGE_UNKNOWN;
    for (uint32_t i = words.count; i-- > 0;) {
        bool is_spelled_out = i + 1 < words.count && (text_equal_ignoring_case(words.items[i + 1], "shader") ||
                                                      text_equal_ignoring_case(words.items[i + 1], "main"));
        is_spelled_out |= words.count == 1 || (i && text_equal_ignoring_case(words.items[i - 1], "main"));
        KilnStage stage = strlen(words.items[i]) == 2 || is_spelled_out ? stage_from_name(words.items[i]) : 0;
        if (stage && (!found || !i))
            found = stage;
    }
    return found;
}

static KilnStage stage_from_attributes(const Outline *outline, FunctionSpan function) {
    static const struct {
        const char *attribute;
        KilnStage stage;
    } signs[] = {{"outputtopology", KILN_STAGE_MESH},
                 {"numthreads", KILN_STAGE_COMPUTE},
                 {"maxvertexcount", KILN_STAGE_GEOMETRY},
                 {"domain", KILN_STAGE_DOMAIN}};
    for (uint32_t i = function.start; i + 3 < function.name; i++)
        if (*text_at(outline, i) == '[' && text_equal_ignoring_case(text_at(outline, i + 1), "shader"))
            return stage_from_name(
                text_split(outline->arena, text_format(outline->arena, "%s ?", text_at(outline, i + 3)), "\" ")
                    .items[0]);
    if (find(outline, function.start, function.name - 1, "patchconstantfunc"))
        return KILN_STAGE_HULL;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        uint32_t after = find(outline, function.start, function.name - 1, signs[i].attribute);
        if (after && *text_at(outline, after) == '(')
            return find(outline, function.body, function.end, "dispatchmesh") ? KILN_STAGE_TASK : signs[i].stage;
    }
    return KILN_STAGE_UNKNOWN;
}

static KilnStage stage_from_semantics(const Outline *outline, FunctionSpan function) {
    uint32_t from = function.close, to = function.body;
    for (uint32_t i = 0; i < function.start; i++)
        if (text_equal(text_at(outline, i), "struct") &&
            text_equal(text_at(outline, i + 1), text_at(outline, function.name - 1)))
            to = closing(outline, from = i + 2, "{}");
    if (find(outline, from, to, "sv_target") || find(outline, from, to, "sv_depth") ||
        find(outline, function.name, function.close, "sv_target"))
        return KILN_STAGE_FRAGMENT;
    return find(outline, from, to, "sv_position") || find(outline, function.name, function.close, "sv_vertexid")
               ? KILN_STAGE_VERTEX
               : KILN_STAGE_UNKNOWN;
}

static void guess_function(const Outline *outline, FunctionSpan function, Guess *guess) {
    const char *name = guess->entry;
    bool is_main = text_equal(name, "main");
    KilnStage named = is_main ? stage_from_path(guess->source) : stage_from_function(outline->arena, name);
    guess->is_doubtful = map_get(&outline->calls, bytes_of(name));
    if ((guess->stage = stage_from_attributes(outline, function)) || guess->is_doubtful)
        return;
    // Hull, domain and the rest would have had attributes, unless macros hide them.
    bool is_plain = named == KILN_STAGE_VERTEX || named == KILN_STAGE_FRAGMENT || strlen(name) == 2 ||
                    strstr(text_lower(outline->arena, name), "main");
    KilnStage written = stage_from_semantics(outline, function);
    guess->stage = is_main && named ? named : written ? written : named;
    guess->is_doubtful = !is_main && !(named && (is_plain || written)) && written != KILN_STAGE_FRAGMENT;
}

// Those of one source are side by side.
static bool is_guessed(const Guesses *guesses, const char *source, const char *entry) {
    for (uint32_t i = guesses->count; i-- > 0 && guesses->items[i].source == source;)
        if (text_equal(guesses->items[i].entry, entry))
            return true;
    return false;
}

static void add_guess(Arena *arena, const Outline *outline, FunctionSpan function, const char *source,
                      Guesses *guesses) {
    Guess guess = {source, text_at(outline, function.name), KILN_LANGUAGE_HLSL, .stage = KILN_STAGE_UNKNOWN};
    guess_function(outline, function, &guess);
    if ((!guess.stage && !text_equal(guess.entry, "main")) || is_guessed(guesses, source, guess.entry))
        return;
    guess.entry = text_copy(arena, guess.entry);
    ARRAY_PUSH(arena, *guesses, guess);
}

bool find_entry_points(Arena *arena, const char *source, const char *text, Guesses *guesses) {
    Arena scratch = {0};
    Outline outline = {.arena = &scratch, .calls.arena = &scratch};
    read_tokens(&outline, text);
    Definitions definitions = find_definitions(&outline);
    FOR_EACH(FunctionSpan, function, definitions)
        if (*text_at(&outline, function->name) != ')' && *text_at(&outline, function->name - 1) != ']')
            add_guess(arena, &outline, *function, source, guesses);
    arena_free(&scratch);
    return outline.calls_macros;
}

void find_expanded_entry_points(Arena *arena, const char *source, const Preprocessed *preprocessed, Guesses *guesses) {
    Arena scratch = {0};
    Outline outline = {.arena = &scratch, .calls.arena = &scratch};
    const Token *tokens = preprocessed->tokens.items;
    for (const Token *token = tokens; token->kind != TOKEN_END; token++)
        ARRAY_PUSH(&scratch, outline.tokens, (OutlineToken){token_spelling(token), ""});
    const char *own_file = source_map_resolve(preprocessed->sources, preprocessed->end).file;
    Definitions definitions = find_definitions(&outline);
    FOR_EACH(FunctionSpan, function, definitions)
        if (source_map_resolve(preprocessed->sources, tokens[function->name].location).file == own_file)
            add_guess(arena, &outline, *function, source, guesses);
    arena_free(&scratch);
}

const char *macro_around(Arena *arena, const char *text, const char *word) {
    Outline outline = {.arena = arena};
    read_tokens(&outline, strstr(text, word) ? text : "");
    FOR_EACH(OutlineToken, token, outline.tokens)
        if (text_equal(token->text, word))
            return *token->condition && !is_digit(*token->condition) ? token->condition : NULL;
    return NULL;
}
