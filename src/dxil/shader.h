// A module on its way to DXIL.
//
// The passes have inlined and optimised it. Each instruction is translated on its own: arithmetic into that of single
// lanes, and all else into calls to dx.op functions. A vector, a matrix or a struct is only a list of its parts. What
// is declared to the runtime is worked out last, from the code that is left once the unused lanes have gone.
#pragma once

#include "container/entry_points.h"
#include "dxil/dxil.h"
#include "dxil/module/builder.h"
#include "ir/direct3d/extensions.h"
#include "ir/type_parts.h"

// A loop's number is its index in the routine's list, plus 1. Its blocks have that number as their `loop`.
typedef struct Loop {
    DxBlock *header, *merge;
    const Instruction *source; // its OpLoopMerge
    uint32_t outer;            // the number of the loop around it, or 0
} Loop;

typedef enum InstructionSet { SET_OTHER, SET_GLSL, SET_DIRECT3D } InstructionSet;

// What an id stands for.
typedef union TranslatedId {
    DxType *type;
    DxValue *value;
    InstructionSet set;
    struct {
        DxBlock *block;
        Id incoming; // what the phi that is being translated takes from this block
    };
} TranslatedId;

// One function of the output. All that it calls has been inlined.
typedef struct Routine {
    const Function *source;
    KilnStage stage; // KILN_STAGE_LIBRARY for a function that is only exported
    DxValue *function;
    DxBlock *start, *exit; // the first after the function's entry block, and the one that all returns lead to
    ARRAY(Loop) loops;
    DxValues results; // the value that each predecessor of `exit` returns, if the source has a result
    DxValue *result;  // `results`, merged at `exit`
    uint64_t flags;   // once the code is final
    DxValue *discard_mark;
    bool has_waves;
    // For a debugger, if the module has scopes:
    const TranslatedId *notes; // as its translation left them
    Map variables;             // by line
    DxValues hoisted;          // what the translation put in the first block
} Routine;

typedef struct Shader {
    DxModule *dx;
    const Module *module;
    const DxilOptions *options;
    Diagnostics *diagnostics;
    TranslatedId *notes;        // by id
    const Instruction *current; // the one that errors are about
    KilnStage stage;            // KILN_STAGE_LIBRARY for a library, and for any ray tracing stage
    const EntryPoint *entry;    // NULL in a library
    uint32_t model;             // the N of shader model 6.N, and of DXIL 1.N
    uint32_t needed_model;
    uint32_t validator;    // the N of validator 1.N; each version recomputes flags and parts in its own way
    bool keeps_ieee;       // the entry point asks for signed zeros, infinities and NaNs, or has an invariant output
    uint64_t copied_parts; // see count_copied_parts
    ARRAY(Routine *) routines;
    Routine *routine;                // the one that is being translated
    uint64_t flags;                  // those of all the routines
    DxValues cleared_slices;         // of the Workgroup variables that have an initializer
    const Instruction *shared_block; // the Workgroup variable with an explicit layout, once it is used
    struct Operations *operations;
    struct Locals *locals;
    struct Resources *resources;
    struct Stage *stage_state;
    struct Library *library;
} Shader;

// Translates the current instruction. NULL if it is of another kind; for one with no value, anything else.
typedef DxValue *Translator(Shader *shader, const Instruction *instruction);

// errors.c. Only a job's first error is reported, at the current instruction's line. Translation goes on to the end of
// the instruction, so dxil_error and dxil_lacks return a placeholder for its value.

PRINTF_LIKE(2) DxValue *dxil_error(Shader *shader, const char *format, ...);
// "Direct3D has no WHAT"
DxValue *dxil_lacks(Shader *shader, const char *what);
// Reports an error if the job names a model older than 6.`minor`. If it names none, the module is translated again for
// the model that it needs.
void need_model(Shader *shader, uint32_t minor, const char *what);
// For an error in the final code, at the line that the instruction came from.
PRINTF_LIKE(3) void dxil_error_at(Shader *shader, const DxValue *instruction, const char *format, ...);
// For the warnings of DXC's own passes. `line` is an index into Module.lines.
PRINTF_LIKE(3) void dxil_warn(Shader *shader, uint32_t line, const char *format, ...);

// values.c

DxType *make_type(Shader *shader, Id id);
DxValue *make_value(Shader *shader, Id id);
// The value of a constant where DXIL needs a literal number. It is an error if the constant does not fold to one.
uint64_t fixed_number(Shader *shader, Id constant);

static inline DxType *type_for(Shader *shader, Id id) {
    if (!shader->notes[id].type)
        shader->notes[id].type = make_type(shader, id);
    return shader->notes[id].type;
}

