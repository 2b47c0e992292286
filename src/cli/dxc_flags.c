#include "cli/dxc_flags.h"

// Each list is of names without their dash. One that ends in * is the start of a name.
static const char unsupported_flags[] = "Po Odump Qpdb_in_private ast-dump* link recompile fcgl metal external* "
                                        "import-binding-table* binding-table-define ftime-* print-* verify verify=* "
                                        "fspv-use-descriptor-heap fspv-print-all";

static const struct {
    const char *first, *second;
} exclusions[] = {
    {"Zpr", "Zpc"},
    {"Gfa", "Gfp"},
    {"Zi", "Zs"},
    {"Zss", "Zsb"},
    {"pack-optimized pack_optimized", "pack-prefix-stable pack_prefix_stable"},
    {"Qstrip_priv", "setprivate*"},
    {"Qkeep_reflect_in_dxil", "Qstrip_reflect_from_dxil"},
    {"Oconfig=*", "Oconfig=* O0 O1 O2 O3"},
    {"spirv", "Gec Qstrip_reflect"},
    {"fvk-use-gl-layout", "fvk-use-dx-layout"},
    {"fvk-bind-register vkbr", "fvk-b-shift fvk-t-shift fvk-s-shift fvk-u-shift"},
};

// The first word that is a listed flag, other than `except`.
static const char *const *find_flag(Arena *arena, Strings words, const char *list, const char *const *except) {
    Strings names = text_split(arena, list, " ");
    FOR_EACH(const char *const, word, words) {
        if (word == except || (**word != '-' && (**word != '/' || strpbrk(*word + 1, "/."))))
            continue;
        FOR_EACH(const char *const, name, names) {
            size_t length = strcspn(*name, "*");
            if (!strncmp(*word + 1, *name, length) && ((*name)[length] || !(*word)[1 + length]))
                return word;
        }
    }
    return NULL;
}

const char *find_unsupported_dxc_flag(Arena *arena, Strings words) {
    const char *const *found = find_flag(arena, words, unsupported_flags, NULL);
    return found ? *found : NULL;
}

static const char *find_stage_conflict(Arena *arena, Strings words, const char *profile) {
    bool is_library = text_starts_with(profile, "lib");
    const char *const *flag = find_flag(arena, words, "exports* default-linkage", NULL);
    if (flag && !is_library)
        return text_format(arena, "%s needs a library's profile", *flag);
    bool has_no_position = text_starts_with(profile, "ps") || text_starts_with(profile, "cs") ||
                           text_starts_with(profile, "hs") || text_starts_with(profile, "as");
    if (has_no_position && find_flag(arena, words, "spirv", NULL) && find_flag(arena, words, "fvk-invert-y", NULL))
        return "-fvk-invert-y is only for vertex, domain, geometry and mesh shaders, and libraries";
    return NULL;
}

const char *find_dxc_flag_conflict(Arena *arena, Strings words, Settings settings) {
    for (size_t i = 0; i < COUNT_OF(exclusions); i++) {
        const char *const *first = find_flag(arena, words, exclusions[i].first, NULL),
                          *const *second = first ? find_flag(arena, words, exclusions[i].second, first) : NULL;
        if (second)
            return text_format(arena, "%s and %s cannot be given together", *first, *second);
    }
    const char *profile = settings_find(settings, "shader_profile");
    return profile ? find_stage_conflict(arena, words, profile) : NULL;
}
