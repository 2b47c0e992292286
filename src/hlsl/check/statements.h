// Reads statements.
#pragma once

#include "hlsl/check/parser.h"

// statements.c

Statement *statement_create(Parser *parser, StatementKind kind, Location location);
// In the parser's current scope.
Statement *parse_block(Parser *parser);

// flow.c

// Whether control may reach the end of the statements.
bool may_fall_off(const Statement *first);
