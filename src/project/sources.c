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
    uv_stat_t status;
    int error = file_status(path, &status);
    if (error && !means_missing(error))
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "cannot read '%s': %s", path, uv_strerror(error));
    else if (is_folder(path))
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

// A "!pattern".
typedef struct Omission {
    const ManifestEntry *entry;
    const char *item;
    Strings paths;
    const char *missing; // a file that an item of {a,b} spells out
} Omission;

typedef struct SourceFinder {
    Arena *arena;
    Globber *globber;
    OutputFilter *outputs;
    Diagnostics *diagnostics;
    SourceList sources;
    ARRAY(Omission) omissions;
    Map omitted, matched, dangling; // by key_of
    const char *base;               // the deepest folder that every pattern stays within
    const char *absolute_base;      // the same for the absolute patterns alone
} SourceFinder;

static Bytes key_of(const SourceFinder *finder, const char *path) {
    return bytes_of(path_key(finder->arena, path));
}

const char *common_folder(Arena *arena, const char *base, const char *folder) {
    base = base ? base : folder;
    while (!text_equal(base, ".") && !text_equal(base, folder) && !text_starts_with(folder, path_join(arena, base, "")))
        base = path_is_top(base) ? "." : path_folder(arena, base);
    return base;
}

static void widen_base(Arena *arena, SourceFinder *finder, const char *folder) {
    finder->base = common_folder(arena, finder->base, folder);
    if (path_is_absolute(folder))
        finder->absolute_base = common_folder(arena, finder->absolute_base, folder);
}

static bool is_wild(const char *pattern) {
    return has_wildcards(pattern) && !file_exists(pattern);
}

static Strings patterns_of(Arena *arena, const char *item) {
    const char *whole = path_tidy(arena, item);
    Strings patterns = {0};
    if (!strchr(whole, '{') || file_exists(whole) || !expand_braces(arena, whole, &patterns))
        ARRAY_PUSH(arena, patterns, whole);
    return patterns;
}

static void check_readable(SourceFinder *finder, const ManifestEntry *entry, Matches matches) {
    FOR_EACH(const UnreadableFolder, folder, matches.unreadable) {
        MapEntry *matched = map_entry_in_place(&finder->matched, key_of(finder, folder->path));
        if (!matched->value && !map_get(&finder->omitted, key_of(finder, folder->path)))
            diagnose(finder->diagnostics, KILN_SEVERITY_ERROR, entry->location,
                     "cannot list the folder '%s': %s; to pass over it, add 'source = !%s/**'", folder->path,
                     folder->reason, folder->path);
        matched->value = finder;
    }
}

// One that is named like a source is taken for a file, and is an error if the pattern matches it.
static void check_links(SourceFinder *finder, const ManifestEntry *entry, Matches matches) {
    FOR_EACH(const char *, path, matches.dangling) {
        MapEntry *seen = map_entry_in_place(&finder->dangling, key_of(finder, *path));
        if (!seen->value && !map_get(&finder->omitted, key_of(finder, *path)) && !language_from_path(*path))
            diagnose(finder->diagnostics, KILN_SEVERITY_WARNING, entry->location,
                     "the link '%s' leads nowhere, so no source comes from it; to pass over it, add 'source = !%s/**'",
                     *path, *path);
        seen->value = finder;
    }
}

static Matches match(SourceFinder *finder, const ManifestEntry *entry, const char *pattern) {
    Matches matches = glob_match(finder->globber, pattern);
    if (!matches.repeated_too_often)
        return matches;
    diagnose(finder->diagnostics, KILN_SEVERITY_ERROR, entry->location,
             "'%s' is past the limit of %d folders that links lead to again, at '%s'; give a narrower pattern", pattern,
             REPEATED_FOLDER_LIMIT, matches.repeated_too_often);
    return (Matches){0};
}

static Strings wildcard_matches(SourceFinder *finder, const ManifestEntry *entry, const char *pattern) {
    Matches matches = match(finder, entry, pattern);
    check_readable(finder, entry, matches);
    check_links(finder, entry, matches);
    Strings paths = matches.files;
    uint32_t count = 0;
    FOR_EACH(const char *, path, paths)
        if (!is_job_output(finder->outputs, *path) && !is_other_output(finder->outputs, *path))
            paths.items[count++] = *path;
    paths.count = count;
    return paths;
}

// A folder that cannot be listed, or a link that leads nowhere, stands for all that is in it.
static Strings omitted_paths(SourceFinder *finder, const ManifestEntry *entry, const char *pattern) {
    Matches matches = match(finder, entry, pattern);
    FOR_EACH(const UnreadableFolder, folder, matches.unreadable)
        if (folder->matches_all)
            ARRAY_PUSH(finder->arena, matches.files, folder->path);
    const char *base = glob_base(finder->arena, pattern);
    if (!matches.files.count && !file_exists(base) && text_equal(pattern, path_join(finder->arena, base, "**")))
        ARRAY_PUSH(finder->arena, matches.files, base);
    return matches.files;
}

static void add_omission(SourceFinder *finder, const ManifestEntry *entry, const char *item) {
    Arena *arena = finder->arena;
    Omission omission = {entry, item, {0}, NULL};
    Strings patterns = patterns_of(arena, item + 1);
    FOR_EACH(const char *, pattern, patterns)
        strings_append(arena, &omission.paths,
                       is_wild(*pattern) ? omitted_paths(finder, entry, *pattern) : (Strings){pattern, 1, 0});
    FOR_EACH(const char *, pattern, patterns)
        if (patterns.count > 1 && !has_wildcards(*pattern) && !file_exists(*pattern))
            omission.missing = text_format(arena, "!%s", *pattern);
    FOR_EACH(const char *, path, omission.paths)
        map_entry_in_place(&finder->omitted, key_of(finder, *path))->value = finder;
    ARRAY_PUSH(arena, finder->omissions, omission);
}

