// Lays what `kiln watch` rebuilds over an open bundle. It is part of the runtime library.
//
//     KilnReload *reload = kiln_reload_start(bundle, &(KilnReloadOptions){.socket = KILN_USUAL_SOCKET}, &error);
//     each frame:
//         KilnChanges changes = kiln_reload_poll(reload);
//         for (uint32_t i = 0; i < changes.count; i++)
//             remake_pipelines_of(changes.items[i].job); // kiln_bundle_load now gives the new module
//
// It follows the jobs that kiln_bundle_find has returned. No other thread may use the bundle during these calls.
#ifndef KILN_RELOAD_H
#define KILN_RELOAD_H

#include <kiln/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

// From the manifest's folder, with the default output folder.
#define KILN_USUAL_SOCKET "build/shaders/.kiln/watch.sock"

// Give `socket`, or the other three. The texts are copied.
typedef struct KilnReloadOptions {
    const char *socket;
    const char *address; // IPv4 or IPv6, in digits
    uint16_t port;
    const char *token;
} KilnReloadOptions;

typedef struct KilnChange {
    KilnJobId job;
    bool interface_changed; // its reflection differs, so layouts may have to be made again
} KilnChange;

typedef struct KilnChanges {
    const KilnChange *items; // each job once; they last until the next poll
    uint32_t count;
} KilnChanges;

typedef struct KilnReload KilnReload;

// No watcher need be running. Returns NULL if the options are wrong or memory is short. The other calls accept NULL.
KilnReload *kiln_reload_start(KilnBundle *bundle, const KilnReloadOptions *options, KilnError *error);
// Never waits. It connects, and connects again, by itself.
KilnChanges kiln_reload_poll(KilnReload *reload);
// For a tool that sleeps between events: the descriptor that becomes readable, or -1 while there is no connection.
// On Windows it is a SOCKET, and -1 for a local connection, which has nothing to wait for.
int kiln_reload_descriptor(const KilnReload *reload);
// Call it before closing the bundle, which then gives its own modules again.
void kiln_reload_stop(KilnReload *reload);

#ifdef __cplusplus
}
#endif

#endif
