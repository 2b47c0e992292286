// Evaluates straight code and calls.
#include "ir/passes/builder.h"

void fail_for_size(Builder *builder) {
    fail(builder->passes, KILN_SEVERITY_ERROR, builder->line,
         "this is past the limit of %d instructions, with calls inlined and loops unrolled [instruction-limit]",
         MOST_WORK);
}

static void keep_precise(Builder *builder, Id value) {
    ARRAY_PUSH(builder->arena, builder->round->precise_values, value);
}

static bool is_precise_pointer(const Builder *builder, Id pointer) {
    if (is_place(pointer))
        return place_of(builder, pointer)->is_precise;
    return module_definition(builder->module, root_of_pointer(builder->module, pointer))->flags & VALUE_PRECISE;
}

static void build_store_instruction(Builder *builder, Instruction *form) {
    if (builder->passes->has_precise && (form->flags & VALUE_PRECISE || is_precise_pointer(builder, form->operands[0])))
        keep_precise(builder, form->operands[1]);
    form->flags = 0;
    if (is_place(form->operands[0]))
        build_store(builder, form->operands[0], form->operands[1]);
    else
        build_memory_store(builder, form);
}

// An offset is a ConstOffset exactly if it is a constant. Either stands in the same place among the operands.
static void classify_offset(const Module *module, Instruction *form, uint32_t mask_index) {
    const uint32_t either = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask;
    uint32_t *mask = &form->operands[mask_index];
    if (!(*mask & either))
        return;
    uint32_t before = (uint32_t)__builtin_popcount(*mask & (SpvImageOperandsConstOffsetMask - 1)) +
                      !!(*mask & SpvImageOperandsGradMask);
    SpvOp opcode = opcode_of(module, mask[1 + before]);
    bool is_fixed = opcode >= SpvOpConstantTrue && opcode <= SpvOpSpecConstantOp;
    *mask = (*mask & ~either) | (is_fixed ? SpvImageOperandsConstOffsetMask : SpvImageOperandsOffsetMask);
}

// An instruction that takes the address of a variable in slots gets a copy in memory, which is read back afterwards.
static Id build_with_copies(Builder *builder, Instruction *form, uint32_t index) {
    Id place = form->operands[index], type = place_of(builder, place)->type;
    uint32_t slot = add_slot(builder, type, 0);
    Id copy = form->operands[index] = builder->slots.items[slot].variable =
        create_local_variable(builder, type, slot, NULL);
    build_store(builder, copy, build_load(builder, place));
    Id result = build_instruction(builder, form);
    forget_slot(builder, slot);
    build_store(builder, place, build_load(builder, copy));
    builder->slots.count = slot;
    return result;
}

static Id build_effect(Builder *builder, const Instruction *form) {
    FOR_EACH_ID_OPERAND(i, builder->module, form) {
        const LocalVariable *local = local_variable_of(builder, form->operands[i]);
        if (local)
            forget_slot(builder, local->slot);
    }
    forget_slot(builder, SHARED_MEMORY_SLOT);
    return append_instruction(builder, form)->result;
}

static Id build_operation(Builder *builder, Instruction *form) {
    FOR_EACH_ID_OPERAND(i, builder->module, form) {
        if (is_place(form->operands[i]))
            return build_with_copies(builder, form, i);
    }
    uint32_t traits = traits_of(builder->passes, form), mask_index = image_mask_index(form);
    if (mask_index)
        classify_offset(builder->module, form, mask_index);
    if (traits & TRAIT_PURE)
        return build(builder, form->opcode, form->type, form->operands, form->operand_count);
    return traits ? append_instruction(builder, form)->result : build_effect(builder, form);
}

// Pointer types may be declared twice, or with a stride, and a chain that is built anew has the plain one.
static bool has_distinct_type(const Builder *builder, const Instruction *chain) {
    const Instruction *type = module_definition(builder->module, chain->type);
    return builder->passes->options.is_external && type->operands[0] != SpvStorageClassFunction &&
           type->operands[0] != SpvStorageClassPrivate &&
           module_intern(builder->module, SpvOpTypePointer, 0, type->operands, 2) != chain->type;
}

