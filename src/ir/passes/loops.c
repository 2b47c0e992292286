// Evaluates loops: turn by turn if they are to be unrolled, and otherwise once, with a phi for whatever they may write.
#include "ir/passes/builder.h"

enum { MOST_REPEATED_ATTEMPT = 5000 };

static void add_header_phi(Builder *builder, JumpTarget *header, uint32_t index) {
    Slot slot = builder->slots.items[index];
    if (slot.variable) {
        forget_slot(builder, index);
    } else if (slot.value < header->first_id || opcode_of(builder->module, slot.value) != SpvOpPhi) {
        set_slot(builder, index,
                 append_phi(builder, header->join, slot.type, (const Id[]){slot.value, slot.value}, 2)->result);
        ARRAY_PUSH(builder->arena, header->header_slots, index);
    }
}

static void add_phis_for_pointer(Builder *builder, JumpTarget *header, Id pointer) {
    if (is_place(pointer)) {
        SlotPointer place = *place_of(builder, pointer);
        uint32_t count = count_slots(builder->passes, place.type, place.split);
        for (uint32_t i = 0; i < count; i++)
            add_header_phi(builder, header, place.slot + i);
    } else if (local_variable_of(builder, pointer)) {
        forget_slot(builder, local_variable_of(builder, pointer)->slot);
    }
}

static void add_header_phis(Builder *builder, JumpTarget *header, const Construct *source) {
    uint32_t slot = header->phi_slot;
    FOR_EACH_INSTRUCTION(phi, source->arms[LOOP_BODY].entry->phis)
        add_header_phi(builder, header, slot++);
    FOR_EACH(const Id, root, source->writes)
        add_phis_for_pointer(builder, header, value_of(builder, *root));
    // Shared memory may change even if this loop writes none, since the loop may be waiting for another invocation.
    forget_slot(builder, SHARED_MEMORY_SLOT);
}

void close_back_edge(Builder *builder, const JumpTarget *header) {
    const uint32_t *slot = header->header_slots.items;
    FOR_EACH_INSTRUCTION(phi, header->join->phis)
        phi->operands[1] = slot_value(builder, *slot++);
}

static void remove_needless_phis(Builder *builder, const JumpTarget *header) {
    const Module *module = builder->module;
    FOR_EACH_INSTRUCTION(phi, header->join->phis) {
        Id first = resolve_alias(module, phi->operands[0]), next = resolve_alias(module, phi->operands[1]);
        if (is_undefined(module, first) && (next < header->first_id || is_constant(module, next)))
            phi->operands[0] = first = next;
        if (next == first || next == phi->result) {
            phi->opcode = OP_ALIAS;
            instruction_remove(&header->join->phis, phi);
        }
    }
}

static void evaluate_body_and_tail(Builder *builder, const Construct *source, Construct *loop) {
    const Arm *source_tail = &source->arms[LOOP_TAIL];
    Arm *body = &loop->arms[LOOP_BODY], *tail = &loop->arms[LOOP_TAIL];
    JumpTarget next = {.kind = TARGET_DIRECT, .join = tail->entry};
    add_phi_slots(builder, &next, source_tail->entry);
    mark_target(builder, &next);
    enter_arm(builder, &body->code);
    bind_phis(builder, source->arms[LOOP_BODY].entry);
    evaluate_code(builder, source->arms[LOOP_BODY].code);
    leave_branch(builder, &next);
    if (tail->entry->edge_count && !builder->passes->failed) {
        bool has_continues = tail->entry->edge_count > jumps_to(body->code.last, tail->entry);
        builder->code = has_continues ? &tail->code : &body->code;
        if (!has_continues)
            instruction_remove(&body->code, body->code.last);
        merge_edges(builder, &next, 0);
        if (!has_continues)
            tail->entry = join_create(builder->arena, loop);
        bind_phis(builder, source_tail->entry);
        evaluate_code(builder, source_tail->code);
    }
    builder->slots.count = next.phi_slot;
}

// No phi may be a resource, so one goes round the loop as a number.
static void carry_indices(Builder *builder, JumpTarget *header, const Join *source) {
    uint32_t count = builder->slots.count - header->phi_slot, i = 0;
    for (const Instruction *phi = source->phis.first; phi; phi = phi->next, i++) {
        Words origins = is_resource(builder->module, phi->type) ? find_origins(builder, phi) : (Words){0};
        if (!origins.count)
            continue;
        header->origins = header->origins ? header->origins : NEW_ARRAY(builder->arena, Words, count);
        header->origins[i] = origins;
        builder->slots.items[header->phi_slot + i].type =
            module_type_of(builder->module, make_index(builder->module, 0));
    }
}

