// Matches calls against the signatures of intrinsics.h. The rules are DXC's, and stricter than those of other calls: a
// vector never stands for a scalar or a matrix, and of two sizes the smaller counts, even if it is 1.
#include "hlsl/check/calls.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/intrinsic_calls.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/scopes.h"

enum { MOST_WORDS = 12, NO_INTRINSIC = 1, FIRST_INTRINSIC = 2 };

typedef struct SignatureWord {
    char letter;
    char shape; // 'T' or 'V' if it follows the arguments
    uint8_t sizes[2];
    bool is_output, is_reference;
} SignatureWord;

typedef struct Signature {
    SignatureWord result, parameters[MOST_WORDS];
    uint32_t count, required;
    bool is_variadic;
} Signature;

// What one call's arguments agree on.
typedef struct Matcher {
    Parser *parser;
    const Intrinsic *row;
    const Call *call;
    Scalar scalar; // SCALAR_COUNT until an argument gives it
    bool has_enumeration, has_only_enumerations;
    Type shape; // only its kind and its sizes
} Matcher;

static const Intrinsic *first_method(uint32_t receivers, const Symbol *name) {
    const Intrinsic *row = intrinsic_methods;
    while (row->name && !(row->receivers & receivers && text_equal(row->name, name->text)))
        row++;
    return row->name ? row : NULL;
}

static const Intrinsic *first_function(Symbol *name) {
    Meaning meaning = meaning_of(name);
    if (!meaning.intrinsic) {
        const Intrinsic *row = intrinsic_functions;
        while (row->name && (row->name[0] != name->text[0] || !text_equal(row->name, name->text)))
            row++;
        meaning.intrinsic = row->name ? FIRST_INTRINSIC + (uint32_t)(row - intrinsic_functions) : NO_INTRINSIC;
        name->meaning = meaning.bits;
    }
    return meaning.intrinsic == NO_INTRINSIC ? NULL : &intrinsic_functions[meaning.intrinsic - FIRST_INTRINSIC];
}

const Intrinsic *find_intrinsic(const Parser *parser, const Name *name) {
    const Unit *unit = parser->unit;
    if (name->qualifier == unit->hit_object)
        return first_method(IN_HIT_OBJECT, name->symbol);
    const Intrinsic *row = first_function(name->symbol);
    if (!row)
        return NULL;
    const Scope *home = row->receivers == IN_VK ? unit->vk : row->receivers == IN_DX ? unit->dx : unit->global;
    return (name->qualifier ? name->qualifier == home : home == unit->global || sees_namespace(parser, home)) ? row
                                                                                                              : NULL;
}

static const char *read_word(const char *text, SignatureWord *word) {
    *word = (SignatureWord){.is_output = *text == '>', .is_reference = *text == '&'};
    text += word->is_output || word->is_reference;
    word->letter = (char)(*text == 'T' || *text == 'V' ? 'S' : *text++);
    if (*text == 'T' || *text == 'V')
        word->shape = *text++;
    for (int i = 0; *text && *text != ' '; text++)
        word->sizes[i++] = (uint8_t)(*text - '0');
    return text + (*text == ' ');
}

// With `has_sampler` the texture has its own sampler, so the signature's sampler parameter is left out.
static void read_signature(const char *text, bool has_sampler, Signature *signature) {
    signature->count = 0;
    signature->required = UINT32_MAX;
    for (text = read_word(text, &signature->result); *text && *text != '.';) {
        if (*text == '|') {
            signature->required = signature->count;
            text += strlen("| ");
            continue;
        }
        SignatureWord *word = &signature->parameters[signature->count];
        text = read_word(text, word);
        signature->count += !has_sampler || !strchr("scz", word->letter);
    }
    signature->is_variadic = *text == '.';
    signature->required = MIN(signature->required, signature->count);
}

static bool agree_on_scalar(Matcher *matcher, const Expr *argument, bool keeps_literals) {
    ScalarSet set = matcher->row->scalars;
    if (!scalar_set_admits(set, argument->type))
        return false;
    Scalar scalar = argument->type->record ? SCALAR_LITERAL_INT // an enumeration yields to any other type
                    : keeps_literals       ? argument->type->scalar
                                           : argument_scalar(set, argument);
    bool is_first = matcher->scalar == SCALAR_COUNT;
    matcher->has_enumeration |= argument->type->record != NULL;
    matcher->has_only_enumerations = argument->type->record && (is_first || matcher->has_only_enumerations);
    matcher->scalar = is_first ? scalar : scalar_common(matcher->scalar, scalar);
    return true;
}

