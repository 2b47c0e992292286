#include "base/query.h"
#include "check.h"
#include "preprocess/preprocess.h"

typedef struct TestFile {
    const char *path, *text;
    size_t size; // 0 if the text ends at its NUL
} TestFile;

typedef struct Fixture {
    Arena arena;
    const TestFile *files; // ends in one with no path
    int reads;
    SourceCache *cache;
    PreprocessJob job;
    Diagnostics diagnostics;
    Preprocessed result;
} Fixture;

#define FILES(...) ((const TestFile[]){__VA_ARGS__, {0}})
#define TEXT(name, content)                                                                                            \
    { .path = (name), .text = (content) }
#define DATA(name, content)                                                                                            \
    { (name), (content), sizeof(content) - 1 }

static ReadStatus read_file(void *context, Arena *arena, const char *path, Bytes *content) {
    Fixture *fixture = context;
    fixture->reads++;
    for (const TestFile *file = fixture->files; file->path; file++)
        if (text_equal(file->path, path)) {
            *content = (Bytes){file->text, file->size ? file->size : strlen(file->text)};
            content->data = text_from_bytes(arena, *content);
            return READ_DONE;
        }
    return READ_MISSING;
}

static const char *list_folder(void *context, Arena *arena, const char *folder, Strings *listed) {
    const char *prefix = text_equal(folder, ".") ? "" : text_format(arena, "%s/", folder);
    Strings names = {0};
    for (const TestFile *file = ((Fixture *)context)->files; file->path; file++) {
        if (!text_starts_with(file->path, prefix))
            continue;
        const char *rest = file->path + strlen(prefix),
                   *name = text_from_bytes(arena, (Bytes){rest, strcspn(rest, "/")});
        if (!names.count || !text_equal(ARRAY_LAST(names), name))
            ARRAY_PUSH(arena, names, name);
    }
    *listed = names;
    return NULL;
}

static uint32_t answer_query(void *context, const char *query) {
    (void)context;
    if (query_kind(query) == QUERY_SAME_FILE)
        return false;
    return text_starts_with(query, "link/") ? PATH_LINKED_FOLDER : PATH_FOLDER;
}

static Strings words(Fixture *fixture, const char *text) {
    Strings list = {0};
    for (size_t length; (length = strcspn(text, " ")); text += length + (text[length] == ' '))
        ARRAY_PUSH(&fixture->arena, list, text_from_bytes(&fixture->arena, (Bytes){text, length}));
    return list;
}

static const char *joined(Fixture *fixture, Strings list) {
    Buffer text = {.arena = &fixture->arena};
    FOR_EACH(const char *, item, list)
        buffer_format(&text, "%s%s", text.size ? " " : "", *item);
    return buffer_text(&text);
}

// Preprocesses the first file, and spells the tokens with a space between each two.
static const char *run_again(Fixture *fixture) {
    fixture->job.path = fixture->files[0].path;
    fixture->diagnostics = (Diagnostics){.arena = &fixture->arena};
    fixture->result = preprocess(&fixture->arena, fixture->cache, &fixture->job, &fixture->diagnostics);
    Strings spellings = {0};
    for (const Token *token = fixture->result.tokens.items; token->kind != TOKEN_END; token++)
        ARRAY_PUSH(&fixture->arena, spellings, token_spelling(token));
    return joined(fixture, spellings);
}

// A file is read one way at first, another while its tokens are being kept, and a third from then on.
static const char *run(Fixture *fixture, const TestFile *files) {
    fixture->files = files;
    source_cache_recheck(fixture->cache);
    const char *first = run_again(fixture);
    CHECK_TEXT(run_again(fixture), first);
    CHECK_TEXT(run_again(fixture), first);
    return first;
}

static const char *expand(Fixture *fixture, const char *text) {
    const char *tokens = run(fixture, FILES(TEXT("main", text)));
    CHECK(fixture->result.succeeded);
    return tokens;
}

static const char *messages(Fixture *fixture) {
    Buffer text = {.arena = &fixture->arena};
    FOR_EACH(KilnDiagnostic, item, fixture->diagnostics.list)
        buffer_format(&text, "%s:%u:%u: %s\n", item->location.file ? item->location.file : "", item->location.line,
                      item->location.column, item->message);
    return buffer_text(&text);
}

static const char *errors_of(Fixture *fixture, const TestFile *files) {
    fixture->files = files;
    source_cache_recheck(fixture->cache);
    run_again(fixture);
    CHECK(!fixture->result.succeeded && fixture->diagnostics.error_count);
    return messages(fixture);
}

