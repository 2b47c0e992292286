#include "dxil/module/builder.h"

#include <assert.h>

DxValue *dx_append(DxModule *dx, const DxValue *form) {
    DxValue *instruction = dx_new_value(dx, form);
    instruction->line = dx->line;
    dx_insert(dx->position, instruction);
    return instruction;
}

static bool is_available(const DxModule *dx, const DxValue *instruction) {
    const DxBlock *here = dx->position.block, *there = instruction->block;
    if (here == there || !there || instruction->flags & IS_CONVERGENT)
        return here == there;
    return there->depth < here->depth && dx->dominators.items[there->depth] == there;
}

// The end of the block, in front of its branch if it has one yet.
static DxPosition end_of(DxBlock *block) {
    return (DxPosition){block, block->last && block->last->opcode >= OP_BRANCH ? block->last : NULL};
}

// Moves the instruction to the nearest block that dominates both its own and the current one.
static void hoist(DxModule *dx, DxValue *instruction) {
    DxBlock *above = dx_common_dominator(instruction->block, dx->position.block);
    dx_remove(instruction);
    DxPosition end = end_of(above);
    dx_insert(end, instruction);
    instruction->line = end.before ? end.before->line : dx->line;
}

// Only the latest of equal instructions is remembered. Code that is put in front of other code reuses none.
DxValue *dx_reuse_or_append(DxModule *dx, const DxValue *form) {
    if (dx->position.before)
        return dx_append(dx, form);
    DxKnownValue *known = dx_known_value(dx, form);
    if (known->value && is_available(dx, known->value))
        return known->value;
    if (known->value && known->value->block && known->value->flags & IS_HOISTABLE)
        hoist(dx, known->value);
    else
        known->value = dx_append(dx, form);
    return known->value;
}

static DxPosition move_to(DxModule *dx, DxPosition position) {
    DxPosition left = dx->position;
    dx->position = position;
    return left;
}

DxPosition dx_move_before(DxModule *dx, DxValue *instruction) {
    dx->line = instruction->line;
    return move_to(dx, (DxPosition){instruction->block, instruction});
}

DxPosition dx_move_to_entry(DxModule *dx) {
    return move_to(dx, end_of(dx->function->global->first_block));
}

static DxValue *build_scalar(DxModule *dx, const DxValue *form) {
    DxValue *folded = dx_fold(dx, form);
    return folded ? folded : dx_reuse_or_append(dx, form);
}

// An operand that is a scalar stands for itself in each part.
static DxValue *build(DxModule *dx, const DxValue *form) {
    enum { MOST_OPERANDS = 3 };
    if (!dx_is_composite(form->type))
        return build_scalar(dx, form);
    uint32_t count = form->type->count;
    DxValue *lanes[MOST_LANES], **parts = count <= MOST_LANES ? lanes : NEW_ARRAY(dx->arena, DxValue *, count);
    DxValue *operands[MOST_OPERANDS], part = *form;
    part.operands = operands;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < form->count; k++)
            operands[k] =
                dx_is_composite(form->operands[k]->type) ? dx_extract(dx, form->operands[k], i) : form->operands[k];
        part.type = dx_part_type(form->type, i);
        parts[i] = build(dx, &part);
    }
    return dx_compose(form->type, parts);
}

static bool is_commutative(DxOpcode opcode) {
    return opcode == OP_ADD || opcode == OP_MUL || (opcode >= OP_AND && opcode <= OP_FADD) || opcode == OP_FMUL;
}

// A constant goes last, as in DXC's code.
DxValue *dx_arithmetic(DxModule *dx, DxOpcode opcode, uint32_t flags, DxValue *a, DxValue *b) {
    bool swaps = dx_is_constant(a) && !dx_is_constant(b) && is_commutative(opcode);
    DxValue *operands[] = {swaps ? b : a, swaps ? a : b};
    return build(dx, &(DxValue){.opcode = opcode, .count = 2, .type = a->type, .operands = operands, .bits = flags});
}

