// IDxcContainerReflection, which lists a container's parts, and IDxcContainerBuilder, which changes them.
#include "base/strings.h"
#include "container/resources.h"
#include "dxcapi/blob.h"
#include "dxcapi/classes.h"
#include "dxcapi/reflection.h"
#include "dxcapi/result.h"

typedef struct LoadedContainer {
    ComObject object;
    DxcBlob *blob; // NULL until one is loaded
    Container parts;
    bool has_new_root_signature;
} LoadedContainer;

static void unload(ComObject *object) {
    LoadedContainer *loaded = (LoadedContainer *)object;
    com_release(loaded->blob);
    loaded->blob = NULL;
    loaded->parts = (Container){0};
    arena_reset(&object->arena);
}

// A PDB stands for the container in it.
static ComResult read_parts(Arena *scratch, void *context) {
    LoadedContainer *loaded = context;
    Bytes inner = debug_database_container(scratch, blob_bytes(loaded->blob));
    if (inner.data) {
        com_release(loaded->blob);
        if (!(loaded->blob = blob_of_bytes(inner)))
            return COM_OUT_OF_MEMORY;
    }
    Bytes file = container_at_start(blob_bytes(loaded->blob));
    return container_read(&loaded->object.arena, file, &loaded->parts) ? COM_OK : COM_INVALID_ARGUMENT;
}

static ComResult load(void *self, DxcBlob *blob) {
    LoadedContainer *loaded = self;
    if (blob)
        com_retain(blob);
    unload(self);
    ComResult result = (loaded->blob = blob) ? with_memory(read_parts, loaded) : COM_OK;
    if (result != COM_OK)
        unload(self);
    return result;
}

static uint32_t name_number(const ContainerPart *part) {
    uint32_t number;
    memcpy(&number, part->name, sizeof number);
    return number;
}

static ComResult check_index(const LoadedContainer *loaded, uint32_t index, const void *destination) {
    return !destination                   ? COM_NULL_POINTER
           : !loaded->blob                ? COM_INVALID_STATE
           : index >= loaded->parts.count ? COM_OUT_OF_BOUNDS
                                          : COM_OK;
}

static ComResult count_parts(void *self, uint32_t *count) {
    LoadedContainer *loaded = self;
    if (!count || !loaded->blob)
        return check_index(loaded, 0, count);
    *count = loaded->parts.count;
    return COM_OK;
}

static ComResult get_part_name(void *self, uint32_t index, uint32_t *name) {
    ComResult result = check_index(self, index, name);
    if (result == COM_OK)
        *name = name_number(&((LoadedContainer *)self)->parts.items[index]);
    return result;
}

static ComResult get_part_content(void *self, uint32_t index, DxcBlob **content) {
    LoadedContainer *loaded = self;
    ComResult result = check_index(loaded, index, content);
    if (content)
        *content = NULL;
    if (result != COM_OK)
        return result;
    Bytes part = loaded->parts.items[index].content;
    return slice_blob(self, loaded->blob, (uint32_t)(part.data - blob_bytes(loaded->blob).data), (uint32_t)part.size,
                      content);
}

static ComResult find_part(void *self, uint32_t name, uint32_t *index) {
    LoadedContainer *loaded = self;
    if (!index || !loaded->blob)
        return check_index(loaded, 0, index);
    for (*index = 0; *index < loaded->parts.count; ++*index)
        if (name_number(&loaded->parts.items[*index]) == name)
            return COM_OK;
    *index = 0;
    return COM_NOT_FOUND;
}

static ComResult reflect_part(void *self, uint32_t index, const ComId *id, void **reflection) {
    LoadedContainer *loaded = self;
    ComResult result = check_index(loaded, index, reflection);
    if (reflection)
        *reflection = NULL;
    if (result != COM_OK)
        return result;
    if (!text_has_word("DXIL ILDB STAT", loaded->parts.items[index].name))
        return COM_NOT_IMPLEMENTED;
    return create_reflection_object(blob_bytes(loaded->blob), id, reflection);
}

