// As in DXC, a blob in UTF-8 or in wide characters that is empty or ends in a NUL is also a string, whose size counts
// the NUL. An empty blob has no address, unless it is the result of a conversion.
#include "dxcapi/blob.h"

#include "base/files.h"
#include "base/wide.h"

typedef struct LibraryBlob {
    ComObject object;
    Bytes content;
    bool has_code_page;
    uint32_t code_page;
    void *owner;         // a blob that holds the content, or the allocator of `adopted`
    const void *adopted; // may be NULL
} LibraryBlob;

static const wchar_t nul[1];

// 0 for a code page that has no strings.
static size_t character_size(uint32_t code_page) {
    return code_page == CODE_PAGE_UTF8 ? 1 : code_page == CODE_PAGE_WIDE ? sizeof(wchar_t) : 0;
}

static bool ends_in_nul(Bytes content, uint32_t code_page) {
    size_t size = character_size(code_page);
    return size && content.size >= size && content.size % size == 0 &&
           !memcmp(content.data + content.size - size, nul, size);
}

static void *data_of_blob(void *self) {
    return (void *)((LibraryBlob *)self)->content.data;
}

static size_t size_of_blob(void *self) {
    return ((LibraryBlob *)self)->content.size;
}

static ComResult encoding_of_blob(void *self, ComBool *is_known, uint32_t *code_page) {
    if (!is_known || !code_page)
        return COM_NULL_POINTER;
    *is_known = ((LibraryBlob *)self)->has_code_page;
    *code_page = ((LibraryBlob *)self)->code_page;
    return COM_OK;
}

static const void *text_of_blob(void *self) {
    return size_of_blob(self) ? data_of_blob(self) : nul;
}

static size_t length_of_blob(void *self) {
    return size_of_blob(self) ? size_of_blob(self) / MAX(character_size(((LibraryBlob *)self)->code_page), 1u) - 1 : 0;
}

static int find_facet(const ComObject *object, ComId id) {
    const LibraryBlob *blob = (const LibraryBlob *)object;
    bool is_string =
        character_size(blob->code_page) && (!blob->content.size || ends_in_nul(blob->content, blob->code_page));
    bool has_it = is_id(id, ID_DXC_BLOB) || is_id(id, ID_DXC_BLOB_ENCODING) ||
                  (is_string && is_id(id, blob->code_page == CODE_PAGE_UTF8 ? ID_DXC_BLOB_UTF8 : ID_DXC_BLOB_WIDE));
    return has_it ? 0 : NO_FACET;
}

static void end_blob(ComObject *object) {
    LibraryBlob *blob = (LibraryBlob *)object;
    if (blob->adopted)
        ((ComAllocator *)blob->owner)->methods->free(blob->owner, (void *)blob->adopted);
    com_release(blob->owner);
}

static const struct DxcBlobMethods methods = {COM_METHODS,      data_of_blob, size_of_blob,
                                              encoding_of_blob, text_of_blob, length_of_blob};
static const ComClass blob_class = {sizeof(LibraryBlob), {&methods}, find_facet, end_blob};

// The code page that a byte-order mark tells; the mark is taken off.
static uint32_t take_mark(Bytes *content) {
    static const struct {
        Bytes mark;
        uint32_t code_page;
    } marks[] = {{{"\xEF\xBB\xBF", 3}, CODE_PAGE_UTF8},
                 {{"\xFF\xFE\0\0", 4}, CODE_PAGE_UTF32},
                 {{"\xFF\xFE", 2}, CODE_PAGE_UTF16}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t size = marks[i].mark.size;
        if (content->size >= size && !memcmp(content->data, marks[i].mark.data, size)) {
            *content = (Bytes){content->data + size, content->size - size};
            return marks[i].code_page;
        }
    }
    return CODE_PAGE_UNKNOWN;
}

