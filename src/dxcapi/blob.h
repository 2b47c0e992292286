// Blobs: bytes with a count of references, and perhaps an encoding.
#pragma once

#include "dxcapi/object.h"

// These three copy the content, and return NULL if there is no memory. A text gets a NUL.
DxcBlob *blob_of_bytes(Bytes content);
DxcBlob *blob_of_text(Bytes text);
DxcBlob *blob_of_wide_text(Arena *scratch, Bytes text);

// Each of these takes any blob, a client's too.
Bytes blob_bytes(DxcBlob *blob);
// The code page is CODE_PAGE_UNKNOWN if the blob has none.
DxcBuffer blob_buffer(DxcBlob *blob);

// The text for the preprocessor, which may be the buffer's own bytes. `data` is NULL if it ends within a character.
Bytes buffer_as_source(Arena *arena, DxcBuffer buffer);

// The methods of IDxcUtils and IDxcLibrary that make blobs. They pass over `self`.
ComResult slice_blob(void *self, DxcBlob *whole, uint32_t offset, uint32_t size, DxcBlob **blob);
ComResult borrow_for_blob(void *self, const void *data, uint32_t size, uint32_t code_page, DxcBlob **blob);
ComResult adopt_for_blob(void *self, const void *data, ComAllocator *allocator, uint32_t size, uint32_t code_page,
                         DxcBlob **blob);
ComResult copy_to_blob(void *self, const void *data, uint32_t size, uint32_t code_page, DxcBlob **blob);
ComResult load_blob(void *self, const wchar_t *path, uint32_t *code_page, DxcBlob **blob);
ComResult blob_to_utf8(void *self, DxcBlob *blob, DxcBlob **text);
ComResult blob_to_wide(void *self, DxcBlob *blob, DxcBlob **text);
