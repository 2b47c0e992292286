// The state that the parts of the lifter share.
//
// Values map one to one, with a matrix as an array of its columns. Pointers do not: one may stand for a descriptor, for
// a built-in that LLVM reads with a call, or for a column that is scattered over a row-major matrix. So a pointer is a
// Place, which becomes code when it is loaded from or stored to.
#pragma once

#include "ir/type_parts.h"
#include "llvm/lift/lift.h"

// How a type with offsets and strides lies in memory: a packed LLVM type, with target("spirv.Padding") in the gaps.
typedef struct LiftedLayout {
    LLVMTypeRef type;
    uint32_t size;
    LLVMTypeRef indexed_type; // of an array or matrix: `type`, but with its last element padded like the others
    const struct LiftedLayout *element; // of an array or matrix
    const struct LiftedField *fields;   // of a struct, by member
    bool is_wrapper;                    // a struct of one member and padding, which gives an array its stride
    bool is_split;      // a vector with no room for LLVM's fourth component: one field for each of its three
    bool is_transposed; // a matrix whose elements are its rows
} LiftedLayout;

typedef struct LiftedField {
    uint32_t index; // in the LLVM struct
    const LiftedLayout *layout;
} LiftedField;

typedef struct LiftedPlace {
    Id type; // what it holds
    LLVMValueRef pointer;
    LLVMValueRef value;               // its content, if it is not memory
    LLVMValueRef handle;              // of a buffer, until a member is chosen
    Id resource;                      // a variable of descriptors, until one of them is chosen
    LLVMValueRef index;               // among those descriptors; or a lane of `vector`; or a matrix's column
    const struct LiftedPlace *vector; // that a lane is read out of; and written into, unless the lane has a `pointer`
    const LiftedLayout *layout;       // NULL where the type is laid out as LLVM likes
    const LiftedLayout
        *record; // a split vector is the fields of this struct, at `pointer` or `handle`, from `first_field` on
    uint32_t first_field;
    bool is_volatile;
} LiftedPlace;

typedef struct LiftNote {
    union {
        LLVMTypeRef type;
        LLVMValueRef value;
        LLVMBasicBlockRef block;
    };
    const LiftedPlace *place;
    const LiftedLayout *layouts[2]; // of a struct: loose, and with no padding at its end
    LLVMValueRef token;             // of a loop's header
    Id loop;                        // of a block: the header of the innermost loop that it is in
    bool has_loop, is_reachable;
    bool is_fixed; // a specialization constant that must take its default
} LiftNote;

typedef struct Lifter {
    Ir *ir;
    Arena *arena;
    const Module *module;
    LLVMBuilderRef builder;
    bool is_kernel;
    bool keeps_ieee;            // the entry point asks for signed zeros, infinities and NaNs
    LiftNote *notes;            // by id
    LLVMBasicBlockRef prologue; // of the current function: its variables and specialization constants
    Words prologue_values;      // the global ids that have a value only in this function
    LLVMValueRef token;         // the convergence token of the current block
    const Instruction *current;
} Lifter;

static inline const Instruction *definition_of(const Lifter *lifter, Id id) {
    return module_definition(lifter->module, id);
}

static inline const Instruction *type_definition_of(const Lifter *lifter, Id value) {
    return definition_of(lifter, module_type_of(lifter->module, value));
}

static inline const Decoration *decoration_of(const Lifter *lifter, Id id, SpvDecoration kind) {
    return module_find_decoration(lifter->module, id, NO_MEMBER, kind);
}

static inline Id part_type(const Lifter *lifter, Id type, uint32_t index) {
    return module_part_type(lifter->module, type, index);
}

static inline Id innermost_type(const Lifter *lifter, Id type) {
    return module_innermost_type(lifter->module, type);
}

static inline bool is_signed(const Lifter *lifter, Id type) {
    return module_is_signed(lifter->module, type);
}

// lift.c

// Returns a stand-in of the current instruction's type.
LLVMValueRef refuse(Lifter *lifter, const char *what);
const char *name_of(const Lifter *lifter, Id id);

