#include "pipeline/verify.h"

#include "base/loop.h"
#include "base/path.h"
#include "base/programs.h"
#include "compile/external/command.h"
#include "compile/front_ends.h"
#include "interface/differences.h"
#include "pipeline/schedule/pool.h"
#include "platform/out_of_memory.h"
#include "platform/platform.h"

#include <stdlib.h>

// The pool's job 2N is Kiln's side of the plan's job N, and 2N + 1 is the other compiler's.
typedef struct JobComparer {
    Arena *arena;
    const Verification *verification;
    CompilerFamily family;
    const char *name;
    Pool *pool;
    JobVerdict *verdicts;
    Bytes *waiting; // for each job, the outcome of the side that has finished first
    uint32_t left;
    uint64_t cached_size;
} JobComparer;

static CompilerFamily family_of(Arena *arena, const char *compiler) {
    return compiler_family(arena, &(CompileOptions){.compiler = compiler});
}

static const char *compiler_of(const Job *job) {
    const char *compiler = settings_find(job->group->settings, "compiler");
    return compiler && !text_equal(compiler, "kiln") ? compiler : NULL;
}

// A job that a third compiler builds may be in a language of its own.
static bool is_comparable(const JobComparer *comparer, Arena *scratch, const Job *job) {
    KilnLanguage language = job->group->language;
    TargetFamily target = first_target(job->group->target)->family;
    bool is_understood = comparer->family == FAMILY_GLSLC      ? language == KILN_LANGUAGE_GLSL
                         : comparer->family == FAMILY_TEMPLATE ? is_preprocessed_language(language)
                                                               : language == KILN_LANGUAGE_HLSL;
    return is_understood && target != TARGET_OWN && job_is_among(job, comparer->verification->shaders) &&
           (!compiler_of(job) || family_of(scratch, compiler_of(job)) == comparer->family);
}

// Where the manifest names the compiler that is meant, its program and its flags are the ones that ship.
static const char *other_compiler(const Verification *verification, const Job *job) {
    return compiler_of(job) && !strpbrk(verification->compiler, "/\\ ") ? compiler_of(job) : verification->compiler;
}

static Task describe_side(void *context, Arena *arena, uint32_t side) {
    const JobComparer *comparer = context;
    const Job *job = &comparer->verification->plan->jobs.items[side / 2];
    bool is_other = side % 2;
    Task task = task_of(arena, job);
    Settings given = task.settings;
    task.settings = (Settings){0};
    task.generation = 1; // so that the results come back, and are not written
    // Kiln reflects GLSL before it is optimised, and another compiler's module only afterwards, with fewer resources.
    const char *left_out = job->group->language == KILN_LANGUAGE_GLSL ? "optimize optimizer_passes" : "";
    FOR_EACH(const Setting, setting, given)
        if (!flag_is_among(setting->option->key, left_out) &&
            !flag_is_among(setting->option->key, "compiler next_target strip_reflection strip_root_signature") &&
            (!text_equal(setting->option->key, "compiler_flags") || (is_other && compiler_of(job))))
            ARRAY_PUSH(arena, task.settings, *setting);
    if (is_other)
        ARRAY_PUSH(arena, task.settings, compile_setting("compiler", other_compiler(comparer->verification, job)));
    return task;
}

static const char *refusal(Arena *arena, const char *compiler, const Outcome *outcome) {
    Buffer text = {.arena = arena};
    buffer_format(&text, "only %s refuses it", compiler);
    FOR_EACH(const KilnDiagnostic, diagnostic, outcome->diagnostics.list) {
        if (diagnostic->severity == KILN_SEVERITY_WARNING || diagnostic->severity == KILN_SEVERITY_NOTE)
            continue;
        KilnDiagnostic first = *diagnostic;
        first.location.source_line = NULL;
        buffer_append_text(&text, ": ");
        diagnostic_format(&text, &first, ".");
        break;
    }
    return text_trim(arena, buffer_bytes(&text));
}

static CompiledJob result_of(const char *compiler, const Outcome *outcome) {
    return (CompiledJob){compiler, outcome->unpublished.output, outcome->unpublished.reflection};
}

