#include "pipeline/worker/producer.h"

#include "compile/dxil_jobs.h"
#include "compile/external/programs.h"
#include "glsl/withheld_values.h"
#include "pipeline/cache/cache.h"
#include "pipeline/cache/entry.h"
#include "pipeline/state/identity.h"

enum { MOST_OBSERVED_BYTES = 4 << 20, GENERATIONS_TO_KEEP = 256 };

typedef struct TaskRun {
    Producer *producer;
    Arena *arena;
    const Task *task;
    CompileOptions options;
    Variant variant;
    Compilation compilation;
    Outcome *outcome;
    JobOutput product;
} TaskRun;

void producer_start(Producer *producer, const WorkerSetup *setup) {
    *producer = (Producer){
        .cache_folder = setup->cache_folder, .identity = kiln_identity(), .fetcher = fetcher_create(&setup->shared)};
    session_start(&producer->session, observer_reader(&producer->observer));
}

void producer_end(Producer *producer) {
    session_end(&producer->session);
    arena_free(&producer->observer.arena);
    arena_free(&producer->recent_jobs.arena);
    arena_free(&producer->farmed);
    fetcher_end(&producer->fetcher);
}

static void forget_files(Producer *producer) {
    observer_forget(&producer->observer);
    source_cache_recheck(producer->session.sources);
}

// The session keeps the tokens of every version of a file, so now and then it starts afresh.
static void start_generation(Producer *producer, uint32_t generation) {
    if (generation / GENERATIONS_TO_KEEP != producer->generation / GENERATIONS_TO_KEEP) {
        source_cache_destroy(producer->session.sources);
        producer->session.sources = source_cache_create(producer->session.reader);
    }
    forget_files(producer);
    producer->recent_jobs.source = NULL;
    producer->generation = generation;
}

static void turn_to_source(Producer *producer, const char *source) {
    source_cache_trim(producer->session.sources);
    if (recent_jobs_set_source(&producer->recent_jobs, source) && producer->observer.arena.size > MOST_OBSERVED_BYTES)
        forget_files(producer);
}

static bool is_for_glslang(const CompileOptions *options) {
    return options->language == KILN_LANGUAGE_GLSL && !options->compiler;
}

// Covers Kiln, the source's path, and every setting but the macros. glslang may refuse a value that nothing uses,
// unless it is plain, so the others count too.
static Hash setup_hash(TaskRun *run) {
    Buffer record = {.arena = run->arena};
    put_hash(&record, run->producer->identity);
    put_text(&record, run->options.source);
    FOR_EACH(Setting, setting, run->options.settings) {
        if (!text_equal(setting->option->key, "define")) {
            put_text(&record, setting->option->key);
            put_text(&record, setting->value);
        }
    }
    FOR_EACH(const char *, define, run->options.defines)
        if (is_for_glslang(&run->options) && !is_plain_define(*define))
            put_text(&record, *define);
    return hash_bytes(buffer_bytes(&record));
}

static void end_step(TaskRun *run, JobStep step) {
    run->outcome->step_ends[step] = uv_hrtime();
}

static bool take_entry(TaskRun *run, Bytes bytes, Work work) {
    CacheEntry entry;
    if (!bytes.size || !entry_read(run->arena, bytes, &entry))
        return false;
    FOR_EACH(Dependency, input, entry.inputs) {
        Observation seen = observe(&run->producer->observer, input->path);
        if (!hash_equal(seen.hash, input->seen.hash))
            return false;
        input->seen = seen;
    }
    Outcome *outcome = run->outcome;
    outcome->work = work;
    outcome->succeeded = entry.succeeded;
    outcome->inputs = entry.inputs;
    outcome->diagnostics = entry.diagnostics;
    run->product = entry.product;
    return true;
}

static bool take_recent(TaskRun *run, const RecentJob *recent) {
    if (!recent || !(recent->entry.data ? take_entry(run, recent->entry, WORK_SHARED) : run->task->defers))
        return false;
    run->outcome->key = recent->key;
    run->outcome->work = recent->entry.data ? WORK_SHARED : WORK_DEFERRED;
    return true;
}

// Whether Kiln's preprocessor has made exactly the tokens that are compiled, and the macros matter in no other way.
static bool tokens_decide(const TaskRun *run) {
    return is_own_hlsl(&run->options) && !records_command(&run->options) && run->compilation.preprocessed.succeeded;
}

