#include "project/output_folders.h"

#include "base/files.h"
#include "base/path.h"
#include "base/stages.h"
#include "project/claims_file.h"
#include "project/own_targets.h"

#include <inttypes.h>

const char *header_name(Arena *arena, const char *shader) {
    return text_format(arena, HEADER_FOLDER "/%s.h", shader);
}

const char *bundle_name(Arena *arena, const char *bundle) {
    return text_format(arena, "%s" BUNDLE_EXTENSION, bundle);
}

const char *place_of(RealPaths *paths, const char *output) {
    Arena *arena = paths->known.arena;
    return path_join(arena, real_path(paths, path_folder(arena, output)), path_name(output));
}

Strings recorded_output_folders(Arena *arena, const Project *project) {
    Strings folders = {0};
    ARRAY_PUSH(arena, folders, project->built_in_output);
    Bytes text = bytes_of("");
    file_read(arena, FOLDER_LIST_FILE, SIZE_MAX / 2, &text);
    Strings lines = text_lines(arena, text.data);
    FOR_EACH(const char *, line, lines)
        if (**line && !text_equal(*line, FOLDER_LIST_FIRST_LINE))
            ARRAY_PUSH(arena, folders, *line);
    return folders;
}

const char *side_claims_path(RealPaths *paths, const char *folder) {
    Arena *arena = paths->known.arena;
    const char *project = path_relative(arena, real_path(paths, folder), real_path(paths, "."));
    return path_join(arena, folder, text_format(arena, CLAIMS_FILE "-%016" PRIx64, hash_for_table(bytes_of(project))));
}

bool is_kilns_reflection(Bytes text) {
    return text_starts_with(text.data, "{\n  \"version\": ");
}

static Strings named_folders(Arena *arena, const Project *project) {
    Strings folders = recorded_output_folders(arena, project);
    FOR_EACH(Section *, section, project->manifest.sections)
        FOR_EACH(const ManifestEntry, entry, (*section)->entries)
            if (entry->kind == ENTRY_OUTPUT)
                ARRAY_PUSH(arena, folders, path_tidy(arena, entry->value));
    return folders;
}

Strings mixed_output_folders(Arena *arena, const Project *project) {
    Strings named = named_folders(arena, project), mixed = {0};
    FOR_EACH(const char *, folder, named)
        if (!text_equal(*folder, project->built_in_output) &&
            !file_exists(path_join(arena, *folder, MADE_FOLDER_STAMP)))
            ARRAY_PUSH(arena, mixed, *folder);
    return mixed;
}

OutputFilter output_filter_create(Arena *arena, const Project *project) {
    return (OutputFilter){project, real_paths_create(arena),
                          .has_templates = manifest_has_entry(&project->manifest, ENTRY_OUTPUT_FORM)};
}

static void list_folders(OutputFilter *filter) {
    if (filter->folders.count)
        return;
    Arena *arena = filter->paths.known.arena;
    Strings folders = named_folders(arena, filter->project);
    ARRAY_PUSH(arena, folders, filter->project->output);
    FOR_EACH(const char *, folder, folders)
        ARRAY_PUSH(arena, filter->folders, real_path(&filter->paths, *folder));
}

static bool is_own_folder(OutputFilter *filter, const char *folder) {
    list_folders(filter);
    return strings_find(filter->folders, real_path(&filter->paths, folder)) >= 0 ||
           file_exists(side_claims_path(&filter->paths, folder));
}

static bool has_shader(const Project *project, const char *name) {
    FOR_EACH(Section *, section, project->manifest.sections)
        if ((*section)->kind == SECTION_SHADER && text_equal((*section)->name, name))
            return true;
    return false;
}

// Whether the path is OUTPUT/TARGET/SHADER/…. The outputs of a shader that is gone are known by their reflections.
static bool has_modules_place(OutputFilter *filter, const char *module) {
    Arena *arena = filter->paths.known.arena;
    for (const char *folder = path_folder(arena, module); strchr(folder + 1, '/');) {
        const char *shader = path_name(folder);
        folder = path_folder(arena, folder);
        const Target *target = manifest_target(&filter->project->manifest, path_name(folder));
        if (target && text_ends_with(module, target->extension) && is_own_folder(filter, path_folder(arena, folder)) &&
            (has_shader(filter->project, shader) ||
             file_passes(text_format(arena, "%s.json", module), is_kilns_reflection)))
            return true;
    }
    return false;
}

static const char *module_of(Arena *arena, const char *path) {
    return text_ends_with(path, ".json") ? path_without_extension(arena, path) : path;
}

static void add_claims(OutputFilter *filter, const char *folder, const char *path) {
    Arena *arena = filter->claimed.arena;
    OutputClaims claims = claims_load(arena, path);
    if (!claims.is_valid || !text_equal(real_path(&filter->paths, path_join(arena, folder, claims.project)),
                                        real_path(&filter->paths, ".")))
        return;
    Strings paths = claimed_paths(arena, &claims);
    FOR_EACH(const char *, claimed, paths)
        map_entry_in_place(&filter->claimed, bytes_of(place_of(&filter->paths, *claimed)))->value = filter;
}

// A template can give any name, so only the claims tell. They are read only for a path within an output folder.
static bool is_claimed(OutputFilter *filter, const char *path) {
    const char *place = place_of(&filter->paths, path);
    bool is_inside = false;
    list_folders(filter);
    FOR_EACH(const char *, folder, filter->folders)
        is_inside |= path_below(*folder, place) != NULL;
    if (is_inside && !filter->claimed.arena) {
        Arena *arena = filter->claimed.arena = filter->paths.known.arena;
        FOR_EACH(const char *, folder, filter->folders) {
            add_claims(filter, *folder, path_join(arena, *folder, CLAIMS_FILE));
            add_claims(filter, *folder, side_claims_path(&filter->paths, *folder));
        }
    }
    return is_inside && map_get(&filter->claimed, bytes_of(place));
}

bool is_job_output(OutputFilter *filter, const char *path) {
    Arena *arena = filter->paths.known.arena;
    KilnLanguage language = language_from_path(path);
    // Most sources have these extensions, which none of Kiln's targets has.
    if ((language == KILN_LANGUAGE_HLSL || language == KILN_LANGUAGE_GLSL) &&
        !filter->project->manifest.own_targets.count)
        return filter->has_templates && is_claimed(filter, path);
    return has_modules_place(filter, module_of(arena, path)) ||
           has_modules_place(filter, module_of(arena, real_path(&filter->paths, path))) || is_claimed(filter, path);
}

bool is_other_output(OutputFilter *filter, const char *path) {
    Arena *arena = filter->paths.known.arena;
    const char *name = path_name(path);
    if (text_ends_with(name, BUNDLE_EXTENSION)) // `kiln pack` may have put it anywhere
        return true;
    if (text_ends_with(name, ".c") || text_ends_with(name, ".cpp"))
        return file_starts_with(path, bytes_of(BUNDLE_SOURCE_START));
    if (text_ends_with(name, ".json") && file_starts_with(path, bytes_of(TRACE_START)))
        return true;
    if (text_ends_with(name, ".html"))
        return file_starts_with(path, bytes_of(REPORT_START));
    if (text_equal(name, NINJA_FILE) || text_equal(name, USUAL_TRACE_FILE))
        return is_own_folder(filter, path_folder(arena, path));
    if (!text_ends_with(name, ".h"))
        return false;
    const char *folder = path_folder(arena, path);
    return text_equal(path_name(folder), HEADER_FOLDER) &&
           has_shader(filter->project, path_without_extension(arena, name)) &&
           is_own_folder(filter, path_folder(arena, folder));
}
