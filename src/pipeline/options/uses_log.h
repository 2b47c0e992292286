// What earlier builds have found out about each source's options, so that only edited sources are scanned again.
#pragma once

#include "pipeline/options/source_uses.h"

typedef ARRAY(SourceUses) SourceUsesList;

// Fills in those of the sources whose jobs and files are as the log has them. A damaged log has none.
void uses_log_restore(Arena *arena, const char *path, State *state, SourceUsesList sources);
// The sources' inputs, each once.
Dependencies uses_log_inputs(Arena *arena, SourceUsesList sources);
Bytes uses_log_text(Arena *arena, SourceUsesList sources);
