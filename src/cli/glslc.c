// `kiln glslc`: glslc's command line.
#include "base/path.h"
#include "base/stages.h"
#include "cli/glslang_settings.h"
#include "compile/flag_order.h"

typedef enum OutputFormat { FORMAT_BINARY, FORMAT_C, FORMAT_NUMBERS } OutputFormat;

typedef struct GlslcRequest {
    const char *output, *depfile, *depfile_target;
    Strings limits_files;
    bool separate, assembly, preprocess, dependencies_only, dependencies_too;
    OutputFormat format;
} GlslcRequest;

// -fshader-stage, -x and -fentry-point hold for the files after them. NULL where none has come.
typedef struct Input {
    const char *path, *stage, *language, *entry;
} Input;

typedef ARRAY(Input) InputList;

#define POSITIONAL_FLAGS "fshader-stage= x fentry-point="

#define AT(field) offsetof(GlslcRequest, field)
#define GLSLC SYNTAX_GLSLC

static const Option request_options[] = {
    {"output", parse_text, AT(output), "FILE", "where the result goes; - is the standard output",
     FLAGS({GLSLC, "o", NULL, 1})},
    {"separate", parse_switch, AT(separate), NULL, "names each output after its source", FLAGS({GLSLC, "c", "on", 0})},
    {"assembly", parse_switch, AT(assembly), NULL, "writes SPIR-V as text", FLAGS({GLSLC, "S", "on", 0})},
    {"preprocess", parse_switch, AT(preprocess), NULL, "only preprocesses", FLAGS({GLSLC, "E", "on", 0})},
    {"dependencies_only", parse_switch, AT(dependencies_only), NULL, "writes only a Makefile rule",
     FLAGS({GLSLC, "M", "on", 0}, {GLSLC, "MM", "on", 0})},
    {"dependencies_too", parse_switch, AT(dependencies_too), NULL, "compiles, and writes a Makefile rule to OUTPUT.d",
     FLAGS({GLSLC, "MD", "on", 0})},
    {"depfile", parse_text, AT(depfile), "FILE", "where -MD writes that rule", FLAGS({GLSLC, "MF", NULL, 1})},
    {"depfile_target", parse_text, AT(depfile_target), "NAME", "that rule's target", FLAGS({GLSLC, "MT", NULL, 1})},
    {"format", parse_choice, AT(format), "bin|c|num", "writes the module as bytes, a C initialiser or numbers",
     FLAGS({GLSLC, "mfmt=", NULL, 1})},
    {"limits_file", parse_item, AT(limits_files), "FILE", "reads limits as -flimit has them; -flimit counts over it",
     FLAGS({GLSLC, "flimit-file", NULL, 1})},
    {0},
};

// A -f*-binding-base flag may have a stage before its number. The two become the one argument that the table expects.
static Strings join_binding_stages(Arena *arena, Strings words) {
    Strings joined = {0};
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (i && i + 1 < words.count && text_ends_with(words.items[i - 1], "-binding-base") && stage_from_name(word))
            word = text_format(arena, "%s %s", word, words.items[++i]);
        ARRAY_PUSH(arena, joined, word);
    }
    return joined;
}

// Reads the flags between each file and the one before it.
static InputList read_inputs(Arena *arena, Strings words, Strings operands) {
    InputList inputs = {0};
    Settings positional = {0};
    Strings flags = {.items = words.items};
    FOR_EACH(const char *, operand, operands) {
        while (flags.items[flags.count] != *operand)
            flags.count++;
        Settings given = arguments_parse(arena, flags, SYNTAX_GLSLC, request_options, compile_options).settings[1];
        FOR_EACH(Setting, setting, given)
            if (is_from_flag(*setting, POSITIONAL_FLAGS))
                ARRAY_PUSH(arena, positional, *setting);
        ARRAY_PUSH(arena, inputs,
                   (Input){*operand, settings_find(positional, "stage"), settings_find(positional, "language"),
                           settings_find(positional, "entry")});
        flags = (Strings){.items = flags.items + flags.count + 1};
    }
    return inputs;
}

