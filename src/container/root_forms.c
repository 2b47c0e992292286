// The words of the root signature language, with Direct3D's numbers.
#include "container/root_clauses.h"

// clang-format off
#define FILTERS(prefix, kind) \
    {prefix "MIN_MAG_MIP_POINT", (kind)}, {prefix "MIN_MAG_POINT_MIP_LINEAR", (kind) | 0x01}, \
    {prefix "MIN_POINT_MAG_LINEAR_MIP_POINT", (kind) | 0x04}, {prefix "MIN_POINT_MAG_MIP_LINEAR", (kind) | 0x05}, \
    {prefix "MIN_LINEAR_MAG_MIP_POINT", (kind) | 0x10}, {prefix "MIN_LINEAR_MAG_POINT_MIP_LINEAR", (kind) | 0x11}, \
    {prefix "MIN_MAG_LINEAR_MIP_POINT", (kind) | 0x14}, {prefix "MIN_MAG_MIP_LINEAR", (kind) | 0x15}, \
    {prefix "ANISOTROPIC", (kind) | 0x55}
#define DATA_FLAGS \
    {"DATA_VOLATILE", DATA_VOLATILE}, {"DATA_STATIC_WHILE_SET_AT_EXECUTE", DATA_STATIC_WHILE_SET}, \
    {"DATA_STATIC", DATA_STATIC}

static const RootWord filters[] = {
    FILTERS("FILTER_", 0), FILTERS("FILTER_COMPARISON_", FILTER_COMPARISON), FILTERS("FILTER_MINIMUM_", 0x100),
    FILTERS("FILTER_MAXIMUM_", 0x180), {0}};
static const RootWord address_modes[] = {
    {"TEXTURE_ADDRESS_WRAP", 1}, {"TEXTURE_ADDRESS_MIRROR", 2}, {"TEXTURE_ADDRESS_CLAMP", 3},
    {"TEXTURE_ADDRESS_BORDER", 4}, {"TEXTURE_ADDRESS_MIRROR_ONCE", 5}, {0}};
static const RootWord comparisons[] = {
    {"COMPARISON_NONE", 0}, {"COMPARISON_NEVER", 1}, {"COMPARISON_LESS", 2}, {"COMPARISON_EQUAL", 3},
    {"COMPARISON_LESS_EQUAL", 4}, {"COMPARISON_GREATER", 5}, {"COMPARISON_NOT_EQUAL", 6},
    {"COMPARISON_GREATER_EQUAL", 7}, {"COMPARISON_ALWAYS", 8}, {0}};
static const RootWord border_colors[] = {
    {"STATIC_BORDER_COLOR_TRANSPARENT_BLACK", 0}, {"STATIC_BORDER_COLOR_OPAQUE_BLACK", 1},
    {"STATIC_BORDER_COLOR_OPAQUE_WHITE", 2}, {"STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT", 3},
    {"STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT", 4}, {0}};
static const RootWord visibilities[] = {
    {"SHADER_VISIBILITY_ALL", VISIBLE_TO_ALL}, {"SHADER_VISIBILITY_VERTEX", 1}, {"SHADER_VISIBILITY_HULL", 2},
    {"SHADER_VISIBILITY_DOMAIN", 3}, {"SHADER_VISIBILITY_GEOMETRY", 4}, {"SHADER_VISIBILITY_PIXEL", 5},
    {"SHADER_VISIBILITY_AMPLIFICATION", 6}, {"SHADER_VISIBILITY_MESH", 7}, {0}};