static bool settle_scalar(Matcher *matcher) {
    if (matcher->scalar == SCALAR_COUNT)
        return true;
    ScalarSet set = matcher->row->scalars;
    Scalar agreed = matcher->has_enumeration ? scalar_concrete(matcher->scalar) : matcher->scalar;
    matcher->scalar = matcher->has_only_enumerations ? default_scalar(set) : scalar_in_set(set, agreed);
    return matcher->scalar != SCALAR_COUNT;
}

static bool agree_on_shape(Type *shape, const Type *type) {
    if (type->kind == TYPE_SCALAR)
        return true;
    if (shape->kind == TYPE_SCALAR)
        *shape = *type;
    shape->rows = MIN(shape->rows, type->rows);
    shape->columns = MIN(shape->columns, type->columns);
    return shape->kind == type->kind;
}

// A scalar stands for any shape, and a longer vector for a shorter.
static bool has_shape(const Type *type, bool takes_vector, uint32_t length) {
    return type->kind == TYPE_SCALAR || (takes_vector && type->kind == TYPE_VECTOR && type->columns >= length);
}

static uint32_t image_word_length(char letter, const Type *image) {
    return letter == 'D' || letter == 'O' ? image_dimensions(image) : image_coordinates(image) + (letter == 'M');
}

static bool takes_number(const SignatureWord *word) {
    return strchr("biufdhwWQSUIkCLDOM", word->letter);
}

static bool number_fits(Matcher *matcher, const SignatureWord *word, const Expr *argument, bool keeps_literals) {
    const Type *type = argument->type;
    if (!type_is_numeric(type) || (word->letter == 'S' && !agree_on_scalar(matcher, argument, keeps_literals)) ||
        (word->letter == 'k' && !scalar_set_admits(SCALARS_UNSIGNED, type)))
        return false;
    if (word->shape)
        return (word->shape == 'T' || type->kind != TYPE_MATRIX) && agree_on_shape(&matcher->shape, type);
    bool is_for_image = strchr("CLDOM", word->letter);
    return has_shape(type, word->sizes[0] || is_for_image,
                     is_for_image ? image_word_length(word->letter, matcher->call->object->type) : word->sizes[0]);
}

static bool is_barrier_view(const Type *type) {
    return type_is_resource(type) && type->object->register_class == 'u' &&
           type->object->class != OBJECT_CONSUME_BUFFER &&
           !(type->object->flags & (OBJECT_MULTISAMPLED | OBJECT_ORDERED | OBJECT_FEEDBACK));
}

static bool object_fits(char letter, const Type *type) {
    switch (letter) {
    case 'P': return type->kind == TYPE_STRUCT;
    case 'B': return is_barrier_view(type);
    case 'q': return type_is_object(type, OBJECT_RAY_QUERY);
    default: return true;
    }
}

static bool is_bit_field(const Expr *expr) {
    return expr->kind == EXPR_MEMBER && expr->field->bit_width;
}

static bool deduce(Matcher *matcher, const Signature *signature) {
    const Exprs *arguments = &matcher->call->arguments;
    for (uint32_t i = 0; i < MIN(arguments->count, signature->count); i++) {
        const SignatureWord *word = &signature->parameters[i];
        const Expr *argument = arguments->items[i];
        if ((word->is_output || word->is_reference) && is_bit_field(argument))
            return false;
        if (takes_number(word) ? !number_fits(matcher, word, argument, signature->result.letter == 'S')
                               : !object_fits(word->letter, argument->type))
            return false;
    }
    if (signature->count && signature->parameters[0].shape == 'V')
        matcher->shape.kind = TYPE_VECTOR;
    return settle_scalar(matcher);
}

static Scalar atomic_operand(const Matcher *matcher, char letter, const Expr *argument) {
    uint32_t bits = matcher->row->detail ? matcher->row->detail : scalar_info[matcher->scalar].bits;
    Scalar without_sign = scalar_integer(bits, false);
    bool is_unsigned = !argument->type->record && argument_scalar(SCALARS_ATOMIC, argument) == without_sign;
    return letter == 'U' || is_unsigned ? without_sign : scalar_integer(bits, true);
}

