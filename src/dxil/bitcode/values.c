// The item of each value, and the records of constants and globals.
#include "dxil/bitcode/writer.h"

static void refuse_value(Writer *writer, LLVMValueRef value) {
    char *spelling = LLVMPrintValueToString(value);
    ir_fail(writer->ir, KILN_SEVERITY_ERROR, "DXIL cannot express %.200s [not-in-dxil]", spelling);
    LLVMDisposeMessage(spelling);
}

void define_constant(Writer *writer, Item *item, uint32_t start, uint32_t code) {
    item->record = end_record(writer, start, code);
    item->is_constant = true;
    item->depth = 1;
    for (uint32_t i = 0; i < item->record.count; i++)
        if (item->record.operands[i].kind != OPERAND_NUMBER)
            item->depth = MAX(item->depth, item->record.operands[i].item->depth + 1);
}

// LLVM reads back only 64 bits, but folds a shift of a constant.
static uint32_t add_integer(Writer *writer, LLVMValueRef integer) {
    LLVMTypeRef type = LLVMTypeOf(integer), word = LLVMInt64TypeInContext(writer->ir->context);
    if (LLVMGetIntTypeWidth(type) <= 64) {
        add_number(writer, signed_number(LLVMConstIntGetSExtValue(integer)));
        return CONSTANT_INTEGER;
    }
    for (; !LLVMIsNull(integer); integer = LLVMBuildLShr(writer->ir->builder, integer, ir_integer(type, 64), ""))
        add_number(writer, signed_number(LLVMConstIntGetSExtValue(LLVMConstTrunc(integer, word))));
    return CONSTANT_WIDE_INTEGER;
}

static uint64_t bits_of(const Writer *writer, LLVMValueRef scalar) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(scalar));
    unsigned width = kind == LLVMHalfTypeKind ? 16 : kind == LLVMFloatTypeKind ? 32 : 64;
    if (kind != LLVMIntegerTypeKind)
        scalar = LLVMConstBitCast(scalar, LLVMIntTypeInContext(writer->ir->context, width));
    return LLVMConstIntGetZExtValue(scalar);
}

// LLVM 3.7 has no packed form for halves.
static uint32_t add_aggregate(Writer *writer, LLVMValueRef aggregate) {
    LLVMTypeRef type = LLVMTypeOf(aggregate);
    bool is_packed =
        LLVMIsAConstantDataSequential(aggregate) && LLVMGetTypeKind(LLVMGetElementType(type)) != LLVMHalfTypeKind;
    for (uint32_t i = 0, count = ir_part_count(type); i < count; i++) {
        LLVMValueRef part = LLVMGetAggregateElement(aggregate, i);
        if (is_packed)
            add_number(writer, bits_of(writer, part));
        else
            add_item(writer, OPERAND_ABSOLUTE, item_pointing_at(writer, part, NULL));
    }
    return is_packed ? CONSTANT_DATA : CONSTANT_AGGREGATE;
}

static uint32_t add_expression(Writer *writer, LLVMValueRef expression) {
    Encoding encoding = encoding_of(LLVMGetConstOpcode(expression));
    if (encoding.code == CODE_GEP)
        return add_gep(writer, expression);
    if (encoding.code != CODE_CAST && encoding.code != CODE_BINARY)
        return 0;
    Item *first = item_of(writer, LLVMGetOperand(expression, 0));
    add_number(writer, encoding.variant);
    if (encoding.code == CODE_CAST)
        add_number(writer, first->type);
    add_item(writer, OPERAND_ABSOLUTE, first);
    if (encoding.code == CODE_BINARY)
        add_item(writer, OPERAND_ABSOLUTE, item_of(writer, LLVMGetOperand(expression, 1)));
    return encoding.code == CODE_CAST ? CONSTANT_CAST : CONSTANT_BINARY;
}

// Returns the record's code, or 0 if there is none.
static uint32_t add_constant(Writer *writer, LLVMValueRef constant) {
    if (LLVMIsNull(constant))
        return CONSTANT_NULL;
    if (LLVMIsUndef(constant))
        return CONSTANT_UNDEFINED;
    if (LLVMIsAConstantExpr(constant))
        return add_expression(writer, constant);
    if (ir_part_count(LLVMTypeOf(constant)))
        return add_aggregate(writer, constant);
    if (LLVMIsAConstantInt(constant))
        return add_integer(writer, constant);
    if (!LLVMIsAConstantFP(constant))
        return 0;
    add_number(writer, bits_of(writer, constant));
    return CONSTANT_FLOAT;
}

