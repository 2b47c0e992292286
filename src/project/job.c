#include "project/job.h"

#include "base/path.h"
#include "base/record.h"
#include "base/stages.h"

#include <stdlib.h>

bool job_is_among(const Job *job, Strings shaders) {
    return !shaders.count || strings_find(shaders, job->group->shader) >= 0;
}

const char *reflection_of(Arena *arena, JobFiles files) {
    if (files.reflection)
        return files.reflection;
    Buffer path = {.arena = arena};
    buffer_append_text(&path, files.module);
    buffer_append_text(&path, REFLECTION_EXTENSION);
    return path.data;
}

const char *job_name(const Job *job, OutputForm form) {
    return job->names ? job->names[form] : NULL;
}

JobFiles job_files(const Job *job) {
    return (JobFiles){job->output, job_name(job, FORM_REFLECTION), job_name(job, FORM_PDB)};
}

const char *job_option_value(const Job *job, const char *name) {
    ShaderOptions options = job->group->options;
    const ShaderOption *option = shader_option_named(options, name);
    return option ? permutation_value(options, job->permutation, (uint32_t)(option - options.items)) : "";
}

static int compare_defines(const void *a, const void *b) {
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    size_t first_size = strcspn(first, "="), second_size = strcspn(second, "=");
    int order = memcmp(first, second, MIN(first_size, second_size));
    return order ? order : (first_size > second_size) - (first_size < second_size);
}

// The loader sorts by the names alone.
const char *job_blob_key(Arena *arena, const Job *job) {
    ShaderOptions options = job->group->options;
    Strings defines = {0};
    for (uint32_t i = 0; i < options.count; i++) {
        const char *value = permutation_value(options, job->permutation, i);
        if (!is_unset(&options.items[i], value))
            strings_add_once(arena, &defines, text_format(arena, "%s=%s", options.items[i].name, value));
    }
    if (defines.count)
        qsort(defines.items, defines.count, sizeof *defines.items, compare_defines);
    return strings_join(arena, defines, " ");
}

Settings job_settings(Arena *arena, const Job *job) {
    Settings settings = {0};
    settings_append(arena, &settings, job->group->settings);
    if (job->states_stage)
        ARRAY_PUSH(arena, settings, compile_setting("stage", stage_names(job->stage)->name));
    if (!text_equal(job->entry, "main") || settings_find(settings, "entry"))
        ARRAY_PUSH(arena, settings, compile_setting("entry", job->entry));
    ShaderOptions options = job->group->options;
    for (uint32_t i = 0; i < options.count; i++)
        if (!options.items[i].is_overridden)
            define_option(arena, &settings, &options.items[i], permutation_value(options, job->permutation, i));
    return settings;
}

Hash job_hash(Arena *scratch, const Job *job) {
    Buffer record = {.arena = scratch};
    put_hash(&record, job->group->settings_hash);
    put_text(&record, job->source);
    put_text(&record, job->entry);
    put_number(&record, job->states_stage ? job->stage : KILN_STAGE_UNKNOWN);
    for (uint32_t i = 0; i < job->group->options.count; i++)
        put_text(&record, permutation_value(job->group->options, job->permutation, i));
    return hash_bytes(buffer_bytes(&record));
}

const char *job_label(Arena *arena, const Job *job) {
    Buffer label = {.arena = arena};
    buffer_format(&label, "%s (%s", job->source, job->group->target->name);
    if (job->stage)
        buffer_format(&label, ", %s", stage_names(job->stage)->name);
    if (!text_equal(job->entry, "main"))
        buffer_format(&label, " %s", job->entry);
    for (uint32_t i = 0; i < job->group->options.count; i++)
        buffer_format(&label, "%s %s=%s", i ? "" : ",", job->group->options.items[i].name,
                      permutation_value(job->group->options, job->permutation, i));
    buffer_append_char(&label, ')');
    return label.data;
}

const char *job_command(Arena *arena, const Job *job) {
    Strings words = {0};
    ARRAY_PUSH(arena, words, *job->source == '-' ? text_format(arena, "./%s", job->source) : job->source);
    Settings settings = job_settings(arena, job);
    FOR_EACH(Setting, setting, settings)
        setting_spell(arena, *setting, SYNTAX_KILN, &words);
    ARRAY_PUSH(arena, words, "-o");
    ARRAY_PUSH(arena, words, NO_FILE); // the job's own output belongs to the build
    return text_format(arena, "kiln compile %s", shell_command(arena, words));
}
