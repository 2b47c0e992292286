// Calls, and the functions that they need.
#include "hlsl/lower/arguments.h"
#include "hlsl/lower/builder.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/linkage.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/source_scopes.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"
#include "hlsl/lower/variables.h"

// The function names these places directly, so nothing is passed but their index, if they have one.
static bool is_passed_by_name(const Place *argument) {
    return argument->kind == PLACE_DESCRIPTOR || argument->kind == PLACE_STAGE;
}

static Id index_type(const Lowerer *lowerer, const Place *argument) {
    return argument->index ? module_type_of(lowerer->module, argument->index) : 0;
}

static bool is_passed_alike(const Lowerer *lowerer, const Place *a, const Place *b) {
    if (a->kind != b->kind || a->type != b->type || index_type(lowerer, a) != index_type(lowerer, b))
        return false;
    if (is_passed_by_name(a))
        return a->kind == PLACE_STAGE ? a->stage == b->stage : a->descriptor == b->descriptor;
    const Storage *first = &a->storage, *second = &b->storage;
    return first->class == second->class && first->layout == second->layout && first->block == second->block &&
           first->row_major == second->row_major && first->is_read_only == second->is_read_only &&
           first->is_precise == second->is_precise && first->coherence == second->coherence &&
           first->alignment == second->alignment;
}

LoweredFunction *queue_function(Lowerer *lowerer, FunctionDecl *source) {
    LoweredFunction *function = NEW(lowerer->arena, LoweredFunction);
    *function = (LoweredFunction){.source = source, .id = module_new_id(lowerer->module)};
    ARRAY_PUSH(lowerer->arena, lowerer->functions, function);
    return function;
}

static LoweredFunction *function_for(Lowerer *lowerer, FunctionDecl *source, Place *arguments) {
    for (LoweredFunction *function = lowerer->versions[source->number]; function; function = function->next) {
        uint32_t same = 0;
        while (same < parameter_count(source) && is_passed_alike(lowerer, &function->arguments[same], &arguments[same]))
            same++;
        if (same == parameter_count(source))
            return function;
    }
    if (!source->body)
        reject(lowerer, "'%s' is declared but never defined [undefined-function]", source->declared.name->text);
    LoweredFunction *function = queue_function(lowerer, source);
    function->arguments = arguments;
    function->next = lowerer->versions[source->number];
    return lowerer->versions[source->number] = function;
}

Id emit_call(Lowerer *lowerer, FunctionDecl *function, Place *arguments) {
    if (!function->body && may_import(lowerer, function))
        return call_import(lowerer, function, arguments);
    LoweredFunction *callee = function_for(lowerer, function, arguments);
    if (lowerer->current)
        ARRAY_PUSH(lowerer->arena, lowerer->current->callees, callee);
    Id *operands = NEW_ARRAY(lowerer->arena, Id, parameter_count(function) + 1), *next = operands;
    *next++ = callee->id;
    for (uint32_t i = 0; i < parameter_count(function); i++) {
        if (!is_passed_by_name(&arguments[i]))
            *next++ = arguments[i].kind == PLACE_MEMORY ? place_pointer(lowerer, &arguments[i]) : arguments[i].base;
        else if (arguments[i].index)
            *next++ = arguments[i].index;
    }
    debug_note_call(lowerer, function);
    return emit(lowerer, SpvOpFunctionCall, function->declared.type, operands, (uint32_t)(next - operands));
}

// The expression of a function that does nothing but return a struct or an array, or NULL.
static const Expr *accessor_result(const FunctionDecl *function) {
    const Statement *only = function->body ? function->body->body : NULL;
    if (!only || only->next || only->kind != STATEMENT_RETURN || !type_is_aggregate(function->declared.type) ||
        is_qualified(function->declared.type, function->declared.modifiers))
        return NULL;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        if (is_output(function->parameters.items[i]))
            return NULL;
    }
    return only->value;
}

static void note_contents(Lowerer *lowerer, const Place *place) {
    if (lowerer->debug && place->storage.owner && !place->type->has_objects)
        debug_note_value(lowerer, place, load(lowerer, *place));
}

static void bind_parameter(Lowerer *lowerer, Variable *parameter, Place place) {
    place.storage = with_qualifiers(place.storage, parameter->declared.modifiers);
    if (place.storage.coherence && place.kind != PLACE_VALUE && !type_is_unsized(place.type))
        make_coherent(lowerer, load(lowerer, place), &place);
    if (place.kind == PLACE_VALUE) {
        bind_variable(lowerer, parameter, place);
        return;
    }
    place.storage.owner = place.storage.class == SpvStorageClassFunction ? parameter : NULL;
    set_place(lowerer, parameter, place);
    if (parameter->declared.modifiers & MODIFIER_IN)
        note_contents(lowerer, &place);
}

