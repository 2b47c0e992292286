// Compiles each guess. While it fails, an include folder or a remedy that its error points to is added. What one shader
// needs, the whole project gets, but for the shaders that then fail.
#include "base/path.h"
#include "base/stages.h"
#include "init/survey.h"

typedef struct Remedy {
    const char *key, *value;
    const char *otherwise; // undoes it; NULL if it cannot do harm
    const char *symptoms;  // parts of error messages, with | between
} Remedy;

enum { REMEDY_SHIFT = 3 };

static const Remedy remedies[] = {
    {"target", "vulkan1.3", "vulkan1.2", "Vulkan 1.3|targeted SPIR-V version|SPIR-V version 1.6|LocalSizeId"},
    {"hlsl_version", "2018", "2021", "in HLSL 2021"},
    {"16bit_types", "on", "off", "16-bit types|float16_t|int16_t"},
    [REMEDY_SHIFT] = {"shift", "t 1000 all, u 2000 all, s 3000 all", NULL, "both land on binding"},
    {"checked_bindings", "off", NULL, "both land on binding"},
    {"layout", "dx", "default", "packoffset|layout rules"},
    {"beyond_dxc", "on", NULL, ""},
    {"define", "SPIRV, TARGET_VULKAN", NULL, ""}, // as ShaderMake's users call them
    {"auto_bind_uniforms", "on", NULL, "requires layout(binding|require layout(binding"},
    {"auto_map_locations", "on", NULL, "requires location"},
};

typedef struct Failure {
    const char *text; // NULL if there was none
    const char *message, *missing_include;
    Strings macros; // of the #if branch that hides what the message names
} Failure;

void append_remedies(Buffer *text, Remedies from, Remedies to) {
    for (uint32_t i = 0; i < COUNT_OF(remedies); i++) {
        const char *value = to >> i & 1 ? remedies[i].value : remedies[i].otherwise;
        if ((from ^ to) >> i & 1 && value)
            buffer_format(text, "%s = %s\n", i ? remedies[i].key : "targets", value);
    }
}

static Settings settings_for(ProjectSurvey *survey, const Guess *guess, Remedies chosen) {
    Arena *arena = &survey->scratch;
    Settings settings = {0};
    settings_append(arena, &settings, guess->settings);
    ARRAY_PUSH(arena, settings, compile_setting("language", guess->language == KILN_LANGUAGE_GLSL ? "glsl" : "hlsl"));
    ARRAY_PUSH(arena, settings, compile_setting("stage", stage_names(guess->stage)->name));
    ARRAY_PUSH(arena, settings, compile_setting("entry", guess->entry ? guess->entry : "main"));
    if (!guess->entry) // a function's file must be the real one
        ARRAY_PUSH(arena, settings, compile_setting("ignore_line_directives", "on"));
    FOR_EACH(const char *, macro, guess->macros)
        ARRAY_PUSH(arena, settings, compile_setting("define", *macro));
    FOR_EACH(const char *, folder, survey->include_folders)
        ARRAY_PUSH(arena, settings, compile_setting("include", *folder));
    for (uint32_t i = 0; i < COUNT_OF(remedies); i++) {
        Strings values = text_split(arena, chosen >> i & 1 ? remedies[i].value : "", ",");
        FOR_EACH(const char *, value, values)
            ARRAY_PUSH(arena, settings, compile_setting(remedies[i].key, *value));
    }
    settings_append(arena, &settings, survey->given);
    return settings;
}

static Strings hiding_macros(ProjectSurvey *survey, const char *message, const Inputs *inputs) {
    Arena *arena = &survey->scratch;
    Strings quoted = text_split(arena, strchr(message, '\'') ? strchr(message, '\'') : "", "'");
    for (uint32_t i = 0; quoted.count && i < inputs->files.count; i++) {
        const char *text = inputs->files.items[i]->text.data;
        Branches branches = find_branches(arena, text && text_has_word(text, quoted.items[0]) ? text : "");
        FOR_EACH(const Branch, branch, branches)
            if (text_has_word(text_from_bytes(arena, branch->text), quoted.items[0]))
                return text_split(survey->arena, strings_join(arena, branch->macros, " "), " ");
    }
    return (Strings){0};
}

