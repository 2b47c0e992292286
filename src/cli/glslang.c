// `kiln glslang`: glslangValidator's command line.
#include "base/path.h"
#include "cli/glslang_flags.h"
#include "cli/glslang_settings.h"
#include "compile/depfile.h"
#include "spirv/raw_writer.h"

#include <glslang/build_info.h>
#include <stdio.h>

// Where glslangValidator's limits are not shaderc's.
#define DEFAULT_LIMITS                                                                                                 \
    "MaxLights 32 MaxTextureUnits 32 MaxTextureCoords 32 MaxVertexAttribs 64 MaxVaryingFloats 64 "                     \
    "MaxVertexTextureImageUnits 32 MaxTextureImageUnits 32 MaxFragmentUniformComponents 4096 MaxDrawBuffers 32 "       \
    "MaxVertexUniformVectors 128 MaxVaryingVectors 8 MaxFragmentUniformVectors 16 MaxComputeUniformComponents 1024 "   \
    "MaxGeometryUniformComponents 1024 MaxGeometryVaryingComponents 64 MaxFragmentAtomicCounterBuffers 1 "             \
    "MaxAtomicCounterBufferSize 16384"

enum { GENERATOR_VERSION = 11 }; // of glslang 12 and later; no header has it

typedef struct GlslangSource {
    const char *path;
    KilnStage stage;
    bool is_hlsl;
} GlslangSource;

typedef ARRAY(GlslangSource) GlslangSources;

