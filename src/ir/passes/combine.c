// Walks the code backward, so that an expression is met at its root, and what a rewrite leaves unused is met after it.
#include "ir/passes/combine.h"

const Instruction *single_use_definition(const Combiner *combiner, Id value) {
    const IdFacts *note = note_of(combiner->passes, value);
    bool is_near = note->is_local && note->parent == note_of(combiner->passes, combiner->root->result)->parent;
    return is_near && note->use_count == 1 ? module_definition(combiner->module, value) : NULL;
}

static void count_operands(Passes *passes, const Instruction *instruction, int change) {
    FOR_EACH_ID_OPERAND(i, passes->module, instruction)
        count_use(note_of(passes, instruction->operands[i]), change);
}

// The root keeps its id. It takes the place of the last new instruction, or else copies the value.
static void replace_root(Combiner *combiner, InstructionList *code, Instruction *root, Id value) {
    Passes *passes = combiner->passes;
    InstructionList *added = combiner->builder.code;
    if (!added->last || added->last->result != value)
        append_instruction(&combiner->builder, (Instruction[]){form_of(SpvOpCopyObject, root->type, &value, 1)});
    reserve_notes(passes);
    FOR_EACH_INSTRUCTION(instruction, *added) {
        IdFacts *note = note_of(passes, instruction->result);
        note->is_local = note->is_gathered = true;
        note->parent = note_of(passes, root->result)->parent;
        count_operands(passes, instruction, 1);
    }
    count_operands(passes, root, -1);
    const Instruction *last = added->last;
    root->opcode = last->opcode;
    root->operands = last->operands;
    root->operand_count = last->operand_count;
    if (last->previous)
        move_instructions(added, added->first, last->previous, code, root);
}

static void combine_instruction(Combiner *combiner, InstructionList *code, Instruction *root) {
    if (root->flags)
        return;
    InstructionList added = {0};
    combiner->root = root;
    combiner->builder.code = &added;
    combiner->builder.line = root->line;
    IrScalar scalar = scalar_of(combiner->module, root->type);
    Id value = 0;
    if (scalar.kind == SpvOpTypeInt || scalar.kind == SpvOpTypeBool)
        value = combine_integers(combiner);
    else if (scalar.kind == SpvOpTypeFloat && scalar.width == 32 && combiner->reassociates)
        value = reassociate_floats(combiner);
    if (value)
        replace_root(combiner, code, root, value);
}

static void combine_code(Combiner *combiner, InstructionList *code) {
    Passes *passes = combiner->passes;
    for (Instruction *node = code->last; node; node = node->previous) {
        if (is_construct(node)) {
            for (uint32_t i = as_construct(node)->arm_count; i--;)
                combine_code(combiner, &as_construct(node)->arms[i].code);
        } else if (node->result && !note_of(passes, node->result)->use_count && traits_of(passes, node)) {
            count_operands(passes, node, -1);
            instruction_remove(code, node);
        } else if (node->type) {
            combine_instruction(combiner, code, node);
        }
    }
}

// Two shaders that compute a position alike must agree on it, whatever else each does with the values on the way.
static bool computes_positions(const Module *module) {
    FOR_EACH(const EntryPoint, entry, module->entry_points) {
        if (entry->model <= SpvExecutionModelGeometry || entry->model == SpvExecutionModelMeshEXT)
            return true;
    }
    return false;
}

void combine_instructions(Passes *passes, Round *round, Body *body) {
    Module *module = passes->module;
    Combiner combiner = {.builder = {.passes = passes, .module = module, .arena = passes->arena, .round = round},
                         .passes = passes,
                         .module = module,
                         .reassociates =
                             passes->options.for_dxil && !passes->options.is_external && !computes_positions(module)};
    combine_code(&combiner, &body->code);
    reserve_notes(passes);
}
