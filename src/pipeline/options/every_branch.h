// What a source could do with a macro under any conditions, for where Kiln cannot tell which of them hold.
#pragma once

#include "compile/compilation.h"

typedef struct BranchTexts {
    Strings texts;      // of the source, of all that any branch includes, and of the defines and flags
    bool is_incomplete; // there is an import, or an include that cannot be followed
} BranchTexts;

// Sets the compilation's inputs.
BranchTexts read_every_branch(Compilation *compilation);

typedef enum Occurrence {
    OCCURS_NOWHERE,
    OCCURS_AS_NAME, // only after the likes of #ifdef
    OCCURS_AS_VALUE,
} Occurrence;

Occurrence find_macro(BranchTexts branches, const char *macro);
// False if no `##` can make the name out of shorter words.
bool may_be_pasted(Arena *arena, BranchTexts branches, const char *macro);