static Scalar scalar_of_letter(const Matcher *matcher, char letter, const Expr *argument) {
    static const char letters[] = "biukfdhwWQnN";
    static const Scalar scalars[] = {SCALAR_BOOL,   SCALAR_INT,    SCALAR_UINT,        SCALAR_UINT,
                                     SCALAR_FLOAT,  SCALAR_DOUBLE, SCALAR_FLOAT16,     SCALAR_INT16,
                                     SCALAR_UINT16, SCALAR_UINT64, SCALAR_PACKED_INT8, SCALAR_PACKED_UINT8};
    if (letter == 'S')
        return matcher->scalar;
    if (letter == 'U' || letter == 'I')
        return atomic_operand(matcher, letter, argument);
    const char *found = strchr(letters, letter);
    return found ? scalars[found - letters] : SCALAR_COUNT;
}

static Type *image_word_type(Types *types, char letter, const Type *image) {
    if (letter == 'G')
        return type_vector(types, image->element->scalar, 4);
    return type_components(types, letter == 'C' || letter == 'D' ? SCALAR_FLOAT : SCALAR_INT,
                           image_word_length(letter, image));
}

static Type *object_word_type(const Matcher *matcher, const char *name) {
    return type_object(matcher->parser->types, object_named(name), NULL, 0, false);
}

static Type *sampler_type(const Matcher *matcher) {
    bool compares = false;
    FOR_EACH(Expr *, argument, matcher->call->arguments)
        compares |= type_is_object((*argument)->type, OBJECT_COMPARISON_SAMPLER);
    return object_word_type(matcher, compares ? "SamplerComparisonState" : "SamplerState");
}

// Before HLSL 2018, a byte address buffer stores only words.
static Type *stored_argument_type(const Matcher *matcher, const Expr *argument) {
    Parser *parser = matcher->parser;
    bool is_word = argument->type == type_scalar(parser->types, SCALAR_LITERAL_INT) ||
                   (matcher->call->object && !version_at_least(parser->program, 2018));
    return is_word ? type_scalar(parser->types, SCALAR_UINT) : concrete_type(parser, argument->type);
}

// `argument` is NULL for the result.
static Type *word_type(const Matcher *matcher, const SignatureWord *word, const Expr *argument) {
    Parser *parser = matcher->parser;
    Types *types = parser->types;
    Scalar scalar = scalar_of_letter(matcher, word->letter, argument);
    if (scalar != SCALAR_COUNT) {
        if (word->shape)
            return type_with_scalar(types, &matcher->shape, scalar);
        return word->sizes[1] ? type_numeric(types, scalar, TYPE_MATRIX, word->sizes[0], word->sizes[1])
                              : type_components(types, scalar, MAX(word->sizes[0], 1));
    }
    const TemplateArguments *given = &matcher->call->template_arguments;
    switch (word->letter) {
    case 'v': return &types->void_type;
    case '"': return &types->string_type;
    case '*':
    case 'P':
    case 'q':
    case 'B': return concrete_type(parser, argument->type);
    case 'E': return matcher->call->object->type->element;
    case 'R': return predeclared_struct(parser, "RayDesc");
    case 'Y': return predeclared_struct(parser, "BuiltInTrianglePositions");
    case 'H': return object_word_type(matcher, "HitObject");
    case 'A': return object_word_type(matcher, "RaytracingAccelerationStructure");
    case 's': return object_word_type(matcher, "SamplerState");
    case 'c': return object_word_type(matcher, "SamplerComparisonState");
    case 'z': return sampler_type(matcher);
    case 'X':
        return given->count ? given->items[0].type
               : argument   ? stored_argument_type(matcher, argument)
                            : type_scalar(types, SCALAR_UINT);
    default: return image_word_type(types, word->letter, matcher->call->object->type);
    }
}

