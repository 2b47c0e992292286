#include "preprocess/locations.h"

#include "base/hash.h"

// The lowest Locations are in files. Then come the numbers of tokens, and then those in expansions.
#define FIRST_NUMBERED 0x7f000000u
#define FIRST_EXPANDED 0x80000000u

enum { LONGEST_TRAIL = 12, LONGEST_SHOWN_LINE = 4096 };

typedef struct Renumbering {
    uint32_t from_line; // an index, from 0
    uint32_t number;    // of that line
    const char *path;
} Renumbering;

typedef struct FileRange {
    Location start, included_at;
    const char *path;
    SourceContent *content;
    ARRAY(Renumbering) renumberings;
    uint64_t numbering; // as in FileExtent
} FileRange;

typedef struct Expansion {
    Location start, body, first, last;
    Location first_in_file; // of the outermost use
    const Symbol *name;
} Expansion;

typedef struct Stretch {
    Location start;
    uint32_t size;
} Stretch;

struct SourceMap {
    Arena *arena;
    SymbolTable *symbols;
    ARRAY(FileRange) files;
    ARRAY(Expansion) expansions;
    Location next_in_file, next_expanded;
    const Token *numbered;
    // Callers go through the tokens in order, so the latest answers usually serve again.
    struct {
        Stretch stretch;
        uint32_t index;
        KilnLocation place;
    } latest_line;
    struct {
        Stretch stretch;
        Location use;
    } latest_expansion;
};

SourceMap *source_map_create(Arena *arena, SymbolTable *symbols) {
    SourceMap *map = NEW(arena, SourceMap);
    *map = (SourceMap){.arena = arena, .symbols = symbols, .next_in_file = 1, .next_expanded = FIRST_EXPANDED};
    return map;
}

Symbol *source_map_intern(SourceMap *map, Bytes spelling) {
    return symbol_intern(map->symbols, spelling);
}

bool source_map_enter_file(SourceMap *map, const char *path, SourceContent *content, Location included_at,
                           Location *bias) {
    if (content->text.size + 1 >= FIRST_NUMBERED - map->next_in_file)
        return false;
    *bias = map->next_in_file;
    map->next_in_file += (uint32_t)content->text.size + 1;
    const Symbol *name = source_map_intern(map, bytes_of(path));
    FileRange file = {
        .start = *bias, .included_at = included_at, .path = name->text, .content = content, .numbering = name->hash};
    ARRAY_PUSH(map->arena, map->files, file);
    return true;
}

// The last of the items whose first field is at most `key`. They are in order of that field.
static void *last_at_most(void *items, uint32_t count, size_t item_size, uint32_t key) {
    char *item = items;
    for (; count > 1; count -= count / 2)
        if (*(const uint32_t *)(item + count / 2 * item_size) <= key)
            item += count / 2 * item_size;
    return item;
}

#define LAST_AT_MOST(array, key) last_at_most((array).items, (array).count, sizeof *(array).items, key)

Location source_map_number_tokens(SourceMap *map, const Token *tokens) {
    map->numbered = tokens;
    return FIRST_NUMBERED;
}

static Location without_number(const SourceMap *map, Location location) {
    bool is_number = location >= FIRST_NUMBERED && location < FIRST_EXPANDED;
    return is_number ? map->numbered[location - FIRST_NUMBERED].location : location;
}

Location source_map_written_at(SourceMap *map, Location location) {
    location = without_number(map, location);
    if (location < FIRST_EXPANDED)
        return location;
    if (location - map->latest_expansion.stretch.start >= map->latest_expansion.stretch.size) {
        const Expansion *expansion = &ARRAY_LAST(map->expansions);
        Location end = map->next_expanded;
        if (location < expansion->start) {
            expansion = LAST_AT_MOST(map->expansions, location);
            end = expansion[1].start;
        }
        map->latest_expansion.stretch = (Stretch){expansion->start, end - expansion->start};
        map->latest_expansion.use = expansion->first_in_file;
    }
    return map->latest_expansion.use;
}

bool source_map_expand(SourceMap *map, const MacroUse *use, Location *start) {
    if (use->body_size >= UINT32_MAX - map->next_expanded)
        return false;
    *start = map->next_expanded;
    map->next_expanded += use->body_size;
    Expansion expansion = {*start, use->body, use->first, use->last, source_map_written_at(map, use->first), use->name};
    ARRAY_PUSH(map->arena, map->expansions, expansion);
    return true;
}

static const char *line_text(SourceMap *map, const char *start) {
    size_t length = 0;
    while (length <= LONGEST_SHOWN_LINE && start[length] && start[length] != '\r' && start[length] != '\n')
        length++;
    return length > LONGEST_SHOWN_LINE ? NULL : text_from_bytes(map->arena, (Bytes){start, length});
}

