#include "glsl/items.h"

// What is known of one identifier.
typedef struct Name {
    const Symbol *symbol;
    uint64_t signatures; // a hash of those of the functions of this name so far
    Item *function;      // the latest of them
    bool is_reached;
    bool leaves_trace; // naming it can change the module, even in a function that is never called
} Name;

typedef struct Sorter {
    Arena *arena;
    Name *names; // an open hash table
    uint32_t name_mask, name_count;
    ARRAY(uint64_t) words; // of the item at hand
    ARRAY(Item *) to_visit;
    bool is_hopeless;
} Sorter;

static Name *slot_of(const Sorter *sorter, const Symbol *symbol) {
    uint64_t at = symbol->hash;
    while (sorter->names[at & sorter->name_mask].symbol && sorter->names[at & sorter->name_mask].symbol != symbol)
        at++;
    return &sorter->names[at & sorter->name_mask];
}

static void grow_names(Sorter *sorter) {
    const Name *old = sorter->names, *end = old ? old + sorter->name_mask + 1 : NULL;
    sorter->name_mask = old ? sorter->name_mask * 4 + 3 : 255;
    sorter->names = NEW_ARRAY(sorter->arena, Name, sorter->name_mask + 1);
    for (; old != end; old++)
        if (old->symbol)
            *slot_of(sorter, old->symbol) = *old;
}

// The use of a built-in variable can set an execution mode or an array's size. `precise` spreads from any function to
// the others through global variables, and spirv_intrinsics can declare anything.
static Name *name_of(Sorter *sorter, const Symbol *symbol) {
    if (sorter->name_count * 2 >= sorter->name_mask)
        grow_names(sorter);
    Name *name = slot_of(sorter, symbol);
    if (!name->symbol) {
        const char *text = symbol->text;
        *name = (Name){symbol, .leaves_trace = text_starts_with(text, "gl_") || strstr(text, "Stream") ||
                                               text_equal(text, "precision")};
        sorter->is_hopeless |= text_equal(text, "precise") || text_starts_with(text, "spirv_");
        sorter->name_count++;
    }
    return name;
}

static Item read_item(const Token *first) {
    Item item = {first, first + 1, .stays = true};
    if (first->kind == TOKEN_DIRECTIVE)
        return item;
    const Token *token = first, *name = NULL;
    bool has_value = false;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        TokenKind kind = token->kind;
        if (!depth && kind == TOKEN_OPEN_PAREN && token > first)
            name = token - 1;
        has_value |= !depth && kind == TOKEN_ASSIGN;
        if (!depth && kind == TOKEN_OPEN_BRACE && name && !has_value && token[-1].kind == TOKEN_CLOSE_PAREN &&
            name->kind == TOKEN_IDENTIFIER)
            item.name = name;
        depth += (kind == TOKEN_OPEN_BRACE || kind == TOKEN_OPEN_PAREN) -
                 (kind == TOKEN_CLOSE_BRACE || kind == TOKEN_CLOSE_PAREN);
        if (!depth && (kind == TOKEN_SEMICOLON || (kind == TOKEN_CLOSE_BRACE && item.name)))
            break;
    }
    item.end = token + (token->kind != TOKEN_END);
    return item;
}

static uint64_t token_word(const Token *token) {
    return token->symbol ? token->symbol->hash : token->kind;
}

static Hash hash_words(const Sorter *sorter, size_t count) {
    return hash_bytes((Bytes){(const char *)sorter->words.items, count * sizeof(uint64_t)});
}

