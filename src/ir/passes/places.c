// Local variables, split into slots. The first round cannot know which indices will fold, so it leaves each array in
// memory; the next splits those that turned out to need none.
#include "ir/passes/builder.h"

static bool is_split(const Module *module, Id type, Split split) {
    SpvOp opcode = opcode_of(module, type);
    return opcode == SpvOpTypeStruct || (opcode == SpvOpTypeArray && split == SPLIT_EVERYTHING);
}

static uint32_t capped(uint64_t count) {
    return (uint32_t)MIN(count, (uint64_t)MOST_WORK);
}

static const uint32_t *slot_starts_of(Passes *passes, Id type, Split split) {
    const Instruction *structure = module_definition(passes->module, type);
    uint32_t size = structure->operand_count + 1u;
    IdFacts *note = note_of(passes, type);
    if (!note->slot_starts) {
        uint32_t *whole = note->slot_starts = NEW_ARRAY(passes->arena, uint32_t, 2 * size), *divided = whole + size;
        for (uint32_t i = 0; i + 1 < size; i++) {
            whole[i + 1] = capped((uint64_t)whole[i] + count_slots(passes, structure->operands[i], SPLIT_STRUCTS));
            divided[i + 1] =
                capped((uint64_t)divided[i] + count_slots(passes, structure->operands[i], SPLIT_EVERYTHING));
        }
    }
    return note->slot_starts + (split == SPLIT_EVERYTHING ? size : 0);
}

uint32_t count_slots(Passes *passes, Id type, Split split) {
    const Module *module = passes->module;
    if (!is_split(module, type, split))
        return 1;
    uint64_t length = member_count(module, type);
    if (opcode_of(module, type) == SpvOpTypeStruct)
        return slot_starts_of(passes, type, split)[length];
    return length ? capped(length * count_slots(passes, member_type(module, type, 0), split)) : MOST_WORK;
}

static void add_memory_slot(Builder *builder, Id type, const Instruction *source) {
    uint32_t slot = add_slot(builder, type, 0);
    builder->slots.items[slot].variable = create_local_variable(builder, type, slot, source);
}

static void add_slots(Builder *builder, Id type, Split split, const Instruction *source) {
    const Module *module = builder->module;
    SpvOp opcode = opcode_of(module, type);
    if (is_split(module, type, split)) {
        for (uint32_t i = 0, count = member_count(module, type); i < count; i++)
            add_slots(builder, member_type(module, type, i), split, source);
    } else if (split != SPLIT_INTO_VALUES && (opcode == SpvOpTypeArray || opcode == SpvOpTypeRayQueryKHR ||
                                              opcode == SpvOpTypeHitObjectNV || !opcode_info(opcode))) {
        add_memory_slot(builder, type, source);
    } else {
        add_slot(builder, type, 0);
    }
}

static Id add_place(Builder *builder, SlotPointer place) {
    const Slot *slot = &builder->slots.items[place.slot];
    if (!is_split(builder->module, place.type, place.split) && slot->variable)
        return slot->variable;
    ARRAY_PUSH(builder->arena, builder->places, place);
    return NOT_AN_ID | (builder->places.count - 1);
}

Id declare_place(Builder *builder, Id type, Split split, const Instruction *source) {
    SlotPointer place = {.type = type, .slot = builder->slots.count, .split = split};
    place.is_precise = source && source->flags & VALUE_PRECISE;
    builder->steps += count_slots(builder->passes, type, split);
    if (work_done(builder) > MOST_WORK) {
        fail_for_size(builder);
        return 0;
    }
    add_slots(builder, type, split, source);
    return add_place(builder, place);
}

bool can_leave_memory(Passes *passes, const Round *round, Id variable) {
    Id type = pointee_of(passes->module, variable);
    SpvOp opcode = opcode_of(passes->module, innermost_element(passes->module, type));
    if (opcode == SpvOpTypeRayQueryKHR || opcode == SpvOpTypeHitObjectNV || !opcode_info(opcode))
        return false;
    return !note_of(passes, variable)->needs_memory &&
           count_slots(passes, type, SPLIT_EVERYTHING) <= MOST_SPLIT_SCALARS &&
           (round->effort != EFFORT_PLAIN || holds_resources(passes, type));
}

// For DXIL it is an error to use a value that was never written, unless a computed index reads it. Unrolling a loop
// unasked makes such indices constant, so the elements are zeroed to keep the code legal.
static void define_unwritten_elements(Builder *builder, const LocalVariable *source, Id pointer) {
    Id id = source->instruction.result, type = pointee_of(builder->module, id);
    if (!source->reads_as_zero && !note_of(builder->passes, id)->is_indexed_in_loop)
        return;
    if (is_place(pointer)) {
        build_store(builder, pointer, make_zero(builder->module, type));
    } else {
        LocalVariable *variable = local_variable_of(builder, pointer);
        variable->reads_as_zero = true;
        forget_slot(builder, variable->slot);
    }
}

