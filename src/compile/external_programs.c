#include "compile/external_programs.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "base/query.h"
#include "compile/external_command.h"
#include "compile/external_scripts.h"

typedef struct ProgramSearch {
    Arena *arena;
    Strings queries;
    Strings programs; // by their real paths
    Strings script_words;
    Map tried_names;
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

static void add_script(ProgramSearch *search, const char *path);

static void add_sourced_file(ProgramSearch *search, const char *path) {
    if (file_exists(path))
        ARRAY_PUSH(search->arena, search->queries, path);
    add_script(search, path);
}

// An interpreter runs a script that is not executable, and Python finds one by its module's name.
static void add_program_or_script(ProgramSearch *search, const char *word, const char *before) {
    add_program(search, word, false);
    add_script(search, word);
    Strings modules = text_equal(before, "-m") ? python_module_paths(search->arena, word) : (Strings){0};
    FOR_EACH(const char *, path, modules)
        add_script(search, *path);
}

// Any word may be the real compiler. A path may start with a way to the script's own folder that Kiln cannot follow.
static void add_wrapped_programs(ProgramSearch *search, const char *script, Strings words) {
    Arena *arena = search->arena;
    strings_append(arena, &search->script_words, words);
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *slash = strchr(word, '/');
        const char *beside = slash ? text_format(arena, "%s%s", path_folder(arena, script), slash) : word;
        if (i && (text_equal(words.items[i - 1], ".") || text_equal(words.items[i - 1], "source"))) {
            add_sourced_file(search, word);
            add_sourced_file(search, beside);
        }
        if (*word == '@') {
            add_sourced_file(search, word + 1);
            add_sourced_file(search, beside);
        }
        add_program_or_script(search, word, i ? words.items[i - 1] : "");
        add_program_or_script(search, beside, "");
    }
}

static void add_script(ProgramSearch *search, const char *path) {
    const char *real = file_exists(path) ? file_real_path(search->arena, path) : NULL;
    if (!real || strings_find(search->programs, real) >= 0 || !is_script(path))
        return;
    ARRAY_PUSH(search->arena, search->programs, real);
    ARRAY_PUSH(search->arena, search->queries, path);
    add_wrapped_programs(search, path, script_words(search->arena, path));
}

// The type of a file tells whether it may be run.
static void add_tried(ProgramSearch *search, Strings tried) {
    strings_append(search->arena, &search->queries, tried);
    FOR_EACH(const char *, path, tried)
        if (file_exists(*path))
            ARRAY_PUSH(search->arena, search->queries, query_type(search->arena, *path));
}

static void add_program(ProgramSearch *search, const char *name, bool is_expected) {
    Arena *arena = search->arena;
    MapEntry *known = map_entry(&search->tried_names, bytes_of(name));
    if (known->value || (!is_expected && (*name == '-' || strpbrk(name, "{$"))))
        return;
    known->value = search;
    Strings tried = {0};
    const char *program = find_program(arena, name, &tried), *real = program ? file_real_path(arena, program) : NULL;
    if (real || is_expected)
        add_tried(search, tried);
    if (!real || strings_find(search->programs, real) >= 0)
        return;
    ARRAY_PUSH(arena, search->programs, real);
    ARRAY_PUSH(arena, search->queries, query_same_file(arena, program, real));
    add_libraries(search, path_folder(arena, real));
    add_wrapped_programs(search, real, script_words(arena, real));
}

// A later word may be a program too, as in "env X=1 dxc", or a script, as in "python3 compile.py".
static ProgramSearch search_programs(Arena *arena, const CompileOptions *options) {
    ProgramSearch search = {.arena = arena, .tried_names.arena = arena};
    Strings command = compiler_words(arena, options);
    add_program(&search, command.items[0], true);
    for (uint32_t i = 1; i < command.count; i++) {
        add_program_or_script(&search, command.items[i], command.items[i - 1]);
        Strings words = shell_words(arena, command.items[i]);
        for (uint32_t j = 0; j < words.count; j++)
            add_program_or_script(&search, words.items[j], j ? words.items[j - 1] : "");
    }
    return search;
}

Strings external_program_paths(Arena *arena, const CompileOptions *options) {
    return search_programs(arena, options).queries;
}

Strings external_script_words(Arena *arena, const CompileOptions *options) {
    return search_programs(arena, options).script_words;
}
