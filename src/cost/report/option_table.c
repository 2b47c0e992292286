#include "cost/report/option_table.h"

typedef struct OptionTabler {
    OptionTable *table;
    Arena scratch;
    Map options; // the hash of a name to its TabledOption
    Map values;  // a term to its value's index, counted from 1
    Map by_program;
    Words **programs; // for each job: those with its entry point and target
} OptionTabler;

static Hash program_key(Arena *scratch, const Job *job) {
    Buffer record = {.arena = scratch};
    put_text(&record, job->group->target->name);
    put_text(&record, job->source);
    put_text(&record, job->name);
    put_text(&record, job->entry);
    put_number(&record, job->stage);
    return hash_bytes(buffer_bytes(&record));
}

// A ShaderMake file's macro may have the name of one of the manifest's options.
static Hash value_term(const ShaderOption *option, const char *value) {
    Hash parts[] = {hash_bytes(bytes_of(option->name)), hash_bytes(bytes_of(value)), {option->is_imported, 0}};
    return hash_bytes(BYTES_OF(parts));
}

Hash key_with_term(Hash key, Hash term) {
    return (Hash){key.low + term.low, key.high + term.high};
}

Hash job_key(Arena *scratch, const Job *job) {
    Hash key = program_key(scratch, job);
    ShaderOptions options = job->group->options;
    for (uint32_t i = 0; i < options.count; i++)
        key = key_with_term(key, value_term(&options.items[i], permutation_value(options, job->permutation, i)));
    return key;
}

Hash key_of_twins(const OptionTable *table, const TabledOption *option, JobValue job) {
    Hash key = table->keys[job.job], term = option->terms.items[job.value];
    return (Hash){key.low - term.low, key.high - term.high};
}

uint32_t table_find(const OptionTable *table, Hash key) {
    return (uint32_t)(uintptr_t)map_get(&table->by_key, bytes_of_hash(&key)) - 1;
}

uint32_t find_twin(const OptionTable *table, const TabledOption *option, JobValue job, uint32_t value) {
    return table_find(table, key_with_term(key_of_twins(table, option, job), option->terms.items[value]));
}

bool has_equal_twin(const OptionTable *table, const TabledOption *option, JobValue job, uint32_t value) {
    uint32_t twin = find_twin(table, option, job, value);
    return twin != NO_TWIN && table->facts[twin].result == table->facts[job.job].result;
}

static uint32_t add_value(Arena *arena, TabledOption *option, const char *value, Hash term) {
    ARRAY_PUSH(arena, option->values, value);
    ARRAY_PUSH(arena, option->terms, term);
    return option->values.count - 1;
}

static uint32_t index_of_value(OptionTabler *tabler, TabledOption *option, const char *value) {
    Hash term = value_term(option->declared, value);
    MapEntry *entry = map_entry(&tabler->values, bytes_of_hash(&term));
    if (!entry->value)
        entry->value = (void *)(uintptr_t)(add_value(tabler->table->arena, option, value, term) + 1);
    return (uint32_t)(uintptr_t)entry->value - 1;
}

static TabledOption *declare(OptionTabler *tabler, const ShaderOption *declared) {
    OptionTable *table = tabler->table;
    Hash name = value_term(declared, "");
    MapEntry *entry = map_entry(&tabler->options, bytes_of_hash(&name));
    if (!entry->value) {
        entry->value = arena_copy(table->arena, &(TabledOption){.declared = declared}, sizeof(TabledOption));
        ARRAY_PUSH(table->arena, table->options, entry->value);
    }
    TabledOption *option = entry->value;
    bool is_other = declared->values.items != option->declared->values.items;
    for (uint32_t i = 0; (is_other || !option->values.count) && i < declared->values.count; i++)
        index_of_value(tabler, option, declared->values.items[i]);
    option->has_other_default |= !text_equal(declared->values.items[0], option->values.items[0]);
    return option;
}

