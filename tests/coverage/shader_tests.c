#include "shader_tests.h"

#include "base/files.h"
#include "base/path.h"
#include "ir/passes.h"

// The wrappers have no other way to it.
static const TestFile *current;

const TestFile *current_test(void) {
    return current;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
bool __wrap_module_run_passes(Module *module, PassOptions options, Diagnostics *diagnostics);

// Ends the job, to save time. run_shaders sees to it that the rest of it works.
bool __wrap_module_run_passes(Module *module, PassOptions options, Diagnostics *diagnostics) {
    (void)module, (void)options, (void)diagnostics;
    return false;
}
// NOLINTEND(bugprone-reserved-identifier)

static void compile_test(const Compilers *compilers, const char *path, TestTarget target) {
    Arena arena = {0};
    TestFile test;
    if (!test_file_read(&test, &arena, path, target) && !test.is_for_other_target &&
        !test_file_has_check(&test, CHECK_ERROR)) {
        current = &test;
        Build build =
            build_stages(&arena, compilers, &test, PASSES_OFF, test.models.count ? ARRAY_LAST(test.models) : NULL);
        build_end(&build);
        current = NULL;
    }
    arena_free(&arena);
}

static void compile_tests(const Compilers *compilers, const char *folder) {
    Arena arena = {0};
    Strings names = folder_names(&arena, folder);
    FOR_EACH(const char *, name, names) {
        const char *path = path_join(&arena, folder, *name);
        if (is_folder(path))
            compile_tests(compilers, path);
        for (TestTarget target = 0; target < TEST_TARGET_COUNT && text_ends_with(path, ".hlsl"); target++)
            compile_test(compilers, path, target);
    }
    arena_free(&arena);
}

void compile_shader_tests(const char *folder) {
    Compilers compilers = {.kiln = kiln_compiler_create(NULL)};
    compile_tests(&compilers, folder);
    kiln_compiler_destroy(compilers.kiln);
}
