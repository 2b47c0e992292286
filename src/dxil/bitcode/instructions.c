// A function's instructions as records.
#include "dxil/bitcode/writer.h"

#include <llvm-c/DebugInfo.h>

// clang-format off
static const Encoding encodings[] = {
    [LLVMAdd] = {CODE_BINARY, 0}, [LLVMFAdd] = {CODE_BINARY, 0}, [LLVMSub] = {CODE_BINARY, 1},
    [LLVMFSub] = {CODE_BINARY, 1}, [LLVMFNeg] = {CODE_BINARY, 1}, [LLVMMul] = {CODE_BINARY, 2},
    [LLVMFMul] = {CODE_BINARY, 2}, [LLVMUDiv] = {CODE_BINARY, 3}, [LLVMSDiv] = {CODE_BINARY, 4},
    [LLVMFDiv] = {CODE_BINARY, 4}, [LLVMURem] = {CODE_BINARY, 5}, [LLVMSRem] = {CODE_BINARY, 6},
    [LLVMFRem] = {CODE_BINARY, 6}, [LLVMShl] = {CODE_BINARY, 7}, [LLVMLShr] = {CODE_BINARY, 8},
    [LLVMAShr] = {CODE_BINARY, 9}, [LLVMAnd] = {CODE_BINARY, 10}, [LLVMOr] = {CODE_BINARY, 11},
    [LLVMXor] = {CODE_BINARY, 12},
    [LLVMTrunc] = {CODE_CAST, 0}, [LLVMZExt] = {CODE_CAST, 1}, [LLVMSExt] = {CODE_CAST, 2},
    [LLVMFPToUI] = {CODE_CAST, 3}, [LLVMFPToSI] = {CODE_CAST, 4}, [LLVMUIToFP] = {CODE_CAST, 5},
    [LLVMSIToFP] = {CODE_CAST, 6}, [LLVMFPTrunc] = {CODE_CAST, 7}, [LLVMFPExt] = {CODE_CAST, 8},
    [LLVMPtrToInt] = {CODE_CAST, 9}, [LLVMIntToPtr] = {CODE_CAST, 10}, [LLVMBitCast] = {CODE_CAST, CAST_BITS},
    [LLVMAddrSpaceCast] = {CODE_CAST, 12},
    [LLVMRet] = {CODE_RETURN, 0}, [LLVMBr] = {CODE_BRANCH, 0}, [LLVMSwitch] = {CODE_SWITCH, 0},
    [LLVMUnreachable] = {CODE_UNREACHABLE, 0}, [LLVMPHI] = {CODE_PHI, 0}, [LLVMCall] = {CODE_CALL, 0},
    [LLVMICmp] = {CODE_COMPARE, 0}, [LLVMFCmp] = {CODE_COMPARE, 0}, [LLVMSelect] = {CODE_SELECT, 0},
    [LLVMExtractValue] = {CODE_EXTRACT_VALUE, 0}, [LLVMInsertValue] = {CODE_INSERT_VALUE, 0},
    [LLVMExtractElement] = {CODE_EXTRACT_ELEMENT, 0}, [LLVMInsertElement] = {CODE_INSERT_ELEMENT, 0},
    [LLVMShuffleVector] = {CODE_SHUFFLE, 0},
    [LLVMAlloca] = {CODE_ALLOCA, 0}, [LLVMGetElementPtr] = {CODE_GEP, 0}, [LLVMLoad] = {CODE_LOAD, 0},
    [LLVMStore] = {CODE_STORE, 0}, [LLVMAtomicRMW] = {CODE_ATOMIC, 0},
    [LLVMAtomicCmpXchg] = {CODE_COMPARE_EXCHANGE, 0}, [LLVMFence] = {CODE_FENCE, 0},
};
// clang-format on

Encoding encoding_of(LLVMOpcode opcode) {
    return (size_t)opcode < COUNT_OF(encodings) ? encodings[opcode] : (Encoding){0};
}

void add_step(Writer *writer, Record record, Item *result) {
    ARRAY_PUSH(writer->arena, ARRAY_LAST(writer->bodies).steps, (Step){record, result, writer->location});
}

static void add_operand(Writer *writer, OperandKind kind, LLVMValueRef instruction, unsigned index) {
    add_item(writer, kind, item_of(writer, LLVMGetOperand(instruction, index)));
}

static void add_operand_pointing_at(Writer *writer, OperandKind kind, LLVMValueRef instruction, unsigned index,
                                    LLVMTypeRef pointee) {
    add_item(writer, kind, item_pointing_at(writer, LLVMGetOperand(instruction, index), pointee));
}

