// Parts of a manifest that are valid, but have no effect under any profile.
#pragma once

#include "project/job.h"

void warn_of_unused_keys(const Project *project, Diagnostics *diagnostics);
// Warns of the options that belong only to stages which no job of this profile has.
void warn_of_absent_stages(const Project *project, JobList jobs, Diagnostics *diagnostics);
