#include "init/survey.h"

#include "base/files.h"
#include "base/path.h"
#include "base/stages.h"
#include "platform/platform.h"
#include "project/shadermake.h"

enum { MOST_BRANCHES = 64 }; // of one source, that are checked for entry points

// A file counts as ShaderMake's if it reads without a mistake, and names a source that is there.
static void survey_list(ProjectSurvey *survey, const char *path, Bytes text, Map *listed) {
    Arena *arena = survey->arena;
    Diagnostics diagnostics = {.arena = arena};
    const Target *target = target_find(survey->has_chosen_dxil ? "dxil" : "vulkan1.2");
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

// Entry points are looked for with no macros, and then with those of each branch that may hold a function.
static void survey_hlsl(ProjectSurvey *survey, const char *path, const char *text) {
    uint32_t count = survey->guesses.count;
    bool has_errors = !survey_check(survey, path, (Strings){0});
    Branches branches = find_branches(survey->arena, text);
    Strings tried = {0};
    FOR_EACH(const Branch, branch, branches)
        if (tried.count < MOST_BRANCHES && memchr(branch->text.data, '(', branch->text.size) &&
            strings_add_once(survey->arena, &tried, strings_join(survey->arena, branch->macros, " ")))
            survey_check(survey, path, branch->macros);
    // An error may have hidden the entry point, and so may an #if in an included file.
    KilnStage stage = stage_from_path(path);
    if (has_errors && !stage)
        stage = strstr(text, "[numthreads") ? KILN_STAGE_COMPUTE : strstr(text, "SV_Target") ? KILN_STAGE_FRAGMENT : 0;
    if (count == survey->guesses.count && stage && (has_errors || strstr(text, "#include")))
        ARRAY_PUSH(survey->arena, survey->guesses, (Guess){path, "main", KILN_LANGUAGE_HLSL, .stage = stage});
}

// HLSL may have GLSL's extensions.
static void survey_source(ProjectSurvey *survey, const char *path, const char *text) {
    bool is_named_glsl = text_equal_ignoring_case(path_extension(path), ".glsl");
    bool reads_like_glsl = strstr(text, "#version") || strstr(text, "layout(") || strstr(text, "layout (");
    if (is_named_glsl || (language_from_path(path) == KILN_LANGUAGE_GLSL && reads_like_glsl))
        survey_glsl(survey, path, text);
    else
        survey_hlsl(survey, path, text);
}

// Reading a pipe may never end.
bool read_plain_file(Arena *arena, const char *path, Bytes *text) {
    uv_stat_t status;
    return file_status(path, &status) == 0 && platform_file_kind(&status) == FILE_KIND_PLAIN &&
           !read_text_file(arena, path, text);
}

static void choose_dxil(ProjectSurvey *survey) {
    ARRAY_PUSH(survey->arena, survey->given, compile_setting("target", "dxil"));
    survey->has_chosen_dxil = true;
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
    GraphicsApi api = settings_find(survey->given, "target") ? API_VULKAN : survey_api(survey);
    if (api == API_DIRECT3D)
        choose_dxil(survey);
    session_start(&survey->session, disk_reader());
    Bytes text;
    FOR_EACH(const char *, path, survey->files)
        if (text_equal_ignoring_case(path_extension(*path), ".cfg") && read_plain_file(arena, *path, &text))
            survey_list(survey, *path, text, &listed);
    FOR_EACH(const char *, path, survey->files)
        if (is_preprocessed_language(language_from_path(*path)) && !map_get(&listed, bytes_of(*path)) &&
            read_plain_file(arena, *path, &text))
            survey_source(survey, *path, text.data);
    survey_try(survey);
    if (api == API_UNKNOWN && needs_shifts(survey->remedies)) {
        choose_dxil(survey);
        survey_try(survey);
    }
    session_end(&survey->session);
    arena_free(&survey->scratch);
}
