// Lowering turns the functions that the entry points reach into plain SPIR-V, and leaves the rest to the passes.
//
// An expression gives either a value or a Place, which says where a value is without loading it. A function is
// lowered once for each way in which its arguments are passed, so that a struct in a buffer is read where it lies.
// A floatRxC is a matrix of R columns of C floats, as in DXC; other matrices are arrays of rows.
#pragma once

#include "hlsl/intrinsics.h"
#include "hlsl/layout.h"
#include "ir/direct3d/extensions.h"
#include "ir/direct3d/resources.h"

typedef enum PlaceKind {
    PLACE_VALUE,      // `base` is the value
    PLACE_MEMORY,     // `base` is a pointer, and `path` leads on from it
    PLACE_DESCRIPTOR, // global resources from `descriptor` on, or the one at `index` in its array
    PLACE_TEXEL,      // of the image `base`, at the coordinates `index`
    PLACE_STAGE,      // a tree of stage variables, for the vertex `index`
} PlaceKind;

typedef struct AccessStep {
    const struct AccessStep *previous;
    Id index;
    uint32_t count; // of the steps up to this one
} AccessStep;

// How the values in some memory are stored.
typedef struct Storage {
    SpvStorageClass class;
    Layout layout;
    Id block; // the SPIR-V type, while the place is a whole block
    bool row_major, is_read_only, is_precise;
    uint8_t coherence;     // the ValueFlags for the resources that it holds
    const Variable *owner; // the local variable that this memory is, for debug information
    uint32_t alignment;    // of memory that is reached by its address
} Storage;

typedef struct Place {
    PlaceKind kind;
    Type *type;
    Id base, index;
    const AccessStep *path;
    Storage storage;
    union {
        struct Descriptor *descriptor;
        const struct StageNode *stage;
        Type *image;
    };
    Id level; // a texel's mip level or sample
    // A place that no pointer can name is a part of `whole`, which the fields above then describe.
    Type *whole;
    const Field *bit_field;
    Id row; // if not 0, `components` are columns in this row; of a texel, the one component
    uint8_t components[4];
} Place;

// One SPIR-V variable of a resource. A struct of resources has one for each; a heap has one for each type.
typedef struct Descriptor {
    struct Descriptor *next;
    Variable *variable;
    Type *type;      // with its arrays
    uint32_t offset; // from the variable's binding
    uint32_t modifiers;
    Id id, counter;
    const Place *numbers; // for a member that is not a resource: its place in a constant buffer; it then has no id
} Descriptor;

typedef struct LoweredFunction {
    struct LoweredFunction *next; // another version of the same source function
    FunctionDecl *source;
    Id id;
    Place *arguments;      // of its first call, `this` first: they show how each is passed
    Variable *initialized; // if `source` is NULL: the static whose initializer this function runs
    ARRAY(struct LoweredFunction *) callees;
    enum { CALLS_UNSEEN, CALLS_OPEN, CALLS_DONE } visit;
} LoweredFunction;

// How the arguments of one call use a variable.
typedef struct RootUse {
    uint16_t references;
    bool is_addressed;
} RootUse;

typedef struct LoweredVariable {
    Place *place;
    LoweredFunction *placed_in; // for a local: the version of the function in which `place` is valid
    Descriptor *descriptors;    // of a resource
    bool is_task_payload;       // the job gives it to DispatchMesh
    RootUse in_call;            // zero except within facts_of_arguments
} LoweredVariable;

// Each id is 0 until it is needed.
typedef struct LoweredType {
    Id stored[LAYOUT_COUNT][2]; // by layout and matrix order
    Id block;                   // of a buffer
} LoweredType;

typedef struct Label {
    Id id;
    bool is_reached;
} Label;

typedef struct Lowerer {
    Program *program;
    const HlslOptions *options;
    const HlslTarget *target;
    Arena *arena;
    Types *types;
    Module *module;
    jmp_buf *recovery;
    KilnStage stage;
    LoweredVariable *variables;           // by Variable.number
    LoweredFunction **versions;           // by FunctionDecl.number: the function's lowered versions, newest first
    ARRAY(LoweredType *) by_type;         // by Type.number
    Id glsl;                              // GLSL.std.450, once it is imported
    Id small_numbers[16];                 // as uints
    Map shared;                           // variables and types that are made once, by what they are for
    ARRAY(LoweredFunction *) functions;   // in the order of their first calls
    ARRAY(Instruction *) execution_modes; // that the code asks for, without the entry point
    Variables counted;                    // the buffers whose counters are touched or passed on, in that order
    Words line_locations;                 // the source Location of each of the module's lines
    Words unrolled_lines;                 // the lines of the [unroll] loops whose iteration count DXC must know
    bool has_interpolation, has_texel_pointers, has_quads, has_ordered_views;
    bool has_inline_instructions;
    struct DebugInfo *debug;     // for SPIR-V's debug information; NULL unless the job asks for it
    struct Describer *describer; // for DXIL's debug information; NULL unless the job asks for it

    // Where code is being emitted.
    LoweredFunction *current;
    Function *function;
    Block *block; // NULL where nothing can reach
    Label *break_label, *continue_label;
    struct CaseSearch *search; // set while lowering a statement that has a case label of the enclosing switch within it
    Location location;
    uint32_t line;
    uint32_t depth; // of the calls that are being read through
} Lowerer;

static inline bool may_be_pixel_shader(const Lowerer *lowerer) {
    return lowerer->stage == KILN_STAGE_FRAGMENT || lowerer->stage == KILN_STAGE_LIBRARY;
}

static inline LoweredVariable *lowered_variable(const Lowerer *lowerer, const Variable *variable) {
    return &lowerer->variables[variable->number];
}

// NULL if it has none yet in the function that is being lowered.
static inline const Place *known_place(const Lowerer *lowerer, const Variable *variable) {
    const LoweredVariable *lowered = lowered_variable(lowerer, variable);
    return variable->kind != VARIABLE_LOCAL || lowered->placed_in == lowerer->current ? lowered->place : NULL;
}

static inline Descriptor *descriptors_of(const Lowerer *lowerer, const Variable *variable) {
    return lowered_variable(lowerer, variable)->descriptors;
}

// lowerer.c

// Warns once for each format and location. As in DXC, pragmas have no say.
PRINTF_LIKE(4) void warn_in_lowering(Lowerer *lowerer, const char *name, Location location, const char *format, ...);
PRINTF_LIKE(2) _Noreturn void reject(const Lowerer *lowerer, const char *format, ...);
PRINTF_LIKE(2) _Noreturn void reject_unsupported(const Lowerer *lowerer, const char *format, ...);
// Refuses what DXC cannot compile for Vulkan, unless the job allows it.
void require_portable(const Lowerer *lowerer, const char *what);
void move_to(Lowerer *lowerer, Location location);
// Sets the location of errors to the source of an instruction's line.
void move_to_line(Lowerer *lowerer, uint32_t line);
// The id that is kept for this key; 0 until the caller sets it.
Id *shared_id(Lowerer *lowerer, const char *purpose, const uint32_t *key, uint32_t count);
Id *id_of_pointer(Lowerer *lowerer, const char *purpose, const void *thing, uint32_t detail);
// Whether -fspv-extension names it.
bool asks_for_extension(const Lowerer *lowerer, const char *name);
