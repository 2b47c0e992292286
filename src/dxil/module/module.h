// A DXIL module in memory: the types, values and metadata of LLVM 3.7, and no more.
//
// Types and constants are made once each, so equal ones have one address. Nothing records who uses a value: one that is
// replaced points to its replacement, which dx_operand follows.
#pragma once

#include "base/array.h"
#include "base/map.h"

typedef struct DxModule DxModule;
typedef struct DxType DxType;
typedef struct DxValue DxValue;
typedef struct DxBlock DxBlock;

typedef ARRAY(DxType *) DxTypes;
typedef ARRAY(DxValue *) DxValues;
typedef ARRAY(DxBlock *) DxBlocks;

// Spells out the `values, count` pair that many functions take.
#define LIST(...) (DxValue *[]){__VA_ARGS__}, sizeof((DxValue *[]){__VA_ARGS__}) / sizeof(DxValue *)

typedef enum DxTypeKind {
    TYPE_VOID,
    TYPE_LABEL,
    TYPE_METADATA,
    TYPE_INTEGER,
    TYPE_HALF,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_POINTER,
    TYPE_OBJECT, // a handle or a hit object: a struct around an i8* in the file, which is never taken apart
    TYPE_OPAQUE,
    TYPE_FUNCTION,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT,
} DxTypeKind;

enum { THREAD_MEMORY = 0, GROUP_MEMORY = 3 }; // address spaces

struct DxType {
    DxModule *module;
    DxTypeKind kind;
    uint32_t width;   // of a number, in bits
    uint32_t space;   // of a pointer
    uint32_t count;   // of elements, members or parameters
    DxType *element;  // of a vector or an array; what a pointer points to; a function's result
    DxType **members; // of a struct; a function's parameters
    const char *name; // NULL but for objects and named structs
    bool is_packed, is_variadic;
    uint32_t number;           // while the module is written: its place in the table, plus 1
    DxValue *zero, *undefined; // cached when first made
    DxType *vectors[5];        // cached short vectors of this type, by length
};

// ROW(NAME, spelling, code in a record, the SPIR-V instruction that gives its value for constants)
#define DX_ARITHMETIC(ROW)                                                                                             \
    ROW(ADD, "add", 0, IAdd)                                                                                           \
    ROW(SUB, "sub", 1, ISub)                                                                                           \
    ROW(MUL, "mul", 2, IMul)                                                                                           \
    ROW(UDIV, "udiv", 3, UDiv)                                                                                         \
    ROW(SDIV, "sdiv", 4, SDiv)                                                                                         \
    ROW(UREM, "urem", 5, UMod)                                                                                         \
    ROW(SREM, "srem", 6, SRem)                                                                                         \
    ROW(SHL, "shl", 7, ShiftLeftLogical)                                                                               \
    ROW(LSHR, "lshr", 8, ShiftRightLogical)                                                                            \
    ROW(ASHR, "ashr", 9, ShiftRightArithmetic)                                                                         \
    ROW(AND, "and", 10, BitwiseAnd)                                                                                    \
    ROW(OR, "or", 11, BitwiseOr)                                                                                       \
    ROW(XOR, "xor", 12, BitwiseXor)                                                                                    \
    ROW(FADD, "fadd", 0, FAdd)                                                                                         \
    ROW(FSUB, "fsub", 1, FSub)                                                                                         \
    ROW(FMUL, "fmul", 2, FMul)                                                                                         \
    ROW(FDIV, "fdiv", 4, FDiv)                                                                                         \
    ROW(FREM, "frem", 6, FRem)                                                                                         \
    ROW(TRUNC, "trunc", 0, UConvert)                                                                                   \
    ROW(ZEXT, "zext", 1, UConvert)                                                                                     \
    ROW(SEXT, "sext", 2, SConvert)                                                                                     \
    ROW(FPTOUI, "fptoui", 3, ConvertFToU)                                                                              \
    ROW(FPTOSI, "fptosi", 4, ConvertFToS)                                                                              \
    ROW(UITOFP, "uitofp", 5, ConvertUToF)                                                                              \
    ROW(SITOFP, "sitofp", 6, ConvertSToF)                                                                              \
    ROW(FPTRUNC, "fptrunc", 7, FConvert)                                                                               \
    ROW(FPEXT, "fpext", 8, FConvert)                                                                                   \
    ROW(PTRTOINT, "ptrtoint", 9, Nop)                                                                                  \
    ROW(INTTOPTR, "inttoptr", 10, Nop)                                                                                 \
    ROW(BITCAST, "bitcast", 11, Nop)                                                                                   \
    ROW(ADDRSPACECAST, "addrspacecast", 12, Nop)

