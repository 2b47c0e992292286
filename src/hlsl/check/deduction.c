// Finds template arguments by matching a declaration's tokens against types. It may guess wrong, but the declaration
// is then read with the guess, and kept only if it fits.
#include "hlsl/check/templates.h"

static int parameter_index(const Deduction *deduction, const Token *token) {
    const TemplateParameters *parameters = &deduction->template->parameters;
    for (uint32_t i = 0; token->kind == TOKEN_IDENTIFIER && i < parameters->count; i++) {
        if (parameters->items[i].name == token->symbol)
            return (int)i;
    }
    return -1;
}

// A literal yields to any other type that the parameter is seen with.
static void note(Deduction *deduction, int index, TemplateArgument found) {
    if (index < (int)deduction->given_count || !deduction->template->parameters.items[index].type == found.is_number)
        return;
    TemplateArgument *known = &deduction->arguments[index];
    bool is_literal = !found.is_number && type_is_numeric(found.type) && scalar_is_literal(found.type->scalar);
    bool was_literal =
        known->type && !known->is_number && type_is_numeric(known->type) && scalar_is_literal(known->type->scalar);
    if (!known->type || (was_literal && !is_literal))
        *known = found;
    else if (found.is_number ? known->number.bits != found.number.bits : known->type != found.type && !is_literal)
        deduction->has_conflict = true;
    else
        deduction->structure++;
}

static TemplateArgument number(const Deduction *deduction, uint32_t value) {
    return (TemplateArgument){
        .type = type_scalar(deduction->parser->types, SCALAR_INT), .is_number = true, .number.bits = value};
}

// The arguments that would spell `type` with the template called `name`; none if it is not from that template.
static TemplateArguments arguments_of(const Deduction *deduction, const char *name, const Type *type) {
    Arena *arena = deduction->parser->arena;
    TemplateArguments arguments = {0};
    if (text_equal(name, type->kind == TYPE_VECTOR ? "vector" : type->kind == TYPE_MATRIX ? "matrix" : "")) {
        Type *scalar = type_scalar(deduction->parser->types, type->scalar);
        ARRAY_PUSH(arena, arguments, (TemplateArgument){.type = scalar});
        if (type->kind == TYPE_MATRIX)
            ARRAY_PUSH(arena, arguments, number(deduction, type->rows));
        ARRAY_PUSH(arena, arguments, number(deduction, type->columns));
    } else if (type->kind == TYPE_OBJECT && text_equal(name, type->object->name)) {
        if (type->element)
            ARRAY_PUSH(arena, arguments, (TemplateArgument){.type = type->element});
        ARRAY_PUSH(arena, arguments, number(deduction, type->length));
    } else if (type->kind == TYPE_SPIRV && text_equal(name, type->record->name)) {
        return type->record->arguments;
    }
    for (; type && type->kind == TYPE_STRUCT; type = type_base(type)) {
        if (type->record->origin && text_equal(name, type->record->origin->name->text))
            return type->record->arguments;
    }
    return arguments;
}

// pattern := modifiers qualifiers name ['<' patterns '>'] [declarator] ('[' pattern ']')*
static void deduce_type(Deduction *deduction, const Token *token, Type *type) {
    for (token = past_attributes(token); modifier_at(token) || token->kind == TOKEN_COLON_COLON;)
        token++;
    while (is_name(token) && token[1].kind == TOKEN_COLON_COLON && parameter_index(deduction, token) < 0)
        token += 2;
    const Token *name = token;
    token = is_name(name) && name[1].kind == TOKEN_LESS ? past_angles(name + 1) : name + 1;
    if (!is_name(name) || token->kind == TOKEN_COLON_COLON)
        return;
    bool ends_list = name[1].kind == TOKEN_LESS && end_of_item(name) < token;
    while (!ends_list && token->kind == TOKEN_IDENTIFIER)
        token++;
    for (; !ends_list && token->kind == TOKEN_OPEN_BRACKET && type->kind == TYPE_ARRAY; token = past_brackets(token)) {
        if (token[2].kind == TOKEN_CLOSE_BRACKET)
            note(deduction, parameter_index(deduction, token + 1), number(deduction, type->length));
        type = type->element;
        deduction->structure++;
    }
    int index = parameter_index(deduction, name);
    if (index >= 0) {
        note(deduction, index, (TemplateArgument){.type = type});
        return;
    }
    deduction->structure++;
    if (name[1].kind == TOKEN_LESS)
        deduce_from_arguments(deduction, name + 1, arguments_of(deduction, name->symbol->text, type));
}

void deduce_from_arguments(Deduction *deduction, const Token *open, TemplateArguments arguments) {
    FOR_EACH(const TemplateArgument, argument, arguments) {
        const Token *start = open + 1;
        open = end_of_item(start);
        if (!argument->is_number)
            deduce_type(deduction, start, argument->type);
        else if (open == start + 1 && parameter_index(deduction, start) >= 0)
            note(deduction, parameter_index(deduction, start), *argument);
        else
            deduction->structure++;
        if (open->kind != TOKEN_COMMA)
            return;
    }
}

void deduce_from_call(Deduction *deduction, const Token *open, Type *const *types, uint32_t count) {
    TemplateArguments arguments = {0};
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(deduction->parser->arena, arguments, (TemplateArgument){.type = types[i]});
    deduce_from_arguments(deduction, open, arguments);
}
