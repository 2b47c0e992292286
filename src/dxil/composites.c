// Putting values together and taking them apart, which takes no instructions unless an index is computed.
#include "dxil/shader.h"

// A vector may be made of shorter ones.
static DxValue *construct(Shader *shader, const Instruction *instruction) {
    DxType *type = type_for(shader, instruction->type);
    bool is_vector = type->kind == TYPE_VECTOR;
    DxValue *lanes[MOST_LANES], **parts = is_vector ? lanes : NEW_ARRAY(shader->dx->arena, DxValue *, type->count);
    for (uint32_t i = 0, count = 0; i < instruction->operand_count; i++) {
        DxValue *part = operand(shader, instruction, i);
        for (uint32_t lane = 0; lane < (is_vector ? lane_count(part->type) : 1); lane++)
            parts[count++] = is_vector ? lane_at(shader, part, lane) : part;
    }
    return dx_compose(type, parts);
}

static DxValue *shuffle(Shader *shader, const Instruction *instruction) {
    DxValue *a = operand(shader, instruction, 0), *b = operand(shader, instruction, 1), *lanes[MOST_LANES];
    DxType *type = type_for(shader, instruction->type);
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t lane = instruction->operands[2 + i] == UINT32_MAX ? 0 : instruction->operands[2 + i];
        lanes[i] =
            lane < a->type->count ? dx_extract(shader->dx, a, lane) : dx_extract(shader->dx, b, lane - a->type->count);
    }
    return dx_compose(type, lanes);
}

static DxValue *extract(Shader *shader, const Instruction *instruction) {
    DxValue *value = operand(shader, instruction, 0);
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        value = dx_extract(shader->dx, value, instruction->operands[i]);
    return value;
}

static DxValue *translate_with_operands(Shader *shader, const Instruction *instruction) {
    DxModule *dx = shader->dx;
    DxValue *first = operand(shader, instruction, 0), *second = operand(shader, instruction, 1);
    switch (instruction->opcode) {
    case SpvOpCompositeInsert:
        return dx_with_part(dx, second, first, instruction->operands + 2, instruction->operand_count - 2u);
    case SpvOpVectorExtractDynamic: return choose_part(dx, first, second);
    case SpvOpVectorInsertDynamic: return replace_lane(shader, first, second, operand(shader, instruction, 2));
    default:
        return count_scalars(shader, second->type) ? dx_select(dx, first, second, operand(shader, instruction, 2))
                                                   : second;
    }
}

DxValue *translate_composite(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpUndef:
        return (shader->options->is_from_hlsl ? dx_unwritten : dx_zero)(type_for(shader, instruction->type));
    // Types of one shape are one type here.
    case SpvOpCopyObject:
    case SpvOpCopyLogical: return operand(shader, instruction, 0);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct: return construct(shader, instruction);
    case SpvOpVectorShuffle: return shuffle(shader, instruction);
    case SpvOpCompositeExtract: return extract(shader, instruction);
    case SpvOpCompositeInsert:
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
    case SpvOpSelect: return translate_with_operands(shader, instruction);
    default: return NULL;
    }
}
