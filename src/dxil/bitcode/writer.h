// The writer walks the module once, and turns all of it into records whose operands point at items. Only then are
// the items numbered and the records written, since a number depends on all that comes before it in the file.
#pragma once

#include "base/map.h"
#include "base/pointer_map.h"
#include "dxil/bitcode/bitcode.h"
#include "dxil/bitcode/bitstream.h"

typedef struct Item Item;

typedef enum OperandKind {
    OPERAND_NUMBER,
    OPERAND_ABSOLUTE, // the item's number
    OPERAND_OPTIONAL, // one more than that, or 0 for no item
    OPERAND_RELATIVE, // its distance back from the next result
    OPERAND_TYPED,    // that distance, and the item's type too if it is defined later
    OPERAND_SIGNED,   // that distance, with a sign
} OperandKind;

typedef struct Operand {
    OperandKind kind;
    union {
        uint64_t number;
        Item *item;
    };
} Operand;

typedef struct Record {
    uint32_t code, count;
    Operand *operands;
} Record;

// What has a number in the file: a value, a basic block or a piece of metadata.
struct Item {
    uint32_t number;     // UNNUMBERED until it has one
    uint32_t type;       // of a value
    uint32_t signature;  // of a function
    uint32_t depth;      // of a constant, one more than that of the deepest one within; otherwise 0
    bool is_constant;    // globals too
    LLVMTypeRef pointee; // of an opaque pointer
    Record record;       // that defines it
};

#define UNNUMBERED UINT32_MAX

typedef ARRAY(Item *) Items;
typedef ARRAY(Record) Records;

typedef struct Step {
    Record record;
    Item *result;             // may be NULL
    LLVMMetadataRef location; // likewise
} Step;

typedef struct StepLine {
    uint32_t line, column, scope; // all 0 if unknown
} StepLine;

typedef struct Body {
    LLVMValueRef function;
    Items parameters;
    ARRAY(Step) steps;
    StepLine *lines; // beside the steps, or NULL
    Records attachments;
    uint32_t block_count;
} Body;

typedef struct Symbol {
    const char *name;
    Item *item;
} Symbol;

enum { ATTACHMENT_KIND_COUNT = 4 };

typedef struct Writer {
    Ir *ir;
    Arena *arena;
    ARRAY(Operand) operands; // of the records under way, the innermost last

    Records types; // with a record for each name among them
    uint32_t type_count;
    PointerMap type_numbers; // from LLVM's types; each number plus one, as in the other tables of numbers
    Map type_records;

    PointerMap values;   // to items
    PointerMap pointees; // to types
    Map constant_casts;  // to items
    ARRAY(Symbol) globals;
    ARRAY(Body) bodies;
    LLVMMetadataRef location; // of the current instruction

    Records attribute_groups, attribute_lists;
    Map group_numbers, list_numbers;

    PointerMap metadata_items;
    Items metadata;
    Records named_metadata, attachment_kinds;
    Map file_nodes;
    unsigned llvm_attachment_kinds[ATTACHMENT_KIND_COUNT];
    uint32_t used_attachment_kinds; // a bit each
} Writer;

// records.c
// A record is the operands that were added since begin_record. Others may be made in between.
static inline uint32_t begin_record(const Writer *writer) {
    return writer->operands.count;
}

static inline void add_number(Writer *writer, uint64_t number) {
    ARRAY_PUSH(writer->arena, writer->operands, (Operand){OPERAND_NUMBER, .number = number});
}

static inline void add_item(Writer *writer, OperandKind kind, Item *item) {
    ARRAY_PUSH(writer->arena, writer->operands, (Operand){kind, .item = item});
}

void add_characters(Writer *writer, Bytes text);
Record end_record(Writer *writer, uint32_t start, uint32_t code);
Record text_record(Writer *writer, uint32_t code, Bytes text);
// For a record of plain numbers: the entry that equal records share.
MapEntry *record_entry(Map *map, Record record);
Item *new_item(Writer *writer);
// The logarithm plus one, or 0 for none.
uint32_t alignment_of(LLVMValueRef value);

// types.c
uint32_t type_number(Writer *writer, LLVMTypeRef type);
uint32_t pointer_type_number(Writer *writer, uint32_t pointee, uint32_t address_space);
uint32_t signature_number(Writer *writer, LLVMValueRef function);

static inline bool is_pointer(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

// values.c
Item *item_of(Writer *writer, LLVMValueRef value);
// Makes the item a constant, of the operands since `start`.
void define_constant(Writer *writer, Item *item, uint32_t start, uint32_t code);
// Gives records to the variables, and to the functions that are defined or used.
void translate_globals(Writer *writer);

// pointers.c
LLVMTypeRef recovered_pointee(Writer *writer, LLVMValueRef pointer);
// The struct that a dx.op function is named after, if it returns a pointer to that. Otherwise NULL.
LLVMTypeRef returned_pointee(const Writer *writer, LLVMValueRef function);
// A pointer is converted to point at `pointee`, or at bytes if that is NULL. Any other value stays as it is.
Item *item_pointing_at(Writer *writer, LLVMValueRef value, LLVMTypeRef pointee);
// Adds the operands of a GEP instruction or constant, and returns its record's code.
uint32_t add_gep(Writer *writer, LLVMValueRef gep);

// instructions.c
typedef struct Encoding {
    uint8_t code, variant; // the code is 0 for what LLVM 3.7 lacks
} Encoding;

Encoding encoding_of(LLVMOpcode opcode);
void add_step(Writer *writer, Record record, Item *result);
void translate_body(Writer *writer, LLVMValueRef function);

// attributes.c: 0 if the function has none.
uint32_t attribute_list_number(Writer *writer, LLVMValueRef function);

// metadata.c
void start_metadata(Writer *writer);
// For the step that was added last.
void translate_attachments(Writer *writer, LLVMValueRef instruction);
// NULL for LLVM 22's debug information, whose nodes 3.7 cannot read.
Item *metadata_item(Writer *writer, LLVMValueRef metadata);
Item *append_metadata(Writer *writer, Item *item, Record record);
void add_named_list(Writer *writer, const char *name, Item *const *nodes, uint32_t count);
// Either the lists that hold the source, or the others.
void translate_named_metadata(Writer *writer, bool of_source);

// lines.c
void translate_lines(Writer *writer);

// output.c: may be called again after more is added.
Bytes write_records(Writer *writer);
