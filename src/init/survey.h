// What `kiln init` learns of a folder. It guesses from names and from the checked sources, and then tries each guess on
// the compiler. What it writes is for the user to read and mend; no build ever guesses so.
#pragma once

#include "compile/compile.h"
#include "hlsl/ast.h"
#include "project/glob.h"

// A set of the rows of the table in trials.c: settings that some shaders cannot do without.
typedef uint32_t Remedies;

// What marks an HLSL function as an entry point, weakest first.
typedef enum Evidence {
    EVIDENCE_NONE,
    EVIDENCE_TYPES,    // the semantics in the structs that it takes and returns, which a helper has too
    EVIDENCE_NAME,     // as in "SkyPS"
    EVIDENCE_DECLARED, // an attribute, a semantic of its own, or the name "main"
} Evidence;

typedef struct Guess {
    const char *source;
    const char *entry; // NULL for the source as a whole, which is only checked
    KilnLanguage language;
    KilnStage stage;       // unknown if nothing tells it
    bool is_doubtful;      // it may be no shader at all, so its failure is not reported
    const char *list;      // the ShaderMake file that it comes from, or NULL
    Settings settings;     // those of that file's line
    Strings branch_macros; // that open the #if branch that it is in
    Evidence evidence;
    const char *defined_in; // the source or one of its includes; NULL unless it was found in a checked program
    const char *identity;   // the function's place and name, which are the same in all sources that include it
    bool is_fallback;       // for an entry point that an error or an #if may have hidden

    const char *problem; // NULL if it compiles
    Remedies remedies;   // that it needs to compile
    Strings macros;      // that it needs to compile, the branch's first
} Guess;

typedef ARRAY(Guess) Guesses;

typedef struct ProjectSurvey {
    Arena *arena;
    Session session;
    Arena scratch; // for one compile
    Globber globber;
    Settings given;       // on the command line
    bool has_chosen_dxil; // and added it to `given`
    Strings files;
    const char *repeated_too_often; // the folder at which links ended the search, or NULL
    Strings unnameable;             // sources whose paths a manifest would read as something else
    Guesses guesses;                // those of one source, or of one list, are side by side
    Map called;                     // the identities of the guesses that some function calls
    Map included;                   // the files that some source includes
    Map sound;                      // the sources that are checked without an error
    Strings include_folders;
    Remedies remedies; // for the whole project
} ProjectSurvey;

// Text that only these macros let through.
typedef struct Branch {
    Strings macros;
    Bytes text;
} Branch;

typedef ARRAY(Branch) Branches;

typedef enum GraphicsApi { API_UNKNOWN, API_DIRECT3D, API_VULKAN } GraphicsApi;

static inline void add_to_set(Map *set, const char *key) {
    map_entry(set, bytes_of(key))->value = set;
}

// Finds the files, makes the guesses and tries them.
void survey_folder(ProjectSurvey *survey);
bool read_plain_file(Arena *arena, const char *path, Bytes *text);
// `parts` has spaces between them.
bool text_has_any(Arena *arena, const char *text, const char *parts);
// One sign of Vulkan counts for more than any of Direct3D.
GraphicsApi survey_api(const ProjectSurvey *survey);
Branches find_branches(Arena *arena, const char *text);

// Checks an HLSL source with these macros, and adds guesses for its entry points. Returns the first error, or NULL.
const char *survey_check(ProjectSurvey *survey, const char *source, Strings macros);
// Adds the functions that look like entry points and are not guessed yet. `end` is a place in the source itself.
void guess_entry_points(ProjectSurvey *survey, const Program *program, Location end, const Guess *file);
// Drops the guesses that other sources have shown to be helpers, or to belong elsewhere.
void drop_helpers(ProjectSurvey *survey);
// Compiles each guess, and finds the include folders and the remedies that they need.
void survey_try(ProjectSurvey *survey);
// Whether registers of two classes would land on one of Vulkan's bindings.
bool needs_shifts(Remedies chosen);
// The manifest's lines that lead from one set of remedies to another.
void append_remedies(Buffer *text, Remedies from, Remedies to);

Bytes survey_manifest(ProjectSurvey *survey);
