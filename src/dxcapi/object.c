#include "dxcapi/object.h"

#include "platform/out_of_memory.h"

#include <stdlib.h>

ComResult object_query(void *self, const ComId *id, void **found) {
    if (!found || !id)
        return COM_NULL_POINTER;
    ComObject *object = object_of(self);
    int facet = is_id(*id, ID_UNKNOWN) ? 0 : object->kind->find_facet(object, *id);
    *found = facet == NO_FACET ? NULL : &object->facets[facet];
    if (!*found)
        return COM_NO_INTERFACE;
    object_retain(self);
    return COM_OK;
}

unsigned long object_retain(void *self) {
    ComObject *object = object_of(self);
    return atomic_fetch_add(&object->references, 1) + 1;
}

unsigned long object_release(void *self) {
    ComObject *object = object_of(self);
    unsigned left = atomic_fetch_sub(&object->references, 1) - 1;
    if (left)
        return left;
    if (object->kind->end)
        object->kind->end(object);
    arena_free(&object->arena);
    free(object);
    return 0;
}

void *object_create(const ComClass *kind, size_t extra) {
    ComObject *object = calloc(1, kind->size + extra);
    if (!object)
        return NULL;
    for (int i = 0; i < MOST_FACETS; i++)
        object->facets[i] = (Facet){kind->methods[i], object};
    object->kind = kind;
    atomic_init(&object->references, 1);
    return object;
}

ComResult object_hand_over(void *object, const ComId *id, void **found) {
    ComResult result = object ? object_query(object, id, found) : COM_OUT_OF_MEMORY;
    com_release(object);
    return result;
}

typedef struct GuardedWork {
    ComResult (*work)(Arena *scratch, void *context);
    void *context;
    Arena scratch;
    ComResult result;
} GuardedWork;

static void run_guarded(void *context) {
    GuardedWork *guarded = context;
    guarded->result = guarded->work(&guarded->scratch, guarded->context);
}

ComResult with_memory(ComResult (*work)(Arena *scratch, void *context), void *context) {
    GuardedWork guarded = {work, context, .result = COM_OUT_OF_MEMORY};
    platform_catch_out_of_memory(run_guarded, &guarded);
    arena_free(&guarded.scratch);
    return guarded.result;
}

ComResult object_finish(void *object, ComResult (*work)(Arena *scratch, void *context), void *context, const ComId *id,
                        void **found) {
    *found = NULL;
    ComResult result = object ? with_memory(work, context) : COM_OUT_OF_MEMORY;
    if (result == COM_OK)
        return object_hand_over(object, id, found);
    com_release(object);
    return result;
}

#ifdef _WIN32
__declspec(dllimport) void *CoTaskMemAlloc(size_t size);
#else
#define CoTaskMemAlloc malloc
#endif

void *copy_for_client(Bytes bytes) {
    void *copy = CoTaskMemAlloc(bytes.size);
    return copy ? memcpy(copy, bytes.data, bytes.size) : NULL;
}
