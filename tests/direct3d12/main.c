// The command line of run_direct3d12, which runs the DXIL that `run_shaders --save-dxil` has kept.
#include "results.h"
#include "run.h"

#include <stdio.h>

static const char usage[] = "usage: run_direct3d12 FOLDER [FIRST [LAST]]\n"
                            "FOLDER is from run_shaders --save-dxil. Its builds are numbered from 1.\n";

typedef struct Tally {
    uint32_t passed, skipped, failed;
} Tally;

static void judge_build(Device *device, const SavedBuild *build, Map *first_results, Tally *tally) {
    Arena arena = {0};
    Execution execution = direct3d12_execute(&arena, device, build);
    if (!execution.problem && !execution.lack)
        execution.problem = results_compare(&build->test, &execution, first_results);
    if (execution.problem)
        printf("FAILED: %s\n", execution.problem);
    else if (execution.lack)
        printf("skipped: %s\n", execution.lack);
    else
        puts("passed");
    ++*(execution.problem ? &tally->failed : execution.lack ? &tally->skipped : &tally->passed);
    arena_free(&arena);
}

// A failed call may have left the device unusable.
static bool have_device(Device *device) {
    if (device->handle && !device->failed_call)
        return true;
    device_end(device);
    if (device_start(device))
        return true;
    fprintf(stderr, "run_direct3d12: there is no Direct3D 12 device: %s gives 0x%08x\n", device->failed_call,
            (unsigned)device->error);
    return false;
}

static int judge_builds(Arena *arena, Device *device, SavedBuilds builds, uint32_t first, uint32_t last) {
    Tally tally = {0};
    Map first_results;
    for (uint32_t number = first; number <= MIN(last, builds.count); number++) {
        const SavedBuild *build = &builds.items[number - 1];
        if (!have_device(device))
            return 2;
        if (number == first || !text_equal(build->test.path, build[-1].test.path))
            first_results = (Map){.arena = arena};
        // The name comes first, in case the driver crashes.
        printf("%u %s (%s): ", number, build->test.path, build->variant);
        fflush(stdout);
        judge_build(device, build, &first_results, &tally);
    }
    printf("%u passed, %u skipped, %u failed\n", tally.passed, tally.skipped, tally.failed);
    return tally.failed ? 1 : 0;
}

int main(int count, char **arguments) {
    uint32_t first = 1, last = UINT32_MAX;
    if (count < 2 || count > 4 || (count > 2 && (!text_to_number(arguments[2], &first) || !first)) ||
        (count > 3 && !text_to_number(arguments[3], &last))) {
        fputs(usage, stderr);
        return 2;
    }
    Arena arena = {0};
    Device device = {0};
    SavedBuilds builds = {0};
    const char *problem = saved_builds_read(&arena, arguments[1], &builds);
    if (problem)
        fprintf(stderr, "run_direct3d12: %s\n", problem);
    int status = problem ? 2 : judge_builds(&arena, &device, builds, first, last);
    device_end(&device);
    arena_free(&arena);
    return status;
}