// For GLSL, Kiln's preprocessor only guesses which values matter. A result is kept once glslang has confirmed that.
static const bool *guess_needed_values(const TaskRun *run) {
    const Preprocessed *scanned = &run->compilation.preprocessed;
    Strings defines = run->options.defines;
    if (!is_for_glslang(&run->options) || !scanned->succeeded || scanned->uncertain)
        return NULL;
    bool *needed = NEW_ARRAY(run->arena, bool, defines.count);
    bool needs_all = true;
    for (uint32_t i = 0; i < defines.count; i++) {
        needed[i] = scanned->consulted[i] || !is_plain_define(defines.items[i]);
        needs_all &= needed[i];
    }
    return needs_all ? NULL : needed;
}

// One for each define: whether its value can matter to the job. NULL if that is not known.
static const bool *consulted_values(const TaskRun *run) {
    const Compilation *compilation = &run->compilation;
    return tokens_decide(run) ? compilation->preprocessed.consulted : compilation->needed_values;
}

static Dependencies current_inputs(TaskRun *run) {
    return observe_inputs(&run->producer->observer, &run->compilation);
}

// The program's content counts, and where it was found does not, unless it is a script.
static void put_program(TaskRun *run, Buffer *record) {
    Dependencies files = {0};
    observe_program(&run->producer->observer, &run->compilation, &files);
    FOR_EACH(Dependency, file, files)
        if (!hash_equal(file->seen.hash, (Hash){0}))
            put_hash(record, file->seen.hash);
    if (!run->options.compiler)
        return;
    Strings places = external_script_places(run->arena, &run->options);
    FOR_EACH(const char *, place, places)
        put_text(record, *place);
}

static Hash entry_key(TaskRun *run) {
    const Compilation *compilation = &run->compilation;
    Buffer record = {.arena = run->arena};
    if (tokens_decide(run)) {
        put_hash(&record, run->variant.setup);
        put_hash(&record, preprocessed_hash(&compilation->preprocessed));
        put_diagnostics(&record, &compilation->diagnostics);
    } else {
        put_hash(&record, variant_hash(run->variant, compilation->needed_values));
    }
    Dependencies inputs = current_inputs(run);
    FOR_EACH(Dependency, input, inputs) {
        put_text(&record, input->path);
        put_hash(&record, input->seen.hash);
    }
    put_program(run, &record);
    return hash_bytes(buffer_bytes(&record));
}

static bool read_same_files(const Inputs *a, const Inputs *b) {
    bool same = a->files.count == b->files.count;
    for (uint32_t i = 0; same && i < a->files.count; i++)
        same = text_equal(a->files.items[i]->path, b->files.items[i]->path);
    return same;
}

// Returns whether the result may be reused by other jobs with its key.
static bool compile(TaskRun *run) {
    Compilation *compilation = &run->compilation;
    Outcome *outcome = run->outcome;
    int64_t start = wall_clock();
    outcome->succeeded = compilation_run(compilation);
    outcome->module_was_known = compilation->module_was_known;
    outcome->diagnostics = compilation->diagnostics;
    outcome->inputs = current_inputs(run);
    outcome->inputs_changed_meanwhile =
        run->options.compiler && !observed_inputs_still_hold(&run->producer->observer, compilation, start);
    outcome->always_runs = compilation->inputs.is_incomplete;
    run->product = (JobOutput){compilation->output, compilation->reflection};
    return !outcome->inputs_changed_meanwhile && !outcome->always_runs &&
           (!compilation->needed_values || compilation->confirms_needed_values) &&
           (!tokens_decide(run) || read_same_files(&compilation->inputs, &compilation->preprocessed.inputs));
}

static CompileCost cost_of(const TaskRun *run) {
    const CompileOptions *options = &run->options;
    const Compilation *compilation = &run->compilation;
    uint64_t facts[] = {options->language, options->target->family, options->optimize, options->compiler != NULL,
                        tokens_decide(run)};
    uint64_t size = 1;
    FOR_EACH(InputFile *, file, compilation->inputs.files)
        size += (*file)->text.size;
    return (CompileCost){hash_for_table((Bytes){(const char *)facts, sizeof facts}),
                         tokens_decide(run) ? compilation->preprocessed.tokens.count : size};
}

static Bytes farmed_entry(TaskRun *run, Hash key) {
    Producer *producer = run->producer;
    const char *path = run->task->farm_result;
    if (!producer->farm_result || !text_equal(producer->farm_result, path)) {
        arena_reset(&producer->farmed);
        producer->farm_result = text_copy(&producer->farmed, path);
        producer->farm_entries = (Map){.arena = &producer->farmed};
        farm_result_read(path, &producer->farm_entries);
    }
    const Bytes *entry = map_get(&producer->farm_entries, bytes_of_hash(&key));
    return entry ? *entry : (Bytes){0};
}

