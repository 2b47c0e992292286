#include "preprocess/includes.h"

#include "base/path.h"
#include "preprocess/built_in_headers.h"
#include "preprocess/cache_entries.h"

#include <stdlib.h>

// `tag` keeps the kinds of key apart.
static MapEntry *seen_entry(IncludeResolver *resolver, char tag, Bytes key) {
    char small[512];
    char *tagged = key.size < sizeof small ? small : arena_allocate_raw(resolver->arena, key.size + 1);
    tagged[0] = tag;
    memcpy(tagged + 1, key.data, key.size);
    resolver->seen.arena = resolver->arena;
    return map_entry(&resolver->seen, (Bytes){tagged, key.size + 1});
}

static bool is_new(IncludeResolver *resolver, char tag, Bytes key) {
    MapEntry *entry = seen_entry(resolver, tag, key);
    bool was_absent = !entry->value;
    entry->value = resolver;
    return was_absent;
}

static bool is_absolute(const char *path) {
    return path_is_absolute(path) || (path[0] && path[1] == ':' && path[2] == '/');
}

static Bytes folder_of(const char *path) {
    return (Bytes){path, (size_t)(path_name(path) - path)};
}

static Bytes first_part(const char *path) {
    return (Bytes){path, strcspn(path, PATH_SEPARATORS)};
}

static void add_query(IncludeResolver *resolver, const char *query) {
    if (is_new(resolver, 'q', bytes_of(query)))
        ARRAY_PUSH(resolver->arena, resolver->inputs.queries, query);
}

static uint32_t ask(IncludeResolver *resolver, const char *query, uint32_t usual) {
    add_query(resolver, query);
    return source_cache_ask(resolver->cache, query, usual);
}

PathType resolver_path_type(IncludeResolver *resolver, const char *path) {
    return ask(resolver, query_type(resolver->arena, path), PATH_FOLDER);
}

// Drops the last part, unless a link or a missing folder makes "part/.." mean something else.
static bool leave_folder(IncludeResolver *resolver, Buffer *path) {
    size_t start = folder_of(buffer_text(path)).size;
    if (start == path->size || path_is_top(path->data) || text_equal(path->data + start, "..") ||
        resolver_path_type(resolver, path->data) != PATH_FOLDER)
        return false;
    path->size = start > 1 ? start - 1 : start;
    path->data[path->size] = 0;
    return true;
}

static void append_parts(IncludeResolver *resolver, Buffer *path, Bytes parts) {
    for (size_t start = 0; start < parts.size;) {
        Bytes part = {parts.data + start, MIN(first_part(parts.data + start).size, parts.size - start)};
        start += part.size + 1;
        if (!part.size || bytes_equal(part, bytes_of(".")) ||
            (bytes_equal(part, bytes_of("..")) && leave_folder(resolver, path)))
            continue;
        if (path->size && path->data[path->size - 1] != '/')
            buffer_append_char(path, '/');
        buffer_append(path, part.data, part.size);
    }
}

static const char *join(IncludeResolver *resolver, Bytes folder, const char *name) {
    Buffer path = {.arena = resolver->arena};
    const char *start = folder.size ? folder.data : name;
    if (is_path_separator(*start)) // append_parts takes a server and its share for folders
        buffer_append(&path, "//", path_root_size(start) > 1 ? 2 : 1);
    append_parts(resolver, &path, folder);
    append_parts(resolver, &path, bytes_of(name));
    return path.size ? path.data : ".";
}

const char *resolver_join(IncludeResolver *resolver, const char *folder, const char *name) {
    return join(resolver, bytes_of(is_absolute(name) ? "" : folder), name);
}

// A file that is not text is an input too: the job is stale once it changes.
static InputFile *add_file(IncludeResolver *resolver, const char *path, CachedFile cached) {
    InputFile *file = NEW(resolver->arena, InputFile);
    *file = (InputFile){.path = path,
                        .hash = cached.hash,
                        .text = cached.content ? cached.content->text : bytes_of(""),
                        .index = resolver->inputs.files.count,
                        .content = cached.content};
    ARRAY_PUSH(resolver->arena, resolver->inputs.files, file);
    return file;
}

// NULL, with no error, if nothing is there.
static InputFile *record(IncludeResolver *resolver, const char *key, const char *path, CachedFile cached) {
    InputFile *file = NULL;
    if (cached.was_read) {
        MapEntry *entry = seen_entry(resolver, 'f', bytes_of(key));
        file = entry->value = entry->value ? entry->value : add_file(resolver, path, cached);
    } else if (is_new(resolver, 'm', bytes_of(key))) {
        ARRAY_PUSH(resolver->arena, resolver->inputs.missing, path);
    }
    if (cached.status == READ_FAILED)
        resolver->error = text_format(resolver->arena, "cannot read '%s': %s", path, cached.error);
    return cached.status == READ_DONE ? file : NULL;
}

