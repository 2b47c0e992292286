// A stage's permutation gives only some options a value. The others are open, and it is left if they have values that
// no rule excludes. Those are found by backtracking, apart for each group of rules that share no open option with the
// rest, since the product of all stages' combinations is far too large to try.
#include "project/combinations.h"

typedef struct OpenOption {
    uint32_t index;
    ARRAY(const Rule *) rules; // those whose last open option it is
} OpenOption;

typedef struct RuleGroup {
    ARRAY(const Rule *) rules;
    ARRAY(OpenOption) open;
} RuleGroup;

struct RuleSearch {
    Rules *rules;
    Words places[2]; // the indices of each stage's options
    ARRAY(RuleGroup) groups;
    bool *is_link;       // for each option
    uint32_t miss_count; // values of open options that were tried in vain; the search ends at COMBINATION_LIMIT
};

static Words places_of(Arena *arena, const Rules *rules, ShaderOptions own) {
    Words places = {0};
    for (uint32_t i = 0; places.count < own.count; i++)
        if (own.items[places.count].name == rules->options.items[i].name)
            ARRAY_PUSH(arena, places, i);
    return places;
}

// A bit for each of the search's stages that has the option; 0 for an open one.
static uint8_t *find_owners(Arena *arena, const RuleSearch *search) {
    uint8_t *owners = NEW_ARRAY(arena, uint8_t, search->rules->options.count);
    for (int stage = 0; stage < 2; stage++)
        FOR_EACH(const uint32_t, place, search->places[stage])
            owners[*place] |= (uint8_t)(1 << stage);
    return owners;
}

static uint32_t root_of(uint32_t *parents, uint32_t option) {
    while (parents[option] != option)
        option = parents[option] = parents[parents[option]];
    return option;
}

// Joins the sets of the rule's open options. Returns the last of them, or UINT32_MAX if it has none.
static uint32_t join_open_options(const Rule *rule, const uint8_t *owners, uint32_t *parents) {
    uint32_t last = UINT32_MAX;
    FOR_EACH(const uint32_t, option, rule->options) {
        if (owners[*option])
            continue;
        if (last != UINT32_MAX)
            parents[root_of(parents, *option)] = root_of(parents, last);
        last = last == UINT32_MAX ? *option : MAX(last, *option);
    }
    return last;
}

// A rule without open options is a group of its own. Those come first, as they are quick.
static void find_groups(Arena *arena, RuleSearch *search, const uint8_t *owners) {
    uint32_t count = search->rules->options.count, *parents = NEW_ARRAY(arena, uint32_t, count);
    OpenOption *open = NEW_ARRAY(arena, OpenOption, count);
    RuleGroup *by_root = NEW_ARRAY(arena, RuleGroup, count);
    for (uint32_t i = 0; i < count; i++)
        parents[i] = open[i].index = i;
    FOR_EACH(const Rule, rule, search->rules->list) {
        uint32_t last = join_open_options(rule, owners, parents);
        if (last != UINT32_MAX) {
            ARRAY_PUSH(arena, open[last].rules, rule);
            continue;
        }
        ARRAY_PUSH(arena, search->groups, (RuleGroup){0});
        ARRAY_PUSH(arena, ARRAY_LAST(search->groups).rules, rule);
    }
    for (uint32_t i = 0; i < count; i++) {
        RuleGroup *group = &by_root[root_of(parents, i)];
        ARRAY_PUSH(arena, group->open, open[i]);
        FOR_EACH(const Rule *const, rule, open[i].rules)
            ARRAY_PUSH(arena, group->rules, *rule);
    }
    for (uint32_t i = 0; i < count; i++)
        if (by_root[i].rules.count)
            ARRAY_PUSH(arena, search->groups, by_root[i]);
}

static bool any_holds(Rules *rules, const Rule *const *list, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (rule_holds(rules, list[i]))
            return true;
    return false;
}

static bool finds_values(RuleSearch *search, const OpenOption *option, const OpenOption *end) {
    if (option == end)
        return true;
    Rules *rules = search->rules;
    FOR_EACH(const char *const, value, rules->options.items[option->index].values) {
        rules->current[option->index] = rule_value(*value);
        if (!any_holds(rules, option->rules.items, option->rules.count) && finds_values(search, option + 1, end))
            return true;
        if (++search->miss_count >= COMBINATION_LIMIT)
            break;
    }
    return false;
}

static bool is_left(RuleSearch *search) {
    FOR_EACH(const RuleGroup, group, search->groups)
        if (group->open.count ? !finds_values(search, group->open.items, group->open.items + group->open.count)
                              : rule_holds(search->rules, group->rules.items[0]))
            return false;
    return true;
}

// After the permutation before, only the values that change are looked up, as on an odometer.
static void set_current(Rules *rules, Words places, uint32_t permutation, bool follows) {
    for (uint32_t i = places.count, digit = 0; i-- > 0 && (digit == 0 || !follows);) {
        Strings values = rules->options.items[places.items[i]].values;
        digit = permutation % values.count;
        permutation /= values.count;
        rules->current[places.items[i]] = rule_value(values.items[digit]);
    }
}

