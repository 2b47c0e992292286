#include "compile/front_ends.h"

#include "base/path.h"
#include "base/record.h"
#include "compile/containers.h"
#include "compile/debug_levels.h"
#include "compile/dxil_jobs.h"
#include "compile/external/external.h"
#include "compile/llvm_jobs.h"
#include "spirv/binary.h"

// For DXIL: Direct3D's layouts, and none of Vulkan's rules for bindings.
static const HlslOptions *hlsl_options_for_target(Arena *arena, const CompileOptions *options) {
    HlslOptions *changed = arena_copy(arena, &options->hlsl, sizeof options->hlsl);
    changed->target = is_dxil(options) ? &hlsl_direct3d : &hlsl_vulkan;
    if (!is_dxil(options)) {
        changed->dx9_compatibility = false;
        return changed;
    }
    changed->layout = HLSL_LAYOUT_DX;
    changed->checked_bindings = false;
    changed->row_major_byte_buffers = false;
    return changed;
}

// For DXIL, takes out the predefined macros that say the target is SPIR-V.
static Strings hlsl_macros_for_target(const CompileOptions *options, Strings macros) {
    uint32_t kept = 0;
    FOR_EACH(const char *, macro, macros)
        if (!is_dxil(options) || (!text_starts_with(*macro, "__spirv__") && !text_starts_with(*macro, "__SPIRV_")))
            macros.items[kept++] = *macro;
    macros.count = kept;
    return macros;
}

static HlslJob hlsl_job(Arena *arena, const CompileOptions *options) {
    bool has_source = embeds_source(options);
    bool has_variables = options->debug_variables ? options->debug_variables != DEBUG_VARIABLES_OFF : has_source;
    return (HlslJob){.options = hlsl_options_for_target(arena, options),
                     .stage = chosen_stage(options),
                     .entry = options->entry,
                     .spirv_version = chosen_spirv_version(options),
                     .is_linked = options->target->family == TARGET_SPIRV,
                     .optimize = options->optimize != KILN_OPTIMIZE_NONE,
                     .debug_info = keeps_lines(options),
                     .embed_source = has_source,
                     .debug_variables = has_variables && !is_dxil(options),
                     .describes_scopes = has_variables && is_dxil(options)};
}

bool is_preprocessed_language(KilnLanguage language) {
    return language == KILN_LANGUAGE_HLSL || language == KILN_LANGUAGE_GLSL;
}

static void run_preprocessor(Compilation *compilation, bool directives_only, Diagnostics *diagnostics) {
    Arena *arena = compilation->arena;
    const CompileOptions *options = compilation->options;
    PreprocessJob job = {.path = options->source,
                         .content = compilation->content,
                         .include_folders = options->include_folders,
                         .directives_only = directives_only,
                         .records_outline = compilation->wants_mentions};
    if (options->language == KILN_LANGUAGE_GLSL) {
        job.dialect = DIALECT_GLSL;
        job.searches_as_glslang = options->glsl.searches_as_glslang;
        ARRAY_PUSH(arena, job.defines, options->target->family == TARGET_OPENGL ? "GL_SPIRV=100" : "VULKAN=100");
    } else {
        job.forced_includes = options->forced_includes;
        job.final_macro = root_signature_macro(options);
        if (is_dxil(options) && options->emit != EMIT_PREPROCESSED) {
            job.binding_table_macro = options->binding_table_define;
            job.binding_table_file = options->binding_table;
        }
        job.disabled_warnings = options->hlsl.disabled_warnings;
        job.expand_before_pasting = options->legacy_macro_expansion;
        job.ignore_line_directives = options->ignore_line_directives;
        job.searches_as_glslc = options->searches_as_glslc;
        HlslJob hlsl = hlsl_job(arena, options);
        job.defines = hlsl_macros_for_target(options, hlsl_predefined_macros(arena, &hlsl));
    }
    uint32_t predefined_count = job.defines.count;
    strings_append(arena, &job.defines, options->defines);
    Preprocessed *result = &compilation->preprocessed;
    *result = preprocess(arena, compilation->session->sources, &job, diagnostics);
    result->consulted += predefined_count;
    result->expanded += predefined_count;
    result->uncertain |= job.dialect == DIALECT_GLSL && options->glsl.version;
    compilation->inputs = result->inputs;
}

