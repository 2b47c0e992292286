// What a compiled job shows to an engine, as sentences that can be compared.
#pragma once

#include "base/array.h"
#include "base/map.h"

typedef struct InterfaceFact {
    const char *subject, *value;
    const char *owner; // the subject that this is a part of; NULL for none
} InterfaceFact;

typedef struct InterfaceFacts {
    Arena *arena;
    ARRAY(InterfaceFact) list;
    Map values;      // by subject
    Map name_counts; // see distinct_name
    bool is_library;
} InterfaceFacts;

// The first value of a subject stays.
void add_fact(InterfaceFacts *facts, InterfaceFact fact);
// Resources of two namespaces may have one name. The second 'sky' of a kind is 'sky#2'.
const char *distinct_name(InterfaceFacts *facts, const char *kind, const char *name);
