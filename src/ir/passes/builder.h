// One round: a tree is run as far as constants allow, and what cannot be run is built into a new tree.
//
// Calls are evaluated in place, which inlines them; an unrolled loop is evaluated once a turn. Local variables are
// slots that hold values, which gives scalar replacement and SSA. Each instruction is folded, simplified and looked up
// among the values in scope before it is made. What is made but never used is left for the sweep.
#pragma once

#include "ir/passes/context.h"

// A bit for numbers that are not ids: a SlotPointer's index that is used as a value, or a version of a slot's unknown
// content.
#define NOT_AN_ID 0x80000000u

// One scalar, vector, matrix or handle of a local variable, or a part of one that stays in memory.
typedef struct Slot {
    Id value; // 0 if undefined. For memory: its content if that is known, or else a version number
    Id type;
    Id variable;    // the memory, or 0
    uint32_t depth; // the depth of the arm in which it was made or last logged
    uint32_t row;   // while edges are merged: its row of values, plus 1
} Slot;

enum { SHARED_MEMORY_SLOT }; // the version of all writable memory that is not local

typedef struct SlotChange {
    uint32_t slot;
    Id value;
    uint32_t depth;
} SlotChange;

typedef enum Split {
    SPLIT_STRUCTS,     // structs are split into slots, and each array gets memory
    SPLIT_EVERYTHING,  // structs and arrays are split into slots
    SPLIT_INTO_VALUES, // structs are split into slots, and each array is one value
} Split;

// A pointer into slots.
typedef struct SlotPointer {
    Id type;
    uint32_t slot;
    Split split;
    bool is_precise;
    uint32_t index_count; // the number of indices that lead into the slot's matrix or vector
    Id indices[2];
} SlotPointer;

typedef struct LocalVariable {
    Instruction instruction;
    uint32_t storage_class; // the instruction's one operand
    uint32_t slot;
    bool reads_as_zero; // if it is promoted to values, its unwritten parts read as zero
} LocalVariable;

// The slots that had changed since a target was opened, when an edge to it was taken.
typedef struct FlowEdge {
    struct FlowEdge *next;
    uint32_t count;
    SlotChange changes[];
} FlowEdge;

typedef enum TargetKind {
    TARGET_IN_LINE, // evaluation simply goes on: its construct was folded, unrolled or inlined
    TARGET_DIRECT,  // reached by a branch from wherever the source reaches it
    TARGET_BREAK,   // reached by a branch only from outside any inner loop, switch or scope
    TARGET_HEADER,  // a loop's back edge
} TargetKind;

// A join that is being built.
struct JumpTarget {
    TargetKind kind;
    Join *join;
    Construct *construct;
    FlowEdge *first_edge, *last_edge;
    uint32_t phi_slot;   // where the source's phis are kept, one after the other
    uint32_t slot_count; // the number of slots that outlive it
    uint32_t log_count, known_count;
    Id first_id; // ids below this were made before it opened, and so are available where the edges meet
    uint32_t serial;
    InstructionList *outer_code;
    // Of a TARGET_BREAK:
    JumpTarget *outer;
    uint32_t flag_slot;          // true while inner constructs are being left on the way here
    ARRAY(JumpTarget *) pending; // the outer targets of jumps that have to leave through this one
    // Of a loop being unrolled:
    uint32_t folds_at_turn; // folded_comparisons when the turn began; UINT32_MAX after its first test
    bool is_counted;        // a test that leaves the loop was decided in this turn
    // Of a TARGET_HEADER:
    Words header_slots; // the slot of each phi
    // For each of the source's phis that carries a resource as a number: the variables that the resource may come from.
    Words *origins;
};

// An entry in the table of values in scope.
typedef struct Known {
    const uint32_t *operands;
    uint32_t hash, next;
    uint16_t opcode, operand_count;
    Id type;
    uint32_t context; // flags, a version of memory, or a join
    Id value;
} Known;

typedef struct Builder {
    Passes *passes;
    Module *module;
    Arena *arena;
    Round *round;
    bool optimize;
    Body *body;
    InstructionList *code; // where instructions go
    uint32_t line, flags;  // of the source instruction
    uint32_t call_line;    // of the call that is being inlined, or 0
    bool has_resource_selects;
    ARRAY(Known) known;
    Words buckets;
    ARRAY(Slot) slots;
    ARRAY(SlotChange) log; // old values, to undo an arm's changes
    ARRAY(SlotPointer) places;
    Words rows, row_slots; // scratch for merging
    uint32_t depth;        // how deeply the current arm is nested
    uint32_t nesting;      // how deeply the source's constructs and calls are nested here
    uint32_t versions;
    JumpTarget *innermost_break;
    JumpTarget *after_discard; // for DXIL: the end of the entry point
    // A return stores its value in `result_place` if there is one, and else leaves it in `result`.
    Id result_place, result;
    uint32_t steps, folded_comparisons;
    Id first_id;
    Id no; // the constant false
} Builder;

