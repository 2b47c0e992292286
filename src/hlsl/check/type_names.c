// Reading types: specifiers, array lengths and template arguments.
#include "hlsl/check/templates.h"

enum { MATRIX_ORDERS = MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR };

uint32_t with_matrix_order(const Parser *parser, uint32_t modifiers) {
    return modifiers & MATRIX_ORDERS ? modifiers : modifiers | parser->unit->matrix_order;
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
    if (type->kind == TYPE_VOID || (type->kind == TYPE_STRUCT && !type->record->is_complete))
        fail_at(parser, location, "the type '%s' is incomplete", name_of(parser, type));
}

static bool accept_closing_angle(Parser *parser) {
    if (!at(parser, TOKEN_SHIFT_RIGHT))
        return accept(parser, TOKEN_GREATER);
    parser->token += parser->is_half_closed;
    parser->is_half_closed = !parser->is_half_closed;
    return true;
}

TemplateArgument parse_template_argument(Parser *parser) {
    Parser start = *parser;
    Declared declared = {0};
    if (try_type(parser, &declared) && !at(parser, TOKEN_OPEN_PAREN))
        return (TemplateArgument){.type = parse_array_lengths(parser, declared.type), .modifiers = declared.modifiers};
    *parser = start;
    parser->in_template_arguments = true;
    Expr *value = parse_conditional(parser);
    parser->in_template_arguments = start.in_template_arguments;
    if (value->kind != EXPR_CONSTANT || value->type->kind != TYPE_SCALAR || scalar_is_float(value->type->scalar))
        fail_at(parser, value->location, "a template argument must be a type or an integer constant");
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

// 'unsigned' [type] | 'signed' [type]
static Type *parse_signedness(Parser *parser) {
    const Token *word = parser->token++;
    Type *type = word_of(parser->token) == WORD_NUMERIC_TYPE ? numeric_type_named(parser, parser->token++->symbol)
                                                             : type_scalar(parser->types, SCALAR_INT);
    if (!type || !scalar_is_integer(type->scalar))
        fail_at(parser, word->location, "only an integer type can be %s", word->symbol->text);
    if (word_of(word) == WORD_SIGNED)
        return type;
    const ScalarInfo *info = &scalar_info[type->scalar];
    return type_with_scalar(parser->types, type,
                            info->is_min_precision ? SCALAR_MIN16UINT : scalar_integer(info->bits, false));
}

static Type *parse_decltype(Parser *parser) {
    parser->token++;
    Exprs operands = (expect(parser, TOKEN_OPEN_PAREN), parse_arguments(parser));
    if (operands.count != 1)
        fail_at(parser, parser->token[-1].location, "__decltype takes one expression");
    return concrete_type(parser, operands.items[0]->type);
}

static Type *try_named_type(Parser *parser, Declared *declared) {
    if (!is_name(parser->token) && !at(parser, TOKEN_COLON_COLON))
        return NULL;
    Name name = parse_name(parser);
    // A modifier here overrides the alias's.
    declared->modifiers |= name.modifiers & ~(declared->modifiers & MATRIX_ORDERS ? (uint32_t)MATRIX_ORDERS : 0);
    return name.type;
}

static Type *try_specifier(Parser *parser, Declared *declared) {
    switch (word_of(parser->token)) {
    case WORD_VOID: parser->token++; return &parser->types->void_type;
    case WORD_STRUCT:
    case WORD_CLASS:
    case WORD_INTERFACE: return parse_struct(parser);
    case WORD_ENUM: return parse_enumeration(parser);
    case WORD_UNSIGNED:
    case WORD_SIGNED: return parse_signedness(parser);
    case WORD_DECLTYPE: return parse_decltype(parser);
    case WORD_TYPENAME: parser->token++; return try_named_type(parser, declared);
    default: return try_named_type(parser, declared);
    }
}

bool try_type(Parser *parser, Declared *declared) {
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
    while (modifier_at(parser->token) == MODIFIER_CONST && parser->token++)
        declared->modifiers |= MODIFIER_CONST;
    if (written & MATRIX_ORDERS && type_without_arrays(declared->type)->kind != TYPE_MATRIX)
        error_at(parser, start->location, "row_major and column_major apply only to matrices");
    if (written & MODIFIER_NORMALIZED && !(type_is_numeric(declared->type) && scalar_is_float(declared->type->scalar)))
        error_at(parser, start->location, "snorm and unorm apply only to floating-point types");
    if (type_is_resource(declared->type))
        declared->type->is_ever_coherent |= !!(declared->modifiers & MODIFIER_COHERENT);
    return true;
}

void parse_type(Parser *parser, Declared *declared) {
    if (try_type(parser, declared))
        return;
    parse_modifiers(parser);
    if (!is_name(parser->token))
        fail_expecting(parser, "a type");
    Name name = parse_name(parser);
    if (meaning_of(name.symbol).word == WORD_NUMERIC_TYPE && !name.binding)
        fail_at(parser, name.location, "'%s' needs native 16-bit types (-enable-16bit-types)", name.symbol->text);
    fail_at(parser, name.location, name.binding ? "'%s' is not a type" : "unknown type name '%s'", name.symbol->text);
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
    if (length <= 0 && !is_unbounded)
        fail_at(parser, location, "an array's length must be positive");
    expect(parser, TOKEN_CLOSE_BRACKET);
    nest_deeper(parser);
    element = parse_array_lengths(parser, element);
    parser->depth--;
    require_complete(parser, element, location);
    if (type_is_unsized(element))
        fail_at(parser, location, "only an array's first length can be left out");
    require_room(parser, element, MIN((uint64_t)length, UINT32_MAX) * type_parts(element), location);
    return type_array(parser->types, element, (uint32_t)length);
}
