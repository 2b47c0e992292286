// A constant is declared after all that it uses, so one walk over the globals works them all out.
#include "reflect/defaults.h"

#include "ir/passes/builder.h"

// NULL stands for zero, of any type.
typedef struct DefaultValue {
    uint64_t bits; // of a scalar
    uint32_t first, count;
    const struct DefaultValue **parts; // of a composite: `count` of them, from index `first` on
    const struct DefaultValue *base;   // has the other parts
} DefaultValue;

enum { MOST_OPERANDS = 3 };

static const DefaultValue *part_of(const DefaultValue *whole, uint32_t index) {
    while (whole && index - whole->first >= whole->count)
        whole = whole->base;
    return whole ? whole->parts[index - whole->first] : NULL;
}

static uint64_t bits_of(const DefaultValue *scalar) {
    return scalar ? scalar->bits : 0;
}

static DefaultValue *new_value(const Defaults *defaults, uint64_t bits, uint32_t part_count) {
    DefaultValue value = {bits, 0, part_count, NEW_ARRAY(defaults->arena, const DefaultValue *, part_count), NULL};
    return arena_copy(defaults->arena, &value, sizeof value);
}

// The validator does not check what an OpSpecConstantOp's operands are. 0 for one that is no value.
static Id type_of_operand(const Module *module, Id operand) {
    return module_definition(module, operand) ? module_type_of(module, operand) : 0;
}

static uint32_t lanes_of_operand(const Module *module, Id operand) {
    return lane_count(module, type_of_operand(module, operand));
}

// The scratch module's own form of a type's scalars; 0 if they are no numbers.
static Id scratch_type(const Defaults *defaults, Id type) {
    IrScalar scalar = type ? scalar_of(defaults->module, type) : (IrScalar){0};
    uint32_t operands[] = {scalar.width, scalar.is_signed};
    uint32_t count = scalar.kind == SpvOpTypeInt ? 2 : scalar.kind == SpvOpTypeFloat;
    return scalar.kind ? module_intern(defaults->scratch, scalar.kind, 0, operands, count) : 0;
}

static const DefaultValue *compute_lane(const Defaults *defaults, const Instruction *operation, uint32_t lane) {
    const DefaultValue *values[MOST_OPERANDS] = {0};
    Id constants[MOST_OPERANDS];
    Instruction form = {.opcode = operation->opcode,
                        .type = scratch_type(defaults, operation->type),
                        .operands = constants,
                        .operand_count = operation->operand_count};
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        Id operand = operation->operands[i], type = scratch_type(defaults, type_of_operand(defaults->module, operand));
        if (!type)
            return NULL;
        values[i] = defaults->values[operand];
        values[i] = lanes_of_operand(defaults->module, operand) ? part_of(values[i], lane) : values[i];
        constants[i] = make_splat(defaults->scratch, type, bits_of(values[i]));
    }
    if (form.opcode == SpvOpSelect)
        return values[bits_of(values[0]) ? 1 : 2];
    // Only a kernel can have a bit cast here, and it does not go lane by lane.
    Id folded = form.type && form.opcode != SpvOpBitcast ? fold_constants(defaults->scratch, &form) : 0;
    IrConstant result;
    return folded && read_constant(defaults->scratch, folded, &result) ? new_value(defaults, result.bits[0], 0) : NULL;
}

static const DefaultValue *shuffled_lane(const Defaults *defaults, const Instruction *shuffle, uint32_t lane) {
    uint32_t chosen = 2 + lane < shuffle->operand_count ? shuffle->operands[2 + lane] : UINT32_MAX;
    uint32_t first_length = lanes_of_operand(defaults->module, shuffle->operands[0]);
    return chosen < first_length ? part_of(defaults->values[shuffle->operands[0]], chosen)
                                 : part_of(defaults->values[shuffle->operands[1]], chosen - first_length);
}

static const DefaultValue *extracted(const Defaults *defaults, const Instruction *extract) {
    const DefaultValue *value = defaults->values[extract->operands[0]];
    for (uint32_t i = 1; i < extract->operand_count; i++)
        value = part_of(value, extract->operands[i]);
    return value;
}

static const DefaultValue *inserted(const Defaults *defaults, const Instruction *insert) {
    const DefaultValue *whole = defaults->values[insert->operands[1]], *result, **link = &result;
    for (uint32_t i = 2; i < insert->operand_count; i++) {
        DefaultValue *changed = new_value(defaults, 0, 1);
        changed->first = insert->operands[i];
        changed->base = whole;
        whole = part_of(whole, changed->first);
        *link = changed;
        link = changed->parts;
    }
    *link = defaults->values[insert->operands[0]];
    return result;
}

static const DefaultValue *computed(const Defaults *defaults, const Instruction *constant) {
    Instruction operation = {.opcode = (uint16_t)constant->operands[0],
                             .type = constant->type,
                             .operands = constant->operands + 1,
                             .operand_count = constant->operand_count - 1};
    const Id *operands = operation.operands;
    bool shuffles = operation.opcode == SpvOpVectorShuffle;
    if (operation.opcode == SpvOpCompositeExtract || operation.opcode == SpvOpCompositeInsert)
        return (operation.opcode == SpvOpCompositeExtract ? extracted : inserted)(defaults, &operation);
    if (operation.opcode == SpvOpSelect && !lanes_of_operand(defaults->module, operands[0]))
        return defaults->values[operands[bits_of(defaults->values[operands[0]]) ? 1 : 2]];
    uint32_t lanes = lane_count(defaults->module, operation.type);
    if (!shuffles && operation.operand_count > MOST_OPERANDS)
        return NULL;
    if (!shuffles && !lanes)
        return compute_lane(defaults, &operation, 0);
    DefaultValue *vector = new_value(defaults, 0, lanes);
    for (uint32_t lane = 0; lane < lanes; lane++)
        vector->parts[lane] = (shuffles ? shuffled_lane : compute_lane)(defaults, &operation, lane);
    return vector;
}

static uint64_t given_bits(const Module *module, const Instruction *constant) {
    if (constant->opcode != SpvOpConstant && constant->opcode != SpvOpSpecConstant)
        return constant->opcode == SpvOpConstantTrue || constant->opcode == SpvOpSpecConstantTrue;
    uint64_t high = constant->operand_count > 1 ? constant->operands[1] : 0;
    return truncate_bits(high << 32 | constant->operands[0], scalar_of(module, constant->type).width);
}

static const DefaultValue *value_of_global(const Defaults *defaults, const Instruction *global) {
    if (global->opcode == SpvOpSpecConstantOp)
        return computed(defaults, global);
    bool is_composite = global->opcode == SpvOpConstantComposite || global->opcode == SpvOpSpecConstantComposite;
    DefaultValue *value =
        new_value(defaults, given_bits(defaults->module, global), is_composite ? global->operand_count : 0);
    for (uint32_t i = 0; i < value->count; i++)
        value->parts[i] = defaults->values[global->operands[i]];
    return value;
}

uint64_t default_value(Defaults *defaults, Id constant) {
    const Module *module = defaults->module;
    if (opcode_of(module, constant) != SpvOpSpecConstantOp)
        return given_bits(module, module_definition(module, constant));
    if (!defaults->values) {
        defaults->values = NEW_ARRAY(defaults->arena, const DefaultValue *, module->ids.count);
        defaults->scratch = module_create(defaults->arena, module->version);
        FOR_EACH_INSTRUCTION(global, module->globals)
            defaults->values[global->result] = value_of_global(defaults, global);
    }
    return bits_of(defaults->values[constant]);
}
