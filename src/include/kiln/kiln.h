// libkiln compiles one shader at a time: HLSL, GLSL or SPIR-V in; validated SPIR-V, reflection and diagnostics out.
//
//     KilnCompiler *compiler = kiln_compiler_create(NULL);
//     KilnResult *result = kiln_compile(compiler, &(KilnJob){.path = "sky.frag"});
//     fputs(result->messages, stderr);
//     if (result->succeeded)
//         create_shader_module(result->code, result->code_size);
//     kiln_result_destroy(result);
//     kiln_compiler_destroy(compiler);
#ifndef KILN_KILN_H
#define KILN_KILN_H

#include <kiln/diagnostic.h>
#include <kiln/options.h>
#include <kiln/stage.h>

#include <stdbool.h>
#include <stddef.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define KILN_API __attribute__((visibility("default")))
#else
#define KILN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Stands in for the disk. The threads that call kiln_compile call these.
typedef struct KilnFiles {
    void *user;
    // Returns false if there is no such file.
    bool (*read)(void *user, const char *path, const void **data, size_t *size);
    // Called once Kiln has copied what `read` gave. May be NULL.
    void (*release)(void *user, const void *data);
} KilnFiles;

// Only `path` is needed. Each list ends in NULL, and may itself be NULL.
typedef struct KilnJob {
    const char *path;
    const void *content; // if not NULL, it stands for the bytes of `path`
    size_t content_size;
    KilnLanguage language;
    KilnStage stage;
    const char *entry;          // "main"
    const char *target;         // "vulkan1.2"
    const char *const *defines; // "NAME" or "NAME=VALUE"
    const char *const *include_folders;
    KilnOptimize optimize;
    KilnDebugInfo debug_info;
    const char *const *flags; // any other option, a word each, as `kiln compile`, DXC or glslc spells it
} KilnJob;

typedef struct KilnResult {
    bool succeeded;
    const void *code; // aligned for uint32_t; NULL after errors
    size_t code_size;
    const char *reflection; // JSON; NULL after errors
    const KilnDiagnostic *diagnostics;
    size_t diagnostic_count;
    const char *messages;     // the diagnostics as a compiler prints them; "" if there are none
    const char *const *files; // every file that was read
    size_t file_count;
} KilnResult;

// Any number of threads may share a compiler. Keep it: the first GLSL job of each #version takes about 90 ms longer
// than the rest, and headers are tokenised once. Files are read anew for every job, so a result is never stale.
typedef struct KilnCompiler KilnCompiler;

// With NULL, files come from the disk. Returns NULL if there is no memory; jobs given to that fail.
KILN_API KilnCompiler *kiln_compiler_create(const KilnFiles *files);
KILN_API void kiln_compiler_destroy(KilnCompiler *compiler);

// Never returns NULL. The result is read-only, owns all that it points to, and may outlive the compiler. A job that
// runs out of memory fails, and the compiler stays usable.
KILN_API KilnResult *kiln_compile(KilnCompiler *compiler, const KilnJob *job);
KILN_API void kiln_result_destroy(KilnResult *result);

KILN_API const char *kiln_version(void);

#ifdef __cplusplus
}
#endif

#endif
