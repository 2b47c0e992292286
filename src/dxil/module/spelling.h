// The words of LLVM's text that the listing of a module and the disassembly of bitcode share.
#pragma once

#include "base/text.h"

#include <stdint.h>

void spell_quoted(Buffer *text, Bytes content);
void spell_name(Buffer *text, const char *sigil, const char *name);
void spell_real(Buffer *text, uint64_t bits, uint32_t width);

// By LLVM's numbers. NULL for an unknown one.
const char *predicate_name(uint64_t predicate);
const char *atomic_operation_name(uint64_t operation);
const char *attribute_name(uint64_t code);