static Id build_by_opcode(Builder *builder, Instruction *form) {
    const uint32_t *operands = form->operands;
    switch (form->opcode) {
    case SpvOpUndef: return make_undefined(builder->module, form->type);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return has_distinct_type(builder, form)
                   ? build_plain(builder, form, 0)
                   : build_chain(builder, operands[0], operands + 1, form->operand_count - 1u);
    case SpvOpLoad: return is_place(operands[0]) ? build_load(builder, operands[0]) : build_memory_load(builder, form);
    case SpvOpStore: build_store_instruction(builder, form); return 0;
    case SpvOpCopyObject:
        if (is_place(operands[0]))
            return operands[0];
        if (holds_resources(builder->passes, form->type)) {
            qualify_resources(builder, operands[0], form->flags);
            return operands[0];
        }
        if (form->flags & VALUE_PRECISE)
            keep_precise(builder, operands[0]);
        return build_operation(builder, form);
    default: return build_operation(builder, form);
    }
}

Id build_instruction(Builder *builder, Instruction *form) {
    Id result = 0;
    if (builder->has_resource_selects && builder->round->number && build_for_each_resource(builder, form, &result))
        return result;
    if (builder->passes->drops_undefined_resources && builder->round->number &&
        drop_without_resource(builder, form, &result))
        return result;
    result = build_by_opcode(builder, form);
    if (form->flags & VALUE_NON_UNIFORM && form->type && !is_place(result) &&
        is_resource(builder->module, form->type) && (is_access_chain(form) || builder->passes->options.is_external))
        qualify_resources(builder, result, VALUE_NON_UNIFORM);
    return result;
}

static void evaluate_instruction(Builder *builder, const Instruction *source) {
    Id small[SMALL_COUNT];
    Instruction form = *source;
    form.operands = scratch_words(builder, small, source->operand_count);
    const OpcodeInfo *info = opcode_info(source->opcode);
    for (uint32_t i = 0; i < source->operand_count; i++) {
        Id operand = source->operands[i];
        form.operands[i] = is_id_operand(builder->module, info, source, i) ? value_of(builder, operand) : operand;
    }
    builder->flags = source->flags;
    builder->passes->has_non_uniform |= (source->flags & VALUE_NON_UNIFORM) != 0;
    // Its rounding mode keeps a conversion from being folded, or taken for an equal one.
    bool is_opaque = source->opcode == SpvOpFConvert && module_id(builder->module, source->result)->decorations;
    Id value = is_opaque ? append_instruction(builder, &form)->result : build_instruction(builder, &form);
    if (!source->result)
        return;
    note_of(builder->passes, source->result)->value = value;
    // Inline SPIR-V may decorate what it computes.
    Decoration *decorations = module_id(builder->module, source->result)->decorations;
    if (decorations && value >= builder->first_id && value == builder->module->ids.count - 1)
        module_id(builder->module, value)->decorations = decorations;
}

// The result goes to builder->result.
static bool evaluate_body(Builder *builder, const Body *body, Id result_type) {
    uint32_t slot_count = builder->slots.count, place_count = builder->places.count;
    Id outer_place = builder->result_place;
    const Instruction *last = body->code.last;
    bool returns_once = body->exit->edge_count == 1 && jumps_to(last, body->exit) && last->previous &&
                        last->previous->opcode == SpvOpReturnValue;
    bool needs_place = !returns_once && opcode_of(builder->module, result_type) != SpvOpTypeVoid;
    Id place = builder->result_place = needs_place ? declare_place(builder, result_type, SPLIT_INTO_VALUES, NULL) : 0;
    FOR_EACH_INSTRUCTION(variable, body->variables)
        declare_variable(builder, variable);
    bool returns = evaluate_scope(builder, body->code, body->exit);
    if (returns && place)
        builder->result = build_load(builder, place);
    builder->result_place = outer_place;
    builder->slots.count = slot_count;
    builder->places.count = place_count;
    return returns;
}

static bool evaluate_call(Builder *builder, const Instruction *call, const Body *body) {
    uint32_t operand = 1;
    FOR_EACH_INSTRUCTION(parameter, module_id(builder->module, call->operands[0])->function->parameters) {
        Id argument = note_of(builder->passes, parameter->result)->value = value_of(builder, call->operands[operand++]);
        if (parameter->flags & VALUE_PRECISE && !is_place(argument))
            keep_precise(builder, argument);
    }
    uint32_t outer_call = builder->call_line;
    builder->call_line = builder->line;
    bool returns = evaluate_body(builder, body, call->type);
    builder->call_line = outer_call;
    note_of(builder->passes, call->result)->value = builder->result;
    return returns;
}

static void evaluate_return(Builder *builder, const Instruction *source) {
    builder->result = value_of(builder, source->operands[0]);
    if (builder->result_place)
        build_store(builder, builder->result_place, builder->result);
}

