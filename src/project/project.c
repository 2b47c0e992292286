#include "project/project.h"

#include "base/files.h"
#include "base/path.h"
#include "compile/disk.h"
#include "project/own_targets.h"

static void add_sections(Arena *arena, const Manifest *manifest, Sections *sections, Section wanted) {
    FOR_EACH(Section *, section, manifest->sections)
        if ((*section)->kind == wanted.kind && (*section)->is_built_in == wanted.is_built_in &&
            text_equal((*section)->name, wanted.name))
            ARRAY_PUSH(arena, *sections, *section);
}

static Sections shared_sections(Arena *arena, const Manifest *manifest, const char *profile) {
    Sections sections = {0};
    for (int built_in = 1; built_in >= 0; built_in--) {
        add_sections(arena, manifest, &sections, (Section){SECTION_PROJECT, "", .is_built_in = built_in});
        add_sections(arena, manifest, &sections, (Section){SECTION_PROFILE, profile, .is_built_in = built_in});
    }
    return sections;
}

static const ManifestEntry *last_entry(Sections sections, EntryKind kind) {
    const ManifestEntry *last = NULL;
    FOR_EACH(const Section *, section, sections)
        FOR_EACH(const ManifestEntry, entry, (*section)->entries)
            last = entry->kind == kind ? entry : last;
    return last;
}

Strings project_profiles(Arena *arena, const Project *project) {
    Strings names = {0};
    FOR_EACH(Section *, section, project->manifest.sections)
        if ((*section)->kind == SECTION_PROFILE && strings_find(names, (*section)->name) < 0)
            ARRAY_PUSH(arena, names, (*section)->name);
    return names;
}

Project project_with_profile(Arena *arena, const Project *project, const char *profile) {
    Project chosen = *project;
    chosen.profile = profile;
    chosen.shared = shared_sections(arena, &project->manifest, profile);
    if (!project->is_output_overridden)
        chosen.output = path_tidy(arena, last_entry(chosen.shared, ENTRY_OUTPUT)->value);
    chosen.launcher = last_entry(chosen.shared, ENTRY_LAUNCHER)->items;
    chosen.launcher_jobs = last_entry(chosen.shared, ENTRY_LAUNCHER_JOBS)->number;
    chosen.launcher_timeout = last_entry(chosen.shared, ENTRY_LAUNCHER_TIMEOUT)->number;
    return chosen;
}

static bool check_profile(Arena *arena, const Project *project, KilnLocation location, Diagnostics *diagnostics) {
    Strings names = project_profiles(arena, project);
    if (strings_find(names, project->profile) >= 0)
        return true;
    diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "there is no profile '%s'; use one of %s, or add [profile %s]",
             project->profile, strings_join(arena, names, ", "), project->profile);
    return false;
}

static bool asks_for_source(Arena *arena, Setting setting) {
    CompileOptions options = {0};
    setting_apply(arena, setting, &options);
    return options.debug_info == KILN_DEBUG_SOURCE || options.debug_variables == DEBUG_VARIABLES_WITH_SOURCE;
}

// Flags such as -Zi, pasted into [project], must not put the source into what ships.
static void keep_source_out_of_release(Arena *arena, Project *project) {
    FOR_EACH(Section *, section, project->manifest.sections) {
        if ((*section)->kind != SECTION_PROJECT || !text_equal(project->profile, "release"))
            continue;
        FOR_EACH(ManifestEntry, entry, (*section)->entries) {
            uint32_t kept = 0;
            FOR_EACH(Setting, setting, entry->settings)
                if (!asks_for_source(arena, *setting))
                    entry->settings.items[kept++] = *setting;
            entry->settings.count = kept;
        }
    }
}

static bool check_outputs(Arena *arena, const Project *project, Diagnostics *diagnostics) {
    FOR_EACH(Section *const, section, project->manifest.sections) {
        FOR_EACH(const ManifestEntry, entry, (*section)->entries) {
            bool is_shared = (*section)->kind == SECTION_PROJECT || (*section)->kind == SECTION_PROFILE;
            if (entry->kind != ENTRY_OUTPUT || (*section)->is_built_in || project->is_output_overridden ||
                (is_shared && entry != last_entry(project->shared, ENTRY_OUTPUT)))
                continue;
            const char *path = path_tidy(arena, entry->value);
            while (!file_exists(path) && !is_folder(path) && !text_equal(path, path_folder(arena, path)))
                path = path_folder(arena, path);
            if (file_exists(path) && !is_folder(path))
                diagnose(diagnostics, KILN_SEVERITY_ERROR, entry->location, "'%s' is a file, and no folder for outputs",
                         path);
        }
    }
    return !diagnostics->error_count;
}

