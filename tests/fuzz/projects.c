// The files that a plan is made from. Each input is written into the working folder, and the plan is made.
#include "fuzz.h"

#include "base/files.h"
#include "compile/disk.h"
#include "cost/baseline.h"
#include "project/plan.h"

#include <ctype.h>

enum { MOST_JOBS_USED = 16 };

// A pattern such as "/**" would search the whole machine.
static bool may_leave_folder(const char *text) {
    for (const char *at = text; *at; at++) {
        bool follows_name = at > text && (isalnum((unsigned char)at[-1]) || at[-1] == '*');
        if (strchr("/\\", *at) && !follows_name)
            return true;
    }
    return false;
}

// Each list or option may double the jobs, and a million of those are slow without being wrong.
static bool may_have_many_jobs(const char *text) {
    enum { MOST_LISTS = 12 };
    int lists = 0;
    for (; *text; text++)
        lists += *text == '{' || text_starts_with(text, "option.");
    return lists > MOST_LISTS;
}

static bool make_plan(Arena *arena, Bytes manifest, const char *path, Bytes input) {
    REQUIRE(file_write(MANIFEST_NAME, manifest) == 0 && (!path || file_write(path, input) == 0));
    Bytes text;
    read_text_file(arena, MANIFEST_NAME, &text);
    Diagnostics diagnostics = {.arena = arena};
    Project project;
    Plan plan = {0};
    bool accepted = project_load(arena, (Overrides){0}, &project, &diagnostics) && !may_leave_folder(text.data) &&
                    !may_have_many_jobs(input.data) && plan_make(arena, &project, NULL, &plan, &diagnostics);
    diagnostics_text(arena, &diagnostics, "");
    for (uint32_t i = 0; accepted && i < MIN(plan.jobs.count, (uint32_t)MOST_JOBS_USED); i++) {
        job_label(arena, &plan.jobs.items[i]);
        job_command(arena, &plan.jobs.items[i]);
    }
    return accepted && plan.jobs.count;
}

bool fuzz_manifest(Arena *arena, Bytes input) {
    return make_plan(arena, input, NULL, input);
}

bool fuzz_shadermake(Arena *arena, Bytes input) {
    return make_plan(arena, bytes_of("[shader old]\nimport = input.cfg\ndefine = GIVEN\n"), "input.cfg", input);
}

bool fuzz_permutation_list(Arena *arena, Bytes input) {
    static const char manifest[] = "[shader sprite]\nsource = sprite.hlsl\nvertex = vs_main\npermutations = input.txt\n"
                                   "option.A = 0, 1, 2\noption.A2 = low, high\nexclude = A == 2 && A2 == high\n";
    return make_plan(arena, bytes_of(manifest), "input.txt", input);
}

// The input is compared with a plan whose jobs all have the same figures.
bool fuzz_baseline(Arena *arena, Bytes input) {
    REQUIRE(file_write("input.jsonl", input) == 0);
    is_baseline(input);
    Diagnostics diagnostics = {.arena = arena};
    Baseline baseline;
    if (!baseline_read(arena, "input.jsonl", &baseline, &diagnostics))
        return false;
    Project project;
    Plan plan;
    REQUIRE(project_load(arena, (Overrides){0}, &project, &diagnostics) &&
            plan_make(arena, &project, NULL, &plan, &diagnostics));
    Costs costs = {.device = "device", .driver = "driver", .jobs = NEW_ARRAY(arena, const Cost *, plan.jobs.count)};
    const Cost cost = {.status = COST_MEASURED, .figures = {32, 16}};
    Words jobs = {0};
    for (uint32_t i = 0; i < plan.jobs.count; i++) {
        costs.jobs[i] = &cost;
        ARRAY_PUSH(arena, jobs, i);
    }
    Buffer markdown = {.arena = arena};
    write_comparison(&markdown, &baseline, &plan, &costs, jobs, (Strings){0});
    return strstr(markdown.data, "#### Dearer");
}
