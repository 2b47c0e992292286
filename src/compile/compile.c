#include "compile/compile.h"

#include "base/path.h"
#include "base/stages.h"
#include "compile/containers.h"
#include "compile/cross_jobs.h"
#include "compile/external.h"
#include "compile/llvm_jobs.h"
#include "reflect/reflect.h"
#include "spirv/binary.h"
#include "spirv/known.h"
#include "spirv/strip.h"
#include "spirv/tools.h"

#include <stdint.h>

enum { MOST_REMEMBERED_BYTES = 8 << 20, MOST_MEBIBYTES = 1024 };

// What a front end gives.
typedef struct Translation {
    Bytes binary;   // `data` is NULL after errors
    Module *module; // if the front end has more to tell reflection than the binary does
    BlockRules rules;
} Translation;

void session_start(Session *session, SourceReader reader) {
    *session = (Session){.reader = reader, .sources = source_cache_create(reader), .finished.arena = &session->memory};
}

void session_end(Session *session) {
    source_cache_destroy(session->sources);
    glsl_compiler_end(&session->glsl);
    llvm_disconnect(session->llvm);
    arena_free(&session->memory);
}

PRINTF_LIKE(3) static void fail(Compilation *compilation, KilnSeverity severity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnose(&compilation->diagnostics, severity, (KilnLocation){.file = compilation->options->source}, "%s",
             text_format_list(compilation->arena, format, arguments));
    va_end(arguments);
}

// A step of Kiln's own, in which a few lines of source can ask for any amount of memory.
typedef struct Step {
    Compilation *compilation;
    Translation translation;
} Step;

static Translation take_step(void (*work)(void *), Step step) {
    if (arena_work_within(step.compilation->arena, (size_t)MOST_MEBIBYTES << 20, work, &step))
        return step.translation;
    fail(step.compilation, KILN_SEVERITY_ERROR,
         "compiling it takes more than the limit of %d MiB of memory; look for a huge array or struct that is copied",
         MOST_MEBIBYTES);
    return (Translation){0};
}

static uint32_t spirv_version(const CompileOptions *options) {
    return options->spirv_version ? options->spirv_version : options->target->spirv_version;
}

static HlslJob hlsl_job(Arena *arena, const CompileOptions *options) {
    bool embeds_source =
        options->debug_info == KILN_DEBUG_SOURCE || options->debug_variables == DEBUG_VARIABLES_WITH_SOURCE;
    return (HlslJob){.options = hlsl_options_for_target(arena, options),
                     .stage = options->stage ? options->stage : stage_from_path(options->source),
                     .entry = options->entry,
                     .spirv_version = spirv_version(options),
                     .optimize = options->optimize != KILN_OPTIMIZE_NONE,
                     .debug_info = keeps_lines(options),
                     .embed_source = embeds_source,
                     .debug_variables =
                         !is_dxil(options) &&
                         (options->debug_variables ? options->debug_variables != DEBUG_VARIABLES_OFF : embeds_source)};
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
                         .directives_only = directives_only};
    if (options->language == KILN_LANGUAGE_GLSL) {
        job.dialect = DIALECT_GLSL;
        ARRAY_PUSH(arena, job.defines, options->target->family == TARGET_OPENGL ? "GL_SPIRV=100" : "VULKAN=100");
    } else {
        job.forced_includes = options->forced_includes;
        job.final_macro = root_signature_macro(options);
        job.disabled_warnings = options->hlsl.disabled_warnings;
        job.expand_before_pasting = options->legacy_macro_expansion;
        job.ignore_line_directives = options->ignore_line_directives;
        HlslJob hlsl = hlsl_job(arena, options);
        job.defines = hlsl_macros_for_target(options, hlsl_predefined_macros(arena, &hlsl));
    }
    uint32_t predefined_count = job.defines.count;
    strings_append(arena, &job.defines, options->defines);
    Preprocessed *result = &compilation->preprocessed;
    *result = preprocess(arena, compilation->session->sources, &job, diagnostics);
    result->consulted += predefined_count;
    result->uncertain |= job.dialect == DIALECT_GLSL && options->glsl.version;
    compilation->inputs = result->inputs;
}

// Unless Kiln's own front end comes next, the real compiler has the last word on what is wrong.
void compilation_preprocess(Compilation *compilation, bool directives_only) {
    Diagnostics unheard = {.arena = compilation->arena};
    bool is_heard = is_own_hlsl(compilation->options);
    run_preprocessor(compilation, directives_only, is_heard ? &compilation->diagnostics : &unheard);
}

