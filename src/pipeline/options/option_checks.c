#include "pipeline/options/option_checks.h"

#include "base/files.h"
#include "base/threads.h"
#include "pipeline/options/uses_log.h"

#include <stdatomic.h>

enum { MOST_SCANNERS = 8 };

// One `option` key, or one macro of the lines that a ShaderMake file has for one source.
typedef struct OptionKey {
    const ShaderOption *option;
    const char *value;       // the first that defines the macro
    bool has_several_values; // that do
    UseLevel use;            // the most, by any shader
    bool may_be_read;        // by another profile's jobs
    ARRAY(struct ShaderUse *) shaders;
} OptionKey;

// What one of the shaders that have an option does with it.
typedef struct ShaderUse {
    OptionKey *key;
    UseLevel use;
    ARRAY(SourceUses *) sources;
} ShaderUse;

typedef struct OptionChecker {
    Workspace *workspace;
    Arena *arena;
    SourceUsesList sources;
    ARRAY(OptionKey *) keys;
    Map by_name; // the sources' indices from 1, the keys and the shaders' uses
    // For the threads of one step.
    ARRAY(SourceUses *) due;
    ScanStep step;
    UseScanner scanners[MOST_SCANNERS];
    atomic_uint next_scanner, next_source;
} OptionChecker;

static const Job *first_job(const OptionChecker *checker, const SourceUses *source) {
    return &checker->workspace->plan.jobs.items[source->jobs.items[0]];
}

static bool may_choose_branches(const ManifestEntry *entry) {
    FOR_EACH(const Setting, setting, entry->settings)
        if (flag_is_among(setting->option->key, "define include force_include target shader_model shader_profile "
                                                "16bit_types hlsl_version compiler"))
            return true;
    return entry->kind == ENTRY_TARGETS || entry->kind == ENTRY_OPTION || entry->kind == ENTRY_EXCLUDE;
}

// Then the jobs of another profile may read a value that this one's do not.
static bool profiles_choose_branches(const Manifest *manifest) {
    FOR_EACH(Section *const, section, manifest->sections)
        FOR_EACH(const ManifestEntry, entry, (*section)->entries)
            if ((*section)->kind == SECTION_PROFILE && may_choose_branches(entry))
                return true;
    return false;
}

static void find_sources_with_options(OptionChecker *checker) {
    const Plan *plan = &checker->workspace->plan;
    Arena *arena = checker->arena;
    SourceUses *source = NULL;
    bool differs_by_profile = profiles_choose_branches(&checker->workspace->project.manifest);
    Hash common[] = {checker->workspace->state.identity, {differs_by_profile, 0}};
    for (uint32_t i = 0; i < plan->jobs.count; i++) {
        const Job *job = &plan->jobs.items[i];
        if (!job->group->options.count)
            continue;
        if (!source || job->group != job[-1].group || job->source != job[-1].source) {
            const char *name =
                text_format(arena, "source %s/%s/%s", job->group->shader, job->group->target->name, job->source);
            MapEntry *entry = map_entry_in_place(&checker->by_name, bytes_of(name));
            if (!entry->value) {
                ARRAY_PUSH(arena, checker->sources,
                           (SourceUses){.key = hash_bytes(BYTES_OF(common)), .differs_by_profile = differs_by_profile});
                entry->value = (void *)(uintptr_t)checker->sources.count;
            }
            source = &checker->sources.items[(uintptr_t)entry->value - 1];
        }
        ARRAY_PUSH(arena, source->jobs, i);
        Hash parts[] = {source->key, checker->workspace->statuses[i].settings, {job->group->lists.count, job->stage}};
        source->key = hash_bytes(BYTES_OF(parts));
    }
}

static void *named(OptionChecker *checker, const char *name, size_t size) {
    MapEntry *entry = map_entry_in_place(&checker->by_name, bytes_of(name));
    return entry->value = entry->value ? entry->value : NEW_ARRAY(checker->arena, char, size);
}

static void add_option(OptionChecker *checker, SourceUses *source, const Job *job, const ShaderOption *option) {
    Arena *arena = checker->arena;
    const char *name = option->is_imported
                           ? text_format(arena, "macro %s/%s/%s", job->group->shader, option->name, job->source)
                           : text_format(arena, "key %u %s", option->location.line, option->name);
    OptionKey *key = named(checker, name, sizeof(OptionKey));
    if (!key->option) {
        key->option = option;
        ARRAY_PUSH(arena, checker->keys, key);
    }
    for (const char **value = option->values.items;
         !key->has_several_values && value < option->values.items + option->values.count; value++) {
        if (is_unset(option, *value))
            continue;
        key->has_several_values = key->value && !text_equal(key->value, *value);
        key->value = key->value ? key->value : *value;
    }
    if (!option_use(source, option->name))
        ARRAY_PUSH(arena, source->options, (OptionUse){.name = option->name});
    ShaderUse *shader = named(checker, text_format(arena, "%s/%s", job->group->shader, name), sizeof(ShaderUse));
    if (!shader->key) {
        shader->key = key;
        ARRAY_PUSH(arena, key->shaders, shader);
    }
    if (!shader->sources.count || ARRAY_LAST(shader->sources) != source)
        ARRAY_PUSH(arena, shader->sources, source);
}

