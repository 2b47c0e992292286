#include "compile/llvm_jobs.h"

#include "base/shipped_path.h"
#include "compile/containers.h"
#include "compile/debug_levels.h"
#include "compile/tessellation.h"
#include "spirv/binary.h"
#include "spirv/raw.h"
#include "spirv/strip.h"
#include "spirv/tools.h"

bool is_llvm_text(const CompileOptions *options) {
    return options->emit == EMIT_LLVM || (options->emit == EMIT_BINARY && options->target->family == TARGET_LLVM);
}

bool is_made_by_llvm(const CompileOptions *options) {
    return options->emit >= EMIT_LLVM || is_llvm_text(options) || (options->emit == EMIT_BINARY && is_dxil(options));
}

// A container's lines hold no absolute path. Messages must, so any are asked for again with whole paths.
static Bytes ask_for_container(Compilation *compilation, const LlvmRequest *request) {
    Arena *arena = compilation->arena;
    LlvmConnection **llvm = &compilation->session->llvm;
    LlvmRequest shipped = *request;
    if (request->keeps_lines && !embeds_source(compilation->options)) {
        shipped.input = spirv_hide_folders(arena, request->input);
        shipped.path = shipped_path(bytes_of(request->path)).data;
    }
    if (shipped.input.data == request->input.data && shipped.path == request->path)
        return llvm_ask(llvm, request, &compilation->diagnostics, &compilation->module_was_known);
    Diagnostics unheard = {.arena = arena};
    Bytes parts = llvm_ask(llvm, &shipped, &unheard, &compilation->module_was_known);
    if (unheard.list.count)
        llvm_ask(llvm, request, &compilation->diagnostics, &compilation->module_was_known);
    return parts;
}

static Bytes ask(Compilation *compilation, Bytes input, bool input_is_spirv, LlvmProduct product) {
    const CompileOptions *options = compilation->options;
    LlvmRequest request = {.input = input,
                           .input_is_spirv = input_is_spirv,
                           .product = product,
                           .path = options->source,
                           .entry = options->entry,
                           .stage = options->stage,
                           .spirv_version = chosen_spirv_version(options),
                           .shader_model = options->hlsl.shader_model,
                           .validator_minor = options->container.validator_minor,
                           .beyond_dxc = options->hlsl.beyond_dxc,
                           .multiplies_powers = is_own_hlsl(options) && options->hlsl.language_version == 2016,
                           .keeps_reflection = options->container.keep_reflection,
                           .keeps_lines = keeps_lines(options),
                           .is_unoptimized = options->optimize == KILN_OPTIMIZE_NONE,
                           .all_resources_bound = options->container.all_resources_bound,
                           .resources_may_alias = options->container.resources_may_alias,
                           .is_from_hlsl = is_own_hlsl(options),
                           .native_16bit_types = is_own_hlsl(options) && options->hlsl.native_16bit_types};
    if (product == LLVM_DXIL)
        return finish_container(compilation, ask_for_container(compilation, &request));
    return llvm_ask(&compilation->session->llvm, &request, &compilation->diagnostics, &compilation->module_was_known);
}

LlvmProduct dxil_product(const CompileOptions *options) {
    return options->emit == EMIT_DXIL_BITCODE ? LLVM_DXIL_BITCODE : is_llvm_text(options) ? LLVM_DXIL_TEXT : LLVM_DXIL;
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
    Diagnostics unheard = {.arena = compilation->arena};
    const Module *module = module_read(compilation->arena, binary, compilation->options->source, &unheard);
    if (!module || !module_has_capability(module, SpvCapabilityKernel))
        return false;
    FOR_EACH(KilnDiagnostic, diagnostic, compilation->diagnostics.list)
        diagnostic->severity = MIN(diagnostic->severity, KILN_SEVERITY_WARNING);
    compilation->diagnostics.error_count = 0;
    return true;
}

static Bytes with_calls_inlined(const SpirvTools *tools, Bytes binary) {
    FOR_EACH_RAW(instruction, binary)
        if (raw_opcode(instruction) == SpvOpFunctionCall)
            return spirv_optimize(
                tools, binary,
                (OptimizerOptions){.passes = "--remove-dont-inline,--eliminate-dead-branches,--merge-return,"
                                             "--inline-entry-points-exhaustive,--eliminate-dead-functions"});
    return binary;
}

Bytes llvm_compile_module(Compilation *compilation, const SpirvTools *tools, Bytes binary, Module *module) {
    const CompileOptions *options = compilation->options;
    bool gives_text = is_llvm_text(options) && !is_dxil(options);
    if (module) {
        facts_to_decorations(module);
        binary = module_write(
            module, (WriteOptions){.names = !gives_text || options->debug_info != KILN_DEBUG_NONE, .lines = true});
    } else if (!gives_text) {
        binary = with_calls_inlined(tools, binary);
        binary = binary.data ? with_tessellation_modes(compilation, binary) : binary;
    }
    if (!binary.data)
        return binary;
    return ask(compilation, binary, true, gives_text ? LLVM_TEXT : dxil_product(options));
}
