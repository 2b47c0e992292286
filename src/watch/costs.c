#include "watch/costs.h"

#include "cost/budgets.h"
#include "pipeline/schedule/pool.h"
#include "pipeline/state/include_graph.h"

#include <stdio.h>

enum { NO_JOB = UINT32_MAX, MOST_LINES_FOR_A_SAVE = 10 };

// What is known of one output path.
typedef struct CostedOutput {
    uint32_t job; // of the current plan, or NO_JOB
    Hash module;  // zero while the job is not built
    Hash asked;   // the module that a worker was last asked about
    int64_t figures[FIGURE_COUNT];
    bool has_figures, is_news, is_running;
} CostedOutput;

typedef struct OutputQueue {
    ARRAY(CostedOutput *) outputs;
    uint32_t next;
} OutputQueue;

// The pool's jobs are the numbers of these. It has no more than one for each worker, so that a save's can go first.
typedef struct CostSlot {
    CostedOutput *output; // NULL if it is free
    uint32_t number;
    Buffer question;
} CostSlot;

struct CostWatcher {
    Arena *arena, scratch;
    uv_loop_t *loop;
    CostOptions options;
    CostListener listener;
    const Workspace *workspace;
    Map outputs; // by path
    OutputQueue news, others;
    CostSlot *slots;
    Pool *pool; // NULL until there is work
    ARRAY(Pool *) pools;
    uint32_t printed_count; // since the last save
    uint64_t cached_size;
};

static const Job *job_of(const CostWatcher *watcher, const CostedOutput *output) {
    return &watcher->workspace->plan.jobs.items[output->job];
}

static void enqueue(CostWatcher *watcher, CostedOutput *output) {
    OutputQueue *queue = output->is_news ? &watcher->news : &watcher->others;
    if (queue->next == queue->outputs.count)
        queue->next = queue->outputs.count = 0;
    ARRAY_PUSH(watcher->arena, queue->outputs, output);
}

static CostedOutput *dequeue(OutputQueue *queue) {
    while (queue->next < queue->outputs.count) {
        CostedOutput *output = queue->outputs.items[queue->next++];
        if (output->job != NO_JOB && !output->is_running && !hash_equal(output->module, output->asked))
            return output;
    }
    return NULL;
}

static void announce(CostWatcher *watcher, const CostedOutput *output, const CostAnswer *answer) {
    JsonWriter json = {.text.arena = &watcher->scratch};
    json_open_object(&json, NULL);
    json_write_text(&json, "event", "cost");
    json_write_job(&json, job_of(watcher, output));
    json_write_cost(&json, answer->device, answer->driver, &answer->cost);
    json_write_earlier_figures(&json, "before", output->has_figures ? output->figures : NULL);
    json_close_object(&json);
    buffer_append_char(&json.text, '\n');
    watcher->listener.announce(watcher->listener.context, buffer_bytes(&json.text));
}

static void print_change(CostWatcher *watcher, const CostedOutput *output, const Cost *cost) {
    Arena *arena = &watcher->scratch;
    const Job *job = job_of(watcher, output);
    const char *change = cost->reason
                             ? text_format(arena, "not measured: %s", cost->reason)
                             : describe_change(arena, output->has_figures ? output->figures : NULL, cost->figures);
    Strings parts = {0};
    ARRAY_PUSH(arena, parts, *change ? change : "unchanged");
    strings_append(arena, &parts, broken_budgets(arena, job, cost));
    if (parts.count > 1 || watcher->printed_count++ < MOST_LINES_FOR_A_SAVE)
        printf("kiln: cost of %s: %s\n", job_label(arena, job), strings_join(arena, parts, "; "));
    else if (watcher->printed_count == MOST_LINES_FOR_A_SAVE + 1)
        puts("kiln: 'kiln cost' shows the other jobs");
}

static void ask(void *context, Buffer *message, uint32_t slot) {
    const Buffer *question = &((CostWatcher *)context)->slots[slot].question;
    buffer_append(message, question->data, question->size);
}

// If the job was built again meanwhile, the figures only serve as the earlier ones.
static void take_answer(void *context, uint32_t slot, RecordReader *message, const char *failure) {
    CostWatcher *watcher = context;
    CostedOutput *output = watcher->slots[slot].output;
    CostAnswer answer = take_cost_answer(&watcher->scratch, message, failure);
    bool is_current = hash_equal(output->module, output->asked);
    watcher->slots[slot].output = NULL;
    watcher->cached_size += answer.cached_size;
    output->is_running = false;
    if (!is_current) {
        output->asked = (Hash){0};
        enqueue(watcher, output);
    } else if (output->is_news && output->job != NO_JOB) {
        announce(watcher, output, &answer);
        if (watcher->listener.prints_text)
            print_change(watcher, output, &answer.cost);
    }
    if (answer.cost.status == COST_MEASURED && (is_current || !output->has_figures)) {
        memcpy(output->figures, answer.cost.figures, sizeof output->figures);
        output->has_figures = true;
    }
    arena_reset(&watcher->scratch);
}

