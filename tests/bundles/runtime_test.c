// The runtime library, on the stored bundle of format 1. Usage: runtime_test BUNDLE
#include "runtime/internal.h"
#include "unit/check.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

enum { JOB_COUNT = 22, LARGEST_FAIR_ALLOCATION = 4 << 20, FILE_ROOM = 1 << 16 };

typedef struct Fixture {
    uint8_t bytes[FILE_ROOM];
    size_t size;
    KilnBundle *bundle;
    const KilnModule *modules[JOB_COUNT];
} Fixture;

typedef struct Budget {
    int allocations_left, live;
    size_t largest;
} Budget;

static void *allocate(void *user, size_t size) {
    Budget *budget = user;
    budget->largest = size > budget->largest ? size : budget->largest;
    if (budget->allocations_left-- == 0 || size > LARGEST_FAIR_ALLOCATION)
        return NULL;
    budget->live++;
    return malloc(size);
}

static void release(void *user, void *memory) {
    ((Budget *)user)->live--;
    free(memory);
}

static KilnQuery sprite(KilnStage stage, const KilnOptionValue *options, size_t count) {
    return (KilnQuery){
        .shader = "sprite", .stage = stage, .target = "vulkan1.2", .options = options, .option_count = count};
}

static KilnJobId find(const KilnBundle *bundle, KilnQuery query) {
    return kiln_bundle_find(bundle, &query, NULL);
}

static bool fails(const KilnBundle *bundle, KilnQuery query, KilnErrorCode code, const char *text) {
    KilnError error = {0};
    const KilnModule *module = kiln_bundle_load(bundle, kiln_bundle_find(bundle, &query, &error), &error);
    return !module && error.code == code && strstr(error.message, text);
}

static void test_look_ups(const KilnBundle *bundle) {
    const KilnOptionValue both[] = {{"A2", "high"}, {"A", "1"}}, defaults[] = {{"A", "0"}, {"A2", "low"}};
    KilnJobId job = find(bundle, sprite(KILN_STAGE_FRAGMENT, both, 2));
    KilnJobInfo info = kiln_bundle_job(bundle, job);
    CHECK(info.stage == KILN_STAGE_FRAGMENT && strcmp(info.entry, "ps_main") == 0 && info.option_count == 2);
    CHECK(strcmp(kiln_bundle_job_value(bundle, job, 0), "1") == 0);
    CHECK(strcmp(kiln_bundle_job_value(bundle, job, 1), "high") == 0);
    CHECK(!kiln_bundle_job_value(bundle, job, 2) && !kiln_bundle_job(bundle, JOB_COUNT).shader);
    char list[64];
    CHECK(kiln_bundle_found_list(bundle, list, sizeof list) == 21 && strcmp(list, "[sprite]\nA=1 A2=high\n") == 0);
    CHECK(kiln_bundle_found_list(bundle, list, 4) == 21 && strcmp(list, "[sp") == 0);
    CHECK(find(bundle, sprite(KILN_STAGE_FRAGMENT, NULL, 0)) == find(bundle, sprite(KILN_STAGE_FRAGMENT, defaults, 2)));
    KilnJobId narrow = find(bundle, (KilnQuery){.shader = "post", .source = "fill.comp"});
    CHECK(strcmp(kiln_bundle_job(bundle, narrow).source, "fill.comp") == 0);
    CHECK(find(bundle, (KilnQuery){.shader = "post", .source = "wide/fill.comp"}) == narrow + 1);
}

