// `kiln init`.
#include "base/files.h"
#include "cli/command_files.h"
#include "cli/project.h"
#include "init/survey.h"

#include <stdio.h>

enum { MOST_PROBLEMS_SHOWN = 10 };

static void print_summary(const ProjectSurvey *survey) {
    Strings problems = {0};
    uint32_t good_count = 0, bad_count = 0;
    FOR_EACH(const Guess, guess, survey->guesses) {
        good_count += !guess->problem;
        if (!guess->problem || guess->is_doubtful)
            continue;
        bad_count++;
        if (strings_find(problems, guess->problem) < 0)
            ARRAY_PUSH(survey->arena, problems, guess->problem);
    }
    printf("kiln: wrote " MANIFEST_NAME "; %u entry point%s\n", good_count,
           good_count == 1 ? " compiles" : "s compile");
    if (survey->has_chosen_dxil)
        puts("kiln: the target is dxil, since nothing here is for Vulkan; '--target' chooses another");
    if (bad_count)
        printf("kiln: %u more did not, and stand at its end as comments. If your engine defines macros for them,\n"
               "      remove it and run 'kiln init -D NAME=VALUE'.\n",
               bad_count);
    for (uint32_t i = 0; i < MIN(problems.count, (uint32_t)MOST_PROBLEMS_SHOWN); i++)
        printf("  %s\n", problems.items[i]);
    if (problems.count > MOST_PROBLEMS_SHOWN)
        printf("  and %u other errors\n", problems.count - MOST_PROBLEMS_SHOWN);
    FOR_EACH(const char *, path, survey->unnameable)
        printf("kiln: passed over '%s', which a manifest cannot name; rename it, or add a wildcard\n", *path);
    puts(survey->guesses.count ? "kiln: permutations cannot be guessed; add them as 'option.NAME = 0, 1' for #if,\n"
                                 "      or 'option.NAME = unset, 1' for #ifdef"
                               : "kiln: no file below this folder looks like HLSL or GLSL with an entry point");
}

static const Option init_options[] = {FOLDER_OPTION, {0}};

ExitStatus command_init(Arena *arena, Strings words) {
    static const Usage usage = {
        .name = "init",
        .synopsis = "[options]\n\nFinds the shaders below a folder, tries them, and writes a " MANIFEST_NAME
                    " there.\nCompile options, such as your engine's macros, are tried and written too.",
        .syntax = SYNTAX_KILN,
        .options = init_options,
        .takes_compile_options = true};
    ProjectChoice choice = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choice);
    if (!command_enters_project(&line, &choice))
        return line.status;
    if (file_exists(MANIFEST_NAME))
        return complain(EXIT_BAD_INPUT, "there is a " MANIFEST_NAME " already; edit it, or remove it first");
    CommandFiles *files = command_files_create(arena);
    if (leaves_through_link(&files->uses.paths, ".", MANIFEST_NAME))
        return complain(EXIT_BAD_INPUT, MANIFEST_NAME " is a link that leads out of the project; remove it first");
    const char *mistake = settings_apply(arena, line.compile_settings, &(CompileOptions){0});
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    ProjectSurvey survey = {
        .arena = arena, .given = line.compile_settings, .globber = globber_create(arena, &(PlanInputs){0})};
    survey_folder(&survey);
    if (survey.repeated_too_often)
        return complain(
            EXIT_BAD_INPUT,
            "'%s' is past the limit of %d folders that links lead to again; run this in the shaders' own folder",
            survey.repeated_too_often, REPEATED_FOLDER_LIMIT);
    queue_output(files, MANIFEST_NAME, survey_manifest(&survey));
    if (write_outputs(files, EXIT_DONE) != EXIT_DONE)
        return EXIT_BAD_INPUT;
    print_summary(&survey);
    return EXIT_DONE;
}