static void add_to_program(OptionTabler *tabler, uint32_t job, Hash key) {
    Arena *arena = tabler->table->arena;
    MapEntry *entry = map_entry(&tabler->by_program, bytes_of_hash(&key));
    Words *program = tabler->programs[job] = entry->value = entry->value ? entry->value : NEW(arena, Words);
    ARRAY_PUSH(arena, *program, job);
}

static void add_jobs(OptionTabler *tabler) {
    OptionTable *table = tabler->table;
    ARRAY(TabledOption *) of_group = {0};
    for (uint32_t index = 0; index < table->count; index++, arena_reset(&tabler->scratch)) {
        const Job *job = &table->jobs[index];
        ShaderOptions options = job->group->options;
        if (!index || job->group != job[-1].group) {
            of_group.count = 0;
            FOR_EACH(const ShaderOption, option, options)
                ARRAY_PUSH(table->arena, of_group, declare(tabler, option));
        }
        Hash key = program_key(&tabler->scratch, job);
        add_to_program(tabler, index, key);
        for (uint32_t i = 0; i < of_group.count; i++) {
            TabledOption *option = of_group.items[i];
            uint32_t value = index_of_value(tabler, option, permutation_value(options, job->permutation, i));
            ARRAY_PUSH(table->arena, option->jobs, (JobValue){index, value});
            key = key_with_term(key, option->terms.items[value]);
        }
        table->keys[index] = key;
        map_entry(&table->by_key, bytes_of_hash(&key))->value = (void *)(uintptr_t)(index + 1);
    }
}

// A ShaderMake file's macro is an option of the programs whose lines differ in it, and lacking it is one more value.
// `given` is zero for each job, before and after.
static void complete_imported(OptionTabler *tabler, TabledOption *option, uint32_t *given) {
    Arena *arena = tabler->table->arena;
    TabledOption before = *option;
    uint32_t lacking = before.values.count;
    option->jobs.items = NULL;
    option->jobs.count = option->jobs.capacity = 0;
    FOR_EACH(const JobValue, job, before.jobs)
        given[job->job] = job->value + 1;
    FOR_EACH(const JobValue, first, before.jobs) {
        if (!given[first->job]) // its program is done
            continue;
        const Words *program = tabler->programs[first->job];
        bool varies = false;
        FOR_EACH(const uint32_t, job, *program)
            varies |= given[*job] != given[first->job];
        FOR_EACH(const uint32_t, job, *program) {
            if (varies)
                ARRAY_PUSH(arena, option->jobs, (JobValue){*job, given[*job] ? given[*job] - 1 : lacking});
            option->usual = varies && !given[*job] ? lacking : option->usual;
            given[*job] = 0;
        }
    }
    if (option->usual == lacking)
        add_value(arena, option, "", (Hash){0});
    else if (option->jobs.count)
        option->usual = option->jobs.items[0].value;
}

OptionTable table_options(Arena *arena, const ProjectFacts *facts, uint32_t first) {
    JobList jobs = facts->workspace->plan.jobs;
    OptionTable table = {arena, jobs.items + first, facts->jobs + first, first, .by_key.arena = arena};
    while (first + table.count < jobs.count && table.jobs[table.count].group->shader == table.jobs->group->shader)
        table.count++;
    table.keys = NEW_ARRAY(arena, Hash, table.count);
    OptionTabler tabler = {&table, .options.arena = arena, .values.arena = arena, .by_program.arena = arena,
                           .programs = NEW_ARRAY(arena, Words *, table.count)};
    add_jobs(&tabler);
    arena_free(&tabler.scratch);
    uint32_t *given = NEW_ARRAY(arena, uint32_t, table.count), kept = 0;
    FOR_EACH(TabledOption *, option, table.options) {
        if ((*option)->declared->is_imported)
            complete_imported(&tabler, *option, given);
        if ((*option)->values.count > 1 && (*option)->jobs.count)
            table.options.items[kept++] = *option;
    }
    table.options.count = kept;
    return table;
}
