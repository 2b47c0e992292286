// The types of DXIL's bitcode, as its records have them.
#pragma once

#include "container/bitstream_reader.h"

typedef struct BitcodeType {
    uint32_t code;    // a TYPE_CODE_
    const char *name; // of a named struct; else NULL
    uint32_t number;  // a number's width, the length of an array or a vector, or a pointer's address space
    Words parts;      // the element, the pointee or the members; of a function, the result and then the parameters
} BitcodeType;

typedef struct TypeTable {
    ARRAY(BitcodeType) types;
    const char *next_name;
} TypeTable;

// Takes a record of BLOCK_TYPES. Only a pointer keeps a part that comes after it, so others have no circles.
void add_type_record(Arena *arena, TypeTable *table, BitcodeRecord record);

// What is not there has the code 0.
BitcodeType type_at(const TypeTable *table, uint64_t index);
// An index, or UINT32_MAX. Every index gives the element of an array or a vector.
uint32_t type_part(BitcodeType type, uint64_t index);

static inline bool is_struct_code(uint32_t code) {
    return code == TYPE_CODE_STRUCT || code == TYPE_CODE_NAMED_STRUCT;
}
