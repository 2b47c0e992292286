// run_shaders [--reference COMPILER] FILE_OR_FOLDER...
#include "judge.h"

#include "base/files.h"
#include "base/path.h"

#include <stdio.h>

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
        if (is_folder(child) || text_ends_with(child, ".hlsl") || text_ends_with(child, ".glsl"))
            find_tests(arena, child, tests);
    }
}

static bool judge_all(const Judge *judge, Strings tests) {
    static const char *const verdicts[] = {"passed", "skipped", "FAILED"};
    uint32_t counts[COUNT_OF(verdicts)] = {0};
    Arena arena = {0};
    FOR_EACH(const char *, path, tests) {
        // The name comes first, in case the driver crashes.
        printf("%s: ", *path);
        fflush(stdout);
        Outcome outcome = judge_file(judge, &arena, *path);
        printf("%s%s%s\n", verdicts[outcome.verdict], outcome.reason ? ": " : "", outcome.reason ? outcome.reason : "");
        counts[outcome.verdict]++;
        arena_reset(&arena);
    }
    arena_free(&arena);
    printf("%u passed, %u skipped, %u failed on %s\n", counts[VERDICT_PASSED], counts[VERDICT_SKIPPED],
           counts[VERDICT_FAILED], judge->device->properties.properties.deviceName);
    return counts[VERDICT_FAILED] == 0;
}

int main(int count, char **arguments) {
    Arena arena = {0};
    Device device = {0};
    Judge judge = {.device = &device};
    Strings tests = {0};
    for (int i = 1; i < count; i++) {
        if (text_equal(arguments[i], "--reference") && i + 1 < count)
            judge.reference = arguments[++i];
        else
            find_tests(&arena, arguments[i], &tests);
    }
    int status = 2;
    if (!tests.count) {
        fputs("usage: run_shaders [--reference COMPILER] FILE_OR_FOLDER...\n", stderr);
    } else if (!device_open(&device, &arena)) {
        fputs("run_shaders: there is no Vulkan 1.3 device; mesa-vulkan-drivers has one that needs no GPU\n", stderr);
    } else {
        judge.compiler = kiln_compiler_create(NULL);
        status = judge_all(&judge, tests) ? 0 : 1;
        kiln_compiler_destroy(judge.compiler);
    }
    device_close(&device);
    arena_free(&arena);
    return status;
}
