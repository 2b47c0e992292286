// The C and C++ header of one shader.
#pragma once

#include "interface/reflected_job.h"

#define HEADER_FIRST_LINE "// Written by Kiln. Edit the shader, not this.\n"

// Each shader's prefix, which starts all names in its header. No two are equal.
Strings header_prefixes(Arena *arena, Strings shaders);
// The text depends only on the jobs' interfaces.
Bytes header_text(Arena *arena, const char *prefix, ReflectedJobs jobs);
