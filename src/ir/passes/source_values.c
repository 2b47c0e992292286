// Follows the source's variables from one round to the next, for a debugger (see source_scopes.h). It only looks: an
// id that it made would count as work, and could change what is unrolled.
#include "ir/passes/builder.h"
#include "ir/source_scopes.h"

enum { MOST_SCALARS = 1 << 28, MOST_LINES = 1 << 22 };

static const VariablePiece unknown = {0};

static uint32_t scalars_in(Passes *passes, Id type) {
    const Module *module = passes->module;
    uint32_t count = member_count(module, type);
    if (opcode_of(module, type) != SpvOpTypeStruct)
        return count ? (uint32_t)MIN((uint64_t)count * scalars_in(passes, member_type(module, type, 0)),
                                     (uint64_t)MOST_SCALARS)
                     : 1;
    while (passes->scalar_counts.count <= type)
        ARRAY_PUSH(passes->arena, passes->scalar_counts, UINT32_MAX);
    if (passes->scalar_counts.items[type] == UINT32_MAX) {
        uint32_t sum = 0;
        for (uint32_t i = 0; i < count; i++)
            sum = MIN(sum + scalars_in(passes, member_type(module, type, i)), (uint32_t)MOST_SCALARS);
        passes->scalar_counts.items[type] = sum;
    }
    return passes->scalar_counts.items[type];
}

static uint32_t scalars_of(Passes *passes, Id value) {
    return scalars_in(passes, module_type_of(passes->module, value));
}

// The scalars in front of the part that the indices lead to. MOST_SCALARS if that is not known.
static uint32_t offset_of(Passes *passes, Id type, const uint32_t *indices, uint32_t count, bool are_ids) {
    const Module *module = passes->module;
    uint64_t offset = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = indices[i];
        if ((are_ids && !read_index(module, indices[i], &index)) || index >= member_count(module, type))
            return MOST_SCALARS;
        if (opcode_of(module, type) != SpvOpTypeStruct)
            offset += (uint64_t)index * scalars_in(passes, member_type(module, type, 0));
        for (uint32_t member = 0; opcode_of(module, type) == SpvOpTypeStruct && member < index; member++)
            offset += scalars_in(passes, member_type(module, type, member));
        type = member_type(module, type, index);
    }
    return (uint32_t)MIN(offset, (uint64_t)MOST_SCALARS);
}

// The operand that holds scalar number `index`. `index` becomes the scalar's number within that operand.
static Id operand_with(Passes *passes, const Instruction *list, uint32_t *index) {
    if (opcode_of(passes->module, list->type) == SpvOpTypeArray) {
        uint32_t size = scalars_of(passes, list->operands[0]), element = *index / size;
        *index %= size;
        return list->operands[element];
    }
    const uint32_t *operand = list->operands;
    for (; *index >= scalars_of(passes, *operand); operand++)
        *index -= scalars_of(passes, *operand);
    return *operand;
}

static bool changes_only_sign(const Module *module, const Instruction *cast) {
    IrScalar from = scalar_of(module, module_type_of(module, cast->operands[0])), to = scalar_of(module, cast->type);
    return from.kind == to.kind && from.width == to.width;
}

// If the instruction only moves scalar number `index`, the value that it comes from; otherwise 0.
static Id earlier_holder(Passes *passes, const Instruction *holder, uint32_t *index) {
    const Module *module = passes->module;
    const uint32_t *operands = holder->operands;
    switch (holder->opcode) {
    case SpvOpConstantComposite:
    case SpvOpCompositeConstruct: return operand_with(passes, holder, index);
    case SpvOpCompositeExtract:
        *index +=
            offset_of(passes, module_type_of(module, operands[0]), operands + 1, holder->operand_count - 1u, false);
        return operands[0];
    case SpvOpCompositeInsert: {
        uint32_t within = *index - offset_of(passes, holder->type, operands + 2, holder->operand_count - 2u, false);
        bool is_inserted = within < scalars_of(passes, operands[0]);
        *index = is_inserted ? within : *index;
        return operands[!is_inserted];
    }
    case SpvOpVectorShuffle: {
        uint32_t lane = operands[2 + *index], first_count = scalars_of(passes, operands[0]);
        *index = lane < first_count ? lane : lane - first_count;
        return operands[lane >= first_count];
    }
    case SpvOpBitcast: return changes_only_sign(module, holder) ? operands[0] : 0;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case OP_ALIAS: return operands[0];
    default: return 0;
    }
}

