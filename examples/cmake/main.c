// Uses what kiln_add_shaders builds: a struct from a generated header, and a module from the bundle.
#include <kiln/runtime.h>
#include <stdio.h>
#include <tint.h>

int main(void) {
    KilnError error = {0};
    KilnBundle *bundle = kiln_bundle_open_file(BUNDLE, NULL, &error);
    KilnJobId job = kiln_bundle_find(bundle, &(KilnQuery){.shader = "tint"}, &error);
    const KilnModule *module = kiln_bundle_load(bundle, job, &error);
    if (module)
        printf("Frame has %zu bytes, and the module %zu\n", sizeof(tint_Frame), module->size);
    else
        fprintf(stderr, "tint: %s\n", error.message);
    kiln_bundle_free(bundle, module);
    kiln_bundle_close(bundle);
    return error.code != 0;
}
