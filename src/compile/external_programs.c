#include "compile/external_programs.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "base/query.h"
#include "compile/external_command.h"

enum { LARGEST_WRAPPER = 16 << 10 };

typedef struct ProgramSearch {
    Arena *arena;
    Strings queries;
    Strings programs; // by their real paths
} ProgramSearch;

static void add_libraries(ProgramSearch *search, const char *folder) {
    static const char *const libraries[] = {"libdxcompiler.so", "libdxil.so", "libslang.so", "libslang-compiler.so",
                                            "libshaderc_shared.so.1"};
    Arena *arena = search->arena;
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        ARRAY_PUSH(arena, search->queries, text_format(arena, "%s/%s", folder, libraries[i]));
        ARRAY_PUSH(arena, search->queries, text_format(arena, "%s/../lib/%s", folder, libraries[i]));
    }
}

static void add_program(ProgramSearch *search, const char *name, bool is_expected);

// A wrapper names the real compiler by a path, which may start at the wrapper's own folder, or after `exec`.
static void add_wrapped_programs(ProgramSearch *search, const char *wrapper) {
    Arena *arena = search->arena;
    Bytes text;
    if (file_read(arena, wrapper, LARGEST_WRAPPER, &text) != 0 || !text_starts_with(text.data, "#!"))
        return;
    Strings words = text_split(arena, text.data + strcspn(text.data, "\n"), " \t\n\"'`;()=}");
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *slash = strchr(word, '/');
        if (slash || (i && text_equal(words.items[i - 1], "exec")))
            add_program(search, word, false);
        if (slash)
            add_program(search, text_format(arena, "%s%s", path_folder(arena, wrapper), slash), false);
    }
}

static void add_program(ProgramSearch *search, const char *name, bool is_expected) {
    Arena *arena = search->arena;
    Strings tried = {0};
    const char *program = find_program(arena, name, &tried), *real = program ? file_real_path(arena, program) : NULL;
    if (real || is_expected)
        strings_append(arena, &search->queries, tried);
    if (!real || strings_find(search->programs, real) >= 0)
        return;
    ARRAY_PUSH(arena, search->programs, real);
    ARRAY_PUSH(arena, search->queries, query_same_file(arena, program, real));
    add_libraries(search, path_folder(arena, real));
    add_wrapped_programs(search, real);
}

// A later word may be a program too, as in "env X=1 dxc", or a script, as in "python3 compile.py".
Strings external_program_paths(Arena *arena, const CompileOptions *options) {
    ProgramSearch search = {.arena = arena};
    Strings command = compiler_words(arena, options);
    add_program(&search, command.items[0], true);
    for (uint32_t i = 1; i < command.count; i++) {
        Strings words = text_split(arena, command.items[i], " ");
        FOR_EACH(const char *, word, words)
            if (**word != '-' && !strchr(*word, '{'))
                add_program(&search, *word, false);
        if (observed_answer(observe_query(query_type(arena, command.items[i]))) == PATH_FILE) {
            ARRAY_PUSH(arena, search.queries, command.items[i]);
            add_wrapped_programs(&search, command.items[i]);
        }
    }
    return search.queries;
}
