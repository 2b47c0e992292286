#pragma once

#include "hlsl/ast.h"

// Fills in the program from the tokens. False after errors.
bool check_program(Program *program, const Preprocessed *source);
