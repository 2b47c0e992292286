// The instances of templates.
#include "hlsl/check/conversions.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/type_names.h"

Bytes arguments_key(const Parser *parser, const void *owner, TemplateArguments arguments) {
    uint64_t *key = NEW_ARRAY(parser->arena, uint64_t, 2 * arguments.count + 1), *word = key;
    *word++ = (uintptr_t)owner;
    FOR_EACH(const TemplateArgument, argument, arguments) {
        *word++ = argument->is_number  ? 0
                  : argument->template ? (uintptr_t)argument->template
                                       : (uintptr_t)argument->type;
        *word++ = argument->is_number ? argument->number.bits : argument->modifiers & MODIFIER_CONST;
    }
    return (Bytes){(const char *)key, (size_t)(word - key) * sizeof *key};
}

bool is_in_instance(const Scope *scope) {
    while (scope && scope->kind != SCOPE_ARGUMENTS)
        scope = scope->parent;
    return scope != NULL;
}

bool check_instance(Parser *parser, void (*parse)(Parser *, void *), void *context, const char *name, Location use) {
    enum { MOST_NOTED_LEVELS = 8 };
    if (++parser->instance_depth > MOST_INSTANCE_DEPTH)
        fail_for_limit(parser, use, "templates instantiated within each other", MOST_INSTANCE_DEPTH);
    if (++parser->unit->instance_count > MOST_INSTANCES)
        fail_for_limit(parser, use, "instances of templates", MOST_INSTANCES);
    const Diagnostics *diagnostics = parser->program->diagnostics;
    uint32_t earlier_errors = diagnostics->error_count;
    bool succeeded = attempt(parser, parse, context);
    if (diagnostics->error_count != earlier_errors && parser->instance_depth <= MOST_NOTED_LEVELS)
        report(parser->program, KILN_SEVERITY_NOTE, use, "in '%s', which is needed here", name);
    return succeeded && diagnostics->error_count == earlier_errors;
}

static TemplateArgument fit_number(Parser *reader, const TemplateParameter *parameter, TemplateArgument argument,
                                   Location location) {
    Declared declared = {0};
    reader->token = parameter->type;
    reader->is_half_closed = false;
    parse_type(reader, &declared);
    if (declared.type->kind != TYPE_SCALAR || scalar_is_float(declared.type->scalar))
        fail_at(reader, parameter->type->location,
                "a template parameter must be a type or an integer [template-parameter]");
    check_enumeration_part(reader, expr_constant(reader, argument.type, &argument.number, location), declared.type);
    argument.number = constant_convert(argument.number, argument.type->scalar, declared.type->scalar);
    argument.type = declared.type;
    return argument;
}

// Of its modifiers a type keeps only const: as in DXC, a matrix loses its order.
static TemplateArgument fit_argument(Parser *reader, const TemplateParameter *parameter, TemplateArgument argument,
                                     Location location) {
    bool is_type = !argument.is_number && (!argument.template || argument.type->kind != TYPE_VOID);
    if (parameter->is_template ? !argument.template : parameter->type ? !argument.is_number : !is_type)
        fail_at(reader, location, "a template argument must be a %s here [template-argument]",
                parameter->is_template ? "template"
                : parameter->type      ? "number"
                                       : "type");
    if (parameter->is_template)
        return (TemplateArgument){.type = &reader->types->void_type, .template = argument.template};
    if (parameter->type)
        return fit_number(reader, parameter, argument, location);
    return (TemplateArgument){.type = concrete_type(reader, argument.type),
                              .modifiers = argument.modifiers & MODIFIER_CONST};
}

Scope *bind_arguments(Parser *parser, const Template *template, TemplateArgument *arguments, Location location) {
    Scope *scope = scope_create(parser, template->scope, SCOPE_ARGUMENTS);
    for (uint32_t i = 0; i < template->parameters.count; i++) {
        const TemplateParameter *parameter = &template->parameters.items[i];
        Parser reader = parser_at(parser, parameter->fallback, scope);
        if (!arguments[i].type && !parameter->fallback)
            fail_at(parser, location, "too few template arguments for '%s' [template-argument-count]",
                    template->name->text);
        if (!arguments[i].type)
            arguments[i] = parse_template_argument(&reader);
        TemplateArgument argument = arguments[i] = fit_argument(&reader, parameter, arguments[i], location);
        if (!parameter->name)
            continue;
        Binding *binding = scope_declare(parser, scope, parameter->name, template->location,
                                         argument.is_number  ? BINDING_CONSTANT
                                         : argument.template ? BINDING_TEMPLATE
                                                             : BINDING_TYPE);
        if (argument.is_number) {
            binding->constant = expr_constant(parser, argument.type, &arguments[i].number, location);
        } else {
            binding->type = argument.type;
            binding->modifiers = argument.modifiers;
            binding->template = argument.template;
        }
    }
    return scope;
}