// Values that arrive by several edges, and are to be merged into one.
typedef struct Merge {
    uint32_t count;
    const JumpTarget *target; // for phis
    Id condition;             // for a select instead: the first value is taken if it is true
} Merge;

enum { SMALL_COUNT = 16 };

// Room for `count` words: the caller's array `small` of SMALL_COUNT words if they fit, or else new memory.
static inline uint32_t *scratch_words(Builder *builder, uint32_t *small, uint32_t count) {
    return count <= SMALL_COUNT ? small : arena_allocate_raw(builder->arena, count * sizeof *small);
}

static inline Id value_of(const Builder *builder, Id source) {
    Id value = note_of(builder->passes, source)->value;
    return value ? value : source;
}

static inline uint32_t work_done(const Builder *builder) {
    return builder->steps + (builder->module->ids.count - builder->first_id);
}

// values.c: instructions, each made once
Id find_value(const Builder *builder, const Instruction *form, uint32_t context);
// The table keeps a pointer to the form's operands, so they must stay valid.
void remember_value(Builder *builder, const Instruction *form, uint32_t context, Id value);
void forget_values(Builder *builder, uint32_t known_count);
Instruction *append_instruction(Builder *builder, const Instruction *form);
// Reuses an equal instruction or appends this one, without folding or simplifying it.
Id build_plain(Builder *builder, const Instruction *form, uint32_t context);
// Folds and simplifies first. The instruction must be pure.
Id build(Builder *builder, uint32_t opcode, Id type, const uint32_t *operands, uint32_t count);
void learn_condition(Builder *builder, const Id *condition, bool value);
// Returns a constant if the condition's value is known here, and otherwise the condition.
Id known_condition(Builder *builder, Id condition);

// fold.c, fold_glsl.c, simplify.c: each gives 0 if it can do nothing
Id fold_constants(Module *module, const Instruction *form);
// For a constant that must have a value: a division by zero gives zero, and a shift takes the low bits of its amount.
Id fold_even_if_undefined(Module *module, const Instruction *form);
Id fold_glsl(Module *module, const Instruction *form);
// May put the form's operands into their usual order.
Id simplify(Builder *builder, Instruction *form, uint32_t traits);
Id without_sign_casts(const Module *module, Id value);

// composites.c, lanes.c
Id build_extract(Builder *builder, Id composite, uint32_t index);
Id build_insert(Builder *builder, Id composite, Id part, const uint32_t *indices, uint32_t count);
Id build_construct(Builder *builder, Id type, const Id *parts, uint32_t count);
Id build_select(Builder *builder, Id condition, Id if_true, Id if_false);
Id build_index_test(Builder *builder, Id index, uint32_t value);
// The indices are ids.
Id build_dynamic_extract(Builder *builder, Id composite, Id index);
Id build_dynamic_insert(Builder *builder, Id composite, Id part, const Id *indices, uint32_t count);
// Converts member by member, into a type of the same shape.
Id build_conversion(Builder *builder, Id type, Id value);
// Builds the lanes of an OpVectorShuffle, OpCompositeInsert or OpCompositeConstruct with the fewest instructions.
Id build_vector(Builder *builder, const Instruction *form);
Id build_lane(Builder *builder, Id vector, uint32_t index);
// The scalar that every lane of the vector holds, or 0 if there is none.
Id splat_source(Builder *builder, Id vector);

// slots.c
uint32_t add_slot(Builder *builder, Id type, Id value);
void set_slot(Builder *builder, uint32_t index, Id value);
Id slot_value(Builder *builder, uint32_t index);
void forget_slot(Builder *builder, uint32_t index);
void mark_target(Builder *builder, JumpTarget *target);
void enter_arm(Builder *builder, InstructionList *code);
void leave_arm(Builder *builder, const JumpTarget *target);
void record_edge(Builder *builder, JumpTarget *target);
// Sets each slot to what the target's edges bring.
void merge_edges(Builder *builder, const JumpTarget *target, Id condition);
// A value may be 0 for undefined, and so may the result. Resources are merged like any other value.
Id merge_plainly(Builder *builder, const Merge *merge, Id type, const Id *values);
Instruction *append_phi(Builder *builder, Join *join, Id type, const Id *values, uint32_t count);