static void add_block(Writer *writer, LLVMBasicBlockRef block) {
    add_item(writer, OPERAND_ABSOLUTE, item_of(writer, LLVMBasicBlockAsValue(block)));
}

// The five lowest fast-math flags have not moved since 3.7, where the first of them implied the others.
static uint32_t flags_of(LLVMValueRef instruction, LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl: return (uint32_t)(LLVMGetNUW(instruction) | LLVMGetNSW(instruction) << 1);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr: return (uint32_t)LLVMGetExact(instruction);
    default: {
        uint32_t flags = LLVMCanValueUseFastMathFlags(instruction) ? LLVMGetFastMathFlags(instruction) : 0;
        return flags & LLVMFastMathAllowReassoc ? ALL_FAST_MATH : flags & ALL_FAST_MATH;
    }
    }
}

static void add_binary(Writer *writer, LLVMValueRef instruction, LLVMOpcode opcode) {
    LLVMValueRef left = LLVMGetOperand(instruction, 0);
    if (opcode == LLVMFNeg)
        left = LLVMConstReal(LLVMTypeOf(left), -0.0);
    Item *first = item_of(writer, left);
    add_item(writer, OPERAND_TYPED, first);
    add_operand_pointing_at(writer, OPERAND_RELATIVE, instruction, opcode != LLVMFNeg, first->pointee);
    add_number(writer, opcode == LLVMICmp   ? (unsigned)LLVMGetICmpPredicate(instruction)
                       : opcode == LLVMFCmp ? (unsigned)LLVMGetFCmpPredicate(instruction)
                                            : encoding_of(opcode).variant);
    uint32_t flags = flags_of(instruction, opcode);
    if (flags)
        add_number(writer, flags);
}

static void add_cast(Writer *writer, LLVMValueRef cast, Encoding encoding) {
    add_operand(writer, OPERAND_TYPED, cast, 0);
    add_number(writer, item_of(writer, cast)->type);
    add_number(writer, encoding.variant);
}

static void add_select(Writer *writer, LLVMValueRef select) {
    LLVMTypeRef pointee = item_of(writer, select)->pointee;
    add_operand_pointing_at(writer, OPERAND_TYPED, select, 1, pointee);
    add_operand_pointing_at(writer, OPERAND_RELATIVE, select, 2, pointee);
    add_operand(writer, OPERAND_TYPED, select, 0);
}

static void add_member_access(Writer *writer, LLVMValueRef instruction) {
    add_operand(writer, OPERAND_TYPED, instruction, 0);
    if (LLVMGetNumOperands(instruction) > 1)
        add_operand_pointing_at(writer, OPERAND_TYPED, instruction, 1, NULL);
    for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
        add_number(writer, LLVMGetIndices(instruction)[i]);
}

static LLVMValueRef mask_of(Writer *writer, LLVMValueRef shuffle) {
    unsigned count = LLVMGetNumMaskElements(shuffle);
    LLVMValueRef *lanes = NEW_ARRAY(writer->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        int lane = LLVMGetMaskValue(shuffle, i);
        lanes[i] = lane < 0 ? LLVMGetUndef(writer->ir->i32) : ir_number(writer->ir, (uint32_t)lane);
    }
    return LLVMConstVector(lanes, count);
}

static void add_lane_access(Writer *writer, LLVMValueRef instruction, uint32_t code) {
    add_operand(writer, OPERAND_TYPED, instruction, 0);
    add_operand(writer, code == CODE_EXTRACT_ELEMENT ? OPERAND_TYPED : OPERAND_RELATIVE, instruction, 1);
    if (code == CODE_INSERT_ELEMENT)
        add_operand(writer, OPERAND_TYPED, instruction, 2);
    else if (code == CODE_SHUFFLE)
        add_item(writer, OPERAND_RELATIVE, item_of(writer, mask_of(writer, instruction)));
}

static uint32_t add_alloca(Writer *writer, LLVMValueRef alloca) {
    enum { HAS_VALUE_TYPE = 1 << 6 };
    Item *count = item_of(writer, LLVMGetOperand(alloca, 0));
    add_number(writer, type_number(writer, LLVMGetAllocatedType(alloca)));
    add_number(writer, count->type);
    add_item(writer, OPERAND_ABSOLUTE, count);
    add_number(writer, alignment_of(alloca) | HAS_VALUE_TYPE);
    return LLVMGetPointerAddressSpace(LLVMTypeOf(alloca)) ? 0 : CODE_ALLOCA;
}

// The C API leaves a gap after `monotonic`.
static void add_ordering(Writer *writer, LLVMAtomicOrdering ordering) {
    add_number(writer, (uint64_t)ordering - (ordering > LLVMAtomicOrderingMonotonic));
}

