// What all the passes share. docs/passes.md gives the plan: each round evaluates a tree into a new one (builder.h),
// and then removes what is dead in it.
#pragma once

#include "ir/opcodes.h"
#include "ir/passes.h"
#include "ir/passes/tree.h"
#include "ir/passes/types.h"

enum {
    MOST_NESTING = 1000,       // of constructs and calls; SPIR-V allows 1,023
    MOST_WORK = 4000000,       // instructions evaluated and made, in one round of one entry point
    MOST_UNROLL_WORK = 500000, // as MOST_WORK, for unrolling one loop
    MOST_UNROLLED_TURNS = 4096,
    // The most scalars, vectors and matrices in an array that is promoted from memory to values.
    MOST_SPLIT_SCALARS = 1024,
};

typedef struct CodeExtent CodeExtent;

// What the passes know of an id. The array moves when reserve_notes is called.
typedef struct IdFacts {
    union {
        Construct *parent;     // of an instruction that a round made
        CodeExtent *extent;    // of a value, while demote.c walks its function
        Join *join;            // of a label
        Body *body;            // of a function
        uint32_t *slot_starts; // of a struct type: each member's first slot and their end, for two kinds of Split
    };
    Id value; // of an id in the tree being evaluated: what it stands for now; 0 for itself
    union {
        uint32_t store;       // of a variable that a round made: its last entry in the list of stores, plus 1
        uint32_t read_extent; // of a constant buffer or a chain into one: the furthest offset read, plus 1; see
                              // hoist_loads.c
    };
    uint32_t stamp;
    uint8_t live_lanes;
    uint8_t use_count;           // of a value that has been swept; it stays at UINT8_MAX
    uint8_t memory;              // of a global variable: its MemoryKind; 0 until asked for
    bool is_local : 1;           // a round made it
    bool is_used : 1;            // a global that stays
    bool is_entered : 1;         // a function whose tree is being made, or has been; a label that was reached
    bool is_non_uniform : 1;     // see non_uniform.c
    bool is_gathered : 1;        // combine.c has looked at a sum or union that it is part of
    bool needs_memory : 1;       // a variable that is indexed dynamically, or whose address is taken
    bool is_indexed_in_loop : 1; // a variable that is indexed dynamically within a loop
    // Of a struct or array type; knows_resources: holds_resources has been computed.
    bool knows_resources : 1, holds_resources : 1;
} IdFacts;

typedef struct Passes {
    Module *module;
    Arena *arena;
    Diagnostics *diagnostics;
    PassOptions options;
    ARRAY(IdFacts) notes;
    uint32_t stamp;
    Words private_variables;
    Words workgroup_variables; // but for those that are aliased, which may be read by another name
    Words scalar_counts;       // by struct type, for source_values.c
    Map tables;                // from a constant array's id to the Private variable that holds it
    Id glsl;                   // the import of GLSL.std.450, or 0
    Id first_own_id;           // in an external module, the globals with lower ids are never removed
    bool leaves_floats_unfolded;
    bool has_precise, has_non_uniform, has_discards, calls_imports;
    bool has_phis;                  // the input has been through the passes before
    bool drops_undefined_resources; // the sweep has found a use of one
    uint32_t warned_line;
    bool failed;
} Passes;

// Each level is tried only if the previous one leaves illegal code.
typedef enum Effort { EFFORT_PLAIN, EFFORT_OPTIMIZE, EFFORT_UNROLL_ALL } Effort;

typedef struct Round {
    Effort effort;
    uint32_t number;
    // From evaluation:
    Words precise_values;
    // From the sweep:
    bool has_constructs;
    bool can_improve;
    const char *problem; // why the code is not legal yet
    uint32_t problem_line;
} Round;

static inline IdFacts *note_of(const Passes *passes, Id id) {
    return &passes->notes.items[id];
}

static inline void count_use(IdFacts *note, int change) {
    if (note->use_count != UINT8_MAX)
        note->use_count = (uint8_t)(note->use_count + change);
}

static inline Id resolve_alias(const Module *module, Id id) {
    for (const Instruction *alias; (alias = module_definition(module, id)) && alias->opcode == OP_ALIAS;)
        id = alias->operands[0];
    return id;
}

