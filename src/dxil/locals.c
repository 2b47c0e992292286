// Locals, statics and group shared variables. DXIL has only scalars and plain arrays of them in memory, so a variable
// is split into slices: one for each member that is no struct, with an element for each time that the member occurs.
// As in DXC, the lanes of a vector that only its thread writes have a slice each, so that they share one index.
#include "dxil/shader.h"
#include "ir/direct3d/library.h"
#include "ir/opcodes.h"

typedef struct LocalUsage {
    uint32_t write_count;
    Id constant; // the one value that it is ever given, if that is a constant
} LocalUsage;

typedef struct Locals {
    LocalUsage *variables; // by id
    Map slices;            // a SliceKey to the alloca or global
} Locals;

typedef struct SliceKey {
    const Routine *routine; // NULL for what all routines share
    uint64_t variable, member;
} SliceKey;

static bool is_constant(const Shader *shader, Id value) {
    SpvOp opcode = definition_of(shader, value)->opcode;
    return opcode >= SpvOpConstantTrue && opcode <= SpvOpConstantNull;
}

static bool is_lasting(const Shader *shader, const Instruction *variable) {
    return module_find_decoration(shader->module, variable->result, NO_MEMBER, (SpvDecoration)DIRECT3D_LASTING);
}

static void note_write(Shader *shader, Id pointer, Id value) {
    const Instruction *root = root_of(shader, pointer);
    LocalUsage *variable = &shader->locals->variables[root->result];
    bool is_table = value && root->result == pointer && is_constant(shader, value) && root->opcode == SpvOpVariable &&
                    (root->operands[0] == SpvStorageClassFunction || root->operands[0] == SpvStorageClassPrivate) &&
                    !is_lasting(shader, root);
    variable->constant = is_table && (!variable->write_count++ || variable->constant == value) ? value : 0;
    variable->write_count += !is_table;
}

static void note_writes(Shader *shader, InstructionList list) {
    FOR_EACH_INSTRUCTION(item, list) {
        if (item->opcode == SpvOpVariable && item->operand_count > 1)
            note_write(shader, item->result, item->operands[1]);
        else if (item->opcode == SpvOpStore || item->opcode == SpvOpCopyMemory)
            note_write(shader, item->operands[0], item->opcode == SpvOpStore ? item->operands[1] : 0);
        for (uint32_t i = 2; item->opcode == SpvOpExtInst && i < item->operand_count; i++)
            if (operand_is_id(shader->module, item, i) && is_pointer_id(shader, item->operands[i]))
                note_write(shader, item->operands[i], 0); // as Modf and Frexp do
    }
}

void start_locals(Shader *shader) {
    Arena *arena = shader->dx->arena;
    shader->locals = NEW(arena, Locals);
    *shader->locals = (Locals){NEW_ARRAY(arena, LocalUsage, shader->module->ids.count), {.arena = arena}};
    note_writes(shader, shader->module->globals);
    for (const Function *function = shader->module->first_function; function; function = function->next) {
        note_writes(shader, function->variables);
        FOR_EACH_BLOCK(block, function)
            note_writes(shader, block->code);
    }
}

static Id constant_of(const Shader *shader, Pointer pointer) {
    return shader->locals->variables[pointer.root->result].constant;
}

void start_local(Shader *shader, const Instruction *variable) {
    if (variable->operand_count > 1 && !is_lasting(shader, variable))
        store_local(shader, pointer_of(shader, variable->result), operand(shader, variable, 1));
}

static bool is_global(const Shader *shader, Pointer pointer) {
    return pointer.storage == SpvStorageClassWorkgroup || is_lasting(shader, pointer.root) ||
           constant_of(shader, pointer);
}

static bool selects_slice(const Shader *shader, Pointer pointer, const PointerStep *step) {
    SpvOp kind = kind_of(shader, step->whole);
    return kind == SpvOpTypeStruct || (kind == SpvOpTypeVector && !is_global(shader, pointer));
}

