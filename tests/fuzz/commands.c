// Command lines, and what Kiln reads of an outside compiler.
#include "fuzz.h"

#include "base/files.h"
#include "base/programs.h"
#include "cli/cli.h"
#include "compile/external/messages.h"
#include "compile/external/paths.h"
#include "compile/external/python.h"
#include "compile/external/scripts.h"
#include "glsl/glsl.h"

// The input is a response file, whose first word is the command. That really runs, so its paths must stay in the
// folder.
bool fuzz_command_line(Arena *arena, Bytes input) {
    static Command *const commands[] = {command_compile, command_inspect, command_dxc, command_glslc, command_glslang};
    Strings words = {0};
    REQUIRE(file_write("input.rsp", input) == 0);
    ARRAY_PUSH(arena, words, "@input.rsp");
    if (!expand_response_files(arena, &words) || !words.count)
        return false;
    FOR_EACH(const char *, word, words)
        if (strpbrk(*word, "/\\@") || strstr(*word, ".."))
            return false;
    int command = strings_find(text_split(arena, "compile inspect dxc glslc glslang", " "), words.items[0]);
    return command >= 0 && commands[command](arena, (Strings){words.items + 1, words.count - 1, 0}) == EXIT_DONE;
}

bool fuzz_depfile(Arena *arena, Bytes input) {
    depfile_paths(arena, input.data, true);
    return depfile_paths(arena, input.data, false).count;
}

bool fuzz_compiler_messages(Arena *arena, Bytes input) {
    Inputs inputs = {0};
    InputFile file = {.path = "a.h", .text = input};
    ARRAY_PUSH(arena, inputs.files, &file);
    Diagnostics diagnostics = {.arena = arena};
    parse_compiler_messages(messages_in_usual_form(arena, input.data, "a.h"), "a.h", &inputs, &diagnostics);
    diagnostics_text(arena, &diagnostics, "");
    return diagnostics.error_count;
}

// The input is taken for a compiler's wrapper script, and for the value of `compiler`. Neither is run.
bool fuzz_script(Arena *arena, Bytes input) {
    REQUIRE(file_write("input.script", input) == 0);
    python_imports(arena, input.data);
    shell_words(arena, input.data);
    Strings words = {0};
    if (split_words(arena, input.data, &words) && words.count)
        command_paths(arena, words, "own");
    return read_script(arena, "input.script").words.count;
}
