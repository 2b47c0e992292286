#include "project/glob.h"

#include "base/files.h"
#include "base/path.h"
#include "base/strings.h"
#include "compile/targets.h"
#include "platform/platform.h"

enum { EXPANSION_COUNT_LIMIT = 1 << 20, BRACE_LIST_LIMIT = 256 };

void plan_inputs_add(Arena *arena, PlanInputs *inputs, const char *query) {
    ARRAY_PUSH(arena, *inputs, (PlanInput){query, query_stamp_before_asking(query)});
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
    uint64_t count = 1, list_count = 0, longest = strlen(text);
    for (Bytes list = find_list(text); list.data; list = find_list(list.data + list.size + 1)) {
        uint64_t items = 0, longest_item = 0;
        for (const char *item = list.data; item <= list.data + list.size; item += strcspn(item, ",}") + 1, items++)
            longest_item = MAX(longest_item, strcspn(item, ",}"));
        longest -= list.size + 2 - longest_item;
        if ((count *= items) > EXPANSION_COUNT_LIMIT || ++list_count > BRACE_LIST_LIMIT)
            return false;
    }
    if (count * longest > EXPANDED_SIZE_LIMIT)
        return false;
    expand_from(&(Buffer){.arena = arena}, text, expansions);
    return true;
}

bool has_wildcards(const char *pattern) {
    return strpbrk(pattern, "*?[") != NULL;
}

const char *glob_base(Arena *arena, const char *pattern) {
    return path_folder(arena, text_from_bytes(arena, (Bytes){pattern, strcspn(pattern, "*?[")}));
}

static size_t character_size(const char *text) {
    size_t size = 1;
    while (*text & 0x80 && (text[size] & 0xC0) == 0x80)
        size++;
    return size;
}

// Turns each character beyond ASCII into one byte, which is below, equal to or above those of the pattern's characters
// as the character is. NULL if the pattern has too many for that.
static const char *with_one_byte_characters(Arena *arena, const char *text, const char *pattern) {
    Buffer bytes = {.arena = arena};
    for (; *text; text += character_size(text)) {
        unsigned byte = MIN((unsigned char)*text, 0x80u);
        for (const char *other = pattern; *text & 0x80 && *other; other += character_size(other)) {
            int order = strncmp(text, other, character_size(text));
            byte += *other & 0x80 ? (order >= 0) + (order > 0) : 0;
        }
        if (byte > UINT8_MAX)
            return NULL;
        buffer_append_char(&bytes, (char)byte);
    }
    return buffer_text(&bytes);
}

// `?` and `[]` stand for a character, and the system matches bytes. In a UTF-8 locale, glibc gets ranges wrong.
static bool name_matches(Arena *arena, const char *pattern, const char *name) {
    const char *short_pattern = strpbrk(pattern, "?[") ? with_one_byte_characters(arena, pattern, pattern) : NULL;
    const char *short_name = short_pattern ? with_one_byte_characters(arena, name, pattern) : NULL;
    return short_name ? platform_name_matches(short_pattern, short_name) : platform_name_matches(pattern, name);
}

typedef struct Folder {
    const char *path;
    FolderEntries entries;
    int error; // of the listing
    uint64_t device, inode;
    bool is_output, is_listed;
    bool has_other_outputs; // of another project or of -B, among the user's files
} Folder;

// The folders that a walk is in, by which it knows a link that leads in a circle.
typedef struct Ancestor {
    const struct Ancestor *parent;
    const Folder *folder;
} Ancestor;

typedef struct Walk {
    Globber *globber;
    Matches matches;
    Map visits; // a VisitKey to the folder's Visit
    uint32_t repeat_count, refusal_count;
} Walk;

typedef struct VisitKey {
    uint64_t device, inode, pattern_size; // of the part that is left
} VisitKey;

typedef struct Visit {
    const char *path;
    bool is_empty; // it gave nothing, and would give nothing by any other path
} Visit;

static uint32_t ask(Globber *globber, const char *query) {
    Observation seen = observe_query(query);
    ARRAY_PUSH(globber->arena, *globber->inputs, (PlanInput){query, seen.stamp});
    return observed_answer(seen);
}

static Folder *read_folder(Globber *globber, const char *path) {
    Arena *arena = globber->folders.arena = globber->arena;
    MapEntry *known = map_entry(&globber->folders, bytes_of(path));
    if (known->value)
        return known->value;
    Folder *folder = known->value = NEW(arena, Folder);
    folder->path = known->key;
    const char *lock = path_join(arena, path, STATE_FOLDER "/lock");
    // An entered folder's listing is an input of the plan, so a state folder that appears in it is noticed.
    folder->is_output = is_folder(path_folder(arena, lock)) && strings_find(globber->mixed_folders, path) < 0 &&
                        ask(globber, query_type(arena, lock)) == PATH_FILE;
    folder->has_other_outputs = folder->is_output && globber->built_in_output &&
                                !text_equal(path, globber->built_in_output) &&
                                ask(globber, query_type(arena, path_join(arena, path, MADE_FOLDER_STAMP))) != PATH_FILE;
    folder->is_output &= !folder->has_other_outputs;
    uv_stat_t status = {0};
    file_status(path, &status);
    folder->device = status.st_dev;
    folder->inode = status.st_ino;
    return folder;
}