static Failure describe(ProjectSurvey *survey, KilnDiagnostic error, const Inputs *inputs) {
    Arena *arena = survey->arena;
    const char *name_end = *error.message == '\'' ? strstr(error.message, "' file not found") : NULL;
    const char *missing =
        name_end ? text_from_bytes(arena, (Bytes){error.message + 1, (size_t)(name_end - error.message) - 1}) : NULL;
    Buffer text = {.arena = arena};
    error.location.source_line = NULL;
    diagnostic_format(&text, &error, ".");
    return (Failure){text_from_bytes(arena, (Bytes){text.data, strcspn(text.data, "\r\n")}),
                     text_copy(arena, error.message), missing ? path_tidy(arena, missing) : NULL,
                     hiding_macros(survey, error.message, inputs)};
}

static Failure first_failure(ProjectSurvey *survey, const Compilation *compilation, const char *mistake) {
    FOR_EACH(const KilnDiagnostic, diagnostic, compilation->diagnostics.list)
        if (diagnostic->severity >= KILN_SEVERITY_ERROR)
            return describe(survey, *diagnostic, &compilation->inputs);
    return describe(survey, (KilnDiagnostic){KILN_SEVERITY_ERROR, {0}, mistake ? mistake : "it failed"},
                    &compilation->inputs);
}

static Failure compile(ProjectSurvey *survey, const Guess *guess, Remedies chosen) {
    Arena *arena = &survey->scratch;
    arena_reset(arena);
    source_cache_trim(survey->session.sources);
    CompileOptions options;
    const char *mistake = compile_options_from(arena, guess->source, settings_for(survey, guess, chosen), &options);
    Compilation compilation = compilation_create(arena, &survey->session, &options);
    const Program *program = mistake || guess->entry ? NULL : compilation_check(&compilation);
    if (program)
        guess_entry_points(survey, program, compilation.preprocessed.end, guess);
    for (uint32_t i = 1; !guess->entry && i < compilation.inputs.files.count; i++)
        add_to_set(&survey->included, path_tidy(arena, compilation.inputs.files.items[i]->path));
    bool has_passed = !mistake && (guess->entry ? compilation_run(&compilation) : !compilation.diagnostics.error_count);
    return has_passed ? (Failure){0} : first_failure(survey, &compilation, mistake);
}

