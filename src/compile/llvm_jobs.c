#include "compile/llvm_jobs.h"

#include "spirv/binary.h"

bool is_llvm_text(const CompileOptions *options) {
    return options->emit == EMIT_LLVM || (options->emit == EMIT_BINARY && options->target->family == TARGET_LLVM);
}

static Bytes ask(Compilation *compilation, Bytes input, bool input_is_spirv, LlvmProduct product) {
    const CompileOptions *options = compilation->options;
    LlvmRequest request = {.input = input,
                           .input_is_spirv = input_is_spirv,
                           .product = product,
                           .path = options->source,
                           .entry = options->entry,
                           .stage = options->stage,
                           .spirv_version = chosen_spirv_version(options)};
    return llvm_ask(&compilation->session->llvm, &request, &compilation->diagnostics, &compilation->module_was_known);
}

bool is_written_for_dxil(Bytes source) {
    return source.data && strstr(source.data, "target triple = \"dxil");
}

Bytes llvm_compile_source(Compilation *compilation, Bytes source, LlvmProduct product) {
    return source.data ? ask(compilation, source, false, product) : source;
}

bool excuse_invalid_kernel(Compilation *compilation, Bytes binary) {
    if (!is_llvm_text(compilation->options) || compilation->wants_reflection ||
        compilation->options->warnings == WARNINGS_AS_ERRORS)
        return false;
    Diagnostics ignored = {.arena = compilation->arena};
    const Module *module = module_read(compilation->arena, binary, compilation->options->source, &ignored);
    if (!module || !module_has_capability(module, SpvCapabilityKernel))
        return false;
    FOR_EACH(KilnDiagnostic, diagnostic, compilation->diagnostics.list)
        diagnostic->severity = MIN(diagnostic->severity, KILN_SEVERITY_WARNING);
    compilation->diagnostics.error_count = 0;
    return true;
}

Bytes lift_to_llvm(Compilation *compilation, Translation translation) {
    if (translation.module) {
        facts_to_decorations(translation.module);
        translation.binary =
            module_write(translation.module,
                         (WriteOptions){.names = compilation->options->debug_info != KILN_DEBUG_NONE, .lines = true});
    }
    return ask(compilation, translation.binary, true, LLVM_TEXT);
}