void compilation_scan(Compilation *compilation) {
    run_preprocessor(compilation, true, &compilation->diagnostics);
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
        fail(compilation, KILN_SEVERITY_ERROR, "the stage is unknown: set it, or name the file like 'sky_ps.hlsl'");
        return (Translation){0};
    }
    Module *module = hlsl_compile(compilation->arena, &job, preprocessed->tokens.items, preprocessed->sources,
                                  &compilation->diagnostics);
    if (!module)
        return (Translation){0};

    static const BlockRules rules[] = {[HLSL_LAYOUT_DEFAULT] = BLOCK_RULES_RELAXED,
                                       [HLSL_LAYOUT_DX] = BLOCK_RULES_SCALAR,
                                       [HLSL_LAYOUT_GL] = BLOCK_RULES_STRICT,
                                       [HLSL_LAYOUT_SCALAR] = BLOCK_RULES_SCALAR};
    WriteOptions written = {.names = options->debug_info != KILN_DEBUG_NONE,
                            .lines = job.debug_info && !job.debug_variables};
    return (Translation){module_write(module, written), module, rules[job.options->layout]};
}

static void translation_step(void *context) {
    Step *step = context;
    step->translation = translate_tokens(step->compilation);
}

static Translation translate_hlsl(Compilation *compilation) {
    if (!compilation->preprocessed.sources)
        compilation_preprocess(compilation, false);
    return compilation->preprocessed.succeeded ? take_step(translation_step, (Step){.compilation = compilation})
                                               : (Translation){0};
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
        fail(compilation, KILN_SEVERITY_ERROR, "a GLSL shader's entry point is 'main', not '%s'", options->entry);
        return (Bytes){0};
    }
    bool embeds_source = options->debug_info == KILN_DEBUG_SOURCE;
    GlslJob job = {.options = &options->glsl,
                   .source = source,
                   .defines = options->defines,
                   .stage = options->stage,
                   .default_stage = stage_from_path(options->source),
                   .opengl = options->target->family == TARGET_OPENGL,
                   .vulkan_minor = options->target->vulkan_minor,
                   .spirv_version = spirv_version(options),
                   .invert_y = options->hlsl.invert_y,
                   .debug_info = keeps_lines(options),
                   .preprocess_only = options->emit == EMIT_PREPROCESSED,
                   .preprocessed = embeds_source ? NULL : &compilation->preprocessed};
    return glsl_compile(&compilation->session->glsl, &job, resolver, &compilation->diagnostics);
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
        fail(compilation, KILN_SEVERITY_ERROR, "cannot read it: %s",
             status == READ_MISSING ? "no such file" : content.data);
        return (Bytes){0};
    }
    InputFile *file = NEW(arena, InputFile);
    *file = (InputFile){.path = path, .hash = hash_bytes(content), .in_memory = compilation->content.data != NULL};
    ARRAY_PUSH(arena, compilation->inputs.files, file);
    if (content.size % sizeof(uint32_t) && compilation->options->language == KILN_LANGUAGE_SPIRV) {
        fail(compilation, KILN_SEVERITY_ERROR, "this is not SPIR-V: its size is no multiple of four bytes");
        return (Bytes){0};
    }
    return (Bytes){arena_copy(arena, content.data, content.size), content.size};
}

static Bytes translate_text(Compilation *compilation, const SpirvTools *tools) {
    const CompileOptions *options = compilation->options;
    if (options->language == KILN_LANGUAGE_GLSL && !is_within_limits(compilation))
        return (Bytes){0};
    IncludeResolver resolver = {.arena = compilation->arena,
                                .cache = compilation->session->sources,
                                .dialect = DIALECT_GLSL,
                                .folders = options->include_folders};
    const InputFile *source = resolver_open(&resolver, options->source, compilation->content);
    Bytes binary = {0};
    if (!source)
        fail(compilation, KILN_SEVERITY_ERROR, "%s", resolver.error);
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
        compilation->output = llvm_compile_source(compilation, source, dxil_product(options));
        return (Translation){0};
    }
    if (is_llvm_text(options))
        compilation->output = llvm_compile_source(compilation, source, LLVM_TEXT);
    // Only reflection needs a module as well.
    if (is_llvm_text(options) && (!compilation->wants_reflection || !compilation->output.data))
        return (Translation){0};
    return (Translation){llvm_compile_source(compilation, source, LLVM_SPIRV), NULL, BLOCK_RULES_SCALAR};
}

