// The blocks that hold uniforms: cbuffers, tbuffers and $Globals.
#include "hlsl/check/calls.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/mentions.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/type_names.h"
#include "hlsl/layout.h"

VariableKind buffer_kind(const Attribute *attributes) {
    if (find_attribute(attributes, "vk::shader_record_ext") || find_attribute(attributes, "vk::shader_record_nv"))
        return VARIABLE_SHADER_RECORD;
    return find_attribute(attributes, "vk::push_constant") ? VARIABLE_PUSH_CONSTANT : VARIABLE_RESOURCE;
}

Variable *create_block(Parser *parser, Declared declared, const char *object) {
    Type *members = struct_create(parser, declared.name->text, declared.location, parser->scope);
    members->record->is_complete = members->record->is_block = true;
    declared.type = type_object(parser->types, object_named(object), members, 0, false);
    check_register_class(parser, &declared);
    Variable *block = variable_create(parser, declared, buffer_kind(declared.attributes));
    block->is_block = true;
    return block;
}

static uint32_t packed_end(const Field *field) {
    return field->declared.slot.index + layout_of(field->declared.type, LAYOUT_SCALAR, false).size;
}

// Reports members that overlap. DXC checks only blocks in which every member has a packoffset. It counts no padding,
// and lets members start at the same offset.
static void check_packoffsets(const Parser *parser, const Record *block) {
    uint32_t placed_count = 0;
    FOR_EACH(Field *const, field, block->fields)
        placed_count += (*field)->declared.slot.is_packoffset;
    if (placed_count < block->fields.count) {
        if (placed_count)
            warn(parser, "packoffset-mix", block->location, "only some members of '%s' have a packoffset", block->name);
        return;
    }
    FOR_EACH(Field *const, outer, block->fields) {
        uint32_t start = (*outer)->declared.slot.index, end = packed_end(*outer);
        FOR_EACH(Field *const, field, block->fields) {
            const Declared *inner = &(*field)->declared;
            if (inner->slot.index > start && inner->slot.index < end)
                refuse_as_dxc(parser, inner->location, "'%s' starts inside '%s' [overlapping-members]",
                              inner->name->text, (*outer)->declared.name->text);
        }
    }
}

// ('cbuffer' | 'tbuffer') name annotations '{' declaration* '}'
void parse_constant_buffer(Parser *parser, Attribute *attributes) {
    const char *object = word_of(parser->token++) == WORD_CBUFFER ? "ConstantBuffer" : "TextureBuffer";
    Declared declared = {.attributes = attributes, .location = here(parser)};
    declared.name = expect_name(parser);
    parse_annotations(parser, &declared);

    Variable *outer = parser->constant_buffer, *block = create_block(parser, declared, object);
    uint32_t position = parser->program->globals.count - 1;
    mention_declaration(parser, MENTION_VARIABLE, declared.name, declared.location, block);
    parser->constant_buffer = block;
    parse_declarations(parser, parse_declaration, NULL);
    parser->constant_buffer = outer;
    check_packoffsets(parser, block->declared.type->element->record);
    // The block moves behind the resources that are declared in it, so that those get their bindings first.
    Variables *globals = &parser->program->globals;
    memmove(globals->items + position, globals->items + position + 1, (globals->count - position - 1) * sizeof block);
    ARRAY_LAST(*globals) = block;
}

static Variable *current_block(Parser *parser, Location location) {
    Unit *unit = parser->unit;
    if (!parser->constant_buffer && !unit->loose_uniforms)
        unit->loose_uniforms = create_block(
            parser, (Declared){.name = intern(parser, "$Globals"), .location = location}, "ConstantBuffer");
    return parser->constant_buffer ? parser->constant_buffer : unit->loose_uniforms;
}

// A struct or array of nothing but resources leaves an empty struct, which takes no room but starts a register.
static Type *without_resources(Parser *parser, Type *type) {
    if (!type->has_objects)
        return type;
    Type *element = type->kind == TYPE_ARRAY ? without_resources(parser, type->element) : NULL;
    if (element && element->leaf_count)
        return type_array(parser->types, element, type->length);
    Type *rest = struct_create(parser, type->record ? type->record->name : "resources", 0, parser->scope);
    rest->record->is_complete = true;
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const Field *field = type->record->fields.items[i];
        Declared declared = field->declared;
        if (declared.type->has_objects && !type_is_aggregate(declared.type))
            continue;
        declared.type = without_resources(parser, declared.type);
        if (!declared.type->leaf_count) // so that nothing looks for numbers in it
            declared.name = intern(parser, "resources");
        struct_add_field(parser, rest, declared, field->bit_width);
    }
    return rest;
}

void add_numbers(Parser *parser, Variable *variable) {
    Declared declared = variable->declared;
    if (type_without_arrays(declared.type)->kind != TYPE_STRUCT)
        return;
    declared.type = without_resources(parser, declared.type);
    if (!declared.type->leaf_count)
        return;
    declared.slot = declared.slot.is_packoffset ? declared.slot : (Register){0};
    variable->block = current_block(parser, declared.location);
    variable->numbers = struct_add_field(parser, variable->block->declared.type->element, declared, 0);
}

// Direct3D 9 let a shader change its uniforms, so each gets a static that starts with its value.
static Variable *writable_copy(Parser *parser, Variable *block, const Field *field) {
    Declared declared = {.name = field->declared.name,
                         .location = field->declared.location,
                         .type = field->declared.type,
                         .modifiers = field->declared.modifiers & MODIFIER_CONST};
    Variable *copy = variable_create(parser, declared, VARIABLE_STATIC);
    Expr *contents = without_constant_buffer(parser, expr_variable(parser, block, declared.location));
    give_initializer(parser, copy, access_field(parser, contents, field, declared.location));
    return copy;
}

// `variable` is the block, or the copy that stands for the field.
static void declare_uniform(Parser *parser, Scope *scope, Variable *variable, const Field *field) {
    Binding *binding = scope_declare(parser, scope, field->declared.name, field->declared.location,
                                     variable->is_block ? BINDING_FIELD : BINDING_VARIABLE);
    binding->variable = variable;
    binding->field = field;
}

void add_uniform(Parser *parser, Declared declared, Scope *scope) {
    refuse_long_vectors(parser, declared.type, declared.location);
    Variable *block = current_block(parser, declared.location);
    if (find_attribute(declared.attributes, "vk::binding"))
        fail_at(parser, declared.location,
                "'%s' is in a constant buffer, so it cannot have a binding [misplaced-binding]", declared.name->text);
    if (declared.slot.class != 'c' || (parser->constant_buffer && !declared.slot.is_packoffset))
        declared.slot = (Register){0};
    const Field *field = struct_add_field(parser, block->declared.type->element, declared, 0);
    Variable *variable = parser->program->options->dx9_compatibility ? writable_copy(parser, block, field) : block;
    declare_uniform(parser, scope, variable, field);
    // To DXC, a cbuffer's variables are global wherever it stands.
    if (parser->constant_buffer && scope != parser->unit->global && !parser->program->options->beyond_dxc)
        declare_uniform(parser, parser->unit->global, variable, field);
}
