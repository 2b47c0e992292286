// The side of SourceMap that the preprocessor writes.
//
// Each time that a file is entered or a macro is expanded, its text gets a range of Locations, one for each byte. A
// cached token holds an offset in its file, so adding the range's bias places it in this job.
#pragma once

#include "preprocess/content.h"
#include "preprocess/source_map.h"

SourceMap *source_map_create(Arena *arena, SymbolTable *symbols);

// Both return false when the job has no Locations left.
bool source_map_enter_file(SourceMap *map, const char *path, SourceContent *content, Location included_at,
                           Location *bias);

typedef struct MacroUse {
    const Symbol *name;
    Location first, last; // of the macro's name, and of its closing parenthesis if it has one
    Location body;        // where the body is written
    uint32_t body_size;
} MacroUse;

// `start` receives the Location of the body's first byte in this expansion.
bool source_map_expand(SourceMap *map, const MacroUse *use, Location *start);

// #line: the line after the one that holds `location` is `line`. A NULL `path` keeps the name.
void source_map_renumber(SourceMap *map, Location location, uint32_t line, const char *path);

// As source_map_resolve, but for the end of the outermost macro use, which is what __LINE__ gives.
KilnLocation source_map_resolve_end(SourceMap *map, Location location);

// The Location itself, or for one in a macro's body, that of the outermost use.
Location source_map_written_at(SourceMap *map, Location location);

typedef struct FileExtent {
    Location start;
    uint32_t size;
    uint64_t numbering;          // a hash of the file's name and of what #line makes of its lines
    SourceContent *crlf_content; // NULL unless its lines end in CRLF
} FileExtent;

// `location` is in no macro's body.
FileExtent source_map_file_at(const SourceMap *map, Location location);
