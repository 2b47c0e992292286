// Prints a module's reflection without validating it, since some of the modules with known answers are newer than the
// installed validator.
#include "base/files.h"
#include "reflect/reflect.h"
#include "spirv/binary.h"

#include <stdio.h>

int main(int count, char **arguments) {
    Arena arena = {0};
    Diagnostics diagnostics = {.arena = &arena};
    Bytes binary;
    const Module *module = NULL;
    if (count == 2 && !file_read(&arena, arguments[1], INT32_MAX, &binary))
        module = module_read(&arena, binary, arguments[1], &diagnostics);
    if (module)
        fputs(reflection_json(&arena, reflect_module(&arena, module, NULL)).data, stdout);
    else
        fputs("usage: reflect_file MODULE.spv\n", stderr);
    arena_free(&arena);
    return !module;
}
