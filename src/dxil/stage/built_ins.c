// The inputs that are worked out, not loaded: system values with operations of their own, and Vulkan's built-ins where
// they mean something else than Direct3D's.
#include "dxil/stage/state.h"
#include "ir/names.h"

enum { MODEL_WITH_FIRST_VERTEX = 8 };

static DxValue *ask(Shader *shader, DxOperation operation) {
    return dx_call(shader, operation, shader->dx->i32, NULL, 0);
}

static DxValue *load_signature(Stage *stage, const Element *element, uint32_t column) {
    DxModule *dx = stage->dx;
    return dx_call(stage->shader, DX_LOAD_INPUT, column_type(stage, element),
                   LIST(dx_number(dx, element->id), dx_number(dx, 0), dx_number(dx, column), NULL));
}

// Vulkan's index includes the draw's first vertex or instance, which Direct3D tells only from shader model 6.8 on.
static DxValue *counted_from_zero(Stage *stage, const Element *element, DxOperation first) {
    Shader *shader = stage->shader;
    DxValue *index = load_signature(stage, element, 0);
    if (!shader->options->shader_model || shader->model >= MODEL_WITH_FIRST_VERTEX)
        return dx_binary(stage->dx, OP_ADD, index, ask(shader, first));
    if (shader->current == element->where)
        diagnose(stage->shader->diagnostics, KILN_SEVERITY_WARNING,
                 module_location(shader->module, element->where->line),
                 "before shader model 6.8 this index leaves out the draw's first %s, so that must be 0 "
                 "[first-vertex-ignored]",
                 first == DX_START_VERTEX_LOCATION ? "vertex" : "instance");
    return index;
}

static DxValue *sample_position(Stage *stage, uint32_t column) {
    Shader *shader = stage->shader;
    DxValue *from_centre =
                dx_call(shader, DX_RENDER_TARGET_GET_SAMPLE_POSITION, NULL, LIST(ask(shader, DX_SAMPLE_INDEX))),
            *offset = dx_extract(stage->dx, from_centre, column);
    return dx_binary(stage->dx, OP_FADD, offset, dx_real(offset->type, 0.5));
}

static void refuse_unknown(Stage *stage, const Element *element) {
    if (!element->name && element->built_in != SpvBuiltInMax)
        dxil_error(stage->shader, "Direct3D has no counterpart of the built-in %s [not-in-direct3d]",
                   builtin_name(element->built_in) ? builtin_name(element->built_in) : "that is used here");
}

static DxValue *vulkan_input(Stage *stage, const Element *element, uint32_t column) {
    DxModule *dx = stage->dx;
    DxType *type = column_type(stage, element);
    switch (element->built_in) {
    case SpvBuiltInFragCoord:
        return column == 3 ? dx_binary(dx, OP_FDIV, dx_real(type, 1), load_signature(stage, element, column)) : NULL;
    case SpvBuiltInVertexIndex: return counted_from_zero(stage, element, DX_START_VERTEX_LOCATION);
    case SpvBuiltInInstanceIndex: return counted_from_zero(stage, element, DX_START_INSTANCE_LOCATION);
    case SpvBuiltInSamplePosition: return sample_position(stage, column);
    case SpvBuiltInDeviceIndex: return dx_number(dx, 0);
    case SpvBuiltInInvocationId: return stage->kind == KILN_STAGE_HULL ? invocation_number(stage) : NULL;
    case SpvBuiltInPatchVertices: return dx_number(dx, stage->properties.input_points);
    case SpvBuiltInPointSize: return dx_real(type, 1);
    // A point is always one pixel, whose centre is the point's.
    case SpvBuiltInPointCoord: return dx_real(type, 0.5);
    default: refuse_unknown(stage, element); return NULL;
    }
}

DxValue *computed_input(Stage *stage, const Element *element, uint32_t column) {
    Shader *shader = stage->shader;
    DxValue *value = vulkan_input(stage, element, column), *lane = dx_number(stage->dx, column);
    if (value)
        return value;
    if (element->operation && column > 2) // DXC lets a fourth be declared
        return dx_zero(column_type(stage, element));
    switch (element->operation) {
    case DX_DOMAIN_LOCATION: {
        DxType *type = stage->dx->f32;
        Domain domain = stage->properties.domain;
        bool is_absent = column == 2 && (domain == DOMAIN_ISOLINE || (domain == DOMAIN_QUAD && !is_strict(shader)));
        return is_absent ? dx_zero(type) : dx_call(shader, DX_DOMAIN_LOCATION, type, LIST(lane));
    }
    case DX_THREAD_ID:
    case DX_GROUP_ID:
    case DX_THREAD_ID_IN_GROUP: return dx_call(shader, element->operation, stage->dx->i32, LIST(lane));
    default: break;
    }
    if (element->operation)
        return ask(shader, element->operation);
    return element->role == ROLE_UNLISTED ? dx_zero(column_type(stage, element)) : NULL;
}

void check_output(Stage *stage, const Element *element, DxValue *value) {
    // An initializer of zero only keeps the output from being undefined.
    if (stage->shader->current->opcode == SpvOpVariable && dx_is_zero(value))
        return;
    if (element->built_in != SpvBuiltInPointSize)
        refuse_unknown(stage, element);
    else if (value != dx_real(value->type, 1))
        dxil_lacks(stage->shader, "points of any size but 1");
}

DxValue *translate_target_query(Shader *shader, const Instruction *instruction) {
    DxModule *dx = shader->dx;
    if (instruction->operands[1] != DIRECT3D_PURE + DX_RENDER_TARGET_GET_SAMPLE_POSITION)
        return NULL;
    DxValue *position =
                dx_call(shader, DX_RENDER_TARGET_GET_SAMPLE_POSITION, NULL, LIST(operand(shader, instruction, 2))),
            *x = dx_extract(dx, position, 0);
    return dx_compose(type_for(shader, instruction->type), (DxValue *[]){x, dx_extract(dx, position, 1)});
}
