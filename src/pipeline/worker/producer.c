#include "pipeline/worker/producer.h"

#include "compile/debug_levels.h"
#include "compile/dxil_jobs.h"
#include "compile/external/dxc_jobs.h"
#include "compile/external/external.h"
#include "compile/llvm_jobs.h"
#include "compile/own_targets.h"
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
    bool shares_through_dxc;
} TaskRun;

static JobOutput produce_job(Producer *producer, Arena *arena, const Task *task, const CompileOptions *options,
                             Outcome *outcome);

void producer_start(Producer *producer, const WorkerSetup *setup) {
    Hash identity = program_identity();
    *producer = (Producer){.cache_folder = setup->cache_folder,
                           .identity = identity,
                           .identity_with_llvm = identity_with_llvm(identity),
                           .fetcher = fetcher_create(&setup->shared)};
    session_start(&producer->session, observer_reader(&producer->observer));
    producer->session.dxc.may_load = true;
    FOR_EACH(const Dependency, file, setup->known_files)
        observer_expect_program(&producer->observer, *file);
}

void producer_end(Producer *producer) {
    session_end(&producer->session);
    arena_free(&producer->observer.arena);
    arena_free(&producer->observer.lasting);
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
    if (!recent_jobs_set_source(&producer->recent_jobs, source))
        return;
    producer->has_misguessed = false;
    if (producer->observer.arena.size > MOST_OBSERVED_BYTES)
        forget_files(producer);
}

static bool is_for_glslang(const CompileOptions *options) {
    return options->language == KILN_LANGUAGE_GLSL && !runs_other_programs(options);
}

// Covers Kiln, the source's path, and every setting but the macros. glslang and DXC may refuse a value that nothing
// uses, unless it is plain, so the others count too.
static Hash setup_hash(TaskRun *run) {
    Buffer record = {.arena = run->arena};
    bool uses_llvm = run->options.language == KILN_LANGUAGE_LLVM || is_llvm_text(&run->options);
    put_hash(&record, uses_llvm ? run->producer->identity_with_llvm : run->producer->identity);
    put_text(&record, run->options.source);
    FOR_EACH(Setting, setting, run->options.settings) {
        if (!text_equal(setting->option->key, "define")) {
            put_text(&record, setting->option->key);
            put_text(&record, setting->value);
        }
    }
    FOR_EACH(const char *, define, run->options.defines)
        if (!is_own_hlsl(&run->options) && !is_plain_define(*define))
            put_text(&record, *define);
    return hash_bytes(buffer_bytes(&record));
}

static void end_step(TaskRun *run, JobStep step) {
    run->outcome->step_ends[step] = uv_hrtime();
}

// What keys and entries have for an input. Line ends count only where they can reach the output.
static Hash shared_hash(const TaskRun *run, Observation seen) {
    const CompileOptions *options = &run->options;
    bool ignores_line_ends =
        is_preprocessed_language(options->language) && !runs_other_programs(options) && !embeds_source(options);
    return ignores_line_ends ? hash_with_lf(&run->producer->observer, seen) : seen.hash;
}

static Dependencies shared_inputs(const TaskRun *run, Dependencies inputs) {
    Dependencies shared = {0};
    FOR_EACH(const Dependency, input, inputs)
        ARRAY_PUSH(run->arena, shared, (Dependency){input->path, {.hash = shared_hash(run, input->seen)}});
    return shared;
}

static bool take_entry(TaskRun *run, Bytes bytes, Work work) {
    CacheEntry entry;
    if (!bytes.size || !entry_read(run->arena, bytes, &entry))
        return false;
    FOR_EACH(Dependency, input, entry.inputs) {
        Observation seen = observe(&run->producer->observer, input->path);
        if (!hash_equal(shared_hash(run, seen), input->seen.hash))
            return false;
        input->seen = seen;
    }
    Outcome *outcome = run->outcome;
    outcome->work = work;
    outcome->succeeded = entry.succeeded;
    outcome->inputs = entry.inputs;
    outcome->diagnostics = entry.diagnostics;
    outcome->compiles = entry.compiles;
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
    return is_own_hlsl(&run->options) && !runs_other_programs(&run->options) && !records_command(&run->options) &&
           run->compilation.preprocessed.succeeded;
}

// For glslang and DXC, Kiln's preprocessor only guesses which values matter. A result is kept once they have confirmed
// that.
static const bool *guess_needed_values(const TaskRun *run) {
    const Preprocessed *scanned = &run->compilation.preprocessed;
    Strings defines = run->options.defines;
    bool can_confirm = is_for_glslang(&run->options) || (run->shares_through_dxc && !run->producer->has_misguessed);
    if (!can_confirm || !scanned->succeeded || scanned->uncertain)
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
    if (!runs_other_programs(&run->options))
        return;
    Strings places = external_script_places(run->arena, &run->options);
    FOR_EACH(const char *, place, places)
        put_text(record, *place);
}

