// The questions that jobs and plans put to the file system. Each is a text, so the state, cache entries and the watcher
// keep them all alike, and ask them again to learn whether an answer has changed.
//
//   PATH       the content of a file
//   FOLDER/    the names and types of a folder's entries
//   PATH/./    the PathType of what is there, and whether a file may be run
//   A//B/      whether two paths lead to one file or folder
#pragma once

#include "base/array.h"
#include "base/stamp.h"

typedef enum QueryKind { QUERY_CONTENT, QUERY_NAMES, QUERY_TYPE, QUERY_SAME_FILE } QueryKind;

typedef enum PathType {
    PATH_MISSING, // or a link that leads nowhere
    PATH_UNREACHABLE,
    PATH_FILE,
    PATH_FOLDER,
    PATH_LINKED_FOLDER,
    PATH_SPECIAL, // a device, a pipe or a socket
} PathType;

const char *query_names(Arena *arena, const char *folder);
const char *query_type(Arena *arena, const char *path);
const char *query_same_file(Arena *arena, const char *a, const char *b);

QueryKind query_kind(const char *query);
// The one or two paths that it is about.
Strings query_paths(Arena *arena, const char *query);

// While this stays the same, so does the answer.
Stamp query_stamp(const char *query);
// See file_stamp_before_reading.
Stamp query_stamp_before_asking(const char *query);

// Asks. The hash is the same on every machine that has the same answer. It is zero if nothing is there to be read or
// listed, and another value if something is there that cannot be.
Observation observe_query(const char *query);

// The PathType or truth value that a query of the last two kinds was answered with.
static inline uint32_t observed_answer(Observation observation) {
    return (uint32_t)observation.hash.low;
}
