// Checks a call of an intrinsic whose row is chosen, and makes its expression.
#include "hlsl/check/intrinsic_calls.h"
#include "hlsl/check/recovery.h"

#include "hlsl/check/calls.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/type_names.h"
#include "hlsl/check/warnings.h"
#include "ir/direct3d/resources.h"

static void check_raw_data(Parser *parser, const Call *call, Type *type) {
    if (call->template_arguments.count > 1 ||
        (call->template_arguments.count && call->template_arguments.items[0].is_number))
        fail_at(parser, call->location, "'%s' takes one type as its template argument [raw-data-type]",
                call->name->text);
    if (call->template_arguments.count && call->object && !version_at_least(parser->program, 2018))
        fail_at(parser, call->location, "'%s' takes a type only from HLSL 2018 on [raw-data-version]",
                call->name->text);
    require_complete(parser, type, call->location);
    if (type->has_objects || type->kind == TYPE_STRING)
        fail_at(parser, call->location, "'%s' cannot be kept in a buffer [raw-data-type]", name_of(parser, type));
}

// The result of arithmetic keeps the order of its first matrix.
static uint32_t declared_modifiers(const Expr *value) {
    switch (value->kind) {
    case EXPR_VARIABLE: return value->variable->declared.modifiers;
    case EXPR_MEMBER: return value->field->declared.modifiers;
    case EXPR_INDEX:
    case EXPR_UNARY: return declared_modifiers(value->operands[0]);
    case EXPR_BINARY:
        return declared_modifiers(
            value->operands[value->operands[0]->kind == EXPR_CONSTANT || value->operands[0]->kind == EXPR_CONVERT]);
    default: return 0;
    }
}

static bool is_stored_by_rows(const Parser *parser, const Call *call) {
    uint32_t modifiers = call->template_arguments.count ? call->template_arguments.items[0].modifiers
                                                        : declared_modifiers(ARRAY_LAST(call->arguments));
    return with_matrix_order(parser, modifiers) & MODIFIER_ROW_MAJOR;
}

static void check_texel_type(const Parser *parser, const Intrinsic *row, const Call *call) {
    const Type *texel = call->object->type->element;
    bool is_integer = scalar_is_integer(texel->scalar);
    if (row->lowering == LOWER_GATHER) {
        if (row->code == GATHER_RAW && (!is_integer || scalar_info[texel->scalar].is_signed || texel->leaf_count > 1))
            fail_at(parser, call->location, "'%s' needs a texture of single unsigned integers [texel-type]", row->name);
        return;
    }
    // DXC has no such rule for the comparisons that came with shader model 6.8.
    if (row->detail & SAMPLE_COMPARE && row->detail & (SAMPLE_BIAS | SAMPLE_GRADIENT))
        return;
    if (is_integer && !(row->detail & SAMPLE_COMPARE)) {
        if (!model_at_least(parser->program, SHADER_MODEL_6(7)))
            fail_at(parser, call->location, "'%s' needs shader model 6.7 for a texture of integers [texel-type]",
                    row->name);
    } else if (!scalar_set_has(SCALARS_FLOAT, texel->scalar)) {
        fail_at(parser, call->location, "'%s' cannot read a texture of '%s' [texel-type]", row->name,
                name_of(parser, texel));
    }
}

static void check_feedback_texture(const Parser *parser, const Intrinsic *row, const Call *call) {
    const char *name = call->object->type->object->flags & OBJECT_ARRAYED ? "Texture2DArray" : "Texture2D";
    const Expr *texture = call->arguments.items[0];
    if (texture->type->object != object_named(name))
        fail_at(parser, texture->location,
                "the first argument of '%s' must be a texture of the type %s [feedback-texture]", row->name, name);
}

static bool is_declared_flat(const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable->declared.modifiers & MODIFIER_NO_INTERPOLATION;
    if (expr->kind == EXPR_MEMBER && expr->field->declared.modifiers & MODIFIER_NO_INTERPOLATION)
        return true;
    return (expr->kind == EXPR_MEMBER || expr->kind == EXPR_SWIZZLE || expr->kind == EXPR_INDEX ||
            expr->kind == EXPR_CONVERT) &&
           is_declared_flat(expr->operands[0]);
}

static void check_flags(const Parser *parser, const Expr *flags, uint32_t known) {
    if (flags->kind == EXPR_CONSTANT && scalar_is_integer(flags->type->scalar) &&
        (uint32_t)flags->values[0].bits & ~known)
        fail_at(parser, flags->location, "this argument of Barrier has flags outside 0x%x [barrier-flags]", known);
}

static void check_barrier_flags(const Parser *parser, const Call *call) {
    uint32_t reorder = model_at_least(parser->program, SHADER_MODEL_6(9)) ? BARRIER_REORDER_SCOPE : 0;
    check_flags(parser, call->arguments.items[0], BARRIER_ALL_MEMORY);
    check_flags(parser, call->arguments.items[1],
                BARRIER_GROUP_SYNC | BARRIER_GROUP_SCOPE | BARRIER_DEVICE_SCOPE | reorder);
}

static void check_payload(const Parser *parser, const Intrinsic *row, const Expr *payload) {
    if (row->lowering != LOWER_DISPATCH_MESH && strstr(row->signature, "&P"))
        require_assignable(parser, payload, payload->location);
    if (payload->type->has_objects)
        fail_at(parser, payload->location, "'%s' cannot hand a resource to another shader [payload-resource]",
                row->name);
    if (payload->type->has_long_vectors)
        refuse_as_dxc(parser, payload->location,
                      "'%s' cannot pass a vector of more than four components between shaders [long-vector]",
                      row->name);
}