static const char *errors(Fixture *fixture, const char *text) {
    return errors_of(fixture, FILES(TEXT("main", text)));
}

static const char *files_read(Fixture *fixture) {
    Strings paths = {0};
    FOR_EACH(InputFile *, file, fixture->result.inputs.files)
        ARRAY_PUSH(&fixture->arena, paths, (*file)->path);
    return joined(fixture, paths);
}

static void splits_tokens(Fixture *f) {
    CHECK_TEXT(expand(f, "a>>=b<<c->d::e...f++ +-1"), "a >>= b << c -> d :: e ... f ++ + - 1");
    CHECK_TEXT(expand(f, "1.xxx+1.0.xx+1.#INF+1e-3f-.5h+0x1p+2"), "1.xxx + 1.0.xx + 1.#INF + 1e-3f - .5h + 0x1p+2");
    CHECK_TEXT(expand(f, "a/* # \n#error */b// c\\\nd\n\"/* \\\" */\" '\"'"), "a b \"/* \\\" */\" '\"'");
    CHECK_TEXT(expand(f, "fl\\\noat x +\\\r\n= \"a\\\nb\";"), "float x += \"ab\" ;");
    CHECK_TEXT(expand(f, "float\xC2\xA0x; /*/ */ a # b"), "float x ; a # b");
    CHECK_TEXT(expand(f, "a\n /* c */ # /* d */ define X 1 /* \n */ + 2\nX\n#\n"), "a 1 + 2");
}

static void expands_macros(Fixture *f) {
    CHECK_TEXT(expand(f, "#define a b a\n#define b a b\na b"), "a b a b a b");
    CHECK_TEXT(expand(f, "#define f(x) x g\n#define g(x) f(x)\nf(1)(2)(3) f"), "1 2 g ( 3 ) f");
    CHECK_TEXT(expand(f, "#define id(x) x\n#define open id(\nid(id)(1) open 2) id(id(id((3,4))))"),
               "id ( 1 ) 2 ( 3 , 4 )");
    CHECK_TEXT(expand(f, "#define f (x)\n#define g() 1\n#define h(a) [a]\nf g\n(\n) h()"), "( x ) 1 [ ]");
    CHECK_TEXT(expand(f, "#define f(a) a\nf(1\n#if 0\n2\n#else\n3\n#endif\n)\n#undef f\nf(4)"), "1 3 f ( 4 )");
    CHECK_TEXT(expand(f, "#define at(x) __LINE__\n__COUNTER__ __COUNTER__ __FILE__ at(\n)"), "0 1 \"main\" 3");
    CHECK_TEXT(expand(f, "#line 40 \"other\"\n__LINE__\n# 7\n__LINE__ __FILE__"), "40 7 \"other\"");
}

static void pastes_and_quotes(Fixture *f) {
    CHECK_TEXT(expand(f, "#define j(a,b,c) a##b##c\n#define N 1\nj(x,,N) j(,,) j(,N,) j(p q,r,s t) j(<,<,=)"),
               "xN 1 p qrs t <<=");
    CHECK_TEXT(expand(f, "#define s(x) #x\n#define t(x) s(x)\n#define E\n#define N 1\ns( a  +\"\\n\"N ) t(a E+N) s()"),
               "\"a +\\\"\\\\n\\\"N\" \"a +1\" \"\"");
    CHECK_TEXT(expand(f, "#define v(a,...) f(a,##__VA_ARGS__)\n#define w(all...) #all\nv(1) v(1,) v(1,2,3) w(x, y)"),
               "f ( 1 ) f ( 1 , ) f ( 1 , 2 , 3 ) \"x, y\"");
    f->job.expand_before_pasting = true;
    CHECK_TEXT(expand(f, "#define j(a,b) a##b\n#define N 1\nj(t,N)"), "t1");
}

static void evaluates_conditions(Fixture *f) {
    static const char *const truths[] = {
        "1 + 2 * 3 == 7 && -7 / 2 == -3 && -7 % 2 == -1",
        "-1 < 0 && !(-1 < 0u) && -8 >> 1 == -4 && (1 << 40) > 0xFFFFFFFF",
        "1 || 1 / 0",
        "0 ? 1 / 0 : 0 ? 0 : 010 == 8",
        "defined ONE && defined(ONE) && !defined TWO && HAS_ONE && !TWO",
        "true && !false && 'a' == 97 && '\\n' == 10 && (~0 & 5 ^ 1 | 2) == 6",
        "__has_include(\"main\") && !__has_include(<no/such.h>) && !__has_feature(x)",
    };
    for (size_t i = 0; i < COUNT_OF(truths); i++)
        CHECK_TEXT(expand(f, text_format(&f->arena, "#define ONE\n#define HAS_ONE defined(ONE)\n#if %s\nyes\n#endif",
                                         truths[i])),
                   "yes");
    CHECK_TEXT(expand(f, "#if 0\ndon't\n#if (\n#bad\n#endif\n#elif 1\na\n#elif 1/0\nb\n#else\nc\n#endif"), "a");
}

