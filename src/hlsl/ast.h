// The checked program. Every expression has its type and its conversions are explicit; templates are instantiated,
// and what is constant is folded. Lowering only reads it, and keeps what it makes of a node in tables of its own.
#pragma once

#include "hlsl/hlsl.h"
#include "hlsl/targets.h"

#include <setjmp.h>

typedef struct Expr Expr;
typedef struct Scope Scope;
typedef ARRAY(Expr *) Exprs;

// One scalar. Integers are extended to 64 bits by their sign; floats are rounded to their type.
typedef union Constant {
    uint64_t bits;
    int64_t integer;
    double real;
} Constant;

typedef enum Modifier {
    MODIFIER_CONST = 1 << 0,
    MODIFIER_STATIC = 1 << 1,
    MODIFIER_UNIFORM = 1 << 2,
    MODIFIER_EXTERN = 1 << 3,
    MODIFIER_GROUPSHARED = 1 << 4,
    MODIFIER_PRECISE = 1 << 5,
    MODIFIER_COHERENT = 1 << 6,
    MODIFIER_IN = 1 << 7,
    MODIFIER_OUT = 1 << 8,
    MODIFIER_ROW_MAJOR = 1 << 9,
    MODIFIER_COLUMN_MAJOR = 1 << 10,
    MODIFIER_LINEAR = 1 << 11,
    MODIFIER_CENTROID = 1 << 12,
    MODIFIER_NO_INTERPOLATION = 1 << 13,
    MODIFIER_NO_PERSPECTIVE = 1 << 14,
    MODIFIER_SAMPLE = 1 << 15,
    MODIFIER_POINT = 1 << 16,
    MODIFIER_LINE = 1 << 17,
    MODIFIER_TRIANGLE = 1 << 18,
    MODIFIER_LINE_ADJACENCY = 1 << 19,
    MODIFIER_TRIANGLE_ADJACENCY = 1 << 20,
    MODIFIER_VERTICES = 1 << 21,
    MODIFIER_INDICES = 1 << 22,
    MODIFIER_PRIMITIVES = 1 << 23,
    MODIFIER_PAYLOAD = 1 << 24,
    MODIFIER_EXPORT = 1 << 25,
    MODIFIER_SNORM = 1 << 26, // on a texture, this applies to the texels
    MODIFIER_UNORM = 1 << 27,
    MODIFIER_NORMALIZED = MODIFIER_SNORM | MODIFIER_UNORM,
    MODIFIER_HINT = 1 << 28, // `inline` and `center`. This, VOLATILE and SHARED do not change the code
    MODIFIER_VOLATILE = 1 << 29,
    MODIFIER_SHARED = 1 << 30,
} Modifier;

// One more Modifier, which an enumeration's int cannot hold.
#define MODIFIER_REORDER_COHERENT (UINT32_C(1) << 31)
#define COHERENCE_MODIFIERS (MODIFIER_COHERENT | MODIFIER_REORDER_COHERENT)

typedef struct Attribute {
    struct Attribute *next;
    const char *name; // with its namespace: "numthreads", "vk::binding"
    Location location;
    Exprs arguments; // constants, strings, or specialization constants
} Attribute;

typedef struct Register {
    char class; // 'b', 't', 's', 'u', or 'c' for a place in a constant buffer; 0 if none is given
    bool has_space, is_packoffset;
    uint32_t index, space;          // for 'c', the index counts bytes
    const Symbol *profile;          // NULL if it is for every stage
    const struct Register *earlier; // a struct of resources may have one for each class
} Register;

// What variables, members, parameters and functions have in common.
typedef struct Declared {
    Symbol *name;
    Location location;
    uint32_t modifiers;
    uint32_t implied_modifiers; // the bits of `modifiers` that come from an alias or a pragma
    Type *type;                 // for a function, the type of its result
    Attribute *attributes;
    Symbol *semantic;
    Register slot;
    bool has_payload_access; // it has read() or write()
    uint16_t payload_access; // DXIL's mask
} Declared;

typedef struct Field {
    Declared declared;
    Type *owner;
    bool is_base;                  // a base class is the first field
    uint8_t bit_width, bit_offset; // a width of 0: not a bit-field
    Type *word;      // the type of the member that stores it; bit-fields that share a member use the first one's type
    uint32_t member; // its index among the stored members; bit-fields may share an index
    uint32_t first_leaf;
} Field;

// A type, a number with its type, or a template.
typedef struct TemplateArgument {
    Type *type;
    uint32_t modifiers;
    bool is_number;
    Constant number;
    struct Template *template; // the type is void, unless the template's name alone is also a type
} TemplateArgument;

typedef ARRAY(TemplateArgument) TemplateArguments;