// Only HLSL says which layout it keeps to. Elsewhere a shader may have asked for the loosest.
static Translation translate(Compilation *compilation, const SpirvTools *tools) {
    if (compilation->options->compiler)
        return (Translation){external_compile(compilation), NULL, BLOCK_RULES_SCALAR};
    switch (compilation->options->language) {
    case KILN_LANGUAGE_HLSL: return translate_hlsl(compilation);
    case KILN_LANGUAGE_GLSL:
    case KILN_LANGUAGE_SPIRV_TEXT: return (Translation){translate_text(compilation, tools), NULL, BLOCK_RULES_SCALAR};
    case KILN_LANGUAGE_SPIRV: return (Translation){read_binary(compilation), NULL, BLOCK_RULES_SCALAR};
    case KILN_LANGUAGE_LLVM: return translate_llvm(compilation, tools);
    case KILN_LANGUAGE_UNKNOWN:
        fail(compilation, KILN_SEVERITY_ERROR, "the file's name does not tell its language: set it to hlsl or glsl");
        break;
    }
    return (Translation){0};
}

static bool adds_optimizer(const CompileOptions *options) {
    return !options->compiler && (options->optimize == KILN_OPTIMIZE_SPEED || options->optimize == KILN_OPTIMIZE_SIZE ||
                                  options->optimizer_passes);
}

// Whether the source is a module already.
static bool is_given(const CompileOptions *options) {
    return !options->compiler &&
           (options->language == KILN_LANGUAGE_SPIRV || options->language == KILN_LANGUAGE_SPIRV_TEXT);
}

// Kiln's own front end may use what the linked validator does not know yet.
static Bytes part_to_validate(const CompileOptions *options, const SpirvTools *tools, Bytes binary) {
    return is_own_hlsl(options) ? spirv_known_part(tools->arena, binary) : binary;
}

static Bytes check_and_optimize(const CompileOptions *options, const SpirvTools *tools, Bytes binary,
                                BlockRules rules) {
    if (!spirv_validate(tools, part_to_validate(options, tools, binary), rules,
                        is_given(options) ? "this" : "the compiled module"))
        return (Bytes){0};
    if (!adds_optimizer(options))
        return binary;
    OptimizerOptions optimizer = {options->optimize == KILN_OPTIMIZE_SIZE, options->hlsl.preserve_bindings,
                                  options->optimizer_passes};
    binary = spirv_optimize(tools, binary, optimizer);
    return binary.data && spirv_validate(tools, part_to_validate(options, tools, binary), rules, "the optimised module")
               ? binary
               : (Bytes){0};
}

// Permutations often come to the same module, which is then validated and optimised once.
static Bytes finish_module(Compilation *compilation, const SpirvTools *tools, Bytes binary, BlockRules rules) {
    const CompileOptions *options = compilation->options;
    Session *session = compilation->session;
    if (session->memory.size > MOST_REMEMBERED_BYTES) {
        arena_reset(&session->memory);
        session->finished = (Map){.arena = &session->memory};
    }
    Hash hash = hash_bytes(binary);
    uint64_t key[] = {hash.low,
                      hash.high,
                      tools->environment,
                      rules,
                      adds_optimizer(options) ? options->optimize : 0,
                      options->optimizer_passes ? hash_bytes(bytes_of(options->optimizer_passes)).low : 0,
                      options->hlsl.preserve_bindings};
    MapEntry *entry = map_entry(&session->finished, (Bytes){(const char *)key, sizeof key});
    Bytes *optimized = entry->value;
    if (optimized) {
        compilation->module_was_known = true;
        return optimized->data
                   ? (Bytes){arena_copy(compilation->arena, optimized->data, optimized->size), optimized->size}
                   : binary;
    }
    binary = check_and_optimize(options, tools, binary, rules);
    if (binary.data) {
        entry->value = optimized = NEW(&session->memory, Bytes);
        if (adds_optimizer(options))
            *optimized = (Bytes){arena_copy(&session->memory, binary.data, binary.size), binary.size};
    }
    return binary;
}