static void test_failed_look_ups(const KilnBundle *bundle) {
    const KilnOptionValue excluded[] = {{"A", "2"}, {"A2", "high"}, {"A", "1"}}, wrong[] = {{"A", "7"}, {"B", "0"}};
    CHECK(fails(bundle, (KilnQuery){.shader = "sprit"}, KILN_ERROR_NOT_FOUND, "has 'post', 'sprite'"));
    CHECK(fails(bundle, (KilnQuery){.shader = "post"}, KILN_ERROR_AMBIGUOUS, "wide/fill.comp (compute"));
    CHECK(fails(bundle, (KilnQuery){.shader = "post", .source = "ide/fill.comp"}, KILN_ERROR_NOT_FOUND, "it has fill"));
    CHECK(fails(bundle, sprite(KILN_STAGE_MESH, NULL, 0), KILN_ERROR_NOT_FOUND, "(vertex vs_main, vulkan1.1)"));
    CHECK(fails(bundle, sprite(KILN_STAGE_VERTEX, excluded, 2), KILN_ERROR_NOT_FOUND, "not built with A=2 A2=high"));
    CHECK(fails(bundle, sprite(KILN_STAGE_VERTEX, excluded, 3), KILN_ERROR_AMBIGUOUS, "option A twice"));
    CHECK(fails(bundle, sprite(KILN_STAGE_VERTEX, wrong, 1), KILN_ERROR_NOT_FOUND, "it has '0', '1', '2'"));
    CHECK(fails(bundle, sprite(KILN_STAGE_VERTEX, wrong + 1, 1), KILN_ERROR_NOT_FOUND, "it has A, A2"));
}

static void test_reflection(const KilnBundle *bundle) {
    const KilnReflection *vertex = kiln_bundle_reflect(bundle, find(bundle, sprite(KILN_STAGE_VERTEX, NULL, 0)), NULL);
    CHECK(vertex->input_count == 2 && vertex->inputs[1].location == 1);
    CHECK(vertex->inputs[0].format == 106 && vertex->inputs[1].format == 101); // R32G32B32_SFLOAT, R32G32_UINT
    const KilnResource *frame = &vertex->resources[0];
    CHECK(frame->kind == KILN_DESCRIPTOR_UNIFORM_BUFFER && frame->set == 1 && frame->size == 80);
    CHECK(frame->type.members[0].type.rows == 3 && frame->type.members[1].offset == 48);
    CHECK(frame->type.members[1].type.dimensions[0].stride == 16 && frame->register_class == 'b');
    const KilnReflection *pixel = kiln_bundle_reflect(bundle, find(bundle, sprite(KILN_STAGE_FRAGMENT, NULL, 0)), NULL);
    const KilnResource *pictures = &pixel->resources[0];
    CHECK(pictures->binding == 2 && pictures->count == 3 && pictures->image_shape == KILN_IMAGE_2D);
    const KilnReflection *fill =
        kiln_bundle_reflect(bundle, find(bundle, (KilnQuery){.shader = "post", .source = "wide/fill.comp"}), NULL);
    CHECK(fill->workgroup_size[0] == 64 && fill->push_constants[0].offset == 16 && fill->push_constants[0].size == 20);
    CHECK(fill->constants[0].id == 5 && strcmp(fill->constants[0].default_value, "-3") == 0);
    CHECK(fill->resources[0].flags == (KILN_FLAG_USED | KILN_FLAG_WRITE));
    kiln_bundle_free(bundle, vertex);
    kiln_bundle_free(bundle, pixel);
    kiln_bundle_free(bundle, fill);
}

static bool are_equal(const KilnModule *a, const KilnModule *b) {
    return a->size == b->size && memcmp(a->code, b->code, a->size) == 0;
}

// Returns whether everything could be read. With `expected`, what is read must be that.
static bool use(const uint8_t *bytes, size_t size, const Fixture *expected, Budget budget) {
    uint8_t *copy = memcpy(malloc(size + !size), bytes, size); // so that a sanitizer sees a read past the end
    KilnError error = {0};
    KilnBundle *bundle = kiln_bundle_open_memory(copy, size, &(KilnAllocator){&budget, allocate, release}, &error);
    bool is_whole = bundle && kiln_bundle_verify(bundle, &error);
    for (KilnJobId job = 0; job < kiln_bundle_job_count(bundle); job++) {
        const KilnModule *module = kiln_bundle_load(bundle, job, &error);
        const KilnReflection *reflection = kiln_bundle_reflect(bundle, job, &error);
        KilnJobInfo info = kiln_bundle_job(bundle, job);
        KilnOptionValue option = {info.option_count ? info.options[0].name : "", kiln_bundle_job_value(bundle, job, 0)};
        find(bundle,
             (KilnQuery){info.shader, info.stage, info.target, &option, !!info.option_count, info.source, NULL});
        CHECK(!module || !expected || are_equal(module, expected->modules[job]));
        is_whole &= module && reflection;
        kiln_bundle_free(bundle, module);
        kiln_bundle_free(bundle, reflection);
    }
    kiln_bundle_close(bundle);
    free(copy);
    CHECK(is_whole == !error.code && budget.live == 0 && budget.largest <= LARGEST_FAIR_ALLOCATION);
    return is_whole;
}