static void find_options(OptionChecker *checker, SourceUses *source) {
    const JobGroup *group = NULL;
    FOR_EACH(const uint32_t, index, source->jobs) {
        const Job *job = &checker->workspace->plan.jobs.items[*index];
        for (uint32_t i = 0; job->group != group && i < job->group->options.count; i++)
            if (!job->group->options.items[i].is_overridden)
                add_option(checker, source, job, &job->group->options.items[i]);
        group = job->group;
    }
}

static void add_up_uses(OptionKey *key) {
    FOR_EACH(ShaderUse *, shader, key->shaders) {
        FOR_EACH(SourceUses *, source, (*shader)->sources) {
            const OptionUse *option = option_use(*source, key->option->name);
            (*shader)->use = MAX((*shader)->use, option->use);
            key->may_be_read |= option->may_be_read;
        }
        key->use = MAX(key->use, (*shader)->use);
    }
}

// The use that would end the search, or none if the step could not change what is said. A lone -D flag of a ShaderMake
// file is a plain define, and a lone `unset` only takes one away.
static UseLevel sought_use(const ShaderUse *shader, ScanStep step) {
    const OptionKey *key = shader->key;
    if (!key->has_several_values)
        return key->use || key->option->is_imported || !key->value || step == SCAN_WITHOUT_MACROS ? MACRO_UNUSED
                                                                                                  : MACRO_TESTED;
    if (step == SCAN_WITHOUT_MACROS)
        return shader->use == MACRO_TESTED ? MACRO_CHANGES_CODE : MACRO_UNUSED;
    bool is_irrelevant = step == SCAN_TEXT && !shader->use && key->use == MACRO_READ;
    return shader->use == MACRO_READ || is_irrelevant ? MACRO_UNUSED : MACRO_READ;
}

static void scan_due_sources(void *context) {
    OptionChecker *checker = context;
    UseScanner *scanner = &checker->scanners[atomic_fetch_add(&checker->next_scanner, 1)];
    for (uint32_t i; (i = atomic_fetch_add(&checker->next_source, 1)) < checker->due.count;)
        scan_source(scanner, &checker->workspace->plan, checker->due.items[i], checker->step);
}

static void take_step(OptionChecker *checker) {
    FOR_EACH(OptionKey *, key, checker->keys) {
        FOR_EACH(ShaderUse *, shader, (*key)->shaders) {
            FOR_EACH(SourceUses *, source, (*shader)->sources) {
                OptionUse *option = option_use(*source, (*key)->option->name);
                bool cannot_change = checker->step == SCAN_WITHOUT_MACROS && !option->use;
                option->enough = cannot_change ? MACRO_UNUSED : sought_use(*shader, checker->step);
            }
        }
    }
    checker->next_scanner = checker->next_source = checker->due.count = 0;
    FOR_EACH(SourceUses, source, checker->sources)
        if (source->step < checker->step && has_open_question(source))
            ARRAY_PUSH(checker->arena, checker->due, source);
    run_on_threads(MIN(checker->due.count, (uint32_t)MOST_SCANNERS), scan_due_sources, checker);
}

// A misspelling of the name, or else the shortest that differs by a prefix or a suffix.
static const char *nearest_macro(Arena *arena, const OptionKey *key) {
    Strings macros = {0};
    FOR_EACH(ShaderUse *const, shader, key->shaders)
        FOR_EACH(SourceUses *const, source, (*shader)->sources)
            strings_append(arena, &macros, (*source)->tested_macros);
    const char *nearest = strings_nearest(macros, key->option->name), *name = text_lower(arena, key->option->name);
    for (uint32_t i = 0, count = nearest ? 0 : macros.count; i < count; i++) {
        const char *macro = text_lower(arena, macros.items[i]);
        if ((strstr(macro, name) || (strlen(macro) > 2 && strstr(name, macro))) &&
            (!nearest || strlen(macro) < strlen(nearest)))
            nearest = macros.items[i];
    }
    return nearest;
}

static bool has_only_known_compilers(const OptionChecker *checker, const OptionKey *key) {
    FOR_EACH(ShaderUse *const, shader, key->shaders)
        FOR_EACH(SourceUses *const, source, (*shader)->sources)
            if (has_unknown_compiler(checker->arena, first_job(checker, *source)))
                return false;
    return true;
}

