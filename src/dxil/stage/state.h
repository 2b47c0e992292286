// The state that the files of this folder share.
//
// A signature is a list of Elements, each some rows of one to four columns. A stage variable is counted in scalars, and
// each of those has an ElementSlot in an element. So HLSL's and Vulkan's variables differ only in how their slots are
// given out.
#pragma once

#include "container/signature.h"
#include "dxil/stage/stage.h"
#include "ir/direct3d/stage.h"

enum { SIGNATURE_ROWS = 32, ROW_COLUMNS = 4, SIGNATURE_SCALARS = SIGNATURE_ROWS * ROW_COLUMNS, STREAM_COUNT = 4 };

// Where values enter or leave a stage. A semantic's meaning depends on it.
typedef enum Point {
    VERTEX_IN = 1 << 0,
    VERTEX_OUT = 1 << 1,
    HULL_IN = 1 << 2,
    HULL_PATCH_IN = 1 << 3,
    HULL_POINT_IN = 1 << 4,
    HULL_POINT_OUT = 1 << 5,
    HULL_PATCH_OUT = 1 << 6,
    DOMAIN_PATCH_IN = 1 << 7,
    DOMAIN_POINT_IN = 1 << 8,
    DOMAIN_OUT = 1 << 9,
    GEOMETRY_IN = 1 << 10,
    GEOMETRY_VERTEX_IN = 1 << 11,
    GEOMETRY_OUT = 1 << 12,
    PIXEL_IN = 1 << 13,
    PIXEL_OUT = 1 << 14,
    GROUP_IN = 1 << 15, // of compute and amplification shaders
    GROUP_OUT = 1 << 16,
    MESH_IN = 1 << 17,
    MESH_VERTEX_OUT = 1 << 18,
    MESH_PRIMITIVE_OUT = 1 << 19,

    OUTPUT_POINTS = VERTEX_OUT | HULL_POINT_OUT | HULL_PATCH_OUT | DOMAIN_OUT | GEOMETRY_OUT | PIXEL_OUT | GROUP_OUT |
                    MESH_VERTEX_OUT | MESH_PRIMITIVE_OUT,
    PATCH_POINTS = HULL_PATCH_OUT | DOMAIN_PATCH_IN,
    // The points that a vertex passes between the input assembler and a pixel shader.
    PIPE_POINTS = VERTEX_OUT | HULL_POINT_IN | HULL_POINT_OUT | DOMAIN_POINT_IN | DOMAIN_OUT | GEOMETRY_VERTEX_IN |
                  GEOMETRY_OUT | PIXEL_IN,
} Point;

// This and the next enumeration have DXIL's numbers.
typedef enum ScalarKind {
    SCALAR_KIND_INVALID,
    SCALAR_KIND_BOOL,
    SCALAR_KIND_INT16,
    SCALAR_KIND_UINT16,
    SCALAR_KIND_INT,
    SCALAR_KIND_UINT,
    SCALAR_KIND_HALF = 8,
    SCALAR_KIND_FLOAT,
} ScalarKind;

typedef enum Interpolation {
    INTERPOLATION_UNDEFINED,
    INTERPOLATION_CONSTANT,
    INTERPOLATION_LINEAR,
    INTERPOLATION_CENTROID,
    INTERPOLATION_FLAT_LINEAR, // "flat" is without perspective
    INTERPOLATION_FLAT_CENTROID,
    INTERPOLATION_SAMPLE,
    INTERPOLATION_FLAT_SAMPLE,
} Interpolation;

// How an element is treated. The roles up to ROLE_GENERATED are packed, and share a row in this order.
typedef enum Role {
    ROLE_PLAIN,
    ROLE_SYSTEM,
    ROLE_DISTANCE,
    ROLE_FACTOR,
    ROLE_GENERATED,
    ROLE_TARGET,
    ROLE_UNPACKED, // it is listed, but has no row
    ROLE_UNLISTED,
} Role;

typedef struct Element {
    const char *name;
    SemanticKind kind;
    Point point;
    Role role;
    DxOperation operation; // the operation that reads it, if that is not loadInput or a variant of it
    ScalarKind scalar;
    Interpolation interpolation;
    Words indices; // the semantic's, one for each row
    uint32_t columns, stream;
    uint32_t id;           // its position in its signature
    int32_t row, column;   // -1 until it is packed
    uint8_t used, indexed; // a bit for each column
    const Instruction *where;
    SpvBuiltIn built_in; // whose meaning it must keep, or SpvBuiltInMax
    DxValue *shadow;     // memory that stands for a Vulkan output until the vertex is done
} Element;