static size_t shared_length(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

// Of the folders that have a file of this name, the nearest to the source.
static bool add_include_folder(ProjectSurvey *survey, const char *source, const char *name) {
    const char *best = NULL;
    FOR_EACH(const char *, file, survey->files) {
        size_t length = strlen(*file), start = length - MIN(length, strlen(name));
        if ((start && (*file)[start - 1] != '/') || !text_equal_ignoring_case(*file + start, name))
            continue;
        const char *folder = start ? text_from_bytes(survey->arena, (Bytes){*file, start - 1}) : ".";
        if (!best || shared_length(folder, source) > shared_length(best, source))
            best = folder;
    }
    if (!best || strings_find(survey->include_folders, best) >= 0)
        return false;
    ARRAY_PUSH(survey->arena, survey->include_folders, best);
    return true;
}

static bool has_symptom(Arena *arena, const Remedy *remedy, const char *message) {
    Strings symptoms = text_split(arena, remedy->symptoms, "|");
    FOR_EACH(const char *, symptom, symptoms)
        if (strstr(message, *symptom))
            return true;
    return false;
}

// A remedy for the symptom counts if it changes the error. One that has no symptoms must cure.
static bool add_remedy(ProjectSurvey *survey, Guess *guess, Failure *failure) {
    for (uint32_t i = 0; i < COUNT_OF(remedies); i++) {
        bool fits = has_symptom(&survey->scratch, &remedies[i], failure->message);
        if (guess->remedies >> i & 1 || (!fits && *remedies[i].symptoms))
            continue;
        Failure next = compile(survey, guess, guess->remedies | 1u << i);
        if (!next.text || (fits && !text_equal(next.text, failure->text))) {
            guess->remedies |= 1u << i;
            *failure = next;
            return true;
        }
    }
    return false;
}

// A ShaderMake file has its macros already.
static bool add_macros(ProjectSurvey *survey, Guess *guess, Failure *failure) {
    uint32_t count = guess->macros.count;
    for (uint32_t i = 0; !guess->list && i < failure->macros.count; i++)
        strings_add_once(survey->arena, &guess->macros, failure->macros.items[i]);
    if (count == guess->macros.count)
        return false;
    Failure next = compile(survey, guess, guess->remedies);
    if (next.text && text_equal(next.text, failure->text)) {
        guess->macros.count = count;
        return false;
    }
    *failure = next;
    return true;
}

// If guessed macros do not cure it, the error from before them is the one to show.
static void mend(ProjectSurvey *survey, Guess *guess, Remedies start) {
    guess->remedies = start;
    guess->macros.count = 0;
    strings_append(survey->arena, &guess->macros, guess->branch_macros);
    Failure failure = compile(survey, guess, start);
    while (failure.text) {
        if (guess->macros.count == guess->branch_macros.count)
            guess->problem = failure.text;
        if (failure.missing_include && add_include_folder(survey, guess->source, failure.missing_include))
            failure = compile(survey, guess, guess->remedies);
        else if (!add_remedy(survey, guess, &failure) && !add_macros(survey, guess, &failure))
            return;
    }
    guess->problem = NULL;
}

// The stage is not known yet, and a library has the fewest rules.
const char *survey_check(ProjectSurvey *survey, const char *source, Strings macros) {
    KilnStage named = stage_from_path(source);
    Guess file = {source, NULL, KILN_LANGUAGE_HLSL, named ? named : KILN_STAGE_LIBRARY, .branch_macros = macros};
    mend(survey, &file, 0);
    return file.problem;
}

bool needs_shifts(Remedies chosen) {
    return chosen >> REMEDY_SHIFT & 1;
}

static Remedies harmless_part(Remedies all) {
    for (uint32_t i = 0; i < COUNT_OF(remedies); i++)
        all &= ~((Remedies)(remedies[i].otherwise != NULL) << i);
    return all;
}

static void try_guess(ProjectSurvey *survey, Guess *guess, Remedies shared) {
    mend(survey, guess, shared);
    if (guess->problem && harmless_part(shared) != shared)
        mend(survey, guess, harmless_part(shared));
}

void survey_try(ProjectSurvey *survey) {
    survey->remedies = 0;
    survey->include_folders.count = 0; // the checks also added those that only headers need
    uint32_t outdated_count = 0;       // the guesses that were tried before the project's settings last changed
    for (uint32_t i = 0; i < survey->guesses.count; i++) {
        Guess *guess = &survey->guesses.items[i];
        uint32_t folder_count = survey->include_folders.count;
        if (guess->stage)
            try_guess(survey, guess, survey->remedies);
        else if (!guess->problem)
            guess->problem =
                text_format(survey->arena, "%s: nothing tells the stage of '%s'", guess->source, guess->entry);
        Remedies shared = survey->remedies | (guess->problem ? 0 : guess->remedies);
        if (shared != survey->remedies || folder_count != survey->include_folders.count)
            outdated_count = i + 1;
        survey->remedies = shared;
    }
    for (Guess *guess = survey->guesses.items; guess && guess < survey->guesses.items + outdated_count; guess++)
        if (guess->stage)
            try_guess(survey, guess, survey->remedies);
}
