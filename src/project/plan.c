#include "project/plan.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "base/record.h"
#include "base/stages.h"
#include "compile/disk.h"
#include "compile/external/command.h"
#include "project/glsl_stages.h"
#include "project/output_names.h"
#include "project/own_targets.h"
#include "project/permutation_choice.h"
#include "project/setting_checks.h"
#include "project/shadermake.h"
#include "project/sources.h"
#include "project/unused_keys.h"

#include <inttypes.h>

enum { LONGEST_SPELLED_OPTIONS = 100 };

typedef struct Planner {
    Arena *arena;
    Arena scratch; // for the job at hand
    const Project *project;
    Plan *plan;
    Diagnostics *diagnostics;
    Globber globber;
    OutputFilter output_filter;
    StageFinder stages;
    PermutationChooser chooser;
    Map outputs; // those of the shader at hand, to the KilnLocation that asked for each
    // The shader and the target at hand.
    const Section *shader;
    const Target *target;
    Recipe recipe;
    PermutationChoice choice;
    bool *is_source_taken; // by any of the shader's targets
    Map taken_imports;     // the paths that give a job for any of them
} Planner;

#define MISTAKE(planner, location, ...) diagnose((planner)->diagnostics, KILN_SEVERITY_ERROR, location, __VA_ARGS__)
#define WARN(planner, location, ...) diagnose((planner)->diagnostics, KILN_SEVERITY_WARNING, location, __VA_ARGS__)

static JobGroup *create_group(Planner *planner, KilnLanguage language, Settings given, ShaderOptions options) {
    Arena *arena = planner->arena;
    JobGroup *group = NEW(arena, JobGroup);
    *group = (JobGroup){planner->shader->name,
                        planner->target,
                        language,
                        .options = options,
                        .rules = planner->choice.rules,
                        .shipping = planner->recipe.shipping,
                        .output_folder = planner->recipe.output};
    if (planner->recipe.permutation_list)
        strings_append(arena, &group->lists, planner->recipe.permutation_list->items);
    ARRAY_RESERVE(arena, group->settings, given.count + 1);
    ARRAY_PUSH(arena, group->settings, target_setting(arena, planner->target));
    settings_append(arena, &group->settings, without_idle_flags(arena, given));
    FOR_EACH(const ShaderOption, option, planner->recipe.options)
        if (is_needed_by_other_stages(option) && !shader_option_named(options, option->name))
            define_option(arena, &group->settings, option, option->values.items[0]);
    Buffer record = {.arena = &planner->scratch};
    FOR_EACH(Setting, setting, group->settings) {
        put_text(&record, setting->option->key);
        put_text(&record, setting->value);
    }
    FOR_EACH(ShaderOption, option, options)
        put_text(&record, option->name);
    const char *search_path =
        settings_find(given, "compiler") || planner->target->input ? environment_value(arena, "PATH") : NULL;
    put_text(&record, search_path ? search_path : ""); // it decides which program the name stands for
    group->settings_hash = hash_bytes(buffer_bytes(&record));
    return group;
}

static bool check_define_count(Planner *planner, Settings settings, ShaderOptions options, KilnLocation location) {
    size_t count = options.count;
    FOR_EACH(Setting, setting, settings)
        count += text_equal(setting->option->key, "define");
    if (count > DEFINE_LIMIT)
        MISTAKE(planner, location, "a job would have more than the limit of %d defines and options", DEFINE_LIMIT);
    return count <= DEFINE_LIMIT;
}

static bool is_safe_in_name(const char *text) {
    return !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-.")];
}

// Options at their defaults are left out, so a new option does not rename the outputs that there were.
static void append_option_values(Buffer *path, const Job *job) {
    ShaderOptions options = job->group->options;
    size_t start = path->size;
    for (uint32_t i = 0; i < options.count; i++) {
        const char *value = permutation_value(options, job->permutation, i);
        if (value == options.items[i].values.items[0] && !options.items[i].is_imported)
            continue;
        buffer_append_char(path, '.');
        buffer_append_text(path, options.items[i].name);
        buffer_append_char(path, '-');
        buffer_append_text(path, value);
    }
    if (path->size - start > LONGEST_SPELLED_OPTIONS || !is_safe_in_name(path->data + start)) {
        uint64_t hash = hash_for_table(bytes_of(path->data + start));
        path->size = start;
        buffer_format(path, ".%016" PRIx64, hash);
    }
}

