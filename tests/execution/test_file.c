#include "test_file.h"

#include <stdlib.h>

typedef struct Parser {
    TestFile *test;
    uint32_t line;
    const char *rest; // of the directive, after its first word
    Strings words;
    uint32_t next;
    Values *open_values; // what a line that starts with a value adds to
    double tolerance;
} Parser;

static const Format formats[] = {
    {"r32f", VK_FORMAT_R32_SFLOAT, 4},
    {"rg32f", VK_FORMAT_R32G32_SFLOAT, 8},
    {"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    {"r32u", VK_FORMAT_R32_UINT, 4},
    {"rg32u", VK_FORMAT_R32G32_UINT, 8},
    {"rgba32u", VK_FORMAT_R32G32B32A32_UINT, 16},
    {"r32i", VK_FORMAT_R32_SINT, 4},
    {"rg32i", VK_FORMAT_R32G32_SINT, 8},
    {"rgba32i", VK_FORMAT_R32G32B32A32_SINT, 16},
    {"rgba16f", VK_FORMAT_R16G16B16A16_SFLOAT, 8},
    {"rgba8", VK_FORMAT_R8G8B8A8_UNORM, 4},
    {"r64u", VK_FORMAT_R64_UINT, 8},
    {"d32f", VK_FORMAT_D32_SFLOAT, 4},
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

static bool accept(Parser *parser, const char *word) {
    return text_equal(peek(parser), word) && take(parser);
}

// The position of the next word among the names, or -1.
static int accept_one_of(Parser *parser, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (names[i] && accept(parser, names[i]))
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
    return accept(parser, name) && accept_number(parser, number);
}

static void read_values(Parser *parser, Values *values) {
    parser->open_values = values;
    while (values && *peek(parser) && values_append(parser->test->arena, values, peek(parser)))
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
        if (accept(parser, formats[i].name))
            return (data->format = &formats[i]);
    }
    if (accept(parser, "linear"))
        return data->is_linear = true;
    if (accept(parser, "repeat"))
        return data->repeats = true;
    if (accept(parser, "compare"))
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
    Check check = {
        .kind = kind, .line = parser->line, .count = -1, .tolerance = parser->tolerance, .text = parser->rest};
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
    } else if (accept(parser, "flags")) {
        while (*peek(parser))
            ARRAY_PUSH(test->arena, test->flags, take(parser));
    } else if (accept(parser, "dispatch")) {
        for (uint32_t i = 0; i < 3; i++)
            accept_number(parser, &test->groups[i]);
    } else if (accept(parser, "draw")) {
        read_draw(parser);
    } else if (accept(parser, "tolerance")) {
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
    return test->checks.count ? NULL : "it checks nothing";
}

const char *test_file_read(TestFile *test, const char *text) {
    test->groups[0] = test->groups[1] = test->groups[2] = test->instance_count = 1;
    test->vertex_count = 3;
    test->topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    Parser parser = {.test = test, .tolerance = 1e-5};
    Strings lines = text_lines(test->arena, text);
    while (parser.line < lines.count) {
        const char *start = strstr(lines.items[parser.line++], "//!");
        if (!start)
            continue;
        const char *directive = text_trim(test->arena, bytes_of(start + 3));
        parser.rest = text_trim(test->arena, bytes_of(directive + strcspn(directive, " ")));
        parser.words = text_split(test->arena, directive, " \t,");
        parser.next = 0;
        read_directive(&parser);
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

bool test_file_has_check(const TestFile *test, CheckKind kind) {
    FOR_EACH(const Check, check, test->checks) {
        if (check->kind == kind)
            return true;
    }
    return false;
}
