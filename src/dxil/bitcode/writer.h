// The writer first lists all that the module refers to, since a number depends on all that comes before it in the file.
// Values are numbered in that order: the globals, the module's constants, and in each function its parameters, its
// other constants and its results.
#pragma once

#include "dxil/bitcode/bitcode.h"
#include "dxil/bitcode/bitstream.h"

typedef struct WrittenFunction {
    DxValue *function;
    DxValues constants;
    DxValues local_nodes;
} WrittenFunction;

typedef struct BitcodeWriter {
    DxModule *dx;
    bool has_code;
    DxTypes types;
    DxValues globals, constants, metadata;
    ARRAY(WrittenFunction) bodies;
    uint32_t attachment_kinds; // a bit for each DxAttachment that is used

    Bitstream stream;
    ARRAY(uint64_t) record; // the record that is being written
    uint32_t next_value;
} BitcodeWriter;

// LLVM's own kinds of metadata have the first numbers.
enum { FIRST_ATTACHMENT_KIND = 14 };

// contents.c

// Fills in the lists, and numbers the types, the metadata and the module's values.
void list_contents(BitcodeWriter *writer);
// Clears the numbers and marks that list_contents has left in the module.
void forget_contents(const BitcodeWriter *writer);
// Whether its elements are written within its own record.
bool is_packed_data(const DxValue *constant);

static inline bool takes_metadata(const DxValue *call, uint32_t index) {
    return call->callee->type->element->members[index]->kind == TYPE_METADATA;
}

// records.c

static inline void add_number(BitcodeWriter *writer, uint64_t number) {
    ARRAY_PUSH(writer->dx->arena, writer->record, number);
}

static inline void add_type(BitcodeWriter *writer, const DxType *type) {
    add_number(writer, type->number - 1);
}

void add_characters(BitcodeWriter *writer, Bytes text);
void end_record(BitcodeWriter *writer, uint32_t code);
// The record's code for a binary instruction or a cast.
uint32_t arithmetic_code(DxOpcode opcode);

// constants.c
void write_constants(BitcodeWriter *writer, DxValues constants, bool is_of_module);
// attributes.c: gives each function's list of attributes, or 0, by its place among the globals.
const uint32_t *write_attributes(BitcodeWriter *writer);
// metadata.c
void write_metadata(BitcodeWriter *writer);
// Writes a function's own metadata nodes, and numbers them.
void write_local_nodes(BitcodeWriter *writer, DxValues nodes);
// code.c
void write_body(BitcodeWriter *writer, const WrittenFunction *body);
