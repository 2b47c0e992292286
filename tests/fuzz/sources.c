#include "sources.h"

enum { LONGEST_PATH = 40 }; // or "a/b.h" would include "a/a/b.h" and so on, for seconds

ReadStatus read_again(void *context, Arena *arena, const char *path, Bytes *content) {
    const Bytes *input = context;
    if (!text_ends_with(path, ".h") || strlen(path) > LONGEST_PATH)
        return READ_MISSING;
    char *text = text_from_bytes(arena, *input), *include = strstr(text, "include");
    // With a second, most inputs would include themselves until the limit on tokens, which takes seconds.
    while (include && !text_equal(path, "input.h") && (include = strstr(include + 1, "include")))
        memcpy(include, "pragma ", strlen("include")); // NOLINT(bugprone-not-null-terminated-result)
    *content = (Bytes){text, input->size};
    return READ_DONE;
}

// Only these flags count, since others name programs and files.
static Settings settings_named_in(Arena *arena, const char *text) {
    static const char *const flags[] = {"-O0",
                                        "-Zi",
                                        "-Zpr",
                                        "-Gis",
                                        "-HV 2018",
                                        "-enable-16bit-types",
                                        "-fvk-use-dx-layout",
                                        "-fvk-use-gl-layout",
                                        "-fvk-use-scalar-layout",
                                        "-fspv-reflect",
                                        "-fspv-preserve-bindings",
                                        "-fspv-flatten-resource-arrays",
                                        "-fspv-debug=vulkan-with-source",
                                        "-fspv-target-env=vulkan1.0",
                                        "-fspv-target-env=vulkan1.3"};
    Settings settings = {0};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strstr(text, flags[i]))
            settings_append(arena, &settings,
                            arguments_parse_line(arena, flags[i], SYNTAX_ANY, compile_options).settings[0]);
    return settings;
}

bool compile_input(Arena *arena, const char *path, Bytes input, Bytes included, Settings settings) {
    CompileOptions options;
    if (compile_options_from(arena, path, settings, &options))
        return false;
    Session session;
    session_start(&session, (SourceReader){&included, read_again, NULL, NULL});
    Compilation compilation = {arena, &session, &options, input, .wants_reflection = true, .diagnostics.arena = arena};
    bool accepted = compilation_run(&compilation);
    REQUIRE(accepted == !compilation.diagnostics.error_count);
    diagnostics_text(arena, &compilation.diagnostics, "");
    session_end(&session);
    return accepted;
}

bool compile_hlsl(Arena *arena, Bytes input, const char *target) {
    const char *line = text_from_bytes(arena, (Bytes){input.data, strcspn(input.data, "\n")});
    Strings words = text_split(arena, line, "/ ");
    Settings settings = settings_named_in(arena, line);
    ARRAY_PUSH(arena, settings, compile_setting("stage", words.count ? words.items[0] : ""));
    ARRAY_PUSH(arena, settings, compile_setting("validate", "off")); // the validator would take most of the time
    if (target)
        ARRAY_PUSH(arena, settings, compile_setting("target", target));
    return compile_input(arena, "input.hlsl", input, input, settings);
}

bool convert_module(Arena *arena, Bytes module, const char *target) {
    Settings settings = {0};
    ARRAY_PUSH(arena, settings, compile_setting("target", target));
    return compile_input(arena, "input.spv", module, module, settings);
}
