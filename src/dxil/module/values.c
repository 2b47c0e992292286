// Constants, globals and metadata.
#include "dxil/module/module.h"

#include "ir/passes/numbers.h"

#include <assert.h>

const char *const dx_attachment_names[ATTACHMENT_COUNT] = {"dx.precise", "dx.nonuniform", "dx.controlflow.hints",
                                                           "llvm.loop", "dx.dbg.varlayout"};

DxValue *dx_new_value(DxModule *dx, const DxValue *form) {
    DxValue *value = arena_allocate_raw(dx->arena, sizeof *value + form->count * sizeof(DxValue *));
    *value = *form;
    value->operands = (DxValue **)(value + 1);
    for (uint32_t i = 0; i < form->count; i++)
        value->operands[i] = form->operands[i];
    return value;
}

static uint64_t mixed(uint64_t hash, uint64_t word) {
    return ((hash << 27 | hash >> 37) ^ word) * UINT64_C(0x9E3779B97F4A7C15);
}

static uint32_t hash_of(const DxValue *form) {
    uint64_t hash = mixed(mixed(form->opcode | (uint32_t)form->detail << 8, (uintptr_t)form->type), form->bits);
    for (uint32_t i = 0; i < form->count; i++)
        hash = mixed(hash, (uintptr_t)form->operands[i]);
    return (uint32_t)(hash >> 32);
}

static bool has_form(const DxValue *value, const DxValue *form) {
    if (value->opcode != form->opcode || value->type != form->type || value->bits != form->bits ||
        value->detail != form->detail || value->count != form->count || (value->flags ^ form->flags) & IS_PRECISE)
        return false;
    for (uint32_t i = 0; i < form->count; i++)
        if (value->operands[i] != form->operands[i])
            return false;
    return true;
}

static void grow_table(DxModule *dx) {
    enum { FIRST_CAPACITY = 512 };
    const DxKnownValue *old = dx->known;
    uint32_t old_capacity = dx->known_capacity, mask = (old ? 4 * old_capacity : FIRST_CAPACITY) - 1;
    dx->known_capacity = mask + 1;
    dx->known = NEW_ARRAY(dx->arena, DxKnownValue, dx->known_capacity);
    for (uint32_t i = 0; i < old_capacity; i++) {
        uint32_t place = old[i].hash & mask;
        while (old[i].value && dx->known[place].value)
            place = (place + 1) & mask;
        if (old[i].value)
            dx->known[place] = old[i];
    }
}

DxKnownValue *dx_known_value(DxModule *dx, const DxValue *form) {
    if (dx->known_count >= dx->known_capacity / 4 * 3)
        grow_table(dx);
    uint32_t hash = hash_of(form), mask = dx->known_capacity - 1;
    for (uint32_t place = hash & mask;; place = (place + 1) & mask) {
        DxKnownValue *entry = &dx->known[place];
        if (!entry->value) {
            entry->hash = hash;
            dx->known_count++;
            return entry;
        }
        if (entry->hash == hash && has_form(entry->value, form))
            return entry;
    }
}

DxValue *dx_intern(DxModule *dx, const DxValue *form) {
    DxKnownValue *entry = dx_known_value(dx, form);
    if (!entry->value)
        entry->value = dx_new_value(dx, form);
    return entry->value;
}

static DxValue *constant(DxOpcode opcode, DxType *type, uint64_t bits) {
    return dx_intern(type->module, &(DxValue){.opcode = opcode, .flags = IS_CONSTANT, .type = type, .bits = bits});
}

DxValue *dx_number(DxModule *dx, uint32_t number) {
    DxValue **known = number < SMALL_NUMBER_COUNT ? &dx->small_numbers[number] : &(DxValue *){NULL};
    if (!*known)
        *known = constant(OP_NUMBER, dx->i32, number);
    return *known;
}

DxValue *dx_integer(DxType *type, uint64_t bits) {
    if (type->kind == TYPE_VECTOR)
        return dx_splat(dx_integer(type->element, bits), type->count);
    return type == type->module->i32 ? dx_number(type->module, (uint32_t)bits)
                                     : constant(OP_NUMBER, type, truncate_bits(bits, type->width));
}

