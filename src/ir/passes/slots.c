// The values of local variables at the point being evaluated, and the phis where paths meet.
//
// An arm logs each slot's old value when it first changes it. An edge takes a copy of the logged slots, and the end of
// the arm undoes them, so a branch costs what it changes and not what is in scope.
#include "ir/passes/builder.h"

enum { MOST_EDGES = 32000 }; // what one OpPhi can name

uint32_t add_slot(Builder *builder, Id type, Id value) {
    ARRAY_PUSH(builder->arena, builder->slots, (Slot){.value = value, .type = type, .depth = builder->depth});
    return builder->slots.count - 1;
}

void set_slot(Builder *builder, uint32_t index, Id value) {
    Slot *slot = &builder->slots.items[index];
    if (value && !(value & NOT_AN_ID) && is_undefined(builder->module, value))
        value = 0;
    if (slot->value == value)
        return;
    if (slot->depth != builder->depth)
        ARRAY_PUSH(builder->arena, builder->log, (SlotChange){index, slot->value, slot->depth});
    slot->depth = builder->depth;
    slot->value = value;
}

Id slot_value(Builder *builder, uint32_t index) {
    const Slot *slot = &builder->slots.items[index];
    return slot->value ? slot->value : make_undefined(builder->module, slot->type);
}

void forget_slot(Builder *builder, uint32_t index) {
    set_slot(builder, index, NOT_AN_ID | ++builder->versions);
}

void mark_target(Builder *builder, JumpTarget *target) {
    target->slot_count = builder->slots.count;
    target->log_count = builder->log.count;
    target->known_count = builder->known.count;
    target->first_id = builder->module->ids.count;
    target->outer_code = builder->code;
    target->serial = ++builder->versions;
}

void enter_arm(Builder *builder, InstructionList *code) {
    builder->depth++;
    builder->code = code;
}

void leave_arm(Builder *builder, const JumpTarget *target) {
    while (builder->log.count > target->log_count) {
        SlotChange change = builder->log.items[--builder->log.count];
        builder->slots.items[change.slot].value = change.value;
        builder->slots.items[change.slot].depth = change.depth;
    }
    builder->depth--;
    builder->code = target->outer_code;
}

void record_edge(Builder *builder, JumpTarget *target) {
    if (target->join->edge_count > MOST_EDGES)
        fail(builder->passes, KILN_SEVERITY_ERROR, builder->line,
             "this is past the limit of %d branches to one place [branch-limit]", MOST_EDGES);
    uint32_t count = builder->log.count - target->log_count;
    FlowEdge *edge = arena_allocate_raw(builder->arena, sizeof(FlowEdge) + count * sizeof(SlotChange));
    *edge = (FlowEdge){0};
    for (uint32_t i = target->log_count; i < builder->log.count; i++) {
        uint32_t slot = builder->log.items[i].slot;
        if (slot < target->slot_count)
            edge->changes[edge->count++] = (SlotChange){slot, builder->slots.items[slot].value, 0};
    }
    *(target->last_edge ? &target->last_edge->next : &target->first_edge) = edge;
    target->last_edge = edge;
}

