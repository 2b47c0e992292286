#include "base/json.h"
#include "base/numbers.h"
#include "base/stages.h"
#include "base/strings.h"
#include "ir/names.h"
#include "ir/passes/types.h"
#include "reflect/reflect.h"

#include <inttypes.h>
#include <math.h>

enum { REFLECTION_VERSION = 1 };

static void write_if_given(JsonWriter *json, const char *key, uint32_t number) {
    if (number != REFLECTED_NONE)
        json_write_number(json, key, number);
}

static void write_if_not_zero(JsonWriter *json, const char *key, uint32_t number) {
    if (number)
        json_write_number(json, key, number);
}

static void write_if_true(JsonWriter *json, const char *key, bool flag) {
    if (flag)
        json_write_flag(json, key, true);
}

static void write_or_null(JsonWriter *json, const char *key, uint32_t number) {
    if (number == REFLECTED_NONE)
        json_write_text(json, key, NULL);
    else
        json_write_number(json, key, number);
}

static void open_row(JsonWriter *json, const char *key, const ReflectedType *type) {
    json_open_object(json, key);
    if (!type || !type->structure)
        json_keep_on_one_line(json);
}

static const char *type_name(const ReflectedType *type) {
    static const char names[][4][10] = {[REFLECTED_OPAQUE] = {"opaque"},
                                        [REFLECTED_BOOL] = {"bool"},
                                        [REFLECTED_INT] = {"int8", "int16", "int32", "int64"},
                                        [REFLECTED_UINT] = {"uint8", "uint16", "uint32", "uint64"},
                                        [REFLECTED_FLOAT] = {"float8", "float16", "float32", "float64"},
                                        [REFLECTED_STRUCT] = {"struct"},
                                        [REFLECTED_REFERENCE] = {[3] = "reference"}};
    return names[type->kind][(type->bits > 8) + (type->bits > 16) + (type->bits > 32)];
}

static void write_dimensions(JsonWriter *json, const ReflectedType *type, const char *key, bool strides) {
    json_open_array(json, key);
    json_keep_on_one_line(json);
    FOR_EACH(const ReflectedDimension, dimension, type->dimensions)
        json_write_number(json, NULL, strides ? dimension->stride : dimension->length);
    json_close_array(json);
}

static void write_array(JsonWriter *json, const ReflectedType *type) {
    if (!type->dimensions.count)
        return;
    write_dimensions(json, type, "array", false);
    if (type->dimensions.items[0].stride)
        write_dimensions(json, type, "array_strides", true);
    write_if_true(json, "specialized", type->specialized);
}

static void write_type(JsonWriter *json, const ReflectedType *type);

