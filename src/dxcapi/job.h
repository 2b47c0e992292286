// One compile: from DXC's words and a text to a result's outputs.
#pragma once

#include "dxcapi/object.h"

typedef struct LibraryJob {
    DxcBuffer source;
    const wchar_t **words;
    uint32_t word_count;
    DxcIncludeHandler *includes;
    bool embeds_debug; // unless the words say otherwise
} LibraryJob;

ComResult run_library_job(LibraryJob job, const ComId *id, void **result);
