#include "compile/dxc/request.h"

#include "compile/dxc/flags.h"
#include "compile/flag_order.h"

// DXC takes an empty value for none.
static const char *parse_optional_text(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena, (void)option;
    *(const char **)field = *value ? value : NULL;
    return NULL;
}

#define AT(field) offsetof(DxcRequest, field)
#define DXC SYNTAX_DXC
#define PART(key, field, flag, help)                                                                                   \
    { key, parse_optional_text, AT(container.field), "FILE", help, FLAGS({DXC, flag, NULL, 1}) }
#define SWITCH(key, field, flag, help)                                                                                 \
    { key, parse_switch, AT(field), NULL, help, FLAGS({DXC, flag, "on", 0}) }

const Option dxc_request_options[] = {
    {"spirv", parse_switch, AT(spirv), NULL, "compiles to SPIR-V", FLAGS({DXC, "spirv", "on", 0})},
    {"object", parse_optional_text, AT(object), "FILE", "writes the module", FLAGS({DXC, "Fo", NULL, 1})},
    {"assembly", parse_optional_text, AT(assembly), "FILE", "writes the module as text", FLAGS({DXC, "Fc", NULL, 1})},
    {"header", parse_optional_text, AT(header), "FILE", "writes the module as a C array", FLAGS({DXC, "Fh", NULL, 1})},
    {"variable", parse_optional_text, AT(variable), "NAME", "names that array (g_ENTRY)", FLAGS({DXC, "Vn", NULL, 1})},
    {"messages", parse_optional_text, AT(messages), "FILE", "writes the diagnostics there too",
     FLAGS({DXC, "Fe", NULL, 1})},
    {"preprocess", parse_switch, AT(preprocess), NULL, "only preprocesses, to SOURCE.i",
     FLAGS({DXC, "P", "on", 0}, {DXC, "Po", "on", 0})},
    {"preprocessed", parse_optional_text, AT(preprocessed), "FILE", "where -P writes", FLAGS({DXC, "Fi", NULL, 1})},
    {"dependencies_only", parse_switch, AT(dependencies_only), NULL, "prints a Makefile rule",
     FLAGS({DXC, "M", "on", 0})},
    {"dependencies_too", parse_switch, AT(dependencies_too), NULL, "writes a Makefile rule to SOURCE.d",
     FLAGS({DXC, "MD", "on", 0})},
    {"depfile", parse_optional_text, AT(depfile), "FILE", "writes a Makefile rule there", FLAGS({DXC, "MF", NULL, 1})},
    {"show_includes", parse_switch, AT(show_includes), NULL, "prints the included files",
     FLAGS({DXC, "Vi", "on", 0}, {DXC, "H", "on", 0})},
    SWITCH("is_compiled", is_compiled, "dumpbin", "takes a DXIL container as its input"),
    PART("debug_database", debug_database, "Fd", "moves the debug information to this PDB, or into this FOLDER/"),
    SWITCH("embed_debug", container.embeds_debug, "Qembed_debug", "keeps it in the container too"),
    SWITCH("slim_debug", container.has_slim_debug, "Zs", "makes debug information for -Fd alone"),
    PART("reflection", reflection, "Fre", "writes the parts for reflection"),
    PART("hash", hash, "Fsh", "writes the shader hash"),
    PART("root_signature", root_signature, "Frs", "writes the root signature"),
    PART("new_root_signature", new_root_signature, "setrootsignature", "puts this root signature into the container"),
    PART("checked_root_signature", checked_root_signature, "verifyrootsignature", "checks the shader against this one"),
    SWITCH("extract_root_signature", container.extracts_root_signature, "extractrootsignature",
           "gives the root signature in place of the shader"),
    PART("private_data", private_data, "getprivate", "writes the container's private data"),
    PART("new_private_data", new_private_data, "setprivate", "puts this file into the container as private data"),
    SWITCH("strip_private_data", container.strips_private, "Qstrip_priv", "leaves the private data out"),
    {0},
};

bool wants_module(const DxcRequest *request) {
    if (request->preprocess)
        return false;
    if (request->dependencies_too || request->depfile)
        return request->object || request->assembly || request->header;
    return !request->dependencies_only;
}

static const char *flag_only_for_dxil(const ContainerRequest *request) {
    return request->debug_database                              ? "-Fd"
           : request->reflection                                ? "-Fre"
           : request->private_data || request->new_private_data ? "-getprivate or -setprivate"
           : request->new_root_signature                        ? "-setrootsignature"
           : request->checked_root_signature                    ? "-verifyrootsignature"
           : request->extracts_root_signature                   ? "-extractrootsignature"
                                                                : NULL;
}

static void add_container_settings(Arena *arena, const ContainerRequest *request, Settings *settings) {
    if (request->has_slim_debug)
        ARRAY_PUSH(arena, *settings, compile_setting("debug_info", "source"));
    if (request->embeds_debug) // DXC lets it beat -Qstrip_debug
        ARRAY_PUSH(arena, *settings, compile_setting("strip_debug", "off"));
    else if (request->has_slim_debug || request->debug_database)
        ARRAY_PUSH(arena, *settings, compile_setting("strip_debug", "on"));
    if (request->debug_database && !names_folder(request->debug_database))
        ARRAY_PUSH(arena, *settings, compile_setting("debug_name", request->debug_database));
}

