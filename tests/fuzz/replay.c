// Stands in for libFuzzer: PROGRAM --reader=NAME FILE... reads each file, and prints how many were accepted.
#include "fuzz.h"

#include "base/files.h"

#include <stdio.h>

int main(int count, char **arguments) {
    LLVMFuzzerInitialize(&count, &arguments);
    Arena arena = {0};
    int accepted = 0;
    for (int i = 2; i < count; i++) {
        Bytes input;
        REQUIRE(file_read(&arena, arguments[i], INT32_MAX, &input) == 0);
        fprintf(stderr, "%s\n", arguments[i]);
        accepted += fuzz_read(input);
        fuzz_read((Bytes){input.data, input.size / 2});
    }
    printf("\n%d\n", accepted);
    arena_free(&arena);
    return 0;
}
