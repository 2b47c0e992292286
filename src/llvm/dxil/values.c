// Types, constants and metadata.
#include "llvm/dxil/importer.h"

#include <llvm-c/DebugInfo.h>

static DxType *refuse_type(Importer *importer, LLVMTypeRef type) {
    ir_fail(importer->ir, KILN_SEVERITY_ERROR, "DXIL has no type %s [not-in-dxil]", LLVMPrintTypeToString(type));
    return importer->dx->i32;
}

static DxType *import_struct(Importer *importer, LLVMTypeRef type) {
    uint32_t count = ir_part_count(type);
    DxType **members = NEW_ARRAY(importer->dx->arena, DxType *, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = import_type(importer, ir_part_type(type, i));
    if (LLVMIsLiteralStruct(type))
        return dx_unnamed_struct(importer->dx, members, count, LLVMIsPackedStruct(type));
    const char *name = LLVMGetStructName(type);
    DxType *named = dx_new_named_type(importer->dx, LLVMIsOpaqueStruct(type) ? TYPE_OPAQUE : TYPE_STRUCT,
                                      name ? name : "", members, count);
    named->is_packed = LLVMIsPackedStruct(type);
    return named;
}

static DxType *make_dx_type(Importer *importer, LLVMTypeRef type) {
    DxModule *dx = importer->dx;
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind: return dx->void_type;
    case LLVMHalfTypeKind: return dx->f16;
    case LLVMFloatTypeKind: return dx->f32;
    case LLVMDoubleTypeKind: return dx->f64;
    case LLVMIntegerTypeKind: return dx_integer_type(dx, LLVMGetIntTypeWidth(type));
    case LLVMPointerTypeKind: return dx_pointer_type(dx->i8, LLVMGetPointerAddressSpace(type));
    case LLVMStructTypeKind: return import_struct(importer, type);
    case LLVMArrayTypeKind:
        if (LLVMGetArrayLength2(type) > UINT32_MAX)
            break;
        return dx_array_type(import_type(importer, LLVMGetElementType(type)), ir_part_count(type));
    case LLVMVectorTypeKind:
        if (LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMPointerTypeKind)
            break;
        return dx_vector_type(import_type(importer, LLVMGetElementType(type)), ir_part_count(type));
    case LLVMTargetExtTypeKind:
        if (!ir_is_target_type(type, TYPED_POINTER) || LLVMGetTargetExtTypeNumTypeParams(type) != 1)
            break;
        return dx_pointer_type(import_type(importer, LLVMGetTargetExtTypeTypeParam(type, 0)),
                               LLVMGetTargetExtTypeNumIntParams(type) ? LLVMGetTargetExtTypeIntParam(type, 0) : 0);
    default: break;
    }
    return refuse_type(importer, type);
}

DxType *import_type(Importer *importer, LLVMTypeRef type) {
    DxType *known = pointer_map_get(&importer->types, type);
    if (!known)
        pointer_map_set(&importer->types, type, known = make_dx_type(importer, type));
    return known;
}

DxType *type_of_value(Importer *importer, LLVMValueRef value) {
    if (!is_pointer(value))
        return import_type(importer, LLVMTypeOf(value));
    return dx_pointer_type(import_type(importer, recovered_pointee(importer, value)),
                           LLVMGetPointerAddressSpace(LLVMTypeOf(value)));
}

uint8_t import_alignment(LLVMValueRef value) {
    return (uint8_t)(LLVMGetAlignment(value) ? __builtin_ctz(LLVMGetAlignment(value)) + 1 : 0);
}

// LLVM reads back only 64 bits, but folds a shift of a constant.
static DxValues words_of(Importer *importer, LLVMValueRef integer) {
    LLVMTypeRef type = LLVMTypeOf(integer), word = LLVMInt64TypeInContext(importer->ir->context);
    DxValues words = {0};
    for (; !LLVMIsNull(integer); integer = LLVMBuildLShr(importer->ir->builder, integer, ir_integer(type, 64), ""))
        ARRAY_PUSH(importer->dx->arena, words,
                   dx_integer(importer->dx->i64, LLVMConstIntGetZExtValue(LLVMConstTrunc(integer, word))));
    return words;
}

