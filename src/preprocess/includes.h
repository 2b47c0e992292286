// Finds the files that one job names, and records everything that the answers depended on.
#pragma once

#include "base/map.h"
#include "base/query.h"
#include "preprocess/source_cache.h"

enum { INCLUDE_DEPTH_LIMIT = 200 };

// Decides the search order, and whose preprocessor is matched.
typedef enum Dialect {
    DIALECT_HLSL, // DXC's
    DIALECT_GLSL, // glslc's
} Dialect;

typedef struct InputFile {
    const char *path;
    Hash hash;        // hash_bytes of the file as it is stored
    Bytes text;       // as UTF-8, with no byte-order mark and followed by a NUL; it belongs to the cache
    bool in_memory;   // the caller gave the text, so `path` was not read
    bool is_built_in; // it is not in Inputs.files
    uint32_t index;   // in Inputs.files
    struct SourceContent *content;
} InputFile;

typedef struct IncludeEdge {
    uint32_t from, to; // indices into Inputs.files
} IncludeEdge;

// Each list is in order of first use and has no repeats. It is as complete after an error as the job got.
typedef struct Inputs {
    ARRAY(InputFile *) files; // the main source first
    Strings missing;          // tried and not found, or not readable
    Strings queries;          // whatever else was asked of the file system: see query.h
    ARRAY(IncludeEdge) edges;
    bool is_incomplete; // an outside compiler may have read what is not listed
} Inputs;

typedef struct IncludeResolver {
    Arena *arena;
    SourceCache *cache;
    Dialect dialect;
    Strings folders; // -I
    Inputs inputs;
    const char *error; // why the last call returned NULL
    Map seen;
    bool searches_as_glslc;   // optional: HLSL then looks only beside the including file, as GLSL does
    bool searches_as_glslang; // optional: GLSL then looks beside each open file, as HLSL does
} IncludeResolver;

static inline IncludeResolver resolver_create(Arena *arena, SourceCache *cache, Dialect dialect, Strings folders) {
    return (IncludeResolver){.arena = arena, .cache = cache, .dialect = dialect, .folders = folders};
}

// Opens the main source. If `content.data` is not NULL it stands for the file's bytes.
const InputFile *resolver_open(IncludeResolver *resolver, const char *path, Bytes content);

// `stack` holds the `depth` files that are open, the main source first and the one with the #include last. Past
// INCLUDE_DEPTH_LIMIT, the error shows the cycle.
const InputFile *resolver_include(IncludeResolver *resolver, const char *name, bool angled,
                                  const InputFile *const *stack, uint32_t depth);

// The same search for __has_include: it adds no edge.
const InputFile *resolver_find(IncludeResolver *resolver, const char *name, bool angled, const InputFile *const *stack,
                               uint32_t depth);

// Whether two paths lead to one file that includes the same files, as #pragma once must know.
bool resolver_are_one_file(IncludeResolver *resolver, const InputFile *a, const InputFile *b);

// The steps of a search, for callers that have other search rules. Each step records what it asks of the file system.

// Joins and normalises the path, so that a file has one spelling as far as the text alone can tell.
const char *resolver_join(IncludeResolver *resolver, const char *folder, const char *name);
// NULL if the path is missing, or cannot be read as text.
const InputFile *resolver_try(IncludeResolver *resolver, const char *path);
// Adds a file to the inputs without reading it.
void resolver_add_unread(IncludeResolver *resolver, const char *path);
PathType resolver_path_type(IncludeResolver *resolver, const char *path);
// Sets the resolver's error if the folder cannot be listed.
Strings resolver_list(IncludeResolver *resolver, const char *folder);
