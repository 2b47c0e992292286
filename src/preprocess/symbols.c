#include "preprocess/symbols.h"

#include "base/hash.h"

enum { SMALLEST_CAPACITY = 1024 };

static void grow(SymbolTable *table) {
    SymbolTable old = *table;
    table->capacity = MAX(old.capacity * 4, (uint32_t)SMALLEST_CAPACITY);
    table->slots = NEW_ARRAY(table->arena, Symbol *, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (!old.slots[i])
            continue;
        uint64_t index = old.slots[i]->hash;
        while (table->slots[index & (table->capacity - 1)])
            index++;
        table->slots[index & (table->capacity - 1)] = old.slots[i];
    }
}

Symbol *symbol_intern(SymbolTable *table, Bytes spelling) {
    if (table->count >= table->capacity / 2)
        grow(table);
    uint64_t hash = hash_for_table(spelling);
    Symbol **slot;
    for (uint64_t index = hash; *(slot = &table->slots[index & (table->capacity - 1)]); index++)
        if ((*slot)->hash == hash && bytes_equal(symbol_bytes(*slot), spelling))
            return *slot;
    Symbol *symbol = arena_allocate_raw(table->arena, MAX(sizeof(Symbol), offsetof(Symbol, text) + spelling.size + 1));
    *symbol = (Symbol){.length = (uint32_t)spelling.size, .hash = hash};
    memcpy(symbol->text, spelling.data, spelling.size);
    symbol->text[spelling.size] = 0;
    table->count++;
    return *slot = symbol;
}
