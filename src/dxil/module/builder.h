// Builds code at `dx->position`. DXIL has only scalars, so an operation on vectors becomes one for each lane, and gives
// a list of the results.
//
// The passes have optimised the code already. What is new here comes from that splitting and from addresses, so each
// scalar instruction is only folded, and looked up among those of the blocks that dominate it, before it is made.
#pragma once

#include "dxil/module/module.h"

// Appends the instruction without folding it or looking for an equal one.
DxValue *dx_append(DxModule *dx, const DxValue *form);
// For an instruction whose result depends on its operands alone.
DxValue *dx_reuse_or_append(DxModule *dx, const DxValue *form);
// Both return the previous position.
DxPosition dx_move_before(DxModule *dx, DxValue *instruction);
DxPosition dx_move_to_entry(DxModule *dx); // to the end of the function's first block

// `flags` are as in the instruction's bitcode record.
DxValue *dx_arithmetic(DxModule *dx, DxOpcode opcode, uint32_t flags, DxValue *a, DxValue *b);
DxValue *dx_compare(DxModule *dx, DxPredicate predicate, DxValue *a, DxValue *b);
// The values may be of any type.
DxValue *dx_select(DxModule *dx, DxValue *condition, DxValue *if_true, DxValue *if_false);
DxValue *dx_cast(DxModule *dx, DxOpcode opcode, DxValue *value, DxType *type);
// From an integer to an integer, or from a float to a float.
DxValue *dx_resize(DxModule *dx, DxValue *value, DxType *type, bool is_signed);

static inline DxValue *dx_binary(DxModule *dx, DxOpcode opcode, DxValue *a, DxValue *b) {
    return dx_arithmetic(dx, opcode, 0, a, b);
}

static inline DxValue *dx_with_integer(DxModule *dx, DxOpcode opcode, DxValue *value, uint64_t bits) {
    return dx_binary(dx, opcode, value, dx_integer(value->type, bits));
}

static inline DxValue *dx_negate(DxModule *dx, DxValue *integer) {
    return dx_binary(dx, OP_SUB, dx_zero(integer->type), integer);
}

static inline DxValue *dx_not(DxModule *dx, DxValue *integer) {
    return dx_with_integer(dx, OP_XOR, integer, UINT64_MAX);
}

static inline DxValue *dx_is_nonzero(DxModule *dx, DxValue *integer) {
    return dx_compare(dx, INT_NE, integer, dx_zero(integer->type));
}

// An index that a struct or an array lacks gives an undefined value, as after an error.
DxValue *dx_extract(DxModule *dx, DxValue *whole, uint32_t index);
// Follows `depth` indices into nested parts.
DxValue *dx_with_part(DxModule *dx, DxValue *whole, DxValue *part, const uint32_t *path, uint32_t depth);
// A library's functions pass vectors whole. This makes such a vector from the list of its lanes.
DxValue *dx_join_vector(DxModule *dx, DxValue *value);

// The type's alignment, encoded as in DxAccess.
uint8_t dx_alignment_of(const DxType *type);
// Adds an alloca at the start of the function. `flags` may be IS_ZEROED.
DxValue *dx_alloca(DxModule *dx, DxType *type, uint32_t flags);
// The list is the base and then the indices.
DxValue *dx_address(DxModule *dx, DxValue *const *operands, uint32_t count, bool is_in_bounds);
DxValue *dx_load(DxModule *dx, DxValue *pointer);
DxValue *dx_store(DxModule *dx, DxValue *value, DxValue *pointer);

// It has no operands until dx_widen_phi gives it room for them.
DxValue *dx_phi(DxModule *dx, DxBlock *block, DxType *type);
// Makes room for an operand for each predecessor, and keeps those that it has.
void dx_widen_phi(DxModule *dx, DxValue *phi);
// The caller adds the edges.
DxValue *dx_terminate(DxModule *dx, DxOpcode opcode, DxValue *const *operands, uint32_t count);
DxValue *dx_branch(DxModule *dx, DxBlock *to);
DxValue *dx_branch_on(DxModule *dx, DxValue *condition, DxBlock *if_true, DxBlock *if_false);

// fold.c

// The value of a scalar instruction, if it is a constant or one that is there already. Otherwise NULL.
DxValue *dx_fold(DxModule *dx, const DxValue *form);
// The constant that replaces a division by zero, which the validator would refuse, or one that overflows. Otherwise
// NULL.
DxValue *dx_fold_division(const DxValue *division);

// Folds the function's instructions again, after values in it have been replaced.
void dx_fold_again(DxModule *dx);

// promote.c

typedef struct DxPromotion DxPromotion;
// Sees each instruction after those that dominate it.
typedef void DxPromotionObserver(void *context, const DxPromotion *promotion, const DxValue *instruction);
// For the observer: what that element holds in front of the instruction. NULL unless the alloca is being promoted.
DxValue *dx_promoted_value(const DxPromotion *promotion, const DxValue *alloca, uint32_t element);

// Turns each alloca of scalars that is only loaded and stored at constant addresses into values. The observer
// may be NULL, and is not called if there is no such alloca.
void dx_promote_allocas(DxModule *dx, DxPromotionObserver *observer, void *context);

// sweep.c

// Removes the instructions that no effect needs, and the branches and blocks that are left with nothing to do.
void dx_sweep(DxModule *dx);
