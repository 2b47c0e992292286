// The state on the disk.
#pragma once

#include "pipeline/state/state.h"

// A missing or damaged file gives an empty state, or an earlier one. Neither is then `is_whole`.
void state_load(Arena *arena, const char *path, State *state);
// Writes as much as `saving` says.
int state_save(State *state, const char *path);