static inline DxValue *value_for(Shader *shader, Id id) {
    return shader->notes[id].value ? shader->notes[id].value : make_value(shader, id);
}

// instructions.c

void find_instruction_sets(Shader *shader);
Translator translate_instruction;

// routines.c

// Starts to build in the entry block of a function that has none yet.
void begin_routine(Shader *shader, DxValue *function);
// Translates `source` into the function from begin_routine, and adds that to the routines. Building then goes on at its
// exit, if that is reachable. A source may be translated more than once.
Routine *translate_routine(Shader *shader, const Function *source, KilnStage stage);
// `result` is NULL if the function has none.
void end_routine(Shader *shader, DxValue *result);
// The block for this label. If the block is new, it is placed in `loop`.
DxBlock *block_for(Shader *shader, Id label, uint32_t loop);
// A new block that continues the source's current block, with the same label and loop.
DxBlock *continuation(const Shader *shader);

static inline const Instruction *definition_of(const Shader *shader, Id id) {
    return module_definition(shader->module, id);
}

static inline const Instruction *type_definition_of(const Shader *shader, Id value) {
    return definition_of(shader, module_type_of(shader->module, value));
}

static inline const Decoration *decoration_of(const Shader *shader, Id id, SpvDecoration kind) {
    return module_find_decoration(shader->module, id, NO_MEMBER, kind);
}

static inline const char *name_of(const Shader *shader, Id id) {
    const char *name = module_id(shader->module, id)->name;
    return name ? name : "";
}

static inline Id part_type(const Shader *shader, Id type, uint32_t index) {
    return module_part_type(shader->module, type, index);
}

static inline Id innermost_type(const Shader *shader, Id type) {
    return module_innermost_type(shader->module, type);
}

static inline bool is_signed(const Shader *shader, Id type) {
    return module_is_signed(shader->module, type);
}

static inline bool is_of_set(const Shader *shader, const Instruction *extended, InstructionSet set) {
    return shader->notes[extended->operands[0]].set == set;
}

static inline bool stage_has_groups(KilnStage stage) {
    return stage == KILN_STAGE_COMPUTE || stage == KILN_STAGE_TASK || stage == KILN_STAGE_MESH;
}

static inline DxValue *operand(Shader *shader, const Instruction *instruction, uint32_t index) {
    return value_for(shader, instruction->operands[index]);
}

static inline SpvOp kind_of(const Shader *shader, Id type) {
    return definition_of(shader, type)->opcode;
}

static inline bool is_struct(const Shader *shader, Id type) {
    return kind_of(shader, type) == SpvOpTypeStruct;
}

// The type that a variable or other pointer points to.
static inline Id pointee_of(const Shader *shader, Id pointer) {
    return type_definition_of(shader, pointer)->operands[1];
}

static inline bool has_failed(const Shader *shader) {
    return shader->diagnostics->error_count;
}

// Whether to refuse what DXC refuses, though Kiln could give it a meaning.
static inline bool is_strict(const Shader *shader) {
    return shader->options->is_from_hlsl && !shader->options->beyond_dxc;
}

static inline bool is_for_linker(const Shader *shader) {
    return shader->options->shader_model == SHADER_MODEL_6(LINKER_MODEL_MINOR);
}

// The N of the shader model 6.N that the container names.
static inline uint32_t stated_model(const Shader *shader) {
    return is_for_linker(shader) ? LINKER_MODEL_MINOR : shader->model;
}

static inline bool is_precise(const Shader *shader) {
    return shader->current->flags & VALUE_PRECISE || shader->keeps_ieee;
}

static inline bool is_16_bit(const DxType *type) {
    return type->width == 16;
}

static inline DxValue *nothing(const Shader *shader) {
    return dx_number(shader->dx, 0);
}

static inline DxValue *flag_value(const Shader *shader, bool flag) {
    return dx_integer(shader->dx->i1, flag);
}

// Appends to a list of metadata in which each value follows its tag.
static inline void add_tag(DxModule *dx, DxValues *tags, uint32_t tag, DxValue *value) {
    ARRAY_PUSH(dx->arena, *tags, dx_number(dx, tag));
    ARRAY_PUSH(dx->arena, *tags, value);
}

// lanes.c

enum { MOST_LANE_OPERANDS = 4 };

// A scalar has one lane, and stands for itself in any.
static inline uint32_t lane_count(const DxType *type) {
    return type->kind == TYPE_VECTOR ? type->count : 1;
}

static inline DxValue *lane_at(const Shader *shader, DxValue *value, uint32_t index) {
    return value && value->type->kind == TYPE_VECTOR ? dx_extract(shader->dx, value, index) : value;
}

