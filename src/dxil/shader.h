// A module on its way to DXIL.
//
// The lifter builds the control flow and the plain arithmetic. Every other instruction comes here, with the SPIR-V
// module at hand, and becomes dx.op calls on single lanes. Values keep the lifter's vector and aggregate types until
// LLVM's passes take them apart. What is declared to the runtime is worked out after those, from the code that is left.
#pragma once

#include "spirv/direct3d.h"
#include "llvm/lift/lifter.h"
#include "llvm/request.h"

// One function of the output. All that it calls has been inlined.
typedef struct Routine {
    const Function *source;
    KilnStage stage; // KILN_STAGE_LIBRARY for a function that is only exported
    LLVMValueRef function;
    uint64_t flags; // once the code is final
    LLVMValueRef discard_mark;
    bool has_waves;
} Routine;

typedef struct Shader {
    Lifter lifter; // `lifter.current` is the instruction that errors are about
    Ir *ir;
    const Module *module;
    const LlvmRequest *request;
    KilnStage stage;         // KILN_STAGE_LIBRARY for a library, and for any ray tracing stage
    const EntryPoint *entry; // NULL in a library
    uint32_t model;          // the N of shader model 6.N, and of DXIL 1.N
    uint32_t needed_model;
    uint32_t validator;     // the N of version 1.N, which works out flags and parts again in its own way
    bool has_min_precision; // 16-bit types stand for minimum precision
    uint64_t copied_parts;  // see count_copied_parts
    ARRAY(Routine *) routines;
    Routine *routine;                // the one that is being lifted
    uint64_t flags;                  // those of all the routines
    LLVMMetadataRef *locations;      // beside Module.lines, once they are made
    LLVMMetadataRef *line_scopes;    // beside Module.files, if lines are kept
    const Instruction *first_byte;   // the first to give an 8-bit integer, which is an error if any is left in the end
    const Instruction *shared_block; // the Workgroup variable with an explicit layout, once it is used
    struct Operations *operations;
    struct Locals *locals;
    struct Resources *resources;
    struct Stage *stage_state;
    struct Library *library;
} Shader;

// Lifts the current instruction. NULL if it is of another kind; for one with no value, anything else.
typedef LLVMValueRef LiftFunction(Shader *shader, const Instruction *instruction);

// errors.c. Only a job's first error is reported, at the current instruction's line. Lifting goes on to the end of the
// instruction, so these two return a stand-in for its value.

PRINTF_LIKE(2) LLVMValueRef dxil_error(Shader *shader, const char *format, ...);
// "Direct3D has no WHAT"
LLVMValueRef dxil_lacks(Shader *shader, const char *what);
// An error if the job names an older model. If it names none, the module is lifted again for the one that it needs.
void need_model(Shader *shader, uint32_t minor, const char *what);
// For an error in the final code, at the line that the instruction came from.
PRINTF_LIKE(3) void dxil_error_at(Shader *shader, LLVMValueRef instruction, const char *format, ...);

// routines.c

// Fills `function`, which has no blocks yet, and adds it to the routines. A source may be lifted more than once.
Routine *lift_routine(Shader *shader, const Function *source, KilnStage stage, LLVMValueRef function);

// The lifter's dialect.
LLVMValueRef lift_for_dxil(Lifter *lifter, const Instruction *instruction);

static inline bool stage_has_groups(KilnStage stage) {
    return stage == KILN_STAGE_COMPUTE || stage == KILN_STAGE_TASK || stage == KILN_STAGE_MESH;
}

static inline LLVMValueRef operand(Shader *shader, const Instruction *instruction, uint32_t index) {
    return value_of(&shader->lifter, instruction->operands[index]);
}

static inline SpvOp kind_of(const Shader *shader, Id type) {
    return definition_of(&shader->lifter, type)->opcode;
}

static inline bool is_struct(const Shader *shader, Id type) {
    return kind_of(shader, type) == SpvOpTypeStruct;
}

// The type that a variable or other pointer points to.
static inline Id pointee_of(const Shader *shader, Id pointer) {
    return type_definition_of(&shader->lifter, pointer)->operands[1];
}

static inline bool has_failed(const Shader *shader) {
    return shader->ir->diagnostics->error_count;
}

// Whether to refuse what DXC refuses, though Kiln could give it a meaning.
static inline bool is_strict(const Shader *shader) {
    return shader->request->is_from_hlsl && !shader->request->beyond_dxc;
}

static inline bool is_for_linker(const Shader *shader) {
    return shader->request->shader_model == SHADER_MODEL_6(LINKER_MODEL_MINOR);
}

