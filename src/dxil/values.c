// The DXIL types and values that the module's ids stand for. Types and constants are made when they are first used.
#include "dxil/shader.h"
#include "ir/opcodes.h"

static DxType *struct_for(Shader *shader, const Instruction *definition) {
    DxType **members = NEW_ARRAY(shader->dx->arena, DxType *, definition->operand_count);
    for (uint32_t i = 0; i < definition->operand_count; i++)
        members[i] = type_for(shader, definition->operands[i]);
    return dx_unnamed_struct(shader->dx, members, definition->operand_count, false);
}

// Each use of an image or a sampler finds its own way to the descriptor, so their values are only placeholders.
DxType *make_type(Shader *shader, Id id) {
    DxModule *dx = shader->dx;
    const Instruction *definition = definition_of(shader, id);
    const uint32_t *operands = definition->operands;
    switch (definition->opcode) {
    case SpvOpTypeVoid: return dx->void_type;
    case SpvOpTypeBool: return dx->i1;
    case SpvOpTypeInt: return dx_integer_type(dx, operands[0]);
    case SpvOpTypeFloat: return operands[0] == 16 ? dx->f16 : operands[0] == 32 ? dx->f32 : dx->f64;
    case SpvOpTypeVector: return dx_vector_type(type_for(shader, operands[0]), operands[1]);
    case SpvOpTypeMatrix: return dx_array_type(type_for(shader, operands[0]), operands[1]);
    case SpvOpTypeArray: {
        uint64_t length = fixed_number(shader, operands[1]);
        return dx_array_type(type_for(shader, operands[0]), (uint32_t)MIN(length, (uint64_t)UINT32_MAX));
    }
    case SpvOpTypeRuntimeArray: return dx_array_type(type_for(shader, operands[0]), 0);
    case SpvOpTypeStruct: return struct_for(shader, definition);
    case SpvOpTypePointer: return dx_pointer_type(dx->i8, THREAD_MEMORY);
    case SpvOpTypeAccelerationStructureKHR: return dx_handle_type(shader);
    case DIRECT3D_HIT_OBJECT_TYPE: return dx_hit_object_type(shader);
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
    case SpvOpTypeRayQueryKHR: return dx->i32;
    default:
        // Set first, since reporting the error asks for the current instruction's type.
        shader->notes[id].type = dx->i32;
        dxil_lacks(shader, text_format(dx->arena, "counterpart of %s", opcode_name(definition->opcode)));
        return dx->i32;
    }
}

// A specialization constant takes its default.
static DxValue *global_value(Shader *shader, const Instruction *global) {
    DxType *type = type_for(shader, global->type);
    Instruction plain = *global;
    switch (global->opcode) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue: return dx_all_ones(type);
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse:
    case SpvOpConstantNull: return dx_zero(type);
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return dx_integer(type, global->operands[0] | (type->width > 32 ? (uint64_t)global->operands[1] << 32 : 0));
    case SpvOpVariable: return dx_undefined(type);
    case SpvOpSpecConstantOp:
        plain.opcode = (uint16_t)*plain.operands++;
        plain.operand_count--;
        break;
    default: break;
    }
    const Instruction *user = shader->current;
    shader->current = &plain;
    DxValue *value = translate_instruction(shader, &plain);
    shader->current = user;
    return value;
}

// What does not fold is computed again in each function, where that starts.
DxValue *make_value(Shader *shader, Id id) {
    DxModule *dx = shader->dx;
    const Instruction *global = definition_of(shader, id);
    if (global->opcode != SpvOpSpecConstantOp && global->opcode != SpvOpSpecConstantComposite)
        return shader->notes[id].value = global_value(shader, global);
    DxPosition position = dx_move_to_entry(dx);
    DxValue *value = global_value(shader, global);
    dx->position = position;
    shader->notes[id].value = dx_is_constant(value) ? value : NULL;
    return value;
}

uint64_t fixed_number(Shader *shader, Id constant) {
    const DxValue *value = value_for(shader, constant);
    if (dx_is_number(value))
        return value->bits;
    dxil_lacks(shader, "lengths, sizes or modes that are computed in this way");
    return 1;
}