static KilnLocation resolve_in_file(SourceMap *map, Location location, bool with_text) {
    if (!location)
        return (KilnLocation){0};
    FileRange *file = LAST_AT_MOST(map->files, location);
    uint32_t offset = location - file->start, line = content_line_at(file->content, offset, map->latest_line.index);
    map->latest_line.index = line;
    uint32_t line_start = file->content->line_starts.items[line];
    KilnLocation place = {file->path, line + 1, offset - line_start + 1, NULL};
    if (file->renumberings.count && file->renumberings.items[0].from_line <= line) {
        const Renumbering *renumbering = LAST_AT_MOST(file->renumberings, line);
        place.file = renumbering->path;
        place.line = renumbering->number + line - renumbering->from_line;
    }
    const Words *starts = &file->content->line_starts;
    uint32_t line_end = line + 1 < starts->count ? starts->items[line + 1] : (uint32_t)file->content->text.size;
    map->latest_line.stretch = (Stretch){file->start + line_start, line_end - line_start};
    map->latest_line.place = place;
    if (with_text)
        place.source_line = line_text(map, file->content->text.data + line_start);
    return place;
}

KilnLocation source_map_resolve(SourceMap *map, Location location) {
    location = source_map_written_at(map, location);
    if (location - map->latest_line.stretch.start >= map->latest_line.stretch.size)
        return resolve_in_file(map, location, false);
    KilnLocation place = map->latest_line.place;
    place.column = location - map->latest_line.stretch.start + 1;
    return place;
}

Spelling source_map_spelling(const SourceMap *map, Location location) {
    location = without_number(map, location);
    if (location >= FIRST_EXPANDED) {
        const Expansion *expansion = LAST_AT_MOST(map->expansions, location);
        location = expansion->body + (location - expansion->start);
    }
    if (!location)
        return (Spelling){0};
    const FileRange *file = LAST_AT_MOST(map->files, location);
    return (Spelling){file->path, file->content->text, location - file->start};
}

const char *source_map_line_start(SourceMap *map, Location location) {
    location = source_map_written_at(map, location);
    if (!location)
        return NULL;
    const FileRange *file = LAST_AT_MOST(map->files, location);
    return file->content->text.data + (location - file->start) - (source_map_resolve(map, location).column - 1);
}

static Location end_of_use(const SourceMap *map, Location location) {
    while (location >= FIRST_EXPANDED)
        location = ((const Expansion *)LAST_AT_MOST(map->expansions, location))->last;
    return location;
}

KilnLocation source_map_resolve_end(SourceMap *map, Location location) {
    return resolve_in_file(map, end_of_use(map, location), false);
}

bool source_map_is_in_macro_body(const SourceMap *map, Location location) {
    return without_number(map, location) >= FIRST_EXPANDED;
}

bool source_map_is_in_macro(const SourceMap *map, Location location) {
    location = without_number(map, location);
    if (location >= FIRST_EXPANDED)
        return true;
    FOR_EACH(const Expansion, expansion, map->expansions)
        if (expansion->first_in_file <= location && expansion->last != expansion->first &&
            location <= end_of_use(map, expansion->last))
            return true;
    return false;
}

void source_map_renumber(SourceMap *map, Location location, uint32_t line, const char *path) {
    FileRange *file = LAST_AT_MOST(map->files, location);
    path = path ? source_map_intern(map, bytes_of(path))->text : resolve_in_file(map, location, false).file;
    uint32_t from_line = content_line_at(file->content, location - file->start, 0) + 1;
    ARRAY_PUSH(map->arena, file->renumberings, (Renumbering){from_line, line, path});
    uint64_t facts[] = {file->numbering, from_line, line, hash_for_table(bytes_of(path))};
    file->numbering = hash_for_table(BYTES_OF(facts));
}

FileExtent source_map_file_at(const SourceMap *map, Location location) {
    if (!location)
        return (FileExtent){0};
    const FileRange *file = LAST_AT_MOST(map->files, location);
    return (FileExtent){file->start, (uint32_t)file->content->text.size + 1, file->numbering,
                        file->content->is_crlf ? file->content : NULL};
}

Bytes source_map_text(const SourceMap *map, const char *file) {
    FOR_EACH(const FileRange, range, map->files)
        if (text_equal(range->path, file))
            return range->content->text;
    return bytes_of("");
}

// The outermost macro comes first. Of a long trail, the innermost part is shown.
static void note_macros(SourceMap *map, Diagnostics *diagnostics, Location location, uint32_t room) {
    if (location < FIRST_EXPANDED || !room)
        return;
    const Expansion *expansion = LAST_AT_MOST(map->expansions, location);
    note_macros(map, diagnostics, expansion->first, room - 1);
    diagnose(diagnostics, KILN_SEVERITY_NOTE,
             resolve_in_file(map, expansion->body + (location - expansion->start), true), "expanded from macro '%s'",
             expansion->name->text);
}

static void note_includes(SourceMap *map, Diagnostics *diagnostics, Location location) {
    for (uint32_t shown = 0; location && shown < LONGEST_TRAIL; shown++) {
        const FileRange *file = LAST_AT_MOST(map->files, location);
        location = file->included_at;
        if (location)
            diagnose(diagnostics, KILN_SEVERITY_NOTE, resolve_in_file(map, location, false), "included from here");
    }
}

void source_map_diagnose(SourceMap *map, Diagnostics *diagnostics, KilnSeverity severity, Location location,
                         const char *message) {
    Location written = source_map_written_at(map, location);
    diagnose(diagnostics, severity, resolve_in_file(map, written, true), "%s", message);
    note_macros(map, diagnostics, without_number(map, location), LONGEST_TRAIL);
    if (severity != KILN_SEVERITY_NOTE)
        note_includes(map, diagnostics, written);
}