static void check_attribute(const Parser *parser, const Intrinsic *row, const Expr *input) {
    if (!row->code && !parser->target->indexes_inputs && !is_declared_flat(input))
        fail_at(parser, input->location,
                "for Vulkan, what '%s' reads must be declared nointerpolation [vertex-attribute]", row->name);
}

static void check_pointer_cast(const Parser *parser, const Call *call, const Type *result) {
    if (result->length > call->arguments.items[0]->type->length)
        fail_at(parser, call->location, "'%s' cannot raise the alignment of a pointer [pointer-cast-alignment]",
                call->name->text);
}

static void check_destination(const Parser *parser, const Expr *destination) {
    require_assignable(parser, destination, destination->location);
    note_changed_atomically(destination);
}

// False for an intrinsic that takes no template arguments.
static bool check_template_arguments(Parser *parser, const IntrinsicMatch *match, const Call *call) {
    IntrinsicParameter *parameters = match->call->parameters;
    const Intrinsic *row = match->call->row;
    if (row->signature && !strchr(row->signature, 'X'))
        return false;
    switch (row->lowering) {
    case LOWER_POINTER_CAST: check_pointer_cast(parser, call, match->result); return true;
    case LOWER_LOAD_BYTES:
    case LOWER_LOAD_ADDRESS: check_raw_data(parser, call, match->result); return true;
    case LOWER_STORE_ADDRESS: check_raw_data(parser, call, parameters[1].type); return true;
    case LOWER_STORE_BYTES:
        check_raw_data(parser, call, parameters[2].type);
        parameters[2].is_row_major = is_stored_by_rows(parser, call);
        return true;
    default: return false;
    }
}

static void check_special_rules(Parser *parser, const IntrinsicMatch *match, const Call *call) {
    const Intrinsic *row = match->call->row;
    if (!check_template_arguments(parser, match, call) && call->template_arguments.count)
        fail_at(parser, call->location, "'%s' takes no template arguments [intrinsic-template-arguments]", row->name);
    if (call->arguments.count && match->call->parameters[call->arguments.count - !call->object].word == 'P')
        check_payload(parser, row, ARRAY_LAST(call->arguments));
    switch (row->lowering) {
    case LOWER_SAMPLE:
    case LOWER_GATHER: check_texel_type(parser, row, call); break;
    case LOWER_FEEDBACK: check_feedback_texture(parser, row, call); break;
    case LOWER_INTERPOLATE: check_attribute(parser, row, call->arguments.items[0]); break;
    case LOWER_FLAGGED_BARRIER: check_barrier_flags(parser, call); break;
    case LOWER_COUNTER: parser->program->uses_counters = true; break;
    case LOWER_ATOMIC:
        if (!call->object)
            check_destination(parser, call->arguments.items[0]);
        break;
    case LOWER_DIRECT3D_RAY:
        if (row->code == DX_HIT_OBJECT_SET_SHADER_TABLE_INDEX)
            require_assignable(parser, call->object, call->location);
        break;
    default: break;
    }
}

Expr *call_intrinsic(Parser *parser, IntrinsicMatch match, const Call *call) {
    enum { FEW_OPERANDS = 12 };
    check_special_rules(parser, &match, call);
    uint32_t first = call->object != NULL, count = first + call->arguments.count;
    Expr *few[FEW_OPERANDS] = {call->object},
         **operands = count <= FEW_OPERANDS ? few : NEW_ARRAY(parser->arena, Expr *, count);
    bool is_pure = intrinsic_is_pure(match.call->row);
    for (uint32_t i = first; i < count; i++) {
        const IntrinsicParameter *parameter = &match.call->parameters[i];
        Expr *argument = call->arguments.items[i - first];
        warn_of_initial_value(parser, argument, NULL);
        if (parameter->is_output)
            require_assignable(parser, argument, argument->location);
        else if (parameter->is_reference)
            note_written(argument);
        else
            argument = convert_operand(parser, argument, parameter->type);
        argument->is_float_literal = false; // select() is not taken for '?:'
        operands[i] = argument;
        is_pure &= !parameter->is_output;
    }
    // select() between literals becomes an EXPR_SELECT, so that it takes its type from its context as a literal does.
    if (match.call->row->lowering == LOWER_SELECT && scalar_is_literal(match.call->scalar))
        return fold(parser, expr_create(parser, EXPR_SELECT, match.result, call->location, operands, count));
    Expr *expr = expr_create(parser, EXPR_INTRINSIC, match.result, call->location, operands, count);
    expr->intrinsic = match.call;
    if (is_pure)
        return fold(parser, expr);
    expr->cost = COST_UNSAFE;
    expr->has_effects = true;
    return expr;
}

Expr *check_method_call(Parser *parser, Call call) {
    const Type *type = call.object->type;
    const Intrinsic *row = find_method(type, call.name);
    if (!row)
        fail_no_member(parser, type, call.name, call.location);
    IntrinsicMatch match = match_intrinsic(parser, row, &call);
    if (!match.call) {
        error_at(parser, call.location, "no '%s' of '%s' takes (%s) [method-arguments]", row->name,
                 name_of(parser, type), describe_arguments(parser, call.arguments));
        note_intrinsic_candidates(parser, row, &call);
        abandon(parser);
    }
    return call_intrinsic(parser, match, &call);
}