DxValue *dx_compare(DxModule *dx, DxPredicate predicate, DxValue *a, DxValue *b) {
    DxType *type = a->type->kind == TYPE_VECTOR ? dx_vector_type(dx->i1, a->type->count) : dx->i1;
    return build(
        dx, &(DxValue){
                .opcode = OP_COMPARE, .detail = predicate, .count = 2, .type = type, .operands = (DxValue *[]){a, b}});
}

DxValue *dx_select(DxModule *dx, DxValue *condition, DxValue *if_true, DxValue *if_false) {
    DxValue *operands[] = {condition, if_true, if_false};
    return build(dx, &(DxValue){.opcode = OP_SELECT, .count = 3, .type = if_true->type, .operands = operands});
}

DxValue *dx_cast(DxModule *dx, DxOpcode opcode, DxValue *value, DxType *type) {
    return value->type == type ? value
                               : build(dx, &(DxValue){.opcode = opcode, .count = 1, .type = type, .operands = &value});
}

DxValue *dx_resize(DxModule *dx, DxValue *value, DxType *type, bool is_signed) {
    const DxType *to = dx_scalar_type(type);
    bool narrows = to->width < dx_scalar_type(value->type)->width;
    DxOpcode opcode = dx_is_float(to) ? narrows ? OP_FPTRUNC : OP_FPEXT
                      : narrows       ? OP_TRUNC
                      : is_signed     ? OP_SEXT
                                      : OP_ZEXT;
    return dx_cast(dx, opcode, value, type);
}

DxValue *dx_extract(DxModule *dx, DxValue *whole, uint32_t index) {
    uint32_t count = dx_part_count(whole->type);
    if (index >= count)
        return dx_undefined(count ? dx_part_type(whole->type, 0) : whole->type);
    if (whole->opcode == OP_COMPOSITE)
        return whole->operands[index];
    DxType *type = dx_part_type(whole->type, index);
    switch (whole->opcode) {
    case OP_ZERO: return dx_zero(type);
    case OP_UNDEFINED: return dx_undefined(type);
    case OP_UNWRITTEN: return dx_unwritten(type);
    default: break;
    }
    DxOpcode opcode = whole->type->kind == TYPE_VECTOR ? OP_EXTRACT_ELEMENT : OP_EXTRACT_VALUE;
    DxValue *operands[] = {whole, dx_number(dx, index)};
    return dx_reuse_or_append(dx, &(DxValue){.opcode = opcode, .count = 2, .type = type, .operands = operands});
}

