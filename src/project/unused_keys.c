#include "project/unused_keys.h"

#include "base/map.h"

typedef struct Uses {
    Arena *arena;
    bool is_known;
    Map used; // the addresses of entries
} Uses;

#define WARN(location, ...) diagnose(diagnostics, KILN_SEVERITY_WARNING, location, __VA_ARGS__)

static Bytes key_of(const ManifestEntry *const *entry) {
    return (Bytes){(const char *)entry, sizeof(const ManifestEntry *)};
}

static bool are_for_one_language(const ManifestEntry *a, const ManifestEntry *b) {
    return !a->language || !b->language || a->language == b->language;
}

static void note_recipe(Uses *uses, const Recipe *recipe) {
    const ManifestEntry *const *forms = recipe->shipping.forms.entries;
    for (OutputForm form = FORM_PDB; form < FORM_COUNT; form++)
        if (forms[form] && (form < FORM_SYMBOL || forms[FORM_ARRAY]))
            map_entry(&uses->used, key_of(&forms[form]))->value = uses;
    FOR_EACH(const ManifestEntry *, compiler, recipe->settings) {
        if (!settings_find((*compiler)->settings, "compiler"))
            continue;
        FOR_EACH(const ManifestEntry *, entry, recipe->settings)
            if (are_for_one_language(*compiler, *entry))
                map_entry(&uses->used, key_of(entry))->value = uses;
    }
}

static void note_profile(Uses *uses, const Project *project) {
    FOR_EACH(Section *, section, project->manifest.sections) {
        if ((*section)->kind != SECTION_SHADER)
            continue;
        Targets targets = project_targets(uses->arena, project, *section);
        FOR_EACH(const Target *, target, targets) {
            Recipe recipe = project_recipe(uses->arena, project, *section, *target);
            note_recipe(uses, &recipe);
        }
    }
}

// Most manifests ask nothing, and are not gone through for each profile.
static bool is_used(Uses *uses, const Project *project, Bytes key) {
    Strings profiles = uses->is_known ? (Strings){0} : project_profiles(uses->arena, project);
    uses->is_known = true;
    FOR_EACH(const char *, profile, profiles) {
        Project chosen = project_with_profile(uses->arena, project, *profile);
        note_profile(uses, &chosen);
    }
    return map_get(&uses->used, key) != NULL;
}

// A flag such as -fspv-target-env counts as a `targets` key, which someone who pastes it does not expect.
static void check_target_flag(Arena *arena, const Project *project, const ManifestEntry *entry,
                              Diagnostics *diagnostics) {
    const Section *section = entry->section;
    const char *named = settings_find(entry->settings, "target");
    if (named && section->kind == SECTION_TARGET && target_find(named) != target_find(section->name))
        WARN(entry->location, "the flag for '%s' has no effect in [target %s]; choose targets with the key 'targets'",
             named, section->name);
    if (!named || section->kind != SECTION_SHADER || section_has_entry(section, ENTRY_TARGETS))
        return;
    if (project_targets(arena, project, &(Section){0}).count > project_targets(arena, project, section).count)
        WARN(entry->location,
             "the flag for '%s' replaces all the project's targets; remove it, or give this shader the key 'targets'",
             named);
}

static void check_entries(Uses *uses, const Project *project, const Section *section, Diagnostics *diagnostics) {
    bool only_imports = section_has_entry(section, ENTRY_IMPORT) && !section_has_entry(section, ENTRY_SOURCE);
    Strings bundles = {0};
    FOR_EACH(const ManifestEntry, entry, section->entries) {
        const ManifestEntry *key = entry;
        if (settings_find(entry->settings, "compiler_flags") && !is_used(uses, project, key_of(&key)))
            WARN(entry->location, "these flags reach no 'compiler'; those for Kiln's own go in 'flags'");
        check_target_flag(uses->arena, project, entry, diagnostics);
        bool needs_more =
            entry->kind == ENTRY_OUTPUT_FORM && (entry->number == FORM_PDB || entry->number >= FORM_SYMBOL);
        if (needs_more && !text_equal(entry->value, "none") && !is_used(uses, project, key_of(&key)))
            WARN(entry->location, "this reaches no job, since %s",
                 entry->number == FORM_PDB ? "only DXIL has PDBs" : "it is only for those that have a 'c_array'");
        if (entry->kind == ENTRY_POINTS && only_imports)
            WARN(entry->location, "this adds no job, since the lines of an 'import' name their own entry points");
        if (entry->kind != ENTRY_BUNDLE)
            continue;
        strings_append(uses->arena, &bundles, entry->items);
        if (bundles.count > 1 && strings_find(bundles, "none") >= 0)
            WARN(entry->location, "with 'none' among them, this section's jobs go into none of its bundles");
    }
}

void warn_of_unused_keys(const Project *project, Diagnostics *diagnostics) {
    Arena arena = {0};
    Uses uses = {&arena, .used.arena = &arena};
    FOR_EACH(Section *, section, project->manifest.sections)
        check_entries(&uses, project, *section, diagnostics);
    arena_free(&arena);
}

static bool has_job_of_stages(JobList jobs, uint32_t stages) {
    FOR_EACH(const Job, job, jobs)
        if (stages >> job->stage & 1)
            return true;
    return false;
}

void warn_of_absent_stages(const Project *project, JobList jobs, Diagnostics *diagnostics) {
    JobList rest = jobs; // from the first of the shader at hand on
    FOR_EACH(Section *const, section, project->manifest.sections) {
        SectionKind kind = (*section)->kind;
        if (kind == SECTION_TARGET || (kind == SECTION_PROFILE && !text_equal((*section)->name, project->profile)))
            continue;
        JobList own = {.items = rest.items};
        for (; rest.count && rest.items->group->shader == (*section)->name; rest.items++, rest.count--)
            own.count++;
        FOR_EACH(const ManifestEntry, entry, (*section)->entries)
            if (entry->stages && !has_job_of_stages(kind == SECTION_SHADER ? own : jobs, entry->stages))
                WARN(entry->location, "no job is of a stage that this option belongs to");
    }
}
