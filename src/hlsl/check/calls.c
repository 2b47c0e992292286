// Calls of the program's own functions, and the choice among overloads.
#include "hlsl/check/calls.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/mentions.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/type_names.h"
#include "hlsl/check/warnings.h"
#include "hlsl/intrinsics.h"

Call parse_call(Parser *parser, Symbol *name, Location location, bool takes_them) {
    Call call = {.name = name, .location = location};
    if (takes_them)
        call.template_arguments = parse_template_arguments(parser);
    expect(parser, TOKEN_OPEN_PAREN);
    call.arguments = parse_arguments(parser);
    return call;
}

const char *describe_arguments(const Parser *parser, Exprs arguments) {
    Buffer text = {.arena = parser->arena};
    FOR_EACH(Expr *, argument, arguments)
        buffer_format(&text, "%s%s", text.size ? ", " : "", name_of(parser, (*argument)->type));
    return buffer_text(&text);
}

uint64_t argument_cost(Parser *parser, const Expr *argument, Type *parameter, bool is_input, bool is_output) {
    bool is_base = is_output && type_derives_from(argument->type, parameter);
    uint64_t in = is_input || is_base ? conversion_cost(parser, argument->type, parameter) : 0;
    uint64_t out = is_output && !is_base ? conversion_cost(parser, parameter, argument->type) : 0;
    return in == NO_CONVERSION || out == NO_CONVERSION ? NO_CONVERSION : in + out;
}

// 1 if a member function's constness does not match its object's, so that the overload that matches is preferred.
static uint32_t object_cost(const FunctionDecl *function, const Call *call) {
    return function->self && call->object &&
           call->object->is_assignable == !!(function->self->declared.modifiers & MODIFIER_CONST);
}

static bool may_be_shared(const Expr *argument, const Declared *parameter) {
    const Variable *root = root_variable(argument);
    return root && root->declared.modifiers & MODIFIER_GROUPSHARED && argument->type == parameter->type &&
           argument->kind != EXPR_SWIZZLE;
}

// A function with this in its cost cannot be called. It stays a candidate only so that the call gets a specific error.
#define UNUSABLE (UINT64_C(1) << 63)
// DXC never changes the length of a subscript's vector, so any other conversion is better.
#define RESIZED_SUBSCRIPT (UINT64_C(1) << 62)

static uint64_t call_cost(Parser *parser, const FunctionDecl *function, const Call *call) {
    uint32_t count = call->arguments.count;
    if (count > function->parameters.count ||
        (count < function->parameters.count && !has_default(function->parameters.items[count])))
        return NO_CONVERSION;
    uint64_t total = 0, penalty = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Declared *parameter = &function->parameters.items[i]->declared;
        if (parameter->modifiers & MODIFIER_GROUPSHARED && !may_be_shared(call->arguments.items[i], parameter))
            penalty = UNUSABLE;
        uint64_t cost = argument_cost(parser, call->arguments.items[i], parameter->type,
                                      parameter->modifiers & MODIFIER_IN, parameter->modifiers & MODIFIER_OUT);
        if (cost == NO_CONVERSION)
            return cost;
        total += cost;
        if (call->is_subscript && parameter->type->leaf_count != call->arguments.items[i]->type->leaf_count)
            total |= RESIZED_SUBSCRIPT;
        if (parameter->modifiers & MODIFIER_OUT && !call->arguments.items[i]->is_assignable)
            penalty = UNUSABLE;
    }
    return total | penalty;
}

typedef struct OverloadChoice {
    FunctionDecl *function, *rival;
    uint64_t cost;
    const Token *horizon; // what is declared after this is no candidate; NULL if all are
} OverloadChoice;

// Among candidates of equal cost, higher is better. Zero for both means that the call is ambiguous.
static int64_t preference(const FunctionDecl *function, const FunctionDecl *other, const Call *call) {
    if (object_cost(function, call) != object_cost(other, call))
        return object_cost(function, call) ? -1 : 1;
    if (function->self && other->self && function->self->declared.type != other->self->declared.type &&
        same_parameters(function, other))
        return type_derives_from(function->self->declared.type, other->self->declared.type) ? 1
                                                                                            : -1; // one hides the other
    if (!function->specificity != !other->specificity)
        return function->specificity ? -1 : 1;
    if (function->specificity == other->specificity && function->specificity && same_parameters(function, other))
        return function->is_defined - other->is_defined;
    return (int64_t)function->specificity - other->specificity;
}

