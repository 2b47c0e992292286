// Members, swizzles and subscripts.
#include "hlsl/check/calls.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/mentions.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/type_names.h"
#include "hlsl/check/warnings.h"

static Expr *part_create(Parser *parser, ExprKind kind, Type *type, Location location, Expr *const *operands,
                         uint32_t count) {
    Expr *part = expr_create(parser, kind, type, location, operands, count);
    part->is_assignable = operands[0]->is_assignable;
    return part;
}

static Expr *member_create(Parser *parser, Expr *object, const Field *field, Location location) {
    Expr *member = part_create(parser, EXPR_MEMBER, field->declared.type, location, EXPRS(object));
    member->field = field;
    member->is_assignable &= !(field->declared.modifiers & MODIFIER_CONST);
    return fold(parser, member);
}

Expr *access_base(Parser *parser, Expr *object, const Type *base) {
    if (!type_derives_from(object->type, base)) {
        abandon_if_base_lost(parser, object->type);
        fail_at(parser, object->location, "this needs an object of type '%s' [member-needs-object]",
                name_of(parser, base));
    }
    while (object->type != base)
        object = member_create(parser, object, object->type->record->fields.items[0], object->location);
    return object;
}

Expr *access_field(Parser *parser, Expr *object, const Field *field, Location location) {
    const Field *holder = field->owner->record->holder;
    if (holder && object->type != field->owner)
        object = access_field(parser, object, holder, location);
    return member_create(parser, access_base(parser, object, field->owner), field, location);
}

// Each of these reads one component's name, and returns its index or -1.
static int read_vector_component(const char **letters, const char *first, const Type *type) {
    const char *set = strchr("xyzw", *first) ? "xyzw" : "rgba", *found = strchr(set, *(*letters)++);
    return found && found - set < type->columns ? (int)(found - set) : -1;
}

static int read_matrix_component(const char **letters, const char *first, const Type *type) {
    const char *text = *letters;
    bool is_from_zero = first[1] == 'm';
    if (text[0] != '_' || is_from_zero != (text[1] == 'm') || !text[1 + is_from_zero])
        return -1;
    text += 1 + is_from_zero;
    int row = text[0] - '1' + is_from_zero, column = text[1] - '1' + is_from_zero;
    *letters = text + 2;
    return row >= 0 && row < type->rows && column >= 0 && column < type->columns ? row * type->columns + column : -1;
}

bool is_cropped_matrix(const Expr *expr) {
    const Expr *whole = expr->kind == EXPR_CONVERT ? expr->operands[0] : NULL;
    return whole && whole->is_assignable && whole->type->kind == TYPE_MATRIX && expr->type->kind == TYPE_MATRIX &&
           whole->type->scalar == expr->type->scalar && whole->type->leaf_count > 1;
}

Expr *access_components(Parser *parser, Expr *object, const uint8_t *components, Type *type, Location location) {
    Expr *whole = is_cropped_matrix(object) ? object->operands[0] : object;
    Expr *swizzle = part_create(parser, EXPR_SWIZZLE, type, location, EXPRS(whole));
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        swizzle->components[i] = (uint8_t)converted_component(whole->type, object->type, components[i]);
        swizzle->is_assignable &= !memchr(components, components[i], i);
    }
    return fold(parser, swizzle);
}

Expr *access_swizzle(Parser *parser, Expr *object, const char *letters, Location location) {
    const Type *type = object->type;
    uint8_t components[4];
    uint32_t count = 0;
    const char *next = letters;
    do {
        int component =
            *next ? (type->kind == TYPE_MATRIX ? read_matrix_component : read_vector_component)(&next, letters, type)
                  : -1;
        if (component < 0 || count == COUNT_OF(components)) {
            fail_if_dot_ends_line(parser);
            fail_at(parser, location, "'%s' is not a swizzle of '%s' [invalid-swizzle]", letters,
                    name_of(parser, type));
        }
        components[count++] = (uint8_t)component;
    } while (*next);
    if (type->record)
        refuse_as_dxc(parser, location, "an enumeration has no swizzles [invalid-swizzle]");
    // In DXC, a swizzle of halves gives floats, unless it takes one component of a vector or a matrix.
    bool widens = type->scalar == SCALAR_HALF && (count > 1 || type->kind == TYPE_SCALAR);
    return access_components(parser, object, components,
                             type_components(parser->types, widens ? SCALAR_FLOAT : type->scalar, count), location);
}

