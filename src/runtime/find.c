// From a query to a job, and the record of which jobs were found.
#include "names.h"

// A message has no room for more.
enum { MOST_LISTED = 64 };

static const char *stage_name(KilnStage stage) {
    static const char names[KILN_STAGE_COUNT][16] = {
        "any stage", "vertex",         "hull",         "domain",  "geometry",    "fragment", "compute",  "task",
        "mesh",      "ray_generation", "intersection", "any_hit", "closest_hit", "miss",     "callable", "library"};
    return names[(unsigned)stage < KILN_STAGE_COUNT ? stage : KILN_STAGE_UNKNOWN];
}

static bool path_ends_with(const char *path, const char *end) {
    size_t length = strlen(path), end_length = strlen(end);
    return end_length <= length && strcmp(path + length - end_length, end) == 0 &&
           (end_length == length || path[length - end_length - 1] == '/');
}

static bool fits(const CatalogProgram *program, const KilnQuery *query) {
    return (!query->stage || query->stage == program->stage) &&
           (!query->target || strcmp(query->target, program->target) == 0) &&
           (!query->entry || strcmp(query->entry, program->entry) == 0) &&
           (!query->source || path_ends_with(program->source, query->source));
}

static void list_shaders(const Catalog *catalog, const char *wanted, KilnError *error) {
    kiln_fail(error, KILN_ERROR_NOT_FOUND, "there is no shader '%s'; the bundle has%s", wanted,
              catalog->program_count ? "" : " none");
    for (uint32_t i = 0, listed = 0; error && i < catalog->program_count && listed < MOST_LISTED; i++)
        if (catalog->programs[i].shader_end)
            kiln_add_to_message(error, "%s '%s'", listed++ ? "," : "", catalog->programs[i].shader);
}

static void list_programs(const CatalogProgram *program, const CatalogProgram *end, const KilnQuery *only,
                          KilnError *error) {
    for (uint32_t listed = 0; error && program < end && listed < MOST_LISTED; program++)
        if (!only || fits(program, only))
            kiln_add_to_message(error, "%s %s (%s %s, %s)", listed++ ? "," : "", program->source,
                                stage_name(program->stage), program->entry, program->target);
}

// A source's whole path beats the end of a longer one.
static const CatalogProgram *only_fit(const CatalogProgram *first, const CatalogProgram *end, const KilnQuery *query,
                                      bool *is_ambiguous) {
    const CatalogProgram *found[2] = {NULL, NULL};
    uint32_t counts[2] = {0, 0};
    for (const CatalogProgram *program = first; program < end; program++) {
        if (fits(program, query)) {
            bool is_whole = query->source && strcmp(query->source, program->source) == 0;
            found[is_whole] = program;
            counts[is_whole]++;
        }
    }
    *is_ambiguous = counts[counts[1] > 0] > 1;
    return *is_ambiguous ? NULL : found[counts[1] > 0];
}

// The member that an ambiguous query needs: the first in which the programs that fit it differ.
static const char *missing_member(const CatalogProgram *first, const CatalogProgram *end, const KilnQuery *query) {
    while (!fits(first, query))
        first++;
    bool stages = false, targets = false, entries = false;
    for (const CatalogProgram *other = first; other < end; other++) {
        if (fits(other, query)) {
            stages |= other->stage != first->stage;
            targets |= strcmp(other->target, first->target) != 0;
            entries |= strcmp(other->entry, first->entry) != 0;
        }
    }
    return stages ? "a stage" : targets ? "a target" : entries ? "an entry" : "a source";
}

