// The library that a game links to read Kiln's bundles. It is C99, compiles as C++, and needs libc, zstd and xxHash.
//
//     KilnError error;
//     KilnBundle *bundle = kiln_bundle_open_file("shaders.kiln", NULL, &error);
//     KilnOptionValue options[] = {{"FOG", "1"}};
//     KilnQuery query = {.shader = "lighting", .stage = KILN_STAGE_FRAGMENT, .options = options, .option_count = 1};
//     KilnJobId job = kiln_bundle_find(bundle, &query, &error);
//     const KilnModule *module = kiln_bundle_load(bundle, job, &error);
//     create_shader_module(module->code, module->size);
//     kiln_bundle_free(bundle, module);
//
// Any number of threads may share a bundle. Each `error` may be NULL, and is written only on failure. Loading or
// reflecting KILN_NO_JOB fails and leaves `error` alone, so a chain of calls can be checked once, at its end.
#ifndef KILN_RUNTIME_H
#define KILN_RUNTIME_H

#include <kiln/reflection.h>
#include <kiln/stage.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum KilnErrorCode {
    KILN_ERROR_NONE,
    KILN_ERROR_FILE, // it cannot be opened or read
    KILN_ERROR_NOT_A_BUNDLE,
    KILN_ERROR_VERSION, // a later Kiln wrote it
    KILN_ERROR_DAMAGED,
    KILN_ERROR_MEMORY,
    KILN_ERROR_NOT_FOUND, // the message says what exists
    KILN_ERROR_AMBIGUOUS  // the query fits several jobs
} KilnErrorCode;

typedef struct KilnError {
    KilnErrorCode code;
    char message[512];
} KilnError;

// Called by the threads that use the bundle. Memory must be aligned to 8 bytes. `allocate` may return NULL.
typedef struct KilnAllocator {
    void *user;
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
} KilnAllocator;

typedef struct KilnBundle KilnBundle;

// Both read only the index, and return NULL on failure. With no allocator, memory comes from malloc. The path is UTF-8.
KilnBundle *kiln_bundle_open_file(const char *path, const KilnAllocator *allocator, KilnError *error);
// The bytes are not copied, and must outlast the bundle. They need no alignment.
KilnBundle *kiln_bundle_open_memory(const void *data, size_t size, const KilnAllocator *allocator, KilnError *error);
void kiln_bundle_close(KilnBundle *bundle);
// Reads every byte, and unpacks every module and reflection.
bool kiln_bundle_verify(const KilnBundle *bundle, KilnError *error);

// A job is one source, stage, entry point, target and set of option values. Those of a bundle are numbered from 0.
typedef uint32_t KilnJobId;
#define KILN_NO_JOB UINT32_MAX

typedef struct KilnOptionValue {
    const char *name, *value; // as the manifest spells them, "unset" too
} KilnOptionValue;

// Only `shader` is needed. The rest may stay zero as long as just one job fits.
typedef struct KilnQuery {
    const char *shader;
    KilnStage stage;
    const char *target;
    const KilnOptionValue *options; // one that is left out takes its default
    size_t option_count;
    const char *source; // its path from the manifest, or the end of that: "post/blur.comp" or "blur.comp"
    const char *entry;
} KilnQuery;

// Allocates nothing. Returns KILN_NO_JOB on failure.
KilnJobId kiln_bundle_find(const KilnBundle *bundle, const KilnQuery *query, KilnError *error);

typedef struct KilnModule {
    const void *code; // aligned to 8 bytes, and followed by a NUL
    size_t size;
    uint64_t hash; // XXH3 of the code
} KilnModule;

// Both return NULL on failure. Each result is one allocation, for kiln_bundle_free, which accepts NULL.
const KilnModule *kiln_bundle_load(const KilnBundle *bundle, KilnJobId job, KilnError *error);
const KilnReflection *kiln_bundle_reflect(const KilnBundle *bundle, KilnJobId job, KilnError *error);
void kiln_bundle_free(const KilnBundle *bundle, const void *result);

typedef struct KilnOption {
    const char *name;
    const char *const *values; // the first is the default
    uint32_t value_count;
} KilnOption;

// What it points to lasts as long as the bundle.
typedef struct KilnJobInfo {
    const char *shader, *source, *entry, *target;
    KilnStage stage;
    const KilnOption *options;
    uint32_t option_count;
    size_t module_size;
    uint64_t module_hash, reflection_hash; // equal for jobs that can share a VkShaderModule, or a layout
} KilnJobInfo;

uint32_t kiln_bundle_job_count(const KilnBundle *bundle);
// Zeros if there is no such job.
KilnJobInfo kiln_bundle_job(const KilnBundle *bundle, KilnJobId job);
// The job's value for one of its options; NULL if there is no such job or option.
const char *kiln_bundle_job_value(const KilnBundle *bundle, KilnJobId job, uint32_t option);

// Whether kiln_bundle_find has returned this job.
bool kiln_bundle_was_found(const KilnBundle *bundle, KilnJobId job);
// Writes those jobs as a list for the manifest's `permutations` key. As snprintf does, it returns the whole length.
size_t kiln_bundle_found_list(const KilnBundle *bundle, char *text, size_t capacity);

// Lays newer versions of jobs over a bundle. Job numbers stay as they are, and kiln_bundle_load, kiln_bundle_reflect
// and the size and hashes of kiln_bundle_job follow the overlay. Either function may be NULL; any thread may call them.
typedef struct KilnOverlay {
    void *user;
    // Returns the bundle that has a newer version of `*job` and sets `*job` to its number there, or returns NULL.
    // That bundle must stay open until the call that asked has returned.
    const KilnBundle *(*newer)(void *user, KilnJobId *job);
    // Called when kiln_bundle_find first returns a job. Threads that race for it may each call.
    void (*found)(void *user, KilnJobId job);
} KilnOverlay;

// NULL takes it off. No other thread may use the bundle during this call.
void kiln_bundle_set_overlay(KilnBundle *bundle, const KilnOverlay *overlay);

#ifdef __cplusplus
}
#endif

#endif
