#include "pipeline/producer.h"

#include "compile/dxil_jobs.h"
#include "compile/external_programs.h"
#include "glsl/withheld_values.h"
#include "pipeline/cache.h"
#include "pipeline/entry.h"
#include "pipeline/farm_batch.h"
#include "pipeline/identity.h"

enum { MOST_OBSERVED_BYTES = 4 << 20, READINGS_TO_KEEP = 256 };

// One task on its way.
typedef struct Production {
    Producer *producer;
    Arena *arena;
    const Task *task;
    CompileOptions options;
    Variant variant;
    Compilation compilation;
    Outcome *outcome;
    Product product;
} Production;

void producer_start(Producer *producer, const WorkerSetup *setup) {
    *producer =
        (Producer){.cache_folder = setup->cache_folder, .identity = kiln_identity(), .fetcher.cache = &setup->shared};
    session_start(&producer->session, observer_reader(&producer->observer));
}

void producer_end(Producer *producer) {
    session_end(&producer->session);
    arena_free(&producer->observer.arena);
    arena_free(&producer->relatives.arena);
    arena_free(&producer->farmed);
    fetcher_end(&producer->fetcher);
}

static void forget_files(Producer *producer) {
    observer_forget(&producer->observer);
    source_cache_recheck(producer->session.sources);
}

// The session keeps the tokens of every version of a file, so now and then it starts afresh.
static void start_reading(Producer *producer, uint32_t reading) {
    if (reading / READINGS_TO_KEEP != producer->reading / READINGS_TO_KEEP) {
        source_cache_destroy(producer->session.sources);
        producer->session.sources = source_cache_create(producer->session.reader);
    }
    forget_files(producer);
    producer->relatives.source = NULL;
    producer->reading = reading;
}

static void turn_to_source(Producer *producer, const char *source) {
    source_cache_trim(producer->session.sources);
    if (relatives_turn_to(&producer->relatives, source) && producer->observer.arena.size > MOST_OBSERVED_BYTES)
        forget_files(producer);
}

static bool is_for_glslang(const CompileOptions *options) {
    return options->language == KILN_LANGUAGE_GLSL && !options->compiler;
}

// Of Kiln, the source's path, and every setting but the macros. glslang may refuse a value that nothing uses, unless it
// is plain, so the others count too.
static Hash setup_hash(Production *production) {
    Buffer record = {.arena = production->arena};
    put_hash(&record, production->producer->identity);
    put_text(&record, production->options.source);
    FOR_EACH(Setting, setting, production->options.settings) {
        if (!text_equal(setting->option->key, "define")) {
            put_text(&record, setting->option->key);
            put_text(&record, setting->value);
        }
    }
    FOR_EACH(const char *, define, production->options.defines)
        if (is_for_glslang(&production->options) && !is_plain_define(*define))
            put_text(&record, *define);
    return hash_bytes(buffer_bytes(&record));
}

static void end_step(Production *production, Step step) {
    production->outcome->step_ends[step] = uv_hrtime();
}

static bool take_entry(Production *production, Bytes bytes, Work work) {
    CacheEntry entry;
    if (!bytes.size || !entry_read(production->arena, bytes, &entry))
        return false;
    FOR_EACH(Dependency, input, entry.inputs) {
        Observation seen = observe(&production->producer->observer, input->path);
        if (!hash_equal(seen.hash, input->seen.hash))
            return false;
        input->seen = seen;
    }
    Outcome *outcome = production->outcome;
    outcome->work = work;
    outcome->succeeded = entry.succeeded;
    outcome->inputs = entry.inputs;
    outcome->diagnostics = entry.diagnostics;
    production->product = entry.product;
    return true;
}

static bool take_recent(Production *production, const Recent *recent) {
    if (!recent ||
        !(recent->entry.data ? take_entry(production, recent->entry, WORK_SHARED) : production->task->defers))
        return false;
    production->outcome->key = recent->key;
    production->outcome->work = recent->entry.data ? WORK_SHARED : WORK_DEFERRED;
    return true;
}

// Whether Kiln's preprocessor has made the very tokens that are compiled, and the macros matter in no other way.
static bool tokens_decide(const Production *production) {
    return is_own_hlsl(&production->options) && !records_command(&production->options) &&
           production->compilation.preprocessed.succeeded;
}

