// The last step for DXIL: expressions are rewritten in place into cheaper ones. It needs to know that nothing else uses
// the values that an expression is made of, which evaluation cannot.
#pragma once

#include "spirv/passes/builder.h"

typedef struct Combiner {
    Builder builder; // its code goes in front of the root
    Passes *passes;
    Module *module;
    const Instruction *root; // of the expression
    bool reassociates;
} Combiner;

// The definition, if the value has one use and is computed in the root's own construct. Otherwise NULL.
const Instruction *single_use_definition(const Combiner *combiner, Id value);

// Each gives a value for the root, or 0 if it finds none that is cheaper.
Id combine_integers(Combiner *combiner);
Id reassociate_floats(Combiner *combiner);
