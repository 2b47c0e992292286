// Shader models 6.0 and later, as numbers that compare in their order. Zero stands for none given.
#pragma once

#include <stdint.h>

typedef uint32_t ShaderModel;

#define SHADER_MODEL_6(minor) ((ShaderModel)(minor) + 1)

enum { NEWEST_MODEL_MINOR = 8 };

static inline uint32_t model_minor_or(ShaderModel model, uint32_t otherwise) {
    return model ? model - SHADER_MODEL_6(0) : otherwise;
}
