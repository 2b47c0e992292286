// What the two languages' writers share.
#pragma once

#include "cross/cross.h"

#include <spirv_cross_c.h>

typedef struct CrossCompiler {
    const CrossJob *job;
    Arena *arena;
    spvc_context context;
    spvc_compiler compiler;
    spvc_compiler_options options;
    spvc_resources resources; // those that the entry point uses
    const char *problem;      // the first problem that was found
    uint32_t module_line;     // the problem's line, if it was found in the module
    uint32_t text_line;       // the problem's line, if it was found in the generated text
    bool names_values;        // each value gets a variable of its own in the text
    bool writes_lines;        // as #line directives
} CrossCompiler;

typedef struct CrossResources {
    const spvc_reflected_resource *items;
    size_t count;
} CrossResources;

// variables.c
CrossResources cross_variables(const CrossCompiler *cross, spvc_resource_type type);
// The name that the reflection has for a variable, which the module itself may have lost.
const char *cross_name(const CrossCompiler *cross, spvc_variable_id variable);
// NULL for the push constants.
const ReflectedResource *cross_resource(const CrossCompiler *cross, spvc_variable_id id);
// The id that SPIRV-Cross's variable has in the job's module.
Id cross_origin(const CrossCompiler *cross, spvc_variable_id variable);
// The number of the variable's descriptors.
uint32_t cross_count(const CrossCompiler *cross, const spvc_reflected_resource *variable);

// cross.c
// `variable` is where the problem is, in the job's module; it may be 0.
PRINTF_LIKE(3) void cross_refuse(CrossCompiler *cross, Id variable, const char *format, ...);
// Adds a row to the reflection. The pointer lasts until the next.
ReflectedRemap *cross_remap(CrossCompiler *cross, const char *name, const char *slot, uint32_t index);
// NULL if SPIRV-Cross refuses.
const char *cross_text(CrossCompiler *cross);

// features.c: refuses what SPIRV-Cross would silently translate wrongly.
void check_features(CrossCompiler *cross);
// text_checks.c: refuses generated text that the target language's compiler would refuse.
void check_text(CrossCompiler *cross, const char *text);
// msl_matrices.c: makes the binary load and store the columns of row-major matrices one number at a time. Returns
// whether each value needs a variable of its own in the text.
bool split_matrix_columns(Arena *arena, Bytes *binary);
// msl_names.c: renames what Metal reserves.
void avoid_metal_names(const CrossCompiler *cross);

// Each returns the text, or NULL with the problem set.
const char *write_msl(CrossCompiler *cross);
const char *write_essl(CrossCompiler *cross);
