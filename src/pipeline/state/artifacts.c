#include "pipeline/state/artifacts.h"

#include "base/map.h"
#include "base/path.h"
#include "bundle/as_c.h"
#include "bundle/shadermake_blob.h"
#include "container/container.h"
#include "interface/header.h"
#include "pipeline/state/own_files.h"
#include "runtime/format.h"

#define SPIRV_MAGIC_BYTES "\x03\x02\x23\x07"

typedef struct ArtifactFinder {
    Arena *arena;
    const char *output_folder;
    Map by_path;
    Artifacts all;
} ArtifactFinder;

static Artifact *artifact_at(ArtifactFinder *finder, Artifact wanted) {
    MapEntry *entry = map_entry_in_place(&finder->by_path, bytes_of(wanted.path));
    if (!entry->value) {
        entry->value = arena_copy(finder->arena, &wanted, sizeof wanted);
        ARRAY_PUSH(finder->arena, finder->all, entry->value);
    }
    return entry->value;
}

static Artifact *artifact_named(ArtifactFinder *finder, ArtifactKind kind, const char *name) {
    const char *folder = finder->output_folder;
    return artifact_at(finder, (Artifact){kind, path_join(finder->arena, folder, name), .folder = folder});
}

static void add_engine_forms(ArtifactFinder *finder, const Job *job, uint32_t index) {
    for (ArtifactKind kind = ARTIFACT_ARRAYS; kind <= ARTIFACT_BLOB_HEADER; kind++) {
        const char *path = job_name(job, FORM_ARRAY + (kind - ARTIFACT_ARRAYS));
        Artifact *artifact =
            path ? artifact_at(finder, (Artifact){kind, path, .folder = job->group->output_folder}) : NULL;
        if (artifact)
            ARRAY_PUSH(finder->arena, artifact->jobs, index);
    }
}

static void find_those_of_group(ArtifactFinder *finder, const JobGroup *group, const char *prefix, Artifacts *found) {
    Arena *arena = finder->arena;
    found->count = 0;
    if (group->shipping.has_header) {
        ARRAY_PUSH(arena, *found, artifact_named(finder, ARTIFACT_HEADER, header_name(arena, group->shader)));
        ARRAY_LAST(*found)->prefix = prefix;
    }
    FOR_EACH(const char *, name, group->shipping.bundles)
        ARRAY_PUSH(arena, *found, artifact_named(finder, ARTIFACT_BUNDLE, bundle_name(arena, *name)));
}

Artifacts find_artifacts(Arena *arena, const Plan *plan, const char *output_folder) {
    ArtifactFinder finder = {arena, output_folder, .by_path.arena = arena};
    Strings prefixes = header_prefixes(arena, plan->shaders);
    Artifacts current = {0};
    for (uint32_t job = 0, shader = 0; job < plan->jobs.count; job++) {
        const JobGroup *group = plan->jobs.items[job].group;
        while (plan->shaders.items[shader] != group->shader)
            shader++;
        if (!job || group != plan->jobs.items[job - 1].group)
            find_those_of_group(&finder, group, prefixes.items[shader], &current);
        FOR_EACH(Artifact *, artifact, current)
            if (!(*artifact)->jobs.count || ARRAY_LAST((*artifact)->jobs) != job)
                ARRAY_PUSH(arena, (*artifact)->jobs, job);
        add_engine_forms(&finder, &plan->jobs.items[job], job);
    }
    return finder.all;
}

Strings artifact_paths(Arena *arena, Artifacts artifacts) {
    Strings paths = {0};
    FOR_EACH(Artifact *, artifact, artifacts)
        ARRAY_PUSH(arena, paths, (*artifact)->path);
    return paths;
}

static void find_those_of_shader(ArtifactFinder *finder, const Project *project, const Section *shader) {
    Arena *arena = finder->arena;
    Targets targets = project_targets(arena, project, shader);
    FOR_EACH(const Target *, target, targets) {
        Shipping shipping = project_recipe(arena, project, shader, *target).shipping;
        if (shipping.has_header)
            artifact_named(finder, ARTIFACT_HEADER, header_name(arena, shader->name));
        FOR_EACH(const char *, name, shipping.bundles)
            artifact_named(finder, ARTIFACT_BUNDLE, bundle_name(arena, *name));
    }
}

static void find_those_of_profile(ArtifactFinder *finder, const Project *project) {
    FOR_EACH(Section *, section, project->manifest.sections)
        if ((*section)->kind == SECTION_SHADER)
            find_those_of_shader(finder, project, *section);
}

// Leaves out those that this profile names too, even if they have no job.
Strings artifacts_of_other_profiles(Arena *arena, const Project *project) {
    ArtifactFinder finder = {arena, project->output, .by_path.arena = arena};
    find_those_of_profile(&finder, project);
    finder.all.count = 0;
    RealPaths real = real_paths_create(arena);
    Strings profiles = project_profiles(arena, project);
    FOR_EACH(const char *, profile, profiles) {
        Project other = project_with_profile(arena, project, *profile);
        if (text_equal(real_path(&real, other.output), real_path(&real, project->output)))
            find_those_of_profile(&finder, &other);
    }
    return artifact_paths(arena, finder.all);
}

bool is_kilns_artifact(Bytes content) {
    return text_starts_with(content.data, HEADER_FIRST_LINE) || text_starts_with(content.data, BUNDLE_MAGIC) ||
           text_starts_with(content.data, ARRAYS_FIRST_LINE) || text_starts_with(content.data, SHADERMAKE_BLOB_MAGIC) ||
           text_starts_with(content.data, SPIRV_MAGIC_BYTES) || is_container(content);
}
