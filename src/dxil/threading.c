// Jump threading. A function that gives a flag and some results leaves a phi for each, and then a branch on the flag:
//
//     Hit hit = (Hit)0;
//     if (find(hit)) use(hit);
//
// If only one edge brings `true`, it goes straight to `use`, as in DXC's code. The results then need no phis, which
// would hold a register in each lane even for a value that all lanes share.
#include "dxil/shader.h"

// Threading leaves constructs with two ends, so it is done only where it pays.
enum { FEWEST_SAVED_PHIS = 4, MOST_PASSES = 4 };

// Where a phi is used; the table is indexed by the phi's `number`. Entry 0 is for the phis that threading makes.
typedef struct PhiUses {
    bool in_arm[2];    // of the branch that ends its block
    DxBlock *join;     // where the arms have met again, if it is used after that
    bool has_joins;    // there are several
    DxBlock *threaded; // the arm in which `value` stands for it
    DxValue *value, *joined_value;
} PhiUses;

// The claim that `flag` equals `value`.
typedef struct Fact {
    DxValue *flag;
    bool value;
} Fact;

static bool is_conditional(const DxBlock *block) {
    return block->last->opcode == OP_BRANCH && block->last->count;
}

static bool branches_on_own_phi(const DxBlock *block) {
    const DxValue *before = block->last->previous;
    return before && before->opcode == OP_PHI && is_conditional(block) && dx_operand(block->last, 0)->block == block;
}

static bool has_enough_phis(const DxBlock *block) {
    uint32_t count = 0;
    for (const DxValue *phi = block->first; phi->opcode == OP_PHI; phi = phi->next)
        count++;
    return count >= FEWEST_SAVED_PHIS;
}

static DxBlock *place_of_use(const DxValue *user, uint32_t index) {
    return user->opcode == OP_PHI ? user->block->predecessors.items[index] : user->block;
}

// The child of `block` in the tree of dominators on the way to `place`, or `block` itself.
static DxBlock *child_toward(const DxBlock *block, DxBlock *place) {
    while (place->depth > block->depth + 1)
        place = place->dominator;
    return place;
}

static void note_use(PhiUses *uses, const DxBlock *block, DxBlock *place) {
    DxBlock *child = child_toward(block, place);
    if (child != block && child->predecessors.count > 1) {
        uses->has_joins |= uses->join && uses->join != child;
        uses->join = child;
    }
    for (uint32_t i = 0; i < 2; i++)
        uses->in_arm[i] |= child == block->successors.items[i];
}

static PhiUses *find_uses(Arena *arena, const DxValue *function) {
    uint32_t count = 1;
    DX_EACH_BLOCK(block, function)
        for (DxValue *phi = block->first; phi->opcode == OP_PHI; phi = phi->next)
            phi->number = count++;
    PhiUses *uses = NEW_ARRAY(arena, PhiUses, count);
    DX_EACH_INSTRUCTION(user, function) {
        for (uint32_t i = 0; i < user->count; i++) {
            const DxValue *value = dx_operand(user, i);
            if (value->opcode == OP_PHI && branches_on_own_phi(value->block))
                note_use(&uses[value->number], value->block, place_of_use(user, i));
        }
    }
    return uses;
}

static bool is_negation(const DxValue *value) {
    return value->opcode == OP_XOR && value->type->width == 1 && dx_is_number(dx_operand(value, 1));
}

static Fact without_negations(Fact fact) {
    while (is_negation(fact.flag))
        fact = (Fact){dx_operand(fact.flag, 0), fact.value ^ (fact.flag->operands[1]->bits != 0)};
    return fact;
}

typedef enum FactAnswer { UNKNOWN, HOLDS, FAILS } FactAnswer;

// A flag that is no constant may be the condition of the if that ends at `join`.
static FactAnswer answer_on_edge(Fact fact, DxBlock *from, const DxBlock *join) {
    if (dx_is_number(fact.flag))
        return (fact.flag->bits != 0) == fact.value ? HOLDS : FAILS;
    const DxBlock *test = join->dominator, *arm = from == test ? join : child_toward(test, from);
    if (!is_conditional(test) || (arm != join && (arm->predecessors.count > 1 || arm->predecessors.items[0] != test)))
        return UNKNOWN;
    Fact known = without_negations((Fact){dx_operand(test->last, 0), test->successors.items[0] == arm});
    return known.flag != fact.flag ? UNKNOWN : known.value == fact.value ? HOLDS : FAILS;
}