// Inlines a function that only returns an aggregate. Engines wrap large constant buffers in such accessors, and this
// way only the parts that are used get loaded.
static Place read_through(Lowerer *lowerer, const Expr *call, const Expr *result, const Place *arguments) {
    enum { MOST_DEPTH = 256 };
    if (++lowerer->depth > MOST_DEPTH || call->function == lowerer->current->source)
        reject(lowerer, "'%s' calls itself, which HLSL does not allow [recursion]",
               call->function->declared.name->text);
    for (uint32_t i = 0; i < call->operand_count; i++)
        bind_parameter(lowerer, parameter_at(call->function, i), arguments[i]);
    Place place = lower_place(lowerer, result);
    lowerer->depth--;
    return place.storage.is_read_only ? place : value_place(load(lowerer, place), place.type);
}

Place lower_call(Lowerer *lowerer, const Expr *call) {
    const Attribute *instruction = find_attribute(call->function->declared.attributes, "vk::ext_instruction");
    apply_requirements(lowerer, call->function->declared.attributes);
    if (find_attribute(call->function->declared.attributes, "vk::ext_type_def"))
        return value_place(0, call->type);
    lowerer->has_inline_instructions |= instruction != NULL;
    if (instruction)
        return value_place(lower_inline_instruction(lowerer, call, instruction), call->type);
    CallArguments arguments = pass_arguments(lowerer, call);
    const Expr *accessor = lowerer->debug ? NULL : accessor_result(call->function);
    if (accessor)
        return read_through(lowerer, call, accessor, arguments.passed);
    lowerer->location = call->location;
    Id result = emit_call(lowerer, call->function, arguments.passed);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        Place passed = arguments.passed[i], target = arguments.targets[i];
        if (target.type)
            store(lowerer, target, convert_value(lowerer, load(lowerer, passed), passed.type, target.type));
        else if (parameter_at(call->function, i)->is_written)
            note_contents(lowerer, &passed);
    }
    return value_place(result, call->type);
}

static void lower_function(Lowerer *lowerer, const LoweredFunction *function) {
    const FunctionDecl *source = function->source;
    Id *types = NEW_ARRAY(lowerer->arena, Id, 2 * parameter_count(source)), *ids = types + parameter_count(source);
    uint32_t count = 0;
    if (source->warnings.count && !(*id_of_pointer(lowerer, "warned", source, 0))++) {
        FOR_EACH(const ProgramMessage, warning, source->warnings)
            show_message(lowerer->program, warning);
    }
    debug_enter_function(lowerer, source);
    enter_source_function(lowerer, source, false);
    move_to(lowerer, source->declared.location);
    for (uint32_t i = 0; i < parameter_count(source); i++) {
        const Place *argument = &function->arguments[i];
        if (argument->index)
            types[count++] = index_type(lowerer, argument);
        if (is_passed_by_name(argument))
            continue;
        Id type = stored_type(lowerer, argument->type, argument->storage);
        types[count++] = argument->kind == PLACE_MEMORY ? pointer_type(lowerer, argument->storage.class, type) : type;
    }
    begin_function(lowerer, function->id, lower_type(lowerer, source->declared.type), types, count, ids);
    module_id(lowerer->module, function->id)->name = source->declared.name->text;
    for (uint32_t i = 0; i < parameter_count(source); i++) {
        Place place = function->arguments[i];
        place.path = NULL;
        place.base = is_passed_by_name(&place) ? place.base : *ids++;
        place.index = place.index ? *ids++ : 0;
        bind_parameter(lowerer, parameter_at(source, i), place);
        describe_variable(lowerer, parameter_at(source, i), i + 1);
    }
    lower_statements(lowerer, source->body->body);
    end_function(lowerer);
}

static void lower_initializer(Lowerer *lowerer, const LoweredFunction *function) {
    Variable *variable = function->initialized;
    debug_enter_function(lowerer, NULL);
    enter_source_function(lowerer, NULL, false);
    move_to(lowerer, variable->declared.location);
    begin_function(lowerer, function->id, lower_type(lowerer, &lowerer->types->void_type), NULL, 0, NULL);
    store(lowerer, variable_place(lowerer, variable), lower_value(lowerer, variable->initializer));
    end_function(lowerer);
}

static void reject_recursion(Lowerer *lowerer, LoweredFunction *function, uint32_t depth) {
    enum { MOST_CALL_DEPTH = 256 };
    lowerer->location = (function->source ? &function->source->declared : &function->initialized->declared)->location;
    if (function->visit == CALLS_OPEN)
        reject(lowerer, "'%s' calls itself, which HLSL does not allow [recursion]",
               function->source->declared.name->text);
    if (function->visit == CALLS_DONE)
        return;
    if (depth > MOST_CALL_DEPTH)
        reject(lowerer, "calls are nested more than %d levels deep, which is the limit [call-depth-limit]",
               MOST_CALL_DEPTH);
    function->visit = CALLS_OPEN;
    FOR_EACH(LoweredFunction *, callee, function->callees)
        reject_recursion(lowerer, *callee, depth + 1);
    function->visit = CALLS_DONE;
}

void lower_called_functions(Lowerer *lowerer) {
    for (uint32_t i = 0; i < lowerer->functions.count; i++) {
        lowerer->current = lowerer->functions.items[i];
        (lowerer->current->source ? lower_function : lower_initializer)(lowerer, lowerer->current);
    }
    lowerer->current = NULL;
    FOR_EACH(LoweredFunction *, function, lowerer->functions)
        reject_recursion(lowerer, *function, 0);
}