// The N of the shader model 6.N that the container names.
static inline uint32_t stated_model(const Shader *shader) {
    return is_for_linker(shader) ? LINKER_MODEL_MINOR : shader->model;
}

static inline bool is_precise(const Shader *shader) {
    return shader->lifter.current->flags & VALUE_PRECISE;
}

static inline bool is_16_bit(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMHalfTypeKind || (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 16);
}

static inline LLVMValueRef nothing(const Shader *shader) {
    return ir_number(shader->ir, 0);
}

static inline LLVMValueRef flag_value(const Shader *shader, bool flag) {
    return ir_integer(LLVMInt1TypeInContext(shader->ir->context), flag);
}

// To a list of metadata in which each value follows its tag.
static inline void add_tag(const Ir *ir, Values *tags, uint32_t tag, LLVMValueRef value) {
    ARRAY_PUSH(ir->arena, *tags, ir_number(ir, tag));
    ARRAY_PUSH(ir->arena, *tags, value);
}

// lanes.c

enum { MOST_LANES = 16, MOST_LANE_OPERANDS = 4 };

// A scalar has one lane, and stands for itself in any.
uint32_t lane_count(LLVMTypeRef type);
LLVMValueRef lane_at(const Shader *shader, LLVMValueRef value, uint32_t index);
LLVMValueRef from_lanes(const Shader *shader, const LLVMValueRef *lanes, uint32_t count);
// For an index that may be computed, into a vector or an array. One that is out of range reads the first part, and
// writes none.
LLVMValueRef choose_part(Ir *ir, LLVMValueRef whole, LLVMValueRef index);
LLVMValueRef replace_lane(const Shader *shader, LLVMValueRef vector, LLVMValueRef value, LLVMValueRef index);
typedef LLVMValueRef LaneFunction(Shader *shader, const Instruction *instruction, const LLVMValueRef *operands);
// Gives the function each lane of the operands from `first` on. NULL if it returns that.
LLVMValueRef map_lanes(Shader *shader, const Instruction *instruction, uint32_t first, LaneFunction *function);

// flow.c

LiftFunction lift_flow;
// With zero, if the function has a result.
LLVMValueRef return_from(const Ir *ir, LLVMValueRef function);
LLVMValueRef is_helper_lane(Shader *shader);
// With at most two items.
void attach_hint(const Shader *shader, LLVMValueRef branch, const char *kind, const LLVMValueRef *items, size_t count);

// loops.c

// For the routine that has just been lifted.
void mark_loops(Shader *shader);
// For when the passes are done.
void finish_loops(Shader *shader);

// operations.c

enum { ROW_SIZE = 16 }; // of a constant buffer

void start_operations(Shader *shader);

// Checks the shader model, the stage and the overload, which is NULL if the operation has none. Integer arguments are
// cast to the parameter's width, and a NULL argument is undefined.
LLVMValueRef dx_call(Shader *shader, DxOperation operation, LLVMTypeRef overload, const LLVMValueRef *arguments,
                     uint32_t count);
// Once for each lane of `type`, with that lane of each argument that is a vector.
LLVMValueRef dx_call_lanes(Shader *shader, DxOperation operation, LLVMTypeRef type, const LLVMValueRef *arguments,
                           uint32_t count);
// 0 unless the instruction calls one. Its own arguments start at operand 1.
DxOperation dx_operation_of(LLVMValueRef instruction);
// The oldest shader model that has it, and a bit for each KilnStage that may use it.
uint32_t dx_model_of(DxOperation operation);
uint32_t dx_stages_of(DxOperation operation);
uint32_t dx_parameter_count(DxOperation operation);
bool dx_has_overload(DxOperation operation, LLVMTypeRef type);
bool dx_is_wave_operation(DxOperation operation);
bool dx_takes_derivatives(DxOperation operation);
LLVMTypeRef dx_handle_type(const Shader *shader);
// It gets another name if this one is taken.
LLVMTypeRef dx_new_struct(const Shader *shader, const char *name, LLVMTypeRef *members, uint32_t count);
// Finds or makes it.
LLVMTypeRef dx_struct(const Shader *shader, const char *name, LLVMTypeRef *members, uint32_t count);
// Tells LLVM that the function writes no memory.
void set_memory_effect(const Ir *ir, LLVMValueRef function, bool reads);
// Finds or declares a function that stands for a value while the passes run.
LLVMValueRef declare_pure(Ir *ir, const char *name, LLVMTypeRef result, const LLVMValueRef *arguments, uint32_t count);
// Gives the declarations the attributes that the validator wants, in place of those that the passes want.
void finish_operations(Shader *shader);

