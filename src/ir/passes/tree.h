// A function as a tree. The passes never see blocks: structure.c folds them into constructs, and emit.c unfolds them.
//
// Code is an InstructionList in which constructs and jumps stand as instructions with opcodes of their own. A list
// ends in a jump, in an instruction that ends the invocation, or in a construct that nothing leaves by its exit.
#pragma once

#include "ir/module.h"

enum {
    OP_IF = 0xFFF0, // two arms: true, false
    OP_SWITCH,      // an arm a case
    OP_LOOP,        // LOOP_BODY and LOOP_TAIL
    OP_SCOPE,       // one arm, which a jump may leave early: an inlined function or an unrolled loop
    OP_JUMP,
    OP_ALIAS, // was a phi, and turned out to equal its first operand; it is in no list
    OP_FACT,  // only a key in the table of values: what is known of a condition
};

// The tail is the continue construct: straight code, at most one test that leaves the loop, and the back edge. It is
// empty if the body holds the back edge.
enum { LOOP_BODY, LOOP_TAIL };

typedef struct Construct Construct;
typedef struct Jump Jump;
typedef struct JumpTarget JumpTarget;

// A place where edges meet. A phi has one operand for each edge. Edge 0 of a loop's header or of a case comes from
// above.
typedef struct Join {
    InstructionList phis;
    uint32_t edge_count;
    Jump *jumps;
    Construct *owner;   // NULL for a function's exit
    JumpTarget *target; // what stands for it while it is being evaluated
    Id label;           // while it is being read from blocks or written to them
    Words predecessors; // only during reading and writing too: the block that each edge leaves
} Join;

struct Jump {
    Instruction instruction;
    Join *join;
    uint32_t edge;
    Jump *sibling;     // the join's next jump
    Construct *parent; // set by liveness
};

typedef struct Arm {
    InstructionList code;
    Join *entry;    // of a case or a loop's arm
    Words literals; // of a case
    bool is_default;
} Arm;

struct Construct {
    Instruction instruction; // its operands are the merge instruction's control mask and that mask's parameters
    Id condition;            // or a switch's selector
    Join *exit;
    Arm *arms;
    uint32_t arm_count;
    Words writes;        // of a loop: the variables and pointer parameters that it may write through
    uint32_t size;       // the instructions in it that the sweep kept
    bool indexes_local;  // the sweep found a computed index into a local array in it
    bool uses_undefined; // the sweep found an operand in it that is undefined, or has such a lane
    bool cannot_unroll;  // unrolling was tried, and failed
    bool is_left_early;  // of an if that is being read: a jump to its exit stands in an inner construct
    bool gathers_exits;  // of a scope: jumps that go further stop at its exit, even if no other leaves it early
    bool is_live;
    bool is_precise;   // it decides a precise value
    Construct *parent; // set by liveness
};

typedef struct Body {
    InstructionList variables;
    InstructionList code;
    Join *exit;   // an OpReturnValue is followed by a jump here
    Words writes; // the Private variables and pointer parameters that it may write through
} Body;

static inline bool is_construct(const Instruction *instruction) {
    return instruction->opcode >= OP_IF && instruction->opcode <= OP_SCOPE;
}

static inline Construct *as_construct(const Instruction *instruction) {
    return (Construct *)instruction;
}

static inline Jump *as_jump(const Instruction *instruction) {
    return instruction && instruction->opcode == OP_JUMP ? (Jump *)instruction : NULL;
}

static inline bool jumps_to(const Instruction *instruction, const Join *join) {
    return as_jump(instruction) && as_jump(instruction)->join == join;
}

static inline bool is_discard(const Instruction *instruction) {
    return instruction->opcode == SpvOpKill || instruction->opcode == SpvOpTerminateInvocation;
}

static inline uint32_t construct_control(const Construct *construct) {
    return construct->instruction.operand_count ? construct->instruction.operands[0] : 0;
}

static inline Instruction form_of(uint32_t opcode, Id type, const uint32_t *operands, uint32_t count) {
    return (Instruction){
        .opcode = (uint16_t)opcode, .type = type, .operands = (uint32_t *)operands, .operand_count = (uint16_t)count};
}

// NULL if the block is no header.
static inline Instruction *merge_of(const Block *block) {
    Instruction *merge = block->code.last->previous;
    return merge && (merge->opcode == SpvOpSelectionMerge || merge->opcode == SpvOpLoopMerge) ? merge : NULL;
}

// Makes an instruction of this form, with a new id if it has a type. A NULL `position` is the end of the list.
Instruction *insert_instruction(Module *module, InstructionList *list, Instruction *position, Instruction form,
                                uint32_t line);
Join *join_create(Arena *arena, Construct *owner);
Construct *construct_create(Arena *arena, uint32_t opcode, uint32_t arm_count, uint32_t line);
// Adds an edge to the join.
Jump *append_jump(Arena *arena, InstructionList *code, Join *join, uint32_t line);
// Moves the instructions from `first` to `last` in front of `position`, or to the end of `to` if that is NULL.
void move_instructions(InstructionList *from, Instruction *first, Instruction *last, InstructionList *to,
                       Instruction *position);
void move_all_instructions(InstructionList *from, InstructionList *to);
