// The parser checks as it reads, in one pass: HLSL declares everything before its use. What must wait (the bodies of
// member functions, and templates) is kept as tokens and read later by a copy of the Parser.
//
// An error jumps to the start of the statement or declaration that holds it, which is then skipped.
#pragma once

#include "hlsl/ast.h"

// clang-format off
#define KEYWORDS(X) \
    X(IF, "if") X(ELSE, "else") X(FOR, "for") X(WHILE, "while") X(DO, "do") X(SWITCH, "switch") X(CASE, "case") \
    X(DEFAULT, "default") X(BREAK, "break") X(CONTINUE, "continue") X(RETURN, "return") X(DISCARD, "discard") \
    X(TRUE, "true") X(FALSE, "false") X(THIS, "this") X(SIZEOF, "sizeof") X(OPERATOR, "operator") X(VOID, "void") \
    X(STRUCT, "struct") X(CLASS, "class") X(INTERFACE, "interface") X(ENUM, "enum") X(TYPEDEF, "typedef") \
    X(USING, "using") X(NAMESPACE, "namespace") X(TEMPLATE, "template") X(TYPENAME, "typename") \
    X(CBUFFER, "cbuffer") X(TBUFFER, "tbuffer") X(UNSIGNED, "unsigned") X(SIGNED, "signed") \
    X(STATIC_ASSERT, "_Static_assert") X(DECLTYPE, "__decltype") X(STATIC_CAST, "static_cast") X(AUTO, "auto")
// clang-format on

// What an identifier means before any declaration.
typedef enum Word {
    WORD_PLAIN = 1,
#define X(name, spelling) WORD_##name,
    KEYWORDS(X)
#undef X
        WORD_RESERVED, // by C++, and of no use in HLSL
    WORD_MODIFIER,
    // The rest may be declared as names.
    WORD_SOFT_MODIFIER,
    WORD_STRICT_MODIFIER, // a name only under beyond_dxc

    WORD_NUMERIC_TYPE,
    WORD_OBJECT_TYPE,
} Word;

// The layout of Symbol.meaning.
typedef union Meaning {
    uint32_t bits;
    struct {
        uint32_t word : 6;
        uint32_t detail : 14;    // a modifier's or an object's row, or a numeric type's name and shape
        uint32_t intrinsic : 12; // 0: not looked for; 1: none; otherwise 2 + its first row
    };
} Meaning;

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

typedef struct Binding {
    BindingKind kind;
    bool has_defaults; // some function of this name has
    bool is_leaked;    // from a for loop before HLSL 2021: it may be declared again
    bool is_alias;
    Location location;
    const Scope *scope;
    const Symbol *name;
    const Token *position; // where it becomes visible; NULL if it always is
    const Token *horizon;  // of a using-declaration: it does not bring the overloads that are declared after this
    Type *hidden;          // the struct or enumeration that had this name before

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
} Binding;

typedef enum ScopeKind { SCOPE_NAMESPACE, SCOPE_STRUCT, SCOPE_BLOCK, SCOPE_ARGUMENTS } ScopeKind;

struct Scope {
    Scope *parent;
    ScopeKind kind;
    bool is_body; // of an if or a loop: it may not declare again what its parent declares

    uint32_t binding_count;
    Binding *listed;                       // the first few, newest first; the rest are in the unit's table
    uint32_t searched_at;                  // a value of Unit.search_count
    uint64_t filter;                       // one bit for each name, to pass over most scopes without a look-up
    const Symbol *name;                    // of a namespace
    Type *owner;                           // of a struct's scope
    bool has_dependent_base;               // so a name without a qualifier is not looked for there
    ARRAY(Scope *) imports;                // a base class, or the namespaces of using-directives
    ARRAY(const Token *) import_positions; // of those directives
    ARRAY(Binding *) borrowed;             // by using-declarations
};

