#include "judge.h"

#include "base/path.h"
#include "dxil/executor.h"
#include "results.h"
#include "spirv/tools.h"
#include "vulkan/executor.h"

enum { WAVE_SIZE_WITHOUT_DEVICE = 8 };

// One file on one target.
typedef struct Trial {
    const Judge *judge;
    Arena *arena;
    TestFile test;
    Build build;
    Map executions;     // from the code of all stages, since two ways of compiling often give the same
    Map *first_results; // from a name that must agree to its Values, for all targets
    Outcome outcome;
} Trial;

PRINTF_LIKE(3) static void conclude(Trial *trial, Verdict verdict, const char *format, ...) {
    static const char *const variants[] = {"", "with the passes off: ", "with the reference compiler: "};
    va_list arguments;
    va_start(arguments, format);
    const char *reason = text_format_list(trial->arena, format, arguments);
    va_end(arguments);
    const char *model = trial->build.model ? text_format(trial->arena, "at shader model %s: ", trial->build.model) : "";
    if (verdict > trial->outcome.verdict)
        trial->outcome =
            (Outcome){verdict, text_format(trial->arena, "%s%s%s", model, variants[trial->build.variant], reason)};
}

static bool is_expected(const Trial *trial, const Check *check, const KilnDiagnostic *diagnostic) {
    CheckKind kind = diagnostic->severity == KILN_SEVERITY_WARNING ? CHECK_WARNING : CHECK_ERROR;
    return check->kind == kind && diagnostic->severity != KILN_SEVERITY_NOTE &&
           diagnostic->location.line == check->line && diagnostic->location.file &&
           text_equal(path_name(diagnostic->location.file), path_name(trial->test.path)) &&
           strstr(diagnostic->message, check->text);
}

static void check_diagnostics(Trial *trial) {
    const TestFile *test = &trial->test;
    bool *is_met = NEW_ARRAY(trial->arena, bool, test->checks.count);
    Buffer messages = {.arena = trial->arena};
    FOR_EACH(KilnResult *, item, trial->build.results) {
        const KilnResult *result = *item;
        buffer_append_text(&messages, result->messages);
        for (const KilnDiagnostic *diagnostic = result->diagnostics;
             diagnostic != result->diagnostics + result->diagnostic_count; diagnostic++) {
            bool is_wanted = diagnostic->severity < KILN_SEVERITY_ERROR;
            for (uint32_t i = 0; i < test->checks.count; i++) {
                if (is_expected(trial, &test->checks.items[i], diagnostic))
                    is_wanted = is_met[i] = true;
            }
            if (!is_wanted)
                conclude(trial, VERDICT_FAILED, "an error on line %u is not expected:\n%s", diagnostic->location.line,
                         result->messages);
        }
    }
    for (uint32_t i = 0; i < test->checks.count && trial->build.variant != REFERENCE; i++) {
        const Check *check = &test->checks.items[i];
        if ((check->kind == CHECK_ERROR || check->kind == CHECK_WARNING) && !is_met[i])
            conclude(trial, VERDICT_FAILED, "line %u has no message with '%s'\n%s", check->line, check->text,
                     buffer_text(&messages));
    }
}

// Any run of white space counts as one space.
static const char *squeezed(Arena *arena, const char *text) {
    return strings_join(arena, text_split(arena, text, " \t\n"), " ");
}

static Bytes disassembly(const Trial *trial, Bytes code) {
#if RUNS_DXIL
    if (trial->test.target == TEST_DXIL)
        return bytes_of(dxil_disassemble(trial->arena, code));
#endif
    SpirvTools tools = {trial->arena, &(Diagnostics){.arena = trial->arena}, trial->test.path, 0};
    spirv_choose_environment(&tools, "spv1.6", 0);
    return spirv_disassemble(&tools, code);
}

static const char *text_to_search(Trial *trial, CheckKind kind) {
    Buffer text = {.arena = trial->arena};
    FOR_EACH(KilnResult *, result, trial->build.results) {
        Bytes part = kind == CHECK_CODE ? disassembly(trial, (Bytes){(*result)->code, (*result)->code_size})
                                        : bytes_of((*result)->reflection);
        buffer_append(&text, part.data, part.size);
    }
    return squeezed(trial->arena, buffer_text(&text));
}

static void check_fragments(Trial *trial, CheckKind kind) {
    const char *text = test_file_has_check(&trial->test, kind) ? text_to_search(trial, kind) : "";
    FOR_EACH(const Check, check, trial->test.checks) {
        if (check->kind != kind)
            continue;
        const char *fragment = squeezed(trial->arena, check->text);
        int count = 0;
        for (const char *found = text; (found = strstr(found, fragment)); found++)
            count++;
        if (check->count < 0 ? count == 0 : count != check->count)
            conclude(trial, VERDICT_FAILED, "line %u: '%s' occurs %d times", check->line, check->text, count);
    }
}

