// Reading types: specifiers, array lengths and template arguments.
#include "hlsl/check/type_names.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"

enum { MATRIX_ORDERS = MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR };

uint32_t with_matrix_order(const Parser *parser, uint32_t modifiers) {
    return modifiers & MATRIX_ORDERS
               ? modifiers
               : modifiers | (parser->program->options->row_major ? MODIFIER_ROW_MAJOR : MODIFIER_COLUMN_MAJOR);
}

void require_room(const Parser *parser, const Type *part, uint64_t count, Location location) {
    if (part->depth >= MOST_NESTING)
        fail_for_limit(parser, location, "types within each other", MOST_NESTING);
    if (count > MOST_LEAVES)
        fail_for_limit(parser, location, "scalars in one array or struct", MOST_LEAVES);
}

void require_complete(Parser *parser, Type *type, Location location) {
    type = type_without_arrays(type);
    complete_instance(parser, type, location);
    if (type->kind == TYPE_VOID || (type->kind == TYPE_STRUCT && !type->record->is_complete)) {
        abandon_if_members_lost(parser, type);
        fail_at(parser, location, "the type '%s' is incomplete [incomplete-type]", name_of(parser, type));
    }
}

static bool accept_closing_angle(Parser *parser) {
    if (!at(parser, TOKEN_SHIFT_RIGHT))
        return accept(parser, TOKEN_GREATER);
    if (!parser->is_half_closed && !version_at_least(parser->program, 2022))
        refuse_as_dxc(parser, here(parser),
                      "before HLSL 202x, two lists of template arguments must end in '> >' [right-angles]");
    parser->token += parser->is_half_closed;
    parser->is_half_closed = !parser->is_half_closed;
    return true;
}

static void parse_type_into(Parser *parser, void *declared) {
    parse_type(parser, declared);
}

// A template's name with no arguments after it, which may also name a type.
static TemplateArgument try_template_name(Parser *parser) {
    const Token *last = parser->token;
    while (last->kind == TOKEN_COLON_COLON || (is_name(last) && last[1].kind == TOKEN_COLON_COLON))
        last++;
    TokenKind next = word_of(last) == WORD_PLAIN || word_of(last) == WORD_OBJECT_TYPE ? last[1].kind : TOKEN_END;
    bool ends = next == TOKEN_COMMA || next == TOKEN_GREATER || next == TOKEN_SHIFT_RIGHT;
    Template *template = ends ? template_at(parser, parser->scope, &(const Token *){parser->token}) : NULL;
    if (!template)
        return (TemplateArgument){0};
    Parser reader = parser_at(parser, parser->token, parser->scope);
    reader.is_tentative = true;
    Declared declared = {0};
    bool is_type = attempt(&reader, parse_type_into, &declared);
    parser->token = last + 1;
    return (TemplateArgument){.type = is_type ? declared.type : &parser->types->void_type, .template = template};
}

TemplateArgument parse_template_argument(Parser *parser) {
    TemplateArgument named = try_template_name(parser);
    if (named.template)
        return named;
    Parser start = *parser;
    Declared declared = {0};
    if (try_type(parser, &declared) && !at(parser, TOKEN_OPEN_PAREN))
        return (TemplateArgument){.type = parse_array_lengths(parser, declared.type), .modifiers = declared.modifiers};
    *parser = start;
    parser->in_template_arguments = true;
    Expr *value = parse_conditional(parser);
    parser->in_template_arguments = start.in_template_arguments;
    if (!is_constant_expression(value) || value->type->kind != TYPE_SCALAR || scalar_is_float(value->type->scalar))
        fail_at(parser, value->location,
                "a template argument must be a type or an integer constant [template-argument]");
    return (TemplateArgument){.type = value->type, .is_number = true, .number = value->values[0]};
}

TemplateArguments parse_template_arguments(Parser *parser) {
    TemplateArguments arguments = {0};
    if (!accept(parser, TOKEN_LESS) || accept_closing_angle(parser))
        return arguments;
    nest_deeper(parser);
    do {
        TemplateArgument argument = parse_template_argument(parser);
        ARRAY_PUSH(parser->arena, arguments, argument);
    } while (accept(parser, TOKEN_COMMA));
    parser->depth--;
    if (!accept_closing_angle(parser))
        fail_expecting(parser, "'>'");
    return arguments;
}

static void imply_modifiers(Declared *declared, uint32_t modifiers) {
    declared->implied_modifiers |= modifiers & ~declared->modifiers;
    declared->modifiers |= modifiers;
}

