// Checks a function's tree: its structure, that each definition dominates its uses, and the types of its instructions.
// The sanitized build does so before the first round and after each, so that a fault shows where it is made.
#include "ir/passes/verify.h"

// Straight code. Its parent is its immediate dominator.
typedef struct Region {
    const struct Region *parent;
    uint32_t depth;
} Region;

// What has been seen of the edges to a join.
typedef struct Arrivals {
    const Region *dominator;
    uint32_t count;
    bool is_open; // a jump may go there
} Arrivals;

typedef struct Verifier {
    Passes *passes;
    const Module *module;
    const Function *function;
    Map definitions;      // from an id to its Region
    Map joins;            // from a Join to its Arrivals
    const Region *region; // NULL where nothing can reach
    const char *problem;
    const Instruction *current, *culprit;
} Verifier;

static void require(Verifier *verifier, bool holds, const char *problem) {
    if (!holds && !verifier->problem) {
        verifier->problem = problem;
        verifier->culprit = verifier->current;
    }
}

static void begin_region(Verifier *verifier, const Region *parent) {
    Region *region = NEW(verifier->passes->arena, Region);
    *region = (Region){parent, parent ? parent->depth + 1 : 0};
    verifier->region = region;
}

static const Region *common_dominator(const Region *a, const Region *b) {
    while (a != b) {
        if (a->depth > b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a;
}

static void define(Verifier *verifier, const Instruction *instruction) {
    if (!instruction->result)
        return;
    MapEntry *entry = map_entry(&verifier->definitions, BYTES_OF(instruction->result));
    require(verifier, !entry->value && module_definition(verifier->module, instruction->result) == instruction,
            "an id is defined twice");
    entry->value = (void *)verifier->region;
}

static bool is_global(const Module *module, const Instruction *definition) {
    switch (definition->opcode) {
    case SpvOpVariable: return definition->operands[0] != SpvStorageClassFunction;
    case SpvOpExtInst: return opcode_of(module, definition->type) == SpvOpTypeVoid; // debug information
    case SpvOpUndef:
    case SpvOpFunction: return true;
    default:
        return !definition->type ||
               (definition->opcode >= SpvOpConstantTrue && definition->opcode <= SpvOpSpecConstantOp);
    }
}

static void check_use(Verifier *verifier, Id id) {
    const Instruction *definition =
        id && id < verifier->module->ids.count ? module_definition(verifier->module, id) : NULL;
    const Region *region = map_get(&verifier->definitions, BYTES_OF(id));
    if (region)
        require(verifier, common_dominator(region, verifier->region) == region, "a definition does not dominate a use");
    else
        require(verifier, definition && is_global(verifier->module, definition), "an operand is not defined before it");
}

static Arrivals *arrivals_at(Verifier *verifier, const Join *join) {
    MapEntry *entry = map_entry(&verifier->joins, (Bytes){(const char *)&join, sizeof(const Join *)});
    if (!entry->value)
        entry->value = NEW(verifier->passes->arena, Arrivals);
    return entry->value;
}

static void take_edge(Verifier *verifier, const Join *join, uint32_t edge) {
    Arrivals *arrivals = arrivals_at(verifier, join);
    arrivals->dominator =
        arrivals->count++ ? common_dominator(arrivals->dominator, verifier->region) : verifier->region;
    for (const Instruction *phi = join->phis.first; phi && !verifier->problem; phi = phi->next) {
        verifier->current = phi;
        require(verifier, phi->operand_count == join->edge_count && edge < join->edge_count,
                "a phi does not have a value for each edge");
        if (!verifier->problem)
            check_use(verifier, phi->operands[edge]);
        require(verifier, verifier->problem || module_type_of(verifier->module, phi->operands[edge]) == phi->type,
                "a phi's value has another type");
    }
}

static void enter_join(Verifier *verifier, const Join *join) {
    const Arrivals *arrivals = arrivals_at(verifier, join);
    verifier->region = NULL;
    if (!arrivals->count)
        return;
    begin_region(verifier, arrivals->dominator);
    for (const Instruction *phi = join->phis.first; phi; phi = phi->next)
        define(verifier, phi);
}

static void close_join(Verifier *verifier, const Join *join) {
    Arrivals *arrivals = arrivals_at(verifier, join);
    arrivals->is_open = false;
    require(verifier, arrivals->count == join->edge_count, "a join counts other edges than lead to it");
}

static void check_code(Verifier *verifier, InstructionList code);

static void check_loop(Verifier *verifier, const Construct *loop) {
    const Arm *body = &loop->arms[LOOP_BODY], *tail = &loop->arms[LOOP_TAIL];
    arrivals_at(verifier, body->entry)->is_open = arrivals_at(verifier, tail->entry)->is_open = true;
    take_edge(verifier, body->entry, 0);
    enter_join(verifier, body->entry);
    check_code(verifier, body->code);
    close_join(verifier, tail->entry);
    enter_join(verifier, tail->entry);
    check_code(verifier, tail->code);
    close_join(verifier, body->entry);
}

// A case may fall into the next one only.
static void check_arms(Verifier *verifier, const Construct *construct) {
    const Region *header = verifier->region;
    for (uint32_t i = 0; i < construct->arm_count; i++) {
        const Arm *arm = &construct->arms[i];
        begin_region(verifier, header);
        if (construct->instruction.opcode == OP_SWITCH) {
            take_edge(verifier, arm->entry, 0);
            close_join(verifier, arm->entry);
            enter_join(verifier, arm->entry);
            if (i + 1 < construct->arm_count)
                arrivals_at(verifier, arm[1].entry)->is_open = true;
        }
        check_code(verifier, arm->code);
    }
}

static void check_construct(Verifier *verifier, const Construct *construct) {
    uint32_t opcode = construct->instruction.opcode;
    const Region *header = verifier->region;
    if (opcode == OP_IF || opcode == OP_SWITCH)
        check_use(verifier, construct->condition);
    if ((opcode == OP_IF || opcode == OP_SWITCH) && !verifier->problem)
        require(verifier,
                type_definition_of(verifier->module, construct->condition)->opcode ==
                    (opcode == OP_IF ? SpvOpTypeBool : SpvOpTypeInt),
                "a condition has the wrong type");
    arrivals_at(verifier, construct->exit)->is_open = true;
    (opcode == OP_LOOP ? check_loop : check_arms)(verifier, construct);
    verifier->current = &construct->instruction;
    close_join(verifier, construct->exit);
    enter_join(verifier, construct->exit);
    // Nesting the early exits can leave a jump behind a construct that never ends.
    if (!verifier->region && as_jump(construct->instruction.next))
        verifier->region = header;
}

static void check_instruction(Verifier *verifier, const Instruction *instruction) {
    FOR_EACH_ID_OPERAND(i, verifier->module, instruction)
        check_use(verifier, instruction->operands[i]);
    require(verifier,
            verifier->problem || verifier->passes->options.has_inline_instructions ||
                has_right_types(verifier->module, verifier->function, instruction),
            "the types of an instruction do not fit");
    define(verifier, instruction);
    // Inline SPIR-V may end the invocation with any opcode, but only what has side effects can.
    if (!instruction->next) {
        require(verifier, !instruction->result, "code does not end in a jump");
        verifier->region = NULL;
    }
}

static void check_code(Verifier *verifier, InstructionList code) {
    for (const Instruction *node = code.first; node && !verifier->problem; node = node->next) {
        verifier->current = node;
        const Jump *jump = as_jump(node);
        require(verifier, verifier->region, "there is code that nothing reaches");
        if (verifier->problem)
            return;
        if (jump) {
            require(verifier, arrivals_at(verifier, jump->join)->is_open, "a jump leaves the structure");
            take_edge(verifier, jump->join, jump->edge);
            verifier->region = NULL;
        } else if (is_construct(node)) {
            check_construct(verifier, as_construct(node));
        } else {
            check_instruction(verifier, node);
        }
    }
    require(verifier, !verifier->region, "code does not end in a jump");
}

void verify_function(Passes *passes, const Function *function, const Body *body, const char *step) {
    Verifier verifier = {.passes = passes,
                         .module = passes->module,
                         .function = function,
                         .definitions.arena = passes->arena,
                         .joins.arena = passes->arena,
                         .current = function->header};
    begin_region(&verifier, NULL);
    FOR_EACH_INSTRUCTION(parameter, function->parameters)
        define(&verifier, parameter);
    FOR_EACH_INSTRUCTION(variable, body->variables)
        define(&verifier, variable);
    arrivals_at(&verifier, body->exit)->is_open = true;
    check_code(&verifier, body->code);
    close_join(&verifier, body->exit);
    if (!verifier.problem)
        return;
    const Instruction *culprit = verifier.culprit;
    fail(passes, KILN_SEVERITY_ERROR, culprit->line, "Kiln has a bug: after %s, %s (%s)", step, verifier.problem,
         opcode_info(culprit->opcode) ? opcode_name(culprit->opcode) : "control flow");
}
