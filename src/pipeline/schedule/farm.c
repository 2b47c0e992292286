#include "pipeline/schedule/farm.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "pipeline/worker/farm_batch.h"
#include "platform/platform.h"

#include <signal.h>
#include <stdlib.h>

// A launch costs as much as a few jobs, and a batch that is lost must not cost many.
enum { SHORTEST_BATCH = 4, LONGEST_BATCH = 250, BATCHES_FOR_A_SLOT = 2, MOST_TRIES = 2 };
enum { TICK_MILLISECONDS = 100, LONGEST_LOG = 1 << 20 };

// Jobs with one key, of which only one is sent.
typedef struct FarmCompile {
    Hash key;
    Words jobs;
    Strings inputs;
} FarmCompile;

typedef struct FarmBatch {
    Farm *farm;
    FarmCompile **compiles;
    uint32_t compile_count, try_count, slot;
    const char *stem; // of its files' paths, from the manifest's folder
    uv_process_t *process;
    uint64_t started_at, tick_count;
} FarmBatch;

struct Farm {
    Workspace *workspace;
    Arena *arena;
    uv_loop_t *loop;
    Trace *trace;
    FarmClient client;
    Map keys; // to the Order
    ARRAY(FarmCompile *) compiles;
    ARRAY(FarmBatch) batches;
    ARRAY(FarmBatch *) slots; // the running batches; NULL where a slot is free
    uint32_t next_batch, delivered_count, failed_count;
    uv_timer_t ticker;
    bool is_abandoned, is_stopped;
    const char *error; // the first
};

Farm *farm_create(Workspace *workspace, uv_loop_t *loop, Trace *trace, FarmClient client) {
    Arena *arena = workspace->arena;
    Farm *farm = NEW(arena, Farm);
    *farm = (Farm){workspace, arena, loop, trace, client, .keys.arena = arena, .ticker.data = farm};
    uv_timer_init(loop, &farm->ticker);
    return farm;
}

// An absolute path, such as a compiler's, is expected on each machine. The list has a path a line.
static bool is_declared(const Dependency *input) {
    return !hash_equal(input->seen.hash, (Hash){0}) && !path_is_absolute(input->path) &&
           !text_ends_with(input->path, "/") && !strpbrk(input->path, "\r\n");
}

void farm_add(Farm *farm, uint32_t job, const Outcome *outcome) {
    MapEntry *entry = map_entry(&farm->keys, bytes_of_hash(&outcome->key));
    if (!entry->value) {
        FarmCompile compile = {.key = outcome->key};
        FOR_EACH(const Dependency, input, outcome->inputs)
            if (is_declared(input))
                ARRAY_PUSH(farm->arena, compile.inputs, text_copy(farm->arena, input->path));
        entry->value = arena_copy(farm->arena, &compile, sizeof compile);
        ARRAY_PUSH(farm->arena, farm->compiles, entry->value);
    }
    ARRAY_PUSH(farm->arena, ((FarmCompile *)entry->value)->jobs, job);
}

static const char *file_of(const FarmBatch *batch, const char *extension) {
    return text_format(batch->farm->arena, "%s.%s", batch->stem, extension);
}

static void declare_input(Buffer *list, Map *declared, const char *path) {
    MapEntry *entry = map_entry(declared, bytes_of(path));
    if (!entry->value)
        buffer_format(list, "%s\n", path);
    entry->value = list;
}

static int write_batch(const FarmBatch *batch) {
    const Workspace *workspace = batch->farm->workspace;
    Arena arena = {0};
    Buffer tasks = farm_batch_start(&arena, workspace->state.identity), list = {.arena = &arena};
    Map declared = {.arena = &arena};
    declare_input(&list, &declared, file_of(batch, "batch"));
    for (FarmCompile **compile = batch->compiles; compile < batch->compiles + batch->compile_count; compile++) {
        Task task = task_of(&arena, &workspace->plan.jobs.items[(*compile)->jobs.items[0]]);
        task_send(&tasks, &task);
        FOR_EACH(const char *, path, (*compile)->inputs)
            declare_input(&list, &declared, *path);
    }
    int error = file_write(file_of(batch, "batch"), record_seal(&tasks));
    error = error ? error : file_write(file_of(batch, "inputs"), buffer_bytes(&list));
    arena_free(&arena);
    return error;
}

static const char *fill_in(const FarmBatch *batch, const char *word) {
    Buffer filled = {.arena = batch->farm->arena};
    while (*word) {
        bool is_inputs = text_starts_with(word, "{inputs}"), is_output = text_starts_with(word, "{output}");
        if (is_inputs || is_output)
            buffer_append_text(&filled, file_of(batch, is_inputs ? "inputs" : "result"));
        else
            buffer_append_char(&filled, *word);
        word += is_inputs || is_output ? strlen("{inputs}") : 1;
    }
    return buffer_text(&filled);
}

