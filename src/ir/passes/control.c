// Evaluates ifs, switches, scopes and jumps.
//
// SPIR-V can leave only the innermost loop or switch. A jump that goes further sets its target's flag and leaves the
// innermost; the flag is tested after that one, and so on outward. Flags are slots, so they fold like any variable.
#include "ir/passes/builder.h"

#include <spirv/unified1/GLSL.std.450.h>

// An if is flattened into selects only if both arms and the selects cost no more than this.
enum { FLATTEN_BUDGET = 10, DIVERGENT_FLATTEN_BUDGET = 20, HINTED_FLATTEN_BUDGET = 200, COSTLY_INSTRUCTION = 4 };
// The code in front of a `break` is run in every iteration only if it costs no more than this.
enum { EXIT_BUDGET = 4 };

void add_phi_slots(Builder *builder, JumpTarget *target, Join *source) {
    source->target = target;
    target->phi_slot = builder->slots.count;
    FOR_EACH_INSTRUCTION(phi, source->phis)
        add_slot(builder, phi->type, 0);
}

static Words origins_in(const JumpTarget *target, uint32_t slot) {
    return target->origins ? target->origins[slot - target->phi_slot] : (Words){0};
}

void set_phi_slots(Builder *builder, const Join *source, uint32_t edge) {
    uint32_t slot = source->target->phi_slot;
    FOR_EACH_INSTRUCTION(phi, source->phis) {
        Id value = value_of(builder, phi->operands[edge]);
        Words origins = origins_in(source->target, slot);
        set_slot(builder, slot, origins.count ? number_of_resource(builder, origins, value) : value);
        slot++;
    }
}

void bind_phis(Builder *builder, const Join *source) {
    uint32_t slot = source->target->phi_slot;
    FOR_EACH_INSTRUCTION(phi, source->phis) {
        Words origins = origins_in(source->target, slot);
        Id value = slot_value(builder, slot++);
        value = origins.count ? resource_with_number(builder, origins, phi->type, value) : value;
        note_of(builder->passes, phi->result)->value = value;
    }
}

void open_in_line(Builder *builder, JumpTarget *target, Join *source) {
    *target = (JumpTarget){.kind = TARGET_IN_LINE};
    add_phi_slots(builder, target, source);
}

static void close_in_line(Builder *builder, const JumpTarget *target, const Join *source) {
    bind_phis(builder, source);
    builder->slots.count = target->phi_slot;
}

static bool evaluate_in_line(Builder *builder, InstructionList code, Join *exit) {
    JumpTarget target;
    open_in_line(builder, &target, exit);
    bool goes_on = evaluate_code(builder, code);
    close_in_line(builder, &target, exit);
    return goes_on;
}

void open_construct(Builder *builder, JumpTarget *target, uint32_t opcode, uint32_t arm_count,
                    const Construct *source) {
    Construct *construct = target->construct = construct_create(builder->arena, opcode, arm_count, builder->line);
    if (source) {
        construct->instruction.operands = source->instruction.operands;
        construct->instruction.operand_count = source->instruction.operand_count;
    }
    instruction_append(builder->code, &construct->instruction);
    target->join = construct->exit;
    target->kind = opcode == OP_IF ? TARGET_DIRECT : TARGET_BREAK;
    mark_target(builder, target);
    if (target->kind == TARGET_BREAK) {
        target->outer = builder->innermost_break;
        builder->innermost_break = target;
        target->flag_slot = add_slot(builder, module_type_of(builder->module, builder->no), builder->no);
    }
}

void enter_branch(Builder *builder, const JumpTarget *target, uint32_t arm) {
    enter_arm(builder, &target->construct->arms[arm].code);
    if (target->construct->instruction.opcode == OP_IF)
        learn_condition(builder, &target->construct->condition, arm == 0);
}

void leave_branch(Builder *builder, const JumpTarget *target) {
    leave_arm(builder, target);
    forget_values(builder, target->known_count);
}

static void add_pending(Builder *builder, JumpTarget *stop, JumpTarget *goal) {
    FOR_EACH(JumpTarget *, known, stop->pending) {
        if (*known == goal)
            return;
    }
    ARRAY_PUSH(builder->arena, stop->pending, goal);
}

