// Paths in outputs, which must not tell where a project or an SDK lay. They may come from any system's compiler.
#pragma once

#include "base/text.h"

// The file's name if the path is absolute, and otherwise the path itself.
static inline Bytes shipped_path(Bytes path) {
    size_t start = 0;
    bool has_drive = path.size > 2 && path.data[1] == ':';
    bool is_url = path.size > 5 && memcmp(path.data, "file:/", 6) == 0;
    if (has_drive || is_url || (path.size && (path.data[0] == '/' || path.data[0] == '\\')))
        for (size_t i = 0; i < path.size; i++)
            start = path.data[i] == '/' || path.data[i] == '\\' ? i + 1 : start;
    return (Bytes){path.data + start, path.size - start};
}
