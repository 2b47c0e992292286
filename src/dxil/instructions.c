// Hands each instruction to the part of the translation that knows it.
#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"
#include "ir/names.h"
#include "ir/opcodes.h"

static const char *set_name(const Shader *shader, Id import) {
    return (const char *)definition_of(shader, import)->operands;
}

void find_instruction_sets(Shader *shader) {
    FOR_EACH_INSTRUCTION(import, shader->module->imports) {
        const char *name = set_name(shader, import->result);
        shader->notes[import->result].set = text_equal(name, "GLSL.std.450") ? SET_GLSL
                                            : text_equal(name, DIRECT3D_SET) ? SET_DIRECT3D
                                                                             : SET_OTHER;
    }
}

static DxValue *refuse_instruction(Shader *shader, const Instruction *instruction) {
    Arena *arena = shader->dx->arena;
    if (instruction->opcode != SpvOpExtInst)
        return dxil_lacks(shader, opcode_info(instruction->opcode)
                                      ? text_format(arena, "counterpart of %s", opcode_name(instruction->opcode))
                                      : text_format(arena, "counterpart of opcode %u", instruction->opcode));
    const char *set = set_name(shader, instruction->operands[0]);
    if (text_equal(set, "NonSemantic.DebugPrintf"))
        return dxil_lacks(shader, "printf");
    if (is_only_information(set))
        return nothing(shader);
    const char *name =
        is_of_set(shader, instruction, SET_GLSL) ? glsl_instruction_name(instruction->operands[1]) : NULL;
    return dxil_lacks(shader, text_format(arena, "counterpart of %s", name ? name : set));
}

DxValue *translate_instruction(Shader *shader, const Instruction *instruction) {
    static Translator *const kinds[] = {translate_arithmetic,
                                        translate_composite,
                                        translate_resource_instruction,
                                        translate_access,
                                        translate_stage_instruction,
                                        translate_ray_instruction,
                                        translate_flow,
                                        translate_barrier,
                                        translate_math,
                                        translate_matrix,
                                        translate_bits,
                                        translate_wave,
                                        translate_atomic_instruction,
                                        refuse_instruction};
    DxValue *value = NULL;
    for (Translator *const *kind = kinds; !value; kind++)
        value = (*kind)(shader, instruction);
    return value;
}