static void consider(Parser *parser, OverloadChoice *choice, FunctionDecl *function, const Call *call) {
    uint64_t cost = function && function != choice->function && function != choice->rival
                        ? call_cost(parser, function, call)
                        : NO_CONVERSION;
    if (cost == NO_CONVERSION || cost > choice->cost)
        return;
    int64_t order = cost < choice->cost ? 1 : preference(function, choice->function, call);
    if (order > 0)
        *choice = (OverloadChoice){function, NULL, cost, choice->horizon};
    else if (order == 0)
        choice->rival = function;
}

static bool is_in_view(const OverloadChoice *choice, const Binding *binding, const Token *position) {
    if (binding->scope->kind == SCOPE_STRUCT)
        return true;
    return (!choice->horizon || position <= choice->horizon) && (!binding->horizon || position <= binding->horizon);
}

// Whether an argument may fit a parameter of another aggregate type at no cost.
static bool has_flexible_argument(const Parser *parser, const Call *call) {
    FOR_EACH(Expr *const, argument, call->arguments) {
        const Type *type = (*argument)->type;
        if (type->kind == TYPE_ARRAY || (type->kind == TYPE_STRUCT && !version_at_least(parser->program, 2021)))
            return true;
    }
    return false;
}

// An overload with exactly the arguments' types usually cannot be beaten or tied, so the others are then skipped.
static void consider_overloads(Parser *parser, OverloadChoice *choice, const Binding *binding, const Call *call) {
    bool may_tie = binding->has_defaults || has_flexible_argument(parser, call);
    FunctionDecl *exact = may_tie ? NULL : functions_taking(parser, binding, call->arguments);
    if (exact && !exact->next_in_bucket && is_in_view(choice, binding, exact->position) &&
        call_cost(parser, exact, call) == 0) {
        consider(parser, choice, exact, call);
        return;
    }
    Overloads likely = {0};
    if (narrow_overloads(parser, binding, call->arguments, &likely)) {
        FOR_EACH(FunctionDecl *, function, likely)
            if (is_in_view(choice, binding, (*function)->position))
                consider(parser, choice, *function, call);
        return;
    }
    for (FunctionDecl *function = binding->functions; function; function = function->next_overload) {
        if (is_in_view(choice, binding, function->position))
            consider(parser, choice, function, call);
    }
}

FunctionDecl *instantiate_for_call(Parser *parser, Template *template, const Call *call) {
    Type **types = NEW_ARRAY(parser->arena, Type *, call->arguments.count);
    for (uint32_t i = 0; i < call->arguments.count; i++)
        types[i] = call->arguments.items[i]->type;
    return instantiate_function(parser, template, call->template_arguments, types, call->arguments.count);
}

static void consider_templates(Parser *parser, OverloadChoice *choice, const Binding *binding, const Call *call) {
    for (Template *template = binding->function_templates; template; template = template->next) {
        if (template->is_replacement || is_in_view(choice, binding, template->start))
            consider(parser, choice, instantiate_for_call(parser, template, call), call);
    }
}

static void consider_all(Parser *parser, OverloadChoice *choice, const Binding *binding, const Call *call) {
    for (; binding && binding->kind == BINDING_FUNCTIONS; binding = binding->next_set) {
        if (!call->template_arguments.count)
            consider_overloads(parser, choice, binding, call);
        if (binding->function_templates)
            consider_templates(parser, choice, binding, call);
    }
}

// `row` may be NULL.
static _Noreturn void fail_call(Parser *parser, const OverloadChoice *choice, const Binding *binding,
                                const struct Intrinsic *row, const Call *call) {
    abandon_if_lost(parser, call->name, NULL);
    FOR_EACH(Expr *const, argument, call->arguments)
        abandon_if_base_lost(parser, (*argument)->type);
    error_at(parser, call->location,
             choice->function ? "the call of '%s' with (%s) is ambiguous [ambiguous-call]"
                              : "no '%s' takes (%s) [no-matching-function]",
             call->name->text, describe_arguments(parser, call->arguments));
    if (choice->function) {
        note_candidate(parser, choice->function, "");
        note_candidate(parser, choice->rival, "");
    } else {
        note_candidates(parser, binding, call);
        note_intrinsic_candidates(parser, row, call);
    }
    abandon(parser);
}

static Expr *pass_object(Parser *parser, const FunctionDecl *function, const Call *call) {
    Expr *object = call->object ? call->object : expr_this(parser, call->location);
    // The object needs no memory if the function's body has been checked and does not write to it.
    if (object->is_assignable && (!function->body || function->self->is_written))
        note_written(object);
    return access_base(parser, object, function->self->declared.type);
}

