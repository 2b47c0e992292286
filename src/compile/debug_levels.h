// Decides how much of a source an output may tell, whichever compiler made the module.
#pragma once

#include "compile/options.h"

// Whether the user asked for source text, and so for paths as they are.
bool embeds_source(const CompileOptions *options);

// For a module that is not Kiln's own work, before it is checked. Paths stay whole, for the messages of later steps.
Bytes without_unwanted_debug_information(Arena *arena, const CompileOptions *options, Bytes binary);
// For a module that is about to be written.
Bytes without_unwanted_folders(Arena *arena, const CompileOptions *options, Bytes binary);
// For given IR that is written as IR again.
Bytes without_unwanted_source(Arena *arena, const CompileOptions *options, Bytes ir);