// What only puts values together or takes them apart may be dead while its parts live, so it is looked through.
static VariablePiece piece_of_value(Passes *passes, Id value, uint32_t index) {
    const Module *module = passes->module;
    for (Id earlier = value; earlier; earlier = earlier_holder(passes, module_definition(module, value), &index)) {
        value = earlier;
        if (is_undefined(module, value) || index >= scalars_of(passes, value))
            return unknown;
    }
    if (!is_constant(module, value))
        return (VariablePiece){.kind = PIECE_OF_VALUE, .id = value, .index = index};
    IrConstant constant = {0};
    if (opcode_of(module, value) != SpvOpConstantNull && !read_constant(module, value, &constant))
        return unknown;
    return (VariablePiece){.kind = PIECE_CONSTANT, .bits = constant.bits[0]};
}

static VariablePiece piece_in_slot(const Builder *builder, const Slot *slot, uint32_t index) {
    if (slot->value && !(slot->value & NOT_AN_ID))
        return piece_of_value(builder->passes, slot->value, index);
    return slot->variable ? (VariablePiece){.kind = PIECE_IN_MEMORY, .id = slot->variable, .index = index} : unknown;
}

// The slot that holds scalar number `index`. `index` becomes the scalar's number within that slot.
static const Slot *slot_with(const Builder *builder, const SlotPointer *place, uint32_t *index) {
    Passes *passes = builder->passes;
    const Slot *slot = &builder->slots.items[place->slot];
    *index += offset_of(passes, slot->type, place->indices, place->index_count, true);
    for (Id type = place->type; !place->index_count && type != slot->type;) {
        bool is_array = opcode_of(builder->module, type) == SpvOpTypeArray;
        Id part = member_type(builder->module, type, 0);
        for (uint32_t member = 1; *index >= scalars_in(passes, part); member++) {
            uint32_t skipped = is_array ? *index / scalars_in(passes, part) : 1;
            *index -= skipped * scalars_in(passes, part);
            slot += skipped * count_slots(passes, part, place->split);
            part = member_type(builder->module, type, member);
        }
        type = part;
    }
    return slot;
}

static VariablePiece piece_at(const Builder *builder, Id pointer, uint32_t index) {
    const Module *module = builder->module;
    if (is_place(pointer)) {
        const Slot *slot = slot_with(builder, place_of(builder, pointer), &index);
        return index < MOST_SCALARS ? piece_in_slot(builder, slot, index) : unknown;
    }
    const Instruction *chain = defined_by(module, pointer, SpvOpAccessChain);
    const Instruction *root = defined_by(module, chain ? chain->operands[0] : pointer, SpvOpVariable);
    if (root && chain)
        index += offset_of(builder->passes, pointee_of(module, root->result), chain->operands + 1,
                           chain->operand_count - 1u, true);
    if (!root || index >= MOST_SCALARS)
        return unknown;
    const LocalVariable *local = local_variable_of(builder, root->result);
    if (local)
        return piece_in_slot(builder, &builder->slots.items[local->slot], index);
    return root->operands[0] == SpvStorageClassPrivate
               ? (VariablePiece){.kind = PIECE_IN_MEMORY, .id = root->result, .index = index}
               : unknown;
}

// A lane that nothing reads may have been computed from an undefined value.
static VariablePiece surviving_piece(Passes *passes, VariablePiece piece) {
    const Module *module = passes->module;
    if (piece.id && !module_definition(module, piece.id))
        return unknown;
    if (piece.id && defined_by(module, piece.id, OP_ALIAS))
        piece = piece_of_value(passes, piece.id, piece.index);
    if (!piece.id || !note_of(passes, piece.id)->is_local)
        return piece;
    uint32_t lanes = note_of(passes, piece.id)->live_lanes;
    return (lane_count(module, module_type_of(module, piece.id)) ? lanes >> piece.index & 1 : lanes) ? piece : unknown;
}

static VariablePiece evaluate_piece(const Builder *builder, VariablePiece piece) {
    if (piece.kind == PIECE_IN_MEMORY)
        return piece_at(builder, value_of(builder, piece.id), piece.index);
    return piece.id ? piece_of_value(builder->passes, value_of(builder, piece.id), piece.index) : piece;
}

