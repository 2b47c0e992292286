#include "compile/reflections.h"

#include "spirv/binary.h"

typedef struct Reflecting {
    Compilation *compilation;
    Translation translation;
    Reflection *result;
} Reflecting;

static void reflect_within_limit(void *context) {
    Reflecting *reflecting = context;
    Compilation *compilation = reflecting->compilation;
    Arena *arena = compilation->arena;
    const CompileOptions *options = compilation->options;
    const Module *module = reflecting->translation.module;
    if (!module)
        module = module_read(arena, reflecting->translation.binary, options->source, &compilation->diagnostics);
    if (!module)
        return;
    Reflection *reflection =
        reflect_entry_point(arena, module, find_entry_point(module, options->entry, options->stage));
    if (reflection->overflow) {
        compilation_fail(compilation,
                         "the member '%s' is past the limit of 4 GiB for a block; make it the last, with no length "
                         "[block-too-large]",
                         reflection->overflow->name);
        return;
    }
    if (is_dxil(options))
        reflect_registers(arena, module, reflection);
    reflecting->result = reflection;
}

Reflection *reflect_translation(Compilation *compilation, Translation translation) {
    Reflecting reflecting = {compilation, translation, NULL};
    compilation_limit_memory(compilation, reflect_within_limit, &reflecting);
    return reflecting.result;
}

typedef struct Writing {
    Compilation *compilation;
    const Reflection *reflection;
} Writing;

static void write_within_limit(void *context) {
    const Writing *writing = context;
    writing->compilation->reflection = reflection_json(writing->compilation->arena, writing->reflection);
}

void write_reflection(Compilation *compilation, const Reflection *reflection) {
    if (reflection)
        compilation_limit_memory(compilation, write_within_limit, &(Writing){compilation, reflection});
}