// What all copies of the Parser share.
typedef struct Unit {
    Binding **bindings; // open addressing, by scope and name
    uint32_t binding_count, binding_capacity;
    ARRAY(Scope *) nominated; // the namespaces that one look-up has yet to search
    uint32_t search_count, instance_count;
    bool is_past_limit; // so nothing more is read
    Map signatures;     // see functions_taking
    Scope *global, *vk, *dx, *std;
    Scope *hit_object;             // of its static methods
    Variable *loose_uniforms;      // $Globals, once it has a member
    ARRAY(struct Pragmas) pragmas; // see pragmas.c
    bool has_named_beyond_dxc;
    uint32_t push_constant_count;
    Exprs pending;                 // the operands of the lists that are being read
    ARRAY(FunctionDecl *) waiting; // member functions whose structs are still open
    uint32_t next_waiting;
    ARRAY(FunctionDecl *) undefined; // instances that were called before their templates had bodies
} Unit;

typedef struct Switch {
    Type *selector; // as it is written
    Type *type;     // of the cases
    Map cases;
    ARRAY(Binding *) since_case; // the locals that are declared after the latest case
} Switch;

typedef struct Parser {
    const Token *token;
    Program *program;
    const HlslTarget *target;
    Arena *arena;
    Types *types;
    Unit *unit;
    Scope *scope;
    FunctionDecl *function;
    Variable *constant_buffer; // the cbuffer that is being declared
    Switch *switch_statement;  // the innermost
    jmp_buf *recovery;
    uint16_t depth, instance_depth, struct_depth;
    bool is_tentative; // errors only rule out a candidate
    bool in_template_arguments;
    bool is_half_closed; // the first half of the current `>>` is consumed
    bool in_loop;
    bool sees_everything; // see look_up_unseen
    bool is_dead;         // a constant condition may keep this code from running
    bool is_unevaluated;  // in sizeof or __decltype, so that no call needs a body
    bool in_condition;    // a declaration ends without a semicolon
} Parser;

enum {
    MOST_ERRORS = 50,
    MOST_NESTING = 1024,
    MOST_EXPRESSION_DEPTH = 2048,
    MOST_INSTANCE_DEPTH = 256,
    MOST_INSTANCES = 100000,
    MOST_LEAVES = 1 << 24,
    MOST_LISTED = 16383, // members, parameters and cases: SPIR-V's limit for the first and the last
};

// words.c

// Gives the keywords and the names of objects their meanings. It comes before any other call here.
void note_keywords(const Parser *parser);
Meaning classify(Symbol *symbol);

static inline Meaning meaning_of(Symbol *symbol) {
    return symbol->meaning ? (Meaning){symbol->meaning} : classify(symbol);
}

static inline Word word_of(const Token *token) {
    return token->kind == TOKEN_IDENTIFIER ? (Word)meaning_of(token->symbol).word : 0;
}

static inline bool is_name(const Token *token) {
    return word_of(token) == WORD_PLAIN || word_of(token) >= WORD_SOFT_MODIFIER;
}

// Of a WORD_NUMERIC_TYPE. NULL if the options leave that name free.
Type *numeric_type_named(Parser *parser, Symbol *name);
// The Modifiers that the token stands for, or 0.
uint32_t modifier_at(const Token *token);
uint32_t parse_modifiers(Parser *parser);
// Of the lowest among them.
const char *modifier_spelling(uint32_t modifiers);

// parser.c

static inline bool at(const Parser *parser, TokenKind kind) {
    return parser->token->kind == kind;
}

static inline bool accept(Parser *parser, TokenKind kind) {
    return at(parser, kind) && ++parser->token;
}

static inline bool accept_word(Parser *parser, Word word) {
    return word_of(parser->token) == word && ++parser->token;
}

static inline Location here(const Parser *parser) {
    return parser->token->location;
}

static inline const char *name_of(const Parser *parser, const Type *type) {
    return type_name(parser->arena, type);
}