static void start(CostWatcher *watcher, CostSlot *slot, CostedOutput *output) {
    static const PoolService service = {COST_WORKER_COMMAND, "the driver", true, ask, take_answer, false};
    CostQuestion question = cost_question(job_of(watcher, output), output->module, watcher->options);
    question.is_in_background = true;
    slot->output = output;
    slot->question.size = 0;
    put_cost_question(&slot->question, &question);
    output->asked = output->module;
    output->is_running = true;
    if (!watcher->pool) {
        watcher->pool =
            pool_create(watcher->arena, watcher->loop, text_copy(watcher->arena, watcher->workspace->program),
                        watcher->options.resources, (PoolClient){watcher, .service = &service});
        ARRAY_PUSH(watcher->arena, watcher->pools, watcher->pool);
    }
    if (!pool_waiting_count(watcher->pool))
        pool_drop_waiting(watcher->pool); // or the queue would keep every span that it has had
    pool_add(watcher->pool, NO_SETUP, (JobSpan){&slot->number, 1});
}

void cost_watcher_advance(CostWatcher *watcher) {
    bool has_started = false;
    for (uint32_t i = 0; i < watcher->options.resources.worker_count; i++) {
        CostedOutput *output;
        if (watcher->slots[i].output || !((output = dequeue(&watcher->news)) || (output = dequeue(&watcher->others))))
            continue;
        start(watcher, &watcher->slots[i], output);
        has_started = true;
    }
    if (has_started)
        pool_dispatch(watcher->pool);
}

void cost_watcher_note_module(CostWatcher *watcher, uint32_t job, Hash module, bool is_news) {
    CostedOutput *output = map_get(&watcher->outputs, bytes_of(watcher->workspace->plan.jobs.items[job].output));
    if (!output || output->job != job || hash_equal(output->module, module))
        return;
    output->module = module;
    output->is_news = is_news;
    watcher->printed_count = 0;
    enqueue(watcher, output);
}

void cost_watcher_set_plan(CostWatcher *watcher, const Workspace *workspace) {
    bool is_first = !watcher->workspace;
    watcher->workspace = workspace;
    for (uint32_t i = 0; i < watcher->outputs.capacity; i++)
        if (watcher->outputs.entries[i].key)
            ((CostedOutput *)watcher->outputs.entries[i].value)->job = NO_JOB;
    for (uint32_t index = 0; index < workspace->plan.jobs.count; index++) {
        const Job *job = &workspace->plan.jobs.items[index];
        if (job->group->target->family != TARGET_VULKAN)
            continue;
        MapEntry *entry = map_entry(&watcher->outputs, bytes_of(job->output));
        entry->value = entry->value ? entry->value : NEW(watcher->arena, CostedOutput);
        ((CostedOutput *)entry->value)->job = index;
        if (workspace_judge(workspace, index).staleness == FRESH)
            cost_watcher_note_module(watcher, index, workspace_record(workspace, index)->written_output, !is_first);
    }
}

CostWatcher *cost_watcher_create(Arena *arena, uv_loop_t *loop, CostOptions options, CostListener listener) {
    CostWatcher *watcher = NEW(arena, CostWatcher);
    options.resources.worker_count = MAX(options.resources.worker_count / 2, 1u);
    *watcher = (CostWatcher){arena,
                             .loop = loop,
                             .options = options,
                             .listener = listener,
                             .outputs.arena = arena,
                             .slots = NEW_ARRAY(arena, CostSlot, options.resources.worker_count)};
    for (uint32_t i = 0; i < options.resources.worker_count; i++)
        watcher->slots[i] = (CostSlot){.number = i, .question.arena = arena};
    return watcher;
}

void cost_watcher_stop(CostWatcher *watcher) {
    if (watcher->pool)
        pool_stop(watcher->pool);
    watcher->pool = NULL;
    for (CostSlot *slot = watcher->slots; slot < watcher->slots + watcher->options.resources.worker_count; slot++) {
        if (!slot->output)
            continue;
        slot->output->is_running = false;
        slot->output->asked = (Hash){0};
        enqueue(watcher, slot->output);
        slot->output = NULL;
    }
}

void cost_watcher_destroy(CostWatcher *watcher) {
    FOR_EACH(Pool *, pool, watcher->pools)
        pool_destroy(*pool);
    cache_account(&watcher->scratch, &watcher->options.resources.cache, watcher->cached_size);
    arena_free(&watcher->scratch);
}
