// Translates a function block by block. The passes write each block after those that lead to it, but for a loop's back
// edge, so a block that no translated branch has reached by its turn never runs.
#include "dxil/library/library.h"
#include "dxil/stage/stage.h"

DxBlock *block_for(Shader *shader, Id label, uint32_t loop) {
    TranslatedId *note = &shader->notes[label];
    if (!note->block) {
        note->block = dx_new_block(shader->dx);
        note->block->label = label;
        note->block->loop = loop;
    }
    return note->block;
}

DxBlock *continuation(const Shader *shader) {
    DxBlock *block = dx_new_block(shader->dx);
    block->label = shader->dx->position.block->label;
    block->loop = shader->dx->position.block->loop;
    return block;
}

// `values` has one for each predecessor, and is overwritten. A phi is made for each scalar in which they differ.
static DxValue *merge_values(Shader *shader, DxBlock *block, DxValue **values) {
    DxModule *dx = shader->dx;
    DxType *type = values[0]->type;
    uint32_t count = block->predecessors.count, same = 1;
    while (same < count && values[same] == values[0])
        same++;
    if (same == count || !count_copied_parts(shader, type))
        return values[0];
    if (!dx_is_composite(type)) {
        DxValue *phi = dx_phi(dx, block, type);
        phi->operands = values;
        phi->count = count;
        return phi;
    }
    DxValue **parts = NEW_ARRAY(dx->arena, DxValue *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        DxValue **own = NEW_ARRAY(dx->arena, DxValue *, count);
        for (uint32_t edge = 0; edge < count; edge++)
            own[edge] = dx_extract(dx, values[edge], i);
        parts[i] = merge_values(shader, block, own);
    }
    return dx_compose(type, parts);
}

static DxValue **incoming_values(Shader *shader, const Instruction *phi, const DxBlock *block) {
    for (uint32_t i = 0; i + 1 < phi->operand_count; i += 2)
        shader->notes[phi->operands[i + 1]].incoming = phi->operands[i];
    DxValue **values = NEW_ARRAY(shader->dx->arena, DxValue *, block->predecessors.count);
    for (uint32_t edge = 0; edge < block->predecessors.count; edge++)
        values[edge] = value_for(shader, shader->notes[block->predecessors.items[edge]->label].incoming);
    return values;
}

