// Debug information, in LLVM 3.7's nodes. It is added once the part DXIL is written, and changes no instruction.
//
// In the lists of a node's fields, NULL is written as 0, which is no node and also the number.
#pragma once

#include "container/bitcode_codes.h"
#include "dxil/shader.h"
#include "ir/source_scopes.h"

// DWARF's numbers.
enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_MEMBER = 0x0d,
    TAG_STRUCTURE = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_INHERITANCE = 0x1c,
    TAG_BASE_TYPE = 0x24,
    TAG_TEMPLATE_TYPE = 0x2f,
    TAG_TEMPLATE_VALUE = 0x30,
    TAG_AUTO_VARIABLE = 0x100,
    TAG_ARGUMENT = 0x101,
};

typedef struct DebugWriter {
    const Shader *shader;
    DxModule *dx;
    DxValue *main_file;
    Map nodes; // see known_node
    DxValues subprograms;
    DxValues locations;         // of all functions; the first is NULL
    uint32_t *location_numbers; // by line
    // For the routine that is being described:
    const Routine *routine;
    SourceScope function;
    DxValue *subprogram;
} DebugWriter;

// The variables at one line of a routine, with no ids in their pieces. An `output` is the DxValue, or
// an alloca in which `index` is the element.
typedef struct DebugBindings {
    Bindings *lists[2]; // locals and statics
} DebugBindings;

// A scalar of a variable, and the arrays that it is in.
typedef struct Leaf {
    const SourceType *type;
    uint64_t offset;
    uint32_t rank;
    struct {
        uint64_t stride;
        uint32_t count;
    } dimensions[16]; // from the outermost, with a matrix's rows; those of one element are left out
} Leaf;

// unit.c

// The node that is kept for this key; NULL until the caller sets it.
DxValue **known_node(DebugWriter *writer, const void *thing, const void *context);
// NULL gives the main file.
DxValue *file_node(const DebugWriter *writer, const char *path);
// Gives the functions their locations and variables, and adds lists of metadata after all the others.
void add_debug_information(const Shader *shader);
void remove_debug_calls(const Shader *shader);

// types.c

// Returns NULL if `type` is NULL.
DxValue *type_node(DebugWriter *writer, const SourceType *type);
Leaf leaf_of(const SourceType *type, uint32_t index);

// scopes.c. `call` is the line of the call that the scope is inlined at, or 0.

void begin_subprogram(DebugWriter *writer);
DxValue *scope_node(DebugWriter *writer, const SourceScope *scope, uint32_t call);
DxValue *location_node(DebugWriter *writer, KilnLocation place, const SourceScope *scope, uint32_t call);
// Makes each instruction's line an index into the locations.
void add_locations(DebugWriter *writer);

// values.c

// Promotes the routine's allocas, and notes on the way what each variable holds at each line.
void promote_and_follow_variables(Shader *shader);
// NULL if the line has none.
const DebugBindings *variables_at(const Routine *routine, uint32_t line);

// variables.c: puts in the calls to llvm.dbg.value and llvm.dbg.declare, with their locations.
void describe_variables(DebugWriter *writer);