// OUTPUT/TARGET/SHADER/NAME[.STAGE][.ENTRY], where no part of NAME can lead out of the shader's folder.
static Buffer output_stem(Planner *planner, const Job *job, const char *name) {
    arena_reset(&planner->scratch);
    Buffer stem = {.arena = &planner->scratch};
    const char *folder = planner->recipe.output;
    buffer_format(&stem, "%s%s%s/%s/", text_equal(folder, ".") ? "" : folder, text_equal(folder, ".") ? "" : "/",
                  planner->target->name, planner->shader->name);
    size_t start = stem.size;
    buffer_append_text(&stem, name + path_is_absolute(name));
    if (job->states_stage && job->stage != stage_from_path(job->source))
        buffer_format(&stem, ".%s", stage_names(job->stage)->extension);
    if (!text_equal(job->entry, "main"))
        buffer_format(&stem, ".%s", job->entry);
    for (char *dots = stem.data + start; (dots = strstr(dots, "../"));)
        dots[0] = dots[1] = '_';
    return stem;
}

// Adds `job` once for each permutation.
static void add_jobs(Planner *planner, Job job, Words permutations, const char *name, const KilnLocation *location) {
    Plan *plan = planner->plan;
    if (plan->jobs.count + permutations.count > JOB_LIMIT) {
        if (!planner->diagnostics->error_count)
            MISTAKE(planner, *location, "with this the project has more than the limit of %d jobs; exclude some",
                    JOB_LIMIT);
        return;
    }
    job.name = name;
    Buffer path = output_stem(planner, &job, name);
    size_t stem_size = path.size;
    job.options_at = (uint32_t)stem_size;
    FOR_EACH(uint32_t, permutation, permutations) {
        job.permutation = *permutation;
        path.size = stem_size;
        buffer_append_text(&path, "");
        append_option_values(&path, &job);
        buffer_append_text(&path, planner->target->extension);
        MapEntry *output = map_entry(&planner->outputs, buffer_bytes(&path));
        if (output->value) {
            MISTAKE(planner, *location,
                    "this and line %u would both write '%s'; remove one, or give it a shader of its own",
                    ((const KilnLocation *)output->value)->line, output->key);
            return;
        }
        output->value = (void *)location;
        job.output = job.usual_output = output->key;
        ARRAY_PUSH(planner->arena, plan->jobs, job);
    }
}

// The settings of one language, and the groups that have them, by StagePermutations.first_stage.
typedef struct LanguageGroups {
    KilnLanguage language;
    Settings settings;
    CompileOptions options;
    const JobGroup *groups[KILN_STAGE_COUNT];
} LanguageGroups;

static const JobGroup *group_of_stage(Planner *planner, LanguageGroups *language, KilnStage stage) {
    const StagePermutations *chosen = &planner->choice.stages[stage];
    const JobGroup **group = &language->groups[chosen->first_stage];
    return *group = *group ? *group : create_group(planner, language->language, language->settings, chosen->options);
}

static void add_source_jobs(Planner *planner, LanguageGroups *language, Job job, Words permutations,
                            const Source *source) {
    job.group = group_of_stage(planner, language, job.stage);
    if (job.stage || job.group->language > KILN_LANGUAGE_GLSL)
        add_jobs(planner, job, permutations, source->name, &source->entry->location);
    else
        MISTAKE(planner, source->entry->location,
                "the name of '%s' tells no stage; add 'stage = fragment' or "
                "'fragment = ENTRY'%s",
                job.source, source->pattern ? ", or leave it out with 'source = !PATTERN'" : "");
}

// Tries each permutation of the options that `stage` has, and keeps those that come to a stage with these options.
static void sort_by_stage(Planner *planner, LanguageGroups *language, Job job, KilnStage stage, Words *by_stage) {
    job.group = group_of_stage(planner, language, stage);
    FOR_EACH(uint32_t, permutation, planner->choice.stages[stage].permutations) {
        job.permutation = *permutation;
        KilnStage found = find_glsl_stage(&planner->stages, &job, planner->recipe.options).stage;
        if (planner->choice.stages[found].first_stage == stage)
            ARRAY_PUSH(planner->arena, by_stage[found], *permutation);
    }
}

