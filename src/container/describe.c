#include "container/describe.h"

#include "base/json.h"
#include "base/stages.h"
#include "container/entry_points.h"
#include "container/resources.h"
#include "container/root_signature.h"
#include "container/signature.h"

static void describe_parts(JsonWriter *json, Container container) {
    json_open_array(json, "parts");
    FOR_EACH(const ContainerPart, part, container) {
        json_open_object(json, NULL);
        json_keep_on_one_line(json);
        json_write_text(json, "name", part->name);
        json_write_number(json, "size", part->content.size);
        json_close_object(json);
    }
    json_close_array(json);
}

// In the words of the reflection's schema.
static const char *kind_of(const ShaderBinding *binding) {
    bool is_written = binding->register_class == 'u';
    switch (binding->kind) {
    case KIND_TYPED_BUFFER: return is_written ? "storage_texel_buffer" : "uniform_texel_buffer";
    case KIND_RAW_BUFFER:
    case KIND_STRUCTURED_BUFFER:
    case KIND_TEXTURE_BUFFER: return "storage_buffer";
    case KIND_CONSTANT_BUFFER: return "uniform_buffer";
    case KIND_SAMPLER: return "sampler";
    case KIND_ACCELERATION_STRUCTURE: return "acceleration_structure";
    default: return is_written ? "storage_image" : "sampled_image";
    }
}

static void describe_place(JsonWriter *json, const char *key, uint32_t number) {
    if (number == NO_REGISTER)
        json_write_text(json, key, NULL);
    else
        json_write_number(json, key, number);
}

static void describe_resources(JsonWriter *json, const Metadata *metadata) {
    ShaderBindings bindings = shader_bindings(json->text.arena, metadata);
    json_open_array(json, "resources");
    FOR_EACH(const ShaderBinding, binding, bindings) {
        json_open_object(json, NULL);
        json_keep_on_one_line(json);
        json_write_text(json, "name", binding->name);
        json_write_text(json, "register_class", (const char[]){binding->register_class, 0});
        describe_place(json, "set", binding->space);
        describe_place(json, "binding", binding->first);
        json_write_text(json, "kind", kind_of(binding));
        json_write_number(json, "count", binding->count);
        json_close_object(json);
    }
    json_close_array(json);
}

static void describe_group_size(JsonWriter *json, const Metadata *metadata, MetadataNode properties) {
    for (uint32_t i = 0; i < properties.items.count; i += 2) {
        uint64_t tag = metadata_at(metadata, properties, i).number;
        MetadataNode value = metadata_at(metadata, properties, i + 1);
        if (tag != PROPERTY_THREADS && tag != PROPERTY_MESH && tag != PROPERTY_AMPLIFICATION)
            continue;
        MetadataNode size = tag == PROPERTY_THREADS ? value : metadata_at(metadata, value, 0);
        json_open_array(json, "workgroup_size");
        json_keep_on_one_line(json);
        for (uint32_t axis = 0; axis < 3; axis++)
            json_write_number(json, NULL, metadata_at(metadata, size, axis).number);
        json_close_array(json);
        return;
    }
}

// A library's first entry has no name, and stands for the library.
static void describe_entry_points(JsonWriter *json, const Metadata *metadata) {
    enum { ENTRY_NAME = 1, ENTRY_PROPERTIES = 4 };
    MetadataNode entries = metadata_list(metadata, "dx.entryPoints");
    json_open_array(json, "entry_points");
    json_keep_on_one_line(json);
    for (uint32_t i = 0; i < entries.items.count; i++) {
        const char *name = metadata_at(metadata, metadata_at(metadata, entries, i), ENTRY_NAME).text;
        if (name && *name)
            json_write_text(json, NULL, undecorated_name(json->text.arena, name));
    }
    json_close_array(json);
    describe_group_size(json, metadata, metadata_at(metadata, metadata_at(metadata, entries, 0), ENTRY_PROPERTIES));
}

static void describe_element(JsonWriter *json, Bytes part, const SignatureRow *element) {
    static const char *const types[] = {NULL,    "uint", "int",    "float", "uint16",
                                        "int16", "half", "uint64", "int64", "double"};
    char components[5] = "", *next = components;
    for (int i = 0; i < 4; i++)
        if (element->mask >> i & 1)
            *next++ = "xyzw"[i];
    Bytes name = reader_at(part, element->name).rest;
    json_open_object(json, NULL);
    json_keep_on_one_line(json);
    json_write_text(json, "semantic", name.data && memchr(name.data, 0, name.size) ? name.data : NULL);
    json_write_number(json, "index", element->index);
    json_write_text(json, "type", element->scalar < COUNT_OF(types) ? types[element->scalar] : NULL);
    if (element->row != UINT32_MAX) {
        json_write_number(json, "location", element->row);
        json_write_text(json, "components", components);
    }
    if (element->stream)
        json_write_number(json, "stream", element->stream);
    json_close_object(json);
}

static bool describe_signature(JsonWriter *json, const char *key, Bytes part) {
    if (!part.data)
        return true;
    SignatureRow element;
    RecordReader header = reader_at(part, 0);
    size_t count = take_number(&header);
    Bytes elements = bytes_within(part, take_number(&header), count * sizeof element);
    json_open_array(json, key);
    for (size_t at = 0; at < elements.size; at += sizeof element)
        describe_element(json, part, memcpy(&element, elements.data + at, sizeof element));
    json_close_array(json);
    return elements.data && !header.failed;
}

static bool describe_shader(JsonWriter *json, Container container) {
    ProgramPart program = read_program_part(container_part(container, "DXIL"));
    Metadata metadata;
    if (!read_container_metadata(json->text.arena, container, &metadata))
        return false;
    json_write_text(json, "stage", stage_names(program.stage)->name);
    json_write_text(json, "shader_model", text_format(json->text.arena, "6.%u", program.model));
    describe_entry_points(json, &metadata);
    describe_resources(json, &metadata);
    return describe_signature(json, "inputs", container_part(container, "ISG1")) &&
           describe_signature(json, "outputs", container_part(container, "OSG1")) &&
           describe_signature(json, program.stage == KILN_STAGE_MESH ? "primitive_outputs" : "patch_constants",
                              container_part(container, "PSG1"));
}

static bool describe_root_signature(JsonWriter *json, Bytes part) {
    Strings clauses = {0};
    if (!root_signature_spell(json->text.arena, part, &clauses))
        return false;
    json_open_array(json, "root_signature");
    FOR_EACH(const char *, clause, clauses)
        json_write_text(json, NULL, *clause);
    json_close_array(json);
    return true;
}

Bytes container_json(Arena *arena, Bytes file) {
    Container container;
    if (!container_read(arena, file, &container))
        return (Bytes){0};
    JsonWriter json = {.text.arena = arena, .indented = true};
    json_open_object(&json, NULL);
    json_write_flag(&json, "signed", container_is_signed(file));
    json_write_text(&json, "hash", shader_hash_text(arena, container));
    json_write_text(&json, "debug_name", debug_name_of(arena, container));
    describe_parts(&json, container);
    Bytes root_signature = container_part(container, "RTS0");
    if ((container_part(container, "DXIL").data && !describe_shader(&json, container)) ||
        (root_signature.data && !describe_root_signature(&json, root_signature)))
        return (Bytes){0};
    json_close_object(&json);
    buffer_append_char(&json.text, '\n');
    return buffer_bytes(&json.text);
}
