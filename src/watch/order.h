// Which of the due jobs a watcher runs first: what a game wants, and then what the newest save has reached.
#pragma once

#include "pipeline/schedule/engine.h"
#include "watch/dirty_set.h"

// Gives the engine the jobs of the first tier, in place of those that wait there.
void queue_first_tier(DirtySet *dirty, Engine *engine);
