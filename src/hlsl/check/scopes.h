// What names stand for, and how they are looked up.
#pragma once

#include "hlsl/check/parser.h"

typedef enum BindingKind {
    BINDING_VARIABLE,
    BINDING_CONSTANT,
    BINDING_FIELD,
    BINDING_TYPE,
    BINDING_FUNCTIONS,
    BINDING_TEMPLATE, // of a struct, an alias or a variable
    BINDING_NAMESPACE,
} BindingKind;

typedef struct Template Template;

struct Binding {
    BindingKind kind;
    bool has_defaults; // some overload of this name has default arguments
    bool is_leaked;    // it outlives its for loop, as before HLSL 2021, and may be declared again
    bool is_alias;
    Location location;
    const Scope *scope;
    const Symbol *name;
    const Token *position; // where it becomes visible; NULL if it always is
    // The position of a using-declaration, which does not import overloads that are declared later.
    const Token *horizon;
    Type *hidden; // the struct or enumeration that had this name before

    struct Binding *previous;       // in its scope's list
    const struct Binding *next_set; // more functions of this name, which one look-up found in other scopes
    union {
        struct {
            Variable *variable; // for a field: its cbuffer, or NULL in a struct
            const Field *field;
        };
        Expr *constant;
        struct {
            Type *type;
            uint32_t modifiers;
            Template *template; // a struct's instance also knows its template by this name
        };
        struct {
            FunctionDecl *functions, *last_function;
            Template *function_templates;
        };
        Scope *namespace;
    };
};

typedef ARRAY(Scope *) Scopes;

typedef enum ScopeKind { SCOPE_NAMESPACE, SCOPE_STRUCT, SCOPE_BLOCK, SCOPE_ARGUMENTS } ScopeKind;

struct Scope {
    Scope *parent;
    ScopeKind kind;
    bool is_body; // of an if or a loop: it may not declare again what its parent declares

    uint32_t binding_count;
    Binding *listed;         // the first few, newest first; the rest are in the unit's table
    uint32_t searched_at;    // a value of Unit.search_count
    uint64_t filter;         // one bit for each name, to pass over most scopes without a look-up
    const Symbol *name;      // of a namespace
    Type *owner;             // of a struct's scope
    bool has_dependent_base; // its base class depends on a template parameter, so unqualified look-up skips the base
    ARRAY(Scope *) imports;  // a base class, or the namespaces of using-directives
    ARRAY(const Token *) import_positions; // where each of those using-directives stands
    ARRAY(Binding *) borrowed;             // the names that using-declarations import
};

// scopes.c

Scope *scope_create(Parser *parser, Scope *parent, ScopeKind kind);
Binding *scope_find_own(const Parser *parser, const Scope *scope, const Symbol *name);

typedef ARRAY(const Binding *) BindingList;

// All that the scope itself declares, in the order of the source. It takes time in proportion to the whole program.
BindingList scope_bindings(const Parser *parser, const Scope *scope);

// The name's bit in Scope.filter.
static inline uint64_t filter_bit(const Symbol *name) {
    return UINT64_C(1) << (name->hash >> 58);
}

// Fails if the scope has the name already.
Binding *scope_declare(Parser *parser, Scope *scope, Symbol *name, Location location, BindingKind kind);
// The innermost scope that can hold declarations.
Scope *declaring_scope(const Parser *parser);
// The type that a name such as `dword` or `sampler` stands for, or NULL.
Type *built_in_alias(Parser *parser, Symbol *name);

// lookup.c

// For a using-directive and a using-declaration, which have just been read.
void scope_import(const Parser *parser, Scope *scope, Scope *namespace);
void scope_borrow(const Parser *parser, Scope *scope, Binding *binding);
// Looks for the name in the scope, its base classes and the namespaces that it uses.
Binding *scope_find(const Parser *parser, Scope *scope, const Symbol *name);
Binding *look_up(Parser *parser, Symbol *name);
// Also finds what a template may not see: later declarations, and the members of dependent bases.
Binding *look_up_unseen(Parser *parser, Scope *qualifier, Symbol *name);
bool scope_encloses(const Scope *outer, const Scope *scope);
// Whether the parser is in that namespace, or uses it.
bool sees_namespace(const Parser *parser, const Scope *namespace);
bool has_function_templates(const Binding *binding);

// predeclared.c

// Declares `name` in `scope` if it is one of the language's constants, structs or heaps.
Binding *declare_predeclared(Parser *parser, Scope *scope, Symbol *name);
// Adds the names of the constants and structs that it declares, in the global scope or else in vk.
void add_predeclared_names(Arena *arena, bool is_global, Strings *names);
void warn_of_later_constant(const Parser *parser, const Symbol *name, Location location);
// std::true_type or std::false_type
Type *truth_type(Parser *parser, bool value);
Type *predeclared_struct(Parser *parser, const char *name);

// names.c

// A name with its qualifiers and, if it names a type, its template arguments.
typedef struct Name {
    Symbol *symbol;
    Location location;
    Scope *qualifier; // NULL if it has none
    Binding *binding; // NULL if nothing is declared by that name
    Type *type;       // NULL unless it names one
    uint32_t modifiers;
} Name;

void refuse_unseen(const Parser *parser, const Symbol *name, Location location);
bool at_decltype_qualifier(const Parser *parser);
Name parse_name(Parser *parser);
// The scope that the qualifiers before the token `end` name.
Scope *parse_qualifiers(Parser *parser, const Token *end);
// An identifier, or an operator's name such as "operator+".
Symbol *parse_function_name(Parser *parser);
bool is_operator_name(const Symbol *name);
Symbol *operator_name(const Parser *parser, const char *spelling);
