// Typed pointers from opaque ones. The validator refuses most casts of pointers, and LLVM folds GEPs of zeros away
// and turns constant ones into offsets in bytes, so those are first spelled as indices again.
#include "llvm/dxil/importer.h"

static LLVMTypeRef byte_type(const Importer *importer) {
    return LLVMInt8TypeInContext(importer->ir->context);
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

// The type that the pointer's uses want, or NULL if none tells. An aggregate wins, since the other uses may be of its
// first member.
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
typedef struct PointerAccess {
    LLVMTypeRef source, result;
    Values indices;
} PointerAccess;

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

static void add_index(Importer *importer, PointerAccess *access, uint64_t index) {
    ARRAY_PUSH(importer->dx->arena, access->indices, ir_number(importer->ir, (uint32_t)index));
}

// Goes down to `wanted` or to a scalar. False if none of them starts at that offset.
static bool find_offset(Importer *importer, PointerAccess *access, uint64_t offset, LLVMTypeRef wanted) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(importer->ir->module);
    if (!LLVMTypeIsSized(access->source) || offset >= LLVMABISizeOfType(layout, access->source))
        return false;
    add_index(importer, access, 0);
    for (access->result = access->source; ir_part_count(access->result) && (offset || access->result != wanted);) {
        LLVMTypeRef type = access->result;
        bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
        uint64_t stride = MAX(LLVMABISizeOfType(layout, ir_part_type(type, 0)), 1u);
        uint32_t index = is_struct ? LLVMElementAtOffset(layout, type, offset) : (uint32_t)(offset / stride);
        if (index >= ir_part_count(type))
            return false;
        offset -= is_struct ? LLVMOffsetOfElement(layout, type, index) : index * stride;
        access->result = ir_part_type(type, index);
        add_index(importer, access, index);
    }
    return offset == 0;
}

static bool is_byte_offset(const Importer *importer, LLVMValueRef gep) {
    return LLVMGetGEPSourceElementType(gep) == byte_type(importer) && LLVMGetNumOperands(gep) == 2 &&
           LLVMIsAConstantInt(LLVMGetOperand(gep, 1));
}

static PointerAccess access_of(Importer *importer, LLVMValueRef gep) {
    LLVMTypeRef base = recovered_pointee(importer, LLVMGetOperand(gep, 0)), source = LLVMGetGEPSourceElementType(gep),
                parent;
    PointerAccess access = {.source = base};
    if (is_byte_offset(importer, gep) &&
        find_offset(importer, &access, (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(gep, 1)),
                    pointee_from_uses(gep)))
        return access;
    access = (PointerAccess){source, source, {0}};
    unsigned count = (unsigned)LLVMGetNumOperands(gep);
    // Stepping from an array's first element is indexing that array.
    uint32_t depth = count > 1 ? depth_within(base, source, &parent) : 0;
    if (depth && (LLVMGetTypeKind(parent) == LLVMArrayTypeKind || LLVMGetOperand(gep, 1) == ir_number(importer->ir, 0)))
        for (access.source = base; depth; depth--)
            add_index(importer, &access, 0);
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        ARRAY_PUSH(importer->dx->arena, access.indices, index);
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

static LLVMTypeRef parameter_pointee(Importer *importer, LLVMValueRef parameter) {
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
            recovered_pointee(importer, LLVMGetOperand(call, index)) != byte_type(importer))
            return recovered_pointee(importer, LLVMGetOperand(call, index));
    }
    return pointee_from_uses(parameter);
}

// The pointee of a phi or a select is what its uses want, since its operands can be indexed to match.
static LLVMTypeRef choice_pointee(Importer *importer, LLVMValueRef choice) {
    LLVMTypeRef wanted = pointee_from_uses(choice);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(choice) && (!wanted || wanted == byte_type(importer)); i++)
        if (is_pointer(LLVMGetOperand(choice, i)))
            wanted = recovered_pointee(importer, LLVMGetOperand(choice, i));
    return wanted;
}