bool build_jump(Builder *builder, JumpTarget *target) {
    if (target->kind == TARGET_IN_LINE)
        return true;
    if (target->kind == TARGET_BREAK && target != builder->innermost_break) {
        set_slot(builder, target->flag_slot, make_bool(builder->module, true));
        add_pending(builder, builder->innermost_break, target);
        target = builder->innermost_break;
    }
    append_jump(builder->arena, builder->code, target->join, builder->line);
    if (target->kind == TARGET_HEADER)
        close_back_edge(builder, target);
    else
        record_edge(builder, target);
    return false;
}

bool evaluate_jump(Builder *builder, const Jump *jump) {
    set_phi_slots(builder, jump->join, jump->edge);
    return build_jump(builder, jump->join->target);
}

static uint32_t cost_of(const Builder *builder, const Instruction *instruction) {
    if (builder->passes->options.for_dxil && reads_fixed_constants(builder, instruction))
        return instruction->opcode == SpvOpLoad;
    if (!(traits_of(builder->passes, instruction) & TRAIT_SPECULATABLE))
        return HINTED_FLATTEN_BUDGET + 1;
    switch (instruction->opcode) {
    case SpvOpCompositeExtract:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
    case SpvOpBitcast: return 0;
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod: return COSTLY_INSTRUCTION;
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix: return FLATTEN_BUDGET;
    case SpvOpExtInst: {
        uint32_t number = instruction->operands[1];
        bool is_cheap =
            number < GLSLstd450Sin || (number >= GLSLstd450FMin && number <= GLSLstd450Fma) || number >= GLSLstd450NMin;
        return is_cheap ? 1 : COSTLY_INSTRUCTION;
    }
    default: return 1;
    }
}

static uint32_t scalars_in(const Module *module, Id type) {
    if (type && opcode_of(module, type) == SpvOpTypeMatrix)
        return member_count(module, type) * lane_count(module, member_type(module, type, 0));
    return type ? MAX(lane_count(module, type), 1u) : 1;
}

// With `counts_lanes`, an operation on a vector or a matrix costs as much as one on each of its scalars.
static bool fits_budget(const Builder *builder, const JumpTarget *target, uint32_t budget, bool counts_lanes) {
    const Module *module = builder->module;
    uint32_t cost = 0;
    for (uint32_t arm = 0; arm < 2; arm++) {
        const InstructionList *code = &target->construct->arms[arm].code;
        for (const Instruction *instruction = code->first; instruction != code->last && cost <= budget;
             instruction = instruction->next)
            cost += cost_of(builder, instruction) * (counts_lanes ? scalars_in(module, instruction->type) : 1);
    }
    const FlowEdge *edge = target->first_edge;
    for (uint32_t i = 0; i < edge->count; i++) {
        Id type = builder->slots.items[edge->changes[i].slot].type;
        if (type)
            cost += is_aggregate(module, type) ? budget
                    : counts_lanes             ? scalars_in(module, type)
                    : lane_count(module, type) ? 1
                                               : MAX(member_count(module, type), 1u);
    }
    return cost <= budget;
}

// The first round never flattens, since its arms are still full of dead code.
static bool is_worth_flattening(const Builder *builder, const JumpTarget *target) {
    uint32_t control = construct_control(target->construct);
    if (!builder->optimize || !builder->round->number || control & SpvSelectionControlDontFlattenMask)
        return false;
    if (control & SpvSelectionControlFlattenMask)
        return fits_budget(builder, target, HINTED_FLATTEN_BUDGET, false);
    // Where invocations may disagree on the condition, a GPU often runs both arms anyway.
    return fits_budget(builder, target, FLATTEN_BUDGET, false) ||
           (!builder->passes->options.for_dxil && fits_budget(builder, target, DIVERGENT_FLATTEN_BUDGET, true) &&
            !is_uniform(builder, target->construct->condition));
}

// Moves an arm's code, but for the jump that ends it, to the end of the code being built.
static void hoist_arm(Builder *builder, InstructionList *arm) {
    if (arm->first != arm->last)
        move_instructions(arm, arm->first, arm->last->previous, builder->code, NULL);
}

static bool leaves_loop(const Instruction *instruction) {
    const Jump *jump = as_jump(instruction);
    const Construct *owner = jump ? jump->join->owner : NULL;
    return owner && owner->instruction.opcode == OP_LOOP && jump->join == owner->exit;
}