struct Record {
    const char *name;
    Location location;
    Scope *scope;
    ARRAY(Field *) fields;
    uint32_t member_count;
    bool is_word_ended;                                     // the next bit-field starts a new member
    uint32_t sizes[LAYOUT_COUNT], alignments[LAYOUT_COUNT]; // computed when first needed
    bool is_complete, is_interface, has_precise_members, is_scoped_enumeration;
    bool is_class, is_ray_payload, is_anonymous;
    bool has_lost_members;                            // an error has kept some from being declared
    bool has_lost_base;                               // an error has kept its bases from being read
    ARRAY(const struct FunctionDecl *) unimplemented; // the functions of interfaces that it does not have
    bool is_unsigned; // of an enumeration with no negative value and no given type, even if it is stored as an int
    bool is_declared; // of an enumeration: the type of its values is settled
    struct Template *origin;               // the template that this is an instance of, or NULL
    const struct Template *specialization; // the explicit specialization that was written for exactly this instance
    uint32_t structure;   // the Deduction.structure of the specialization that defines it; 0 for a primary template
    bool is_instantiated; // its members are read, or being read
    // For an anonymous struct: the field that holds it in the outer struct, which gets its members' names.
    const Field *holder;
    const HlslOptions *options; // the options that decide its layout
    bool is_block;              // the variables of a cbuffer, a tbuffer or $Globals
    TemplateArguments arguments;
};

static inline bool type_is_scoped_enumeration(const Type *type) {
    return type->record && type->record->is_scoped_enumeration;
}

static inline bool bit_field_is_signed(const Field *field) {
    const Type *type = field->declared.type;
    return scalar_info[type->scalar].is_signed && !(type->record && type->record->is_unsigned);
}

typedef enum VariableKind {
    VARIABLE_LOCAL, // parameters too
    VARIABLE_STATIC,
    VARIABLE_GROUPSHARED,
    VARIABLE_RESOURCE, // cbuffers and $Globals too, as ConstantBuffers
    VARIABLE_PUSH_CONSTANT,
    VARIABLE_SHADER_RECORD,
    VARIABLE_SPECIALIZATION,
    VARIABLE_BUILT_IN, // vk::ext_builtin_input and vk::ext_builtin_output
} VariableKind;

typedef struct Variable {
    Declared declared;
    VariableKind kind;
    bool is_written; // it is assigned after its initialization; other variables need no memory
    bool is_initializing, reads_itself, is_referenced;
    bool is_member, is_declared_in_block;
    bool is_changed_atomically;     // an atomic operation changes it, so a parameter must be passed by reference
    SpvImageFormat format;          // from vk::image_format
    bool is_block;                  // a cbuffer, a tbuffer or $Globals
    bool is_in_function;            // of a static: it is initialized when control first reaches it
    Expr *initializer;              // a parameter's default
    const Token *unchecked_default; // in a template's instance, until a call needs it
    uint32_t number;                // below Program.variable_count, for tables of variables
    // For Direct3D, a struct of resources keeps its numeric members in a constant buffer: as the field `numbers` of
    // `block`.
    struct Variable *block;
    const Field *numbers;
} Variable;

typedef ARRAY(Variable *) Variables;

typedef struct FunctionDecl {
    Declared declared;
    struct FunctionDecl *next_overload, *next_in_bucket;
    Variables parameters;
    Variable *self; // `this`; NULL unless it is a member function that is not static
    struct Statement *body;
    const Token *unchecked_body; // the tokens of a member function's or an instance's body, until they are checked
    const Token *position;       // the token of its first declaration
    bool is_defined, is_in_namespace;
    bool is_called;                        // anywhere in the source, so lowering must not go by it
    Scope *scope;                          // in which its body is checked
    struct FunctionInstance *instance;     // NULL unless it is from a function template
    ARRAY(struct ProgramMessage) warnings; // to be given only if an entry point reaches it
    uint32_t specificity;                  // 0 unless it is an instance; then higher for a narrower template
    bool takes_operands; // it implements an operator on long vectors, so its arguments are evaluated from left to right
    uint32_t number;     // below Program.function_count, for tables of functions
} FunctionDecl;

typedef enum ExprKind {
    EXPR_CONSTANT, // `values`, one for each leaf
    EXPR_STRING,   // `text`
    EXPR_VARIABLE,
    EXPR_MEMBER,    // `field` of operand 0
    EXPR_SWIZZLE,   // `components` of operand 0; those of a matrix are counted row by row
    EXPR_INDEX,     // into an array, vector, matrix, patch, buffer or heap
    EXPR_TEXEL,     // image, coordinates and, if given, the level or sample
    EXPR_CONTENTS,  // of a constant buffer or buffer pointer
    EXPR_CONVERT,   // between numeric types; from a heap's descriptor; buffer pointers; casts of bit-fields
    EXPR_CONSTRUCT, // from the leaves of the operands, in order
    EXPR_FILL,      // every leaf from one scalar
    EXPR_NEW,       // a ray query that is not started
    EXPR_UNARY,
    EXPR_BINARY,
    // `operation` is a compound assignment's operator, or TOKEN_ASSIGN; operand 1 has the type that it computes in.
    EXPR_ASSIGN,
    EXPR_POSTFIX,     // like EXPR_ASSIGN, but it gives the old value
    EXPR_CONDITIONAL, // evaluates only the chosen operand
    EXPR_SELECT,      // evaluates both, and chooses for each component
    EXPR_SEQUENCE,
    EXPR_CALL,      // a member function's object is operand 0
    EXPR_INTRINSIC, // a method's object is operand 0
} ExprKind;

