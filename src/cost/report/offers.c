#include "cost/report/offers.h"

#include "base/json.h"
#include "base/stages.h"
#include "base/strings.h"

enum { MOST_CONDITIONS = 8, MOST_VALUES_NAMED = 8 };

typedef struct OfferFinder {
    Arena *arena;
    const Project *project;
    const Section *shader;
    const OptionTable *table;
    const TabledOption *option;
    const char *name;
    bool *is_dropped; // for each job: by the line at hand
    LineOffers offers;
} OfferFinder;

static const ManifestEntry *declaration_in(const Section *section, const char *name) {
    FOR_EACH(const ManifestEntry, entry, section->entries)
        if (entry->kind == ENTRY_OPTION && text_equal(entry->name, name))
            return entry;
    return NULL;
}

static bool is_declared_in(const Project *project, SectionKind kind, const char *name) {
    FOR_EACH(Section *const, section, project->manifest.sections)
        if ((*section)->kind == kind && declaration_in(*section, name))
            return true;
    return false;
}

// A shader's lines hold for every profile and target, so they can name only an option that all of those have.
static bool can_be_named(const OfferFinder *finder, const TabledOption *option) {
    const char *name = option->declared->name;
    return !option->declared->is_imported && !option->has_other_default &&
           (declaration_in(finder->shader, name) || is_declared_in(finder->project, SECTION_PROJECT, name));
}

// A declaration in the shader would overrule those of profiles and targets.
static bool can_be_declared(const OfferFinder *finder) {
    return declaration_in(finder->shader, finder->name) ||
           (!is_declared_in(finder->project, SECTION_PROFILE, finder->name) &&
            !is_declared_in(finder->project, SECTION_TARGET, finder->name));
}

// The page could not show any other text as it is.
static bool is_utf8(const char *text) {
    for (size_t length = 1; *text; text += length)
        if (!(length = (unsigned char)*text < 0x80 ? 1 : utf8_length(text)))
            return false;
    return true;
}

static bool plan_with_line(const OfferFinder *finder, Arena *arena, const char *line, Plan *plan) {
    Diagnostics diagnostics = {.arena = arena};
    Manifest addition = {0};
    if (!is_utf8(line) || !manifest_parse(arena, MANIFEST_NAME, bytes_of(text_format(arena, "[project]\n%s\n", line)),
                                          &addition, &diagnostics))
        return false;
    Section shader = *finder->shader;
    shader.entries.items = arena_copy(arena, shader.entries.items, shader.entries.count * sizeof(ManifestEntry));
    shader.entries.capacity = shader.entries.count;
    FOR_EACH(const ManifestEntry, entry, ARRAY_LAST(addition.sections)->entries)
        ARRAY_PUSH(arena, shader.entries, *entry);
    return plan_shader(arena, finder->project, &shader, plan, &diagnostics);
}

// The value that the stages without the option are compiled with.
static uint32_t value_of_other_stages(const TabledOption *option) {
    return (uint32_t)MAX(strings_find(option->values, UNSET_VALUE), 0);
}

// Its name is part of a job's outputs, or a `define` would come through where `unset` has held it back.
static bool needs_option(const OfferFinder *finder, const JobGroup *group) {
    for (OutputForm form = 0; form < FORM_COUNT; form++)
        if (text_has_word(output_form_value(&group->shipping.forms, form, ""), finder->name))
            return true;
    FOR_EACH(const Setting, setting, group->settings)
        if (setting_defines(*setting, finder->name) && strings_find(finder->option->values, UNSET_VALUE) >= 0)
            return true;
    return false;
}

// `idle_stages` lose the option.
static bool drops_exactly(const OfferFinder *finder, const char *line, uint32_t idle_stages, uint32_t dropped_count) {
    const OptionTable *table = finder->table;
    Hash lost_term = finder->option->terms.items[value_of_other_stages(finder->option)];
    Arena arena = {0}, scratch = {0};
    Plan plan;
    bool holds = plan_with_line(finder, &arena, line, &plan) && plan.jobs.count + dropped_count == table->count;
    for (uint32_t i = 0; holds && i < plan.jobs.count; i++, arena_reset(&scratch)) {
        const Job *job = &plan.jobs.items[i];
        bool has_lost = idle_stages >> job->stage & 1;
        uint32_t before = table_find(table, key_with_term(job_key(&scratch, job), has_lost ? lost_term : (Hash){0}));
        bool is_checked = i && job->group == job[-1].group;
        holds = before != NO_TWIN &&
                (has_lost ? is_checked || !needs_option(finder, job->group) : !finder->is_dropped[before]);
    }
    arena_free(&scratch);
    arena_free(&arena);
    return holds;
}

