// IDxcUtils, and the older IDxcLibrary, which has most of its methods in another order.
#include "dxcapi/arguments.h"
#include "dxcapi/blob.h"
#include "dxcapi/classes.h"
#include "dxcapi/includes.h"
#include "dxcapi/reflection.h"

static ComResult set_allocator(void *self, ComAllocator *allocator) {
    (void)self, (void)allocator;
    return COM_NOT_IMPLEMENTED;
}

static ComResult create_stream(void *self, DxcBlob *blob, void **stream) {
    (void)self, (void)blob;
    if (stream)
        *stream = NULL;
    return COM_NOT_IMPLEMENTED;
}

typedef struct PartSearch {
    Bytes file;
    char name[5];
    Bytes found;
} PartSearch;

static ComResult search_for_part(Arena *scratch, void *context) {
    PartSearch *search = context;
    Container container;
    if (!container_read(scratch, container_at_start(search->file), &container))
        return DXC_INVALID_CONTAINER;
    search->found = container_part(container, search->name);
    return search->found.data ? COM_OK : DXC_MISSING_PART;
}

static ComResult get_container_part(void *self, const DxcBuffer *container, uint32_t name, void **data,
                                    uint32_t *size) {
    (void)self;
    if (!container || !data || !size)
        return COM_INVALID_ARGUMENT;
    PartSearch search = {.file = {container->data, container->size}};
    memcpy(search.name, &name, sizeof name);
    ComResult result = with_memory(search_for_part, &search);
    *data = (void *)search.found.data;
    *size = (uint32_t)search.found.size;
    return result;
}

static ComResult create_reflection(void *self, const DxcBuffer *container, const ComId *id, void **reflection) {
    (void)self;
    if (!container || !container->data || container->code_page || !reflection)
        return COM_INVALID_ARGUMENT;
    return create_reflection_object((Bytes){container->data, container->size}, id, reflection);
}

typedef struct DatabaseReading {
    Bytes file;
    DxcBlob **hash, **container;
} DatabaseReading;

static ComResult read_database(Arena *scratch, void *context) {
    DatabaseReading *reading = context;
    Bytes inner = debug_database_container(scratch, reading->file);
    Container container;
    if (!container_read(scratch, container_at_start(inner), &container))
        return COM_INVALID_ARGUMENT;
    if (reading->hash && !(*reading->hash = blob_of_bytes(shader_hash_of(container))))
        return COM_OUT_OF_MEMORY;
    return (*reading->container = blob_of_bytes(inner)) ? COM_OK : COM_OUT_OF_MEMORY;
}

static ComResult read_debug_database(void *self, DxcBlob *database, DxcBlob **hash, DxcBlob **container) {
    (void)self;
    if (!database || !container)
        return COM_INVALID_ARGUMENT;
    return with_memory(read_database, &(DatabaseReading){blob_bytes(database), hash, container});
}

static int find_facet(const ComObject *object, ComId id) {
    (void)object;
    return is_id(id, ID_DXC_UTILS) ? 0 : is_id(id, ID_DXC_OLD_UTILS) ? 1 : NO_FACET;
}

void *utils_create(void) {
    static const struct DxcUtilsMethods methods = {
        COM_METHODS,        slice_blob,        borrow_for_blob,     adopt_for_blob,     copy_to_blob,
        load_blob,          create_stream,     create_disk_handler, blob_to_utf8,       blob_to_wide,
        get_container_part, create_reflection, build_arguments,     read_debug_database};
    static const struct DxcOldUtilsMethods old = {COM_METHODS,     set_allocator, slice_blob,     load_blob,
                                                  borrow_for_blob, copy_to_blob,  adopt_for_blob, create_disk_handler,
                                                  create_stream,   blob_to_utf8,  blob_to_wide};
    static const ComClass utils_class = {sizeof(ComObject), {&methods, &old}, find_facet, NULL};
    return object_create(&utils_class, 0);
}