// Whether the join ends only ifs. A loop or a switch must keep its single end.
static bool ends_ifs(const DxBlock *join) {
    FOR_EACH(DxBlock *const, from, join->predecessors)
        if ((*from)->loop != join->loop || (*from)->number >= join->number)
            return false;
    return join->predecessors.count > 1 && join->dominator->last->opcode == OP_BRANCH;
}

static bool only_merges(const DxBlock *block) {
    for (const DxValue *item = block->last->previous; item && item->opcode != OP_PHI; item = item->previous)
        if (!is_negation(item))
            return false;
    return block->successors.count == 1;
}

// The blocks from the branch back to the one that the fact comes from. Each is a predecessor of the one before.
static bool find_path(Arena *arena, DxBlock *join, Fact fact, DxBlocks *path) {
    ARRAY_PUSH(arena, *path, join);
    DxBlock *only = NULL;
    Fact remaining = fact;
    FactAnswer answer = FAILS;
    for (uint32_t edge = 0; edge < join->predecessors.count; edge++) {
        bool is_merged = fact.flag->opcode == OP_PHI && fact.flag->block == join;
        Fact own = is_merged ? without_negations((Fact){dx_operand(fact.flag, edge), fact.value}) : fact;
        FactAnswer here = answer_on_edge(own, join->predecessors.items[edge], join);
        if (here == FAILS)
            continue;
        if (only)
            return false;
        only = join->predecessors.items[edge];
        remaining = own;
        answer = here;
    }
    if (!only || !ends_ifs(join))
        return false;
    if (answer == UNKNOWN)
        return only_merges(only) && only->predecessors.count > 1 && find_path(arena, only, remaining, path);
    ARRAY_PUSH(arena, *path, only);
    return true;
}

// The value with the phis along the path resolved, or NULL if a block on the path computes it.
static DxValue *value_on_path(DxValue *value, DxBlocks path) {
    for (uint32_t i = 0; i + 1 < path.count; i++) {
        if (value->block == path.items[i] && value->opcode != OP_PHI)
            return NULL;
        if (value->block == path.items[i])
            value = dx_operand(value, dx_edge_from(path.items[i + 1], path.items[i]));
    }
    return value;
}

static bool is_convergent(const DxValue *instruction) {
    return instruction->flags & IS_CONVERGENT || dx_is_wave_operation(dx_operation_of(instruction));
}

// The arm's block after this one, or NULL. An arm that is only the place where the branch ends has none.
static DxBlock *next_in_arm(const DxBlock *branch, DxBlock *arm, const DxBlock *block) {
    DxBlock *next = block ? block->next : arm;
    return arm->predecessors.count == 1 && next && child_toward(branch, next) == arm ? next : NULL;
}

// Several edges will lead to the arm that is not threaded, and their lanes need not meet there.
static bool needs_lanes_together(const DxBlock *branch, DxBlock *arm) {
    for (DxBlock *block = NULL; (block = next_in_arm(branch, arm, block));)
        DX_EACH_IN_BLOCK(instruction, block)
            if (is_convergent(instruction))
                return true;
    return false;
}

// vkd3d-proton finds the ends of threaded ifs only if each arm goes on to one place, in the same loop.
static bool has_one_end(const DxBlock *branch, DxBlock *arm) {
    const DxBlock *end = NULL;
    for (DxBlock *block = NULL; (block = next_in_arm(branch, arm, block));) {
        FOR_EACH(DxBlock *, to, block->successors) {
            if (child_toward(branch, *to) == arm)
                continue;
            if (end && end != *to)
                return false;
            end = *to;
        }
    }
    return arm->loop == branch->loop && (!end || end->loop == branch->loop);
}

