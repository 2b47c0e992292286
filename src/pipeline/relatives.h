// The recent jobs of one source, found by their keys or by the values of the macros that they consulted.
#pragma once

#include "base/map.h"
#include "base/record.h"

// What a job came to.
typedef struct Recent {
    Hash key;
    Bytes entry; // `data` is NULL if the job was deferred
} Recent;

// Zeroed, it is ready for relatives_turn_to. It must not move once used.
typedef struct Relatives {
    Arena arena;
    const char *source;
    Map families; // jobs that differ only in their macros' values, to the Masks of what they consulted
    Map recent;   // a key, or a hash of consulted macros, to a Recent
} Relatives;

// A job, as far as its relatives are concerned.
typedef struct Variant {
    Arena *scratch;
    Hash setup; // of all that decides the job but its macros and its files
    Strings defines;
} Variant;

// The jobs of one source come in a row, and nothing is shared between sources. Returns whether it forgot the last.
bool relatives_turn_to(Relatives *relatives, const char *source);

// Covers the setup, the macros' names, and the values of those that are `consulted`. NULL is all of them.
Hash variant_hash(Variant variant, const bool *consulted);

// These two return NULL if there is none.
const Recent *relatives_find_key(const Relatives *relatives, Hash key);
// A job that consulted no macro in which this one differs.
const Recent *relatives_find_equal(Relatives *relatives, Variant variant);

const Recent *relatives_add(Relatives *relatives, Hash key, Bytes entry);
// `consulted` has an item for each define.
void relatives_note_equal(Relatives *relatives, Variant variant, const bool *consulted, const Recent *recent);