// types.c
LLVMTypeRef lift_type(Lifter *lifter, Id id);
AddressSpace address_space_of(SpvStorageClass storage);
// Whether it is a pointer to descriptors, which is lifted as their handles.
bool points_to_handles(const Lifter *lifter, const Instruction *pointer_type);

// constants.c
LLVMValueRef value_of(Lifter *lifter, Id id);
// The value of a constant where LLVM needs a literal number. It is an error if the constant does not fold to one.
uint64_t fixed_value(Lifter *lifter, Id constant);
// Makes the constants that LLVM cannot leave to be specialized take their defaults.
void fix_constants(Lifter *lifter);
LLVMValueRef add_local(Lifter *lifter, LLVMTypeRef type, const char *name);

// layout.c
bool has_explicit_layout(const Lifter *lifter, SpvStorageClass storage);
const LiftedLayout *lifted_layout(Lifter *lifter, Id type);

// places.c
LiftedPlace place_of(Lifter *lifter, Id pointer);
LLVMValueRef place_as_value(Lifter *lifter, LiftedPlace place, Id pointer_type);
// Returns false if the instruction is not about memory.
bool lift_memory_instruction(Lifter *lifter, const Instruction *instruction);
void store_to(Lifter *lifter, LiftedPlace place, LLVMValueRef value);

// variables.c
void lift_global_variables(Lifter *lifter);
LiftedPlace global_place(Lifter *lifter, const Instruction *variable);
// `place` is one descriptor.
LLVMValueRef make_handle(Lifter *lifter, LiftedPlace place);
// A block that is nothing but an unbounded array is lifted as that array, as Clang does for a StructuredBuffer.
bool is_bare_array(const Lifter *lifter, Id block);

// Each of these returns NULL for an instruction that is not of its kind.
LLVMValueRef lift_arithmetic(Lifter *lifter, const Instruction *instruction);
LLVMValueRef lift_composite(Lifter *lifter, const Instruction *instruction);
LLVMValueRef lift_matrix(Lifter *lifter, const Instruction *instruction);
LLVMValueRef lift_intrinsic(Lifter *lifter, const Instruction *instruction);

// arithmetic.c
// Gives a new instruction the current one's precision.
LLVMValueRef with_precision(Lifter *lifter, LLVMValueRef value);

// matrices.c
LLVMValueRef matrix_determinant(Lifter *lifter, LLVMValueRef matrix);
LLVMValueRef matrix_inverse(Lifter *lifter, LLVMValueRef matrix);

// calls.c
// Any instruction, as a call to a function of its name. NULL for one that has no meaning at run time.
LLVMValueRef lift_as_call(Lifter *lifter, const Instruction *instruction);
LLVMValueRef call_function(Lifter *lifter, LLVMValueRef function, LLVMValueRef *arguments, uint32_t count);
// `overload` is NULL for an intrinsic that has none.
LLVMValueRef call_llvm_intrinsic(Lifter *lifter, const char *name, LLVMTypeRef overload, LLVMValueRef *arguments,
                                 uint32_t count);
const char *instruction_set_of(const Lifter *lifter, const Instruction *extended);

typedef struct CallArgument {
    LLVMValueRef value;
    Id type; // 0 for a literal
    bool is_unsigned, points_to_const;
} CallArgument;

typedef ARRAY(CallArgument) LiftedArguments;

LLVMValueRef call_builtin(Lifter *lifter, const char *name, LLVMTypeRef result, LiftedArguments arguments,
                          bool is_pure);

// mangle.c
const char *mangle(Lifter *lifter, const char *name, LiftedArguments arguments);
// OpenCL C's name for a scalar or vector type, or NULL.
const char *opencl_type_name(Lifter *lifter, Id type, bool is_unsigned);

// functions.c
void declare_functions(Lifter *lifter);

void lift_function(Lifter *lifter, const Function *function);
// Sets the result's value or place.
void lift_instruction(Lifter *lifter, const Instruction *instruction);
