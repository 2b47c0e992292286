// A module from and to SPIR-V's binary form.
#pragma once

#include "base/diagnostics.h"
#include "ir/module.h"

// Ids keep their numbers. Returns NULL, with a diagnostic about `path`, if the words cannot be a module. It does not
// validate: code that follows the module's ids needs a valid one.
Module *module_read(Arena *arena, Bytes binary, const char *path, Diagnostics *diagnostics);

typedef struct WriteOptions {
    bool names; // OpName and OpMemberName
    bool lines; // OpLine, and OpSource with the text of the files that have one
} WriteOptions;

// Ids are numbered anew in order of first use, so equal modules give equal bytes. The bytes are in the module's arena.
Bytes module_write(const Module *module, WriteOptions options);
