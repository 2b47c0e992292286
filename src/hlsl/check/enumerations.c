// Enumerations.
#include "hlsl/check/parser.h"

static void parse_enumerators(Parser *parser, Type *type) {
    Scope *outer = declaring_scope(parser), *own = type->record->scope;
    Type *plain = type_scalar(parser->types, type->scalar);
    Parser inner = *parser;
    inner.scope = own;
    ARRAY(Expr *) values = {0};
    for (Constant value = {0}; !at(&inner, TOKEN_CLOSE_BRACE); value.bits++) {
        Location location = here(&inner);
        Symbol *name = expect_name(&inner);
        if (accept(&inner, TOKEN_ASSIGN))
            value.integer = parse_integer_constant(&inner);
        Expr *constant =
            expr_number(parser, plain->scalar, constant_convert(value, SCALAR_INT64, plain->scalar), location);
        scope_declare(parser, own, name, location, BINDING_CONSTANT)->constant = constant;
        if (!type->record->is_scoped_enumeration)
            scope_declare(parser, outer, name, location, BINDING_CONSTANT)->constant = constant;
        ARRAY_PUSH(parser->arena, values, constant);
        if (!accept(&inner, TOKEN_COMMA))
            break;
    }
    // Until the list ends, they are plain numbers.
    FOR_EACH(Expr *, constant, values)
        (*constant)->type = type;
    parser->token = inner.token;
}

// enumeration := 'enum' ['class' | 'struct'] [name] [':' type] ['{' (name ['=' constant] ',')* '}']
Type *parse_enumeration(Parser *parser) {
    parser->token++;
    bool is_scoped = accept_word(parser, WORD_CLASS) || accept_word(parser, WORD_STRUCT);
    Type *type = try_elaborated_type(parser);
    if (type)
        return type;
    Location location = here(parser);
    type = declare_record(parser, TYPE_SCALAR, is_name(parser->token) ? expect_name(parser) : NULL, location);
    Declared underlying = {.type = type};
    if (accept(parser, TOKEN_COLON))
        parse_type(parser, &underlying);
    if (underlying.type->kind != TYPE_SCALAR || scalar_is_float(underlying.type->scalar))
        fail_at(parser, location, "an enumeration's values must be integers");
    if (type->record->is_declared && type->scalar != underlying.type->scalar)
        fail_at(parser, location, "'%s' was declared with values of another type", type->record->name);
    type->scalar = underlying.type->scalar;
    type->record->is_declared = true;
    type->record->is_scoped_enumeration = is_scoped;
    if (accept(parser, TOKEN_OPEN_BRACE)) {
        parse_enumerators(parser, type);
        expect(parser, TOKEN_CLOSE_BRACE);
        type->record->is_complete = true;
    }
    return type;
}
