// GLSL, through shaderc.
#pragma once

#include "base/diagnostics.h"
#include "glsl/resource_limits.h"
#include "preprocess/preprocess.h"

#include <kiln/stage.h>
#include <shaderc/shaderc.h>

// -fimage-binding-base and its like.
typedef struct GlslBindingBase {
    shaderc_uniform_kind kind;
    KilnStage stage; // or unknown, for every stage
    uint32_t base;
} GlslBindingBase;

// Zero is glslc's default throughout. Each comment gives glslc's flag.
typedef struct GlslOptions {
    const char *version;         // -std
    bool auto_bind_uniforms;     // -fauto-bind-uniforms
    bool auto_map_locations;     // -fauto-map-locations
    bool auto_combined_samplers; // -fauto-combined-image-sampler
    bool nan_clamp;              // -fnan-clamp
    bool hlsl_offsets;           // -fhlsl-offsets
    bool hlsl_io_mapping;        // -fhlsl-iomap
    bool searches_as_glslang;    // for includes; glslc has no such flag
    GlslLimits limits;           // -flimit
    ARRAY(GlslBindingBase) binding_bases;
} GlslOptions;

typedef struct GlslJob {
    const GlslOptions *options;
    const InputFile *source;
    Strings defines;
    KilnStage stage;         // if unknown, `#pragma shader_stage` decides
    KilnStage default_stage; // if there is no such pragma either
    bool opengl;
    uint32_t vulkan_minor, spirv_version;
    bool invert_y;
    bool debug_info;                  // lines and source text
    bool preprocess_only;             // the result is text
    const Preprocessed *preprocessed; // of the same source, or NULL
    // NULL, or one for each define: a guess at whether the source uses its value, for glslang to confirm.
    const bool *needed_values;
} GlslJob;

// What one thread keeps from job to job. It starts as zero.
typedef struct GlslCompiler {
    shaderc_compiler_t shaderc; // made on first use; glslang's built-in tables live as long as it does
} GlslCompiler;

void glsl_compiler_end(GlslCompiler *compiler);

typedef struct GlslResult {
    Bytes output;                // `data` is NULL after errors
    bool confirms_needed_values; // any plain values of the other defines give the same output and diagnostics
} GlslResult;

// Included files come from `resolver`, which thereby learns what was really read.
GlslResult glsl_compile(GlslCompiler *compiler, const GlslJob *job, IncludeResolver *resolver,
                        Diagnostics *diagnostics);

// Gives a location that has a line, but not its text, the text from `inputs`.
void add_source_line(Arena *arena, const Inputs *inputs, KilnLocation *location);
// Turns a compiler's "file:line: error: text" lines into diagnostics, with source lines from `inputs`.
void parse_compiler_messages(const char *messages, const char *source, const Inputs *inputs, Diagnostics *diagnostics);