static const RootWord descriptor_counts[] = {{"unbounded", ROOT_UNBOUNDED}, {0}};
static const RootWord offsets[] = {{"DESCRIPTOR_RANGE_OFFSET_APPEND", ROOT_APPEND}, {0}};
static const RootWord descriptor_flags[] = {DATA_FLAGS, {0}};
static const RootWord range_flags[] = {
    {"DESCRIPTORS_VOLATILE", DESCRIPTORS_VOLATILE}, DATA_FLAGS,
    {"DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000}, {0}};
static const RootWord signature_flags[] = {
    {"ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1}, {"DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2},
    {"DENY_HULL_SHADER_ROOT_ACCESS", 0x4}, {"DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8},
    {"DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10}, {"DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20}, {"ALLOW_STREAM_OUTPUT", 0x40},
    {"LOCAL_ROOT_SIGNATURE", ROOT_FLAG_LOCAL}, {"DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100},
    {"DENY_MESH_SHADER_ROOT_ACCESS", 0x200}, {"CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400},
    {"SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800}, {0}};

enum { LARGEST_FLOAT_BITS = 0x7F7FFFFF };

const RootFieldForm root_flags_form = {"RootFlags", ROOT_VALUE_FLAGS, signature_flags, 0};
const RootFieldForm root_field_forms[ROOT_FIELD_COUNT] = {
    [ROOT_FILTER] = {"filter", ROOT_VALUE_WORD, filters, 0x55},
    [ROOT_ADDRESS_U] = {"addressU", ROOT_VALUE_WORD, address_modes, 1},
    [ROOT_ADDRESS_V] = {"addressV", ROOT_VALUE_WORD, address_modes, 1},
    [ROOT_ADDRESS_W] = {"addressW", ROOT_VALUE_WORD, address_modes, 1},
    [ROOT_MIP_BIAS] = {"mipLODBias", ROOT_VALUE_FLOAT, NULL, 0},
    [ROOT_MAX_ANISOTROPY] = {"maxAnisotropy", ROOT_VALUE_NUMBER, NULL, 16},
    [ROOT_COMPARISON] = {"comparisonFunc", ROOT_VALUE_WORD, comparisons, 4},
    [ROOT_BORDER_COLOR] = {"borderColor", ROOT_VALUE_WORD, border_colors, 2},
    [ROOT_MIN_LOD] = {"minLOD", ROOT_VALUE_FLOAT, NULL, 0},
    [ROOT_MAX_LOD] = {"maxLOD", ROOT_VALUE_FLOAT, NULL, LARGEST_FLOAT_BITS},
    [ROOT_SPACE] = {"space", ROOT_VALUE_NUMBER, NULL, 0},
    [ROOT_VISIBILITY] = {"visibility", ROOT_VALUE_WORD, visibilities, VISIBLE_TO_ALL},
    [ROOT_DESCRIPTOR_COUNT] = {"numDescriptors", ROOT_VALUE_NUMBER, descriptor_counts, 1},
    [ROOT_CONSTANT_COUNT] = {"num32BitConstants", ROOT_VALUE_NUMBER, NULL, 0},
    [ROOT_DESCRIPTOR_FLAGS] = {"flags", ROOT_VALUE_FLAGS, descriptor_flags, 0},
    [ROOT_RANGE_FLAGS] = {"flags", ROOT_VALUE_FLAGS, range_flags, 0},
    [ROOT_OFFSET] = {"offset", ROOT_VALUE_NUMBER, offsets, ROOT_APPEND},
};

static const RootField constants[] = {ROOT_REGISTER, ROOT_SPACE, ROOT_CONSTANT_COUNT};
static const RootField descriptor[] = {ROOT_REGISTER, ROOT_SPACE, ROOT_DESCRIPTOR_FLAGS};
static const RootField range[] = {ROOT_DESCRIPTOR_COUNT, ROOT_REGISTER, ROOT_SPACE, ROOT_RANGE_FLAGS, ROOT_OFFSET};
static const RootField sampler[] = {
    ROOT_FILTER, ROOT_ADDRESS_U, ROOT_ADDRESS_V, ROOT_ADDRESS_W, ROOT_MIP_BIAS, ROOT_MAX_ANISOTROPY, ROOT_COMPARISON,
    ROOT_BORDER_COLOR, ROOT_MIN_LOD, ROOT_MAX_LOD, ROOT_REGISTER, ROOT_SPACE, ROOT_VISIBILITY};

const ClauseForm clause_forms[CLAUSE_KIND_COUNT] = {
    [CLAUSE_TABLE] = {"DescriptorTable", 0, NULL, 0},
    [CLAUSE_CONSTANTS] = {"RootConstants", 'b', constants, COUNT_OF(constants)},
    [CLAUSE_CBV] = {"CBV", 'b', descriptor, COUNT_OF(descriptor)},
    [CLAUSE_SRV] = {"SRV", 't', descriptor, COUNT_OF(descriptor)},
    [CLAUSE_UAV] = {"UAV", 'u', descriptor, COUNT_OF(descriptor)},
    [CLAUSE_STATIC_SAMPLER] = {"StaticSampler", 's', sampler, COUNT_OF(sampler)},
    [CLAUSE_SRV_RANGE] = {"SRV", 't', range, COUNT_OF(range)},
    [CLAUSE_UAV_RANGE] = {"UAV", 'u', range, COUNT_OF(range)},
    [CLAUSE_CBV_RANGE] = {"CBV", 'b', range, COUNT_OF(range)},
    [CLAUSE_SAMPLER_RANGE] = {"Sampler", 's', range, COUNT_OF(range)},
};
// clang-format on

Clause new_clause(ClauseKind kind) {
    Clause clause = {.kind = kind};
    for (RootField field = 0; field < ROOT_FIELD_COUNT; field++)
        clause.fields[field] = root_field_forms[field].initial;
    return clause;
}

// A parameter's visibility is stored apart from the rest of it.
bool clause_has_field(ClauseKind kind, RootField field) {
    for (uint32_t i = 0; i < clause_forms[kind].stored_count; i++)
        if (clause_forms[kind].stored[i] == field)
            return true;
    return field == ROOT_VISIBILITY && kind < CLAUSE_STATIC_SAMPLER;
}

bool version_has_field(RootSignatureVersion version, RootField field) {
    return version != ROOT_SIGNATURE_1_0 || (field != ROOT_DESCRIPTOR_FLAGS && field != ROOT_RANGE_FLAGS);
}

const char *root_word_for(const RootFieldForm *form, uint32_t value) {
    for (const RootWord *word = form->words; word && word->name; word++)
        if (word->value == value)
            return word->name;
    return NULL;
}
