#include "hlsl/hlsl.h"

#include "hlsl/check/check.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/vulkan/vulkan.h"
#include "spirv/passes.h"

enum { DEFAULT_LANGUAGE_VERSION = 2021 };

Strings hlsl_predefined_macros(Arena *arena, const HlslJob *job) {
    // The version is that of the DXC whose results Kiln is held to, since shaders test it for features.
    static const char *const fixed[] = {"__hlsl_dx_compiler=1",
                                        "__DXC_VERSION_MAJOR=1",
                                        "__DXC_VERSION_MINOR=9",
                                        "__DXC_VERSION_RELEASE=0",
                                        "__DXC_VERSION_COMMITS=0",
                                        "__SHADER_STAGE_PIXEL=0",
                                        "__SHADER_STAGE_VERTEX=1",
                                        "__SHADER_STAGE_GEOMETRY=2",
                                        "__SHADER_STAGE_HULL=3",
                                        "__SHADER_STAGE_DOMAIN=4",
                                        "__SHADER_STAGE_COMPUTE=5",
                                        "__SHADER_STAGE_LIBRARY=6",
                                        "__SHADER_STAGE_MESH=13",
                                        "__SHADER_STAGE_AMPLIFICATION=14",
                                        "__spirv__=1",
                                        "__kiln__=1"};
    static const char *const stage_names[KILN_STAGE_COUNT] = {
        [KILN_STAGE_VERTEX] = "VERTEX",      [KILN_STAGE_HULL] = "HULL",      [KILN_STAGE_DOMAIN] = "DOMAIN",
        [KILN_STAGE_GEOMETRY] = "GEOMETRY",  [KILN_STAGE_FRAGMENT] = "PIXEL", [KILN_STAGE_COMPUTE] = "COMPUTE",
        [KILN_STAGE_TASK] = "AMPLIFICATION", [KILN_STAGE_MESH] = "MESH"};
    const HlslOptions *options = job->options;

    Strings macros = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        ARRAY_PUSH(arena, macros, fixed[i]);
    const char *varying[] = {
        text_format(arena, "__HLSL_VERSION=%u",
                    options->language_version ? options->language_version : DEFAULT_LANGUAGE_VERSION),
        text_format(arena, "__SHADER_TARGET_STAGE=__SHADER_STAGE_%s",
                    stage_names[job->stage] ? stage_names[job->stage] : "LIBRARY"),
        "__SHADER_TARGET_MAJOR=6",
        text_format(arena, "__SHADER_TARGET_MINOR=%u", model_minor_or(options->shader_model, NEWEST_MODEL_MINOR)),
        text_format(arena, "__SPIRV_MAJOR_VERSION__=%u", job->spirv_version >> 16),
        text_format(arena, "__SPIRV_MINOR_VERSION__=%u", job->spirv_version >> 8 & 0xff)};
    for (size_t i = 0; i < COUNT_OF(varying); i++)
        ARRAY_PUSH(arena, macros, varying[i]);
    if (options->native_16bit_types)
        ARRAY_PUSH(arena, macros, "__HLSL_ENABLE_16_BIT=1");
    return macros;
}

static void lower_program(Lowerer *lowerer) {
    Id initializer = module_new_id(lowerer->module);
    Location file = lowerer->location;
    debug_start(lowerer);
    check_portability(lowerer);
    lowerer->location = file;
    FOR_EACH(Variable *, variable, lowerer->program->globals) {
        if (lowerer->options->preserve_bindings && takes_binding(*variable))
            declare_resource(lowerer, *variable);
    }
    FOR_EACH(const Attribute *, list, lowerer->program->requirements)
        apply_requirements(lowerer, *list);
    use_statics_with_effects(lowerer);
    lower_entry_points(lowerer, initializer);
    lower_called_functions(lowerer);
    begin_function(lowerer, initializer, lower_type(lowerer, &lowerer->types->void_type), NULL, 0, NULL);
    call_initializers(lowerer);
    end_function(lowerer);
    add_requested_modes(lowerer);
}

static bool run_passes(const Lowerer *lowerer) {
    const HlslOptions *options = lowerer->options;
    PassOptions passes = {lowerer->program->job->optimize, options->preserve_bindings,
                          options->direct3d && options->shader_model >= SHADER_MODEL_6(7), options->direct3d,
                          options->direct3d};
    return module_run_passes(lowerer->module, passes, lowerer->program->diagnostics);
}

static void embed_sources(const Lowerer *lowerer) {
    FOR_EACH(SourceFile, file, lowerer->module->files) {
        if (lowerer->program->job->embed_source && !lowerer->debug)
            file->text = source_map_text(lowerer->program->sources, file->path);
    }
}

static bool finish_for_vulkan(Lowerer *lowerer) {
    Module *module = lowerer->module;
    bool has_leftovers = resolve_images(lowerer);
    if (lowerer->has_interpolation)
        resolve_interpolation(lowerer);
    if ((has_leftovers || lowerer->has_interpolation) && !run_passes(lowerer))
        return false;
    assign_bindings(lowerer);
    FOR_EACH(const EntryPoint, entry, module->entry_points) {
        if (entry->model == SpvExecutionModelFragment)
            finish_fragment_stage(lowerer, entry);
    }
    require_capabilities(lowerer);
    debug_finish(lowerer);
    embed_sources(lowerer);
    return true;
}

static bool finish_for_direct3d(Lowerer *lowerer) {
    if (lowerer->has_interpolation) {
        resolve_interpolation(lowerer);
        if (!run_passes(lowerer))
            return false;
    }
    assign_registers(lowerer);
    embed_sources(lowerer);
    return true;
}

static bool translate(Lowerer *lowerer) {
    jmp_buf recovery;
    lowerer->recovery = &recovery;
    if (setjmp(recovery))
        return false;
    lower_program(lowerer);
    return run_passes(lowerer) && (lowerer->options->direct3d ? finish_for_direct3d : finish_for_vulkan)(lowerer);
}

// A place in the file that is compiled, not in one that it includes, for what concerns the whole program.
static Location last_location(const Token *token) {
    while (token->kind != TOKEN_END)
        token++;
    return token->location;
}

Module *hlsl_compile(Arena *arena, const HlslJob *job, const Token *tokens, SourceMap *sources,
                     Diagnostics *diagnostics) {
    uint32_t earlier_errors = diagnostics->error_count;
    Program program = {.arena = arena,
                       .job = job,
                       .options = job->options,
                       .sources = sources,
                       .diagnostics = diagnostics,
                       .types = types_create(arena)};
    if (!check_program(&program, tokens))
        return NULL;
    Module *module = module_create(arena, job->options->direct3d ? MAX(job->spirv_version, (uint32_t)SPIRV_1_4)
                                                                 : job->spirv_version);
    module->source_language = SpvSourceLanguageHLSL;
    module->source_version = 600 + 10 * model_minor_or(job->options->shader_model, NEWEST_MODEL_MINOR);
    Lowerer lowerer = {.program = &program,
                       .options = job->options,
                       .arena = arena,
                       .types = program.types,
                       .module = module,
                       .stage = job->stage,
                       .shared.arena = arena,
                       .location = last_location(tokens)};
    return translate(&lowerer) && diagnostics->error_count == earlier_errors ? module : NULL;
}
