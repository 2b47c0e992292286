// The HLSL front end: preprocessed tokens in, a SPIR-V module out.
#pragma once

#include "base/shader_model.h"
#include "container/root_signature.h"
#include "ir/module.h"
#include "preprocess/preprocess.h"

#include <kiln/stage.h>

typedef enum HlslLayout {
    HLSL_LAYOUT_DEFAULT, // Vulkan's relaxed std140 and std430
    HLSL_LAYOUT_DX,
    HLSL_LAYOUT_GL,
    HLSL_LAYOUT_SCALAR,
} HlslLayout;

typedef enum HlslDenormals { HLSL_DENORMALS_ANY, HLSL_DENORMALS_PRESERVE, HLSL_DENORMALS_FLUSH } HlslDenormals;

typedef enum HlslQualifiers { HLSL_QUALIFIERS_BY_MODEL, HLSL_QUALIFIERS_ON, HLSL_QUALIFIERS_OFF } HlslQualifiers;

typedef enum HlslLinkage { HLSL_LINKAGE_BY_PROFILE, HLSL_LINKAGE_INTERNAL, HLSL_LINKAGE_EXTERNAL } HlslLinkage;

#define HLSL_ALL_SPACES UINT32_MAX

// -fvk-t-shift and its like. Of several that fit a register, the last one counts.
typedef struct HlslShift {
    char register_class; // 'b', 't', 's' or 'u'
    uint32_t space;      // or HLSL_ALL_SPACES
    uint32_t amount;
} HlslShift;

typedef struct HlslSlot {
    bool given;
    uint32_t binding, set;
} HlslSlot;

// -fvk-bind-register
typedef struct HlslRegisterSlot {
    char register_class;
    uint32_t index, space;
    HlslSlot slot;
} HlslRegisterSlot;

// Zero is DXC's default throughout. Each comment gives DXC's flag.
typedef struct HlslOptions {
    ShaderModel shader_model;  // -T; by default the newest
    uint32_t language_version; // -HV; 0 is 2021, and 202x is 2029
    bool native_16bit_types;   // -enable-16bit-types
    bool dx9_compatibility;    // -Gec
    bool row_major;            // -Zpr
    bool ieee_strict;          // -Gis
    HlslDenormals denormals;   // -denorm
    bool finite_math;          // -ffinite-math-only
    HlslLayout layout;         // -fvk-use-dx-layout, -fvk-use-gl-layout, -fvk-use-scalar-layout
    // -force-rootsig-ver
    RootSignatureVersion root_signature_version;
    ARRAY(HlslShift) shifts;
    ARRAY(HlslRegisterSlot) register_slots;
    HlslSlot globals_slot;             // -fvk-bind-globals
    HlslSlot resource_heap_slot;       // -fvk-bind-resource-heap
    HlslSlot sampler_heap_slot;        // -fvk-bind-sampler-heap
    HlslSlot counter_heap_slot;        // -fvk-bind-counter-heap
    uint32_t default_space;            // -auto-binding-space
    bool has_default_space;            // whether that is given: only then does a library's resource get a register
    bool shift_implicit_bindings;      // -fvk-auto-shift-bindings
    bool invert_y;                     // -fvk-invert-y
    bool dx_position_w;                // -fvk-use-dx-position-w
    bool nonzero_base_instance;        // -fvk-support-nonzero-base-instance
    bool nonzero_base_vertex;          // -fvk-support-nonzero-base-vertex
    bool alphabetical_locations;       // -fvk-stage-io-order=alpha
    bool reflection_decorations;       // -fspv-reflect
    bool preserve_bindings;            // -fspv-preserve-bindings
    bool pack_optimized;               // -pack-optimized
    bool reserves_unused_registers;    // -flegacy-resource-reservation
    bool preserve_interface;           // -fspv-preserve-interface
    bool flatten_resource_arrays;      // -fspv-flatten-resource-arrays
    bool row_major_byte_buffers;       // -fspv-use-legacy-buffer-matrix-order
    bool maximal_reconvergence;        // -fspv-enable-maximal-reconvergence
    bool unknown_image_format;         // -fspv-use-unknown-image-format
    bool vulkan_memory_model;          // -fspv-use-vulkan-memory-model
    bool native_heaps;                 // -fspv-use-descriptor-heap
    const char *entry_point_name;      // -fspv-entrypoint-name
    Strings allowed_extensions;        // -fspv-extension
    Strings disabled_warnings;         // -Wno-NAME and -WNAME, for is_warning_disabled
    Strings precise_outputs;           // -precise-output
    Strings exports;                   // -exports
    bool exports_only_shaders;         // -export-shaders-only
    HlslLinkage default_linkage;       // -default-linkage
    HlslQualifiers payload_qualifiers; // -enable-payload-qualifiers, -disable-payload-qualifiers
    const struct HlslTarget *target;   // &hlsl_vulkan or &hlsl_direct3d
    bool beyond_dxc;                   // compiles what DXC refuses, where it has a meaning
    // Kiln's rules in place of DXC's: two resources on one binding are an error, and a resource with no register gets
    // the same binding in every entry point of its file.
    bool checked_bindings;
} HlslOptions;

// For Direct3D the module is no valid SPIR-V, as ir/direct3d/extensions.h says.
extern const struct HlslTarget hlsl_vulkan, hlsl_direct3d;

static inline bool has_payload_qualifiers(const HlslOptions *options) {
    return options->payload_qualifiers ? options->payload_qualifiers == HLSL_QUALIFIERS_ON
                                       : options->shader_model >= SHADER_MODEL_6(7);
}

// What one thread's jobs keep of the headers that they share, so that those are checked once.
typedef struct HlslCheckpoints HlslCheckpoints;

HlslCheckpoints *hlsl_checkpoints_create(void);
void hlsl_checkpoints_destroy(HlslCheckpoints *checkpoints);

typedef struct HlslJob {
    const HlslOptions *options;
    KilnStage stage;
    const char *entry;
    uint32_t spirv_version; // as in a module's header
    bool optimize;          // false: only the passes that legality needs
    bool is_linked;         // the target is plain SPIR-V, which a linker may take
    bool debug_info;
    bool embed_source;
    bool debug_variables;                // describes scopes, calls and variables, for RenderDoc
    bool describes_scopes;               // describes them in DXIL's debug information, without changing the code
    bool records_mentions;               // for an editor: see check/mentions.h
    RootSignatureSource *root_signature; // receives the entry point's root signature; may be NULL
    HlslCheckpoints *checkpoints;        // may be NULL
    Hash checkpoint_key;                 // equal only for jobs with equal options and the same table of Symbols
} HlslJob;

// The macros that DXC defines for this job, each as "NAME=VALUE".
Strings hlsl_predefined_macros(Arena *arena, const HlslJob *job);

// Only checks the source. ast.h has the result.
struct Program *hlsl_check(Arena *arena, const HlslJob *job, const Preprocessed *source, Diagnostics *diagnostics);
// Returns a module that is ready to write, or NULL after errors.
Module *hlsl_compile(Arena *arena, const HlslJob *job, const Preprocessed *source, Diagnostics *diagnostics);