static bool evaluate_whole(const Builder *builder, const Contents *contents, VariablePiece *pieces) {
    const Module *module = builder->module;
    const Instruction *type = type_definition_of(module, contents->whole);
    bool is_pointer = type->opcode == SpvOpTypePointer;
    uint32_t count = contents->variable->type->scalar_count;
    bool fits = scalars_in(builder->passes, is_pointer ? type->operands[1] : type->result) == count;
    VariablePiece piece = {.kind = is_pointer ? PIECE_IN_MEMORY : PIECE_OF_VALUE, .id = contents->whole};
    for (; piece.index < count; piece.index++)
        pieces[piece.index] = fits ? evaluate_piece(builder, piece) : unknown;
    return !is_pointer;
}

static bool evaluate_pieces(void *context, const Contents *contents, VariablePiece *pieces) {
    const Builder *builder = context;
    if (contents->whole)
        return evaluate_whole(builder, contents, pieces);
    bool stays = true;
    for (uint32_t i = 0; i < contents->variable->type->scalar_count; i++) {
        pieces[i] = evaluate_piece(builder, surviving_piece(builder->passes, contents->pieces[i]));
        stays &= contents->pieces[i].kind != PIECE_IN_MEMORY;
    }
    return stays;
}

// As arguments are copied, the callers' variables stay as they were at the call.
static uint32_t evaluate_line(Builder *builder, uint32_t line) {
    Module *module = builder->module;
    SourcePoint point = *source_point(module, line);
    const SourcePoint *caller = point.scope ? source_point(module, builder->call_line) : NULL;
    Mapping mapping = {evaluate_pieces, builder, 0};
    point.statics = map_bindings(module, point.origin == line ? module->scopes->statics : point.statics, NULL, mapping);
    if (caller && !caller->is_prologue)
        point.call = mapping.call = builder->call_line;
    point.locals = map_bindings(module, point.locals, caller ? caller->locals : NULL, mapping);
    SourceLine place = module->lines.items[line];
    ARRAY_PUSH(module->arena, module->lines, place);
    set_source_point(module, module->lines.count - 1, point);
    return module->lines.count - 1;
}

void follow_source(Builder *builder, const Instruction *source) {
    const Module *module = builder->module;
    const Instruction *previous = source->previous;
    if (!previous) // the start of a list may be in another call or iteration
        module->scopes->generation++;
    if (!source->line || (previous && previous->line == source->line && !is_construct(previous) &&
                          previous->opcode != SpvOpFunctionCall))
        return;
    if (module->lines.count >= MOST_LINES)
        module->scopes->work = UINT32_MAX;
    builder->line = source_point(module, source->line) && module->lines.count < MOST_LINES
                        ? evaluate_line(builder, source->line)
                        : source->line;
}

// Keeps the pieces whose values are still in the function, which are those with the current stamp.
static bool keep_pieces(void *context, const Contents *contents, VariablePiece *pieces) {
    Passes *passes = context;
    for (uint32_t i = 0; i < contents->variable->type->scalar_count; i++) {
        pieces[i] = contents->pieces ? surviving_piece(passes, contents->pieces[i]) : unknown;
        const IdFacts *note = note_of(passes, pieces[i].id);
        if (pieces[i].id && note->stamp != passes->stamp && (note->is_local || pieces[i].kind == PIECE_OF_VALUE))
            pieces[i] = unknown;
    }
    return true;
}

static void stamp_results(Passes *passes, InstructionList list) {
    FOR_EACH_INSTRUCTION(instruction, list)
        note_of(passes, instruction->result)->stamp = passes->stamp;
}

void forget_dead_source_values(Passes *passes, const Function *function) {
    const Module *module = passes->module;
    passes->stamp++;
    module->scopes->generation++;
    stamp_results(passes, function->parameters);
    stamp_results(passes, function->variables);
    FOR_EACH_BLOCK(block, function)
        stamp_results(passes, block->code);
    Mapping mapping = {keep_pieces, passes, 0};
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            SourcePoint *point = source_point(module, instruction->line);
            if (!point || point->generation == module->scopes->generation)
                continue;
            point->generation = module->scopes->generation;
            point->locals = map_bindings(module, point->locals, NULL, mapping);
            point->statics = map_bindings(module, point->statics, NULL, mapping);
        }
    }
}