bool project_load(Arena *arena, Overrides overrides, Project *project, Diagnostics *diagnostics) {
    const char *profile = overrides.profile;
    *project = (Project){.manifest_input = {MANIFEST_NAME, file_stamp_before_reading(MANIFEST_NAME)}};
    Bytes text = bytes_of(overrides.text ? overrides.text : "");
    const char *error = overrides.text ? NULL : read_text_file(arena, MANIFEST_NAME, &text);
    if (project->manifest_input.stamp == STAMP_MISSING && !overrides.text)
        error = "there is no " MANIFEST_NAME " here; 'kiln init' writes one, and -C FOLDER looks elsewhere";
    if (error)
        diagnose(diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){0}, "%s", error);
    if (error || !manifest_parse(arena, MANIFEST_NAME, text, &project->manifest, diagnostics) ||
        !define_own_targets(arena, &project->manifest, diagnostics))
        return false;
    Sections common = shared_sections(arena, &project->manifest, "");
    project->built_in_output = last_entry((Sections){common.items, 1, 0}, ENTRY_OUTPUT)->value;
    FOR_EACH(Section *, section, project->manifest.sections)
        if ((*section)->kind == SECTION_TARGET)
            ARRAY_PUSH(arena, project->target_sections, *section);
    project->is_output_overridden = overrides.output && *overrides.output;
    if (project->is_output_overridden)
        project->output = path_tidy(arena, overrides.output);
    const ManifestEntry *usual = last_entry(common, ENTRY_PROFILE);
    *project = project_with_profile(arena, project, profile ? profile : usual->value);
    keep_source_out_of_release(arena, project);
    return check_profile(arena, project, profile ? (KilnLocation){.file = MANIFEST_NAME} : usual->location,
                         diagnostics) &&
           check_outputs(arena, project, diagnostics);
}

static Strings target_items(Arena *arena, const Section *section) {
    Strings names = {0};
    FOR_EACH(const ManifestEntry, entry, section->entries) {
        const char *in_flags = settings_find(entry->settings, "target");
        if (entry->kind == ENTRY_TARGETS)
            strings_append(arena, &names, entry->items);
        else if (in_flags)
            ARRAY_PUSH(arena, names, in_flags);
    }
    return names;
}

static uint32_t chain_length(const Target *target) {
    return target ? 1 + chain_length(target->input) : 0;
}

// The strongest section that names any replaces what the others name.
Targets project_targets(Arena *arena, const Project *project, const Section *shader) {
    Strings names = target_items(arena, shader), taken = {0};
    for (uint32_t i = project->shared.count; !names.count && i-- > 0;)
        names = target_items(arena, project->shared.items[i]);
    Targets targets = {0};
    FOR_EACH(const char *, name, names) {
        const Target *target = manifest_target(&project->manifest, *name);
        if (strings_find(taken, target->name) >= 0)
            continue;
        ARRAY_PUSH(arena, taken, target->name);
        ARRAY_PUSH(arena, targets, target);
        Targets placed = targets;
        for (; placed.count > 1 && chain_length(placed.items[placed.count - 2]) > chain_length(target); placed.count--)
            ARRAY_LAST(placed) = placed.items[placed.count - 2];
        ARRAY_LAST(placed) = target;
    }
    return targets;
}

static void set_option(Arena *arena, ShaderOptions *options, const ManifestEntry *entry) {
    if (options->count > DEFINE_LIMIT) // the plan refuses it
        return;
    ShaderOption given = {entry->name, entry->items, entry->location, .stages = entry->stages};
    ShaderOption *earlier = shader_option_named(*options, entry->name);
    if (earlier)
        *earlier = given;
    else
        ARRAY_PUSH(arena, *options, given);
}

ShaderOptions project_options_declared(Arena *arena, const Project *project) {
    ShaderOptions options = {0};
    FOR_EACH(Section *, section, project->manifest.sections)
        FOR_EACH(const ManifestEntry, entry, (*section)->entries)
            if (entry->kind == ENTRY_OPTION && (*section)->kind != SECTION_SHADER && options.count <= DEFINE_LIMIT)
                merge_shader_options(
                    arena, &options,
                    (ShaderOptions){&(ShaderOption){entry->name, entry->items, .location = entry->location}, 1, 0});
    return options;
}

ShaderOptions shader_options_declared(Arena *arena, ShaderOptions of_project, const Section *shader) {
    ShaderOptions options = {0};
    FOR_EACH(const ShaderOption, option, of_project)
        ARRAY_PUSH(arena, options, *option);
    FOR_EACH(const ManifestEntry, entry, shader->entries)
        if (entry->kind == ENTRY_OPTION)
            set_option(arena, &options, entry);
    return options;
}

