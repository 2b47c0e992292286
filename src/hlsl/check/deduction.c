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

static bool is_same_type(const TemplateArgument *a, const TemplateArgument *b) {
    return a->type == b->type && a->template == b->template && a->modifiers == b->modifiers;
}

// Records a deduced argument. If a parameter is deduced from a literal and from another type, that is a conflict; under
// beyond_dxc the other type wins.
static void note(Deduction *deduction, int index, TemplateArgument found) {
    if (index < (int)deduction->given_count || !deduction->template->parameters.items[index].type == found.is_number)
        return;
    TemplateArgument *known = &deduction->arguments[index];
    bool is_literal = !found.is_number && type_is_numeric(found.type) && scalar_is_literal(found.type->scalar);
    bool was_literal =
        known->type && !known->is_number && type_is_numeric(known->type) && scalar_is_literal(known->type->scalar);
    if (known->type && is_literal != was_literal && !deduction->parser->program->options->beyond_dxc)
        deduction->has_conflict = true;
    else if (!known->type || (was_literal && !is_literal))
        *known = found;
    else if (found.is_number ? known->number.bits != found.number.bits
                             : !is_same_type(known, &found) && (!is_literal || was_literal))
        deduction->has_conflict = true;
    else
        deduction->structure++;
}

static TemplateArgument number(const Deduction *deduction, uint32_t value) {
    return (TemplateArgument){
        .type = type_scalar(deduction->parser->types, SCALAR_INT), .is_number = true, .number.bits = value};
}

static const char *shape_name(const Type *type) {
    return type->kind == TYPE_VECTOR || type->is_long_vector ? "vector" : type->kind == TYPE_MATRIX ? "matrix" : "";
}

// The arguments that would spell `type` with the template called `name`; none if it is not from that template.
static TemplateArguments arguments_of(const Deduction *deduction, const char *name, const Type *type) {
    Arena *arena = deduction->parser->arena;
    TemplateArguments arguments = {0};
    if (text_equal(name, shape_name(type))) {
        Type *scalar = type->is_long_vector ? type->element : type_scalar(deduction->parser->types, type->scalar);
        ARRAY_PUSH(arena, arguments, (TemplateArgument){.type = scalar});
        if (type->kind == TYPE_MATRIX)
            ARRAY_PUSH(arena, arguments, number(deduction, type->rows));
        ARRAY_PUSH(arena, arguments, number(deduction, type->is_long_vector ? type->length : type->columns));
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

// The template that `type` is from, or NULL.
static Template *origin_of(Parser *parser, const Type *type) {
    if (type->kind == TYPE_STRUCT)
        return type->record->origin;
    const char *name = type->kind == TYPE_OBJECT ? type->object->name : shape_name(type);
    return built_in_template(parser, intern(parser, name));
}

static void deduce_type(Deduction *deduction, const Token *token, TemplateArgument argument);

// The arguments with which the alias would give `type`. An argument that cannot be deduced has no type.
static TemplateArguments arguments_of_alias(Deduction *deduction, const Template *alias, Type *type) {
    Deduction inner = start_deduction(deduction->parser, alias, (TemplateArguments){0});
    nest_deeper(deduction->parser);
    deduce_type(&inner, past_attributes(alias->body) + 1, (TemplateArgument){.type = type});
    deduction->parser->depth--;
    deduction->structure += inner.structure;
    return all_arguments(&inner);
}

// From `name<patterns>`, whose qualifiers start at `start`.
static void deduce_instance(Deduction *deduction, const Token *start, const Token *name, Type *type) {
    Parser *parser = deduction->parser;
    int index = parameter_index(deduction, name);
    Template *template = index >= 0 ? origin_of(parser, type) : template_at(parser, deduction->template->scope, &start);
    if (index >= 0 && template)
        note(deduction, index, (TemplateArgument){.type = &parser->types->void_type, .template = template});
    bool is_alias = template && template->kind == TEMPLATE_ALIAS;
    deduction->structure += !is_alias;
    deduce_from_arguments(deduction, name + 1,
                          is_alias ? arguments_of_alias(deduction, template, type)
                                   : arguments_of(deduction, (template ? template->name : name->symbol)->text, type));
}

// pattern := modifiers qualifiers name ['<' patterns '>'] [declarator] ('[' pattern ']')*
static void deduce_type(Deduction *deduction, const Token *token, TemplateArgument argument) {
    uint32_t modifiers = 0;
    for (token = past_attributes(token); modifier_at(token) || word_of(token) == WORD_STRUCT; token++)
        modifiers |= modifier_at(token);
    const Token *start = token;
    token += token->kind == TOKEN_COLON_COLON;
    while (is_name(token) && token[1].kind == TOKEN_COLON_COLON && parameter_index(deduction, token) < 0)
        token += 2;
    const Token *name = token;
    if (!is_name(name) || (token = past_name(name))->kind == TOKEN_COLON_COLON)
        return;
    bool ends_list = name[1].kind == TOKEN_LESS && end_of_item(name) < token;
    while (!ends_list && token->kind == TOKEN_IDENTIFIER)
        modifiers |= modifier_at(token++);
    for (; !ends_list && token->kind == TOKEN_OPEN_BRACKET && argument.type->kind == TYPE_ARRAY &&
           !argument.type->is_long_vector;
         token = past_brackets(token)) {
        if (token[2].kind == TOKEN_CLOSE_BRACKET)
            note(deduction, parameter_index(deduction, token + 1), number(deduction, argument.type->length));
        argument.type = argument.type->element;
        deduction->structure++;
    }
    deduction->structure += !!(argument.modifiers & modifiers);
    argument.modifiers &= ~modifiers;
    if (name[1].kind == TOKEN_LESS)
        deduce_instance(deduction, start, name, argument.type);
    else if (parameter_index(deduction, name) >= 0)
        note(deduction, parameter_index(deduction, name), argument);
    else
        deduction->structure++;
}

void deduce_from_arguments(Deduction *deduction, const Token *open, TemplateArguments arguments) {
    FOR_EACH(const TemplateArgument, argument, arguments) {
        const Token *start = open + 1;
        open = end_of_item(start);
        if (argument->type && !argument->is_number)
            deduce_type(deduction, start, *argument);
        else if (argument->type && open == start + 1 && parameter_index(deduction, start) >= 0)
            note(deduction, parameter_index(deduction, start), *argument);
        else
            deduction->structure += argument->is_number;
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
