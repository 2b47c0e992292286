// Enumerations.
#include "hlsl/check/expressions.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/type_names.h"

// As in C++, the first of uint, int, uint64_t and int64_t that holds every value. For Vulkan, int comes before uint.
static void choose_scalar(const Parser *parser, Type *type, Exprs values) {
    bool is_signed = false;
    int64_t least = 0;
    uint64_t most = 0;
    FOR_EACH(Expr *, value, values) {
        Constant number = (*value)->values[0];
        if (scalar_info[(*value)->type->scalar].is_signed && number.integer < 0) {
            is_signed = true;
            least = MIN(least, number.integer);
        } else {
            most = MAX(most, number.bits);
        }
    }
    type->record->is_unsigned = !is_signed;
    is_signed |= !parser->target->has_unsigned_enumerations && most <= INT32_MAX;
    type->scalar =
        scalar_integer(least < INT32_MIN || most > (is_signed ? INT32_MAX : UINT32_MAX) ? 64 : 32, is_signed);
}

// Until the list ends, an enumerator is a plain number. It has the enumeration's given type, or else its value's type.
static Expr *parse_enumerator_value(Parser *parser, const Expr *previous, Type *given, Location location) {
    Expr *value;
    if (accept(parser, TOKEN_ASSIGN)) {
        value = require_integer_constant(parser, parse_conditional(parser));
    } else {
        Constant next = {.bits = previous ? previous->values[0].bits + 1 : 0};
        Scalar scalar = previous ? previous->type->scalar : SCALAR_INT;
        bool fits = constant_convert(next, SCALAR_INT64, scalar).bits == next.bits;
        value = expr_number(parser, fits ? scalar : SCALAR_INT64, next, location);
    }
    Scalar scalar = given ? given->scalar : value->type->scalar;
    return expr_number(parser, scalar, constant_convert(value->values[0], value->type->scalar, scalar), location);
}

typedef struct EnumeratorList {
    Type *type;
    bool is_fixed;
    Exprs values;
} EnumeratorList;

static void read_enumerators(Parser *parser, void *context) {
    EnumeratorList *list = context;
    Scope *outer = declaring_scope(parser), *own = list->type->record->scope;
    parser->scope = own;
    while (!at(parser, TOKEN_CLOSE_BRACE)) {
        Location location = here(parser);
        Symbol *name = expect_name(parser);
        Expr *constant = parse_enumerator_value(parser, list->values.count ? ARRAY_LAST(list->values) : NULL,
                                                list->is_fixed ? list->type : NULL, location);
        scope_declare(parser, own, name, location, BINDING_CONSTANT)->constant = constant;
        if (!list->type->record->is_scoped_enumeration)
            scope_declare(parser, outer, name, location, BINDING_CONSTANT)->constant = constant;
        ARRAY_PUSH(parser->arena, list->values, constant);
        if (!accept(parser, TOKEN_COMMA))
            break;
    }
}

// The enumerators that come before an error get their type too.
static void parse_enumerators(Parser *parser, Type *type, bool is_fixed) {
    EnumeratorList list = {type, .is_fixed = is_fixed};
    bool has_passed = attempt(parser, read_enumerators, &list);
    if (!is_fixed)
        choose_scalar(parser, type, list.values);
    FOR_EACH(Expr *, constant, list.values)
        (*constant)->type = type;
    if (!has_passed)
        pass_on_failure(parser);
}

// enumeration := 'enum' ['class' | 'struct'] [name] [':' type] ['{' (name ['=' constant] ',')* '}']
Type *parse_enumeration(Parser *parser) {
    if (!version_at_least(parser->program, 2017))
        refuse_as_dxc(parser, here(parser), "enumerations need HLSL 2017 [language-version]");
    parser->token++;
    bool is_scoped = accept_word(parser, WORD_CLASS) || accept_word(parser, WORD_STRUCT);
    Type *type = try_elaborated_type(parser);
    if (type && (type->kind != TYPE_SCALAR || !type->record))
        refuse_as_dxc(parser, parser->token[-1].location, "'%s' is not an enumeration [not-a-type]",
                      name_of(parser, type));
    if (type)
        return type;
    Location location = here(parser);
    type = declare_record(parser, TYPE_SCALAR, is_name(parser->token) ? expect_name(parser) : NULL, location);
    Declared underlying = {.type = type};
    bool is_given = accept(parser, TOKEN_COLON), is_fixed = is_given || is_scoped || type->record->is_declared;
    if (is_given)
        parse_type(parser, &underlying);
    if (underlying.type->kind != TYPE_SCALAR || scalar_is_float(underlying.type->scalar))
        fail_at(parser, location, "an enumeration's values must be integers [enumeration-type]");
    if (type->record->is_declared && type->scalar != underlying.type->scalar)
        fail_at(parser, location, "'%s' was declared with values of another type [enumeration-type]",
                type->record->name);
    type->scalar = underlying.type->scalar;
    type->record->is_declared = true;
    type->record->is_scoped_enumeration = is_scoped;
    if (accept(parser, TOKEN_OPEN_BRACE)) {
        parse_enumerators(parser, type, is_fixed);
        expect(parser, TOKEN_CLOSE_BRACE);
        type->record->is_complete = true;
    } else {
        refuse_as_dxc(parser, location, "an enumeration must be declared with its values [not-in-hlsl]");
    }
    return type;
}