DxValue *from_lanes(DxValue *const *lanes, uint32_t count);
// These take an index, which may be computed, into a vector or an array. An index that is out of range reads the first
// part, and writes none.
DxValue *choose_part(DxModule *dx, DxValue *whole, DxValue *index);
DxValue *replace_lane(const Shader *shader, DxValue *vector, DxValue *value, DxValue *index);
typedef DxValue *LaneFunction(Shader *shader, const Instruction *instruction, DxValue *const *operands);
// Calls `function` for each lane of the operands from `first` on. Returns NULL if `function` does.
DxValue *map_lanes(Shader *shader, const Instruction *instruction, uint32_t first, LaneFunction *function);

// composites.c
Translator translate_composite;

// arithmetic.c

Translator translate_arithmetic;
// These two have the current instruction's precision.
DxValue *calculate(Shader *shader, DxOpcode opcode, DxValue *a, DxValue *b);
DxValue *negated(Shader *shader, DxValue *value);
DxValue *shifted(DxModule *dx, DxOpcode opcode, DxValue *value, DxValue *amount);

static inline bool is_dropped_product(const Shader *shader, const DxValue *a, const DxValue *b) {
    return (dx_is_zero(a) || dx_is_zero(b)) && !is_precise(shader);
}

// matrices.c

Translator translate_matrix;
DxValue *determinant_of(Shader *shader, DxValue *matrix);
DxValue *inverse_of(Shader *shader, DxValue *matrix);

// flow.c

Translator translate_flow;
// If the source has a result, a NULL `value` returns zero.
DxValue *return_with(Shader *shader, DxValue *value);
DxValue *is_helper_lane(Shader *shader);

// loops.c

// Reports a loop that never ends, in the routine that has just been translated.
void check_loops(Shader *shader);
void shape_loops(DxModule *dx, const Routine *routine);

// threading.c

// Sends edges past the branches that they decide, where that saves phis. The function must have been swept.
void thread_jumps(DxModule *dx);

// operations.c

enum { ROW_SIZE = 16 }; // of a constant buffer

void start_operations(Shader *shader);

// Checks the shader model, the stage and the overload, which is NULL if the operation has none. Integer arguments are
// cast to the parameter's width, and a NULL argument is undefined.
DxValue *dx_call(Shader *shader, DxOperation operation, DxType *overload, DxValue *const *arguments, uint32_t count);
// Once for each lane of `type`, with that lane of each argument that is a vector.
DxValue *dx_call_lanes(Shader *shader, DxOperation operation, DxType *type, DxValue *const *arguments, uint32_t count);
// 0 unless the instruction calls one. Its own arguments start at operand 1.
static inline DxOperation dx_operation_of(const DxValue *value) {
    return value->opcode == OP_CALL ? value->detail : 0;
}

// The oldest shader model that has it, and a bit for each KilnStage that may use it.
uint32_t dx_model_of(DxOperation operation);
uint32_t dx_stages_of(DxOperation operation);
uint32_t dx_parameter_count(DxOperation operation);
bool dx_has_overload(DxOperation operation, DxType *type);
bool dx_is_wave_operation(DxOperation operation);
bool dx_takes_derivatives(DxOperation operation);
DxType *dx_handle_type(const Shader *shader);
DxType *dx_hit_object_type(const Shader *shader);

// pointers.c

typedef struct PointerStep {
    Id whole;       // the type that it steps into
    DxValue *index; // an i32
} PointerStep;

// A SPIR-V pointer: no code is made for it until it is used.
typedef struct Pointer {
    const Instruction *root; // a variable, or a function's parameter
    SpvStorageClass storage;
    Id type;                  // what it points to
    const PointerStep *steps; // never NULL
    uint32_t depth;
    bool is_non_uniform; // an index on the way is marked so
} Pointer;

bool is_pointer_id(const Shader *shader, Id id);
const Instruction *root_of(const Shader *shader, Id pointer);
Pointer pointer_of(Shader *shader, Id id);
Pointer pointer_step(Shader *shader, Pointer pointer, DxValue *index);
// These dispatch by the pointer's storage class.
DxValue *load_pointer(Shader *shader, Pointer pointer);
void store_pointer(Shader *shader, Pointer pointer, DxValue *value);
// As load_pointer and store_pointer, one member, element, column or lane at a time.
DxValue *load_parts(Shader *shader, Pointer pointer);
void store_parts(Shader *shader, Pointer pointer, DxValue *value);
Translator translate_access;

