// What each kind of variable must and must not have.
#include "hlsl/check/declarations.h"
#include "hlsl/check/scopes.h"

#include "ir/names.h"

static bool format_holds(SpvImageFormat format, Scalar scalar) {
    bool is_wide = format >= SpvImageFormatR64ui,
         is_signed = format == SpvImageFormatR64i || (format >= SpvImageFormatRgba32i && format <= SpvImageFormatR8i);
    if (format < SpvImageFormatRgba32i)
        return format == SpvImageFormatUnknown || scalar_is_float(scalar);
    return !scalar_is_float(scalar) && scalar_info[scalar].is_signed == is_signed &&
           is_wide == (scalar_info[scalar].bits == 64);
}

static SpvImageFormat format_named(const Parser *parser, const Attribute *attribute, const Type *image,
                                   bool is_single) {
    const char *name = attribute_text(attribute, 0);
    // The one format whose name differs from SPIR-V's by more than letter case.
    name = text_equal(name, "r11g11b10f") ? "R11fG11fB10f" : name;
    for (uint32_t format = 0; image_format_name(format); format++) {
        if (!text_equal_ignoring_case(image_format_name(format), name))
            continue;
        if (is_single && !format_holds(format, image->element->scalar))
            fail_at(parser, attribute->location, "the format \"%s\" does not hold '%s' [image-format]", name,
                    name_of(parser, image->element));
        return format;
    }
    fail_at(parser, attribute->location, "\"%s\" is not an image format [image-format]", name);
}

static void check_resource(const Parser *parser, Variable *variable) {
    const Declared *declared = &variable->declared;
    const Type *type = type_without_arrays(declared->type);
    const Attribute *format = find_attribute(declared->attributes, "vk::image_format");
    check_register_class(parser, declared);
    if (declared->slot.class && type_is_resource(type) && parser->target->has_register_classes)
        variable->declared.slot.class = type->object->register_class; // a texture may have been given a sampler's
    if (format && !type_is_object(type, OBJECT_IMAGE))
        fail_at(parser, format->location, "only an image can have a format [image-format]");
    if (format)
        variable->format = format_named(parser, format, type, type == declared->type);
}

void check_register_class(const Parser *parser, const Declared *declared) {
    const Type *type = type_without_arrays(declared->type);
    char written = (char)(declared->slot.is_packoffset ? 0 : declared->slot.class);
    // Direct3D 9 had one register for a texture and its sampler.
    bool is_combined = type->kind == TYPE_OBJECT && type->object->class <= OBJECT_IMAGE &&
                       type->object->register_class != 'u' && type->object->form != SpvDimBuffer &&
                       (written == 't' || written == 's');
    if (written && type_is_resource(type) && written != type->object->register_class && !is_combined)
        error_at(parser, declared->location, "'%s' needs a '%c' register, not '%c' [register-class]",
                 declared->name->text, type->object->register_class, written);
    if (written && type_is_numeric(type) && !strchr("bci", written))
        refuse_as_dxc(parser, declared->location, "'%s' needs a 'c' register, not '%c' [register-class]",
                      declared->name->text, written);
}

void refuse_hit_objects(const Parser *parser, Type *type, Location location) {
    type = type_without_arrays(type);
    if (type_is_object(type, OBJECT_HIT_OBJECT))
        refuse_as_dxc(parser, location,
                      "only a local variable or a parameter can hold a hit object [hit-object-storage]");
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && type->has_objects && i < type->record->fields.count; i++)
        refuse_hit_objects(parser, type->record->fields.items[i]->declared.type, location);
}

void check_private_type(const Parser *parser, const Declared *declared) {
    const Type *type = type_without_arrays(declared->type);
    if (!type->has_bit_fields || parser->target->has_c_bit_fields)
        return;
    FOR_EACH(Field *const, field, type->record->fields) {
        if ((*field)->bit_width && (*field)->declared.type->scalar == SCALAR_BOOL) {
            refuse_as_dxc(
                parser, declared->location,
                "for Vulkan, only a buffer can hold '%s', which has a bit-field of type bool [bool-bit-field]",
                name_of(parser, type));
            return;
        }
    }
}

