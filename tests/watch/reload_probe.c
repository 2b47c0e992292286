// A game with no picture: it finds one shader, and prints a JSON line for each module that it comes to hold.
//
//     reload_probe BUNDLE SHADER SOCKET | reload_probe BUNDLE SHADER ADDRESS PORT TOKEN
//
// It ends with its standard input. SHADER may be NAME,OPTION,VALUE.
#include <kiln/reload.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#include <windows.h>

static DWORD WINAPI read_input(void *context) {
    (void)context;
    return (DWORD)getchar();
}

static bool wait_for_news(const KilnReload *reload) {
    (void)reload;
    static HANDLE reader;
    reader = reader ? reader : CreateThread(NULL, 0, read_input, NULL, 0, NULL);
    return WaitForSingleObject(reader, 5) == WAIT_TIMEOUT;
}
#else
#include <poll.h>

static bool wait_for_news(const KilnReload *reload) {
    struct pollfd inputs[2] = {{0, POLLIN, 0}, {kiln_reload_descriptor(reload), POLLIN, 0}};
    poll(inputs, 2, 20);
    return !inputs[0].revents;
}
#endif

static void print_module(const KilnBundle *bundle, KilnJobId job, const char *event, bool interface_changed) {
    const KilnModule *module = kiln_bundle_load(bundle, job, NULL);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const KilnReflection *reflection = kiln_bundle_reflect(bundle, job, NULL);
    printf("{\"event\":\"%s\",\"time\":%lld,\"interface_changed\":%s,\"resources\":%u,\"code\":\"", event,
           now.tv_sec * 1000000000LL + now.tv_nsec, interface_changed ? "true" : "false", reflection->resource_count);
    for (size_t i = 0; i < module->size; i++)
        printf("%02x", ((const unsigned char *)module->code)[i]);
    puts("\"}");
    fflush(stdout);
    kiln_bundle_free(bundle, reflection);
    kiln_bundle_free(bundle, module);
}

int main(int argc, char **argv) {
    if (argc != 4 && argc != 6)
        return 2;
    KilnError error;
    KilnBundle *bundle = kiln_bundle_open_file(argv[1], NULL, &error);
    KilnReloadOptions options = {.socket = argv[3]};
    if (argc == 6)
        options = (KilnReloadOptions){NULL, argv[3], (uint16_t)strtoul(argv[4], NULL, 10), argv[5]};
    KilnReload *reload = kiln_reload_start(bundle, &options, &error);
    KilnOptionValue option;
    KilnQuery query = {.shader = strtok(argv[2], ","), .options = &option};
    option.name = strtok(NULL, ",");
    option.value = strtok(NULL, ",");
    query.option_count = option.name != NULL;
    KilnJobId job = reload ? kiln_bundle_find(bundle, &query, &error) : KILN_NO_JOB;
    if (job == KILN_NO_JOB) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    print_module(bundle, job, "started", false);
    do {
        KilnChanges changes = kiln_reload_poll(reload);
        for (uint32_t i = 0; i < changes.count; i++)
            print_module(bundle, changes.items[i].job, "reloaded", changes.items[i].interface_changed);
    } while (wait_for_news(reload));
    kiln_reload_stop(reload);
    kiln_bundle_close(bundle);
    return 0;
}
