// The order of the fields is that of src/runtime/reflection.c.
#include "bundle/reflection_encode.h"

#include "base/stages.h"
#include "bundle/encoding.h"
#include "reflect/reflect.h"
#include "runtime/internal.h"

#include <jansson.h>
#include <stdlib.h>

typedef struct ReflectionEncoder {
    Buffer bytes;
    uint32_t item_count;
} ReflectionEncoder;

typedef void ItemEncoder(ReflectionEncoder *encoder, const json_t *item);

typedef struct NumberedText {
    const char *text;
    uint32_t number;
} NumberedText;

static const NumberedText descriptors[] = {
#define X(name, spelling) {spelling, KILN_DESCRIPTOR_##name},
    DESCRIPTOR_KINDS(X)
#undef X
        {0}};

const char *descriptor_name(uint32_t kind) {
    const NumberedText *row = descriptors;
    while (row->text && row->number != kind)
        row++;
    return row->text ? row->text : "unknown";
}

// The last row has no text, and stands for all others.
static uint32_t number_for(const NumberedText *table, Bytes text) {
    while (table->text && !bytes_equal(bytes_of(table->text), text))
        table++;
    return table->number;
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void encode_field(ReflectionEncoder *encoder, uint32_t number) {
    encode_number(&encoder->bytes, (uint32_t)(number + 1));
}

static void encode_value(ReflectionEncoder *encoder, const json_t *value, uint32_t otherwise) {
    encode_field(encoder, json_is_number(value) ? (uint32_t)json_number_value(value) : otherwise);
}

static void encode_key(ReflectionEncoder *encoder, const json_t *object, const char *key, uint32_t otherwise) {
    encode_value(encoder, json_object_get(object, key), otherwise);
}

static uint32_t flags_of(const json_t *object) {
    static const NumberedText switches[] = {{"used", KILN_FLAG_USED},
                                            {"arrayed", KILN_FLAG_ARRAYED},
                                            {"multisampled", KILN_FLAG_MULTISAMPLED},
                                            {"depth", KILN_FLAG_DEPTH},
                                            {"flat", KILN_FLAG_FLAT},
                                            {"no_perspective", KILN_FLAG_NO_PERSPECTIVE},
                                            {"centroid", KILN_FLAG_CENTROID},
                                            {"sample", KILN_FLAG_SAMPLE},
                                            {"patch", KILN_FLAG_PATCH},
                                            {"per_primitive", KILN_FLAG_PER_PRIMITIVE}};
    static const NumberedText accesses[] = {
        {"read", KILN_FLAG_READ}, {"write", KILN_FLAG_WRITE}, {"read_write", KILN_FLAG_READ | KILN_FLAG_WRITE}, {0}};
    uint32_t flags = number_for(accesses, bytes_of(text_at(object, "access")));
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        flags |= json_is_true(json_object_get(object, switches[i].text)) ? switches[i].number : 0;
    return flags;
}

static size_t encode_count(ReflectionEncoder *encoder, const json_t *list) {
    encode_number(&encoder->bytes, json_array_size(list));
    encoder->item_count += (uint32_t)json_array_size(list);
    return json_array_size(list);
}

static void encode_list(ReflectionEncoder *encoder, const json_t *object, const char *key, ItemEncoder *encode_item) {
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0, count = encode_count(encoder, list); i < count; i++)
        encode_item(encoder, json_array_get(list, i));
}

static void encode_scalar(ReflectionEncoder *encoder, const json_t *object) {
    static const NumberedText scalars[] = {{"bool", KILN_SCALAR_BOOL},           {"int", KILN_SCALAR_INT},
                                           {"uint", KILN_SCALAR_UINT},           {"float", KILN_SCALAR_FLOAT},
                                           {"reference", KILN_SCALAR_REFERENCE}, {NULL, KILN_SCALAR_OPAQUE}};
    const char *name = text_at(object, "type");
    Bytes kind = {name, strcspn(name, "0123456789")};
    uint32_t scalar = json_object_get(object, "members") ? KILN_SCALAR_STRUCT : number_for(scalars, kind);
    encode_field(encoder, scalar);
    encode_field(encoder, scalar == KILN_SCALAR_REFERENCE ? 64 : (uint32_t)strtoul(name + kind.size, NULL, 10));
}

static ItemEncoder encode_member;

