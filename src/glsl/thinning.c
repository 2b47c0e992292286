// Cuts the items that are left out from the files' texts. Directives stay, so glslang still does its own preprocessing.
#include "glsl/items.h"
#include "preprocess/content.h"

typedef enum Mark { MARK_NONE, MARK_CUT, MARK_TOKEN } Mark;

// Paths with equal content share one.
typedef struct Sheet {
    const SourceContent *content;
    char *marks; // a Mark for each byte
} Sheet;

typedef struct Thinner {
    Arena *arena;
    const Preprocessed *source;
    Map sheets; // by path
    const char *latest_path;
    Sheet *latest_sheet;
} Thinner;

// Where a token is written, or the macro that gave it is used.
typedef struct Spot {
    Sheet *sheet; // NULL if it is in no file
    uint32_t offset;
} Spot;

static Spot spot_of(Thinner *thinner, const Token *token) {
    KilnLocation place = source_map_resolve(thinner->source->sources, token->location);
    if (place.file != thinner->latest_path)
        thinner->latest_sheet = place.file ? map_get(&thinner->sheets, bytes_of(place.file)) : NULL;
    thinner->latest_path = place.file;
    Sheet *sheet = thinner->latest_sheet;
    return (Spot){sheet, sheet ? sheet->content->line_starts.items[place.line - 1] + place.column - 1 : 0};
}

static bool ends_item(Spot spot) {
    return spot.sheet && strchr(";}", spot.sheet->content->text.data[spot.offset]);
}

static bool is_before(KilnLocation a, KilnLocation b) {
    return a.line < b.line || (a.line == b.line && a.column < b.column);
}

// Not if a macro ends it, or starts it along with the item before.
bool can_be_cut(const Preprocessed *source, const Item *item) {
    KilnLocation before = item->first > source->tokens.items
                              ? source_map_resolve(source->sources, item->first[-1].location)
                              : (KilnLocation){0};
    KilnLocation first = source_map_resolve(source->sources, item->first->location);
    KilnLocation last = source_map_resolve(source->sources, item->end[-1].location);
    KilnLocation before_last = source_map_resolve(source->sources, item->end[-2].location);
    return first.file == last.file && is_before(first, last) && is_before(before_last, last) &&
           (before.file != first.file || is_before(before, first));
}

// The cut takes in the comments above the function.
static bool cut(Thinner *thinner, const Item *item) {
    Spot before = item->first > thinner->source->tokens.items ? spot_of(thinner, item->first - 1) : (Spot){0};
    Spot first = spot_of(thinner, item->first), last = spot_of(thinner, item->end - 1);
    if (!ends_item(last))
        return false;
    uint32_t start = before.sheet == first.sheet && ends_item(before) ? before.offset + 1 : first.offset;
    memset(last.sheet->marks + start, MARK_CUT, last.offset + 1 - start);
    return true;
}

// Fails if a file that is included twice has a token where the other time has a cut.
static bool keep(Thinner *thinner, const Item *item) {
    for (const Token *token = item->first; token < item->end; token++) {
        Spot spot = token->kind == TOKEN_DIRECTIVE ? (Spot){0} : spot_of(thinner, token);
        if (spot.sheet ? spot.sheet->marks[spot.offset] == MARK_CUT : token->kind != TOKEN_DIRECTIVE)
            return false;
        if (spot.sheet)
            spot.sheet->marks[spot.offset] = MARK_TOKEN;
    }
    return true;
}

// Only lines and columns are left of it.
static void append_blank(Buffer *text, const char *from, const char *to, bool keeps_column) {
    for (const char *end; (end = memchr(from, '\n', (size_t)(to - from))); from = end + 1)
        text->data[text->size++] = '\n';
    size_t width = keeps_column ? (size_t)(to - from) : 0;
    memset(text->data + text->size, ' ', width);
    text->size += width;
}

static void append_run(Buffer *text, const Sheet *sheet, uint32_t at, uint32_t end) {
    const char *whole = sheet->content->text.data;
    if (!memchr(sheet->marks + at, MARK_TOKEN, end - at)) {
        append_blank(text, whole + at, whole + end, false);
        return;
    }
    while (at < end) {
        const char *next_cut = memchr(sheet->marks + at, MARK_CUT, end - at);
        uint32_t from = next_cut ? (uint32_t)(next_cut - sheet->marks) : end;
        buffer_append(text, whole + at, from - at);
        for (at = from; at < end && sheet->marks[at] == MARK_CUT;)
            at++;
        append_blank(text, whole + from, whole + at, true);
    }
}

static Bytes thin_text(Arena *arena, const Sheet *sheet) {
    Bytes whole = sheet->content->text;
    Buffer text = {.arena = arena};
    buffer_reserve(&text, whole.size + 1);
    uint32_t done = 0;
    FOR_EACH(const Segment, segment, sheet->content->segments) {
        if (segment->kind != SEGMENT_TEXT)
            continue;
        buffer_append(&text, whole.data + done, segment->begin - done);
        append_run(&text, sheet, segment->begin, done = segment->end);
    }
    buffer_append(&text, whole.data + done, whole.size - done);
    return buffer_bytes(&text);
}

// #line hides where a token is, and glslang counts a lone carriage return as a line.
static bool has_plain_lines(const SourceContent *content) {
    FOR_EACH(const Segment, segment, content->segments)
        if (segment->kind == SEGMENT_LINE)
            return false;
    for (const char *at = content->text.data; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n')
            return false;
    return true;
}

static bool add_sheet(Thinner *thinner, const InputFile *file) {
    MapEntry *shared = map_entry(&thinner->sheets, (Bytes){(const char *)&file->content, sizeof(void *)});
    if (!shared->value)
        shared->value =
            arena_copy(thinner->arena, &(Sheet){file->content, arena_allocate(thinner->arena, file->text.size + 1)},
                       sizeof(Sheet));
    Sheet *sheet = shared->value;
    map_entry(&thinner->sheets, bytes_of(file->path))->value = sheet;
    return has_plain_lines(file->content);
}

Bytes *thin_files(Arena *arena, const Preprocessed *source, Items items) {
    Thinner thinner = {arena, source, .sheets.arena = arena};
    FOR_EACH(InputFile *, file, source->inputs.files)
        if (!add_sheet(&thinner, *file))
            return NULL;
    FOR_EACH(const Item, item, items)
        if (!item->stays && !cut(&thinner, item))
            return NULL;
    FOR_EACH(const Item, item, items)
        if (item->stays && !keep(&thinner, item))
            return NULL;
    Bytes *texts = NEW_ARRAY(arena, Bytes, source->inputs.files.count);
    FOR_EACH(InputFile *, file, source->inputs.files)
        texts[(*file)->index] = thin_text(arena, map_get(&thinner.sheets, bytes_of((*file)->path)));
    return texts;
}