// Drivers unroll a loop only if its exits are bare branches, so cheap code on the way out goes before the test.
static void speculate_exit(Builder *builder, Construct *construct, InstructionList *arm) {
    if (!builder->passes->options.for_dxil || !builder->optimize || !builder->round->number ||
        !leaves_loop(arm->last) || arm->first == arm->last ||
        construct_control(construct) & SpvSelectionControlDontFlattenMask)
        return;
    uint32_t cost = 0;
    for (const Instruction *instruction = arm->first; instruction != arm->last && cost <= EXIT_BUDGET;
         instruction = instruction->next)
        cost += cost_of(builder, instruction);
    if (cost <= EXIT_BUDGET)
        move_instructions(arm, arm->first, arm->last->previous, builder->code, &construct->instruction);
}

bool close_if(Builder *builder, const JumpTarget *target) {
    Construct *construct = target->construct;
    uint32_t edge_count = construct->exit->edge_count;
    bool flattens = edge_count == 2 && is_worth_flattening(builder, target);
    for (uint32_t arm = 0; arm < 2 && (flattens || edge_count == 1); arm++) {
        if (!jumps_to(construct->arms[arm].code.last, construct->exit)) {
            speculate_exit(builder, construct, &construct->arms[arm].code);
            continue;
        }
        hoist_arm(builder, &construct->arms[arm].code);
        if (!flattens)
            learn_condition(builder, &construct->condition, arm == 0);
    }
    if (flattens)
        instruction_remove(builder->code, &construct->instruction);
    builder->line = construct->instruction.line;
    merge_edges(builder, target, flattens ? construct->condition : 0);
    return edge_count > 0;
}

// Tells a loop that is being unrolled whether its tests are being decided.
static void note_exit_test(const Builder *builder, const Construct *source, bool is_decided) {
    for (uint32_t arm = 0; arm < 2; arm++) {
        const Instruction *last = source->arms[arm].code.last;
        if (!leaves_loop(last))
            continue;
        JumpTarget *loop = as_jump(last)->join->target;
        loop->is_counted |= is_decided || builder->folded_comparisons > loop->folds_at_turn;
        loop->folds_at_turn = UINT32_MAX;
    }
}

bool evaluate_if(Builder *builder, const Construct *source) {
    const Module *module = builder->module;
    Id condition = value_of(builder, source->condition);
    const Instruction *negation = defined_by(module, condition, SpvOpLogicalNot);
    uint32_t is_negated = negation != NULL;
    condition = known_condition(builder, negation ? negation->operands[0] : condition);
    note_exit_test(builder, source, is_constant(module, condition));
    if (is_constant(module, condition))
        return evaluate_in_line(
            builder, source->arms[(opcode_of(module, condition) != SpvOpConstantTrue) ^ is_negated].code, source->exit);
    JumpTarget target = {0};
    add_phi_slots(builder, &target, source->exit);
    open_construct(builder, &target, OP_IF, 2, source);
    target.construct->condition = condition;
    for (uint32_t arm = 0; arm < 2; arm++) {
        enter_branch(builder, &target, arm);
        evaluate_code(builder, source->arms[arm ^ is_negated].code);
        leave_branch(builder, &target);
    }
    bool goes_on = !builder->passes->failed && close_if(builder, &target);
    close_in_line(builder, &target, source->exit);
    return goes_on;
}

static bool resume_jump(Builder *builder, JumpTarget *goal) {
    Id flag = slot_value(builder, goal->flag_slot);
    if (is_constant(builder->module, flag))
        return flag == builder->no || build_jump(builder, goal);
    JumpTarget target = {0};
    open_construct(builder, &target, OP_IF, 2, NULL);
    target.construct->condition = flag;
    for (uint32_t arm = 0; arm < 2; arm++) {
        enter_branch(builder, &target, arm);
        build_jump(builder, arm == 0 ? goal : &target);
        leave_branch(builder, &target);
    }
    close_if(builder, &target);
    set_slot(builder, goal->flag_slot, builder->no);
    return true;
}

// A scope that nothing leaves early is just its code.
static bool dissolve_scope(Builder *builder, Construct *scope) {
    InstructionList *code = &scope->arms[0].code;
    bool falls_out = jumps_to(code->last, scope->exit);
    if (scope->instruction.opcode != OP_SCOPE || scope->exit->edge_count != falls_out)
        return false;
    if (falls_out)
        instruction_remove(code, code->last);
    instruction_remove(builder->code, &scope->instruction);
    move_all_instructions(code, builder->code);
    return true;
}

