#include "pipeline/producer.h"

#include "base/path.h"
#include "base/platform.h"
#include "compile/external.h"
#include "pipeline/cache.h"

enum { MOST_RECENT_BYTES = 24 << 20, MOST_OBSERVED_BYTES = 4 << 20, MOST_MASKS = 256, READINGS_TO_KEEP = 256 };

typedef ARRAY(const bool *) Masks;

// One task on its way.
typedef struct Production {
    Producer *producer;
    Arena *arena;
    CompileOptions options;
    Hash setup; // of Kiln, the source's path, and every setting but the macros
    Compilation compilation;
    Outcome *outcome;
    Product product;
} Production;

static Bytes bytes_of_hash(const Hash *hash) {
    return (Bytes){(const char *)hash, sizeof *hash};
}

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

void producer_start(Producer *producer, const char *cache_folder) {
    *producer = (Producer){.cache_folder = cache_folder,
                           .identity = identity_with_llvm(platform_program_identity()),
                           .observed.arena = &producer->lasting};
    session_start(&producer->session,
                  (SourceReader){producer, read_and_observe, list_and_observe, disk_reader().is_plain_folder});
}

void producer_end(Producer *producer) {
    session_end(&producer->session);
    arena_free(&producer->lasting);
    arena_free(&producer->recent);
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

// An entry: the inputs with their hashes, whether the job succeeded, its diagnostics, output and reflection.
static Buffer make_entry(const Production *production) {
    const Outcome *outcome = production->outcome;
    Buffer entry = {.arena = production->arena};
    put_number(&entry, outcome->inputs.count);
    FOR_EACH(Dependency, input, outcome->inputs) {
        put_text(&entry, input->path);
        put_hash(&entry, input->seen.hash);
    }
    put_number(&entry, outcome->succeeded);
    put_diagnostics(&entry, &outcome->diagnostics);
    put_bytes(&entry, production->product.output);
    put_bytes(&entry, production->product.reflection);
    return entry;
}

static bool take_entry(Production *production, RecordReader entry, Work work) {
    Outcome taken = {.work = work, .diagnostics.arena = production->arena};
    for (uint32_t count = take_count(&entry); count; count--) {
        const char *path = take_text(&entry);
        Dependency input = {path, observe(production->producer, path)};
        if (!hash_equal(input.seen.hash, take_hash(&entry)))
            return false;
        ARRAY_PUSH(production->arena, taken.inputs, input);
    }
    taken.succeeded = take_number(&entry);
    take_diagnostics(&entry, &taken.diagnostics);
    production->product.output = take_bytes(&entry);
    production->product.reflection = take_bytes(&entry);
    if (!entry.failed)
        *production->outcome = taken;
    return !entry.failed;
}

static Bytes *take_recent(Production *production, Hash key) {
    Bytes *entry = map_get(&production->producer->entries, bytes_of_hash(&key));
    return entry && take_entry(production, (RecordReader){.rest = *entry}, WORK_SHARED) ? entry : NULL;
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

static void remember_mask(Production *production, Bytes *entry) {
    Producer *producer = production->producer;
    const bool *mask = production->compilation.preprocessed.consulted;
    size_t size = production->options.defines.count * sizeof *mask;
    Hash key = macros_hash(production, mask);
    map_entry(&producer->entries, bytes_of_hash(&key))->value = entry;
    Masks *masks = family_masks(production);
    FOR_EACH(const bool *, known, *masks)
        if (memcmp(*known, mask, size) == 0)
            return;
    masks->count %= MOST_MASKS;
    ARRAY_PUSH(&producer->recent, *masks, arena_copy(&producer->recent, mask, size));
}

static Bytes *remember_entry(Producer *producer, Hash key, Bytes entry) {
    Bytes *copy = NEW(&producer->recent, Bytes);
    *copy = (Bytes){arena_copy(&producer->recent, entry.data, entry.size), entry.size};
    map_entry(&producer->entries, bytes_of_hash(&key))->value = copy;
    return copy;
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

static Dependencies current_inputs(Production *production) {
    Dependencies inputs = {0};
    const Inputs *read = &production->compilation.inputs;
    FOR_EACH(InputFile *, file, read->files)
        add_input(production, &inputs, (*file)->path);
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

// Returns the entry if it may stand for other jobs.
static Bytes take_cached_or_compile(Production *production, Hash key) {
    CacheSlot slot = cache_open(production->arena, production->producer->cache_folder, key);
    Bytes shareable = {0};
    if (!slot.entry.failed && take_entry(production, slot.entry, WORK_CACHED)) {
        shareable = slot.entry.rest;
    } else if (compile(production)) {
        Buffer entry = make_entry(production);
        size_t size = entry.size;
        if (production->outcome->succeeded)
            production->outcome->cached_size = cache_store(&slot, &entry);
        shareable = (Bytes){entry.data, size};
    }
    cache_close(&slot);
    return shareable;
}

static void produce_anew(Production *production) {
    const CompileOptions *options = &production->options;
    if (is_preprocessed_language(options->language))
        compilation_preprocess(&production->compilation, options->compiler != NULL);
    // Errors from Kiln's own preprocessor are final, and not worth a look in the cache.
    if (production->compilation.diagnostics.error_count) {
        compile(production);
        return;
    }
    Hash key = entry_key(production);
    bool may_have_relatives = options->defines.count && tokens_decide(production);
    Bytes *recent = may_have_relatives ? take_recent(production, key) : NULL;
    Bytes entry = recent ? (Bytes){0} : take_cached_or_compile(production, key);
    if (entry.data && may_have_relatives)
        recent = remember_entry(production->producer, key, entry);
    if (recent)
        remember_mask(production, recent);
}

Product produce(Producer *producer, Arena *arena, const Task *task, Outcome *outcome) {
    if (task->reading != producer->reading)
        start_reading(producer, task->reading);
    turn_to_source(producer, task->source);
    *outcome = (Outcome){0};
    Production production = {.producer = producer, .arena = arena, .outcome = outcome};
    compile_options_from(arena, task->source, task->settings, &production.options); // the manifest has checked them
    production.setup = setup_hash(&production);
    production.compilation = (Compilation){.arena = arena,
                                           .session = &producer->session,
                                           .options = &production.options,
                                           .wants_reflection = true,
                                           .diagnostics.arena = arena};
    if (!production.options.defines.count || !take_relative(&production))
        produce_anew(&production);
    Strings program = production.options.compiler ? external_program_paths(arena, &production.options) : (Strings){0};
    FOR_EACH(const char *, path, program)
        add_input(&production, &outcome->inputs, *path);
    return production.product;
}