static Type *try_named_type(Parser *parser, Declared *declared) {
    if (!is_name(parser->token) && !at(parser, TOKEN_COLON_COLON) && !at_decltype_qualifier(parser))
        return NULL;
    Name name = parse_name(parser);
    imply_modifiers(declared, name.modifiers);
    return name.type;
}

// 'unsigned' [type] | 'signed' [type]
static Type *parse_signedness(Parser *parser, Declared *declared) {
    const Token *word = parser->token++;
    Type *type = try_named_type(parser, declared);
    if (!type || word_of(word) == WORD_SIGNED)
        refuse_as_dxc(parser, word->location, "HLSL has no 'signed', nor 'unsigned' without a type [not-in-hlsl]");
    if (!type) {
        parser->token = word + 1;
        type = type_scalar(parser->types, SCALAR_INT);
    }
    if (!type_is_numeric(type) || !scalar_is_integer(type->scalar) || type->scalar == SCALAR_MIN12INT)
        fail_at(parser, word->location, "'%s' cannot be %s [invalid-modifier]", name_of(parser, type),
                word->symbol->text);
    if (word_of(word) == WORD_SIGNED)
        return type;
    const ScalarInfo *info = &scalar_info[type->scalar];
    return type_with_scalar(parser->types, type,
                            info->is_min_precision ? SCALAR_MIN16UINT : scalar_integer(info->bits, false));
}

// The const and matrix order of the variable or member that the operand at `token` names.
static uint32_t modifiers_of_operand(Parser *parser, const Token *token, const Expr *operand) {
    bool is_plain = is_name(token) && token[1].kind == TOKEN_CLOSE_PAREN;
    const Binding *binding = is_plain ? look_up(parser, token->symbol) : NULL;
    uint32_t modifiers = binding && binding->kind == BINDING_VARIABLE ? binding->variable->declared.modifiers
                         : operand->kind == EXPR_MEMBER               ? operand->field->declared.modifiers
                                                                      : 0;
    return modifiers & (MODIFIER_CONST | (type_without_arrays(operand->type)->kind == TYPE_MATRIX ? MATRIX_ORDERS : 0));
}

Type *parse_decltype(Parser *parser, Declared *declared) {
    parser->token++;
    expect(parser, TOKEN_OPEN_PAREN);
    const Token *start = parser->token;
    Expr *operand = parse_unevaluated(parser, parse_expression);
    expect(parser, TOKEN_CLOSE_PAREN);
    imply_modifiers(declared, modifiers_of_operand(parser, start, operand));
    return concrete_type(parser, operand->type);
}

static Type *try_specifier(Parser *parser, Declared *declared) {
    switch (word_of(parser->token)) {
    case WORD_VOID: parser->token++; return &parser->types->void_type;
    case WORD_STRUCT:
    case WORD_CLASS:
    case WORD_INTERFACE: return parse_struct(parser);
    case WORD_ENUM: return parse_enumeration(parser);
    case WORD_UNSIGNED:
    case WORD_SIGNED: return parse_signedness(parser, declared);
    case WORD_DECLTYPE: return (at_decltype_qualifier(parser) ? try_named_type : parse_decltype)(parser, declared);
    case WORD_TYPENAME: parser->token++; return try_named_type(parser, declared);
    default: return try_named_type(parser, declared);
    }
}

bool is_dependent(Parser *parser, const Token *start) {
    for (const Token *token = start; token < parser->token && is_in_instance(parser->scope); token++) {
        const Binding *binding = is_name(token) ? look_up(parser, token->symbol) : NULL;
        if (binding && is_in_instance(binding->scope))
            return true;
    }
    return false;
}

// A pragma orders a matrix that has no order yet, but neither an alias of an array nor what depends on a template.
static void settle_matrix_order(Parser *parser, Declared *declared, const Token *start) {
    bool is_written = declared->modifiers & ~declared->implied_modifiers & MATRIX_ORDERS;
    if (is_written && type_without_arrays(declared->type)->kind != TYPE_MATRIX)
        error_at(parser, start->location, "row_major and column_major apply only to matrices [invalid-modifier]");
    else if (is_written && (declared->type->kind != TYPE_MATRIX || is_dependent(parser, start)))
        refuse_as_dxc(parser, start->location,
                      "an order cannot be given to an alias of an array, nor to a type that depends on a template "
                      "[invalid-modifier]");
    if ((declared->modifiers & MATRIX_ORDERS) == MATRIX_ORDERS) {
        refuse_as_dxc(parser, start->location,
                      "this matrix would be both row_major and column_major [conflicting-modifiers]");
        declared->modifiers &= ~(declared->implied_modifiers & MATRIX_ORDERS);
    }
    if (declared->type->kind != TYPE_MATRIX || declared->modifiers & MATRIX_ORDERS)
        return;
    uint32_t order = pragma_matrix_order(parser, parser->token - 1);
    if (order && !is_dependent(parser, start))
        imply_modifiers(declared, order);
}

