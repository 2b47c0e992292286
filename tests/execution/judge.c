#include "judge.h"

#include "base/files.h"
#include "base/path.h"
#include "run.h"
#include "spirv/binary.h"
#include "spirv/tools.h"

#include <ctype.h>

// Stands in for the vertex stage of a test that has only a fragment stage.
static const char covering_triangle[] = "#version 450\n"
                                        "layout(location = 0) out vec2 uv;\n"
                                        "void main() {\n"
                                        "    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2;\n"
                                        "    gl_Position = vec4(uv * 2 - 1, 0, 1);\n"
                                        "}\n";

typedef enum Variant { PASSES_ON, PASSES_OFF, REFERENCE } Variant;

typedef struct Trial {
    const Judge *judge;
    Arena *arena;
    TestFile test;
    Variant variant;
    Shaders shaders;
    ARRAY(KilnResult *) results;
    Map first_results; // from a name that must agree to its Values
    Outcome outcome;
} Trial;

PRINTF_LIKE(3) static void conclude(Trial *trial, Verdict verdict, const char *format, ...) {
    static const char *const variants[] = {"", "with the passes off: ", "with the reference compiler: "};
    va_list arguments;
    va_start(arguments, format);
    const char *reason = text_format_list(trial->arena, format, arguments);
    va_end(arguments);
    if (verdict > trial->outcome.verdict)
        trial->outcome = (Outcome){verdict, text_format(trial->arena, "%s%s", variants[trial->variant], reason)};
}

static const KilnResult *compile(Trial *trial, const KilnJob *job) {
    KilnResult *result = kiln_compile(trial->judge->compiler, job);
    ARRAY_PUSH(trial->arena, trial->results, result);
    if (!result->succeeded)
        return result;
    Shader shader = {job->stage, {result->code, result->code_size}, NULL, NULL};
    shader.module = module_read(trial->arena, shader.code, job->path, &(Diagnostics){.arena = trial->arena});
    shader.reflection = reflect_module(trial->arena, shader.module, job->entry);
    ARRAY_PUSH(trial->arena, trial->shaders, shader);
    return result;
}

