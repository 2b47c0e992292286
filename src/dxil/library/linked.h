// What the files of src/dxil/library share.
//
// A payload is a local like any other. It is copied from a parameter when a shader starts and back when it ends, and
// to and from a struct of DXC's layout around a trace. The copies that change nothing  are dropped.
#pragma once

#include "container/container.h"
#include "dxil/library/library.h"
#include "ir/direct3d/library.h"

// A type as it is passed between shaders or functions.
typedef struct Passed {
    Id source; // 0 for void
    Shape shape;
    DxType *type;    // in memory, as DXC lays it out
    bool is_wrapped; // `type` is a struct around the source, as GLSL's payloads need not be structs
} Passed;

// A result or a parameter.
typedef struct LinkedValue {
    Passed passed;
    Direction direction;
    bool is_pointer;
    Id variable; // that holds a ray tracing shader's parameter, or 0
} LinkedValue;

// A function of the library. A hull shader's patch function counts as an exported one.
typedef struct Linked {
    const Function *source;
    KilnStage stage;
    DxValue *function;
    ARRAY(LinkedValue) slots; // the result first
    struct Stage *state;      // of an entry point that is not for ray tracing
    uint32_t wave_sizes;      // of such an entry point too: the least wave size, and the greatest in the next byte
    Routine *routine;         // NULL if it is imported
} Linked;

typedef struct PassedStruct {
    Id source;
    DxType *type;
    bool is_wrapper;
} PassedStruct;

typedef struct Library {
    ARRAY(Linked) functions; // in the module's order
    const Linked *current;   // NULL while the stage's own code lifts an entry point
    ARRAY(PassedStruct) structs;
} Library;

// passed.c

// Of a struct's member, or a function's slot.
Shape shape_of(const Shader *shader, Id id, uint32_t member);
const Decoration *payload_access(const Shader *shader, Id type, uint32_t member);
Passed passed_type(Shader *shader, Id type, Shape shape);
// Of a variable that holds a payload or a hit's attributes.
Passed passed_struct(Shader *shader, Id variable);

DxValue *read_passed(Shader *shader, Passed passed, DxValue *pointer);
void write_passed(Shader *shader, Passed passed, DxValue *pointer, DxValue *value);
// The type of a scalar, vector or matrix that is passed by value.
DxType *argument_type(Shader *shader, Passed passed);
DxValue *from_argument(Shader *shader, Passed passed, DxValue *argument);
DxValue *to_argument(Shader *shader, Passed passed, DxValue *value);

// functions.c

// The variable of this class that the entry point lists, or 0.
Id entry_variable(const Shader *shader, const Function *function, SpvStorageClass storage);
Passed unused_parameter(Shader *shader, bool is_attributes);
// Stores the current function's outputs. `returned` is the source function's result, or NULL. Gives the value that the
// DXIL function returns.
DxValue *give_back_outputs(Shader *shader, DxValue *returned);
Translator translate_linked_call;
// The size of a ray tracing shader's parameter; 0 if it has none.
uint32_t parameter_size(const Linked *linked, uint32_t slot);

enum { PAYLOAD_SLOT = 1, ATTRIBUTES_SLOT = 2 };

// rays.c

// Fills in the origin, the least distance, the direction and the greatest distance, from four operands.
void unpack_ray(Shader *shader, const Instruction *instruction, uint32_t first, DxValue *arguments[8]);
// A scalar, a vector or a transform of `type`, from a call for each lane. `query` may be NULL.
DxValue *read_ray_state(Shader *shader, DxOperation operation, DxType *type, DxValue *query);

// Calls the operation with a copy of the variable as its last argument, and copies that back, except for ReportHit.
DxValue *call_with_copy(Shader *shader, DxOperation operation, DxValue **arguments, uint32_t count, Id variable);

// hit_objects.c

Translator translate_newer_ray_operation;

// queries.c

void allocate_queries(Shader *shader);

Translator translate_query_instruction;