static void add_ordering_and_scope(Writer *writer, LLVMValueRef instruction, LLVMAtomicOrdering ordering) {
    add_ordering(writer, ordering);
    add_number(writer, !LLVMIsAtomicSingleThread(instruction));
}

static uint32_t add_load_or_store(Writer *writer, LLVMValueRef instruction, uint32_t code) {
    bool stores = code == CODE_STORE;
    LLVMTypeRef type = LLVMTypeOf(stores ? LLVMGetOperand(instruction, 0) : instruction);
    add_operand_pointing_at(writer, OPERAND_TYPED, instruction, stores, type);
    if (stores)
        add_operand_pointing_at(writer, OPERAND_TYPED, instruction, 0, NULL);
    else
        add_number(writer, type_number(writer, type));
    add_number(writer, alignment_of(instruction));
    add_number(writer, (uint64_t)LLVMGetVolatile(instruction));
    if (LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic)
        return code;
    add_ordering_and_scope(writer, instruction, LLVMGetOrdering(instruction));
    return stores ? CODE_ATOMIC_STORE : CODE_ATOMIC_LOAD;
}

// The operations on integers have kept their numbers, and 3.7 has no others.
static uint32_t add_atomic(Writer *writer, LLVMValueRef atomic) {
    LLVMTypeRef type = LLVMTypeOf(atomic);
    add_operand_pointing_at(writer, OPERAND_TYPED, atomic, 0, type);
    add_operand(writer, OPERAND_RELATIVE, atomic, 1);
    add_number(writer, LLVMGetAtomicRMWBinOp(atomic));
    add_number(writer, (uint64_t)LLVMGetVolatile(atomic));
    add_ordering_and_scope(writer, atomic, LLVMGetOrdering(atomic));
    bool exists =
        LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetAtomicRMWBinOp(atomic) <= LLVMAtomicRMWBinOpUMin;
    return exists ? CODE_ATOMIC : 0;
}

static void add_compare_exchange(Writer *writer, LLVMValueRef atomic) {
    add_operand_pointing_at(writer, OPERAND_TYPED, atomic, 0, LLVMTypeOf(LLVMGetOperand(atomic, 1)));
    add_operand_pointing_at(writer, OPERAND_TYPED, atomic, 1, NULL);
    add_operand_pointing_at(writer, OPERAND_RELATIVE, atomic, 2, NULL);
    add_number(writer, (uint64_t)LLVMGetVolatile(atomic));
    add_ordering_and_scope(writer, atomic, LLVMGetCmpXchgSuccessOrdering(atomic));
    add_ordering(writer, LLVMGetCmpXchgFailureOrdering(atomic));
    add_number(writer, (uint64_t)LLVMGetWeak(atomic));
}

static uint32_t add_call(Writer *writer, LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    if (!callee || LLVMGetIntrinsicID(callee) || type != LLVMGlobalGetValueType(callee) || LLVMIsFunctionVarArg(type))
        return 0;
    Item *function = item_of(writer, callee);
    add_number(writer, 0);
    add_number(writer, CALL_HAS_TYPE);
    add_number(writer, function->signature);
    add_item(writer, OPERAND_TYPED, function);
    for (unsigned i = 0, count = LLVMCountParams(callee); i < count; i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        Item *item = item_of(writer, argument);
        if (item->pointee)
            item = item_pointing_at(writer, argument, recovered_pointee(writer, LLVMGetParam(callee, i)));
        add_item(writer, OPERAND_RELATIVE, item);
    }
    return CODE_CALL;
}

// It is kept in the item, since a predecessor that comes earlier may have to change an operand.
static Record phi_record(Writer *writer, LLVMValueRef phi) {
    Item *item = item_of(writer, phi);
    if (item->record.code)
        return item->record;
    uint32_t start = begin_record(writer);
    add_number(writer, item->type);
    for (unsigned i = 0, count = LLVMCountIncoming(phi); i < count; i++) {
        add_item(writer, OPERAND_SIGNED, item_of(writer, LLVMGetIncomingValue(phi, i)));
        add_block(writer, LLVMGetIncomingBlock(phi, i));
    }
    return item->record = end_record(writer, start, CODE_PHI);
}

static void convert_incoming_pointer(Writer *writer, LLVMValueRef phi, LLVMBasicBlockRef from) {
    Record record = phi_record(writer, phi);
    Item *converted = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        if (LLVMGetIncomingBlock(phi, i) != from)
            continue;
        if (!converted)
            converted = item_pointing_at(writer, LLVMGetIncomingValue(phi, i), recovered_pointee(writer, phi));
        record.operands[1 + 2 * i].item = converted;
    }
}

