#include "cost/baseline.h"

#include "base/files.h"
#include "cost/budgets.h"
#include "pipeline/state/include_graph.h"
#include "preprocess/content.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

// GitHub takes 65,536 characters in a comment. There are five lists, and a name can take three times its length.
enum { MOST_ROWS = 25, FULL_LIST_SIZE = 6500, LONGEST_LABEL = 2000 };
enum { BASELINE_SIZE_LIMIT = 1 << 30, BASELINE_LINE_LIMIT = 4 << 20 };

static const char *member_text(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

// What a job shares with its other permutations.
static Buffer identity_without_options(Arena *arena, const json_t *job) {
    static const char *const names[] = {"shader", "source", "stage", "entry", "target"};
    Buffer record = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        put_text(&record, member_text(job, names[i]));
    return record;
}

// The order of the options does not count.
static Bytes identity_of(Arena *arena, const json_t *job) {
    Buffer record = identity_without_options(arena, job);
    char *options = json_dumps(json_object_get(job, "options"), JSON_SORT_KEYS | JSON_COMPACT);
    put_optional_text(&record, options);
    free(options);
    return buffer_bytes(&record);
}

static Bytes option_key(Arena *arena, const json_t *job, const char *name) {
    Buffer record = identity_without_options(arena, job);
    put_text(&record, name);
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

// Returns NULL, or a message.
static const char *add_job(Arena *arena, Arena *scratch, Baseline *baseline, json_t *line) {
    const char *gpu = gpu_name(scratch, member_text(line, "device"), member_text(line, "driver"));
    if (baseline->gpu && !text_equal(baseline->gpu, gpu))
        return "this line is from another GPU or driver than the first; keep a baseline for each";
    baseline->gpu = baseline->gpu ? baseline->gpu : text_copy(arena, gpu);
    BaselineJob *job = NEW(arena, BaselineJob);
    job->shader = text_copy(arena, member_text(line, "shader"));
    job->output = text_copy(arena, member_text(line, "output"));
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const json_t *value = json_object_get(line, figure_name(figure));
        bool is_known = json_is_number(value) && json_number_value(value) >= 0 && json_number_value(value) < 1e12;
        job->figures[figure] = is_known ? (int64_t)json_number_value(value) : UNREPORTED;
        job->is_measured |= is_known;
    }
    json_t *options = json_object_get(line, "options");
    for (void *at = json_object_iter(options); at; at = json_object_iter_next(options, at))
        map_entry(&baseline->options, option_key(scratch, line, json_object_iter_key(at)))->value = job;
    MapEntry *entry = map_entry(&baseline->by_identity, identity_of(scratch, line));
    job->next_alike = entry->value;
    entry->value = job;
    ARRAY_PUSH(arena, baseline->jobs, job);
    return NULL;
}

// Returns NULL, or a message.
static const char *read_line(Arena *arena, Arena *scratch, Baseline *baseline, Bytes line) {
    if (line.size > BASELINE_LINE_LIMIT)
        return text_format(scratch, "this line is longer than the limit of %d MiB", BASELINE_LINE_LIMIT >> 20);
    json_t *job = parse_line(line);
    const char *mistake = job ? add_job(arena, scratch, baseline, job)
                              : "this is not a line of a baseline; 'kiln cost --save FILE' writes one";
    json_decref(job);
    return mistake;
}

static void read_lines(Arena *arena, const char *path, const char *text, Baseline *baseline, Diagnostics *diagnostics) {
    Arena scratch = {0};
    for (KilnLocation location = {.file = path, .line = 1}; *text && !diagnostics->error_count; location.line++) {
        Bytes line = {text, strcspn(text, "\n")};
        const char *mistake = strspn(text, "\r") < line.size ? read_line(arena, &scratch, baseline, line) : NULL;
        if (mistake)
            diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "%s", mistake);
        text += line.size + (text[line.size] == '\n');
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

// It may come from `git show` through a pipe, or from PowerShell's `>` in UTF-16.
bool baseline_read(Arena *arena, const char *path, Baseline *baseline, Diagnostics *diagnostics) {
    Arena scratch = {0};
    Bytes stored;
    int error = file_or_pipe_read(&scratch, path, BASELINE_SIZE_LIMIT, &stored);
    const char *mistake = error == UV_EFBIG ? "it is larger than the limit of 1 GiB"
                          : error           ? uv_strerror(error)
                                            : NULL;
    const SourceContent *content = error ? NULL : content_create(&scratch, stored, &mistake);
    *baseline = (Baseline){.by_identity.arena = arena, .options.arena = arena};
    if (content)
        read_lines(arena, path, content->text.data, baseline, diagnostics);
    else
        diagnose(diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path}, "cannot read the baseline: %s",
                 mistake);
    arena_free(&scratch);
    return !diagnostics->error_count;
}

// A job that has a new option's default value is the one that there was before the option.
static void drop_new_defaults(const Baseline *baseline, Arena *scratch, const Job *job, json_t *own) {
    FOR_EACH(const ShaderOption, option, job->group->options)
        if (!option->is_imported && text_equal(job_option_value(job, option->name), option->values.items[0]) &&
            !map_get(&baseline->options, option_key(scratch, own, option->name)))
            json_object_del(json_object_get(own, "options"), option->name);
}

static size_t common_suffix_length(const char *a, const char *b) {
    size_t a_size = strlen(a), b_size = strlen(b), length = 0;
    while (length < MIN(a_size, b_size) && a[a_size - 1 - length] == b[b_size - 1 - length])
        length++;
    return length;
}

// The job goes through JSON too, so that names which are not UTF-8 come out alike.
BaselineJob *baseline_find(const Baseline *baseline, Arena *scratch, const Job *job) {
    JsonWriter json = {.text.arena = scratch};
    json_open_object(&json, NULL);
    json_write_job(&json, job);
    json_close_object(&json);
    json_t *own = json_loads(json.text.data, 0, NULL);
    BaselineJob *found = map_get(&baseline->by_identity, identity_of(scratch, own));
    if (!found) {
        drop_new_defaults(baseline, scratch, job, own);
        found = map_get(&baseline->by_identity, identity_of(scratch, own));
    }
    json_decref(own);
    for (BaselineJob *other = found ? found->next_alike : NULL; other; other = other->next_alike)
        if (common_suffix_length(other->output, job->output) > common_suffix_length(found->output, job->output))
            found = other;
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
static const char *as_code(Arena *arena, const char *text, bool is_in_table) {
    Buffer inside = {.arena = arena}, fence = {.arena = arena};
    buffer_append_char(&fence, '`');
    for (const char *at = text; *at; at++) {
        if (at - text >= LONGEST_LABEL && (*at & 0xC0) != 0x80) {
            buffer_append_text(&inside, "...");
            break;
        }
        buffer_append_text(&inside, is_in_table && *at == '|' ? "\\" : "");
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

static bool list_has_room(const Buffer *markdown, size_t start, uint32_t row_count) {
    return row_count < MOST_ROWS && markdown->size - start < FULL_LIST_SIZE;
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
    uint32_t row = 0;
    for (size_t start = markdown->size; row < changes.count && list_has_room(markdown, start, row); row++) {
        buffer_format(markdown, "\n| %s |", as_code(arena, costed_job_label(arena, changes.items[row].job), true));
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            write_cell(markdown, &changes.items[row], figure);
    }
    buffer_append_char(markdown, '\n');
    if (changes.count > row)
        buffer_format(markdown, "\nAnd %u more.\n", changes.count - row);
}

// A failure of the driver is among them, or the comment would not say why the command has failed.
static void write_breaches(Buffer *markdown, Arena *arena, const Plan *plan, const Costs *costs, Words jobs) {
    uint32_t count = 0, written_count = 0;
    size_t start = markdown->size;
    FOR_EACH(const uint32_t, index, jobs) {
        const Job *job = &plan->jobs.items[*index];
        const Cost *cost = costs->jobs[*index];
        Strings breaches = broken_budgets(arena, job, cost);
        if (cost->status == COST_FAILED)
            ARRAY_PUSH(arena, breaches, cost->reason);
        count += breaches.count > 0;
        if (breaches.count && list_has_room(markdown, start, written_count))
            buffer_format(markdown, "%s- %s: %s\n", written_count++ ? "" : "\n#### Over budget, or failed\n\n",
                          as_code(arena, costed_job_label(arena, job), false), strings_join(arena, breaches, "; "));
    }
    if (count > written_count)
        buffer_format(markdown, "\nAnd %u more.\n", count - written_count);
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
        as_code(&arena, gpu_name(&arena, costs->device, costs->driver), false));
    if (baseline_mismatch(&arena, baseline, costs))
        buffer_format(markdown, "\n**The baseline is from %s, so the differences may be the driver's.**\n",
                      as_code(&arena, baseline->gpu, false));
    write_breaches(markdown, &arena, plan, costs, jobs);
    for (ChangeKind kind = 0; kind < CHANGE_NONE; kind++) {
        if (kind < CHANGE_NEW && changes[kind].count)
            qsort(changes[kind].items, changes[kind].count, sizeof(CostChange), compare_changes);
        write_changes(markdown, &arena, titles[kind], changes[kind]);
    }
    arena_free(&arena);
    arena_free(&scratch);
}
