#include "compile/llvm_jobs.h"

#include "reflect/reflect.h"
#include "spirv/binary.h"
#include "spirv/bindings.h"

bool is_llvm_text(const CompileOptions *options) {
    return options->emit == EMIT_LLVM || (options->emit == EMIT_BINARY && options->target->family == TARGET_LLVM);
}

bool is_dxil(const CompileOptions *options) {
    return options->emit >= EMIT_DXIL || options->target->family == TARGET_DXIL;
}

bool is_made_by_llvm(const CompileOptions *options) {
    return options->emit >= EMIT_LLVM || is_llvm_text(options) || (options->emit == EMIT_BINARY && is_dxil(options));
}

const HlslOptions *hlsl_options_for_target(Arena *arena, const CompileOptions *options) {
    if (!is_dxil(options))
        return &options->hlsl;
    HlslOptions *changed = arena_copy(arena, &options->hlsl, sizeof options->hlsl);
    changed->layout = HLSL_LAYOUT_DX;
    changed->checked_bindings = false;
    changed->beyond_dxc = true;
    return changed;
}

Strings hlsl_macros_for_target(const CompileOptions *options, Strings macros) {
    uint32_t kept = 0;
    FOR_EACH(const char *, macro, macros)
        if (!is_dxil(options) || (!text_starts_with(*macro, "__spirv__") && !text_starts_with(*macro, "__SPIRV_")))
            macros.items[kept++] = *macro;
    macros.count = kept;
    return macros;
}

static void assign_registers_of_class(Module *module, const Reflection *reflection, char register_class) {
    BindingAllocator allocator = {.arena = module->arena};
    uint32_t *counts = NEW_ARRAY(module->arena, uint32_t, module->ids.count);
    FOR_EACH(const ReflectedResource, resource, reflection->resources) {
        const HlslFacts *facts = resource->hlsl;
        if (!facts || facts->register_class != register_class)
            continue;
        counts[resource->variable] = MAX(resource->count, 1u);
        if (facts->has_register)
            bindings_reserve(&allocator, facts->register_space, facts->register_index, counts[resource->variable]);
    }
    FOR_EACH_INSTRUCTION(global, module->globals) {
        HlslFacts *facts = counts[global->result] ? module_id(module, global->result)->facts : NULL;
        if (facts && !facts->has_register) {
            facts->register_index = bindings_allocate(&allocator, facts->register_space, 0, counts[global->result]);
            facts->has_register = true;
        }
    }
}

void assign_registers(Module *module) {
    const Reflection *reflection = reflect_module(module->arena, module, NULL);
    for (const char *register_class = "btsu"; *register_class; register_class++)
        assign_registers_of_class(module, reflection, *register_class);
}

static Bytes ask(Compilation *compilation, Bytes input, bool input_is_spirv, LlvmProduct product) {
    const CompileOptions *options = compilation->options;
    LlvmRequest request = {.input = input,
                           .input_is_spirv = input_is_spirv,
                           .product = product,
                           .path = options->source,
                           .entry = options->entry,
                           .stage = options->stage,
                           .spirv_version =
                               options->spirv_version ? options->spirv_version : options->target->spirv_version,
                           .shader_model = options->hlsl.shader_model};
    return llvm_ask(&compilation->session->llvm, &request, &compilation->diagnostics);
}

Bytes llvm_compile_source(Compilation *compilation, Bytes source, LlvmProduct product) {
    return source.data ? ask(compilation, source, false, product) : source;
}

bool excuse_invalid_kernel(Compilation *compilation, Bytes binary) {
    if (!is_llvm_text(compilation->options) || compilation->wants_reflection ||
        compilation->options->warnings == WARNINGS_AS_ERRORS)
        return false;
    Diagnostics unheard = {.arena = compilation->arena};
    const Module *module = module_read(compilation->arena, binary, compilation->options->source, &unheard);
    if (!module || !module_has_capability(module, SpvCapabilityKernel))
        return false;
    FOR_EACH(KilnDiagnostic, diagnostic, compilation->diagnostics.list)
        diagnostic->severity = MIN(diagnostic->severity, KILN_SEVERITY_WARNING);
    compilation->diagnostics.error_count = 0;
    return true;
}

Bytes llvm_compile_module(Compilation *compilation, Bytes binary, Module *module) {
    const CompileOptions *options = compilation->options;
    if (module) {
        facts_to_decorations(module);
        binary = module_write(module, (WriteOptions){.names = options->debug_info != KILN_DEBUG_NONE, .lines = true});
    }
    return ask(compilation, binary, true,
               is_llvm_text(options)                ? LLVM_TEXT
               : options->emit == EMIT_DXIL_BITCODE ? LLVM_DXIL_BITCODE
                                                    : LLVM_DXIL);
}
