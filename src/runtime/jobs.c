// What a job's number gives: its description, its module and its reflection, from the overlay if that has newer ones.
#include "internal.h"

// The blobs of a job's newest version.
typedef struct Version {
    const KilnBundle *bundle; // NULL if there is no such job
    uint32_t module, reflection;
} Version;

static Version newest_version(const KilnBundle *bundle, KilnJobId job, KilnError *error) {
    Version version = {NULL, 0, 0};
    if (!bundle || job == KILN_NO_JOB)
        return version;
    KilnJobId there = job;
    const KilnBundle *newer = NULL;
    if (job < bundle->catalog.job_count && bundle->overlay.newer)
        newer = bundle->overlay.newer(bundle->overlay.user, &there);
    if (newer)
        return newest_version(newer, there, error);
    if (job >= bundle->catalog.job_count) {
        kiln_fail(error, KILN_ERROR_NOT_FOUND, "there is no job %u; the bundle has %u", (unsigned)job,
                  (unsigned)bundle->catalog.job_count);
        return version;
    }
    version.bundle = bundle;
    version.module = bundle->catalog.jobs[job].module;
    version.reflection = bundle->catalog.jobs[job].reflection;
    return version;
}

const KilnModule *kiln_bundle_load(const KilnBundle *bundle, KilnJobId job, KilnError *error) {
    Version version = newest_version(bundle, job, error);
    size_t margin = (size_t)blob_aligned(sizeof(KilnModule));
    uint8_t *memory =
        version.bundle ? kiln_unpack_blob(version.bundle, version.module, margin, &bundle->allocator, error) : NULL;
    if (!memory)
        return NULL;
    KilnModule *module = (KilnModule *)(void *)memory;
    module->code = memory + margin;
    module->size = version.bundle->blobs[version.module].size;
    module->hash = version.bundle->blobs[version.module].hash;
    return module;
}

const KilnReflection *kiln_bundle_reflect(const KilnBundle *bundle, KilnJobId job, KilnError *error) {
    Version version = newest_version(bundle, job, error);
    uint8_t *stored =
        version.bundle ? kiln_unpack_blob(version.bundle, version.reflection, 0, &bundle->allocator, error) : NULL;
    if (!stored)
        return NULL;
    const KilnReflection *reflection =
        kiln_decode_reflection(stored, version.bundle->blobs[version.reflection].size, &bundle->allocator, error);
    kiln_release(&bundle->allocator, stored);
    return reflection;
}

void kiln_bundle_free(const KilnBundle *bundle, const void *result) {
    if (result)
        kiln_release(&bundle->allocator, result);
}

uint32_t kiln_bundle_job_count(const KilnBundle *bundle) {
    return bundle ? bundle->catalog.job_count : 0;
}

KilnJobInfo kiln_bundle_job(const KilnBundle *bundle, KilnJobId job) {
    KilnJobInfo info;
    memset(&info, 0, sizeof info);
    Version version = newest_version(bundle, job, NULL);
    if (!version.bundle)
        return info;
    const CatalogProgram *program = kiln_program_of(&bundle->catalog, job);
    info.shader = program->shader;
    info.source = program->source;
    info.entry = program->entry;
    info.target = program->target;
    info.stage = program->stage;
    info.options = program->options;
    info.option_count = program->option_count;
    info.module_size = version.bundle->blobs[version.module].size;
    info.module_hash = version.bundle->blobs[version.module].hash;
    info.reflection_hash = version.bundle->blobs[version.reflection].hash;
    return info;
}

const char *kiln_bundle_job_value(const KilnBundle *bundle, KilnJobId job, uint32_t option) {
    if (job >= kiln_bundle_job_count(bundle))
        return NULL;
    const Catalog *catalog = &bundle->catalog;
    const CatalogProgram *program = kiln_program_of(catalog, job);
    if (option >= program->option_count)
        return NULL;
    return kiln_value_in(catalog, program, job, option);
}

void kiln_bundle_set_overlay(KilnBundle *bundle, const KilnOverlay *overlay) {
    const KilnOverlay none = {NULL, NULL, NULL};
    bundle->overlay = overlay ? *overlay : none;
}