DxValue *dx_real(DxType *type, double number) {
    return dx_integer(type, float_bits(number, dx_scalar_type(type)->width));
}

double dx_real_of(const DxValue *number) {
    return float_value(number->bits, number->type->width);
}

int64_t dx_signed_of(const DxValue *number) {
    return signed_value(number->bits, number->type->width);
}

DxValue *dx_zero(DxType *type) {
    if (!type->zero)
        type->zero = constant(type->width ? OP_NUMBER : OP_ZERO, type, 0);
    return type->zero;
}

DxValue *dx_undefined(DxType *type) {
    if (!type->undefined)
        type->undefined = constant(OP_UNDEFINED, type, 0);
    return type->undefined;
}

DxValue *dx_unwritten(DxType *type) {
    type->module->has_unwritten_values = true;
    return dx_intern(type->module, &(DxValue){.opcode = OP_UNWRITTEN, .type = type});
}

DxValue *dx_compose(DxType *type, DxValue *const *parts) {
    DxValue form = {.opcode = OP_COMPOSITE, .count = dx_part_count(type), .type = type, .operands = (DxValue **)parts};
    bool is_zero = true;
    for (uint32_t i = 0; i < form.count; i++) {
        if (!dx_is_constant(parts[i]))
            return dx_new_value(type->module, &form);
        is_zero &= dx_is_zero(parts[i]);
    }
    form.flags = IS_CONSTANT;
    return is_zero ? dx_zero(type) : dx_intern(type->module, &form);
}

DxValue *dx_splat(DxValue *scalar, uint32_t count) {
    DxValue *lanes[MOST_LANES];
    assert(count <= MOST_LANES);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = scalar;
    return dx_compose(dx_vector_type(scalar->type, count), lanes);
}

static DxValue *add_global(DxValues *list, DxOpcode opcode, DxType *pointer, const char *name) {
    DxModule *dx = pointer->module;
    DxValue *value = dx_new_value(
        dx, &(DxValue){.opcode = opcode, .flags = IS_CONSTANT, .type = pointer, .global = NEW(dx->arena, DxGlobal)});
    ARRAY_PUSH(dx->arena, *list, value);
    value->global->name = name;
    if (*name) {
        MapEntry *entry = dx_claim_name(&dx->globals, name);
        entry->value = value;
        value->global->name = entry->key;
    }
    return value;
}

DxValue *dx_add_variable(DxType *type, const char *name, uint32_t space) {
    return add_global(&type->module->variables, OP_VARIABLE, dx_pointer_type(type, space), name);
}

DxValue *dx_add_function(DxType *type, const char *name) {
    return add_global(&type->module->functions, OP_FUNCTION, dx_pointer_type(type, 0), name);
}

DxValue *dx_parameter(DxValue *function, uint32_t index) {
    const DxType *type = function->type->element;
    DxValues *parameters = &function->global->parameters;
    while (parameters->count < type->count)
        ARRAY_PUSH(
            type->module->arena, *parameters,
            dx_new_value(type->module, &(DxValue){.opcode = OP_PARAMETER, .type = type->members[parameters->count]}));
    return parameters->items[index];
}

DxValue *dx_find_global(const DxModule *dx, const char *name) {
    return map_get(&dx->globals, bytes_of(name));
}

void dx_add_attribute(DxValue *function, uint32_t position, DxAttributeKind kind) {
    ARRAY_PUSH(function->type->module->arena, function->global->attributes, (DxAttribute){position, kind, NULL, NULL});
}

void dx_add_text_attribute(DxValue *function, uint32_t position, const char *key, const char *text) {
    ARRAY_PUSH(function->type->module->arena, function->global->attributes,
               (DxAttribute){position, ATTRIBUTE_TEXT, key, text});
}

DxValue *dx_base_of(DxValue *pointer) {
    while (pointer->opcode == OP_ADDRESS || (pointer->opcode == OP_BITCAST && pointer->type->kind == TYPE_POINTER))
        pointer = dx_operand(pointer, 0);
    return pointer;
}