// A link's target can change while the link's folder stays the same. What cannot be reached may be a file or a folder.
// Only a link that leads nowhere stays a link.
static uv_dirent_type_t resolved_type(Globber *globber, const char *path) {
    PathType type = ask(globber, query_type(globber->arena, path));
    if (type == PATH_UNREACHABLE)
        return UV_DIRENT_UNKNOWN;
    if (type == PATH_MISSING)
        return UV_DIRENT_LINK;
    return type == PATH_FOLDER || type == PATH_LINKED_FOLDER ? UV_DIRENT_DIR : UV_DIRENT_FILE;
}

static void list_folder(Globber *globber, Folder *folder) {
    Arena *arena = globber->arena;
    folder->is_listed = true;
    plan_inputs_add(arena, globber->inputs, query_names(arena, folder->path));
    folder->error = folder_list(arena, folder->path, &folder->entries);
    FOR_EACH(FolderEntry, entry, folder->entries)
        if (entry->type == UV_DIRENT_LINK || entry->type == UV_DIRENT_UNKNOWN)
            entry->type = resolved_type(globber, path_join(arena, folder->path, entry->name));
}

static FolderEntries entries_of(Walk *walk, Folder *folder, const char *pattern) {
    Globber *globber = walk->globber;
    if (!folder->is_listed)
        list_folder(globber, folder);
    if (folder->error && !means_missing(folder->error))
        ARRAY_PUSH(globber->arena, walk->matches.unreadable,
                   (UnreadableFolder){folder->path, uv_strerror(folder->error),
                                      text_equal(pattern, "**") || text_equal(pattern, "**/*")});
    return folder->entries;
}

static bool may_enter(Globber *globber, const Folder *folder, const Ancestor *ancestor) {
    if (ancestor->parent && ancestor->folder->has_other_outputs && target_find(path_name(folder->path)))
        return false;
    for (; ancestor; ancestor = ancestor->parent)
        if (ancestor->folder->device == folder->device && ancestor->folder->inode == folder->inode &&
            ask(globber, query_same_file(globber->arena, folder->path, ancestor->folder->path)))
            return false;
    return !folder->is_output;
}

static void walk_folder(Walk *walk, Folder *folder, const char *pattern, const Ancestor *parent);

static uint32_t finding_count(const Walk *walk) {
    return walk->matches.files.count + walk->matches.unreadable.count + walk->matches.dangling.count +
           walk->refusal_count;
}

// Each path to a file makes a source of its own, and each level of links may multiply the paths.
static void enter_folder(Walk *walk, const char *path, const char *pattern, const Ancestor *parent) {
    Globber *globber = walk->globber;
    Folder *folder = read_folder(globber, path);
    if (!may_enter(globber, folder, parent)) {
        walk->refusal_count++;
        return;
    }
    VisitKey key = {folder->device, folder->inode, strlen(pattern)};
    MapEntry *entry = map_entry(&walk->visits, BYTES_OF(key));
    Visit *visit = entry->value;
    if (!visit || text_equal(visit->path, path)) {
        visit = entry->value = NEW(globber->arena, Visit);
    } else if (ask(globber, query_same_file(globber->arena, path, visit->path))) {
        if (visit->is_empty)
            return;
        if (++walk->repeat_count > REPEATED_FOLDER_LIMIT)
            walk->matches.repeated_too_often = path;
    }
    uint32_t count = finding_count(walk);
    walk_folder(walk, folder, pattern, parent);
    *visit = (Visit){path, finding_count(walk) == count && !folder->has_other_outputs && !strstr(pattern, "..")};
}

static void walk_folder(Walk *walk, Folder *folder, const char *pattern, const Ancestor *parent) {
    if (walk->matches.repeated_too_often)
        return;
    Globber *globber = walk->globber;
    Arena *arena = globber->arena;
    const char *part = text_from_bytes(arena, (Bytes){pattern, strcspn(pattern, "/")});
    const char *rest = pattern[strlen(part)] ? pattern + strlen(part) + 1 : NULL;
    bool is_deep = text_starts_with(part, "**"); // "**.frag" is taken as "**/*.frag"
    if (is_deep)
        walk_folder(walk, folder, rest && !part[2] ? rest : pattern + 1, parent);
    if (rest && text_equal(part, ".."))
        walk_folder(walk, read_folder(globber, path_join(arena, folder->path, part)), rest, NULL);
    Ancestor here = {parent, folder};
    FolderEntries entries = entries_of(walk, folder, pattern);
    FOR_EACH(FolderEntry, entry, entries) {
        bool wants_folder = is_deep || rest;
        bool may_be_either = entry->type == UV_DIRENT_UNKNOWN || entry->type == UV_DIRENT_LINK;
        if ((!may_be_either && (entry->type == UV_DIRENT_DIR) != wants_folder) ||
            !(is_deep ? entry->name[0] != '.' : name_matches(arena, part, entry->name)))
            continue;
        const char *path = path_join(arena, folder->path, entry->name);
        if (!wants_folder)
            ARRAY_PUSH(arena, walk->matches.files, path);
        else if (entry->type == UV_DIRENT_LINK)
            ARRAY_PUSH(arena, walk->matches.dangling, path);
        else if (!walk->matches.repeated_too_often)
            enter_folder(walk, path, is_deep ? pattern : rest, &here);
    }
}

Matches glob_match(Globber *globber, const char *pattern) {
    const char *rest = pattern + strcspn(pattern, "*?[");
    while (rest > pattern && rest[-1] != '/')
        rest--;
    Walk walk = {.globber = globber, .visits.arena = globber->arena};
    walk_folder(&walk, read_folder(globber, glob_base(globber->arena, pattern)), rest, NULL);
    return walk.matches;
}
