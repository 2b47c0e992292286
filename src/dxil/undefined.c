// Values that were never written, and that the final code uses. That is an error where it is one in DXC, an output is
// left unwritten, and anything else gets zero.
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

// What an instruction gives, kept as its `number`.
typedef enum Definedness {
    DEFINED,
    UNDEFINED,
    // Arithmetic on an unwritten value and constants, which DXC folds. It may be output, but not computed with.
    FOLDED,
} Definedness;

static Definedness definedness(const DxValue *value) {
    return value->opcode == OP_UNWRITTEN ? UNDEFINED : value->block ? value->number : DEFINED;
}

static uint32_t count_operands(const DxValue *instruction, uint32_t first, Definedness wanted) {
    uint32_t count = 0;
    for (uint32_t i = first; i < instruction->count; i++)
        count += definedness(dx_operand(instruction, i)) == wanted;
    return count;
}

static Definedness check_arithmetic(Shader *shader, DxValue *instruction) {
    const DxValue *a = dx_operand(instruction, 0), *b = dx_operand(instruction, 1);
    if (!definedness(a) && !definedness(b))
        return DEFINED;
    if ((!dx_is_constant(a) && !definedness(a)) || (!dx_is_constant(b) && !definedness(b))) {
        const DxValue *source = definedness(a) ? a : b;
        dxil_error_at(shader, definedness(source) == FOLDED ? source : instruction,
                      "this computes with a value that was never written [uninitialized-value]");
    }
    return count_operands(instruction, 0, UNDEFINED) ? FOLDED : DEFINED;
}

static void check_call(Shader *shader, DxValue *call) {
    for (uint32_t i = 0; i < call->count; i++)
        if (definedness(dx_operand(call, i)) == UNDEFINED && needs_defined_operand(shader, call, call->operands[i]))
            dxil_error_at(shader, call, "a resource is given a value that was never written [uninitialized-operand]");
}

// DXC's optimiser gives any other operation a value, such as zero for a product of integers.
static Definedness check_instruction(Shader *shader, DxValue *instruction) {
    uint32_t first = instruction->opcode == OP_SELECT, count = count_operands(instruction, first, UNDEFINED);
    switch (instruction->opcode) {
    case OP_ADD:
    case OP_SUB:
    case OP_XOR:
    case OP_FDIV:
    case OP_FREM:
    case OP_TRUNC:
    case OP_FPTRUNC:
    case OP_FPEXT:
    case OP_FPTOSI:
    case OP_FPTOUI:
    case OP_BITCAST: return count ? UNDEFINED : DEFINED;
    case OP_PHI:
    case OP_SELECT: return first + count == instruction->count ? UNDEFINED : DEFINED;
    case OP_FADD:
    case OP_FSUB:
    case OP_FMUL: return check_arithmetic(shader, instruction);
    case OP_ADDRESS:
        if (count)
            dxil_error_at(shader, instruction, "this index was never written [uninitialized-index]");
        return DEFINED;
    case OP_CALL: check_call(shader, instruction); return DEFINED;
    default: return DEFINED;
    }
}

// DXC reports only what its optimiser leaves, and that may find a branch dead where Kiln's does not.
static void check_uses(Shader *shader, const DxValue *function) {
    DX_EACH_INSTRUCTION(instruction, function) {
        const DxBlock *block = instruction->block;
        bool is_outside_branches = !block->predecessors.count || block->last->opcode == OP_RETURN;
        instruction->number = is_outside_branches ? check_instruction(shader, instruction) : DEFINED;
    }
}

// A bool is widened to a word for output, so the test looks through that conversion.
static void leave_output_unwritten(DxValue *store) {
    enum { STORED_VALUE = 4 };
    const DxValue *value = dx_operand(store, STORED_VALUE);
    bool is_bool = value->opcode == OP_ZEXT && dx_operand(value, 0)->type->width == 1;
    if ((is_bool ? value->operands[0] : value)->opcode == OP_UNWRITTEN)
        store->operands[STORED_VALUE] = dx_undefined(value->type);
}

bool define_unwritten_values(Shader *shader, const DxValue *function) {
    if (is_strict(shader))
        check_uses(shader, function);
    DX_EACH_INSTRUCTION(instruction, function)
        if (is_output_store(dx_operation_of(instruction)))
            leave_output_unwritten(instruction);
    bool has_any = false;
    DX_EACH_INSTRUCTION(instruction, function) {
        for (uint32_t i = 0; i < instruction->count; i++) {
            if (dx_operand(instruction, i)->opcode == OP_UNWRITTEN) {
                instruction->operands[i] = dx_zero(instruction->operands[i]->type);
                has_any = true;
            }
        }
    }
    return has_any;
}