static bool try_offer(OfferFinder *finder, LineOffer offer, uint32_t idle_stages) {
    for (uint32_t job = 0; job < finder->table->count; job++)
        if (finder->is_dropped[job])
            ARRAY_PUSH(finder->arena, offer.jobs, finder->table->first + job);
    if (!drops_exactly(finder, offer.line, idle_stages, offer.jobs.count))
        return false;
    FOR_EACH(const uint32_t, job, offer.jobs)
        finder->offers.is_offered[*job - finder->table->first] = true;
    ARRAY_PUSH(finder->arena, finder->offers.list, offer);
    return true;
}

static void start_line(OfferFinder *finder) {
    finder->is_dropped = NEW_ARRAY(finder->arena, bool, finder->table->count);
}

static Strings names_of_stages(Arena *arena, uint32_t stages) {
    Strings names = {0};
    for (KilnStage stage = 0; stage < KILN_STAGE_COUNT; stage++)
        if (stages >> stage & 1)
            ARRAY_PUSH(arena, names, stage_names(stage)->name);
    return names;
}

static bool try_declaration(OfferFinder *finder, LineOffer offer, uint32_t stages, Strings values,
                            uint32_t idle_stages) {
    Buffer line = {.arena = finder->arena};
    Strings names = names_of_stages(finder->arena, stages);
    FOR_EACH(const char *, name, names)
        buffer_format(&line, "%s.", *name);
    buffer_format(&line, "option.%s =", finder->name);
    FOR_EACH(const char *, value, values) {
        const char *quote = !**value || (strpbrk(*value, ",;#(){} \t") && !strchr(*value, '"')) ? "\"" : "";
        buffer_format(&line, "%s %s%s%s", value == values.items ? "" : ",", quote, *value, quote);
    }
    const ManifestEntry *replaced = declaration_in(finder->shader, finder->name);
    offer.line = line.data;
    offer.replaced_line = replaced ? replaced->location.line : 0;
    FOR_EACH(const ManifestEntry, entry, finder->shader->entries)
        offer.shares_line |= replaced && entry != replaced && entry->location.line == replaced->location.line;
    return can_be_declared(finder) && try_offer(finder, offer, idle_stages);
}

static void note_obstacle(OfferFinder *finder) {
    finder->offers.obstacle =
        "Some of its jobs equal others, but no line in the shader's section would drop just those.";
}

static void offer_stage_rule(OfferFinder *finder) {
    const OptionTable *table = finder->table;
    const TabledOption *option = finder->option;
    uint32_t kept = value_of_other_stages(option), stages = 0, with_other_values = 0, needing = 0;
    FOR_EACH(const JobValue, job, option->jobs) {
        uint32_t stage = 1u << table->jobs[job->job].stage;
        stages |= stage;
        with_other_values |= job->value != kept ? stage : 0;
        needing |= needing & stage || has_equal_twin(table, option, *job, kept) ? 0 : stage;
    }
    uint32_t idle = with_other_values & ~needing;
    if (!idle || !needing)
        return;
    start_line(finder);
    // Equal twins become one job, which has the name of the one with the default.
    FOR_EACH(const JobValue, job, option->jobs)
        finder->is_dropped[job->job] = (idle >> table->jobs[job->job].stage & 1) &&
                                       job->value != (find_twin(table, option, *job, 0) == NO_TWIN ? kept : 0);
    Arena *arena = finder->arena;
    const char *idle_names = strings_join(arena, names_of_stages(arena, idle), " and ");
    LineOffer offer = {.reason = text_format(arena, "%s changes nothing in the %s jobs.", finder->name, idle_names),
                       .look_ups =
                           text_format(arena,
                                       "Look-ups stay as they are: those for the %s jobs ignore %s. A game that "
                                       "opens these outputs by name must leave it out of their names.",
                                       idle_names, finder->name)};
    if (!try_declaration(finder, offer, stages & ~idle, option->values, idle))
        note_obstacle(finder);
}

