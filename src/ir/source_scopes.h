// What a debugger is told of the source, where that must not change the code: functions, blocks, inlined calls, and
// what each variable holds.
//
// None of it is an instruction. It hangs on the module's lines, so no pass has to step over it, and it keeps no value
// alive. The front end gives each line its scope and the variables in sight. Each time that the passes come to a line,
// they make a new one that also has the call, and each scalar of each variable in terms of the new code.
#pragma once

#include "ir/module.h"

enum { MOST_FOLLOWED_SCALARS = 1024 }; // of one variable

typedef enum SourceTypeKind {
    SOURCE_BOOL,
    SOURCE_SIGNED,
    SOURCE_UNSIGNED,
    SOURCE_FLOAT,
    SOURCE_VECTOR,
    SOURCE_MATRIX,
    SOURCE_ARRAY,
    SOURCE_STRUCT,
    SOURCE_OBJECT,
} SourceTypeKind;

typedef struct SourceMember {
    const char *name; // NULL for a base class
    const struct SourceType *type;
    KilnLocation place;
    uint64_t offset;               // in bits; bit-fields have that of their word
    uint8_t bit_width, bit_offset; // a width of 0: not a bit-field
    bool shares_word;              // with the member before it
} SourceMember;

typedef struct SourceType {
    SourceTypeKind kind;
    const char *name;
    KilnLocation place;
    uint64_t size, alignment; // in bits
    uint32_t scalar_count;    // as the module stores it
    uint32_t count, columns;  // of members or elements; a matrix's elements are its scalars, row by row
    const struct SourceType *element;
    const SourceMember *members;
} SourceType;

typedef ARRAY(const SourceType *) SourceTypes;

// A function or a block.
typedef struct SourceScope {
    const struct SourceScope *parent; // NULL for a function
    KilnLocation place;
    const char *name;
    SourceTypes signature; // the result, which is NULL for none, and the parameters
} SourceScope;

typedef struct SourceVariable {
    const char *name;
    const SourceType *type;
    const SourceScope *scope; // NULL for a static
    KilnLocation place;
    uint32_t argument; // from 1; 0 unless it is a parameter
} SourceVariable;

typedef enum PieceKind {
    PIECE_UNKNOWN,
    PIECE_CONSTANT,  // `bits`
    PIECE_OF_VALUE,  // scalar number `index` of `id`
    PIECE_IN_MEMORY, // scalar number `index` of what the variable `id` holds
    PIECE_OF_OUTPUT, // `output` and `index` are the back end's
} PieceKind;

// Where one scalar of a variable is.
typedef struct VariablePiece {
    Id id;
    uint32_t index : 29;
    uint32_t kind : 3; // a PieceKind
    union {
        uint64_t bits;
        void *output;
    };
} VariablePiece;

// A variable of one call, at some place in the code.
typedef struct Contents {
    const SourceVariable *variable;
    uint32_t call;               // the line of the call; 0 in the outermost function
    Id whole;                    // from the front end: its value or its address, in place of `pieces`
    const VariablePiece *pieces; // one for each scalar
    // The cached result of the last map_bindings:
    struct Contents *image;
    uint32_t generation; // the SourceScopes.generation for which `image` is valid, or 0
} Contents;

// The variables in scope, latest declaration first. Lists share their tails.
typedef struct Bindings {
    struct Bindings *next, *image;
    Contents *contents;
} Bindings;

typedef struct SourcePoint {
    uint32_t origin;          // the front end's line
    uint32_t call;            // as in Contents
    const SourceScope *scope; // NULL in the front end's initializers of statics
    bool is_prologue;         // generated code around an entry point or export; its calls are not shown as inlined
    Bindings *locals;         // includes the locals of the callers
    Bindings *statics;
    uint32_t generation; // scratch
} SourcePoint;

typedef struct SourceScopes {
    ARRAY(SourcePoint *) points; // by line
    Bindings *statics;
    uint32_t generation;
    uint64_t work;
    ARRAY(Bindings *) pending; // scratch
    VariablePiece pieces[MOST_FOLLOWED_SCALARS];
} SourceScopes;

// NULL if the line has none.
static inline SourcePoint *source_point(const Module *module, uint32_t line) {
    return module->scopes && line < module->scopes->points.count ? module->scopes->points.items[line] : NULL;
}

static inline uint32_t original_line(const Module *module, uint32_t line) {
    return source_point(module, line) ? source_point(module, line)->origin : line;
}

static inline const SourceScope *function_of_scope(const SourceScope *scope) {
    while (scope->parent)
        scope = scope->parent;
    return scope;
}

static inline uint64_t source_stride(const SourceType *type) {
    return (type->size + type->alignment - 1) / type->alignment * type->alignment;
}

void set_source_point(Module *module, uint32_t line, SourcePoint point);
Bindings *add_binding(Arena *arena, Bindings *next, Contents contents);

// Fills in a piece for each scalar. Returns whether they stay the same for the rest of the generation.
typedef bool PieceMapper(void *context, const Contents *contents, VariablePiece *pieces);

typedef struct Mapping {
    PieceMapper *mapper;
    void *context;
    uint32_t call; // replaces Contents.call in the results, unless it is 0
} Mapping;

// Copies the list with the pieces that the mapping gives, and returns the copy with `rest` appended.
Bindings *map_bindings(const Module *module, Bindings *list, Bindings *rest, Mapping mapping);
// False once tracking variables has passed its limit on time and memory. New lists are then empty, and no list may be
// trusted.
bool follows_variables(const Module *module);
