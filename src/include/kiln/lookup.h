// Finds jobs by numbers, with no comparing of texts. A shader's generated header wraps this in functions that take its
// enums:
//
//     KilnQuery query = {.stage = KILN_STAGE_FRAGMENT};
//     const KilnLookup *lookup = lighting_lookup(bundle, query, &error); // once
//     KilnJobId job = lighting_find(lookup, (lighting_Permutation){.fog = lighting_FOG_1}, &error);
//     kiln_bundle_free(bundle, lookup);
#ifndef KILN_LOOKUP_H
#define KILN_LOOKUP_H

#include <kiln/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct KilnLookup KilnLookup;

// Chooses a source, stage, entry point and target by the query, which must give no options. `options` numbers the
// options and their values in any order, whatever the bundle's is, and must outlast the result. That is one allocation,
// for kiln_bundle_free, or NULL on failure. Any number of threads may share it.
const KilnLookup *kiln_bundle_lookup(const KilnBundle *bundle, const KilnQuery *query, const KilnOption *options,
                                     uint32_t option_count, KilnError *error);

// What kiln_bundle_find gives for `options[i].values[values[i]]`, except that an option which these jobs lack is passed
// over while its number is 0 or its value "". A NULL `lookup` gives KILN_NO_JOB and leaves `error` alone.
KilnJobId kiln_lookup_find(const KilnLookup *lookup, const uint32_t *values, KilnError *error);

#ifdef __cplusplus
}
#endif

#endif