static int find_reflection_facet(const ComObject *object, ComId id) {
    (void)object;
    return is_id(id, ID_DXC_CONTAINER_REFLECTION) ? 0 : NO_FACET;
}

void *container_reflection_create(void) {
    static const struct DxcContainerReflectionMethods methods = {
        COM_METHODS, load, count_parts, get_part_name, get_part_content, find_part, reflect_part};
    static const ComClass reflection_class = {sizeof(LoadedContainer), {&methods}, find_reflection_facet, unload};
    return object_create(&reflection_class, 0);
}

static ComResult load_once(void *self, DxcBlob *blob) {
    return blob && !((LoadedContainer *)self)->blob ? load(self, blob) : COM_INVALID_ARGUMENT;
}

typedef struct PartChange {
    LoadedContainer *loaded;
    uint32_t name;
    DxcBlob *content; // NULL removes the part
} PartChange;

// Only the parts that the code does not depend on may change.
static ComResult change_part(Arena *scratch, void *context) {
    PartChange *change = context;
    LoadedContainer *loaded = change->loaded;
    Arena *arena = &loaded->object.arena;
    const char *name = text_from_bytes(scratch, BYTES_OF(change->name));
    if (!loaded->blob || strings_find(text_split(scratch, "ILDB ILDN RTS0 STAT PRIV", " "), name) < 0)
        return COM_INVALID_ARGUMENT;
    if (!container_part(loaded->parts, name).data == !change->content)
        return change->content ? DXC_DUPLICATE_PART : DXC_MISSING_PART;
    container_set(arena, &loaded->parts, name,
                  change->content ? bytes_copy(arena, blob_bytes(change->content)) : (Bytes){0});
    if (text_equal(name, "RTS0"))
        loaded->has_new_root_signature = change->content;
    return COM_OK;
}

static ComResult add_part(void *self, uint32_t name, DxcBlob *content) {
    if (!content || is_container(blob_bytes(content)))
        return COM_INVALID_ARGUMENT;
    return with_memory(change_part, &(PartChange){self, name, content});
}

static ComResult remove_part(void *self, uint32_t name) {
    return with_memory(change_part, &(PartChange){self, name, NULL});
}

typedef struct ContainerWriting {
    const LoadedContainer *loaded;
    OperationResult *result;
} ContainerWriting;

// It is signed only if the one that was loaded is.
static ComResult write_parts(Arena *scratch, void *context) {
    const LoadedContainer *loaded = ((ContainerWriting *)context)->loaded;
    OperationResult *result = ((ContainerWriting *)context)->result;
    const char *error = loaded->has_new_root_signature
                            ? root_signature_check(scratch, container_part(loaded->parts, "RTS0"), loaded->parts)
                            : NULL;
    bool is_signed =
        !error && container_is_signed_or_preview(container_at_start(blob_bytes(loaded->blob)), loaded->parts);
    result->status = error ? DXC_WRONG_ROOT_SIGNATURE : COM_OK;
    result_add(result, result->primary = DXC_OUTPUT_OBJECT,
               (is_signed ? container_write : container_write_unsigned)(scratch, loaded->parts), NULL, scratch);
    if (error)
        result_add(result, DXC_OUTPUT_ERRORS, bytes_of(text_format(scratch, "error: %s\n", error)), NULL, scratch);
    return COM_OK;
}

static ComResult write_built(void *self, DxcResult **result) {
    if (!result || !((LoadedContainer *)self)->blob)
        return COM_INVALID_ARGUMENT;
    ContainerWriting writing = {self, result_create()};
    return object_finish(writing.result, write_parts, &writing, &ID_DXC_RESULT, (void **)result);
}

static int find_builder_facet(const ComObject *object, ComId id) {
    (void)object;
    return is_id(id, ID_DXC_CONTAINER_BUILDER) ? 0 : NO_FACET;
}

void *container_builder_create(void) {
    static const struct DxcContainerBuilderMethods methods = {COM_METHODS, load_once, add_part, remove_part,
                                                              write_built};
    static const ComClass builder_class = {sizeof(LoadedContainer), {&methods}, find_builder_facet, unload};
    return object_create(&builder_class, 0);
}
