#include "lsp/job_subsets.h"

enum { FACT_SOURCE, FACT_TARGET, FACT_ENTRY, FIRST_OPTION_FACT };

// The options are those of `model`.
static const char *fact_of(const Job *job, const Job *model, uint32_t fact) {
    switch (fact) {
    case FACT_SOURCE: return job->source;
    case FACT_TARGET: return job->group->target->name;
    case FACT_ENTRY: return job->entry;
    default: return job_option_value(job, model->group->options.items[fact - FIRST_OPTION_FACT].name);
    }
}

static Words sharing_fact(Arena *arena, const Job *jobs, Words among, const Job *model, uint32_t fact) {
    Words sharing = {0};
    FOR_EACH(const uint32_t, job, among)
        if (text_equal(fact_of(&jobs[*job], model, fact), fact_of(model, model, fact)))
            ARRAY_PUSH(arena, sharing, *job);
    return sharing;
}

// A fact is named if all of `some` have it, and it rules out some of those that are still left.
const char *describe_subset(Arena *arena, const Job *jobs, Words some, Words all) {
    const Job *model = &jobs[some.items[0]];
    Buffer text = {.arena = arena};
    Words left = all;
    for (uint32_t fact = 0; fact < FIRST_OPTION_FACT + model->group->options.count; fact++) {
        if (sharing_fact(arena, jobs, some, model, fact).count < some.count)
            continue;
        Words fewer = sharing_fact(arena, jobs, left, model, fact);
        const char *value = fact_of(model, model, fact);
        if (fewer.count < left.count && fact < FIRST_OPTION_FACT)
            buffer_format(&text, " %s %s", fact == FACT_TARGET ? "for" : "in", value);
        else if (fewer.count < left.count)
            buffer_format(&text, " %s %s=%s", strstr(buffer_text(&text), " with ") ? "and" : "with",
                          model->group->options.items[fact - FIRST_OPTION_FACT].name, value);
        left = fewer;
    }
    const char *example = left.count > some.count ? text_format(arena, ", such as %s", job_label(arena, model)) : "";
    return text_format(arena, "only%s%s %u of %u jobs%s", buffer_text(&text), text.size ? ":" : " in", some.count,
                       all.count, example);
}
