// Times the runtime library beside zstd and zlib. Usage: bundle_timing [BUNDLE]; without one, on made-up bundles.
#include "bundle/writer.h"

#include <kiln/lookup.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>
#include <zlib.h>
#include <zstd.h>

enum { ROUNDS = 7, QUERY_COUNT = 4096, LARGEST_MODULE = 1 << 24 };

// The least of several rounds, in nanoseconds.
#define TIME(result, ...)                                                                                              \
    for (int round = ((result) = 1e18, 0); round < ROUNDS; round++) {                                                  \
        uint64_t start = uv_hrtime();                                                                                  \
        __VA_ARGS__;                                                                                                   \
        double taken = (double)(uv_hrtime() - start);                                                                  \
        (result) = MIN(result, taken);                                                                                 \
    }

static void require(bool holds) {
    if (!holds)
        abort();
}

static void load(const KilnBundle *bundle, KilnJobId job) {
    const KilnModule *module = kiln_bundle_load(bundle, job, NULL);
    require(module);
    kiln_bundle_free(bundle, module);
}

// zstd has its context, its input and room for its output at hand.
static void time_single_loads(Arena *arena, const KilnBundle *bundle) {
    ZSTD_DCtx *context = ZSTD_createDCtx();
    double ours = 0, theirs = 0, worst = 0, time, peer;
    Map known = {.arena = arena};
    for (KilnJobId job = 0; job < kiln_bundle_job_count(bundle); job++) {
        const KilnModule *module = kiln_bundle_load(bundle, job, NULL);
        MapEntry *entry = map_entry(&known, (Bytes){(const char *)&module->hash, sizeof module->hash});
        if (!entry->value) {
            size_t room = ZSTD_compressBound(module->size);
            char *packed = entry->value = arena_allocate(arena, room), *unpacked = arena_allocate(arena, room);
            size_t size = ZSTD_compress(packed, room, module->code, module->size, 19);
            TIME(time, load(bundle, job));
            TIME(peer, require(ZSTD_decompressDCtx(context, unpacked, room, packed, size) == module->size));
            ours += time;
            theirs += peer;
            worst = MAX(worst, time / peer);
        }
        kiln_bundle_free(bundle, module);
    }
    printf("load one: %.1f us; zstd alone %.1f us; %.1fx, and %.1fx at worst\n", ours / known.count / 1e3,
           theirs / known.count / 1e3, ours / theirs, worst);
    ZSTD_freeDCtx(context);
}

typedef struct Zip {
    FILE *file;
    Words sizes;
    Bytef *packed, *unpacked;
} Zip;

// The least that reading a zip takes: one read and one inflate for each entry.
static void read_zip(const Zip *zip) {
    off_t offset = 0;
    FOR_EACH(const uint32_t, size, zip->sizes) {
        uLongf room = LARGEST_MODULE;
        offset += pread(fileno(zip->file), zip->packed, *size, offset);
        require(uncompress(zip->unpacked, &room, zip->packed, *size) == Z_OK);
    }
}

static void time_loading_all(Arena *arena, const KilnBundle *bundle) {
    Zip zip = {tmpfile(), {0}, arena_allocate(arena, LARGEST_MODULE), arena_allocate(arena, LARGEST_MODULE)};
    for (KilnJobId job = 0; job < kiln_bundle_job_count(bundle); job++) {
        const KilnModule *module = kiln_bundle_load(bundle, job, NULL);
        uLongf size = LARGEST_MODULE;
        require(compress(zip.packed, &size, module->code, module->size) == Z_OK);
        require(fwrite(zip.packed, size, 1, zip.file) == 1 && fflush(zip.file) == 0);
        ARRAY_PUSH(arena, zip.sizes, (uint32_t)size);
        kiln_bundle_free(bundle, module);
    }
    double time, peer;
    TIME(time, for (KilnJobId job = 0; job < zip.sizes.count; job++) load(bundle, job));
    TIME(peer, read_zip(&zip));
    printf("load all: %.2f ms; zip %.2f ms\n", time / 1e6, peer / 1e6);
    fclose(zip.file);
}

static void time_loads(Arena *arena, const char *path) {
    KilnBundle *bundle = kiln_bundle_open_file(path, NULL, NULL);
    require(bundle);
    time_single_loads(arena, bundle);
    time_loading_all(arena, bundle);
    kiln_bundle_close(bundle);
    double time;
    TIME(time, kiln_bundle_close(kiln_bundle_open_file(path, NULL, NULL)));
    printf("open: %.1f us\n", time / 1e3);
}

typedef struct Shape {
    uint32_t option_count, value_count, job_count, module_size; // with a size, each job has a module of its own
} Shape;

static Content noise(Arena *arena, uint32_t size) {
    char *bytes = arena_allocate(arena, size);
    for (uint32_t i = 0; i < size; i++)
        bytes[i] = (char)rand();
    return content_of((Bytes){bytes, size});
}