// A link in a list of twins with one result.
typedef struct EqualTwin {
    uint32_t value;
    struct EqualTwin *next, *last;
} EqualTwin;

static EqualTwin **equal_twins(Map *classes, const OfferFinder *finder, JobValue job) {
    Hash key[] = {key_of_twins(finder->table, finder->option, job), {finder->table->facts[job.job].result, 0}};
    return (EqualTwin **)&map_entry(classes, BYTES_OF(key))->value;
}

static bool stands_in_for(const OfferFinder *finder, uint32_t stand_in, Words jobs, uint32_t value) {
    FOR_EACH(const uint32_t, job, jobs)
        if (!has_equal_twin(finder->table, finder->option, (JobValue){*job, value}, stand_in))
            return false;
    return true;
}

// For each value: itself, or an earlier one whose twins equal all of its jobs. Only its first job's equals are tried.
static uint32_t *find_stand_ins(const OfferFinder *finder) {
    const TabledOption *option = finder->option;
    Arena scratch = {0};
    Map classes = {.arena = &scratch};
    Words *jobs = NEW_ARRAY(&scratch, Words, option->values.count);
    FOR_EACH(const JobValue, job, option->jobs) {
        ARRAY_PUSH(&scratch, jobs[job->value], job->job);
        EqualTwin *link = arena_copy(&scratch, &(EqualTwin){.value = job->value}, sizeof *link);
        EqualTwin **first = equal_twins(&classes, finder, *job);
        *(*first ? &(*first)->last->next : first) = link;
        (*first)->last = link;
    }
    uint32_t *stand_ins = NEW_ARRAY(finder->arena, uint32_t, option->values.count);
    for (uint32_t value = 0; value < option->values.count; value++) {
        const EqualTwin *twin =
            jobs[value].count ? *equal_twins(&classes, finder, (JobValue){jobs[value].items[0], value}) : NULL;
        while (twin && (twin->value >= value || !stands_in_for(finder, twin->value, jobs[value], value)))
            twin = twin->next;
        stand_ins[value] = twin ? stand_ins[twin->value] : value;
    }
    arena_free(&scratch);
    return stand_ins;
}

static const char *abridged(Arena *arena, Strings items) {
    const char *text =
        strings_join(arena, (Strings){items.items, MIN(items.count, (uint32_t)MOST_VALUES_NAMED), 0}, ", ");
    return items.count > MOST_VALUES_NAMED
               ? text_format(arena, "%s, and %u more", text, items.count - MOST_VALUES_NAMED)
               : text;
}

// An `exclude` cannot spell every value, nor tell 1 from 1.0. Then the option is declared with fewer.
static void offer_fewer_values(OfferFinder *finder) {
    Arena *arena = finder->arena;
    const TabledOption *option = finder->option;
    const char *name = finder->name, **values = option->values.items;
    const uint32_t *stand_ins = find_stand_ins(finder);
    Strings kept = {0}, conditions = {0}, changes = {0};
    for (uint32_t value = 0; value < option->values.count; value++) {
        if (stand_ins[value] == value) {
            ARRAY_PUSH(arena, kept, values[value]);
            continue;
        }
        ARRAY_PUSH(arena, conditions, text_format(arena, "%s == %s", name, values[value]));
        ARRAY_PUSH(arena, changes,
                   text_format(arena, "%s=%s in place of %s", name, values[stand_ins[value]], values[value]));
    }
    if (!conditions.count)
        return;
    start_line(finder);
    FOR_EACH(const JobValue, job, option->jobs)
        finder->is_dropped[job->job] = stand_ins[job->value] != job->value;
    LineOffer offer = {kept.count == 1 ? text_format(arena, "exclude = %s != %s", name, values[0])
                                       : text_format(arena, "exclude = %s", strings_join(arena, conditions, " || ")),
                       .reason = text_format(arena,
                                             kept.count == 1 ? "%s changes nothing in any job."
                                                             : "Some values of %s give what others do, in every job.",
                                             name),
                       .look_ups = text_format(arena, "A look-up for a dropped job fails. The game must ask for %s.",
                                               abridged(arena, changes))};
    bool is_declared_anew = finder->offers.list.count;
    if (!try_offer(finder, offer, 0) && !is_declared_anew &&
        !try_declaration(finder, offer, option->declared->stages, kept, 0))
        note_obstacle(finder);
}

