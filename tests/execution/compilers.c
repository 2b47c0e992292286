#include "compilers.h"

#include "base/path.h"
#include "base/programs.h"
#include "base/stages.h"
#include "compile/external/folder.h"

#include <ctype.h>

static const char covering_triangle[] = "#version 450\n"
                                        "layout(location = 0) out vec2 uv;\n"
                                        "void main() {\n"
                                        "    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2;\n"
                                        "    gl_Position = vec4(uv * 2 - 1, 0, 1);\n"
                                        "}\n";

static void compile(Build *build, const KilnJob *job) {
    KilnResult *result = kiln_compile(build->compilers->kiln, job);
    ARRAY_PUSH(build->arena, build->results, result);
    if (result->succeeded)
        ARRAY_PUSH(build->arena, build->binaries, (Binary){job->stage, job->entry, {result->code, result->code_size}});
}

void build_covering_triangle(Build *build) {
    compile(build, &(KilnJob){.path = "cover.vert",
                              .stage = KILN_STAGE_VERTEX,
                              .content = covering_triangle,
                              .content_size = strlen(covering_triangle)});
}

static Strings flags_for(const Build *build, const StageRequest *stage) {
    char *define = text_format(build->arena, "-DSTAGE_%s", stage->name);
    for (char *letter = define; *letter; letter++)
        *letter = (char)toupper(*letter);
    Strings flags = {0};
    ARRAY_PUSH(build->arena, flags, define);
    if (build->variant == REFERENCE)
        ARRAY_PUSH(build->arena, flags, "-DREFERENCE_COMPILER");
    strings_append(build->arena, &flags, build->test->flags);
    return flags;
}

static void compile_with_library(Build *build, const StageRequest *stage) {
    Arena *arena = build->arena;
    Strings flags = flags_for(build, stage);
    if (build->model)
        ARRAY_PUSH(arena, flags, text_format(arena, "--shader-model=%s", build->model));
    ARRAY_PUSH(arena, flags, NULL);
    compile(build, &(KilnJob){.path = build->test->path,
                              .stage = stage->stage,
                              .entry = stage->entry,
                              .target = build->test->target == TEST_DXIL ? "dxil" : NULL,
                              .flags = flags.items,
                              .optimize = build->variant == PASSES_OFF ? KILN_OPTIMIZE_NONE : KILN_OPTIMIZE_DEFAULT});
}

bool reference_takes_flags(const TestFile *test) {
    FOR_EACH(const char *, flag, test->flags) {
        if (text_starts_with(*flag, "--"))
            return false;
    }
    return true;
}

// With no model, Kiln's macros say 6.8. From 6.7 on, DXC wants a library's payloads to have qualifiers.
static Strings dxc_command(const Build *build, const StageRequest *stage, const char *output) {
    Arena *arena = build->arena;
    const char *minor = build->model ? build->model + strlen("6.") : stage->stage == KILN_STAGE_LIBRARY ? "6" : "8";
    Strings words = {0};
    split_words(arena, build->compilers->reference, &words);
    ARRAY_PUSH(arena, words, text_format(arena, "-T%s_6_%s", stage_names(stage->stage)->profile, minor));
    if (build->test->target == TEST_SPIRV) {
        ARRAY_PUSH(arena, words, "-spirv");
        ARRAY_PUSH(arena, words, "-fspv-target-env=vulkan1.2");
    }
    if (stage->entry)
        ARRAY_PUSH(arena, words, text_format(arena, "-E%s", stage->entry));
    strings_append(arena, &words, flags_for(build, stage));
    ARRAY_PUSH(arena, words, text_format(arena, "-Fo%s", output));
    ARRAY_PUSH(arena, words, build->test->path);
    return words;
}

static void compile_with_dxc(Build *build, const StageRequest *stage) {
    Arena *arena = build->arena;
    ExternalFolder folder = external_folder_create(arena);
    if (!folder.path) {
        build->problem = "cannot make a temporary folder";
        return;
    }
    const char *output = path_join(arena, folder.path, "output"), *log = path_join(arena, folder.path, "messages");
    ProgramResult result = run_program(arena, dxc_command(build, stage, output), log);
    Bytes code, messages = bytes_of(result.error ? uv_strerror(result.error) : "");
    if (!result.error)
        file_read(arena, log, SIZE_MAX, &messages);
    if (result.error || result.status || result.signal_number || file_read(arena, output, SIZE_MAX, &code))
        build->problem = text_format(arena, "an error is not expected:\n%s", messages.data);
    else
        ARRAY_PUSH(arena, build->binaries, (Binary){stage->stage, stage->entry, code});
    external_folder_remove(folder);
}

Build build_stages(Arena *arena, const Compilers *compilers, const TestFile *test, Variant variant, const char *model) {
    Build build = {.arena = arena, .compilers = compilers, .test = test, .variant = variant, .model = model};
    FOR_EACH(const StageRequest, stage, test->stages)
        (variant == REFERENCE ? compile_with_dxc : compile_with_library)(&build, stage);
    return build;
}

void build_end(Build *build) {
    FOR_EACH(KilnResult *, result, build->results)
        kiln_result_destroy(*result);
}
