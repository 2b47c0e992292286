#include "fuzz.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

const FuzzedReader *chosen_reader;

void fuzz_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    abort();
}

// An input may name a compiler, so no program is started. As after any failure, the handle can be closed.
// NOLINTBEGIN(bugprone-reserved-identifier)
int __wrap_uv_spawn(uv_loop_t *loop, uv_process_t *process, const uv_process_options_t *options);
int __wrap_uv_spawn(uv_loop_t *loop, uv_process_t *process, const uv_process_options_t *options) {
    (void)options;
    static_assert(sizeof(uv_idle_t) <= sizeof *process, "it takes the process's place");
    uv_idle_init(loop, (uv_idle_t *)process);
    return UV_EACCES;
}
// NOLINTEND(bugprone-reserved-identifier)

bool fuzz_read(Bytes input) {
    static Arena arena;
    arena_reset(&arena);
    return chosen_reader->read(&arena, (Bytes){text_from_bytes(&arena, input), input.size});
}

// With no --reader=NAME, it lists the names.
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    static const char flag[] = "--reader=";
    const char *name = *count > 1 && text_starts_with((*arguments)[1], flag) ? (*arguments)[1] + strlen(flag) : NULL;
    for (chosen_reader = fuzzed_readers; chosen_reader->name; chosen_reader++) {
        if (!name)
            puts(chosen_reader->name);
        else if (text_equal(chosen_reader->name, name))
            return 0;
    }
    exit(name ? 2 : 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_read((Bytes){(const char *)data, size});
    return 0;
}