static void check_specialization_constant(const Parser *parser, const Variable *variable) {
    const Declared *declared = &variable->declared;
    if (declared->type->kind != TYPE_SCALAR || scalar_info[declared->type->scalar].rank % 32 ||
        scalar_info[declared->type->scalar].bits != 32 || parser->function || declared->modifiers & MODIFIER_STATIC)
        fail_at(parser, declared->location,
                "a specialization constant must be a global bool, int, uint or float that is not static "
                "[specialization-constant]");
    if (!variable->initializer || variable->initializer->kind != EXPR_CONSTANT)
        fail_at(parser, declared->location,
                "a specialization constant needs a constant as its default [specialization-constant]");
}

static void check_built_in(const Parser *parser, const Declared *declared) {
    bool is_input = find_attribute(declared->attributes, "vk::ext_builtin_input");
    bool is_output = find_attribute(declared->attributes, "vk::ext_builtin_output");
    if ((is_input || is_output) && (!(declared->modifiers & MODIFIER_STATIC) || is_input == is_output ||
                                    is_input != !!(declared->modifiers & MODIFIER_CONST)))
        fail_at(parser, declared->location,
                "a built-in must be either a static const input or a static output [built-in-variable]");
    const Attribute *own =
        find_attribute(declared->attributes, is_input ? "vk::ext_builtin_input" : "vk::ext_builtin_output");
    FOR_EACH(Variable *, other, parser->program->globals) {
        const Attribute *opposite = find_attribute((*other)->declared.attributes,
                                                   is_input ? "vk::ext_builtin_output" : "vk::ext_builtin_input");
        if (own && opposite && attribute_number(own, 0) == attribute_number(opposite, 0))
            fail_at(parser, declared->location,
                    "this built-in is declared as both an input and an output [built-in-variable]");
    }
}

void check_variable(const Parser *parser, Variable *variable, const Scope *scope) {
    const Declared *declared = &variable->declared;
    const Type *type = declared->type;
    bool is_view = variable->initializer && type->has_objects; // `auto` may name an unbounded array of resources
    if (type_is_unsized(type) && variable->kind != VARIABLE_RESOURCE && scope->kind != SCOPE_STRUCT && !is_view)
        fail_at(parser, declared->location, "the array '%s' needs a length or an initializer [missing-array-length]",
                declared->name->text);
    if (type->has_objects && !parser->function)
        refuse_hit_objects(parser, declared->type, declared->location);
    switch (variable->kind) {
    case VARIABLE_SPECIALIZATION: check_specialization_constant(parser, variable); break;
    case VARIABLE_RESOURCE: check_resource(parser, variable); break;
    case VARIABLE_PUSH_CONSTANT:
    case VARIABLE_SHADER_RECORD:
        if (type->kind != TYPE_STRUCT && !type_is_object(type, OBJECT_CONSTANT_BUFFER))
            fail_at(parser, declared->location, "'%s' must be a struct or a ConstantBuffer [constant-block-type]",
                    declared->name->text);
        if (find_attribute(declared->attributes, "vk::binding"))
            fail_at(parser, declared->location,
                    "'%s' is not a descriptor, so it cannot have a binding [misplaced-binding]", declared->name->text);
        if (type->kind == TYPE_STRUCT && type->has_objects)
            fail_at(parser, declared->location,
                    "'%s' is a block of constants, so it cannot hold resources [constant-block-type]",
                    declared->name->text);
        break;
    case VARIABLE_BUILT_IN: check_built_in(parser, declared); break;
    case VARIABLE_LOCAL:
    case VARIABLE_STATIC: check_private_type(parser, declared); break;
    default: break;
    }
    const Type *element = type_without_arrays(declared->type);
    if (variable->kind == VARIABLE_STATIC && type_is_object(element, OBJECT_IMAGE) &&
        element->object->form == SpvDimSubpassData)
        fail_at(parser, declared->location, "a subpass input cannot be static [static-subpass-input]");
    if (type->kind == TYPE_STRING && !variable->initializer)
        fail_at(parser, declared->location, "the string '%s' needs a value [invalid-string]", declared->name->text);
}
