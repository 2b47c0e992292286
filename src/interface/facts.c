#include "interface/facts.h"

void add_fact(InterfaceFacts *facts, InterfaceFact fact) {
    MapEntry *entry = map_entry(&facts->values, bytes_of(fact.subject));
    if (!entry->value)
        ARRAY_PUSH(facts->arena, facts->list, fact);
    entry->value = entry->value ? entry->value : (void *)fact.value;
}

const char *distinct_name(InterfaceFacts *facts, const char *kind, const char *name) {
    MapEntry *entry = map_entry(&facts->name_counts, bytes_of(text_format(facts->arena, "%s %s", kind, name)));
    uintptr_t count = (uintptr_t)entry->value + 1;
    entry->value = (void *)count;
    return count == 1 ? name : text_format(facts->arena, "%s#%u", name, (uint32_t)count);
}
