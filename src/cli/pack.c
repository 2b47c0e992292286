// `kiln pack`.
#include "base/c_names.h"
#include "base/file_uses.h"
#include "base/files.h"
#include "base/path.h"
#include "bundle/as_c.h"
#include "bundle/debug_split.h"
#include "cli/build.h"
#include "pipeline/finish/results.h"
#include "pipeline/outputs/destinations.h"
#include "project/own_targets.h"
#include "runtime/format.h"

#include <stdio.h>

typedef struct PackChoices {
    BuildChoices build;
    const char *output, *debug_output, *symbol;
    Strings targets;
    uint32_t level;
    Strings shaders;
    const char *start_folder; // that the two outputs are named from
} PackChoices;

static const Option pack_options[] = {
    {"output", parse_text, offsetof(PackChoices, output), "FILE", "the bundle; C source if its name ends in .c or .cpp",
     FLAGS({SYNTAX_KILN, "o", NULL, 1})},
    {"target", parse_item, offsetof(PackChoices, targets), "NAME", "packs only this target; may be repeated", NULL},
    {"split_debug", parse_text, offsetof(PackChoices, debug_output), "FILE",
     "strips the modules, and puts the whole ones in this second bundle", NULL},
    {"level", parse_number, offsetof(PackChoices, level), "N", "zstd's level, from 1 to 22 (19)", NULL},
    {"symbol", parse_text, offsetof(PackChoices, symbol), "NAME", "of the array in C source (the file's name)", NULL},
    BUILD_OPTIONS,
    {0},
};

#define MISTAKE(workspace, path, ...)                                                                                  \
    diagnose((workspace)->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = (path)}, __VA_ARGS__)
#define WARN(workspace, ...)                                                                                           \
    diagnose((workspace)->diagnostics, KILN_SEVERITY_WARNING, (KilnLocation){.file = MANIFEST_NAME}, __VA_ARGS__)

static bool is_chosen(const PackChoices *choices, const Job *job) {
    bool has_target = !choices->targets.count;
    FOR_EACH(const char *, name, choices->targets)
        has_target |= target_is_named(job->group->target, *name);
    return has_target && job_is_among(job, choices->shaders);
}

static void check_each_choice_is_packed(Workspace *workspace, const PackChoices *choices, Words jobs) {
    Arena *arena = workspace->arena;
    Map targets = {.arena = arena}, shaders = {.arena = arena};
    FOR_EACH(const uint32_t, index, jobs) {
        const JobGroup *group = workspace->plan.jobs.items[*index].group;
        map_entry_in_place(&targets, bytes_of(group->target->name))->value = workspace;
        map_entry_in_place(&shaders, bytes_of(group->shader))->value = workspace;
    }
    FOR_EACH(const char *, name, choices->targets)
        if (!map_get(&targets, bytes_of(manifest_target(&workspace->project.manifest, *name)->name)))
            WARN(workspace, "the bundle has no job for the target '%s'", *name);
    FOR_EACH(const char *, name, choices->shaders)
        if (!map_get(&shaders, bytes_of(*name)))
            WARN(workspace, "the bundle has no job of the shader '%s'", *name);
}

static Words choose_jobs(Workspace *workspace, const PackChoices *choices) {
    Words jobs = {0};
    for (uint32_t i = 0; i < workspace->plan.jobs.count && !workspace->diagnostics->error_count; i++) {
        const Job *job = &workspace->plan.jobs.items[i];
        if (!is_chosen(choices, job))
            continue;
        if (workspace_judge(workspace, i).staleness != FRESH)
            MISTAKE(workspace, job->source, "this or a file that it includes changed during the build; pack again");
        ARRAY_PUSH(workspace->arena, jobs, i);
    }
    FOR_EACH(const char *, name, choices->targets)
        if (!manifest_target(&workspace->project.manifest, *name))
            MISTAKE(workspace, MANIFEST_NAME, "there is no target '%s'", *name);
    if (jobs.count && !workspace->diagnostics->error_count)
        check_each_choice_is_packed(workspace, choices, jobs);
    if (!jobs.count && !workspace->diagnostics->error_count)
        MISTAKE(workspace, MANIFEST_NAME, "there is nothing to pack; 'kiln list' shows the jobs and their targets");
    return jobs;
}

static bool is_c_source(const char *path) {
    return text_ends_with(path, ".c") || text_ends_with(path, ".cpp");
}

