#include "cost/worker.h"

#include "base/files.h"
#include "base/identity.h"
#include "cost/vulkan/measure.h"
#include "pipeline/worker/worker.h"
#include "platform/platform.h"

typedef struct CostWorker {
    VulkanDriver driver;
    const char *gpu; // that was last asked for; "" for the machine's own, and NULL before the first question
    CostAnswer about_gpu;
} CostWorker;

void put_cost_question(Buffer *record, const CostQuestion *question) {
    put_optional_text(record, question->gpu);
    put_optional_text(record, question->cache_folder);
    put_optional_text(record, question->path);
    put_hash(record, question->module);
    put_optional_text(record, question->entry);
    put_number(record, question->stage);
    put_number(record, question->wants_disassembly);
    put_number(record, question->is_in_background);
}

static CostQuestion take_question(RecordReader *reader) {
    CostQuestion question = {.gpu = take_optional_text(reader)};
    question.cache_folder = take_optional_text(reader);
    question.path = take_optional_text(reader);
    question.module = take_hash(reader);
    question.entry = take_optional_text(reader);
    question.stage = take_number(reader);
    question.wants_disassembly = take_number(reader);
    question.is_in_background = take_number(reader);
    return question;
}

static void put_answer(Buffer *record, const CostAnswer *answer) {
    put_optional_text(record, answer->error);
    put_optional_text(record, answer->device);
    put_optional_text(record, answer->driver);
    put_hash(record, answer->identity);
    put_number(record, answer->other_gpus.count);
    FOR_EACH(const char *, name, answer->other_gpus)
        put_text(record, *name);
    put_cost(record, &answer->cost);
    put_optional_text(record, answer->disassembly);
    put_wide_number(record, answer->driver_nanoseconds);
    put_wide_number(record, answer->cached_size);
}

CostAnswer take_cost_answer(Arena *arena, RecordReader *reader, const char *failure) {
    if (failure)
        return (CostAnswer){.cost = cost_without_figures(COST_FAILED, text_copy(arena, failure))};
    reader->rest = bytes_copy(arena, reader->rest);
    CostAnswer answer = {.error = take_optional_text(reader)};
    answer.device = take_optional_text(reader);
    answer.driver = take_optional_text(reader);
    answer.identity = take_hash(reader);
    for (uint32_t count = take_count(reader); count; count--)
        ARRAY_PUSH(arena, answer.other_gpus, take_text(reader));
    answer.cost = take_cost(arena, reader);
    answer.disassembly = take_optional_text(reader);
    answer.driver_nanoseconds = take_wide_number(reader);
    answer.cached_size = take_wide_number(reader);
    return answer;
}

Hash cost_cache_key(Arena *arena, Hash identity, const CostQuestion *question) {
    Buffer record = {.arena = arena};
    put_hash(&record, identity);
    put_hash(&record, question->module);
    put_optional_text(&record, question->entry);
    put_number(&record, question->stage);
    return hash_bytes(buffer_bytes(&record));
}

bool cost_from_slot(CacheSlot *slot, Cost *cost) {
    RecordReader reader = {.rest = slot->entry};
    *cost = take_cost(slot->arena, &reader);
    return !reader.failed;
}

static void open_gpu(CostWorker *worker, const char *name) {
    VulkanDriver *driver = &worker->driver;
    const char *error = driver_open(driver, name);
    worker->gpu = text_copy(driver->arena, name ? name : "");
    worker->about_gpu =
        (CostAnswer){error, .other_gpus = driver->usable_names, .cost = cost_without_figures(COST_FAILED, error)};
    if (error)
        return;
    Hash identities[] = {program_identity(), driver_identity(driver)};
    worker->about_gpu.identity = hash_bytes(BYTES_OF(identities));
    worker->about_gpu.device = driver->gpu.properties.deviceName;
    worker->about_gpu.driver = driver_description(driver);
}

static void measure_file(CostWorker *worker, Arena *arena, const CostQuestion *question, CostAnswer *answer) {
    Measuring measuring = {.entry = question->entry,
                           .stage = question->stage,
                           .wants_disassembly = question->wants_disassembly,
                           .disassembly.arena = arena};
    if (file_read(arena, question->path, INT32_MAX, &measuring.binary) != 0 ||
        !hash_equal(hash_bytes(measuring.binary), question->module)) {
        answer->cost = cost_without_figures(COST_FAILED, "its output was replaced meanwhile");
        return;
    }
    answer->cost = measure_module(arena, &worker->driver, &measuring);
    answer->disassembly = measuring.disassembly.data;
    answer->driver_nanoseconds = measuring.driver_nanoseconds;
}

// A failure is not cached, since it may come from a lack of memory.
static CostAnswer answer_question(CostWorker *worker, Arena *arena, const CostQuestion *question) {
    if (!worker->gpu && question->is_in_background)
        uv_os_setpriority(uv_os_getpid(), UV_PRIORITY_LOW);
    if (!worker->gpu || !text_equal(worker->gpu, question->gpu ? question->gpu : ""))
        open_gpu(worker, question->gpu);
    CostAnswer answer = worker->about_gpu;
    if (answer.error || !question->path)
        return answer;
    answer.other_gpus.count = 0;
    CacheSlot slot = cache_open(arena, question->wants_disassembly ? NULL : question->cache_folder,
                                cost_cache_key(arena, answer.identity, question));
    if (!cost_from_slot(&slot, &answer.cost)) {
        measure_file(worker, arena, question, &answer);
        Buffer entry = {.arena = arena};
        put_cost(&entry, &answer.cost);
        answer.cached_size = answer.cost.status == COST_FAILED ? 0 : cache_store(&slot, buffer_bytes(&entry));
    }
    cache_close(&slot);
    return answer;
}

void cost_worker_serve(void) {
    platform_follow_parent();
    Arena arena = {0}, scratch = {0};
    CostWorker worker = {.driver.arena = &arena};
    for (bool is_connected = true; is_connected; arena_reset(&scratch)) {
        RecordReader message = message_receive(&scratch, WORKER_CHANNEL);
        if (message.failed)
            break;
        CostQuestion question = take_question(&message);
        CostAnswer answer = answer_question(&worker, &scratch, &question);
        Buffer record = {.arena = &scratch};
        put_answer(&record, &answer);
        is_connected = message_send(WORKER_CHANNEL, &record);
    }
    driver_close(&worker.driver);
    arena_free(&scratch);
    arena_free(&arena);
}
