// The disassembler prints straight from the records. It keeps them all first, since names come after their uses.
#pragma once

#include "container/type_table.h"

typedef struct PrintedValue {
    uint32_t type;
    const char *text;            // NULL for a constant that has not been spelled yet
    const BitcodeRecord *record; // of a constant or a global
} PrintedValue;

typedef struct PrintedNode {
    const BitcodeRecord *record;
    uint32_t number; // plus 1, once something refers to it
} PrintedNode;

typedef ARRAY(BitcodeRecord) BitcodeRecords;

typedef struct RecordPrinter {
    Arena *arena;
    Buffer text;
    BitcodeRecords records, attribute_lists, attribute_groups, attachment_kinds, named_lists;
    ARRAY(BitcodeRecords) bodies;
    TypeTable types;
    ARRAY(PrintedValue) values;
    ARRAY(PrintedNode) nodes;
    Words numbered_nodes;
    uint32_t depth; // of types and constants within each other
    bool failed;
} RecordPrinter;

// values.c. Texts are in the arena.

// Marks the printer as failed if the name is NULL.
const char *known_name(RecordPrinter *printer, const char *name);
const char *type_text(RecordPrinter *printer, uint64_t type);
const char *type_list(RecordPrinter *printer, Words types, uint32_t first);
// Kiln's writer leaves out types that nothing names, so a result may have one that is not in the table.
uint32_t pointer_to(RecordPrinter *printer, uint32_t pointee, uint32_t space);
uint32_t find_bitcode_type(RecordPrinter *printer, uint32_t code, uint32_t number, Words parts);
// Takes each record of a block of constants. `type` is kept between the calls.
void add_constant_record(RecordPrinter *printer, const BitcodeRecord *record, uint32_t *type);
const char *value_text(RecordPrinter *printer, uint64_t value);
const char *typed_value_text(RecordPrinter *printer, uint64_t value);
// The name of a cast, or else of a binary operation on this type.
const char *operation_name(RecordPrinter *printer, uint64_t code, bool is_cast, uint32_t type);
// Numbers the node and what it leads to.
const char *node_text(RecordPrinter *printer, uint64_t node);

// module.c

// Those of one position in a list of attributes, each after a space.
const char *attributes_text(RecordPrinter *printer, uint64_t list, uint32_t position);
const char *attachment_name(RecordPrinter *printer, uint64_t kind);

// code.c

// Takes the records within a function's block. Returns the names of its parameters, and sets `code`.
Strings print_body(RecordPrinter *printer, BitcodeType signature, BitcodeRecords body, const char **code);