static IntrinsicMatch start_match(const Matcher *matcher) {
    const Call *call = matcher->call;
    size_t size = sizeof(IntrinsicCall) + (call->arguments.count + 1) * sizeof(IntrinsicParameter);
    IntrinsicMatch match = {.call = arena_allocate(matcher->parser->arena, size)};
    match.call->row = matcher->row;
    match.call->scalar = matcher->scalar;
    if (call->object)
        match.call->parameters[0] = (IntrinsicParameter){.type = call->object->type, .is_reference = true};
    return match;
}

static IntrinsicParameter *parameter_of(const Matcher *matcher, const IntrinsicMatch *match, uint32_t argument) {
    return &match->call->parameters[argument + (matcher->call->object != NULL)];
}

static IntrinsicMatch with_cost(const Matcher *matcher, IntrinsicMatch match) {
    const Exprs *arguments = &matcher->call->arguments;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const IntrinsicParameter *parameter = parameter_of(matcher, &match, i);
        const Expr *argument = arguments->items[i];
        uint64_t cost =
            argument_cost(matcher->parser, argument, parameter->type, !parameter->is_output, parameter->is_output);
        if (cost == NO_CONVERSION || argument->type->kind == TYPE_VOID ||
            (parameter->is_reference && parameter->type != argument->type))
            return (IntrinsicMatch){0};
        match.cost += cost;
    }
    return match;
}

static Signature signature_for(const Matcher *matcher) {
    const Expr *object = matcher->call->object;
    Signature signature;
    read_signature(matcher->row->signature, object && object->type->object->flags & OBJECT_WITH_SAMPLER, &signature);
    return signature;
}

static IntrinsicMatch match_signature(Matcher *matcher) {
    const Call *call = matcher->call;
    Signature signature = signature_for(matcher);
    uint32_t count = call->arguments.count;
    if (count < signature.required || (count > signature.count && !signature.is_variadic) ||
        !deduce(matcher, &signature))
        return (IntrinsicMatch){0};
    bool stays_literal = matcher->row->lowering == LOWER_WAVE && matcher->scalar == SCALAR_LITERAL_INT;
    if (!intrinsic_is_pure(matcher->row) && !stays_literal)
        matcher->scalar = scalar_concrete(matcher->scalar);
    IntrinsicMatch match = start_match(matcher);
    for (uint32_t i = 0; i < count; i++) {
        const SignatureWord *word = i < signature.count ? &signature.parameters[i] : &(SignatureWord){.letter = '*'};
        *parameter_of(matcher, &match, i) = (IntrinsicParameter){word_type(matcher, word, call->arguments.items[i]),
                                                                 word->letter,
                                                                 word->is_output,
                                                                 word->is_reference,
                                                                 word->shape == 'T',
                                                                 false};
    }
    match.result = word_type(matcher, &signature.result, NULL);
    return with_cost(matcher, match);
}

static bool deduce_scalar(Matcher *matcher, uint32_t count) {
    if (matcher->call->arguments.count != count)
        return false;
    FOR_EACH(Expr *, argument, matcher->call->arguments) {
        if (!type_is_numeric((*argument)->type) || !agree_on_scalar(matcher, *argument, true))
            return false;
    }
    return settle_scalar(matcher);
}

// A vector on the left is a row, and on the right a column. The longer inner size is cut to the shorter.
static IntrinsicMatch match_product(Matcher *matcher) {
    if (!deduce_scalar(matcher, 2))
        return (IntrinsicMatch){0};
    Types *types = matcher->parser->types;
    Scalar scalar = matcher->scalar;
    const Type *a = matcher->call->arguments.items[0]->type, *b = matcher->call->arguments.items[1]->type;
    IntrinsicMatch match = start_match(matcher);
    Type **left = &match.call->parameters[0].type, **right = &match.call->parameters[1].type;
    if (a->kind == TYPE_SCALAR || b->kind == TYPE_SCALAR) {
        *left = type_with_scalar(types, a, scalar);
        *right = type_with_scalar(types, b, scalar);
        match.result = a->kind == TYPE_SCALAR ? *right : *left;
        return with_cost(matcher, match);
    }
    uint32_t inner = MIN(a->columns, b->kind == TYPE_VECTOR ? b->columns : b->rows);
    *left = type_numeric(types, scalar, a->kind, a->rows, inner);
    *right = b->kind == TYPE_VECTOR ? type_vector(types, scalar, inner)
                                    : type_numeric(types, scalar, TYPE_MATRIX, inner, b->columns);
    if (a->kind == TYPE_MATRIX)
        match.result = b->kind == TYPE_MATRIX ? type_numeric(types, scalar, TYPE_MATRIX, a->rows, b->columns)
                                              : type_vector(types, scalar, a->rows);
    else
        match.result = b->kind == TYPE_MATRIX ? type_vector(types, scalar, b->columns) : type_scalar(types, scalar);
    return with_cost(matcher, match);
}

