#include "compile/targets.h"

#include "base/text.h"

static const Target targets[] = {
    {"vulkan1.0", TARGET_VULKAN, 0, 0x10000, "vulkan1.0", ".spv", "vulkan"},
    {"vulkan1.1", TARGET_VULKAN, 1, 0x10300, "vulkan1.1", ".spv", NULL},
    {"vulkan1.1spirv1.4", TARGET_VULKAN, 1, 0x10400, "vulkan1.1spv1.4", ".spv", NULL},
    {"vulkan1.2", TARGET_VULKAN, 2, 0x10500, "vulkan1.2", ".spv", NULL},
    {"vulkan1.3", TARGET_VULKAN, 3, 0x10600, "vulkan1.3", ".spv", NULL},
    {"vulkan1.4", TARGET_VULKAN, 4, 0x10600, "vulkan1.4", ".spv", NULL},
    {"spv1.0", TARGET_SPIRV, 0, 0x10000, "spv1.0", ".spv", NULL},
    {"spv1.1", TARGET_SPIRV, 1, 0x10100, "spv1.1", ".spv", NULL},
    {"spv1.2", TARGET_SPIRV, 1, 0x10200, "spv1.2", ".spv", NULL},
    {"spv1.3", TARGET_SPIRV, 1, 0x10300, "spv1.3", ".spv", NULL},
    {"spv1.4", TARGET_SPIRV, 2, 0x10400, "spv1.4", ".spv", NULL},
    {"spv1.5", TARGET_SPIRV, 2, 0x10500, "spv1.5", ".spv", "universal1.5"},
    {"spv1.6", TARGET_SPIRV, 3, 0x10600, "spv1.6", ".spv", NULL},
    {"opengl4.5", TARGET_OPENGL, 0, 0x10000, "opengl4.5", ".spv", "opengl"},
    {"llvm", TARGET_LLVM, 2, 0x10500, "spv1.6", ".ll", NULL},
    {"dxil", TARGET_DXIL, 3, 0x10600, "spv1.6", ".dxil", NULL},
    {"msl", TARGET_MSL, 2, 0x10500, "vulkan1.2", ".metal", NULL},
    {"essl", TARGET_ESSL, 0, 0x10000, "vulkan1.0", ".essl", NULL},
};

const Target *target_find(const char *name) {
    for (const Target *target = targets; target < targets + COUNT_OF(targets); target++)
        if (text_equal_ignoring_case(name, target->name) || (target->alias && text_equal(name, target->alias)))
            return target;
    return NULL;
}

Strings target_names(Arena *arena) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        ARRAY_PUSH(arena, names, targets[i].name);
    return names;
}
