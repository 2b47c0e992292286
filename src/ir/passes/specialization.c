// Gives each specialization constant its default value. Its id stays, so whatever refers to it sees a plain constant.
#include "ir/passes/builder.h"

// Folding may give a constant that stands later among the globals than what is made of it.
static void define_before(Passes *passes, Id id, Instruction *position) {
    Module *module = passes->module;
    Instruction *constant = module_definition(module, id);
    if (note_of(passes, id)->stamp == passes->stamp)
        return;
    note_of(passes, id)->stamp = passes->stamp;
    FOR_EACH_ID_OPERAND(i, module, constant)
        define_before(passes, constant->operands[i], position);
    move_instructions(&module->globals, constant, constant, &module->globals, position);
}

static Id fold_operation(Passes *passes, const Instruction *constant) {
    Module *module = passes->module;
    Instruction form =
        form_of(constant->operands[0], constant->type, constant->operands + 1, constant->operand_count - 1u);
    Id value = fold_even_if_undefined(module, &form);
    if (value)
        return value;
    InstructionList unfolded = {0};
    Builder builder = {.passes = passes,
                       .module = module,
                       .arena = passes->arena,
                       .round = &(Round){0},
                       .code = &unfolded,
                       .line = constant->line};
    value = build(&builder, form.opcode, form.type, form.operands, form.operand_count);
    if (!unfolded.first)
        return value;
    fail(passes, KILN_SEVERITY_UNSUPPORTED, constant->line,
         "Kiln cannot work out this specialization constant, which uses %s [not-in-dxil]", opcode_name(form.opcode));
    return 0;
}

static void replace_operation(Passes *passes, Instruction *constant) {
    Module *module = passes->module;
    FOR_EACH_ID_OPERAND(i, module, constant) {
        const Instruction *operand = module_definition(module, constant->operands[i]);
        if (operand->opcode == SpvOpUndef)
            constant->operands[i] = make_zero(module, operand->type);
    }
    Id value = fold_operation(passes, constant);
    if (!value)
        return;
    const Instruction *folded =
        module_definition(module, is_undefined(module, value) ? make_zero(module, constant->type) : value);
    reserve_notes(passes);
    FOR_EACH_ID_OPERAND(i, module, folded)
        define_before(passes, folded->operands[i], constant);
    constant->opcode = folded->opcode;
    constant->operands = folded->operands;
    constant->operand_count = folded->operand_count;
}

static void remove_spec_id(Module *module, Id id) {
    for (Decoration **link = &module_id(module, id)->decorations; *link;) {
        if ((*link)->kind == SpvDecorationSpecId)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
}

void fold_specialization_constants(Passes *passes) {
    Module *module = passes->module;
    passes->stamp++;
    for (Instruction *global = module->globals.first; global && !passes->failed; global = global->next) {
        switch (global->opcode) {
        case SpvOpSpecConstantTrue: global->opcode = SpvOpConstantTrue; break;
        case SpvOpSpecConstantFalse: global->opcode = SpvOpConstantFalse; break;
        case SpvOpSpecConstant: global->opcode = SpvOpConstant; break;
        case SpvOpSpecConstantComposite: global->opcode = SpvOpConstantComposite; break;
        case SpvOpSpecConstantOp: replace_operation(passes, global); break;
        default: break;
        }
        remove_spec_id(module, global->result);
        note_of(passes, global->result)->stamp = passes->stamp;
    }
}
