// Puts allocas into SSA form, by Cytron's method. The passes do that for the source's variables. These are the ones
// that the translation adds, such as the outputs of a Vulkan shader, and those that `optimize = none` has left.
#include "dxil/module/builder.h"

enum { MOST_PROMOTED_ELEMENTS = 4096 };

// One scalar of an alloca.
typedef struct AllocaScalar {
    DxValue *alloca;
    DxValue *value;  // in the block that is being visited; NULL before any store
    DxBlocks stores; // the blocks that give it a value
} AllocaScalar;

typedef struct ScalarUpdate {
    AllocaScalar *cell;
    DxValue *value;
} ScalarUpdate;

typedef struct BlockFacts {
    DxBlocks frontier, dominated;
    ARRAY(ScalarUpdate) phis;
    const AllocaScalar *last_cell; // the last cell that was given a phi here
    uint32_t log_count;            // the log's length when the block was entered
} BlockFacts;

struct DxPromotion {
    DxModule *dx;
    AllocaScalar *cells; // a promoted alloca has IS_MARKED, and its `number` is its first cell
    BlockFacts *facts;
    ARRAY(ScalarUpdate) log; // old values, to undo a block's stores
    DxPromotionObserver *observer;
    void *context;
};

static DxType *scalar_in(const DxValue *alloca) {
    DxType *type = alloca->type->element;
    return type->kind == TYPE_ARRAY ? type->element : type;
}

static uint32_t length_of(const DxValue *alloca) {
    const DxType *type = alloca->type->element;
    return type->kind == TYPE_ARRAY ? type->count : 1;
}

static bool mark_candidates(const DxBlock *entry) {
    bool any = false;
    for (DxValue *alloca = entry->first; alloca->opcode == OP_ALLOCA; alloca = alloca->next) {
        if (!dx_is_composite(scalar_in(alloca)) && length_of(alloca) <= MOST_PROMOTED_ELEMENTS) {
            alloca->flags |= IS_MARKED;
            any = true;
        }
    }
    return any;
}

static bool is_plain_use(const DxValue *user, uint32_t index) {
    if (user->opcode == OP_ADDRESS)
        return user->count == 3 && dx_is_number(dx_operand(user, 2));
    return user->opcode == OP_LOAD || (user->opcode == OP_STORE && index == 1);
}

// Returns the number of cells.
static uint32_t choose_allocas(const DxValue *function) {
    if (!mark_candidates(function->global->first_block))
        return 0;
    DX_EACH_INSTRUCTION(instruction, function) {
        for (uint32_t i = 0; i < instruction->count; i++) {
            DxValue *base = dx_base_of(dx_operand(instruction, i));
            if (base->opcode == OP_ALLOCA && !is_plain_use(instruction, i))
                base->flags &= (uint8_t)~IS_MARKED;
        }
    }
    uint32_t count = 0;
    for (DxValue *alloca = function->global->first_block->first; alloca->opcode == OP_ALLOCA; alloca = alloca->next) {
        alloca->number = count;
        count += alloca->flags & IS_MARKED ? length_of(alloca) : 0;
    }
    return count;
}

// The promoted alloca that a load or a store is of, or NULL. `cell` is NULL if its index is outside the array.
static DxValue *find_cell(const DxPromotion *promotion, const DxValue *access, AllocaScalar **cell) {
    if (access->opcode != OP_LOAD && access->opcode != OP_STORE)
        return NULL;
    DxValue *pointer = dx_operand(access, access->count - 1), *alloca = dx_base_of(pointer);
    if (alloca->opcode != OP_ALLOCA || !(alloca->flags & IS_MARKED))
        return NULL;
    uint64_t index = pointer == alloca ? 0 : pointer->operands[2]->bits;
    *cell = index < length_of(alloca) ? &promotion->cells[alloca->number + index] : NULL;
    return alloca;
}

static void push_once(Arena *arena, DxBlocks *list, DxBlock *block) {
    if (!list->count || ARRAY_LAST(*list) != block)
        ARRAY_PUSH(arena, *list, block);
}

static void survey_block(DxPromotion *promotion, DxBlock *block) {
    Arena *arena = promotion->dx->arena;
    if (block->dominator)
        ARRAY_PUSH(arena, promotion->facts[block->dominator->number].dominated, block);
    FOR_EACH(DxBlock *, from, block->predecessors) {
        for (const DxBlock *step = *from; step != block->dominator; step = step->dominator) {
            DxBlocks *frontier = &promotion->facts[step->number].frontier;
            if (frontier->count && ARRAY_LAST(*frontier) == block)
                break;
            ARRAY_PUSH(arena, *frontier, block);
        }
    }
    DX_EACH_IN_BLOCK(instruction, block) {
        AllocaScalar *cell = NULL;
        DxValue *alloca = find_cell(promotion, instruction, &cell);
        if (cell)
            cell->alloca = alloca;
        if (cell && instruction->opcode == OP_STORE)
            push_once(arena, &cell->stores, block);
    }
}

