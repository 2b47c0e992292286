// Reading types: specifiers, array lengths, template arguments, and the built-in templates.
#include "hlsl/check/templates.h"

enum { MATRIX_ORDERS = MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR, MOST_CONTROL_POINTS = 32 };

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

// The arguments of a built-in template.
typedef struct BuiltIn {
    Parser *parser;
    const Name *name;
    TemplateArguments arguments;
} BuiltIn;

static void require_at_most(const BuiltIn *use, uint32_t count) {
    if (use->arguments.count > count)
        fail_at(use->parser, use->name->location, "too many template arguments for '%s'", use->name->symbol->text);
}

static Type *type_argument(const BuiltIn *use, Type *fallback) {
    if (!use->arguments.count && fallback)
        return fallback;
    if (!use->arguments.count || use->arguments.items[0].is_number)
        fail_at(use->parser, use->name->location, "'%s' needs a type as its first argument", use->name->symbol->text);
    return use->arguments.items[0].type;
}

static uint32_t number_argument(const BuiltIn *use, uint32_t index, uint32_t fallback, uint32_t least, uint32_t most) {
    const TemplateArgument *argument = index < use->arguments.count ? &use->arguments.items[index] : NULL;
    uint64_t number = argument ? argument->number.bits : fallback;
    if ((argument && !argument->is_number) || number < least || number > most)
        fail_at(use->parser, use->name->location, "argument %u of '%s' must be a number from %u to %u", index + 1,
                use->name->symbol->text, least, most);
    return (uint32_t)number;
}

static Type *vector_or_matrix(const BuiltIn *use, TypeKind kind) {
    Parser *parser = use->parser;
    require_at_most(use, kind == TYPE_MATRIX ? 3 : 2);
    Type *element = type_argument(use, type_scalar(parser->types, SCALAR_FLOAT));
    if (element->kind != TYPE_SCALAR)
        fail_at(parser, use->name->location, "a %s cannot hold '%s'", use->name->symbol->text,
                name_of(parser, element));
    if (kind == TYPE_VECTOR && model_at_least(parser->program, SHADER_MODEL_6(9)) &&
        number_argument(use, 1, 4, 1, 1024) > 4)
        unsupported(parser, use->name->location, "vectors of more than four components");
    uint32_t first = number_argument(use, 1, 4, 1, 4);
    return kind == TYPE_VECTOR
               ? type_vector(parser->types, element->scalar, first)
               : type_numeric(parser->types, element->scalar, kind, first, number_argument(use, 2, 4, 1, 4));
}

static Type *texel_argument(const BuiltIn *use) {
    Parser *parser = use->parser;
    Type *texel = type_argument(use, type_vector(parser->types, SCALAR_FLOAT, 4));
    require_complete(parser, texel, use->name->location);
    if (texel->has_objects || texel->leaf_count < 1 || texel->leaf_count > 4)
        fail_at(parser, use->name->location, "the elements of '%s' must fit in four scalars", use->name->symbol->text);
    if (!type_is_numeric(texel))
        fail_at(parser, use->name->location, "the elements of '%s' must be scalars or vectors",
                use->name->symbol->text);
    return texel;
}

static Type *data_argument(const BuiltIn *use, const ObjectInfo *object) {
    Parser *parser = use->parser;
    Type *element = type_argument(use, NULL);
    bool may_be_open = // a struct may point to itself
        object->class == OBJECT_BUFFER_POINTER && element->kind == TYPE_STRUCT && !element->record->origin;
    if (!may_be_open)
        require_complete(parser, element, use->name->location);
    if (element->kind == TYPE_ARRAY && !element->length && object->class != OBJECT_BUFFER_POINTER)
        fail_at(parser, use->name->location, "an array in a '%s' needs a length", object->name);
    if (element->has_objects)
        fail_at(parser, use->name->location, "a '%s' cannot hold resources", object->name);
    if (object->class == OBJECT_CONSTANT_BUFFER && element->kind != TYPE_STRUCT)
        fail_at(parser, use->name->location, "a '%s' must hold a struct", object->name);
    return element;
}

