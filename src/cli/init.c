// `kiln init` guesses a manifest from the files' names and a glance at their text. What it writes is for the user to
// read and mend; no build ever guesses so.
#include "base/files.h"
#include "base/path.h"
#include "base/stages.h"
#include "cli/project.h"

#include <ctype.h>
#include <stdio.h>

// Files of one folder tree, extension and language, which one pattern can name.
typedef struct Family {
    const char *folder, *extension;
    KilnLanguage language;
    Strings paths;
} Family;

typedef struct Survey {
    Arena *arena;
    Globber globber;
    ARRAY(Family) families;
    Buffer own_sections; // for files whose entry points must be named
    Strings section_names;
    Strings left_out; // files of a shader language that no family takes
    uint32_t shader_count;
} Survey;

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// From "vs_main", "main_vs", "VSMain", "MainVS" or "VS".
static KilnStage stage_from_function(Arena *arena, const char *name) {
    size_t length = strlen(name);
    if (length == 2)
        return isupper((unsigned char)name[1]) ? stage_from_name(name) : KILN_STAGE_UNKNOWN;
    const char *lower = text_lower(arena, name);
    if (length != 6 && length != 7)
        return KILN_STAGE_UNKNOWN;
    if (text_starts_with(lower, "main"))
        return stage_from_name(lower + length - 2);
    return text_ends_with(lower, "main") ? stage_from_name(text_from_bytes(arena, (Bytes){lower, 2}))
                                         : KILN_STAGE_UNKNOWN;
}

// The names that follow a word and stand before a parenthesis, as a function's does where it is defined.
static Strings defined_functions(Arena *arena, const char *text) {
    Strings names = {0};
    for (const char *open = text; (open = strchr(open, '(')); open++) {
        const char *end = open, *start, *before;
        while (end > text && isspace((unsigned char)end[-1]))
            end--;
        for (start = end; start > text && is_word_character(start[-1]);)
            start--;
        for (before = start; before > text && isspace((unsigned char)before[-1]);)
            before--;
        const char *name = text_from_bytes(arena, (Bytes){start, (size_t)(end - start)});
        if (*name && before > text && is_word_character(before[-1]) && strings_find(names, name) < 0)
            ARRAY_PUSH(arena, names, name);
    }
    return names;
}

// A path as a list item that names this file alone.
static const char *as_item(Arena *arena, const char *path) {
    return strpbrk(path, ",;(){} ") ? text_format(arena, "\"%s\"", path) : path;
}

static const char *new_section_name(Survey *survey, const char *wish) {
    wish = is_section_name(wish) && !strpbrk(wish, ";]\"") ? wish : "shader";
    const char *name = wish;
    for (int number = 2; strings_find(survey->section_names, name) >= 0; number++)
        name = text_format(survey->arena, "%s-%d", wish, number);
    ARRAY_PUSH(survey->arena, survey->section_names, name);
    return name;
}

static bool add_own_section(Survey *survey, const char *path, Strings functions) {
    Arena *arena = survey->arena;
    Buffer entry_points = {.arena = arena};
    FOR_EACH(const char *, function, functions) {
        KilnStage stage = stage_from_function(arena, *function);
        if (stage)
            buffer_format(&entry_points, "%s = %s\n", stage_names(stage)->name, *function);
    }
    if (entry_points.size)
        buffer_format(&survey->own_sections, "\n[shader %s]\nsource = %s\n%s%s",
                      new_section_name(survey, path_without_extension(arena, path_name(path))), as_item(arena, path),
                      language_from_path(path) == KILN_LANGUAGE_HLSL ? "" : "language = hlsl\n", entry_points.data);
    return entry_points.size;
}

static void add_to_family(Survey *survey, const char *path, KilnLanguage language) {
    Arena *arena = survey->arena;
    const char *folder = strchr(path, '/') ? text_from_bytes(arena, (Bytes){path, strcspn(path, "/")}) : ".";
    Family *found = NULL;
    FOR_EACH(Family, family, survey->families)
        if (family->language == language && text_equal(family->folder, folder) &&
            text_equal(family->extension, path_extension(path)))
            found = family;
    if (!found) {
        ARRAY_PUSH(arena, survey->families, (Family){folder, path_extension(path), language, {0}});
        found = &ARRAY_LAST(survey->families);
    }
    ARRAY_PUSH(arena, found->paths, path);
}

