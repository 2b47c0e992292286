// A preprocessed GLSL source as its top-level items, and which of them glslang need not see.
//
// Shared headers bring hundreds of functions that a shader never calls. glslang spends most of its time on them, only
// to find that they have no errors. So a function is left out if nothing that stays names it, and glslang has already
// passed the same tokens in the same surroundings. The module and the diagnostics are those of the whole source.
#pragma once

#include "base/map.h"
#include "preprocess/preprocess.h"

// A function, a declaration or a directive.
typedef struct Item {
    const Token *first, *end;
    const Token *name; // of a function; NULL for any other item
    Hash identity;     // of a function: its tokens, and all before it that they can refer to
    bool stays;
    struct Item *overload; // the function before it that has its name
} Item;

typedef ARRAY(Item) Items;

// `settings` stands for all but the source that glslang is told. `passed` has the identities of the functions that may
// be left out. Empty if this source cannot be judged function by function.
Items find_items(Arena *arena, const Preprocessed *source, Hash settings, const Map *passed);
// Stands for the items that stay, with their files and lines.
Hash staying_hash(Arena *arena, const Preprocessed *source, Items items, Hash settings);

// Whether a function stands in one file's own text, and so can be cut out of it.
bool can_be_cut(const Preprocessed *source, const Item *item);
// For each of the source's input files, its text without what is left out, and with every line in its place. NULL if
// the items cannot be cut out of the text.
Bytes *thin_files(Arena *arena, const Preprocessed *source, Items items);