const CatalogProgram *kiln_find_program(const Catalog *catalog, const KilnQuery *query, KilnError *error) {
    const CatalogName *name = find_name(program_table(catalog), 0, query->shader ? query->shader : "");
    if (!name->text) {
        list_shaders(catalog, query->shader ? query->shader : "", error);
        return NULL;
    }
    const CatalogProgram *first = &catalog->programs[name->index], *end = &catalog->programs[first->shader_end];
    if (query->source &&
        (name = find_name(program_table(catalog), name->index + 1, kiln_file_name(query->source)))->text) {
        first = &catalog->programs[name->index];
        end = &catalog->programs[first->file_end];
    }
    bool is_ambiguous;
    const CatalogProgram *program = only_fit(first, end, query, &is_ambiguous);
    if (program)
        return program;
    if (is_ambiguous)
        kiln_fail(error, KILN_ERROR_AMBIGUOUS, "give %s: in shader '%s' this fits", missing_member(first, end, query),
                  query->shader);
    else
        kiln_fail(error, KILN_ERROR_NOT_FOUND, "shader '%s' has nothing for %s (%s %s, %s); it has", query->shader,
                  query->source ? query->source : "any source", stage_name(query->stage),
                  query->entry ? query->entry : "with any entry", query->target ? query->target : "any target");
    list_programs(first, end, is_ambiguous ? query : NULL, error);
    return NULL;
}

// Starts after the option before, which finds options that come in the manifest's order at once.
const KilnOption *kiln_find_option(const CatalogProgram *program, uint32_t start, const char *name) {
    for (uint32_t i = 0, at = start; i < program->option_count; i++, at++) {
        at = at < program->option_count ? at : 0;
        if (strcmp(program->options[at].name, name) == 0)
            return &program->options[at];
    }
    return NULL;
}

static bool list_options(const CatalogProgram *program, const char *wanted, KilnError *error) {
    kiln_fail(error, KILN_ERROR_NOT_FOUND, "shader '%s' has no option '%s'; it has%s", program->shader, wanted,
              program->option_count ? "" : " none");
    for (uint32_t i = 0; i < program->option_count && i < MOST_LISTED; i++)
        kiln_add_to_message(error, "%s %s", i ? "," : "", program->options[i].name);
    return false;
}

static bool list_values(const CatalogProgram *program, const KilnOption *option, const char *wanted, KilnError *error) {
    kiln_fail(error, KILN_ERROR_NOT_FOUND, "option %s of shader '%s' has no value '%s'; it has", option->name,
              program->shader, wanted);
    for (uint32_t i = 0; i < option->value_count && i < MOST_LISTED; i++)
        kiln_add_to_message(error, "%s '%s'", i ? "," : "", option->values[i]);
    return false;
}

// A game gives all stages of a pipeline the same options, so one that belongs to another stage is only checked.
static bool is_for_other_stage(const Catalog *catalog, const CatalogProgram *program, const KilnOptionValue *given,
                               KilnError *error) {
    const CatalogProgram *first = &catalog->programs[find_name(program_table(catalog), 0, program->shader)->index];
    const KilnOption *found = NULL;
    for (const CatalogProgram *other = first; other < &catalog->programs[first->shader_end]; other++) {
        const KilnOption *option = other->stage == program->stage ? NULL : kiln_find_option(other, 0, given->name);
        if (!option || strcmp(other->target, program->target) != 0)
            continue;
        if (!given->value || find_name(value_table(catalog, option), 0, given->value)->text)
            return true;
        found = option;
    }
    return found ? list_values(program, found, given->value, error) : list_options(program, given->name, error);
}

static bool is_repeated(const KilnOptionValue *options, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (strcmp(options[i].name, options[index].name) == 0)
            return true;
    return false;
}

bool kiln_find_permutation(const Catalog *catalog, const CatalogProgram *program, const KilnOptionValue *options,
                           size_t option_count, uint64_t *permutation, KilnError *error) {
    uint32_t next = 0, unseen = 0; // no option from `unseen` on has been given
    for (size_t i = 0; i < option_count; i++) {
        const KilnOptionValue *given = &options[i];
        const KilnOption *option = kiln_find_option(program, next, given->name);
        if (!option && !is_for_other_stage(catalog, program, given, error))
            return false;
        if (!option)
            continue;
        next = (uint32_t)(option - program->options) + 1;
        if (next <= unseen && is_repeated(options, i))
            return kiln_fail(error, KILN_ERROR_AMBIGUOUS, "the query gives option %s twice", given->name);
        unseen = next > unseen ? next : unseen;
        const CatalogName *value =
            find_name(value_table(catalog, option), 0, given->value ? given->value : option->values[0]);
        if (!value->text)
            return list_values(program, option, given->value, error);
        *permutation += value->index * catalog->weights[option - catalog->options];
    }
    return true;
}