// For whatever walks the parts of a type: charges them to the job's limit. False after any error, so that nested arrays
// are not walked to their end.
bool count_copied_parts(Shader *shader, DxType *type);

// As count_copied_parts, but also counts the parts of nested types.
bool count_scalars(Shader *shader, DxType *type);

// locals.c: Workgroup variables, and those of any other class as a routine's own.

void start_locals(Shader *shader);
// Gives the variable its first value, if it has one.
void start_local(Shader *shader, const Instruction *variable);
DxValue *load_local(Shader *shader, Pointer pointer);
void store_local(Shader *shader, Pointer pointer, DxValue *value);
// The address of a scalar. A bool, a ray query or a value of minimum precision takes a whole word in memory.
DxValue *local_address(Shader *shader, Pointer pointer);
// For constant indices: the alloca or global that has the scalar, or NULL if no code uses it. It makes no instruction.
DxValue *find_local_slice(Shader *shader, Pointer pointer, uint32_t *element);

// shared_memory.c

void start_shared_slice(Shader *shader, const Instruction *variable, DxValue *slice);
// For the routine that has just been translated: its threads clear the variables that have an initializer.
void clear_shared_memory(Shader *shader, uint32_t thread_count);
// These two are for the final code, after dx_find_used_globals.
uint64_t shared_memory_size(const DxModule *dx, const DxValue *function);
void check_shared_memory(Shader *shader, const Routine *routine);

// atomics.c

// The numbers are DXIL's, except that of ATOMIC_COMPARE_EXCHANGE.
typedef enum AtomicKind {
    ATOMIC_ADD,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_SIGNED_MIN,
    ATOMIC_SIGNED_MAX,
    ATOMIC_UNSIGNED_MIN,
    ATOMIC_UNSIGNED_MAX,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE,
} AtomicKind;

// The values are integers.
typedef struct Atomic {
    AtomicKind kind;
    DxValue *value, *comparand;
} Atomic;

enum { MODEL_OF_WIDE_ATOMICS = 6 };

Translator translate_atomic_instruction;

// barriers.c

// The modes of DX_BARRIER.
enum { BARRIER_WAITS = 1, BARRIER_DEVICE_VIEWS = 2, BARRIER_GROUP_VIEWS = 4, BARRIER_SHARED_MEMORY = 8 };

// The oldest shader model that has something, and a bit for each KilnStage that may use it.
typedef struct ModelRequirement {
    uint32_t model, stages;
} ModelRequirement;

Translator translate_barrier;
bool is_barrier(DxOperation operation);
// The model is that of a shader which a library's function with this call is linked into.
ModelRequirement barrier_needs(DxValue *call);
bool barrier_needs_group(DxValue *call);

// math.c
Translator translate_math;

// exponents.c

// Gives the mantissas and the exponents.
void split_exponent(Shader *shader, DxValue *value, DxValue *parts[2]);
// These two are for scalars.
DxValue *scale_by_exponent(Shader *shader, DxValue *x, DxValue *exponent);
DxValue *quantize_to_half(Shader *shader, DxValue *x);

// wave_gradients.c
void warn_of_wave_gradients(Shader *shader, const DxValue *function);

// undefined.c: replaces the OP_UNWRITTEN operands in the final code with zero. Returns whether there were any.
bool define_unwritten_values(Shader *shader, const DxValue *function);

// validation.c

// Checks an instruction of the final code against the validator's rules. Returns its replacement, or NULL if it stays
// or has been reported.
DxValue *valid_form(Shader *shader, DxValue *instruction);

// bits.c

Translator translate_bits;
DxValue *as_integer(const Shader *shader, DxValue *scalar);
// Joins two words into a scalar of 64 bits.
DxValue *from_words(Shader *shader, DxType *type, DxValue *low, DxValue *high);
void to_words(Shader *shader, DxValue *value, DxValue *words[2]);
// The position of the highest bit, counted from the lowest, or -1.
DxValue *highest_bit(Shader *shader, DxOperation operation, DxValue *x);

// waves.c

Translator translate_wave;
// NULL unless it is a built-in about the wave or helper lanes.
DxValue *load_wave_built_in(Shader *shader, Pointer pointer);

// finish.c
void finish_routine(Shader *shader, Routine *routine);

// flags.c

// Sets the routines' flags and the shader's.
void find_flags(Shader *shader);
// Converts shader flags to the feature bits that the container lists.
uint64_t feature_bits(uint64_t flags);

// metadata.c
void add_metadata(Shader *shader);

// statistics.c
void add_statistics(const Shader *shader);

// container.c
// What the options ask for: the container, its bitcode, or a listing.
Bytes write_product(Shader *shader);
