// libkiln as a user links it: through the public header alone.
#include "unit/check.h"

#include <kiln/kiln.h>
#include <pthread.h>
#include <stdatomic.h>

enum { THREAD_COUNT = 4, JOBS_A_THREAD = 10 };

static const char shader[] = "#version 450\n"
                             "#include \"size.h\"\n"
                             "layout(local_size_x = SIZE, local_size_y = HEIGHT) in;\n"
                             "void main() {}\n";

typedef struct Disk {
    const char *header;
    atomic_int unreleased_count;
} Disk;

static bool read_file(void *user, const char *path, const void **data, size_t *size) {
    Disk *disk = user;
    const char *text = !strcmp(path, "a.comp") ? shader : !strcmp(path, "common/size.h") ? disk->header : NULL;
    if (!text)
        return false;
    *data = text;
    *size = strlen(text);
    disk->unreleased_count++;
    return true;
}

static void release_file(void *user, const void *data) {
    (void)data;
    ((Disk *)user)->unreleased_count--;
}

static KilnResult *compile_with_height(KilnCompiler *compiler, int height) {
    char define[32];
    snprintf(define, sizeof define, "HEIGHT=%d", height);
    return kiln_compile(compiler, &(KilnJob){.path = "a.comp",
                                             .defines = (const char *[]){define, NULL},
                                             .include_folders = (const char *[]){"common", NULL}});
}

static void check_size(KilnResult *result, int width, int height) {
    char expected[64];
    snprintf(expected, sizeof expected, "[%d, %d, 1]", width, height);
    CHECK_TEXT(result->messages, "");
    CHECK(result->succeeded && *(const uint32_t *)result->code == 0x07230203 && strstr(result->reflection, expected));
    CHECK(result->file_count == 2);
    CHECK_TEXT(result->files[1], "common/size.h");
    kiln_result_destroy(result);
}

static void *compile_many(void *compiler) {
    for (int height = 1; height <= JOBS_A_THREAD; height++)
        check_size(compile_with_height(compiler, height), 8, height);
    return NULL;
}

static void threads_share_a_compiler(KilnCompiler *compiler) {
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        CHECK(pthread_create(&threads[i], NULL, compile_many, compiler) == 0);
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
}

static void bad_options_are_diagnostics(KilnCompiler *compiler) {
    KilnResult *result = kiln_compile(compiler, &(KilnJob){.path = "a.comp", .flags = (const char *[]){"-Zq", NULL}});
    CHECK(!result->succeeded && !result->code && strstr(result->messages, "unknown flag '-Zq'"));
    kiln_result_destroy(result);
    result = kiln_compile(compiler, &(KilnJob){.path = "a.comp", .target = "d3d12"});
    CHECK(!result->succeeded && strstr(result->messages, "dxil"));
    kiln_result_destroy(result);
}

static void content_stands_for_the_file(KilnCompiler *compiler) {
    static const char text[] = "#version 450\nvoid main() {}and no more";
    KilnJob job = {.path = "memory", .content = text, .content_size = sizeof text - sizeof "and no more"};
    job.language = KILN_LANGUAGE_GLSL;
    job.stage = KILN_STAGE_FRAGMENT;
    KilnResult *result = kiln_compile(compiler, &job);
    CHECK(result->succeeded && strstr(result->reflection, "\"fragment\""));
    kiln_result_destroy(result);
}

int main(void) {
    Disk disk = {.header = "#define SIZE 8\n"};
    KilnCompiler *compiler = kiln_compiler_create(&(KilnFiles){&disk, read_file, release_file});
    threads_share_a_compiler(compiler);
    bad_options_are_diagnostics(compiler);
    content_stands_for_the_file(compiler);

    disk.header = "#define SIZE 16\n";
    check_size(compile_with_height(compiler, 2), 16, 2);

    disk.header = "#define SIZE 1\nint x = nope;\n";
    KilnResult *outliving = compile_with_height(compiler, 1);
    kiln_compiler_destroy(compiler);
    CHECK(!outliving->succeeded && outliving->diagnostics[0].severity == KILN_SEVERITY_ERROR);
    KilnLocation location = outliving->diagnostics[0].location;
    CHECK_TEXT(location.file, "common/size.h");
    CHECK(location.line == 2 && location.column == 9);
    kiln_result_destroy(outliving);
    CHECK(disk.unreleased_count == 0);
    return 0;
}
