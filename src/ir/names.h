// Names from the SPIR-V grammar, which cmake/spirv_names.py turns into these functions. NULL for an unknown value.
#pragma once

#include <stdint.h>

const char *builtin_name(uint32_t value);
const char *capability_name(uint32_t value);
const char *image_format_name(uint32_t value);

const char *execution_mode_name(uint32_t value);
const char *glsl_instruction_name(uint32_t value);   // GLSL.std.450
const char *opencl_instruction_name(uint32_t value); // OpenCL.std
