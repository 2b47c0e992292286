// Typed pointers from opaque ones. The validator refuses most casts of pointers, and LLVM folds GEPs of zeros away
// and turns constant ones into offsets in bytes, so those are first spelled as indices again.
#include "dxil/bitcode/writer.h"

static LLVMTypeRef byte_type(const Writer *writer) {
    return LLVMInt8TypeInContext(writer->ir->context);
}

static LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

static LLVMTypeRef pointee_wanted_by(LLVMValueRef user, LLVMValueRef pointer) {
    switch (opcode_of(user)) {
    case LLVMLoad: return LLVMTypeOf(user);
    case LLVMStore: return LLVMGetOperand(user, 1) == pointer ? LLVMTypeOf(LLVMGetOperand(user, 0)) : NULL;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return LLVMTypeOf(LLVMGetOperand(user, 1));
    case LLVMGetElementPtr: return LLVMGetGEPSourceElementType(user);
    default: return NULL;
    }
}

// An aggregate wins, since the other uses may be of its first member. NULL if no use tells.
static LLVMTypeRef pointee_from_uses(LLVMValueRef pointer) {
    LLVMTypeRef best = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMTypeRef wanted = pointee_wanted_by(LLVMGetUser(use), pointer);
        if (wanted && ir_part_count(wanted))
            return wanted;
        best = best ? best : wanted;
    }
    return best;
}

// A GEP as it is written.
typedef struct Access {
    LLVMTypeRef source, result;
    Values indices;
} Access;

// How many first members deep `inner` is within `outer`, or 0. `parent` gets the type just around it.
static uint32_t depth_within(LLVMTypeRef outer, LLVMTypeRef inner, LLVMTypeRef *parent) {
    for (uint32_t depth = 1; ir_part_count(outer); depth++) {
        *parent = outer;
        outer = ir_part_type(outer, 0);
        if (outer == inner)
            return depth;
    }
    return 0;
}

static void add_index(Writer *writer, Access *access, uint64_t index) {
    ARRAY_PUSH(writer->arena, access->indices, ir_number(writer->ir, (uint32_t)index));
}

// Goes down to `wanted` or to a scalar. False if none of them starts at that offset.
static bool find_offset(Writer *writer, Access *access, uint64_t offset, LLVMTypeRef wanted) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(writer->ir->module);
    if (!LLVMTypeIsSized(access->source) || offset >= LLVMABISizeOfType(layout, access->source))
        return false;
    add_index(writer, access, 0);
    for (access->result = access->source; ir_part_count(access->result) && (offset || access->result != wanted);) {
        LLVMTypeRef type = access->result;
        bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
        uint64_t stride = MAX(LLVMABISizeOfType(layout, ir_part_type(type, 0)), 1u);
        uint32_t index = is_struct ? LLVMElementAtOffset(layout, type, offset) : (uint32_t)(offset / stride);
        if (index >= ir_part_count(type))
            return false;
        offset -= is_struct ? LLVMOffsetOfElement(layout, type, index) : index * stride;
        access->result = ir_part_type(type, index);
        add_index(writer, access, index);
    }
    return offset == 0;
}

static bool is_byte_offset(const Writer *writer, LLVMValueRef gep) {
    return LLVMGetGEPSourceElementType(gep) == byte_type(writer) && LLVMGetNumOperands(gep) == 2 &&
           LLVMIsAConstantInt(LLVMGetOperand(gep, 1));
}

static Access access_of(Writer *writer, LLVMValueRef gep) {
    LLVMTypeRef base = recovered_pointee(writer, LLVMGetOperand(gep, 0)), source = LLVMGetGEPSourceElementType(gep),
                parent;
    Access access = {.source = base};
    if (is_byte_offset(writer, gep) &&
        find_offset(writer, &access, (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(gep, 1)),
                    pointee_from_uses(gep)))
        return access;
    access = (Access){source, source, {0}};
    unsigned count = (unsigned)LLVMGetNumOperands(gep);
    // Stepping from an array's first element is indexing that array.
    uint32_t depth = count > 1 ? depth_within(base, source, &parent) : 0;
    if (depth && (LLVMGetTypeKind(parent) == LLVMArrayTypeKind || LLVMGetOperand(gep, 1) == ir_number(writer->ir, 0)))
        for (access.source = base; depth; depth--)
            add_index(writer, &access, 0);
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        ARRAY_PUSH(writer->arena, access.indices, index);
        if (i > 1)
            access.result =
                ir_part_type(access.result, LLVMIsAConstantInt(index) ? (uint32_t)LLVMConstIntGetZExtValue(index) : 0);
    }
    return access;
}

static LLVMTypeRef stated_pointee(LLVMValueRef function, unsigned index) {
    static const char *const names[] = {"byref", "byval", "sret"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(
            function, 1 + index, LLVMGetEnumAttributeKindForName(names[i], strlen(names[i])));
        if (attribute)
            return LLVMGetTypeAttributeValue(attribute);
    }
    return NULL;
}

static LLVMTypeRef parameter_pointee(Writer *writer, LLVMValueRef parameter) {
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != parameter)
        index++;
    if (stated_pointee(function, index))
        return stated_pointee(function, index);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (call && LLVMGetCalledValue(call) == function &&
            LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(function) &&
            recovered_pointee(writer, LLVMGetOperand(call, index)) != byte_type(writer))
            return recovered_pointee(writer, LLVMGetOperand(call, index));
    }
    return pointee_from_uses(parameter);
}