// A bare name leaves each node free to keep Kiln where it likes.
static const char *program_for_nodes(const Farm *farm) {
    const char *own = farm->workspace->program, *found = find_program(farm->arena, "kiln", &(Strings){0});
    return found && file_stamp(found) == file_stamp(own) ? "kiln" : own;
}

// `kiln tether` ends the launcher if this process is killed.
static Strings command_of(const FarmBatch *batch) {
    const Farm *farm = batch->farm;
    Arena *arena = farm->arena;
    const char *start[] = {"kiln", "tether", text_format(arena, "%d", (int)uv_os_getpid()), file_of(batch, "log")};
    const char *end[] = {program_for_nodes(farm), "batch", file_of(batch, "batch"), file_of(batch, "result"), NULL};
    Strings words = {0};
    strings_append(arena, &words, (Strings){start, COUNT_OF(start), 0});
    FOR_EACH(const char *, word, farm->workspace->project.launcher)
        ARRAY_PUSH(arena, words, fill_in(batch, *word));
    strings_append(arena, &words, (Strings){end, COUNT_OF(end), 0});
    return words;
}

static void note_error(FarmBatch *batch, const char *error) {
    Farm *farm = batch->farm;
    farm->failed_count += batch->try_count <= 1;
    farm->error = farm->error ? farm->error : error;
}

static void return_jobs(const FarmBatch *batch, const char *result) {
    Farm *farm = batch->farm;
    Words jobs = {0};
    for (FarmCompile **compile = batch->compiles; compile < batch->compiles + batch->compile_count; compile++)
        FOR_EACH(uint32_t, job, (*compile)->jobs)
            ARRAY_PUSH(farm->arena, jobs, *job);
    if (jobs.count)
        qsort(jobs.items, jobs.count, sizeof *jobs.items, compare_words);
    farm->client.take_back(farm->client.context, jobs, result);
}

static bool is_overdue(const FarmBatch *batch) {
    return batch->tick_count * TICK_MILLISECONDS >= batch->farm->workspace->project.launcher_timeout * UINT64_C(1000);
}

static const char *explain_failure(const FarmBatch *batch, int64_t status) {
    Arena *arena = batch->farm->arena;
    if (is_overdue(batch))
        return text_format(arena, "it gave no result within the 'launcher_timeout' of %u s",
                           batch->farm->workspace->project.launcher_timeout);
    Bytes log = bytes_of("");
    file_read(arena, file_of(batch, "log"), LONGEST_LOG, &log);
    Strings lines = text_split(arena, log.data, "\r\n");
    if (lines.count)
        return text_format(arena, "it said \"%.300s\"", lines.items[0]);
    return status ? text_format(arena, "it ended with status %d", (int)status)
                  : text_format(arena, "it ended without bringing back '%s'", file_of(batch, "result"));
}

// Returns whether there is a whole result, whatever the launcher's status.
static bool inspect_result(FarmBatch *batch) {
    Arena arena = {0};
    Map entries = {.arena = &arena};
    bool is_whole = farm_result_read(file_of(batch, "result"), &entries), has_every_key = true;
    for (uint32_t i = 0; i < batch->compile_count; i++)
        has_every_key &= map_get(&entries, bytes_of_hash(&batch->compiles[i]->key)) != NULL;
    if (is_whole && !has_every_key)
        note_error(batch, "a node saw other files than this machine has");
    arena_free(&arena);
    return is_whole;
}

static void launch(FarmBatch *batch, uint32_t slot);
static void fill_slots(Farm *farm);

static void on_process_exit(uv_process_t *process, int64_t status, int signal_number) {
    FarmBatch *batch = process->data;
    Farm *farm = batch->farm;
    platform_kill_group(process->pid);
    uv_close((uv_handle_t *)process, NULL);
    farm->slots.items[batch->slot] = NULL;
    trace_farm_batch(farm->trace, batch->slot, text_format(farm->arena, "%u compiles", batch->compile_count),
                     batch->started_at);
    if (farm->is_stopped)
        return;
    if (inspect_result(batch)) {
        farm->delivered_count++;
        return_jobs(batch, file_of(batch, "result"));
    } else {
        note_error(batch, explain_failure(batch, signal_number ? 128 + signal_number : status));
        farm->is_abandoned |= is_overdue(batch) || (batch->try_count == MOST_TRIES && !farm->delivered_count);
        launch(batch, batch->slot);
    }
    fill_slots(farm);
}

