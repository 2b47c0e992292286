// Offsets and strides as packed LLVM types.
#include "llvm/lift/lifter.h"

#include <stdlib.h>

// What a struct says of the matrices in one of its members.
typedef struct MatrixOrder {
    uint32_t stride;
    bool row_major;
} MatrixOrder;

// A `tight` layout has no padding at its end, since Direct3D's packing may put the next member there.
static const LiftedLayout *make_layout(Lifter *lifter, Id type, MatrixOrder order, bool tight);

bool has_explicit_layout(const Lifter *lifter, SpvStorageClass storage) {
    return !lifter->is_kernel &&
           (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
            storage == SpvStorageClassPushConstant || storage == SpvStorageClassPhysicalStorageBuffer ||
            storage == SpvStorageClassShaderRecordBufferKHR);
}

static LiftedLayout *new_layout(Lifter *lifter, LLVMTypeRef type) {
    LiftedLayout *layout = NEW(lifter->arena, LiftedLayout);
    layout->type = type;
    layout->size = (uint32_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(lifter->ir->module), type);
    return layout;
}

static const LiftedLayout *value_layout(Lifter *lifter, LLVMTypeRef type, bool tight) {
    LiftedLayout *layout = new_layout(lifter, type);
    if (tight && ir_part_count(type) == 3) {
        layout->is_split = true;
        layout->size = layout->size / 4 * 3;
    }
    return layout;
}

typedef struct LiftedRecord {
    LlvmTypes types;
    uint32_t size;
} LiftedRecord;

static void pad_to(Lifter *lifter, LiftedRecord *record, uint32_t offset) {
    if (offset < record->size)
        ir_fail(lifter->ir, KILN_SEVERITY_UNSUPPORTED, "lifting a block whose members overlap [cannot-lift]");
    if (offset <= record->size)
        return;
    unsigned gap = offset - record->size;
    ARRAY_PUSH(lifter->arena, record->types,
               LLVMTargetExtTypeInContext(lifter->ir->context, "spirv.Padding", NULL, 0, &gap, 1));
    record->size = offset;
}

static LiftedField add_field(Lifter *lifter, LiftedRecord *record, const LiftedLayout *layout) {
    LiftedField field = {record->types.count, layout};
    for (int i = 0; i < (layout->is_split ? 3 : 1); i++)
        ARRAY_PUSH(lifter->arena, record->types, layout->is_split ? LLVMGetElementType(layout->type) : layout->type);
    record->size += layout->size;
    return field;
}

static LLVMTypeRef packed(Lifter *lifter, const LiftedRecord *record) {
    return LLVMStructTypeInContext(lifter->ir->context, record->types.items, record->types.count, true);
}

static const LiftedLayout *with_size(Lifter *lifter, const LiftedLayout *element, uint32_t size) {
    if (element->size == size && !element->is_split)
        return element;
    LiftedRecord record = {0};
    LiftedField field = add_field(lifter, &record, element);
    pad_to(lifter, &record, size);
    LiftedLayout *wrapper = new_layout(lifter, packed(lifter, &record));
    wrapper->fields = arena_copy(lifter->arena, &field, sizeof field);
    wrapper->is_wrapper = true;
    return wrapper;
}

// As in Clang's constant buffers, a tight array is all but its last element, followed by that one without its padding.
static LiftedLayout *array_layout(Lifter *lifter, const LiftedLayout *element, uint64_t length, uint32_t stride,
                                  bool tight) {
    const LiftedLayout *spaced = with_size(lifter, element, stride ? stride : element->size);
    LLVMTypeRef whole = LLVMArrayType2(spaced->type, length), type = whole;
    if (tight && length && spaced->size > element->size) {
        LLVMTypeRef parts[] = {LLVMArrayType2(spaced->type, length - 1),
                               with_size(lifter, element, element->size)->type};
        type = LLVMStructTypeInContext(lifter->ir->context, parts, 2, true);
    }
    LiftedLayout *layout = new_layout(lifter, type);
    layout->indexed_type = whole;
    layout->element = spaced;
    return layout;
}

