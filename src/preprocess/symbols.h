// The table that gives each spelling one Symbol.
#pragma once

#include "preprocess/token.h"

typedef struct SymbolTable {
    Arena *arena;
    Symbol **slots;
    uint32_t count, capacity;
} SymbolTable;

static inline SymbolTable symbol_table_create(Arena *arena) {
    return (SymbolTable){.arena = arena};
}

Symbol *symbol_intern(SymbolTable *table, Bytes spelling);

static inline Bytes symbol_bytes(const Symbol *symbol) {
    return (Bytes){symbol->text, symbol->length};
}
