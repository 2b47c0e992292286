// Where variables live. A global is made when code first uses it.
#include "hlsl/lower/variables.h"
#include "hlsl/lower/builder.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/source_scopes.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

Place set_place(Lowerer *lowerer, Variable *variable, Place place) {
    LoweredVariable *lowered = lowered_variable(lowerer, variable);
    if (!lowered->place)
        lowered->place = NEW(lowerer->arena, Place);
    lowered->placed_in = lowerer->current;
    return *lowered->place = place;
}

static const char *name_of(const Variable *variable) {
    return variable->declared.name ? variable->declared.name->text : NULL;
}

HlslFacts *add_facts(Lowerer *lowerer, Id variable, const char *name) {
    HlslFacts *facts = module_id(lowerer->module, variable)->facts = NEW(lowerer->arena, HlslFacts);
    facts->name = name;
    return facts;
}

static Place new_global(Lowerer *lowerer, const Variable *variable, SpvStorageClass class, Id initializer) {
    Type *type = variable->declared.type;
    Id id = add_variable(lowerer, class, lower_type(lowerer, type), name_of(variable), initializer);
    apply_decorations(lowerer, id, NO_MEMBER, variable->declared.attributes);
    return memory_place(id, type, with_qualifiers((Storage){.class = class}, variable->declared.modifiers));
}

// A constant in which every number is zero and the rest is undefined; 0 if the type holds no numbers.
static Id first_value(Lowerer *lowerer, Type *type) {
    if (!type_is_aggregate(type))
        return type_is_numeric(type) ? constant_null(lowerer, type) : 0;
    if (!type->has_objects && !type->has_odd_leaves)
        return constant_null(lowerer, type);
    uint32_t count = type->kind == TYPE_ARRAY ? type->length : type->record->member_count;
    Id *parts = NEW_ARRAY(lowerer->arena, Id, count), known = 0;
    for (uint32_t i = 0; i < place_part_count(type); i++) {
        const Field *field = type->kind == TYPE_STRUCT ? type->record->fields.items[i] : NULL;
        Type *part = field ? member_type_of(lowerer, field) : type->element;
        Id value = field || !i ? first_value(lowerer, part) : known;
        known = value ? value : known;
        parts[field ? field->member : i] =
            value ? value : module_intern(lowerer->module, SpvOpUndef, lower_type(lowerer, part), NULL, 0);
    }
    return known ? module_intern(lowerer->module, SpvOpConstantComposite, lower_type(lowerer, type), parts, count) : 0;
}

static Place new_static(Lowerer *lowerer, Variable *variable) {
    Type *type = variable->declared.type;
    const Expr *initializer = variable->initializer;
    Id constant = 0;
    if (!initializer && variable->is_member && variable->declared.modifiers & MODIFIER_CONST)
        reject(lowerer, "the constant '%s' is never given a value [undefined-constant]", name_of(variable));
    if (type_is_unsized(type))
        reject(lowerer, "the array '%s' is never given a length [undefined-length]", name_of(variable));
    if (initializer && initializer->kind == EXPR_CONSTANT)
        constant = lower_value(lowerer, initializer);
    else if (!initializer)
        constant = first_value(lowerer, type);
    if (constant && !variable->is_written && !type->has_objects)
        return value_place(constant, type);
    if (initializer && !constant && !variable->is_in_function)
        queue_function(lowerer, NULL)->initialized = variable;
    Place place = set_place(lowerer, variable, new_global(lowerer, variable, SpvStorageClassPrivate, constant));
    describe_variable(lowerer, variable, 0);
    return place;
}

