// Structs, arrays and matrices as values, and selects. A construct is only a list of its members until something
// needs it whole, so copying one from variable to variable costs no code.
#include "ir/passes/builder.h"

enum { MOST_REBUILT_MEMBERS = 64, MOST_COPIED_PARTS = 500000 };

static Id build_as_is(Builder *builder, uint32_t opcode, Id type, const uint32_t *operands, uint32_t count) {
    Instruction form = form_of(opcode, type, operands, count);
    return build_plain(builder, &form, 0);
}

static Id extract_from_logical_copy(Builder *builder, Id type, Id source, uint32_t index) {
    Id member = build_extract(builder, source, index);
    return module_type_of(builder->module, member) == type ? member
                                                           : build(builder, SpvOpCopyLogical, type, &member, 1);
}

Id build_extract(Builder *builder, Id composite, uint32_t index) {
    Module *module = builder->module;
    const Instruction *source = module_definition(module, composite);
    Id type = member_type(module, source->type, index), value = 0;
    uint32_t count = member_count(module, source->type);
    if (source->opcode == SpvOpUndef || (count && index >= count))
        return make_undefined(module, type);
    if (opcode_of(module, source->type) == SpvOpTypeVector)
        return build_lane(builder, composite, index);
    switch (count ? source->opcode : SpvOpNop) {
    case SpvOpConstantNull: return make_zero(module, type);
    case SpvOpConstantComposite:
    case SpvOpCompositeConstruct: return source->operands[index];
    case SpvOpCopyLogical: return extract_from_logical_copy(builder, type, source->operands[0], index);
    case SpvOpLoad:
        if (is_aggregate(module, source->type))
            value = reload_part(builder, composite, OPERANDS(make_index(module, index)));
        break;
    default: break;
    }
    return value ? value : build_as_is(builder, SpvOpCompositeExtract, type, OPERANDS(composite, index));
}

// The value that all the parts were extracted from, in order, or 0.
static Id whole_of(const Module *module, Id type, const Id *parts, uint32_t count) {
    Id whole = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Instruction *extract = defined_by(module, parts[i], SpvOpCompositeExtract);
        if (!extract || extract->operands[1] != i || (whole && extract->operands[0] != whole))
            return 0;
        whole = extract->operands[0];
    }
    return module_type_of(module, whole) == type ? whole : 0;
}

Id build_construct(Builder *builder, Id type, const Id *parts, uint32_t count) {
    Module *module = builder->module;
    Instruction form = form_of(SpvOpCompositeConstruct, type, parts, count);
    if (lane_count(module, type))
        return build_vector(builder, &form);
    uint32_t constants = 0, undefined = 0;
    for (uint32_t i = 0; i < count; i++) {
        constants += is_constant(module, parts[i]);
        undefined += is_undefined(module, parts[i]);
    }
    if (constants == count)
        return module_intern(module, SpvOpConstantComposite, type, parts, count);
    if (undefined == count)
        return make_undefined(module, type);
    Id whole = whole_of(module, type, parts, count);
    return whole ? whole : build_plain(builder, &form, 0);
}

