#include "base/stages.h"

#include "base/path.h"

#include <ctype.h>

static const StageNames stages[KILN_STAGE_COUNT] = {
    [KILN_STAGE_UNKNOWN] = {"unknown", "", "", {0}},
    [KILN_STAGE_VERTEX] = {"vertex", "vert", "vs", {0}},
    [KILN_STAGE_HULL] = {"hull", "tesc", "hs", {"tess_control", "tesscontrol"}},
    [KILN_STAGE_DOMAIN] = {"domain", "tese", "ds", {"tess_evaluation", "tesseval"}},
    [KILN_STAGE_GEOMETRY] = {"geometry", "geom", "gs", {0}},
    [KILN_STAGE_FRAGMENT] = {"fragment", "frag", "ps", {"pixel"}},
    [KILN_STAGE_COMPUTE] = {"compute", "comp", "cs", {0}},
    [KILN_STAGE_TASK] = {"task", "task", "as", {"amplification"}},
    [KILN_STAGE_MESH] = {"mesh", "mesh", "ms", {0}},
    [KILN_STAGE_RAY_GENERATION] = {"ray_generation", "rgen", "lib", {"raygen", "raygeneration"}},
    [KILN_STAGE_INTERSECTION] = {"intersection", "rint", "lib", {"intersect"}},
    [KILN_STAGE_ANY_HIT] = {"any_hit", "rahit", "lib", {"anyhit"}},
    [KILN_STAGE_CLOSEST_HIT] = {"closest_hit", "rchit", "lib", {"closesthit", "closest"}},
    [KILN_STAGE_MISS] = {"miss", "rmiss", "lib", {0}},
    [KILN_STAGE_CALLABLE] = {"callable", "rcall", "lib", {0}},
    [KILN_STAGE_LIBRARY] = {"library", "lib", "lib", {0}},
};

const StageNames *stage_names(KilnStage stage) {
    return &stages[stage];
}

KilnStage stage_from_name(const char *name) {
    for (KilnStage stage = KILN_STAGE_LIBRARY; stage > KILN_STAGE_UNKNOWN; stage--) { // "lib" is the library's
        const StageNames *names = &stages[stage];
        const char *spellings[] = {names->name, names->extension, names->profile, names->aliases[0], names->aliases[1]};
        for (size_t i = 0; i < COUNT_OF(spellings); i++)
            if (spellings[i] && text_equal_ignoring_case(name, spellings[i]))
                return stage;
    }
    return KILN_STAGE_UNKNOWN;
}

static KilnStage stage_from_part(const char *part, size_t length) {
    char name[16] = {0};
    if (length >= sizeof name)
        return KILN_STAGE_UNKNOWN;
    memcpy(name, part, length);
    return stage_from_name(name);
}

// "SkyPS" and "Blur2CS", but not "FPS" or "BIAS".
static KilnStage stage_from_capitals(const char *part, size_t length) {
    const unsigned char *end = (const unsigned char *)part + length;
    bool marked = length > 2 && isupper(end[-1]) && isupper(end[-2]);
    bool has_lower_case = false;
    for (size_t i = 0; i < length; i++)
        has_lower_case |= islower((unsigned char)part[i]) != 0;
    return marked && has_lower_case ? stage_from_part(part + length - 2, 2) : KILN_STAGE_UNKNOWN;
}

// The name is read from its end. Long names such as "mesh" count only in the last part before the extension, since
// "static_mesh_common.hlsl" names no stage.
KilnStage stage_from_path(const char *path) {
    const char *name = path_name(path), *end = name + strlen(name);
    for (int index = 0; end > name; index++) {
        const char *part = end;
        while (part > name && !strchr("._-", part[-1]))
            part--;
        size_t length = (size_t)(end - part);
        bool may_name_stage = part > name && (index < 2 || length == 2);
        KilnStage stage = may_name_stage ? stage_from_part(part, length) : KILN_STAGE_UNKNOWN;
        if (stage || (stage = stage_from_capitals(part, length)))
            return stage;
        end = part - (part > name);
    }
    return KILN_STAGE_UNKNOWN;
}

KilnStage stage_from_pragma(Arena *arena, const char *text) {
    const char *name = strstr(text, "shader_stage");
    if (!name)
        return KILN_STAGE_UNKNOWN;
    name += strlen("shader_stage");
    name += strspn(name, " \t(");
    return stage_from_name(text_from_bytes(arena, (Bytes){name, strcspn(name, " \t)")}));
}

KilnStage stage_from_preprocessed(Arena *arena, Bytes text) {
    const char *pragma = strstr(text_from_bytes(arena, text), "#pragma shader_stage");
    return pragma ? stage_from_pragma(arena, pragma) : KILN_STAGE_UNKNOWN;
}

KilnLanguage language_from_path(const char *path) {
    static const struct {
        const char *extension;
        KilnLanguage language;
    } extensions[] = {
        {".hlsl", KILN_LANGUAGE_HLSL}, {".fx", KILN_LANGUAGE_HLSL},           {".glsl", KILN_LANGUAGE_GLSL},
        {".spv", KILN_LANGUAGE_SPIRV}, {".spvasm", KILN_LANGUAGE_SPIRV_TEXT}, {".ll", KILN_LANGUAGE_LLVM},
        {".bc", KILN_LANGUAGE_LLVM},
    };
    const char *extension = path_extension(path);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (text_equal_ignoring_case(extension, extensions[i].extension))
            return extensions[i].language;
    for (KilnStage stage = KILN_STAGE_VERTEX; *extension && stage < KILN_STAGE_LIBRARY; stage++)
        if (text_equal_ignoring_case(extension + 1, stages[stage].extension))
            return KILN_LANGUAGE_GLSL;
    return KILN_LANGUAGE_UNKNOWN;
}