// Bools and values of minimum precision take a word.
static DxType *widened(const Shader *shader, DxType *type) {
    if (type->kind == TYPE_HALF)
        return shader->dx->has_min_precision ? shader->dx->f32 : type;
    uint32_t bits = type->kind == TYPE_INTEGER ? type->width : 0;
    return bits == 1 || (bits == 16 && shader->dx->has_min_precision) ? shader->dx->i32 : type;
}

// Widens by the value's own sign, since a device that computes minimum precision in 32 bits never narrows the word
// again.
static DxValue *as_stored(const Shader *shader, Pointer pointer, DxValue *value) {
    return dx_resize(shader->dx, value, widened(shader, value->type), is_signed(shader, pointer.type));
}

static void gather_elements(Shader *shader, Pointer pointer, uint32_t depth, DxValue *value, DxValues *elements) {
    if (depth == pointer.depth) {
        bool is_defined = dx_is_constant(value);
        ARRAY_PUSH(shader->dx->arena, *elements, as_stored(shader, pointer, is_defined ? value : dx_zero(value->type)));
        return;
    }
    bool is_fixed = selects_slice(shader, pointer, &pointer.steps[depth]);
    uint32_t first = is_fixed ? (uint32_t)pointer.steps[depth].index->bits : 0;
    for (uint32_t i = first; i < (is_fixed ? first + 1 : dx_part_count(value->type)); i++)
        gather_elements(shader, pointer, depth + 1, dx_extract(shader->dx, value, i), elements);
}

static DxValue *add_global(Shader *shader, Pointer pointer, DxType *type) {
    bool is_shared = pointer.storage == SpvStorageClassWorkgroup;
    DxValue *slice = dx_add_variable(type,
                                     is_shared                      ? "shared"
                                     : constant_of(shader, pointer) ? "table"
                                                                    : "static",
                                     is_shared ? GROUP_MEMORY : THREAD_MEMORY);
    slice->global->alignment = dx_alignment_of(type);
    slice->global->linkage = LINKAGE_INTERNAL;
    if (is_shared) {
        start_shared_slice(shader, pointer.root, slice);
        return slice;
    }
    Id constant = constant_of(shader, pointer), first = constant                          ? constant
                                                        : pointer.root->operand_count > 1 ? pointer.root->operands[1]
                                                                                          : 0;
    DxType *whole = type_for(shader, pointee_of(shader, pointer.root->result));
    DxValues elements = {0};
    gather_elements(shader, pointer, 0, first ? value_for(shader, first) : dx_zero(whole), &elements);
    slice->global->initializer = dx_is_composite(type) ? dx_compose(type, elements.items) : elements.items[0];
    slice->global->is_read_only = constant != 0;
    return slice;
}

static MapEntry *slice_entry(const Shader *shader, Pointer pointer, uint64_t member) {
    SliceKey key = {is_global(shader, pointer) ? NULL : shader->routine, pointer.root->result, member};
    return map_entry(&shader->locals->slices, BYTES_OF(key));
}

static DxValue *slice_of(Shader *shader, Pointer pointer, uint64_t member, DxType *type) {
    MapEntry *entry = slice_entry(shader, pointer, member);
    if (!entry->value)
        entry->value =
            is_global(shader, pointer) ? add_global(shader, pointer, type) : dx_alloca(shader->dx, type, IS_ZEROED);
    return entry->value;
}

// The number of the type's members that are not structs, at any depth. Each lane of a vector counts as one.
static uint64_t member_count(const Shader *shader, Id type) {
    const Instruction *definition = definition_of(shader, type);
    if (definition->opcode == SpvOpTypeArray || definition->opcode == SpvOpTypeMatrix)
        return member_count(shader, definition->operands[0]);
    if (definition->opcode != SpvOpTypeStruct)
        return definition->opcode == SpvOpTypeVector ? definition->operands[1] : 1;
    uint64_t count = 0;
    for (uint32_t i = 0; i < definition->operand_count; i++)
        count += member_count(shader, definition->operands[i]);
    return count;
}