// pointers.c

typedef struct Step {
    Id whole;           // the type that it steps into
    LLVMValueRef index; // an i32
} Step;

// A SPIR-V pointer: no code is made for it until it is used.
typedef struct Pointer {
    const Instruction *root; // a variable, or a function's parameter
    SpvStorageClass storage;
    Id type;           // what it points to
    const Step *steps; // never NULL
    uint32_t depth;
    bool is_non_uniform; // an index on the way is marked so
} Pointer;

bool is_pointer_id(const Shader *shader, Id id);
const Instruction *root_of(const Shader *shader, Id pointer);
Pointer pointer_of(Shader *shader, Id id);
Pointer pointer_step(Shader *shader, Pointer pointer, LLVMValueRef index);
// These go to the part of the lowering that has the storage class. The values have the lifter's types.
LLVMValueRef load_pointer(Shader *shader, Pointer pointer);
void store_pointer(Shader *shader, Pointer pointer, LLVMValueRef value);
// The same, for each member, element, column or lane in turn.
LLVMValueRef load_parts(Shader *shader, Pointer pointer);
void store_parts(Shader *shader, Pointer pointer, LLVMValueRef value);
LiftFunction lift_access;

// For whatever walks the parts of a type: charges them to the job's limit. False after any error, so that nested arrays
// are not walked to their end.
bool count_copied_parts(Shader *shader, LLVMTypeRef type);

// To take all of a value's parts in linear time. ir_extract walks the insertions again for each.
typedef struct Parts {
    Ir *ir;
    LLVMValueRef whole, *inserted;
} Parts;

Parts parts_of(Ir *ir, LLVMValueRef whole);
LLVMValueRef part_at(Parts parts, uint32_t index);

// locals.c: Workgroup variables, and those of any other class as a routine's own.

void start_locals(Shader *shader);
// Gives the variable its first value, if it has one.
void start_local(Shader *shader, const Instruction *variable);
LLVMValueRef load_local(Shader *shader, Pointer pointer);
void store_local(Shader *shader, Pointer pointer, LLVMValueRef value);
// Of a scalar. A bool, a ray query or a value of minimum precision takes a word there.
LLVMValueRef local_address(Shader *shader, Pointer pointer);

// shared_memory.c

void start_shared_slice(Shader *shader, const Instruction *variable, LLVMValueRef slice);
// For the routine that has just been lifted: its threads clear the variables that have an initializer.
void clear_shared_memory(Shader *shader, uint32_t thread_count);
// These two are for when the code is final.
uint64_t shared_memory_size(const Ir *ir, LLVMValueRef function);
void check_shared_memory(Shader *shader, const Routine *routine);

// atomics.c

// DXIL's numbers, but for the last.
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
    LLVMValueRef value, comparand;
} Atomic;

enum { MODEL_OF_WIDE_ATOMICS = 6 };

LiftFunction lift_atomic_instruction;

// barriers.c

// The modes of DX_BARRIER.
enum { BARRIER_WAITS = 1, BARRIER_DEVICE_VIEWS = 2, BARRIER_GROUP_VIEWS = 4, BARRIER_SHARED_MEMORY = 8 };

// The oldest shader model that has something, and a bit for each KilnStage that may use it.
typedef struct Needs {
    uint32_t model, stages;
} Needs;

LiftFunction lift_barrier;
bool is_barrier(DxOperation operation);
// The model is that of a shader which a library's function with this call is linked into.
Needs barrier_needs(LLVMValueRef call);
bool barrier_needs_group(LLVMValueRef call);

// math.c
LiftFunction lift_math;

// exponents.c

// Gives the mantissas and the exponents.
void split_exponent(Shader *shader, LLVMValueRef value, LLVMValueRef parts[2]);
// These two are for scalars.
LLVMValueRef scale_by_exponent(Shader *shader, LLVMValueRef x, LLVMValueRef exponent);
LLVMValueRef quantize_to_half(Shader *shader, LLVMValueRef x);

// division.c

LiftFunction lift_division;
// For when the passes are done.
void finish_divisions(const Ir *ir);

// poison.c

LiftFunction lift_without_poison;
// For when the passes are done.
void finish_conversions(const Ir *ir);

// undefined.c

LLVMValueRef undefined_value(Shader *shader, LLVMTypeRef type);
// For when the passes are done.
void finish_undefined_values(Shader *shader);