// Of a phi or a select: what its uses want, since its operands can be brought to that by indexing.
static LLVMTypeRef choice_pointee(Writer *writer, LLVMValueRef choice) {
    LLVMTypeRef wanted = pointee_from_uses(choice);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(choice) && (!wanted || wanted == byte_type(writer)); i++)
        if (is_pointer(LLVMGetOperand(choice, i)))
            wanted = recovered_pointee(writer, LLVMGetOperand(choice, i));
    return wanted;
}

LLVMTypeRef returned_pointee(const Writer *writer, LLVMValueRef function) {
    const char *name = ir_name(function),
               *dot = text_starts_with(name, "dx.op.") ? strchr(name + strlen("dx.op."), '.') : NULL;
    bool gives_pointer =
        dot && LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(function))) == LLVMPointerTypeKind;
    return gives_pointer ? LLVMGetTypeByName2(writer->ir->context, dot + 1) : NULL;
}

static LLVMTypeRef find_pointee(Writer *writer, LLVMValueRef pointer) {
    if (LLVMIsAGlobalValue(pointer))
        return LLVMGlobalGetValueType(pointer);
    if (LLVMIsAArgument(pointer))
        return parameter_pointee(writer, pointer);
    switch (opcode_of(pointer)) {
    case LLVMAlloca: return LLVMGetAllocatedType(pointer);
    case LLVMGetElementPtr: return access_of(writer, pointer).result;
    case LLVMFreeze:
    case LLVMBitCast:
    case LLVMAddrSpaceCast: return recovered_pointee(writer, LLVMGetOperand(pointer, 0));
    case LLVMCall: return returned_pointee(writer, LLVMGetCalledValue(pointer));
    case LLVMIntToPtr: return pointee_from_uses(pointer);
    case LLVMPHI:
    case LLVMSelect: return choice_pointee(writer, pointer);
    default: return NULL;
    }
}

// While the answer is being sought it is bytes, which ends cycles.
LLVMTypeRef recovered_pointee(Writer *writer, LLVMValueRef pointer) {
    LLVMTypeRef pointee = pointer_map_get(&writer->pointees, pointer);
    if (pointee)
        return pointee;
    pointer_map_set(&writer->pointees, pointer, byte_type(writer));
    pointee = find_pointee(writer, pointer);
    if (pointee)
        pointer_map_set(&writer->pointees, pointer, pointee);
    return pointee ? pointee : byte_type(writer);
}

static void add_gep_operand(Writer *writer, Item *item, bool is_constant) {
    if (is_constant)
        add_number(writer, item->type);
    add_item(writer, is_constant ? OPERAND_ABSOLUTE : OPERAND_TYPED, item);
}

static uint32_t add_access(Writer *writer, Item *base, Access access, bool is_constant, bool is_in_bounds) {
    if (!is_constant)
        add_number(writer, is_in_bounds);
    add_number(writer, type_number(writer, access.source));
    add_gep_operand(writer, base, is_constant);
    FOR_EACH(LLVMValueRef, index, access.indices)
        add_gep_operand(writer, item_of(writer, *index), is_constant);
    return !is_constant ? CODE_GEP : is_in_bounds ? CONSTANT_INBOUNDS_GEP : CONSTANT_GEP;
}

uint32_t add_gep(Writer *writer, LLVMValueRef gep) {
    Access access = access_of(writer, gep);
    return add_access(writer, item_pointing_at(writer, LLVMGetOperand(gep, 0), access.source), access,
                      LLVMIsConstant(gep), LLVMIsInBounds(gep));
}

// Returns the record's code.
static uint32_t add_conversion(Writer *writer, Item *from, const Item *to) {
    if (from->is_constant && (from->record.code == CONSTANT_NULL || from->record.code == CONSTANT_UNDEFINED))
        return from->record.code;
    LLVMTypeRef parent;
    uint32_t depth = depth_within(from->pointee, to->pointee, &parent);
    if (depth) {
        Access access = {from->pointee, to->pointee, {0}};
        for (uint32_t i = 0; i <= depth; i++)
            add_index(writer, &access, 0);
        return add_access(writer, from, access, from->is_constant, true);
    }
    if (from->is_constant) {
        add_number(writer, CAST_BITS);
        add_gep_operand(writer, from, true);
        return CONSTANT_CAST;
    }
    add_item(writer, OPERAND_TYPED, from);
    add_number(writer, to->type);
    add_number(writer, CAST_BITS);
    return CODE_CAST;
}

static Item *convert(Writer *writer, Item *from, LLVMTypeRef pointee, uint32_t address_space) {
    Item *to = new_item(writer);
    to->pointee = pointee;
    to->type = pointer_type_number(writer, type_number(writer, pointee), address_space);
    if (to->type == from->type)
        return from;
    uint32_t start = begin_record(writer), code = add_conversion(writer, from, to);
    if (from->is_constant)
        define_constant(writer, to, start, code);
    else
        add_step(writer, end_record(writer, start, code), to);
    return to;
}

Item *item_pointing_at(Writer *writer, LLVMValueRef value, LLVMTypeRef pointee) {
    Item *item = item_of(writer, value);
    if (!item->pointee || item->pointee == pointee)
        return item;
    const void *pair[] = {item, pointee};
    Bytes key = {(const char *)pair, sizeof pair};
    Item *converted = map_get(&writer->constant_casts, key);
    if (converted)
        return converted;
    converted =
        convert(writer, item, pointee ? pointee : byte_type(writer), LLVMGetPointerAddressSpace(LLVMTypeOf(value)));
    if (item->is_constant)
        map_entry(&writer->constant_casts, key)->value = converted;
    return converted;
}