bool try_type(Parser *parser, Declared *declared) {
    enum { MAY_FOLLOW = MODIFIER_CONST | MODIFIER_STATIC | MODIFIER_EXTERN | MODIFIER_VOLATILE };
    const Token *start = parser->token;
    uint32_t outer_modifiers = declared->modifiers;
    declared->modifiers |= parse_modifiers(parser);
    uint32_t written = declared->modifiers;
    declared->type = try_specifier(parser, declared);
    if (!declared->type) {
        parser->token = start;
        declared->modifiers = outer_modifiers;
        return false;
    }
    settle_matrix_order(parser, declared, start);
    while (modifier_at(parser->token) & MAY_FOLLOW)
        declared->modifiers |= modifier_at(parser->token++);
    if (written & MODIFIER_NORMALIZED && !(type_is_numeric(declared->type) && scalar_is_float(declared->type->scalar)))
        error_at(parser, start->location, "snorm and unorm apply only to floating-point types [invalid-modifier]");
    if ((declared->modifiers & MODIFIER_NORMALIZED) == MODIFIER_NORMALIZED)
        refuse_as_dxc(parser, start->location, "this type would be both snorm and unorm [conflicting-modifiers]");
    return true;
}

void fail_for_type(Parser *parser) {
    parse_modifiers(parser);
    if (!is_name(parser->token))
        fail_expecting(parser, "a type");
    Name name = parse_name(parser);
    if (meaning_of(name.symbol).word == WORD_NUMERIC_TYPE && !name.binding)
        fail_at(parser, name.location, "'%s' needs native 16-bit types (-enable-16bit-types) [needs-16-bit-types]",
                name.symbol->text);
    if (!name.binding)
        fail_undeclared(parser, &name, USE_TYPE);
    fail_at(parser, name.location, "'%s' is not a type [not-a-type]", name.symbol->text);
}

void parse_type(Parser *parser, Declared *declared) {
    if (!try_type(parser, declared))
        fail_for_type(parser);
}

static Type *empty_array(Parser *parser, Type *element, Location location) {
    for (uint32_t i = 0; element->has_objects && i < element->leaf_count; i++) {
        if (type_is_object(type_leaf(parser->types, element, i), OBJECT_RAY_QUERY))
            fail_at(parser, location, "an array of ray queries cannot be empty [array-length]");
    }
    MapEntry *entry = map_entry(&parser->types->derived, BYTES_OF(element));
    if (!entry->value) {
        const char *name = text_format(parser->arena, "%s[0]", name_of(parser, element));
        Type *array = entry->value = struct_create(parser, name, location, parser->unit->global);
        array->element = element;
        array->record->is_complete = true;
    }
    return entry->value;
}

Type *array_of_length(Parser *parser, Type *element, uint32_t length, Location location) {
    require_room(parser, element, (uint64_t)length * type_parts(element), location);
    return length ? type_array(parser->types, element, length) : empty_array(parser, element, location);
}

// lengths := ('[' [constant] ']')*
Type *parse_array_lengths(Parser *parser, Type *element) {
    Location location = here(parser);
    if (!accept(parser, TOKEN_OPEN_BRACKET))
        return element;
    bool is_unbounded = at(parser, TOKEN_CLOSE_BRACKET), was_in_arguments = parser->in_template_arguments;
    parser->in_template_arguments = false;
    int64_t length = is_unbounded ? 0 : parse_integer_constant(parser);
    parser->in_template_arguments = was_in_arguments;
    if (length < 0)
        fail_at(parser, location, "an array's length cannot be negative [array-length]");
    expect(parser, TOKEN_CLOSE_BRACKET);
    nest_deeper(parser);
    element = parse_array_lengths(parser, element);
    parser->depth--;
    require_complete(parser, element, location);
    if (type_is_unsized(element))
        fail_at(parser, location, "only an array's first length can be left out [missing-array-length]");
    // For global resources, a length of 0 is the older way to leave it out.
    is_unbounded |= !length && type_is_resource(element) && !parser->struct_depth && !parser->function;
    return is_unbounded ? type_array(parser->types, element, 0)
                        : array_of_length(parser, element, (uint32_t)MIN(length, UINT32_MAX), location);
}