static Place new_block(Lowerer *lowerer, const Variable *variable, SpvStorageClass class) {
    Type *type = variable->declared.type, *contents = type->kind == TYPE_STRUCT ? type : type->element;
    Storage storage = {.class = class, .layout = structured_layout(lowerer), .is_read_only = true};

    const char *kind = class == SpvStorageClassPushConstant ? "PushConstant" : "ShaderRecordBufferKHR";
    storage.block = block_type(lowerer, contents, storage.layout,
                               text_format(lowerer->arena, "type.%s.%s", kind, contents->record->name));
    Id id = add_variable(lowerer, class, storage.block, name_of(variable), 0);
    add_facts(lowerer, id, name_of(variable));
    return memory_place(id, contents, storage);
}

static Place new_specialization_constant(Lowerer *lowerer, const Variable *variable) {
    Module *module = lowerer->module;
    const Instruction *plain = module_definition(module, lower_value(lowerer, variable->initializer));
    SpvOp opcode = plain->opcode - SpvOpConstantTrue + SpvOpSpecConstantTrue;
    Id id = module_add_global(module, opcode, plain->type, plain->operands, plain->operand_count);
    module_id(module, id)->name = name_of(variable);
    uint32_t number = attribute_number(find_attribute(variable->declared.attributes, "vk::constant_id"), 0);
    module_decorate(module, id, NO_MEMBER, SpvDecorationSpecId, OPERANDS(number));
    return value_place(id, variable->declared.type);
}

Id built_in_variable(Lowerer *lowerer, SpvBuiltIn built_in, SpvStorageClass class, Type *type) {
    Id stored = lower_type(lowerer, type),
       *variable = shared_id(lowerer, "built-in", OPERANDS(built_in, class, stored));
    if (!*variable) {
        *variable = add_variable(lowerer, class, stored, NULL, 0);
        module_decorate(lowerer->module, *variable, NO_MEMBER, SpvDecorationBuiltIn, OPERANDS(built_in));
        if (built_in == SpvBuiltInRayTmaxKHR) // reporting a hit changes it
            module_decorate(lowerer->module, *variable, NO_MEMBER, SpvDecorationVolatile, NULL, 0);
    }
    return *variable;
}

Place shared_variable(Lowerer *lowerer, SpvStorageClass class, Type *type) {
    Id stored = lower_type(lowerer, type), *variable = shared_id(lowerer, "shared", OPERANDS(class, stored));
    if (!*variable)
        *variable = add_variable(lowerer, class, stored, NULL, 0);
    return memory_place(*variable, type, (Storage){.class = class});
}

static Place new_built_in(Lowerer *lowerer, const Variable *variable) {
    const Declared *declared = &variable->declared;
    const Attribute *input = find_attribute(declared->attributes, "vk::ext_builtin_input");
    const Attribute *output = find_attribute(declared->attributes, "vk::ext_builtin_output");
    if (!input && !output)
        return new_global(lowerer, variable,
                          attribute_number(find_attribute(declared->attributes, "vk::ext_storage_class"), 0), 0);
    SpvStorageClass class = input ? SpvStorageClassInput : SpvStorageClassOutput;
    Id id = built_in_variable(lowerer, attribute_number(input ? input : output, 0), class, declared->type);
    apply_decorations(lowerer, id, NO_MEMBER, declared->attributes);
    return memory_place(id, declared->type, (Storage){.class = class});
}

static Place new_place(Lowerer *lowerer, Variable *variable) {
    switch (variable->kind) {
    case VARIABLE_STATIC: return new_static(lowerer, variable);
    case VARIABLE_GROUPSHARED:
        if (variable->declared.type->has_objects)
            reject(lowerer, "'%s' is groupshared, so it cannot hold resources [groupshared-resource]",
                   name_of(variable));
        return new_global(lowerer, variable,
                          lowerer->variables[variable->number].is_task_payload ? SpvStorageClassTaskPayloadWorkgroupEXT
                                                                               : SpvStorageClassWorkgroup,
                          0);
    case VARIABLE_PUSH_CONSTANT: return new_block(lowerer, variable, SpvStorageClassPushConstant);
    case VARIABLE_SHADER_RECORD: return new_block(lowerer, variable, SpvStorageClassShaderRecordBufferKHR);
    case VARIABLE_SPECIALIZATION: return new_specialization_constant(lowerer, variable);
    case VARIABLE_BUILT_IN: return new_built_in(lowerer, variable);
    default: reject(lowerer, "'%s' is not in this function [outer-local]", name_of(variable));
    }
}

