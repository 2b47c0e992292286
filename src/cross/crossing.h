// What the two languages' writers share.
#pragma once

#include "cross/cross.h"

#include <spirv_cross_c.h>

typedef struct Crossing {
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
} Crossing;

typedef struct Variables {
    const spvc_reflected_resource *items;
    size_t count;
} Variables;

// variables.c
Variables crossing_variables(const Crossing *crossing, spvc_resource_type type);
// The name that the reflection has for a variable, which the module itself may have lost.
const char *crossing_name(const Crossing *crossing, spvc_variable_id variable);
// NULL for the push constants.
const ReflectedResource *crossing_resource(const Crossing *crossing, spvc_variable_id id);
// The id that SPIRV-Cross's variable has in the job's module.
Id crossing_origin(const Crossing *crossing, spvc_variable_id variable);
// The number of the variable's descriptors.
uint32_t crossing_count(const Crossing *crossing, const spvc_reflected_resource *variable);

// cross.c
// `variable` is where the problem is, in the job's module; it may be 0.
PRINTF_LIKE(3) void crossing_refuse(Crossing *crossing, Id variable, const char *format, ...);
// Adds a row to the reflection. The pointer lasts until the next.
ReflectedRemap *crossing_remap(Crossing *crossing, const char *name, const char *slot, uint32_t index);
// NULL if SPIRV-Cross refuses.
const char *crossing_text(Crossing *crossing);

// features.c: refuses what SPIRV-Cross would silently translate wrongly.
void check_features(Crossing *crossing);
// text_checks.c: refuses generated text that the target language's compiler would refuse.
void check_text(Crossing *crossing, const char *text);
// msl_matrices.c: makes the binary load and store the columns of row-major matrices one number at a time. Returns
// whether each value needs a variable of its own in the text.
bool split_matrix_columns(Arena *arena, Bytes *binary);
// msl_names.c: renames what Metal reserves.
void avoid_metal_names(const Crossing *crossing);

// Each returns the text, or NULL with the problem set.
const char *write_msl(Crossing *crossing);
const char *write_essl(Crossing *crossing);
