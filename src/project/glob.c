#include "project/glob.h"

#include "base/files.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/strings.h"

enum { EXPANSION_COUNT_LIMIT = 1 << 20, BRACE_LIST_LIMIT = 256 };

void plan_inputs_add(Arena *arena, PlanInputs *inputs, const char *path) {
    ARRAY_PUSH(arena, *inputs, (PlanInput){path, file_stamp_before_reading(path)});
}

// The first list that has none within it; `data` is NULL if there is none.
static Bytes find_list(const char *text) {
    const char *open = NULL;
    for (; *text; text++) {
        if (*text == '{')
            open = text;
        else if (*text == '}' && open)
            return (Bytes){open + 1, (size_t)(text - open - 1)};
    }
    return (Bytes){0};
}

static void expand_from(Buffer *start, const char *rest, Strings *expansions) {
    Bytes list = find_list(rest);
    buffer_append(start, rest, list.data ? (size_t)(list.data - 1 - rest) : strlen(rest));
    if (!list.data) {
        ARRAY_PUSH(start->arena, *expansions, text_from_bytes(start->arena, buffer_bytes(start)));
        return;
    }
    size_t size = start->size;
    for (const char *item = list.data; item <= list.data + list.size; item += strcspn(item, ",}") + 1) {
        start->size = size;
        buffer_append_text(start, text_trim(start->arena, (Bytes){item, strcspn(item, ",}")}));
        expand_from(start, list.data + list.size + 1, expansions);
    }
}

bool expand_braces(Arena *arena, const char *text, Strings *expansions) {
    uint64_t count = 1, list_count = 0;
    for (Bytes list = find_list(text); list.data; list = find_list(list.data + list.size + 1)) {
        uint64_t items = 1;
        for (size_t i = 0; i < list.size; i++)
            items += list.data[i] == ',';
        if ((count *= items) > EXPANSION_COUNT_LIMIT || ++list_count > BRACE_LIST_LIMIT)
            return false;
    }
    expand_from(&(Buffer){.arena = arena}, text, expansions);
    return true;
}

bool has_wildcards(const char *pattern) {
    return strpbrk(pattern, "*?[") != NULL;
}

const char *glob_base(Arena *arena, const char *pattern) {
    return path_folder(arena, text_from_bytes(arena, (Bytes){pattern, strcspn(pattern, "*?[")}));
}

typedef struct Walk {
    Arena *arena;
    PlanInputs *inputs;
    Strings matches;
} Walk;

// The folders that a walk is in, by which it knows a link that leads in a circle.
typedef struct Ancestor {
    const struct Ancestor *parent;
    uint64_t device, inode;
} Ancestor;

static bool is_folder_entry(Walk *walk, const char *folder, const FolderEntry *entry) {
    if (entry->type != UV_DIRENT_LINK && entry->type != UV_DIRENT_UNKNOWN)
        return entry->type == UV_DIRENT_DIR;
    return is_folder(path_join(walk->arena, folder, entry->name));
}

static void walk_folder(Walk *walk, const char *folder, const char *pattern, const Ancestor *parent);

static void enter_folder(Walk *walk, const char *folder, const char *pattern, const Ancestor *parent) {
    uv_stat_t status;
    if (file_status(folder, &status) != 0 || is_folder(path_join(walk->arena, folder, STATE_FOLDER)))
        return;
    for (const Ancestor *ancestor = parent; ancestor; ancestor = ancestor->parent)
        if (ancestor->device == status.st_dev && ancestor->inode == status.st_ino)
            return;
    walk_folder(walk, folder, pattern, parent);
}

static void match_entries(Walk *walk, const char *folder, FolderEntries entries, const char *pattern,
                          const Ancestor *here) {
    Arena *arena = walk->arena;
    const char *part = text_from_bytes(arena, (Bytes){pattern, strcspn(pattern, "/")});
    const char *rest = pattern[strlen(part)] ? pattern + strlen(part) + 1 : NULL;
    bool is_deep = text_starts_with(part, "**"); // "**.frag" is taken as "**/*.frag"
    if (is_deep)
        match_entries(walk, folder, entries, rest && !part[2] ? rest : pattern + 1, here);
    if (rest && text_equal(part, ".."))
        walk_folder(walk, path_join(arena, folder, part), rest, NULL);
    FOR_EACH(FolderEntry, entry, entries) {
        bool fits = is_deep ? entry->name[0] != '.' : platform_name_matches(part, entry->name);
        if (!fits || is_folder_entry(walk, folder, entry) != (is_deep || rest))
            continue;
        const char *path = path_join(arena, folder, entry->name);
        if (is_deep || rest)
            enter_folder(walk, path, is_deep ? pattern : rest, here);
        else
            ARRAY_PUSH(arena, walk->matches, path);
    }
}

static void walk_folder(Walk *walk, const char *folder, const char *pattern, const Ancestor *parent) {
    plan_inputs_add(walk->arena, walk->inputs, folder);
    uv_stat_t status;
    if (file_status(folder, &status) == 0)
        match_entries(walk, folder, folder_entries(walk->arena, folder), pattern,
                      &(Ancestor){parent, status.st_dev, status.st_ino});
}

Strings glob_files(Arena *arena, const char *pattern, PlanInputs *inputs) {
    const char *rest = pattern + strcspn(pattern, "*?[");
    while (rest > pattern && rest[-1] != '/')
        rest--;
    Walk walk = {.arena = arena, .inputs = inputs};
    walk_folder(&walk, glob_base(arena, pattern), rest, NULL);
    return walk.matches;
}
