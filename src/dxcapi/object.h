// What the library's COM objects share: a count of references, an arena, and the search for an interface.
#pragma once

#include "base/text.h"
#include "container/dxc_interfaces.h"

#include <stdatomic.h>

typedef struct ComObject ComObject;

// What a client's pointer leads to. An object has one for each of its tables of methods.
typedef struct Facet {
    const void *methods;
    ComObject *object;
} Facet;

enum { MOST_FACETS = 4, NO_FACET = -1 };

typedef struct ComClass {
    size_t size; // of the struct that starts with the ComObject
    const void *methods[MOST_FACETS];
    int (*find_facet)(const ComObject *object, ComId id);
    void (*end)(ComObject *object); // may be NULL
} ComClass;

// It starts with its first facet, so a pointer to it is that interface.
struct ComObject {
    Facet facets[MOST_FACETS];
    const ComClass *kind;
    atomic_uint references;
    Arena arena;
};

// The start of each table.
#define COM_METHODS                                                                                                    \
    { object_query, object_retain, object_release }

ComResult object_query(void *self, const ComId *id, void **found);
unsigned long object_retain(void *self);
unsigned long object_release(void *self);

// Zeroed, with one reference, and followed by `extra` bytes. NULL if there is no memory.
void *object_create(const ComClass *kind, size_t extra);
// Gives the client an interface in place of the reference that the caller has. NULL is a lack of memory.
ComResult object_hand_over(void *object, const ComId *id, void **found);

static inline void *object_of(void *self) {
    return ((Facet *)self)->object;
}

static inline bool is_id(ComId a, ComId b) {
    return !memcmp(&a, &b, sizeof a);
}

// Arenas throw when memory runs out, so all work with them goes through this. `scratch` is freed afterwards.
ComResult with_memory(ComResult (*work)(Arena *scratch, void *context), void *context);
// Does such work to fill in a new object, which may be NULL. Then it hands the object over, or ends it if the work
// failed.
ComResult object_finish(void *object, ComResult (*work)(Arena *scratch, void *context), void *context, const ComId *id,
                        void **found);
// A copy for CoTaskMemFree, or NULL.
void *copy_for_client(Bytes bytes);
