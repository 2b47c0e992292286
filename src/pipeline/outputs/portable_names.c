#include "pipeline/outputs/portable_names.h"

#include "base/path.h"

static bool is_device_name(Arena *arena, const char *name) {
    const char *stem = text_lower(arena, text_trim(arena, (Bytes){name, strcspn(name, ".")}));
    bool is_port = (text_starts_with(stem, "com") || text_starts_with(stem, "lpt")) && stem[3] >= '1' && stem[3] <= '9';
    return is_port ? !stem[4] : strlen(stem) == 3 && !strchr(stem, ' ') && text_has_word("con prn aux nul", stem);
}

// Returns NULL, or what follows the name in a message.
static const char *fault_of_name(Arena *arena, const char *name) {
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("<>:\"|?*", *at))
            return "has a character that Windows does not allow in names";
    if (name[strspn(name, ".")] && (text_ends_with(name, ".") || text_ends_with(name, " ")))
        return "ends in a dot or a space, which Windows drops";
    return is_device_name(arena, name) ? "is a name that Windows reserves for a device" : NULL;
}

// `seen` maps the key of each path so far to that path.
static bool check_path(Workspace *workspace, Map *seen, const char *path) {
    Arena *arena = seen->arena;
    KilnLocation location = {.file = MANIFEST_NAME};
    MapEntry *entry = map_entry(seen, bytes_of(path_key(arena, path)));
    const char *other = entry->value;
    entry->value = (void *)path;
    if (other && !text_equal(other, path)) {
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, location,
                 "the outputs '%s' and '%s' differ only in letter case, and so are one file on Windows", other, path);
        return false;
    }
    for (const char *rest = path + path_root_size(path); *rest; rest += *rest != 0) {
        const char *name = text_from_bytes(arena, (Bytes){rest, strcspn(rest, PATH_SEPARATORS)});
        const char *fault = fault_of_name(arena, name);
        if (fault) {
            diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, location, "cannot write '%s': '%s' %s", path, name,
                     fault);
            return false;
        }
        rest += strlen(name);
    }
    return true;
}

bool check_portable_names(Workspace *workspace) {
    if (!HAS_RESERVED_NAMES)
        return true;
    Arena arena = {0};
    Map seen = {.arena = &arena};
    bool is_sound = true;
    FOR_EACH(const Job, job, workspace->plan.jobs) {
        JobFiles files = job_files(job);
        const char *const paths[] = {job->output, files.reflection, files.pdb};
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            is_sound = is_sound && (!paths[i] || check_path(workspace, &seen, paths[i]));
    }
    FOR_EACH(Artifact *, artifact, workspace->artifacts)
        is_sound = is_sound && check_path(workspace, &seen, (*artifact)->path);
    arena_free(&arena);
    return is_sound;
}
