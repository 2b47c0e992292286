// Marks what side effects need: values lane by lane, the constructs that decide them, and the stores to variables
// that are read. The same links, followed from what precise variables were given, mark arithmetic as precise.
#include "ir/passes/context.h"

enum { ALL_LANES = (1 << MOST_LANES) - 1 };

typedef struct SideEffect {
    Instruction *instruction;
    Construct *parent;
    uint32_t previous; // for a store to a local variable: the one before it, plus 1
} SideEffect;

typedef struct LivenessMarker {
    Passes *passes;
    const Module *module;
    ARRAY(SideEffect) effects, stores;
    Words work; // values whose live lanes have grown
    ARRAY(Construct *) constructs;
} LivenessMarker;

static void adopt(LivenessMarker *marker, InstructionList list, Construct *parent) {
    for (const Instruction *instruction = list.first; instruction; instruction = instruction->next) {
        note_of(marker->passes, instruction->result)->is_local = true;
        note_of(marker->passes, instruction->result)->parent = parent;
    }
}

static void add_effect(LivenessMarker *marker, Instruction *instruction, Construct *parent) {
    Passes *passes = marker->passes;
    Id root = instruction->opcode == SpvOpStore ? root_of_pointer(marker->module, instruction->operands[0]) : 0;
    if (root && note_of(passes, root)->is_local && opcode_of(marker->module, root) == SpvOpVariable) {
        ARRAY_PUSH(passes->arena, marker->stores, (SideEffect){instruction, parent, note_of(passes, root)->store});
        note_of(passes, root)->store = marker->stores.count;
    } else {
        ARRAY_PUSH(passes->arena, marker->effects, (SideEffect){instruction, parent, 0});
    }
}

// A loop that reads such memory may be waiting for another invocation.
static bool reads_changing_memory(const Module *module, const Instruction *instruction) {
    if (instruction->opcode == SpvOpImageRead) {
        if (has_mask_bit(instruction, 2, SpvImageOperandsMakeTexelVisibleMask))
            return true;
        instruction = module_definition(module, instruction->operands[0]);
    }
    if (instruction->opcode != SpvOpLoad)
        return false;
    if (has_mask_bit(instruction, 1, SpvMemoryAccessMakePointerVisibleMask))
        return true;
    Id root = root_of_pointer(module, instruction->operands[0]);
    return opcode_of(module, root) == SpvOpVariable && changes_by_itself(module, root);
}

static void keep_innermost_loop(LivenessMarker *marker, Construct *construct) {
    while (construct && construct->instruction.opcode != OP_LOOP)
        construct = construct->parent;
    if (construct)
        ARRAY_PUSH(marker->passes->arena, marker->constructs, construct);
}

static void survey(LivenessMarker *marker, InstructionList code, Construct *parent);

static void survey_construct(LivenessMarker *marker, Construct *construct, Construct *parent) {
    construct->parent = parent;
    adopt(marker, construct->exit->phis, construct);
    for (uint32_t i = 0; i < construct->arm_count; i++) {
        if (construct->arms[i].entry)
            adopt(marker, construct->arms[i].entry->phis, construct);
        survey(marker, construct->arms[i].code, construct);
    }
    // A construct whose exit is never reached ends its list, so it must stay.
    if (!construct->exit->edge_count)
        ARRAY_PUSH(marker->passes->arena, marker->constructs, construct);
}

static void survey(LivenessMarker *marker, InstructionList code, Construct *parent) {
    for (Instruction *instruction = code.first; instruction; instruction = instruction->next) {
        if (is_construct(instruction)) {
            survey_construct(marker, as_construct(instruction), parent);
        } else if (as_jump(instruction)) {
            as_jump(instruction)->parent = parent;
        } else {
            IdFacts *note = note_of(marker->passes, instruction->result);
            note->is_local = instruction->result != 0;
            note->parent = parent;
            if (!traits_of(marker->passes, instruction))
                add_effect(marker, instruction, parent);
            else if (parent && reads_changing_memory(marker->module, instruction))
                keep_innermost_loop(marker, parent);
        }
    }
}

