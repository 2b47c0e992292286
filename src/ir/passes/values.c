// The table of values in scope. Entries leave it in reverse order, as the arms that made them end.
#include "ir/passes/builder.h"

enum { FEWEST_BUCKETS = 128 };

static uint32_t hash_of(const Instruction *form, uint32_t context) {
    const uint64_t multiplier = 0x9E3779B97F4A7C15;
    uint64_t hash = ((uint64_t)context << 32 ^ (uint64_t)form->type << 12 ^ form->opcode) * multiplier;
    for (uint32_t i = 0; i < form->operand_count; i++)
        hash = (hash + form->operands[i]) * multiplier;
    return (uint32_t)(hash >> 32);
}

static bool has_form(const Known *known, const Instruction *form, uint32_t context) {
    if (known->opcode != form->opcode || known->type != form->type || known->context != context ||
        known->operand_count != form->operand_count)
        return false;
    for (uint32_t i = 0; i < form->operand_count; i++) {
        if (known->operands[i] != form->operands[i])
            return false;
    }
    return true;
}

static uint32_t *bucket_of(const Builder *builder, uint32_t hash) {
    return &builder->buckets.items[hash & (builder->buckets.count - 1)];
}

Id find_value(const Builder *builder, const Instruction *form, uint32_t context) {
    if (!builder->known.count)
        return 0;
    uint32_t hash = hash_of(form, context);
    for (uint32_t link = *bucket_of(builder, hash); link;) {
        const Known *known = &builder->known.items[link - 1];
        if (known->hash == hash && has_form(known, form, context))
            return known->value;
        link = known->next;
    }
    return 0;
}

static void link_entry(Builder *builder, uint32_t index) {
    Known *known = &builder->known.items[index];
    known->next = *bucket_of(builder, known->hash);
    *bucket_of(builder, known->hash) = index + 1;
}

static void grow_table(Builder *builder) {
    uint32_t count = MAX(builder->buckets.count * 4, (uint32_t)FEWEST_BUCKETS);
    builder->buckets = (Words){NEW_ARRAY(builder->arena, uint32_t, count), count, count};
    ARRAY_RESERVE(builder->arena, builder->known, count);
    for (uint32_t i = 0; i < builder->known.count; i++)
        link_entry(builder, i);
}

void remember_value(Builder *builder, const Instruction *form, uint32_t context, Id value) {
    if (!builder->optimize)
        return;
    if (builder->known.count == builder->buckets.count)
        grow_table(builder);
    builder->known.items[builder->known.count] = (Known){
        form->operands, hash_of(form, context), 0, form->opcode, form->operand_count, form->type, context, value};
    link_entry(builder, builder->known.count++);
}

void forget_values(Builder *builder, uint32_t known_count) {
    while (builder->known.count > known_count) {
        const Known *known = &builder->known.items[--builder->known.count];
        *bucket_of(builder, known->hash) = known->next;
    }
}

Instruction *append_instruction(Builder *builder, const Instruction *form) {
    Id result = form->type || form->result ? module_new_id(builder->module) : 0;
    Instruction *instruction =
        instruction_create(builder->module, form->opcode, form->type, result, form->operands, form->operand_count);
    instruction->line = builder->line;
    instruction->flags = form->flags;
    instruction_append(builder->code, instruction);
    return instruction;
}

Id build_plain(Builder *builder, const Instruction *form, uint32_t context) {
    Id value = find_value(builder, form, context);
    if (value)
        return value;
    const Instruction *instruction = append_instruction(builder, form);
    remember_value(builder, instruction, context, instruction->result);
    return instruction->result;
}

// A logical copy that outlives the first round is spelled out: SPIR-V before 1.4 has none, and Mesa 22 refuses some.
static bool is_copied_by_members(const Builder *builder, Id source) {
    const Module *module = builder->module;
    return is_constant(module, source) || opcode_of(module, source) == SpvOpCompositeConstruct ||
           builder->round->number > 0;
}

static Id build_composite_operation(Builder *builder, const Instruction *form) {
    const uint32_t *operands = form->operands;
    switch (form->opcode) {
    case SpvOpCompositeExtract: {
        Id value = operands[0];
        for (uint32_t i = 1; i < form->operand_count; i++)
            value = build_extract(builder, value, operands[i]);
        return value;
    }
    case SpvOpCompositeInsert:
        return build_insert(builder, operands[1], operands[0], operands + 2, form->operand_count - 2u);
    case SpvOpCompositeConstruct: return build_construct(builder, form->type, operands, form->operand_count);
    case SpvOpVectorShuffle: return build_vector(builder, form);
    case SpvOpVectorExtractDynamic: return build_dynamic_extract(builder, operands[0], operands[1]);
    case SpvOpVectorInsertDynamic: return build_dynamic_insert(builder, operands[0], operands[1], operands + 2, 1);
    case SpvOpSelect: return build_select(builder, operands[0], operands[1], operands[2]);
    case SpvOpCopyLogical:
        return is_copied_by_members(builder, operands[0]) ? build_conversion(builder, form->type, operands[0]) : 0;
    case SpvOpCopyObject:
        return builder->flags & VALUE_NON_UNIFORM && !is_constant(builder->module, operands[0]) ? 0 : operands[0];
    default: return 0;
    }
}

static Id fold(Builder *builder, const Instruction *form) {
    Module *module = builder->module;
    uint32_t first = form->opcode == SpvOpExtInst ? 2 : 0;
    if (form->operand_count <= first || !is_constant(module, form->operands[first]))
        return 0;
    if (builder->passes->leaves_floats_unfolded &&
        (scalar_of(module, form->type).kind == SpvOpTypeFloat ||
         scalar_of(module, module_type_of(module, form->operands[first])).kind == SpvOpTypeFloat))
        return 0;
    Id value = (first ? fold_glsl : fold_constants)(module, form);
    builder->folded_comparisons += value && scalar_of(module, form->type).kind == SpvOpTypeBool;
    return value;
}

Id build(Builder *builder, uint32_t opcode, Id type, const uint32_t *operands, uint32_t count) {
    Instruction form = form_of(opcode, type, operands, count);
    Id value = build_composite_operation(builder, &form);
    if (value)
        return value;
    uint32_t traits = traits_of(builder->passes, &form);
    if ((value = fold(builder, &form)))
        return value;
    uint32_t copy[SMALL_COUNT];
    if (builder->optimize && count <= SMALL_COUNT) {
        form.operands = memcpy(copy, operands, count * sizeof *copy);
        if ((value = simplify(builder, &form, traits)))
            return value;
    }
    form.flags = builder->flags;
    return build_plain(builder, &form, form.flags);
}

void learn_condition(Builder *builder, const Id *condition, bool value) {
    Instruction form = form_of(OP_FACT, 0, condition, 1);
    remember_value(builder, &form, 0, NOT_AN_ID | value);
}

Id known_condition(Builder *builder, Id condition) {
    Instruction form = form_of(OP_FACT, 0, &condition, 1);
    Id fact = find_value(builder, &form, 0);
    if (fact)
        return make_bool(builder->module, fact & 1);
    return is_undefined(builder->module, condition)
               ? make_zero(builder->module, module_type_of(builder->module, condition))
               : condition;
}
