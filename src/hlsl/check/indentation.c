// HLSL ignores the layout of its text, but after a syntax error the layout is the best sign of what was meant.
#include "hlsl/check/recovery.h"

enum { TAB_WIDTH = 4 };

static uint32_t indentation_of(const char *line) {
    uint32_t width = 0;
    for (; line && (*line == ' ' || *line == '\t'); line++)
        width = *line == ' ' ? width + 1 : ROUND_UP(width + 1, TAB_WIDTH);
    return width;
}

TokenPlace place_of_token(SourceMap *sources, const Token *token) {
    KilnLocation own = source_map_resolve(sources, token->location);
    return (TokenPlace){own.file, own.line, indentation_of(source_map_line_start(sources, token->location))};
}

bool is_indented_more(SourceMap *sources, const Token *token, const Token *other) {
    return place_of_token(sources, token).indentation > place_of_token(sources, other).indentation;
}

bool starts_line(SourceMap *sources, const Token *token) {
    KilnLocation own = source_map_resolve(sources, token->location),
                 earlier = source_map_resolve(sources, token[-1].location);
    return own.line != earlier.line || own.file != earlier.file;
}

bool is_in_same_file(SourceMap *sources, Location a, Location b) {
    return source_map_resolve(sources, a).file == source_map_resolve(sources, b).file;
}