PRINTF_LIKE(3) _Noreturn void fail_at(const Parser *parser, Location location, const char *format, ...);
PRINTF_LIKE(3) _Noreturn void unsupported(const Parser *parser, Location location, const char *format, ...);
// Reports, even if the parser is tentative, that there are more than `limit` of `what`, and ends the reading.
_Noreturn void fail_for_limit(const Parser *parser, Location location, const char *what, int limit);
// Reports an error after which reading can go on.
PRINTF_LIKE(3) void error_at(const Parser *parser, Location location, const char *format, ...);
// Likewise, for what has a meaning but is an error to DXC. Under beyond_dxc it is none.
PRINTF_LIKE(3) void refuse_as_dxc(const Parser *parser, Location location, const char *format, ...);
PRINTF_LIKE(4) void warn(const Parser *parser, const char *name, Location location, const char *format, ...);
// Whether a flag or a pragma has turned the warning off.
bool is_silenced(const Parser *parser, const char *name);
// Jumps to the recovery point; the error has been reported.
_Noreturn void abandon(const Parser *parser);
_Noreturn void fail_expecting(const Parser *parser, const char *what);
_Noreturn void fail_redefinition(const Parser *parser, const Symbol *name, Location location, Location earlier);
void expect(Parser *parser, TokenKind kind);
Symbol *expect_name(Parser *parser);
Symbol *intern(const Parser *parser, const char *text);
void nest_deeper(Parser *parser);
// Runs `parse` on a copy of the parser. False if it failed; otherwise the parser takes the copy's position.
bool attempt(Parser *parser, void (*parse)(Parser *, void *), void *context);
// Likewise, but a failure skips the statement or declaration.
void parse_or_skip(Parser *parser, void (*parse)(Parser *, void *), void *context);
// A parser for tokens that were kept.
Parser parser_at(const Parser *parser, const Token *token, Scope *scope);

// skipping.c

// The token after the bracket that closes the one at `token`, or the end.
const Token *past_brackets(const Token *token);
const Token *past_attributes(const Token *token);
// The comma, or the bracket, angle or semicolon, that ends the list item at `token`.
const Token *end_of_item(const Token *token);
// The token after the `<...>` at `token`.
const Token *past_angles(const Token *token);
// The token after the name at `token` and its template arguments, if it has any.
const Token *past_name(const Token *token);
// Where reading goes on after an error in the statement or declaration at `token`.
const Token *past_statement(const Token *token);

// scopes.c

Scope *scope_create(Parser *parser, Scope *parent, ScopeKind kind);
Binding *scope_find_own(const Parser *parser, const Scope *scope, const Symbol *name);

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

// Also in its bases and the namespaces that it uses.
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

// type_names.c

// Fills in the type and adds to the modifiers. False, with nothing consumed, if no type is next.
bool try_type(Parser *parser, Declared *declared);
Type *parse_decltype(Parser *parser, Declared *declared);
// Whether the type that was read from `start` on names a parameter of a template, or something inside one.
bool is_dependent(Parser *parser, const Token *start);
// Says why no type is next.
_Noreturn void fail_for_type(Parser *parser);
void parse_type(Parser *parser, Declared *declared);
// A length of 0 gives an empty array, not an unbounded one.
Type *array_of_length(Parser *parser, Type *element, uint32_t length, Location location);
Type *parse_array_lengths(Parser *parser, Type *element);
TemplateArgument parse_template_argument(Parser *parser);
// `<...>`, if it is next.
TemplateArguments parse_template_arguments(Parser *parser);
// Adds the options' order, if there is none.
uint32_t with_matrix_order(const Parser *parser, uint32_t modifiers);
// Fails unless `part` may be put into a type that then holds `count` parts in all.
void require_room(const Parser *parser, const Type *part, uint64_t count, Location location);
void require_complete(Parser *parser, Type *type, Location location);

// built_in_types.c

// The type that a built-in name gives with the arguments that follow, or NULL.
Type *parse_built_in_type(Parser *parser, Name *name);

// inline_spirv.c

// vk::SpirvType and its helpers; NULL for another name.
Type *parse_inline_spirv_type(Parser *parser, const Name *name);

