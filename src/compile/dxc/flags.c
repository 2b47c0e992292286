#include "compile/dxc/flags.h"

// Each list is of names without their dash. One that ends in * is the start of a name.
#define SHIFTS "fvk-b-shift fvk-t-shift fvk-s-shift fvk-u-shift"
#define DEBUG_INFO "Zi fspv-debug=*"

static const struct {
    const char *first, *second;
} exclusions[] = {
    {"Zpr", "Zpc"},
    {"Gfa", "Gfp"},
    {DEBUG_INFO " Qsource_in_debug_module", "Zs"},
    {"Zss", "Zsb"},
    {"pack-optimized pack_optimized", "pack-prefix-stable pack_prefix_stable"},
    {"Qstrip_priv", "setprivate Qpdb_in_private"},
    {"Qpdb_in_private", "setprivate"},
    {"Qkeep_reflect_in_dxil", "Qstrip_reflect_from_dxil"},
    {"Oconfig=", "Oconfig= O0 O1 O2 O3"},
    {"spirv", "Gec Qstrip_reflect"},
    {"fvk-bind-register vkbr", SHIFTS},
    {"dumpbin", "T E D M MD MF H Vi Od Zpr Zpc Gfa Gfp all-resources-bound all_resources_bound force-rootsig-ver "
                "force_rootsig_ver " DEBUG_INFO},
};

// The first of the needed flags is the one that the message names.
static const struct {
    const char *flags, *needed;
} requirements[] = {
    {"Vn", "Fh"},
    {"Qembed_debug", DEBUG_INFO},
    {"Zss", DEBUG_INFO " Zs"},
    {SHIFTS " fvk-bind-resource-heap fvk-bind-sampler-heap fvk-bind-counter-heap", "spirv"},
};

static const char *find_exclusion(Arena *arena, Settings given) {
    for (size_t i = 0; i < COUNT_OF(exclusions); i++) {
        const Setting *first = find_from_flag(given, exclusions[i].first);
        if (!first)
            continue;
        FOR_EACH(const Setting, second, given)
            if (second != first && is_from_flag(*second, exclusions[i].second))
                return text_format(arena, "-%s and -%s cannot be given together", first->flag->name,
                                   second->flag->name);
    }
    return NULL;
}

static const char *find_missing_flag(Arena *arena, Settings given) {
    for (size_t i = 0; i < COUNT_OF(requirements); i++) {
        const Setting *setting = find_from_flag(given, requirements[i].flags);
        const char *needed = requirements[i].needed;
        if (setting && !find_from_flag(given, needed))
            return text_format(arena, "-%s needs -%.*s", setting->flag->name, (int)strcspn(needed, " "), needed);
    }
    return NULL;
}

static const char *find_shift_conflict(Arena *arena, const HlslOptions *hlsl) {
    FOR_EACH(const HlslShift, shift, hlsl->shifts)
        FOR_EACH(const HlslShift, other, hlsl->shifts)
            if (shift != other && shift->space == HLSL_ALL_SPACES && shift->register_class == other->register_class)
                return text_format(arena, "-fvk-%c-shift for all spaces and another cannot be given together",
                                   shift->register_class);
    return NULL;
}

static const char *find_stage_conflict(Arena *arena, Settings given, KilnStage stage, bool is_spirv) {
    const Setting *setting = find_from_flag(given, "exports export-shaders-only default-linkage");
    if (setting && stage != KILN_STAGE_LIBRARY)
        return text_format(arena, "-%s needs a library's profile", setting->flag->name);
    bool has_position = (1 << stage) & (IN_VERTEX | IN_DOMAIN | IN_GEOMETRY | IN_MESH | IN_LIBRARY);
    if (!has_position && is_spirv && find_from_flag(given, "fvk-invert-y"))
        return "-fvk-invert-y is only for vertex, domain, geometry and mesh shaders, and libraries";
    return NULL;
}

static const char *find_model_conflict(Settings given, const HlslOptions *hlsl) {
    bool is_old_hlsl = hlsl->language_version && hlsl->language_version < 2018;
    if (hlsl->native_16bit_types && (hlsl->shader_model < SHADER_MODEL_6(2) || is_old_hlsl))
        return "-enable-16bit-types needs shader model 6.2 and HLSL 2018, or later ones";
    if (find_from_flag(given, "denorm") && hlsl->shader_model < SHADER_MODEL_6(2))
        return "-denorm needs shader model 6.2 or later";
    if (find_from_flag(given, "enable-payload-qualifiers") && hlsl->shader_model < SHADER_MODEL_6(6))
        return "-enable-payload-qualifiers needs shader model 6.6 or later";
    return NULL;
}

const char *find_dxc_flag_conflict(Arena *arena, Settings given) {
    if (find_from_flag(given, "spirv") && find_from_flag(given, "fvk-use-gl-layout") &&
        find_from_flag(given, "fvk-use-dx-layout"))
        return "-fvk-use-gl-layout and -fvk-use-dx-layout cannot be given together";
    const char *conflict = find_exclusion(arena, given);
    return conflict ? conflict : find_missing_flag(arena, given);
}

const char *find_dxc_option_conflict(Arena *arena, const CompileOptions *options, bool is_spirv) {
    TargetFamily family = options->target->family;
    if (is_spirv && family != TARGET_VULKAN && family != TARGET_SPIRV)
        return text_format(arena, "-fspv-target-env cannot be '%s': expected vulkan1.0 to vulkan1.4, or universal1.5",
                           options->target->name);
    const char *conflict = find_shift_conflict(arena, &options->hlsl);
    if (conflict || !options->stage)
        return conflict;
    conflict = find_stage_conflict(arena, options->settings, options->stage, is_spirv);
    return conflict ? conflict : find_model_conflict(options->settings, &options->hlsl);
}
