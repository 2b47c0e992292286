// After the magic, each entry is the size of its key, the size of its module, the key and the module, with no padding.
#include "bundle/shadermake_blob.h"

#include "base/path.h"
#include "base/record.h"
#include "bundle/as_c.h"

void append_to_blob(Buffer *blob, const Job *job, Bytes module, bool is_alone) {
    Bytes key = bytes_of(job_blob_key(blob->arena, job));
    if (key.size || !is_alone) {
        buffer_append_text(blob, blob->size ? "" : SHADERMAKE_BLOB_MAGIC);
        put_number(blob, (uint32_t)key.size);
        put_number(blob, (uint32_t)module.size);
        buffer_append(blob, key.data, key.size);
    }
    buffer_append(blob, module.data, module.size);
}

Bytes blob_as_header(Arena *arena, Bytes blob, const char *path, const Target *target) {
    const char *name = path_without_extension(arena, path_without_extension(arena, path_name(path)));
    const char *platform = text_equal(target->extension, ".spv") ? ".spirv" : target->extension;
    Buffer text = {.arena = arena};
    begin_c_arrays(&text, path);
    buffer_format(&text, "\nKILN_ALIGNED const unsigned char %s[] = ",
                  c_symbol_of(arena, text_format(arena, "g_%s%s", name, platform)));
    append_c_initializer(&text, blob, false);
    return buffer_bytes(&text);
}