static void compile_stage(Trial *trial, const StageRequest *stage) {
    Arena *arena = trial->arena;
    char *define = text_format(arena, "STAGE_%s", stage->name);
    for (char *letter = define; *letter; letter++)
        *letter = (char)toupper(*letter);
    Strings flags = {0};
    strings_append(arena, &flags, trial->test.flags);
    if (trial->variant == REFERENCE) {
        ARRAY_PUSH(arena, flags, text_format(arena, "--compiler=%s", trial->judge->reference));
        ARRAY_PUSH(arena, flags, "-DREFERENCE_COMPILER");
    }
    ARRAY_PUSH(arena, flags, NULL);
    compile(trial, &(KilnJob){.path = trial->test.path,
                              .stage = stage->stage,
                              .entry = stage->entry,
                              .defines = (const char *const[]){define, NULL},
                              .flags = flags.items,
                              .optimize = trial->variant == PASSES_OFF ? KILN_OPTIMIZE_NONE : KILN_OPTIMIZE_DEFAULT});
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
    FOR_EACH(KilnResult *, item, trial->results) {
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
    for (uint32_t i = 0; i < test->checks.count && trial->variant != REFERENCE; i++) {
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

static const char *text_to_search(Trial *trial, CheckKind kind) {
    Buffer text = {.arena = trial->arena};
    FOR_EACH(KilnResult *, result, trial->results) {
        SpirvTools tools = {trial->arena, &(Diagnostics){.arena = trial->arena}, trial->test.path, 0};
        spirv_choose_environment(&tools, "spv1.6", 0);
        Bytes part = kind == CHECK_CODE ? spirv_disassemble(&tools, (Bytes){(*result)->code, (*result)->code_size})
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

// The first run's result, as what the others must give.
static Values agreed_values(Trial *trial, const char *name, Bytes content) {
    MapEntry *entry = map_entry(&trial->first_results, bytes_of(name));
    if (!entry->value) {
        Values *values = entry->value = NEW(trial->arena, Values);
        for (size_t offset = 0; offset + sizeof(uint32_t) <= content.size; offset += sizeof(uint32_t))
            ARRAY_PUSH(trial->arena, *values,
                       (Value){VALUE_INTEGER, sizeof(uint32_t), *(const uint32_t *)(content.data + offset)});
    }
    return *(const Values *)entry->value;
}

static const char *check_result(Trial *trial, const Run *run, const Check *check) {
    FOR_EACH(Resource *, resource, run->resources) {
        if (!text_equal((*resource)->data->name, check->text))
            continue;
        Values expected =
            check->kind == CHECK_VALUES ? check->values : agreed_values(trial, check->text, (*resource)->content);
        return values_compare(trial->arena, expected, (*resource)->content, check->tolerance);
    }
    return "no shader uses it";
}

static void execute(Trial *trial) {
    if (trial->shaders.items[0].stage == KILN_STAGE_FRAGMENT)
        compile(trial, &(KilnJob){.path = "cover.vert",
                                  .stage = KILN_STAGE_VERTEX,
                                  .content = covering_triangle,
                                  .content_size = strlen(covering_triangle)});
    FOR_EACH(const Shader, shader, trial->shaders) {
        const char *feature = device_lacks(trial->judge->device, shader->module);
        if (feature) {
            conclude(trial, VERDICT_SKIPPED, "compiled but not run, as the device lacks %s", feature);
            return;
        }
    }
    Run run = {.arena = trial->arena, .device = trial->judge->device, .test = &trial->test, .shaders = trial->shaders};
    if (!run_execute(&run))
        conclude(trial, VERDICT_FAILED, "%s", run.problem);
    FOR_EACH(const Check, check, trial->test.checks) {
        const char *difference =
            !run.problem && check->kind <= CHECK_AGREEMENT ? check_result(trial, &run, check) : NULL;
        if (difference)
            conclude(trial, VERDICT_FAILED, "line %u: %s: %s", check->line, check->text, difference);
    }
    run_end(&run);
}

static void try_variant(Trial *trial) {
    const TestFile *test = &trial->test;
    FOR_EACH(const StageRequest, stage, test->stages)
        compile_stage(trial, stage);
    check_diagnostics(trial);
    bool is_compiled = trial->shaders.count == test->stages.count;
    if (is_compiled && trial->variant == PASSES_ON) {
        check_fragments(trial, CHECK_CODE);
        check_fragments(trial, CHECK_REFLECTION);
    }
    if (is_compiled && (test_file_has_check(test, CHECK_VALUES) || test_file_has_check(test, CHECK_AGREEMENT)))
        execute(trial);
    while (trial->results.count)
        kiln_result_destroy(trial->results.items[--trial->results.count]);
    trial->shaders.count = 0;
}

Outcome judge_file(const Judge *judge, Arena *arena, const char *path) {
    Trial trial = {
        .judge = judge, .arena = arena, .test = {.arena = arena, .path = path}, .first_results.arena = arena};
    Bytes text;
    int error = file_read(arena, path, SIZE_MAX, &text);
    const char *problem = error ? uv_strerror(error) : test_file_read(&trial.test, text.data);
    if (problem)
        return (Outcome){VERDICT_FAILED, problem};
    // Kiln's passes take only HLSL.
    bool is_hlsl = text_ends_with(path, ".hlsl");
    bool has_reference = judge->reference && !test_file_has_check(&trial.test, CHECK_ERROR);
    Variant last = !is_hlsl ? PASSES_ON : has_reference ? REFERENCE : PASSES_OFF;
    for (; trial.variant <= last && trial.outcome.verdict != VERDICT_FAILED; trial.variant++)
        try_variant(&trial);
    return trial.outcome;
}
