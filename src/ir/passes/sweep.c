// Removes what liveness did not mark, and judges what is left: whether it is legal, and whether another round pays.
#include "ir/passes/context.h"

typedef struct Sweeper {
    Passes *passes;
    Module *module;
    Round *round;
    uint32_t kept; // instructions
    uint32_t undefined_operands;
    uint32_t loop_depth;
    uint32_t local_indices; // computed ones, into local arrays
} Sweeper;

const char resource_depends_on_loop[] =
    "which resource is used here depends on a loop; put the resources in one array [resource-chosen-in-loop]";

static bool is_dead(const Sweeper *sweeper, Id id) {
    const IdFacts *note = note_of(sweeper->passes, id);
    return note->is_local && !note->live_lanes;
}

static Id surviving_operand(Sweeper *sweeper, Id id) {
    Id value = resolve_alias(sweeper->module, id);
    // A dead operand feeds only lanes that nothing reads, so it may be undefined.
    if (is_dead(sweeper, value)) {
        value = make_undefined(sweeper->module, module_type_of(sweeper->module, value));
        reserve_notes(sweeper->passes);
    }
    count_use(note_of(sweeper->passes, value), 1);
    sweeper->round->can_improve |= value != id && sweeper->round->effort != EFFORT_PLAIN;
    return value;
}

static void report(Sweeper *sweeper, const Instruction *instruction, const char *problem) {
    if (!sweeper->round->problem) {
        sweeper->round->problem = problem;
        sweeper->round->problem_line = instruction->line;
    }
}

static bool has_fixed_array_indices(const Module *module, const Instruction *chain) {
    Id type = pointee_of(module, chain->operands[0]);
    for (uint32_t i = 1, index = 0; i < chain->operand_count && is_aggregate(module, type); i++) {
        if (!read_index(module, chain->operands[i], &index) || index >= member_count(module, type))
            return false;
        type = member_type(module, type, index);
    }
    return true;
}

static void check_pointer_use(Sweeper *sweeper, const Instruction *user, uint32_t operand) {
    bool is_plain = user->opcode == SpvOpAccessChain
                        ? has_fixed_array_indices(sweeper->module, user)
                        : operand == 0 && (user->opcode == SpvOpLoad || user->opcode == SpvOpStore);
    if (is_plain)
        return;
    IdFacts *note = note_of(sweeper->passes, root_of_pointer(sweeper->module, user->operands[operand]));
    note->needs_memory = true;
    if (user->opcode == SpvOpAccessChain && sweeper->loop_depth) {
        note->is_indexed_in_loop = true;
        sweeper->local_indices++;
    }
}

static void check_resource_use(Sweeper *sweeper, const Instruction *user, uint32_t operand) {
    const Instruction *resource = module_definition(sweeper->module, user->operands[operand]);
    const Instruction *type = module_definition(sweeper->module, resource->type);
    if (type->opcode == SpvOpTypePointer && type->operands[0] == SpvStorageClassFunction) {
        check_pointer_use(sweeper, user, operand);
        if (holds_resources(sweeper->passes, type->operands[1]))
            report(
                sweeper, user,
                "this local array of resources is too large, or is indexed out of its bounds [local-resource-array]");
    } else if (resource->opcode == SpvOpUndef || resource->opcode == SpvOpConstantNull) {
        sweeper->passes->drops_undefined_resources |=
            !sweeper->passes->options.needs_known_resources || type->opcode == SpvOpTypeSampler;
        report(sweeper, user, "a resource is used before it is given a value [uninitialized-resource]");
    } else if (resource->opcode == SpvOpSelect && sweeper->passes->options.needs_known_resources) {
        report(sweeper, user,
               "DXC cannot choose between resources at run time for DXIL, unless they are in one array; Kiln does with "
               "the option beyond_dxc [resource-choice]");
    } else if (resource->opcode == SpvOpPhi || resource->opcode == SpvOpSelect ||
               resource->opcode == SpvOpCompositeExtract) {
        report(sweeper, user, resource_depends_on_loop);
    }
}