static bool evaluate_once(Builder *builder, const Construct *source) {
    Join *source_header = source->arms[LOOP_BODY].entry;
    JumpTarget exit = {0}, header = {.kind = TARGET_HEADER};
    add_phi_slots(builder, &exit, source->exit);
    open_construct(builder, &exit, OP_LOOP, 2, source);
    Construct *loop = exit.construct;
    loop->arms[LOOP_TAIL].entry = join_create(builder->arena, loop);
    header.join = loop->arms[LOOP_BODY].entry = join_create(builder->arena, loop);
    header.join->edge_count++;
    enter_branch(builder, &exit, LOOP_BODY);
    add_phi_slots(builder, &header, source_header);
    carry_indices(builder, &header, source_header);
    // An index may need a conversion, which has to come before the loop.
    InstructionList entry = {0};
    builder->code = &entry;
    set_phi_slots(builder, source_header, 0);
    if (entry.first)
        move_instructions(&entry, entry.first, entry.last, exit.outer_code, &loop->instruction);
    builder->code = &loop->arms[LOOP_BODY].code;
    mark_target(builder, &header);
    add_header_phis(builder, &header, source);
    evaluate_body_and_tail(builder, source, loop);
    remove_needless_phis(builder, &header);
    leave_branch(builder, &exit);
    if (header.join->edge_count == 1 && !loop->arms[LOOP_TAIL].entry->edge_count) {
        loop->instruction.opcode = OP_SCOPE;
        loop->instruction.operand_count = 0;
        loop->arm_count = 1;
        loop->arms[LOOP_BODY].entry = NULL;
    }
    return close_breakable(builder, &exit, source->exit);
}

// A front end's values leave a loop through variables, but in the passes' own output they are simply used after it.
static bool values_leave_loops(const Builder *builder) {
    return builder->round->number > 0 || builder->passes->has_phis;
}

// Returns whether the back edge is reached.
static bool evaluate_turn(Builder *builder, const Construct *source) {
    const Arm *body = &source->arms[LOOP_BODY], *tail = &source->arms[LOOP_TAIL];
    bind_phis(builder, body->entry);
    if (!tail->entry->edge_count)
        return evaluate_code(builder, body->code);
    return evaluate_scope(builder, body->code, tail->entry) && evaluate_code(builder, tail->code);
}

// For DXIL a small loop is unrolled with no hint, as DXC does, and a larger one if that may take an array out of
// memory. Arithmetic on a value that was never written is an error only outside loops, so such a loop stays.
static uint32_t unasked_budget(const Builder *builder, const Construct *source) {
    enum { SMALL_UNROLL_WORK = 150, ARRAY_UNROLL_WORK = 600, WORK_OF_INSTRUCTION = 3 };
    // Sizes are known after the first round.
    if (!builder->passes->options.for_dxil || !builder->round->number || source->uses_undefined ||
        construct_control(source) & SpvLoopControlDontUnrollMask)
        return 0;
    uint32_t budget = source->indexes_local ? ARRAY_UNROLL_WORK : SMALL_UNROLL_WORK;
    return WORK_OF_INSTRUCTION * source->size < budget ? budget : 0;
}

// The work that unrolling the loop may take.
static uint32_t unroll_budget(const Builder *builder, const Construct *source) {
    bool is_asked = construct_control(source) & SpvLoopControlUnrollMask || builder->round->effort == EFFORT_UNROLL_ALL;
    return is_asked ? MOST_UNROLL_WORK : unasked_budget(builder, source);
}

// Returns false if the number of turns is not known, or too large.
static bool evaluate_turns(Builder *builder, const Construct *source, JumpTarget *exit) {
    JumpTarget header;
    open_in_line(builder, &header, source->arms[LOOP_BODY].entry);
    set_phi_slots(builder, source->arms[LOOP_BODY].entry, 0);
    uint32_t work_limit = work_done(builder) + unroll_budget(builder, source);
    for (uint32_t turn = 0; turn <= MOST_UNROLLED_TURNS && work_done(builder) < work_limit; turn++) {
        exit->is_counted = false;
        exit->folds_at_turn = builder->folded_comparisons;
        if (!evaluate_turn(builder, source))
            return true;
        // Only the last turn's values are at hand after the loop.
        if (!exit->is_counted || (values_leave_loops(builder) && exit->join->edge_count))
            return false;
    }
    return false;
}

static bool wants_unrolling(const Builder *builder, const Construct *source) {
    if (!builder->optimize || source->cannot_unroll ||
        (values_leave_loops(builder) && source->arms[LOOP_TAIL].entry->edge_count))
        return false;
    return unroll_budget(builder, source) > 0;
}

bool evaluate_loop(Builder *builder, Construct *source) {
    if (!wants_unrolling(builder, source))
        return evaluate_once(builder, source);
    uint32_t start = work_done(builder), line = builder->line;
    JumpTarget exit = {0};
    add_phi_slots(builder, &exit, source->exit);
    open_construct(builder, &exit, OP_SCOPE, 1, NULL);
    enter_branch(builder, &exit, 0);
    bool is_unrolled = evaluate_turns(builder, source, &exit);
    leave_arm(builder, &exit);
    if (is_unrolled)
        return close_breakable(builder, &exit, source->exit);
    forget_values(builder, exit.known_count);
    instruction_remove(builder->code, &exit.construct->instruction);
    builder->innermost_break = exit.outer;
    builder->slots.count = exit.phi_slot;
    builder->line = line;
    // Another call may bring a constant count. But a costly attempt is not repeated, or nested ones would multiply.
    source->cannot_unroll = work_done(builder) - start > MOST_REPEATED_ATTEMPT;
    return evaluate_once(builder, source);
}
