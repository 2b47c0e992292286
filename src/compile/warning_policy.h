#pragma once

#include "compile/options.h"

// Hides warnings, or makes them errors, as the options say.
void apply_warning_policy(Diagnostics *diagnostics, const CompileOptions *options);
