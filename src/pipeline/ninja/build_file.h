// The text of build.ninja: a few variables, the rules of rules/kiln.ninja, and the graph.
#pragma once

#include "pipeline/ninja/graph.h"

Bytes build_file_text(const NinjaGraph *graph);

// The value of $name, which tells this project's nodes from those of another in one Ninja.
const char *build_file_name(Arena *arena, const Workspace *workspace);
// Whether Ninja can express the commands: no word of theirs has a line break.
bool build_file_is_possible(const Workspace *workspace);

bool is_kilns_ninja_file(const char *path);
// Whether another program wrote the file. In a folder that `has_had_kilns`, what damage has left of that is not
// foreign.
bool is_foreign_ninja_file(const char *path, bool has_had_kilns);