static void add_to_recipe(Arena *arena, Recipe *recipe, const Section *section) {
    EntryList entry_points = {0};
    Strings bundles = {0};
    FOR_EACH(const ManifestEntry, entry, section->entries) {
        switch (entry->kind) {
        case ENTRY_SETTINGS: ARRAY_PUSH(arena, recipe->settings, entry); break;
        case ENTRY_OUTPUT: recipe->output = path_tidy(arena, entry->value); break;
        case ENTRY_EXCLUDE: ARRAY_PUSH(arena, recipe->exclusions, entry); break;
        case ENTRY_POINTS: ARRAY_PUSH(arena, entry_points, entry); break;
        case ENTRY_OPTION: set_option(arena, &recipe->options, entry); break;
        case ENTRY_PERMUTATIONS: recipe->permutation_list = text_equal(entry->value, "all") ? NULL : entry; break;
        case ENTRY_BUNDLE: strings_append(arena, &bundles, entry->items); break;
        case ENTRY_HEADERS: recipe->shipping.has_header = entry->is_on; break;
        case ENTRY_BUDGET: ARRAY_PUSH(arena, recipe->shipping.budgets, entry); break;
        case ENTRY_OUTPUT_FORM:
            recipe->shipping.forms.entries[entry->number] = text_equal(entry->value, "none") ? NULL : entry;
            break;
        case ENTRY_CHECK_STAGES:
            recipe->shipping.check_stages = entry->is_on ? CHECK_STAGES_ON : CHECK_STAGES_OFF;
            break;
        default: break;
        }
    }
    if (entry_points.count)
        recipe->entry_points = entry_points;
    if (bundles.count)
        recipe->shipping.bundles = strings_find(bundles, "none") < 0 ? bundles : (Strings){0};
}

bool has_output_forms(const OutputForms *forms) {
    for (OutputForm form = 0; form < FORM_COUNT; form++)
        if (forms->entries[form])
            return true;
    return false;
}

const char *output_form_value(const OutputForms *forms, OutputForm form, const char *usual) {
    return forms->entries[form] ? forms->entries[form]->value : usual;
}

// Only DXIL has PDBs. The module is compiled with all that goes into one, and loses that when it is written.
static void prepare_for_pdb(Arena *arena, Recipe *recipe, const Target *target) {
    const ManifestEntry **pdb = &recipe->shipping.forms.entries[FORM_PDB];
    *pdb = target->family == TARGET_DXIL ? *pdb : NULL;
    if (!*pdb)
        return;
    ManifestEntry *entry = arena_copy(arena, *pdb, sizeof *entry);
    ARRAY_PUSH(arena, entry->settings, compile_setting("debug_info", "source"));
    ARRAY_PUSH(arena, entry->settings, compile_setting("strip_debug", "off"));
    ARRAY_PUSH(arena, recipe->settings, entry);
}

// A target that takes another's output has that one's settings too, but not its outputs' names and places.
static void add_target_to_recipe(Arena *arena, Recipe *recipe, const Project *project, const Target *target) {
    Recipe before = *recipe;
    if (target->input)
        add_target_to_recipe(arena, recipe, project, target->input);
    recipe->output = before.output;
    recipe->shipping = before.shipping;
    FOR_EACH(const Section *, section, project->target_sections)
        if (target_is_named(target, (*section)->name))
            add_to_recipe(arena, recipe, *section);
}

Recipe project_recipe(Arena *arena, const Project *project, const Section *shader, const Target *target) {
    Recipe recipe = {.target = target};
    FOR_EACH(const Section *, section, project->shared)
        add_to_recipe(arena, &recipe, *section);
    add_target_to_recipe(arena, &recipe, project, target);
    add_to_recipe(arena, &recipe, shader);
    prepare_for_pdb(arena, &recipe, target);
    if (project->is_output_overridden)
        recipe.output = project->output;
    return recipe;
}

static bool is_for_language(const ManifestEntry *entry, KilnLanguage language) {
    return !entry->language || entry->language == language;
}

// Two keys can embed the source. A stronger section's `debug_info` that is below `source` overrules both.
static bool is_source_overruled(Arena *arena, const Recipe *recipe, const ManifestEntry *const *asking,
                                KilnLanguage language) {
    const char *level = NULL;
    for (const ManifestEntry *const *entry = asking; entry < recipe->settings.items + recipe->settings.count; entry++) {
        const char *given = settings_find((*entry)->settings, "debug_info");
        if (given && (*entry)->section != (*asking)->section && is_for_language(*entry, language))
            level = given;
    }
    return level && !asks_for_source(arena, compile_setting("debug_info", level));
}

Settings recipe_settings(Arena *arena, const Recipe *recipe, KilnLanguage language) {
    Settings settings = {0};
    FOR_EACH(const ManifestEntry *, entry, recipe->settings) {
        if (!is_for_language(*entry, language))
            continue;
        FOR_EACH(Setting, given, (*entry)->settings) {
            Setting setting = *given;
            if (text_equal(setting.option->key, "include"))
                setting.value = path_tidy(arena, setting.value);
            if (text_equal(setting.option->key, "debug_variables") && asks_for_source(arena, setting) &&
                is_source_overruled(arena, recipe, entry, language))
                setting = compile_setting("debug_variables", "auto");
            if (!text_equal(setting.option->key, "target"))
                ARRAY_PUSH(arena, settings, setting);
        }
    }
    return with_target_commands(arena, settings, recipe->target);
}