LLVMTypeRef returned_pointee(const Importer *importer, LLVMValueRef function) {
    const char *name = ir_name(function),
               *dot = text_starts_with(name, "dx.op.") ? strchr(name + strlen("dx.op."), '.') : NULL;
    bool gives_pointer =
        dot && LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(function))) == LLVMPointerTypeKind;
    return gives_pointer ? LLVMGetTypeByName2(importer->ir->context, dot + 1) : NULL;
}

static LLVMTypeRef find_pointee(Importer *importer, LLVMValueRef pointer) {
    if (LLVMIsAGlobalValue(pointer))
        return LLVMGlobalGetValueType(pointer);
    if (LLVMIsAArgument(pointer))
        return parameter_pointee(importer, pointer);
    switch (opcode_of(pointer)) {
    case LLVMAlloca: return LLVMGetAllocatedType(pointer);
    case LLVMGetElementPtr: return access_of(importer, pointer).result;
    case LLVMFreeze:
    case LLVMBitCast:
    case LLVMAddrSpaceCast: return recovered_pointee(importer, LLVMGetOperand(pointer, 0));
    case LLVMCall: return returned_pointee(importer, LLVMGetCalledValue(pointer));
    case LLVMIntToPtr: return pointee_from_uses(pointer);
    case LLVMPHI:
    case LLVMSelect: return choice_pointee(importer, pointer);
    default: return NULL;
    }
}

// While a pointer's pointee is being inferred it counts as bytes, which ends cycles.
LLVMTypeRef recovered_pointee(Importer *importer, LLVMValueRef pointer) {
    LLVMTypeRef pointee = pointer_map_get(&importer->pointees, pointer);
    if (pointee)
        return pointee;
    pointer_map_set(&importer->pointees, pointer, byte_type(importer));
    pointee = find_pointee(importer, pointer);
    if (pointee)
        pointer_map_set(&importer->pointees, pointer, pointee);
    return pointee ? pointee : byte_type(importer);
}

DxValues address_operands(Importer *importer, LLVMValueRef gep) {
    PointerAccess access = access_of(importer, gep);
    DxValues operands = {0};
    ARRAY_PUSH(importer->dx->arena, operands, pointing_at(importer, LLVMGetOperand(gep, 0), access.source));
    FOR_EACH(LLVMValueRef, index, access.indices)
        ARRAY_PUSH(importer->dx->arena, operands, import_value(importer, *index));
    return operands;
}

// `depth` is that of the first member which is wanted, or 0 for a bitcast.
static DxValue *convert(DxModule *dx, DxValue *pointer, DxType *type, uint32_t depth) {
    if (dx_is_zero(pointer) || dx_is_undefined(pointer))
        return (dx_is_zero(pointer) ? dx_zero : dx_undefined)(type);
    DxValue form = {.opcode = depth ? OP_ADDRESS : OP_BITCAST,
                    .flags = pointer->flags & IS_CONSTANT,
                    .count = depth ? depth + 2 : 1,
                    .type = type,
                    .bits = depth != 0};
    form.operands = NEW_ARRAY(dx->arena, DxValue *, form.count);
    for (uint32_t i = 0; i < form.count; i++)
        form.operands[i] = i ? dx_number(dx, 0) : pointer;
    return (dx_is_constant(pointer) ? dx_intern : dx_append)(dx, &form);
}

DxValue *pointing_at(Importer *importer, LLVMValueRef value, LLVMTypeRef pointee) {
    DxValue *imported = import_value(importer, value);
    if (!is_pointer(value))
        return imported;
    LLVMTypeRef wanted = pointee ? pointee : byte_type(importer), own = recovered_pointee(importer, value), parent;
    if (wanted == own)
        return imported;
    DxType *type = dx_pointer_type(import_type(importer, wanted), imported->type->space);
    return type == imported->type ? imported
                                  : convert(importer->dx, imported, type, depth_within(own, wanted, &parent));
}
