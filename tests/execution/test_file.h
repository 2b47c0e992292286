// A shader test, as the `//!` directives in its source describe it. README.md gives the format.
#pragma once

#include "base/strings.h"

#include <kiln/stage.h>
#include <vulkan/vulkan.h>

typedef enum TestTarget { TEST_SPIRV, TEST_DXIL, TEST_TARGET_COUNT } TestTarget;

extern const char *const test_target_names[TEST_TARGET_COUNT];

typedef struct Value {
    enum { VALUE_INTEGER, VALUE_FLOAT, VALUE_ANY } kind;
    uint32_t size;
    uint64_t bits;
    const char *addressed; // the name of the buffer whose address this is, or NULL
} Value;

typedef ARRAY(Value) Values;

typedef struct Format {
    const char *name;
    VkFormat format;
    uint32_t size, channels;
    enum { ENCODING_FLOAT, ENCODING_NORMALIZED, ENCODING_UNSIGNED, ENCODING_SIGNED } encoding;
} Format;

typedef enum DataKind {
    DATA_BUFFER,
    DATA_IMAGE,
    DATA_TARGET,
    DATA_SAMPLER,
    DATA_PUSH,
    DATA_CONSTANT,
    DATA_ATTRIBUTE,
    DATA_SCENE
} DataKind;

// The instances of a scene, and where the box is.
enum { SCENE_TRIANGLES_ID = 7, SCENE_BOX_ID = 8, SCENE_BOX_X = 10 };

// Something that the test gives to its shaders.
typedef struct Data {
    DataKind kind;
    const char *name; // a constant's id and an attribute's location are names too
    const Format *format;
    VkExtent3D extent;
    uint32_t layers, levels, samples;
    bool is_linear, repeats, compares; // of a sampler
    Values values;
} Data;

typedef enum CheckKind {
    CHECK_VALUES,
    CHECK_AGREEMENT,
    CHECK_ERROR,
    CHECK_WARNING,
    CHECK_CODE,
    CHECK_REFLECTION,
} CheckKind;

typedef struct Check {
    CheckKind kind;
    uint32_t line;
    const char *text; // or the name of the data
    int count;        // of the text's occurrences; -1 for at least one
    Values values;
    double tolerance;
    bool is_for_one_target;
} Check;

typedef struct StageRequest {
    KilnStage stage;
    const char *name, *entry;
} StageRequest;

// The directives that hold for one target.
typedef struct TestFile {
    Arena *arena;
    const char *path;
    TestTarget target;
    bool is_for_other_target;
    bool is_unlike_dxc;
    Strings models; // to repeat the test at
    ARRAY(StageRequest) stages;
    Strings flags;
    ARRAY(Data) data;
    ARRAY(Check) checks;
    uint32_t groups[3]; // of a dispatch or of mesh tasks
    uint32_t vertex_count, instance_count, patch_size;
    VkPrimitiveTopology topology;
} TestFile;

// Returns NULL, or a message.
const char *test_file_read(TestFile *test, Arena *arena, const char *path, TestTarget target);
const Data *test_file_find(const TestFile *test, DataKind kind, const char *name);
// The data that is given for an element of an array of descriptors, or NULL.
const Data *test_file_element(const TestFile *test, DataKind kind, const char *name, uint32_t element);
// The same, but an element that is not given repeats the first, and samplers and counters have defaults.
const Data *test_file_bind(const TestFile *test, DataKind kind, const char *name, uint32_t element);
// The message for when that gives NULL.
const char *test_file_missing(const TestFile *test, DataKind kind, const char *name);
bool test_file_has_check(const TestFile *test, CheckKind kind);

// Returns false if the word is not a value, or a run of them.
bool values_append(Arena *arena, Values *values, const char *word);
Bytes values_bytes(Arena *arena, Values values);
// Returns NULL, or the first difference.
const char *values_compare(Arena *arena, Values expected, Bytes actual, double tolerance);
