// Finds source files by pattern.
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "base/query.h"
#include "base/state_folder.h"

// What a plan asked of the file system, with its stamp from before the asking.
typedef struct PlanInput {
    const char *path; // a query
    Stamp stamp;
} PlanInput;

typedef ARRAY(PlanInput) PlanInputs;

void plan_inputs_add(Arena *arena, PlanInputs *inputs, const char *query);

// Remembers, from one plan to the next, the GLSL sources that have no `#pragma shader_stage`, which saves reading them.
typedef struct PragmaMemory {
    void *context;
    bool (*lacks_pragma)(void *context, const char *source);
    void (*note_lack)(void *context, const char *source, Hash content);
} PragmaMemory;

// Every text that choosing one item of each {a,b} list gives. Returns false if there would be more than a
// million, or more than EXPANDED_SIZE_LIMIT bytes of them.
enum { EXPANDED_SIZE_LIMIT = 64 << 20 };
bool expand_braces(Arena *arena, const char *text, Strings *expansions);

bool has_wildcards(const char *pattern);
// The folder that all of a pattern's matches are in.
const char *glob_base(Arena *arena, const char *pattern);

// A folder that may hold matches, and cannot be listed.
typedef struct UnreadableFolder {
    const char *path, *reason;
    bool matches_all; // the pattern takes every file in it
} UnreadableFolder;

// How often one pattern may enter folders that it has been in by other paths.
enum { REPEATED_FOLDER_LIMIT = 10000 };

typedef struct Matches {
    Strings files; // sorted within each folder
    ARRAY(UnreadableFolder) unreadable;
    Strings dangling;               // links that lead nowhere, and would be entered if they led to a folder
    const char *repeated_too_often; // the folder at which that limit ended the search, or NULL
} Matches;

// Reads each folder once, and adds all that it asks to `inputs`.
typedef struct Globber {
    Arena *arena;
    PlanInputs *inputs;
    Strings mixed_folders;       // output folders that may hold sources too, and are entered
    const char *built_in_output; // if set, other output folders that Kiln did not make are entered too
    Map folders;
} Globber;

// One that enters no output folder.
static inline Globber globber_create(Arena *arena, PlanInputs *inputs) {
    return (Globber){.arena = arena, .inputs = inputs};
}

// `*`, `?` and `[...]` match within a name, and `**` any number of folders. Wildcards pass over hidden names and Kiln's
// output folders.
Matches glob_match(Globber *globber, const char *pattern);