static DxValue *list_of_parts(DxModule *dx, DxValue *whole, uint32_t changed, DxValue *part) {
    uint32_t count = dx_part_count(whole->type);
    DxValue *lanes[MOST_LANES], **parts = count <= MOST_LANES ? lanes : NEW_ARRAY(dx->arena, DxValue *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i == changed ? part : dx_extract(dx, whole, i);
    return dx_compose(whole->type, parts);
}

DxValue *dx_with_part(DxModule *dx, DxValue *whole, DxValue *part, const uint32_t *path, uint32_t depth) {
    if (!depth)
        return part;
    return list_of_parts(dx, whole, *path, dx_with_part(dx, dx_extract(dx, whole, *path), part, path + 1, depth - 1));
}

DxValue *dx_join_vector(DxModule *dx, DxValue *value) {
    if (value->type->kind != TYPE_VECTOR || dx_is_constant(value))
        return value;
    DxValue *vector = dx_undefined(value->type);
    for (uint32_t i = 0; i < value->type->count; i++) {
        DxValue *operands[] = {vector, dx_extract(dx, value, i), dx_number(dx, i)};
        vector = dx_append(
            dx, &(DxValue){.opcode = OP_INSERT_ELEMENT, .count = 3, .type = value->type, .operands = operands});
    }
    return vector;
}

uint8_t dx_alignment_of(const DxType *type) {
    return (uint8_t)(__builtin_ctz(dx_extent(type).alignment) + 1);
}

DxValue *dx_alloca(DxModule *dx, DxType *type, uint32_t flags) {
    DxBlock *entry = dx->function->global->first_block;
    DxValue *alloca = dx_new_value(dx, &(DxValue){.opcode = OP_ALLOCA,
                                                  .flags = (uint8_t)flags,
                                                  .count = 1,
                                                  .type = dx_pointer_type(type, THREAD_MEMORY),
                                                  .operands = (DxValue *[]){dx_number(dx, 1)},
                                                  .access.alignment = dx_alignment_of(type)});
    dx_insert((DxPosition){entry, entry->first}, alloca);
    return alloca;
}

DxValue *dx_address(DxModule *dx, DxValue *const *operands, uint32_t count, bool is_in_bounds) {
    DxType *type = operands[0]->type->element;
    bool is_constant = true;
    for (uint32_t i = 0; i < count; i++) {
        is_constant &= dx_is_constant(operands[i]);
        if (i > 1)
            type = dx_part_type(type, type->kind == TYPE_STRUCT ? (uint32_t)operands[i]->bits : 0);
    }
    DxValue form = {.opcode = OP_ADDRESS,
                    .flags = is_constant ? IS_CONSTANT : 0,
                    .count = count,
                    .type = dx_pointer_type(type, operands[0]->type->space),
                    .operands = (DxValue **)operands,
                    .bits = is_in_bounds};
    return is_constant ? dx_intern(dx, &form) : dx_reuse_or_append(dx, &form);
}

DxValue *dx_load(DxModule *dx, DxValue *pointer) {
    DxType *type = pointer->type->element;
    return dx_append(dx, &(DxValue){.opcode = OP_LOAD,
                                    .count = 1,
                                    .type = type,
                                    .operands = &pointer,
                                    .access.alignment = dx_alignment_of(type)});
}

DxValue *dx_store(DxModule *dx, DxValue *value, DxValue *pointer) {
    return dx_append(dx, &(DxValue){.opcode = OP_STORE,
                                    .flags = HAS_EFFECT,
                                    .count = 2,
                                    .type = dx->void_type,
                                    .operands = (DxValue *[]){value, pointer},
                                    .access.alignment = dx_alignment_of(value->type)});
}

DxValue *dx_phi(DxModule *dx, DxBlock *block, DxType *type) {
    DxValue *phi = dx_new_value(dx, &(DxValue){.opcode = OP_PHI, .type = type});
    bool has_only_phis = !block->last || block->last->opcode == OP_PHI;
    dx_insert((DxPosition){block, has_only_phis ? NULL : block->first}, phi);
    return phi;
}

void dx_widen_phi(DxModule *dx, DxValue *phi) {
    uint32_t count = phi->block->predecessors.count;
    assert(count >= phi->count);
    phi->operands = arena_grow(dx->arena, phi->operands, phi->count * sizeof(DxValue *), count * sizeof(DxValue *));
    phi->count = count;
}

DxValue *dx_terminate(DxModule *dx, DxOpcode opcode, DxValue *const *operands, uint32_t count) {
    return dx_append(dx, &(DxValue){.opcode = opcode,
                                    .flags = HAS_EFFECT,
                                    .count = count,
                                    .type = dx->void_type,
                                    .operands = (DxValue **)operands});
}

DxValue *dx_branch(DxModule *dx, DxBlock *to) {
    dx_add_edge(dx, dx->position.block, to);
    return dx_terminate(dx, OP_BRANCH, NULL, 0);
}

DxValue *dx_branch_on(DxModule *dx, DxValue *condition, DxBlock *if_true, DxBlock *if_false) {
    dx_add_edge(dx, dx->position.block, if_true);
    dx_add_edge(dx, dx->position.block, if_false);
    return dx_terminate(dx, OP_BRANCH, &condition, 1);
}
