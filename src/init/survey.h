// What `kiln init` learns of a folder. It guesses from names and text, and then tries each guess on the compiler. What
// it writes is for the user to read and mend; no build ever guesses so.
#pragma once

#include "compile/compile.h"
#include "project/glob.h"

// A set of the rows of the table in trials.c: settings that some shaders cannot do without.
typedef uint32_t Remedies;

typedef struct Guess {
    const char *source, *entry;
    KilnLanguage language;
    KilnStage stage;   // unknown if nothing tells it
    bool is_doubtful;  // it may be no shader at all, so its failure is not reported
    const char *list;  // the ShaderMake file that it comes from, or NULL
    Settings settings; // those of that file's line

    const char *problem; // NULL if it compiles
    Remedies remedies;   // that it needs to compile
    Strings macros;      // that it needs to compile
} Guess;

typedef ARRAY(Guess) Guesses;

typedef struct ProjectSurvey {
    Arena *arena;
    Globber globber;
    Settings given; // on the command line
    Strings files;
    Strings unnameable; // sources whose paths a manifest would read as something else
    Guesses guesses;    // those of one source, or of one list, are side by side
    Strings include_folders;
    Remedies remedies; // for the whole project
} ProjectSurvey;

// Adds a guess for each function of the HLSL text that looks like an entry point. Returns whether the text calls
// a macro where that may make more.
bool find_entry_points(Arena *arena, const char *source, const char *text, Guesses *guesses);
// Adds those that are not guessed yet, and not in an included file.
void find_expanded_entry_points(Arena *arena, const char *source, const Preprocessed *preprocessed, Guesses *guesses);

// The macro of the innermost `#ifdef MACRO` around the first place where the text has this word, or NULL.
const char *macro_around(Arena *arena, const char *text, const char *word);

// Finds the files and makes the guesses.
void survey_folder(ProjectSurvey *survey);
// Preprocesses an HLSL source, and adds guesses for the entry points that its macros make.
void survey_expand(ProjectSurvey *survey, const char *source);
// Compiles each guess, and finds the include folders and the remedies that they need.
void survey_try(ProjectSurvey *survey);
// The manifest's lines that lead from one set of remedies to another.
void append_remedies(Buffer *text, Remedies from, Remedies to);

Bytes survey_manifest(ProjectSurvey *survey);
