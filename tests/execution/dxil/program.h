// A DXIL module, decoded for the interpreter. Shaders do not recurse, so each value has registers of its own for the
// whole run, one for each scalar in it, and each variable has a fixed place.
#pragma once

#include "base/pointer_map.h"
#include "metadata.h"
#include "scalar.h"

#include <kiln/stage.h>
#include <llvm-c/Target.h>

typedef struct Operand {
    uint32_t first, count; // registers
    uint32_t width;        // of the first scalar
    bool is_real;
} Operand;

typedef struct Function Function;

typedef struct Instruction {
    LLVMValueRef value;
    LLVMOpcode opcode;
    Operand result;
    Operand *operands; // of a dx.op call: the arguments after its opcode
    uint32_t operand_count;
    bool is_componentwise; // on the vectors of shader model 6.9
    bool is_operation;
    uint32_t operation; // the opcode of a dx.op call
    const Function *callee;
} Instruction;

typedef ARRAY(struct Block *) Blocks;

typedef struct Block {
    LLVMBasicBlockRef value;
    ARRAY(Instruction) phis, instructions;
    Blocks successors, predecessors;
    uint32_t rank;        // of all the blocks that a wave's lanes wait at, the lowest runs next
    uint32_t repeat_rank; // of a loop's header when it is come back to: after all of the loop, and before its exits
} Block;

struct Function {
    Blocks blocks; // the entry first
    Operand *parameters;
};

// The first variables stand for a null pointer's, and for memory that another shader lends to a thread.
enum { VARIABLE_NULL, VARIABLE_PAYLOAD, VARIABLE_ATTRIBUTES, RESERVED_VARIABLES };

// A pointer holds its variable's index in the high half, and an offset in the low one.
typedef struct Variable {
    uint32_t start, size; // in the memory of a thread, or of a group
    bool is_shared;
    const Range *range; // if it is a library's name for a resource
} Variable;

typedef struct Memory {
    uint8_t *bytes, *undefined;
    uint32_t size;
} Memory;

typedef struct Program {
    Arena *arena;
    KilnStage stage;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    Ranges ranges;
    Entries entries;
    ARRAY(Scalar) registers; // as a thread starts with them
    ARRAY(Variable) variables;
    Memory private_memory, shared_memory; // likewise
    PointerMap operands, functions, blocks;
    const char *problem;
} Program;

// program.c. `named` has the resources' names.
Program *program_decode(Arena *arena, KilnStage stage, LLVMModuleRef module, LLVMModuleRef named);
const Function *program_function(const Program *program, LLVMValueRef function);
uint32_t llvm_scalar_count(LLVMTypeRef type);
uint32_t llvm_member_count(LLVMTypeRef type); // 0 for a scalar
LLVMTypeRef llvm_member_type(LLVMTypeRef type, uint32_t index);

// ranks.c. Returns false if the control flow is irreducible.
bool function_rank_blocks(Arena *arena, const Function *function);

// memory.c
Memory memory_copy(Arena *arena, Memory memory);
// Moves the scalars of a value, and returns their count.
uint32_t memory_transfer(const Program *program, Memory memory, uint32_t offset, LLVMTypeRef type, Scalar *scalars,
                         bool is_store);
// Of a getelementptr, whether it is a constant or an instruction.
Scalar evaluate_gep(const Program *program, const Instruction *instruction, const Scalar *registers);
