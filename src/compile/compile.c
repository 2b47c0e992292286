#include "compile/compile.h"

#include "compile/cross_jobs.h"
#include "compile/debug_levels.h"
#include "compile/dxil_jobs.h"
#include "compile/llvm_jobs.h"
#include "compile/outside_dxil.h"
#include "compile/own_targets.h"
#include "compile/reflections.h"
#include "compile/tessellation.h"
#include "compile/validation.h"
#include "compile/warning_policy.h"
#include "spirv/tools.h"

#include <stdint.h>

static bool adds_optimizer(const CompileOptions *options) {
    return !options->compiler && (options->optimize == KILN_OPTIMIZE_SPEED || options->optimize == KILN_OPTIMIZE_SIZE ||
                                  options->optimizer_passes);
}

static Bytes check_and_optimize(Compilation *compilation, const SpirvTools *tools, Translation translation) {
    const CompileOptions *options = compilation->options;
    Bytes binary = validate_translation(compilation, tools, translation);
    if (!binary.data || !adds_optimizer(options))
        return binary;
    OptimizerOptions optimizer = {options->optimize == KILN_OPTIMIZE_SIZE, options->hlsl.preserve_bindings,
                                  options->optimizer_passes};
    binary = spirv_optimize(tools, binary, optimizer);
    return binary.data && validate_optimized(compilation, tools, binary, translation.rules) ? binary : (Bytes){0};
}

// Permutations often come to the same module, which is then validated and optimised once.
static Bytes finish_module(Compilation *compilation, const SpirvTools *tools, Translation translation) {
    const CompileOptions *options = compilation->options;
    Bytes binary = translation.binary;
    Hash hash = hash_bytes(binary);
    uint64_t key[] = {hash.low,
                      hash.high,
                      tools->environment,
                      translation.rules,
                      options->target->family,
                      options->language,
                      adds_optimizer(options) ? options->optimize : 0,
                      options->optimizer_passes ? hash_bytes(bytes_of(options->optimizer_passes)).low : 0,
                      options->hlsl.preserve_bindings};
    MapEntry *entry = session_result(compilation->session, BYTES_OF(key));
    const Bytes *optimized = entry->value;
    if (optimized) {
        compilation->module_was_known = true;
        return optimized->size ? bytes_copy(compilation->arena, *optimized) : binary;
    }
    binary = check_and_optimize(compilation, tools, translation);
    if (binary.data)
        session_keep_result(compilation->session, entry, binary.data == translation.binary.data ? (Bytes){0} : binary);
    return binary;
}

static bool find_environment(Compilation *compilation, SpirvTools *tools) {
    const CompileOptions *options = compilation->options;
    const Target *target = options->target;
    return spirv_choose_environment(tools, target->environment,
                                    options->spirv_version > target->spirv_version ? options->spirv_version : 0);
}

// The optimiser and the reader trust their input, so for them validation cannot be turned off.
static bool needs_validation(const Compilation *compilation, Translation translation) {
    const CompileOptions *options = compilation->options;
    // A module in Direct3D's terms is not valid SPIR-V. Its translation to DXIL makes the checks.
    if (translation.module && is_dxil(options))
        return false;
    bool is_read =
        !translation.module && (compilation->wants_reflection || is_llvm_text(options) || writes_dxil(options));
    return options->validate || adds_optimizer(options) || is_read || is_cross_compiled(options);
}

static Bytes produce_output(Compilation *compilation, const SpirvTools *tools, Translation translation) {
    const CompileOptions *options = compilation->options;
    Translation finished = translation;
    if (options->emit == EMIT_PREPROCESSED)
        return translation.binary;
    if (options->target->family == TARGET_OWN) {
        reflect_unread_output(compilation);
        return translation.binary;
    }
    if (options->compiler && writes_dxil(options) && is_container(translation.binary))
        return take_outside_container(compilation, translation);
    if (!translation.module)
        finished.binary = without_unwanted_debug_information(compilation->arena, options, translation.binary);
    if (needs_validation(compilation, translation)) {
        finished.binary = finish_module(compilation, tools, finished);
        if (!finished.binary.data && !excuse_invalid_kernel(compilation, translation.binary))
            return finished.binary;
        finished.binary = finished.binary.data ? finished.binary : translation.binary;
    }
    if (is_cross_compiled(options))
        return cross_compile_module(compilation, finished.binary, translation);
    if (compilation->wants_reflection)
        write_reflection(compilation, reflect_translation(compilation, translation));
    if (compilation->output.data || compilation->diagnostics.error_count)
        return compilation->output;
    if (writes_dxil(options) && !finished.module)
        finished.binary = with_tessellation_modes(compilation, finished.binary, compilation_run);
    if (writes_dxil(options))
        return compile_to_dxil(compilation, finished);
    if (is_llvm_text(options))
        return lift_to_llvm(compilation, finished);
    Bytes binary = without_unwanted_folders(compilation->arena, options, finished.binary);
    return options->emit == EMIT_SPIRV_TEXT ? spirv_disassemble(tools, binary) : binary;
}

// Lines would keep equal modules apart, so they are asked for only once a later step has something to point at. HLSL's
// module has them on its way to DXIL in any case.
static void locate_diagnostics(Compilation *compilation) {
    CompileOptions options = *compilation->options;
    bool can_have_lines = options.language == KILN_LANGUAGE_GLSL || (is_own_hlsl(&options) && !is_dxil(&options));
    bool has_lines =
        keeps_lines(&options) && (!is_own_hlsl(&options) || options.debug_variables == DEBUG_VARIABLES_OFF);
    if (!can_have_lines || has_lines || options.compiler)
        return;
    options.next_targets.count = 0;
    options.debug_info = KILN_DEBUG_LINES;
    options.debug_variables = DEBUG_VARIABLES_OFF;
    Compilation again = compilation_create(compilation->arena, compilation->session, &options);
    again.content = compilation->content;
    compilation_run(&again);
    if (!again.diagnostics.error_count == !compilation->diagnostics.error_count)
        compilation->diagnostics = again.diagnostics;
}

bool compilation_run(Compilation *compilation) {
    const CompileOptions *options = compilation->options;
    Diagnostics *diagnostics = &compilation->diagnostics;
    SpirvTools tools = {.arena = compilation->arena, .diagnostics = diagnostics, .path = options->source};
    if (!find_environment(compilation, &tools))
        return false;
    if (options->emit == EMIT_PREPROCESSED && options->language > KILN_LANGUAGE_GLSL) {
        compilation_fail(compilation, "only HLSL and GLSL can be preprocessed [not-preprocessed]");
        return false;
    }
    Translation translation = compilation_translate(compilation, &tools);
    apply_warning_policy(diagnostics, options);
    uint32_t earlier_count = diagnostics->list.count;
    if ((translation.binary.data || translation.module) && !diagnostics->error_count)
        compilation->output = produce_output(compilation, &tools, translation);
    apply_warning_policy(diagnostics, options);
    for (uint32_t i = earlier_count; i < diagnostics->list.count; i++)
        add_source_line(compilation->arena, &compilation->inputs, &diagnostics->list.items[i].location);
    if (diagnostics->list.count > earlier_count)
        locate_diagnostics(compilation);
    if (!diagnostics->error_count)
        run_next_targets(compilation);
    return compilation->output.data && !diagnostics->error_count;
}
