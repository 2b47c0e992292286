// The SPIR-V back end crashes on a phi of arrays or structs, and on one that is built up from a partial constant. DXIL
// has no values of such types.
#include "llvm/aggregates.h"

static bool is_aggregate(LLVMValueRef value) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind;
}

static LLVMValueRef phi_of_part(Ir *ir, LLVMValueRef phi, uint32_t part) {
    LLVMPositionBuilderBefore(ir->builder, phi);
    LLVMValueRef split = LLVMBuildPhi(ir->builder, ir_part_type(LLVMTypeOf(phi), part), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMPositionBuilderBefore(ir->builder, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
        ir_add_incoming(split, ir_extract(ir, LLVMGetIncomingValue(phi, i), part), LLVMGetIncomingBlock(phi, i));
    }
    return split;
}

static LLVMValueRef split_choice(Ir *ir, LLVMValueRef choice) {
    LLVMTypeRef type = LLVMTypeOf(choice);
    LLVMValueRef *parts = NEW_ARRAY(ir->arena, LLVMValueRef, ir_part_count(type));
    for (uint32_t i = 0; i < ir_part_count(type); i++) {
        LLVMValueRef chosen = LLVMIsAPHINode(choice) ? NULL : ir_extract(ir, LLVMGetOperand(choice, 1), i);
        parts[i] = chosen ? LLVMBuildSelect(ir->builder, LLVMGetOperand(choice, 0), chosen,
                                            ir_extract(ir, LLVMGetOperand(choice, 2), i), "")
                          : phi_of_part(ir, choice, i);
    }
    ir_position_after_phis(ir, choice);
    return ir_compose(ir, type, parts);
}

static LLVMValueRef split_store(Ir *ir, LLVMValueRef store) {
    LLVMValueRef whole = LLVMGetOperand(store, 0);
    for (uint32_t i = 0; i < ir_part_count(LLVMTypeOf(whole)); i++) {
        if (ir_is_target_type(ir_part_type(LLVMTypeOf(whole), i), "spirv.Padding"))
            continue;
        LLVMValueRef part = ir_extract(ir, whole, i);
        LLVMBuildStore(ir->builder, part,
                       LLVMBuildGEP2(ir->builder, LLVMTypeOf(whole), LLVMGetOperand(store, 1),
                                     VALUES(ir_number(ir, 0), ir_number(ir, i)), ""));
    }
    return store;
}

// A simpler value for the extractvalue, or NULL if there is none.
static LLVMValueRef simpler_extract(Ir *ir, LLVMValueRef extract) {
    LLVMValueRef value = LLVMGetOperand(extract, 0);
    if (LLVMGetNumIndices(extract) == 1 && !LLVMIsConstant(value) &&
        !(LLVMIsAInsertValueInst(value) && LLVMGetNumIndices(value) == 1))
        return NULL;
    if (LLVMGetNumIndices(extract) == 1 && LLVMIsAInsertValueInst(value) &&
        LLVMGetIndices(value)[0] != LLVMGetIndices(extract)[0])
        value = LLVMGetOperand(value, 0);
    for (unsigned i = 0; i < LLVMGetNumIndices(extract); i++)
        value = ir_extract(ir, value, LLVMGetIndices(extract)[i]);
    return value;
}

static LLVMValueRef simpler(Ir *ir, LLVMValueRef item) {
    if (LLVMIsAExtractValueInst(item))
        return simpler_extract(ir, item);
    if (LLVMIsAInsertValueInst(item) && LLVMGetNumIndices(item) > 1)
        return ir_insert_at(ir, LLVMGetOperand(item, 0), LLVMGetOperand(item, 1), LLVMGetIndices(item),
                            LLVMGetNumIndices(item));
    if ((LLVMIsAPHINode(item) || LLVMIsASelectInst(item)) && is_aggregate(item))
        return split_choice(ir, item);
    return LLVMIsAStoreInst(item) && LLVMIsAInsertValueInst(LLVMGetOperand(item, 0)) ? split_store(ir, item) : NULL;
}

bool split_aggregates(Ir *ir) {
    bool any = false;
    for (bool changed = true; changed; any |= changed) {
        changed = false;
        Values instructions = ir_instructions(ir, NULL);
        FOR_EACH(LLVMValueRef, item, instructions) {
            LLVMPositionBuilderBefore(ir->builder, *item);
            LLVMValueRef replacement = simpler(ir, *item);
            if (replacement)
                ir_replace(*item, replacement);
            changed |= replacement != NULL;
        }
    }
    return any;
}
