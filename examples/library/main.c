// Compiles one shader with libkiln and prints its reflection.
//
//     cc main.c -lkiln -o reflect && ./reflect sky.frag -DQUALITY=2
#include <kiln/kiln.h>

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: %s SHADER [FLAG...]\n", argv[0]);
        return 2;
    }
    KilnCompiler *compiler = kiln_compiler_create(NULL);
    KilnJob job = {.path = argv[1], .target = "vulkan1.2", .flags = (const char *const *)&argv[2]};
    KilnResult *result = kiln_compile(compiler, &job);
    fputs(result->messages, stderr);
    bool succeeded = result->succeeded;
    if (succeeded)
        printf("%s%zu bytes of SPIR-V from %zu files\n", result->reflection, result->code_size, result->file_count);
    kiln_result_destroy(result);
    kiln_compiler_destroy(compiler);
    return succeeded ? 0 : 1;
}
