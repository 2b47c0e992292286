// DXC's flags that write parts of a DXIL container apart, or change them.
#pragma once

#include "cli/command_files.h"

// Each text is a file's path.
typedef struct ContainerRequest {
    const char *debug_database, *reflection, *root_signature, *hash, *private_data;
    const char *new_root_signature, *checked_root_signature, *new_private_data;
    bool embeds_debug, has_slim_debug, strips_private, extracts_root_signature;
    CommandFiles *files;
} ContainerRequest;

// The first flag that is refused for SPIR-V, or NULL. -Frs and -Fsh only write nothing there.
const char *flag_only_for_dxil(const ContainerRequest *request);
// Whether one of its flags keeps DXC from printing the listing, as -Fo does.
bool asks_for_no_listing(const ContainerRequest *request);
// Those that the flags imply.
void add_container_settings(Arena *arena, const ContainerRequest *request, Settings *settings);

// These say so if they fail.
ExitStatus inspect_container(Arena *arena, const char *path);
bool write_description(CommandFiles *files, const char *path, Bytes container, const char *destination);
bool read_container_file(Arena *arena, const char *path, Container *container);
// Queues the files that the flags name, and gives the container that is left.
Bytes serve_container_request(Arena *arena, const ContainerRequest *request, Container container,
                              ContainerOptions options);
