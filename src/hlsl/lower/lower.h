// Lowering turns the functions that the entry points reach into plain SPIR-V, and leaves the rest to the passes.
//
// An expression gives either a value or a Place, which says where a value is without loading it. A function is
// lowered once for each way in which its arguments are passed, so that a struct in a buffer is read where it lies.
// A floatRxC is a matrix of R columns of C floats, as in DXC; other matrices are arrays of rows.
#pragma once

#include "hlsl/intrinsics.h"
#include "hlsl/layout.h"
#include "spirv/direct3d.h"
#include "spirv/direct3d_resources.h"

typedef enum PlaceKind {
    PLACE_VALUE,      // `base` is the value
    PLACE_MEMORY,     // `base` is a pointer, and `path` leads on from it
    PLACE_DESCRIPTOR, // global resources from `descriptor` on, or the one at `index` in its array
    PLACE_TEXEL,      // of the image `base`, at the coordinates `index`
    PLACE_STAGE,      // a tree of stage variables, for the vertex `index`
} PlaceKind;

typedef struct Step {
    const struct Step *previous;
    Id index;
    uint32_t count; // of the steps up to this one
} Step;

// How the values in some memory are stored.
typedef struct Storage {
    SpvStorageClass class;
    Layout layout;
    Id block; // the SPIR-V type, while the place is a whole block
    bool row_major, is_read_only, is_precise;
    uint8_t coherence;     // the ValueFlags for the resources that it holds
    const Variable *owner; // the local that it is, for a debugger
    uint32_t alignment;    // of memory that is reached by its address
} Storage;

typedef struct Place {
    PlaceKind kind;
    Type *type;
    Id base, index;
    const Step *path;
    Storage storage;
    union {
        struct Descriptor *descriptor;
        const struct StageNode *stage;
        Type *image;
    };
    Id level; // or sample, of a texel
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
    const Place *numbers; // in place of an id, for a member that is no resource
} Descriptor;

typedef struct LoweredFunction {
    struct LoweredFunction *next; // of the same source
    FunctionDecl *source;
    Id id;
    Place *arguments;      // of its first call, `this` first: they show how each is passed
    Variable *initialized; // if there is no source: the static whose initializer it runs
    ARRAY(struct LoweredFunction *) callees;
    enum { CALLS_UNSEEN, CALLS_OPEN, CALLS_DONE } visit;
} LoweredFunction;

