#include "preprocess/content.h"

#include "platform/system.h"

static bool starts_with(Bytes bytes, const char *prefix) {
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static char *decode_utf16(Arena *arena, Bytes stored, size_t *size) {
    char *text = arena_allocate_raw(arena, stored.size / 2 * 3 + 1);
    char *end = platform_decode_utf16(stored.data, stored.size, text);
    if (!end)
        return NULL;
    *end = 0;
    *size = (size_t)(end - text);
    return text;
}

static char *decode(Arena *arena, Bytes stored, size_t *size) {
    if (starts_with(stored, "\xFF\xFE") || starts_with(stored, "\xFE\xFF"))
        return decode_utf16(arena, stored, size);
    if (starts_with(stored, "\xEF\xBB\xBF"))
        stored = (Bytes){stored.data + 3, stored.size - 3};
    *size = stored.size;
    return (char *)stored.data;
}

bool is_crlf_text(Bytes text) {
    if (!text.size || !memchr(text.data, '\r', text.size) || *text.data == '\n' || text.data[text.size - 1] == '\r')
        return false;
    bool has_stray = false;
    for (size_t i = 1; i < text.size; i++)
        has_stray |= (text.data[i - 1] == '\r') != (text.data[i] == '\n');
    return !has_stray;
}

SourceContent *content_create(Arena *arena, Bytes stored, const char **error) {
    size_t size = 0;
    char *text = decode(arena, stored, &size);
    while (text && size && !text[size - 1])
        size--;
    if (!text || strlen(text) != size) {
        *error = text ? "it has NUL bytes; save it as UTF-8, or as UTF-16 with a byte-order mark"
                      : "it starts with a UTF-16 byte-order mark, but is not UTF-16";
        return NULL;
    }
    for (char *found = text; (found = strchr(found, '\r')); found++)
        if (found[1] != '\n')
            *found = '\n';
    SourceContent *content = NEW(arena, SourceContent);
    *content = (SourceContent){.arena = arena, .text = {text, size}, .is_crlf = is_crlf_text((Bytes){text, size})};
    return content;
}

uint32_t content_line_at(SourceContent *content, uint32_t offset, uint32_t hint) {
    enum { NEAR_LINES = 8 };
    if (!content->line_starts.count) {
        ARRAY_PUSH(content->arena, content->line_starts, 0);
        for (const char *end = content->text.data; (end = strchr(end, '\n')); end++)
            ARRAY_PUSH(content->arena, content->line_starts, (uint32_t)(end + 1 - content->text.data));
    }
    const uint32_t *starts = content->line_starts.items;
    bool is_near =
        hint + NEAR_LINES < content->line_starts.count && starts[hint] <= offset && offset < starts[hint + NEAR_LINES];
    uint32_t first = is_near ? hint : 0;
    for (uint32_t count = is_near ? NEAR_LINES : content->line_starts.count; count > 1; count -= count / 2)
        if (starts[first + count / 2] <= offset)
            first += count / 2;
    return first;
}

static const Bytes directive_names[] = {
#define X(name, spelling) [SEGMENT_##name] = {(spelling), sizeof(spelling) - 1},
    DIRECTIVES(X)
#undef X
};

const char *directive_name(SegmentKind kind) {
    return directive_names[kind].data;
}

static SegmentKind directive_kind(Bytes name) {
    for (size_t kind = SEGMENT_IF; kind < COUNT_OF(directive_names); kind++)
        if (bytes_equal(name, directive_names[kind]))
            return (SegmentKind)kind;
    return SEGMENT_UNNAMED;
}

typedef struct OpenConditional {
    uint32_t first, latest; // the segments of its #if and of its branch so far
} OpenConditional;

typedef struct Splitter {
    SourceContent *content;
    Arena *scratch;
    ARRAY(OpenConditional) open;
    const char *comment_end; // of the latest block comment
    bool comment_led_line;   // whether only space and comments came before it on its line
} Splitter;

static uint32_t offset_of(const Splitter *splitter, const char *position) {
    return (uint32_t)(position - splitter->content->text.data);
}

static void note_flaw(SourceContent *content, uint32_t offset, const char *flaw) {
    if (!content->flaw) {
        content->flaw = flaw;
        content->flaw_offset = offset;
    }
}

static bool leads_line(const Splitter *splitter, const char *position) {
    const char *text = splitter->content->text.data;
    for (; position != text; position--) {
        if (position == splitter->comment_end)
            return splitter->comment_led_line;
        if (position[-1] == '\n') {
            const char *last = position - 1;
            while (last != text && is_blank(last[-1]))
                last--;
            if (last == text || last[-1] != '\\')
                return true;
            position = last;
        } else if (!is_blank(position[-1])) {
            return false;
        }
    }
    return true;
}

static void note_oddity(Splitter *splitter, const char *position) {
    ARRAY_PUSH(splitter->content->arena, splitter->content->oddities,
               (Oddity){offset_of(splitter, position), *position == '\\'});
}

static const char *skip_splice(Splitter *splitter, const char *text) {
    size_t length = splice_length(text);
    if (length > 2 && text[1] != '\r') {
        splitter->content->has_odd_splice = true;
        note_oddity(splitter, text);
    }
    return text + length;
}

// Returns `text` if no comment starts there.
static const char *skip_comment(Splitter *splitter, const char *text) {
    SourceContent *content = splitter->content;
    if (text[0] == '/' && text[1] == '/') {
        const char *end = skip_line_comment(text);
        if (memchr(text, '\n', (size_t)(end - text))) {
            content->has_odd_splice = true;
            for (; text < end; text++)
                skip_splice(splitter, text);
        }
        return end;
    }
    if (text[0] != '/' || text[1] != '*')
        return text;
    const char *end = skip_block_comment(text);
    if (!end) {
        note_flaw(content, offset_of(splitter, text), "this comment is never closed");
        return content->text.data + content->text.size;
    }
    for (const char *slash = text + 2; (slash = strchr(slash, '/')) < end - 3; slash++)
        if (slash[1] == '*')
            note_oddity(splitter, slash);
    splitter->comment_led_line = leads_line(splitter, text);
    return splitter->comment_end = end;
}

static const char *skip_space(Splitter *splitter, const char *text, bool across_lines) {
    for (const char *start = NULL; start != text;) {
        while (is_blank(*text) || (*text == '\n' && across_lines))
            text++;
        start = text;
        text = *text == '\\' ? skip_splice(splitter, text) : skip_comment(splitter, text);
    }
    return text;
}

// Finds `stops[0]` outside comments and quotes, or else the end. The rest of `stops` are the characters that may start
// a comment, a quote or a line splice.
static const char *find_outside_comments(Splitter *splitter, const char *text, const char *stops) {
    for (;;) {
        text += strcspn(text, stops);
        if (!*text || *text == stops[0])
            return text;
        const char *end = *text == '/'    ? skip_comment(splitter, text)
                          : *text == '\\' ? skip_splice(splitter, text)
                                          : skip_quoted(text);
        text = MAX(end, text + 1);
    }
}

static void link_conditional(Splitter *splitter, Segment *segments, uint32_t index) {
    const Segment *segment = &segments[index];
    if (segment->kind <= SEGMENT_IFNDEF) {
        ARRAY_PUSH(splitter->scratch, splitter->open, (OpenConditional){index, index});
        return;
    }
    if (!splitter->open.count) {
        note_flaw(splitter->content, segment->hash_sign,
                  text_format(splitter->content->arena, "#%s without #if", directive_name(segment->kind)));
        return;
    }
    Segment *previous = &segments[ARRAY_LAST(splitter->open).latest];
    if (previous->kind == SEGMENT_ELSE && segment->kind != SEGMENT_ENDIF)
        note_flaw(splitter->content, segment->hash_sign,
                  text_format(splitter->content->arena, "#%s after #else", directive_name(segment->kind)));
    previous->next_branch = ARRAY_LAST(splitter->open).latest = index;
    splitter->open.count -= segment->kind == SEGMENT_ENDIF;
}

static const char *split_directive(Splitter *splitter, const char *hash_sign) {
    SourceContent *content = splitter->content;
    const char *name = skip_space(splitter, hash_sign + 1, false), *begin = skip_word(name);
    SegmentKind kind = directive_kind((Bytes){name, (size_t)(begin - name)});
    if (kind == SEGMENT_UNNAMED)
        begin = name;
    const char *end = find_outside_comments(splitter, begin, "\n/\\\"'");
    ARRAY_PUSH(content->arena, content->segments,
               (Segment){.kind = kind,
                         .hash_sign = offset_of(splitter, hash_sign),
                         .begin = offset_of(splitter, begin),
                         .end = offset_of(splitter, end)});
    if (kind >= SEGMENT_IF && kind <= SEGMENT_ENDIF)
        link_conditional(splitter, content->segments.items, content->segments.count - 1);
    return end;
}

static const char *split_run(Splitter *splitter, const char *begin) {
    const char *end = begin;
    do
        end = find_outside_comments(splitter, end + (*end == '#'), "#/\"'");
    while (*end && !leads_line(splitter, end));
    ARRAY_PUSH(splitter->content->arena, splitter->content->segments,
               (Segment){.kind = SEGMENT_TEXT, .begin = offset_of(splitter, begin), .end = offset_of(splitter, end)});
    return end;
}

void content_split(SourceContent *content, Arena *scratch) {
    if (content->is_split)
        return;
    content->is_split = true;
    Splitter splitter = {.content = content, .scratch = scratch};
    for (const char *text = content->text.data; *(text = skip_space(&splitter, text, true));) {
        text = *text == '#' ? split_directive(&splitter, text) : split_run(&splitter, text);
        if (content->segments.count > EXPANSION_LIMIT)
            return;
    }
    if (splitter.open.count)
        note_flaw(content, content->segments.items[ARRAY_LAST(splitter.open).first].hash_sign,
                  "this conditional has no #endif");
}