// `code_page` is NULL if it is not known.
static void set_content(LibraryBlob *blob, Bytes content, const uint32_t *code_page) {
    blob->has_code_page = code_page;
    blob->code_page = code_page ? *code_page : CODE_PAGE_UNKNOWN;
    if (blob->code_page && content.data)
        take_mark(&content);
    bool is_empty = !content.data || !content.size ||
                    (ends_in_nul(content, blob->code_page) && content.size == character_size(blob->code_page));
    blob->content = is_empty ? (Bytes){0} : content;
}

static LibraryBlob *borrowing_blob(Bytes content, const uint32_t *code_page) {
    LibraryBlob *blob = object_create(&blob_class, 0);
    if (blob)
        set_content(blob, content, code_page);
    return blob;
}

static LibraryBlob *copying_blob(Bytes content, const uint32_t *code_page) {
    content.size = content.data ? content.size : 0;
    size_t added = code_page && !ends_in_nul(content, *code_page) ? character_size(*code_page) : 0;
    LibraryBlob *blob = object_create(&blob_class, content.size + added);
    if (!blob)
        return NULL;
    if (content.size)
        memcpy(blob + 1, content.data, content.size);
    set_content(blob, (Bytes){(const char *)(blob + 1), content.size + added}, code_page);
    return blob;
}

DxcBlob *blob_of_bytes(Bytes content) {
    return (DxcBlob *)copying_blob(content, NULL);
}

DxcBlob *blob_of_text(Bytes text) {
    return (DxcBlob *)copying_blob(text, &(uint32_t){CODE_PAGE_UTF8});
}

DxcBlob *blob_of_wide_text(Arena *scratch, Bytes text) {
    return (DxcBlob *)copying_blob(units_from_text(scratch, text), &(uint32_t){CODE_PAGE_WIDE});
}

Bytes blob_bytes(DxcBlob *blob) {
    return (Bytes){blob->methods->data(blob), blob->methods->size(blob)};
}

DxcBuffer blob_buffer(DxcBlob *blob) {
    DxcBuffer buffer = {blob->methods->data(blob), blob->methods->size(blob), CODE_PAGE_UNKNOWN};
    void *encoded;
    if (com_query(blob, ID_DXC_BLOB_ENCODING, &encoded) < 0)
        return buffer;
    ComBool is_known[sizeof(int32_t)] = {0}; // room for a client on Linux whose BOOL is an int
    if (((DxcBlob *)encoded)->methods->encoding(encoded, is_known, &buffer.code_page) < 0 || !*is_known)
        buffer.code_page = CODE_PAGE_UNKNOWN;
    com_release(encoded);
    return buffer;
}

// As UTF-8 with no byte-order mark: the buffer's own bytes, if they are that. `data` is NULL if it ends within a
// character.
static Bytes buffer_as_utf8(Arena *arena, DxcBuffer buffer) {
    Bytes content = buffer.data ? (Bytes){buffer.data, buffer.size} : bytes_of("");
    uint32_t marked = take_mark(&content), code_page = marked ? marked : buffer.code_page;
    size_t unit_size = code_page == CODE_PAGE_UTF16 ? 2 : code_page == CODE_PAGE_UTF32 ? 4 : 1;
    return unit_size == 1             ? content
           : content.size % unit_size ? (Bytes){0}
                                      : text_from_units(arena, content, unit_size);
}

// A source that was joined from blobs has their NULs in it, which DXC reads as spaces. A NUL at the start is a sign of
// wide text, which the preprocessor reads or explains.
Bytes buffer_as_source(Arena *arena, DxcBuffer buffer) {
    Bytes text = buffer_as_utf8(arena, buffer);
    const char *first = text.size ? memchr(text.data, 0, text.size - 1) : NULL;
    if (!first || first - text.data < (ptrdiff_t)sizeof(uint32_t))
        return text;
    char *spaced = arena_copy(arena, text.data, text.size);
    for (size_t i = 0; i < text.size; i++)
        spaced[i] = spaced[i] ? spaced[i] : ' ';
    return (Bytes){spaced, text.size};
}

static ComResult give_blob(void *made, DxcBlob **blob) {
    if (!blob) {
        com_release(made);
        return COM_INVALID_ARGUMENT;
    }
    *blob = made;
    return made ? COM_OK : COM_OUT_OF_MEMORY;
}

