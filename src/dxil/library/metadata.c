// The metadata that only a library has.
#include "container/entry_points.h"
#include "dxil/library/linked.h"
#include "dxil/stage/stage.h"

static DxValue *node_of(DxModule *dx, DxValues list) {
    return dx_node(dx, list.items, list.count);
}

// DXIL's number for the type's scalar, or 0 for a struct.
static uint32_t component_type(const Shader *shader, Id type) {
    enum { BOOL = 1, SIGNED_16 = 2, FLOAT_16 = 8 };
    const Instruction *scalar = definition_of(shader, innermost_type(shader, type));
    switch (scalar->opcode) {
    case SpvOpTypeBool: return BOOL;
    case SpvOpTypeInt: return SIGNED_16 + scalar->operands[0] / 32 * 2 + !scalar->operands[1];
    case SpvOpTypeFloat: return FLOAT_16 + scalar->operands[0] / 32;
    default: return 0;
    }
}

static DxValue *slot_annotation(const Shader *shader, const LinkedValue *slot) {
    enum { MATRIX_TAG = 2, COMPONENT_TAG = 7, BY_ROWS = 1 };
    DxModule *dx = shader->dx;
    Shape shape = slot->passed.shape;
    DxValues field = {0};
    if (shape.rows)
        add_tag(dx, &field, MATRIX_TAG,
                dx_node(dx, LIST(dx_number(dx, shape.rows), dx_number(dx, shape.columns),
                                 dx_number(dx, BY_ROWS + shape.by_columns))));
    uint32_t component =
        slot->passed.source && !slot->passed.is_wrapped ? component_type(shader, slot->passed.source) : 0;
    if (component)
        add_tag(dx, &field, COMPONENT_TAG, dx_number(dx, component));
    return dx_node(dx, LIST(dx_number(dx, slot->direction), node_of(dx, field), dx_node(dx, NULL, 0)));
}

// The result, and then each of DXIL's parameters.
static DxValue *function_annotation(const Shader *shader, const Linked *linked) {
    DxValues slots = {0};
    if (linked->slots.items[0].is_pointer)
        ARRAY_PUSH(shader->dx->arena, slots, slot_annotation(shader, &(LinkedValue){0}));
    FOR_EACH(const LinkedValue, slot, linked->slots)
        ARRAY_PUSH(shader->dx->arena, slots, slot_annotation(shader, slot));
    return node_of(shader->dx, slots);
}

static void add_function_annotations(const Shader *shader) {
    enum { FUNCTIONS_TAG = 1 };
    DxModule *dx = shader->dx;
    DxValues list = {0};
    ARRAY_PUSH(dx->arena, list, dx_number(dx, FUNCTIONS_TAG));
    FOR_EACH(const Linked, linked, shader->library->functions) {
        ARRAY_PUSH(dx->arena, list, linked->function);
        ARRAY_PUSH(dx->arena, list, function_annotation(shader, linked));
    }
    if (list.count > 1)
        dx_add_to_list(dx, "dx.typeAnnotations", node_of(dx, list));
}

static void add_payload_annotations(const Shader *shader) {
    enum { STRUCTS_TAG = 0, ACCESS_TAG = 0 };
    DxModule *dx = shader->dx;
    DxValues list = {0};
    ARRAY_PUSH(dx->arena, list, dx_number(dx, STRUCTS_TAG));
    FOR_EACH(const PassedStruct, passed, shader->library->structs) {
        DxValues members = {0};
        for (const Decoration *access; (access = payload_access(shader, passed->source, members.count));)
            ARRAY_PUSH(dx->arena, members,
                       dx_node(dx, LIST(dx_number(dx, ACCESS_TAG), dx_number(dx, access->values[0]))));
        if (members.count) {
            ARRAY_PUSH(dx->arena, list, dx_undefined(passed->type));
            ARRAY_PUSH(dx->arena, list, node_of(dx, members));
        }
    }
    if (list.count > 1)
        dx_add_to_list(dx, "dx.dxrPayloadAnnotations", node_of(dx, list));
}

static DxValue *bytes_constant(DxModule *dx, Bytes bytes) {
    DxValue **parts = NEW_ARRAY(dx->arena, DxValue *, bytes.size);
    for (size_t i = 0; i < bytes.size; i++)
        parts[i] = dx_integer(dx->i8, (uint8_t)bytes.data[i]);
    return dx_compose(dx_array_type(dx->i8, (uint32_t)bytes.size), parts);
}

static DxValue *other_entry_node(Shader *shader, const Linked *linked, DxValues properties) {
    enum { ROOT_SIGNATURE_MODEL = 7 }; // as in DXC; dxil-spirv refuses a library that has the bytes
    DxModule *dx = shader->dx;
    const Decoration *root =
        decoration_of(shader, linked->source->header->result, (SpvDecoration)DIRECT3D_ROOT_SIGNATURE);
    if (root && stated_model(shader) >= ROOT_SIGNATURE_MODEL)
        add_tag(dx, &properties, PROPERTY_ROOT_SIGNATURE,
                dx_node(dx, LIST(bytes_constant(
                                dx, (Bytes){(const char *)root->values, root->value_count * sizeof(uint32_t)}))));
    return entry_point_node(shader, NULL, properties);
}

static DxValue *entry_node(Shader *shader, const Linked *linked) {
    DxModule *dx = shader->dx;
    shader->stage_state = linked->state;
    DxValues properties = flags_property(dx, linked->state ? stage_flags(shader) & FLAG_EARLY_DEPTH_STENCIL : 0);
    add_tag(dx, &properties, PROPERTY_KIND, dx_number(dx, shader_kind_of(linked->stage)));
    if (linked->state)
        return other_entry_node(shader, linked, properties);
    for (uint32_t slot = PAYLOAD_SLOT; slot < linked->slots.count; slot++)
        add_tag(dx, &properties, PROPERTY_PAYLOAD_SIZE + slot - PAYLOAD_SLOT,
                dx_number(dx, parameter_size(linked, slot)));
    return dx_node(
        dx, LIST(linked->function, dx_text(dx, linked->function->global->name), NULL, NULL, node_of(dx, properties)));
}

// The first entry point has no function, and stands for the library.
void add_library_metadata(Shader *shader, DxValue *resources) {
    DxModule *dx = shader->dx;
    add_function_annotations(shader);
    add_payload_annotations(shader);
    DxValue *properties = shader->flags ? node_of(dx, flags_property(dx, shader->flags)) : NULL;
    dx_add_to_list(dx, "dx.entryPoints", dx_node(dx, LIST(NULL, dx_text(dx, ""), NULL, resources, properties)));
    FOR_EACH(const Linked, linked, shader->library->functions) {
        if (linked->stage != KILN_STAGE_LIBRARY)
            dx_add_to_list(dx, "dx.entryPoints", entry_node(shader, linked));
    }
}