static void passes_pragmas_on(Fixture *f) {
    CHECK_TEXT(expand(f, "#define id(x) x\n#pragma unknown\nid(a _Pragma(\"pack_matrix(row_major)\") b)\n"
                         "#pragma message(\"one \" \"two\")"),
               "a b");
    CHECK(f->result.directives.count == 1 && f->result.directives.items[0].next_token == 1);
    CHECK_TEXT(f->result.directives.items[0].text, "pragma pack_matrix(row_major)");
    CHECK_TEXT(messages(f), "main:4:1: one two [pragma-message]\n");
}

static void reports_mistakes(Fixture *f) {
    CHECK_TEXT(errors(f, "#error it's off\r\n#foo"),
               "main:1:1: #error it's off [error-directive]\nmain:2:1: unknown directive #foo [unknown-directive]\n");
    CHECK_TEXT(errors(f, "\n#ifdef A\n"), "main:2:1: this conditional has no #endif [unbalanced-source]\n");
    CHECK_TEXT(errors(f, "#if 1\n#else\n#elif 1\n#endif"), "main:3:1: #elif after #else [unbalanced-source]\n");
    CHECK_TEXT(errors(f, "a /* b"), "main:1:3: this comment is never closed [unbalanced-source]\n");
    CHECK_TEXT(errors(f, "#if 1 +\n#endif"), "main:1:7: expected a value at the end of the condition [if-condition]\n");
    CHECK_TEXT(errors(f, "#if 1 / 0\n#endif"), "main:1:7: division by zero in the condition [if-condition]\n");
    CHECK(strstr(errors(f, "#if 1.5\n#endif"), "'1.5' is not an integer"));
    CHECK_TEXT(errors(f, "#define f(a) #b"),
               "main:1:14: '#' must be followed by a macro parameter [macro-definition]\n");
    CHECK_TEXT(errors(f, "#define f(a,b)\nf(1)"),
               "main:2:1: macro 'f' takes 2 arguments, but is given 1 [macro-arguments]\n");
    CHECK_TEXT(errors(f, "#define f(a)\nf(1"),
               "main:2:1: this call of macro 'f' has no closing ')' [macro-arguments]\n");
    expand(f, "#define A 1\n#define A  1\n#define A 2");
    CHECK_TEXT(messages(f),
               "main:3:9: macro 'A' is redefined [macro-redefined]\nmain:2:9: the previous definition is here\n");
    f->job.disabled_warnings = words(f, "macro-redefined");
    expand(f, "#define A 1\n#define A 2");
    CHECK_TEXT(messages(f), "");
}

static void shows_trails(Fixture *f) {
    CHECK_TEXT(errors_of(f, FILES(TEXT("main", "\n#include \"a.h\""),
                                  TEXT("a.h", "#define inner(x) x ## +\n#define outer inner(y)\n  outer"))),
               "a.h:3:3: pasting gives 'y+', which is not one token [token-paste]\n"
               "a.h:2:15: expanded from macro 'outer'\n"
               "a.h:1:20: expanded from macro 'inner'\n"
               "main:2:10: included from here\n");
    CHECK_TEXT(f->diagnostics.list.items[0].location.source_line, "  outer");
}

static void survives_every_truncation(Fixture *f) {
    const char *text =
        "#define f(a, ...) #a x##__VA_ARGS__ \\\n /* c */ 'c'\n#if defined(f) ? '\\x41' : __has_include(<a>)\n"
        "f(\"s\\\"\", 1.e+3) _Pragma(\"once\")\n#elif 1\n#endif\n#line 3 \"x\"\n#include <main>\n";
    for (size_t size = 0; size <= strlen(text); size++) {
        run(f, FILES(TEXT("main", text_from_bytes(&f->arena, (Bytes){text, size}))));
        CHECK(f->result.succeeded == !f->diagnostics.error_count);
    }
}