// The jobs of one stage stay side by side, as if each had a source of its own.
static void add_glsl_jobs(Planner *planner, LanguageGroups *language, Job job, const Source *source) {
    const StagePermutations *chosen = planner->choice.stages;
    job.group = group_of_stage(planner, language, KILN_STAGE_UNKNOWN);
    FoundStage first = find_glsl_stage(&planner->stages, &job, planner->recipe.options);
    Words by_stage[KILN_STAGE_COUNT] = {0};
    if (!first.depends_on_options)
        by_stage[first.stage] = chosen[first.stage].permutations;
    for (KilnStage stage = KILN_STAGE_UNKNOWN; first.depends_on_options && stage < KILN_STAGE_COUNT; stage++)
        if (chosen[stage].first_stage == stage)
            sort_by_stage(planner, language, job, stage, by_stage);
    for (job.stage = KILN_STAGE_UNKNOWN; job.stage < KILN_STAGE_COUNT; job.stage++)
        if (by_stage[job.stage].count)
            add_source_jobs(planner, language, job, by_stage[job.stage], source);
}

static void add_entry_point(Planner *planner, LanguageGroups *language, Job job, const Source *source) {
    job.states_stage = job.stage != KILN_STAGE_UNKNOWN;
    if (!job.stage && language->language == KILN_LANGUAGE_GLSL) {
        add_glsl_jobs(planner, language, job, source);
        return;
    }
    job.stage = job.stage ? job.stage : stage_from_path(job.source);
    add_source_jobs(planner, language, job, planner->choice.stages[job.stage].permutations, source);
}

static void add_source(Planner *planner, LanguageGroups *language, const Source *source) {
    Job job = {NULL, source->path, language->options.entry, .stage = language->options.stage};
    job.shipped_source = path_is_absolute(source->path) ? source->name : source->path;
    if (!planner->recipe.entry_points.count)
        add_entry_point(planner, language, job, source);
    FOR_EACH(const ManifestEntry *, entry, planner->recipe.entry_points) {
        job.stage = (*entry)->stage ? (*entry)->stage : language->options.stage;
        FOR_EACH(const char *, entry_point, (*entry)->items) {
            job.entry = *entry_point;
            add_entry_point(planner, language, job, source);
        }
    }
}

static void add_sources(Planner *planner, SourceList sources) {
    Arena *arena = planner->arena;
    CompileOptions common;
    compile_options_from(arena, "", recipe_settings(arena, &planner->recipe, KILN_LANGUAGE_UNKNOWN), &common);
    LanguageGroups groups[KILN_LANGUAGE_LLVM + 1] = {0};
    FOR_EACH(Source, source, sources) {
        KilnLanguage language = common.language ? common.language : language_from_path(source->path);
        if (!language && common.compiler) // which may read a language that Kiln does not
            language = KILN_LANGUAGE_HLSL;
        if (!language) {
            if (!source->pattern)
                MISTAKE(planner, source->entry->location,
                        "the name of '%s' tells no language; add 'language = hlsl' or 'language = glsl'", source->path);
            continue;
        }
        planner->is_source_taken[source - sources.items] = true;
        LanguageGroups *group = &groups[language];
        if (!group->language) {
            Settings settings = recipe_settings(arena, &planner->recipe, language);
            if (!check_define_count(planner, settings, planner->recipe.options, planner->shader->location))
                return;
            group->language = language;
            group->settings = settings;
            compile_options_from(arena, "", settings, &group->options);
        }
        add_source(planner, group, source);
    }
}