static Expr *check_index(Parser *parser, Expr *index, bool must_be_scalar) {
    const Type *type = index->type;
    if (!type_is_numeric(type) || type->leaf_count != 1 || (must_be_scalar && type->kind != TYPE_SCALAR) ||
        type_is_scoped_enumeration(type))
        (type_is_numeric(type) ? refuse_as_dxc : fail_at)(
            parser, index->location, "an index must be a scalar, not '%s' [index-type]", name_of(parser, type));
    Type *number = type_scalar(parser->types, type->scalar == SCALAR_INT ? SCALAR_INT : SCALAR_UINT);
    if (scalar_info[type->scalar].bits > 32 && !must_be_scalar)
        warn_of_loss(parser, index, number);
    if (scalar_is_float(type->scalar))
        warn_of_conversion(parser, index, number);
    return convert_quietly(parser, index, number);
}

// `length` is 0 if it is not known.
static Expr *access_element(Parser *parser, Expr *object, Expr *index, Type *element, uint32_t length,
                            Location location) {
    index = check_index(parser, index, object->type->kind == TYPE_ARRAY && !object->type->is_long_vector);
    Expr *part = part_create(parser, EXPR_INDEX, element, location, EXPRS(object, index));
    if (!is_constant_expression(index) || !length || index->values[0].bits < length)
        return fold(parser, part);
    // As in C, a member that is an array of one may stand for a longer one.
    bool is_array = object->type->kind == TYPE_ARRAY;
    if (parser->is_dead || parser->is_unevaluated || (is_array && length == 1 && object->kind == EXPR_MEMBER))
        return part;
    if (is_array && !version_at_least(parser->program, 2017)) {
        warn(parser, "array-bounds", index->location, "the index %d is outside '%s'", (int32_t)index->values[0].integer,
             name_of(parser, object->type));
        return part;
    }
    // DXC checks only the last of an array's subscripts.
    if (element->kind == TYPE_ARRAY && !element->is_long_vector && at(parser, TOKEN_OPEN_BRACKET)) {
        warn(parser, "array-bounds", index->location, "the index %d is outside '%s', so 0 is taken",
             (int32_t)index->values[0].integer, name_of(parser, object->type));
        return access_element(parser, object, expr_number(parser, SCALAR_UINT, (Constant){0}, index->location), element,
                              length, location);
    }
    fail_at(parser, index->location, "the index %d is outside '%s' [index-out-of-bounds]",
            (int32_t)index->values[0].integer, name_of(parser, object->type));
}

static Expr *access_texel(Parser *parser, Expr *image, Expr *coordinates, Expr *level, Location location) {
    const ObjectInfo *object = image->type->object;
    if (object->form == SpvDimCube || object->form == SpvDimSubpassData || object->flags & OBJECT_FEEDBACK)
        fail_at(parser, location, "a '%s' cannot be indexed [not-indexable]", object->name);
    if (coordinates->type->kind > TYPE_MATRIX)
        fail_at(parser, coordinates->location, "an index must be a number, not '%s' [index-type]",
                name_of(parser, coordinates->type));
    if (coordinates->type->leaf_count != image_coordinates(image->type))
        refuse_as_dxc(parser, coordinates->location, "a '%s' takes %u coordinates, not %u [index-type]", object->name,
                      image_coordinates(image->type), coordinates->type->leaf_count);
    Scalar scalar = coordinates->type->scalar == SCALAR_INT ? SCALAR_INT : SCALAR_UINT;
    coordinates = convert(parser, coordinates, type_components(parser->types, scalar, image_coordinates(image->type)));
    Expr *operands[] = {image, coordinates, level};
    Expr *texel = expr_create(parser, EXPR_TEXEL, image->type->element, location, operands, level ? 3 : 2);
    texel->is_assignable = object->register_class == 'u';
    return texel;
}