// With no offset and no size it is the whole.
ComResult slice_blob(void *self, DxcBlob *whole, uint32_t offset, uint32_t size, DxcBlob **blob) {
    (void)self;
    if (!whole || !blob)
        return COM_NULL_POINTER;
    *blob = NULL;
    Bytes content = blob_bytes(whole);
    if ((size_t)offset + size > content.size)
        return COM_INVALID_ARGUMENT;
    if (!offset && !size)
        return com_query(whole, ID_DXC_BLOB, (void **)blob);
    LibraryBlob *slice = borrowing_blob((Bytes){content.data + offset, size}, NULL);
    if (slice)
        com_retain(slice->owner = whole);
    return give_blob(slice, blob);
}

ComResult borrow_for_blob(void *self, const void *data, uint32_t size, uint32_t code_page, DxcBlob **blob) {
    (void)self;
    return give_blob(borrowing_blob((Bytes){data, size}, &code_page), blob);
}

ComResult adopt_for_blob(void *self, const void *data, ComAllocator *allocator, uint32_t size, uint32_t code_page,
                         DxcBlob **blob) {
    ComResult result = allocator ? borrow_for_blob(self, data, size, code_page, blob) : COM_INVALID_ARGUMENT;
    if (result == COM_OK) {
        com_retain(((LibraryBlob *)*blob)->owner = allocator);
        ((LibraryBlob *)*blob)->adopted = data;
    }
    return result;
}

ComResult copy_to_blob(void *self, const void *data, uint32_t size, uint32_t code_page, DxcBlob **blob) {
    (void)self;
    return give_blob(copying_blob((Bytes){data, size}, &code_page), blob);
}

typedef struct FileLoading {
    const wchar_t *path;
    const uint32_t *code_page;
    LibraryBlob *blob;
} FileLoading;

static ComResult load_file(Arena *scratch, void *context) {
    FileLoading *loading = context;
    Bytes content;
    int error = file_read(&loading->blob->object.arena, text_from_wide(scratch, loading->path), INT32_MAX, &content);
    if (error)
        return means_missing(error) ? COM_FILE_NOT_FOUND : COM_FAILED;
    set_content(loading->blob, content, loading->code_page);
    return COM_OK;
}

ComResult load_blob(void *self, const wchar_t *path, uint32_t *code_page, DxcBlob **blob) {
    (void)self;
    if (!path || !blob)
        return COM_NULL_POINTER;
    FileLoading loading = {path, code_page, object_create(&blob_class, 0)};
    return object_finish(loading.blob, load_file, &loading, &ID_DXC_BLOB, (void **)blob);
}

typedef struct Recoding {
    DxcBlob *blob, **text;
    bool is_to_wide;
} Recoding;

static ComResult recode(Arena *scratch, void *context) {
    Recoding *recoding = context;
    if (!recoding->blob || !recoding->text)
        return COM_NULL_POINTER;
    if (com_query(recoding->blob, recoding->is_to_wide ? ID_DXC_BLOB_WIDE : ID_DXC_BLOB_UTF8,
                  (void **)recoding->text) >= 0)
        return COM_OK;
    *recoding->text = NULL;
    Bytes text = buffer_as_utf8(scratch, blob_buffer(recoding->blob));
    if (!text.data)
        return DXC_BAD_ENCODING;
    LibraryBlob *made = (LibraryBlob *)(recoding->is_to_wide ? blob_of_wide_text(scratch, text) : blob_of_text(text));
    if (made)
        made->content.data = text_of_blob(made);
    return give_blob(made, recoding->text);
}

ComResult blob_to_utf8(void *self, DxcBlob *blob, DxcBlob **text) {
    (void)self;
    return with_memory(recode, &(Recoding){blob, text, false});
}

ComResult blob_to_wide(void *self, DxcBlob *blob, DxcBlob **text) {
    (void)self;
    return with_memory(recode, &(Recoding){blob, text, true});
}
