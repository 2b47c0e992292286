#include "lsp/documents.h"

#include "base/path.h"
#include "base/real_paths.h"
#include "compile/disk.h"

const char *real_name(Arena *arena, const char *path) {
    RealPaths paths = real_paths_create(arena);
    return real_path(&paths, path);
}

Document *document_open(Documents *documents, const char *uri, const char *path, Bytes text) {
    Arena own = {0};
    Document *document = NEW(&own, Document);
    *document = (Document){.arena = own, .job = NO_JOB};
    Arena *arena = document->text.arena = document->wanted_job.arena = &document->arena;
    document->uri = text_copy(arena, uri);
    document->path = text_copy(arena, path);
    document->real = real_name(arena, path);
    document_replace(documents, document, 0, 0, text);
    ARRAY_PUSH(&documents->arena, documents->list, document);
    return document;
}

void document_close(Documents *documents, Document *document) {
    uint32_t kept = 0;
    FOR_EACH(Document *, other, documents->list)
        if (*other != document)
            documents->list.items[kept++] = *other;
    documents->list.count = kept;
    documents->edit_count++;
    Arena arena = document->arena;
    arena_free(&arena);
}

void document_replace(Documents *documents, Document *document, uint32_t begin, uint32_t end, Bytes text) {
    Buffer *own = &document->text;
    if (own->size - (end - begin) + text.size >= own->capacity)
        buffer_reserve(own, text.size);
    memmove(own->data + begin + text.size, own->data + end, own->size - end);
    memcpy(own->data + begin, text.data, text.size);
    own->size = own->size - (end - begin) + text.size;
    own->data[own->size] = 0;
    documents->edit_count++;
}

void documents_clear(Documents *documents) {
    while (documents->list.count)
        document_close(documents, ARRAY_LAST(documents->list));
}

Document *document_with_uri(const Documents *documents, const char *uri) {
    FOR_EACH(Document *const, document, documents->list)
        if (text_equal((*document)->uri, uri))
            return *document;
    return NULL;
}

Document *document_of_file(const Documents *documents, const char *real) {
    for (uint32_t i = documents->list.count; i-- > 0;)
        if ((NAMES_IGNORE_CASE ? text_equal_ignoring_case : text_equal)(documents->list.items[i]->real, real))
            return documents->list.items[i];
    return NULL;
}

char *document_source(Arena *arena, const Document *document) {
    char *text = text_from_bytes(arena, buffer_bytes(&document->text));
    if (text_starts_with(text, "\xEF\xBB\xBF"))
        memset(text, ' ', 3);
    return text;
}

static ReadStatus read_document(void *documents, Arena *arena, const char *path, Bytes *content) {
    Arena scratch = {0};
    const Document *document = document_of_file(documents, real_name(&scratch, path));
    arena_free(&scratch);
    if (!document)
        return disk_reader().read(NULL, arena, path, content);
    *content = (Bytes){document_source(arena, document), document->text.size};
    return READ_DONE;
}

SourceReader documents_reader(Documents *documents) {
    SourceReader reader = disk_reader();
    reader.context = documents;
    reader.read = read_document;
    return reader;
}
