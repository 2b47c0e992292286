// Executes SPIR-V on a Vulkan device.
#pragma once

#include "device.h"
#include "execution.h"

// The first stage of a draw must not be the fragment stage.
Execution vulkan_execute(Arena *arena, const Device *device, const TestFile *test, Binaries modules);
