// A job's tokens as a hash, and as text.
#include "preprocess/lexer.h"
#include "preprocess/locations.h"
#include "preprocess/preprocess.h"

enum { WORDS_PER_BLOCK = 2048, LONGEST_BLANK_RUN = 8 };

// The hash of each block starts the next.
typedef struct BlockHasher {
    uint64_t words[WORDS_PER_BLOCK];
    size_t count;
    uint32_t line; // of the last word from a file with CRLF
} BlockHasher;

static Hash finish_block(BlockHasher *hasher) {
    Hash hash = hash_bytes((Bytes){(const char *)hasher->words, hasher->count * sizeof(uint64_t)});
    hasher->words[0] = hash.low;
    hasher->words[1] = hash.high;
    hasher->count = 2;
    return hash;
}

static inline void add_word(BlockHasher *hasher, uint64_t word) {
    if (hasher->count == WORDS_PER_BLOCK)
        finish_block(hasher);
    hasher->words[hasher->count++] = word;
}

// Hashes the offset in the file, which identifies a line and column and is much quicker to find. It is the one that
// the file would have with LF.
static inline void add_placed_word(BlockHasher *hasher, SourceMap *sources, FileExtent *file, Location location,
                                   uint64_t word) {
    if (location - file->start >= file->size)
        location = source_map_written_at(sources, location);
    if (location - file->start >= file->size) {
        *file = source_map_file_at(sources, location);
        add_word(hasher, file->numbering);
    }
    uint32_t offset = location - file->start;
    if (file->crlf_content)
        offset -= hasher->line = content_line_at(file->crlf_content, offset, hasher->line);
    add_word(hasher, word + ((uint64_t)offset << 32));
}

Hash preprocessed_hash(const Preprocessed *result) {
    BlockHasher hasher;
    hasher.count = hasher.line = 0;
    FileExtent file = {0};
    FOR_EACH(const Token, token, result->tokens)
        add_placed_word(&hasher, result->sources, &file, token->location,
                        token->symbol ? token->symbol->hash : token->kind);
    FOR_EACH(const Directive, directive, result->directives) {
        add_placed_word(&hasher, result->sources, &file, directive->location,
                        hash_for_table(bytes_of(directive->text)));
        add_word(&hasher, directive->next_token);
    }
    if (result->binding_table.text) {
        Hash table = hash_bytes(bytes_of(result->binding_table.text));
        add_word(&hasher, table.low);
        add_word(&hasher, table.high);
    }
    return finish_block(&hasher);
}

typedef struct Printer {
    Buffer text;
    const char *file;
    uint32_t line;
    size_t line_start, token_start; // offsets in `text`
} Printer;

static void end_line(Printer *printer) {
    buffer_append_char(&printer->text, '\n');
    printer->line++;
    printer->line_start = printer->text.size;
}

static void finish_line(Printer *printer) {
    if (printer->text.size != printer->line_start)
        end_line(printer);
}

static void print_line_directive(Printer *printer, KilnLocation place) {
    finish_line(printer);
    buffer_format(&printer->text, "#line %u \"", place.line);
    for (const char *next = place.file; *next; next++) {
        if (*next == '"' || *next == '\\')
            buffer_append_char(&printer->text, '\\');
        buffer_append_char(&printer->text, *next == '\n' ? '?' : *next);
    }
    buffer_append_char(&printer->text, '"');
    end_line(printer);
    printer->file = place.file;
    printer->line = place.line;
}

static void move_to(Printer *printer, KilnLocation place) {
    bool line_is_empty = printer->text.size == printer->line_start;
    // A macro's tokens may come after its arguments from later lines.
    if (place.file != printer->file || place.line > printer->line + LONGEST_BLANK_RUN ||
        (place.line < printer->line && (line_is_empty || place.line + LONGEST_BLANK_RUN < printer->line)))
        print_line_directive(printer, place);
    while (printer->line < place.line)
        end_line(printer);
}

// Whether the latest token would be read as something longer, now that another is right behind it.
static bool runs_together(const Printer *printer, size_t boundary) {
    const char *previous = printer->text.data + printer->token_start, *next = printer->text.data + boundary;
    TokenKind kind;
    return measure_token(previous, &kind) != next || (kind == TOKEN_SLASH && (*next == '/' || *next == '*')) ||
           (kind == TOKEN_DOT && *next == '.');
}

static void print_token(Printer *printer, const Token *token, uint32_t column) {
    Buffer *text = &printer->text;
    bool starts_line = text->size == printer->line_start;
    if (starts_line || token->flags & TOKEN_AFTER_SPACE)
        buffer_format(text, "%*s", starts_line ? (int)column - 1 : 1, "");
    size_t start = text->size;
    buffer_append_text(text, token_spelling(token));
    if (!starts_line && !(token->flags & TOKEN_AFTER_SPACE) && runs_together(printer, start)) {
        text->size = start++;
        buffer_format(text, " %s", token_spelling(token));
    }
    printer->token_start = start;
}

static void print_directive(Printer *printer, SourceMap *sources, const Directive *directive) {
    finish_line(printer);
    // Nothing may come before GLSL's #version.
    if (!text_starts_with(directive->text, "version "))
        move_to(printer, source_map_resolve(sources, directive->location));
    buffer_format(&printer->text, "#%s", directive->text);
    end_line(printer);
}

Bytes preprocessed_text(Arena *arena, const Preprocessed *result) {
    Printer printer = {.text = {.arena = arena}};
    for (uint32_t index = 0, printed = 0;; index++) {
        while (printed < result->directives.count && result->directives.items[printed].next_token == index)
            print_directive(&printer, result->sources, &result->directives.items[printed++]);
        const Token *token = &result->tokens.items[index];
        if (token->kind == TOKEN_END)
            break;
        KilnLocation place = source_map_resolve(result->sources, token->location);
        move_to(&printer, place);
        print_token(&printer, token, place.column);
    }
    finish_line(&printer);
    return buffer_bytes(&printer.text);
}