const InputFile *resolver_try(IncludeResolver *resolver, const char *path) {
    const InputFile *known = seen_entry(resolver, 'f', bytes_of(path))->value;
    return known && known->content ? known : record(resolver, path, path, source_cache_read(resolver->cache, path));
}

void resolver_add_unread(IncludeResolver *resolver, const char *path) {
    if (!seen_entry(resolver, 'f', bytes_of(path))->value && is_new(resolver, 'm', bytes_of(path)))
        add_file(resolver, path, (CachedFile){0});
}

Strings resolver_list(IncludeResolver *resolver, const char *folder) {
    add_query(resolver, query_names(resolver->arena, folder));
    Strings names;
    const char *error = source_cache_list(resolver->cache, folder, &names);
    if (error)
        resolver->error = text_format(resolver->arena, "cannot list the folder '%s': %s", folder, error);
    return names;
}

const InputFile *resolver_open(IncludeResolver *resolver, const char *path, Bytes content) {
    resolver->error = NULL;
    path = text_copy(resolver->arena, path);
    CachedFile cached =
        content.data ? source_cache_adopt(resolver->cache, path, content) : source_cache_read(resolver->cache, path);
    InputFile *file = record(resolver, join(resolver, bytes_of(""), path), path, cached);
    if (cached.was_read)
        resolver->inputs.files.items[0]->in_memory = content.data != NULL;
    if (!file && !resolver->error)
        resolver->error = text_format(resolver->arena, "cannot read '%s': there is no such file", path);
    return file;
}

typedef ARRAY(Bytes) Folders;

static void add_folder(Arena *arena, Folders *folders, Bytes folder) {
    FOR_EACH(Bytes, other, *folders)
        if (bytes_equal(*other, folder))
            return;
    ARRAY_PUSH(arena, *folders, folder);
}

// For a name in quotes glslc starts beside the file that has the #include; DXC goes on beside each file that led there.
static Folders search_order(IncludeResolver *resolver, const char *name, bool angled, const InputFile *const *stack,
                            uint32_t depth) {
    Folders folders = {0};
    if (is_absolute(name)) {
        add_folder(resolver->arena, &folders, bytes_of(""));
        return folders;
    }
    bool searches_chain =
        resolver->dialect == DIALECT_HLSL ? !resolver->searches_as_glslc : resolver->searches_as_glslang;
    uint32_t includers = angled ? 0 : searches_chain ? depth : MIN(depth, 1u);
    for (uint32_t i = 1; i <= includers; i++)
        add_folder(resolver->arena, &folders, folder_of(stack[depth - i]->path));
    FOR_EACH(const char *, folder, resolver->folders)
        add_folder(resolver->arena, &folders, bytes_of(*folder));
    return folders;
}

