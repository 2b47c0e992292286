#include "compile/containers.h"

#include "compile/debug_levels.h"
#include "container/resources.h"

const char *root_signature_macro(const CompileOptions *options) {
    if (!is_dxil(options) || options->emit == EMIT_PREPROCESSED)
        return NULL;
    const ContainerOptions *container = &options->container;
    bool names_none = container->root_signature_define && text_equal(options->entry, "main");
    return container->is_root_signature && !names_none ? options->entry : container->root_signature_define;
}

// The macro's strings are joined, and words outside of them count as well.
static RootSignatureSource source_from_macro(const Compilation *compilation) {
    const Token *tokens = compilation->preprocessed.final_macro;
    Buffer text = {.arena = compilation->arena};
    for (const Token *token = tokens; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_STRING)
            buffer_append(&text, token->symbol->text + 1, token->symbol->length - 2);
        else
            buffer_append_text(&text, token_spelling(token));
    return (RootSignatureSource){buffer_text(&text), tokens->location};
}

static Bytes refuse(Compilation *compilation, Location location, const char *message) {
    source_map_diagnose(compilation->preprocessed.sources, &compilation->diagnostics, KILN_SEVERITY_ERROR, location,
                        message);
    return (Bytes){0};
}

// An engine's shaders share a few root signatures, so each is compiled once.
static Bytes compile_text(Compilation *compilation, RootSignatureSource source, RootSignatureScope scope) {
    RootSignatureVersion version = compilation->options->hlsl.root_signature_version;
    Hash hash = hash_bytes(bytes_of(source.text));
    uint64_t key[] = {hash.low, hash.high, version, scope};
    MapEntry *entry = session_result(compilation->session, BYTES_OF(key));
    if (entry->value)
        return bytes_copy(compilation->arena, *(const Bytes *)entry->value);
    Bytes compiled;
    const char *error = root_signature_compile(compilation->arena, source.text, version, scope, &compiled);
    if (error)
        return refuse(compilation, source.location, error);
    session_keep_result(compilation->session, entry, compiled);
    return compiled;
}

Bytes compile_root_signature_alone(Compilation *compilation) {
    Arena *arena = compilation->arena;
    const CompileOptions *options = compilation->options;
    const char *mistake =
        !is_dxil(options)               ? "a root signature is only for the target dxil"
        : compilation->wants_reflection ? "a root signature alone has no reflection"
        : !compilation->preprocessed.final_macro
            ? text_format(arena, "the root signature's macro '%s' is not defined", root_signature_macro(options))
            : NULL;
    if (mistake) {
        compilation_fail(compilation, "%s [root-signature-job]", mistake);
        return (Bytes){0};
    }
    container_set(arena, &compilation->container, "RTS0",
                  compile_text(compilation, source_from_macro(compilation), ROOT_SIGNATURE_EITHER));
    return container_write(arena, compilation->container);
}

// A library has its root signatures as subobjects. As in DXC, a macro that is not defined leaves the attribute's.
static void add_root_signature(Compilation *compilation, Container *container) {
    RootSignatureSource source =
        compilation->preprocessed.final_macro ? source_from_macro(compilation) : compilation->root_signature;
    if (!source.text || container_part(*container, "RDAT").data)
        return;
    Bytes compiled = compile_text(compilation, source, ROOT_SIGNATURE_GLOBAL);
    const char *error = compiled.data ? root_signature_check(compilation->arena, compiled, *container) : NULL;
    if (error)
        refuse(compilation, source.location, error);
    container_set(compilation->arena, container, "RTS0", compiled);
}

Container strip_container(Arena *arena, Container container, const ContainerOptions *options) {
    const char *stripped[] = {options->strip_debug ? "ILDB" : NULL, options->strip_reflection ? "STAT" : NULL,
                              options->strip_root_signature ? "RTS0" : NULL};
    for (size_t i = 0; i < COUNT_OF(stripped); i++)
        if (stripped[i])
            container_set(arena, &container, stripped[i], (Bytes){0});
    return container;
}

Bytes finish_container(Compilation *compilation, Bytes parts) {
    Arena *arena = compilation->arena;
    const ContainerOptions *options = &compilation->options->container;
    Container *container = &compilation->container;
    if (!container_read(arena, parts, container))
        return (Bytes){0};
    add_root_signature(compilation, container);
    add_shader_hash(arena, container, options->hash_source);
    if (container_part(*container, "ILDB").data)
        add_debug_name(arena, container, options->debug_name);
    if (!embeds_source(compilation->options))
        hide_debug_folder(arena, container);
    if (options->has_private_pdb && container_part(*container, "ILDB").data)
        container_set(arena, container, "PRIV", debug_database(arena, *container));
    return container_write(arena, strip_container(arena, *container, options));
}
