#include "hlsl/lower/linkage.h"

#include "hlsl/check/libraries.h"
#include "hlsl/lower/builder.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/source_scopes.h"
#include "hlsl/lower/spirv_types.h"

void set_link_name(Lowerer *lowerer, Id id, const FunctionDecl *function, const char *name) {
    Words words = {0};
    words_append_text(lowerer->arena, &words, bytes_of(link_name(lowerer->arena, function, name)));
    ARRAY_PUSH(lowerer->arena, words, function->body ? SpvLinkageTypeExport : SpvLinkageTypeImport);
    module_decorate(lowerer->module, id, NO_MEMBER, SpvDecorationLinkageAttributes, words.items, words.count);
}

// Slot 0 is the result, and slot N the Nth parameter.
static const Declared *slot_at(const FunctionDecl *function, uint32_t slot) {
    return slot ? &function->parameters.items[slot - 1]->declared : &function->declared;
}

static bool is_returned(const FunctionDecl *function, uint32_t slot) {
    return slot ? slot_at(function, slot)->modifiers & MODIFIER_OUT : function->declared.type->kind != TYPE_VOID;
}

static void describe_slot(Lowerer *lowerer, Id id, const FunctionDecl *function, uint32_t slot) {
    const Declared *declared = slot_at(function, slot);
    Type *type = declared->type;
    if (type->has_objects || (type->kind > TYPE_STRUCT && type->kind != TYPE_VOID) || type_is_unsized(type) ||
        declared->modifiers & MODIFIER_GROUPSHARED) {
        lowerer->location = declared->location;
        reject(lowerer,
               "'%s' is linked between libraries, so it can take and return only numbers, and structs and "
               "sized arrays of them [linked-parameter]",
               function->declared.name->text);
    }
    bool is_row_major = declared->modifiers & MODIFIER_ROW_MAJOR ||
                        (lowerer->options->row_major && !(declared->modifiers & MODIFIER_COLUMN_MAJOR));
    describe_passed_value(lowerer, id, slot, type, !is_row_major);
    Direction direction = !is_returned(function, slot)                ? DIRECTION_IN
                          : slot && declared->modifiers & MODIFIER_IN ? DIRECTION_IN_OUT
                                                                      : DIRECTION_OUT;
    module_decorate(lowerer->module, id, slot, (SpvDecoration)DIRECT3D_DIRECTION, OPERANDS(direction));
}

// Begins the function, and gives its parameters.
static Id *begin_linked_function(Lowerer *lowerer, Id id, const FunctionDecl *function, const char *name) {
    uint32_t count = function->parameters.count;
    Id *types = NEW_ARRAY(lowerer->arena, Id, count + 1), *parameters = NEW_ARRAY(lowerer->arena, Id, count);
    Words returned = {0};
    for (uint32_t slot = 0; slot <= count; slot++) {
        describe_slot(lowerer, id, function, slot);
        types[slot] = lower_type(lowerer, slot_at(function, slot)->type);
        if (is_returned(function, slot))
            ARRAY_PUSH(lowerer->arena, returned, types[slot]);
    }
    Id result = returned.count ? module_add_global(lowerer->module, SpvOpTypeStruct, 0, returned.items, returned.count)
                               : types[0];
    begin_function(lowerer, id, result, types + 1, count, parameters);
    module_id(lowerer->module, id)->name = name;
    lowerer->function->header->line = lowerer->line;
    set_link_name(lowerer, id, function, name);
    return parameters;
}

void lower_export(Lowerer *lowerer, FunctionDecl *function, const char *name, Id initializer) {
    Id id = module_new_id(lowerer->module);
    uint32_t count = function->parameters.count;
    debug_enter_function(lowerer, function);
    enter_source_function(lowerer, function, true);
    move_to(lowerer, function->declared.location);
    const Id *parameters = begin_linked_function(lowerer, id, function, name);
    emit(lowerer, SpvOpFunctionCall, &lowerer->types->void_type, OPERANDS(initializer));
    Place *arguments = NEW_ARRAY(lowerer->arena, Place, count);
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = value_place(parameters[i], slot_at(function, i + 1)->type);
        if (is_returned(function, i + 1))
            arguments[i] = in_memory(lowerer, arguments[i]);
    }
    Id result = emit_call(lowerer, function, arguments);
    Words returned = {0};
    for (uint32_t slot = 0; slot <= count; slot++) {
        if (is_returned(function, slot))
            ARRAY_PUSH(lowerer->arena, returned, slot ? load(lowerer, arguments[slot - 1]) : result);
    }
    if (returned.count) {
        Id type = lowerer->function->header->type;
        Id whole = emit_raw(lowerer, SpvOpCompositeConstruct, type, returned.items, returned.count)->result;
        emit_terminator(lowerer, SpvOpReturnValue, &whole, 1);
    }
    end_function(lowerer);
}

bool may_import(const Lowerer *lowerer, const FunctionDecl *function) {
    if (!lowerer->target->links_by_name || lowerer->program->job->stage != KILN_STAGE_LIBRARY ||
        function->declared.modifiers & MODIFIER_STATIC)
        return false;
    FOR_EACH(FunctionDecl *, plain, lowerer->program->functions) {
        if (*plain == function)
            return true;
    }
    return false;
}

static const Instruction *import_of(Lowerer *lowerer, const FunctionDecl *function) {
    Id id = *id_of_pointer(lowerer, "import", function, 0);
    if (!id) {
        Function *caller = lowerer->function;
        Block *block = lowerer->block;
        id = *id_of_pointer(lowerer, "import", function, 0) = module_new_id(lowerer->module);
        begin_linked_function(lowerer, id, function, function->declared.name->text);
        lowerer->function->first_block = lowerer->function->last_block = NULL;
        lowerer->function = caller;
        lowerer->block = block;
    }
    return module_definition(lowerer->module, id);
}

Id call_import(Lowerer *lowerer, FunctionDecl *function, const Place *arguments) {
    const Instruction *callee = import_of(lowerer, function);
    uint32_t count = function->parameters.count, member = 0;
    Id *operands = NEW_ARRAY(lowerer->arena, Id, count + 1);
    operands[0] = callee->result;
    for (uint32_t i = 0; i < count; i++)
        operands[i + 1] = load(lowerer, arguments[i]);
    Id whole = emit_raw(lowerer, SpvOpFunctionCall, callee->type, operands, count + 1)->result;
    Id result = is_returned(function, 0) ? emit_extract(lowerer, function->declared.type, whole, member++) : whole;
    for (uint32_t i = 0; i < count; i++) {
        if (is_returned(function, i + 1))
            store(lowerer, arguments[i], emit_extract(lowerer, arguments[i].type, whole, member++));
    }
    return result;
}