static const char *value_in_query(const void *context, const KilnOption *option) {
    const KilnQuery *query = (const KilnQuery *)context;
    for (size_t i = 0; i < query->option_count; i++)
        if (query->options[i].value && strcmp(query->options[i].name, option->name) == 0)
            return query->options[i].value;
    return option->values[0];
}

// In a wide program, other values may have the same key.
static bool has_wanted_values(const Catalog *catalog, const CatalogProgram *program, KilnJobId job,
                              WantedValues wanted) {
    for (uint32_t i = 0; i < program->option_count; i++)
        if (strcmp(kiln_value_in(catalog, program, job, i), wanted.value(wanted.context, &program->options[i])) != 0)
            return false;
    return true;
}

// Of a wide program's options there are too many to show, so its defaults are left out.
static void describe_value(const CatalogProgram *program, uint32_t option, const char *value, KilnError *error) {
    if (!program->is_wide || strcmp(value, program->options[option].values[0]) != 0)
        kiln_add_to_message(error, " %s=%s", program->options[option].name, value);
}

static KilnJobId find_job(const Catalog *catalog, const CatalogProgram *program, uint64_t permutation,
                          WantedValues wanted, KilnError *error) {
    if (program->is_dense && permutation < program->job_count)
        return program->first_job + (uint32_t)permutation;
    const PackedJob *job = &catalog->jobs[program->first_job];
    for (uint32_t count = program->job_count; count > 1; count -= count / 2)
        job += job[count / 2].permutation <= permutation ? count / 2 : 0;
    KilnJobId nearest = (KilnJobId)(job - catalog->jobs);
    if (job->permutation == permutation && (!program->is_wide || has_wanted_values(catalog, program, nearest, wanted)))
        return nearest;
    kiln_fail(error, KILN_ERROR_NOT_FOUND, "shader '%s' was not built with", program->shader);
    for (uint32_t i = 0; error && i < program->option_count; i++)
        describe_value(program, i, wanted.value(wanted.context, &program->options[i]), error);
    kiln_add_to_message(error, "; it has %u permutation(s), such as", (unsigned)program->job_count);
    for (uint32_t i = 0; error && i < program->option_count; i++)
        describe_value(program, i, kiln_value_in(catalog, program, nearest, i), error);
    return KILN_NO_JOB;
}

KilnJobId kiln_find_job(const KilnBundle *bundle, const CatalogProgram *program, uint64_t permutation,
                        WantedValues wanted, KilnError *error) {
    const Catalog *catalog = &bundle->catalog;
    KilnJobId job = find_job(catalog, program, permutation, wanted, error);
    if (job != KILN_NO_JOB && !READ_MARK(&catalog->marks[job])) {
        SET_MARK(&catalog->marks[job]);
        if (bundle->overlay.found)
            bundle->overlay.found(bundle->overlay.user, job);
    }
    return job;
}

KilnJobId kiln_bundle_find(const KilnBundle *bundle, const KilnQuery *query, KilnError *error) {
    const CatalogProgram *program = bundle ? kiln_find_program(&bundle->catalog, query, error) : NULL;
    uint64_t permutation = 0;
    if (!program ||
        !kiln_find_permutation(&bundle->catalog, program, query->options, query->option_count, &permutation, error))
        return KILN_NO_JOB;
    WantedValues wanted = {value_in_query, query};
    return kiln_find_job(bundle, program, permutation, wanted, error);
}

bool kiln_bundle_was_found(const KilnBundle *bundle, KilnJobId job) {
    return job < kiln_bundle_job_count(bundle) && READ_MARK(&bundle->catalog.marks[job]);
}
