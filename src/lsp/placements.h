// Where a resource is bound, and where a member lies in its buffer, as each target's reflection has it.
#pragma once

#include "lsp/analysis.h"

// As a list in Markdown; "" for a name that has no such place. It compiles, which ends the analysis.
const char *describe_placements(Arena *arena, const FileAnalysis *analysis, const NameMention *mention);