// Each of the next three returns the job's entry, or none if other jobs must not reuse it.
static Bytes take_remote_entry(TaskRun *run, Hash key) {
    const Task *task = run->task;
    Bytes entry = {0};
    if (task->farm_result)
        entry = farmed_entry(run, key);
    else if (task->may_fetch)
        entry = fetcher_fetch(&run->producer->fetcher, run->arena, key, cost_of(run), &run->outcome->error);
    return take_entry(run, entry, task->farm_result ? WORK_FARMED : WORK_FETCHED) ? entry : (Bytes){0};
}

static Bytes compile_or_defer(TaskRun *run) {
    Outcome *outcome = run->outcome;
    if (run->task->defers) {
        outcome->work = WORK_DEFERRED;
        outcome->inputs = current_inputs(run);
        return (Bytes){0};
    }
    CompileCost cost = cost_of(run);
    bool is_shareable = compile(run);
    end_step(run, STEP_COMPILE);
    CacheEntry entry = {outcome->inputs, outcome->succeeded,
                        outcome->step_ends[STEP_COMPILE] - outcome->step_ends[STEP_LOOK_UP], outcome->diagnostics,
                        run->product};
    fetcher_note_compile(&run->producer->fetcher, cost, entry.nanoseconds);
    return is_shareable ? entry_write(run->arena, &entry) : (Bytes){0};
}

static Bytes obtain(TaskRun *run, Hash key) {
    Outcome *outcome = run->outcome;
    CacheSlot slot = cache_open(run->arena, run->producer->cache_folder, key);
    bool is_cached = take_entry(run, slot.entry, WORK_CACHED);
    Bytes entry = is_cached ? slot.entry : take_remote_entry(run, key);
    end_step(run, STEP_LOOK_UP);
    if (!entry.data)
        entry = compile_or_defer(run);
    if (entry.data && outcome->succeeded && !is_cached)
        outcome->cached_size = cache_store(&slot, entry);
    if (outcome->succeeded && outcome->work != WORK_FETCHED && run->task->returns_entry)
        outcome->entry = entry;
    cache_close(&slot);
    return entry;
}

static void produce_by_key(TaskRun *run) {
    const CompileOptions *options = &run->options;
    if (is_preprocessed_language(options->language))
        compilation_preprocess(&run->compilation, options->compiler != NULL);
    // Errors from Kiln's own preprocessor are final, and not worth a look in the cache.
    if (run->compilation.diagnostics.error_count || run->task->is_warm_up) {
        compile(run);
        return;
    }
    run->compilation.needed_values = guess_needed_values(run);
    Hash key = run->outcome->key = entry_key(run);
    end_step(run, STEP_PREPROCESS);
    if (!options->defines.count || !consulted_values(run)) {
        obtain(run, key);
        return;
    }
    RecentJobs *recent_jobs = &run->producer->recent_jobs;
    const RecentJob *recent = recent_jobs_find_key(recent_jobs, key);
    if (!take_recent(run, recent)) {
        Bytes entry = obtain(run, key);
        recent = entry.data || run->outcome->work == WORK_DEFERRED ? recent_jobs_add(recent_jobs, key, entry) : NULL;
    }
    if (recent)
        recent_jobs_note_equal(recent_jobs, run->variant, consulted_values(run), recent);
}

JobOutput produce(Producer *producer, Arena *arena, const Task *task, Outcome *outcome) {
    if (task->generation != producer->generation && !task->is_warm_up)
        start_generation(producer, task->generation);
    turn_to_source(producer, task->source);
    *outcome = (Outcome){.diagnostics.arena = arena};
    TaskRun run = {.producer = producer, .arena = arena, .task = task, .outcome = outcome};
    compile_options_from(arena, task->source, task->settings, &run.options); // the manifest has checked them
    run.variant = (Variant){arena, setup_hash(&run), run.options.defines};
    run.compilation = compilation_create(arena, &producer->session, &run.options);
    run.compilation.wants_reflection = true;
    bool may_have_equal = run.options.defines.count && !task->is_warm_up;
    if (!may_have_equal || !take_recent(&run, recent_jobs_find_equal(&producer->recent_jobs, run.variant)))
        produce_by_key(&run);
    observe_program(&producer->observer, &run.compilation, &outcome->inputs);
    return run.product;
}