static Expr *index_object(Parser *parser, Expr *object, Expr *index, Location location) {
    const Type *type = object->type;
    Expr *element = NULL;
    switch (type->object->class) {
    case OBJECT_IMAGE: return access_texel(parser, object, index, NULL, location);
    case OBJECT_PATCH:
    case OBJECT_STRUCTURED_BUFFER:
        element = access_element(parser, object, index, type->element, type->length, location);
        break;
    case OBJECT_HEAP: {
        Type *descriptor = type_object(parser->types, object_named("descriptor from a heap"), NULL, 0, false);
        element = access_element(parser, object, index, descriptor, 0, location);
        break;
    }
    default: return NULL;
    }
    element->is_assignable = type->object->register_class == 'u';
    return element;
}

static Expr *index_matrix(Parser *parser, Expr *matrix, Expr *index, Location location) {
    Expr *whole = is_cropped_matrix(matrix) ? matrix->operands[0] : matrix;
    const Type *type = matrix->type;
    Expr *row = access_element(parser, whole, index, type_vector(parser->types, type->scalar, whole->type->columns),
                               type->rows, location);
    return cast(parser, row, type_vector(parser->types, type->scalar, type->columns), location);
}

Expr *access_index(Parser *parser, Expr *object, Expr *index, Location location) {
    Type *type = object->type;
    Expr *element = NULL;
    if (type_is_empty_array(type))
        return access_element(parser, object, index, type->element, 0, location);
    switch (type->kind) {
    case TYPE_ARRAY: return access_element(parser, object, index, type->element, type->length, location);
    case TYPE_VECTOR:
        return access_element(parser, object, index, type_scalar(parser->types, type->scalar), type->columns, location);
    case TYPE_MATRIX: return index_matrix(parser, object, index, location);
    case TYPE_OBJECT: element = index_object(parser, object, index, location); break;
    default: element = try_operator_call(parser, "[]", object, (Exprs){&index, 1, 1}, location); break;
    }
    if (element)
        return element;
    abandon_if_members_lost(parser, type);
    fail_at(parser, location, "a '%s' cannot be indexed [not-indexable]", name_of(parser, type));
}

Expr *access_leaf(Parser *parser, Expr *object, uint32_t leaf) {
    const Type *type = object->type;
    if (type->kind == TYPE_STRUCT) {
        const Field *field = type_field_of_leaf(type, leaf);
        return access_leaf(parser, member_create(parser, object, field, object->location), leaf - field->first_leaf);
    }
    if (type->kind > TYPE_ARRAY || type->kind == TYPE_SCALAR)
        return object;
    uint32_t each = type->kind == TYPE_ARRAY    ? type->element->leaf_count
                    : type->kind == TYPE_MATRIX ? type->columns
                                                : 1;
    Expr *index = expr_number(parser, SCALAR_UINT, (Constant){.bits = leaf / each}, object->location);
    return access_leaf(parser, access_index(parser, object, index, object->location), leaf % each);
}

static Expr *parse_subscript(Parser *parser) {
    expect(parser, TOKEN_OPEN_BRACKET);
    Expr *index = parse_expression(parser);
    expect(parser, TOKEN_CLOSE_BRACKET);
    return index;
}

