// stage_coverage FOLDER
//
// Fails for each row of the tables of attributes and semantics that the shader tests in the folder leave out on a
// target. A semantic counts only in a test that checks results, and that is run at the first shader model that has it.
#include "shader_tests.h"

#include "hlsl/check/declarations.h"
#include "hlsl/stage/stage.h"

#include <stdio.h>

typedef struct Coverage {
    Arena arena;
    Map reached; // by target and row
} Coverage;

// The wrappers have no other way to it.
static Coverage coverage = {.reached.arena = &coverage.arena};

static MapEntry *entry_of(TestTarget target, const char *name, uint32_t detail) {
    return map_entry(&coverage.reached, bytes_of(text_format(&coverage.arena, "%d %s %u", target, name, detail)));
}

// The runner has no stencil, and no driver without a GPU has NVIDIA's masks.
static bool has_visible_value(const SystemValue *row) {
    return row->built_in != SpvBuiltInFragStencilRefEXT && row->built_in != SpvBuiltInViewportMaskNV;
}

// DXIL has no built-ins, so there a row is known by its name alone.
static uint32_t detail_of(TestTarget target, const SystemValue *row) {
    return target == TEST_DXIL ? SpvBuiltInMax : row->built_in;
}

static void note_leaf(const StageNode *leaf) {
    const TestFile *test = current_test();
    const Attribute *named = find_attribute(leaf->declared->attributes, "vk::builtin");
    for (const SystemValue *row = system_values; row->name; row++) {
        if (text_equal_ignoring_case(row->name, named ? attribute_text(named, 0) : leaf->semantic.name) &&
            (!has_visible_value(row) || test_file_has_check(test, CHECK_VALUES)) &&
            (!row->model || strings_find(test->models, text_format(&coverage.arena, "6.%u", row->model)) >= 0))
            entry_of(test->target, row->name, leaf->built_in)->value = &coverage;
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier)
typedef void Declarer(Interface *interface, StageNode *leaf, Port port, uint32_t modifiers);
Declarer __real_declare_for_vulkan, __wrap_declare_for_vulkan, __real_declare_for_direct3d, __wrap_declare_for_direct3d;
Attribute *__real_parse_attributes(Parser *parser, Attribute *list);
Attribute *__wrap_parse_attributes(Parser *parser, Attribute *list);

void __wrap_declare_for_vulkan(Interface *interface, StageNode *leaf, Port port, uint32_t modifiers) {
    __real_declare_for_vulkan(interface, leaf, port, modifiers);
    note_leaf(leaf);
}

void __wrap_declare_for_direct3d(Interface *interface, StageNode *leaf, Port port, uint32_t modifiers) {
    __real_declare_for_direct3d(interface, leaf, port, modifiers);
    note_leaf(leaf);
}

Attribute *__wrap_parse_attributes(Parser *parser, Attribute *list) {
    list = __real_parse_attributes(parser, list);
    for (const Attribute *attribute = list; attribute; attribute = attribute->next)
        entry_of(current_test()->target, attribute->name, 0)->value = &coverage;
    return list;
}
// NOLINTEND(bugprone-reserved-identifier)

static bool is_gap(TestTarget target, const char *name, uint32_t detail) {
    bool is_missing = !entry_of(target, name, detail)->value;
    if (is_missing)
        printf("%s: no test for %s reaches it\n", name, test_target_names[target]);
    return is_missing;
}

static uint32_t report_gaps(TestTarget target) {
    uint32_t gaps = 0;
    const char *name;
    for (size_t row = 0; (name = known_attribute_name(row)); row++)
        gaps += (target != TEST_DXIL || !text_starts_with(name, "vk::")) && is_gap(target, name, 0);
    for (const SystemValue *row = system_values; row->name; row++)
        gaps +=
            (target != TEST_DXIL || is_system_value(row->name)) && is_gap(target, row->name, detail_of(target, row));
    return gaps;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: stage_coverage FOLDER\n", stderr);
        return 2;
    }
    compile_shader_tests(arguments[1]);
    uint32_t gaps = 0;
    for (TestTarget target = 0; target < TEST_TARGET_COUNT; target++)
        gaps += report_gaps(target);
    arena_free(&coverage.arena);
    return gaps != 0;
}