Instruction *append_phi(Builder *builder, Join *join, Id type, const Id *values, uint32_t count) {
    Id small[SMALL_COUNT], *operands = scratch_words(builder, small, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = values[i] ? values[i] : make_undefined(builder->module, type);
    Instruction form = form_of(SpvOpPhi, type, operands, count);
    InstructionList *code = builder->code;
    builder->code = &join->phis;
    Instruction *phi = append_instruction(builder, &form);
    builder->code = code;
    return phi;
}

// Whether one value serves for all the edges. An undefined value may be replaced by any that is available where they
// meet.
static bool find_common_value(const Builder *builder, const Merge *merge, const Id *values, Id *common) {
    bool has_undefined = false;
    *common = 0;
    for (uint32_t i = 0; i < merge->count; i++) {
        if (values[i] && *common && values[i] != *common)
            return false;
        has_undefined |= !values[i];
        *common = values[i] ? values[i] : *common;
    }
    return !has_undefined || merge->condition || *common < merge->target->first_id ||
           is_constant(builder->module, *common);
}

// The condition of an if, where its arms give true and false.
static Id condition_as_value(Builder *builder, const Merge *merge, Id type, const Id *values) {
    const Construct *construct = merge->target->construct;
    if (!construct || construct->instruction.opcode != OP_IF || opcode_of(builder->module, type) != SpvOpTypeBool ||
        !values[0] || !values[1] || !is_constant(builder->module, values[0]) ||
        !is_constant(builder->module, values[1]))
        return 0;
    return build_select(builder, construct->condition, values[0], values[1]);
}

Id merge_plainly(Builder *builder, const Merge *merge, Id type, const Id *values) {
    Id value = 0;
    if (find_common_value(builder, merge, values, &value))
        return value;
    if (merge->condition)
        return build_select(builder, merge->condition, values[0], values[1]);
    Instruction form = form_of(SpvOpPhi, type, values, merge->count);
    if ((value = condition_as_value(builder, merge, type, values)) ||
        (value = find_value(builder, &form, merge->target->serial)))
        return value;
    const Instruction *phi = append_phi(builder, merge->target->join, type, values, merge->count);
    remember_value(builder, phi, merge->target->serial, phi->result);
    return phi->result;
}

static Id merge_values(Builder *builder, const Merge *merge, Id type, const Id *values) {
    Id value = 0;
    // Most of the first round's phis of resources are dead.
    if (!builder->round->number || !is_resource(builder->module, type))
        return merge_plainly(builder, merge, type, values);
    return find_common_value(builder, merge, values, &value) ? value : merge_resources(builder, merge, type, values);
}

static Id *row_for(Builder *builder, uint32_t index, uint32_t edge_count) {
    Slot *slot = &builder->slots.items[index];
    if (!slot->row) {
        ARRAY_PUSH(builder->arena, builder->row_slots, index);
        slot->row = builder->row_slots.count;
        ARRAY_RESERVE(builder->arena, builder->rows, slot->row * edge_count);
        for (uint32_t i = 0; i < edge_count; i++)
            builder->rows.items[(slot->row - 1) * edge_count + i] = slot->value;
    }
    return builder->rows.items + (slot->row - 1) * edge_count;
}

static void merge_row(Builder *builder, const Merge *merge, uint32_t index, Id *values) {
    Slot *slot = &builder->slots.items[index];
    slot->row = 0;
    bool differs = false;
    for (uint32_t i = 0; i < merge->count; i++) {
        if (values[i] && !(values[i] & NOT_AN_ID)) {
            values[i] = resolve_alias(builder->module, values[i]);
            values[i] = is_undefined(builder->module, values[i]) ? 0 : values[i];
        }
        differs |= values[i] != values[0];
    }
    if (!differs)
        set_slot(builder, index, values[0]);
    else if (slot->variable || index == SHARED_MEMORY_SLOT)
        forget_slot(builder, index);
    else
        set_slot(builder, index, merge_values(builder, merge, slot->type, values));
}

void merge_edges(Builder *builder, const JumpTarget *target, Id condition) {
    Merge merge = {target->join->edge_count, target, condition};
    builder->row_slots.count = 0;
    builder->flags = 0;
    uint32_t number = 0;
    for (const FlowEdge *edge = target->first_edge; edge; edge = edge->next, number++) {
        for (uint32_t i = 0; i < edge->count; i++)
            row_for(builder, edge->changes[i].slot, merge.count)[number] = edge->changes[i].value;
    }
    for (uint32_t row = 0; row < builder->row_slots.count; row++)
        merge_row(builder, &merge, builder->row_slots.items[row], builder->rows.items + row * merge.count);
}