static void demand(LivenessMarker *marker, Id id, uint32_t lanes) {
    id = resolve_alias(marker->module, id);
    IdFacts *note = note_of(marker->passes, id);
    if (note->is_local && lanes & ~note->live_lanes) {
        note->live_lanes |= (uint8_t)lanes;
        ARRAY_PUSH(marker->passes->arena, marker->work, id);
    }
}

static void demand_construct(LivenessMarker *marker, Construct *construct) {
    if (construct && !construct->is_live)
        ARRAY_PUSH(marker->passes->arena, marker->constructs, construct);
}

static void demand_jumps(LivenessMarker *marker, const Join *join) {
    for (const Jump *jump = join ? join->jumps : NULL; jump; jump = jump->sibling)
        demand_construct(marker, jump->parent);
}

static void mark_construct(LivenessMarker *marker, Construct *construct) {
    if (construct->is_live)
        return;
    construct->is_live = true;
    if (construct->condition)
        demand(marker, construct->condition, ALL_LANES);
    demand_construct(marker, construct->parent);
    demand_jumps(marker, construct->exit);
    for (uint32_t i = 0; i < construct->arm_count; i++)
        demand_jumps(marker, construct->arms[i].entry);
}

static void demand_operands(LivenessMarker *marker, const Instruction *instruction) {
    FOR_EACH_ID_OPERAND(i, marker->module, instruction)
        demand(marker, instruction->operands[i], ALL_LANES);
}

static void mark_effect(LivenessMarker *marker, const SideEffect *effect) {
    if (effect->instruction->result)
        demand(marker, effect->instruction->result, ALL_LANES);
    demand_operands(marker, effect->instruction);
    demand_construct(marker, effect->parent);
}

static uint32_t lanes_in(const Module *module, Id value) {
    Id type = module_type_of(module, value);
    return type ? lane_count(module, type) : 0;
}

static void demand_shuffled(LivenessMarker *marker, const Instruction *shuffle, uint32_t lanes) {
    uint32_t sources = 0, first_count = lanes_in(marker->module, shuffle->operands[0]);
    for (uint32_t i = 2; i < shuffle->operand_count; i++) {
        if (lanes >> (i - 2) & 1 && shuffle->operands[i] != UINT32_MAX)
            sources |= 1u << shuffle->operands[i];
    }
    demand(marker, shuffle->operands[0], sources & ((1u << first_count) - 1));
    demand(marker, shuffle->operands[1], sources >> first_count);
}

static void demand_parts(LivenessMarker *marker, const Instruction *construct, uint32_t lanes) {
    for (uint32_t i = 0; i < construct->operand_count; i++) {
        uint32_t count = MAX(lanes_in(marker->module, construct->operands[i]), 1u);
        demand(marker, construct->operands[i], lanes & ((1u << count) - 1));
        lanes >>= count;
    }
}

static void demand_for_vector(LivenessMarker *marker, const Instruction *vector, uint32_t lanes) {
    const Module *module = marker->module;
    if (vector->opcode == SpvOpVectorShuffle) {
        demand_shuffled(marker, vector, lanes);
    } else if (vector->opcode == SpvOpCompositeConstruct) {
        demand_parts(marker, vector, lanes);
    } else if (vector->opcode == SpvOpCompositeInsert) {
        demand(marker, vector->operands[0], lanes >> vector->operands[2] & 1);
        demand(marker, vector->operands[1], lanes & ~(1u << vector->operands[2]));
    } else if (vector->opcode == SpvOpPhi || traits_of(marker->passes, vector) & TRAIT_LANEWISE ||
               (vector->opcode == SpvOpBitcast &&
                lanes_in(module, vector->operands[0]) == lane_count(module, vector->type))) {
        FOR_EACH_ID_OPERAND(i, module, vector)
            demand(marker, vector->operands[i], lanes);
    } else {
        demand_operands(marker, vector);
    }
}