static void check_offsets(Sweeper *sweeper, const Instruction *instruction, uint32_t mask_index) {
    uint32_t mask = instruction->operands[mask_index], opcode = instruction->opcode;
    bool gathers = opcode == SpvOpImageGather || opcode == SpvOpImageDrefGather || opcode == SpvOpImageSparseGather ||
                   opcode == SpvOpImageSparseDrefGather;
    uint32_t before = (uint32_t)__builtin_popcount(mask & (SpvImageOperandsConstOffsetsMask - 1));
    if ((mask & SpvImageOperandsOffsetMask && !gathers && !sweeper->passes->options.computed_offsets) ||
        (mask & SpvImageOperandsConstOffsetsMask &&
         note_of(sweeper->passes, instruction->operands[mask_index + 1 + before])->is_local))
        report(sweeper, instruction, "a texel offset must be known when compiling [computed-offset]");
}

static bool is_partly_undefined(const Module *module, Id value) {
    const Instruction *definition = module_definition(module, value);
    if (!is_between(definition->opcode, SpvOpVectorShuffle, SpvOpCompositeInsert))
        return definition->opcode == SpvOpUndef;
    FOR_EACH_ID_OPERAND(i, module, definition) {
        if (is_undefined(module, definition->operands[i]))
            return true;
    }
    return false;
}

static void keep_instruction(Sweeper *sweeper, Instruction *instruction) {
    const Module *module = sweeper->module;
    sweeper->kept++;
    FOR_EACH_ID_OPERAND(i, module, instruction) {
        Id operand = instruction->operands[i] = surviving_operand(sweeper, instruction->operands[i]);
        Id type = module_type_of(module, operand);
        sweeper->undefined_operands += sweeper->loop_depth && is_partly_undefined(module, operand);
        if (type && is_resource(module, type) && instruction->opcode != SpvOpPhi && instruction->opcode != SpvOpSelect)
            check_resource_use(sweeper, instruction, i);
    }
    sweeper->round->can_improve |= instruction->opcode == SpvOpCopyLogical;
    if (image_mask_index(instruction))
        check_offsets(sweeper, instruction, image_mask_index(instruction));
}

static void sweep_code(Sweeper *sweeper, InstructionList *code);

static void keep_construct(Sweeper *sweeper, Construct *construct) {
    sweeper->round->has_constructs = true;
    uint32_t start = sweeper->kept, local_indices = sweeper->local_indices, undefined = sweeper->undefined_operands;
    sweeper->loop_depth += construct->instruction.opcode == OP_LOOP;
    if (construct->condition)
        construct->condition = surviving_operand(sweeper, construct->condition);
    for (uint32_t i = 0; i < construct->arm_count; i++) {
        if (construct->arms[i].entry)
            sweep_code(sweeper, &construct->arms[i].entry->phis);
        sweep_code(sweeper, &construct->arms[i].code);
    }
    sweep_code(sweeper, &construct->exit->phis);
    sweeper->loop_depth -= construct->instruction.opcode == OP_LOOP;
    construct->uses_undefined = sweeper->undefined_operands != undefined;
    construct->size = sweeper->kept - start;
    construct->indexes_local = sweeper->local_indices != local_indices;
}

static bool is_live(const Sweeper *sweeper, const Instruction *instruction) {
    if (is_construct(instruction))
        return as_construct(instruction)->is_live;
    if (instruction->opcode == SpvOpStore)
        return !is_dead(sweeper, root_of_pointer(sweeper->module, instruction->operands[0]));
    return !instruction->result || !is_dead(sweeper, instruction->result);
}

static void sweep_code(Sweeper *sweeper, InstructionList *code) {
    FOR_EACH_INSTRUCTION(instruction, *code) {
        if (!is_live(sweeper, instruction))
            instruction_remove(code, instruction);
        else if (is_construct(instruction))
            keep_construct(sweeper, as_construct(instruction));
        else if (instruction->opcode != OP_JUMP)
            keep_instruction(sweeper, instruction);
    }
}

void sweep_dead_code(Passes *passes, Round *round, Body *body) {
    Sweeper sweeper = {.passes = passes, .module = passes->module, .round = round};
    sweep_code(&sweeper, &body->code);
    sweep_code(&sweeper, &body->variables);
    FOR_EACH_INSTRUCTION(variable, body->variables)
        round->can_improve |= can_leave_memory(passes, round, variable->result);
}