// For GLSL, Kiln's preprocessor only guesses which values matter. A result is kept once glslang has confirmed that.
static const bool *guess_needed_values(const Production *production) {
    const Preprocessed *scanned = &production->compilation.preprocessed;
    Strings defines = production->options.defines;
    if (!is_for_glslang(&production->options) || !scanned->succeeded || scanned->uncertain)
        return NULL;
    bool *needed = NEW_ARRAY(production->arena, bool, defines.count);
    bool needs_all = true;
    for (uint32_t i = 0; i < defines.count; i++) {
        needed[i] = scanned->consulted[i] || !is_plain_define(defines.items[i]);
        needs_all &= needed[i];
    }
    return needs_all ? NULL : needed;
}

// One for each define: whether its value can matter to the job. NULL if that is not known.
static const bool *consulted_values(const Production *production) {
    const Compilation *compilation = &production->compilation;
    return tokens_decide(production) ? compilation->preprocessed.consulted : compilation->needed_values;
}

static Dependencies current_inputs(Production *production) {
    return observe_inputs(&production->producer->observer, &production->compilation);
}

// The program's content counts, and where it was found does not, unless it is a script.
static void put_program(Production *production, Buffer *record) {
    Dependencies files = {0};
    observe_program(&production->producer->observer, &production->compilation, &files);
    FOR_EACH(Dependency, file, files)
        if (!hash_equal(file->seen.hash, (Hash){0}))
            put_hash(record, file->seen.hash);
    if (!production->options.compiler)
        return;
    Strings places = external_script_places(production->arena, &production->options);
    FOR_EACH(const char *, place, places)
        put_text(record, *place);
}

static Hash entry_key(Production *production) {
    const Compilation *compilation = &production->compilation;
    Buffer record = {.arena = production->arena};
    if (tokens_decide(production)) {
        put_hash(&record, production->variant.setup);
        put_hash(&record, preprocessed_hash(&compilation->preprocessed));
        put_diagnostics(&record, &compilation->diagnostics);
    } else {
        put_hash(&record, variant_hash(production->variant, compilation->needed_values));
    }
    Dependencies inputs = current_inputs(production);
    FOR_EACH(Dependency, input, inputs) {
        put_text(&record, input->path);
        put_hash(&record, input->seen.hash);
    }
    put_program(production, &record);
    return hash_bytes(buffer_bytes(&record));
}

static bool read_same_files(const Inputs *a, const Inputs *b) {
    bool same = a->files.count == b->files.count;
    for (uint32_t i = 0; same && i < a->files.count; i++)
        same = text_equal(a->files.items[i]->path, b->files.items[i]->path);
    return same;
}

// Returns whether the result may stand for other jobs with its key.
static bool compile(Production *production) {
    Compilation *compilation = &production->compilation;
    Outcome *outcome = production->outcome;
    int64_t start = wall_clock();
    outcome->succeeded = compilation_run(compilation);
    outcome->module_was_known = compilation->module_was_known;
    outcome->diagnostics = compilation->diagnostics;
    outcome->inputs = current_inputs(production);
    outcome->is_doubtful = production->options.compiler &&
                           !observed_inputs_still_hold(&production->producer->observer, compilation, start);
    outcome->always_runs = compilation->inputs.is_incomplete;
    production->product = (Product){compilation->output, compilation->reflection};
    return !outcome->is_doubtful && !outcome->always_runs &&
           (!compilation->needed_values || compilation->confirms_needed_values) &&
           (!tokens_decide(production) || read_same_files(&compilation->inputs, &compilation->preprocessed.inputs));
}

static Effort effort_of(const Production *production) {
    const CompileOptions *options = &production->options;
    const Compilation *compilation = &production->compilation;
    uint64_t facts[] = {options->language, options->target->family, options->optimize, options->compiler != NULL,
                        tokens_decide(production)};
    uint64_t size = 1;
    FOR_EACH(InputFile *, file, compilation->inputs.files)
        size += (*file)->text.size;
    return (Effort){hash_for_table((Bytes){(const char *)facts, sizeof facts}),
                    tokens_decide(production) ? compilation->preprocessed.tokens.count : size};
}

static Bytes farmed_entry(Production *production, Hash key) {
    Producer *producer = production->producer;
    const char *path = production->task->farm_result;
    if (!producer->farm_result || !text_equal(producer->farm_result, path)) {
        arena_reset(&producer->farmed);
        producer->farm_result = text_copy(&producer->farmed, path);
        producer->farm_entries = (Map){.arena = &producer->farmed};
        farm_result_read(path, &producer->farm_entries);
    }
    const Bytes *entry = map_get(&producer->farm_entries, bytes_of_hash(&key));
    return entry ? *entry : (Bytes){0};
}