static void match_ignoring_case(IncludeResolver *resolver, const char *folder, const char *name, Strings *matches) {
    name += strspn(name, "/");
    if (!*name) {
        if (source_cache_read(resolver->cache, folder).status != READ_MISSING)
            ARRAY_PUSH(resolver->arena, *matches, folder);
        else
            resolver_try(resolver, folder);
        return;
    }
    const char *part = text_from_bytes(resolver->arena, first_part(name)), *rest = name + strlen(part);
    if (text_equal(part, ".") || text_equal(part, "..")) {
        match_ignoring_case(resolver, join(resolver, bytes_of(folder), part), rest, matches);
        return;
    }
    resolver_list(resolver, folder);
    Strings names = source_cache_spellings(resolver->cache, folder, text_lower(resolver->arena, part));
    FOR_EACH(const char *, candidate, names)
        match_ignoring_case(resolver, join(resolver, bytes_of(folder), *candidate), rest, matches);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const InputFile *try_other_cases(IncludeResolver *resolver, Bytes folder, const char *name) {
    Strings matches = {0};
    const char *root = text_from_bytes(resolver->arena, (Bytes){name, path_root_size(name)});
    match_ignoring_case(resolver, join(resolver, folder, root), name + strlen(root), &matches);
    if (resolver->error)
        return NULL;
    if (matches.count <= 1)
        return matches.count ? resolver_try(resolver, matches.items[0]) : NULL;
    FOR_EACH(const char *, match, matches)
        resolver_try(resolver, *match);
    qsort(matches.items, matches.count, sizeof *matches.items, compare_paths);
    Buffer message = {.arena = resolver->arena};
    buffer_format(&message, "no file is called '%s', and several differ from it only in letter case", name);
    for (uint32_t i = 0; i < matches.count; i++)
        buffer_format(&message, "%s '%s'", i ? "," : ":", matches.items[i]);
    resolver->error = message.data;
    return NULL;
}

// A built-in header is part of the compiler, and so not among the inputs.
static const InputFile *try_built_in(IncludeResolver *resolver, const char *name) {
    const char *text = built_in_header(name);
    if (!text)
        return NULL;
    const char *path = text_format(resolver->arena, "<built-in>/%s", name);
    CachedFile cached = source_cache_adopt(resolver->cache, path, bytes_of(text));
    InputFile file = {.path = path,
                      .hash = cached.hash,
                      .text = cached.content->text,
                      .is_built_in = true,
                      .content = cached.content};
    return arena_copy(resolver->arena, &file, sizeof file);
}

static const char *not_found_message(IncludeResolver *resolver, const char *name, Folders folders) {
    Buffer message = {.arena = resolver->arena};
    buffer_format(&message, "'%s' file not found", name);
    if (!folders.count)
        buffer_append_text(&message, "; a name in <> is looked for only in the include folders, and there are none");
    for (uint32_t i = 0; i < folders.count && !is_absolute(name); i++)
        buffer_format(&message, "%s '%s'", i ? "," : "; looked in", join(resolver, folders.items[i], "."));
    return message.data;
}

const InputFile *resolver_find(IncludeResolver *resolver, const char *name, bool angled, const InputFile *const *stack,
                               uint32_t depth) {
    char *path = text_copy(resolver->arena, name);
    for (char *backslash = path; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    Folders folders = search_order(resolver, path, angled, stack, depth);
    const InputFile *file = NULL;
    resolver->error = NULL;
    for (uint32_t i = 0; i < folders.count && !file && !resolver->error; i++)
        file = resolver_try(resolver, join(resolver, folders.items[i], path));
    for (uint32_t i = 0; i < folders.count && !file && !resolver->error; i++)
        file = try_other_cases(resolver, folders.items[i], path);
    if (!file && !resolver->error && angled && resolver->dialect == DIALECT_HLSL)
        file = try_built_in(resolver, path);
    if (!file && !resolver->error)
        resolver->error = not_found_message(resolver, path, folders);
    return file;
}

static bool lead_to_one(IncludeResolver *resolver, const char *a, const char *b) {
    return text_equal(a, b) || ask(resolver, query_same_file(resolver->arena, a, b), false);
}

// An include is looked for beside the link, and not beside its target.
bool resolver_are_one_file(IncludeResolver *resolver, const InputFile *a, const InputFile *b) {
    if (a == b || !hash_equal(a->hash, b->hash))
        return a == b;
    Arena *arena = resolver->arena;
    return lead_to_one(resolver, a->path, b->path) &&
           (!strstr(a->text.data, "include") ||
            lead_to_one(resolver, path_folder(arena, a->path), path_folder(arena, b->path)));
}

static const char *too_deep_message(IncludeResolver *resolver, const InputFile *const *stack, uint32_t depth) {
    for (uint32_t last = 1; last < depth; last++)
        for (uint32_t first = 0; first < last; first++) {
            if (!resolver_are_one_file(resolver, stack[first], stack[last]) ||
                !resolver_are_one_file(resolver, stack[first], stack[depth - 1]))
                continue;
            Buffer message = {.arena = resolver->arena};
            while (first > 0 && resolver_are_one_file(resolver, stack[first - 1], stack[last - 1]))
                first--, last--;
            for (uint32_t i = first; i <= last; i++)
                buffer_format(&message, "%s%s", i == first ? "include cycle: " : " -> ", stack[i]->path);
            buffer_append_text(&message, "; give these files include guards");
            return message.data;
        }
    return text_format(resolver->arena, "this is past the limit of %d includes within each other", INCLUDE_DEPTH_LIMIT);
}

const InputFile *resolver_include(IncludeResolver *resolver, const char *name, bool angled,
                                  const InputFile *const *stack, uint32_t depth) {
    if (depth > INCLUDE_DEPTH_LIMIT) {
        resolver->error = too_deep_message(resolver, stack, depth);
        return NULL;
    }
    const InputFile *file = resolver_find(resolver, name, angled, stack, depth);
    if (!file || file->is_built_in || stack[depth - 1]->is_built_in)
        return file;
    IncludeEdge edge = {stack[depth - 1]->index, file->index};
    if (is_new(resolver, 'e', BYTES_OF(edge)))
        ARRAY_PUSH(resolver->arena, resolver->inputs.edges, edge);
    return file;
}
