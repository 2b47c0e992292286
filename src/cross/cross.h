// Metal and OpenGL ES source from a SPIR-V module, through SPIRV-Cross.
#pragma once

#include "base/diagnostics.h"
#include "cross/msl_slots.h"
#include "glsl/glsl.h"
#include "reflect/reflect.h"

typedef enum EsslVersion { ESSL_310, ESSL_300, ESSL_320 } EsslVersion;
typedef enum MslVersion { MSL_2_3, MSL_2_0, MSL_2_1, MSL_2_2, MSL_2_4, MSL_3_0, MSL_3_1, MSL_3_2, MSL_4_0 } MslVersion;
typedef enum MslPlatform { MSL_MACOS, MSL_IOS } MslPlatform;

// Zero is the default throughout.
typedef struct CrossOptions {
    MslVersion msl_version;
    MslPlatform msl_platform;
    SlotRules msl_slots;
    bool msl_count_unused;
    uint32_t msl_argument_sets; // a bit for each descriptor set that is an argument buffer
    EsslVersion essl_version;
    bool essl_depth_range; // maps clip-space depth from Vulkan's 0..w to OpenGL's -w..w
} CrossOptions;

typedef struct CrossJob {
    const CrossOptions *options;
    bool is_metal;
    const char *path;
    Bytes binary;           // a valid module; if it has lines, errors have them too
    const Module *module;   // the module of `binary`, as it was before it was optimised
    Reflection *reflection; // of that module; it gets the remap, and the entry point's new name
    GlslCompiler *checker;  // compiles ESSL output to check it; may be NULL
} CrossJob;

// `data` is NULL after errors.
Bytes cross_compile(const CrossJob *given, Diagnostics *diagnostics);
