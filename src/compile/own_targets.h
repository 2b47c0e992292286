// Jobs for targets of the user's own, whose outputs Kiln does not read.
#pragma once

#include "compile/compilation.h"

// The reflection of an output that is not read: the entry point and the stage.
void reflect_unread_output(Compilation *compilation);

// The job that runs the command of `next_targets.items[index]` on `input`. It has no macros, and reads no source.
Compilation next_target_job(const Compilation *compilation, uint32_t index, Bytes input);

// Takes a job that has its output through the commands of all its next targets. The reflection stays.
void run_next_targets(Compilation *compilation);
