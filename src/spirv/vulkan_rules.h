// The rules of Vulkan for SPIR-V that the oldest SPIRV-Tools that Kiln builds with, 2023.1, does not check, and those
// that it words in terms that a shader's author cannot follow.
#pragma once

#include "base/diagnostics.h"
#include "ir/module.h"

// The module must be well formed. Reports the first rule that it breaks, against `path` if no line is known.
bool check_vulkan_rules(const Module *module, const char *path, Diagnostics *diagnostics);
// Checks only the rules about entry points, which a current validator applies for every client.
bool check_entry_point_rules(const Module *module, const char *path, Diagnostics *diagnostics);