static JobVerdict judge(const JobComparer *comparer, Arena *scratch, const Job *job, const Outcome *own,
                        const Outcome *other) {
    Strings found = {0};
    if (own->succeeded && other->succeeded)
        found = find_differences(scratch, result_of("Kiln", own), result_of(comparer->name, other),
                                 job->stage == KILN_STAGE_LIBRARY);
    else if (own->succeeded || other->succeeded)
        ARRAY_PUSH(scratch, found,
                   own->succeeded ? refusal(scratch, comparer->name, other) : refusal(scratch, "Kiln", own));
    JobVerdict verdict = {.agreement = found.count ? DISAGREED : own->succeeded ? AGREED : REFUSED_BY_BOTH};
    FOR_EACH(const char *, difference, found)
        ARRAY_PUSH(comparer->arena, verdict.differences, text_copy(comparer->arena, *difference));
    return verdict;
}

static void take_side(void *context, Arena *arena, uint32_t side, const Outcome *outcome) {
    JobComparer *comparer = context;
    Bytes *waiting = &comparer->waiting[side / 2], unread = *waiting;
    Outcome earlier;
    comparer->cached_size += outcome->cached_size;
    if (outcome_receive(arena, &unread, &earlier)) {
        comparer->verdicts[side / 2] = judge(comparer, arena, &comparer->verification->plan->jobs.items[side / 2],
                                             side % 2 ? &earlier : outcome, side % 2 ? outcome : &earlier);
        free((void *)waiting->data);
    } else {
        Buffer message = {.arena = arena};
        outcome_send(&message, outcome);
        char *kept = malloc(message.size);
        if (!kept)
            platform_out_of_memory();
        *waiting = (Bytes){memcpy(kept, message.data, message.size), message.size};
    }
    if (!--comparer->left)
        pool_stop(comparer->pool);
}

// Both sides of a source's jobs make one span.
static void queue_sides(JobComparer *comparer, Words jobs) {
    const Job *all = comparer->verification->plan->jobs.items;
    uint32_t *sides = NEW_ARRAY(comparer->arena, uint32_t, 2 * (size_t)jobs.count);
    for (uint32_t first = 0, end = 0; first < jobs.count; first = end) {
        while (end < jobs.count && text_equal(all[jobs.items[end]].source, all[jobs.items[first]].source))
            end++;
        shuffle_jobs(jobs.items + first, end - first);
        for (uint32_t i = 2 * first; i < 2 * end; i++)
            sides[i] = 2 * jobs.items[i / 2] + i % 2;
        pool_add(comparer->pool, NO_SETUP, (JobSpan){sides + 2 * (size_t)first, 2 * (end - first)});
    }
}

const char *verify_jobs(Arena *arena, const Verification *verification, const JobVerdict **verdicts) {
    const Plan *plan = verification->plan;
    CompileOptions other = {.compiler = verification->compiler};
    JobComparer comparer = {arena,
                            verification,
                            compiler_family(arena, &other),
                            path_name(compiler_words(arena, &other).items[0]),
                            .verdicts = NEW_ARRAY(arena, JobVerdict, plan->jobs.count),
                            .waiting = NEW_ARRAY(arena, Bytes, plan->jobs.count)};
    Arena scratch = {0};
    Words jobs = {0};
    for (uint32_t i = 0; i < plan->jobs.count; i++, arena_reset(&scratch))
        if (is_comparable(&comparer, &scratch, &plan->jobs.items[i]))
            ARRAY_PUSH(arena, jobs, i);
    arena_free(&scratch);
    uv_loop_t loop;
    char program[4096];
    size_t size = sizeof program;
    if (!jobs.count)
        return "no job is in a language and for a target that both compilers have";
    other.compiler = other_compiler(verification, &plan->jobs.items[jobs.items[0]]);
    const char *name = compiler_words(arena, &other).items[0];
    if (!find_program(arena, name, &(Strings){0}))
        return text_format(arena, "cannot find the compiler '%s'", name);
    if (uv_exepath(program, &size) != 0 || uv_loop_init(&loop) != 0)
        return "cannot start the workers";
    comparer.left = 2 * jobs.count;
    BuildResources resources = verification->resources;
    resources.worker_count = MIN(resources.worker_count, comparer.left);
    resources.runs_dxc = comparer.family == FAMILY_DXC;
    platform_survive_broken_pipes();
    comparer.pool =
        pool_create(arena, &loop, program, resources, (PoolClient){&comparer, describe_side, take_side, NULL});
    queue_sides(&comparer, jobs);
    pool_dispatch(comparer.pool);
    uv_run(&loop, UV_RUN_DEFAULT);
    loop_end(&loop);
    pool_destroy(comparer.pool);
    cache_account(arena, &resources.cache, comparer.cached_size);
    *verdicts = comparer.verdicts;
    return NULL;
}
