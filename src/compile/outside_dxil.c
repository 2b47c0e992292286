#include "compile/outside_dxil.h"

#include "compile/debug_levels.h"
#include "compile/reflections.h"
#include "reflect/from_container.h"

// DXC also gives the parts for reflection apart, for when it strips them.
static Container with_reflection(Arena *arena, Container container, Bytes file) {
    Container parts;
    if (!container_part(container, "STAT").data && file.size && container_read_any(arena, file, &parts))
        container_set(arena, &container, "STAT", container_part(parts, "STAT"));
    return container;
}

Bytes take_outside_container(Compilation *compilation, Translation translation) {
    Arena *arena = compilation->arena;
    const CompileOptions *options = compilation->options;
    Container container;
    bool is_whole = container_read(arena, translation.binary, &container);
    if (is_whole && compilation->wants_reflection) {
        const Reflection *reflection =
            reflect_container(arena, with_reflection(arena, container, translation.reflection_parts), options->entry);
        write_reflection(compilation, reflection);
        is_whole = reflection;
    }
    if (!is_whole) {
        compilation_fail(compilation,
                         "the compiler wrote a container that has no DXIL, or is damaged [outside-compiler]");
        return (Bytes){0};
    }
    compilation->container = container;
    if (embeds_source(options) || !container_part(container, "ILDB").data)
        return translation.binary;
    container_set(arena, &container, "ILDB", (Bytes){0});
    return (container_is_signed_or_preview(translation.binary, container) ? container_write
                                                                          : container_write_unsigned)(arena, container);
}