// Builds choose their flags by the number after the second colon.
static void print_version(const GlslangRequest *request) {
    printf("%s%d:%d.%d.%d\n", request->prints_bare_version ? "" : "Glslang Version: ", GENERATOR_VERSION,
           GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
    if (!request->prints_bare_version)
        puts("ESSL Version: that of the glslang above, in kiln " KILN_VERSION);
}

// The stage is in the extension, or in the one before .glsl or .hlsl.
static GlslangSource describe_source(Arena *arena, const GlslangRequest *request, const char *path) {
    const char *extension = path_extension(path);
    bool is_hlsl = text_equal(extension, ".hlsl");
    if (is_hlsl || text_equal(extension, ".glsl"))
        extension = path_extension(path_without_extension(arena, path));
    KilnStage stage = glslang_stage(request->stage ? request->stage : extension + (*extension != 0));
    return (GlslangSource){path, stage, is_hlsl || request->is_hlsl};
}

static const char *find_source_mistake(Arena *arena, const GlslangRequest *request, GlslangSources earlier,
                                       GlslangSource source) {
    if (!source.stage)
        return text_format(arena, "the stage of '%s' is unknown: give -S and vert, frag, comp or another extension",
                           source.path);
    FOR_EACH(const GlslangSource, other, earlier)
        if (other->stage == source.stage && !request->preprocess)
            return text_format(arena, "not supported: linking '%s' and '%s' into one stage; include one in the other",
                               other->path, source.path);
    if (source.is_hlsl && request->target && !text_starts_with(request->target, "vulkan"))
        return "HLSL is compiled only for Vulkan";
    if (!source.is_hlsl && request->source_entry && !text_equal(request->source_entry, "main"))
        return "a GLSL source's entry point is 'main'";
    return source.is_hlsl ? find_setting_not_for_hlsl(request->settings) : NULL;
}

// Returns NULL, or a message.
static const char *read_operands(CommandFiles *files, GlslangRequest *request, Strings operands,
                                 GlslangSources *sources) {
    Arena *arena = files->uses.arena;
    const char *mistake = NULL;
    for (uint32_t i = 0; i < operands.count && !mistake; i++) {
        if (text_ends_with(operands.items[i], ".conf")) {
            mistake = add_limits_from_file(files, operands.items[i], &request->settings);
        } else if (!request->reads_standard_input || text_equal(operands.items[i], "-")) {
            GlslangSource source = describe_source(arena, request, operands.items[i]);
            mistake = find_source_mistake(arena, request, *sources, source);
            ARRAY_PUSH(arena, *sources, source);
        }
    }
    return mistake;
}

static const char *find_request_mistake(const GlslangRequest *request, uint32_t source_count) {
    if (!source_count)
        return "no input files";
    if (!request->target && !request->preprocess)
        return "not supported: checking a shader without making SPIR-V, which shaderc cannot do; add -V or -G";
    if (request->preprocess && request->output)
        return "-E prints its result, and cannot go with -o";
    return request->output && source_count > 1 ? "-o takes one input file" : NULL;
}

static Settings job_settings(Arena *arena, const GlslangRequest *request, const GlslangSource *source) {
    Settings settings = glslang_defaults(arena, source->is_hlsl);
    ARRAY_PUSH(arena, settings, compile_setting("target", request->target ? request->target : "opengl4.5"));
    ARRAY_PUSH(arena, settings, compile_setting("stage", stage_names(source->stage)->name));
    ARRAY_PUSH(arena, settings, compile_setting("glsl_limit", DEFAULT_LIMITS));
    ARRAY_PUSH(arena, settings, compile_setting("glslang_include_search", "on"));
    settings_append(arena, &settings, request->settings);
    if (source->is_hlsl && (request->source_entry || request->entry))
        ARRAY_PUSH(arena, settings,
                   compile_setting("entry", request->source_entry ? request->source_entry : request->entry));
    if (request->is_unoptimized)
        ARRAY_PUSH(arena, settings, compile_setting("optimize", "none"));
    if (request->preprocess)
        ARRAY_PUSH(arena, settings, compile_setting("emit", "preprocessed"));
    return settings;
}

static Bytes with_entry_point_named(Arena *arena, Bytes binary, const char *name) {
    enum { NAME_WORD = 3, WORD_SIZE = sizeof(uint32_t) };
    Buffer module = raw_start_copy(arena, binary);
    FOR_EACH_RAW(instruction, binary) {
        size_t start = module.size, kept = 0;
        if (raw_opcode(instruction) == SpvOpEntryPoint) {
            buffer_append(&module, instruction, (size_t)NAME_WORD * WORD_SIZE);
            raw_append_text(&module, bytes_of(name));
            kept = NAME_WORD + strlen(raw_text(instruction, NAME_WORD)) / WORD_SIZE + 1;
        }
        buffer_append(&module, instruction + kept, (raw_length(instruction) - kept) * WORD_SIZE);
        raw_finish(&module, start);
    }
    return buffer_bytes(&module);
}

// Line for line as the original has it, since scripts cut these files up.
static Bytes numbers_text(Arena *arena, Bytes binary, const char *variable) {
    enum { WORDS_A_LINE = 8 };
    const uint32_t *words = (const uint32_t *)binary.data;
    Buffer text = {.arena = arena};
    buffer_format(&text, "\t// %d%d.%d.%d\n", GENERATOR_VERSION, GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR,
                  GLSLANG_VERSION_PATCH);
    if (variable)
        buffer_format(&text, "\t #pragma once\nconst uint32_t %s[] = {\n", variable);
    for (size_t i = 0; i < binary.size / sizeof *words; i++)
        buffer_format(&text, "%s0x%08x", i == 0 ? "\t" : i % WORDS_A_LINE ? "," : ",\n\t", words[i]);
    buffer_append_text(&text, variable ? "\n};\n" : "\n");
    return buffer_bytes(&text);
}

static bool queue_module(CommandFiles *files, Compilation *compilation, const GlslangRequest *request, Buffer *rules) {
    Arena *arena = compilation->arena;
    const char *path = request->output
                           ? request->output
                           : text_format(arena, "%s.spv", stage_names(compilation->options->stage)->extension);
    if (request->entry && request->source_entry)
        compilation->output = with_entry_point_named(arena, compilation->output, request->entry);
    bool is_text = request->as_numbers || request->variable;
    queue_output(files, path,
                 is_text ? numbers_text(arena, compilation->output, request->variable) : compilation->output);
    buffer_append_text(rules, depfile_text(arena, path, &compilation->inputs).data);
    return !request->disassemble || queue_disassembly(files, compilation, "-");
}

// As in the original, nothing is written unless all compile.
static ExitStatus compile_sources(CommandFiles *files, const GlslangRequest *request, GlslangSources sources) {
    Arena *arena = files->uses.arena;
    Session session;
    session_start(&session, disk_and_pipe_reader());
    Buffer rules = {.arena = arena};
    ExitStatus worst = EXIT_DONE;
    FOR_EACH(const GlslangSource, source, sources) {
        Compilation compilation = compilation_create(arena, &session, NULL);
        ExitStatus status = compile_alone(&compilation, source->path, job_settings(arena, request, source));
        note_compilation(files, &compilation);
        if (status == EXIT_DONE && request->preprocess)
            queue_output(files, "-", compilation.output);
        else if (status == EXIT_DONE && !queue_module(files, &compilation, request, &rules))
            status = EXIT_BAD_INPUT;
        worst = MAX(worst, status);
    }
    session_end(&session);
    if (request->depfile)
        queue_output(files, request->depfile, buffer_bytes(&rules));
    return worst == EXIT_DONE ? write_outputs(files, worst) : worst;
}

ExitStatus command_glslang(Arena *arena, Strings words) {
    static const Usage usage = {.name = "glslang",
                                .synopsis = "-V [options] FILE...\n\nTakes glslangValidator's command line.",
                                .syntax = SYNTAX_GLSLANG,
                                .options = glslang_options,
                                .takes_operands = true};
    GlslangRequest request = {0};
    CommandLine line = read_command_line(arena, &usage, screen_glslang_words(arena, words), &request);
    if (line.is_finished)
        return line.status;
    if (request.reads_standard_input)
        ARRAY_PUSH(arena, line.operands, "-");
    if (request.prints_version || request.prints_bare_version) {
        print_version(&request);
        if (!line.operands.count)
            return EXIT_DONE;
    }
    CommandFiles *files = command_files_create(arena);
    GlslangSources sources = {0};
    const char *mistake = read_operands(files, &request, line.operands, &sources);
    if (mistake || (mistake = find_request_mistake(&request, sources.count)))
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    note_arguments(files, line.operands, (Strings){0});
    return compile_sources(files, &request, sources);
}