// attributes.c

// Puts those that are next in front of `list`.
// NULL past the last row of their table.
const char *known_attribute_name(size_t row);
Attribute *parse_attributes(Parser *parser, Attribute *list);

void check_statement_attributes(const Parser *parser, const Attribute *list);
// Keeps the capabilities and extensions that the attributes ask of the whole module.
void note_requirements(Parser *parser, const Attribute *list);

// annotations.c

void parse_annotations(Parser *parser, Declared *declared);

// pragmas.c

void read_pragmas(Parser *parser, const Preprocessed *source);
// The Modifier that the last pack_matrix before `token` gives, or 0.
uint32_t pragma_matrix_order(const Parser *parser, const Token *token);
typedef enum WarningLevel { WARNING_UNSET, WARNING_OFF, WARNING_ON, WARNING_AS_ERROR } WarningLevel;
WarningLevel pragma_warning_level(const Parser *parser, const char *warning);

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
// Consumes a comma, but not a semicolon.
void expect_declarator_end(Parser *parser);
// The declarations that a function may hold. NULL, with nothing consumed, if none is next.
Statement *try_local_declaration(Parser *parser, Attribute *attributes);
// typedef, using and _Static_assert; false if none is next.
bool try_alias_or_assertion(Parser *parser);

// subobjects.c

// False, with nothing consumed, if none is next.
bool try_subobjects(Parser *parser);

// payload_access.c

void parse_payload_access(Parser *parser, Declared *declared);

void check_payload_access(const Parser *parser, const Declared *declared);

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
// Makes it a member of the cbuffer that is open, or else of $Globals.
void add_uniform(Parser *parser, Declared declared, Scope *scope);
// Likewise for the numbers in a struct of resources, as Direct3D has it.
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
// Of a type that would outlast a function's call.
void refuse_hit_objects(const Parser *parser, Type *type, Location location);
// Of a parameter or a variable that is in no buffer.
void check_private_type(const Parser *parser, const Declared *declared);

void check_variable(const Parser *parser, Variable *variable, const Scope *scope);

// structs.c

Type *struct_create(Parser *parser, const char *name, Location location, Scope *parent);
Field *struct_add_field(Parser *parser, Type *type, Declared declared, uint32_t bit_width);
Type *parse_struct(Parser *parser);
// From the base clause to the closing brace.
void parse_struct_body(Parser *parser, Type *type);
// The earlier declaration, if this one completes or repeats it. `name` may be NULL.
Type *declare_record(Parser *parser, TypeKind kind, Symbol *name, Location location);
// The type after a keyword that only says what it is, as in `struct Light light`.
Type *try_elaborated_type(Parser *parser);

// enumerations.c

Type *parse_enumeration(Parser *parser);

// functions.c

FunctionDecl *function_decl_create(Parser *parser);
// Reads from the parameters to the end of the declarator. True if it went on to read a body.
bool parse_function(Parser *parser, Declared declared, Scope *scope);
// Reads the parameters and what follows them, up to the body.
FunctionDecl *parse_signature(Parser *parser, Declared declared, const Scope *scope);
static inline bool has_default(const Variable *parameter) {
    return parameter->initializer || parameter->unchecked_default;
}

// The overloads whose parameters have exactly these types, linked by `next_twin`. Others may be among them.
FunctionDecl *functions_taking(const Parser *parser, const Binding *binding, Exprs arguments);
bool same_parameters(const FunctionDecl *a, const FunctionDecl *b);
// Gives `function` the parameters of `definition` and the body that is next, which is not checked yet.
void keep_body(Parser *parser, FunctionDecl *function, const FunctionDecl *definition);
// `use` is the call that needs it, or 0.
void check_kept_body(const Parser *parser, FunctionDecl *function, Location use);
void check_waiting_bodies(Parser *parser);
Binding *function_binding(Parser *parser, Scope *scope, Symbol *name, Location location);

// statements.c