static bool has_extension(Arena *arena, const char *path, const char *extensions) {
    return strings_find(text_split(arena, extensions, " "), path_extension(path)) >= 0;
}

static bool is_assembly(Arena *arena, const Input *input) {
    return !input->stage && has_extension(arena, input->path, ".spvasm");
}

static bool is_hlsl(Arena *arena, const Input *input) {
    return input->language ? text_equal(input->language, "hlsl") : has_extension(arena, input->path, ".hlsl");
}

static bool only_preprocesses(const GlslcRequest *request) {
    return request->preprocess || request->dependencies_only;
}

// What -c would write. Rules are named after it even where the module goes to a.spv, or nowhere.
static const char *own_module_path(Arena *arena, const GlslcRequest *request, const char *source) {
    if (request->output && !only_preprocesses(request))
        return request->output;
    const char *name = path_name(source);
    if (!has_extension(arena, name, ".vert .frag .tesc .tese .geom .comp")) // glslc keeps only the older stages'
        name = path_without_extension(arena, name);
    return text_format(arena, "%s.%s", name, request->assembly && !only_preprocesses(request) ? "spvasm" : "spv");
}

static const char *output_path(Arena *arena, const GlslcRequest *request, const char *source) {
    if (request->output)
        return request->output;
    if (only_preprocesses(request))
        return "-";
    return request->separate || request->assembly ? own_module_path(arena, request, source) : "a.spv";
}

static Bytes format_module(Arena *arena, Bytes binary, OutputFormat format) {
    if (format == FORMAT_BINARY)
        return binary;
    const uint32_t *words = (const uint32_t *)binary.data;
    Buffer text = {.arena = arena};
    buffer_append_text(&text, format == FORMAT_C ? "{" : "");
    for (size_t i = 0; i < binary.size / sizeof *words; i++)
        buffer_format(&text, "%s0x%08x", i == 0 ? "" : i % 4 ? "," : ",\n", words[i]);
    buffer_append_text(&text, format == FORMAT_C ? "}\n" : "\n");
    return buffer_bytes(&text);
}

// The text of -MT is Make's own, and is not escaped.
static Bytes rule_text(const Compilation *compilation, const GlslcRequest *request, const char *module) {
    Arena *arena = compilation->arena;
    if (!request->depfile_target)
        return depfile_text(arena, module, &compilation->inputs);
    return bytes_of(
        text_format(arena, "%s%s", request->depfile_target, depfile_text(arena, "", &compilation->inputs).data));
}

static void queue_results(CommandFiles *files, const Compilation *compilation, const GlslcRequest *request,
                          const char *source) {
    Arena *arena = compilation->arena;
    const char *module = own_module_path(arena, request, source);
    Bytes rule = rule_text(compilation, request, module);
    queue_output(files, output_path(arena, request, source),
                 request->dependencies_only ? rule : format_module(arena, compilation->output, request->format));
    if (request->dependencies_too)
        queue_output(files, request->depfile ? request->depfile : text_format(arena, "%s.d", module), rule);
}

// glslc applies no option to assembly. The target only tells the validator what to allow.
static Settings assembly_settings(Arena *arena, Settings given) {
    Settings settings = {0};
    ARRAY_PUSH(arena, settings, compile_setting("target", "vulkan1.0"));
    ARRAY_PUSH(arena, settings, compile_setting("language", "spirv-text"));
    FOR_EACH(Setting, setting, given)
        if (is_from_flag(*setting, "-target-*"))
            ARRAY_PUSH(arena, settings, *setting);
    return settings;
}