static void encode_type(ReflectionEncoder *encoder, const json_t *object) {
    encode_scalar(encoder, object);
    encode_field(encoder, (json_is_true(json_object_get(object, "row_major")) ? KILN_FLAG_ROW_MAJOR : 0) |
                              (json_is_true(json_object_get(object, "specialized")) ? KILN_FLAG_SPECIALIZED : 0));
    static const char *const keys[] = {"components", "rows", "columns", "matrix_stride"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        encode_key(encoder, object, keys[i], 0);
    const json_t *lengths = json_object_get(object, "array"), *strides = json_object_get(object, "array_strides");
    for (size_t i = 0, count = encode_count(encoder, lengths); i < count; i++) {
        encode_value(encoder, json_array_get(lengths, i), 0);
        encode_value(encoder, json_array_get(strides, i), 0);
    }
    encode_text(&encoder->bytes, text_at(object, "struct"));
    encode_list(encoder, object, "members", encode_member);
}

static void encode_member(ReflectionEncoder *encoder, const json_t *item) {
    encode_text(&encoder->bytes, text_at(item, "name"));
    encode_key(encoder, item, "offset", KILN_NOT_GIVEN);
    encode_key(encoder, item, "size", 0);
    encode_key(encoder, item, "location", KILN_NOT_GIVEN);
    encode_type(encoder, item);
}

static void encode_resource(ReflectionEncoder *encoder, const json_t *item) {
    static const NumberedText shapes[] = {
        {"", KILN_IMAGE_NONE},         {"1d", KILN_IMAGE_1D},           {"2d", KILN_IMAGE_2D},
        {"3d", KILN_IMAGE_3D},         {"cube", KILN_IMAGE_CUBE},       {"rect", KILN_IMAGE_RECT},
        {"buffer", KILN_IMAGE_BUFFER}, {"subpass", KILN_IMAGE_SUBPASS}, {NULL, KILN_IMAGE_OTHER}};
    const json_t *image = json_object_get(item, "image"), *hlsl = json_object_get(item, "hlsl");
    encode_text(&encoder->bytes, text_at(item, "name"));
    encode_field(encoder, number_for(descriptors, bytes_of(text_at(item, "kind"))));
    encode_key(encoder, item, "set", 0);
    encode_key(encoder, item, "binding", KILN_NOT_GIVEN);
    encode_key(encoder, item, "count", 1);
    encode_field(encoder, flags_of(item) | flags_of(image));
    encode_key(encoder, item, "size", 0);
    encode_key(encoder, item, "input_attachment_index", KILN_NOT_GIVEN);
    encode_key(encoder, json_object_get(item, "counter"), "binding", KILN_NOT_GIVEN);
    encode_field(encoder, number_for(shapes, bytes_of(text_at(image, "dimension"))));
    encode_text(&encoder->bytes, text_at(image, "format"));
    encode_field(encoder, (uint8_t)*text_at(hlsl, "register_class"));
    encode_key(encoder, hlsl, "register", KILN_NOT_GIVEN);
    encode_key(encoder, hlsl, "space", KILN_NOT_GIVEN);
    encode_type(encoder, image ? image : item);
}

static void encode_block(ReflectionEncoder *encoder, const json_t *item) {
    encode_text(&encoder->bytes, text_at(item, "name"));
    encode_key(encoder, item, "offset", 0);
    encode_key(encoder, item, "size", 0);
    encode_field(encoder, flags_of(item));
    encode_type(encoder, item);
}

static void encode_constant(ReflectionEncoder *encoder, const json_t *item) {
    encode_text(&encoder->bytes, text_at(item, "name"));
    encode_key(encoder, item, "id", KILN_NOT_GIVEN);
    encode_text(&encoder->bytes, text_at(item, "default"));
    encode_type(encoder, item);
}

static void encode_variable(ReflectionEncoder *encoder, const json_t *item) {
    encode_text(&encoder->bytes, text_at(item, "name"));
    encode_key(encoder, item, "location", KILN_NOT_GIVEN);
    encode_key(encoder, item, "component", 0);
    encode_key(encoder, item, "index", 0);
    encode_text(&encoder->bytes, text_at(item, "semantic"));
    encode_key(encoder, item, "semantic_index", 0);
    encode_field(encoder, flags_of(item));
    encode_type(encoder, item);
}

static void encode_remap(ReflectionEncoder *encoder, const json_t *item) {
    encode_text(&encoder->bytes, text_at(item, "name"));
    encode_text(&encoder->bytes, text_at(item, "slot"));
    encode_key(encoder, item, "index", 0);
    encode_text(&encoder->bytes, text_at(item, "sampler"));
    encode_text(&encoder->bytes, text_at(item, "symbol"));
}

static void encode_root(ReflectionEncoder *encoder, const json_t *root) {
    encode_text(&encoder->bytes, text_at(root, "entry"));
    for (size_t axis = 0; axis < 3; axis++) {
        encode_value(encoder, json_array_get(json_object_get(root, "workgroup_size"), axis), 0);
        encode_value(encoder, json_array_get(json_object_get(root, "workgroup_size_ids"), axis), KILN_NOT_GIVEN);
    }
    encode_list(encoder, root, "resources", encode_resource);
    encode_list(encoder, root, "push_constants", encode_block);
    encode_list(encoder, root, "shader_records", encode_block);
    encode_list(encoder, root, "specialization_constants", encode_constant);
    encode_list(encoder, root, "inputs", encode_variable);
    encode_list(encoder, root, "outputs", encode_variable);
    if (json_object_get(root, "remap"))
        encode_list(encoder, root, "remap", encode_remap);
}

Bytes with_defaults_quoted(Arena *arena, const char *json) {
    static const char key[] = "\"default\": ";
    Buffer quoted = {.arena = arena};
    for (const char *found; (found = strstr(json, key));) {
        const char *value = found + strlen(key);
        int length = (int)strcspn(value, ",}\n");
        buffer_format(&quoted, "%.*s\"%.*s\"", (int)(value - json), json, length, value);
        json = value + length;
    }
    buffer_append_text(&quoted, json);
    return buffer_bytes(&quoted);
}

StoredReflection reflection_encode(Arena *arena, const char *json) {
    Bytes text = with_defaults_quoted(arena, json);
    json_t *root = json_loadb(text.data, text.size, 0, NULL);
    if (!root)
        return (StoredReflection){0};
    ReflectionEncoder encoder = {.bytes.arena = arena};
    encode_root(&encoder, root);
    Buffer stored = {.arena = arena};
    encode_number(&stored, encoder.item_count);
    buffer_append(&stored, encoder.bytes.data, encoder.bytes.size);
    KilnStage stage = stage_from_name(text_at(root, "stage"));
    json_decref(root);
    return (StoredReflection){buffer_bytes(&stored), stage};
}

static void *allocate_in_arena(void *arena, size_t size) {
    return arena_allocate_raw(arena, size);
}

const KilnReflection *reflection_decode(Arena *arena, Bytes stored) {
    return kiln_decode_reflection(stored.data, stored.size, &(KilnAllocator){arena, allocate_in_arena, NULL}, NULL);
}
