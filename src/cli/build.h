// A build, for the commands that start with one.
#pragma once

#include "cli/project.h"
#include "pipeline/build.h"
#include "pipeline/pipeline.h"

typedef struct BuildChoices {
    ProjectChoice project;
    uint32_t worker_count;
    bool explain, statistics, no_cache, takes_spare_cores;
    bool is_quiet; // the standard output is left to the command
    const char *launcher, *shard;
    const char *trace; // "" for the usual file
} BuildChoices;

#define BUILD_OPTION(key, parse, member, values, help)                                                                 \
    { key, parse, offsetof(BuildChoices, member), values, help, NULL }

const char *parse_trace_file(Arena *arena, const Option *option, void *field, const char *value);
// The file of --trace may be left out, so the next word is its file only if it is named like one.
void complete_bare_trace(Strings words);

// Rows of a table for a struct that starts with BuildChoices.
// clang-format off
#define BUILD_OPTIONS                                                                                                  \
    FOLDER_OPTION,                                                                                                     \
    OVERRIDE_OPTIONS,                                                                                                  \
    {"jobs", parse_number, offsetof(BuildChoices, worker_count), "N", "how many workers compile at once (one a core)", \
     FLAGS({SYNTAX_KILN, "j", NULL, 1})},                                                                              \
    BUILD_OPTION("spare_cores", parse_switch, takes_spare_cores, NULL,                                                 \
                 "uses only the cores that the Make or Ninja above leaves free"),                                      \
    BUILD_OPTION("launcher", parse_text, launcher, "COMMAND", "takes the place of the manifest's; or 'none'"),         \
    BUILD_OPTION("explain", parse_switch, explain, NULL, "says why each job runs"),                                    \
    BUILD_OPTION("stats", parse_switch, statistics, NULL, "shows the slowest sources and the work saved"),             \
    BUILD_OPTION("json", parse_switch, project.prints_events, NULL, "prints one event a line, in place of text"),      \
    BUILD_OPTION("no_cache", parse_switch, no_cache, NULL, "neither reads nor writes any cache"),                      \
    BUILD_OPTION("trace", parse_trace_file, trace, "[FILE.json]",                                                      \
                 "writes a timeline for Perfetto (OUTPUT/" USUAL_TRACE_FILE ")")
// clang-format on

// The table for a ProjectChoice alone.
extern const Option project_options[];

// What follows a build that succeeded, with the plan made. All may be NULL, but `run_unlocked` needs `run`.
typedef struct AfterBuild {
    void (*run)(Workspace *workspace, void *context); // with the output folder's lock held
    void *context;
    // Next, unless there were errors. For work that may take minutes, and would hold up a watcher's reloads.
    void (*run_unlocked)(Workspace *workspace, void *context);
} AfterBuild;

// No shaders means all.
ExitStatus build_then(Arena *arena, BuildChoices *choices, Strings shaders, AfterBuild after_build);
// Returns the command's status, or ends the process by the signal that interrupted the build.
ExitStatus end_build(BuildResult result, ExitStatus status_of_diagnostics);
