#include "init/survey.h"

#include "base/files.h"
#include "base/path.h"
#include "base/stages.h"
#include "platform/platform.h"
#include "project/shadermake.h"

// A file counts as ShaderMake's if it reads without a mistake, and names a source that is there.
static void survey_list(ProjectSurvey *survey, const char *path, Bytes text, Map *listed) {
    Arena *arena = survey->arena;
    Diagnostics diagnostics = {.arena = arena};
    const Target *target = target_find("vulkan1.2");
    ImportedJobs jobs = shadermake_read(arena, path, text, (Strings){0}, target, &diagnostics);
    if (diagnostics.error_count)
        return;
    FOR_EACH(ImportedJob, job, jobs)
        if (!file_exists(path_join(arena, path_folder(arena, path), job->source)))
            return;
    FOR_EACH(ImportedJob, job, jobs) {
        Guess guess = {path_join(arena, path_folder(arena, path), job->source),
                       job->entry,
                       KILN_LANGUAGE_HLSL,
                       job->stage,
                       .list = path,
                       .settings = shadermake_settings(arena, job, (Settings){0}, target)};
        FOR_EACH(ShaderOption, option, job->options)
            ARRAY_PUSH(arena, guess.settings,
                       compile_setting("define", text_format(arena, "%s=%s", option->name, option->values.items[0])));
        map_entry(listed, bytes_of(guess.source))->value = survey;
        ARRAY_PUSH(arena, survey->guesses, guess);
    }
}

static void survey_glsl(ProjectSurvey *survey, const char *path, const char *text) {
    KilnStage stated = stage_from_pragma(survey->arena, text);
    Guess guess = {path, "main", KILN_LANGUAGE_GLSL, .stage = stated ? stated : stage_from_path(path)};
    if (!guess.stage && strstr(text, "local_size_"))
        guess.stage = KILN_STAGE_COMPUTE;
    guess.is_doubtful = !strstr(text, "#version") || !strstr(text, "main");
    if (guess.stage || !guess.is_doubtful)
        ARRAY_PUSH(survey->arena, survey->guesses, guess);
}

// HLSL may have GLSL's extensions. A file that is named for a stage may get its entry point from one that it includes.
static void survey_source(ProjectSurvey *survey, const char *path, const char *text) {
    bool is_named_glsl = text_equal_ignoring_case(path_extension(path), ".glsl");
    bool reads_like_glsl = strstr(text, "#version") || strstr(text, "layout(") || strstr(text, "layout (");
    if (is_named_glsl || (language_from_path(path) == KILN_LANGUAGE_GLSL && reads_like_glsl)) {
        survey_glsl(survey, path, text);
        return;
    }
    uint32_t count = survey->guesses.count;
    if (find_entry_points(survey->arena, path, text, &survey->guesses))
        survey_expand(survey, path);
    if (count == survey->guesses.count && stage_from_path(path) && strstr(text, "#include"))
        ARRAY_PUSH(survey->arena, survey->guesses,
                   (Guess){path, "main", KILN_LANGUAGE_HLSL, .stage = stage_from_path(path)});
}

// Reading a pipe may never end.
static bool read_plain_file(Arena *arena, const char *path, Bytes *text) {
    uv_stat_t status;
    return file_status(path, &status) == 0 && platform_file_kind(&status) == FILE_KIND_PLAIN &&
           !read_text_file(arena, path, text);
}

void survey_folder(ProjectSurvey *survey) {
    Arena *arena = survey->arena;
    Map listed = {.arena = arena};
    Strings paths = glob_files(&survey->globber, "**");
    FOR_EACH(const char *, path, paths)
        if (!strpbrk(*path, "\"\r\n\\") && **path != '!')
            ARRAY_PUSH(arena, survey->files, *path);
        else if (is_preprocessed_language(language_from_path(*path)))
            ARRAY_PUSH(arena, survey->unnameable, *path);
    Bytes text;
    FOR_EACH(const char *, path, survey->files)
        if (text_equal_ignoring_case(path_extension(*path), ".cfg") && read_plain_file(arena, *path, &text))
            survey_list(survey, *path, text, &listed);
    FOR_EACH(const char *, path, survey->files)
        if (is_preprocessed_language(language_from_path(*path)) && !map_get(&listed, bytes_of(*path)) &&
            read_plain_file(arena, *path, &text))
            survey_source(survey, *path, text.data);
}
