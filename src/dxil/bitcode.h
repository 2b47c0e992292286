// The state of the writer of LLVM 3.7's bitcode. It numbers all that the module uses, then writes it.
#pragma once

#include "base/map.h"
#include "dxil/bitstream.h"
#include "dxil/shader.h"

// Things in the order of their numbers.
typedef struct Numbering {
    Map numbers;
    ARRAY(void *) items;
} Numbering;

typedef struct BitcodeWriter {
    Ir *ir;
    Bitstream stream;
    Numbering types, metadata;
    Numbering values; // functions, then constants, then the results of the current function
    Numbering blocks; // of the current function
} BitcodeWriter;

uint32_t number_of(const Numbering *numbering, const void *item);
// Does nothing if it has one.
void give_number(Numbering *numbering, void *item);

// instructions.c
bool can_write(LLVMValueRef instruction);
void write_function(BitcodeWriter *writer, LLVMValueRef function);
