// What templates can get wrong, and the usual names cannot.
#pragma once

#include "project/job.h"

// Checks that each file which a template names is no other file of the project, even where letter case is ignored or
// through a link, and that the jobs which share a file can be told apart in it.
void check_output_collisions(const Project *project, JobList jobs, Diagnostics *diagnostics);
