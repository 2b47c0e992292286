// The last step: expressions are rewritten in place into cheaper ones. This needs to know that nothing else
// uses an expression's intermediate values, which is not known during evaluation.
#pragma once

#include "ir/passes/builder.h"

typedef struct Combiner {
    Builder builder; // its code goes in front of the root
    Passes *passes;
    Module *module;
    const Instruction *root; // of the expression
    bool reassociates;
} Combiner;

// The definition, if the value has one use and is computed in the root's own construct. Otherwise NULL.
const Instruction *single_use_definition(const Combiner *combiner, Id value);

static inline const Instruction *single_use_of(const Combiner *combiner, Id value, SpvOp opcode) {
    const Instruction *definition = single_use_definition(combiner, value);
    return definition && definition->opcode == opcode && !definition->flags ? definition : NULL;
}

// Each gives a value for the root, or 0 if it finds none that is cheaper.
Id combine_integers(Combiner *combiner);
Id gather_bit_fields(Combiner *combiner);
Id reassociate_floats(Combiner *combiner);
