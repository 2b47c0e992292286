#include "base/path.h"
#include "base/stages.h"
#include "init/survey.h"
#include "project/manifest.h"

// Files of one top folder, extension and language whose names tell all, so that one pattern can name them.
typedef struct FileGroup {
    const char *folder, *extension;
    KilnLanguage language;
    Strings paths;
} FileGroup;

typedef struct Draft {
    ProjectSurvey *survey;
    Arena *arena;
    ARRAY(FileGroup) groups;
    Buffer sections, left_out;
    Map section_names;
    bool has_stage_pairs;
} Draft;

// Quotes do not nest, so a value that has its own is left to those.
static const char *as_item(Arena *arena, const char *text) {
    return strpbrk(text, ",;(){} ") && !strchr(text, '"') ? text_format(arena, "\"%s\"", text) : text;
}

static const char *new_section_name(Draft *draft, const char *wish) {
    wish = is_section_name(wish) && !strpbrk(wish, ";#[]\"") ? wish : "shader";
    const char *name = wish;
    for (int number = 2; map_get(&draft->section_names, bytes_of(name)); number++)
        name = text_format(draft->arena, "%s-%d", wish, number);
    map_entry(&draft->section_names, bytes_of(name))->value = draft;
    return name;
}

static const char *section_name_for(Draft *draft, const char *path) {
    return new_section_name(draft, path_without_extension(draft->arena, path_name(path)));
}

static void add_to_group(Draft *draft, const Guess *guess) {
    Arena *arena = draft->arena;
    const char *path = guess->source;
    const char *folder = strchr(path, '/') ? text_from_bytes(arena, (Bytes){path, strcspn(path, "/")}) : ".";
    FileGroup *found = NULL;
    FOR_EACH(FileGroup, group, draft->groups)
        if (group->language == guess->language && text_equal(group->folder, folder) &&
            text_equal(group->extension, path_extension(path)))
            found = group;
    if (!found) {
        ARRAY_PUSH(arena, draft->groups, (FileGroup){folder, path_extension(path), guess->language, {0}});
        found = &ARRAY_LAST(draft->groups);
    }
    ARRAY_PUSH(arena, found->paths, path);
}

static const char *own_keys(const Draft *draft, const Guess *guess) {
    Buffer keys = {.arena = draft->arena};
    if (guess->macros.count && !guess->problem)
        buffer_format(&keys, "define = %s ; a guess\n", strings_join(draft->arena, guess->macros, ", "));
    append_remedies(&keys, draft->survey->remedies, guess->problem ? draft->survey->remedies : guess->remedies);
    return buffer_text(&keys);
}

static void append_head(Buffer *text, Draft *draft, const Guess *guess) {
    buffer_format(text, "[shader %s]\nsource = %s\n%s%s", section_name_for(draft, guess->source),
                  as_item(draft->arena, guess->source),
                  language_from_path(guess->source) == guess->language ? ""
                  : guess->language == KILN_LANGUAGE_GLSL              ? "language = glsl\n"
                                                                       : "language = hlsl\n",
                  own_keys(draft, guess));
}

static void append_entry_point(Buffer *text, const Guess *guess) {
    buffer_format(text, "%s = %s\n", guess->stage ? stage_names(guess->stage)->name : "STAGE", guess->entry);
}

static void leave_out(Draft *draft, const Guess *guess) {
    Buffer section = {.arena = draft->arena};
    append_head(&section, draft, guess);
    append_entry_point(&section, guess);
    buffer_format(&draft->left_out, "\n;; %s\n", guess->problem);
    Strings lines = text_split(draft->arena, section.data, "\n");
    FOR_EACH(const char *, line, lines)
        buffer_format(&draft->left_out, "; %s\n", *line);
}

// Entry points that need the same keys share a section.
static void add_source(Draft *draft, const Guess *first, const Guess *end) {
    Strings done = {0};
    for (const Guess *guess = first; guess < end; guess++) {
        const char *keys = own_keys(draft, guess);
        if (guess->problem && !guess->is_doubtful)
            leave_out(draft, guess);
        draft->has_stage_pairs |= !guess->problem && guess->stage == KILN_STAGE_FRAGMENT;
        if (guess->problem || strings_find(done, keys) >= 0)
            continue;
        ARRAY_PUSH(draft->arena, done, keys);
        if (end == first + 1 && !*keys && text_equal(guess->entry, "main") &&
            guess->stage == stage_from_path(guess->source)) {
            add_to_group(draft, guess);
            continue;
        }
        buffer_append_char(&draft->sections, '\n');
        append_head(&draft->sections, draft, guess);
        for (const Guess *other = guess; other < end; other++)
            if (!other->problem && text_equal(own_keys(draft, other), keys))
                append_entry_point(&draft->sections, other);
    }
}

