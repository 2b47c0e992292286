#include "compile/targets.h"

#include "base/strings.h"

static const Target targets[] = {
    {"vulkan1.0", TARGET_VULKAN, 0, 0x10000, "vulkan1.0", ".spv", .alias = "vulkan"},
    {"vulkan1.1", TARGET_VULKAN, 1, 0x10300, "vulkan1.1", ".spv", .alias = NULL},
    {"vulkan1.1spirv1.4", TARGET_VULKAN, 1, 0x10400, "vulkan1.1spv1.4", ".spv", .alias = NULL},
    {"vulkan1.2", TARGET_VULKAN, 2, 0x10500, "vulkan1.2", ".spv", .alias = NULL},
    {"vulkan1.3", TARGET_VULKAN, 3, 0x10600, "vulkan1.3", ".spv", .alias = NULL},
    {"vulkan1.4", TARGET_VULKAN, 4, 0x10600, "vulkan1.4", ".spv", .alias = NULL},
    {"spv1.0", TARGET_SPIRV, 0, 0x10000, "spv1.0", ".spv", .alias = NULL},
    {"spv1.1", TARGET_SPIRV, 1, 0x10100, "spv1.1", ".spv", .alias = NULL},
    {"spv1.2", TARGET_SPIRV, 1, 0x10200, "spv1.2", ".spv", .alias = NULL},
    {"spv1.3", TARGET_SPIRV, 1, 0x10300, "spv1.3", ".spv", .alias = NULL},
    {"spv1.4", TARGET_SPIRV, 2, 0x10400, "spv1.4", ".spv", .alias = NULL},
    {"spv1.5", TARGET_SPIRV, 2, 0x10500, "spv1.5", ".spv", .alias = "universal1.5"},
    {"spv1.6", TARGET_SPIRV, 3, 0x10600, "spv1.6", ".spv", .alias = NULL},
    {"opengl4.5", TARGET_OPENGL, 0, 0x10000, "opengl4.5", ".spv", .alias = "opengl"},
    {"llvm", TARGET_LLVM, 2, 0x10500, "spv1.6", ".ll", .alias = NULL},
    {"dxil", TARGET_DXIL, 3, 0x10600, "spv1.6", ".dxil", .alias = NULL},
    {"msl", TARGET_MSL, 2, 0x10500, "vulkan1.2", ".metal", .alias = NULL},
    {"essl", TARGET_ESSL, 0, 0x10000, "vulkan1.0", ".essl", .alias = NULL},
};

bool target_is_named(const Target *target, const char *name) {
    return text_equal_ignoring_case(name, target->name) || (target->alias && text_equal(name, target->alias));
}

const Target *target_find(const char *name) {
    for (const Target *target = targets; target < targets + COUNT_OF(targets); target++)
        if (target_is_named(target, name))
            return target;
    return NULL;
}

Strings target_names(Arena *arena) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        ARRAY_PUSH(arena, names, targets[i].name);
    return names;
}

Target *target_create_own(Arena *arena, const char *name, const char *extension, const char *command) {
    Target *target = arena_copy(arena, target_find("vulkan1.2"), sizeof *target); // for glslc, which needs one
    target->family = TARGET_OWN;
    target->name = name;
    target->extension = extension;
    target->command = command;
    return target;
}

const Target *target_read_own(Arena *arena, const char *text) {
    const char *parts[2];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = text_from_bytes(arena, (Bytes){text, strcspn(text, " ")});
        text += strlen(parts[i]);
        text += *text == ' ';
    }
    Strings words = {0};
    bool is_right = *parts[0] && *parts[1] == '.' && !strpbrk(parts[1], "/\\") && split_words(arena, text, &words);
    return is_right ? target_create_own(arena, parts[0], parts[1], text) : NULL;
}

const char *target_spell_own(Arena *arena, const Target *target) {
    return text_format(arena, target->input ? "%s %s %s" : "%s %s", target->name, target->extension, target->command);
}