static void translate_constant(Writer *writer, LLVMValueRef constant, Item *item) {
    item->is_constant = true;
    if (LLVMIsAFunction(constant) || LLVMIsAGlobalVariable(constant) || writer->ir->diagnostics->error_count)
        return;
    uint32_t start = begin_record(writer), code = add_constant(writer, constant);
    define_constant(writer, item, start, code);
    if (!code)
        refuse_value(writer, constant);
}

static void find_type(Writer *writer, LLVMValueRef value, Item *item) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) != LLVMPointerTypeKind) {
        item->type = LLVMGetTypeKind(type) == LLVMLabelTypeKind ? 0 : type_number(writer, type);
        return;
    }
    item->pointee = recovered_pointee(writer, value);
    if (LLVMIsAFunction(value))
        item->signature = signature_number(writer, value);
    uint32_t pointee = LLVMIsAFunction(value) ? item->signature : type_number(writer, item->pointee);
    item->type = pointer_type_number(writer, pointee, LLVMGetPointerAddressSpace(type));
}

Item *item_of(Writer *writer, LLVMValueRef value) {
    Item *item = pointer_map_get(&writer->values, value);
    if (item)
        return item;
    if (LLVMIsAFreezeInst(value))
        return item_of(writer, LLVMGetOperand(value, 0));
    item = new_item(writer);
    pointer_map_set(&writer->values, value, item);
    find_type(writer, value, item);
    if (LLVMIsConstant(value))
        translate_constant(writer, value, item);
    return item;
}

static uint32_t linkage_of(LLVMValueRef global) {
    switch (LLVMGetLinkage(global)) {
    case LLVMAppendingLinkage: return 2;
    case LLVMInternalLinkage: return 3;
    case LLVMExternalWeakLinkage: return 7;
    case LLVMCommonLinkage: return 8;
    case LLVMPrivateLinkage: return 9;
    case LLVMAvailableExternallyLinkage: return 12;
    case LLVMWeakAnyLinkage: return 16;
    case LLVMWeakODRLinkage: return 17;
    case LLVMLinkOnceAnyLinkage: return 18;
    case LLVMLinkOnceODRLinkage: return 19;
    default: return 0;
    }
}

static void end_global(Writer *writer, LLVMValueRef global, uint32_t start, uint32_t code) {
    Item *item = item_of(writer, global);
    item->record = end_record(writer, start, code);
    ARRAY_PUSH(writer->arena, writer->globals, (Symbol){ir_name(global), item});
}

static void translate_variable(Writer *writer, LLVMValueRef variable) {
    enum { HAS_VALUE_TYPE = 2 };
    LLVMValueRef initializer = LLVMGetInitializer(variable);
    uint32_t start = begin_record(writer), space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
    add_number(writer, type_number(writer, LLVMGlobalGetValueType(variable)));
    add_number(writer, space << 2 | HAS_VALUE_TYPE | (uint32_t)LLVMIsGlobalConstant(variable));
    add_item(writer, OPERAND_OPTIONAL, initializer ? item_pointing_at(writer, initializer, NULL) : NULL);
    add_number(writer, linkage_of(variable));
    add_number(writer, alignment_of(variable));
    for (int i = 0; i < 3; i++) // section, visibility, thread-local mode
        add_number(writer, 0);
    add_number(writer, LLVMGetUnnamedAddress(variable) == LLVMGlobalUnnamedAddr);
    end_global(writer, variable, start, MODULE_VARIABLE);
}

static void translate_function(Writer *writer, LLVMValueRef function) {
    uint32_t start = begin_record(writer);
    add_number(writer, item_of(writer, function)->signature);
    add_number(writer, LLVMCCallConv);
    add_number(writer, (uint64_t)LLVMIsDeclaration(function));
    add_number(writer, linkage_of(function));
    add_number(writer, attribute_list_number(writer, function));
    for (int i = 0; i < 3; i++) // alignment, section, visibility
        add_number(writer, 0);
    end_global(writer, function, start, MODULE_FUNCTION);
}

void translate_globals(Writer *writer) {
    for (LLVMValueRef global = LLVMGetFirstGlobal(writer->ir->module); global; global = LLVMGetNextGlobal(global))
        translate_variable(writer, global);
    FOR_EACH_FUNCTION(function, writer->ir)
        if (!LLVMIsDeclaration(function) || pointer_map_get(&writer->values, function))
            translate_function(writer, function);
}
