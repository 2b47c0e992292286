// A look-up by numbers. A permutation is a sum with one term for each option, so the texts are turned into terms once.
#include "internal.h"

#include <kiln/lookup.h>

typedef struct Term {
    uint64_t amount;
    bool is_known;
} Term;

struct KilnLookup {
    const KilnBundle *bundle;
    const CatalogProgram *program;
    const KilnOption *options;
    uint32_t option_count;
    Term *terms;       // for each value of each of `options`
    uint32_t *columns; // for each of the program's options: its index in `options` plus one, or 0
};

static bool find_term(const KilnLookup *lookup, const KilnOption *option, uint32_t value, uint64_t *amount,
                      KilnError *error) {
    KilnOptionValue given = {option->name, option->values[value]};
    return kiln_find_permutation(&lookup->bundle->catalog, lookup->program, &given, 1, amount, error);
}

static bool fill_terms(KilnLookup *lookup, KilnError *error) {
    Term *term = lookup->terms;
    for (uint32_t i = 0; i < lookup->option_count; i++) {
        const KilnOption *option = &lookup->options[i], *own = kiln_find_option(lookup->program, i, option->name);
        uint32_t *column = own ? &lookup->columns[own - lookup->program->options] : NULL;
        if (column && *column)
            return kiln_fail(error, KILN_ERROR_AMBIGUOUS, "the look-up has option %s twice", option->name);
        if (column)
            *column = i + 1;
        for (uint32_t value = 0; value < option->value_count; value++, term++)
            term->is_known =
                (!own && (!value || !*option->values[value])) || find_term(lookup, option, value, &term->amount, NULL);
    }
    return true;
}

const KilnLookup *kiln_bundle_lookup(const KilnBundle *bundle, const KilnQuery *query, const KilnOption *options,
                                     uint32_t option_count, KilnError *error) {
    const CatalogProgram *program = bundle ? kiln_find_program(&bundle->catalog, query, error) : NULL;
    if (!program || (query->option_count &&
                     !kiln_fail(error, KILN_ERROR_AMBIGUOUS, "a look-up takes options as numbers, not in its query")))
        return NULL;
    uint64_t columns_at = blob_aligned(sizeof(KilnLookup));
    for (uint32_t i = 0; i < option_count; i++)
        columns_at += (uint64_t)options[i].value_count * sizeof(Term);
    uint64_t size = columns_at + (uint64_t)program->option_count * sizeof(uint32_t);
    uint8_t *memory = (uint8_t *)kiln_allocate(&bundle->allocator, size, error);
    if (!memory)
        return NULL;
    KilnLookup *lookup = (KilnLookup *)memset(memory, 0, (size_t)size);
    lookup->bundle = bundle;
    lookup->program = program;
    lookup->options = options;
    lookup->option_count = option_count;
    lookup->terms = (Term *)(void *)(memory + blob_aligned(sizeof(KilnLookup)));
    lookup->columns = (uint32_t *)(void *)(memory + columns_at);
    if (fill_terms(lookup, error))
        return lookup;
    kiln_bundle_free(bundle, lookup);
    return NULL;
}

typedef struct NumberedValues {
    const KilnLookup *lookup;
    const uint32_t *values;
} NumberedValues;

static const char *numbered_value(const void *context, const KilnOption *option) {
    const NumberedValues *given = (const NumberedValues *)context;
    uint32_t column = given->lookup->columns[option - given->lookup->program->options];
    return column ? given->lookup->options[column - 1].values[given->values[column - 1]] : option->values[0];
}

static KilnJobId refuse_value(const KilnLookup *lookup, const KilnOption *option, uint32_t value, KilnError *error) {
    uint64_t amount = 0;
    if (value < option->value_count)
        find_term(lookup, option, value, &amount, error);
    else
        kiln_fail(error, KILN_ERROR_NOT_FOUND, "option %s has no value with the number %u; it has %u", option->name,
                  (unsigned)value, (unsigned)option->value_count);
    return KILN_NO_JOB;
}

KilnJobId kiln_lookup_find(const KilnLookup *lookup, const uint32_t *values, KilnError *error) {
    if (!lookup)
        return KILN_NO_JOB;
    uint64_t permutation = 0;
    const Term *terms = lookup->terms;
    for (uint32_t i = 0; i < lookup->option_count; terms += lookup->options[i++].value_count) {
        if (values[i] >= lookup->options[i].value_count || !terms[values[i]].is_known)
            return refuse_value(lookup, &lookup->options[i], values[i], error);
        permutation += terms[values[i]].amount;
    }
    NumberedValues given = {lookup, values};
    WantedValues wanted = {numbered_value, &given};
    return kiln_find_job(lookup->bundle, lookup->program, permutation, wanted, error);
}