static void add_successor(Writer *writer, LLVMValueRef terminator, unsigned index) {
    LLVMBasicBlockRef successor = LLVMGetSuccessor(terminator, index);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(successor); LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
        if (is_pointer(phi))
            convert_incoming_pointer(writer, phi, LLVMGetInstructionParent(terminator));
    add_block(writer, successor);
}

static void add_branch(Writer *writer, LLVMValueRef branch) {
    add_successor(writer, branch, 0);
    if (!LLVMIsConditional(branch))
        return;
    add_successor(writer, branch, 1);
    add_item(writer, OPERAND_RELATIVE, item_of(writer, LLVMGetCondition(branch)));
}

static void add_switch(Writer *writer, LLVMValueRef instruction) {
    Item *selector = item_of(writer, LLVMGetOperand(instruction, 0));
    add_number(writer, selector->type);
    add_item(writer, OPERAND_RELATIVE, selector);
    add_successor(writer, instruction, 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(instruction); i++) {
        add_item(writer, OPERAND_ABSOLUTE, item_of(writer, LLVMGetSwitchCaseValue(instruction, i)));
        add_successor(writer, instruction, i);
    }
}

// Returns the record's code, or 0 if LLVM 3.7 has no such instruction.
static uint32_t add_operands(Writer *writer, LLVMValueRef instruction, LLVMOpcode opcode) {
    Encoding encoding = encoding_of(opcode);
    switch (encoding.code) {
    case CODE_CALL: return add_call(writer, instruction);
    case CODE_BINARY:
    case CODE_COMPARE: add_binary(writer, instruction, opcode); break;
    case CODE_CAST: add_cast(writer, instruction, encoding); break;
    case CODE_SELECT: add_select(writer, instruction); break;
    case CODE_EXTRACT_VALUE:
    case CODE_INSERT_VALUE: add_member_access(writer, instruction); break;
    case CODE_EXTRACT_ELEMENT:
    case CODE_INSERT_ELEMENT:
    case CODE_SHUFFLE: add_lane_access(writer, instruction, encoding.code); break;
    case CODE_ALLOCA: return add_alloca(writer, instruction);
    case CODE_GEP: return add_gep(writer, instruction);
    case CODE_LOAD:
    case CODE_STORE: return add_load_or_store(writer, instruction, encoding.code);
    case CODE_ATOMIC: return add_atomic(writer, instruction);
    case CODE_COMPARE_EXCHANGE: add_compare_exchange(writer, instruction); break;
    case CODE_FENCE: add_ordering_and_scope(writer, instruction, LLVMGetOrdering(instruction)); break;
    case CODE_BRANCH: add_branch(writer, instruction); break;
    case CODE_SWITCH: add_switch(writer, instruction); break;
    case CODE_RETURN:
        if (LLVMGetNumOperands(instruction))
            add_operand_pointing_at(writer, OPERAND_TYPED, instruction, 0, NULL);
        break;
    default: break;
    }
    return encoding.code;
}

static bool is_hint(LLVMValueRef instruction) {
    static const char *const hints[] = {"llvm.lifetime.start", "llvm.lifetime.end", "llvm.assume",
                                        "llvm.experimental.noalias.scope.decl"};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (ir_calls(instruction, hints[i]))
            return true;
    return false;
}

static void translate_instruction(Writer *writer, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    writer->location = LLVMInstructionGetDebugLoc(instruction);
    uint32_t start = begin_record(writer);
    Record record = opcode == LLVMPHI ? phi_record(writer, instruction)
                                      : end_record(writer, start, add_operands(writer, instruction, opcode));
    if (!record.code) {
        if (opcode != LLVMFreeze && !is_hint(instruction))
            ir_refuse(writer->ir, instruction, "DXIL for this instruction [not-in-dxil]");
        return;
    }
    bool has_result = LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind;
    add_step(writer, record, has_result ? item_of(writer, instruction) : NULL);
    if (LLVMHasMetadata(instruction))
        translate_attachments(writer, instruction);
}

void translate_body(Writer *writer, LLVMValueRef function) {
    ARRAY_PUSH(writer->arena, writer->bodies, (Body){.function = function});
    Body *body = &ARRAY_LAST(writer->bodies);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        ARRAY_PUSH(writer->arena, body->parameters, item_of(writer, LLVMGetParam(function, i)));
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        item_of(writer, LLVMBasicBlockAsValue(block))->number = body->block_count++;
        for (LLVMValueRef item = LLVMGetFirstInstruction(block); item; item = LLVMGetNextInstruction(item))
            translate_instruction(writer, item);
    }
}
