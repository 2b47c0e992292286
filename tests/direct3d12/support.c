// What a build needs, as its containers declare it, against what the device reports.
#include "run.h"

// A bit of the SFI0 part, and the member that answers for it among the 32-bit words of a feature's struct. These are
// numbers because Debian 12's headers lack the later structs.
typedef struct Feature {
    const char *name;
    uint32_t bit, query, word_count, word;
} Feature;

enum {
    OPTIONS = 0,
    OPTIONS1 = 8,
    OPTIONS3 = 21,
    OPTIONS4 = 23,
    OPTIONS5 = 27,
    OPTIONS6 = 30,
    OPTIONS9 = 37,
    OPTIONS11 = 40,
    OPTIONS14 = 43,
    OPTIONS21 = 53
};
enum { MOST_WORDS = 15 };

static const Feature features[] = {
    {"doubles", 0, OPTIONS, 15, 0},
    {"stencil references from shaders", 9, OPTIONS, 15, 5},
    {"inner coverage", 10, OPTIONS, 15, 8},
    {"typed loads of further formats", 11, OPTIONS, 15, 6},
    {"rasterizer-ordered views", 12, OPTIONS, 15, 7},
    {"layers and viewports from any stage", 13, OPTIONS, 15, 13},
    {"wave operations", 14, OPTIONS1, 6, 0},
    {"64-bit integers", 15, OPTIONS1, 6, 5},
    {"view instancing", 16, OPTIONS3, 5, 3},
    {"barycentrics", 17, OPTIONS3, 5, 4},
    {"16-bit types", 18, OPTIONS4, 3, 2},
    {"shading rates", 19, OPTIONS6, 5, 2},
    {"ray tracing", 20, OPTIONS5, 3, 2},
    {"64-bit atomics on typed resources", 22, OPTIONS9, 6, 2},
    {"64-bit atomics on shared memory", 23, OPTIONS9, 6, 3},
    {"64-bit atomics on a heap's resources", 28, OPTIONS11, 1, 0},
    {"advanced texture operations", 29, OPTIONS14, 3, 0},
    {"comparisons with a gradient or bias", 31, OPTIONS21, 4, 2},
    {"the draw's start locations", 32, OPTIONS21, 4, 3},
};

static bool has_feature(const Device *device, const Feature *feature) {
    uint32_t words[MOST_WORDS] = {0};
    return SUCCEEDED(ID3D12Device_CheckFeatureSupport(device->handle, (D3D12_FEATURE)feature->query, words,
                                                      feature->word_count * sizeof *words)) &&
           words[feature->word];
}

// 0 past the end.
static uint32_t word_at(Bytes container, size_t offset) {
    uint32_t word = 0;
    if (offset + sizeof word <= container.size)
        memcpy(&word, container.data + offset, sizeof word);
    return word;
}

// 0 if there is no such part.
static uint32_t word_of_part(Bytes container, const char *name, uint32_t index) {
    enum { PART_COUNT = 28, PART_OFFSETS = 32, PART_HEADER_SIZE = 8 };
    for (size_t i = 0; i < MIN(word_at(container, PART_COUNT), container.size); i++) {
        size_t part = word_at(container, PART_OFFSETS + i * sizeof(uint32_t));
        if (word_at(container, part) == word_at(bytes_of(name), 0))
            return word_at(container, part + PART_HEADER_SIZE + index * sizeof(uint32_t));
    }
    return 0;
}

static const char *find_lack_of_device(Arena *arena, const Device *device, Bytes container) {
    uint32_t model = word_of_part(container, "DXIL", 0) & 0xff;
    if (model > device_shader_model(device))
        return text_format(arena, "the device lacks shader model %u.%u", model >> 4, model & 0xf);
    for (const Feature *feature = features; feature < features + COUNT_OF(features); feature++) {
        if (word_of_part(container, "SFI0", feature->bit / 32) >> feature->bit % 32 & 1 &&
            !has_feature(device, feature))
            return text_format(arena, "the device lacks %s", feature->name);
    }
    return NULL;
}

const char *find_lack(Arena *arena, const Device *device, const SavedBuild *build) {
    FOR_EACH(const Binary, binary, build->binaries) {
        if (binary->stage > KILN_STAGE_COMPUTE)
            return "the runner lacks mesh and ray tracing pipelines";
        const char *lack = find_lack_of_device(arena, device, binary->code);
        if (lack)
            return lack;
    }
    FOR_EACH(const Data, data, build->test.data) {
        if (data->kind == DATA_SCENE)
            return "the runner lacks acceleration structures";
        if (data->samples > 1)
            return "the runner lacks multisampled images";
    }
    return NULL;
}