static void refuses_what_is_past_a_limit(Fixture *f) {
    Buffer text = {.arena = &f->arena};
    for (int i = 0; i < 40; i++)
        buffer_format(&text, "#define m%d m%d m%d m%d m%d m%d\n", i, i + 1, i + 1, i + 1, i + 1, i + 1);
    buffer_append_text(&text, "#define m40\nm0");
    CHECK(strstr(errors(f, text.data), "limit of 8388608 tokens"));
    text.size = 0;
    buffer_append_text(&text, "#if ");
    for (int i = 0; i < 100000; i++)
        buffer_append_char(&text, '(');
    buffer_append_text(&text, "\n#endif");
    CHECK(strstr(errors(f, text.data), "limit of 256 macro calls"));
}

static void searches_as_each_compiler_does(Fixture *f) {
    const TestFile *files =
        FILES(TEXT("src/main", "#include \"lib/a.h\"\n#include <b.h>"), TEXT("src/b.h", "beside_main"),
              TEXT("src/lib/a.h", "#include \"b.h\""), TEXT("inc/b.h", "in_folder"));
    f->job.include_folders = words(f, "./none inc/");
    CHECK_TEXT(run(f, files), "beside_main in_folder");
    CHECK_TEXT(joined(f, f->result.inputs.missing), "src/lib/b.h none/b.h");
    CHECK(f->result.inputs.edges.count == 3 && f->result.inputs.edges.items[1].from == 1);
    f->job.dialect = DIALECT_GLSL;
    CHECK_TEXT(run(f, files), "in_folder in_folder");
    CHECK_TEXT(files_read(f), "src/main src/lib/a.h inc/b.h");
    CHECK_TEXT(errors(f, "#include \"c.h\""),
               "main:1:10: 'c.h' file not found; looked in '.', 'none', 'inc' [missing-file]\n");
}

static void finds_names_from_windows(Fixture *f) {
    CHECK_TEXT(run(f, FILES(TEXT("main", "#include \"common\\\\light.h\"\n# include \"COMMON\\Light.H\"\n"
                                         "#define NAME \"common/../common/light.h\"\n#include NAME"),
                            TEXT("common/light.h", "#pragma once\nlight"))),
               "light");
    CHECK_TEXT(files_read(f), "main common/light.h");
    CHECK_TEXT(joined(f, f->result.inputs.queries), "./ common/ common/./");
    CHECK(strstr(errors_of(f, FILES(TEXT("main", "#include \"ab.h\""), TEXT("aB.h", ""), TEXT("Ab.h", ""))),
                 "letter case: 'Ab.h', 'aB.h'"));
    CHECK_TEXT(run(f, FILES(TEXT("main", "#include \"link/../a.h\""), TEXT("a.h", "near"), TEXT("link/../a.h", "far"))),
               "far");
}

static void ends_cycles(Fixture *f) {
    CHECK_TEXT(run(f, FILES(TEXT("a", "#ifndef A\n#define A\n#include \"b\"\na\n#endif"),
                            TEXT("b", "#ifndef B\n#define B\n#include \"a\"\nb\n#endif"))),
               "b a");
    CHECK(strstr(
        errors_of(f, FILES(TEXT("main", "#include \"a\""), TEXT("a", "#include \"b\""), TEXT("b", "#include \"a\""))),
        "include cycle: a -> b -> a;"));
}

static void decodes_files(Fixture *f) {
    CHECK_TEXT(run(f, FILES(TEXT("main", "\xEF\xBB\xBF#include \"le\"\r\n#include \"be\"\r#include \"le\""),
                            DATA("le", "\xFF\xFEx\0\xE9\0"), DATA("be", "\xFE\xFF\0y"))),
               "x\xC3\xA9 y x\xC3\xA9");
    CHECK(strstr(errors_of(f, FILES(DATA("main", "a\0b\0"))), "cannot read 'main': it has NUL bytes"));
    CHECK_TEXT(files_read(f), "main");
}

static void reads_each_file_once_until_rechecked(Fixture *f) {
    TestFile files[] = {TEXT("main", "#include \"a\"\n#include \"a\""), TEXT("a", "old"), {0}};
    run(f, files);
    CHECK(f->reads == 2);
    files[1].text = "new";
    source_cache_recheck(f->cache);
    CHECK_TEXT(run_again(f), "new new");
    CHECK(hash_equal(f->result.inputs.files.items[1]->hash, hash_bytes(bytes_of("new"))));
    f->job.content = bytes_of("given");
    f->job.forced_includes = words(f, "a");
    CHECK_TEXT(run_again(f), "new given");
}

