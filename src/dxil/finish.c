// From a routine as it was translated to its final code. Nothing moves between blocks, so wave operations and
// derivatives stay where the source has them.
#include "dxil/debug/debug.h"
#include "dxil/library/library.h"

#include <float.h>
#include <math.h>

// Turns a division by a constant into a multiplication, as DXC does. Matching DXC matters, since a quotient's last bit
// decides what floor and frac give.
static void use_reciprocal(DxModule *dx, DxValue *division) {
    static const double least_normal[] = {[TYPE_HALF] = 0x1p-14, FLT_MIN, DBL_MIN};
    DxValue *divisor = dx_operand(division, 1);
    if (!dx_is_number(divisor) || division->bits != FAST_MATH)
        return;
    DxValue *reciprocal = dx_binary(dx, OP_FDIV, dx_real(divisor->type, 1), divisor);
    double size = fabs(dx_real_of(reciprocal));
    if (!isfinite(size) || size < least_normal[divisor->type->kind])
        return;
    division->opcode = OP_FMUL;
    division->operands[1] = reciprocal;
}

// What an index outside a variable's array gives is undefined, but the validator refuses a constant one.
static void keep_in_bounds(DxModule *dx, DxValue *access) {
    uint32_t position = access->opcode == OP_STORE;
    DxValue *address = dx_operand(access, position);
    if (address->opcode != OP_ADDRESS || address->operands[0]->type->element->kind != TYPE_ARRAY)
        return;
    DxValue *variable = address->operands[0], *index = dx_operand(address, 2), *zero = dx_zero(dx->i32);
    if (!dx_is_number(index) || index->bits < variable->type->element->count)
        return;
    if (address->block)
        address->operands[2] = zero;
    else
        access->operands[position] = dx_address(dx, LIST(variable, zero, zero), false);
}

// The instruction's replacement, or NULL if it stays.
static DxValue *final_form(Shader *shader, DxValue *instruction) {
    DxModule *dx = shader->dx;
    switch (instruction->opcode) {
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_COMPARE_EXCHANGE: keep_in_bounds(dx, instruction); break;
    case OP_FDIV:
        if (shader->options->is_from_hlsl)
            use_reciprocal(dx, instruction);
        return NULL;
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return dx_fold_division(instruction);
    default: break;
    }
    return valid_form(shader, instruction);
}

void finish_routine(Shader *shader, Routine *routine) {
    DxModule *dx = shader->dx;
    shader->routine = routine;
    dx->function = routine->function;
    if (shader->module->scopes)
        promote_and_follow_variables(shader);
    else
        dx_promote_allocas(dx, NULL, NULL);
    shape_loops(dx, routine);
    if (shader->library)
        drop_idle_copies(routine->function);
    dx_sweep(dx);
    if (dx->has_unwritten_values && define_unwritten_values(shader, routine->function))
        dx_sweep(dx);
    if (!shader->options->is_unoptimized)
        thread_jumps(dx);
    DX_EACH_INSTRUCTION(instruction, routine->function) {
        DxValue *replacement = final_form(shader, instruction);
        if (replacement)
            dx_replace(instruction, replacement);
    }
    dx_find_used_globals(routine->function);
    check_shared_memory(shader, routine);
    finish_queries(shader, routine->function);
}
