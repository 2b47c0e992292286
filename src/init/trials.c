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

static const Remedy remedies[] = {
    {"target", "vulkan1.3", "vulkan1.2", "Vulkan 1.3|targeted SPIR-V version|SPIR-V version 1.6|LocalSizeId"},
    {"hlsl_version", "2018", "2021", "in HLSL 2021"},
    {"16bit_types", "on", "off", "16-bit types|float16_t|int16_t"},
    {"shift", "t 1000 all, u 2000 all, s 3000 all", NULL, "both land on binding"},
    {"checked_bindings", "off", NULL, "both land on binding"},
    {"layout", "dx", "default", "packoffset|layout rules"},
    {"beyond_dxc", "on", NULL, ""},
    {"define", "SPIRV, TARGET_VULKAN", NULL, ""}, // as ShaderMake's users call them
    {"auto_bind_uniforms", "on", NULL, "requires layout(binding|require layout(binding"},
    {"auto_map_locations", "on", NULL, "requires location"},
};

typedef struct Trial {
    ProjectSurvey *survey;
    Session session;
    Arena scratch;
} Trial;

typedef struct Failure {
    const char *text; // NULL if there was none
    const char *message, *missing_include;
    const char *macro; // that hides what the message names
} Failure;

void append_remedies(Buffer *text, Remedies from, Remedies to) {
    for (uint32_t i = 0; i < COUNT_OF(remedies); i++) {
        const char *value = to >> i & 1 ? remedies[i].value : remedies[i].otherwise;
        if ((from ^ to) >> i & 1 && value)
            buffer_format(text, "%s = %s\n", i ? remedies[i].key : "targets", value);
    }
}

static Settings settings_for(Trial *trial, const Guess *guess, Remedies chosen) {
    Arena *arena = &trial->scratch;
    Settings settings = {0};
    settings_append(arena, &settings, guess->settings);
    ARRAY_PUSH(arena, settings, compile_setting("language", guess->language == KILN_LANGUAGE_GLSL ? "glsl" : "hlsl"));
    ARRAY_PUSH(arena, settings, compile_setting("stage", stage_names(guess->stage)->name));
    ARRAY_PUSH(arena, settings, compile_setting("entry", guess->entry));
    FOR_EACH(const char *, macro, guess->macros)
        ARRAY_PUSH(arena, settings, compile_setting("define", *macro));
    FOR_EACH(const char *, folder, trial->survey->include_folders)
        ARRAY_PUSH(arena, settings, compile_setting("include", *folder));
    for (uint32_t i = 0; i < COUNT_OF(remedies); i++) {
        Strings values = text_split(arena, chosen >> i & 1 ? remedies[i].value : "", ",");
        FOR_EACH(const char *, value, values)
            ARRAY_PUSH(arena, settings, compile_setting(remedies[i].key, *value));
    }
    settings_append(arena, &settings, trial->survey->given);
    return settings;
}

static const char *hiding_macro(Trial *trial, const char *message, const Inputs *inputs) {
    Strings quoted = text_split(&trial->scratch, strchr(message, '\'') ? strchr(message, '\'') : "", "'");
    for (uint32_t i = 0; quoted.count && i < inputs->files.count; i++) {
        Bytes text = inputs->files.items[i]->text;
        const char *macro = text.data ? macro_around(&trial->scratch, text.data, quoted.items[0]) : NULL;
        if (macro)
            return text_copy(trial->survey->arena, macro);
    }
    return NULL;
}

static Failure describe(Trial *trial, KilnDiagnostic error, const Inputs *inputs) {
    Arena *arena = trial->survey->arena;
    const char *line = error.location.source_line, *directive = line ? strstr(line, "include") : NULL;
    Strings parts = text_split(arena, directive && strstr(error.message, "not found") ? directive : "", "\"<>");
    Buffer text = {.arena = arena};
    error.location.source_line = NULL;
    diagnostic_format(&text, &error, ".");
    return (Failure){text_from_bytes(arena, (Bytes){text.data, strcspn(text.data, "\r\n")}),
                     text_copy(arena, error.message), parts.count > 1 ? path_tidy(arena, parts.items[1]) : NULL,
                     hiding_macro(trial, error.message, inputs)};
}

static Failure first_failure(Trial *trial, const Compilation *compilation, const char *mistake) {
    FOR_EACH(const KilnDiagnostic, diagnostic, compilation->diagnostics.list)
        if (diagnostic->severity >= KILN_SEVERITY_ERROR)
            return describe(trial, *diagnostic, &compilation->inputs);
    return describe(trial, (KilnDiagnostic){KILN_SEVERITY_ERROR, {0}, mistake ? mistake : "it failed"},
                    &compilation->inputs);
}

