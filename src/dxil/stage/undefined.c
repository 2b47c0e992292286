// Which scalars of a stored value are undefined. The lifter gives them zeros, but the signature must say that they are
// never written.
#include "dxil/stage/state.h"

enum { MOST_DEPTH = 8, MOST_LINKS = 64 };

// The way from a value down to one of its scalars.
typedef struct Trace {
    const Instruction *value;
    uint32_t path[MOST_DEPTH], *next, *end;
} Trace;

static uint32_t width_of(Stage *stage, Id value) {
    return MAX(part_count(stage, module_type_of(stage->shader->module, value)), 1u);
}

// The operands of a vector's construction or shuffle lie end to end.
static Id operand_with_lane(Stage *stage, Trace *trace) {
    const uint32_t *operand = trace->value->operands;
    for (; *trace->next >= width_of(stage, *operand); operand++)
        *trace->next -= width_of(stage, *operand);
    trace->next += width_of(stage, *operand) == 1;
    return *operand;
}

// The value that the scalar comes from; 0 if it is made here.
static Id step_back(Stage *stage, Trace *trace) {
    const Instruction *value = trace->value;
    const uint32_t *operands = value->operands;
    switch (trace->next == trace->end ? SpvOpNop : value->opcode) {
    case SpvOpConstantComposite:
    case SpvOpCompositeConstruct:
        if (definition_of(&stage->shader->lifter, value->type)->opcode == SpvOpTypeVector)
            return operand_with_lane(stage, trace);
        return operands[*trace->next++];
    case SpvOpVectorShuffle:
        *trace->next = operands[2 + *trace->next];
        return *trace->next == UINT32_MAX ? 0 : operand_with_lane(stage, trace);
    case SpvOpCompositeInsert:
        if (memcmp(operands + 2, trace->next, (value->operand_count - 2u) * sizeof *operands) != 0)
            return operands[1];
        trace->next += value->operand_count - 2;
        return operands[0];
    default: return 0;
    }
}

bool stores_undefined(Stage *stage, Pointer scalar) {
    const Lifter *lifter = &stage->shader->lifter;
    const Instruction *store = lifter->current;
    if (store->opcode != SpvOpStore || scalar.depth > MOST_DEPTH)
        return false;
    Trace trace = {.value = definition_of(lifter, store->operands[1])};
    trace.next = trace.end = trace.path;
    for (uint32_t i = pointer_of(stage->shader, store->operands[0]).depth; i < scalar.depth; i++)
        *trace.end++ = (uint32_t)LLVMConstIntGetZExtValue(scalar.steps[i].index);
    Id source;
    for (uint32_t links = 0; links < MOST_LINKS && (source = step_back(stage, &trace)); links++)
        trace.value = definition_of(lifter, source);
    return trace.value->opcode == SpvOpUndef || (trace.next < trace.end && *trace.next == UINT32_MAX);
}