static Settings source_settings(Arena *arena, const Input *input, Settings given) {
    Settings settings = glslang_defaults(arena, is_hlsl(arena, input));
    if (input->stage)
        ARRAY_PUSH(arena, settings, compile_setting("stage", input->stage));
    if (input->entry && is_hlsl(arena, input)) // glslc heeds -fentry-point for HLSL alone
        ARRAY_PUSH(arena, settings, compile_setting("entry", input->entry));
    ARRAY_PUSH(arena, settings, compile_setting("glslc_include_search", "on"));
    FOR_EACH(Setting, setting, given) {
        if (is_from_flag(*setting, "D"))
            ARRAY_PUSH(arena, settings, glslang_define(arena, setting->value));
        else if (!is_from_flag(*setting, POSITIONAL_FLAGS))
            ARRAY_PUSH(arena, settings, *setting);
    }
    const char *level = settings_find(given, "optimize");
    if (level && !text_equal(level, "none") && !find_from_flag(given, "g"))
        ARRAY_PUSH(arena, settings, compile_setting("debug_info", "none"));
    return settings;
}

// Adds the stage that glslc would find: a pragma's, or else the extension's. Kiln's own front ends read more into a
// name, and that for HLSL knows no such pragma. Says so if it fails.
static ExitStatus add_stage(Session *session, Arena *arena, const Input *input, Settings *settings) {
    const char *extension = path_extension(input->path);
    KilnStage stage = glslang_stage(extension + (*extension != 0));
    if (input->stage || text_equal(input->path, "-") || (stage && !is_hlsl(arena, input)))
        return EXIT_DONE;
    Settings preprocessing = {0};
    settings_append(arena, &preprocessing, *settings);
    ARRAY_PUSH(arena, preprocessing, compile_setting("emit", "preprocessed"));
    ARRAY_PUSH(arena, preprocessing, compile_setting("warnings", "off"));
    Compilation compilation = compilation_create(arena, session, NULL);
    ExitStatus status = compile_alone(&compilation, input->path, preprocessing);
    if (status != EXIT_DONE)
        return status;
    KilnStage stated = stage_from_preprocessed(arena, compilation.output);
    stage = stated ? stated : stage;
    if (!stage)
        return complain(EXIT_BAD_INPUT, "the stage of '%s' is unknown: put -fshader-stage=STAGE before it",
                        input->path);
    ARRAY_PUSH(arena, *settings, compile_setting("stage", stage_names(stage)->name));
    return EXIT_DONE;
}

static ExitStatus compile_input(Compilation *compilation, const GlslcRequest *request, const Input *input,
                                Settings given) {
    Arena *arena = compilation->arena;
    if (is_assembly(arena, input))
        return compile_alone(compilation, input->path, assembly_settings(arena, given));
    Settings settings = source_settings(arena, input, given);
    ExitStatus status =
        only_preprocesses(request) ? EXIT_DONE : add_stage(compilation->session, arena, input, &settings);
    if (only_preprocesses(request) || request->assembly)
        ARRAY_PUSH(arena, settings,
                   compile_setting("emit", only_preprocesses(request) ? "preprocessed" : "spirv-text"));
    return status == EXIT_DONE ? compile_alone(compilation, input->path, settings) : status;
}

static ExitStatus compile_inputs(CommandFiles *files, const GlslcRequest *request, InputList inputs, Settings given) {
    Arena *arena = files->uses.arena;
    Session session;
    session_start(&session, disk_and_pipe_reader());
    ExitStatus worst = EXIT_DONE;
    FOR_EACH(const Input, input, inputs) {
        if (is_assembly(arena, input) && (only_preprocesses(request) || request->assembly))
            continue; // as in glslc, where that is past the step that is asked for
        Compilation compilation = compilation_create(arena, &session, NULL);
        ExitStatus status = compile_input(&compilation, request, input, given);
        note_compilation(files, &compilation);
        if (status == EXIT_DONE)
            queue_results(files, &compilation, request, input->path);
        worst = MAX(worst, status);
    }
    session_end(&session);
    return worst;
}

