// DXC refuses an [unroll] loop whose turns it cannot count. It can count some that Kiln cannot, such as `i < (n & 3)`,
// and finds more code dead. So only a loop that counts up to a number from outside the shader, and that is in no
// branch, is refused here.
#include "hlsl/direct3d/direct3d.h"
#include "hlsl/lower/builder.h"
#include "ir/source_scopes.h"

enum { MOST_START = 1 << 30, MOST_STEP = 1 << 16 }; // beyond these a counter soon wraps around, which may end the loop

static bool comes_from_outside(const Lowerer *lowerer, Id value) {
    const Module *module = lowerer->module;
    const Instruction *source = module_definition(module, value);
    switch (source->opcode) {
    case SpvOpLoad: {
        uint32_t class = module_definition(module, module_type_of(module, source->operands[0]))->operands[0];
        return class != SpvStorageClassFunction && class != SpvStorageClassPrivate;
    }
    case SpvOpIAdd:
    case SpvOpISub:
        return is_constant(lowerer, source->operands[1]) && comes_from_outside(lowerer, source->operands[0]);
    case SpvOpCompositeExtract:
    case SpvOpBitcast:
    case SpvOpConvertFToS:
    case SpvOpConvertFToU: return comes_from_outside(lowerer, source->operands[0]);
    default: return false;
    }
}

static bool counts_up(const Lowerer *lowerer, Id counter) {
    const Instruction *phi = module_definition(lowerer->module, counter);
    if (phi->opcode == SpvOpBitcast)
        return counts_up(lowerer, phi->operands[0]);
    if (phi->opcode != SpvOpPhi || phi->operand_count != 4)
        return false;
    const Instruction *next = module_definition(lowerer->module, phi->operands[2]);
    uint32_t start, step;
    return constant_value(lowerer, phi->operands[0], &start) && start <= MOST_START && next->opcode == SpvOpIAdd &&
           next->operands[0] == counter && constant_value(lowerer, next->operands[1], &step) && step <= MOST_STEP;
}

static bool has_unknown_count(const Lowerer *lowerer, const Instruction *merge) {
    const Instruction *branch = merge->next;
    if (branch->opcode != SpvOpBranchConditional || branch->operands[2] != merge->operands[0])
        return false;
    const Instruction *test = module_definition(lowerer->module, branch->operands[0]);
    bool is_less = test->opcode >= SpvOpULessThan && test->opcode <= SpvOpSLessThanEqual;
    return is_less && counts_up(lowerer, test->operands[0]) && comes_from_outside(lowerer, test->operands[1]);
}

static void check_loop(Lowerer *lowerer, const Instruction *merge) {
    FOR_EACH(const uint32_t, line, lowerer->unrolled_lines) {
        if (*line != original_line(lowerer->module, merge->line) || !has_unknown_count(lowerer, merge))
            continue;
        move_to_line(lowerer, *line);
        if (version_at_least(lowerer->program, 2017))
            reject(lowerer, "DXC cannot unroll a loop whose count is not known at compile time; give a bound with "
                            "[unroll(N)], or use the option beyond_dxc [unknown-unroll-count]");
        warn_in_lowering(lowerer, "inline-asm", lowerer->location,
                         "this loop is not unrolled, since its count is not known at compile time");
    }
}

// Checks the loop that the block starts, if any. Returns the next block, skipping any construct that starts here, or
// NULL.
static const Block *check_block(Lowerer *lowerer, const Block *block) {
    const Instruction *last = block->code.last, *merge = last->previous;
    if (merge && merge->opcode == SpvOpLoopMerge)
        check_loop(lowerer, merge);
    if (merge && (merge->opcode == SpvOpLoopMerge || merge->opcode == SpvOpSelectionMerge))
        return module_id(lowerer->module, merge->operands[0])->block;
    return last->opcode == SpvOpBranch ? module_id(lowerer->module, last->operands[0])->block : NULL;
}

void check_unrolled_loops(Lowerer *lowerer) {
    for (const Function *function = lowerer->module->first_function; function; function = function->next) {
        for (const Block *block = function->first_block; block && lowerer->unrolled_lines.count;)
            block = check_block(lowerer, block);
    }
}