// Returns 0 after an error.
static uint32_t count_combinations(ShaderOptions options, uint32_t limit, Diagnostics *diagnostics) {
    uint64_t count = 1;
    FOR_EACH(const ShaderOption, option, options) {
        if ((count *= option->values.count) > limit) {
            diagnose(diagnostics, KILN_SEVERITY_ERROR, option->location,
                     "with this option the shader has more than the limit of %u combinations; split it, or use "
                     "specialization constants",
                     limit);
            return 0;
        }
    }
    return (uint32_t)count;
}

static bool check_search(const RuleSearch *search, Diagnostics *diagnostics) {
    const Rules *rules = search->rules;
    if (rules->misuses_word)
        diagnose(diagnostics, KILN_SEVERITY_ERROR, rules->misuses_word->entry->location,
                 "a value that is a word cannot be ordered or added; compare it with '==' or '!='");
    else if (search->miss_count >= COMBINATION_LIMIT)
        diagnose(diagnostics, KILN_SEVERITY_ERROR, rules->list.items[0].entry->location,
                 "these rules exclude more than the limit of %d combinations of other stages' options before they "
                 "leave one; name fewer options in each",
                 COMBINATION_LIMIT);
    return !rules->misuses_word && search->miss_count < COMBINATION_LIMIT;
}

Words list_permutations(Arena *arena, Rules *rules, ShaderOptions own, const Words *listed, Diagnostics *diagnostics) {
    Words permutations = {0};
    uint32_t count = count_combinations(own, listed ? UINT32_MAX : COMBINATION_LIMIT, diagnostics);
    if (!count)
        return permutations;
    RuleSearch search = {rules, .places = {places_of(arena, rules, own)}};
    if (rules->list.count)
        find_groups(arena, &search, find_owners(arena, &search));
    for (uint32_t i = 0; i < (listed ? listed->count : count) && permutations.count <= JOB_LIMIT; i++) {
        uint32_t permutation = listed ? listed->items[i] : i;
        if (rules->list.count)
            set_current(rules, search.places[0], permutation, !listed);
        if (is_left(&search))
            ARRAY_PUSH(arena, permutations, permutation);
        if (!check_search(&search, diagnostics))
            return (Words){0};
    }
    uint32_t usual = 0; // a list from another target may have only what this one excludes
    if (!permutations.count && listed && listed->items[0] != usual)
        return list_permutations(arena, rules, own, &(Words){&usual, 1, 0}, diagnostics);
    return permutations;
}

bool rule_may_hold(Rules *rules, const Rule *rule) {
    uint64_t count = 1;
    FOR_EACH(const uint32_t, option, rule->options)
        if ((count *= rules->options.items[*option].values.count) > COMBINATION_LIMIT)
            return true;
    for (uint32_t permutation = 0; permutation < count; permutation++) {
        set_current(rules, rule->options, permutation, true);
        if (rule_holds(rules, rule))
            return true;
    }
    return false;
}

// Otherwise one of the stages has all of the group's options that are not open, and its own search has dealt with it.
static bool needs_both_stages(const RuleGroup *group, const uint8_t *owners) {
    bool is_named[4] = {0};
    FOR_EACH(const Rule *const, rule, group->rules)
        FOR_EACH(const uint32_t, option, (*rule)->options)
            is_named[owners[*option]] = true;
    return is_named[1] && is_named[2];
}

RuleSearch *search_between_stages(Arena *arena, Rules *rules, ShaderOptions first, ShaderOptions second) {
    RuleSearch *search = NEW(arena, RuleSearch);
    *search = (RuleSearch){rules,
                           {places_of(arena, rules, first), places_of(arena, rules, second)},
                           .is_link = NEW_ARRAY(arena, bool, rules->options.count)};
    const uint8_t *owners = find_owners(arena, search);
    find_groups(arena, search, owners);
    uint32_t kept = 0;
    FOR_EACH(const RuleGroup, group, search->groups)
        if (needs_both_stages(group, owners))
            search->groups.items[kept++] = *group;
    search->groups.count = kept;
    FOR_EACH(const RuleGroup, group, search->groups)
        FOR_EACH(const Rule *const, rule, group->rules)
            FOR_EACH(const uint32_t, option, (*rule)->options)
                search->is_link[*option] = true;
    return search;
}

bool links_stages(const RuleSearch *search, const char *option) {
    ShaderOptions options = search->rules->options;
    return search->is_link[shader_option_named(options, option) - options.items];
}

bool rules_allow_together(RuleSearch *search, uint32_t first, uint32_t second) {
    set_current(search->rules, search->places[0], first, false);
    set_current(search->rules, search->places[1], second, false);
    search->miss_count = 0;
    return is_left(search);
}