// Unless Kiln's own front end comes next, the real compiler has the last word on what is wrong.
void compilation_preprocess(Compilation *compilation, bool directives_only) {
    Diagnostics ignored = {.arena = compilation->arena};
    bool is_reported = is_own_hlsl(compilation->options);
    run_preprocessor(compilation, directives_only, is_reported ? &compilation->diagnostics : &ignored);
}

void compilation_scan(Compilation *compilation) {
    run_preprocessor(compilation, true, &compilation->diagnostics);
}

// Defines and include folders act through the tokens, and the checker is not told the entry point.
static Hash checkpoint_key(const Compilation *compilation) {
    Buffer record = {.arena = compilation->arena};
    put_number(&record, source_cache_trim_count(compilation->session->sources));
    put_number(&record, is_dxil(compilation->options));
    FOR_EACH(const Setting, setting, compilation->options->settings) {
        size_t field = setting->option->offset;
        if (field == offsetof(CompileOptions, defines) || field == offsetof(CompileOptions, include_folders) ||
            field == offsetof(CompileOptions, entry) || field == offsetof(CompileOptions, stage))
            continue;
        put_text(&record, setting->option->key);
        put_optional_text(&record, setting->value);
    }
    return hash_bytes(buffer_bytes(&record));
}

// A session's first job does without checkpoints, since it is often the only one.
static void give_checkpoints(Compilation *compilation, HlslJob *job) {
    Session *session = compilation->session;
    job->checkpoints = session->checkpoints;
    if (job->checkpoints)
        job->checkpoint_key = checkpoint_key(compilation);
    else
        session->checkpoints = hlsl_checkpoints_create();
}

static Translation translate_tokens(Compilation *compilation) {
    const CompileOptions *options = compilation->options;
    const Preprocessed *preprocessed = &compilation->preprocessed;
    if (options->emit == EMIT_PREPROCESSED)
        return (Translation){.binary = preprocessed_text(compilation->arena, preprocessed)};
    if (options->container.is_root_signature) {
        compilation->output = compile_root_signature_alone(compilation);
        return (Translation){0};
    }
    HlslJob job = hlsl_job(compilation->arena, options);
    job.root_signature = &compilation->root_signature;
    if (!job.stage) {
        compilation_fail(compilation,
                         "the stage is unknown: set it, or name the file like 'sky_ps.hlsl' [unknown-stage]");
        return (Translation){0};
    }
    give_checkpoints(compilation, &job);
    Module *module = hlsl_compile(compilation->arena, &job, preprocessed, &compilation->diagnostics);
    if (!module)
        return (Translation){0};

    static const BlockRules rules[] = {[HLSL_LAYOUT_DEFAULT] = BLOCK_RULES_RELAXED,
                                       [HLSL_LAYOUT_DX] = BLOCK_RULES_SCALAR,
                                       [HLSL_LAYOUT_GL] = BLOCK_RULES_STRICT,
                                       [HLSL_LAYOUT_SCALAR] = BLOCK_RULES_SCALAR};
    WriteOptions written = {.names = options->debug_info != KILN_DEBUG_NONE,
                            .lines = job.debug_info && !job.debug_variables};
    bool needs_binary = !is_dxil(options) || !writes_dxil(options);
    return (Translation){needs_binary ? module_write(module, written) : (Bytes){0}, module,
                         .rules = rules[job.options->layout]};
}

typedef struct Translating {
    Compilation *compilation;
    Translation result;
} Translating;

static void translate_within_limit(void *context) {
    Translating *translating = context;
    translating->result = translate_tokens(translating->compilation);
}

typedef struct Checking {
    Compilation *compilation;
    const struct Program *result;
} Checking;

