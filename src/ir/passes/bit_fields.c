// Code that packs a word bit by bit. Bits that come from one value and move by one distance are moved together.
#include "ir/passes/combine.h"

#include <stdlib.h>

enum { MOST_FIELDS = 64, MOST_STEPS = 4 };

// `(value << distance) & mask`, where a negative distance shifts zeros in from the left.
typedef struct ShiftedMask {
    Id value;
    int32_t distance;
    uint32_t mask;
} ShiftedMask;

typedef struct Fields {
    ShiftedMask items[MOST_FIELDS];
    uint32_t count, unions;
    uint32_t cost; // of the instructions that the rewrite would remove
} Fields;

static uint32_t shifted(uint32_t bits, int32_t distance) {
    return distance < 0 ? bits >> -distance : bits << distance;
}

// Takes in the instruction that gives the field's value, if that is a mask or a shift by a constant.
static bool look_through(const Module *module, ShiftedMask *field) {
    const Instruction *step = module_definition(module, field->value);
    bool masks = step->opcode == SpvOpBitwiseAnd;
    bool shifts = step->opcode >= SpvOpShiftRightLogical && step->opcode <= SpvOpShiftLeftLogical;
    uint32_t number = 0;
    if ((!masks && !shifts) || step->flags || !read_index(module, step->operands[1], &number) ||
        (shifts && number >= 32))
        return false;
    int32_t distance = masks ? 0 : step->opcode == SpvOpShiftLeftLogical ? (int32_t)number : -(int32_t)number;
    uint32_t kept = shifted(masks ? number : shifted(UINT32_MAX, distance), field->distance);
    if (abs(field->distance + distance) >= 32 || (step->opcode == SpvOpShiftRightArithmetic && field->mask & ~kept))
        return false;
    *field = (ShiftedMask){step->operands[0], field->distance + distance, field->mask & kept};
    return true;
}

static void add_field(const Combiner *combiner, Fields *fields, Id value) {
    ShiftedMask field = {value, 0, UINT32_MAX};
    bool goes = true;
    for (uint32_t i = 0; i < MOST_STEPS; i++) {
        goes = goes && single_use_definition(combiner, field.value);
        if (!look_through(combiner->module, &field))
            break;
        fields->cost += goes;
    }
    ShiftedMask *known = fields->items;
    while (known < fields->items + fields->count && (known->value != field.value || known->distance != field.distance))
        known++;
    if (known == fields->items + fields->count)
        fields->items[fields->count++] = field;
    known->mask |= field.mask;
}

static void collect_fields(Combiner *combiner, Fields *fields, const Instruction *both) {
    note_of(combiner->passes, both->result)->is_gathered = true;
    fields->unions++;
    fields->cost++;
    for (uint32_t i = 0; i < 2; i++) {
        const Instruction *inner = single_use_of(combiner, both->operands[i], SpvOpBitwiseOr);
        if (inner && fields->unions + 1 < MOST_FIELDS)
            collect_fields(combiner, fields, inner);
        else
            add_field(combiner, fields, both->operands[i]);
    }
}

static bool needs_mask(const ShiftedMask *field) {
    return field->mask != shifted(UINT32_MAX, field->distance);
}

static Id build_field(Combiner *combiner, const ShiftedMask *field) {
    Id type = combiner->root->type, value = field->value;
    if (field->distance)
        value = build(&combiner->builder, field->distance < 0 ? SpvOpShiftRightLogical : SpvOpShiftLeftLogical, type,
                      OPERANDS(value, make_splat(combiner->module, type, (uint64_t)abs(field->distance))));
    if (needs_mask(field) || module_type_of(combiner->module, value) != type)
        value = build(&combiner->builder, SpvOpBitwiseAnd, type,
                      OPERANDS(value, make_splat(combiner->module, type, field->mask)));
    return value;
}

Id gather_bit_fields(Combiner *combiner) {
    Id type = combiner->root->type, word = 0;
    if (lane_count(combiner->module, type) || scalar_of(combiner->module, type).width != 32 ||
        note_of(combiner->passes, combiner->root->result)->is_gathered)
        return 0;
    Fields fields = {0};
    collect_fields(combiner, &fields, combiner->root);
    uint32_t cost = fields.count - 1;
    for (uint32_t i = 0; i < fields.count; i++)
        cost += (fields.items[i].distance != 0) + needs_mask(&fields.items[i]);
    for (uint32_t i = 0; i < fields.count && fields.count <= fields.unions && cost < fields.cost; i++) {
        Id field = build_field(combiner, &fields.items[i]);
        word = word ? build(&combiner->builder, SpvOpBitwiseOr, type, OPERANDS(word, field)) : field;
    }
    return word;
}
