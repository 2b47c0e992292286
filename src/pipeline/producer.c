#include "pipeline/producer.h"

#include "base/files.h"
#include "base/path.h"
#include "base/platform.h"
#include "compile/external.h"
#include "pipeline/cache.h"
#include "pipeline/entry.h"
#include "pipeline/farm_batch.h"

enum { MOST_RECENT_BYTES = 24 << 20, MOST_OBSERVED_BYTES = 4 << 20, MOST_MASKS = 256, READINGS_TO_KEEP = 256 };

typedef ARRAY(const bool *) Masks;

// What a recent job came to.
typedef struct Recent {
    Hash key;
    Bytes entry; // `data` is NULL if the job was deferred
} Recent;

// One task on its way.
typedef struct Production {
    Producer *producer;
    Arena *arena;
    const Task *task;
    CompileOptions options;
    Hash setup; // of Kiln, the source's path, and every setting but the macros
    Compilation compilation;
    Outcome *outcome;
    Product product;
} Production;

static Observation *observation_slot(Producer *producer, const char *path) {
    MapEntry *entry = map_entry(&producer->observed, bytes_of(path));
    if (!entry->value)
        entry->value = NEW(&producer->lasting, Observation);
    return entry->value;
}

static Observation observe(Producer *producer, const char *path) {
    Observation *known = map_get(&producer->observed, bytes_of(path));
    return known ? *known : (*observation_slot(producer, path) = observe_path(path));
}

static ReadStatus read_and_observe(void *context, Arena *arena, const char *path, Bytes *content) {
    Observation *seen = observation_slot(context, path);
    *seen = (Observation){.stamp = file_stamp_before_reading(path)};
    ReadStatus status = seen->stamp == STAMP_MISSING ? READ_MISSING : disk_reader().read(NULL, arena, path, content);
    if (status == READ_DONE)
        seen->hash = hash_bytes(*content);
    return status;
}

static const char *listing_path(Arena *arena, const char *folder) {
    return path_join(arena, text_equal(folder, ".") ? "./" : folder, "");
}

// The names are observed first, so a change in between makes the job stale and not wrong.
static Strings list_and_observe(void *context, Arena *arena, const char *folder) {
    const char *path = listing_path(arena, folder);
    *observation_slot(context, path) = observe_path(path);
    return disk_reader().list(NULL, arena, folder);
}

Hash kiln_identity(void) {
    return identity_with_llvm(platform_program_identity());
}

void producer_start(Producer *producer, const WorkerSetup *setup) {
    *producer = (Producer){.cache_folder = setup->cache_folder,
                           .identity = kiln_identity(),
                           .fetcher.cache = &setup->shared,
                           .observed.arena = &producer->lasting};
    session_start(&producer->session,
                  (SourceReader){producer, read_and_observe, list_and_observe, disk_reader().is_plain_folder});
}

void producer_end(Producer *producer) {
    session_end(&producer->session);
    arena_free(&producer->lasting);
    arena_free(&producer->recent);
    arena_free(&producer->farmed);
    fetcher_end(&producer->fetcher);
}

// The session's files and their observations must be of one reading, so both are forgotten together.
static void forget_files(Producer *producer) {
    arena_reset(&producer->lasting);
    producer->observed = (Map){.arena = &producer->lasting};
    source_cache_recheck(producer->session.sources);
}

// The session keeps the tokens of every version of a file, so now and then it starts afresh.
static void start_reading(Producer *producer, uint32_t reading) {
    if (reading / READINGS_TO_KEEP != producer->reading / READINGS_TO_KEEP) {
        source_cache_destroy(producer->session.sources);
        producer->session.sources = source_cache_create(producer->session.reader);
    }
    forget_files(producer);
    producer->source = NULL;
    producer->reading = reading;
}

// The jobs of one source come in a row, and nothing is shared between sources.
static void turn_to_source(Producer *producer, const char *source) {
    source_cache_trim(producer->session.sources);
    if (producer->source && text_equal(producer->source, source) && producer->recent.size < MOST_RECENT_BYTES)
        return;
    if (producer->lasting.size > MOST_OBSERVED_BYTES)
        forget_files(producer);
    arena_reset(&producer->recent);
    producer->source = text_copy(&producer->recent, source);
    producer->families = producer->entries = (Map){.arena = &producer->recent};
}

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
    return hash_bytes(buffer_bytes(&record));
}

