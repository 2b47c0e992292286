// The parser checks as it reads, in one pass: HLSL declares everything before its use. What must wait (the bodies of
// member functions, and templates) is kept as tokens and read later by a copy of the Parser.
//
// An error jumps to the start of the statement or declaration that holds it, and recovery.c goes on from there.
#pragma once

#include "base/warning_names.h"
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

typedef struct Binding Binding;

// What all copies of the Parser share.
typedef struct Unit {
    Tokens tokens;      // all of the job's
    Binding **bindings; // open addressing, by scope and name
    uint32_t binding_count, binding_capacity;
    ARRAY(Scope *) nominated; // the namespaces that one look-up has yet to search
    uint32_t search_count, instance_count;
    bool is_past_limit;        // a limit was exceeded, so nothing more is read
    Map signatures;            // see functions_taking
    Map overload_indexes;      // see overload_index.c
    Map directives;            // for a scope and a namespace that it uses, the position of the first using-directive
    Map declarers;             // for a name, the Scopes of the inner namespaces that declare it
    ARRAY(Scope *) forwarders; // the inner namespaces that have using-directives or using-declarations
    Scope *global, *vk, *dx, *std;
    Scope *hit_object;             // the scope of HitObject's static methods
    Variable *loose_uniforms;      // $Globals, once it has a member
    ARRAY(struct Pragmas) pragmas; // see pragmas.c
    bool has_named_beyond_dxc, has_namespaces;
    bool has_opt_in_warnings;    // some flag or pragma turns a warning on
    uint32_t nested_changes;     // the assignments and increments so far that are not whole statements
    bool has_told_vk_attributes; // that Direct3D ignores them
    uint32_t told_promotions;    // a bit for each Scalar
    Map instance_warnings;       // see warnings.c
    uint32_t push_constant_count;
    Exprs pending;                 // the operands of the lists that are being read
    ARRAY(FunctionDecl *) waiting; // member functions whose structs are still open
    uint32_t next_waiting;
    ARRAY(FunctionDecl *) undefined; // instances that were called before their templates had bodies

    uint32_t failure_count;   // of statements and declarations that were given up, with a message or not
    const Token *failed_at;   // where reading was last given up
    const Token *resumed_at;  // where it went on after the last syntax error
    bool has_syntax_failed;   // that last failure was one of syntax
    bool hides_syntax_errors; // the tokens that are being read are a guess
    KilnLocation last_error;
    bool was_last_error_syntax;
    bool is_hiding_notes;    // the last message was left out
    uint32_t nameless_count; // of declarations whose name was missing, and that have explained no undeclared name yet
    Map lost_names;          // see recovery.c
} Unit;

typedef struct Switch {
    Type *selector; // the selector's type in the source; NULL after an error in it
    Type *type;     // the type of the case labels
    Map cases;
    ARRAY(Binding *) since_case; // the locals that are declared after the latest case
} Switch;

typedef struct Parser {
    const Token *token;
    const Token *statement; // the start of the innermost statement or declaration; may be NULL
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
    MOST_LISTED = 16383, // members, parameters and cases; SPIR-V has this limit for members and cases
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
// In modifiers.c, for one that is next, and follows the modifiers `earlier` from the token `first` on.
void warn_of_modifier(const Parser *parser, const Token *first, uint32_t earlier);
// Adds the keywords and the names of built-in types.
void add_built_in_words(Arena *arena, bool with_modifiers, Strings *names);
// The keyword of the lowest bit that is set in `modifiers`.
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
// As error_at, for code that has a meaning but that DXC refuses. Reports nothing under beyond_dxc.
PRINTF_LIKE(3) void refuse_as_dxc(const Parser *parser, Location location, const char *format, ...);
PRINTF_LIKE(3) void note_at(const Parser *parser, Location location, const char *format, ...);
// Jumps to the recovery point; the error has been reported.
_Noreturn void abandon(const Parser *parser);
// Gives up for the reason, and at the place, of the attempt that has just failed.
_Noreturn void pass_on_failure(const Parser *parser);
// Each instance of a template reads the same tokens, and only the first to say something about them is heard.
bool repeats_other_instance(const Parser *parser, const char *message);
// `opening` is the bracket that is still open, or NULL.
_Noreturn void fail_syntax(const Parser *parser, Location location, const char *message, const Token *opening);
_Noreturn void fail_expecting(const Parser *parser, const char *what);
_Noreturn void fail_redefinition(const Parser *parser, const Symbol *name, Location location, Location earlier);
void expect(Parser *parser, TokenKind kind);
Symbol *expect_name(Parser *parser);
// Fails before the name is declared if another follows it, as in `float4 float4 colour`.
Symbol *expect_declared_name(Parser *parser);
Symbol *intern(const Parser *parser, const char *text);
void nest_deeper(Parser *parser);
// Runs `parse` on a copy of the parser. False if it failed; otherwise the parser takes the copy's position.
bool attempt(Parser *parser, void (*parse)(Parser *, void *), void *context);
// As attempt, but after a failure it skips the statement or declaration.
void parse_or_skip(Parser *parser, void (*parse)(Parser *, void *), void *context);
// A parser for tokens that were kept.
Parser parser_at(const Parser *parser, const Token *token, Scope *scope);

// warnings.c

PRINTF_LIKE(4) void warn(const Parser *parser, const char *name, Location location, const char *format, ...);
// Warns only if an entry point reaches the current function.
PRINTF_LIKE(4) void warn_if_reached(const Parser *parser, const char *name, Location location, const char *format, ...);
// Warns at `subject` if the test passes.
PRINTF_LIKE(6)
void warn_where(const Parser *parser, const char *name, WritingTest *test, const Token *subject, const Token *other,
                const char *format, ...);
// Whether a flag or a pragma has turned the warning off.
bool is_silenced(const Parser *parser, const char *name);
// Whether one has turned it on, as an opt-in warning needs.
bool is_asked_for(const Parser *parser, const char *name);
// The latest token with this location in the current statement or declaration; failing that, the first of those.
const Token *token_at(const Parser *parser, Location location);
// A copy that stands behind token_at, so that the pragmas of that place hold.
Parser parser_after(const Parser *parser, Location location);
// The same for any location that has been read, which takes time in proportion to the source.
Parser parser_anywhere_after(const Parser *parser, Location location);

// skipping.c

static inline int brace_step(const Token *token) {
    return (token->kind == TOKEN_OPEN_BRACE) - (token->kind == TOKEN_CLOSE_BRACE);
}

// The token after the bracket that closes the one at `token`, or the end.
const Token *past_brackets(const Token *token);
// Whether `token` is within brackets that open at or after `start`.
bool is_bracketed(const Token *start, const Token *token);
const Token *past_attributes(const Token *token);
// The comma, or the bracket, angle or semicolon, that ends the list item at `token`.
const Token *end_of_item(const Token *token);
// The token after the `<...>` at `token`.
const Token *past_angles(const Token *token);
// The token after the name at `token` and its template arguments, if it has any.
const Token *past_name(const Token *token);
// The token after the statement or declaration at `token`, as far as braces and semicolons tell.
const Token *past_statement(const Token *token);

// pragmas.c

void read_pragmas(Parser *parser, const Preprocessed *source);
// The Modifier that the last pack_matrix before `token` gives, or 0.
uint32_t pragma_matrix_order(const Parser *parser, const Token *token);
WarningLevel pragma_warning_level(const Parser *parser, const char *warning);