Statement *statement_create(Parser *parser, StatementKind kind, Location location);
// In the parser's current scope.
Statement *parse_block(Parser *parser);

// flow.c

// Whether control may reach the end of the statements.
bool may_fall_off(const Statement *first);

// literals.c

Expr *parse_number_literal(Parser *parser);
Expr *parse_character(Parser *parser);
Expr *parse_string(Parser *parser);
// A string as the array of its characters and a zero; any other expression as it is.
Expr *as_characters(Parser *parser, Expr *expr);

// expressions.c

Expr *parse_expression(Parser *parser);
Expr *parse_assignment(Parser *parser);
Expr *parse_conditional(Parser *parser);
// The operand of sizeof or __decltype.
Expr *parse_unevaluated(Parser *parser, Expr *(*parse)(Parser *));
Expr *value_named(Parser *parser, const Name *name);
Expr *expr_this(Parser *parser, Location location);
// Fails unless the expression is an integer constant.
Expr *require_integer_constant(Parser *parser, Expr *value);
int64_t parse_integer_constant(Parser *parser);
// The expressions up to the closing parenthesis, whose opening one is consumed.
Exprs parse_arguments(Parser *parser);
// An expression or a list in braces, as a value of `type`. It gives an array without a length its length.
Expr *parse_initializer(Parser *parser, Type *type);

// nodes.c

Expr *expr_create(Parser *parser, ExprKind kind, Type *type, Location location, Expr *const *operands, uint32_t count);
#define EXPRS(...) (Expr *const[]){__VA_ARGS__}, sizeof((Expr *const[]){__VA_ARGS__}) / sizeof(Expr *)
Expr *expr_constant(Parser *parser, Type *type, const Constant *values, Location location);
// Whether it may be a length, a label or the argument of an attribute.
bool is_constant_expression(const Expr *expr);
Expr *expr_number(Parser *parser, Scalar scalar, Constant value, Location location);
Expr *expr_variable(Parser *parser, Variable *variable, Location location);
// The same expression, which cannot be assigned to.
Expr *as_value(Parser *parser, Expr *expr);
void note_written(const Expr *expr);
void note_changed_atomically(const Expr *expr);
// Fails unless the program may write to `expr`, and notes that it does.
void require_assignable(const Parser *parser, const Expr *expr, Location location);

// folding.c

Constant constant_convert(Constant value, Scalar from, Scalar to);
// The expression's value if its operands are constants and the value is defined; otherwise the expression.
Expr *fold(Parser *parser, Expr *expr);

// ranking.c

#define NO_CONVERSION UINT64_MAX
// Lower is better.
uint64_t conversion_cost(Parser *parser, Type *from, Type *to);
bool shape_converts(const Type *from, const Type *to);

// conversions.c

Expr *convert(Parser *parser, Expr *value, Type *to);
// With no warning, and from and to enumerations too.
Expr *convert_quietly(Parser *parser, Expr *value, Type *to);
// With a warning only if components are lost.
Expr *convert_operand(Parser *parser, Expr *operand, Type *type);
// Of a conversion from or to an enumeration.
void refuse_conversion(const Parser *parser, const Expr *value, const Type *to);
// Refuses it unless `part` converts implicitly.
void check_enumeration_part(const Parser *parser, const Expr *part, const Type *to);
Expr *cast(Parser *parser, Expr *value, Type *to, Location location);
Expr *convert_to_scalar(Parser *parser, Expr *value, Scalar scalar);
// A constant buffer stands for its contents.
Expr *without_constant_buffer(Parser *parser, Expr *value);
Expr *construct(Parser *parser, Type *type, Exprs parts, Location location);
Type *concrete_type(Parser *parser, Type *type);

// operators.c

