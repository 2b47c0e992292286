// Puts values into variables, which evaluation takes them out of again. Evaluation adds edges and repeats code, so it
// can follow a value out of the construct that computes it only in a variable.
#include "ir/passes/context.h"

// A list of code that is being walked, or was.
struct CodeExtent {
    InstructionList *code;
    bool is_open;
};

typedef struct Demoter {
    Passes *passes;
    Module *module;
    Body *body;
} Demoter;

static Id add_variable(Module *module, InstructionList *variables, const Instruction *value) {
    Id type = module_intern(module, SpvOpTypePointer, 0, OPERANDS(SpvStorageClassFunction, value->type));
    return insert_instruction(module, variables, NULL, form_of(SpvOpVariable, type, OPERANDS(SpvStorageClassFunction)),
                              value->line)
        ->result;
}

// Only the phi reads its variable, so a store does no harm on a predecessor's other edges.
static void demote_phi(Module *module, Function *function, Instruction *phi) {
    Id variable = add_variable(module, &function->variables, phi);
    for (uint32_t i = 0; i < phi->operand_count; i += 2) {
        Block *predecessor = module_id(module, phi->operands[i + 1])->block;
        Instruction *merge = merge_of(predecessor), *end = merge ? merge : predecessor->code.last;
        insert_instruction(module, &predecessor->code, end,
                           form_of(SpvOpStore, 0, OPERANDS(variable, phi->operands[i])), end->line);
    }
    phi->opcode = SpvOpLoad;
    phi->operands = arena_copy(module->arena, &variable, sizeof variable);
    phi->operand_count = 1;
}

void demote_phis(Module *module, Function *function) {
    FOR_EACH_BLOCK(block, function) {
        for (Instruction *phi = block->code.first; phi->opcode == SpvOpPhi; phi = phi->next)
            demote_phi(module, function, phi);
    }
}

// Whether the value is recomputed at its use. No variable can hold a pointer to a local, and a resource in a variable
// would become a choice between resources.
static bool is_computed_again(const Module *module, const Instruction *value) {
    if (!is_resource(module, value->type))
        return false;
    if (value->opcode == SpvOpLoad)
        return type_definition_of(module, value->operands[0])->operands[0] == SpvStorageClassUniformConstant;
    return value->opcode != SpvOpFunctionCall && value->opcode != SpvOpPhi;
}

static Id variable_for(Demoter *demoter, Instruction *value) {
    IdFacts *note = note_of(demoter->passes, value->result);
    if (!note->value) {
        note->value = add_variable(demoter->module, &demoter->body->variables, value);
        insert_instruction(demoter->module, note->extent->code, value->next,
                           form_of(SpvOpStore, 0, OPERANDS(note->value, value->result)), value->line);
    }
    return note->value;
}

// The id that `user`, which is in `code`, must use for `id`: the id itself, a load of its variable, or a recomputed
// copy.
static Id value_at(Demoter *demoter, InstructionList *code, Instruction *user, Id id) {
    Module *module = demoter->module;
    const IdFacts *note = note_of(demoter->passes, id);
    if (note->stamp != demoter->passes->stamp || note->extent->is_open)
        return id;
    Instruction *value = module_definition(module, id);
    if (!is_computed_again(module, value))
        return insert_instruction(module, code, user,
                                  form_of(SpvOpLoad, value->type, OPERANDS(variable_for(demoter, value))), user->line)
            ->result;
    Instruction *copy = insert_instruction(module, code, user, *value, value->line);
    FOR_EACH_ID_OPERAND(i, module, copy)
        copy->operands[i] = value_at(demoter, code, copy, copy->operands[i]);
    return copy->result;
}

static void demote_in(Demoter *demoter, InstructionList *code) {
    Passes *passes = demoter->passes;
    CodeExtent *extent = NEW(passes->arena, CodeExtent);
    *extent = (CodeExtent){code, true};
    for (Instruction *node = code->first; node; node = node->next) {
        if (is_construct(node)) {
            Construct *construct = as_construct(node);
            if (construct->condition)
                construct->condition = value_at(demoter, code, node, construct->condition);
            for (uint32_t i = 0; i < construct->arm_count; i++)
                demote_in(demoter, &construct->arms[i].code);
            continue;
        }
        FOR_EACH_ID_OPERAND(i, demoter->module, node)
            node->operands[i] = value_at(demoter, code, node, node->operands[i]);
        if (node->result) {
            note_of(passes, node->result)->stamp = passes->stamp;
            note_of(passes, node->result)->extent = extent;
        }
    }
    extent->is_open = false;
}

void demote_escaping_values(Passes *passes, Body *body) {
    passes->stamp++;
    demote_in(&(Demoter){passes, passes->module, body}, &body->code);
    reserve_notes(passes);
}
