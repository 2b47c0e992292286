// What a command line of DXC asks for, whether it comes to `kiln dxc` or to the library that stands in for DXC's.
#pragma once

#include "compile/options.h"

// The flags that write parts of a DXIL container apart, or change them. Each text is a file's path.
typedef struct ContainerRequest {
    const char *debug_database, *reflection, *root_signature, *hash, *private_data;
    const char *new_root_signature, *checked_root_signature, *new_private_data;
    bool embeds_debug, has_slim_debug, strips_private, extracts_root_signature;
} ContainerRequest;

typedef struct DxcRequest {
    const char *object, *assembly, *header, *variable, *messages, *preprocessed, *depfile;
    bool spirv, preprocess, dependencies_only, dependencies_too, show_includes, is_compiled;
    ContainerRequest container;
} DxcRequest;

// The flags that fill in a DxcRequest. The others are compile options.
extern const Option dxc_request_options[];

// Takes out the words that are to be passed over.
Strings screen_dxc_words(Arena *arena, Strings words);
// The first list of settings is the request's.
Arguments parse_dxc_words(Arena *arena, Strings words);
// Returns NULL, or a message.
const char *dxc_compile_options(Arena *arena, const DxcRequest *request, Arguments arguments, const char *source,
                                CompileOptions *options);

// DXC writes either the rule or the module. Here -MD and -MF give a build both from one run.
bool wants_module(const DxcRequest *request);

// As the path of -Fd may.
static inline bool names_folder(const char *path) {
    return text_ends_with(path, "/") || text_ends_with(path, "\\");
}
