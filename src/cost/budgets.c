#include "cost/budgets.h"

#include <inttypes.h>

enum { MOST_BREACHES_NAMED = 50 }; // for one budget

// NULL if there is none. While a job's stage is unknown, the budgets of every stage may be its own.
static const ManifestEntry *budget_of(const Job *job, const Cost *cost, Figure figure) {
    KilnStage stage = cost->stage ? cost->stage : job->stage;
    const ManifestEntry *found = NULL;
    FOR_EACH(const ManifestEntry *, entry, job->group->shipping.budgets)
        if (text_equal((*entry)->name, figure_name(figure)) &&
            (!stage || !(*entry)->stages || ((*entry)->stages >> stage & 1)))
            found = *entry;
    return found && found->is_on ? found : NULL;
}

// NULL if the figure is within the budget, or unknown.
static const char *describe_breach(Arena *arena, const ManifestEntry *budget, Figure figure, int64_t value) {
    if (!budget || value == UNREPORTED || !is_dearer(figure, value, budget->number))
        return NULL;
    return text_format(arena, "%s %" PRId64 " is %s the budget of %u", figure_name(figure), value,
                       figure == FIGURE_OCCUPANCY ? "under" : "over", budget->number);
}

Strings broken_budgets(Arena *arena, const Job *job, const Cost *cost) {
    Strings breaches = {0};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const char *breach = describe_breach(arena, budget_of(job, cost, figure), figure, cost->figures[figure]);
        if (breach)
            ARRAY_PUSH(arena, breaches, breach);
    }
    return breaches;
}

// The jobs that break one budget, or that it cannot be checked for, for one reason.
typedef struct BudgetTally {
    const ManifestEntry *budget;
    const char *reason; // "" if they break it
    const Job *first;
    uint32_t count;
} BudgetTally;

typedef struct BudgetChecker {
    Diagnostics *diagnostics;
    Arena arena, scratch;
    Map for_vulkan; // the shaders and budgets that have a job for Vulkan
    Map by_reason;
    ARRAY(BudgetTally *) tallies;
} BudgetChecker;

static Bytes budget_key(BudgetChecker *checker, const ManifestEntry *budget, const char *text) {
    return bytes_of(text_format(&checker->scratch, "%p %s", (const void *)budget, text));
}

// Returns the count so far.
static uint32_t tally_job(BudgetChecker *checker, const ManifestEntry *budget, const Job *job, const char *reason) {
    MapEntry *entry = map_entry(&checker->by_reason, budget_key(checker, budget, reason));
    if (!entry->value) {
        entry->value = arena_copy(&checker->arena, &(BudgetTally){budget, reason, job, 0}, sizeof(BudgetTally));
        ARRAY_PUSH(&checker->arena, checker->tallies, entry->value);
    }
    return ++((BudgetTally *)entry->value)->count;
}

// Where a shader is built for Vulkan and for DXIL, its budgets are meant for the first.
static void check_job(BudgetChecker *checker, const Job *job, const Cost *cost) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const ManifestEntry *budget = budget_of(job, cost, figure);
        if (!budget)
            continue;
        MapEntry *measured = map_entry(&checker->for_vulkan, budget_key(checker, budget, job->group->shader));
        const char *breach = describe_breach(&checker->scratch, budget, figure, cost->figures[figure]);
        if (job->group->target->family == TARGET_VULKAN)
            measured->value = checker;
        else if (measured->value)
            continue;
        if (breach && tally_job(checker, budget, job, "") <= MOST_BREACHES_NAMED)
            diagnose(checker->diagnostics, KILN_SEVERITY_ERROR, budget->location, "%s: %s",
                     costed_job_label(&checker->scratch, job), breach);
        else if (cost->figures[figure] == UNREPORTED && cost->status != COST_FAILED)
            tally_job(checker, budget, job, cost->reason ? cost->reason : "this driver does not give that figure");
    }
    if (cost->status == COST_FAILED)
        diagnose(checker->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = job->source},
                 "cannot measure %s: %s", costed_job_label(&checker->scratch, job), cost->reason);
    arena_reset(&checker->scratch);
}

static void report_tally(Arena *arena, const BudgetTally *tally, Diagnostics *diagnostics) {
    KilnLocation location = tally->budget->location;
    if (*tally->reason)
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "this budget cannot be checked for %s%s: %s",
                 costed_job_label(arena, tally->first),
                 tally->count > 1 ? text_format(arena, " and %u more", tally->count - 1) : "", tally->reason);
    else if (tally->count > MOST_BREACHES_NAMED)
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "%u jobs in all break this budget", tally->count);
}

void check_costs(const Plan *plan, const Costs *costs, Words jobs, Diagnostics *diagnostics) {
    BudgetChecker checker = {.diagnostics = diagnostics};
    checker.for_vulkan.arena = checker.by_reason.arena = &checker.arena;
    for (int is_for_vulkan = 1; is_for_vulkan >= 0; is_for_vulkan--)
        FOR_EACH(const uint32_t, job, jobs)
            if ((plan->jobs.items[*job].group->target->family == TARGET_VULKAN) == is_for_vulkan)
                check_job(&checker, &plan->jobs.items[*job], costs->jobs[*job]);
    FOR_EACH(BudgetTally *, tally, checker.tallies)
        report_tally(&checker.arena, *tally, diagnostics);
    arena_free(&checker.arena);
    arena_free(&checker.scratch);
}