// validation.c

// For when the passes are done. Reports the instruction, or gives what takes its place. NULL if it stays.
LLVMValueRef valid_form(Shader *shader, LLVMValueRef instruction);

// bits.c

LiftFunction lift_bits;
LLVMValueRef as_integer(const Shader *shader, LLVMValueRef scalar);
// For a scalar of 64 bits.
LLVMValueRef from_words(Shader *shader, LLVMTypeRef type, LLVMValueRef low, LLVMValueRef high);
void to_words(Shader *shader, LLVMValueRef value, LLVMValueRef words[2]);
// The position from the bottom, or -1.
LLVMValueRef highest_bit(Shader *shader, DxOperation operation, LLVMValueRef x);

// waves.c

LiftFunction lift_wave;
// NULL unless it is a built-in about the wave or helper lanes.
LLVMValueRef load_wave_built_in(Shader *shader, Pointer pointer);

// optimize.c: leaves scalar code that LLVM 3.7 can express.
void optimize_shader(Shader *shader);

// flags.c

// As in an entry point's metadata.
#define FLAG_NO_OPTIMIZATION (1ull << 0)
#define FLAG_DOUBLES (1ull << 2)
#define FLAG_EARLY_DEPTH_STENCIL (1ull << 3)
#define FLAG_RAW_AND_STRUCTURED_BUFFERS (1ull << 4)
#define FLAG_LOW_PRECISION (1ull << 5)
#define FLAG_DOUBLE_EXTENSIONS (1ull << 6)
#define FLAG_MSAD (1ull << 7)
#define FLAG_ALL_RESOURCES_BOUND (1ull << 8)
#define FLAG_LAYER_OR_VIEWPORT_OUTPUT (1ull << 9)
#define FLAG_INNER_COVERAGE (1ull << 10)
#define FLAG_STENCIL_REFERENCE (1ull << 11)
#define FLAG_TILED_RESOURCES (1ull << 12)
#define FLAG_TYPED_UAV_LOADS (1ull << 13)
#define FLAG_64_UAVS (1ull << 15)
#define FLAG_UAVS_AT_EVERY_STAGE (1ull << 16)
#define FLAG_ORDERED_VIEWS (1ull << 18)
#define FLAG_WAVES (1ull << 19)
#define FLAG_INT64 (1ull << 20)
#define FLAG_VIEW_ID (1ull << 21)
#define FLAG_BARYCENTRICS (1ull << 22)
#define FLAG_NATIVE_LOW_PRECISION (1ull << 23)
#define FLAG_SHADING_RATE (1ull << 24)
#define FLAG_RAY_TRACING_1_1 (1ull << 25)
#define FLAG_SAMPLER_FEEDBACK (1ull << 26)
#define FLAG_TYPED_ATOMICS_64 (1ull << 27)
#define FLAG_SHARED_ATOMICS_64 (1ull << 28)
#define FLAG_MESH_DERIVATIVES (1ull << 29)
#define FLAG_RESOURCE_HEAP (1ull << 30)
#define FLAG_SAMPLER_HEAP (1ull << 31)
#define FLAG_HEAP_ATOMICS_64 (1ull << 32)
#define FLAG_RESOURCES_MAY_NOT_ALIAS (1ull << 33)
#define FLAG_ADVANCED_TEXTURE_OPERATIONS (1ull << 34)
#define FLAG_WRITABLE_MULTISAMPLED_TEXTURES (1ull << 35)
#define FLAG_COMPARISON_GRADIENT_OR_BIAS (1ull << 37)
#define FLAG_EXTENDED_COMMAND_INFO (1ull << 38)
#define FLAG_USES_DERIVATIVES (1ull << 39)
#define FLAG_REQUIRES_GROUP (1ull << 40)

// Sets the routines' flags and the shader's.
void find_flags(Shader *shader);
// The same needs, as the container lists them.
uint64_t feature_bits(uint64_t flags);

// metadata.c
void add_metadata(Shader *shader);

// statistics.c
void add_statistics(const Ir *ir);

// debug.c

void start_lines(Shader *shader);
// For the code that is built next. `line` is an instruction's.
void use_debug_line(Shader *shader, uint32_t line);
// The same, of an instruction that has been built. 0 unless lines are kept.
uint32_t debug_line_of(const Shader *shader, LLVMValueRef instruction);
void embed_source_files(const Shader *shader);

// container.c
// What the request asks for: the container, its bitcode, or a listing.
Bytes write_product(Shader *shader);