static Failure compile(Trial *trial, const Guess *guess, Remedies chosen) {
    Arena *arena = &trial->scratch;
    arena_reset(arena);
    source_cache_trim(trial->session.sources);
    CompileOptions options;
    const char *mistake = compile_options_from(arena, guess->source, settings_for(trial, guess, chosen), &options);
    Compilation compilation = compilation_create(arena, &trial->session, &options);
    return !mistake && compilation_run(&compilation) ? (Failure){0} : first_failure(trial, &compilation, mistake);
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

// Returns the include that was not found, if that stopped it. The stage is not known yet, and any will do.
static const char *guess_from_expansion(Trial *trial, const char *source) {
    Arena *arena = &trial->scratch;
    Guess any = {source, "main", KILN_LANGUAGE_HLSL, .stage = KILN_STAGE_COMPUTE};
    CompileOptions options;
    if (compile_options_from(arena, source, settings_for(trial, &any, 0), &options))
        return NULL;
    Compilation compilation = compilation_create(arena, &trial->session, &options);
    compilation_preprocess(&compilation, false);
    if (!compilation.preprocessed.succeeded)
        return first_failure(trial, &compilation, NULL).missing_include;
    find_expanded_entry_points(trial->survey->arena, source, &compilation.preprocessed, &trial->survey->guesses);
    return NULL;
}

void survey_expand(ProjectSurvey *survey, const char *source) {
    Trial trial = {.survey = survey};
    session_start(&trial.session, disk_reader());
    const char *missing = guess_from_expansion(&trial, source);
    while (missing && add_include_folder(survey, source, missing))
        missing = guess_from_expansion(&trial, source);
    survey->include_folders.count = 0; // the trials add those that shaders need
    session_end(&trial.session);
    arena_free(&trial.scratch);
}

static bool has_symptom(Arena *arena, const Remedy *remedy, const char *message) {
    Strings symptoms = text_split(arena, remedy->symptoms, "|");
    FOR_EACH(const char *, symptom, symptoms)
        if (strstr(message, *symptom))
            return true;
    return false;
}

// A remedy for the symptom counts if it changes the error. One that has no symptoms must cure.
static bool add_remedy(Trial *trial, Guess *guess, Failure *failure) {
    for (uint32_t i = 0; i < COUNT_OF(remedies); i++) {
        bool fits = has_symptom(&trial->scratch, &remedies[i], failure->message);
        if (guess->remedies >> i & 1 || (!fits && *remedies[i].symptoms))
            continue;
        Failure next = compile(trial, guess, guess->remedies | 1u << i);
        if (!next.text || (fits && !text_equal(next.text, failure->text))) {
            guess->remedies |= 1u << i;
            *failure = next;
            return true;
        }
    }
    return false;
}

// A ShaderMake file has its macros already.
static bool add_macro(Trial *trial, Guess *guess, Failure *failure) {
    if (!failure->macro || guess->list || strings_find(guess->macros, failure->macro) >= 0)
        return false;
    ARRAY_PUSH(trial->survey->arena, guess->macros, failure->macro);
    Failure next = compile(trial, guess, guess->remedies);
    if (next.text && text_equal(next.text, failure->text)) {
        guess->macros.count--;
        return false;
    }
    *failure = next;
    return true;
}

// If guessed macros do not cure it, the error from before them is the one to show.
static void mend(Trial *trial, Guess *guess, Remedies start) {
    guess->remedies = start;
    guess->macros.count = 0;
    Failure failure = compile(trial, guess, start);
    while (failure.text) {
        if (!guess->macros.count)
            guess->problem = failure.text;
        if (failure.missing_include && add_include_folder(trial->survey, guess->source, failure.missing_include))
            failure = compile(trial, guess, guess->remedies);
        else if (!add_remedy(trial, guess, &failure) && !add_macro(trial, guess, &failure))
            return;
    }
    guess->problem = NULL;
}

static Remedies harmless_part(Remedies all) {
    for (uint32_t i = 0; i < COUNT_OF(remedies); i++)
        all &= ~((Remedies)(remedies[i].otherwise != NULL) << i);
    return all;
}

static void try_guess(Trial *trial, Guess *guess, Remedies shared) {
    mend(trial, guess, shared);
    if (guess->problem && harmless_part(shared) != shared)
        mend(trial, guess, harmless_part(shared));
}

void survey_try(ProjectSurvey *survey) {
    Trial trial = {.survey = survey};
    session_start(&trial.session, disk_reader());
    uint32_t outdated_count = 0; // the guesses that were tried before the project's settings last changed
    for (uint32_t i = 0; i < survey->guesses.count; i++) {
        Guess *guess = &survey->guesses.items[i];
        uint32_t folder_count = survey->include_folders.count;
        if (guess->stage)
            try_guess(&trial, guess, survey->remedies);
        else
            guess->problem = text_format(survey->arena, "%s: nothing tells its stage", guess->source);
        Remedies shared = survey->remedies | (guess->problem ? 0 : guess->remedies);
        if (shared != survey->remedies || folder_count != survey->include_folders.count)
            outdated_count = i + 1;
        survey->remedies = shared;
    }
    for (Guess *guess = survey->guesses.items; guess && guess < survey->guesses.items + outdated_count; guess++)
        if (guess->stage)
            try_guess(&trial, guess, survey->remedies);
    session_end(&trial.session);
    arena_free(&trial.scratch);
}