static void check_within_limit(void *context) {
    Checking *checking = context;
    Compilation *compilation = checking->compilation;
    HlslJob *job = NEW(compilation->arena, HlslJob);
    *job = hlsl_job(compilation->arena, compilation->options);
    job->records_mentions = compilation->wants_mentions;
    if (job->records_mentions) // other callers keep a program beyond the session's next job
        give_checkpoints(compilation, job);
    checking->result = hlsl_check(compilation->arena, job, &compilation->preprocessed, &compilation->diagnostics);
}

const struct Program *compilation_check(Compilation *compilation) {
    Checking checking = {.compilation = compilation};
    compilation_preprocess(compilation, false);
    if (!compilation->preprocessed.is_past_limit)
        compilation_limit_memory(compilation, check_within_limit, &checking);
    return checking.result;
}

// As in DXC, inline SPIR-V that asks for the model's capability gets the model.
static bool wants_vulkan_memory_model(const CompileOptions *options, const Module *module) {
    return module && !is_dxil(options) &&
           (options->hlsl.vulkan_memory_model || module_has_capability(module, SpvCapabilityVulkanMemoryModel));
}

static Translation translate_hlsl(Compilation *compilation, const SpirvTools *tools) {
    Translating translating = {.compilation = compilation};
    if (!compilation->preprocessed.sources)
        compilation_preprocess(compilation, false);
    if (compilation->preprocessed.succeeded)
        compilation_limit_memory(compilation, translate_within_limit, &translating);
    if (wants_vulkan_memory_model(compilation->options, translating.result.module))
        translating.result.binary = spirv_use_vulkan_memory_model(tools, translating.result.binary);
    return translating.result;
}

// glslang has no limits of its own.
static bool is_within_limits(Compilation *compilation) {
    if (!compilation->preprocessed.sources)
        compilation_preprocess(compilation, false);
    if (compilation->preprocessed.is_past_limit)
        run_preprocessor(compilation, false, &compilation->diagnostics);
    return !compilation->preprocessed.is_past_limit;
}

static Bytes translate_glsl(Compilation *compilation, IncludeResolver *resolver, const InputFile *source) {
    const CompileOptions *options = compilation->options;
    if (!text_equal(options->entry, "main")) {
        compilation_fail(compilation, "a GLSL shader's entry point is 'main', not '%s' [missing-entry-point]",
                         options->entry);
        return (Bytes){0};
    }
    GlslJob job = {.options = &options->glsl,
                   .source = source,
                   .defines = options->defines,
                   .stage = options->stage,
                   .default_stage = stage_from_path(options->source),
                   .opengl = options->target->family == TARGET_OPENGL,
                   .vulkan_minor = options->target->vulkan_minor,
                   .spirv_version = chosen_spirv_version(options),
                   .invert_y = options->hlsl.invert_y,
                   .debug_info = keeps_lines(options),
                   .preprocess_only = options->emit == EMIT_PREPROCESSED,
                   .preprocessed = &compilation->preprocessed,
                   .needed_values = compilation->needed_values};
    GlslResult result = glsl_compile(&compilation->session->glsl, &job, resolver, &compilation->diagnostics);
    compilation->confirms_needed_values = result.confirms_needed_values;
    return result.output;
}

// A binary is no text to decode, so it bypasses the source cache.
static Bytes read_binary(Compilation *compilation) {
    Arena *arena = compilation->arena;
    const char *path = compilation->options->source;
    const SourceReader *reader = &compilation->session->reader;
    Bytes content = compilation->content;
    ReadStatus status = content.data ? READ_DONE : reader->read(reader->context, arena, path, &content);
    if (status != READ_DONE) {
        ARRAY_PUSH(arena, compilation->inputs.missing, path);
        compilation_fail(compilation, "cannot read it: %s [unreadable-source]",
                         status == READ_MISSING ? "no such file" : content.data);
        return (Bytes){0};
    }
    InputFile *file = NEW(arena, InputFile);
    *file = (InputFile){.path = path, .hash = hash_bytes(content), .in_memory = compilation->content.data != NULL};
    ARRAY_PUSH(arena, compilation->inputs.files, file);
    if (content.size % sizeof(uint32_t) && compilation->options->language == KILN_LANGUAGE_SPIRV) {
        compilation_fail(compilation, "this is not SPIR-V: its size is no multiple of four bytes [invalid-spirv]");
        return (Bytes){0};
    }
    return bytes_copy(arena, content);
}