static void put_fixed(uint8_t *at, uint64_t number, unsigned size) {
    for (unsigned i = 0; i < size; i++)
        at[i] = (uint8_t)(number >> 8 * i);
}

static void seal_index(uint8_t *bytes, size_t index_size) {
    put_fixed(bytes + 16, kiln_checksum(bytes + BUNDLE_HASHED_FROM, index_size - BUNDLE_HASHED_FROM), 8);
}

static void test_damage(const Fixture *fixture) {
    const Budget ample = {.allocations_left = -1};
    size_t index_size = (size_t)fixture->bundle->blobs[0].offset;
    CHECK(use(fixture->bytes, fixture->size, fixture, ample));
    uint8_t bytes[FILE_ROOM];
    for (size_t at = 0; at < fixture->size; at++) {
        CHECK(!use(fixture->bytes, at, fixture, ample));
        memcpy(bytes, fixture->bytes, fixture->size);
        bytes[at] ^= at % 3 ? 1 << at % 8 : 0xFF;
        CHECK(!use(bytes, fixture->size, fixture, ample));
        if (at < index_size) { // as a tool would that mends the checksum
            seal_index(bytes, index_size);
            use(bytes, fixture->size, fixture, ample);
        }
    }
    int allowed = 0;
    while (!use(fixture->bytes, fixture->size, fixture, (Budget){.allocations_left = allowed}))
        allowed++;
    CHECK(allowed > JOB_COUNT);
}

// A modded bundle has right checksums around wrong contents.
static void test_wrong_catalogs(const Fixture *fixture) {
    const Blob *blob = &fixture->bundle->blobs[fixture->bundle->blob_count - 1];
    size_t index_size = (size_t)fixture->bundle->blobs[0].offset;
    uint8_t bytes[FILE_ROOM], catalog[FILE_ROOM], *record = bytes + index_size - BLOB_RECORD_SIZE;
    for (size_t turn = 0; turn < 4 * (size_t)blob->size; turn++) {
        memcpy(catalog, fixture->bundle->catalog.bytes, blob->size);
        catalog[turn / 4] = (uint8_t[]){0, 1, 0x7F, 0xFF}[turn % 4];
        memcpy(bytes, fixture->bytes, FILE_ROOM);
        size_t stored = ZSTD_compress(bytes + blob->offset, FILE_ROOM - blob->offset, catalog, blob->size, 1);
        size_t size = (size_t)(blob->offset + blob_aligned(stored));
        put_fixed(record, kiln_checksum(catalog, blob->size), 8);
        put_fixed(record + 16, stored, 4);
        put_fixed(bytes + 24, size, 8);
        put_fixed(bytes + 32, kiln_checksum(bytes + index_size, size - index_size), 8);
        seal_index(bytes, index_size);
        bool is_whole = use(bytes, size, NULL, (Budget){.allocations_left = -1});
        CHECK(is_whole || memcmp(catalog, fixture->bundle->catalog.bytes, blob->size) != 0);
    }
}

static void test_wrong_reflections(const Fixture *fixture) {
    const KilnBundle *bundle = fixture->bundle;
    uint32_t index = bundle->catalog.jobs[JOB_COUNT - 1].reflection, size = bundle->blobs[index].size;
    uint8_t *stored = kiln_unpack_blob(bundle, index, 0, &bundle->allocator, NULL);
    Budget budget = {.allocations_left = -1};
    KilnAllocator allocator = {&budget, allocate, release};
    for (uint32_t at = 0; at < size; at++) {
        CHECK(!kiln_decode_reflection(stored, at, &allocator, NULL));
        stored[at] ^= 0xFF;
        kiln_release(&allocator, kiln_decode_reflection(stored, size, &allocator, NULL));
        stored[at] ^= 0xFF;
    }
    CHECK(budget.live == 0 && budget.largest <= LARGEST_FAIR_ALLOCATION);
    kiln_bundle_free(bundle, stored);
}