// For DXIL, DXC passes over the target environment, and takes each -fspv-debug for -Zi.
static Settings settings_for_dxil(Arena *arena, Settings given) {
    Settings settings = {0};
    FOR_EACH(Setting, setting, given) {
        if (is_from_flag(*setting, "fspv-debug=*"))
            ARRAY_PUSH(arena, settings, compile_setting("debug_info", "source"));
        else if (!is_from_flag(*setting, "fspv-target-env="))
            ARRAY_PUSH(arena, settings, *setting);
    }
    return settings;
}

// DXC makes a #define of it, with a space for the first "=". So there may be space around the name, and a line's
// end after the value.
static const char *plain_define(Arena *arena, const char *define) {
    define += strspn(define, " \t");
    size_t line = strcspn(define, "\r\n");
    if (define[line] && !define[line + strspn(define + line, "\r\n")])
        define = text_from_bytes(arena, (Bytes){define, line});
    int name = (int)strcspn(define, " \t=(");
    const char *rest = define + name + strspn(define + name, " \t");
    if (rest == define + name)
        return define;
    int before = (int)strcspn(rest, "=");
    return text_format(arena, "%.*s=%.*s%s%s", name, define, before, rest, before ? " " : "",
                       rest[before] ? rest + before + 1 : "1");
}

static Settings job_settings(Arena *arena, const DxcRequest *request, Settings given) {
    Settings settings = {0};
    ARRAY_PUSH(arena, settings, compile_setting("language", "hlsl"));
    ARRAY_PUSH(arena, settings, compile_setting("checked_bindings", "off"));
    if (request->spirv)
        ARRAY_PUSH(arena, settings, compile_setting("debug_variables", "off"));
    ARRAY_PUSH(arena, settings, compile_setting("target", "vulkan1.0"));
    settings_append(arena, &settings,
                    settings_in_effect(arena, request->spirv ? given : settings_for_dxil(arena, given)));
    FOR_EACH(Setting, setting, settings)
        if (is_from_flag(*setting, "D"))
            setting->value = plain_define(arena, setting->value);
    if (!request->spirv) {
        ARRAY_PUSH(arena, settings, compile_setting("target", "dxil"));
        add_container_settings(arena, &request->container, &settings);
    }
    if (!wants_module(request))
        ARRAY_PUSH(arena, settings, compile_setting("emit", "preprocessed"));
    return settings;
}

Arguments parse_dxc_words(Arena *arena, Strings words) {
    return arguments_parse(arena, words, SYNTAX_DXC, dxc_request_options, compile_options);
}

// What -Qunused-arguments asks for.
static Strings without_unknown_flags(Arena *arena, Strings words) {
    for (const char *unknown; (unknown = parse_dxc_words(arena, words).unknown_flag);) {
        Strings known = {0};
        FOR_EACH(const char *, word, words)
            if (*word != unknown)
                ARRAY_PUSH(arena, known, *word);
        words = known;
    }
    return words;
}

// As in FXC, the file right after -Po is the output if there is another.
static Strings with_output_of_po_named(Arena *arena, Strings words) {
    int index = MAX(strings_find(words, "-Po"), strings_find(words, "/Po"));
    if (index < 0 || (uint32_t)index + 1 == words.count)
        return words;
    Strings operands = parse_dxc_words(arena, words).operands, named = {0};
    if (operands.count < 2 || strings_find(operands, words.items[index + 1]) < 0)
        return words;
    for (uint32_t i = 0; i < words.count; i++) {
        ARRAY_PUSH(arena, named, words.items[i]);
        if (i == (uint32_t)index)
            ARRAY_PUSH(arena, named, "-Fi");
    }
    return named;
}

Strings screen_dxc_words(Arena *arena, Strings words) {
    if (strings_find(words, "-Qunused-arguments") >= 0 || strings_find(words, "/Qunused-arguments") >= 0)
        words = without_unknown_flags(arena, words);
    return with_output_of_po_named(arena, words);
}

static const char *find_mistake(Arena *arena, const DxcRequest *request, Arguments arguments) {
    const char *flag = request->is_compiled ? "-dumpbin" : flag_only_for_dxil(&request->container);
    if (request->spirv && flag)
        return text_format(arena, "%s is for DXIL, not for -spirv", flag);
    Settings given = arguments.settings[0];
    settings_append(arena, &given, arguments.settings[1]);
    const char *profile = settings_find(given, "shader_profile");
    if (wants_module(request) && !request->is_compiled && !(profile && *profile))
        return "the target profile is missing: add, for example, -T ps_6_6";
    return find_dxc_flag_conflict(arena, given);
}

const char *dxc_compile_options(Arena *arena, const DxcRequest *request, Arguments arguments, const char *source,
                                CompileOptions *options) {
    const char *mistake = find_mistake(arena, request, arguments);
    if (!mistake)
        mistake = compile_options_from(arena, source, job_settings(arena, request, arguments.settings[1]), options);
    return mistake ? mistake : find_dxc_option_conflict(arena, options, request->spirv);
}
