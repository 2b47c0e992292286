// The steps that every command which builds goes through: `kiln build`, `kiln watch` and the edges of build.ninja.
//
//   workspace_open -> workspace_refresh -> pipeline_plan -> the engine runs jobs -> finishing_run -> pipeline_close
#pragma once

#include "pipeline/finish/finish.h"

typedef struct Pipeline {
    Workspace workspace;
    Finishing finishing;
    Dependencies option_inputs; // what the plan's check of the options has read
    bool is_under_ninja;        // which has its logs open, so Kiln must not write them
} Pipeline;

Pipeline pipeline_create(Arena *arena, Diagnostics *diagnostics, Overrides overrides);

// Makes the plan, checks where it writes, and removes the outputs that it no longer has. Returns false after errors.
bool pipeline_plan(Pipeline *pipeline);
// For a build that needs no plan: repeats what the last plan warned of.
void pipeline_repeat_warnings(Pipeline *pipeline);
// Brings build.ninja up to date and saves the state, if there is a plan. Returns false after errors.
bool pipeline_save(Pipeline *pipeline);
// The same, and releases the lock.
bool pipeline_close(Pipeline *pipeline);
