// The table of types. A type is numbered when it is first asked for, after its parts.
#include "dxil/bitcode/writer.h"

static uint32_t append_type(Writer *writer, Record record) {
    ARRAY_PUSH(writer->arena, writer->types, record);
    return writer->type_count++;
}

static uint32_t end_shared_type(Writer *writer, uint32_t start, uint32_t code) {
    Record record = end_record(writer, start, code);
    MapEntry *entry = record_entry(&writer->type_records, record);
    if (!entry->value)
        entry->value = (void *)(uintptr_t)(append_type(writer, record) + 1);
    return (uint32_t)(uintptr_t)entry->value - 1;
}

uint32_t pointer_type_number(Writer *writer, uint32_t pointee, uint32_t address_space) {
    uint32_t start = begin_record(writer);
    add_number(writer, pointee);
    add_number(writer, address_space);
    return end_shared_type(writer, start, TYPE_CODE_POINTER);
}

uint32_t signature_number(Writer *writer, LLVMValueRef function) {
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    LLVMTypeRef pointee = returned_pointee(writer, function);
    uint32_t start = begin_record(writer);
    add_number(writer, (uint64_t)LLVMIsFunctionVarArg(type));
    add_number(writer, pointee ? pointer_type_number(writer, type_number(writer, pointee), 0)
                               : type_number(writer, LLVMGetReturnType(type)));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        add_number(writer, item_of(writer, LLVMGetParam(function, i))->type);
    return end_shared_type(writer, start, TYPE_CODE_FUNCTION);
}

static uint32_t translate_struct(Writer *writer, LLVMTypeRef type) {
    uint32_t start = begin_record(writer);
    add_number(writer, (uint64_t)LLVMIsPackedStruct(type));
    for (uint32_t i = 0; i < ir_part_count(type); i++)
        add_number(writer, type_number(writer, ir_part_type(type, i)));
    if (LLVMIsLiteralStruct(type))
        return end_shared_type(writer, start, TYPE_CODE_STRUCT);
    const char *name = LLVMGetStructName(type);
    if (name && *name)
        ARRAY_PUSH(writer->arena, writer->types, text_record(writer, TYPE_CODE_NAME, bytes_of(name)));
    return append_type(writer,
                       end_record(writer, start, LLVMIsOpaqueStruct(type) ? TYPE_CODE_OPAQUE : TYPE_CODE_NAMED_STRUCT));
}

static uint32_t refuse_type(Writer *writer, LLVMTypeRef type) {
    char *spelling = LLVMPrintTypeToString(type);
    ir_fail(writer->ir, KILN_SEVERITY_ERROR, "DXIL has no type %s [not-in-dxil]", spelling);
    LLVMDisposeMessage(spelling);
    return 0;
}

static uint32_t translate_hit_object(Writer *writer) {
    LLVMContextRef context = writer->ir->context;
    LLVMTypeRef type = LLVMStructCreateNamed(context, "dx.types.HitObject");
    LLVMStructSetBody(type, &(LLVMTypeRef){LLVMPointerTypeInContext(context, 0)}, 1, false);
    return type_number(writer, type);
}

static uint32_t translate_target_type(Writer *writer, LLVMTypeRef type) {
    if (ir_is_target_type(type, HIT_OBJECT_TYPE))
        return translate_hit_object(writer);
    if (!ir_is_target_type(type, TYPED_POINTER) || LLVMGetTargetExtTypeNumTypeParams(type) != 1)
        return refuse_type(writer, type);
    return pointer_type_number(writer, type_number(writer, LLVMGetTargetExtTypeTypeParam(type, 0)),
                               LLVMGetTargetExtTypeNumIntParams(type) ? LLVMGetTargetExtTypeIntParam(type, 0) : 0);
}

static uint32_t translate_sequence(Writer *writer, LLVMTypeRef type) {
    bool is_array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    if (!is_array && LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMPointerTypeKind)
        return refuse_type(writer, type);
    uint32_t start = begin_record(writer);
    add_number(writer, is_array ? LLVMGetArrayLength2(type) : LLVMGetVectorSize(type));
    add_number(writer, type_number(writer, LLVMGetElementType(type)));
    return end_shared_type(writer, start, is_array ? TYPE_CODE_ARRAY : TYPE_CODE_VECTOR);
}

static uint32_t translate_type(Writer *writer, LLVMTypeRef type) {
    uint32_t start = begin_record(writer);
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind: return end_shared_type(writer, start, TYPE_CODE_VOID);
    case LLVMMetadataTypeKind: return end_shared_type(writer, start, TYPE_CODE_METADATA);
    case LLVMHalfTypeKind: return end_shared_type(writer, start, TYPE_CODE_HALF);
    case LLVMFloatTypeKind: return end_shared_type(writer, start, TYPE_CODE_FLOAT);
    case LLVMDoubleTypeKind: return end_shared_type(writer, start, TYPE_CODE_DOUBLE);
    case LLVMIntegerTypeKind:
        add_number(writer, LLVMGetIntTypeWidth(type));
        return end_shared_type(writer, start, TYPE_CODE_INTEGER);
    case LLVMPointerTypeKind:
        return pointer_type_number(writer, type_number(writer, LLVMInt8TypeInContext(writer->ir->context)),
                                   LLVMGetPointerAddressSpace(type));
    case LLVMArrayTypeKind:
    case LLVMVectorTypeKind: return translate_sequence(writer, type);
    case LLVMStructTypeKind: return translate_struct(writer, type);
    case LLVMTargetExtTypeKind: return translate_target_type(writer, type);
    default: return refuse_type(writer, type);
    }
}

uint32_t type_number(Writer *writer, LLVMTypeRef type) {
    uintptr_t known = (uintptr_t)pointer_map_get(&writer->type_numbers, type);
    if (!known) {
        known = translate_type(writer, type) + 1;
        pointer_map_set(&writer->type_numbers, type, (void *)known);
    }
    return (uint32_t)known - 1;
}
