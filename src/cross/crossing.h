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
    const char *problem;      // the first
} Crossing;

typedef struct Variables {
    const spvc_reflected_resource *items;
    size_t count;
} Variables;

// variables.c
Variables crossing_variables(const Crossing *crossing, spvc_resource_type type);
// The name that the reflection has for a variable, which the module itself may have lost.
const char *crossing_name(const Crossing *crossing, spvc_variable_id variable);
// Of its descriptors.
uint32_t crossing_count(const Crossing *crossing, const spvc_reflected_resource *variable);

// Adds a row to the reflection. The pointer lasts until the next.
ReflectedRemap *crossing_remap(Crossing *crossing, const char *name, const char *slot, uint32_t index);
// NULL if SPIRV-Cross refuses.
const char *crossing_text(Crossing *crossing);

// Each returns the text, or NULL with the problem set.
const char *write_msl(Crossing *crossing);
const char *write_essl(Crossing *crossing);
