// Looks jobs up as a game would. Usage: play BUNDLE [SHADER STAGE_NUMBER [OPTION=VALUE...] ,]...
// Prints each module's hash, and then the list of what was found.
#include <kiln/runtime.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    KilnError error;
    KilnBundle *bundle = kiln_bundle_open_file(argv[1], NULL, &error);
    bool succeeded = bundle;
    for (int at = 2; succeeded && at + 1 < argc; at++) {
        KilnOptionValue options[16];
        KilnQuery query = {.shader = argv[at], .stage = (KilnStage)atoi(argv[at + 1]), .options = options};
        for (at += 2; at < argc && strchr(argv[at], '=') && query.option_count < 16; at++) {
            char *equals = strchr(argv[at], '=');
            *equals = 0;
            options[query.option_count++] = (KilnOptionValue){argv[at], equals + 1};
        }
        const KilnModule *module = kiln_bundle_load(bundle, kiln_bundle_find(bundle, &query, &error), &error);
        if ((succeeded = module))
            printf("; %016llx\n", (unsigned long long)module->hash);
        kiln_bundle_free(bundle, module);
    }
    char list[4096];
    kiln_bundle_found_list(bundle, list, sizeof list);
    fputs(succeeded ? list : error.message, stdout);
    kiln_bundle_close(bundle);
    return !succeeded;
}
