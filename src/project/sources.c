#include "project/sources.h"

#include "base/files.h"
#include "base/path.h"

bool check_file_exists(Diagnostics *diagnostics, const char *path, KilnLocation location) {
    if (file_exists(path))
        return true;
    Arena *arena = diagnostics->arena;
    const char *folder = path_folder(arena, path), *name = path_name(path);
    Strings names = folder_names(arena, folder);
    const char *nearest = strings_nearest(names, name);
    FOR_EACH(const char *, other, names)
        nearest = text_equal_ignoring_case(*other, name) ? *other : nearest;
    if (is_folder(path))
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "'%s' is a folder; for the shaders in it, write '%s/**'",
                 path, path);
    else if (nearest)
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "there is no file '%s'; did you mean '%s'?", path,
                 path_join(arena, folder, nearest));
    else
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location,
                 "there is no file '%s'; mend the path, which starts at the manifest's folder", path);
    return false;
}

typedef struct SourceFinder {
    Arena *arena;
    Globber *globber;
    Diagnostics *diagnostics;
    Sources sources;
    Map verdicts;     // a path to the Entry that took it or left it out
    const char *base; // the deepest folder that every pattern stays within
} SourceFinder;

static void widen_base(Arena *arena, SourceFinder *finder, const char *folder) {
    const char *base = finder->base ? finder->base : folder;
    while (!text_equal(base, ".") && !text_equal(base, folder) && !text_starts_with(folder, path_join(arena, base, "")))
        base = text_equal(base, "/") ? "." : path_folder(arena, base);
    finder->base = base;
}

// Returns how many files the pattern names.
static uint32_t find_matches(SourceFinder *finder, const Entry *entry, const char *pattern, bool left_out,
                             bool must_exist) {
    Arena *arena = finder->arena;
    bool is_wild = has_wildcards(pattern) && !file_exists(pattern);
    Strings paths = {0};
    if (is_wild)
        paths = glob_files(finder->globber, pattern);
    else if (left_out ||
             (must_exist ? check_file_exists(finder->diagnostics, pattern, entry->location) : file_exists(pattern)))
        ARRAY_PUSH(arena, paths, pattern);
    else
        plan_inputs_add(arena, finder->globber->inputs, pattern);
    if (!left_out)
        widen_base(arena, finder, is_wild ? glob_base(arena, pattern) : path_folder(arena, pattern));
    map_reserve(&finder->verdicts, finder->verdicts.count + paths.count);
    ARRAY_RESERVE(arena, finder->sources, finder->sources.count + paths.count);
    FOR_EACH(const char *, path, paths) {
        MapEntry *verdict = map_entry_in_place(&finder->verdicts, bytes_of(*path));
        if (!verdict->value && !left_out)
            ARRAY_PUSH(arena, finder->sources, (Source){*path, NULL, entry, is_wild});
        verdict->value = (void *)entry;
    }
    return paths.count;
}

static void find_item(SourceFinder *finder, const Entry *entry, const char *item) {
    Arena *arena = finder->arena;
    bool left_out = *item == '!';
    const char *whole = path_tidy(arena, item + left_out);
    Strings patterns = {0};
    if (!strchr(whole, '{') || file_exists(whole) || !expand_braces(arena, whole, &patterns))
        ARRAY_PUSH(arena, patterns, whole);
    uint32_t count = 0;
    FOR_EACH(const char *, pattern, patterns)
        count += find_matches(finder, entry, *pattern, left_out, patterns.count == 1);
    if (!count && !left_out && (has_wildcards(whole) || patterns.count > 1))
        diagnose(finder->diagnostics, KILN_SEVERITY_WARNING, entry->location, "no file matches '%s'", item);
}

// The part of `path` below `base`.
static const char *below(const char *base, const char *path) {
    return text_equal(base, ".") ? path : path + strlen(base) + !text_equal(base, "/");
}

Sources find_sources(Arena *arena, const Section *shader, Globber *globber, Diagnostics *diagnostics) {
    SourceFinder finder = {arena, globber, diagnostics, .verdicts.arena = arena};
    for (int left_out = 1; left_out >= 0; left_out--)
        FOR_EACH(const Entry, entry, shader->entries)
            for (uint32_t i = 0; entry->kind == ENTRY_SOURCE && i < entry->items.count; i++)
                if ((*entry->items.items[i] == '!') == left_out)
                    find_item(&finder, entry, entry->items.items[i]);
    FOR_EACH(Source, source, finder.sources)
        source->name = below(finder.base, source->path);
    return finder.sources;
}
