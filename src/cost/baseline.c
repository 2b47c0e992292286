#include "cost/baseline.h"

#include "base/files.h"
#include "cost/budgets.h"
#include "pipeline/state/include_graph.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

// GitHub takes 65,536 characters in a comment.
enum { MOST_ROWS = 25, LONGEST_LABEL = 300 };
enum { BASELINE_SIZE_LIMIT = 1 << 30, BASELINE_LINE_LIMIT = 4 << 20 };

static const char *member_text(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

// The order of the options does not count either.
static Bytes identity_of(Arena *arena, const json_t *job) {
    static const char *const names[] = {"shader", "source", "stage", "entry", "target"};
    Buffer record = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        put_text(&record, member_text(job, names[i]));
    char *options = json_dumps(json_object_get(job, "options"), JSON_SORT_KEYS | JSON_COMPACT);
    put_optional_text(&record, options);
    free(options);
    return buffer_bytes(&record);
}

// NULL if it is not a line of a baseline. Statistics may be beyond Jansson's integers.
static json_t *parse_line(Bytes line) {
    if (line.size > BASELINE_LINE_LIMIT)
        return NULL;
    json_t *job = json_loadb(line.data, line.size, JSON_DECODE_INT_AS_REAL, NULL);
    if (*member_text(job, "shader") && *member_text(job, "driver") && json_object_get(job, "registers"))
        return job;
    json_decref(job);
    return NULL;
}

bool is_baseline(Bytes content) {
    const char *end = memchr(content.data, '\n', content.size);
    json_t *job = parse_line((Bytes){content.data, end ? (size_t)(end - content.data) : content.size});
    bool is_job = job;
    json_decref(job);
    return is_job;
}

static const char *gpu_name(Arena *arena, const char *device, const char *driver) {
    return text_format(arena, "%s, %s", device, driver);
}

static void add_job(Arena *arena, Baseline *baseline, const json_t *line) {
    BaselineJob *job = NEW(arena, BaselineJob);
    job->shader = text_copy(arena, member_text(line, "shader"));
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const json_t *value = json_object_get(line, figure_name(figure));
        bool is_known = json_is_number(value) && json_number_value(value) >= 0 && json_number_value(value) < 1e12;
        job->figures[figure] = is_known ? (int64_t)json_number_value(value) : UNREPORTED;
        job->is_measured |= is_known;
    }
    if (!baseline->gpu)
        baseline->gpu = gpu_name(arena, member_text(line, "device"), member_text(line, "driver"));
    map_entry(&baseline->by_identity, identity_of(arena, line))->value = job;
    ARRAY_PUSH(arena, baseline->jobs, job);
}

static void read_line(Arena *arena, Baseline *baseline, Bytes line, KilnLocation location, Diagnostics *diagnostics) {
    json_t *job = parse_line(line);
    if (job)
        add_job(arena, baseline, job);
    else if (line.size > BASELINE_LINE_LIMIT)
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "this line is longer than the limit of %d MiB",
                 BASELINE_LINE_LIMIT >> 20);
    else
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location,
                 "this is not a line of a baseline; 'kiln cost --save FILE' writes one");
    json_decref(job);
}

bool baseline_read(Arena *arena, const char *path, Baseline *baseline, Diagnostics *diagnostics) {
    Arena scratch = {0};
    Bytes rest = bytes_of("");
    int error = file_read(&scratch, path, BASELINE_SIZE_LIMIT, &rest);
    *baseline = (Baseline){.by_identity.arena = arena};
    KilnLocation location = {.file = path};
    if (error)
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "cannot read the baseline: %s",
                 error == UV_EFBIG ? "it is larger than the limit of 1 GiB" : uv_strerror(error));
    while (rest.size && !diagnostics->error_count) {
        const char *end = memchr(rest.data, '\n', rest.size);
        Bytes line = {rest.data, end ? (size_t)(end - rest.data) + 1 : rest.size};
        rest = (Bytes){rest.data + line.size, rest.size - line.size};
        location.line++;
        if (line.size > strlen("\r\n") || !strchr("\r\n", *line.data))
            read_line(arena, baseline, line, location, diagnostics);
    }
    arena_free(&scratch);
    return !diagnostics->error_count;
}

