// What the finishing step has done: the checks that passed, and the headers and bundles that it wrote.
#pragma once

#include "base/map.h"
#include "base/record.h"

typedef struct Written {
    const char *name; // within the output folder
    Hash inputs, content;
} Written;

typedef struct Ledger {
    Arena *arena;
    Map passed; // hashes
    ARRAY(Written) written;
} Ledger;

// A missing or damaged file gives an empty ledger.
Ledger ledger_load(Arena *arena, const char *path);
// An empty ledger has no file.
int ledger_save(const Ledger *ledger, const char *path);

bool ledger_has_passed(const Ledger *ledger, Hash check);
void ledger_pass(Ledger *ledger, Hash check);