#if RUNS_DXIL
static Execution execute_dxil(Trial *trial) {
    const Judge *judge = trial->judge;
    uint32_t wave_size = judge->device ? judge->device->subgroups.subgroupSize : WAVE_SIZE_WITHOUT_DEVICE;
    Bindings bindings;
    Execution execution =
        dxil_execute(trial->arena, &trial->test, trial->build.binaries, wave_size, judge->saver ? &bindings : NULL);
    const char *problem = judge->saver ? save_build(judge->saver, &trial->build, bindings) : NULL;
    if (problem)
        execution.problem = problem;
    return execution;
}
#endif

static Execution execute_on_target(Trial *trial) {
#if RUNS_DXIL
    if (trial->test.target == TEST_DXIL)
        return execute_dxil(trial);
#endif
    if (trial->build.binaries.items[0].stage == KILN_STAGE_FRAGMENT)
        build_covering_triangle(&trial->build);
    return vulkan_execute(trial->arena, trial->judge->device, &trial->test, trial->build.binaries);
}

static void execute(Trial *trial) {
    Buffer code = {.arena = trial->arena};
    FOR_EACH(const Binary, binary, trial->build.binaries)
        buffer_append(&code, binary->code.data, binary->code.size);
    MapEntry *entry = map_entry(&trial->executions, buffer_bytes(&code));
    if (entry->value)
        return;
    entry->value = trial;
    Execution execution = execute_on_target(trial);
    const char *difference = NULL;
    if (execution.problem)
        conclude(trial, VERDICT_FAILED, "%s", execution.problem);
    else if (execution.lack)
        conclude(trial, VERDICT_SKIPPED, "compiled but not run, as %s", execution.lack);
    else if ((difference = results_compare(&trial->test, &execution, trial->first_results)))
        conclude(trial, VERDICT_FAILED, "%s", difference);
}

static void try_variant(Trial *trial, Variant variant, const char *model) {
    const TestFile *test = &trial->test;
    trial->build = build_stages(trial->arena, &trial->judge->compilers, test, variant, model);
    if (trial->build.problem)
        conclude(trial, VERDICT_FAILED, "%s", trial->build.problem);
    check_diagnostics(trial);
    bool is_compiled = trial->build.binaries.count == test->stages.count;
    if (is_compiled && variant == PASSES_ON) {
        check_fragments(trial, CHECK_CODE);
        check_fragments(trial, CHECK_REFLECTION);
    }
    if (is_compiled && (test_file_has_check(test, CHECK_VALUES) || test_file_has_check(test, CHECK_AGREEMENT)))
        execute(trial);
    build_end(&trial->build);
}

// Only HLSL has Kiln's passes and a reference. The reference comes last, so that its faults hide none of Kiln's.
static void try_variants(Trial *trial) {
    const TestFile *test = &trial->test;
    bool has_reference = trial->judge->compilers.reference && !test->is_unlike_dxc &&
                         !test_file_has_check(test, CHECK_ERROR) && reference_takes_flags(test);
    Variant last = !text_ends_with(test->path, ".hlsl") ? PASSES_ON : has_reference ? REFERENCE : PASSES_OFF;
    for (Variant variant = PASSES_ON; variant <= last; variant++) {
        for (uint32_t i = 0; i < MAX(test->models.count, 1u) && trial->outcome.verdict != VERDICT_FAILED; i++)
            try_variant(trial, variant, test->models.count ? test->models.items[i] : NULL);
    }
}

void judge_file(const Judge *judge, Arena *arena, const char *path, Outcome outcomes[TEST_TARGET_COUNT]) {
    Map first_results = {.arena = arena};
    Trial trials[TEST_TARGET_COUNT];
    const char *problem = NULL;
    uint32_t check_count = 0;
    for (TestTarget target = 0; target < TEST_TARGET_COUNT; target++) {
        Trial *trial = &trials[target];
        *trial = (Trial){.judge = judge, .arena = arena, .executions.arena = arena, .first_results = &first_results};
        const char *fault = test_file_read(&trial->test, arena, path, target);
        problem = problem ? problem : fault;
        check_count += trial->test.is_for_other_target ? 0 : trial->test.checks.count;
    }
    if (!problem && !check_count)
        problem = "it checks nothing";
    for (TestTarget target = 0; target < TEST_TARGET_COUNT; target++) {
        Trial *trial = &trials[target];
        if (judge->tries[target] && (problem || !trial->test.is_for_other_target))
            trial->outcome = (Outcome){problem ? VERDICT_FAILED : VERDICT_PASSED, problem};
        if (trial->outcome.verdict == VERDICT_PASSED)
            try_variants(trial);
        outcomes[target] = trial->outcome;
    }
}