// texture.mips[level][coordinates] and texture.sample[index][coordinates]
static Expr *try_two_subscripts(Parser *parser, Expr *image, const Symbol *name, Location location) {
    const ObjectInfo *object = image->type->object;
    const char *member = object->flags & OBJECT_MULTISAMPLED ? "sample" : image_has_levels(image->type) ? "mips" : "";
    if (object->class != OBJECT_IMAGE || !text_equal(name->text, member))
        return NULL;
    Expr *level = check_index(parser, parse_subscript(parser), false);
    return access_texel(parser, image, parse_subscript(parser), level, location);
}

static Expr *parse_object_member(Parser *parser, Expr *object, Symbol *name, Location location) {
    Expr *texel = try_two_subscripts(parser, object, name, location);
    if (texel)
        return texel;
    const Type *type = object->type;
    if (type_is_object(type, OBJECT_PATCH) && text_equal(name->text, "Length"))
        return expr_number(parser, SCALAR_UINT, (Constant){.bits = type->length}, location);
    if (!at(parser, TOKEN_OPEN_PAREN) && !at(parser, TOKEN_LESS))
        fail_no_member(parser, type, name, location);
    Call call = parse_call(parser, name, location, true);
    call.object = object;
    if (!type_is_object(type, OBJECT_BUFFER_POINTER) || !text_equal(name->text, "Get") || call.arguments.count)
        return check_method_call(parser, call);
    Expr *contents = expr_create(parser, EXPR_CONTENTS, type->element, location, EXPRS(object));
    contents->is_assignable = true;
    return contents;
}

Expr *after_effects_of(Parser *parser, Expr *object, Expr *member) {
    if (!object || !object->has_effects)
        return member;
    Expr *sequence = expr_create(parser, EXPR_SEQUENCE, member->type, member->location, EXPRS(object, member));
    sequence->is_assignable = member->is_assignable;
    return sequence;
}

static Expr *parse_struct_member(Parser *parser, Expr *object) {
    Name name = {.location = here(parser)};
    require_complete(parser, object->type, name.location);
    if (parser->token[1].kind == TOKEN_COLON_COLON) {
        name = parse_name(parser);
    } else {
        name.symbol = parse_function_name(parser);
        name.binding = scope_find(parser, object->type->record->scope, name.symbol);
        mention_use(parser, MENTION_BINDING, name.symbol, name.location, name.binding);
    }
    const Binding *binding = name.binding;
    if (!binding)
        fail_no_member(parser, object->type, name.symbol, name.location);
    if (binding->kind == BINDING_FIELD)
        return access_field(parser, object, binding->field, name.location);
    if (binding->kind == BINDING_VARIABLE)
        require_initializer(parser, binding);
    if (binding->kind != BINDING_FUNCTIONS)
        return after_effects_of(parser, object, value_named(parser, &name));
    Call call = parse_call(parser, name.symbol, name.location, has_function_templates(binding));
    call.object = object;
    return check_member_call(parser, binding, call);
}

Expr *parse_member(Parser *parser, Expr *object) {
    object = without_constant_buffer(parser, object);
    mention_context(parser, MENTION_DOT, object->type);
    accept_word(parser, WORD_TEMPLATE);
    bool is_empty = type_is_empty_array(object->type);
    if (object->type->kind == TYPE_STRUCT && !is_empty)
        return parse_struct_member(parser, object);
    Location location = here(parser);
    Symbol *name = expect_name(parser);
    mention_use(parser, MENTION_BUILT_IN_MEMBER, name, location, object->type);
    if (type_is_numeric(object->type))
        return access_swizzle(parser, object, name->text, location);
    if ((is_empty || (object->type->kind == TYPE_ARRAY && object->type->length)) && text_equal(name->text, "Length") &&
        !version_at_least(parser->program, 2017)) {
        warn(parser, "deprecated-declarations", location, "an array has 'Length' only in HLSL 2016");
        return expr_number(parser, SCALAR_UINT, (Constant){.bits = object->type->length}, location);
    }
    if (object->type->kind == TYPE_OBJECT)
        return parse_object_member(parser, object, name, location);
    fail_no_member(parser, object->type, name, location);
}