Deduction start_deduction(Parser *parser, const Template *template, TemplateArguments given) {
    Deduction deduction = {.parser = parser, .template = template, .given_count = given.count};
    deduction.arguments = NEW_ARRAY(parser->arena, TemplateArgument, template->parameters.count);
    for (uint32_t i = 0; i < given.count; i++)
        deduction.arguments[i] = given.items[i];
    return deduction;
}

TemplateArguments all_arguments(const Deduction *deduction) {
    uint32_t count = deduction->template->parameters.count;
    return (TemplateArguments){deduction->arguments, count, count};
}

static const char *instance_name(const Parser *parser, const Template *template, TemplateArguments arguments) {
    enum { LONGEST_NAME = 256 };
    Buffer name = {.arena = parser->arena};
    buffer_append_text(&name, template->name->text);
    FOR_EACH(const TemplateArgument, argument, arguments) {
        buffer_append_text(&name, argument == arguments.items ? "<" : ", ");
        if (argument->is_number)
            buffer_format(&name, "%lld", (long long)argument->number.integer);
        else if (argument->template)
            buffer_append_text(&name, argument->template->name->text);
        else
            buffer_append_text(&name, name.size < LONGEST_NAME ? name_of(parser, argument->type) : "...");
    }
    buffer_append_char(&name, '>');
    return name.size < LONGEST_NAME ? name.data : text_format(parser->arena, "%s<...>", template->name->text);
}

static void parse_alias_body(Parser *parser, void *result) {
    Declared declared = {0};
    note_requirements(parser, parse_attributes(parser, NULL));
    expect(parser, TOKEN_ASSIGN);
    parse_type(parser, &declared);
    *(Type **)result = parse_array_lengths(parser, declared.type);
    expect(parser, TOKEN_SEMICOLON);
}

Type *instantiate_type(Parser *parser, Template *template, TemplateArguments given, Location location) {
    if (given.count > template->parameters.count)
        fail_at(parser, location, "too many template arguments for '%s' [template-argument-count]",
                template->name->text);
    Deduction deduction = start_deduction(parser, template, given);
    Scope *scope = bind_arguments(parser, template, deduction.arguments, location);
    TemplateArguments arguments = all_arguments(&deduction);
    Bytes key = arguments_key(parser, template, arguments);
    Type *type = map_get(&parser->types->derived, key);
    if (type)
        return type;
    const char *name = instance_name(parser, template, arguments);
    if (template->kind == TEMPLATE_ALIAS) {
        Parser reader = parser_at(parser, template->body, scope);
        if (!check_instance(&reader, parse_alias_body, &type, name, location))
            abandon(parser);
    } else {
        type = struct_create(parser, name, template->location, scope);
        type->record->origin = template;
        type->record->arguments = arguments;
    }
    return map_entry(&parser->types->derived, key)->value = type;
}

typedef struct Candidate {
    Deduction deduction;
    Type *instance;
    Scope *scope;
} Candidate;

static void match_specialization(Parser *parser, void *context) {
    Candidate *candidate = context;
    const Template *specialization = candidate->deduction.template;
    const Record *record = candidate->instance->record;
    deduce_from_arguments(&candidate->deduction, specialization->name_token + 1, record->arguments);
    candidate->scope = bind_arguments(parser, specialization, candidate->deduction.arguments, 0);
    Parser reader = parser_at(parser, specialization->name_token + 1, candidate->scope);
    if (instantiate_type(parser, record->origin, parse_template_arguments(&reader), 0) != candidate->instance)
        abandon(parser);
}

static void specialize_instance(Parser *parser, void *specialization) {
    Template *primary = template_at(parser, parser->scope, &parser->token);
    parser->token++;
    Type *instance = instantiate_type(parser, primary, parse_template_arguments(parser), 0);
    instance->record->specialization = specialization;
}

bool try_specializing_instance(Parser *parser, const Template *primary, Template *specialization) {
    Parser reader = parser_at(parser, specialization->name_token, specialization->scope);
    reader.is_tentative = true;
    return primary->kind != TEMPLATE_ALIAS && !specialization->parameters.count && specialization->body &&
           attempt(&reader, specialize_instance, specialization);
}

// The definition that fits the instance best. Its arguments become the ones that the instance's members see.
static const Template *choose_definition(Parser *parser, Type *type) {
    const Template *best = type->record->specialization;
    if (best) {
        type->record->scope->parent = scope_create(parser, best->scope, SCOPE_ARGUMENTS);
        return best;
    }
    best = type->record->origin;
    uint32_t best_rank = 0;
    Parser tentative = *parser;
    tentative.is_tentative = true;
    for (const Template *other = best->specializations; other; other = other->next) {
        Candidate candidate = {.deduction = start_deduction(parser, other, (TemplateArguments){0}), .instance = type};
        if (!other->body || !attempt(&tentative, match_specialization, &candidate))
            continue;
        uint32_t rank = other->parameters.count ? 1 + candidate.deduction.structure : UINT32_MAX;
        if (rank > best_rank) {
            best = other;
            best_rank = rank;
            type->record->scope->parent = candidate.scope;
            type->record->structure = candidate.deduction.structure;
        }
    }
    return best;
}