// The operands are in the order of LLVM's text. A comment describes `bits` unless it names something else.
typedef enum DxOpcode {
    OP_NUMBER,      // its bits, zero-extended
    OP_WIDE_NUMBER, // of more than 64 bits; the operands are its words, from the lowest
    OP_ZERO,        // of any type but a number
    OP_UNDEFINED,   // an operand that is not used
    OP_UNWRITTEN,   // what the source reads from a variable that it never wrote; none is left in the end
    OP_COMPOSITE,   // a list of parts; unless it is constant, it is no operand and costs no instruction
    OP_VARIABLE,
    OP_FUNCTION,
    OP_PARAMETER,
    OP_REPLACED,

    OP_STRING,     // metadata; `number` is the length of `text`
    OP_NODE,       // an operand may be NULL; one that starts with itself is distinct
    OP_DEBUG_NODE, // `bits` is the record's code
    OP_LITERAL,    // a plain number among a debug node's operands
    OP_LOCAL_NODE, // stands for its operand, which is an instruction or a parameter

#define ROW(name, ...) OP_##name,
    DX_ARITHMETIC(ROW) // for a binary instruction, `bits` is the flags of its record
#undef ROW
    OP_COMPARE, // `bits` is the flags of its record; `detail` is a DxPredicate
    OP_SELECT,
    OP_EXTRACT_VALUE, // the indices are operands
    OP_INSERT_VALUE,
    OP_EXTRACT_ELEMENT,
    OP_INSERT_ELEMENT,
    OP_SHUFFLE,
    OP_ALLOCA, // this and the next five have `access`
    OP_LOAD,
    OP_STORE,
    OP_ATOMIC, // `detail` is LLVM's number for the operation
    OP_COMPARE_EXCHANGE,
    OP_FENCE,
    OP_ADDRESS,    // getelementptr: whether it is inbounds
    OP_CALL,       // it has `callee`; `detail` is a DxOperation or 0
    OP_DEBUG_CALL, // it has `callee`, which takes metadata
    OP_PHI,        // an operand for each of the block's predecessors
    OP_BRANCH,     // with or without a condition
    OP_SWITCH,     // the selector, and a constant for each successor after the default
    OP_RETURN,
    OP_UNREACHABLE,
} DxOpcode;

// LLVM's numbers.
// clang-format off
typedef enum DxPredicate {
    FLOAT_OEQ = 1, FLOAT_OGT, FLOAT_OGE, FLOAT_OLT, FLOAT_OLE, FLOAT_ONE, FLOAT_ORD,
    FLOAT_UNO, FLOAT_UEQ, FLOAT_UGT, FLOAT_UGE, FLOAT_ULT, FLOAT_ULE, FLOAT_UNE,
    INT_EQ = 32, INT_NE, INT_UGT, INT_UGE, INT_ULT, INT_ULE, INT_SGT, INT_SGE, INT_SLT, INT_SLE,
} DxPredicate;
// clang-format on

enum { FAST_MATH = 31 }; // all five flags

typedef enum DxFlag {
    IS_CONSTANT = 1, // globals have this flag too
    HAS_EFFECT = 2,  // it stays though nothing uses its result
    IS_PRECISE = 4,
    IS_CONVERGENT = 8, // its result depends on which threads come here, so only its own block can reuse it
    IS_MARKED = 16,    // scratch, which is clear between steps
    IS_ZEROED = 32,    // of an alloca: what is read before any store is zero, and does not count as unwritten
    IS_HOISTABLE =
        64, // where it is needed again, it moves up and is not repeated; its operands are there from the start
} DxFlag;

enum { SEQUENTIALLY_CONSISTENT = 6 };

typedef struct DxAccess {
    uint8_t alignment; // its logarithm plus 1, or 0
    uint8_t ordering, failure_ordering;
    bool is_volatile, is_single_thread, is_weak;
} DxAccess;

// The validator refuses any other kind of metadata on an instruction. ATTACHED_VARIABLE_LAYOUT is only for debug
// information.
typedef enum DxAttachment {
    ATTACHED_PRECISE,
    ATTACHED_NON_UNIFORM,
    ATTACHED_BRANCH_HINT,
    ATTACHED_LOOP_HINT,
    ATTACHED_VARIABLE_LAYOUT,
    ATTACHMENT_COUNT
} DxAttachment;

extern const char *const dx_attachment_names[ATTACHMENT_COUNT];