typedef ARRAY(Element *) ElementList;
typedef enum SignatureKind { SIGNATURE_INPUT, SIGNATURE_OUTPUT, SIGNATURE_PATCH, SIGNATURE_COUNT } SignatureKind;

typedef struct ElementSlot {
    Element *element;
    uint32_t row, column;
} ElementSlot;

typedef struct StageVariable {
    bool is_per_vertex; // its outermost array is over vertices or primitives, and is not counted in the slots
    ARRAY(ElementSlot) slots;
} StageVariable;

// What the execution modes say, in DXIL's numbers.
typedef struct Properties {
    uint32_t threads[3], wave_size[3];
    uint32_t input_points, output_points; // of a patch or a primitive; or the most vertices that are put out
    Domain domain;
    uint32_t partitioning, tessellated_primitive;
    float max_tessellation;
    uint32_t input_primitive, output_topology, instances, streams;
    uint32_t output_primitives, payload_size;
    bool has_early_tests, packs_optimized;
} Properties;

// A Vulkan tessellation control shader, as one of Direct3D's two functions runs it.
typedef struct Replay {
    uint32_t invocations, segments; // a segment ends at a barrier
    uint32_t segment;               // the one that is being translated
    DxValue *turn;                  // the alloca that counts the runs
} Replay;

// What one output depends on: a bit for each input, then for each patch constant or output control point's scalar, then
// one for the view.
enum { SOURCE_PATCH = SIGNATURE_SCALARS, SOURCE_VIEW = 2 * SIGNATURE_SCALARS };
typedef struct Sources {
    uint64_t bits[SOURCE_VIEW / 64 + 1];
} Sources;

typedef struct Stage {
    Shader *shader;
    DxModule *dx;
    KilnStage kind;
    const EntryPoint *entry;
    const Function *source;
    bool is_from_hlsl;
    Properties properties;
    ElementList signatures[SIGNATURE_COUNT];
    ElementList shadowed;      // the elements that have shadows
    StageVariable **variables; // by id
    DxValue *function, *patch_function;
    bool is_in_patch_function, uses_view;
    Replay replay;

    const Instruction *last_mesh_call;
    DxValue **payloads;                    // by id
    DxValue *group_counts;                 // memory for what a Vulkan task shader dispatches
    Id dispatched;                         // its payload
    Sources (*sources)[SIGNATURE_SCALARS]; // for each stream, and then for the third signature
} Stage;

static inline bool is_output(const Element *element) {
    return element->point & OUTPUT_POINTS;
}

static inline bool is_float(const Element *element) {
    return element->scalar >= SCALAR_KIND_HALF;
}

static inline bool is_narrow(const Element *element) {
    return element->scalar == SCALAR_KIND_HALF || element->scalar == SCALAR_KIND_INT16 ||
           element->scalar == SCALAR_KIND_UINT16;
}

static inline bool is_depth(const Element *element) {
    return element->kind >= SV_DEPTH && element->kind <= SV_DEPTH_GREATER_EQUAL;
}

static inline const Decoration *own_decoration(const Stage *stage, Id id, uint32_t member, uint32_t kind) {
    return module_find_decoration(stage->shader->module, id, member, (SpvDecoration)kind);
}

// stage.c

// At `where`, or if that has no line, at the entry point.
PRINTF_LIKE(3) void stage_error(Stage *stage, const Instruction *where, const char *format, ...);
void require_model_at(Stage *stage, const Instruction *where, uint32_t minor, const char *what);

bool runs_for_each_sample(const Stage *stage);

// properties.c

void read_properties(Stage *stage);
// The operands after the mode, or NULL.
const uint32_t *find_mode(const Stage *stage, uint32_t mode);
void add_function_attributes(Stage *stage, DxValue *function);
// How many tessellation factors of this kind the domain has.
uint32_t factor_count(Domain domain, SemanticKind kind);

// elements.c

// What decides an element's point and its interpolation.
typedef struct Qualifiers {
    bool is_output, is_per_vertex, is_patch, is_per_primitive;
    bool is_flat, lacks_perspective, is_centroid, is_sample;
    uint32_t stream;
} Qualifiers;

