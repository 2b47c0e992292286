// Ninja's two logs. When Kiln builds by itself it records there what it has done, so that Ninja does not run the same
// edges again, and `ninja -t deps` has an answer. A log that Ninja cannot read only makes it run edges that find
// nothing to do.
#pragma once

#include "pipeline/ninja/graph.h"

// The includes of each output, in version 4 of .ninja_deps, which Ninja has had since 1.10.
Bytes deps_log_content(const NinjaGraph *graph);
// An entry at `time`, in nanoseconds, for each output of the edges that are not due. The first line, which names the
// version, is taken from the `old` log: the versions differ only in their hash of commands, which is not used here.
Bytes build_log_content(const NinjaGraph *graph, const bool *is_edge_due, Bytes old, int64_t time);
