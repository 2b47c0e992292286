// Values that the manifest's syntax allows and that would fail every job. Each is reported once, at its line.
#pragma once

#include "project/job.h"

// Finds those that are wrong in themselves, or do not fit each other or a job's language, target or compiler.
void check_settings(const Project *project, JobList jobs, Diagnostics *diagnostics);

// A program or file that the manifest names may be made between a plan and its build, so only a build needs it.
// Returns those of the `due` jobs that have theirs.
Words jobs_with_their_files(Arena *arena, const Project *project, JobList jobs, Words due, Diagnostics *diagnostics);