// Its lines are built together or not at all.
static void add_list(Draft *draft, const Guess *first, const Guess *end) {
    const Guess *failed = first;
    while (failed < end && !failed->problem)
        failed++;
    const char *name = section_name_for(draft, first->list), *path = as_item(draft->arena, first->list);
    if (failed < end)
        buffer_format(&draft->left_out, "\n;; %s\n; [shader %s]\n; import = %s\n", failed->problem, name, path);
    else
        buffer_format(&draft->sections, "\n[shader %s]\nimport = %s\n", name, path);
}

// A pattern where that is shorter than the list, so that new files are picked up too.
static void append_group(Buffer *text, Globber *globber, const FileGroup *group) {
    Arena *arena = text->arena;
    const char *pattern = text_equal(group->folder, ".")
                              ? text_format(arena, "*%s", group->extension)
                              : text_format(arena, "%s/**/*%s", group->folder, group->extension);
    Strings matches = glob_match(globber, pattern).files, others = {0};
    Map own = {.arena = arena};
    FOR_EACH(const char *, path, group->paths)
        map_entry_in_place(&own, bytes_of(*path))->value = &own;
    bool is_plain = !strpbrk(group->folder, "*?[{!");
    FOR_EACH(const char *, match, matches) {
        is_plain &= !strpbrk(*match, "\"\r\n\\*?[{");
        if (!map_get(&own, bytes_of(*match)))
            ARRAY_PUSH(arena, others, text_format(arena, "!%s", *match));
    }
    bool uses_pattern = is_plain && others.count < group->paths.count;
    if (uses_pattern)
        buffer_format(text, "source = %s\n", as_item(arena, pattern));
    FOR_EACH(const char *, path, uses_pattern ? others : group->paths)
        buffer_format(text, "source = %s\n", as_item(arena, *path));
}

static void append_groups(Buffer *text, Draft *draft, KilnLanguage language, const char *name) {
    size_t start = text->size;
    FOR_EACH(FileGroup, group, draft->groups) {
        if (group->language != language)
            continue;
        if (text->size == start)
            buffer_format(text, "\n[shader %s]\nlanguage = %s\n", new_section_name(draft, name), name);
        append_group(text, &draft->survey->globber, group);
    }
}

static void append_project(Buffer *text, const Draft *draft) {
    const ProjectSurvey *survey = draft->survey;
    Buffer keys = {.arena = draft->arena};
    append_remedies(&keys, 0, survey->remedies);
    buffer_format(text, "[project]\noutput = build/shaders\n%s%s",
                  text_starts_with(buffer_text(&keys), "targets") || settings_find(survey->given, "target")
                      ? ""
                      : "targets = vulkan1.2\n",
                  buffer_text(&keys));
    FOR_EACH(const char *, folder, survey->include_folders)
        buffer_format(text, "include = %s\n", as_item(draft->arena, *folder));
    FOR_EACH(const Setting, setting, survey->given)
        buffer_format(text, "%s = %s\n", text_equal(setting->option->key, "target") ? "targets" : setting->option->key,
                      as_item(draft->arena, setting->value));
    if (draft->has_stage_pairs)
        buffer_append_text(text, "check_stages = off ; remove this once each [shader] is one pipeline\n");
}

Bytes survey_manifest(ProjectSurvey *survey) {
    Arena *arena = survey->arena;
    Draft draft = {survey, arena, .sections.arena = arena, .left_out.arena = arena, .section_names.arena = arena};
    const Guess *guesses = survey->guesses.items;
    for (uint32_t first = 0, end = 0; first < survey->guesses.count; first = end) {
        const char *list = guesses[first].list;
        while (end < survey->guesses.count && guesses[end].list == list &&
               (list || guesses[end].source == guesses[first].source))
            end++;
        (list ? add_list : add_source)(&draft, guesses + first, guesses + end);
    }
    Buffer text = {.arena = arena};
    append_project(&text, &draft);
    append_groups(&text, &draft, KILN_LANGUAGE_GLSL, "glsl");
    append_groups(&text, &draft, KILN_LANGUAGE_HLSL, "hlsl");
    buffer_append_text(&text, buffer_text(&draft.sections));
    buffer_append_text(&text, buffer_text(&draft.left_out));
    return buffer_bytes(&text);
}