// Covers every macro's name, and the values of those in `mask`; NULL is none of them.
static Hash macros_hash(const Production *production, const bool *mask) {
    Buffer record = {.arena = production->arena};
    put_hash(&record, production->setup);
    for (uint32_t i = 0; i < production->options.defines.count; i++) {
        const char *define = production->options.defines.items[i];
        put_bytes(&record, mask && mask[i] ? bytes_of(define) : (Bytes){define, define_name_length(define)});
        buffer_append_char(&record, (char)(mask && mask[i]));
    }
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
        Observation seen = observe(production->producer, input->path);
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

static Recent *take_recent(Production *production, Hash key) {
    Recent *recent = map_get(&production->producer->entries, bytes_of_hash(&key));
    if (!recent ||
        !(recent->entry.data ? take_entry(production, recent->entry, WORK_SHARED) : production->task->defers))
        return NULL;
    production->outcome->key = recent->key;
    production->outcome->work = recent->entry.data ? WORK_SHARED : WORK_DEFERRED;
    return recent;
}

static Masks *family_masks(Production *production) {
    Producer *producer = production->producer;
    Hash family = macros_hash(production, NULL);
    MapEntry *entry = map_entry(&producer->families, bytes_of_hash(&family));
    if (!entry->value)
        entry->value = NEW(&producer->recent, Masks);
    return entry->value;
}

static bool take_relative(Production *production) {
    Masks *masks = family_masks(production);
    for (uint32_t i = masks->count; i-- > 0;)
        if (take_recent(production, macros_hash(production, masks->items[i])))
            return true;
    return false;
}

static void remember_mask(Production *production, Recent *recent) {
    Producer *producer = production->producer;
    const bool *mask = production->compilation.preprocessed.consulted;
    size_t size = production->options.defines.count * sizeof *mask;
    Hash key = macros_hash(production, mask);
    map_entry(&producer->entries, bytes_of_hash(&key))->value = recent;
    Masks *masks = family_masks(production);
    FOR_EACH(const bool *, known, *masks)
        if (memcmp(*known, mask, size) == 0)
            return;
    masks->count %= MOST_MASKS;
    ARRAY_PUSH(&producer->recent, *masks, arena_copy(&producer->recent, mask, size));
}

static Recent *remember_entry(Producer *producer, Hash key, Bytes entry) {
    Recent *recent = NEW(&producer->recent, Recent);
    *recent = (Recent){key, {entry.data ? arena_copy(&producer->recent, entry.data, entry.size) : NULL, entry.size}};
    map_entry(&producer->entries, bytes_of_hash(&key))->value = recent;
    return recent;
}

// Whether jobs with equal tokens give equal results. Kiln's preprocessor cannot vouch for every compiler and source.
static bool tokens_decide(const Production *production) {
    const Preprocessed *preprocessed = &production->compilation.preprocessed;
    return preprocessed->sources && preprocessed->succeeded && !preprocessed->uncertain &&
           !production->options.compiler;
}

static void add_input(Production *production, Dependencies *inputs, const char *path) {
    ARRAY_PUSH(production->arena, *inputs, (Dependency){path, observe(production->producer, path)});
}

static bool may_name_absolute_paths(const CompileOptions *options) {
    bool may = path_is_absolute(options->source);
    FOR_EACH(const char *, folder, options->include_folders)
        may |= path_is_absolute(*folder);
    FOR_EACH(const char *, flag, options->compiler_flags)
        may |= strchr(*flag, '/') != NULL;
    return may;
}

// An outside compiler may report a file of this checkout by its absolute path. Another checkout that finds the entry
// must look at its own copy.
static void add_read_file(Production *production, Dependencies *inputs, const InputFile *file) {
    bool is_reported = production->options.compiler && !file->content && path_is_absolute(file->path);
    const char *here = is_reported ? file_real_path(production->arena, ".") : NULL;
    if (here)
        add_input(production, inputs, path_relative(production->arena, here, file->path));
    if (!here || may_name_absolute_paths(&production->options))
        add_input(production, inputs, file->path);
}

static Dependencies current_inputs(Production *production) {
    Dependencies inputs = {0};
    const Inputs *read = &production->compilation.inputs;
    FOR_EACH(InputFile *, file, read->files)
        add_read_file(production, &inputs, *file);
    if (!read->files.count)
        add_input(production, &inputs, production->options.source);
    FOR_EACH(const char *, path, read->missing)
        add_input(production, &inputs, *path);
    FOR_EACH(const char *, folder, read->listed)
        add_input(production, &inputs, listing_path(production->arena, *folder));
    return inputs;
}

// The program's content counts, and where it was found does not.
static void put_program(Production *production, Buffer *record) {
    Strings paths = external_program_paths(production->arena, &production->options);
    FOR_EACH(const char *, path, paths) {
        Observation seen = observe(production->producer, *path);
        if (!hash_equal(seen.hash, (Hash){0}))
            put_hash(record, seen.hash);
    }
}

static Hash entry_key(Production *production) {
    const CompileOptions *options = &production->options;
    const Compilation *compilation = &production->compilation;
    Buffer record = {.arena = production->arena};
    put_hash(&record, options->language == KILN_LANGUAGE_GLSL ? macros_hash(production, NULL) : production->setup);
    if (tokens_decide(production)) {
        put_hash(&record, preprocessed_hash(&compilation->preprocessed, true));
        put_diagnostics(&record, &compilation->diagnostics);
    } else {
        FOR_EACH(const char *, define, options->defines)
            put_text(&record, *define);
    }
    Dependencies inputs = current_inputs(production);
    FOR_EACH(Dependency, input, inputs) {
        put_text(&record, input->path);
        put_hash(&record, input->seen.hash);
    }
    if (options->compiler)
        put_program(production, &record);
    return hash_bytes(buffer_bytes(&record));
}

static bool read_same_files(const Inputs *a, const Inputs *b) {
    bool same = a->files.count == b->files.count;
    for (uint32_t i = 0; same && i < a->files.count; i++)
        same = text_equal(a->files.items[i]->path, b->files.items[i]->path);
    return same;
}

// An outside compiler reads the files itself, at some time between Kiln's reading and now.
static bool inputs_held_still(const Dependencies *inputs, int64_t start) {
    FOR_EACH(const Dependency, input, *inputs) {
        if (file_changed_since(input->path, start))
            return false;
        if (file_stamp(input->path) != input->seen.stamp &&
            !hash_equal(observe_path(input->path).hash, input->seen.hash))
            return false;
    }
    return true;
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
    outcome->is_doubtful = production->options.compiler && !inputs_held_still(&outcome->inputs, start);
    production->product = (Product){compilation->output, compilation->reflection};
    return !outcome->is_doubtful &&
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

// Each of these three returns the entry that the job got, if that may stand for other jobs.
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
    Hash key = production->outcome->key = entry_key(production);
    end_step(production, STEP_PREPROCESS);
    bool may_have_relatives = options->defines.count && tokens_decide(production);
    Recent *recent = may_have_relatives ? take_recent(production, key) : NULL;
    Bytes entry = recent ? (Bytes){0} : obtain(production, key);
    if (!recent && may_have_relatives && (entry.data || production->outcome->work == WORK_DEFERRED))
        recent = remember_entry(production->producer, key, entry);
    if (recent)
        remember_mask(production, recent);
}

Product produce(Producer *producer, Arena *arena, const Task *task, Outcome *outcome) {
    if (task->reading != producer->reading)
        start_reading(producer, task->reading);
    turn_to_source(producer, task->source);
    *outcome = (Outcome){.diagnostics.arena = arena};
    Production production = {.producer = producer, .arena = arena, .task = task, .outcome = outcome};
    compile_options_from(arena, task->source, task->settings, &production.options); // the manifest has checked them
    production.setup = setup_hash(&production);
    production.compilation = (Compilation){.arena = arena,
                                           .session = &producer->session,
                                           .options = &production.options,
                                           .wants_reflection = true,
                                           .diagnostics.arena = arena};
    if (task->only_warms || !production.options.defines.count || !take_relative(&production))
        produce_anew(&production);
    Strings program = production.options.compiler ? external_program_paths(arena, &production.options) : (Strings){0};
    FOR_EACH(const char *, path, program)
        add_input(&production, &outcome->inputs, *path);
    return production.product;
}