// Extracts every member of `composite`, into `small` if they fit.
static Id *extract_all(Builder *builder, Id composite, Id *small) {
    uint32_t count = member_count(builder->module, module_type_of(builder->module, composite));
    Id *members = scratch_words(builder, small, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = build_extract(builder, composite, i);
    return members;
}

Id build_insert(Builder *builder, Id composite, Id part, const uint32_t *indices, uint32_t count) {
    if (!count)
        return part;
    Id type = module_type_of(builder->module, composite), small[SMALL_COUNT];
    uint32_t index = indices[0], length = member_count(builder->module, type);
    if (length && index >= length)
        return composite;
    if (count > 1)
        part = build_insert(builder, build_extract(builder, composite, index), part, indices + 1, count - 1);
    Instruction form = form_of(SpvOpCompositeInsert, type, OPERANDS(part, composite, index));
    if (lane_count(builder->module, type))
        return build_vector(builder, &form);
    if (!length || (length > MOST_REBUILT_MEMBERS && !holds_resources(builder->passes, type)))
        return build_plain(builder, &form, 0);
    Id *members = extract_all(builder, composite, small);
    members[index] = part;
    return build_construct(builder, type, members, length);
}

Id build_conversion(Builder *builder, Id type, Id value) {
    if (module_type_of(builder->module, value) == type)
        return value;
    if (count_slots(builder->passes, type, SPLIT_EVERYTHING) > MOST_COPIED_PARTS) {
        fail(builder->passes, KILN_SEVERITY_ERROR, builder->line,
             "this copy is past the limit of %d elements and members [copy-limit]", MOST_COPIED_PARTS);
        return make_undefined(builder->module, type);
    }
    uint32_t count = member_count(builder->module, type);
    Id small[SMALL_COUNT], *members = scratch_words(builder, small, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = build_conversion(builder, member_type(builder->module, type, i), build_extract(builder, value, i));
    return build_construct(builder, type, members, count);
}

static Id select_by_constant(Builder *builder, const IrConstant *condition, Id if_true, Id if_false) {
    if (condition->count == 1)
        return condition->bits[0] ? if_true : if_false;
    uint32_t operands[2 + MOST_LANES] = {if_true, if_false};
    for (uint32_t i = 0; i < condition->count; i++)
        operands[2 + i] = condition->bits[i] ? i : condition->count + i;
    return build(builder, SpvOpVectorShuffle, module_type_of(builder->module, if_true), operands, 2 + condition->count);
}

static Id select_as_logic(Builder *builder, Id type, Id condition, Id if_true, Id if_false) {
    Module *module = builder->module;
    if (module_type_of(module, condition) != type)
        return 0;
    Id all_true = make_splat(module, type, 1), all_false = make_splat(module, type, 0);
    if (if_false == all_false || if_false == condition)
        return build(builder, SpvOpLogicalAnd, type, OPERANDS(condition, if_true));
    if (if_true == all_true || if_true == condition)
        return build(builder, SpvOpLogicalOr, type, OPERANDS(condition, if_false));
    return if_true == all_false && if_false == all_true ? build(builder, SpvOpLogicalNot, type, &condition, 1) : 0;
}

static Id select_members(Builder *builder, Id type, Id condition, Id if_true, Id if_false) {
    uint32_t count = member_count(builder->module, type);
    Id small[SMALL_COUNT], *members = extract_all(builder, if_true, small);
    for (uint32_t i = 0; i < count; i++)
        members[i] = build_select(builder, condition, members[i], build_extract(builder, if_false, i));
    return build_construct(builder, type, members, count);
}

// Before SPIR-V 1.4, a condition has as many lanes as what it selects; from then on one is enough.
static Id fit_condition(Builder *builder, Id condition, uint32_t count) {
    Module *module = builder->module;
    Id type = module_type_of(module, condition);
    if (module->version >= SPIRV_1_4) {
        Id scalar = lane_count(module, type) ? splat_source(builder, condition) : 0;
        return scalar ? scalar : condition;
    }
    if (!count || lane_count(module, type))
        return condition;
    Id lanes[MOST_LANES] = {condition, condition, condition, condition};
    return build_construct(builder, make_vector_type(module, type, count), lanes, count);
}

Id build_select(Builder *builder, Id condition, Id if_true, Id if_false) {
    Module *module = builder->module;
    if (if_true == if_false || is_undefined(module, if_false))
        return if_true;
    if (is_undefined(module, if_true))
        return if_false;
    IrConstant constant;
    if (read_constant(module, known_condition(builder, condition), &constant))
        return select_by_constant(builder, &constant, if_true, if_false);
    const Instruction *negation = defined_by(module, condition, SpvOpLogicalNot);
    if (negation)
        return build_select(builder, negation->operands[0], if_false, if_true);
    Id type = module_type_of(module, if_true);
    if (is_resource(module, type))
        return merge_resources(builder, &(Merge){2, NULL, condition}, type, (const Id[]){if_true, if_false});
    bool takes_whole = module->version >= SPIRV_1_4 && opcode_of(module, type) != SpvOpTypeStruct &&
                       !holds_resources(builder->passes, type);
    if (!takes_whole && !lane_count(module, type) && member_count(module, type))
        return select_members(builder, type, condition, if_true, if_false);
    Id logic = select_as_logic(builder, type, condition, if_true, if_false);
    if (logic)
        return logic;
    condition = fit_condition(builder, condition, lane_count(module, type));
    return build_as_is(builder, SpvOpSelect, type, OPERANDS(condition, if_true, if_false));
}

Id build_index_test(Builder *builder, Id index, uint32_t value) {
    Module *module = builder->module;
    Id constant = make_splat(module, module_type_of(module, index), value);
    return build(builder, SpvOpIEqual, make_bool_type(module), OPERANDS(index, constant));
}

Id build_dynamic_extract(Builder *builder, Id composite, Id index) {
    Module *module = builder->module;
    Id type = module_type_of(module, composite);
    uint32_t constant = 0;
    if (read_index(module, index, &constant))
        return build_extract(builder, composite, constant);
    if (lane_count(module, type) || !member_count(module, type))
        return build_as_is(builder, SpvOpVectorExtractDynamic, member_type(module, type, 0),
                           OPERANDS(composite, index));
    Id value = reload_part(builder, composite, &index, 1);
    if (value)
        return value;
    uint32_t last = member_count(module, type) - 1;
    value = build_extract(builder, composite, last);
    while (last--) {
        Id member = build_extract(builder, composite, last);
        value = build_select(builder, build_index_test(builder, index, last), member, value);
    }
    return value;
}

Id build_dynamic_insert(Builder *builder, Id composite, Id part, const Id *indices, uint32_t count) {
    if (!count)
        return part;
    if (count > 1)
        part = build_dynamic_insert(builder, build_dynamic_extract(builder, composite, indices[0]), part, indices + 1,
                                    count - 1);
    Id type = module_type_of(builder->module, composite), small[SMALL_COUNT];
    uint32_t constant = 0, length = member_count(builder->module, type);
    if (read_index(builder->module, indices[0], &constant))
        return build_insert(builder, composite, part, &constant, 1);
    if (lane_count(builder->module, type) || !length)
        return build_as_is(builder, SpvOpVectorInsertDynamic, type, OPERANDS(composite, part, indices[0]));
    Id *members = extract_all(builder, composite, small);
    for (uint32_t i = 0; i < length; i++)
        members[i] = build_select(builder, build_index_test(builder, indices[0], i), part, members[i]);
    return build_construct(builder, type, members, length);
}
