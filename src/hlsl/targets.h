// What HLSL means for each of DXC's two back ends, where they differ. The front end asks the job's row of this table,
// and never which target it has.
#pragma once

#include "hlsl/types.h"

typedef enum IntrinsicTarget { FOR_BOTH, FOR_VULKAN, FOR_DIRECT3D } IntrinsicTarget;

typedef struct HlslTarget {
    const char *name;
    bool becomes_dxil; // so the passes and the last steps are those for DXIL
    IntrinsicTarget lacked_intrinsics;
    uint32_t least_spirv_version; // of the module
    Layout constant_layout;       // LAYOUT_NONE if the options choose it
    double byte_scale;            // in D3DCOLORtoUBYTE4

    // Declarations
    bool has_vk_attributes;         // and the extensions that -fspv-extension names
    bool takes_last_annotation;     // of several registers, packoffsets or member semantics, the last counts
    bool has_register_classes;      // so a resource's type decides its register's letter
    bool splits_resource_structs;   // the numeric members of a struct of resources go into a constant buffer
    bool flattens_resource_arrays;  // -fspv-flatten-resource-arrays has an effect
    bool orders_elements_by_flag;   // only -Zpr decides the order in a buffer of matrices
    bool keeps_sample_counts;       // of multisampled textures
    bool has_unsigned_enumerations; // an enumeration with no negative value is unsigned
    bool has_c_bit_fields;   // bit-fields of equal size share a word whatever their types, and need not be in a buffer
    bool links_by_name;      // so names, linkage and imports matter
    bool refuses_unportable; // see require_portable

    // Arithmetic
    bool has_min_precision;     // minimum precision gives 16-bit types, and is not just a hint
    bool has_wide_literals;     // literals are computed in 64 bits
    bool folds_as_c;            // intrinsics on constants fold as in C, and a constant condition picks its scalar
    bool nan_is_unequal;        // NaN != x is true for every x, and lit passes a NaN on
    bool has_unsigned_mantissa; // frexp's mantissa has no sign

    // Order of evaluation, and copies
    bool evaluates_as_clang; // mostly from right to left; otherwise from left to right
    bool copies_arguments;   // arguments are copied in and out; otherwise memory is passed by reference

    // Control flow
    bool checks_control_attributes; // contradictory attributes on a loop or branch are errors
    bool counts_unrolled_loops;     // [unroll] needs a count, and [unroll(N)] ends a loop
    bool splits_else_if_chains;     // long chains are split, since the validator is slow on deep nesting

    // Resources
    bool has_dxil_operations;     // for counters, barriers, rays and what SPIR-V lacks
    bool describes_types;         // for reflection and linking; see ir/direct3d/extensions.h
    bool has_raw_buffers;         // a byte address buffer is read by type, and gives a status
    bool has_inner_counters;      // a buffer's counter is part of it, and not a buffer of its own
    bool has_heaps;               // descriptor heaps are native, and not unbounded arrays
    bool has_image_formats;       // and the rules for what an image may hold
    bool has_computed_offsets;    // in samples and loads
    bool has_layout_rules;        // members may not overlap, and no stride is 0
    bool checks_constant_indices; // into a constant buffer's vector
    bool reorders_threads;

    // Stages
    bool has_signatures;            // in place of locations and built-in variables
    bool indexes_inputs;            // inputs can be indexed without a copy, and any of them can be interpolated again
    bool has_patch_phases;          // a hull shader and its patch function run as separate phases
    bool has_direct3d_stages;       // with Direct3D's attributes, parameters and rules for them
    bool has_helper_lanes_anywhere; // not only in pixel shaders
} HlslTarget;
