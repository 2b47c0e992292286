// Parts of a manifest that are valid, but have no effect under any profile.
#pragma once

#include "project/project.h"

void warn_of_unused_keys(const Project *project, Diagnostics *diagnostics);
