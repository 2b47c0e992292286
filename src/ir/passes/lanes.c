// Shuffles, inserts and constructs of vectors. Each is traced back to where its lanes were computed, and built anew
// from there if one short instruction will do.
#include "ir/passes/builder.h"

enum { MOST_STEPS_BACK = 8 };

// A lane whose `scalar` and `vector` are both 0 is undefined.
typedef struct Lane {
    Id scalar; // if one holds it already
    Id vector; // if it was computed as a lane of one
    uint32_t index;
} Lane;

typedef struct Lanes {
    Id type;
    uint32_t count;
    Lane items[MOST_LANES];
} Lanes;

static uint32_t lanes_in(const Module *module, Id value) {
    return lane_count(module, module_type_of(module, value));
}

static Lane trace_scalar(const Module *module, Id scalar) {
    const Instruction *definition = module_definition(module, scalar);
    if (definition->opcode == SpvOpCompositeExtract && lanes_in(module, definition->operands[0]))
        return (Lane){scalar, definition->operands[0], definition->operands[1]};
    return (Lane){definition->opcode == SpvOpUndef ? 0 : scalar, 0, 0};
}

static Lane trace_lane(Module *module, const Instruction *vector, uint32_t index) {
    for (uint32_t step = 0; step < MOST_STEPS_BACK; step++) {
        const uint32_t *operands = vector->operands;
        switch (vector->opcode) {
        case SpvOpUndef: return (Lane){0};
        case SpvOpConstantNull: return (Lane){make_zero(module, member_type(module, vector->type, 0)), 0, 0};
        case SpvOpCompositeInsert:
            if (operands[2] == index)
                return trace_scalar(module, operands[0]);
            operands++;
            break;
        case SpvOpVectorShuffle:
            index = operands[2 + index];
            if (index == UINT32_MAX)
                return (Lane){0};
            if (index >= lanes_in(module, *operands))
                index -= lanes_in(module, *operands++);
            break;
        case SpvOpConstantComposite:
        case SpvOpCompositeConstruct:
            for (uint32_t size; index >= (size = MAX(lanes_in(module, *operands), 1u)); operands++)
                index -= size;
            if (!lanes_in(module, *operands))
                return trace_scalar(module, *operands);
            break;
        default: return (Lane){0, vector->result, index};
        }
        vector = module_definition(module, *operands);
    }
    return (Lane){0, vector->result, index};
}

static bool is_defined(Lane lane) {
    return lane.scalar || lane.vector;
}

static bool is_constant_lane(const Module *module, Lane lane) {
    return lane.scalar && is_constant(module, lane.scalar);
}

static Id scalar_for(Builder *builder, Id vector_type, Lane lane) {
    Id type = member_type(builder->module, vector_type, 0);
    if (!lane.scalar && lane.vector) {
        Instruction form = form_of(SpvOpCompositeExtract, type, OPERANDS(lane.vector, lane.index));
        return build_plain(builder, &form, 0);
    }
    return lane.scalar ? lane.scalar : make_undefined(builder->module, type);
}

Id build_lane(Builder *builder, Id vector, uint32_t index) {
    const Instruction *definition = module_definition(builder->module, vector);
    return scalar_for(builder, definition->type, trace_lane(builder->module, definition, index));
}

Id splat_source(Builder *builder, Id vector) {
    const Instruction *definition = module_definition(builder->module, vector);
    Lane first = trace_lane(builder->module, definition, 0);
    for (uint32_t i = 1; i < lane_count(builder->module, definition->type); i++) {
        Lane lane = trace_lane(builder->module, definition, i);
        if (lane.vector != first.vector || (lane.vector ? lane.index != first.index : lane.scalar != first.scalar))
            return 0;
    }
    return scalar_for(builder, definition->type, first);
}

// The constant lanes, with zero in the others.
static Id constant_part(Builder *builder, const Lanes *lanes) {
    Module *module = builder->module;
    Id parts[MOST_LANES];
    for (uint32_t i = 0; i < lanes->count; i++) {
        Lane lane = lanes->items[i];
        parts[i] =
            is_constant_lane(module, lane) ? lane.scalar : make_zero(module, member_type(module, lanes->type, 0));
    }
    return module_intern(module, SpvOpConstantComposite, lanes->type, parts, lanes->count);
}

// The number of lanes from `start` on that are not where they are in `vector`; the last of them goes to `odd`.
static uint32_t count_misplaced(const Module *module, const Lanes *lanes, uint32_t start, Id vector, uint32_t *odd) {
    uint32_t size = lanes_in(module, vector), count = 0;
    if (start + size > lanes->count)
        return MOST_LANES;
    for (uint32_t i = 0; i < size; i++) {
        Lane lane = lanes->items[start + i];
        if (is_defined(lane) && (lane.vector != vector || lane.index != i)) {
            *odd = start + i;
            count++;
        }
    }
    return count;
}