static void reflection_step(void *context) {
    Compilation *compilation = ((Step *)context)->compilation;
    Translation translation = ((Step *)context)->translation;
    Arena *arena = compilation->arena;
    const CompileOptions *options = compilation->options;
    const Module *module = translation.module;
    if (!module)
        module = module_read(arena, translation.binary, options->source, &compilation->diagnostics);
    if (!module)
        return;
    Reflection *reflection = reflect_module(arena, module, options->entry);
    if (is_dxil(options))
        reflect_registers(arena, module, reflection);
    compilation->reflection = reflection_json(arena, reflection);
}

static bool find_environment(Compilation *compilation, SpirvTools *tools) {
    const CompileOptions *options = compilation->options;
    const Target *target = options->target;
    return spirv_choose_environment(tools, target->environment,
                                    options->spirv_version > target->spirv_version ? options->spirv_version : 0);
}

static void apply_warning_policy(Diagnostics *diagnostics, Warnings policy) {
    uint32_t kept = 0;
    bool hiding = false; // a note goes with the diagnostic before it
    FOR_EACH(KilnDiagnostic, diagnostic, diagnostics->list) {
        bool is_warning = diagnostic->severity == KILN_SEVERITY_WARNING;
        if (diagnostic->severity != KILN_SEVERITY_NOTE)
            hiding = is_warning && policy == WARNINGS_HIDDEN;
        if (is_warning && policy == WARNINGS_AS_ERRORS) {
            diagnostic->severity = KILN_SEVERITY_ERROR;
            diagnostics->error_count++;
        }
        if (!hiding)
            diagnostics->list.items[kept++] = *diagnostic;
    }
    diagnostics->list.count = kept;
}

static Bytes produce_output(Compilation *compilation, const SpirvTools *tools, Translation translation) {
    const CompileOptions *options = compilation->options;
    Bytes binary = translation.binary;
    if (options->emit == EMIT_PREPROCESSED)
        return binary;
    // A given module keeps its debug information unless it is to have none.
    if (!translation.module && !is_dxil(options) && (!is_given(options) || options->debug_info == KILN_DEBUG_NONE))
        binary = spirv_strip(compilation->arena, binary, options->debug_info);
    // The optimiser and the reader trust their input, so for them validation cannot be turned off.
    bool is_read = (compilation->wants_reflection || is_made_by_llvm(options)) && !translation.module;
    // A module in Direct3D's terms is not valid SPIR-V. Its lowering makes the checks.
    if (!(translation.module && is_dxil(options)) &&
        (options->validate || adds_optimizer(options) || is_read || is_cross_compiled(options)))
        binary = finish_module(compilation, tools, binary, translation.rules);
    if (!binary.data && excuse_invalid_kernel(compilation, translation.binary))
        binary = translation.binary;
    if (binary.data && is_cross_compiled(options))
        return cross_compile_module(compilation, binary, translation.binary, translation.module);
    if (binary.data && compilation->wants_reflection)
        take_step(reflection_step, (Step){compilation, translation});
    if (binary.data && is_made_by_llvm(options))
        return compilation->output.data ? compilation->output
                                        : llvm_compile_module(compilation, tools, binary, translation.module);
    return binary.data && options->emit == EMIT_SPIRV_TEXT ? spirv_disassemble(tools, binary) : binary;
}

// glslang gives lines only with the source text, which would keep equal modules apart. So they are asked for only once
// the way to DXIL has something to point at.
static void locate_diagnostics(Compilation *compilation) {
    CompileOptions options = *compilation->options;
    if (options.language != KILN_LANGUAGE_GLSL || !is_dxil(&options) || keeps_lines(&options))
        return;
    options.debug_info = KILN_DEBUG_LINES;
    Compilation again = {.arena = compilation->arena,
                         .session = compilation->session,
                         .options = &options,
                         .content = compilation->content,
                         .diagnostics.arena = compilation->arena};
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
        fail(compilation, KILN_SEVERITY_ERROR, "only HLSL and GLSL can be preprocessed");
        return false;
    }
    Translation translation = translate(compilation, &tools);
    apply_warning_policy(diagnostics, options->warnings);
    uint32_t earlier_count = diagnostics->list.count;
    if (translation.binary.data && !diagnostics->error_count)
        compilation->output = produce_output(compilation, &tools, translation);
    apply_warning_policy(diagnostics, options->warnings);
    if (diagnostics->list.count > earlier_count)
        locate_diagnostics(compilation);
    return compilation->output.data && !diagnostics->error_count;
}
