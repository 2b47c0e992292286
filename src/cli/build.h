// A build, for the commands that start with one.
#pragma once

#include "cli/project.h"
#include "pipeline/workspace.h"

typedef struct BuildChoices {
    ProjectChoice project;
    uint32_t worker_count;
    bool explain, statistics, no_cache;
} BuildChoices;

// Rows of a table for a struct that starts with BuildChoices.
#define BUILD_OPTIONS                                                                                                  \
    FOLDER_OPTION, OVERRIDE_OPTIONS,                                                                                   \
        {"jobs",                                                                                                       \
         parse_number,                                                                                                 \
         offsetof(BuildChoices, worker_count),                                                                         \
         "N",                                                                                                          \
         "how many workers compile at once (one a core)",                                                              \
         FLAGS({SYNTAX_KILN, "j", NULL, 1})},                                                                          \
        {"explain", parse_switch, offsetof(BuildChoices, explain), NULL, "says why each job runs", NULL},              \
        {"stats",                                                                                                      \
         parse_switch,                                                                                                 \
         offsetof(BuildChoices, statistics),                                                                           \
         NULL,                                                                                                         \
         "shows the slowest sources and the work saved",                                                               \
         NULL},                                                                                                        \
    {                                                                                                                  \
        "no_cache", parse_switch, offsetof(BuildChoices, no_cache), NULL, "neither reads nor writes the cache", NULL   \
    }

// Runs after a build that succeeded, with the plan made and the lock held. `run` may be NULL.
typedef struct Sequel {
    void (*run)(Workspace *workspace, void *context);
    void *context;
} Sequel;

// No shaders means all.
ExitStatus build_then(Arena *arena, BuildChoices *choices, Strings shaders, Sequel sequel);