static bool has_new_source(const OptionKey *key) {
    FOR_EACH(ShaderUse *const, shader, key->shaders)
        FOR_EACH(SourceUses *const, source, (*shader)->sources)
            if ((*source)->is_new)
                return true;
    return false;
}

static void report_switch(const OptionChecker *checker, const ShaderUse *shader, KilnSeverity severity) {
    const ShaderOption *option = shader->key->option;
    SourceUses *const *source = shader->sources.items;
    while (option_use(*source, option->name)->use != MACRO_CHANGES_CODE)
        source++;
    Diagnostics *diagnostics = checker->workspace->diagnostics;
    diagnose(
        diagnostics, severity, option->location,
        "no job of '%s' reads the value of %s, so each value that defines it turns it on; %s, or test it with '#if %s'",
        first_job(checker, *source)->group->shader, option->name,
        option->is_imported ? "write one line with this -D and one without" : "give it the values '" UNSET_VALUE ", 1'",
        option->name);
    diagnose(diagnostics, KILN_SEVERITY_NOTE, option_use(*source, option->name)->test,
             "this asks only whether %s is defined", option->name);
}

// It is only a warning where the value may well be meant for another shader, profile or script, or the file is not
// Kiln's. The error has one mend for all shaders, so only the first is named.
static void report_switches(const OptionChecker *checker, const OptionKey *key, bool warns) {
    bool is_error = key->use == MACRO_CHANGES_CODE && !key->may_be_read && !key->option->is_imported &&
                    has_only_known_compilers(checker, key);
    FOR_EACH(ShaderUse *const, shader, key->shaders) {
        if ((*shader)->use != MACRO_CHANGES_CODE || (!is_error && !warns))
            continue;
        report_switch(checker, *shader, is_error ? KILN_SEVERITY_ERROR : KILN_SEVERITY_WARNING);
        if (is_error)
            return;
    }
}

static void report_key(const OptionChecker *checker, const OptionKey *key, bool warns) {
    const ShaderOption *option = key->option;
    if (key->has_several_values)
        report_switches(checker, key, warns);
    bool is_idle = key->has_several_values ? key->use <= MACRO_TESTED : !key->use && key->value && !option->is_imported;
    if (!warns || !is_idle || !has_only_known_compilers(checker, key))
        return;
    const char *nearest = key->use ? NULL : nearest_macro(checker->arena, key);
    diagnose(checker->workspace->diagnostics, KILN_SEVERITY_WARNING, option->location, "no job %s %s, so %s",
             key->use ? "reads the value of" : "consults the macro", option->name,
             nearest    ? text_format(checker->arena, "it changes nothing; did you mean '%s'?", nearest)
             : key->use ? "its values make no difference"
                        : "it changes nothing");
}

// `path` is that of the log, or NULL.
static Dependencies check_with_log(Workspace *workspace, OptionWarnings warnings, const char *path) {
    Arena arena = {0};
    OptionChecker checker = {workspace, &arena, .by_name.arena = &arena};
    find_sources_with_options(&checker);
    FOR_EACH(SourceUses, source, checker.sources)
        find_options(&checker, source);
    if (checker.sources.count && path)
        uses_log_restore(&arena, path, &workspace->state, checker.sources);
    for (;; take_step(&checker)) {
        FOR_EACH(OptionKey *, key, checker.keys)
            add_up_uses(*key);
        if (++checker.step == SCAN_STEP_COUNT)
            break;
    }
    bool is_new = false;
    FOR_EACH(OptionKey *, key, checker.keys) {
        report_key(&checker, *key, warnings == WARN_OF_ALL_OPTIONS || has_new_source(*key));
        is_new |= has_new_source(*key);
    }
    if (is_new && path)
        workspace_check(workspace, file_replace(path, uses_log_text(&arena, checker.sources)), "write", path);
    Dependencies inputs = uses_log_inputs(workspace->arena, checker.sources);
    for (size_t i = 0; i < MOST_SCANNERS; i++)
        use_scanner_end(&checker.scanners[i]);
    arena_free(&arena);
    return inputs;
}

Dependencies check_options(Workspace *workspace, OptionWarnings warnings) {
    return check_with_log(workspace, warnings, in_output(workspace, OPTION_USES_FILE));
}

void check_options_afresh(Arena *arena, const Project *project, const Plan *plan, Diagnostics *diagnostics) {
    Workspace workspace = {.arena = arena, .diagnostics = diagnostics, .project = *project, .plan = *plan};
    workspace.statuses = arena_allocate(arena, plan->jobs.count * sizeof *workspace.statuses);
    check_with_log(&workspace, WARN_OF_ALL_OPTIONS, NULL);
}