static void mark_value(LivenessMarker *marker, Id id) {
    const Module *module = marker->module;
    const Instruction *instruction = module_definition(module, id);
    const IdFacts *note = note_of(marker->passes, id);
    uint32_t count = instruction->type ? lane_count(module, instruction->type) : 0;
    demand_construct(marker, note->parent);
    if (instruction->opcode == SpvOpVariable) {
        for (uint32_t store = note->store; store; store = marker->stores.items[store - 1].previous)
            mark_effect(marker, &marker->stores.items[store - 1]);
    } else if (instruction->opcode == SpvOpCompositeExtract && lanes_in(module, instruction->operands[0])) {
        demand(marker, instruction->operands[0], 1u << instruction->operands[1]);
    } else if (count) {
        demand_for_vector(marker, instruction, note->live_lanes & ((1u << count) - 1));
    } else {
        demand_operands(marker, instruction);
    }
}

// The conditions that decide whether code in the construct runs.
static void add_conditions(LivenessMarker *marker, Words *work, Construct *construct) {
    for (; construct && !construct->is_precise; construct = construct->parent) {
        construct->is_precise = true;
        if (construct->condition)
            ARRAY_PUSH(marker->passes->arena, *work, construct->condition);
        for (const Jump *jump = construct->exit->jumps; jump; jump = jump->sibling)
            add_conditions(marker, work, jump->parent);
    }
}

static void add_stored_value(LivenessMarker *marker, Words *work, const SideEffect *store) {
    ARRAY_PUSH(marker->passes->arena, *work, store->instruction->operands[1]);
    add_conditions(marker, work, store->parent);
}

static void add_stored_values(LivenessMarker *marker, Words *work, const Instruction *variable) {
    for (uint32_t store = note_of(marker->passes, variable->result)->store; store;
         store = marker->stores.items[store - 1].previous)
        add_stored_value(marker, work, &marker->stores.items[store - 1]);
    if (variable->operands[0] != SpvStorageClassWorkgroup && variable->operands[0] != SpvStorageClassPrivate)
        return;
    FOR_EACH(const SideEffect, effect, marker->effects) {
        if (effect->instruction->opcode == SpvOpStore &&
            root_of_pointer(marker->module, effect->instruction->operands[0]) == variable->result)
            add_stored_value(marker, work, effect);
    }
}

static void spread_precise(LivenessMarker *marker, Words work) {
    Passes *passes = marker->passes;
    uint32_t stamp = ++passes->stamp;
    while (work.count) {
        Id id = resolve_alias(marker->module, work.items[--work.count]);
        IdFacts *note = note_of(passes, id);
        Instruction *instruction = module_definition(marker->module, id);
        if (note->stamp == stamp || (!note->is_local && instruction->opcode != SpvOpVariable))
            continue;
        note->stamp = stamp;
        if (is_float_arithmetic(marker->module, instruction))
            instruction->flags |= VALUE_PRECISE;
        FOR_EACH_ID_OPERAND(i, marker->module, instruction)
            ARRAY_PUSH(passes->arena, work, instruction->operands[i]);
        if (instruction->opcode == SpvOpPhi)
            add_conditions(marker, &work, note->parent);
        else if (instruction->opcode == SpvOpVariable)
            add_stored_values(marker, &work, instruction);
    }
}

void mark_live_code(Passes *passes, const Round *round, Body *body) {
    reserve_notes(passes);
    LivenessMarker marker = {.passes = passes, .module = passes->module};
    adopt(&marker, body->variables, NULL);
    survey(&marker, body->code, NULL);
    spread_precise(&marker, round->precise_values);
    FOR_EACH(const SideEffect, effect, marker.effects)
        mark_effect(&marker, effect);
    while (marker.work.count || marker.constructs.count) {
        if (marker.constructs.count)
            mark_construct(&marker, marker.constructs.items[--marker.constructs.count]);
        else
            mark_value(&marker, marker.work.items[--marker.work.count]);
    }
}