static Expr *pass_argument(Parser *parser, const Variable *parameter, Expr *argument) {
    const Declared *declared = &parameter->declared;
    const Variable *root = root_variable(argument);
    if (root && root->kind == VARIABLE_RESOURCE && argument->type == declared->type &&
        declared->modifiers & MODIFIER_IN)
        return argument; // DXC lets a global resource be an inout argument, and nothing is copied back
    if (declared->modifiers & MODIFIER_GROUPSHARED) {
        if (!may_be_shared(argument, declared))
            fail_at(parser, argument->location, "this argument must be a groupshared '%s' [groupshared-argument]",
                    name_of(parser, declared->type));
        return argument;
    }
    if (declared->modifiers & MODIFIER_OUT) {
        require_assignable(parser, argument, argument->location);
        if (type_is_numeric(argument->type) && argument->type->leaf_count > 1 &&
            argument->type->leaf_count != declared->type->leaf_count)
            refuse_as_dxc(parser, argument->location,
                          "'%s' has another size than the out parameter's '%s' [out-argument-size]",
                          name_of(parser, argument->type), name_of(parser, declared->type));
        if (type_is_numeric(argument->type) && type_is_numeric(declared->type))
            warn_of_output(parser, argument, declared->type);
        if (parameter->is_changed_atomically)
            note_changed_atomically(argument);
        return type_derives_from(argument->type, declared->type) ? access_base(parser, argument, declared->type)
                                                                 : argument;
    }
    if (find_attribute(declared->attributes, "vk::ext_reference"))
        note_written(argument);
    return convert(parser, argument, declared->type);
}

static Expr *default_argument(Parser *parser, const FunctionDecl *function, Variable *parameter) {
    if (!has_default(parameter))
        fail_at(parser, parameter->declared.location,
                "this parameter needs a default, since the one before it has one [missing-default-argument]");
    if (!parameter->initializer) {
        Parser reader = parser_at(parser, parameter->unchecked_default, function->scope);
        nest_deeper(&reader);
        parameter->initializer = parse_initializer(&reader, parameter->declared.type);
    }
    return parameter->initializer;
}

static Expr *call_function(Parser *parser, FunctionDecl *function, const Call *call) {
    mention_use(parser, MENTION_FUNCTION, call->name, call->location, function);
    if (!parser->is_unevaluated)
        require_body(parser, function, call->location);
    Expr **operands = NEW_ARRAY(parser->arena, Expr *, function->parameters.count + 1), **next = operands;
    if (function->self)
        *next++ = pass_object(parser, function, call);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Variable *parameter = function->parameters.items[i];
        if (i < call->arguments.count)
            warn_of_initial_value(parser, call->arguments.items[i],
                                  parameter->declared.type->has_objects && !is_in_instance(function->scope)
                                      ? &parameter->declared
                                      : NULL);
        *next++ = i < call->arguments.count ? pass_argument(parser, parameter, call->arguments.items[i])
                                            : default_argument(parser, function, parameter);
    }
    Expr *expr =
        expr_create(parser, EXPR_CALL, function->declared.type, call->location, operands, (uint32_t)(next - operands));
    expr->function = function;
    function->is_called = true;
    return function->self ? expr : after_effects_of(parser, call->object, expr);
}

Expr *check_member_call(Parser *parser, const Binding *functions, Call call) {
    OverloadChoice choice = {.cost = NO_CONVERSION};
    consider_all(parser, &choice, functions, &call);
    if (!choice.function || choice.rival)
        fail_call(parser, &choice, functions, NULL, &call);
    return call_function(parser, choice.function, &call);
}

typedef ARRAY(const Scope *) Namespaces;

static void add_namespace(const Parser *parser, Namespaces *namespaces, const Scope *scope) {
    while (scope->kind != SCOPE_NAMESPACE)
        scope = scope->parent;
    FOR_EACH(const Scope *, known, *namespaces) {
        if (*known == scope)
            return;
    }
    ARRAY_PUSH(parser->arena, *namespaces, scope);
}

// Adds the namespaces of the type, its bases and its template arguments, for argument-dependent look-up. Vectors,
// matrices and objects belong to the global namespace.
static void add_namespaces_of(const Parser *parser, Namespaces *namespaces, const Type *type, uint32_t depth) {
    enum { MOST_DEPTH = 4 };
    const Record *record = type->record;
    if (record && record->scope)
        add_namespace(parser, namespaces, record->scope);
    else if (type->kind != TYPE_SCALAR && (type->kind != TYPE_ARRAY || type->is_long_vector))
        add_namespace(parser, namespaces, parser->unit->global);
    const Type *inner = type->element ? type->element : type_base(type);
    if (inner)
        add_namespaces_of(parser, namespaces, inner, depth);
    for (uint32_t i = 0; record && depth < MOST_DEPTH && i < record->arguments.count; i++)
        add_namespaces_of(parser, namespaces, record->arguments.items[i].type, depth + 1);
}