// Whether each edge to `join` comes from the branch or from within one arm.
static bool is_first_join(const DxBlock *block, const DxBlock *join) {
    FOR_EACH(DxBlock *const, from, join->predecessors)
        if (*from != block && child_toward(block, *from)->predecessors.count > 1)
            return false;
    return true;
}

static bool is_worth_threading(const PhiUses *all, const DxBlock *block, uint32_t side) {
    uint32_t saved = 0;
    for (const DxValue *phi = block->first; phi != block->last; phi = phi->next) {
        const PhiUses *uses = &all[phi->number];
        if (uses->has_joins || (uses->join && !is_first_join(block, uses->join)))
            return false;
        saved += uses->in_arm[side];
    }
    return saved >= FEWEST_SAVED_PHIS && block->successors.items[side]->predecessors.count == 1;
}

static DxValue *join_values(DxModule *dx, DxValue *phi, const PhiUses *uses) {
    DxValue *joined = dx_phi(dx, uses->join, phi->type);
    dx_widen_phi(dx, joined);
    for (uint32_t edge = 0; edge < joined->count; edge++)
        joined->operands[edge] = phi;
    return joined;
}

static void redirect(DxBlocks path, uint32_t side) {
    DxBlock *block = path.items[0], *arm = block->successors.items[side];
    DxBlock *from = ARRAY_LAST(path), *join = path.items[path.count - 2];
    dx_forget_edge(from, join);
    FOR_EACH(DxBlock *, to, from->successors)
        *to = *to == join ? arm : *to;
    arm->predecessors.items[0] = from;
    block->successors.items[0] = block->successors.items[!side];
    block->successors.count = 1;
    block->last->count = 0;
    block->last->attachments = NULL;
}

static bool thread_arm(DxModule *dx, PhiUses *uses, DxBlock *block, uint32_t side) {
    DxValue *flag = dx_operand(block->last, 0);
    DxBlocks path = {0};
    if (!is_worth_threading(uses, block, side) || !find_path(dx->arena, block, (Fact){flag, !side}, &path) ||
        !has_one_end(block, block->successors.items[0]) || !has_one_end(block, block->successors.items[1]) ||
        needs_lanes_together(block, block->successors.items[!side]))
        return false;
    for (DxValue *phi = block->first; phi != block->last; phi = phi->next)
        if (!(uses[phi->number].value = phi == flag ? dx_integer(dx->i1, !side) : value_on_path(phi, path)))
            return false;
    for (DxValue *phi = block->first; phi != block->last; phi = phi->next) {
        PhiUses *own = &uses[phi->number];
        own->threaded = block->successors.items[side];
        own->joined_value = own->join ? join_values(dx, phi, own) : NULL;
    }
    redirect(path, side);
    return true;
}

static void use_threaded_values(const PhiUses *all, DxValue *user) {
    for (uint32_t i = 0; i < user->count; i++) {
        for (const DxValue *value; (value = dx_operand(user, i))->opcode == OP_PHI && all[value->number].threaded;) {
            const PhiUses *uses = &all[value->number];
            const DxBlock *child = child_toward(value->block, place_of_use(user, i));
            if (child != uses->threaded && child != uses->join)
                break;
            user->operands[i] = child == uses->join ? uses->joined_value : uses->value;
        }
    }
}

// Dominators and uses are those from before the pass, so a branch whose ifs hold one that has changed waits for the
// next.
static bool run_pass(DxModule *dx) {
    PhiUses *uses = NULL;
    const DxBlock *changed = NULL;
    DX_EACH_BLOCK(block, dx->function) {
        if (!branches_on_own_phi(block) || !has_enough_phis(block))
            continue;
        if (!uses) {
            dx_find_dominators(dx->function);
            uses = find_uses(dx->arena, dx->function);
        }
        if ((!changed || block->dominator->number > changed->number) &&
            (thread_arm(dx, uses, block, 0) || thread_arm(dx, uses, block, 1)))
            changed = block;
    }
    if (changed)
        DX_EACH_INSTRUCTION(instruction, dx->function)
            use_threaded_values(uses, instruction);
    return changed;
}

void thread_jumps(DxModule *dx) {
    for (uint32_t pass = 0; pass < MOST_PASSES && run_pass(dx); pass++)
        dx_sweep(dx);
}