// A construct's operands: whole vectors where they fit, and single lanes.
typedef struct Parts {
    uint32_t count;
    Lane items[MOST_LANES];
    uint32_t extracts, new_extracts;
} Parts;

static Parts divide_into_parts(const Module *module, const Lanes *lanes) {
    Parts parts = {0};
    for (uint32_t i = 0, odd = 0; i < lanes->count; i++) {
        Lane lane = lanes->items[i];
        if (lane.vector && !count_misplaced(module, lanes, i, lane.vector, &odd)) {
            i += lanes_in(module, lane.vector) - 1;
            lane = (Lane){lane.vector, 0, 0};
        }
        parts.items[parts.count++] = lane;
        parts.extracts += lane.vector != 0;
        parts.new_extracts += lane.vector && !lane.scalar;
    }
    return parts;
}

static Id build_from_parts(Builder *builder, Id type, const Parts *parts) {
    Id operands[MOST_LANES];
    for (uint32_t i = 0; i < parts->count; i++)
        operands[i] = scalar_for(builder, type, parts->items[i]);
    Instruction form = form_of(SpvOpCompositeConstruct, type, operands, parts->count);
    return build_plain(builder, &form, 0);
}

// A vector that already has all the lanes in place, or else such a vector with one lane replaced; 0 if there is
// neither.
static Id build_from_one_vector(Builder *builder, const Lanes *lanes, uint32_t most_replaced) {
    for (uint32_t i = 0, odd = 0; i < lanes->count; i++) {
        Id vector = lanes->items[i].vector;
        if (!vector || module_type_of(builder->module, vector) != lanes->type)
            continue;
        uint32_t misplaced = count_misplaced(builder->module, lanes, 0, vector, &odd);
        if (!misplaced)
            return vector;
        if (misplaced <= most_replaced) {
            Id scalar = scalar_for(builder, lanes->type, lanes->items[odd]);
            Instruction form = form_of(SpvOpCompositeInsert, lanes->type, OPERANDS(scalar, vector, odd));
            return build_plain(builder, &form, 0);
        }
    }
    return 0;
}

// `constants` stands for the vector that the constant lanes are taken from; 0 if there must be none.
static Id build_shuffle(Builder *builder, const Lanes *lanes, Id constants) {
    const Module *module = builder->module;
    uint32_t operands[2 + MOST_LANES] = {0};
    for (uint32_t i = 0; i < lanes->count; i++) {
        Lane lane = is_constant_lane(module, lanes->items[i]) && constants ? (Lane){0, constants, i} : lanes->items[i];
        if (!is_defined(lane))
            continue;
        uint32_t side = operands[0] && operands[0] != lane.vector;
        if (!lane.vector || (operands[side] && operands[side] != lane.vector))
            return 0;
        operands[side] = lane.vector;
        operands[2 + i] = lane.index + (side ? lanes_in(module, operands[0]) : 0);
    }
    operands[1] = operands[1] ? operands[1] : operands[0];
    Instruction form = form_of(SpvOpVectorShuffle, lanes->type, operands, 2 + lanes->count);
    return build_plain(builder, &form, 0);
}

static Id build_shortest(Builder *builder, const Lanes *lanes, uint32_t constant_count) {
    Id value = build_from_one_vector(builder, lanes, 0);
    if (value)
        return value;
    Parts parts = divide_into_parts(builder->module, lanes);
    if (!parts.extracts)
        return build_from_parts(builder, lanes->type, &parts);
    if ((value = build_shuffle(builder, lanes, 0)) || (value = build_from_one_vector(builder, lanes, 1)))
        return value;
    if (constant_count && parts.extracts > 1 && (value = build_shuffle(builder, lanes, constant_part(builder, lanes))))
        return value;
    return parts.new_extracts <= 1 ? build_from_parts(builder, lanes->type, &parts) : 0;
}

Id build_vector(Builder *builder, const Instruction *form) {
    Module *module = builder->module;
    Lanes lanes = {.type = form->type, .count = lane_count(module, form->type)};
    uint32_t defined_count = 0, constant_count = 0;
    for (uint32_t i = 0; i < lanes.count; i++) {
        lanes.items[i] = trace_lane(module, form, i);
        defined_count += is_defined(lanes.items[i]);
        constant_count += is_constant_lane(module, lanes.items[i]);
    }
    if (defined_count && defined_count < lanes.count && builder->passes->options.keeps_undefined_values)
        return build_plain(builder, form, 0);
    if (constant_count == defined_count)
        return defined_count ? constant_part(builder, &lanes) : make_undefined(module, form->type);
    Id value = builder->optimize ? build_shortest(builder, &lanes, constant_count) : 0;
    return value ? value : build_plain(builder, form, 0);
}