static void add_imported_job(Planner *planner, const ImportedJob *imported, const char *folder,
                             const char *absolute_base, Settings own) {
    Arena *arena = planner->arena;
    const char *source = path_join(arena, folder, imported->source);
    if (!check_file_exists(planner->diagnostics, source, imported->location)) {
        plan_inputs_add(arena, &planner->plan->inputs, source);
        return;
    }
    Settings settings = shadermake_settings(&planner->scratch, imported, own, first_target(planner->target));
    const StagePermutations *chosen = &planner->choice.stages[imported->stage];
    ShaderOptions options = {0};
    ARRAY_RESERVE(arena, options, chosen->options.count + imported->options.count);
    FOR_EACH(ShaderOption, option, chosen->options)
        ARRAY_PUSH(arena, options, *option);
    FOR_EACH(ShaderOption, option, imported->options) {
        ARRAY_PUSH(arena, options, *option);
        ARRAY_LAST(options).is_overridden =
            shadermake_overrides(settings, option->name) || shader_option_named(chosen->options, option->name);
    }
    if (!check_define_count(planner, settings, options, imported->location))
        return;
    const char *listed = imported->source;
    if (path_is_absolute(listed))
        listed = name_of_absolute_source(absolute_base, path_folder(arena, listed), listed);
    const char *name = imported->folder ? path_join(arena, imported->folder, path_name(source)) : listed;
    name = text_format(arena, "%s%s%s", path_without_extension(arena, name), imported->suffix, path_extension(name));
    JobGroup *group = create_group(planner, KILN_LANGUAGE_HLSL, settings, options);
    group->is_imported = true;
    ARRAY_PUSH(arena, group->lists, imported->location.file);
    Job job = {group, source, imported->entry, .stage = imported->stage, .states_stage = true};
    job.shipped_source = path_is_absolute(source) ? listed : source;
    add_jobs(planner, job, chosen->permutations, name, &imported->location);
}

static void add_import(Planner *planner, const char *path, KilnLocation location) {
    Arena *arena = planner->arena;
    plan_inputs_add(arena, &planner->plan->inputs, path);
    if (!check_file_exists(planner->diagnostics, path, location))
        return;
    Bytes text;
    const char *error = read_text_file(arena, path, &text);
    if (error)
        MISTAKE(planner, location, "%s", error);
    Settings settings = recipe_settings(arena, &planner->recipe, KILN_LANGUAGE_HLSL);
    CompileOptions options;
    compile_options_from(arena, path, settings, &options);
    ImportedJobs jobs =
        shadermake_read(arena, path, text, options.defines, first_target(planner->target), planner->diagnostics);
    if (jobs.count)
        map_entry(&planner->taken_imports, bytes_of(path))->value = planner;
    const char *absolute_base = NULL;
    FOR_EACH(ImportedJob, job, jobs)
        if (path_is_absolute(job->source))
            absolute_base = common_folder(arena, absolute_base, path_folder(arena, job->source));
    uint32_t failed_line = 0;
    FOR_EACH(ImportedJob, job, jobs) {
        uint32_t error_count = planner->diagnostics->error_count;
        if (job->location.line != failed_line)
            add_imported_job(planner, job, path_folder(arena, path), absolute_base, settings);
        if (planner->diagnostics->error_count != error_count)
            failed_line = job->location.line;
    }
}

// Wildcards pass over the files of no shader language, but a pattern that finds only such files was meant for them.
static void check_patterns_give_jobs(Planner *planner, SourceList sources) {
    for (uint32_t first = 0, end = 0; first < sources.count; first = end) {
        const Source *source = &sources.items[first];
        bool is_taken = false;
        for (; end < sources.count && sources.items[end].pattern == source->pattern; end++)
            is_taken |= planner->is_source_taken[end];
        if (!is_taken && source->pattern)
            WARN(planner, source->entry->location,
                 "'%s' adds no job, since a name such as '%s' tells no language; add 'language = hlsl' or "
                 "'language = glsl'",
                 source->pattern, source->path);
    }
}

static void check_imports_give_jobs(Planner *planner) {
    FOR_EACH(const ManifestEntry, entry, planner->shader->entries)
        for (uint32_t i = 0; entry->kind == ENTRY_IMPORT && i < entry->items.count; i++)
            if (!map_get(&planner->taken_imports, bytes_of(path_tidy(planner->arena, entry->items.items[i]))))
                WARN(planner, entry->location, "'%s' adds no job, since it has no line that is in effect",
                     entry->items.items[i]);
}

