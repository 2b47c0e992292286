// Vulkan lets no phi or select choose between resources. Two that come from one array are fetched again with a chosen
// index. Any others become a select for the time being, and each use of that becomes a branch.
#include "ir/direct3d/resources.h"
#include "ir/passes/builder.h"
#include "ir/source_scopes.h"

static void qualify_sources(Builder *builder, Id value, uint32_t flags) {
    Module *module = builder->module;
    Instruction *source = module_definition(module, value);
    IdFacts *note = note_of(builder->passes, value);
    if (note->stamp == builder->passes->stamp || !source->type || !holds_resources(builder->passes, source->type))
        return;
    note->stamp = builder->passes->stamp;
    if (source->opcode == SpvOpAccessChain)
        source->flags |= flags & VALUE_NON_UNIFORM;
    if (source->opcode != SpvOpVariable) {
        FOR_EACH_ID_OPERAND(i, module, source)
            qualify_sources(builder, source->operands[i], flags);
    } else if (flags & VALUE_COHERENT && source->operands[0] != SpvStorageClassFunction &&
               !changes_by_itself(module, value)) {
        module_decorate(module, value, NO_MEMBER, SpvDecorationCoherent, NULL, 0);
        note->memory = 0;
    }
    if (source->opcode == SpvOpVariable && flags & VALUE_REORDER_COHERENT &&
        !module_find_decoration(module, value, NO_MEMBER, (SpvDecoration)DECORATION_REORDER_COHERENT))
        module_decorate(module, value, NO_MEMBER, (SpvDecoration)DECORATION_REORDER_COHERENT, NULL, 0);
}

void qualify_resources(Builder *builder, Id value, uint32_t flags) {
    reserve_notes(builder->passes);
    builder->passes->stamp++;
    qualify_sources(builder, value, flags);
}

static bool have_mergeable_types(const Module *module, Id a, Id b) {
    return module_type_of(module, a) == module_type_of(module, b) || is_constant(module, a) || is_constant(module, b);
}

// Whether the two are fetched by the same steps from the same variable.
static bool are_alike(const Module *module, Id left, Id right) {
    const Instruction *a = module_definition(module, left), *b = module_definition(module, right);
    if (left == right)
        return true;
    if (a->opcode != b->opcode || a->operand_count != b->operand_count)
        return false;
    switch (a->opcode) {
    case SpvOpSelect:
    case SpvOpSampledImage: return true;
    case SpvOpLoad: return are_alike(module, a->operands[0], b->operands[0]);
    case SpvOpAccessChain:
        return a->operands[0] == b->operands[0] && a->operand_count == 2 &&
               opcode_of(module, pointee_of(module, a->operands[0])) != SpvOpTypeStruct &&
               have_mergeable_types(module, a->operands[1], b->operands[1]);
    default: return false;
    }
}

static bool can_be_fetched_again(const Builder *builder, const Instruction *resource) {
    const Module *module = builder->module;
    switch (resource->opcode) {
    case SpvOpSelect:
    case SpvOpSampledImage:
    case SpvOpAccessChain: return true;
    case SpvOpLoad:
        return type_definition_of(module, resource->operands[0])->operands[0] == SpvStorageClassUniformConstant;
    default: return false;
    }
}

// Constant indices take the type of one that is computed. Returns that type, or 0 if those differ.
static Id unify_types(Module *module, Id *values, uint32_t count) {
    Id type = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (values[i] && (!type || !is_constant(module, values[i])))
            type = module_type_of(module, values[i]);
    }
    for (uint32_t i = 0, index = 0; i < count; i++) {
        if (!values[i] || module_type_of(module, values[i]) == type)
            continue;
        if (!read_index(module, values[i], &index))
            return 0;
        values[i] = make_splat(module, type, index);
    }
    return type;
}

Id non_uniform_copy(Builder *builder, Id index) {
    Instruction copy = form_of(SpvOpCopyObject, module_type_of(builder->module, index), &index, 1);
    copy.flags = VALUE_NON_UNIFORM;
    builder->passes->has_non_uniform = true;
    return build_plain(builder, &copy, copy.flags);
}

static bool is_uniform_choice(const Builder *builder, const Merge *merge) {
    if (merge->condition)
        return is_uniform(builder, merge->condition);
    const Construct *construct = merge->target->construct;
    return construct && construct->instruction.opcode == OP_IF && is_uniform(builder, construct->condition);
}

