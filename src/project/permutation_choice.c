#include "project/permutation_choice.h"

PermutationChooser permutation_chooser(Arena *arena, const Project *project, PlanInputs *inputs,
                                       Diagnostics *diagnostics) {
    return (PermutationChooser){project, permutation_lists_create(arena, inputs, diagnostics),
                                project_options_declared(arena, project), .rules.arena = arena};
}

static Bytes bytes_of_rule(const ManifestEntry *const *rule) {
    return (Bytes){(const char *)rule, sizeof(const ManifestEntry *)};
}

// A rule that excludes nothing here may be meant for the combinations that a list, a target or a profile leaves out.
static bool has_every_combination(const Recipe *recipe, ShaderOptions declared) {
    FOR_EACH(const ShaderOption, option, recipe->options) {
        const ShaderOption *whole = shader_option_named(declared, option->name);
        if (whole && whole->values.count != option->values.count)
            return false;
    }
    return !recipe->permutation_list;
}

Words choose_permutations(PermutationChooser *chooser, const Section *shader, const Recipe *recipe) {
    Arena *arena = chooser->lists.arena;
    ShaderOptions declared = shader_options_declared(arena, chooser->declared, shader);
    Words listed = {0};
    if (recipe->permutation_list)
        listed = listed_permutations(&chooser->lists, recipe->permutation_list, shader->name, recipe->options, declared,
                                     section_has_entry(shader, ENTRY_IMPORT));
    Exclusions exclusions = {recipe->exclusions, declared, NEW_ARRAY(arena, bool, recipe->exclusions.count)};
    Words permutations = list_permutations(arena, recipe->options, listed.count ? &listed : NULL, exclusions,
                                           chooser->lists.diagnostics);
    for (uint32_t i = 0; i < exclusions.rules.count; i++) {
        MapEntry *rule = map_entry(&chooser->rules, bytes_of_rule(&exclusions.rules.items[i]));
        bool *is_met = rule->value = rule->value ? rule->value : NEW(arena, bool);
        *is_met |= exclusions.is_met[i] || !has_every_combination(recipe, declared);
    }
    return permutations;
}

static void check_rules_are_met(const PermutationChooser *chooser) {
    FOR_EACH(Section *, section, chooser->project->manifest.sections) {
        FOR_EACH(const ManifestEntry, entry, (*section)->entries) {
            const ManifestEntry *rule = entry;
            const bool *is_met = map_get(&chooser->rules, bytes_of_rule(&rule));
            if (is_met && !*is_met)
                diagnose(chooser->lists.diagnostics, KILN_SEVERITY_WARNING, entry->location,
                         "no combination meets this condition, so it excludes nothing");
        }
    }
}

void check_permutation_choices(const PermutationChooser *chooser, Strings shaders) {
    if (!chooser->lists.diagnostics->error_count)
        check_rules_are_met(chooser);
    check_listed_shaders(&chooser->lists, shaders);
}