static void survey_file(Survey *survey, const char *path) {
    Arena *arena = survey->arena;
    KilnLanguage language = language_from_path(path);
    Bytes text;
    if (!is_preprocessed_language(language) || strpbrk(path, "\"\r\n") || read_text_file(arena, path, &text))
        return;
    bool is_named_glsl = text_equal_ignoring_case(path_extension(path), ".glsl");
    bool has_version = strstr(text.data, "#version") != NULL;
    if (!is_named_glsl && !has_version)
        language = KILN_LANGUAGE_HLSL;
    Strings functions = defined_functions(arena, text.data);
    bool has_stage = stage_from_path(path) || (language == KILN_LANGUAGE_GLSL && strstr(text.data, "shader_stage"));
    bool has_main = strings_find(functions, "main") >= 0;
    if (language == KILN_LANGUAGE_HLSL && !(has_stage && has_main) && add_own_section(survey, path, functions)) {
        survey->shader_count++;
    } else if (has_stage &&
               (language == KILN_LANGUAGE_GLSL ? has_version : has_main || strstr(text.data, "#include"))) {
        add_to_family(survey, path, language);
        survey->shader_count++;
    } else if (has_main) {
        ARRAY_PUSH(arena, survey->left_out, path);
    }
}

// A pattern if it names just these files, so that new ones are picked up too.
static void append_family(Buffer *text, Globber *globber, const Family *family) {
    Arena *arena = text->arena;
    const char *pattern = text_equal(family->folder, ".")
                              ? text_format(arena, "*%s", family->extension)
                              : text_format(arena, "%s/**/*%s", family->folder, family->extension);
    Strings matches = glob_files(globber, pattern);
    if (matches.count == family->paths.count && !strpbrk(family->folder, "*?[{")) {
        buffer_format(text, "source = %s\n", as_item(arena, pattern));
        return;
    }
    FOR_EACH(const char *, path, family->paths)
        buffer_format(text, "source = %s\n", as_item(arena, *path));
}

static void append_families(Buffer *text, Survey *survey, KilnLanguage language, const char *name) {
    size_t start = text->size;
    FOR_EACH(Family, family, survey->families) {
        if (family->language != language)
            continue;
        if (text->size == start)
            buffer_format(text, "\n[shader %s]\nlanguage = %s\n", new_section_name(survey, name), name);
        append_family(text, &survey->globber, family);
    }
}

static Bytes manifest_text(Survey *survey) {
    Buffer text = {.arena = survey->arena};
    buffer_append_text(&text, "[project]\n"
                              "output = build/shaders\n"
                              "targets = vulkan1.2\n"
                              "; include = shaders/common\n"
                              "; define = MAX_LIGHTS=64\n");
    append_families(&text, survey, KILN_LANGUAGE_GLSL, "glsl");
    append_families(&text, survey, KILN_LANGUAGE_HLSL, "hlsl");
    buffer_append_text(&text, buffer_text(&survey->own_sections));
    FOR_EACH(const char *, path, survey->left_out)
        buffer_format(&text,
                      "\n; The stage of this one is not known:\n; [shader %s]\n; source = %s\n; stage = compute\n",
                      new_section_name(survey, path_without_extension(survey->arena, path_name(*path))),
                      as_item(survey->arena, *path));
    return buffer_bytes(&text);
}

static const Option init_options[] = {FOLDER_OPTION, {0}};

ExitStatus command_init(Arena *arena, Strings words) {
    static const Usage usage = {
        "init",      "[options]\n\nWrites a " MANIFEST_NAME " for the shaders below its folder.",
        SYNTAX_KILN, init_options,
        false,       false};
    ProjectChoice choice = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choice);
    if (!command_enters_project(&line, &choice))
        return line.status;
    if (file_exists(MANIFEST_NAME))
        return complain(EXIT_BAD_INPUT, "there is a " MANIFEST_NAME " already; edit it, or remove it first");
    Survey survey = {.arena = arena, .globber = {arena, &(PlanInputs){0}, {0}}, .own_sections.arena = arena};
    Strings paths = glob_files(&survey.globber, "**");
    FOR_EACH(const char *, path, paths)
        survey_file(&survey, *path);
    if (!write_output(MANIFEST_NAME, manifest_text(&survey)))
        return EXIT_BAD_INPUT;
    printf("kiln: wrote " MANIFEST_NAME " for %u source%s", survey.shader_count, survey.shader_count == 1 ? "" : "s");
    if (survey.left_out.count)
        printf("; %u more need a stage, and are in it as comments", survey.left_out.count);
    puts("");
    return EXIT_DONE;
}