bool close_breakable(Builder *builder, const JumpTarget *target, const Join *source) {
    builder->innermost_break = target->outer;
    if (!dissolve_scope(builder, target->construct))
        forget_values(builder, target->known_count);
    bool goes_on = target->join->edge_count > 0 && !builder->passes->failed;
    if (goes_on)
        merge_edges(builder, target, 0);
    close_in_line(builder, target, source);
    for (uint32_t i = 0; goes_on && i < target->pending.count; i++) {
        // No code follows a construct that is only left by jumps that go further.
        bool is_last_way_on = !source->edge_count && i + 1 == target->pending.count;
        goes_on = (is_last_way_on ? build_jump : resume_jump)(builder, target->pending.items[i]);
    }
    return goes_on;
}

bool evaluate_scope(Builder *builder, InstructionList code, Join *exit) {
    if (exit->edge_count == jumps_to(code.last, exit) && !(exit->owner && exit->owner->gathers_exits))
        return evaluate_in_line(builder, code, exit);
    JumpTarget target = {0};
    add_phi_slots(builder, &target, exit);
    open_construct(builder, &target, OP_SCOPE, 1, NULL);
    enter_branch(builder, &target, 0);
    evaluate_code(builder, code);
    leave_arm(builder, &target);
    return close_breakable(builder, &target, exit);
}

static uint32_t find_case(const Construct *source, const IrConstant *selector) {
    uint32_t width = selector->scalar.width > 32 ? 2 : 1, fallback = 0;
    for (uint32_t arm = 0; arm < source->arm_count; arm++) {
        const Words *literals = &source->arms[arm].literals;
        for (uint32_t i = 0; i < literals->count; i += width) {
            uint64_t high = width > 1 ? literals->items[i + 1] : 0;
            if (truncate_bits(high << 32 | literals->items[i], selector->scalar.width) == selector->bits[0])
                return arm;
        }
        fallback = source->arms[arm].is_default ? arm : fallback;
    }
    return fallback;
}

static void evaluate_chosen_cases(Builder *builder, const Construct *source, uint32_t arm) {
    JumpTarget entry;
    open_in_line(builder, &entry, source->arms[arm].entry);
    set_phi_slots(builder, source->arms[arm].entry, 0);
    for (bool falls_through = true; falls_through; arm++) {
        close_in_line(builder, &entry, source->arms[arm].entry);
        if (arm + 1 < source->arm_count)
            open_in_line(builder, &entry, source->arms[arm + 1].entry);
        falls_through = evaluate_code(builder, source->arms[arm].code);
    }
    builder->slots.count = entry.phi_slot;
}

static void evaluate_all_cases(Builder *builder, const Construct *source, const JumpTarget *exit) {
    JumpTarget *entries = NEW_ARRAY(builder->arena, JumpTarget, source->arm_count);
    for (uint32_t i = 0; i < source->arm_count; i++) {
        Arm *arm = &exit->construct->arms[i];
        *arm = (Arm){
            {0}, join_create(builder->arena, exit->construct), source->arms[i].literals, source->arms[i].is_default};
        entries[i] = (JumpTarget){.kind = TARGET_DIRECT, .join = arm->entry};
        add_phi_slots(builder, &entries[i], source->arms[i].entry);
        set_phi_slots(builder, source->arms[i].entry, 0);
        mark_target(builder, &entries[i]);
        arm->entry->edge_count++;
        record_edge(builder, &entries[i]);
    }
    for (uint32_t i = 0; i < source->arm_count; i++) {
        enter_branch(builder, exit, i);
        merge_edges(builder, &entries[i], 0);
        bind_phis(builder, source->arms[i].entry);
        evaluate_code(builder, source->arms[i].code);
        leave_branch(builder, exit);
    }
}

bool evaluate_switch(Builder *builder, const Construct *source) {
    Id selector = value_of(builder, source->condition);
    IrConstant constant = {.scalar.width = 32};
    bool is_decided = read_constant(builder->module, selector, &constant) || source->arm_count == 1;
    JumpTarget exit = {0};
    add_phi_slots(builder, &exit, source->exit);
    open_construct(builder, &exit, is_decided ? OP_SCOPE : OP_SWITCH, is_decided ? 1 : source->arm_count,
                   is_decided ? NULL : source);
    if (is_decided) {
        enter_branch(builder, &exit, 0);
        evaluate_chosen_cases(builder, source, source->arm_count == 1 ? 0 : find_case(source, &constant));
        leave_arm(builder, &exit);
    } else {
        exit.construct->condition = selector;
        evaluate_all_cases(builder, source, &exit);
    }
    return close_breakable(builder, &exit, source->exit);
}
