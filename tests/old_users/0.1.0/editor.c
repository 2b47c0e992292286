// A tool of release 0.1.0 that compiles at run time, with an include from memory.
#include <kiln/kiln.h>

#include <stdio.h>
#include <string.h>

static bool read_file(void *user, const char *path, const void **data, size_t *size) {
    *data = user;
    *size = strlen(user);
    return strcmp(path, "common/tint.h") == 0;
}

static void compile(KilnCompiler *compiler, const char *define) {
    static const char source[] = "#include \"tint.h\"\nfloat4 ps_main() : SV_Target { return tint[0] * FOG; }\n";
    KilnResult *result = kiln_compile(compiler, &(KilnJob){.path = "sky.hlsl",
                                                           .content = source,
                                                           .content_size = sizeof source - 1,
                                                           .stage = KILN_STAGE_FRAGMENT,
                                                           .entry = "ps_main",
                                                           .defines = (const char *[]){define, NULL},
                                                           .include_folders = (const char *[]){"common", NULL},
                                                           .debug_info = KILN_DEBUG_NONE,
                                                           .flags = (const char *[]){"-Zpr", NULL}});
    if (result->succeeded) {
        printf("magic %08x, read %s, row major %d\n", *(const uint32_t *)result->code,
               result->files[result->file_count - 1], strstr(result->reflection, "\"row_major\": true") != NULL);
    } else {
        const KilnDiagnostic *first = result->diagnostics;
        printf("severity %d at %s:%u:%u\n", (int)first->severity, first->location.file, first->location.line,
               first->location.column);
    }
    kiln_result_destroy(result);
}

int main(void) {
    KilnCompiler *compiler = kiln_compiler_create(&(KilnFiles){"cbuffer Tint { float4x4 tint; };", read_file, NULL});
    compile(compiler, "FOG=1");
    compile(compiler, "SUN=1");
    kiln_compiler_destroy(compiler);
    return 0;
}