static IntrinsicMatch match_matrix_function(Matcher *matcher) {
    if (!deduce_scalar(matcher, 1) || matcher->call->arguments.items[0]->type->kind == TYPE_VECTOR)
        return (IntrinsicMatch){0};
    Types *types = matcher->parser->types;
    const Type *matrix = matcher->call->arguments.items[0]->type;
    bool transposes = matcher->row->lowering == LOWER_TRANSPOSE;
    uint32_t side = MIN(matrix->rows, matrix->columns), rows = transposes ? matrix->rows : side,
             columns = transposes ? matrix->columns : side;
    IntrinsicMatch match = start_match(matcher);
    match.call->parameters[0].type = type_numeric(types, matcher->scalar, TYPE_MATRIX, rows, columns);
    match.result = transposes ? type_numeric(types, matcher->scalar, TYPE_MATRIX, columns, rows)
                              : type_scalar(types, matcher->scalar);
    return with_cost(matcher, match);
}

// ([level,] out sizes... [, out levels or samples])
static IntrinsicMatch match_image_size(Matcher *matcher) {
    const Type *image = matcher->call->object->type;
    const ObjectInfo *object = image->object;
    uint32_t sizes = image_size_count(image), count = matcher->call->arguments.count;
    bool is_multisampled = object->flags & OBJECT_MULTISAMPLED;
    bool takes_level = count == sizes + 2 && image_has_levels(image);
    if (!takes_level && count != sizes + is_multisampled)
        return (IntrinsicMatch){0};
    IntrinsicMatch match = start_match(matcher);
    for (uint32_t i = 0; i < count; i++) {
        // A texture's sizes may go to any sort of number, and a buffer's not.
        SignatureWord word = {.letter = object->form == SpvDimBuffer ? 'k' : 'u'};
        if (!number_fits(matcher, &word, matcher->call->arguments.items[i], false))
            return (IntrinsicMatch){0};
        *parameter_of(matcher, &match, i) = (IntrinsicParameter){
            .type = type_scalar(matcher->parser->types, SCALAR_UINT), .is_output = i || !takes_level};
    }
    match.result = &matcher->parser->types->void_type;
    return with_cost(matcher, match);
}

static IntrinsicMatch match_pointer_cast(Matcher *matcher) {
    const Call *call = matcher->call;
    const TemplateArguments *given = &call->template_arguments;
    Type *from = call->arguments.count == 1 ? call->arguments.items[0]->type : NULL;
    if (!from || !type_is_object(from, OBJECT_BUFFER_POINTER) || !given->count || given->items[0].is_number)
        return (IntrinsicMatch){0};
    Type *target = given->items[0].type;
    if (target->has_objects || target->kind >= TYPE_STRING ||
        (matcher->row->code && !type_derives_from(from->element, target)))
        return (IntrinsicMatch){0};
    IntrinsicMatch match = start_match(matcher);
    match.call->parameters[0].type = from;
    uint32_t alignment = given->count > 1 ? (uint32_t)given->items[1].number.bits : from->length;
    match.result = type_object(matcher->parser->types, from->object, target, alignment, false);
    return match;
}

static Matcher matcher_create(Parser *parser, const Intrinsic *row, const Call *call) {
    return (Matcher){parser, row, call, .scalar = SCALAR_COUNT, .shape = {.rows = 1, .columns = 1}};
}

static IntrinsicMatch match_row(Parser *parser, const Intrinsic *row, const Call *call) {
    Matcher matcher = matcher_create(parser, row, call);
    switch (row->signature ? LOWER_GLSL : row->lowering) {
    case LOWER_MUL: return match_product(&matcher);
    case LOWER_TRANSPOSE:
    case LOWER_DETERMINANT: return match_matrix_function(&matcher);
    case LOWER_IMAGE_SIZE: return match_image_size(&matcher);
    case LOWER_POINTER_CAST: return match_pointer_cast(&matcher);
    default: return match_signature(&matcher);
    }
}