typedef struct Reloader {
    const KilnBundle *newer;
    KilnJobId found;
} Reloader;

static const KilnBundle *replace_first_job(void *user, KilnJobId *job) {
    return (*job)++ == 0 ? ((Reloader *)user)->newer : NULL;
}

static void note_found(void *user, KilnJobId job) {
    ((Reloader *)user)->found = job;
}

static void test_overlay(const Fixture *fixture) {
    KilnBundle *bundle = kiln_bundle_open_memory(fixture->bytes, fixture->size, NULL, NULL);
    Reloader reloader = {fixture->bundle, KILN_NO_JOB};
    kiln_bundle_set_overlay(bundle, &(KilnOverlay){&reloader, replace_first_job, note_found});
    CHECK(!kiln_bundle_was_found(bundle, 0) && find(bundle, (KilnQuery){.shader = "post", .source = "fill.comp"}) == 0);
    CHECK(reloader.found == 0 && kiln_bundle_was_found(bundle, 0));
    const KilnModule *replaced = kiln_bundle_load(bundle, 0, NULL), *kept = kiln_bundle_load(bundle, 1, NULL);
    CHECK(are_equal(replaced, fixture->modules[1]) && are_equal(kept, fixture->modules[1]));
    CHECK(kiln_bundle_job(bundle, 0).module_hash == replaced->hash && replaced->hash != fixture->modules[0]->hash);
    kiln_bundle_free(bundle, replaced);
    kiln_bundle_free(bundle, kept);
    kiln_bundle_close(bundle);
}

// Returns NULL if a module came out wrong.
static void *load_repeatedly(void *argument) {
    const Fixture *fixture = argument;
    bool is_right = true;
    for (uint32_t turn = 0; turn < 500; turn++) {
        const KilnModule *module = kiln_bundle_load(fixture->bundle, turn % JOB_COUNT, NULL);
        is_right &= module && are_equal(module, fixture->modules[turn % JOB_COUNT]) &&
                    find(fixture->bundle, sprite(KILN_STAGE_VERTEX, NULL, 0)) != KILN_NO_JOB;
        kiln_bundle_free(fixture->bundle, module);
    }
    return is_right ? argument : NULL;
}

static void test_threads(Fixture *fixture) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], NULL, load_repeatedly, fixture) == 0);
    for (int i = 0; i < 4; i++) {
        void *result;
        CHECK(pthread_join(threads[i], &result) == 0 && result);
    }
}

int main(int argc, char **argv) {
    Fixture *fixture = calloc(1, sizeof *fixture);
    FILE *file = fopen(argv[argc - 1], "rb");
    fixture->size = fread(fixture->bytes, 1, FILE_ROOM, file);
    fclose(file);
    fixture->bundle = kiln_bundle_open_file(argv[argc - 1], NULL, NULL);
    CHECK(kiln_bundle_job_count(fixture->bundle) == JOB_COUNT);
    for (KilnJobId job = 0; job < JOB_COUNT; job++) {
        fixture->modules[job] = kiln_bundle_load(fixture->bundle, job, NULL);
        CHECK(*(const uint32_t *)fixture->modules[job]->code == 0x07230203);
    }
    test_look_ups(fixture->bundle);
    test_failed_look_ups(fixture->bundle);
    test_reflection(fixture->bundle);
    test_overlay(fixture);
    test_threads(fixture);
    test_damage(fixture);
    test_wrong_catalogs(fixture);
    test_wrong_reflections(fixture);
    for (KilnJobId job = 0; job < JOB_COUNT; job++)
        kiln_bundle_free(fixture->bundle, fixture->modules[job]);
    kiln_bundle_close(fixture->bundle);
    free(fixture);
    return 0;
}
