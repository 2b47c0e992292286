#include "base/identity.h"

#include "base/path.h"
#include "platform/platform.h"
#include "release.h"

static void add_loaded(void *context, const char *path, BuildId id) {
    Hash *identity = context;
    Arena arena = {0};
    const char *name = text_lower(&arena, path_name(path));
    if (!*name || strstr(name, "shaderc") || strstr(name, "glslang") || strstr(name, "spirv")) {
        id = id.size ? id : platform_file_build_id(path);
        Hash both[] = {*identity, hash_bytes((Bytes){id.bytes, id.size})};
        *identity = hash_bytes(BYTES_OF(both));
    }
    arena_free(&arena);
}

Hash program_identity(void) {
    if (*KILN_RELEASE_DIGEST)
        return hash_bytes(bytes_of(KILN_RELEASE_DIGEST));
    Hash identity = {0};
    platform_loaded_build_ids(add_loaded, &identity);
    return identity;
}

Hash file_identity(const char *path) {
    BuildId id = platform_file_build_id(path);
    return hash_bytes((Bytes){id.bytes, id.size});
}
