// The macros that every HLSL source starts with.
#include "hlsl/ast.h"

Strings hlsl_predefined_macros(Arena *arena, const HlslJob *job) {
    // The version is that of the DXC whose results Kiln is held to, since shaders test it for features.
    static const char *const fixed[] = {"__hlsl_dx_compiler=1",
                                        "__DXC_VERSION_MAJOR=1",
                                        "__DXC_VERSION_MINOR=9",
                                        "__DXC_VERSION_RELEASE=2607",
                                        "__DXC_VERSION_COMMITS=0",
                                        "__SHADER_STAGE_PIXEL=0",
                                        "__SHADER_STAGE_VERTEX=1",
                                        "__SHADER_STAGE_GEOMETRY=2",
                                        "__SHADER_STAGE_HULL=3",
                                        "__SHADER_STAGE_DOMAIN=4",
                                        "__SHADER_STAGE_COMPUTE=5",
                                        "__SHADER_STAGE_LIBRARY=6",
                                        "__SHADER_STAGE_MESH=13",
                                        "__SHADER_STAGE_AMPLIFICATION=14",
                                        "__clang__=1",
                                        "__clang_major__=3",
                                        "__clang_minor__=7",
                                        "__llvm__=1",
                                        "__GNUC__=4",
                                        "__GNUC_MINOR__=2",
                                        "__FLT_MAX__=0x1.fffffep127f",
                                        "__FLT_MIN__=0x1p-126f",
                                        "__FLT_EPSILON__=0x1p-23f",
                                        "__DBL_MAX__=0x1.fffffffffffffp1023",
                                        "__DBL_MIN__=0x1p-1022",
                                        "__DBL_EPSILON__=0x1p-52",
                                        "__spirv__=1",
                                        "__kiln__=1"};
    static const char *const stage_names[KILN_STAGE_COUNT] = {
        [KILN_STAGE_VERTEX] = "VERTEX",      [KILN_STAGE_HULL] = "HULL",      [KILN_STAGE_DOMAIN] = "DOMAIN",
        [KILN_STAGE_GEOMETRY] = "GEOMETRY",  [KILN_STAGE_FRAGMENT] = "PIXEL", [KILN_STAGE_COMPUTE] = "COMPUTE",
        [KILN_STAGE_TASK] = "AMPLIFICATION", [KILN_STAGE_MESH] = "MESH"};
    const HlslOptions *options = job->options;

    Strings macros = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        ARRAY_PUSH(arena, macros, fixed[i]);
    const char *varying[] = {
        text_format(arena, "__HLSL_VERSION=%u", language_version(options)),
        text_format(arena, "__SHADER_TARGET_STAGE=__SHADER_STAGE_%s",
                    stage_names[job->stage] ? stage_names[job->stage] : "LIBRARY"),
        "__SHADER_TARGET_MAJOR=6",
        text_format(arena, "__SHADER_TARGET_MINOR=%u", model_minor_or(options->shader_model, NEWEST_MODEL_MINOR)),
        text_format(arena, "__SPIRV_MAJOR_VERSION__=%u", job->spirv_version >> 16),
        text_format(arena, "__SPIRV_MINOR_VERSION__=%u", job->spirv_version >> 8 & 0xff)};
    for (size_t i = 0; i < COUNT_OF(varying); i++)
        ARRAY_PUSH(arena, macros, varying[i]);
    if (options->native_16bit_types)
        ARRAY_PUSH(arena, macros, "__HLSL_ENABLE_16_BIT=1");
    return macros;
}
