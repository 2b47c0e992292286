// Takes every shader test that expects no error through the front end, for both targets. A test of coverage has the
// linker wrap the functions that it wants to watch meanwhile.
#pragma once

#include "compilers.h"

void compile_shader_tests(const char *folder);
// The one that is being compiled.
const TestFile *current_test(void);
