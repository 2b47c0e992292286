#include "dxcapi/version.h"

#include "base/hash.h"
#include "ir/direct3d/extensions.h"
#include "platform/platform.h"

#include <inttypes.h>
#include <stdio.h>

// As DXC's, it is the newest version of DXIL.
static ComResult get_version(void *self, uint32_t *major, uint32_t *minor) {
    (void)self;
    if (!major || !minor)
        return COM_INVALID_ARGUMENT;
    *major = 1;
    *minor = NEWEST_RELEASED_MINOR;
    return COM_OK;
}

static ComResult get_version_flags(void *self, uint32_t *flags) {
    (void)self;
    if (!flags)
        return COM_INVALID_ARGUMENT;
    *flags = 0;
    return COM_OK;
}

static ComResult give_text(const char *text, char **copy) {
    if (!copy)
        return COM_INVALID_ARGUMENT;
    *copy = copy_for_client((Bytes){text, strlen(text) + 1});
    return *copy ? COM_OK : COM_OUT_OF_MEMORY;
}

static void take_own_build_id(void *context, const char *path, BuildId id) {
    if (!*path || text_equal(path, platform_library_path())) // the program comes first
        *(Hash *)context = hash_bytes((Bytes){id.bytes, id.size});
}

// Engines key their caches by the commit, so it differs for each build of the library.
static ComResult get_commit(void *self, uint32_t *count, char **hash) {
    (void)self;
    if (!count)
        return COM_INVALID_ARGUMENT;
    Hash identity = {0};
    platform_loaded_build_ids(take_own_build_id, &identity);
    char digits[sizeof "01234567"];
    snprintf(digits, sizeof digits, "%08" PRIx32, (uint32_t)identity.low);
    *count = 0;
    return give_text(digits, hash);
}

static ComResult get_version_text(void *self, char **text) {
    (void)self;
    return give_text("Kiln " KILN_VERSION, text);
}

const struct DxcVersionMethods version_methods = {COM_METHODS, get_version, get_version_flags, get_commit};
const struct DxcVersionTextMethods version_text_methods = {COM_METHODS, get_version_text};