static void write_members(JsonWriter *json, const ReflectedStruct *structure) {
    json_write_text(json, "struct", structure->name);
    json_open_array(json, "members");
    FOR_EACH(const ReflectedMember, member, structure->members) {
        open_row(json, NULL, &member->type);
        json_write_text(json, "name", member->name);
        if (member->offset != REFLECTED_NONE) {
            json_write_number(json, "offset", member->offset);
            json_write_number(json, "size", member->size);
        }
        write_if_given(json, "location", member->location);
        write_type(json, &member->type);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_type(JsonWriter *json, const ReflectedType *type) {
    json_write_text(json, "type", type_name(type));
    write_if_not_zero(json, "components", type->components);
    write_if_not_zero(json, "rows", type->rows);
    write_if_not_zero(json, "columns", type->columns);
    if (type->rows && type->matrix_stride) {
        json_write_flag(json, "row_major", type->row_major);
        json_write_number(json, "matrix_stride", type->matrix_stride);
    }
    write_array(json, type);
    if (type->kind == REFLECTED_REFERENCE)
        json_write_number(json, "referenced_type", type->referent);
    if (type->structure)
        write_members(json, type->structure);
}

static void write_image(JsonWriter *json, const ReflectedImage *image) {
    static const char dimensions[][8] = {"1d", "2d", "3d", "cube", "rect", "buffer", "subpass"};
    open_row(json, "image", NULL);
    json_write_text(json, "dimension",
                    image->dimension < COUNT_OF(dimensions) ? dimensions[image->dimension] : "other");
    json_write_text(json, "type", type_name(&image->texel));
    write_if_true(json, "arrayed", image->arrayed);
    write_if_true(json, "multisampled", image->multisampled);
    write_if_true(json, "depth", image->depth);
    if (image->format && image_format_name(image->format))
        json_write_text(json, "format", text_lower(json->text.arena, image_format_name(image->format)));
    json_close_object(json);
}

static void write_hlsl(JsonWriter *json, const HlslFacts *facts) {
    open_row(json, "hlsl", NULL);
    if (facts->type_name)
        json_write_text(json, "type", facts->type_name);
    if (facts->register_class)
        json_write_text(json, "register_class", (char[]){facts->register_class, 0});
    if (facts->has_register) {
        json_write_number(json, "register", facts->register_index);
        json_write_number(json, "space", facts->register_space);
    }
    json_close_object(json);
}

static void write_slot(JsonWriter *json, const ReflectedResource *resource) {
    json_write_text(json, "name", resource->name);
    json_write_number(json, "set", resource->set);
    write_or_null(json, "binding", resource->binding);
}

const char *descriptor_kind_name(DescriptorKind kind) {
    static const char kinds[][24] = {
#define X(name, spelling) spelling,
        DESCRIPTOR_KINDS(X)
#undef X
    };
    return kinds[kind];
}

static void write_resource(JsonWriter *json, const ReflectedResource *resource) {
    open_row(json, NULL, &resource->type);
    write_slot(json, resource);
    json_write_text(json, "kind", descriptor_kind_name(resource->kind));
    json_write_number(json, "count", resource->count);
    json_write_text(json, "access", !resource->writable ? "read" : resource->readable ? "read_write" : "write");
    json_write_flag(json, "used", resource->used);
    write_if_given(json, "input_attachment_index", resource->attachment_index);
    write_if_given(json, "location", resource->location);
    if (resource->image)
        write_image(json, resource->image);
    if (resource->hlsl)
        write_hlsl(json, resource->hlsl);
    if (resource->counter) {
        open_row(json, "counter", NULL);
        write_slot(json, resource->counter);
        json_close_object(json);
    }
    if (resource->kind == DESCRIPTOR_UNIFORM) {
        write_type(json, &resource->type);
    } else {
        write_array(json, &resource->type);
        if (resource->type.structure) {
            json_write_number(json, "size", resource->type.structure->size);
            write_members(json, resource->type.structure);
        }
    }
    json_close_object(json);
}

static void write_blocks(JsonWriter *json, const char *key, const ReflectedBlocks *blocks) {
    json_open_array(json, key);
    FOR_EACH(const ReflectedBlock, block, *blocks) {
        const ReflectedStruct *structure = block->type.structure;
        uint32_t offset = structure->size;
        FOR_EACH(const ReflectedMember, member, structure->members)
            offset = MIN(offset, member->offset);
        json_open_object(json, NULL);
        json_write_text(json, "name", block->name);
        json_write_number(json, "offset", offset);
        json_write_number(json, "size", structure->size);
        json_write_flag(json, "used", block->used);
        write_members(json, structure);
        json_close_object(json);
    }
    json_close_array(json);
}

static const char *default_text(Arena *arena, const ReflectedConstant *constant) {
    uint64_t bits = constant->default_bits;
    uint32_t width = constant->type.bits;
    if (constant->type.kind == REFLECTED_BOOL)
        return bits ? "true" : "false";
    if (constant->type.kind == REFLECTED_INT)
        return text_format(arena, "%" PRId64, signed_value(bits, width));
    if (constant->type.kind == REFLECTED_UINT)
        return text_format(arena, "%" PRIu64, bits);
    if (width < 16 || !isfinite(float_value(bits, width)))
        return "null";
    return number_to_text(arena, width == 64 ? 17 : 9, float_value(bits, width));
}

static void write_constants(JsonWriter *json, const Reflection *reflection) {
    json_open_array(json, "specialization_constants");
    FOR_EACH(const ReflectedConstant, constant, reflection->constants) {
        open_row(json, NULL, NULL);
        json_write_text(json, "name", constant->name);
        json_write_number(json, "id", constant->id);
        write_type(json, &constant->type);
        json_write_raw(json, "default", default_text(json->text.arena, constant));
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_variable(JsonWriter *json, const ReflectedVariable *variable) {
    open_row(json, NULL, &variable->type);
    json_write_text(json, "name", variable->name);
    if (variable->builtin == REFLECTED_NONE)
        write_or_null(json, "location", variable->location);
    else if (builtin_name(variable->builtin))
        json_write_text(json, "builtin", builtin_name(variable->builtin));
    else
        json_write_text(json, "builtin", text_format(json->text.arena, "%u", variable->builtin));
    write_if_not_zero(json, "component", variable->component);
    write_if_not_zero(json, "index", variable->index);
    if (variable->semantic) {
        json_write_text(json, "semantic", variable->semantic);
        json_write_number(json, "semantic_index", variable->semantic_index);
    }
    write_if_true(json, "flat", variable->flat);
    write_if_true(json, "no_perspective", variable->no_perspective);
    write_if_true(json, "centroid", variable->centroid);
    write_if_true(json, "sample", variable->sample);
    write_if_true(json, "patch", variable->patch);
    write_if_true(json, "per_primitive", variable->per_primitive);
    write_type(json, &variable->type);
    json_close_object(json);
}

static void write_variables(JsonWriter *json, const char *key, const ReflectedVariables *variables) {
    json_open_array(json, key);
    FOR_EACH(const ReflectedVariable, variable, *variables)
        write_variable(json, variable);
    json_close_array(json);
}

static void write_triple(JsonWriter *json, const char *key, const uint32_t *numbers) {
    json_open_array(json, key);
    json_keep_on_one_line(json);
    for (int axis = 0; axis < 3; axis++)
        write_or_null(json, NULL, numbers[axis]);
    json_close_array(json);
}

static void write_workgroup(JsonWriter *json, const Reflection *reflection) {
    const uint32_t *constants = reflection->workgroup_constants;
    if (reflection->workgroup_size[0])
        write_triple(json, "workgroup_size", reflection->workgroup_size);
    else
        json_write_text(json, "workgroup_size", NULL);
    if ((constants[0] & constants[1] & constants[2]) != REFLECTED_NONE)
        write_triple(json, "workgroup_size_ids", constants);
}

static void write_entry(JsonWriter *json, const ReflectedEntry *entry) {
    json_write_text(json, "entry", entry->name);
    json_write_text(json, "stage", entry->stage ? stage_names(entry->stage)->name : NULL);
}

static void write_remap(JsonWriter *json, const Reflection *reflection) {
    json_open_array(json, "remap");
    FOR_EACH(const ReflectedRemap, remap, reflection->remap) {
        open_row(json, NULL, NULL);
        json_write_text(json, "name", remap->name);
        json_write_text(json, "slot", remap->slot);
        json_write_number(json, "index", remap->index);
        if (remap->sampler)
            json_write_text(json, "sampler", remap->sampler);
        if (remap->symbol)
            json_write_text(json, "symbol", remap->symbol);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_rare_lists(JsonWriter *json, const Reflection *reflection) {
    if (reflection->remap.count)
        write_remap(json, reflection);
    if (reflection->shader_records.count)
        write_blocks(json, "shader_records", &reflection->shader_records);
    if (reflection->referenced_types.count) {
        json_open_array(json, "referenced_types");
        FOR_EACH(const ReflectedType, type, reflection->referenced_types) {
            open_row(json, NULL, type);
            write_type(json, type);
            json_close_object(json);
        }
        json_close_array(json);
    }
    if (reflection->entry_points.count > 1) {
        json_open_array(json, "entry_points");
        FOR_EACH(const ReflectedEntry, entry, reflection->entry_points) {
            open_row(json, NULL, NULL);
            write_entry(json, entry);
            json_close_object(json);
        }
        json_close_array(json);
    }
}

Bytes reflection_json(Arena *arena, const Reflection *reflection) {
    JsonWriter json = {.text.arena = arena, .indented = true};
    json_open_object(&json, NULL);
    json_write_number(&json, "version", REFLECTION_VERSION);
    write_entry(&json, &reflection->entry);
    write_workgroup(&json, reflection);
    json_open_array(&json, "resources");
    FOR_EACH(const ReflectedResource, resource, reflection->resources)
        write_resource(&json, resource);
    json_close_array(&json);
    write_blocks(&json, "push_constants", &reflection->push_constants);
    write_constants(&json, reflection);
    write_variables(&json, "inputs", &reflection->inputs.located);
    write_variables(&json, "outputs", &reflection->outputs.located);
    write_variables(&json, "builtin_inputs", &reflection->inputs.builtins);
    write_variables(&json, "builtin_outputs", &reflection->outputs.builtins);
    write_rare_lists(&json, reflection);
    json_close_object(&json);
    buffer_append_char(&json.text, '\n');
    return buffer_bytes(&json.text);
}