static const LiftedLayout *matrix_layout(Lifter *lifter, const Instruction *matrix, MatrixOrder order, bool tight) {
    LLVMTypeRef column = lift_type(lifter, matrix->operands[0]);
    LLVMTypeRef vector = order.row_major ? LLVMVectorType(LLVMGetElementType(column), matrix->operands[1]) : column;
    bool is_short = order.stride && order.stride < new_layout(lifter, vector)->size;
    LiftedLayout *layout =
        array_layout(lifter, value_layout(lifter, vector, tight || is_short),
                     order.row_major ? LLVMGetVectorSize(column) : matrix->operands[1], order.stride, tight);
    layout->is_transposed = order.row_major;
    return layout;
}

static const LiftedLayout *layout_within(Lifter *lifter, Id type, MatrixOrder order, uint32_t room) {
    const LiftedLayout *layout = room ? make_layout(lifter, type, order, false) : NULL;
    return layout && layout->size <= room ? layout : make_layout(lifter, type, order, true);
}

typedef struct LiftedMember {
    uint32_t offset, index;
    MatrixOrder order;
} LiftedMember;

static int compare_members(const void *left, const void *right) {
    const LiftedMember *a = left, *b = right;
    return a->offset != b->offset ? (a->offset < b->offset ? -1 : 1) : a->index < b->index ? -1 : 1;
}

static LiftedMember *members_by_offset(Lifter *lifter, const Instruction *definition) {
    LiftedMember *members = NEW_ARRAY(lifter->arena, LiftedMember, definition->operand_count);
    for (uint32_t i = 0; i < definition->operand_count; i++)
        members[i].index = i;
    for (const Decoration *item = module_id(lifter->module, definition->result)->decorations; item; item = item->next) {
        if (item->member == NO_MEMBER)
            continue;
        if (item->kind == SpvDecorationOffset)
            members[item->member].offset = item->values[0];
        if (item->kind == SpvDecorationMatrixStride)
            members[item->member].order.stride = item->values[0];
        members[item->member].order.row_major |= item->kind == SpvDecorationRowMajor;
    }
    qsort(members, definition->operand_count, sizeof *members, compare_members);
    return members;
}

static const LiftedLayout *struct_layout(Lifter *lifter, const Instruction *definition, bool tight) {
    const LiftedLayout **known = &lifter->notes[definition->result].layouts[tight];
    if (*known)
        return *known;
    const LiftedMember *members = members_by_offset(lifter, definition);
    LiftedField *fields = NEW_ARRAY(lifter->arena, LiftedField, definition->operand_count);
    LiftedRecord record = {0};
    for (uint32_t i = 0; i < definition->operand_count; i++) {
        uint32_t room = i + 1 < definition->operand_count ? members[i + 1].offset - members[i].offset
                        : tight                           ? 0
                                                          : UINT32_MAX;
        pad_to(lifter, &record, members[i].offset);
        fields[members[i].index] = add_field(
            lifter, &record, layout_within(lifter, definition->operands[members[i].index], members[i].order, room));
    }
    const char *name = name_of(lifter, definition->result);
    LLVMTypeRef type = LLVMStructCreateNamed(lifter->ir->context, *name ? name : "block");
    LLVMStructSetBody(type, record.types.items, record.types.count, true);
    LiftedLayout *layout = new_layout(lifter, type);
    layout->fields = fields;
    return *known = layout;
}

static const LiftedLayout *make_layout(Lifter *lifter, Id type, MatrixOrder order, bool tight) {
    const Instruction *definition = definition_of(lifter, type);
    if (definition->opcode == SpvOpTypeStruct)
        return struct_layout(lifter, definition, tight);
    if (definition->opcode == SpvOpTypeMatrix)
        return matrix_layout(lifter, definition, order, tight);
    if (definition->opcode != SpvOpTypeArray && definition->opcode != SpvOpTypeRuntimeArray)
        return value_layout(lifter, lift_type(lifter, type), tight);
    const Decoration *stride = decoration_of(lifter, type, SpvDecorationArrayStride);
    const LiftedLayout *element = layout_within(lifter, definition->operands[0], order,
                                                tight    ? 0
                                                : stride ? stride->values[0]
                                                         : UINT32_MAX);
    uint64_t length = definition->opcode == SpvOpTypeArray ? fixed_value(lifter, definition->operands[1]) : 0;
    return array_layout(lifter, element, length, stride ? stride->values[0] : 0, tight);
}

const LiftedLayout *lifted_layout(Lifter *lifter, Id type) {
    return make_layout(lifter, type, (MatrixOrder){0}, false);
}