// Each of the next three returns the entry that the job got, if that may stand for other jobs.
static Bytes take_from_afar(Production *production, Hash key) {
    const Task *task = production->task;
    Bytes entry = {0};
    if (task->farm_result)
        entry = farmed_entry(production, key);
    else if (task->may_fetch)
        entry = fetcher_fetch(&production->producer->fetcher, production->arena, key, effort_of(production),
                              &production->outcome->trouble);
    return take_entry(production, entry, task->farm_result ? WORK_FARMED : WORK_FETCHED) ? entry : (Bytes){0};
}

static Bytes compile_or_defer(Production *production) {
    Outcome *outcome = production->outcome;
    if (production->task->defers) {
        outcome->work = WORK_DEFERRED;
        outcome->inputs = current_inputs(production);
        return (Bytes){0};
    }
    Effort effort = effort_of(production);
    bool is_shareable = compile(production);
    end_step(production, STEP_COMPILE);
    CacheEntry entry = {outcome->inputs, outcome->succeeded,
                        outcome->step_ends[STEP_COMPILE] - outcome->step_ends[STEP_LOOK_UP], outcome->diagnostics,
                        production->product};
    fetcher_note_compile(&production->producer->fetcher, effort, entry.nanoseconds);
    return is_shareable ? entry_write(production->arena, &entry) : (Bytes){0};
}

static Bytes obtain(Production *production, Hash key) {
    Outcome *outcome = production->outcome;
    CacheSlot slot = cache_open(production->arena, production->producer->cache_folder, key);
    bool is_cached = take_entry(production, slot.entry, WORK_CACHED);
    Bytes entry = is_cached ? slot.entry : take_from_afar(production, key);
    end_step(production, STEP_LOOK_UP);
    if (!entry.data)
        entry = compile_or_defer(production);
    if (entry.data && outcome->succeeded && !is_cached)
        outcome->cached_size = cache_store(&slot, entry);
    if (outcome->succeeded && outcome->work != WORK_FETCHED && production->task->offers)
        outcome->offer = entry;
    cache_close(&slot);
    return entry;
}

static void produce_anew(Production *production) {
    const CompileOptions *options = &production->options;
    if (is_preprocessed_language(options->language))
        compilation_preprocess(&production->compilation, options->compiler != NULL);
    // Errors from Kiln's own preprocessor are final, and not worth a look in the cache.
    if (production->compilation.diagnostics.error_count || production->task->only_warms) {
        compile(production);
        return;
    }
    production->compilation.needed_values = guess_needed_values(production);
    Hash key = production->outcome->key = entry_key(production);
    end_step(production, STEP_PREPROCESS);
    if (!options->defines.count || !consulted_values(production)) {
        obtain(production, key);
        return;
    }
    Relatives *relatives = &production->producer->relatives;
    const Recent *recent = relatives_find_key(relatives, key);
    if (!take_recent(production, recent)) {
        Bytes entry = obtain(production, key);
        recent = entry.data || production->outcome->work == WORK_DEFERRED ? relatives_add(relatives, key, entry) : NULL;
    }
    if (recent)
        relatives_note_equal(relatives, production->variant, consulted_values(production), recent);
}

Product produce(Producer *producer, Arena *arena, const Task *task, Outcome *outcome) {
    if (task->reading != producer->reading)
        start_reading(producer, task->reading);
    turn_to_source(producer, task->source);
    *outcome = (Outcome){.diagnostics.arena = arena};
    Production production = {.producer = producer, .arena = arena, .task = task, .outcome = outcome};
    compile_options_from(arena, task->source, task->settings, &production.options); // the manifest has checked them
    production.variant = (Variant){arena, setup_hash(&production), production.options.defines};
    production.compilation = (Compilation){.arena = arena,
                                           .session = &producer->session,
                                           .options = &production.options,
                                           .wants_reflection = true,
                                           .diagnostics.arena = arena};
    bool may_have_equal = production.options.defines.count && !task->only_warms;
    if (!may_have_equal || !take_recent(&production, relatives_find_equal(&producer->relatives, production.variant)))
        produce_anew(&production);
    observe_program(&producer->observer, &production.compilation, &outcome->inputs);
    return production.product;
}