typedef enum Likeness { LIKENESS_NOT_ASKED, LIKENESS_EQUAL, LIKENESS_OTHER } Likeness;

// Adds the values of `other` with which the option changes nothing, if they drop a job that nothing else does. `other`
// must be in all the stages that have the option, or a game would need one value for one stage and one for the next.
static void add_conditions(OfferFinder *finder, const TabledOption *other, const uint8_t *likenesses,
                           uint32_t asked_count, Strings *conditions) {
    bool *differs = NEW_ARRAY(finder->arena, bool, other->values.count),
         *gains = NEW_ARRAY(finder->arena, bool, other->values.count);
    FOR_EACH(const JobValue, job, other->jobs) {
        Likeness likeness = likenesses[job->job];
        asked_count -= likeness != LIKENESS_NOT_ASKED;
        differs[job->value] |= likeness == LIKENESS_OTHER;
        gains[job->value] |=
            likeness == LIKENESS_EQUAL && !finder->offers.is_offered[job->job] && !finder->is_dropped[job->job];
    }
    for (uint32_t value = 0; value < other->values.count; value++) {
        gains[value] &= !asked_count && !differs[value] && conditions->count < MOST_CONDITIONS;
        if (gains[value])
            ARRAY_PUSH(finder->arena, *conditions,
                       text_format(finder->arena, "%s == %s", other->declared->name, other->values.items[value]));
    }
    FOR_EACH(const JobValue, job, other->jobs)
        finder->is_dropped[job->job] |= gains[job->value] && likenesses[job->job] == LIKENESS_EQUAL;
}

static void offer_conditions(OfferFinder *finder) {
    Arena *arena = finder->arena;
    const TabledOption *option = finder->option;
    uint8_t *likenesses = NEW_ARRAY(arena, uint8_t, finder->table->count);
    uint32_t asked_count = 0;
    FOR_EACH(const JobValue, job, option->jobs) {
        asked_count += job->value != 0;
        if (job->value)
            likenesses[job->job] = has_equal_twin(finder->table, option, *job, 0) ? LIKENESS_EQUAL : LIKENESS_OTHER;
    }
    start_line(finder);
    Strings conditions = {0};
    FOR_EACH(TabledOption *const, other, finder->table->options)
        if (*other != option && can_be_named(finder, *other))
            add_conditions(finder, *other, likenesses, asked_count, &conditions);
    if (!conditions.count)
        return;
    const char *name = finder->name, *usual = option->values.items[0],
               *condition = strings_join(arena, conditions, " || ");
    LineOffer offer = {
        text_format(arena, conditions.count > 1 ? "exclude = %s != %s && (%s)" : "exclude = %s != %s && %s", name,
                    usual, condition),
        .reason = text_format(arena, "%s changes nothing where %s.", name, condition),
        .look_ups = text_format(arena, "A look-up for a dropped job fails. Where %s, the game must ask for %s=%s.",
                                condition, name, usual)};
    if (!try_offer(finder, offer, 0))
        note_obstacle(finder);
}

static const Section *section_of(const Project *project, const Job *job) {
    Section *const *section = project->manifest.sections.items;
    while ((*section)->name != job->group->shader)
        section++;
    return *section;
}

static bool has_needless_job(const OptionTable *table, const TabledOption *option) {
    FOR_EACH(const JobValue, job, option->jobs)
        if (job->value != option->usual && has_equal_twin(table, option, *job, option->usual))
            return true;
    return false;
}

LineOffers find_offers(Arena *arena, const Project *project, const OptionTable *table, const TabledOption *option) {
    OfferFinder finder = {arena,
                          project,
                          section_of(project, table->jobs),
                          table,
                          option,
                          option->declared->name,
                          .offers.is_offered = NEW_ARRAY(arena, bool, table->count)};
    if (can_be_named(&finder, option)) {
        offer_stage_rule(&finder);
        offer_fewer_values(&finder);
        offer_conditions(&finder);
    } else if (has_needless_job(table, option)) {
        finder.offers.obstacle = option->declared->is_imported
                                     ? "Some of its jobs equal others. No rule of the manifest reaches a ShaderMake "
                                       "file; remove their lines there."
                                     : "Some of its jobs equal others. A profile or a target declares the option; give "
                                       "it fewer values there.";
    }
    return finder.offers;
}
