// The commands that only a build runs: its workers, and what goes around a launcher.
#include "base/files.h"
#include "base/programs.h"
#include "cli/cli.h"
#include "pipeline/worker/farm_batch.h"
#include "pipeline/worker/worker.h"
#include "platform/platform.h"

ExitStatus command_worker(Arena *arena, Strings words) {
    (void)arena, (void)words;
    worker_serve();
    return EXIT_DONE;
}

ExitStatus command_batch(Arena *arena, Strings words) {
    if (words.count != 2)
        return complain(EXIT_BAD_USAGE, "expected a batch and a file for its result, as a launcher is given them");
    const char *mistake = farm_batch_run(arena, words.items[0], words.items[1]);
    return mistake ? complain(EXIT_BAD_INPUT, "%s", mistake) : EXIT_DONE;
}

// `kiln tether PARENT LOG COMMAND...` runs a command that ends, with all that it starts, when that parent does.
ExitStatus command_tether(Arena *arena, Strings words) {
    platform_follow_parent();
    uint32_t parent;
    if (words.count < 3 || !text_to_number(words.items[0], &parent) || (int)parent != uv_os_getppid())
        return complain(EXIT_BAD_USAGE, "only a build that is running has a use for this command");
    const char *log = words.items[1];
    ProgramResult result = run_program(arena, (Strings){words.items + 2, words.count - 2, 0}, log);
    if (result.error)
        file_write(log, bytes_of(text_format(arena, "cannot run it: %s", uv_strerror(result.error))));
    return result.error ? EXIT_BAD_INPUT
                        : (ExitStatus)(result.signal_number ? 128 + result.signal_number : result.status);
}