static uint64_t members_before(const Shader *shader, const PointerStep *step) {
    uint64_t index = step->index->bits, count = 0;
    if (kind_of(shader, step->whole) == SpvOpTypeVector)
        return MIN(index, member_count(shader, step->whole) - 1);
    for (uint32_t i = 0; i < index; i++)
        count += member_count(shader, part_type(shader, step->whole, i));
    return count;
}

typedef struct SlicePosition {
    uint64_t member, length;
    DxValue *index; // NULL if the slice is no array
} SlicePosition;

static SlicePosition position_of(Shader *shader, Pointer pointer) {
    DxModule *dx = shader->dx;
    uint64_t member = 0, length = 1;
    DxValue *index = NULL;
    for (const PointerStep *step = pointer.steps; step < pointer.steps + pointer.depth; step++) {
        if (selects_slice(shader, pointer, step)) {
            member += members_before(shader, step);
            continue;
        }
        uint32_t count = dx_part_count(type_for(shader, step->whole));
        length = MIN(length * count, UINT32_MAX);
        index = index ? dx_binary(dx, OP_ADD, dx_binary(dx, OP_MUL, index, dx_number(dx, count)), step->index)
                      : step->index;
    }
    return (SlicePosition){member, length, index};
}

DxValue *local_address(Shader *shader, Pointer pointer) {
    DxModule *dx = shader->dx;
    SlicePosition position = position_of(shader, pointer);
    DxType *scalar = widened(shader, type_for(shader, pointer.type)),
           *type = position.index ? dx_array_type(scalar, (uint32_t)position.length) : scalar;
    DxValue *slice = slice_of(shader, pointer, position.member, type);
    return position.index ? dx_address(dx, LIST(slice, dx_number(dx, 0), position.index), false) : slice;
}

DxValue *find_local_slice(Shader *shader, Pointer pointer, uint32_t *element) {
    SlicePosition position = position_of(shader, pointer);
    *element = position.index ? (uint32_t)position.index->bits : 0;
    return slice_entry(shader, pointer, position.member)->value;
}

static bool is_composite(const Shader *shader, Id type) {
    SpvOp kind = kind_of(shader, type);
    return kind == SpvOpTypeStruct || kind == SpvOpTypeArray || kind == SpvOpTypeMatrix || kind == SpvOpTypeVector;
}

// If the last step chooses a slice by a computed index, removes that step from the pointer and returns the index.
static DxValue *take_chosen_lane(const Shader *shader, Pointer *pointer) {
    const PointerStep *last = pointer->depth ? &pointer->steps[pointer->depth - 1] : NULL;
    if (!last || !selects_slice(shader, *pointer, last) || dx_is_number(last->index))
        return NULL;
    pointer->depth--;
    pointer->type = last->whole;
    return last->index;
}

DxValue *load_local(Shader *shader, Pointer pointer) {
    DxModule *dx = shader->dx;
    DxValue *lane = take_chosen_lane(shader, &pointer);
    if (lane)
        return choose_part(shader->dx, load_parts(shader, pointer), lane);
    if (is_composite(shader, pointer.type))
        return load_parts(shader, pointer);
    DxValue *address = local_address(shader, pointer);
    // DXC writes only arrays as constant globals, and Wine's vkd3d takes no others.
    bool is_scalar_table = constant_of(shader, pointer) && address->opcode != OP_ADDRESS;
    DxValue *value = is_scalar_table ? address->global->initializer : dx_load(dx, address);
    return kind_of(shader, pointer.type) == SpvOpTypeBool
               ? dx_is_nonzero(dx, value)
               : dx_resize(shader->dx, value, type_for(shader, pointer.type), false);
}

void store_local(Shader *shader, Pointer pointer, DxValue *value) {
    DxModule *dx = shader->dx;
    if (constant_of(shader, pointer))
        return;
    DxValue *lane = take_chosen_lane(shader, &pointer);
    if (lane)
        value = replace_lane(shader, load_parts(shader, pointer), value, lane);
    if (is_composite(shader, pointer.type)) {
        store_parts(shader, pointer, value);
        return;
    }
    value = as_stored(shader, pointer, value);
    dx_store(dx, value, local_address(shader, pointer));
}
