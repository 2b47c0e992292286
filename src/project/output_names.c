#include "project/output_names.h"

#include "base/path.h"
#include "base/stages.h"
#include "base/state_folder.h"
#include "project/name_templates.h"
#include "project/output_collisions.h"

enum { FILE_NAME_LIMIT = 250 }; // file systems take 255, and a reflection adds ".json"

typedef struct Namer {
    Arena *arena;
    Arena scratch; // for the job at hand
    Diagnostics *diagnostics;
    Job *job;
} Namer;

#define MISTAKE(diagnostics, entry, ...) diagnose(diagnostics, KILN_SEVERITY_ERROR, (entry)->location, __VA_ARGS__)

static const char *without_dot(const char *extension) {
    return extension + (*extension == '.');
}

// As in the usual outputs, no part of it can lead out of the output folder.
static const char *folder_of(Arena *arena, const Job *job) {
    char *name = text_copy(arena, job->name + path_is_absolute(job->name));
    for (char *dots = name; (dots = strstr(dots, "../"));)
        dots[0] = dots[1] = '_';
    return path_folder(arena, name);
}

// An imported job's name has the suffix of -s after the source's stem. ShaderMake puts the entry point between them.
static const char *shadermake_name(Arena *arena, const Job *job) {
    Job below = *job;
    while (text_starts_with(below.name, "../"))
        below.name += strlen("../");
    const char *stem = path_without_extension(arena, path_name(job->source)),
               *named = path_without_extension(arena, path_name(job->name));
    bool is_main = text_equal(job->entry, "main");
    return text_format(arena, "%s/%s%s%s%s", folder_of(arena, &below), stem, is_main ? "" : "_",
                       is_main ? "" : job->entry, text_starts_with(named, stem) ? named + strlen(stem) : "");
}

static const char *output_below_folder(const Job *job) {
    const char *folder = job->group->output_folder;
    return text_equal(folder, ".") ? job->output : job->output + strlen(folder) + !text_ends_with(folder, "/");
}

static const char *look_up(void *context, const char *name) {
    Namer *namer = context;
    Arena *arena = &namer->scratch;
    const Job *job = namer->job;
    const Target *target = job->group->target;
    const char *file = path_name(job->source), *options = job->usual_output + job->options_at;
    switch (strings_find(placeholder_names(), name)) {
    case PLACEHOLDER_FILE: return file;
    case PLACEHOLDER_STEM: return path_without_extension(arena, file);
    case PLACEHOLDER_BASE: return text_from_bytes(arena, (Bytes){file, strcspn(file + 1, ".") + 1});
    case PLACEHOLDER_EXTENSION: return without_dot(path_extension(file));
    case PLACEHOLDER_FOLDER: return folder_of(arena, job);
    case PLACEHOLDER_SHADER: return job->group->shader;
    case PLACEHOLDER_TARGET: return target->name;
    case PLACEHOLDER_TARGET_EXTENSION: return without_dot(target->extension);
    case PLACEHOLDER_STAGE: return job->stage ? stage_names(job->stage)->name : "";
    case PLACEHOLDER_STAGE_EXTENSION: return job->stage ? stage_names(job->stage)->extension : "";
    case PLACEHOLDER_PROFILE_STAGE: return job->stage ? stage_names(job->stage)->profile : "";
    case PLACEHOLDER_ENTRY: return job->entry;
    case PLACEHOLDER_OPTIONS:
        return text_from_bytes(arena, (Bytes){options, strlen(options) - strlen(target->extension)});
    case PLACEHOLDER_SHADERMAKE: return path_tidy(arena, shadermake_name(arena, job));
    case PLACEHOLDER_OUTPUT: return output_below_folder(job);
    case PLACEHOLDER_OUTPUT_FILE: return path_name(job->output);
    case PLACEHOLDER_OUTPUT_STEM: return path_without_extension(arena, path_name(job->output));
    default: return job_option_value(job, name);
    }
}

static const char *path_flaw(Arena *arena, const char *path) {
    if (!*path || text_ends_with(path, "/") || text_ends_with(path, "\\") || text_equal(path_name(path), "."))
        return "has no file's name; end it in one, such as {file}.spv";
    const char *tidy = path_tidy(arena, path), *parts = text_format(arena, "/%s/", text_lower(arena, tidy));
    if (path_is_absolute(tidy) || strstr(parts, "/../"))
        return "is not below the output folder; set 'output' to write elsewhere";
    for (const char *part = parts + 1; *part; part += strcspn(part, "/") + 1)
        if (strcspn(part, "/") > FILE_NAME_LIMIT)
            return text_format(arena, "has a name of more than the limit of %d bytes", FILE_NAME_LIMIT);
    return strstr(parts, "/" STATE_FOLDER "/") ? "is among Kiln's own files" : NULL;
}