static const char *find_request_mistake(const GlslcRequest *request, uint32_t source_count) {
    bool to_console = only_preprocesses(request) && (!request->output || text_equal(request->output, "-"));
    if (source_count == 0)
        return "no input files";
    if (source_count > 1 && ((request->output && !to_console) || request->depfile || request->depfile_target))
        return "-o, -MF and -MT take one input file";
    if (source_count > 1 && !request->separate && !request->assembly && !to_console)
        return "several files cannot be linked; use -c to compile each";
    if ((request->depfile || request->depfile_target) && !request->dependencies_only && !request->dependencies_too)
        return "-MF and -MT need -M or -MD";
    if (request->dependencies_only && request->dependencies_too)
        return "-M and -MD cannot be given together";
    if (request->format != FORMAT_BINARY && (request->assembly || only_preprocesses(request)))
        return "-mfmt cannot go with -S, -E or -M";
    return NULL;
}

// Kiln's options take more values than glslc's flags do.
static const char *find_flag_mistake(Arena *arena, Setting setting) {
    const char *value = setting.value;
    if (is_from_flag(setting, "x") && !text_equal(value, "glsl") && !text_equal(value, "hlsl"))
        return text_format(arena, "-x cannot be '%s': expected glsl or hlsl", value);
    if (is_from_flag(setting, "-target-env=") && !text_starts_with(value, "vulkan") &&
        !text_starts_with(value, "opengl"))
        return text_format(arena, "--target-env cannot be '%s': expected vulkan1.0 to vulkan1.4, or opengl", value);
    if (is_from_flag(setting, "D") && text_starts_with(value, "GL_"))
        return text_format(arena, "-D%s: names that start with GL_ are reserved", value);
    return setting_apply(arena, setting, &(CompileOptions){0});
}

static const char *find_input_mistake(Arena *arena, InputList inputs, Settings given) {
    uint32_t piped_count = 0;
    const char *not_for_hlsl = find_setting_not_for_hlsl(given);
    FOR_EACH(const Input, input, inputs) {
        if (not_for_hlsl && is_hlsl(arena, input))
            return not_for_hlsl;
        piped_count += text_equal(input->path, "-");
    }
    return piped_count > 1 ? "the standard input can be read only once" : NULL;
}

static const char *find_mistake(Arena *arena, const GlslcRequest *request, InputList inputs, Settings given) {
    const char *mistake = find_request_mistake(request, inputs.count);
    for (uint32_t i = 0; i < given.count && !mistake; i++)
        mistake = find_flag_mistake(arena, given.items[i]);
    return mistake ? mistake : find_input_mistake(arena, inputs, given);
}

ExitStatus command_glslc(Arena *arena, Strings words) {
    static const Usage usage = {.name = "glslc",
                                .synopsis = "[options] FILE...\n\nTakes glslc's command line.",
                                .syntax = SYNTAX_GLSLC,
                                .options = request_options,
                                .takes_compile_options = true,
                                .takes_operands = true};
    Strings given = words;
    if (!expand_response_files(arena, &words))
        return EXIT_BAD_USAGE;
    GlslcRequest request = {0};
    words = join_binding_stages(arena, words);
    CommandLine line = read_command_line(arena, &usage, words, &request);
    if (line.is_finished)
        return line.status;
    InputList inputs = read_inputs(arena, words, line.operands);
    CommandFiles *files = command_files_create(arena);
    Settings settings = {0};
    const char *mistake = NULL;
    for (uint32_t i = 0; i < request.limits_files.count && !mistake; i++)
        mistake = add_limits_from_file(files, request.limits_files.items[i], &settings);
    settings_append(arena, &settings, settings_in_effect(arena, line.compile_settings));
    if (mistake || (mistake = find_mistake(arena, &request, inputs, settings)))
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    note_arguments(files, line.operands, given);
    return write_outputs(files, compile_inputs(files, &request, inputs, settings));
}