static Bytes made_up_bundle(Arena *arena, Shape shape) {
    JobGroup group = {.shader = "material", .target = target_find("vulkan1.2")};
    Strings values = {0};
    for (uint32_t i = 0; i < shape.value_count; i++)
        ARRAY_PUSH(arena, values, text_format(arena, "%u", i));
    for (uint32_t i = 0; i < shape.option_count; i++)
        ARRAY_PUSH(arena, group.options, (ShaderOption){.name = text_format(arena, "OPTION_%u", i), .values = values});
    PackItems items = {0};
    Content shared = noise(arena, 64);
    for (uint32_t i = 0; i < shape.job_count; i++) {
        Job job = {&group, "material.hlsl", "main", .permutation = i, .shipped_source = "material.hlsl"};
        ARRAY_PUSH(arena, items,
                   (PackItem){arena_copy(arena, &job, sizeof job), KILN_STAGE_FRAGMENT,
                              shape.module_size ? noise(arena, shape.module_size) : shared, shared});
    }
    Bytes bundle;
    require(!bundle_write(arena, items, 1, (Bytes){0}, &bundle));
    return bundle;
}

// The least that a look-up by texts must do: compare each of them once.
static void compare_texts(const KilnQuery *query, const KilnQuery *same) {
    require(text_equal(query->shader, same->shader) && text_equal(query->target, same->target));
    for (size_t i = 0; i < query->option_count; i++)
        require(text_equal(query->options[i].name, same->options[i].name) &&
                text_equal(query->options[i].value, same->options[i].value));
}

// Each query is for a random job, and gives every option.
static void time_find(Arena *arena, Shape shape) {
    Bytes bytes = made_up_bundle(arena, shape);
    KilnBundle *bundle = kiln_bundle_open_memory(bytes.data, bytes.size, NULL, NULL);
    KilnQuery *queries = NEW_ARRAY(arena, KilnQuery, QUERY_COUNT);
    for (KilnQuery *query = queries; query < queries + QUERY_COUNT; query++) {
        KilnJobId job = (uint32_t)rand() % shape.job_count;
        KilnOptionValue *options = NEW_ARRAY(arena, KilnOptionValue, shape.option_count);
        *query = (KilnQuery){"material", KILN_STAGE_FRAGMENT, "vulkan1.2", .options = options};
        for (uint32_t i = 0; i < shape.option_count; i++)
            options[query->option_count++] =
                (KilnOptionValue){kiln_bundle_job(bundle, job).options[i].name, kiln_bundle_job_value(bundle, job, i)};
    }
    uint32_t *numbers = NEW_ARRAY(arena, uint32_t, (size_t)QUERY_COUNT * shape.option_count);
    for (size_t i = 0; i < (size_t)QUERY_COUNT * shape.option_count; i++)
        text_to_number(queries[i / shape.option_count].options[i % shape.option_count].value, &numbers[i]);
    const KilnLookup *lookup = kiln_bundle_lookup(bundle, &(KilnQuery){.shader = "material"},
                                                  kiln_bundle_job(bundle, 0).options, shape.option_count, NULL);
    double time, floor, by_enums;
    TIME(by_enums, for (size_t i = 0; i < QUERY_COUNT; i++)
                       require(kiln_lookup_find(lookup, numbers + i * shape.option_count, NULL) != KILN_NO_JOB));
    kiln_bundle_free(bundle, lookup);
    const KilnQuery *volatile copies = queries; // so that the compiler cannot tell that they are equal
    TIME(floor, for (int i = 0; i < QUERY_COUNT; i++) compare_texts(&queries[i], &copies[i]));
    TIME(time,
         for (int i = 0; i < QUERY_COUNT; i++) require(kiln_bundle_find(bundle, &queries[i], NULL) != KILN_NO_JOB));
    kiln_bundle_close(bundle);
    printf("find: %.0f ns among %u jobs, by %u options of %u values; comparing the texts %.0f ns; by enums %.1f ns\n",
           time / QUERY_COUNT, shape.job_count, shape.option_count, shape.value_count, floor / QUERY_COUNT,
           by_enums / QUERY_COUNT);
}

static void *allocate_counted(void *total, size_t size) {
    *(size_t *)total += size;
    return malloc(size);
}

static void release(void *total, void *memory) {
    (void)total;
    free(memory);
}

static void time_open(Arena *arena, Shape shape) {
    Bytes bytes = made_up_bundle(arena, shape);
    size_t total = 0;
    KilnAllocator allocator = {&total, allocate_counted, release};
    double time;
    TIME(time, kiln_bundle_close(kiln_bundle_open_memory(bytes.data, bytes.size, &allocator, NULL)));
    printf("open: %.1f us and %zu bytes allocated, for %u jobs in %zu bytes\n", time / 1e3, total / ROUNDS,
           shape.job_count, bytes.size);
}

int main(int argc, char **argv) {
    Arena arena = {0};
    if (argc > 1) {
        time_loads(&arena, argv[1]);
    } else {
        time_open(&arena, (Shape){2, 10, 100, 1000});
        time_open(&arena, (Shape){2, 10, 100, 100000});
        time_open(&arena, (Shape){5, 10, 100000, 0});
        time_find(&arena, (Shape){5, 10, 100, 0});
        time_find(&arena, (Shape){5, 10, 100000, 0});
        time_find(&arena, (Shape){7, 2, 100, 0});
        time_find(&arena, (Shape){17, 2, 100000, 0});
    }
    arena_free(&arena);
    return 0;
}