const Intrinsic *find_method(const Type *object, const Symbol *name) {
    return first_method(receivers_of(object), name);
}

// As in DXC, a vector or a matrix that an intrinsic makes is of floats where its arguments are of 32-bit halves.
static IntrinsicMatch without_halves(Parser *parser, IntrinsicMatch match) {
    const char *signature = match.call->row->signature;
    bool is_given = signature && (signature[0] == 'E' || signature[0] == 'X');
    if (!is_given && type_is_numeric(match.result) && match.result->kind != TYPE_SCALAR &&
        match.result->scalar == SCALAR_HALF)
        match.result = type_with_scalar(parser->types, match.result, SCALAR_FLOAT);
    return match;
}

IntrinsicMatch match_intrinsic(Parser *parser, const Intrinsic *row, const Call *call) {
    uint32_t receivers = call->object ? receivers_of(call->object->type) : 0;
    for (const Intrinsic *first = row; row == first || (row->name && text_equal(row->name, first->name)); row++) {
        IntrinsicMatch match =
            !call->object || row->receivers & receivers ? match_row(parser, row, call) : (IntrinsicMatch){0};
        if (match.call)
            return without_halves(parser, match);
    }
    return (IntrinsicMatch){0};
}

static const char *word_text(const Matcher *matcher, const SignatureWord *word) {
    static const char letters[] = "UI*PqBXz";
    static const char *const texts[] = {"T", "T", "any", "struct", "RayQuery", "UAV", "T", "SamplerState"};
    Arena *arena = matcher->parser->arena;
    const char *special = strchr(letters, word->letter);
    if (special)
        return texts[special - letters];
    if (word->letter == 'S')
        return word->sizes[0] ? text_format(arena, "vector<T, %u>", word->sizes[0]) : "T";
    const char *name = name_of(matcher->parser, word_type(matcher, word, NULL));
    return word->shape ? text_format(arena, "%sN", name) : name;
}

const char *intrinsic_text(Parser *parser, const Intrinsic *row, Type *object) {
    Call call = {.object = object ? &(Expr){.type = object} : NULL};
    Matcher matcher = matcher_create(parser, row, &call);
    Signature signature = signature_for(&matcher);
    Buffer text = {.arena = parser->arena};
    buffer_format(&text, "%s %s(", word_text(&matcher, &signature.result), row->name);
    for (uint32_t i = 0; i < signature.count; i++) {
        const SignatureWord *word = &signature.parameters[i];
        buffer_format(&text, "%s%s%s%s", i == signature.required ? "[" : "", i ? ", " : "",
                      word->is_output      ? "out "
                      : word->is_reference ? "inout "
                                           : "",
                      word_text(&matcher, word));
    }
    buffer_format(&text, "%s%s)", signature.required < signature.count ? "]" : "",
                  signature.is_variadic ? ", ..." : "");
    return text.data;
}

const char *intrinsic_mismatch(Parser *parser, const Intrinsic *row, const Call *call) {
    Matcher matcher = matcher_create(parser, row, call);
    Signature signature = signature_for(&matcher);
    uint32_t count = call->arguments.count, most = signature.is_variadic ? UINT32_MAX : signature.count;
    if (count < signature.required || count > most)
        return count_mismatch(parser, signature.required, most, count);
    for (uint32_t i = 0; i < MIN(count, signature.count); i++) {
        const SignatureWord *word = &signature.parameters[i];
        const Expr *argument = call->arguments.items[i];
        bool fits = takes_number(word) ? number_fits(&matcher, word, argument, false)
                                       : object_fits(word->letter, argument->type) &&
                                             conversion_cost(parser, argument->type,
                                                             word_type(&matcher, word, argument)) != NO_CONVERSION;
        if (!fits)
            return argument_mismatch(parser, i, argument->type,
                                     word->letter == 'S' && !word->sizes[0]
                                         ? "a number of a type that it takes, shaped like the others"
                                         : text_format(parser->arena, "'%s'", word_text(&matcher, word)));
    }
    return "an argument that it writes to has another type, or the types do not agree";
}