Expr *check_unary(Parser *parser, TokenKind operation, Expr *operand, Location location);
Expr *check_binary(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location);
Expr *check_assignment(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location);
Expr *check_increment(Parser *parser, TokenKind operation, Expr *operand, bool is_postfix, Location location);
Expr *check_conditional(Parser *parser, Expr *condition, Expr *yes, Expr *no, Location location);
// Whether the condition is a constant that is not `wanted`.
bool rules_out(const Expr *condition, bool wanted);
Expr *check_condition(Parser *parser, Expr *condition);
// For Direct3D, literals that are not constant are compared in 64 bits if an int cannot hold them.
bool compares_in_64_bits(const Parser *parser, const Expr *left, const Expr *right);
// The shape that both convert to, or NULL.
const Type *common_shape(const Type *a, const Type *b);

// access.c

Expr *access_field(Parser *parser, Expr *object, const Field *field, Location location);
// The part of `object` that is of its base class `base`.
Expr *access_base(Parser *parser, Expr *object, const Type *base);
// A static member needs no object, but one that is named is evaluated. `object` may be NULL.
Expr *after_effects_of(Parser *parser, Expr *object, Expr *member);
// A matrix that a cast has only cropped stands for that part of the whole, which can be assigned to.
bool is_cropped_matrix(const Expr *expr);
// Up to four.
Expr *access_components(Parser *parser, Expr *object, const uint8_t *components, Type *type, Location location);
Expr *access_swizzle(Parser *parser, Expr *object, const char *letters, Location location);
Expr *access_index(Parser *parser, Expr *object, Expr *index, Location location);
// The scalar or object at this place in the flattened value.
Expr *access_leaf(Parser *parser, Expr *object, uint32_t leaf);
// What follows the dot.
Expr *parse_member(Parser *parser, Expr *object);

// calls.c

typedef struct Call {
    Symbol *name;
    Location location;
    Expr *object; // NULL unless a member is called
    TemplateArguments template_arguments;
    Exprs arguments;
    bool is_subscript;
} Call;

// Reads the template arguments, if `takes_them`, and the arguments.
Call parse_call(Parser *parser, Symbol *name, Location location, bool takes_them);
Expr *check_named_call(Parser *parser, const Name *name, Call call);
Expr *check_member_call(Parser *parser, const Binding *functions, Call call);
// NULL unless `object` is a struct with that operator.
Expr *try_operator_call(Parser *parser, const char *spelling, Expr *object, Exprs arguments, Location location);
uint64_t argument_cost(Parser *parser, const Expr *argument, Type *parameter, bool is_input, bool is_output);
const char *describe_arguments(const Parser *parser, Exprs arguments);

// intrinsic_matching.c

typedef struct IntrinsicMatch {
    struct IntrinsicCall *call; // NULL if no row fits
    Type *result;
    uint64_t cost;
} IntrinsicMatch;

// The first row of that name, or NULL.
const struct Intrinsic *find_intrinsic(const Parser *parser, const Name *name);
const struct Intrinsic *find_method(const Type *object, const Symbol *name);
IntrinsicMatch match_intrinsic(Parser *parser, const struct Intrinsic *row, const Call *call);
// intrinsic_calls.c

Expr *call_intrinsic(Parser *parser, IntrinsicMatch match, const Call *call);
Expr *check_method_call(Parser *parser, Call call);

// long_vectors.c

void refuse_long_vectors(const Parser *parser, const Type *type, Location location);
// A vector of four in place of a long one; any other type as it is.
Type *short_form(Parser *parser, Type *type);
bool long_vector_converts(const Type *from, const Type *to);
// Cuts the long vectors among the operands to the shortest vector. True if they are still long, beside only scalars.
bool fit_long_vectors(Parser *parser, Exprs operands);
// Of one, two or, for `?:`, three operands that fit.
Expr *long_operation(Parser *parser, TokenKind operation, Exprs operands, Location location);
Expr *long_assignment(Parser *parser, TokenKind operation, Expr *left, Expr *right, bool is_postfix, Location location);

// long_intrinsics.c

// NULL unless there are long vectors among the arguments and the intrinsic takes them.
Expr *try_long_intrinsic(Parser *parser, const struct Intrinsic *row, Call call);
