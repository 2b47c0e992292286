// DXC's flags that write parts of a DXIL container apart, or change them.
#pragma once

#include "cli/command_files.h"
#include "compile/dxc/request.h"

// Whether one of its flags keeps DXC from printing the listing, as -Fo does.
bool asks_for_no_listing(const ContainerRequest *request);

// These say so if they fail.
ExitStatus inspect_container(Arena *arena, const char *path);
bool write_description(CommandFiles *files, const char *path, Bytes container, const char *destination);
bool read_container_file(Arena *arena, const char *path, Container *container);
// Queues the files that the flags name, and gives the container that is left.
Bytes serve_container_request(CommandFiles *files, const ContainerRequest *request, Container container,
                              ContainerOptions options);