static Bytes translate_text(Compilation *compilation, const SpirvTools *tools) {
    const CompileOptions *options = compilation->options;
    if (options->language == KILN_LANGUAGE_GLSL && !is_within_limits(compilation))
        return (Bytes){0};
    IncludeResolver resolver =
        resolver_create(compilation->arena, compilation->session->sources, DIALECT_GLSL, options->include_folders);
    resolver.searches_as_glslang = options->glsl.searches_as_glslang;
    const InputFile *source = resolver_open(&resolver, options->source, compilation->content);
    Bytes binary = {0};
    if (!source)
        compilation_fail(compilation, "%s [unreadable-source]", resolver.error);
    else if (options->language == KILN_LANGUAGE_GLSL)
        binary = translate_glsl(compilation, &resolver, source);
    else
        binary = options->language == KILN_LANGUAGE_LLVM ? source->text : spirv_assemble(tools, source->text);
    compilation->inputs = resolver.inputs;
    return binary;
}

static Translation translate_llvm(Compilation *compilation, const SpirvTools *tools) {
    const CompileOptions *options = compilation->options;
    bool is_bitcode = text_equal_ignoring_case(path_extension(options->source), ".bc");
    Bytes source = is_bitcode ? read_binary(compilation) : translate_text(compilation, tools);
    if (is_dxil(options) && !is_llvm_text(options) && !is_bitcode && is_written_for_dxil(source)) {
        if (options->emit == EMIT_DXIL_BITCODE)
            compilation->output = llvm_compile_source(compilation, source, LLVM_DXIL_BITCODE);
        else
            diagnose(&compilation->diagnostics, KILN_SEVERITY_UNSUPPORTED, (KilnLocation){.file = options->source},
                     "a container from IR for the dxil triple, which --emit dxil-bitcode writes as it is; IR for "
                     "spirv-unknown-vulkan gives a container [dxil-triple-container]");
        return (Translation){0};
    }
    if (is_llvm_text(options))
        compilation->output =
            without_unwanted_source(compilation->arena, options, llvm_compile_source(compilation, source, LLVM_TEXT));
    // Only reflection needs a module as well.
    if (is_llvm_text(options) && (!compilation->wants_reflection || !compilation->output.data))
        return (Translation){0};
    return (Translation){llvm_compile_source(compilation, source, LLVM_SPIRV), NULL, .rules = BLOCK_RULES_SCALAR};
}

// Only HLSL says which layout it keeps to. Elsewhere a shader may have asked for the loosest.
Translation compilation_translate(Compilation *compilation, const SpirvTools *tools) {
    if (compilation->options->compiler && !compilation->preprocessed.sources && !compilation->options->target->input)
        compilation_preprocess(compilation, true);
    if (compilation->options->compiler)
        return external_compile(compilation);
    switch (compilation->options->language) {
    case KILN_LANGUAGE_HLSL: return translate_hlsl(compilation, tools);
    case KILN_LANGUAGE_GLSL:
    case KILN_LANGUAGE_SPIRV_TEXT:
        return (Translation){translate_text(compilation, tools), NULL, .rules = BLOCK_RULES_SCALAR};
    case KILN_LANGUAGE_SPIRV: return (Translation){read_binary(compilation), NULL, .rules = BLOCK_RULES_SCALAR};
    case KILN_LANGUAGE_LLVM: return translate_llvm(compilation, tools);
    case KILN_LANGUAGE_UNKNOWN:
        compilation_fail(compilation,
                         "the file's name does not tell its language: set it to hlsl or glsl [unknown-language]");
        break;
    }
    return (Translation){0};
}