// The job goes through JSON too, so that names which are not UTF-8 come out alike.
BaselineJob *baseline_find(const Baseline *baseline, Arena *scratch, const Job *job) {
    JsonWriter json = {.text.arena = scratch};
    json_open_object(&json, NULL);
    json_write_job(&json, job);
    json_close_object(&json);
    json_t *own = json_loads(json.text.data, 0, NULL);
    BaselineJob *found = map_get(&baseline->by_identity, identity_of(scratch, own));
    json_decref(own);
    return found;
}

const char *baseline_mismatch(Arena *arena, const Baseline *baseline, const Costs *costs) {
    return !baseline->gpu || text_equal(baseline->gpu, gpu_name(arena, costs->device, costs->driver))
               ? NULL
               : text_format(arena, "the baseline is from %s, so the differences may be the driver's", baseline->gpu);
}

typedef enum ChangeKind { CHANGE_DEARER, CHANGE_CHEAPER, CHANGE_NEW, CHANGE_LOST, CHANGE_NONE } ChangeKind;

typedef struct CostChange {
    const Job *job;
    const Cost *cost;
    const int64_t *before; // NULL for a new job
    uint32_t weight;       // how early the figure that decides comes among the following
    double ratio;
} CostChange;

typedef ARRAY(CostChange) CostChanges;

// The first that differs decides whether a job is dearer.
static const Figure weightiest[FIGURE_COUNT] = {FIGURE_SPILLS,           FIGURE_SCRATCH,      FIGURE_OCCUPANCY,
                                                FIGURE_REGISTERS,        FIGURE_INSTRUCTIONS, FIGURE_SHARED_MEMORY,
                                                FIGURE_SCALAR_REGISTERS, FIGURE_CODE_SIZE};

static ChangeKind classify_change(const BaselineJob *old, CostChange *change) {
    bool was_measured = old && old->is_measured;
    if (change->cost->status != COST_MEASURED)
        return was_measured ? CHANGE_LOST : CHANGE_NONE;
    if (!was_measured)
        return CHANGE_NEW;
    change->before = old->figures;
    for (uint32_t i = 0; i < FIGURE_COUNT; i++) {
        int64_t before = old->figures[weightiest[i]], after = change->cost->figures[weightiest[i]];
        if (before == after || before == UNREPORTED || after == UNREPORTED)
            continue;
        change->weight = FIGURE_COUNT - i;
        change->ratio = (double)(MAX(before, after) + 1) / (double)(MIN(before, after) + 1);
        return is_dearer(weightiest[i], after, before) ? CHANGE_DEARER : CHANGE_CHEAPER;
    }
    return CHANGE_NONE;
}

static int compare_changes(const void *left, const void *right) {
    const CostChange *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    if (a->ratio != b->ratio)
        return a->ratio > b->ratio ? -1 : 1;
    return a->job < b->job ? -1 : 1;
}

// A code span keeps a name from being read as markup, a mention or a link. Its fence is longer than any within it.
static const char *as_code(Arena *arena, const char *text) {
    Buffer inside = {.arena = arena}, fence = {.arena = arena};
    buffer_append_char(&fence, '`');
    for (const char *at = text; *at; at++) {
        if (at - text >= LONGEST_LABEL && (*at & 0xC0) != 0x80) {
            buffer_append_text(&inside, "...");
            break;
        }
        buffer_append_text(&inside, *at == '|' ? "\\" : "");
        buffer_append_char(&inside, (unsigned char)*at < ' ' ? (char)' ' : *at);
    }
    while (strstr(buffer_text(&inside), fence.data))
        buffer_append_char(&fence, '`');
    const char *space = fence.size > 1 ? " " : "";
    return text_format(arena, "%s%s%s%s%s", fence.data, space, buffer_text(&inside), space, fence.data);
}

static void write_cell(Buffer *markdown, const CostChange *change, Figure figure) {
    int64_t after = change->cost->figures[figure], before = change->before ? change->before[figure] : UNREPORTED;
    if (after == UNREPORTED)
        buffer_append_text(markdown, " - |");
    else if (before == after || before == UNREPORTED)
        buffer_format(markdown, " %" PRId64 " |", after);
    else
        buffer_format(markdown, " %" PRId64 " → **%" PRId64 "** |", before, after);
}