void declare_variable(Builder *builder, const Instruction *source) {
    Passes *passes = builder->passes;
    Id type = module_definition(builder->module, source->type)->operands[1], pointer = 0;
    if (builder->round->number == 0 && (builder->optimize || holds_resources(passes, type))) {
        pointer = declare_place(builder, type, SPLIT_STRUCTS, source);
    } else if (builder->round->number > 0 && can_leave_memory(passes, builder->round, source->result)) {
        pointer = declare_place(builder, type, SPLIT_EVERYTHING, source);
    } else {
        add_memory_slot(builder, type, source);
        pointer = ARRAY_LAST(builder->slots).variable;
    }
    note_of(passes, source->result)->value = pointer;
    if (pointer && builder->round->number > 0 && builder->optimize && passes->options.for_dxil &&
        !holds_resources(passes, type))
        define_unwritten_elements(builder, (const LocalVariable *)source, pointer);
    if (pointer && source->operand_count > 1)
        build_store(builder, pointer, value_of(builder, source->operands[1]));
}

static SlotPointer member_place(Builder *builder, SlotPointer place, uint32_t index) {
    const Module *module = builder->module;
    Id type = member_type(module, place.type, index);
    if (opcode_of(module, place.type) == SpvOpTypeArray)
        place.slot += index * count_slots(builder->passes, type, place.split);
    else
        place.slot += slot_starts_of(builder->passes, place.type, place.split)[index];
    place.type = type;
    return place;
}

Id build_chain(Builder *builder, Id base, const Id *indices, uint32_t count) {
    const Module *module = builder->module;
    if (!is_place(base))
        return build_memory_chain(builder, base, indices, count);
    SlotPointer place = *place_of(builder, base);
    for (uint32_t i = 0, index = 0; i < count; i++) {
        if (is_split(module, place.type, place.split)) {
            read_index(module, indices[i], &index);
            place = member_place(builder, place, index);
        } else if (builder->slots.items[place.slot].variable) {
            return build_memory_chain(builder, builder->slots.items[place.slot].variable, indices + i, count - i);
        } else {
            place.indices[place.index_count++] = indices[i];
            place.type = member_type(module, place.type, 0);
        }
    }
    return add_place(builder, place);
}

// Both walks go through the slots in order, and leave `slot` after the last.
static Id load_slots(Builder *builder, Id type, Split split, uint32_t *slot) {
    const Module *module = builder->module;
    if (!is_split(module, type, split)) {
        Id variable = builder->slots.items[*slot].variable;
        return variable ? ((*slot)++, build_load(builder, variable)) : slot_value(builder, (*slot)++);
    }
    uint32_t count = member_count(module, type);
    Id small[SMALL_COUNT], *members = scratch_words(builder, small, count);
    builder->steps += count;
    for (uint32_t i = 0; i < count; i++)
        members[i] = load_slots(builder, member_type(module, type, i), split, slot);
    return build_construct(builder, type, members, count);
}

static void store_slots(Builder *builder, Id type, Split split, uint32_t *slot, Id value) {
    const Module *module = builder->module;
    if (is_split(module, type, split)) {
        uint32_t count = member_count(module, type);
        builder->steps += count;
        for (uint32_t i = 0; i < count; i++)
            store_slots(builder, member_type(module, type, i), split, slot, build_extract(builder, value, i));
    } else if (builder->slots.items[*slot].variable) {
        build_store(builder, builder->slots.items[(*slot)++].variable, value);
    } else {
        set_slot(builder, (*slot)++, value);
    }
}

Id build_load(Builder *builder, Id pointer) {
    if (!is_place(pointer)) {
        Instruction form = form_of(SpvOpLoad, pointee_of(builder->module, pointer), &pointer, 1);
        return build_memory_load(builder, &form);
    }
    SlotPointer place = *place_of(builder, pointer);
    Id value = load_slots(builder, place.type, place.split, &place.slot);
    for (uint32_t i = 0; i < place.index_count; i++)
        value = build_dynamic_extract(builder, value, place.indices[i]);
    return value;
}

void build_store(Builder *builder, Id pointer, Id value) {
    if (!is_place(pointer)) {
        Instruction form = form_of(SpvOpStore, 0, OPERANDS(pointer, value));
        build_memory_store(builder, &form);
        return;
    }
    SlotPointer place = *place_of(builder, pointer);
    if (place.index_count)
        value = build_dynamic_insert(builder, slot_value(builder, place.slot), value, place.indices, place.index_count);
    store_slots(builder, place.type, place.split, &place.slot, value);
}
