// `kiln verify`.
#include "pipeline/verify.h"
#include "base/files.h"
#include "base/json.h"
#include "base/path.h"
#include "cli/project.h"
#include "compile/external/command.h"
#include "pipeline/state/include_graph.h"

#include <stdio.h>

typedef struct VerifyChoices {
    ProjectChoice project;
    const char *compiler;
    uint32_t worker_count;
    bool no_cache, as_json;
} VerifyChoices;

#define AT(field) offsetof(VerifyChoices, field)

static const Option verify_options[] = {
    FOLDER_OPTION,
    OVERRIDE_OPTIONS,
    {"against", parse_text, AT(compiler), "dxc|glslc|slangc|COMMAND", "the other compiler", NULL},
    {"jobs", parse_number, AT(worker_count), "N", "the number of workers (one a core)",
     FLAGS({SYNTAX_KILN, "j", NULL, 1})},
    {"no_cache", parse_switch, AT(no_cache), NULL, "neither reads nor fills the cache", NULL},
    {"json", parse_switch, AT(as_json), NULL, "prints one line of JSON for each job that the two disagree on", NULL},
    {0},
};

// Returns NULL, or a message. A path starts at the working folder, which is about to change.
static const char *check_compiler(Arena *arena, const char **compiler) {
    CompileOptions options = {0};
    if (!*compiler || setting_apply(arena, compile_setting("compiler", *compiler), &options) || !options.compiler)
        return "say which compiler to compare with, as in '--against dxc'";
    Strings words = compiler_words(arena, &options);
    if (compiler_family(arena, &options) == FAMILY_UNKNOWN)
        return "--against takes dxc, glslc, slangc, or a command with {source} and {output} in it";
    if (strpbrk(words.items[0], PATH_SEPARATORS)) {
        words.items[0] = absolute_path(arena, words.items[0]);
        *compiler = shell_command(arena, words);
    }
    return NULL;
}

static void print_verdict(Arena *arena, const Job *job, JobVerdict verdict, bool as_json) {
    if (!as_json) {
        printf("%s:\n    %s\n", job_label(arena, job), strings_join(arena, verdict.differences, "\n    "));
        return;
    }
    JsonWriter json = {.text.arena = arena};
    json_open_object(&json, NULL);
    json_write_job(&json, job);
    json_open_array(&json, "differences");
    FOR_EACH(const char *, difference, verdict.differences)
        json_write_text(&json, NULL, *difference);
    json_close_array(&json);
    json_close_object(&json);
    puts(json.text.data);
}

static ExitStatus print_verdicts(const Plan *plan, const JobVerdict *verdicts, bool as_json) {
    uint32_t counts[AGREEMENT_COUNT] = {0};
    Arena scratch = {0};
    for (uint32_t i = 0; i < plan->jobs.count; i++, arena_reset(&scratch)) {
        counts[verdicts[i].agreement]++;
        if (verdicts[i].agreement == DISAGREED)
            print_verdict(&scratch, &plan->jobs.items[i], verdicts[i], as_json);
    }
    arena_free(&scratch);
    if (!as_json)
        printf("kiln: the two agree on %u job%s, and disagree on %u; both refuse %u, and %u not compared\n",
               counts[AGREED], counts[AGREED] == 1 ? "" : "s", counts[DISAGREED], counts[REFUSED_BY_BOTH],
               counts[NOT_COMPARED]);
    if (!counts[AGREED] && !counts[DISAGREED])
        return complain(EXIT_BAD_USAGE, "nothing was compared, since both refuse every job; 'kiln build' says why");
    return counts[DISAGREED] ? EXIT_BAD_INPUT : EXIT_DONE;
}

ExitStatus command_verify(Arena *arena, Strings words) {
    static const Usage usage = {.name = "verify",
                                .synopsis =
                                    "--against COMPILER [options] [SHADER...]\n\nCompiles the project with Kiln "
                                    "and with another compiler, and tells where they disagree.",
                                .syntax = SYNTAX_KILN,
                                .options = verify_options,
                                .takes_operands = true};
    VerifyChoices choices = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (line.is_finished)
        return line.status;
    Diagnostics diagnostics = {.arena = arena};
    Project project;
    Plan plan;
    Verification verification = {&plan, .shaders = line.operands};
    const char *mistake = check_compiler(arena, &choices.compiler);
    if (mistake ||
        (mistake = resources_configure(arena, choices.worker_count, !choices.no_cache, &verification.resources)))
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    if (!enter_project(&choices.project))
        return EXIT_BAD_USAGE;
    bool is_planned = project_load(arena, choices.project.overrides, &project, &diagnostics) &&
                      plan_make(arena, &project, NULL, &plan, &diagnostics) &&
                      check_shader_names(&plan, line.operands, &diagnostics);
    flush_diagnostics(&diagnostics, &choices.project);
    if (!is_planned)
        return EXIT_BAD_USAGE;
    verification.compiler = choices.compiler;
    const JobVerdict *verdicts;
    mistake = verify_jobs(arena, &verification, &verdicts);
    return mistake ? complain(EXIT_BAD_USAGE, "%s", mistake) : print_verdicts(&plan, verdicts, choices.as_json);
}
