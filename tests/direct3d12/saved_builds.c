#include "saved_builds.h"

#include "base/files.h"

typedef struct Reader {
    Arena *arena;
    const char *folder;
    Strings words; // of the line
    uint32_t next;
    const char *problem;
} Reader;

static const char *take_word(Reader *reader) {
    if (reader->next < reader->words.count)
        return reader->words.items[reader->next++];
    reader->problem = "the line is too short";
    return "";
}

static uint32_t take_number(Reader *reader, uint32_t most) {
    uint32_t number = 0;
    if (text_to_number(take_word(reader), &number) && number <= most)
        return number;
    reader->problem = "a number is missing or too large";
    return 0;
}

static const char *take_path(Reader *reader) {
    return text_format(reader->arena, "%s/%s", reader->folder, take_word(reader));
}

static SavedBuild read_build(Reader *reader) {
    SavedBuild build = {.variant = take_word(reader)};
    const char *path = take_path(reader), *problem = test_file_read(&build.test, reader->arena, path, TEST_DXIL);
    if (problem)
        reader->problem = text_format(reader->arena, "%s: %s", path, problem);
    Strings rest = {reader->words.items + reader->next, reader->words.count - reader->next, 0};
    build.test.path = strings_join(reader->arena, rest, " ");
    return build;
}

static Binary read_stage(Reader *reader) {
    Binary binary = {.stage = take_number(reader, KILN_STAGE_COUNT - 1)};
    const char *path = take_path(reader);
    int error = file_read(reader->arena, path, SIZE_MAX, &binary.code);
    if (error)
        reader->problem = text_format(reader->arena, "%s: %s", path, uv_strerror(error));
    return binary;
}

static DescriptorRange read_range(Reader *reader) {
    DescriptorRange range = {.stage = take_number(reader, KILN_STAGE_COUNT - 1)};
    range.class = take_number(reader, CLASS_COUNT - 1);
    range.space = take_number(reader, UINT32_MAX);
    range.first = take_number(reader, UINT32_MAX);
    range.count = take_number(reader, UINT32_MAX);
    return range;
}

static Descriptor read_descriptor(Reader *reader, const TestFile *test) {
    Descriptor descriptor = {.kind = take_number(reader, UINT8_MAX)};
    descriptor.stride = take_number(reader, UINT32_MAX);
    uint32_t data = take_number(reader, test->data.count);
    descriptor.data = data ? &test->data.items[data - 1] : NULL;
    descriptor.counter = reader->next < reader->words.count ? take_word(reader) : NULL;
    return descriptor;
}

static Attribute read_attribute(Reader *reader, const TestFile *test) {
    Attribute attribute = {.semantic = take_word(reader)};
    attribute.index = take_number(reader, UINT32_MAX);
    attribute.data = test_file_find(test, DATA_ATTRIBUTE, take_word(reader));
    if (!attribute.data || !attribute.data->format)
        reader->problem = "the test gives no such attribute with a format";
    return attribute;
}

static void read_line(Reader *reader, SavedBuilds *builds) {
    Arena *arena = reader->arena;
    const char *keyword = take_word(reader);
    SavedBuild *build = builds->count ? &ARRAY_LAST(*builds) : NULL;
    if (text_equal(keyword, "build"))
        ARRAY_PUSH(arena, *builds, read_build(reader));
    else if (build && text_equal(keyword, "stage"))
        ARRAY_PUSH(arena, build->binaries, read_stage(reader));
    else if (build && text_equal(keyword, "range"))
        ARRAY_PUSH(arena, build->ranges, read_range(reader));
    else if (build && build->ranges.count && text_equal(keyword, "descriptor"))
        ARRAY_PUSH(arena, ARRAY_LAST(build->ranges).descriptors, read_descriptor(reader, &build->test));
    else if (build && text_equal(keyword, "attribute"))
        ARRAY_PUSH(arena, build->attributes, read_attribute(reader, &build->test));
    else
        reader->problem = text_format(arena, "'%s' is not understood here", keyword);
}

const char *saved_builds_read(Arena *arena, const char *folder, SavedBuilds *builds) {
    const char *path = text_format(arena, "%s/builds.txt", folder);
    Bytes index;
    int error = file_read(arena, path, SIZE_MAX, &index);
    if (error)
        return text_format(arena, "%s: %s", path, uv_strerror(error));
    Strings lines = text_lines(arena, index.data);
    for (uint32_t i = 0; i < lines.count; i++) {
        Reader reader = {arena, folder, text_split(arena, lines.items[i], " "), 0, NULL};
        if (reader.words.count)
            read_line(&reader, builds);
        if (reader.problem)
            return text_format(arena, "%s:%u: %s", path, i + 1, reader.problem);
    }
    return NULL;
}