// places.c: pointers are Places or ids
uint32_t count_slots(Passes *passes, Id type, Split split);
Id declare_place(Builder *builder, Id type, Split split, const Instruction *source);
void declare_variable(Builder *builder, const Instruction *source);
Id build_chain(Builder *builder, Id base, const Id *indices, uint32_t count);
Id build_load(Builder *builder, Id pointer);
void build_store(Builder *builder, Id pointer, Id value);

static inline bool is_place(Id pointer) {
    return pointer & NOT_AN_ID;
}

static inline SlotPointer *place_of(const Builder *builder, Id pointer) {
    return &builder->places.items[pointer & ~NOT_AN_ID];
}

// memory.c: pointers are ids
Id create_local_variable(Builder *builder, Id type, uint32_t slot, const Instruction *source);
// The variable that the pointer leads into, if this round made it.
LocalVariable *local_variable_of(const Builder *builder, Id pointer);
Id build_memory_chain(Builder *builder, Id base, const Id *indices, uint32_t count);
Id build_memory_load(Builder *builder, const Instruction *form);
void build_memory_store(Builder *builder, const Instruction *form);
// Reads a part of a loaded value from memory instead, if that memory still holds it. Else 0.
Id reload_part(Builder *builder, Id value, const Id *indices, uint32_t count);

bool is_constant_load(const Builder *builder, const Instruction *load);
// Whether it is a load from a fixed place within a constant buffer, or the access chain for one. It cannot fail.
bool reads_fixed_constants(const Builder *builder, const Instruction *instruction);
// Whether every invocation of a draw or dispatch has this value, as far as a short search can tell.
bool is_uniform(const Builder *builder, Id value);

// resources.c
// Gives the flags of an OpCopyObject to the access chains and variables that the resources in the value come from.
void qualify_resources(Builder *builder, Id value, uint32_t flags);
Id merge_resources(Builder *builder, const Merge *merge, Id type, const Id *values);
Id choose_resource(Builder *builder, Id condition, Id if_true, Id if_false);
Id non_uniform_copy(Builder *builder, Id index);
// If an operand is a resource that was never given a value, warns and gives zero in place of the instruction.
bool drop_without_resource(Builder *builder, const Instruction *form, Id *result);
// If an operand is a choice between resources, builds the instruction once for each and returns true.
bool build_for_each_resource(Builder *builder, const Instruction *form, Id *result);

// carried_resources.c
// The variables that the phi's resource may come from; empty unless all of them are known.
Words find_origins(Builder *builder, const Instruction *phi);
// These two convert between a resource from one of `origins` and a uint that stands for it.
Id number_of_resource(Builder *builder, Words origins, Id resource);
Id resource_with_number(Builder *builder, Words origins, Id type, Id number);
// Whether the resource may come from a descriptor heap. DXC allows a choice at run time between such resources.
bool may_be_from_heap(const Module *module, Id resource);

// evaluate.c. Functions that evaluate code return whether the place after it is reached.
void fail_for_size(Builder *builder);
bool evaluate_code(Builder *builder, InstructionList code);
// Builds any instruction whose operands are already evaluated. It may change the form's operands.
Id build_instruction(Builder *builder, Instruction *form);

// source_values.c: sets the line for this instruction, in a module that has scopes.
void follow_source(Builder *builder, const Instruction *source);

// control.c
void open_in_line(Builder *builder, JumpTarget *target, Join *source);
void add_phi_slots(Builder *builder, JumpTarget *target, Join *source);
void set_phi_slots(Builder *builder, const Join *source, uint32_t edge);
void bind_phis(Builder *builder, const Join *source);
// `source` gives the control hints, and may be NULL.
void open_construct(Builder *builder, JumpTarget *target, uint32_t opcode, uint32_t arm_count, const Construct *source);
void enter_branch(Builder *builder, const JumpTarget *target, uint32_t arm);
void leave_branch(Builder *builder, const JumpTarget *target);
bool close_if(Builder *builder, const JumpTarget *target);
// Closes a loop, switch or scope whose arms have all been left, and gives the phis of `source` their values.
bool close_breakable(Builder *builder, const JumpTarget *target, const Join *source);
bool build_jump(Builder *builder, JumpTarget *target);
bool evaluate_jump(Builder *builder, const Jump *jump);
bool evaluate_if(Builder *builder, const Construct *source);
bool evaluate_switch(Builder *builder, const Construct *source);
bool evaluate_scope(Builder *builder, InstructionList code, Join *exit);

// loops.c
bool evaluate_loop(Builder *builder, Construct *source);
void close_back_edge(Builder *builder, const JumpTarget *header);