// An array that is declared with no size takes it from the highest index that any function uses.
static void mark_unsized_arrays(Sorter *sorter, const Item *item) {
    const Token *latest = NULL;
    bool follows_brackets = false;
    for (const Token *token = item->first; token < item->end; token++) {
        latest = token->kind == TOKEN_IDENTIFIER && token[-(token > item->first)].kind != TOKEN_OPEN_BRACKET ? token
                                                                                                             : latest;
        follows_brackets &= token->kind != TOKEN_SEMICOLON && token->kind != TOKEN_ASSIGN;
        follows_brackets |= token->kind == TOKEN_OPEN_BRACKET && token[1].kind == TOKEN_CLOSE_BRACKET;
        if (follows_brackets && latest)
            name_of(sorter, latest->symbol)->leaves_trace = true;
    }
}

// Returns the hash of the item in its surroundings. A function is told apart from its overloads by its head alone.
static Hash take_item(Sorter *sorter, Item *item, Hash surroundings, bool *leaves_trace) {
    ARRAY_RESERVE(sorter->arena, sorter->words, (uint32_t)(item->end - item->first) + 2);
    uint64_t *word = sorter->words.items;
    *word++ = surroundings.low;
    *word++ = surroundings.high;
    size_t head_size = 0;
    for (const Token *token = item->first; token < item->end; token++) {
        const Name *name = token->kind == TOKEN_IDENTIFIER ? name_of(sorter, token->symbol) : NULL;
        *word++ = token_word(token) ^ (name ? name->signatures : 0);
        *leaves_trace |= name && name->leaves_trace;
        sorter->is_hopeless |= token->kind == TOKEN_DIRECTIVE && item->name;
        if (!head_size && token->kind == TOKEN_OPEN_BRACE)
            head_size = (size_t)(word - sorter->words.items);
    }
    if (item->name) {
        Name *name = name_of(sorter, item->name->symbol);
        name->signatures = hash_words(sorter, head_size).low;
        item->overload = name->function;
        name->function = item;
    }
    return hash_words(sorter, (size_t)(word - sorter->words.items));
}

static void reach_from(Sorter *sorter, const Item *item) {
    for (const Token *token = item->first; token < item->end; token++) {
        Name *name = token->kind == TOKEN_IDENTIFIER ? slot_of(sorter, token->symbol) : NULL;
        if (!name || name->is_reached)
            continue;
        name->is_reached = true;
        for (Item *function = name->function; function; function = function->overload) {
            if (!function->stays)
                ARRAY_PUSH(sorter->arena, sorter->to_visit, function);
            function->stays = true;
        }
    }
}

Items find_items(Arena *arena, const Preprocessed *source, Hash settings, const Map *passed) {
    Sorter sorter = {.arena = arena};
    Items items = {0};
    for (const Token *token = source->tokens.items; token->kind != TOKEN_END; token = ARRAY_LAST(items).end)
        ARRAY_PUSH(arena, items, read_item(token));
    Hash surroundings = settings;
    FOR_EACH(Item, item, items) {
        bool leaves_trace = false;
        item->identity = take_item(&sorter, item, surroundings, &leaves_trace);
        if (item->name) {
            item->stays = leaves_trace || text_equal(item->name->symbol->text, "main") ||
                          !map_get(passed, (Bytes){(const char *)&item->identity, sizeof item->identity}) ||
                          !can_be_cut(source, item);
        } else {
            surroundings = item->identity;
            mark_unsized_arrays(&sorter, item);
        }
        if (item->stays)
            ARRAY_PUSH(arena, sorter.to_visit, item);
    }
    while (sorter.to_visit.count)
        reach_from(&sorter, sorter.to_visit.items[--sorter.to_visit.count]);
    return sorter.is_hopeless ? (Items){0} : items;
}

Hash staying_hash(Arena *arena, const Preprocessed *source, Items items, Hash settings) {
    Preprocessed staying = {.sources = source->sources};
    FOR_EACH(const Item, item, items)
        for (const Token *token = item->first; item->stays && token < item->end; token++)
            ARRAY_PUSH(arena, staying.tokens, *token);
    Hash parts[] = {settings, preprocessed_hash(&staying, true)};
    return hash_bytes((Bytes){(const char *)parts, sizeof parts});
}