static Hash entry_key(TaskRun *run, bool is_by_tokens) {
    const Compilation *compilation = &run->compilation;
    Buffer record = {.arena = run->arena};
    if (is_by_tokens) {
        put_hash(&record, run->variant.setup);
        put_hash(&record, preprocessed_hash(&compilation->preprocessed));
        put_diagnostics(&record, &compilation->diagnostics);
    } else {
        put_hash(&record, variant_hash(run->variant, compilation->needed_values));
    }
    Dependencies inputs = current_inputs(run);
    FOR_EACH(Dependency, input, inputs) {
        put_text(&record, input->path);
        put_hash(&record, shared_hash(run, input->seen));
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

static bool compile_next_target(TaskRun *run);

// Returns whether the result may be reused by other jobs with its key.
static bool compile(TaskRun *run) {
    Compilation *compilation = &run->compilation;
    Outcome *outcome = run->outcome;
    int64_t start = wall_clock();
    if (run->options.next_targets.count)
        return compile_next_target(run);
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

// Each of the next five returns the job's entry, or none if other jobs must not reuse it.
static Bytes take_remote_entry(TaskRun *run, Hash key) {
    const Task *task = run->task;
    Bytes entry = {0};
    if (task->farm_result)
        entry = farmed_entry(run, key);
    else if (task->may_fetch)
        entry = fetcher_fetch(&run->producer->fetcher, run->arena, key, cost_of(run), &run->outcome->error);
    return take_entry(run, entry, task->farm_result ? WORK_FARMED : WORK_FETCHED) ? entry : (Bytes){0};
}

static Bytes compile_to_entry(TaskRun *run) {
    Outcome *outcome = run->outcome;
    CompileCost cost = cost_of(run);
    bool is_shareable = compile(run);
    end_step(run, STEP_COMPILE);
    uint64_t end = outcome->step_ends[STEP_COMPILE], nanoseconds = end - outcome->step_ends[STEP_LOOK_UP];
    if (!run->options.next_targets.count)
        ARRAY_PUSH(run->arena, outcome->compiles,
                   (TimedCompile){outcome->key.low + (is_shareable ? 0 : end), nanoseconds});
    CacheEntry entry = {shared_inputs(run, outcome->inputs),
                        outcome->succeeded,
                        nanoseconds,
                        outcome->diagnostics,
                        run->product,
                        outcome->compiles};
    fetcher_note_compile(&run->producer->fetcher, cost, entry.nanoseconds);
    return is_shareable ? entry_write(run->arena, &entry) : (Bytes){0};
}

// Kiln's tokens only point to a job that may be equal, so DXC's preprocessor is not run on jobs that all differ. The
// record under their key is that job's defines, and then its entry.
static Bytes share_through_dxc(TaskRun *run) {
    RecentJobs *recent_jobs = &run->producer->recent_jobs;
    Hash key = entry_key(run, true);
    const RecentJob *recent = recent_jobs_find_key(recent_jobs, key);
    CacheSlot slot = cache_open(run->arena, recent ? NULL : run->producer->cache_folder, key);
    RecordReader other = {.rest = recent ? recent->entry : slot.entry};
    Bytes entry = {0};
    if (other.rest.size) {
        Strings defines = text_split(run->arena, take_text(&other), "\n");
        if (dxc_sees_equal_job(&run->compilation, defines) && take_entry(run, other.rest, WORK_SHARED))
            entry = bytes_copy(run->arena, other.rest);
    }
    if (!entry.data && (entry = compile_to_entry(run)).data && run->outcome->succeeded) {
        Buffer record = {.arena = run->arena};
        put_text(&record, strings_join(run->arena, dxc_defines(&run->compilation), "\n"));
        buffer_append(&record, entry.data, entry.size);
        recent_jobs_add(recent_jobs, key, buffer_bytes(&record));
        run->outcome->cached_size += cache_store(&slot, buffer_bytes(&record));
    }
    cache_close(&slot);
    return entry;
}

static Bytes compile_or_defer(TaskRun *run) {
    if (!run->task->defers)
        return run->shares_through_dxc && run->compilation.preprocessed.succeeded ? share_through_dxc(run)
                                                                                  : compile_to_entry(run);
    run->outcome->work = WORK_DEFERRED;
    run->outcome->inputs = current_inputs(run);
    return (Bytes){0};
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
        outcome->cached_size += cache_store(&slot, entry);
    if (outcome->succeeded && outcome->work != WORK_FETCHED && run->task->returns_entry)
        outcome->entry = entry;
    cache_close(&slot);
    return entry;
}

static void produce_by_key(TaskRun *run) {
    const CompileOptions *options = &run->options;
    run->shares_through_dxc = !options->next_targets.count && can_share_dxc_job(&run->compilation);
    if (is_preprocessed_language(options->language))
        compilation_preprocess(&run->compilation, runs_other_programs(options) && !run->shares_through_dxc);
    // Errors from Kiln's own preprocessor are final, and not worth a look in the cache.
    if (run->compilation.diagnostics.error_count || run->task->is_warm_up) {
        compile(run);
        return;
    }
    run->compilation.needed_values = guess_needed_values(run);
    Hash key = run->outcome->key = entry_key(run, tokens_decide(run));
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

// The command is run once for each distinct input, whichever jobs come to it.
static bool run_last_command(TaskRun *run, Bytes input, Outcome *outcome) {
    Arena *arena = run->arena;
    Compilation job = next_target_job(&run->compilation, run->options.next_targets.count - 1, input);
    TaskRun step = {run->producer, arena, &(Task){0}, *job.options, .compilation = job, .outcome = outcome};
    Buffer record = {.arena = arena};
    put_hash(&record, run->variant.setup);
    put_hash(&record, hash_bytes(input));
    put_number(&record, job.options->stage);
    put_program(&step, &record);
    outcome->key = hash_bytes(buffer_bytes(&record));
    Bytes entry = obtain(&step, outcome->key);
    run->product.output = step.product.output;
    return entry.data;
}

// The input is the job that its target has on its own, and has that job's key, so it is compiled once for both.
static bool compile_next_target(TaskRun *run) {
    Outcome *outcome = run->outcome, input, last = {.diagnostics.arena = run->arena};
    CompileOptions options = run->options;
    options.next_targets.count--;
    options.settings = (Settings){0};
    const char *last_value = settings_find(run->options.settings, "next_target");
    FOR_EACH(const Setting, setting, run->options.settings)
        if (setting->value != last_value)
            ARRAY_PUSH(run->arena, options.settings, *setting);
    run->product = produce_job(run->producer, run->arena, &(Task){0}, &options, &input);
    bool is_shareable = input.succeeded && run_last_command(run, run->product.output, &last);
    outcome->succeeded = last.succeeded;
    outcome->work = last.work;
    outcome->inputs = input.inputs;
    outcome->diagnostics = input.diagnostics;
    outcome->compiles = input.compiles;
    append_compiles(run->arena, &outcome->compiles, last.compiles);
    FOR_EACH(const Dependency, dependency, last.inputs)
        ARRAY_PUSH(run->arena, outcome->inputs, *dependency);
    FOR_EACH(const KilnDiagnostic, diagnostic, last.diagnostics.list)
        diagnose(&outcome->diagnostics, diagnostic->severity, diagnostic->location, "%s", diagnostic->message);
    outcome->cached_size += input.cached_size + last.cached_size;
    outcome->inputs_changed_meanwhile = input.inputs_changed_meanwhile || last.inputs_changed_meanwhile;
    outcome->always_runs = input.always_runs || last.always_runs;
    return is_shareable && !outcome->inputs_changed_meanwhile && !outcome->always_runs;
}

static JobOutput produce_job(Producer *producer, Arena *arena, const Task *task, const CompileOptions *options,
                             Outcome *outcome) {
    *outcome = (Outcome){.diagnostics.arena = arena};
    TaskRun run = {.producer = producer, .arena = arena, .task = task, .options = *options, .outcome = outcome};
    run.variant = (Variant){arena, setup_hash(&run), run.options.defines};
    run.compilation = compilation_create(arena, &producer->session, &run.options);
    run.compilation.wants_reflection = true;
    bool may_have_equal = run.options.defines.count && !task->is_warm_up;
    if (!may_have_equal || !take_recent(&run, recent_jobs_find_equal(&producer->recent_jobs, run.variant)))
        produce_by_key(&run);
    const Compilation *compilation = &run.compilation;
    if (run.shares_through_dxc && outcome->work == WORK_COMPILED && compilation->needed_values &&
        !compilation->confirms_needed_values) {
        producer->has_misguessed = true;
        return produce_job(producer, arena, task, options, outcome);
    }
    return run.product;
}

JobOutput produce(Producer *producer, Arena *arena, const Task *task, Outcome *outcome) {
    if (task->generation != producer->generation && !task->is_warm_up)
        start_generation(producer, task->generation);
    turn_to_source(producer, task->source);
    CompileOptions options;
    compile_options_from(arena, task->source, task->settings, &options); // the manifest has checked them
    JobOutput product = produce_job(producer, arena, task, &options, outcome);
    // No entry lists the programs, since their places differ between machines.
    Compilation compilation = compilation_create(arena, &producer->session, &options);
    observe_program(&producer->observer, &compilation, &outcome->inputs);
    return product;
}
