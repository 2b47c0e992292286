// A derivative compares a pixel with its neighbours, and a wave operation need not give the helper lanes among them a
// value. DXC warns if any operand of a derivative depends on one; this follows values only, and not branches.
#include "dxil/shader.h"

static bool has_marked_operand(DxValue *instruction) {
    for (uint32_t i = 0; i < instruction->count; i++) {
        const DxValue *operand = dx_operand(instruction, i);
        if (operand->block && operand->number)
            return true;
    }
    return false;
}

void warn_of_wave_gradients(Shader *shader, const DxValue *function) {
    bool has_changed = true;
    DX_EACH_INSTRUCTION(instruction, function)
        instruction->number = dx_is_wave_operation(dx_operation_of(instruction));
    enum { MOST_ROUNDS = 8 }; // each follows values around one more loop
    for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
        has_changed = false;
        DX_EACH_INSTRUCTION(instruction, function) {
            if (instruction->number || !has_marked_operand(instruction))
                continue;
            instruction->number = has_changed = true;
            if (!dx_takes_derivatives(dx_operation_of(instruction)))
                continue;
            dxil_warn(
                shader, instruction->line,
                "this takes derivatives of what depends on a wave operation, which helper lanes may have no part in");
            return;
        }
    }
}