static DxValues operands_of(Importer *importer, LLVMValueRef constant) {
    if (LLVMIsAConstantInt(constant))
        return words_of(importer, constant);
    if (LLVMIsAConstantExpr(constant) && LLVMGetConstOpcode(constant) == LLVMGetElementPtr)
        return address_operands(importer, constant);
    DxValues parts = {0};
    bool is_expression = LLVMIsAConstantExpr(constant) != NULL;
    uint32_t count = is_expression ? (uint32_t)LLVMGetNumOperands(constant) : ir_part_count(LLVMTypeOf(constant));
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(importer->dx->arena, parts,
                   is_expression ? import_value(importer, LLVMGetOperand(constant, i))
                                 : pointing_at(importer, LLVMGetAggregateElement(constant, i), NULL));
    return parts;
}

static DxValue *import_constant(Importer *importer, LLVMValueRef constant) {
    DxType *type = LLVMIsAGlobalValue(constant) ? importer->dx->i32 : type_of_value(importer, constant);
    if (LLVMIsUndef(constant) || importer->ir->diagnostics->error_count)
        return dx_undefined(type);
    if (LLVMIsNull(constant))
        return dx_zero(type);
    if (type->width && type->width <= 64 && (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)))
        return dx_integer(type, LLVMConstIntGetZExtValue(LLVMConstBitCast(
                                    constant, LLVMIntTypeInContext(importer->ir->context, type->width))));
    DxOpcode opcode = LLVMIsAConstantExpr(constant)  ? import_opcode(LLVMGetConstOpcode(constant))
                      : dx_is_composite(type)        ? OP_COMPOSITE
                      : LLVMIsAConstantInt(constant) ? OP_WIDE_NUMBER
                                                     : OP_NUMBER;
    if (opcode == OP_NUMBER || (opcode > OP_ADDRSPACECAST && opcode != OP_ADDRESS)) {
        ir_fail(importer->ir, KILN_SEVERITY_ERROR, "DXIL cannot express %.200s [not-in-dxil]",
                LLVMPrintValueToString(constant));
        return dx_undefined(type);
    }
    DxValues operands = operands_of(importer, constant);
    return dx_intern(importer->dx, &(DxValue){.opcode = opcode,
                                              .flags = IS_CONSTANT,
                                              .count = operands.count,
                                              .type = type,
                                              .operands = operands.items,
                                              .bits = opcode == OP_ADDRESS && LLVMIsInBounds(constant)});
}

DxValue *import_value(Importer *importer, LLVMValueRef value) {
    DxValue *known = pointer_map_get(&importer->values, value);
    if (known)
        return known;
    if (LLVMIsAFreezeInst(value))
        return import_value(importer, LLVMGetOperand(value, 0));
    known = LLVMIsConstant(value)
                ? import_constant(importer, value)
                : dx_new_value(importer->dx, &(DxValue){.opcode = OP_PHI, .type = type_of_value(importer, value)});
    pointer_map_set(&importer->values, value, known);
    return known;
}

DxValue *import_metadata(Importer *importer, LLVMValueRef metadata) {
    DxModule *dx = importer->dx;
    DxValue *node = metadata ? pointer_map_get(&importer->metadata, metadata) : NULL;
    if (node || !metadata)
        return node;
    if (LLVMIsConstant(metadata))
        return import_value(importer, metadata);
    if (LLVMGetMetadataKind(LLVMValueAsMetadata(metadata)) > LLVMMDTupleMetadataKind)
        return NULL;
    if (LLVMIsAMDString(metadata)) {
        unsigned length;
        const char *text = LLVMGetMDString(metadata, &length);
        return dx_string(dx, (Bytes){text, length});
    }
    Values parts = ir_node_items(importer->ir, metadata);
    node = dx_new_value(dx, &(DxValue){.opcode = OP_NODE,
                                       .count = parts.count,
                                       .type = dx->metadata_type,
                                       .operands = NEW_ARRAY(dx->arena, DxValue *, parts.count)});
    pointer_map_set(&importer->metadata, metadata, node);
    for (uint32_t i = 0; i < parts.count; i++)
        node->operands[i] = import_metadata(importer, parts.items[i]);
    return node;
}
