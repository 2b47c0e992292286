// The macros that an engine gives are not known, so `kiln init` asks which ones would open a file's #if branches.
#include "init/survey.h"
#include "preprocess/content.h"

// "A" for `A` or `defined(A)`, "A=2" for `A == 2`, and otherwise "".
static const char *opening_macro(Arena *arena, Tokens tokens) {
    Strings words = {0};
    FOR_EACH(const Token, token, tokens)
        if (token->kind != TOKEN_OPEN_PAREN && token->kind != TOKEN_CLOSE_PAREN && !token_is(token, "defined"))
            ARRAY_PUSH(arena, words, token_spelling(token));
    if (!words.count || is_digit(*words.items[0]) || !is_word_character(*words.items[0]))
        return "";
    if (words.count == 3 && text_equal(words.items[1], "=="))
        return text_format(arena, "%s=%s", words.items[0], words.items[2]);
    return words.count == 1 ? words.items[0] : "";
}

Branches find_branches(Arena *arena, const char *text) {
    Branches branches = {0};
    const char *error;
    SourceContent *content = content_create(arena, bytes_of(text_copy(arena, text)), &error);
    if (!content)
        return branches;
    content_split(content, arena);
    SymbolTable symbols = symbol_table_create(arena);
    Strings open = {0};         // the macro of each open block
    const char *otherwise = ""; // the macro of the last #ifndef that is open, if nothing came between
    FOR_EACH(const Segment, segment, content->segments) {
        Tokens tokens = {0};
        if (segment->kind >= SEGMENT_ELIF && segment->kind <= SEGMENT_ENDIF && open.count)
            open.count--;
        if (segment->kind >= SEGMENT_IF && segment->kind <= SEGMENT_ENDIF) {
            lex(arena, &symbols, content->text.data, segment->begin, segment->end, &tokens);
            const char *macro = segment->kind == SEGMENT_ELSE ? otherwise : opening_macro(arena, tokens);
            otherwise = segment->kind == SEGMENT_IFNDEF ? macro : "";
            if (segment->kind != SEGMENT_ENDIF)
                ARRAY_PUSH(arena, open, segment->kind == SEGMENT_IFNDEF ? "" : macro);
        } else if (segment->kind == SEGMENT_TEXT) {
            Branch branch = {.text = {content->text.data + segment->begin, segment->end - segment->begin}};
            FOR_EACH(const char *, macro, open)
                if (**macro)
                    strings_add_once(arena, &branch.macros, *macro);
            if (branch.macros.count)
                ARRAY_PUSH(arena, branches, branch);
        }
    }
    return branches;
}
