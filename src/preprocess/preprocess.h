// The preprocessor: it feeds the HLSL front end, draws the include graph, and tells which HLSL jobs are equal.
#pragma once

#include "preprocess/includes.h"
#include "preprocess/source_map.h"

enum { MACRO_DEPTH_LIMIT = 256 }; // macro calls within each other's arguments; parentheses in an #if

typedef struct PreprocessJob {
    Dialect dialect;
    const char *path;
    Bytes content; // if `data` is not NULL it stands for the file's bytes
    Strings include_folders;
    Strings forced_includes; // read before the source, as by DXC's -FI
    // Each "NAME", which is 1 in HLSL and empty in GLSL, "NAME=VALUE" or "NAME(a,b)=VALUE". The compiler's own come
    // first. GLSL's __VERSION__, GL_ES and profile macros follow from #version; VULKAN or GL_SPIRV is the caller's.
    Strings defines;
    const char *final_macro;                              // a macro to expand once the source is read, or NULL
    const char *binding_table_macro, *binding_table_file; // -binding-table-define, or else -import-binding-table
    Strings disabled_warnings;                            // -Wno-NAME
    bool expand_before_pasting;                           // -flegacy-macro-expansion
    bool ignore_line_directives;                          // -ignore-line-directives
    bool searches_as_glslc;                               // for includes, though the dialect is HLSL
    bool searches_as_glslang;                             // for includes, in GLSL
    bool directives_only; // the scan: text between directives is not read, and there are no tokens
    bool records_outline; // for an editor
} PreprocessJob;

// A line that is left to the compiler.
typedef struct Directive {
    const char *text; // as in "pragma pack_matrix(row_major)"
    Location location;
    uint32_t next_token; // the index of the token that it comes before
} Directive;

typedef struct BindingTableText {
    const char *text; // NULL if the job names none
    Location location;
    bool is_file; // the text is a file's, so each byte has its own Location, counted from the table's
} BindingTableText;

// A condition asked whether a macro is defined, or took 0 for one that is not.
typedef struct MacroTest {
    const char *name;
    Location location;
} MacroTest;

// A macro's name where it is defined, expanded, tested or undefined.
typedef struct MacroMention {
    const Symbol *name;
    Location location;
    Location definition; // of the name in its #define; 0 if it has none
} MacroMention;

typedef struct SkippedText {
    Location begin, end; // from the end of one directive to the '#' of the next
} SkippedText;

typedef struct Inclusion {
    Location location; // of the file's name in the #include; 0 for the source itself
    const InputFile *file;
    bool is_entered; // false if #pragma once kept it out
} Inclusion;

// What the directives did, in order.
typedef struct Outline {
    ARRAY(MacroMention) macros;
    ARRAY(SkippedText) skipped;
    ARRAY(Inclusion) inclusions;
} Outline;

typedef struct Preprocessed {
    bool succeeded;
    bool is_past_limit; // the job passed a limit; for GLSL too that is final, whatever glslang would say
    // GLSL: the source depends on what only glslang can answer, such as `#ifdef GL_EXT_mesh_shader`. Even when this is
    // false, the result for GLSL is a guess, and glslang decides.
    bool uncertain;
    Tokens tokens; // ends in TOKEN_END, also after errors
    Location end;  // of the source itself, not of a file that it includes
    ARRAY(Directive) directives;
    // The rest of `tokens`, up to another TOKEN_END: what the job's final macro stands for. NULL if it is not defined.
    const Token *final_macro;
    BindingTableText binding_table;
    SourceMap *sources;
    Inputs inputs;
    Outline outline; // empty unless the job asks for it
    // For each of the job's `defines`, whether its value was used. A job that differs only in unused values gives the
    // same result; with `directives_only`, it only reads the same files.
    bool *consulted;
    bool *expanded;           // for each of them too: whether it was replaced with its value, and not only tested
    ARRAY(MacroTest) tests;   // only with `directives_only`
    uint32_t glsl_version;    // from #version; 0 if there is none
    bool glsl_es;             // from #version
    const char *shader_stage; // from GLSL's `#pragma shader_stage(NAME)`; NULL if none came before `uncertain` was set
} Preprocessed;

// The result lives in `arena` and in `cache`, until the cache is next rechecked or trimmed.
Preprocessed preprocess(Arena *arena, SourceCache *cache, const PreprocessJob *job, Diagnostics *diagnostics);

// Stands for the tokens and directives, and is the same in every process. Together with the content of the files, it
// covers their file names, lines and columns too, which debug information and the text of warnings depend on.
Hash preprocessed_hash(const Preprocessed *result);

// The tokens as source text with #line directives, as for DXC's -P.
Bytes preprocessed_text(Arena *arena, const Preprocessed *result);