static int spawn(FarmBatch *batch) {
    Farm *farm = batch->farm;
    uv_process_options_t options = {
        .exit_cb = on_process_exit, .file = farm->workspace->program, .args = (char **)command_of(batch).items};
    file_remove(file_of(batch, "log"));
    batch->process = NEW(farm->arena, uv_process_t);
    batch->process->data = batch;
    batch->started_at = uv_hrtime();
    batch->tick_count = 0;
    int error = uv_spawn(farm->loop, batch->process, &options);
    if (error)
        uv_close((uv_handle_t *)batch->process, NULL);
    return error;
}

// If the batch cannot be launched, or has been tried too often, its jobs go back to the workers.
static void launch(FarmBatch *batch, uint32_t slot) {
    Farm *farm = batch->farm;
    if (farm->is_abandoned || batch->try_count++ == MOST_TRIES) {
        return_jobs(batch, NULL);
        return;
    }
    int error = write_batch(batch);
    if (error || (error = spawn(batch)) != 0) {
        note_error(batch,
                   text_format(farm->arena, "cannot start '%s': %s", file_of(batch, "batch"), uv_strerror(error)));
        return_jobs(batch, NULL);
        return;
    }
    farm->slots.items[batch->slot = slot] = batch;
}

static void fill_slots(Farm *farm) {
    for (uint32_t slot = 0; slot < farm->slots.count; slot++)
        while (!farm->slots.items[slot] && farm->next_batch < farm->batches.count && !farm->is_stopped)
            launch(&farm->batches.items[farm->next_batch++], slot);
}

// Ticks are counted, since the clock also runs while the user has the build suspended.
static void on_tick(uv_timer_t *ticker) {
    Farm *farm = ticker->data;
    FOR_EACH(FarmBatch *, running, farm->slots) {
        if (*running && !is_overdue(*running) && ++(*running)->tick_count && is_overdue(*running))
            uv_process_kill((*running)->process, SIGTERM);
    }
    fill_slots(farm);
}

static int compare_compiles(const void *a, const void *b) {
    return compare_words((*(FarmCompile *const *)a)->jobs.items, (*(FarmCompile *const *)b)->jobs.items);
}

static const char *folder_from_here(const Farm *farm) {
    Arena *arena = farm->arena;
    const char *output = farm->workspace->project.output;
    const char *here = file_real_path(arena, "."),
               *real = path_is_absolute(output) ? file_real_path(arena, output) : NULL;
    return path_join(arena, here && real ? path_relative(arena, here, real) : output, FARM_FOLDER);
}

void farm_start(Farm *farm) {
    uint32_t count = farm->compiles.count, slot_count = MIN(farm->workspace->project.launcher_jobs, count);
    if (!slot_count)
        return;
    folder_remove_with_files(in_output(farm->workspace, FARM_FOLDER));
    qsort(farm->compiles.items, count, sizeof *farm->compiles.items, compare_compiles);
    uint32_t size = (count - 1) / (slot_count * BATCHES_FOR_A_SLOT) + 1;
    size = MIN(MAX(size, (uint32_t)SHORTEST_BATCH), (uint32_t)LONGEST_BATCH);
    const char *folder = folder_from_here(farm);
    for (uint32_t first = 0; first < count; first += size)
        ARRAY_PUSH(farm->arena, farm->batches,
                   (FarmBatch){farm, farm->compiles.items + first, MIN(size, count - first),
                               .stem = text_format(farm->arena, "%s/%u", folder, first / size)});
    while (farm->slots.count < slot_count)
        ARRAY_PUSH(farm->arena, farm->slots, NULL);
    uv_timer_start(&farm->ticker, on_tick, 0, TICK_MILLISECONDS);
}

void farm_stop(Farm *farm) {
    if (farm->is_stopped)
        return;
    farm->is_stopped = true;
    uv_close((uv_handle_t *)&farm->ticker, NULL);
    FOR_EACH(FarmBatch *, running, farm->slots)
        if (*running)
            uv_process_kill((*running)->process, SIGTERM);
}

void farm_finish(Farm *farm) {
    if (farm->error)
        diagnose(farm->workspace->diagnostics, KILN_SEVERITY_WARNING, (KilnLocation){0},
                 "the launcher '%s' failed on %u of %u batches, whose jobs were sent again or compiled here: %s",
                 farm->workspace->project.launcher.items[0], farm->failed_count, farm->batches.count, farm->error);
    folder_remove_with_files(in_output(farm->workspace, FARM_FOLDER));
}
