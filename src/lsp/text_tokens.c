#include "lsp/text_tokens.h"

#include "preprocess/lexer.h"

// NULL if no comment starts here. One that is not closed takes the rest of the text, and `*is_open` is then set, as for
// a comment that ends with its line.
static const char *past_comment(const char *text, bool *is_open) {
    if (text[0] != '/' || (text[1] != '/' && text[1] != '*'))
        return NULL;
    const char *end = text[1] == '/' ? skip_line_comment(text) : skip_block_comment(text);
    *is_open = text[1] == '/' || !end;
    return end ? end : text + strlen(text);
}

TextTokens text_tokens(Arena *arena, const char *text, uint32_t end) {
    TextTokens tokens = {.text = text};
    uint32_t directive = 0;
    bool starts_line = true, is_open;
    for (const char *next = text, *after; next < text + end && *next; next = after) {
        if ((after = past_comment(next, &is_open))) {
            tokens.ends_in_comment = after + is_open > text + end;
        } else if (*next == '\n' || is_blank(*next) || (*next == '\\' && splice_length(next))) {
            after = next + (*next == '\\' ? splice_length(next) : 1);
            starts_line |= *next == '\n' || (*next == '\r' && next[1] != '\n');
            directive *= !starts_line;
        } else {
            TokenKind kind;
            after = measure_token(next, &kind);
            directive = starts_line && kind == TOKEN_HASH ? tokens.list.count + 1 : directive;
            starts_line = false;
            ARRAY_PUSH(arena, tokens.list,
                       (TextToken){kind, (uint32_t)(next - text), (uint32_t)(after - text), directive});
        }
    }
    return tokens;
}

TextToken text_token(const TextTokens *tokens, uint32_t index) {
    return index < tokens->list.count ? tokens->list.items[index] : (TextToken){0};
}

bool text_token_is(const TextTokens *tokens, uint32_t index, const char *spelling) {
    TextToken token = text_token(tokens, index);
    return bytes_equal((Bytes){tokens->text + token.offset, token.end - token.offset}, bytes_of(spelling));
}

bool is_in_directive(const TextTokens *tokens, uint32_t index, const char *name) {
    uint32_t directive = text_token(tokens, index).directive;
    return directive && text_token_is(tokens, directive, name);
}

Bytes word_around(Bytes text, uint32_t offset) {
    size_t begin = offset, end = offset;
    while (begin && is_word_character(text.data[begin - 1]))
        begin--;
    while (end < text.size && is_word_character(text.data[end]))
        end++;
    return (Bytes){text.data + begin, end - begin};
}