static void add_shader(Planner *planner, const Section *shader) {
    Arena *arena = planner->arena;
    planner->shader = shader;
    planner->outputs = planner->taken_imports = (Map){.arena = arena};
    ARRAY_PUSH(arena, planner->plan->shaders, shader->name);
    if (!section_has_entry(shader, ENTRY_SOURCE) && !section_has_entry(shader, ENTRY_IMPORT))
        MISTAKE(planner, shader->location, "the shader '%s' has no source; add 'source = PATH'", shader->name);
    uint32_t error_count = planner->diagnostics->error_count;
    uint32_t job_count = planner->plan->jobs.count;
    SourceList sources = find_sources(arena, shader, &planner->globber, &planner->output_filter, planner->diagnostics);
    planner->is_source_taken = NEW_ARRAY(arena, bool, sources.count);
    Targets targets = project_targets(arena, planner->project, shader);
    for (uint32_t i = 0; i < targets.count && planner->diagnostics->error_count == error_count; i++) {
        planner->target = targets.items[i];
        planner->recipe = project_recipe(arena, planner->project, shader, planner->target);
        planner->choice = choose_permutations(&planner->chooser, shader, &planner->recipe);
        uint64_t least = (uint64_t)sources.count * planner->choice.stages[KILN_STAGE_UNKNOWN].permutations.count;
        uint32_t added = (uint32_t)MIN(least, (uint64_t)JOB_LIMIT);
        ARRAY_RESERVE(arena, planner->plan->jobs, planner->plan->jobs.count + added);
        map_reserve(&planner->outputs, planner->outputs.count + added);
        add_sources(planner, sources);
        FOR_EACH(const ManifestEntry, entry, shader->entries)
            for (uint32_t j = 0; entry->kind == ENTRY_IMPORT && j < entry->items.count; j++)
                add_import(planner, path_tidy(arena, entry->items.items[j]), entry->location);
    }
    if (planner->diagnostics->error_count)
        return;
    check_patterns_give_jobs(planner, sources);
    check_imports_give_jobs(planner);
    if (planner->plan->jobs.count == job_count)
        WARN(planner, shader->location, "the shader '%s' has no job", shader->name);
}

static Planner start_planner(Arena *arena, const Project *project, const PragmaMemory *memory, Plan *plan,
                             Diagnostics *diagnostics) {
    *plan = (Plan){0};
    ARRAY_PUSH(arena, plan->inputs, project->manifest_input);
    Planner planner = {.arena = arena,
                       .project = project,
                       .plan = plan,
                       .diagnostics = diagnostics,
                       .globber = globber_create(arena, &plan->inputs),
                       .output_filter = output_filter_create(arena, project),
                       .stages = stage_finder_create(arena, &plan->inputs, memory),
                       .chooser = permutation_chooser(arena, project, &plan->inputs, diagnostics)};
    planner.globber.mixed_folders = mixed_output_folders(arena, project);
    planner.globber.built_in_output = project->built_in_output;
    return planner;
}

static void end_planner(Planner *planner) {
    arena_free(&planner->scratch);
    stage_finder_end(&planner->stages);
}

bool plan_shader(Arena *arena, const Project *project, const Section *shader, Plan *plan, Diagnostics *diagnostics) {
    Planner planner = start_planner(arena, project, NULL, plan, diagnostics);
    add_shader(&planner, shader);
    end_planner(&planner);
    return !diagnostics->error_count;
}

bool plan_make(Arena *arena, const Project *project, const PragmaMemory *memory, Plan *plan, Diagnostics *diagnostics) {
    Planner planner = start_planner(arena, project, memory, plan, diagnostics);
    FOR_EACH(Section *, section, project->manifest.sections)
        if ((*section)->kind == SECTION_SHADER && !has_too_many_mistakes(diagnostics))
            add_shader(&planner, *section);
    end_planner(&planner);
    check_permutation_choices(&planner.chooser, plan->shaders);
    name_outputs(arena, project, plan->jobs, diagnostics);
    check_settings(project, plan->jobs, diagnostics);
    if (plan->jobs.count && !diagnostics->error_count) {
        warn_of_unused_keys(project, diagnostics);
        warn_of_absent_stages(project, plan->jobs, diagnostics);
    }
    diagnostics_drop_repeats(diagnostics); // shaders and targets share lines
    if (!plan->shaders.count)
        diagnose(diagnostics, KILN_SEVERITY_WARNING, (KilnLocation){.file = MANIFEST_NAME},
                 "there is nothing to build; add [shader NAME] and 'source = PATH'");
    return !diagnostics->error_count;
}

static bool are_of_one_run(const Job *a, const Job *b) {
    return a->group->shader == b->group->shader && a->group->target == b->group->target &&
           text_equal(a->source, b->source);
}

uint32_t plan_run_end(const Plan *plan, uint32_t first) {
    uint32_t end = first + 1;
    while (end < plan->jobs.count && are_of_one_run(&plan->jobs.items[first], &plan->jobs.items[end]))
        end++;
    return end;
}
