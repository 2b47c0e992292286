#include "test_file.h"

#include "base/files.h"

#include <stdlib.h>

typedef struct Parser {
    TestFile *test;
    uint32_t line;
    const char *rest; // of the directive, after its first word
    Strings words;
    uint32_t next;
    Values *open_values; // what a line that starts with a value adds to
    double tolerance;
    bool names_target; // the directive starts with a target's name
} Parser;

const char *const test_target_names[] = {[TEST_SPIRV] = "spirv", [TEST_DXIL] = "dxil"};

static const Format formats[] = {
    {"r32f", VK_FORMAT_R32_SFLOAT, 4, 1, ENCODING_FLOAT},
    {"rg32f", VK_FORMAT_R32G32_SFLOAT, 8, 2, ENCODING_FLOAT},
    {"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT, 16, 4, ENCODING_FLOAT},
    {"r32u", VK_FORMAT_R32_UINT, 4, 1, ENCODING_UNSIGNED},
    {"rg32u", VK_FORMAT_R32G32_UINT, 8, 2, ENCODING_UNSIGNED},
    {"rgba32u", VK_FORMAT_R32G32B32A32_UINT, 16, 4, ENCODING_UNSIGNED},
    {"r32i", VK_FORMAT_R32_SINT, 4, 1, ENCODING_SIGNED},
    {"rg32i", VK_FORMAT_R32G32_SINT, 8, 2, ENCODING_SIGNED},
    {"rgba32i", VK_FORMAT_R32G32B32A32_SINT, 16, 4, ENCODING_SIGNED},
    {"rgba16f", VK_FORMAT_R16G16B16A16_SFLOAT, 8, 4, ENCODING_FLOAT},
    {"rgba8", VK_FORMAT_R8G8B8A8_UNORM, 4, 4, ENCODING_NORMALIZED},
    {"r64u", VK_FORMAT_R64_UINT, 8, 2, ENCODING_UNSIGNED}, // DXIL sees two halves
    {"d32f", VK_FORMAT_D32_SFLOAT, 4, 1, ENCODING_FLOAT},
};

static const char *const stage_names[KILN_STAGE_COUNT] = {
    [KILN_STAGE_VERTEX] = "vertex",     [KILN_STAGE_HULL] = "hull",         [KILN_STAGE_DOMAIN] = "domain",
    [KILN_STAGE_GEOMETRY] = "geometry", [KILN_STAGE_FRAGMENT] = "fragment", [KILN_STAGE_COMPUTE] = "compute",
    [KILN_STAGE_TASK] = "task",         [KILN_STAGE_MESH] = "mesh",         [KILN_STAGE_LIBRARY] = "library"};

static const char *const data_names[] = {
    [DATA_BUFFER] = "buffer", [DATA_IMAGE] = "image",       [DATA_TARGET] = "target",       [DATA_SAMPLER] = "sampler",
    [DATA_PUSH] = "push",     [DATA_CONSTANT] = "constant", [DATA_ATTRIBUTE] = "attribute", [DATA_SCENE] = "scene"};

static const char *const check_names[] = {
    [CHECK_VALUES] = "expect",   [CHECK_AGREEMENT] = "agree", [CHECK_ERROR] = "error",
    [CHECK_WARNING] = "warning", [CHECK_CODE] = "code",       [CHECK_REFLECTION] = "reflection"};

static const char *const topology_names[] = {[VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = "points",
                                             [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = "lines",
                                             [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = "triangles",
                                             [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = "strip",
                                             [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = "lines-adjacent",
                                             [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] =
                                                 "triangles-adjacent"};

static const char *peek(const Parser *parser) {
    return parser->next < parser->words.count ? parser->words.items[parser->next] : "";
}

static const char *take(Parser *parser) {
    const char *word = peek(parser);
    parser->next += *word != 0;
    return word;
}

static bool accept_word(Parser *parser, const char *word) {
    return text_equal(peek(parser), word) && take(parser);
}

// The position of the next word among the names, or -1.
static int accept_one_of(Parser *parser, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (names[i] && accept_word(parser, names[i]))
            return (int)i;
    }
    return -1;
}

static bool accept_number(Parser *parser, uint32_t *number) {
    uint32_t read = 0;
    if (!text_to_number(peek(parser), &read))
        return false;
    *number = read;
    return take(parser);
}

static bool accept_setting(Parser *parser, const char *name, uint32_t *number) {
    return accept_word(parser, name) && accept_number(parser, number);
}

// "1|2" is 1 for SPIR-V and 2 for DXIL.
static const char *peek_for_target(const Parser *parser) {
    Strings choices = text_split(parser->test->arena, peek(parser), "|");
    return choices.count == TEST_TARGET_COUNT ? choices.items[parser->test->target] : peek(parser);
}

static void read_values(Parser *parser, Values *values) {
    parser->open_values = values;
    while (values && *peek(parser) && values_append(parser->test->arena, values, peek_for_target(parser)))
        take(parser);
}

static bool accept_extent(Parser *parser, VkExtent3D *extent) {
    if (!strchr(peek(parser), 'x') || text_starts_with(peek(parser), "0x"))
        return false;
    Strings sizes = text_split(parser->test->arena, peek(parser), "x");
    return sizes.count >= 2 && text_to_number(sizes.items[0], &extent->width) &&
           text_to_number(sizes.items[1], &extent->height) &&
           (sizes.count == 2 || text_to_number(sizes.items[2], &extent->depth)) && take(parser);
}

static bool accept_property(Parser *parser, Data *data) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (accept_word(parser, formats[i].name))
            return (data->format = &formats[i]);
    }
    if (accept_word(parser, "linear"))
        return data->is_linear = true;
    if (accept_word(parser, "repeat"))
        return data->repeats = true;
    if (accept_word(parser, "compare"))
        return data->compares = true;
    return accept_extent(parser, &data->extent) || accept_setting(parser, "layers", &data->layers) ||
           accept_setting(parser, "levels", &data->levels) || accept_setting(parser, "samples", &data->samples);
}

static void read_data(Parser *parser, DataKind kind) {
    Data data = {.kind = kind,
                 .name = kind == DATA_PUSH ? "" : take(parser),
                 .extent = {1, 1, 1},
                 .layers = 1,
                 .levels = 1,
                 .samples = 1};
    while (accept_property(parser, &data))
        continue;
    if (!data.format && (kind == DATA_IMAGE || kind == DATA_TARGET))
        data.format = &formats[2];
    ARRAY_PUSH(parser->test->arena, parser->test->data, data);
    read_values(parser, &ARRAY_LAST(parser->test->data).values);
}

static void read_check(Parser *parser, CheckKind kind) {
    Check check = {.kind = kind,
                   .line = parser->line,
                   .count = -1,
                   .tolerance = parser->tolerance,
                   .text = parser->rest,
                   .is_for_one_target = parser->names_target};
    uint32_t count = 0;
    if (kind == CHECK_VALUES || kind == CHECK_AGREEMENT) {
        check.text = take(parser);
    } else {
        if (kind >= CHECK_CODE && accept_number(parser, &count)) {
            check.count = (int)count;
            check.text = text_trim(parser->test->arena, bytes_of(check.text + strcspn(check.text, " ")));
        }
        parser->next = parser->words.count;
    }
    if (kind < CHECK_CODE || parser->names_target || parser->test->target == TEST_SPIRV)
        ARRAY_PUSH(parser->test->arena, parser->test->checks, check);
    read_values(parser, kind == CHECK_VALUES ? &ARRAY_LAST(parser->test->checks).values : NULL);
}

static void read_draw(Parser *parser) {
    TestFile *test = parser->test;
    accept_number(parser, &test->vertex_count);
    int topology = accept_one_of(parser, topology_names, COUNT_OF(topology_names));
    if (topology >= 0)
        test->topology = (VkPrimitiveTopology)topology;
    else if (accept_setting(parser, "patches", &test->patch_size))
        test->topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    accept_setting(parser, "instances", &test->instance_count);
}

static void read_directive(Parser *parser) {
    TestFile *test = parser->test;
    int found = 0;
    if ((found = accept_one_of(parser, stage_names, COUNT_OF(stage_names))) >= 0) {
        ARRAY_PUSH(test->arena, test->stages,
                   (StageRequest){(KilnStage)found, stage_names[found], *peek(parser) ? take(parser) : NULL});
    } else if ((found = accept_one_of(parser, data_names, COUNT_OF(data_names))) >= 0) {
        read_data(parser, (DataKind)found);
    } else if ((found = accept_one_of(parser, check_names, COUNT_OF(check_names))) >= 0) {
        read_check(parser, (CheckKind)found);
    } else if (accept_word(parser, "flags")) {
        while (*peek(parser))
            ARRAY_PUSH(test->arena, test->flags, take(parser));
    } else if (accept_word(parser, "unlike-dxc")) {
        test->is_unlike_dxc = true;
        while (*peek(parser))
            take(parser);
    } else if (accept_word(parser, "models")) {
        while (*peek(parser))
            ARRAY_PUSH(test->arena, test->models, take(parser));
    } else if (accept_word(parser, "only") &&
               (found = accept_one_of(parser, test_target_names, TEST_TARGET_COUNT)) >= 0) {
        test->is_for_other_target = found != (int)test->target;
    } else if (accept_word(parser, "dispatch")) {
        for (uint32_t i = 0; i < 3; i++)
            accept_number(parser, &test->groups[i]);
    } else if (accept_word(parser, "draw")) {
        read_draw(parser);
    } else if (accept_word(parser, "tolerance")) {
        parser->tolerance = strtod(take(parser), NULL);
    } else {
        read_values(parser, parser->open_values);
    }
}

static const char *find_fault(const TestFile *test) {
    FOR_EACH(const Check, check, test->checks) {
        if (!*check->text || (check->kind == CHECK_VALUES && !check->values.count))
            return text_format(test->arena, "line %u: this checks nothing", check->line);
    }
    return NULL;
}

// Takes a leading "spirv:" or "dxil:" off, and returns the target that it names, or -1.
static int take_target(const char **directive) {
    for (int target = 0; target < TEST_TARGET_COUNT; target++) {
        size_t length = strlen(test_target_names[target]);
        if (text_starts_with(*directive, test_target_names[target]) && (*directive)[length] == ':') {
            *directive += length + 1 + strspn(*directive + length + 1, " ");
            return target;
        }
    }
    return -1;
}

static void read_line(Parser *parser, const char *directive) {
    Arena *arena = parser->test->arena;
    int target = take_target(&directive);
    parser->names_target = target >= 0;
    parser->rest = text_trim(arena, bytes_of(directive + strcspn(directive, " ")));
    parser->words = text_split(arena, directive, " \t,");
    parser->next = 0;
    if (target < 0 || target == (int)parser->test->target) {
        read_directive(parser);
        return;
    }
    // The values that continue the other target's directive are dropped with it.
    if (!values_append(arena, &(Values){0}, peek_for_target(parser)))
        parser->open_values = NEW(arena, Values);
    parser->next = parser->words.count;
}

const char *test_file_read(TestFile *test, Arena *arena, const char *path, TestTarget target) {
    *test = (TestFile){.arena = arena, .path = path, .target = target};
    Bytes text;
    int error = file_read(arena, path, SIZE_MAX, &text);
    if (error)
        return uv_strerror(error);
    test->groups[0] = test->groups[1] = test->groups[2] = test->instance_count = 1;
    test->vertex_count = 3;
    test->topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    Parser parser = {.test = test, .tolerance = 1e-5};
    Strings lines = text_lines(arena, text.data);
    while (parser.line < lines.count) {
        const char *start = strstr(lines.items[parser.line++], "//!");
        if (!start)
            continue;
        read_line(&parser, text_trim(arena, bytes_of(start + 3)));
        if (*peek(&parser))
            return text_format(test->arena, "line %u: '%s' is not understood", parser.line, peek(&parser));
    }
    if (!test->stages.count)
        ARRAY_PUSH(test->arena, test->stages, (StageRequest){KILN_STAGE_COMPUTE, "compute", NULL});
    return find_fault(test);
}

const Data *test_file_find(const TestFile *test, DataKind kind, const char *name) {
    FOR_EACH(const Data, data, test->data) {
        if (data->kind == kind && text_equal(data->name, name))
            return data;
    }
    return NULL;
}

const Data *test_file_element(const TestFile *test, DataKind kind, const char *name, uint32_t element) {
    const Data *data = test_file_find(test, kind, text_format(test->arena, "%s[%u]", name, element));
    return data || element ? data : test_file_find(test, kind, name);
}

const Data *test_file_bind(const TestFile *test, DataKind kind, const char *name, uint32_t element) {
    const Data *data = test_file_element(test, kind, name, element);
    if (data || (data = test_file_element(test, kind, name, 0)))
        return data;
    if (kind != DATA_SAMPLER && !text_ends_with(name, ".counter"))
        return NULL;
    Data fresh = {.kind = kind, .name = element ? text_format(test->arena, "%s[%u]", name, element) : name};
    return arena_copy(test->arena, &fresh, sizeof fresh);
}

const char *test_file_missing(const TestFile *test, DataKind kind, const char *name) {
    return text_format(test->arena, "the test gives no %s named '%s'", data_names[kind], name);
}

bool test_file_has_check(const TestFile *test, CheckKind kind) {
    FOR_EACH(const Check, check, test->checks) {
        if (check->kind == kind)
            return true;
    }
    return false;
}
