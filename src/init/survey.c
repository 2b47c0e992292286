#include "init/survey.h"

#include "base/files.h"
#include "base/path.h"
#include "base/stages.h"
#include "platform/platform.h"
#include "project/shadermake.h"

enum { MOST_BRANCHES = 64 }; // that are checked in one source, beside those that show signs of an entry point

// Engines give shaders these extensions too, but so do other programs.
typedef struct OtherExtension {
    const char *extension;
    KilnStage stage;
} OtherExtension;

static const OtherExtension other_extensions[] = {
    {".vs", KILN_STAGE_VERTEX},       {".vsh", KILN_STAGE_VERTEX},   {".fs", KILN_STAGE_FRAGMENT},
    {".fsh", KILN_STAGE_FRAGMENT},    {".ps", KILN_STAGE_FRAGMENT},  {".psh", KILN_STAGE_FRAGMENT},
    {".gs", KILN_STAGE_GEOMETRY},     {".gsh", KILN_STAGE_GEOMETRY}, {".csh", KILN_STAGE_COMPUTE},
    {".compute", KILN_STAGE_COMPUTE}, {".usf", KILN_STAGE_UNKNOWN}};

static const OtherExtension *other_extension(const char *path) {
    for (size_t i = 0; i < COUNT_OF(other_extensions); i++)
        if (text_equal_ignoring_case(path_extension(path), other_extensions[i].extension))
            return &other_extensions[i];
    return NULL;
}

static bool may_be_source(const char *path) {
    return is_preprocessed_language(language_from_path(path)) || other_extension(path);
}

bool text_has_any(Arena *arena, const char *text, const char *parts) {
    Strings list = text_split(arena, parts, " ");
    FOR_EACH(const char *, part, list)
        if (strstr(text, *part))
            return true;
    return false;
}

static bool has_hlsl_stage_signs(ProjectSurvey *survey, const char *text) {
    arena_reset(&survey->scratch);
    return text_has_any(&survey->scratch, text_lower(&survey->scratch, text), "sv_ numthreads [shader");
}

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
        add_to_set(listed, guess.source);
        ARRAY_PUSH(arena, survey->guesses, guess);
    }
}

static void survey_glsl(ProjectSurvey *survey, const char *path, const char *text) {
    KilnStage stated = stage_from_pragma(survey->arena, text);
    Guess guess = {path, "main", KILN_LANGUAGE_GLSL, .stage = stated ? stated : stage_from_path(path)};
    if (!guess.stage && other_extension(path))
        guess.stage = other_extension(path)->stage;
    if (!guess.stage && strstr(text, "local_size_"))
        guess.stage = KILN_STAGE_COMPUTE;
    guess.is_doubtful = !strstr(text, "#version") || !strstr(text, "main");
    if (guess.stage || !guess.is_doubtful)
        ARRAY_PUSH(survey->arena, survey->guesses, guess);
}

static void add_fallback(ProjectSurvey *survey, const char *path, const char *text, Strings macros, const char *error) {
    KilnStage stage = stage_from_path(path);
    if (!stage)
        stage = strstr(text, "[numthreads") ? KILN_STAGE_COMPUTE : strstr(text, "SV_Target") ? KILN_STAGE_FRAGMENT : 0;
    ARRAY_PUSH(survey->arena, survey->guesses,
               (Guess){path, "main", KILN_LANGUAGE_HLSL, stage, .branch_macros = macros, .is_fallback = true,
                       .problem = error});
}

// Entry points are looked for with no macros, and then with those of each branch that may hold a function.
static void survey_hlsl(ProjectSurvey *survey, const char *path, const char *text) {
    Arena *arena = survey->arena;
    const char *error = survey_check(survey, path, (Strings){0});
    if (!error)
        add_to_set(&survey->sound, path);
    Branches branches = find_branches(arena, text);
    Strings tried = {0};
    FOR_EACH(const Branch, branch, branches) {
        const char *code = text_from_bytes(arena, branch->text);
        bool has_signs = has_hlsl_stage_signs(survey, code);
        if (!strchr(code, '(') || (!has_signs && tried.count >= MOST_BRANCHES) ||
            !strings_add_once(arena, &tried, strings_join(arena, branch->macros, " ")))
            continue;
        uint32_t count = survey->guesses.count;
        const char *branch_error = survey_check(survey, path, branch->macros);
        if (branch_error && !error && has_signs && count == survey->guesses.count)
            add_fallback(survey, path, code, branch->macros, branch_error);
    }
    // An #if in an included file may hide the entry point too.
    if (error || (stage_from_path(path) && strstr(text, "#include")))
        add_fallback(survey, path, text, (Strings){0}, error);
}

// HLSL may have GLSL's extensions.
static void survey_source(ProjectSurvey *survey, const char *path, const char *text) {
    bool is_named_glsl = text_equal_ignoring_case(path_extension(path), ".glsl");
    bool has_version = strstr(text, "#version"), has_hlsl_signs = has_hlsl_stage_signs(survey, text);
    bool reads_like_glsl = has_version || (!has_hlsl_signs && (strstr(text, "layout(") || strstr(text, "layout (")));
    if (is_named_glsl || (language_from_path(path) == KILN_LANGUAGE_GLSL && reads_like_glsl) ||
        (other_extension(path) && has_version))
        survey_glsl(survey, path, text);
    else if (!other_extension(path) || has_hlsl_signs || strstr(text, "#include"))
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
    survey->called = survey->included = survey->sound = (Map){.arena = arena};
    Matches matches = glob_match(&survey->globber, "**");
    survey->repeated_too_often = matches.repeated_too_often;
    FOR_EACH(const char *, path, matches.files)
        if (!strpbrk(*path, "\"\r\n\\") && **path != '!')
            ARRAY_PUSH(arena, survey->files, *path);
        else if (may_be_source(*path))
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
        if (may_be_source(*path) && !map_get(&listed, bytes_of(*path)) && read_plain_file(arena, *path, &text))
            survey_source(survey, *path, text.data);
    drop_helpers(survey);
    survey_try(survey);
    if (api == API_UNKNOWN && needs_shifts(survey->remedies)) {
        choose_dxil(survey);
        survey_try(survey);
    }
    session_end(&survey->session);
    arena_free(&survey->scratch);
}
