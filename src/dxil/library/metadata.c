// The metadata that only a library has.
#include "container/entry_points.h"
#include "dxil/library/linked.h"
#include "dxil/stage/stage.h"

static LLVMValueRef node_of(const Ir *ir, Values list) {
    return ir_node(ir, list.items, list.count);
}

// DXIL's number, or 0 for a struct.
static uint32_t component_type(const Shader *shader, Id type) {
    enum { BOOL = 1, SIGNED_16 = 2, FLOAT_16 = 8 };
    const Instruction *scalar = definition_of(&shader->lifter, innermost_type(&shader->lifter, type));
    switch (scalar->opcode) {
    case SpvOpTypeBool: return BOOL;
    case SpvOpTypeInt: return SIGNED_16 + scalar->operands[0] / 32 * 2 + !scalar->operands[1];
    case SpvOpTypeFloat: return FLOAT_16 + scalar->operands[0] / 32;
    default: return 0;
    }
}

static LLVMValueRef slot_annotation(const Shader *shader, const Slot *slot) {
    enum { MATRIX_TAG = 2, COMPONENT_TAG = 7, BY_ROWS = 1 };
    const Ir *ir = shader->ir;
    Shape shape = slot->passed.shape;
    Values field = {0};
    if (shape.rows)
        add_tag(ir, &field, MATRIX_TAG,
                ir_node(ir, VALUES(ir_number(ir, shape.rows), ir_number(ir, shape.columns),
                                   ir_number(ir, BY_ROWS + shape.by_columns))));
    uint32_t component =
        slot->passed.source && !slot->passed.is_wrapped ? component_type(shader, slot->passed.source) : 0;
    if (component)
        add_tag(ir, &field, COMPONENT_TAG, ir_number(ir, component));
    return ir_node(ir, VALUES(ir_number(ir, slot->direction), node_of(ir, field), ir_node(ir, NULL, 0)));
}

// The result, and then each of LLVM's parameters.
static LLVMValueRef function_annotation(const Shader *shader, const Linked *linked) {
    Values slots = {0};
    if (linked->slots.items[0].is_pointer)
        ARRAY_PUSH(shader->ir->arena, slots, slot_annotation(shader, &(Slot){0}));
    FOR_EACH(const Slot, slot, linked->slots)
        ARRAY_PUSH(shader->ir->arena, slots, slot_annotation(shader, slot));
    return node_of(shader->ir, slots);
}

static void add_function_annotations(const Shader *shader) {
    enum { FUNCTIONS_TAG = 1 };
    const Ir *ir = shader->ir;
    Values list = {0};
    ARRAY_PUSH(ir->arena, list, ir_number(ir, FUNCTIONS_TAG));
    FOR_EACH(const Linked, linked, shader->library->functions) {
        ARRAY_PUSH(ir->arena, list, linked->function);
        ARRAY_PUSH(ir->arena, list, function_annotation(shader, linked));
    }
    if (list.count > 1)
        LLVMAddNamedMetadataOperand(ir->module, "dx.typeAnnotations", node_of(ir, list));
}

static void add_payload_annotations(const Shader *shader) {
    enum { STRUCTS_TAG = 0, ACCESS_TAG = 0 };
    const Ir *ir = shader->ir;
    Values list = {0};
    ARRAY_PUSH(ir->arena, list, ir_number(ir, STRUCTS_TAG));
    FOR_EACH(const PassedStruct, passed, shader->library->structs) {
        Values members = {0};
        for (const Decoration *access; (access = payload_access(shader, passed->source, members.count));)
            ARRAY_PUSH(ir->arena, members,
                       ir_node(ir, VALUES(ir_number(ir, ACCESS_TAG), ir_number(ir, access->values[0]))));
        if (members.count) {
            ARRAY_PUSH(ir->arena, list, LLVMGetUndef(passed->type));
            ARRAY_PUSH(ir->arena, list, node_of(ir, members));
        }
    }
    if (list.count > 1)
        LLVMAddNamedMetadataOperand(ir->module, "dx.dxrPayloadAnnotations", node_of(ir, list));
}

static LLVMValueRef other_entry_node(Shader *shader, const Linked *linked, Values properties) {
    const Ir *ir = shader->ir;
    const Decoration *root =
        decoration_of(&shader->lifter, linked->source->header->result, (SpvDecoration)DIRECT3D_ROOT_SIGNATURE);
    if (root && shader->validator >= 7)
        add_tag(ir, &properties, PROPERTY_ROOT_SIGNATURE,
                ir_node(ir, VALUES(LLVMConstStringInContext(ir->context, (const char *)root->values,
                                                            root->value_count * sizeof(uint32_t), true))));
    return entry_point_node(shader, NULL, properties);
}

static LLVMValueRef entry_node(Shader *shader, const Linked *linked) {
    const Ir *ir = shader->ir;
    shader->stage_state = linked->state;
    Values properties = flags_property(ir, linked->state ? stage_flags(shader) & FLAG_EARLY_DEPTH_STENCIL : 0);
    add_tag(ir, &properties, PROPERTY_KIND, ir_number(ir, shader_kind_of(linked->stage)));
    if (linked->state)
        return other_entry_node(shader, linked, properties);
    for (uint32_t slot = PAYLOAD_SLOT; slot < linked->slots.count; slot++)
        add_tag(ir, &properties, PROPERTY_PAYLOAD_SIZE + slot - PAYLOAD_SLOT,
                ir_number(ir, parameter_size(shader, linked, slot)));
    return ir_node(
        ir, VALUES(linked->function, ir_text_node(ir, ir_name(linked->function)), NULL, NULL, node_of(ir, properties)));
}

// The first entry point has no function, and stands for the library.
void add_library_metadata(Shader *shader, LLVMValueRef resources) {
    const Ir *ir = shader->ir;
    add_function_annotations(shader);
    add_payload_annotations(shader);
    LLVMValueRef properties = shader->flags ? node_of(ir, flags_property(ir, shader->flags)) : NULL;
    LLVMAddNamedMetadataOperand(ir->module, "dx.entryPoints",
                                ir_node(ir, VALUES(NULL, ir_text_node(ir, ""), NULL, resources, properties)));
    FOR_EACH(const Linked, linked, shader->library->functions) {
        if (linked->stage != KILN_STAGE_LIBRARY)
            LLVMAddNamedMetadataOperand(ir->module, "dx.entryPoints", entry_node(shader, linked));
    }
}