// The merged index is marked NonUniform here if it may be, since the source had no way to mark it.
static Id merge_indices(Builder *builder, const Merge *merge, Id type, const Id *indices) {
    Id index = merge_plainly(builder, merge, type, indices);
    bool is_chosen = false;
    for (uint32_t edge = 0; edge < merge->count; edge++)
        is_chosen |= indices[edge] && indices[edge] != index;
    if (!is_chosen || is_uniform_choice(builder, merge))
        return index;
    return non_uniform_copy(builder, index);
}

static Id fetch_again(Builder *builder, const Merge *merge, const Instruction *model, const Id *values) {
    Module *module = builder->module;
    Id small[SMALL_COUNT], *operands = scratch_words(builder, small, model->operand_count);
    Id *column = NEW_ARRAY(builder->arena, Id, merge->count);
    for (uint32_t i = 0; i < model->operand_count; i++) {
        for (uint32_t edge = 0; edge < merge->count; edge++)
            column[edge] = values[edge] ? module_definition(module, values[edge])->operands[i] : 0;
        Id type = unify_types(module, column, merge->count);
        if (!type)
            return 0;
        operands[i] = is_resource(module, type)      ? merge_resources(builder, merge, type, column)
                      : model->opcode == SpvOpSelect ? merge_plainly(builder, merge, type, column)
                                                     : merge_indices(builder, merge, type, column);
    }
    Instruction form = form_of(model->opcode, model->type, operands, model->operand_count);
    for (uint32_t edge = 0; edge < merge->count; edge++)
        form.flags |= values[edge] ? module_definition(module, values[edge])->flags & VALUE_NON_UNIFORM : 0;
    builder->has_resource_selects |= model->opcode == SpvOpSelect;
    return model->opcode == SpvOpSelect ? build_plain(builder, &form, 0) : build_instruction(builder, &form);
}

Id choose_resource(Builder *builder, Id condition, Id if_true, Id if_false) {
    Instruction form =
        form_of(SpvOpSelect, module_type_of(builder->module, if_true), OPERANDS(condition, if_true, if_false));
    builder->has_resource_selects = true;
    return build_plain(builder, &form, 0);
}

// Merges the values that are like `model` and the others apart, and chooses between the two.
static Id merge_in_two_groups(Builder *builder, const Merge *merge, Id type, const Id *values, Id model,
                              bool by_likeness) {
    Module *module = builder->module;
    Id *alike = NEW_ARRAY(builder->arena, Id, 3 * merge->count), *others = alike + merge->count,
       *flags = others + merge->count;
    for (uint32_t i = 0; i < merge->count; i++) {
        if (!values[i])
            continue;
        bool is_alike = by_likeness ? are_alike(module, values[i], model) : values[i] == model;
        (is_alike ? alike : others)[i] = values[i];
        flags[i] = make_bool(module, is_alike);
    }
    Id condition = merge_plainly(builder, merge, make_bool_type(module), flags);
    Id if_true = merge_resources(builder, merge, type, alike);
    return choose_resource(builder, condition, if_true, merge_resources(builder, merge, type, others));
}

Id merge_resources(Builder *builder, const Merge *merge, Id type, const Id *values) {
    const Module *module = builder->module;
    Id model = 0;
    bool are_all_alike = true, are_all_equal = true;
    for (uint32_t i = 0; i < merge->count; i++) {
        model = model ? model : values[i];
        are_all_equal &= !values[i] || values[i] == model;
        are_all_alike &= !values[i] || are_alike(module, values[i], model);
    }
    const Instruction *definition = module_definition(module, model);
    if (are_all_equal &&
        (merge->condition || model < merge->target->first_id || !can_be_fetched_again(builder, definition)))
        return merge_plainly(builder, merge, type, values);
    Id value = are_all_alike && can_be_fetched_again(builder, definition)
                   ? fetch_again(builder, merge, definition, values)
                   : 0;
    return value ? value : merge_in_two_groups(builder, merge, type, values, model, !are_all_alike);
}

static Id build_with_operand(Builder *builder, const Instruction *form, uint32_t index, Id operand) {
    Id small[SMALL_COUNT];
    Instruction copy = *form;
    copy.operands =
        memcpy(scratch_words(builder, small, form->operand_count), form->operands, form->operand_count * sizeof(Id));
    copy.operands[index] = operand;
    builder->flags = form->flags;
    return build_instruction(builder, &copy);
}

