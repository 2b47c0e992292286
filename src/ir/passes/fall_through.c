// For DXIL, cases that fall into each other become one case. In it, each one's code but the last's stands in an if:
//
//     case 1: a; case 2: b; case 3: c;     case 1: case 2: case 3: if (x == 1) a; if (x == 1 || x == 2) b; c;
//
// DXIL does not say where a switch ends, and its readers can take a case that others fall into for that end.
#include "ir/passes/context.h"

typedef struct CaseChain {
    Passes *passes;
    const Construct *choice;
    InstructionList code;
} CaseChain;

static Id put_test(CaseChain *chain, SpvOp opcode, const Id *operands, uint32_t count) {
    Module *module = chain->passes->module;
    Instruction form = form_of(opcode, make_bool_type(module), operands, count);
    return insert_instruction(module, &chain->code, NULL, form, chain->choice->instruction.line)->result;
}

// The condition that the selector is one of the arm's literals, or that `others` holds. `others` and the result may be
// 0, for false.
static Id add_literals(CaseChain *chain, const Arm *arm, Id others) {
    Module *module = chain->passes->module;
    Id selector = chain->choice->condition, type = module_type_of(module, selector);
    uint32_t width = scalar_of(module, type).width > 32 ? 2 : 1;
    for (uint32_t i = 0; i < arm->literals.count; i += width) {
        uint64_t high = width > 1 ? arm->literals.items[i + 1] : 0;
        Id literal = make_splat(module, type, high << 32 | arm->literals.items[i]);
        Id test = put_test(chain, SpvOpIEqual, OPERANDS(selector, literal));
        others = others ? put_test(chain, SpvOpLogicalOr, OPERANDS(others, test)) : test;
    }
    return others;
}

// For each arm but the last, the condition that it runs. From the default on, an arm runs unless a later one is chosen.
static Id *find_conditions(CaseChain *chain, const Arm *arms, uint32_t count) {
    Id *conditions = NEW_ARRAY(chain->passes->arena, Id, count), chosen = 0;
    uint32_t before_default = 0;
    for (; before_default + 1 < count && !arms[before_default].is_default; before_default++)
        conditions[before_default] = chosen = add_literals(chain, &arms[before_default], chosen);
    chosen = 0;
    for (uint32_t i = count - 1; i > before_default; i--) {
        chosen = add_literals(chain, &arms[i], chosen);
        conditions[i - 1] = put_test(chain, SpvOpLogicalNot, &chosen, 1);
    }
    return conditions;
}

// The next arm's entry becomes the exit of the if, and the edge from above goes through its empty arm.
static void put_guarded_arm(CaseChain *chain, Arm *arm, Id condition) {
    Arena *arena = chain->passes->arena;
    uint32_t line = chain->choice->instruction.line;
    Construct *guard = construct_create(arena, OP_IF, 2, line);
    guard->condition = condition;
    guard->exit = arm[1].entry;
    guard->exit->owner = guard;
    guard->arms[0].code = arm->code;
    append_jump(arena, &guard->arms[1].code, guard->exit, line)->edge = 0;
    guard->exit->edge_count--;
    instruction_append(&chain->code, &guard->instruction);
}

static Arm merge_arms(Passes *passes, const Construct *choice, Arm *arms, uint32_t count) {
    CaseChain chain = {passes, choice, {0}};
    const Id *conditions = find_conditions(&chain, arms, count);
    Arm merged = {.entry = arms->entry};
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count)
            put_guarded_arm(&chain, &arms[i], conditions[i]);
        else
            move_all_instructions(&arms[i].code, &chain.code);
        FOR_EACH(const uint32_t, word, arms[i].literals)
            ARRAY_PUSH(passes->arena, merged.literals, *word);
        merged.is_default |= arms[i].is_default;
    }
    merged.code = chain.code;
    return merged;
}

void remove_fall_through(Passes *passes, Construct *choice) {
    Arm *arms = choice->arms;
    uint32_t kept = 0;
    for (uint32_t first = 0, end; first < choice->arm_count; first = end) {
        end = first + 1;
        while (end < choice->arm_count && jumps_to(arms[end - 1].code.last, arms[end].entry))
            end++;
        arms[kept++] = end - first > 1 ? merge_arms(passes, choice, arms + first, end - first) : arms[first];
    }
    choice->arm_count = kept;
    reserve_notes(passes);
}
