// Reads declarations, with their attributes, modifiers and annotations.
#pragma once

#include "hlsl/check/scopes.h"

// attributes.c

// The name in this row of the table of attributes, or NULL past its end.
const char *known_attribute_name(size_t row);
// Reads any attributes at the parser's position, and returns them in front of `list`.
Attribute *parse_attributes(Parser *parser, Attribute *list);

void check_statement_attributes(const Parser *parser, const Attribute *list);
// Keeps the capabilities and extensions that the attributes ask of the whole module.
void note_requirements(Parser *parser, const Attribute *list);

// annotations.c

void parse_annotations(Parser *parser, Declared *declared);

// effects.c

// Each passes over a piece of the syntax of effect files, if it is next.
bool skip_technique(Parser *parser);
bool skip_effect_object(Parser *parser);
void skip_effect_annotations(Parser *parser);
bool skip_state_block(Parser *parser);

// declarations.c

// The namespace of that name in the current scope, which is declared if it is new.
Scope *open_namespace(Parser *parser, Symbol *name, Location location);
void parse_declaration(Parser *parser, void *unused);
// Reads a list in braces, going on after each item that fails.
void parse_declarations(Parser *parser, void (*parse)(Parser *, void *), void *context);

// Fills in the name and location, and returns the scope that the name belongs to.
Scope *parse_declarator_name(Parser *parser, Declared *declared);
// Each returns whether the declaration ends here, and consumes the semicolon if so. The first expects that or a comma.
bool accept_declaration_end(Parser *parser);
bool accept_end_after_type(Parser *parser);
// The declarations that a function may hold. NULL, with nothing consumed, if none is next.
Statement *try_local_declaration(Parser *parser, Attribute *attributes);
// typedef, using and _Static_assert; false if none is next.
bool try_alias_or_assertion(Parser *parser);

// subobjects.c

// False, with nothing consumed, if none is next.
bool try_subobjects(Parser *parser);

// payload_access.c

typedef enum PayloadStage {
    PAYLOAD_CALLER,
    PAYLOAD_CLOSEST_HIT,
    PAYLOAD_MISS,
    PAYLOAD_ANY_HIT,
    PAYLOAD_STAGE_COUNT
} PayloadStage;

const char *payload_stage_name(PayloadStage stage);
bool payload_stage_reads(const Declared *member, PayloadStage stage);
bool payload_stage_writes(const Declared *member, PayloadStage stage);
void parse_payload_access(Parser *parser, Declared *declared);

void check_payload_access(const Parser *parser, const Declared *declared);

// interfaces.c

void inherit_obligations(const Parser *parser, Record *record, const Record *base);
// After its last member: takes off the record's list what it implements.
void settle_obligations(const Parser *parser, Record *record);
// For the declaration of a value whose struct has unimplemented functions.
void refuse_abstract_type(const Parser *parser, const Type *type, Location location);

// variables.c

Variable *variable_create(Parser *parser, Declared declared, VariableKind kind);
// Reads the rest of a declarator whose name is consumed. NULL if it became a cbuffer's member.
Variable *parse_variable(Parser *parser, Declared declared, Scope *scope);
void give_initializer(Parser *parser, Variable *variable, Expr *value);
// Reads what follows the `=`.
void set_initializer(Parser *parser, Variable *variable, Type *type);

// constant_buffers.c

// An empty cbuffer or tbuffer; `object` is "ConstantBuffer" or "TextureBuffer".
Variable *create_block(Parser *parser, Declared declared, const char *object);
void parse_constant_buffer(Parser *parser, Attribute *attributes);
// A resource, unless the attributes make it push constants or a shader record.
VariableKind buffer_kind(const Attribute *attributes);
// Adds the declaration as a member of the cbuffer that is open, or else of $Globals.
void add_uniform(Parser *parser, Declared declared, Scope *scope);
// For Direct3D: adds the numeric members of a struct of resources to the open cbuffer, or else to $Globals.
void add_numbers(Parser *parser, Variable *variable);

// modifiers.c

typedef enum Declaring {
    DECLARING_GLOBAL,
    DECLARING_LOCAL,
    DECLARING_FIELD,
    DECLARING_STATIC_MEMBER,
    DECLARING_PARAMETER,
    DECLARING_FUNCTION,
    DECLARING_METHOD,
    DECLARING_ALIAS,
} Declaring;

void check_modifiers(const Parser *parser, const Declared *declared, Declaring kind);

// variable_rules.c

void check_register_class(const Parser *parser, const Declared *declared);
// Reports any hit object within `type`. It is called for storage that outlasts a function's call.
void refuse_hit_objects(const Parser *parser, Type *type, Location location);
// For Vulkan: refuses a bool bit-field in a parameter or variable that is not in a buffer.
void check_private_type(const Parser *parser, const Declared *declared);

void check_variable(const Parser *parser, Variable *variable, const Scope *scope);

// functions.c

FunctionDecl *function_decl_create(Parser *parser);
// Reads from the parameters to the end of the declarator. True if it went on to read a body.
bool parse_function(Parser *parser, Declared declared, Scope *scope);
// Reads the parameters and what follows them, up to the body.
FunctionDecl *parse_signature(Parser *parser, Declared declared, const Scope *scope);
static inline bool has_default(const Variable *parameter) {
    return parameter->initializer || parameter->unchecked_default;
}

// The overloads whose parameters have exactly these types, linked by `next_in_bucket`. Others may be among them.
FunctionDecl *functions_taking(const Parser *parser, const Binding *binding, Exprs arguments);
bool same_parameters(const FunctionDecl *a, const FunctionDecl *b);
// Gives `function` the parameters of `definition` and the body that is next, which is not checked yet.
void keep_body(Parser *parser, FunctionDecl *function, const FunctionDecl *definition);
// Checks the body that keep_body put off, if any. `use` is the location of the call that needs it, or 0.
void check_kept_body(const Parser *parser, FunctionDecl *function, Location use);
void check_waiting_bodies(Parser *parser);
Binding *function_binding(Parser *parser, Scope *scope, Symbol *name, Location location);
