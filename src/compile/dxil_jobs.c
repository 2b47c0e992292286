#include "compile/dxil_jobs.h"

#include "base/warning_names.h"
#include "compile/containers.h"
#include "compile/debug_levels.h"
#include "compile/external/command.h"
#include "dxil/dxil.h"
#include "spirv/binary.h"

bool writes_dxil(const CompileOptions *options) {
    return options->emit == EMIT_DXIL_BITCODE ||
           (is_dxil(options) && (options->emit == EMIT_BINARY || options->emit == EMIT_LLVM));
}

static DxilOptions dxil_options(const CompileOptions *options) {
    return (DxilOptions){.product = options->emit == EMIT_DXIL_BITCODE ? DXIL_BITCODE
                                    : options->emit == EMIT_LLVM       ? DXIL_LISTING
                                                                       : DXIL_CONTAINER,
                         .path = options->source,
                         .entry = options->entry,
                         .stage = options->stage,
                         .shader_model = options->hlsl.shader_model,
                         .validator_minor = options->container.validator_minor,
                         .is_from_hlsl = is_own_hlsl(options),
                         .native_16bit_types = is_own_hlsl(options) && options->hlsl.native_16bit_types,
                         .beyond_dxc = options->hlsl.beyond_dxc,
                         .warns_as_dxc = is_own_hlsl(options) &&
                                         !is_warning_disabled(options->hlsl.disabled_warnings, "inline-asm"),
                         .multiplies_powers = is_own_hlsl(options) && options->hlsl.language_version == 2016,
                         .keeps_reflection = options->container.keep_reflection,
                         .keeps_lines = keeps_lines(options),
                         .hides_folders = !embeds_source(options),
                         .is_unoptimized = options->optimize == KILN_OPTIMIZE_NONE,
                         .all_resources_bound = options->container.all_resources_bound,
                         .resources_may_alias = options->container.resources_may_alias};
}

bool records_command(const CompileOptions *options) {
    return is_dxil(options) && is_own_hlsl(options) && embeds_source(options);
}

static void add_sources(const Compilation *compilation, DxilOptions *options) {
    FOR_EACH(InputFile *const, file, compilation->inputs.files)
        ARRAY_PUSH(compilation->arena, options->sources, (SourceFile){(*file)->path, (*file)->text});
    FOR_EACH(const char *, define, compilation->options->defines)
        ARRAY_PUSH(compilation->arena, options->defines,
                   strchr(*define, '=') ? *define : text_format(compilation->arena, "%s=1", *define));
    options->arguments = dxc_arguments_for_dxil(compilation->arena, compilation->options);
}

typedef struct DxilJob {
    Compilation *compilation;
    Translation translation;
    Bytes product;
} DxilJob;

static void compile_within_limit(void *context) {
    DxilJob *job = context;
    Compilation *compilation = job->compilation;
    DxilOptions options = dxil_options(compilation->options);
    if (records_command(compilation->options))
        add_sources(compilation, &options);
    Module *module = job->translation.module;
    if (!module)
        module = module_read(compilation->arena, job->translation.binary, options.path, &compilation->diagnostics);
    if (module)
        job->product = dxil_from_module(module, &options, &compilation->diagnostics);
}

Bytes compile_to_dxil(Compilation *compilation, Translation translation) {
    DxilJob job = {compilation, translation, {0}};
    if (translation.module || translation.binary.data)
        compilation_limit_memory(compilation, compile_within_limit, &job);
    return compilation->options->emit == EMIT_BINARY ? finish_container(compilation, job.product) : job.product;
}
