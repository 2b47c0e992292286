// Checks a call of an intrinsic whose row is chosen, and makes its expression.
#include "hlsl/check/parser.h"
#include "hlsl/intrinsics.h"

static void check_raw_data(Parser *parser, const Call *call, Type *type) {
    if (call->template_arguments.count > 1 ||
        (call->template_arguments.count && call->template_arguments.items[0].is_number))
        fail_at(parser, call->location, "'%s' takes one type as its template argument", call->name->text);
    require_complete(parser, type, call->location);
    if (type->has_objects || type->kind == TYPE_STRING)
        fail_at(parser, call->location, "'%s' cannot be kept in a buffer", name_of(parser, type));
}

static bool is_stored_by_rows(const Parser *parser, const Call *call) {
    const Expr *value = ARRAY_LAST(call->arguments);
    uint32_t modifiers = call->template_arguments.count ? call->template_arguments.items[0].modifiers
                         : value->kind == EXPR_VARIABLE ? value->variable->declared.modifiers
                         : value->kind == EXPR_MEMBER   ? value->field->declared.modifiers
                                                        : 0;
    return with_matrix_order(parser, modifiers) & MODIFIER_ROW_MAJOR;
}

static void check_special_rules(Parser *parser, const IntrinsicMatch *match, const Call *call) {
    const Intrinsic *row = match->call->row;
    if (row->lowering == LOWER_ATOMIC && !call->object) {
        require_assignable(parser, call->arguments.items[0], call->arguments.items[0]->location);
        note_changed_atomically(call->arguments.items[0]);
    }
    if (row->lowering == LOWER_TRACE_RAY || row->lowering == LOWER_CALL_SHADER)
        require_assignable(parser, ARRAY_LAST(call->arguments), ARRAY_LAST(call->arguments)->location);
    if (row->lowering == LOWER_FEEDBACK && !type_is_object(call->arguments.items[0]->type, OBJECT_IMAGE))
        fail_at(parser, call->arguments.items[0]->location, "the first argument of '%s' must be a texture", row->name);
    if (row->lowering == LOWER_DISPATCH_MESH && root_variable(ARRAY_LAST(call->arguments)))
        root_variable(ARRAY_LAST(call->arguments))->is_task_payload = true;
    if (row->lowering == LOWER_STORE_BYTES)
        match->call->parameters[2].is_row_major = is_stored_by_rows(parser, call);
    parser->program->uses_counters |= row->lowering == LOWER_COUNTER;
    if (row->lowering == LOWER_LOAD_BYTES || row->lowering == LOWER_LOAD_ADDRESS)
        check_raw_data(parser, call, match->result);
    else if (row->lowering == LOWER_STORE_BYTES || row->lowering == LOWER_STORE_ADDRESS)
        check_raw_data(parser, call, match->call->parameters[1 + (call->object != NULL)].type);
    else if (call->template_arguments.count && row->lowering != LOWER_POINTER_CAST)
        fail_at(parser, call->location, "'%s' takes no template arguments", row->name);
}

Expr *call_intrinsic(Parser *parser, IntrinsicMatch match, const Call *call) {
    enum { FEW_OPERANDS = 12 };
    check_special_rules(parser, &match, call);
    uint32_t first = call->object != NULL, count = first + call->arguments.count;
    Expr *few[FEW_OPERANDS] = {call->object},
         **operands = count <= FEW_OPERANDS ? few : NEW_ARRAY(parser->arena, Expr *, count);
    bool is_pure = match.call->row->lowering <= LOWER_DETERMINANT && match.call->row->lowering != LOWER_DERIVATIVE;
    for (uint32_t i = first; i < count; i++) {
        const IntrinsicParameter *parameter = &match.call->parameters[i];
        Expr *argument = call->arguments.items[i - first];
        if (parameter->is_output)
            require_assignable(parser, argument, argument->location);
        else if (parameter->is_reference)
            note_written(argument);
        else
            argument = convert_operand(parser, argument, parameter->type);
        operands[i] = argument;
        is_pure &= !parameter->is_output;
    }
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
        fail_at(parser, call.location, "'%s' has no method '%s'", name_of(parser, type), call.name->text);
    IntrinsicMatch match = match_intrinsic(parser, row, &call);
    if (!match.call)
        fail_at(parser, call.location, "no '%s' of '%s' takes (%s)", row->name, name_of(parser, type),
                describe_arguments(parser, call.arguments));
    return call_intrinsic(parser, match, &call);
}
