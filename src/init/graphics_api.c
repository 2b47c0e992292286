// Tells a project that is only for Direct3D, by words in its shaders, its code and its build files.
#include "base/path.h"
#include "init/survey.h"

static const char extensions[] = ".hlsl .hlsli .fx .fxh .h .hpp .c .cc .cpp .cs .rs .txt .cmake .vcxproj .lua .py .sh "
                                 ".bat .cmd .ps1 .cfg .build ";

GraphicsApi survey_api(const ProjectSurvey *survey) {
    GraphicsApi api = API_UNKNOWN;
    Arena scratch = {0};
    for (uint32_t i = 0; i < survey->files.count && api != API_VULKAN; i++) {
        arena_reset(&scratch);
        const char *path = survey->files.items[i], *extension = text_lower(&scratch, path_extension(path));
        KilnLanguage language = language_from_path(path);
        Bytes text;
        if (language != KILN_LANGUAGE_UNKNOWN && language != KILN_LANGUAGE_HLSL && language != KILN_LANGUAGE_LLVM)
            api = API_VULKAN;
        else if (!*extension || !strstr(extensions, text_format(&scratch, "%s ", extension)) ||
                 !read_plain_file(&scratch, path, &text))
            continue;
        else if (text_has_any(&scratch, text.data, "vk:: __spirv__ -spirv .spv vkCreate vulkan Vulkan"))
            api = API_VULKAN;
        else if (text_has_any(&scratch, text_lower(&scratch, text.data), "rootsignature d3d12 d3d11 dxil fxcompile"))
            api = API_DIRECT3D;
    }
    arena_free(&scratch);
    return api;
}