// Every operand of an opcode that the grammar lacks is an id (see passes.h).
static inline bool is_id_operand(const Module *module, const OpcodeInfo *info, const Instruction *instruction,
                                 uint32_t index) {
    if (!info || instruction->opcode == SpvOpPhi)
        return true;
    if (index < info->fixed_count)
        return !(info->literal_mask >> index & 1);
    // The instructions that are most common need no call.
    if (instruction->opcode == SpvOpCompositeExtract || instruction->opcode == SpvOpVectorShuffle)
        return false;
    return (info->tail == TAIL_IDS && instruction->opcode != SpvOpSpecConstantOp) ||
           operand_is_id(module, instruction, index);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised.
#define FOR_EACH_ID_OPERAND(index, module, instruction)                                                                \
    for (const OpcodeInfo *index##_info = opcode_info((instruction)->opcode), *index##_once = (const void *)(module);  \
         index##_once; index##_once = NULL)                                                                            \
        for (uint32_t index = 0; index < (instruction)->operand_count; index++)                                        \
            if (is_id_operand(module, index##_info, instruction, index))
// NOLINTEND(bugprone-macro-parentheses)

typedef enum Trait {
    TRAIT_REMOVABLE = 1,    // it may go if its result is unused
    TRAIT_PURE = 2,         // removable, and its result depends on its operands alone
    TRAIT_SPECULATABLE = 4, // pure, and it may run where the source did not run it
    TRAIT_LANEWISE = 8,     // a lane of the result needs only that lane of vector operands
    TRAIT_COMMUTATIVE = 16,
    TRAIT_SIGNLESS = 32, // the signedness of its integer operands' types does not matter
} Trait;

static inline bool is_between(uint32_t opcode, SpvOp first, SpvOp last) {
    return opcode >= (uint32_t)first && opcode <= (uint32_t)last;
}

// The index of the image operands' mask, or 0 if the instruction has none.
static inline uint32_t image_mask_index(const Instruction *instruction) {
    if (!is_between(instruction->opcode, SpvOpImageSampleImplicitLod, SpvOpImageDrefGather) &&
        !is_between(instruction->opcode, SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseDrefGather))
        return 0;
    uint32_t index = opcode_info(instruction->opcode)->fixed_count - 1u;
    return index < instruction->operand_count ? index : 0;
}

extern const char resource_depends_on_loop[];

// traits.c
uint32_t traits_of(const Passes *passes, const Instruction *instruction);
bool holds_resources(Passes *passes, Id type);
// Whether it uses the values of the other invocations in its quad.
bool takes_derivatives(const Instruction *instruction);
// Whether the variable, or its block, is Coherent or Volatile.
bool changes_by_itself(const Module *module, Id variable);

// passes.c
void reserve_notes(Passes *passes);
// Only the first failure is reported.
PRINTF_LIKE(4) void fail(Passes *passes, KilnSeverity severity, uint32_t line, const char *format, ...);

// external.c, and its steps in specialization.c, demote.c and joins.c
void normalize_external_module(Passes *passes);
void fold_specialization_constants(Passes *passes);
void demote_phis(Module *module, Function *function);
// The function must have no phis.
void name_joins(Passes *passes, Function *function);
// Leaves no value that is used outside the list that computes it and the constructs in that list.
void demote_escaping_values(Passes *passes, Body *body);

// structure.c: takes the function's blocks apart. NULL after a failure.
Body *structure_function(Passes *passes, Function *function);
// fall_through.c: for a switch that has just been read.
void remove_fall_through(Passes *passes, Construct *choice);
// turns.c: for a loop that has just been read.
// Whether a `continue` leaves a switch, or passes a `break`.
bool has_crossing_jumps(const Construct *loop);
// Whether no test that stands directly in the loop leaves it.
bool has_only_nested_exits(const Module *module, const Construct *loop);
// Whether a loop that will stay one has three or more exits, and a call or construct before the first.
bool has_many_late_exits(const Module *module, const Construct *loop);
// Makes the jumps to the tail leave a scope instead.
void end_turns_by_scope(Arena *arena, Construct *loop, bool gathers_exits);
// writes.c: fills in `writes` of the body and its loops. The bodies that it calls must be known.
void collect_writes(Passes *passes, Body *body);
// The variable or parameter that a pointer leads into, or else the value that it was made from.
Id root_of_pointer(const Module *module, Id pointer);
// places.c: whether a variable that the last round made can be promoted to values. That round must have been swept.
bool can_leave_memory(Passes *passes, const Round *round, Id variable);
// evaluate.c
Body *evaluate_function(Passes *passes, Round *round, const Function *function, const Body *source);
// liveness.c, sweep.c
void mark_live_code(Passes *passes, const Round *round, Body *body);
void sweep_dead_code(Passes *passes, Round *round, Body *body);
// hoist.c, hoist_loads.c: for a tree that has been swept, and will be evaluated again.
void hoist_common_code(Passes *passes, Body *body);
void hoist_constant_loads(Passes *passes, Body *body);
// combine.c: for the last tree, once it has been swept.
void combine_instructions(Passes *passes, Round *round, Body *body);
// emit.c: replaces the function's blocks.
void emit_function(Passes *passes, Function *function, Body *body);
// non_uniform.c: for a function that has been emitted.
void spread_non_uniform(Passes *passes, const Function *function);
// source_values.c: for a function that has been emitted.
void forget_dead_source_values(Passes *passes, const Function *function);
// globals.c: also fills in the interfaces.
void remove_unused_globals(Passes *passes);