// The cost of an expression that must never be evaluated speculatively.
enum { COST_UNSAFE = UINT8_MAX };

struct Expr {
    uint8_t kind;      // an ExprKind
    uint8_t operation; // a TokenKind
    uint8_t cost;      // roughly, in instructions
    bool is_assignable : 1, has_effects : 1;
    bool is_named : 1; // a constant vector or matrix from a variable: for Vulkan, not rounded to minimum precision
    // A constant whose every literal has a minus sign, as in -1 * -2; intrinsics treat it as signed.
    bool is_negated : 1;
    bool is_late : 1; // a constant that DXC works out only after checking, so that no length or label may use it
    bool is_float_literal : 1; // it is written as one number, with or without a sign
    bool is_after_comma : 1;   // it is the value of the comma operator
    bool is_wide_literal : 1;  // it has 64 bits only because it is made of literals
    uint16_t depth;
    Location location;
    uint32_t operand_count;
    Type *type;
    union {
        const Constant *values;
        const char *text;
        Variable *variable;
        const Field *field;
        uint8_t components[4];
        FunctionDecl *function;
        const struct IntrinsicCall *intrinsic;
    };
    Expr *operands[];
};

typedef enum StatementKind {
    STATEMENT_BLOCK, // `body` and its successors
    STATEMENT_EXPRESSION,
    STATEMENT_DECLARATION,
    STATEMENT_IF,
    STATEMENT_FOR, // while loops too
    STATEMENT_DO,
    STATEMENT_SWITCH, // `body` and its successors, among which are the cases
    STATEMENT_CASE,   // with no `value` it is the default
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN,
    STATEMENT_DISCARD,
} StatementKind;

typedef struct Statement {
    struct Statement *next;
    StatementKind kind;
    Location location;
    bool has_default; // of a switch
    Attribute *attributes;
    Expr *value; // or the condition
    struct Statement *body;
    union {
        struct Statement *otherwise;
        Expr *step;
        Variable *variable;
    };
} Statement;

// Jobs that share a checkpoint have equal tokens, but those may come from other lines or macros. So a warning that
// depends on how two tokens are written has a test, which each job runs.
typedef bool WritingTest(SourceMap *sources, const Token *subject, const Token *other);

typedef struct ProgramMessage {
    KilnSeverity severity;
    Location location;
    const char *message;
    WritingTest *test; // may be NULL
    const Token *subject, *other;
} ProgramMessage;

typedef ARRAY(ProgramMessage) ProgramMessages;

typedef struct Program {
    Arena *arena;
    const HlslJob *job;
    const HlslOptions *options;
    SourceMap *sources;
    const BindingTableText *binding_table;
    Diagnostics *diagnostics;
    Types *types;
    Variables globals;               // in the order of their declarations; a function's statics too
    Variables initialized;           // the statics that have initializers, in the order in which those must run
    ARRAY(FunctionDecl *) functions; // those outside structs and templates
    // The attribute lists of types, which may ask for capabilities and extensions.
    ARRAY(const Attribute *) requirements;
    ARRAY(struct Subobject *) subobjects;
    uint32_t variable_count, function_count;
    ProgramMessages reports; // kept for the jobs that resume from a checkpoint
    bool uses_counters;      // whether any RWStructuredBuffer's counter is touched
    bool is_sound;           // false after errors, when declarations and statements may be missing
    bool records_mentions;   // as the job says; only then are the next two set
    const struct NameMention *last_mention;
    struct Unit *unit;
} Program;

PRINTF_LIKE(4) void report(Program *program, KilnSeverity severity, Location location, const char *format, ...);
void report_message(Program *program, ProgramMessage message);
// Gives a message that `reports` has already.
void show_message(const Program *program, const ProgramMessage *message);

static inline uint32_t language_version(const HlslOptions *options) {
    return options->language_version ? options->language_version : 2021;
}

static inline bool version_at_least(const Program *program, uint32_t year) {
    return language_version(program->options) >= year;
}

static inline bool model_at_least(const Program *program, ShaderModel shader_model) {
    return !program->options->shader_model || program->options->shader_model >= shader_model;
}

const Attribute *find_attribute(const Attribute *list, const char *name);

// The checker has seen to it that the argument, if it is there, is of that sort.
static inline uint32_t attribute_number(const Attribute *attribute, uint32_t index) {
    return (uint32_t)attribute->arguments.items[index]->values[0].bits;
}

static inline const char *attribute_text(const Attribute *attribute, uint32_t index) {
    return attribute->arguments.items[index]->text;
}

// Its declaration, as in "float blend(float a, out int b)".
const char *function_text(Arena *arena, const FunctionDecl *function);

// The variable that the expression names a part of, or NULL.
Variable *root_variable(const Expr *expr);