// For Direct3D, DXC heeds neither a modifier nor a pragma here.
static bool has_row_major_elements(const BuiltIn *use) {
    const HlslOptions *options = use->parser->program->options;
    return options->direct3d ? options->row_major
                             : with_matrix_order(use->parser, use->arguments.items[0].modifiers) & MODIFIER_ROW_MAJOR;
}

static Type *object_type(const BuiltIn *use, const ObjectInfo *object) {
    Parser *parser = use->parser;
    Type *element = NULL;
    uint32_t number = 0, count = 0;
    bool row_major = false;
    switch (object->class) {
    case OBJECT_IMAGE:
        element = object->flags & OBJECT_FEEDBACK ? type_scalar(parser->types, SCALAR_UINT) : texel_argument(use);
        count = object->flags & OBJECT_MULTISAMPLED ? 2 : 1;
        if (object->flags & OBJECT_FEEDBACK)
            number = number_argument(use, 0, UINT32_MAX, 0, 1);
        else if (parser->program->options->direct3d && count > 1)
            number = number_argument(use, 1, 0, 0, UINT32_MAX);
        break;
    case OBJECT_RAY_QUERY:
        number = number_argument(use, 0, 0, 0, UINT32_MAX);
        count = 2;
        break;
    case OBJECT_PATCH:
    case OBJECT_BUFFER_POINTER:
        element = data_argument(use, object);
        number = object->class == OBJECT_PATCH ? number_argument(use, 1, 0, 1, MOST_CONTROL_POINTS)
                                               : number_argument(use, 1, 0, 0, UINT32_MAX);
        count = 2;
        break;
    case OBJECT_STRUCTURED_BUFFER:
    case OBJECT_APPEND_BUFFER:
    case OBJECT_CONSUME_BUFFER:
    case OBJECT_CONSTANT_BUFFER:
    case OBJECT_STREAM:
        element = data_argument(use, object);
        row_major = type_without_arrays(element)->kind == TYPE_MATRIX && has_row_major_elements(use);
        count = 1;
        break;
    default: break;
    }
    require_at_most(use, count);
    return type_object(parser->types, object, element, number, row_major);
}

static Type *parse_lower_case_type(Parser *parser, const Name *name) {
    const char *text = name->symbol->text;
    if (text_equal(text, "vector") || text_equal(text, "matrix"))
        return vector_or_matrix(&(BuiltIn){parser, name, parse_template_arguments(parser)},
                                text[0] == 'v' ? TYPE_VECTOR : TYPE_MATRIX);
    if (text_equal(text, "sampler"))
        return type_object(parser->types, object_named("SamplerState"), NULL, 0, false);
    return text_equal(text, "string") ? &parser->types->string_type : NULL;
}

Type *parse_built_in_type(Parser *parser, Name *name) {
    Meaning meaning = meaning_of(name->symbol);
    bool in_vk = name->qualifier == parser->unit->vk;
    if (meaning.word == WORD_NUMERIC_TYPE)
        return numeric_type_named(parser, name->symbol);
    if (meaning.word != WORD_OBJECT_TYPE)
        return in_vk ? parse_inline_spirv_type(parser, name) : parse_lower_case_type(parser, name);
    const ObjectInfo *object = &object_infos[meaning.detail];
    if (object->flags & OBJECT_IN_VK && !in_vk && !sees_namespace(parser, parser->unit->vk))
        return NULL;
    BuiltIn use = {parser, name, parse_template_arguments(parser)};
    if (object->class == OBJECT_IMAGE && use.arguments.count)
        name->modifiers |= use.arguments.items[0].modifiers & MODIFIER_NORMALIZED;
    return object_type(&use, object);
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
    if (element->kind == TYPE_ARRAY && !element->length)
        fail_at(parser, location, "only an array's first length can be left out");
    require_room(parser, element, MIN((uint64_t)length, UINT32_MAX) * type_parts(element), location);
    return type_array(parser->types, element, (uint32_t)length);
}
