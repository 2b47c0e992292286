// Precompiled headers that nobody has to ask for. A checkpoint is a copy of the checker's memory between two
// declarations. A later job with the same options and the same tokens up to there goes on from it.
//
// The copy is put back at the address that it came from, so no pointer in it changes. Its Locations are the numbers of
// tokens, which each job's SourceMap turns into that job's own files and lines.
#pragma once

#include "hlsl/check/parser.h"

// Switches the parser and `source` to the checkpoints' arena and tokens, and restores the furthest checkpoint that
// matches. Returns the first token at which a new checkpoint is worth taking, or NULL.
const Token *resume_from_checkpoint(Parser *parser, Preprocessed *source);
void take_checkpoint(const Parser *parser, const Preprocessed *source);