// One that only keeps outputs from the wildcards does no harm.
static void check_omission(SourceFinder *finder, const Omission *omission) {
    FOR_EACH(const char *, path, omission->paths)
        if (!omission->missing &&
            (map_get(&finder->matched, key_of(finder, *path)) || map_get(&finder->dangling, key_of(finder, *path)) ||
             is_job_output(finder->outputs, *path)))
            return;
    diagnose(finder->diagnostics, KILN_SEVERITY_WARNING, omission->entry->location,
             "'%s' leaves out none of this shader's sources%s", omission->missing ? omission->missing : omission->item,
             is_folder(omission->item + 1) ? "; for the files in a folder, add '/**'" : "");
}

static bool check_named_source(SourceFinder *finder, const ManifestEntry *entry, const char *path, bool must_exist) {
    if (is_job_output(finder->outputs, path)) {
        diagnose(finder->diagnostics, KILN_SEVERITY_ERROR, entry->location,
                 "'%s' has the place of an output of this project, and cannot be a source; move it, or set 'output'",
                 path);
        return false;
    }
    must_exist |= file_stamp(path) == STAMP_UNREACHABLE;
    if (must_exist ? check_file_exists(finder->diagnostics, path, entry->location) : file_exists(path))
        return true;
    plan_inputs_add(finder->arena, finder->globber->inputs, path);
    return false;
}

// Returns how many files the pattern names.
static uint32_t add_matches(SourceFinder *finder, const ManifestEntry *entry, const char *pattern, bool must_exist) {
    Arena *arena = finder->arena;
    const char *wild = is_wild(pattern) ? pattern : NULL;
    Strings paths = {0};
    if (wild)
        paths = wildcard_matches(finder, entry, pattern);
    else if (check_named_source(finder, entry, pattern, must_exist))
        ARRAY_PUSH(arena, paths, pattern);
    widen_base(arena, finder, wild ? glob_base(arena, pattern) : path_folder(arena, pattern));
    map_reserve(&finder->matched, finder->matched.count + paths.count);
    ARRAY_RESERVE(arena, finder->sources, finder->sources.count + paths.count);
    FOR_EACH(const char *, path, paths) {
        MapEntry *matched = map_entry_in_place(&finder->matched, key_of(finder, *path));
        if (!matched->value && !map_get(&finder->omitted, key_of(finder, *path)))
            ARRAY_PUSH(arena, finder->sources, (Source){*path, NULL, entry, wild});
        matched->value = finder;
    }
    return paths.count;
}

// "*.{vert,frag,comp}" need not find every kind, but a file or folder that a list spells out is expected to be there.
static void add_item(SourceFinder *finder, const ManifestEntry *entry, const char *item) {
    Arena *arena = finder->arena;
    Strings patterns = patterns_of(arena, item);
    const char *missing = NULL;
    uint32_t total = 0, error_count = finder->diagnostics->error_count;
    FOR_EACH(const char *, pattern, patterns) {
        uint32_t count = add_matches(finder, entry, *pattern, patterns.count == 1);
        if (!count && !missing && (!has_wildcards(*pattern) || !is_folder(glob_base(arena, *pattern))))
            missing = *pattern;
        total += count;
    }
    if ((!total || missing) && finder->diagnostics->error_count == error_count)
        diagnose(finder->diagnostics, KILN_SEVERITY_WARNING, entry->location, "no file matches '%s'",
                 total ? missing : item);
}

// The part of `path` below `base`.
static const char *below(const char *base, const char *path) {
    return text_equal(base, ".") ? path : path + strlen(base) + !text_equal(base, "/");
}

// Below the root is the whole path.
const char *name_of_absolute_source(const char *shared_folder, const char *own_folder, const char *path) {
    return below(path_is_top(shared_folder) ? own_folder : shared_folder, path);
}

static const char *name_of_source(const SourceFinder *finder, const Source *source) {
    Arena *arena = finder->arena;
    if (!path_is_absolute(source->path))
        return below(finder->base, source->path);
    const char *folder = source->pattern ? glob_base(arena, source->pattern) : path_folder(arena, source->path);
    const char *name = name_of_absolute_source(finder->absolute_base, folder, source->path);
    return path_is_absolute(finder->base) ? name : text_format(arena, "_/%s", name); // apart from the relative ones
}

SourceList find_sources(Arena *arena, const Section *shader, Globber *globber, OutputFilter *outputs,
                        Diagnostics *diagnostics) {
    SourceFinder finder = {
        arena, globber, outputs, diagnostics, .omitted.arena = arena, .matched.arena = arena, .dangling.arena = arena};
    for (int left_out = 1; left_out >= 0; left_out--)
        FOR_EACH(const ManifestEntry, entry, shader->entries)
            for (uint32_t i = 0; entry->kind == ENTRY_SOURCE && i < entry->items.count; i++)
                if ((*entry->items.items[i] == '!') == left_out && !has_too_many_mistakes(diagnostics))
                    (left_out ? add_omission : add_item)(&finder, entry, entry->items.items[i]);
    FOR_EACH(const Omission, omission, finder.omissions)
        check_omission(&finder, omission);
    FOR_EACH(Source, source, finder.sources)
        source->name = name_of_source(&finder, source);
    return finder.sources;
}
