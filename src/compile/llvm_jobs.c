#include "compile/llvm_jobs.h"

#include "spirv/binary.h"

bool is_made_by_llvm(const CompileOptions *options) {
    return options->emit >= EMIT_LLVM || (options->emit == EMIT_BINARY && options->target->family == TARGET_DXIL);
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
    if (compilation->options->emit != EMIT_LLVM || compilation->wants_reflection ||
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
               options->emit == EMIT_LLVM           ? LLVM_TEXT
               : options->emit == EMIT_DXIL_BITCODE ? LLVM_DXIL_BITCODE
                                                    : LLVM_DXIL);
}
