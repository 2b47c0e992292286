// The command line of run_shaders.
#include "judge.h"

#include "base/files.h"
#include "base/path.h"

#include <stdio.h>

static const char usage[] =
    "usage: run_shaders [--reference COMPILER] [--target spirv|dxil] [--most-skipped N] [--save-dxil FOLDER]\n"
    "                   FILE_OR_FOLDER...\n";

typedef struct Options {
    Judge judge;
    Strings tests;
    uint32_t most_skipped;
} Options;

// Drivers keep memory that LeakSanitizer would blame on this program.
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return 1;
}
// NOLINTEND(bugprone-reserved-identifier)

static void find_tests(Arena *arena, const char *path, Strings *tests) {
    if (!is_folder(path)) {
        ARRAY_PUSH(arena, *tests, path);
        return;
    }
    Strings names = folder_names(arena, path);
    FOR_EACH(const char *, name, names) {
        const char *child = path_join(arena, path, *name);
        if (is_folder(child) || text_ends_with(child, ".hlsl") || text_ends_with(child, ".glsl") ||
            text_ends_with(child, ".spvasm"))
            find_tests(arena, child, tests);
    }
}

// A case is one file on one target.
static void judge_cases(const Judge *judge, Arena *arena, const char *path, uint32_t counts[VERDICT_COUNT]) {
    static const char *const verdicts[VERDICT_COUNT] = {NULL, "passed", "skipped", "FAILED"};
    // The name comes first, in case the driver crashes.
    printf("%s\n", path);
    fflush(stdout);
    Outcome outcomes[TEST_TARGET_COUNT];
    judge_file(judge, arena, path, outcomes);
    for (TestTarget target = 0; target < TEST_TARGET_COUNT; target++) {
        Outcome outcome = outcomes[target];
        counts[outcome.verdict]++;
        if (outcome.verdict > VERDICT_PASSED)
            printf("%s: %s: %s: %s\n", path, test_target_names[target], verdicts[outcome.verdict], outcome.reason);
    }
}

static bool judge_all(const Options *options) {
    uint32_t counts[VERDICT_COUNT] = {0};
    Arena arena = {0};
    FOR_EACH(const char *, path, options->tests) {
        judge_cases(&options->judge, &arena, *path, counts);
        arena_reset(&arena);
    }
    arena_free(&arena);
    const Device *device = options->judge.device;
    printf("%u passed, %u skipped, %u failed%s%s\n", counts[VERDICT_PASSED], counts[VERDICT_SKIPPED],
           counts[VERDICT_FAILED], device ? " on " : "", device ? device->properties.properties.deviceName : "");
    if (counts[VERDICT_SKIPPED] > options->most_skipped)
        printf("FAILED: at most %u may be skipped\n", options->most_skipped);
    return counts[VERDICT_FAILED] == 0 && counts[VERDICT_SKIPPED] <= options->most_skipped;
}

static bool choose_target(Judge *judge, const char *name) {
    for (TestTarget target = 0; target < TEST_TARGET_COUNT; target++)
        judge->tries[target] &= text_equal(name, test_target_names[target]);
    return judge->tries[TEST_SPIRV] || judge->tries[TEST_DXIL];
}

static bool read_options(Arena *arena, int count, char **arguments, Options *options) {
    *options = (Options){.judge.tries = {[TEST_SPIRV] = true, [TEST_DXIL] = RUNS_DXIL}, .most_skipped = UINT32_MAX};
    bool is_right = true;
    for (int i = 1; i < count; i++) {
        if (text_equal(arguments[i], "--reference") && i + 1 < count)
            options->judge.compilers.reference = arguments[++i];
        else if (text_equal(arguments[i], "--target") && i + 1 < count)
            is_right &= choose_target(&options->judge, arguments[++i]);
        else if (text_equal(arguments[i], "--most-skipped") && i + 1 < count)
            is_right &= text_to_number(arguments[++i], &options->most_skipped);
        else if (text_equal(arguments[i], "--save-dxil") && i + 1 < count)
            options->judge.saver = saver_create(arena, arguments[++i]);
        else
            find_tests(arena, arguments[i], &options->tests);
    }
    return is_right && options->tests.count;
}

int main(int count, char **arguments) {
    Arena arena = {0};
    Device device = {0};
    Options options;
    int status = 2;
    if (!read_options(&arena, count, arguments, &options)) {
        fputs(usage, stderr);
    } else if (options.judge.tries[TEST_SPIRV] && !device_open(&device, &arena)) {
        fputs("run_shaders: there is no Vulkan 1.3 device; mesa-vulkan-drivers has one that needs no GPU\n", stderr);
    } else {
        options.judge.device = device.handle ? &device : NULL;
        options.judge.compilers.kiln = kiln_compiler_create(NULL);
        status = judge_all(&options) ? 0 : 1;
        kiln_compiler_destroy(options.judge.compilers.kiln);
    }
    device_close(&device);
    arena_free(&arena);
    return status;
}