static void tells_equal_jobs(Fixture *f) {
    const char *text = "#if A\nB\n#else\nC\n#endif\n#define unused D\n";
    f->job.defines = words(f, "A B=2 C=3 D=4 F(x)=x");
    CHECK_TEXT(expand(f, text), "2");
    CHECK(memcmp(f->result.consulted, (bool[]){true, true, false, false, false}, 5 * sizeof(bool)) == 0);
}

static bool hash_alike(Fixture *f, const char *text, const char *first_defines, const char *second_defines) {
    f->job.defines = words(f, first_defines);
    expand(f, text);
    Hash first = preprocessed_hash(&f->result);
    f->job.defines = words(f, second_defines);
    expand(f, text);
    return hash_equal(first, preprocessed_hash(&f->result));
}

static void hashes_tokens_with_their_places(Fixture *f) {
    const char *choice = "#if A\nB\n#else\nC\n#endif\n";
    CHECK(hash_alike(f, choice, "A B=2", "A=1000 B=2 C=3"));
    CHECK(!hash_alike(f, choice, "A B=2", "A B=3"));
    CHECK(!hash_alike(f, choice, "A B=2", "A=0 C=2"));
    CHECK(!hash_alike(f, "#line A\nx", "A=5", "A=6"));
    CHECK(!hash_alike(f, "#line 5 A\nx", "A=\"a\"", "A=\"b\""));
    CHECK(!hash_alike(f, "#if A\n#pragma pack_matrix(row_major)\n#endif\nx", "A", "A=0"));
}

static void scans_directives_alone(Fixture *f) {
    f->job.directives_only = true;
    CHECK_TEXT(
        run(f,
            FILES(TEXT("main", "#ifdef __cplusplus\n#include <float.h>\n#endif\n#include \"gone\"\nx\n#include \"a\""),
                  TEXT("a", "y"))),
        "");
    CHECK_TEXT(files_read(f), "main a");
    CHECK_TEXT(joined(f, f->result.inputs.missing), "gone");
}

static void doubts_what_only_glslang_knows(Fixture *f) {
    f->job.dialect = DIALECT_GLSL;
    f->job.defines = words(f, "EMPTY");
    CHECK_TEXT(
        expand(f, "#version 450\n#extension GL_EXT_a : enable\n#pragma shader_stage(compute)\n#if !X\nEMPTY a\n#endif"),
        "a");
    CHECK(f->result.directives.count == 3);
    CHECK_TEXT(f->result.directives.items[1].text, "extension GL_EXT_a : enable");
    CHECK(!f->result.uncertain && f->result.glsl_version == 450);
    CHECK_TEXT(f->result.shader_stage, "compute");
    static const char *const doubtful[] = {"#ifdef GL_EXT_a\n#endif", "#if __VERSION__\n#endif", "#if 1 << 31\n#endif",
                                           "#version 310 es\n#if X\n#endif", "// \\\nEMPTY"};
    for (size_t i = 0; i < COUNT_OF(doubtful); i++) {
        expand(f, doubtful[i]);
        CHECK(f->result.uncertain && f->result.consulted[0]);
    }
}

static void prints_text(Fixture *f) {
    run(f, FILES(TEXT("main", "#define minus -\n#include \"a\"\n  x = -minus(1);\n#pragma pack_matrix(row_major)\ny"),
                 TEXT("a", "\nz")));
    CHECK_TEXT(preprocessed_text(&f->arena, &f->result).data,
               "#line 2 \"a\"\nz\n#line 3 \"main\"\n  x = - -(1);\n#pragma pack_matrix(row_major)\ny\n");
}

int main(void) {
    void (*const cases[])(Fixture *) = {
        splits_tokens,
        expands_macros,
        pastes_and_quotes,
        evaluates_conditions,
        passes_pragmas_on,
        reports_mistakes,
        shows_trails,
        survives_every_truncation,
        refuses_what_is_past_a_limit,
        searches_as_each_compiler_does,
        finds_names_from_windows,
        ends_cycles,
        decodes_files,
        reads_each_file_once_until_rechecked,
        tells_equal_jobs,
        hashes_tokens_with_their_places,
        scans_directives_alone,
        doubts_what_only_glslang_knows,
        prints_text,
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Fixture fixture = {0};
        fixture.cache = source_cache_create((SourceReader){&fixture, read_file, list_folder, answer_query});
        cases[i](&fixture);
        source_cache_destroy(fixture.cache);
        arena_free(&fixture.arena);
    }
    return 0;
}
