// The folders that a project writes to or has written to, and the files there that are its outputs.
#pragma once

#include "base/real_paths.h"
#include "base/state_folder.h"
#include "project/project.h"

// Beside the manifest: the output folders in use, one a line. An edit of `output` leaves no other way to the old one.
// The built-in folder is always looked at, so most projects have no such file.
#define FOLDER_LIST_FILE ".kiln-outputs"
#define FOLDER_LIST_FIRST_LINE "# The output folders that Kiln has written to."

// By their paths from the output folder.
#define NINJA_FILE "build.ninja"
#define HEADER_FOLDER "include"
#define USUAL_TRACE_FILE "kiln-trace.json"
#define USUAL_REPORT_FILE "kiln-report.html"
#define BUNDLE_EXTENSION ".kiln"
#define CLAIMS_FILE STATE_FOLDER "/claims"

// Outputs that may be anywhere are recognised by how they start.
#define TRACE_START "{\"traceEvents\":[{\"name\":\"kiln build\""
#define BUNDLE_SOURCE_START "// A bundle of shaders, written by Kiln."
#define REPORT_START "<!DOCTYPE html><!-- Written by kiln report. -->"

static inline bool is_kilns_report(Bytes content) {
    return text_starts_with(content.data, REPORT_START);
}

const char *header_name(Arena *arena, const char *shader);
const char *bundle_name(Arena *arena, const char *bundle);

// The real path that an output takes. A file is renamed into place, which replaces a link and does not follow it.
const char *place_of(RealPaths *paths, const char *output);

// The built-in output folder, and then those of FOLDER_LIST_FILE.
Strings recorded_output_folders(Arena *arena, const Project *project);

// Those that the manifest names or has named, and that were the user's before Kiln wrote to them.
Strings mixed_output_folders(Arena *arena, const Project *project);

// Where this project lists what it writes in a folder that the `output` of a shader or a target names. Several projects
// may share such a folder.
const char *side_claims_path(RealPaths *paths, const char *folder);

bool is_kilns_reflection(Bytes text);

// Tells the project's outputs, of any profile and of earlier manifests, from its sources.
typedef struct OutputFilter {
    const Project *project;
    RealPaths paths;
    Strings folders; // as real paths; filled on first use
    Map claimed;     // the places of what earlier builds may have written; filled on first use
    bool has_templates;
} OutputFilter;

OutputFilter output_filter_create(Arena *arena, const Project *project);

// A module, a reflection, or any file that a template has named.
bool is_job_output(OutputFilter *filter, const char *path);
// Whether it is a bundle or a trace, or has the place of a header or the Ninja file.
bool is_other_output(OutputFilter *filter, const char *path);