static void forget_user(DxValues globals, const DxValue *function) {
    FOR_EACH(DxValue *, global, globals)
        if ((*global)->global->user == function)
            (*global)->global->user = NULL;
}

void dx_find_used_globals(const DxValue *function) {
    forget_user(function->type->module->variables, function);
    forget_user(function->type->module->functions, function);
    DX_EACH_INSTRUCTION(instruction, function) {
        if (instruction->opcode == OP_CALL)
            instruction->callee->global->user = function;
        for (uint32_t i = 0; i < instruction->count; i++) {
            const DxValue *base = dx_base_of(dx_operand(instruction, i));
            if (base->opcode == OP_VARIABLE)
                base->global->user = function;
        }
    }
}

void dx_drop_unused(DxValues *globals) {
    uint32_t kept = 0;
    FOR_EACH(DxValue *, item, *globals)
        if ((*item)->global->user || (*item)->global->first_block)
            globals->items[kept++] = *item;
    globals->count = kept;
}

DxValue *dx_string(DxModule *dx, Bytes text) {
    MapEntry *entry = map_entry(&dx->strings, text);
    if (!entry->value) {
        DxValue *string = entry->value =
            dx_new_value(dx, &(DxValue){.opcode = OP_STRING, .type = dx->metadata_type, .text = entry->key});
        string->number = entry->key_size;
    }
    return entry->value;
}

DxValue *dx_text(DxModule *dx, const char *text) {
    return dx_string(dx, bytes_of(text));
}

static DxValue node_form(DxModule *dx, DxOpcode opcode, DxValue *const *items, size_t count) {
    return (DxValue){
        .opcode = opcode, .count = (uint32_t)count, .type = dx->metadata_type, .operands = (DxValue **)items};
}

DxValue *dx_node(DxModule *dx, DxValue *const *items, size_t count) {
    DxValue form = node_form(dx, OP_NODE, items, count);
    return dx_intern(dx, &form);
}

DxValue *dx_distinct_node(DxModule *dx, DxValue *const *items, size_t count) {
    DxValue **all = NEW_ARRAY(dx->arena, DxValue *, count + 1);
    for (size_t i = 0; i < count; i++)
        all[i + 1] = items[i];
    DxValue form = node_form(dx, OP_NODE, all, count + 1), *node = dx_new_value(dx, &form);
    return node->operands[0] = node;
}

DxValue *dx_debug_node(DxModule *dx, uint32_t code, DxValue *const *fields, size_t count) {
    DxValue form = node_form(dx, OP_DEBUG_NODE, fields, count);
    form.bits = code;
    return dx_intern(dx, &form);
}

DxValue *dx_new_debug_node(DxModule *dx, uint32_t code, DxValue *const *fields, size_t count) {
    DxValue form = node_form(dx, OP_DEBUG_NODE, fields, count);
    form.bits = code;
    return dx_new_value(dx, &form);
}

DxValue *dx_as_metadata(DxModule *dx, DxValue *value) {
    DxValue form = node_form(dx, OP_LOCAL_NODE, &value, 1);
    return dx_is_constant(value) ? value : dx_intern(dx, &form);
}

DxValue *dx_literal(DxModule *dx, uint64_t number) {
    return dx_intern(dx, &(DxValue){.opcode = OP_LITERAL, .type = dx->metadata_type, .bits = number});
}

void dx_add_to_list(DxModule *dx, const char *name, DxValue *node) {
    DxNamedList *found = NULL;
    FOR_EACH(DxNamedList, list, dx->lists)
        found = text_equal(list->name, name) ? list : found;
    if (!found) {
        ARRAY_PUSH(dx->arena, dx->lists, (DxNamedList){.name = name});
        found = &ARRAY_LAST(dx->lists);
    }
    ARRAY_PUSH(dx->arena, found->nodes, node);
}

void dx_attach(DxValue *instruction, DxAttachment kind, DxValue *node) {
    if (!instruction->attachments)
        instruction->attachments = NEW_ARRAY(instruction->type->module->arena, DxValue *, ATTACHMENT_COUNT);
    instruction->attachments[kind] = node;
}