static void place_phis(DxPromotion *promotion, AllocaScalar *cell) {
    DxModule *dx = promotion->dx;
    while (cell->stores.count) {
        const DxBlock *block = cell->stores.items[--cell->stores.count];
        FOR_EACH(DxBlock *, join, promotion->facts[block->number].frontier) {
            BlockFacts *facts = &promotion->facts[(*join)->number];
            if (facts->last_cell == cell)
                continue;
            facts->last_cell = cell;
            DxValue *phi = dx_phi(dx, *join, scalar_in(cell->alloca));
            dx_widen_phi(dx, phi);
            ARRAY_PUSH(dx->arena, facts->phis, (ScalarUpdate){cell, phi});
            ARRAY_PUSH(dx->arena, cell->stores, *join);
        }
    }
}

static DxValue *value_in(const AllocaScalar *cell, const DxValue *alloca) {
    if (cell && cell->value)
        return cell->value;
    return (alloca->flags & IS_ZEROED ? dx_zero : dx_unwritten)(scalar_in(alloca));
}

DxValue *dx_promoted_value(const DxPromotion *promotion, const DxValue *alloca, uint32_t element) {
    if (alloca->opcode != OP_ALLOCA || !(alloca->flags & IS_MARKED))
        return NULL;
    return value_in(&promotion->cells[alloca->number + element], alloca);
}

static void set_cell(DxPromotion *promotion, AllocaScalar *cell, DxValue *value) {
    ARRAY_PUSH(promotion->dx->arena, promotion->log, (ScalarUpdate){cell, cell->value});
    cell->value = value;
}

static void fill_successor(const DxPromotion *promotion, const DxBlock *from, const DxBlock *to) {
    const BlockFacts *facts = &promotion->facts[to->number];
    for (uint32_t edge = 0; facts->phis.count && edge < to->predecessors.count; edge++) {
        if (to->predecessors.items[edge] != from)
            continue;
        FOR_EACH(const ScalarUpdate, phi, facts->phis)
            phi->value->operands[edge] = value_in(phi->cell, phi->cell->alloca);
    }
}

static void enter_block(DxPromotion *promotion, DxBlock *block) {
    BlockFacts *facts = &promotion->facts[block->number];
    facts->log_count = promotion->log.count;
    FOR_EACH(const ScalarUpdate, phi, facts->phis)
        set_cell(promotion, phi->cell, phi->value);
    DX_EACH_IN_BLOCK(instruction, block) {
        if (promotion->observer)
            promotion->observer(promotion->context, promotion, instruction);
        AllocaScalar *cell = NULL;
        const DxValue *alloca = find_cell(promotion, instruction, &cell);
        if (!alloca)
            continue;
        if (instruction->opcode == OP_LOAD) {
            dx_replace(instruction, value_in(cell, alloca));
            continue;
        }
        if (cell)
            set_cell(promotion, cell, dx_operand(instruction, 0));
        dx_remove(instruction);
    }
    FOR_EACH(DxBlock *, to, block->successors)
        fill_successor(promotion, block, *to);
}

// Visits the tree of dominators, which may be too deep for recursion.
static void rename_values(DxPromotion *promotion, DxBlock *block) {
    enter_block(promotion, block);
    while (block) {
        BlockFacts *facts = &promotion->facts[block->number];
        if (facts->dominated.count) {
            block = facts->dominated.items[--facts->dominated.count];
            enter_block(promotion, block);
            continue;
        }
        while (promotion->log.count > facts->log_count) {
            ScalarUpdate old = promotion->log.items[--promotion->log.count];
            old.cell->value = old.value;
        }
        block = block->dominator;
    }
}

void dx_promote_allocas(DxModule *dx, DxPromotionObserver *observer, void *context) {
    DxValue *function = dx->function;
    uint32_t count = choose_allocas(function);
    if (count) {
        DxPromotion promotion = {.dx = dx,
                                 .observer = observer,
                                 .context = context,
                                 .cells = NEW_ARRAY(dx->arena, AllocaScalar, count),
                                 .facts = NEW_ARRAY(dx->arena, BlockFacts, dx_number_blocks(function))};
        DX_EACH_BLOCK(block, function)
            survey_block(&promotion, block);
        for (uint32_t i = 0; i < count; i++)
            place_phis(&promotion, &promotion.cells[i]);
        rename_values(&promotion, function->global->first_block);
        dx_fold_again(dx);
    }
    for (DxValue *alloca = function->global->first_block->first; alloca->opcode == OP_ALLOCA; alloca = alloca->next)
        alloca->flags &= (uint8_t)~IS_MARKED;
}