static void parse_instance_body(Parser *parser, void *type) {
    parse_struct_body(parser, type);
}

static void parse_instance_variable(Parser *parser, void *context) {
    const Template *template = context;
    Declared declared = {
        .name = template->name, .location = template->location, .attributes = parse_attributes(parser, NULL)};
    parse_type(parser, &declared);
    parser->token = past_name(template->name_token);
    parse_variable(parser, declared, declaring_scope(parser));
}

Binding *instance_variable(Parser *parser, Type *instance, Location location) {
    Record *record = instance->record;
    if (!record->is_instantiated) {
        record->is_instantiated = true;
        Template definition = *choose_definition(parser, instance);
        Parser reader = parser_at(parser, definition.start, record->scope);
        check_instance(&reader, parse_instance_variable, &definition, record->name, location);
    }
    Binding *binding = scope_find_own(parser, record->scope, record->origin->name);
    if (!binding)
        abandon(parser);
    return binding;
}

void complete_instance(Parser *parser, Type *type, Location location) {
    Record *record = type->record;
    if (!record || record->is_instantiated || record->is_complete)
        return;
    if (!record->origin) {
        find_outside_struct(parser, type);
        return;
    }
    const Template *definition = choose_definition(parser, type);
    if (!definition->body)
        return;
    record->is_instantiated = true;
    Binding *self = scope_declare(parser, record->scope, definition->name, definition->location, BINDING_TYPE);
    self->type = type;
    self->template = record->origin;
    Parser reader = parser_at(parser, definition->body, record->scope->parent);
    reader.is_tentative = false;
    if (!check_instance(&reader, parse_instance_body, type, record->name, location))
        abandon(parser);
}

static void declare_instance(Parser *parser, void *context) {
    FunctionInstance *instance = context;
    const Template *template = instance->deduction.template;
    Scope *scope = bind_arguments(parser, template, instance->deduction.arguments, 0);
    Bytes key = arguments_key(parser, template, all_arguments(&instance->deduction));
    instance->function = map_get(&parser->types->derived, key);
    if (instance->function)
        return;
    Parser reader = parser_at(parser, template->start, scope);
    nest_deeper(&reader);
    FunctionDecl *function = instance->function = parse_instance_signature(&reader, template, declaring_scope(&reader));
    function->instance = arena_copy(parser->arena, instance, sizeof *instance);
    function->specificity = 1 + instance->deduction.structure + template->is_replacement;
    function->unchecked_body = template->body;
    function->is_defined = template->body != NULL;
    map_entry(&parser->types->derived, key)->value = function;
}

FunctionDecl *instantiate_function(Parser *parser, Template *template, TemplateArguments given, Type *const *types,
                                   uint32_t count) {
    if (given.count > template->parameters.count)
        return NULL;
    FunctionInstance instance = {.deduction = start_deduction(parser, template, given)};
    Parser reader = parser_at(parser, template->name_token, parser->scope);
    parse_function_name(&reader);
    deduce_from_call(&instance.deduction, reader.token, types, count);
    reader.is_tentative = true;
    return !instance.deduction.has_conflict && attempt(&reader, declare_instance, &instance) ? instance.function : NULL;
}

void adopt_template_body(Parser *parser, FunctionDecl *function, Template *other) {
    const Deduction *deduction = &function->instance->deduction;
    if (!other->body || other->parameters.count != deduction->template->parameters.count)
        return;
    FunctionDecl *definition = instantiate_function(parser, other, all_arguments(deduction), NULL, 0);
    if (definition && same_parameters(function, definition) && definition->unchecked_body) {
        Parser reader = parser_at(parser, definition->unchecked_body, definition->scope);
        keep_body(&reader, function, definition);
    }
}

static void define_from_template(Parser *parser, FunctionDecl *function, Location use) {
    if (!function->is_defined && function->instance) {
        const Template *declaration = function->instance->deduction.template;
        Template *other = scope_find_own(parser, declaration->scope, declaration->name)->function_templates;
        for (; other && !function->is_defined; other = other->next)
            adopt_template_body(parser, function, other);
    }
    if (!function->is_defined)
        find_outside_body(parser, function);
    check_kept_body(parser, function, use);
}

void require_body(Parser *parser, FunctionDecl *function, Location use) {
    if (function->body || !is_in_instance(function->scope))
        return;
    define_from_template(parser, function, use);
    if (!function->is_defined)
        ARRAY_PUSH(parser->arena, parser->unit->undefined, function);
}

void define_late_instances(Parser *parser) {
    for (uint32_t i = 0; i < parser->unit->undefined.count; i++)
        define_from_template(parser, parser->unit->undefined.items[i], 0);
}
