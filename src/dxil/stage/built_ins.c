// The inputs that are worked out, not loaded: system values with operations of their own, and Vulkan's built-ins where
// they mean something else than Direct3D's.
#include "dxil/stage/state.h"
#include "spirv/names.h"

enum { MODEL_WITH_FIRST_VERTEX = 8 };

static LLVMValueRef ask(Shader *shader, DxOperation operation) {
    return dx_call(shader, operation, shader->ir->i32, NULL, 0);
}

static LLVMValueRef load_signature(Stage *stage, const Element *element, uint32_t column) {
    Ir *ir = stage->ir;
    return dx_call(stage->shader, DX_LOAD_INPUT, column_type(stage, element),
                   VALUES(ir_number(ir, element->id), ir_number(ir, 0), ir_number(ir, column), NULL));
}

// Vulkan's index includes the draw's first vertex or instance, which Direct3D tells only from shader model 6.8 on.
static LLVMValueRef counted_from_zero(Stage *stage, const Element *element, DxOperation first) {
    Shader *shader = stage->shader;
    LLVMValueRef index = load_signature(stage, element, 0);
    if (!shader->request->shader_model || shader->model >= MODEL_WITH_FIRST_VERTEX)
        return LLVMBuildAdd(stage->ir->builder, index, ask(shader, first), "");
    if (shader->lifter.current == element->where)
        diagnose(stage->ir->diagnostics, KILN_SEVERITY_WARNING, module_location(shader->module, element->where->line),
                 "before shader model 6.8 this index leaves out the draw's first %s, so that must be 0 "
                 "[first-vertex-ignored]",
                 first == DX_START_VERTEX_LOCATION ? "vertex" : "instance");
    return index;
}

static LLVMValueRef sample_position(Stage *stage, uint32_t column) {
    Shader *shader = stage->shader;
    LLVMValueRef from_centre =
                     dx_call(shader, DX_RENDER_TARGET_GET_SAMPLE_POSITION, NULL, VALUES(ask(shader, DX_SAMPLE_INDEX))),
                 offset = ir_extract(stage->ir, from_centre, column);
    return LLVMBuildFAdd(stage->ir->builder, offset, LLVMConstReal(LLVMTypeOf(offset), 0.5), "");
}

static void refuse_unknown(Stage *stage, const Element *element) {
    if (!element->name && element->built_in != SpvBuiltInMax)
        dxil_error(stage->shader, "Direct3D has no counterpart of the built-in %s [not-in-direct3d]",
                   builtin_name(element->built_in) ? builtin_name(element->built_in) : "that is used here");
}

static LLVMValueRef vulkan_input(Stage *stage, const Element *element, uint32_t column) {
    Ir *ir = stage->ir;
    LLVMTypeRef type = column_type(stage, element);
    switch (element->built_in) {
    case SpvBuiltInFragCoord:
        return column == 3
                   ? LLVMBuildFDiv(ir->builder, LLVMConstReal(type, 1), load_signature(stage, element, column), "")
                   : NULL;
    case SpvBuiltInVertexIndex: return counted_from_zero(stage, element, DX_START_VERTEX_LOCATION);
    case SpvBuiltInInstanceIndex: return counted_from_zero(stage, element, DX_START_INSTANCE_LOCATION);
    case SpvBuiltInSamplePosition: return sample_position(stage, column);
    case SpvBuiltInDeviceIndex: return ir_number(ir, 0);
    case SpvBuiltInInvocationId: return stage->kind == KILN_STAGE_HULL ? invocation_number(stage) : NULL;
    case SpvBuiltInPatchVertices: return ir_number(ir, stage->properties.input_points);
    case SpvBuiltInPointSize: return LLVMConstReal(type, 1);
    // A point is always one pixel, whose centre is the point's.
    case SpvBuiltInPointCoord: return LLVMConstReal(type, 0.5);
    default: refuse_unknown(stage, element); return NULL;
    }
}

LLVMValueRef computed_input(Stage *stage, const Element *element, uint32_t column) {
    Shader *shader = stage->shader;
    LLVMValueRef value = vulkan_input(stage, element, column), lane = ir_number(stage->ir, column);
    if (value)
        return value;
    if (element->operation && column > 2) // DXC lets a fourth be declared
        return LLVMConstNull(column_type(stage, element));
    switch (element->operation) {
    case DX_DOMAIN_LOCATION: {
        LLVMTypeRef type = LLVMFloatTypeInContext(stage->ir->context);
        Domain domain = stage->properties.domain;
        bool is_absent = column == 2 && (domain == DOMAIN_ISOLINE || (domain == DOMAIN_QUAD && !is_strict(shader)));
        return is_absent ? LLVMConstNull(type) : dx_call(shader, DX_DOMAIN_LOCATION, type, VALUES(lane));
    }
    case DX_THREAD_ID:
    case DX_GROUP_ID:
    case DX_THREAD_ID_IN_GROUP: return dx_call(shader, element->operation, stage->ir->i32, VALUES(lane));
    default: break;
    }
    if (element->operation)
        return ask(shader, element->operation);
    return element->role == ROLE_UNLISTED ? LLVMConstNull(column_type(stage, element)) : NULL;
}

void check_output(Stage *stage, const Element *element, LLVMValueRef value) {
    // An initializer of zero only keeps the output from being undefined.
    if (stage->shader->lifter.current->opcode == SpvOpVariable && LLVMIsNull(value))
        return;
    if (element->built_in != SpvBuiltInPointSize)
        refuse_unknown(stage, element);
    else if (value != LLVMConstReal(LLVMTypeOf(value), 1))
        dxil_lacks(stage->shader, "points of any size but 1");
}

LLVMValueRef lift_target_query(Shader *shader, const Instruction *instruction) {
    Ir *ir = shader->ir;
    if (instruction->operands[1] != DIRECT3D_PURE + DX_RENDER_TARGET_GET_SAMPLE_POSITION)
        return NULL;
    LLVMValueRef position = dx_call(shader, DX_RENDER_TARGET_GET_SAMPLE_POSITION, NULL,
                                    VALUES(operand(shader, instruction, 2))),
                 x = ir_extract(ir, position, 0);
    return ir_compose(ir, lift_type(&shader->lifter, instruction->type),
                      (LLVMValueRef[]){x, ir_extract(ir, position, 1)});
}