// ROW(NAME, spelling, code in a record)
#define DX_ATTRIBUTES(ROW)                                                                                             \
    ROW(ALWAYS_INLINE, "alwaysinline", 2)                                                                              \
    ROW(NO_ALIAS, "noalias", 9)                                                                                        \
    ROW(NO_CAPTURE, "nocapture", 11)                                                                                   \
    ROW(NO_DUPLICATE, "noduplicate", 12)                                                                               \
    ROW(NO_INLINE, "noinline", 14)                                                                                     \
    ROW(NO_RETURN, "noreturn", 17)                                                                                     \
    ROW(NO_UNWIND, "nounwind", 18)                                                                                     \
    ROW(READ_NONE, "readnone", 20)                                                                                     \
    ROW(READ_ONLY, "readonly", 21)                                                                                     \
    ROW(SIGN_EXTEND, "signext", 24)                                                                                    \
    ROW(STRUCT_RETURN, "sret", 29)                                                                                     \
    ROW(ZERO_EXTEND, "zeroext", 34)

typedef enum DxAttributeKind {
    ATTRIBUTE_TEXT,
#define ROW(name, spelling, code) ATTRIBUTE_##name = (code),
    DX_ATTRIBUTES(ROW)
#undef ROW
} DxAttributeKind;

#define WHOLE_FUNCTION UINT32_MAX

typedef struct DxAttribute {
    uint32_t position; // 0 for the result, a parameter's from 1, or WHOLE_FUNCTION
    DxAttributeKind kind;
    const char *key, *text; // of ATTRIBUTE_TEXT
} DxAttribute;

enum { LINKAGE_EXTERNAL = 0, LINKAGE_INTERNAL = 3 };
// The fields of a DILocation. The last is the location of the call that was inlined.
enum { LOCATION_IS_DISTINCT, LOCATION_LINE, LOCATION_COLUMN, LOCATION_SCOPE, LOCATION_CALL };

// What only a variable or a function has.
typedef struct DxGlobal {
    const char *name;
    uint8_t linkage, alignment; // as in their records
    bool is_read_only, has_unnamed_address;
    DxValue *initializer; // NULL for one that is only declared
    const DxValue *user;  // see dx_find_used_globals
    ARRAY(DxAttribute) attributes;
    DxValues parameters;               // once dx_parameter is called
    DxBlock *first_block, *last_block; // each after those that dominate it
    DxValue **locations;               // for each DxValue.line, a DILocation or NULL; NULL without debug information
} DxGlobal;

struct DxValue {
    uint8_t opcode; // a DxOpcode
    uint8_t flags;  // DxFlags
    uint16_t detail;
    uint32_t count; // of operands
    union {
        uint32_t line;        // of an instruction: where it comes from, in terms that its maker chooses
        uint32_t node_number; // of anything else, while it is written: its place among the metadata, plus 1
    };
    uint32_t number; // scratch
    DxType *type;
    DxValue **operands;
    union {
        uint64_t bits;
        DxAccess access;
        DxGlobal *global;
        DxValue *callee, *replacement;
        const char *text;
    };
    DxValue *next, *previous;
    DxBlock *block;        // NULL for all but instructions
    DxValue **attachments; // NULL, or one for each DxAttachment
};

struct DxBlock {
    DxBlock *next;
    DxValue *first, *last;
    DxBlocks predecessors, successors; // one for each edge
    DxBlock *dominator;                // the nearest, as it was when the block was begun
    uint32_t depth;                    // the number of its dominators, at that same time
    uint32_t number;                   // scratch
    uint32_t label, loop;              // free for the code that made the block
    bool is_latch;                     // it holds a loop's one branch back
};

typedef struct DxNamedList {
    const char *name;
    DxValues nodes;
} DxNamedList;

// Where instructions go: in front of `before`, or if that is NULL, at the end of the block.
typedef struct DxPosition {
    DxBlock *block;
    DxValue *before;
} DxPosition;

typedef struct DxKnownValue {
    uint32_t hash;
    DxValue *value;
} DxKnownValue;

enum { SMALL_NUMBER_COUNT = 256, MOST_LANES = 16 };

struct DxModule {
    Arena *arena;
    const char *triple, *data_layout;
    bool has_min_precision; // a 16-bit number takes 32 bits in memory
    DxValues variables, functions;
    ARRAY(DxNamedList) lists;
    DxType *void_type, *label_type, *metadata_type, *i1, *i8, *i16, *i32, *i64, *f16, *f32, *f64;

    bool has_unwritten_values;