static const char *symbol_for(Arena *arena, const PackChoices *choices, const char *path) {
    const char *name = c_identifier(arena, path_without_extension(arena, path_name(path)), "bundle");
    return choices->symbol && path == choices->output ? choices->symbol
                                                      : claim_identifier(&(Map){.arena = arena}, name);
}

static void write_bundle(Workspace *workspace, const PackChoices *choices, PackItems items, const char *name) {
    Arena *arena = workspace->arena;
    const char *path = path_join(arena, choices->start_folder, name);
    Bytes previous = {0}, bundle;
    uv_stat_t status;
    if (file_status(path, &status) == 0 && status.st_size) // a device or a pipe has no size
        file_read(arena, path, status.st_size, &previous);
    const char *mistake = bundle_write(arena, items, (int)choices->level, previous, &bundle);
    if (mistake) {
        MISTAKE(workspace, MANIFEST_NAME, "%s", mistake);
        return;
    }
    Bytes content = is_c_source(path) ? bundle_as_c(arena, bundle, symbol_for(arena, choices, name)) : bundle;
    remove_temporary(path);
    int error = bytes_equal(previous, content) ? 0 : file_write(path, content);
    if (error)
        MISTAKE(workspace, path, "cannot write it: %s", uv_strerror(error));
    else if (choices->build.project.prints_events)
        event_print(event_written(arena, path, content.size));
    else
        printf("kiln: %s: %u job%s in %zu bytes\n", name, items.count, items.count == 1 ? "" : "s", bundle.size);
}

static bool is_kilns_bundle(Bytes content) {
    return text_starts_with(content.data, BUNDLE_MAGIC) || text_starts_with(content.data, BUNDLE_SOURCE_START);
}

static void pack(Workspace *workspace, void *context) {
    const PackChoices *choices = context;
    Words jobs = choose_jobs(workspace, choices);
    Strings paths = {0};
    ARRAY_PUSH(workspace->arena, paths, path_join(workspace->arena, choices->start_folder, choices->output));
    if (choices->debug_output)
        ARRAY_PUSH(workspace->arena, paths, path_join(workspace->arena, choices->start_folder, choices->debug_output));
    check_extra_outputs(workspace, paths, is_kilns_bundle);
    PackItems items = {0};
    Results results = results_create(workspace);
    if (workspace->diagnostics->error_count || !results_pack_items(&results, jobs, &items))
        return;
    if (choices->debug_output)
        write_bundle(workspace, choices, split_debug_information(workspace->arena, items), choices->debug_output);
    if (!workspace->diagnostics->error_count)
        write_bundle(workspace, choices, items, choices->output);
}

static const char *find_misuse(Arena *arena, const PackChoices *choices) {
    if (!choices->output)
        return "say where the bundle goes with -o FILE";
    if (text_equal(choices->output, "-") || (choices->debug_output && text_equal(choices->debug_output, "-")))
        return "a bundle cannot go to the standard output";
    FileUses uses = file_uses_empty(arena);
    file_uses_write(&uses, choices->output);
    if (choices->debug_output && file_uses_write(&uses, choices->debug_output))
        return "--split-debug needs a file of its own";
    if (choices->level < 1 || choices->level > HIGHEST_PACK_LEVEL)
        return "the level must be from 1 to 22";
    if (choices->symbol && (!text_equal(choices->symbol, c_identifier(arena, choices->symbol, "bundle")) ||
                            is_reserved_in_c(choices->symbol)))
        return text_format(arena, "'%s' cannot be a name in C", choices->symbol);
    return NULL;
}

ExitStatus command_pack(Arena *arena, Strings words) {
    static const Usage usage = {.name = "pack",
                                .synopsis = "-o FILE [options] [SHADER...]\n\nBuilds, then writes a bundle.",
                                .syntax = SYNTAX_KILN,
                                .options = pack_options,
                                .takes_operands = true};
    PackChoices choices = {.level = DEFAULT_PACK_LEVEL, .start_folder = file_real_path(arena, ".")};
    complete_bare_trace(words);
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (line.is_finished)
        return line.status;
    const char *misuse = choices.start_folder ? find_misuse(arena, &choices) : "the working folder is gone";
    if (misuse)
        return complain(EXIT_BAD_USAGE, "%s (see 'kiln pack --help')", misuse);
    choices.shaders = line.operands;
    return build_then(arena, &choices.build, line.operands, (AfterBuild){pack, .context = &choices});
}
