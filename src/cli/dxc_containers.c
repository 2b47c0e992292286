#include "cli/dxc_containers.h"

#include "base/files.h"
#include "compile/containers.h"
#include "container/describe.h"
#include "container/resources.h"

enum { LARGEST_FILE = 1 << 30 };

bool asks_for_no_listing(const ContainerRequest *request) {
    return request->debug_database || request->private_data || request->checked_root_signature ||
           request->extracts_root_signature;
}

static bool read_whole(Arena *arena, const char *path, Bytes *content) {
    int error = file_or_pipe_read(arena, path, LARGEST_FILE, content);
    if (error)
        complain(EXIT_BAD_INPUT, "cannot read %s: %s", path, uv_strerror(error));
    return !error;
}

bool read_container_file(Arena *arena, const char *path, Container *container) {
    Bytes file;
    if (!read_whole(arena, path, &file))
        return false;
    bool is_read = container_read(arena, file, container);
    if (!is_read)
        complain(EXIT_BAD_INPUT, "%s: %s", path,
                 is_container(file) ? "the container is damaged" : "this is no DXIL container");
    return is_read;
}

bool write_description(CommandFiles *files, const char *path, Bytes container, const char *destination) {
    Bytes description = container_json(files->uses.arena, container);
    if (!description.data)
        complain(EXIT_BAD_INPUT, "%s: the container is damaged", path);
    else
        queue_output(files, destination, description);
    return description.data;
}

ExitStatus inspect_container(Arena *arena, const char *path) {
    Bytes file;
    CommandFiles *files = command_files_create(arena);
    bool is_described = read_whole(arena, path, &file) && write_description(files, path, file, "-");
    return write_outputs(files, is_described ? EXIT_DONE : EXIT_BAD_INPUT);
}

// The file is a container, as the profiles rootsig_1_N and -Frs write it.
static Bytes read_fitting_root_signature(Arena *arena, const char *path, Container shader) {
    Container holder;
    if (!read_container_file(arena, path, &holder))
        return (Bytes){0};
    Bytes signature = container_part(holder, "RTS0");
    const char *error = signature.data ? root_signature_check(arena, signature, shader) : "it has no root signature";
    if (error)
        complain(EXIT_BAD_INPUT, "%s: %s", path, error);
    return error ? (Bytes){0} : signature;
}

static bool replace_parts(Arena *arena, const ContainerRequest *request, Container *container) {
    Bytes content = {0};
    if (request->new_private_data && !read_whole(arena, request->new_private_data, &content))
        return false;
    if (request->new_private_data || request->strips_private)
        container_set(arena, container, "PRIV", content);
    if (!request->new_root_signature)
        return true;
    content = read_fitting_root_signature(arena, request->new_root_signature, *container);
    container_set(arena, container, "RTS0", content);
    return content.data;
}

static bool has_part(Container container, const char *name, const char *what) {
    if (!container_part(container, name).data)
        complain(EXIT_BAD_INPUT, "the shader has no %s", what);
    return container_part(container, name).data;
}

static bool write_debug_database(Arena *arena, CommandFiles *files, const char *path, Container container) {
    if (!has_part(container, "ILDB", "debug information for -Fd: add -Zi") || !has_part(container, "HASH", "hash"))
        return false;
    if (names_folder(path))
        path = text_format(arena, "%.*s/%s.pdb", (int)strlen(path) - 1, path, shader_hash_text(arena, container));
    queue_output(files, path, debug_database(arena, container));
    return true;
}

// As in DXC, -Frs writes nothing for a shader with no root signature, so that one command line serves all.
static bool write_parts(CommandFiles *files, const ContainerRequest *request, Container container) {
    Arena *arena = files->uses.arena;
    if ((request->debug_database && !write_debug_database(arena, files, request->debug_database, container)) ||
        (request->reflection && !has_part(container, "STAT", "reflection")) ||
        (request->hash && !has_part(container, "HASH", "hash")) ||
        (request->private_data && !has_part(container, "PRIV", "private data")))
        return false;
    if (request->reflection)
        queue_output(files, request->reflection, reflection_parts(arena, container));
    if (request->root_signature && container_part(container, "RTS0").data)
        queue_output(files, request->root_signature, root_signature_alone(arena, container));
    if (request->hash)
        queue_output(files, request->hash, container_part(container, "HASH"));
    if (request->private_data)
        queue_output(files, request->private_data, container_part(container, "PRIV"));
    return true;
}

Bytes serve_container_request(CommandFiles *files, const ContainerRequest *request, Container container,
                              ContainerOptions options) {
    Arena *arena = files->uses.arena;
    const char *checked = request->checked_root_signature;
    if ((checked && !read_fitting_root_signature(arena, checked, container).data) ||
        !replace_parts(arena, request, &container) || !write_parts(files, request, container))
        return (Bytes){0};
    if (request->extracts_root_signature && !has_part(container, "RTS0", "root signature"))
        return (Bytes){0};
    return request->extracts_root_signature ? root_signature_alone(arena, container)
                                            : container_write(arena, strip_container(arena, container, &options));
}