    Map types, named_types, globals, strings;
    DxKnownValue *known; // a hash table of the constants, the nodes and the instructions that can be reused
    uint32_t known_count, known_capacity;
    DxValue *small_numbers[SMALL_NUMBER_COUNT];

    // For building code:
    DxValue *function;
    DxPosition position;
    uint32_t line;
    DxBlocks dominators; // of the last block to be begun, by depth
};

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised.
#define DX_EACH_BLOCK(block, function)                                                                                 \
    for (DxBlock *block = (function)->global->first_block; block; block = block->next)
// The body may remove or replace the instruction.
#define DX_EACH_IN_BLOCK(instruction, block)                                                                           \
    for (DxValue *instruction = (block)->first, *instruction##_next;                                                   \
         instruction && (instruction##_next = instruction->next, true); instruction = instruction##_next)
#define DX_EACH_INSTRUCTION(instruction, function)                                                                     \
    DX_EACH_BLOCK(instruction##_block, function)                                                                       \
        DX_EACH_IN_BLOCK(instruction, instruction##_block)
// NOLINTEND(bugprone-macro-parentheses)

DxModule *dx_create_module(Arena *arena, bool has_min_precision);

// types.c

DxType *dx_integer_type(DxModule *dx, uint32_t width);
DxType *dx_pointer_type(DxType *pointee, uint32_t space);
DxType *dx_vector_type(DxType *lane, uint32_t count);
DxType *dx_array_type(DxType *element, uint32_t count);
DxType *dx_function_type(DxType *result, DxType *const *parameters, uint32_t count, bool is_variadic);
DxType *dx_unnamed_struct(DxModule *dx, DxType *const *members, uint32_t count, bool is_packed);
// A struct, an object or an opaque type. It gets another name if this one is taken.
DxType *dx_new_named_type(DxModule *dx, DxTypeKind kind, const char *name, DxType *const *members, uint32_t count);
// These two return the existing type, or make it.
DxType *dx_struct_type(DxModule *dx, const char *name, DxType *const *members, uint32_t count);
DxType *dx_object_type(DxModule *dx, const char *name);

// Returns the entry for this name in a map of types or globals. If the name is taken, a number is appended to it.
MapEntry *dx_claim_name(Map *names, const char *name);

typedef struct DxExtent {
    uint32_t size, alignment; // in bytes; a size stops at UINT32_MAX
} DxExtent;

DxExtent dx_extent(const DxType *type);

static inline bool dx_is_float(const DxType *type) {
    return type->kind >= TYPE_HALF && type->kind <= TYPE_DOUBLE;
}

static inline bool dx_is_composite(const DxType *type) {
    return type->kind >= TYPE_VECTOR;
}

static inline uint32_t dx_part_count(const DxType *type) {
    return dx_is_composite(type) ? type->count : 0;
}

static inline DxType *dx_part_type(const DxType *type, uint32_t index) {
    return type->kind == TYPE_STRUCT ? type->members[index] : type->element;
}

static inline DxType *dx_scalar_type(DxType *type) {
    return type->kind == TYPE_VECTOR ? type->element : type;
}

// values.c. A number of a vector type is that number in every lane.

// A copy that is in no block and in no table.
DxValue *dx_new_value(DxModule *dx, const DxValue *form);
// The entry for values of this form, whose `value` is NULL if there is none yet.
DxKnownValue *dx_known_value(DxModule *dx, const DxValue *form);
// The one constant or node of this form.
DxValue *dx_intern(DxModule *dx, const DxValue *form);

DxValue *dx_number(DxModule *dx, uint32_t number); // an i32
DxValue *dx_integer(DxType *type, uint64_t bits);  // of any type of numbers
DxValue *dx_real(DxType *type, double number);
DxValue *dx_zero(DxType *type);
DxValue *dx_undefined(DxType *type);
DxValue *dx_unwritten(DxType *type);
DxValue *dx_compose(DxType *type, DxValue *const *parts);
DxValue *dx_splat(DxValue *scalar, uint32_t count);
double dx_real_of(const DxValue *number);
int64_t dx_signed_of(const DxValue *number);

static inline DxValue *dx_all_ones(DxType *type) {
    return dx_integer(type, UINT64_MAX);
}

static inline bool dx_is_constant(const DxValue *value) {
    return value->flags & IS_CONSTANT;
}

static inline bool dx_is_number(const DxValue *value) {
    return value->opcode == OP_NUMBER;
}

static inline bool dx_is_zero(const DxValue *value) {
    return value->opcode == OP_ZERO || (dx_is_number(value) && !value->bits);
}

static inline bool dx_is_undefined(const DxValue *value) {
    return value->opcode == OP_UNDEFINED;
}

static inline bool dx_is_binary(DxOpcode opcode) {
    return opcode >= OP_ADD && opcode <= OP_FREM;
}

static inline bool dx_is_cast(DxOpcode opcode) {
    return opcode >= OP_TRUNC && opcode <= OP_ADDRSPACECAST;
}

static inline DxValue *dx_resolved(DxValue *value) {
    while (value->opcode == OP_REPLACED)
        value = value->replacement;
    return value;
}

// Of an instruction.
static inline DxValue *dx_operand(const DxValue *instruction, uint32_t index) {
    return instruction->operands[index] = dx_resolved(instruction->operands[index]);
}

// These two append a number to the name if it is taken.
DxValue *dx_add_variable(DxType *type, const char *name, uint32_t space);
DxValue *dx_add_function(DxType *type, const char *name);
DxValue *dx_parameter(DxValue *function, uint32_t index);
// NULL if there is none.
DxValue *dx_find_global(const DxModule *dx, const char *name);
// Attributes must be added in the order of their positions.
void dx_add_attribute(DxValue *function, uint32_t position, DxAttributeKind kind);
void dx_add_text_attribute(DxValue *function, uint32_t position, const char *key, const char *text);
// Makes the function the `user` of just those globals that its code refers to.
void dx_find_used_globals(const DxValue *function);
// Removes from the list the globals that have no `user` and no code.
void dx_drop_unused(DxValues *globals);
// The variable, parameter or call that an address is computed from.
DxValue *dx_base_of(DxValue *pointer);

DxValue *dx_string(DxModule *dx, Bytes text);
DxValue *dx_text(DxModule *dx, const char *text);
DxValue *dx_node(DxModule *dx, DxValue *const *items, size_t count);
// A node whose first operand is itself, so that it is never merged with an equal one.
DxValue *dx_distinct_node(DxModule *dx, DxValue *const *items, size_t count);
DxValue *dx_debug_node(DxModule *dx, uint32_t code, DxValue *const *fields, size_t count);
// A debug node that is not shared, so its fields may be changed.
DxValue *dx_new_debug_node(DxModule *dx, uint32_t code, DxValue *const *fields, size_t count);
// Wraps a value so that it can be the argument of a debug call.
DxValue *dx_as_metadata(DxModule *dx, DxValue *value);
DxValue *dx_literal(DxModule *dx, uint64_t number);
void dx_add_to_list(DxModule *dx, const char *name, DxValue *node);
void dx_attach(DxValue *instruction, DxAttachment kind, DxValue *node);

// blocks.c

DxBlock *dx_new_block(DxModule *dx);
// Appends it to `dx->function`, and builds there. Every edge to it must be there but those of a loop's back edges.
void dx_begin_block(DxModule *dx, DxBlock *block);
void dx_insert_block_after(DxValue *function, DxBlock *earlier, DxBlock *block);
void dx_add_edge(DxModule *dx, DxBlock *from, DxBlock *to);
// The index, among the predecessors of `to`, of an edge that comes from `from`.
uint32_t dx_edge_from(const DxBlock *from, const DxBlock *to);
// Takes an edge out of its successor's predecessors and phis. The caller changes `from`'s own list and branch.
void dx_forget_edge(const DxBlock *from, DxBlock *to);
// Numbers the function's blocks, and returns their count.
uint32_t dx_number_blocks(const DxValue *function);
DxBlock *dx_common_dominator(DxBlock *a, DxBlock *b);
// Numbers the blocks, and brings their dominators and depths up to date.
void dx_find_dominators(const DxValue *function);

void dx_insert(DxPosition position, DxValue *instruction);
void dx_remove(DxValue *instruction);
void dx_replace(DxValue *instruction, DxValue *replacement);

// listing.c

// In today's syntax, target("dx.Pointer", T) is a T*. An integer after T is its address space.
#define TYPED_POINTER "dx.Pointer"
// Today's LLVM refuses BYTES_IN_WORDS, a part of the data layout for minimum precision, so the text has a substitute.
#define BYTES_IN_WORDS "-i8:32-i16:32-"
#define BYTES_IN_WORDS_FOR_LLVM "-i8:8-i16:32-"

const char *dx_respell_layout(Arena *arena, const char *layout, const char *from, const char *to);
// The module as LLVM's text. It must have been translated, and not read from LLVM's IR.
Bytes dx_listing(DxModule *dx);
const char *dx_type_text(DxType *type);
