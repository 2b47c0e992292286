// The checks of what an execution leaves in its buffers, images and targets.
#pragma once

#include "execution.h"

// Returns NULL, or the first `expect` or `agree` that fails. `first_results` starts empty for each file, and leads from
// a name that must agree to its Values.
const char *results_compare(const TestFile *test, const Execution *execution, Map *first_results);
