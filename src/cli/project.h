// What the commands that work on a project share.
#pragma once

#include "cli/cli.h"
#include "project/plan.h"

typedef struct ProjectChoice {
    const char *folder; // as the user named it
    Overrides overrides;
    bool prints_events; // in place of text, for diagnostics too
} ProjectChoice;

// The first rows of a table for a struct that starts with a ProjectChoice.
#define FOLDER_OPTION                                                                                                  \
    {                                                                                                                  \
        "directory", parse_text, offsetof(ProjectChoice, folder), "FOLDER", "the folder of " MANIFEST_NAME " (.)",     \
            FLAGS({SYNTAX_KILN, "C", NULL, 1})                                                                         \
    }
#define OVERRIDE_OPTIONS                                                                                               \
    {"profile",                                                                                                        \
     parse_text,                                                                                                       \
     offsetof(ProjectChoice, overrides.profile),                                                                       \
     "NAME",                                                                                                           \
     "debug, release or one of the manifest's",                                                                        \
     NULL},                                                                                                            \
    {                                                                                                                  \
        "output_folder", parse_text, offsetof(ProjectChoice, overrides.output), "FOLDER",                              \
            "takes the place of the manifest's 'output'", FLAGS({SYNTAX_KILN, "B", NULL, 1})                           \
    }

// Makes the project's folder the working folder. Says so if it fails.
bool enter_project(ProjectChoice *choice);
// The same, unless the command line has ended the command. If it returns false, the line has the exit status.
bool command_enters_project(CommandLine *line, ProjectChoice *choice);
// Reports the names that are none of the plan's shaders.
bool check_shader_names(const Plan *plan, Strings names, Diagnostics *diagnostics);
// Prints the diagnostics and forgets all but their count. Returns the status that they call for.
ExitStatus flush_diagnostics(Diagnostics *diagnostics, const ProjectChoice *choice);