static Id build_in_branches(Builder *builder, const Instruction *form, uint32_t index, const Instruction *choice) {
    uint32_t slot = add_slot(builder, form->type, 0);
    JumpTarget target = {0};
    open_construct(builder, &target, OP_IF, 2, NULL);
    target.construct->condition = choice->operands[0];
    for (uint32_t arm = 0; arm < 2; arm++) {
        enter_branch(builder, &target, arm);
        set_slot(builder, slot, build_with_operand(builder, form, index, choice->operands[1 + arm]));
        build_jump(builder, &target);
        leave_branch(builder, &target);
    }
    close_if(builder, &target);
    Id result = form->type ? slot_value(builder, slot) : 0;
    builder->slots.count = slot;
    return result;
}

static bool only_hands_on(const Instruction *form) {
    return form->opcode == SpvOpSelect || form->opcode == SpvOpCompositeConstruct ||
           form->opcode == SpvOpCompositeInsert;
}

bool drop_without_resource(Builder *builder, const Instruction *form, Id *result) {
    Module *module = builder->module;
    FOR_EACH_ID_OPERAND(i, module, form) {
        const Instruction *operand = is_place(form->operands[i]) ? NULL : module_definition(module, form->operands[i]);
        if (!operand || (operand->opcode != SpvOpUndef && operand->opcode != SpvOpConstantNull) ||
            !is_resource(module, operand->type) || only_hands_on(form) || (form->opcode == SpvOpStore && i > 0))
            continue;
        if (form->type && is_resource(module, form->type)) {
            *result = make_undefined(module, form->type);
            return true;
        }
        // Engines pass such samplers through branches that they never take, and DXC says nothing.
        if (opcode_of(module, operand->type) != SpvOpTypeSampledImage &&
            builder->passes->warned_line != original_line(module, builder->line))
            diagnose(builder->passes->diagnostics, KILN_SEVERITY_WARNING, module_location(module, builder->line),
                     "a resource is used before it is given a value, so this does nothing [uninitialized-resource]");
        builder->passes->warned_line = original_line(module, builder->line);
        *result = form->type ? make_zero(module, form->type) : 0;
        return true;
    }
    return false;
}

// The image that is sampled whichever way the choices go, or 0. A sampler on its own stands for itself.
static Id fixed_image(const Module *module, Id resource) {
    const Instruction *source = module_definition(module, resource);
    if (source->opcode == SpvOpSampledImage)
        return source->operands[0];
    if (opcode_of(module, source->type) == SpvOpTypeSampler)
        return resource;
    Id image = source->opcode == SpvOpSelect ? fixed_image(module, source->operands[1]) : 0;
    return image && image == fixed_image(module, source->operands[2]) ? image : 0;
}

bool build_for_each_resource(Builder *builder, const Instruction *form, Id *result) {
    const Module *module = builder->module;
    if (only_hands_on(form))
        return false;
    FOR_EACH_ID_OPERAND(i, module, form) {
        const Instruction *choice =
            is_place(form->operands[i]) ? NULL : defined_by(module, form->operands[i], SpvOpSelect);
        if (!choice || !is_resource(module, choice->type) || (form->opcode == SpvOpStore && i > 0))
            continue;
        IrConstant known;
        if (read_constant(module, known_condition(builder, choice->operands[0]), &known)) {
            *result = build_with_operand(builder, form, i, choice->operands[2 - known.bits[0]]);
        } else if (form->type && is_resource(module, form->type)) {
            Id if_true = build_with_operand(builder, form, i, choice->operands[1]);
            *result = choose_resource(builder, choice->operands[0], if_true,
                                      build_with_operand(builder, form, i, choice->operands[2]));
        } else if (builder->passes->options.needs_known_resources && !fixed_image(module, choice->result) &&
                   !may_be_from_heap(module, choice->result)) {
            return false;
        } else if (takes_derivatives(form) && !is_uniform(builder, choice->operands[0])) {
            // In a branch, the quad's other invocations might not take part.
            Id if_true = build_with_operand(builder, form, i, choice->operands[1]);
            *result = build_select(builder, choice->operands[0], if_true,
                                   build_with_operand(builder, form, i, choice->operands[2]));
        } else {
            *result = build_in_branches(builder, form, i, choice);
        }
        return true;
    }
    return false;
}