// The functions of that name in the namespaces of the arguments' types count even if they come after a template.
static void consider_argument_namespaces(Parser *parser, OverloadChoice *choice, const Name *name, const Call *call) {
    Namespaces namespaces = {0};
    FOR_EACH(Expr *, argument, call->arguments)
        add_namespaces_of(parser, &namespaces, (*argument)->type, 0);
    choice->horizon = NULL;
    FOR_EACH(const Scope *, namespace, namespaces) {
        const Binding *binding = scope_find_own(parser, *namespace, call->name);
        if (binding != name->binding || is_in_instance(parser->scope))
            consider_all(parser, choice, binding, call);
    }
}

static OverloadChoice choose_function(Parser *parser, const Name *name, const Call *call, bool is_member) {
    OverloadChoice choice = {.cost = NO_CONVERSION, .horizon = parser->token};
    consider_all(parser, &choice, name->binding, call);
    if (!name->qualifier && !is_member)
        consider_argument_namespaces(parser, &choice, name, call);
    if (choice.function || !is_in_instance(parser->scope))
        return choice;
    choice.horizon = NULL;
    consider_all(parser, &choice, look_up_unseen(parser, name->qualifier, name->symbol), call);
    if (choice.function)
        refuse_unseen(parser, name->symbol, name->location);
    return choice;
}

// An intrinsic that can take the arguments wins over any function. DXC does not look for one if the name is a member
// that needs an object, or if it is qualified or a member and has a single overload.
static const struct Intrinsic *candidate_intrinsic(const Parser *parser, const Name *name, bool is_member) {
    const Binding *binding = name->binding;
    if (binding && (is_member || name->qualifier)) {
        bool is_single =
            !binding->function_templates && binding->functions == binding->last_function && !binding->next_set;
        bool needs_object = is_member && parser->function && parser->function->self;
        if (is_single || needs_object)
            return NULL;
    }
    return find_intrinsic(parser, name);
}

Expr *check_named_call(Parser *parser, const Name *name, Call call) {
    bool is_member = name->binding && name->binding->scope->kind == SCOPE_STRUCT;
    const struct Intrinsic *row = candidate_intrinsic(parser, name, is_member);
    Expr *mapped =
        row && model_at_least(parser->program, SHADER_MODEL_6(9)) ? try_long_intrinsic(parser, row, call) : NULL;
    if (mapped)
        return mapped;
    Expr **pair = call.arguments.items;
    if (row && row->lowering == LOWER_MIN_MAX && call.arguments.count == 2 &&
        compares_in_64_bits(parser, pair[0], pair[1])) {
        pair[0] = convert_to_scalar(parser, pair[0], SCALAR_INT64);
        pair[0]->is_wide_literal = true;
    }
    IntrinsicMatch match = row ? match_intrinsic(parser, row, &call) : (IntrinsicMatch){0};
    if (match.call) {
        mention_use(parser, MENTION_INTRINSIC, call.name, call.location, NULL);
        call.template_arguments.count *= !name->binding; // they were meant for the user's template, which has lost
        return call_intrinsic(parser, match, &call);
    }
    if (parser->is_unevaluated) { // a template may take a string's length
        FOR_EACH(Expr *, argument, call.arguments)
            *argument = as_characters(parser, *argument);
    }
    OverloadChoice choice = choose_function(parser, name, &call, is_member);
    if (!choice.function && !row && !name->binding)
        fail_undeclared(parser, name, USE_FUNCTION);
    if (!choice.function || choice.rival)
        fail_call(parser, &choice, name->binding, row, &call);
    return call_function(parser, choice.function, &call);
}

Expr *try_operator_call(Parser *parser, const char *spelling, Expr *object, Exprs arguments, Location location) {
    if (object->type->kind != TYPE_STRUCT)
        return NULL;
    Call call = {
        .name = operator_name(parser, spelling), .location = location, .object = object, .arguments = arguments};
    call.is_subscript = text_equal(spelling, "[]");
    const Binding *binding = scope_find(parser, object->type->record->scope, call.name);
    return binding ? check_member_call(parser, binding, call) : NULL;
}
