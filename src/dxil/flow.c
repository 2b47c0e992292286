// Branches, returns, discards and helper lanes.
#include "dxil/shader.h"

// As in DXC's code, a function has one return.
DxValue *return_with(Shader *shader, DxValue *value) {
    Routine *routine = shader->routine;
    DxType *type = type_for(shader, routine->source->header->type);
    if (type->kind != TYPE_VOID)
        ARRAY_PUSH(shader->dx->arena, routine->results, value ? value : dx_zero(type));
    return dx_branch(shader->dx, routine->exit);
}

// Before shader model 6.6 a shader has to remember that it has discarded. The alloca is removed if nothing reads it.
static DxValue *discard_mark(Shader *shader) {
    Routine *routine = shader->routine;
    if (!routine->discard_mark)
        routine->discard_mark = dx_alloca(shader->dx, shader->dx->i32, IS_ZEROED);
    return routine->discard_mark;
}

static DxValue *discard(Shader *shader) {
    if (shader->model < dx_model_of(DX_IS_HELPER_LANE))
        dx_store(shader->dx, dx_number(shader->dx, 1), discard_mark(shader));
    return dx_call(shader, DX_DISCARD, NULL, LIST(flag_value(shader, true)));
}

DxValue *is_helper_lane(Shader *shader) {
    DxModule *dx = shader->dx;
    if (shader->model >= dx_model_of(DX_IS_HELPER_LANE))
        return dx_call(shader, DX_IS_HELPER_LANE, dx->i1, NULL, 0);
    if (shader->routine->stage != KILN_STAGE_FRAGMENT)
        return flag_value(shader, false);
    DxValue *is_outside = dx_compare(dx, INT_EQ, dx_call(shader, DX_COVERAGE, dx->i32, NULL, 0), dx_zero(dx->i32));
    return dx_binary(dx, OP_OR, is_outside, dx_is_nonzero(dx, dx_load(dx, discard_mark(shader))));
}

static DxBlock *target(Shader *shader, Id label) {
    return block_for(shader, label, shader->dx->position.block->loop);
}

static DxValue *with_hint(Shader *shader, const Instruction *source, DxValue *branch) {
    enum { HINT_BRANCH = 1, HINT_FLATTEN };
    DxModule *dx = shader->dx;
    const Instruction *merge = source->previous;
    if (!merge || merge->opcode != SpvOpSelectionMerge || !merge->operands[1])
        return branch;
    DxValue *hint = dx_number(dx, merge->operands[1] & SpvSelectionControlFlattenMask ? HINT_FLATTEN : HINT_BRANCH);
    dx_attach(branch, ATTACHED_BRANCH_HINT,
              dx_distinct_node(dx, LIST(dx_text(dx, dx_attachment_names[ATTACHED_BRANCH_HINT]), hint)));
    return branch;
}

static DxValue *translate_conditional(Shader *shader, const Instruction *branch) {
    const uint32_t *operands = branch->operands;
    DxValue *condition = operand(shader, branch, 0);
    if (dx_is_number(condition) || operands[1] == operands[2])
        return dx_branch(shader->dx, target(shader, operands[dx_is_zero(condition) ? 2 : 1]));
    DxBlock *if_true = target(shader, operands[1]);
    return with_hint(shader, branch, dx_branch_on(shader->dx, condition, if_true, target(shader, operands[2])));
}

// vkd3d-proton reads only 32 bits of a case's value, so a wider selector is turned into the number of its case.
static void number_cases(DxModule *dx, DxValues values) {
    DxValue *number = dx_zero(dx->i32);
    for (uint32_t i = 1; i < values.count; i++) {
        number = dx_select(dx, dx_compare(dx, INT_EQ, values.items[0], values.items[i]), dx_number(dx, i), number);
        values.items[i] = dx_number(dx, i);
    }
    values.items[0] = number;
}

static DxValue *translate_switch(Shader *shader, const Instruction *choice) {
    DxModule *dx = shader->dx;
    const uint32_t *operands = choice->operands;
    DxValue *selector = operand(shader, choice, 0);
    uint32_t words = selector->type->width > 32 ? 2 : 1;
    DxValues values = {0};
    Words labels = {0};
    ARRAY_PUSH(dx->arena, values, selector);
    ARRAY_PUSH(dx->arena, labels, operands[1]);
    for (uint32_t i = 2; i < choice->operand_count; i += words + 1) {
        DxValue *value = dx_integer(selector->type, operands[i] | (words > 1 ? (uint64_t)operands[i + 1] << 32 : 0));
        if (value == selector)
            return dx_branch(dx, target(shader, operands[i + words]));
        if (dx_is_number(selector) || operands[i + words] == operands[1])
            continue;
        ARRAY_PUSH(dx->arena, values, value);
        ARRAY_PUSH(dx->arena, labels, operands[i + words]);
    }
    if (words > 1)
        number_cases(dx, values);
    FOR_EACH(const Id, label, labels)
        dx_add_edge(dx, dx->position.block, target(shader, *label));
    return values.count > 1 ? with_hint(shader, choice, dx_terminate(dx, OP_SWITCH, values.items, values.count))
                            : dx_terminate(dx, OP_BRANCH, NULL, 0);
}

DxValue *translate_flow(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpBranch: return dx_branch(shader->dx, target(shader, instruction->operands[0]));
    case SpvOpBranchConditional: return translate_conditional(shader, instruction);
    case SpvOpSwitch: return translate_switch(shader, instruction);
    case SpvOpKill:
    case SpvOpTerminateInvocation: discard(shader); return return_with(shader, NULL);
    case SpvOpReturn:
    case SpvOpUnreachable: return return_with(shader, NULL);
    case SpvOpReturnValue: return return_with(shader, operand(shader, instruction, 0));
    case SpvOpDemoteToHelperInvocation: return discard(shader);
    case SpvOpIsHelperInvocationEXT: return is_helper_lane(shader);
    case SpvOpFunctionCall: return dxil_lacks(shader, "recursion, and no calls to other modules");
    default: return NULL;
    }
}
