// What `kiln inspect` says about bundles.
#pragma once

#include "base/text.h"

#include <kiln/runtime.h>

// One job a line, as text or as JSON.
void bundle_list(Buffer *text, const KilnBundle *bundle, bool as_json);
// Where the bytes go, by kind and by source.
void bundle_sizes(Buffer *text, const KilnBundle *bundle);
// A line for each job that was added, removed or changed. Returns how many.
uint32_t bundle_compare(Buffer *text, const KilnBundle *old_bundle, const KilnBundle *new_bundle);
// TARGET/SHADER/NAME. Whatever the bundle says, the path stays below the folder that it is joined to.
const char *bundle_job_path(Arena *arena, const KilnBundle *bundle, KilnJobId job);