// Makes a phi without operands for each scalar, in a loop's header, whose edges are not all known yet.
static DxValue *open_phis(Shader *shader, DxBlock *header, DxType *type) {
    if (!dx_is_composite(type))
        return dx_phi(shader->dx, header, type);
    if (!count_copied_parts(shader, type))
        return dx_undefined(type);
    DxValue **parts = NEW_ARRAY(shader->dx->arena, DxValue *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = open_phis(shader, header, dx_part_type(type, i));
    return dx_compose(type, parts);
}

static void fill_edge(DxModule *dx, DxValue *phis, uint32_t edge, DxValue *value) {
    if (phis->opcode == OP_PHI) {
        dx_widen_phi(dx, phis);
        phis->operands[edge] = value;
        return;
    }
    for (uint32_t i = 0; i < phis->count; i++)
        fill_edge(dx, phis->operands[i], edge, dx_extract(dx, value, i));
}

static void close_phis(Shader *shader, const DxBlock *header) {
    const Block *source = module_id(shader->module, header->label)->block;
    for (const Instruction *phi = source->code.first; phi->opcode == SpvOpPhi; phi = phi->next) {
        DxValue **values = incoming_values(shader, phi, header);
        for (uint32_t edge = 0; edge < header->predecessors.count; edge++)
            fill_edge(shader->dx, value_for(shader, phi->result), edge, values[edge]);
    }
}

// The merge block is placed first, since a branch from within a loop may be the first to reach it.
static bool enter_construct(Shader *shader, const Block *source, DxBlock *block) {
    const Instruction *merge = source->code.last->previous;
    if (!merge || (merge->opcode != SpvOpLoopMerge && merge->opcode != SpvOpSelectionMerge))
        return false;
    DxBlock *after = block_for(shader, merge->operands[0], block->loop);
    if (merge->opcode == SpvOpSelectionMerge)
        return false;
    ARRAY_PUSH(shader->dx->arena, shader->routine->loops, (Loop){block, after, merge, block->loop});
    block->loop = shader->routine->loops.count;
    return true;
}

static void translate_block(Shader *shader, const Block *source, DxBlock *block) {
    DxModule *dx = shader->dx;
    bool is_header = enter_construct(shader, source, block);
    dx_begin_block(dx, block);
    for (const Instruction *item = source->code.first; item && !has_failed(shader); item = item->next) {
        if (item->opcode == SpvOpLoopMerge || item->opcode == SpvOpSelectionMerge)
            continue;
        shader->current = item;
        dx->line = item->line ? item->line : dx->line;
        DxValue *value = item->opcode != SpvOpPhi ? translate_instruction(shader, item)
                         : is_header              ? open_phis(shader, block, type_for(shader, item->type))
                                                  : merge_values(shader, block, incoming_values(shader, item, block));
        shader->notes[item->result].value = value;
    }
}

static void start_variables(Shader *shader) {
    FOR_EACH_INSTRUCTION(global, shader->module->globals)
        if (global->opcode == SpvOpVariable && global->operands[0] == SpvStorageClassPrivate)
            start_local(shader, global);
    if (shader->entry)
        start_outputs(shader);
    begin_library_routine(shader);
    FOR_EACH_INSTRUCTION(variable, shader->routine->source->variables)
        start_local(shader, shader->current = variable);
}

void begin_routine(Shader *shader, DxValue *function) {
    shader->dx->function = function;
    dx_begin_block(shader->dx, dx_new_block(shader->dx));
}

static void translate_blocks(Shader *shader, Routine *routine) {
    DxModule *dx = shader->dx;
    FOR_EACH_BLOCK(block, routine->source)
        shader->notes[block->label].block = NULL;
    DxBlock *entry = dx->position.block;
    dx_add_edge(dx, entry, routine->start);
    dx_begin_block(dx, routine->start);
    start_variables(shader);
    dx_branch(dx, block_for(shader, routine->source->first_block->label, 0));
    FOR_EACH_BLOCK(source, routine->source) {
        DxBlock *block = shader->notes[source->label].block;
        if (block && block->predecessors.count && !has_failed(shader))
            translate_block(shader, source, block);
    }
    FOR_EACH(const Loop, loop, routine->loops)
        if (!has_failed(shader))
            close_phis(shader, loop->header);
}

// Another translation of the same source overwrites the notes.
static void keep_earlier_notes(const Shader *shader, const Function *source) {
    FOR_EACH(Routine *const, earlier, shader->routines) {
        if ((*earlier)->source == source && (*earlier)->notes == shader->notes)
            (*earlier)->notes =
                arena_copy(shader->dx->arena, shader->notes, shader->module->ids.count * sizeof(TranslatedId));
    }
}

Routine *translate_routine(Shader *shader, const Function *source, KilnStage stage) {
    DxModule *dx = shader->dx;
    if (shader->module->scopes)
        keep_earlier_notes(shader, source);
    Routine *routine = shader->routine = NEW(dx->arena, Routine);
    *routine = (Routine){.source = source,
                         .stage = stage,
                         .notes = shader->notes,
                         .function = dx->function,
                         .start = dx_new_block(dx),
                         .exit = dx_new_block(dx)};
    ARRAY_PUSH(dx->arena, shader->routines, routine);
    shader->current = source->header;
    dx->line = source->header->line;
    translate_blocks(shader, routine);
    shader->current = source->header;
    if (!has_failed(shader))
        check_loops(shader);
    if (has_failed(shader) || !routine->exit->predecessors.count)
        return routine;
    dx_begin_block(dx, routine->exit);
    if (routine->results.count)
        routine->result = merge_values(shader, routine->exit, routine->results.items);
    return routine;
}

void end_routine(Shader *shader, DxValue *result) {
    DxModule *dx = shader->dx;
    if (shader->routine->exit->predecessors.count)
        dx_terminate(dx, OP_RETURN, &result, result != NULL);
    dx_move_to_entry(dx);
    dx_terminate(dx, OP_BRANCH, NULL, 0);
}