typedef struct LoweredVariable {
    Place *place;
    LoweredFunction *placed_in; // the function in which a local has that place
    Descriptor *descriptors;    // of a resource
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
    LoweredFunction **versions;           // by FunctionDecl.number: the newest of its list
    ARRAY(LoweredType *) by_type;         // by Type.number
    Id glsl;                              // GLSL.std.450, once it is imported
    Id small_numbers[16];                 // as uints
    Map shared;                           // variables and types that are made once, by what they are for
    ARRAY(LoweredFunction *) functions;   // in the order of their first calls
    ARRAY(Instruction *) execution_modes; // that the code asks for, without the entry point
    Variables counted;                    // the buffers whose counters are touched or passed on, in that order
    Words line_locations;                 // for each of the module's lines
    Words unrolled_lines;                 // of the loops that DXC must be able to count
    bool has_interpolation, has_texel_pointers, has_quads, has_ordered_views;
    bool has_inline_instructions;
    struct DebugInfo *debug;     // NULL unless it is asked for
    struct Describer *describer; // likewise

    // Where code is being emitted.
    LoweredFunction *current;
    Function *function;
    Block *block; // NULL where nothing can reach
    Label *break_label, *continue_label;
    struct CaseSearch *search; // in a statement that holds a case of the switch around it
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

PRINTF_LIKE(2) _Noreturn void reject(const Lowerer *lowerer, const char *format, ...);
PRINTF_LIKE(2) _Noreturn void reject_unsupported(const Lowerer *lowerer, const char *format, ...);
// Refuses what DXC cannot compile for Vulkan, unless the job allows it.
void require_portable(const Lowerer *lowerer, const char *what);
void move_to(Lowerer *lowerer, Location location);
// For errors about an instruction.
void move_to_line(Lowerer *lowerer, uint32_t line);
// The id that is kept for this key; 0 until the caller sets it.
Id *shared_id(Lowerer *lowerer, const char *purpose, const uint32_t *key, uint32_t count);
Id *id_of_pointer(Lowerer *lowerer, const char *purpose, const void *thing, uint32_t detail);
// Whether -fspv-extension names it.
bool asks_for_extension(const Lowerer *lowerer, const char *name);

// builder.c

// A `type` of 0 gives an instruction with no result.
Instruction *emit_raw(Lowerer *lowerer, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count);
Id emit(Lowerer *lowerer, SpvOp opcode, Type *type, const uint32_t *operands, uint32_t count);
void emit_effect(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count);
Id emit_glsl(Lowerer *lowerer, uint32_t instruction, Type *type, const uint32_t *operands, uint32_t count);
Id emit_glsl_raw(Lowerer *lowerer, uint32_t instruction, Id type, const uint32_t *operands, uint32_t count);
// One of DXIL's operations, lane by lane. It `is_pure` if its operands alone decide its result.
Id emit_direct3d(Lowerer *lowerer, DxOperation operation, bool is_pure, Type *type, const uint32_t *operands,
                 uint32_t count);
void mark_value(Lowerer *lowerer, Id value, ValueFlag flag);
// The value itself if it has that type already.
Id emit_bitcast(Lowerer *lowerer, Id value, Type *type);
Id emit_extract(Lowerer *lowerer, Type *type, Id composite, uint32_t index);
Id emit_construct(Lowerer *lowerer, Type *type, const Id *parts, uint32_t count);
Id add_variable(Lowerer *lowerer, SpvStorageClass class, Id type, const char *name, Id initializer);
void retype_variable(Lowerer *lowerer, Id id, Id pointee);
void decorate_once(Lowerer *lowerer, Id id, uint32_t member, uint32_t kind);
Label new_label(Lowerer *lowerer);
// Code goes on there if anything branches to it.
void start_block(Lowerer *lowerer, Label *label);
void emit_terminator(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count);
void emit_branch(Lowerer *lowerer, Label *target);
void emit_conditional_branch(Lowerer *lowerer, Id condition, Label *yes, Label *no);
// What is emitted until end_if runs only if the condition holds.
Label begin_if(Lowerer *lowerer, Id condition);
// Branches to the first of the two arms if the condition holds. Returns the label at which they meet.
Label begin_if_else(Lowerer *lowerer, Id condition, Label arms[2]);
void end_if(Lowerer *lowerer, Label *merge);
void begin_function(Lowerer *lowerer, Id id, Id result_type, const Id *parameter_types, uint32_t count, Id *parameters);
void end_function(Lowerer *lowerer);
void append_mode(Module *module, SpvOp opcode, Id function, const uint32_t *operands, uint32_t count);
// For every entry point. The operands start with the mode.
void require_execution_mode(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count);

// constants.c

Id constant_uint(Lowerer *lowerer, uint32_t value);
Id constant_of(Lowerer *lowerer, Type *type, const Constant *values);
// The number in every component.
Id constant_splat(Lowerer *lowerer, Type *type, double number);
Id constant_bits(Lowerer *lowerer, Type *type, uint64_t bits);
Id constant_null(Lowerer *lowerer, Type *type);
bool is_constant(const Lowerer *lowerer, Id value);
// False unless the value is a constant number. Of a wide one, it gives the low word.
bool constant_value(const Lowerer *lowerer, Id value, uint32_t *number);
// The words of a scalar as a literal operand. Returns their number.
// As the code holds it.
uint32_t computed_words(const Lowerer *lowerer, Constant value, Scalar scalar, uint32_t words[2]);
uint32_t literal_words(Constant value, Scalar scalar, uint32_t words[2]);

// spirv_types.c

// The width that the scalar is computed in. Minimum precision is 16 bits in DXIL, and a hint on 32 bits in SPIR-V.
uint32_t computed_bits(const Lowerer *lowerer, Scalar scalar);
LoweredType *lowered_type(Lowerer *lowerer, const Type *type);
Id lower_type(Lowerer *lowerer, Type *type);
Id stored_type(Lowerer *lowerer, Type *type, Storage storage);
Id pointer_type(Lowerer *lowerer, SpvStorageClass class, Id pointee);
// A new struct with the members of `type`.
Id struct_type(Lowerer *lowerer, Type *type, Layout layout, const char *name);
void decorate_matrix(Lowerer *lowerer, Id structure, uint32_t member, Type *type, Storage storage);
Type *stored_scalars(Lowerer *lowerer, Type *type, Layout layout);
// Whether a matrix is stored as an array of its columns.
bool is_stored_by_columns(Type *matrix, Storage storage);
Type *row_type(Lowerer *lowerer, const Type *matrix);

static inline Type *scalar_type(Lowerer *lowerer, Scalar scalar) {
    return type_scalar(lowerer->types, scalar);
}

static inline Type *retyped(Lowerer *lowerer, const Type *shape, Scalar scalar) {
    return type_with_scalar(lowerer->types, shape, scalar);
}

// resource_types.c

enum { MOST_CONTROL_POINTS = 32 };

// Refuses one that no stage can have.
uint32_t patch_length(const Lowerer *lowerer, const Type *patch);
// The type of a value that stands for the object.
Id object_type(Lowerer *lowerer, Type *type);
// The type of the variable that is bound.
Id descriptor_type(Lowerer *lowerer, Type *resource);
Id image_type(Lowerer *lowerer, const Type *image, SpvImageFormat format);
SpvImageFormat default_format(const Lowerer *lowerer, const Type *image);
// The four scalars that the image's instructions give.
Type *texel_type(Lowerer *lowerer, const Type *image);
Storage buffer_storage(const Lowerer *lowerer, const Type *buffer);
Storage address_storage(const Lowerer *lowerer, uint32_t alignment);
Layout structured_layout(const Lowerer *lowerer);
Id block_type(Lowerer *lowerer, Type *contents, Layout layout, const char *name);
Id counter_type(Lowerer *lowerer);
bool is_buffer(const Type *type);
bool has_counter(const Lowerer *lowerer, const Type *type);

// conversions.c

// Component `index` of a numeric value, counted row by row.
Id extract_component(Lowerer *lowerer, Id value, Type *type, uint32_t index);
Id from_components(Lowerer *lowerer, Type *type, const Id *components);
Id splat(Lowerer *lowerer, Id scalar, Type *type);
Id convert_value(Lowerer *lowerer, Id value, Type *from, Type *to);

// fields.c

// The type of the member that holds the field.
Type *member_type_of(Lowerer *lowerer, const Field *field);
Id extract_field(Lowerer *lowerer, Id value, const Field *field);
Id from_fields(Lowerer *lowerer, Type *type, const Id *fields);
Id read_bits(Lowerer *lowerer, Id word, const Field *field);
Id write_bits(Lowerer *lowerer, Id word, Id value, const Field *field);

// construction.c

Id lower_construct(Lowerer *lowerer, const Expr *expr);
Id rebuild_value(Lowerer *lowerer, Id value, Type *from, Type *to);

// places.c

static inline Place value_place(Id value, Type *type) {
    return (Place){.kind = PLACE_VALUE, .type = type, .base = value};
}

static inline Place memory_place(Id pointer, Type *type, Storage storage) {
    return (Place){.kind = PLACE_MEMORY, .type = type, .base = pointer, .storage = storage};
}

// A ConstantBuffer of push constants or of a shader record has no descriptor: its place is that of its contents.
static inline bool stands_for_buffer(const Place *place, const Type *type) {
    return place->type != type && type_is_object(type, OBJECT_CONSTANT_BUFFER);
}

void require_descriptor(const Lowerer *lowerer, const Place *place, const Type *type);
Place new_local(Lowerer *lowerer, Type *type, const char *name);
// The same value in memory that a pointer can name.
Place in_memory(Lowerer *lowerer, Place place);
Place with_step(Lowerer *lowerer, Place place, Id index, Type *type);
Place place_member_of(Lowerer *lowerer, Place place, const Field *field);
Place place_element(Lowerer *lowerer, Place place, Id index, Type *element);
Place place_swizzle(Lowerer *lowerer, Place place, const uint8_t *components, Type *type);
Id place_pointer(Lowerer *lowerer, const Place *place);
// The parts of a value are its fields, its elements or its scalars.
uint32_t place_part_count(const Type *type);
Place place_part(Lowerer *lowerer, Place place, uint32_t index);
Id from_parts(Lowerer *lowerer, Type *type, const Id *parts);
Place whole_of(Place part);
// Component `index` of a numeric value in memory; if `row` is not 0, of that row.
Place memory_component(Lowerer *lowerer, Place whole, Id row, uint32_t index);

// memory.c

// Adds what a declaration's modifiers say of all that is stored in it.
Storage with_qualifiers(Storage storage, uint32_t modifiers);
// Makes the resources that the value may hold as coherent as its place says.
void make_coherent(Lowerer *lowerer, Id value, const Place *place);
// Whether such a declaration makes any of what it holds precise or coherent.
bool is_qualified(Type *type, uint32_t modifiers);
Id load(Lowerer *lowerer, Place place);
Id load_in_parts(Lowerer *lowerer, Place place);
void store(Lowerer *lowerer, Place place, Id value);

// expressions.c

Id lower_value(Lowerer *lowerer, const Expr *expr);
Place lower_place(Lowerer *lowerer, const Expr *expr);
// What a member, a swizzle or an element is taken from, or a function is given by its address.
Place lower_whole(Lowerer *lowerer, const Expr *whole);
void lower_effects(Lowerer *lowerer, const Expr *expr);

// operators.c

Id lower_unary(Lowerer *lowerer, TokenKind operation, Type *type, Id operand);
// `type` is the operands'.
Id lower_binary(Lowerer *lowerer, TokenKind operation, Type *type, Id left, Id right);
Id lower_select(Lowerer *lowerer, Id condition, Type *condition_type, Type *type, Id yes, Id no);

// statements.c

void lower_statements(Lowerer *lowerer, const Statement *first);
void lower_discard(Lowerer *lowerer);

// variables.c

Place set_place(Lowerer *lowerer, Variable *variable, Place place);
Place variable_place(Lowerer *lowerer, Variable *variable);
Place declare_local(Lowerer *lowerer, Variable *variable);
// Gives a parameter or local the value in `source`, with memory of its own only if it needs it.
void bind_variable(Lowerer *lowerer, Variable *variable, Place source);
void lower_declaration(Lowerer *lowerer, Variable *variable);
Id built_in_variable(Lowerer *lowerer, SpvBuiltIn built_in, SpvStorageClass class, Type *type);
// The one variable of this type in a class through which shaders hand data to each other.
Place shared_variable(Lowerer *lowerer, SpvStorageClass class, Type *type);
HlslFacts *add_facts(Lowerer *lowerer, Id variable, const char *name);

// statics.c

void use_statics_with_effects(Lowerer *lowerer);
// True until the static, which must have its place, is initialized.
Place initialization_flag(Lowerer *lowerer, const Variable *variable);
// What is emitted until end_if runs only the first time.
Label begin_once(Lowerer *lowerer, Place is_due);
// Once all other functions are lowered: the one that runs the initializers of the statics that are used.
void lower_initializers_caller(Lowerer *lowerer, Id id);

// descriptors.c

// False for an empty cbuffer too.
bool takes_binding(const Variable *variable);
// `element`, in as long an array as `type` is, if that is one.
Id descriptor_array(Lowerer *lowerer, const Type *type, Id element);
Descriptor *descriptor_create(Lowerer *lowerer, Descriptor part, const char *name);
Place descriptor_place(Descriptor *first, Type *type);
void declare_resource(Lowerer *lowerer, Variable *variable);
Place resource_place(Lowerer *lowerer, Variable *variable);
Place descriptor_part(Place place, Type *part, uint32_t first_leaf);
Place descriptor_element(Lowerer *lowerer, Place place, Id index, Type *element);
Id load_descriptor(Lowerer *lowerer, Place place);
// For a use that neither touches the resource's counter nor passes it on.
Id lower_resource(Lowerer *lowerer, const Expr *expr);
Id buffer_pointer(Lowerer *lowerer, Id buffer, Type *type, bool of_counter);
// The block that a buffer's value points to.
Place buffer_block(Lowerer *lowerer, Id buffer, Type *type);
Place buffer_element(Lowerer *lowerer, Id buffer, Type *type, Id index);

// heaps.c

// `modifiers` are those of the variable that is to hold it, if there is one.
Place heap_place(Lowerer *lowerer, const Expr *element, Type *resource, uint32_t modifiers);
Place initial_place(Lowerer *lowerer, const Variable *variable);

// direct3d_types.c

ElementType direct3d_element(const Lowerer *lowerer, const Type *type, uint32_t modifiers);
void describe_member(Lowerer *lowerer, Id structure, uint32_t member, Type *type, uint32_t modifiers, Layout layout);
void describe_field(Lowerer *lowerer, Id structure, const Field *field, Layout layout);
// Of a type that is passed between ray tracing shaders or linked functions.
void describe_passed_type(Lowerer *lowerer, Type *type);
// Likewise, of the member or parameter that has the type.
void describe_passed_value(Lowerer *lowerer, Id id, uint32_t member, Type *type, bool by_columns);
// Of an amplification shader's.
void describe_payload(Lowerer *lowerer, Type *type);

// calls.c

// `arguments` has one place for each parameter, `this` first; those of out parameters are memory that it may change.
Id emit_call(Lowerer *lowerer, FunctionDecl *function, Place *arguments);
Place lower_call(Lowerer *lowerer, const Expr *call);
LoweredFunction *queue_function(Lowerer *lowerer, FunctionDecl *source);
// Lowers the functions that have been called, and those that they call.
void lower_called_functions(Lowerer *lowerer);

// inline_spirv.c

Id spelled_type(Lowerer *lowerer, const Type *type);
Id lower_inline_instruction(Lowerer *lowerer, const Expr *call, const Attribute *instruction);
// The capabilities and extensions that the attributes ask for.
void apply_requirements(Lowerer *lowerer, const Attribute *list);
// Likewise, and their decorations.
void apply_decorations(Lowerer *lowerer, Id id, uint32_t member, const Attribute *list);