// This and the next two return NULL after an error.
static const char *expand_entry(Namer *namer, const ManifestEntry *entry) {
    const char *text = template_expand(&namer->scratch, entry->value, look_up, namer);
    if (!text)
        MISTAKE(namer->diagnostics, entry, "for '%s' this gives more than the limit of %d bytes", namer->job->source,
                TEMPLATE_SIZE_LIMIT);
    return text;
}

static const char *expand_path(Namer *namer, const ManifestEntry *entry) {
    Arena *scratch = &namer->scratch;
    const char *path = expand_entry(namer, entry);
    if (!path)
        return NULL;
    const char *flaw = path_flaw(scratch, path);
    if (flaw) {
        MISTAKE(namer->diagnostics, entry, "for %s this gives '%s', which %s", job_label(scratch, namer->job), path,
                flaw);
        return NULL;
    }
    return text_copy(namer->arena, path_join(scratch, namer->job->group->output_folder, path_tidy(scratch, path)));
}

static const char *expand_symbol(Namer *namer) {
    const ManifestEntry *entry = namer->job->group->shipping.forms.entries[FORM_SYMBOL];
    const char *name = entry ? expand_entry(namer, entry) : path_name(namer->job->output);
    return name ? c_symbol_of(namer->arena, name) : NULL;
}

static bool name_job(Namer *namer, Job *job) {
    const ManifestEntry *const *entries = job->group->shipping.forms.entries;
    const char **names = NEW_ARRAY(namer->arena, const char *, FORM_SYMBOL + 1);
    arena_reset(&namer->scratch);
    namer->job = job;
    job->names = names;
    for (OutputForm form = 0; form < FORM_SYMBOL; form++) {
        if (entries[form] && !(names[form] = expand_path(namer, entries[form])))
            return false;
        job->output = names[FORM_MODULE] ? names[FORM_MODULE] : job->output;
    }
    names[FORM_SYMBOL] = names[FORM_ARRAY] ? expand_symbol(namer) : NULL;
    return true;
}

// A template may serve shaders that lack its options, so a name is a mistake only if nothing in the project has it.
static Strings known_names(Arena *arena, const Project *project, JobList jobs) {
    Strings names = {0};
    strings_append(arena, &names, placeholder_names());
    FOR_EACH(Section *, section, project->manifest.sections)
        FOR_EACH(const ManifestEntry, entry, (*section)->entries)
            if (entry->kind == ENTRY_OPTION)
                ARRAY_PUSH(arena, names, entry->name);
    Map seen = {.arena = arena};
    FOR_EACH(const Job, job, jobs) {
        for (uint32_t i = 0; job->group->is_imported && i < job->group->options.count; i++) {
            MapEntry *entry = map_entry_in_place(&seen, bytes_of(job->group->options.items[i].name));
            if (!entry->value)
                ARRAY_PUSH(arena, names, entry->key);
            entry->value = arena;
        }
    }
    return names;
}

static void check_names(Arena *arena, const ManifestEntry *entry, Strings known, Diagnostics *diagnostics) {
    Strings used = {0};
    template_read(arena, entry->value, &used);
    FOR_EACH(const char *, name, used) {
        const char *nearest = strings_find(known, *name) < 0 ? strings_nearest(known, *name) : NULL;
        if (nearest)
            MISTAKE(diagnostics, entry, "'%s' is no placeholder or option; did you mean '%s'?", *name, nearest);
        else if (strings_find(known, *name) < 0)
            MISTAKE(diagnostics, entry, "'%s' is no option, nor one of the placeholders %s", *name,
                    strings_join(arena, placeholder_names(), ", "));
    }
}

static void check_templates(Arena *arena, const Project *project, JobList jobs, Diagnostics *diagnostics) {
    Strings known = known_names(arena, project, jobs);
    Map checked = {.arena = arena};
    FOR_EACH(const Job, job, jobs) {
        for (OutputForm form = 0; form <= FORM_SYMBOL; form++) {
            const ManifestEntry *entry = job->group->shipping.forms.entries[form];
            MapEntry *seen = entry ? map_entry(&checked, BYTES_OF(entry)) : NULL;
            if (seen && !seen->value)
                check_names(arena, seen->value = (void *)entry, known, diagnostics);
        }
    }
}

void name_outputs(Arena *arena, const Project *project, JobList jobs, Diagnostics *diagnostics) {
    if (diagnostics->error_count || !manifest_has_entry(&project->manifest, ENTRY_OUTPUT_FORM))
        return;
    Namer namer = {.arena = arena, .diagnostics = diagnostics};
    check_templates(&namer.scratch, project, jobs, diagnostics);
    FOR_EACH(Job, job, jobs)
        if (diagnostics->error_count || (has_output_forms(&job->group->shipping.forms) && !name_job(&namer, job)))
            break;
    arena_free(&namer.scratch);
    if (!diagnostics->error_count)
        check_output_collisions(project, jobs, diagnostics);
}