static void write_changes(Buffer *markdown, Arena *arena, const char *title, CostChanges changes) {
    if (!changes.count)
        return;
    buffer_format(markdown,
                  "\n#### %s\n\n| Job | Registers | Scalar | Spills | Scratch | Shared | Occupancy | Instructions | "
                  "Code size |\n| --- |",
                  title);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        buffer_append_text(markdown, " ---: |");
    for (uint32_t i = 0; i < MIN(changes.count, (uint32_t)MOST_ROWS); i++) {
        buffer_format(markdown, "\n| %s |", as_code(arena, costed_job_label(arena, changes.items[i].job)));
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            write_cell(markdown, &changes.items[i], figure);
    }
    buffer_append_char(markdown, '\n');
    if (changes.count > MOST_ROWS)
        buffer_format(markdown, "\nAnd %u more.\n", changes.count - MOST_ROWS);
}

static void write_breaches(Buffer *markdown, Arena *arena, const Plan *plan, const Costs *costs, Words jobs) {
    uint32_t count = 0;
    FOR_EACH(const uint32_t, index, jobs) {
        const Job *job = &plan->jobs.items[*index];
        Strings breaches = broken_budgets(arena, job, costs->jobs[*index]);
        if (breaches.count && count++ < MOST_ROWS)
            buffer_format(markdown, "%s- %s: %s\n", count == 1 ? "\n#### Over budget\n\n" : "",
                          as_code(arena, costed_job_label(arena, job)), strings_join(arena, breaches, "; "));
    }
    if (count > MOST_ROWS)
        buffer_format(markdown, "\nAnd %u more.\n", count - MOST_ROWS);
}

static uint32_t count_removed(const Baseline *baseline, Strings shaders) {
    uint32_t count = 0;
    FOR_EACH(BaselineJob *, job, baseline->jobs)
        count += !(*job)->is_matched && (!shaders.count || strings_find(shaders, (*job)->shader) >= 0);
    return count;
}

void write_comparison(Buffer *markdown, const Baseline *baseline, const Plan *plan, const Costs *costs, Words jobs,
                      Strings shaders) {
    static const char *const titles[] = {"Dearer", "Cheaper", "New", "No longer measured"};
    Arena arena = {0}, scratch = {0};
    CostChanges changes[CHANGE_NONE] = {0};
    uint32_t same_count = 0, unmeasured_count = 0;
    FOR_EACH(const uint32_t, index, jobs) {
        CostChange change = {&plan->jobs.items[*index], .cost = costs->jobs[*index]};
        BaselineJob *old = baseline_find(baseline, &scratch, change.job);
        ChangeKind kind = classify_change(old, &change);
        if (old)
            old->is_matched = true;
        if (kind != CHANGE_NONE)
            ARRAY_PUSH(&arena, changes[kind], change);
        same_count += kind == CHANGE_NONE && change.cost->status == COST_MEASURED;
        unmeasured_count += change.cost->status != COST_MEASURED;
        arena_reset(&scratch);
    }
    buffer_format(
        markdown,
        "### Shader cost\n\n**%u dearer, %u cheaper**, %u unchanged, %u new, %u removed and %u not measured, on %s.\n",
        changes[CHANGE_DEARER].count, changes[CHANGE_CHEAPER].count, same_count, changes[CHANGE_NEW].count,
        count_removed(baseline, shaders), unmeasured_count,
        as_code(&arena, gpu_name(&arena, costs->device, costs->driver)));
    if (baseline_mismatch(&arena, baseline, costs))
        buffer_format(markdown, "\n**The baseline is from %s, so the differences may be the driver's.**\n",
                      as_code(&arena, baseline->gpu));
    write_breaches(markdown, &arena, plan, costs, jobs);
    for (ChangeKind kind = 0; kind < CHANGE_NONE; kind++) {
        if (kind < CHANGE_NEW && changes[kind].count)
            qsort(changes[kind].items, changes[kind].count, sizeof(CostChange), compare_changes);
        write_changes(markdown, &arena, titles[kind], changes[kind]);
    }
    arena_free(&arena);
    arena_free(&scratch);
}
