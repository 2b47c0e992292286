// Hands each instruction to the part of the lowering that knows it.
#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"
#include "spirv/names.h"
#include "spirv/opcodes.h"

static LLVMValueRef lift_plainly(Shader *shader, const Instruction *instruction) {
    Lifter *lifter = &shader->lifter;
    LLVMValueRef value = lift_arithmetic(lifter, instruction);
    value = value ? value : lift_composite(lifter, instruction);
    return value ? value : lift_matrix(lifter, instruction);
}

static LLVMValueRef refuse_instruction(Shader *shader, const Instruction *instruction) {
    Arena *arena = shader->ir->arena;
    if (instruction->opcode != SpvOpExtInst)
        return dxil_lacks(shader, opcode_info(instruction->opcode)
                                      ? text_format(arena, "counterpart of %s", opcode_name(instruction->opcode))
                                      : text_format(arena, "counterpart of opcode %u", instruction->opcode));
    const char *set = instruction_set_of(&shader->lifter, instruction);
    if (text_equal(set, "NonSemantic.DebugPrintf"))
        return dxil_lacks(shader, "printf");
    if (is_only_information(set))
        return nothing(shader);
    const char *name = text_equal(set, "GLSL.std.450") ? glsl_instruction_name(instruction->operands[1]) : NULL;
    return dxil_lacks(shader, text_format(arena, "counterpart of %s", name ? name : set));
}

static LLVMValueRef begin_routine(Shader *shader) {
    FOR_EACH_INSTRUCTION(global, shader->module->globals)
        if (global->opcode == SpvOpVariable && global->operands[0] == SpvStorageClassPrivate)
            start_local(shader, global);
    if (shader->entry)
        start_outputs(shader);
    begin_library_routine(shader);
    return shader->routine->function;
}

LLVMValueRef lift_for_dxil(Lifter *lifter, const Instruction *instruction) {
    static LiftFunction *const kinds[] = {lift_resource_instruction,
                                          lift_stage_instruction,
                                          lift_ray_instruction,
                                          lift_access,
                                          lift_flow,
                                          lift_barrier,
                                          lift_math,
                                          lift_division,
                                          lift_without_poison,
                                          lift_bits,
                                          lift_plainly,
                                          lift_wave,
                                          lift_atomic_instruction,
                                          refuse_instruction};
    Shader *shader = (Shader *)lifter;
    use_debug_line(shader, instruction->line);
    if (instruction->opcode == SpvOpFunction)
        return begin_routine(shader);
    LLVMValueRef value = NULL;
    for (LiftFunction *const *kind = kinds; !value; kind++)
        value = (*kind)(shader, instruction);
    if (!shader->first_byte && LLVMIsAInstruction(value) &&
        ir_scalar_type(LLVMTypeOf(value)) == LLVMInt8TypeInContext(shader->ir->context))
        shader->first_byte = instruction;
    return value;
}

Routine *lift_routine(Shader *shader, const Function *source, KilnStage stage, LLVMValueRef function) {
    Routine *routine = shader->routine = NEW(shader->ir->arena, Routine);
    *routine = (Routine){.source = source, .stage = stage, .function = function};
    ARRAY_PUSH(shader->ir->arena, shader->routines, routine);
    shader->lifter.notes[source->header->result].value = function;
    lift_function(&shader->lifter, source);
    if (!has_failed(shader))
        mark_loops(shader);
    shader->lifter.current = source->header;
    return routine;
}
