// Reads statements.
#pragma once

#include "hlsl/check/parser.h"

// statements.c

Statement *statement_create(Parser *parser, StatementKind kind, Location location);
// Reads a block's statements into the parser's current scope, without opening a new one.
Statement *parse_block(Parser *parser);
// Checks the body, and any `else`, of a statement whose head has failed.
void check_lost_bodies(Parser *parser);

// flow.c

// Whether control may reach the end of the statements.
bool may_fall_off(const Statement *first);
// The case that names a constant selector's value, or NULL.
const Statement *chosen_case(const Statement *statement);
bool switches_over_enumeration(const Statement *statement);