// Adds what the decorations say.
Qualifiers qualified(const Stage *stage, Qualifiers qualifiers, Id id, uint32_t member);
Point point_of(const Stage *stage, Qualifiers qualifiers);
const char *semantic_name(SemanticKind kind);
// It has no rows and is in no signature yet. `type` may have arrays, matrices and vectors around its scalar.
Element *create_element(Stage *stage, const char *name, Id type, Qualifiers qualifiers, const Instruction *where);
void add_element(Stage *stage, Element *element);
// The first of its kind, or NULL.
Element *find_element(ElementList signature, SemanticKind kind);
// "TEXCOORD1"
const char *element_text(const Stage *stage, const Element *element);
DxType *column_type(const Stage *stage, const Element *element);
// The rows up to the last that is taken.
uint32_t rows_used(ElementList signature, uint32_t stream);
uint32_t scalar_count(Stage *stage, Id type);
// Of a vector, matrix, array or struct; otherwise 0.
uint32_t part_count(Stage *stage, Id type);
// Creates the variable's StageVariable, and returns its type for one vertex, or 0 after an error.
Id add_stage_variable(Stage *stage, const Instruction *variable, bool is_per_vertex);

// hlsl_variables.c, vulkan_variables.c
void declare_hlsl_variables(Stage *stage);
void declare_vulkan_variables(Stage *stage);

// packing.c: gives rows and columns to the elements that have none yet.
void pack_signatures(Stage *stage);
// Whether a pixel shader's inputs leave room for the view's number.
bool has_room_for_view(const Stage *stage);

// checks.c
void check_elements(Stage *stage);
void check_sizes(Stage *stage);
// Checks that a thread group that takes derivatives divides into quads. The code must be final.
void check_quads(Stage *stage);

// access.c

Translator translate_interpolation;
DxValue *shadow_address(Stage *stage, Element *element, uint32_t segment, DxValue *vertex, DxValue *row,
                        uint32_t column);
// Stores the shadows of the elements at these points and in this stream.
void flush_outputs(Stage *stage, uint32_t points, uint32_t stream, DxValue *vertex);

// built_ins.c

Translator translate_target_query;

// One column of an element that is not read from a signature, or that means something else in Vulkan. Otherwise NULL.
DxValue *computed_input(Stage *stage, const Element *element, uint32_t column);
// Refuses a value that Direct3D cannot honour.
void check_output(Stage *stage, const Element *element, DxValue *value);

// replay.c

void plan_replay(Stage *stage);
DxValue *invocation_number(Stage *stage);
// Loops over the invocations and segments, and then stores the outputs. The builder must be at the function's one exit.
void finish_replay(Stage *stage);

// payloads.c

void measure_payload(Stage *stage);
DxValue *load_payload(Stage *stage, Pointer pointer);
void store_payload(Stage *stage, Pointer pointer, DxValue *value);
// `given` is a payload's variable, its value, or 0.
DxValue *dispatch_mesh(Stage *stage, DxValue *const *counts, Id given);

// meshes.c

Translator translate_mesh_instruction;
bool holds_indices(const Stage *stage, Id variable);
void store_indices(Stage *stage, Pointer pointer, DxValue *value);
// Dispatches the mesh groups that a Vulkan task shader asked for. The builder must be at its one exit.
void dispatch_at_exit(Stage *stage);
void check_mesh_calls(Stage *stage);

// usage.c

// The scalars that a call reads or writes: a row of -1 is any.
typedef struct ElementAccess {
    Element *element; // NULL for any other instruction
    int32_t row;
    uint32_t column;
} ElementAccess;

ElementAccess access_of(const Stage *stage, DxValue *instruction);

void mark_usage(Stage *stage);

// dependencies.c

void find_dependencies(Stage *stage);
// The words of dx.viewIdState; and the same tables as they end PSV0.
Words view_state(const Stage *stage);
Words dependency_tables(const Stage *stage);

// parts.c

// Appends the text with its NUL, and returns the offset at which it starts.
uint32_t put_terminated(Buffer *buffer, const char *text);
// The container's number for the element's type, which is not that of the metadata.
uint8_t stored_scalar(const Element *element);

// pipeline_state.c
Bytes pipeline_part(const Stage *stage);

// flow.c

// Numbers the blocks, and returns for each number the blocks whose branches decide whether that block runs.
DxBlocks *deciding_blocks(Arena *arena, const DxValue *function);
// The blocks that can be reached without passing `barrier`, which may be NULL.
DxBlocks blocks_before(Arena *arena, const DxValue *function, const DxBlock *barrier);
