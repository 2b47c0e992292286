// Paths, patterns, quoting and sorting, as they are on Windows.
#include "base/numbers.h"
#include "base/path.h"
#include "base/query.h"
#include "base/strings.h"
#include "compile/depfile.h"
#include "platform/command_line.h"
#include "unit/check.h"

static void check_paths(Arena *arena) {
    CHECK(path_is_absolute("c:\\a") && path_is_absolute("\\\\server\\share") && path_is_absolute("\\a"));
    CHECK(!path_is_absolute("c:a") && !path_is_absolute("a\\b"));
    CHECK(path_is_top("C:") && path_is_top("//server/share") && !path_is_top("//server/share/a"));
    CHECK_TEXT(path_name("a/b\\c.h"), "c.h");
    CHECK_TEXT(path_folder(arena, "C:\\a"), "C:");
    CHECK_TEXT(path_folder(arena, "C:"), "C:");
    CHECK_TEXT(path_folder(arena, "//server/share/a"), "//server/share");
    CHECK_TEXT(path_folder(arena, "//server/share"), "//server/share");
    CHECK_TEXT(path_join(arena, "a", "D:/b"), "D:/b");
    CHECK_TEXT(path_join(arena, ".\\a\\", "b"), ".\\a/b");
    CHECK_TEXT(path_key(arena, "A/ÉЖ影🔥"), "a/éж影🔥");
    CHECK_TEXT(path_key(arena, "A/B"), "a/b");
    CHECK_TEXT(path_tidy(arena, "\\\\server\\share\\.\\a\\\\b"), "//server/share/a/b");
    CHECK_TEXT(path_relative(arena, "C:/a/b", "C:/c"), "../../c");
    CHECK_TEXT(path_relative(arena, "C:/a", "D:/a"), "D:/a");
    CHECK_TEXT(path_relative(arena, "//server/one/a", "//server/two/a"), "//server/two/a");
}

static void check_queries(Arena *arena) {
    CHECK(query_kind(query_names(arena, "\\\\server\\share\\a")) == QUERY_NAMES);
    CHECK(query_kind(query_type(arena, "//server/share")) == QUERY_TYPE);
    Strings paths = query_paths(arena, query_same_file(arena, "//server/share/a", "//server/share/b"));
    CHECK_TEXT(strings_join(arena, paths, " "), "//server/share/a //server/share/b");
    CHECK_TEXT(strings_join(arena, query_paths(arena, query_same_file(arena, "C:\\", "D:\\b")), " "), "C: D:/b");
}

static void check_patterns(void) {
    CHECK(platform_name_matches("*.HLSL", "a.b.hlsl") && !platform_name_matches("*.hlsl", "a.hlsli"));
    CHECK(!platform_name_matches("*", ".a") && platform_name_matches(".*", ".a"));
    CHECK(platform_name_matches("a?[b-d]*x", "a1Cxyx") && !platform_name_matches("[!a-c]", "B"));
    CHECK(platform_name_matches("[]-]", "]") && platform_name_matches("[]-]", "-") &&
          platform_name_matches("[a", "[a"));
}

static void check_quoting(Arena *arena) {
    const char *words[] = {"a b\\", "\\\"", "", "x\\\\y", "\"\"", "it's"};
    char *line = text_copy(arena, shell_command(arena, (Strings){words, COUNT_OF(words), 0}));
    const char *end = line + split_windows_words(line, line);
    for (size_t i = 0; i < COUNT_OF(words); i++, line += strlen(line) + 1)
        CHECK_TEXT(line, words[i]);
    CHECK(line == end);
    CHECK_TEXT(make_rule(arena, "C:\\a b", (Strings){(const char *[]){"d:/e:f"}, 1, 0}).data, "C:\\a\\ b: d:/e\\:f\n");
}

static int compare_first(const void *a, const void *b) {
    return *(const char *)a - *(const char *)b;
}

static void check_c_library(Arena *arena) {
    char pairs[] = "b1a1c1a2b2a3c2b3a4c3a5";
    qsort(pairs, strlen(pairs) / 2, 2, compare_first);
    CHECK_TEXT(pairs, "a1a2a3a4a5b1b2b3c1c2c3");
    const char *end;
    CHECK(number_from_text("9007199254740993.00000000001", &end) == 9007199254740994.0);
    CHECK(number_from_text("0x1.8p1f", &end) == 3 && *end == 'f');
    CHECK_TEXT(text_format(arena, "%zu %.17g %e", (size_t)1 << 40, 0.1, 1e5),
               "1099511627776 0.10000000000000001 1.000000e+05");
}

int main(void) {
    Arena arena = {0};
    check_paths(&arena);
    check_queries(&arena);
    check_patterns();
    check_quoting(&arena);
    check_c_library(&arena);
    arena_free(&arena);
    return 0;
}