static bool evaluate_nested(Builder *builder, const Instruction *source) {
    if (work_done(builder) > MOST_WORK)
        fail_for_size(builder);
    if (builder->nesting > MOST_NESTING)
        fail(builder->passes, KILN_SEVERITY_ERROR, source->line,
             "this is past the limit of %d branches, loops and calls within each other [nesting-limit]", MOST_NESTING);
    if (builder->passes->failed)
        return false;
    builder->flags = 0;
    switch (source->opcode) {
    case OP_IF: return evaluate_if(builder, as_construct(source));
    case OP_SWITCH: return evaluate_switch(builder, as_construct(source));
    case OP_LOOP: return evaluate_loop(builder, as_construct(source));
    case OP_SCOPE: return evaluate_scope(builder, as_construct(source)->arms[0].code, as_construct(source)->exit);
    default: return evaluate_call(builder, source, note_of(builder->passes, source->operands[0])->body);
    }
}

bool evaluate_code(Builder *builder, InstructionList code) {
    if (builder->passes->failed)
        return false;
    for (const Instruction *source = code.first; source; source = source->next) {
        builder->steps++;
        if (builder->module->scopes)
            follow_source(builder, source);
        else if (source->line)
            builder->line = source->line;
        if (source->opcode == OP_JUMP)
            return evaluate_jump(builder, as_jump(source));
        if (is_construct(source) ||
            (source->opcode == SpvOpFunctionCall && note_of(builder->passes, source->operands[0])->body)) {
            builder->nesting++;
            bool goes_on = evaluate_nested(builder, source);
            builder->nesting--;
            if (!goes_on || builder->passes->failed)
                return false;
        } else if (source->opcode == SpvOpReturnValue) {
            evaluate_return(builder, source);
        } else if (builder->after_discard && is_discard(source)) {
            append_instruction(builder, &(Instruction){.opcode = SpvOpDemoteToHelperInvocation});
            return build_jump(builder, builder->after_discard);
        } else {
            evaluate_instruction(builder, source);
        }
    }
    return false;
}

static void declare_private_variables(Builder *builder) {
    Passes *passes = builder->passes;
    FOR_EACH(const Id, id, passes->private_variables) {
        note_of(passes, *id)->value = 0;
        if (builder->round->number == 0 &&
            (builder->optimize || holds_resources(passes, pointee_of(builder->module, *id))))
            declare_variable(builder, module_definition(builder->module, *id));
    }
}

// In DXIL a discard is followed by a return, which leaves one construct at a time like any other.
static bool evaluate_root(Builder *builder, const Body *body, Id result_type) {
    const Passes *passes = builder->passes;
    if (!passes->options.for_dxil || !passes->has_discards || builder->round->number ||
        opcode_of(builder->module, result_type) != SpvOpTypeVoid)
        return evaluate_body(builder, body, result_type);
    Join source_end = {.edge_count = 1};
    JumpTarget end = {0};
    add_phi_slots(builder, &end, &source_end);
    open_construct(builder, &end, OP_SCOPE, 1, NULL);
    enter_branch(builder, &end, 0);
    builder->after_discard = &end;
    if (evaluate_body(builder, body, result_type))
        build_jump(builder, &end);
    builder->after_discard = NULL;
    leave_arm(builder, &end);
    return close_breakable(builder, &end, &source_end);
}

Body *evaluate_function(Passes *passes, Round *round, const Function *function, const Body *source) {
    Module *module = passes->module;
    Body *body = NEW(passes->arena, Body);
    body->exit = join_create(passes->arena, NULL);
    Builder builder = {.passes = passes,
                       .module = module,
                       .arena = passes->arena,
                       .round = round,
                       .body = body,
                       .optimize = round->effort != EFFORT_PLAIN,
                       .code = &body->code,
                       .line = function->header->line,
                       .first_id = module->ids.count};
    builder.no = make_bool(module, false);
    forget_slot(&builder, add_slot(&builder, 0, 0));
    declare_private_variables(&builder);
    FOR_EACH_INSTRUCTION(parameter, function->parameters)
        note_of(passes, parameter->result)->value = 0;
    if (evaluate_root(&builder, source, function->header->type)) {
        Instruction form = form_of(SpvOpReturnValue, 0, &builder.result, 1);
        if (opcode_of(module, function->header->type) != SpvOpTypeVoid)
            append_instruction(&builder, &form);
        append_jump(passes->arena, &body->code, body->exit, builder.line);
    }
    return passes->failed ? NULL : body;
}
