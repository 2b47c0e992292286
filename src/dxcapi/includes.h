// Files through a client's include handler, and the handler that reads the disk.
#pragma once

#include "dxcapi/object.h"
#include "preprocess/source_cache.h"

typedef struct HandlerFiles {
    DxcIncludeHandler *handler; // with none, there are no files
    Arena *scratch;
    DxcBlob *loaded; // the latest, which the caller releases in the end
} HandlerFiles;

SourceReader handler_reader(HandlerFiles *files);
// The bytes as they are, under the path as it is. They last until the next file is read. `data` is NULL if there is
// none.
Bytes handler_load(HandlerFiles *files, const char *path);

// The method of IDxcUtils and IDxcLibrary, which passes over `self`.
ComResult create_disk_handler(void *self, DxcIncludeHandler **handler);
