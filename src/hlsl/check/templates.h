// A template is kept as tokens. An instance reads them again, in a scope that binds the parameters to its arguments;
// so no type or expression ever depends on a parameter, and a template is checked only when it is used.
#pragma once

#include "hlsl/check/scopes.h"

typedef struct TemplateParameter {
    Symbol *name;          // may be NULL
    const Token *type;     // the type of a value parameter; NULL for a type parameter
    const Token *fallback; // its default, or NULL
    bool is_template;
} TemplateParameter;

typedef ARRAY(TemplateParameter) TemplateParameters;

typedef enum TemplateKind {
    TEMPLATE_FUNCTION,
    TEMPLATE_STRUCT,
    TEMPLATE_ALIAS,
    TEMPLATE_VARIABLE,
    TEMPLATE_BUILT_IN
} TemplateKind;

struct Template {
    Template *next; // another overload, specialization or member
    TemplateKind kind;
    Symbol *name;
    Location location;
    Scope *scope;
    TemplateParameters parameters;
    const Token *start;        // after the parameter list
    const Token *name_token;   // what follows it is a pattern or the function's parameters
    const Token *body;         // NULL if it is only declared
    Template *specializations; // of a struct
    Template *members;         // a struct's members that are defined outside it
    const Token *qualifier;    // for a member that is defined outside its struct: the name of the struct's template
    // For such a member that is itself a template; `parameters` are then the struct's.
    TemplateParameters own_parameters;
    bool is_replacement; // it replaces a member template in one instance of the struct
};

typedef struct Deduction {
    Parser *parser;
    const Template *template;
    TemplateArgument *arguments; // one for each parameter; its type is NULL until it is known
    uint32_t given_count;        // the number of leading arguments that are explicit, and so not deduced
    uint32_t structure;          // how specific the matched patterns were; the higher ranks first
    bool has_conflict;
} Deduction;

typedef struct FunctionInstance {
    Deduction deduction;
    FunctionDecl *function;
} FunctionInstance;

static inline bool takes_no_arguments(const Template *template) {
    return template->kind != TEMPLATE_VARIABLE && template->parameters.count && template->parameters.items[0].fallback;
}

// templates.c

void parse_template(Parser *parser);
// The template that the name at `*token` has in `scope`, or NULL. Moves to the last part of the name.
Template *template_at(Parser *parser, Scope *scope, const Token **token);
// The built-in template of that name, or NULL.
Template *built_in_template(Parser *parser, Symbol *name);
// Reads a function template's declaration, up to its body, in a scope that binds its parameters.
FunctionDecl *parse_instance_signature(Parser *parser, const Template *template, const Scope *owner);

// outside_members.c

// Each gives a member of a struct's instance the body or value that a template defines outside the struct.
void find_outside_body(Parser *parser, FunctionDecl *function);
void require_initializer(Parser *parser, const Binding *member);
void find_outside_struct(Parser *parser, Type *type);

// instances.c

Deduction start_deduction(Parser *parser, const Template *template, TemplateArguments given);
TemplateArguments all_arguments(const Deduction *deduction);
// Completes `arguments` from the defaults, and returns the scope in which the parameters stand for them.
Scope *bind_arguments(Parser *parser, const Template *template, TemplateArgument *arguments, Location location);
// If `other` defines the template that `function` was instantiated from while only declared, gives `function` its body.
void adopt_template_body(Parser *parser, FunctionDecl *function, Template *other);

// A map key that is equal exactly for an equal `owner` and equal arguments.
Bytes arguments_key(const Parser *parser, const void *owner, TemplateArguments arguments);
Type *instantiate_type(Parser *parser, Template *template, TemplateArguments given, Location location);
// Attaches a full specialization to the one instance that it defines, so that other instances need not try to match it.
bool try_specializing_instance(Parser *parser, const Template *primary, Template *specialization);
// The variable of a variable template: it is the one member of the instance that instantiate_type gives.
Binding *instance_variable(Parser *parser, Type *instance, Location location);

// Reads the members of a struct's instance, if `type` is one and they are not read yet.
void complete_instance(Parser *parser, Type *type, Location location);
// The declaration for a call with arguments of these types, or NULL if the template does not fit.
FunctionDecl *instantiate_function(Parser *parser, Template *template, TemplateArguments given, Type *const *types,
                                   uint32_t count);
// Checks the body of a function that is called, if it has one that is not checked yet.
void require_body(Parser *parser, FunctionDecl *function, Location use);
// Gives bodies to the instances that were called before their templates were defined.
void define_late_instances(Parser *parser);
// Runs `parse`, and adds a note about `use` to its errors.
bool check_instance(Parser *parser, void (*parse)(Parser *, void *), void *context, const char *name, Location use);
bool is_in_instance(const Scope *scope);

// deduction.c

// Deduces template arguments by matching the function parameters at `open` against the arguments' types.
void deduce_from_call(Deduction *deduction, const Token *open, Type *const *types, uint32_t count);
// Deduces template arguments by matching the `<...>` at `open` against `arguments`.
void deduce_from_arguments(Deduction *deduction, const Token *open, TemplateArguments arguments);
