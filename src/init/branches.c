// The macros that an engine gives are not known, so `kiln init` asks which ones would open a file's #if branches.
#include "init/survey.h"
#include "preprocess/content.h"

enum { MOST_CONDITION_TOKENS = 256 };

typedef struct ConditionSolver {
    Arena *arena;
    Strings defaults; // the macros that the file has defined under a condition so far
} ConditionSolver;

// The first token of this kind outside parentheses, or `end`.
static const Token *find_outside(const Token *token, const Token *end, TokenKind kind) {
    for (int depth = 0; token < end; token++) {
        depth += (token->kind == TOKEN_OPEN_PAREN) - (token->kind == TOKEN_CLOSE_PAREN);
        if (!depth && token->kind == kind)
            break;
    }
    return token;
}

// For `A`, `defined A` and `A < 2`. A macro that is not defined counts as 0, which often gives the wanted result.
static void solve_test(const ConditionSolver *solver, const Token *first, const Token *end, bool wanted,
                       Strings *macros) {
    Arena *arena = solver->arena;
    bool is_defined_test = token_is(first, "defined");
    while (is_defined_test && first + 1 < end && (token_is(first, "defined") || first->kind == TOKEN_OPEN_PAREN))
        first++;
    if (first->kind != TOKEN_IDENTIFIER)
        return;
    const char *name = token_spelling(first), *value = end - first == 3 ? token_spelling(first + 2) : NULL;
    if (is_defined_test || end - first == 1) {
        if (wanted)
            strings_add_once(arena, macros, name);
        else if (!is_defined_test && strings_find(solver->defaults, name) >= 0)
            strings_add_once(arena, macros, text_format(arena, "%s=0", name));
    } else if (value && is_word_character(*value)) {
        const char *test = token_spelling(first + 1);
        uint32_t number;
        if (text_equal(test, wanted ? "==" : "!=") || text_equal(test, wanted ? ">=" : "<"))
            strings_add_once(arena, macros, text_format(arena, "%s=%s", name, value));
        else if ((text_equal(test, wanted ? ">" : "<=") ||
                  (text_equal(test, wanted ? "!=" : "==") && text_equal(value, "0"))) &&
                 text_to_number(value, &number))
            strings_add_once(arena, macros, text_format(arena, "%s=%u", name, number + 1));
    }
}

// Adds the macros that give a condition the wanted result. Where either of two operands would do, the first is taken.
static void solve(const ConditionSolver *solver, const Token *first, const Token *end, bool wanted, Strings *macros) {
    if (first >= end || end - first > MOST_CONDITION_TOKENS)
        return;
    const Token *either = find_outside(first, end, TOKEN_OR), *both = find_outside(first, end, TOKEN_AND);
    if (either < end || both < end) {
        const Token *middle = either < end ? either : both;
        solve(solver, first, middle, wanted, macros);
        if (wanted == (middle == both))
            solve(solver, middle + 1, end, wanted, macros);
    } else if (first->kind == TOKEN_NOT) {
        solve(solver, first + 1, end, !wanted, macros);
    } else if (first->kind == TOKEN_OPEN_PAREN) {
        if (find_outside(first, end, TOKEN_CLOSE_PAREN) == end - 1)
            solve(solver, first + 1, end - 1, wanted, macros);
    } else {
        solve_test(solver, first, end, wanted, macros);
    }
}

// The way into an #if that has not met its #endif.
typedef struct BranchPath {
    Strings macros;      // that lead into its current branch
    Strings next_macros; // that lead past that branch
} BranchPath;

static void enter_branch(const ConditionSolver *solver, BranchPath *block, SegmentKind kind, Tokens tokens) {
    block->macros = (Strings){0};
    strings_append(solver->arena, &block->macros, block->next_macros);
    if (!tokens.count)
        return;
    if (kind == SEGMENT_IFDEF || kind == SEGMENT_IFNDEF) {
        strings_add_once(solver->arena, kind == SEGMENT_IFDEF ? &block->macros : &block->next_macros,
                         token_spelling(tokens.items));
    } else if (kind != SEGMENT_ELSE) {
        solve(solver, tokens.items, tokens.items + tokens.count, true, &block->macros);
        solve(solver, tokens.items, tokens.items + tokens.count, false, &block->next_macros);
    }
}

Branches find_branches(Arena *arena, const char *text) {
    Branches branches = {0};
    const char *error;
    SourceContent *content = content_create(arena, bytes_of(text_copy(arena, text)), &error);
    if (!content)
        return branches;
    content_split(content, arena);
    SymbolTable symbols = symbol_table_create(arena);
    ConditionSolver solver = {.arena = arena};
    ARRAY(BranchPath) open = {0};
    FOR_EACH(const Segment, segment, content->segments) {
        Tokens tokens = {0};
        if (segment->kind >= SEGMENT_IF && segment->kind <= SEGMENT_DEFINE)
            lex(arena, &symbols, content->text.data, segment->begin, segment->end, &tokens);
        if (segment->kind >= SEGMENT_IF && segment->kind <= SEGMENT_IFNDEF) {
            BranchPath block = {0};
            if (open.count)
                strings_append(arena, &block.next_macros, ARRAY_LAST(open).macros);
            ARRAY_PUSH(arena, open, block);
        }
        if (segment->kind == SEGMENT_DEFINE && tokens.count && open.count)
            ARRAY_PUSH(arena, solver.defaults, token_spelling(tokens.items));
        if (!open.count)
            continue;
        if (segment->kind >= SEGMENT_IF && segment->kind <= SEGMENT_ELSE)
            enter_branch(&solver, &ARRAY_LAST(open), segment->kind, tokens);
        else if (segment->kind == SEGMENT_ENDIF)
            open.count--;
        else if (segment->kind == SEGMENT_TEXT && ARRAY_LAST(open).macros.count)
            ARRAY_PUSH(arena, branches,
                       (Branch){ARRAY_LAST(open).macros,
                                {content->text.data + segment->begin, segment->end - segment->begin}});
    }
    return branches;
}
