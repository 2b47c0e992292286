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

static KilnStage first_stage_like(ShaderOptions options, KilnStage stage) {
    for (KilnStage earlier = KILN_STAGE_UNKNOWN;; earlier++) {
        bool is_alike = true;
        FOR_EACH(const ShaderOption, option, options)
            is_alike &= belongs_to_stage(option, earlier) == belongs_to_stage(option, stage);
        if (is_alike)
            return earlier;
    }
}

static StagePermutations choose_for_stage(PermutationChooser *chooser, const Section *shader, const Recipe *recipe,
                                          Rules *rules, ShaderOptions declared, KilnStage stage) {
    StagePermutations chosen = {.first_stage = stage};
    FOR_EACH(const ShaderOption, option, recipe->options)
        if (belongs_to_stage(option, stage))
            ARRAY_PUSH(chooser->lists.arena, chosen.options, *option);
    Words listed = {0};
    if (recipe->permutation_list)
        listed = listed_permutations(&chooser->lists, recipe->permutation_list, shader->name, chosen.options, declared,
                                     section_has_entry(shader, ENTRY_IMPORT));
    chosen.permutations = list_permutations(chooser->lists.arena, rules, chosen.options, listed.count ? &listed : NULL,
                                            chooser->lists.diagnostics);
    return chosen;
}

PermutationChoice choose_permutations(PermutationChooser *chooser, const Section *shader, const Recipe *recipe) {
    Arena *arena = chooser->lists.arena;
    Diagnostics *diagnostics = chooser->lists.diagnostics;
    uint32_t error_count = diagnostics->error_count, count = 0;
    ShaderOptions declared = shader_options_declared(arena, chooser->declared, shader);
    PermutationChoice choice = {.rules =
                                    parse_rules(arena, recipe->options, declared, recipe->exclusions, diagnostics)};
    for (KilnStage stage = 0; stage < KILN_STAGE_COUNT && diagnostics->error_count == error_count; stage++) {
        KilnStage like = first_stage_like(recipe->options, stage);
        choice.stages[stage] = like < stage ? choice.stages[like]
                                            : choose_for_stage(chooser, shader, recipe, choice.rules, declared, stage);
        count |= choice.stages[stage].permutations.count;
    }
    if (diagnostics->error_count != error_count)
        return (PermutationChoice){0};
    if (!count)
        diagnose(diagnostics, KILN_SEVERITY_WARNING, recipe->exclusions.items[0]->location,
                 "every combination is excluded");
    FOR_EACH(const Rule, rule, choice.rules->list) {
        MapEntry *entry = map_entry(&chooser->rules, bytes_of_rule(&rule->entry));
        bool *is_met = entry->value = entry->value ? entry->value : NEW(arena, bool);
        *is_met = *is_met || !has_every_combination(recipe, declared) || rule_may_hold(choice.rules, rule);
    }
    return choice;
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