Place variable_place(Lowerer *lowerer, Variable *variable) {
    if (variable->kind == VARIABLE_RESOURCE)
        return resource_place(lowerer, variable);
    // A struct that is declared in a function sees the function's locals, but its code runs elsewhere.
    const Place *known = known_place(lowerer, variable);
    return known ? *known : set_place(lowerer, variable, new_place(lowerer, variable));
}

// A parameter that is an array without a length has its argument's type.
static Place declare_local_as(Lowerer *lowerer, Variable *variable, Type *type) {
    Place place = new_local(lowerer, type, name_of(variable));
    place.storage = with_qualifiers(place.storage, variable->declared.modifiers);
    place.storage.owner = variable;
    apply_decorations(lowerer, place.base, NO_MEMBER, variable->declared.attributes);
    return set_place(lowerer, variable, place);
}

Place declare_local(Lowerer *lowerer, Variable *variable) {
    return declare_local_as(lowerer, variable, variable->declared.type);
}

// Whether the place always holds what it holds now.
static bool is_unchanging(const Place *place) {
    return place->kind == PLACE_DESCRIPTOR || (place->kind == PLACE_MEMORY && place->storage.is_read_only);
}

void bind_variable(Lowerer *lowerer, Variable *variable, Place source) {
    Type *type = source.type;
    bool needs_memory =
        variable->is_written || variable->declared.attributes || is_qualified(type, variable->declared.modifiers);
    bool is_watched = lowerer->debug && !type->has_objects;
    if (needs_memory)
        require_descriptor(lowerer, &source, variable->declared.type);
    if (type_is_object(type, OBJECT_RAY_QUERY) && lowerer->target->has_dxil_operations)
        source = in_memory(lowerer, source);
    if (type_is_object(type, OBJECT_RAY_QUERY) || stands_for_buffer(&source, variable->declared.type) ||
        (!needs_memory && !is_watched && type_is_aggregate(type) && is_unchanging(&source))) {
        set_place(lowerer, variable, source);
        return;
    }
    Id value = load(lowerer, source);
    if (needs_memory || (type->has_arrays && !is_constant(lowerer, value))) {
        store(lowerer, declare_local_as(lowerer, variable, type), value);
        return;
    }
    set_place(lowerer, variable, value_place(value, type));
    debug_note_value(lowerer, &(Place){.storage.owner = variable}, value);
}

static void initialize_once(Lowerer *lowerer, Variable *variable) {
    Place place = variable_place(lowerer, variable);
    Label merge = begin_once(lowerer, initialization_flag(lowerer, variable));
    store(lowerer, place, lower_value(lowerer, variable->initializer));
    end_if(lowerer, &merge);
}

void lower_declaration(Lowerer *lowerer, Variable *variable) {
    const Expr *initializer = variable->initializer;
    if (variable->kind != VARIABLE_LOCAL) {
        if (variable->kind == VARIABLE_STATIC && initializer && initializer->kind > EXPR_STRING)
            initialize_once(lowerer, variable);
        return;
    }
    if (!initializer) {
        start_hit_objects(lowerer, declare_local(lowerer, variable));
    } else if (variable->reads_itself) {
        Place place = declare_local(lowerer, variable);
        store(lowerer, place, lower_value(lowerer, initializer));
    } else if (initializer->kind != EXPR_CONSTANT || !(variable->declared.modifiers & MODIFIER_CONST) ||
               lowerer->debug) {
        bind_variable(lowerer, variable, initial_place(lowerer, variable));
    }
    describe_variable(lowerer, variable, 0);
}
