// A function's instructions.
#include "llvm/dxil/importer.h"

// clang-format off
static const uint8_t opcodes[] = {
    [LLVMAdd] = OP_ADD, [LLVMFAdd] = OP_FADD, [LLVMSub] = OP_SUB, [LLVMFSub] = OP_FSUB, [LLVMFNeg] = OP_FSUB,
    [LLVMMul] = OP_MUL, [LLVMFMul] = OP_FMUL, [LLVMUDiv] = OP_UDIV, [LLVMSDiv] = OP_SDIV, [LLVMFDiv] = OP_FDIV,
    [LLVMURem] = OP_UREM, [LLVMSRem] = OP_SREM, [LLVMFRem] = OP_FREM, [LLVMShl] = OP_SHL, [LLVMLShr] = OP_LSHR,
    [LLVMAShr] = OP_ASHR, [LLVMAnd] = OP_AND, [LLVMOr] = OP_OR, [LLVMXor] = OP_XOR,
    [LLVMTrunc] = OP_TRUNC, [LLVMZExt] = OP_ZEXT, [LLVMSExt] = OP_SEXT, [LLVMFPToUI] = OP_FPTOUI,
    [LLVMFPToSI] = OP_FPTOSI, [LLVMUIToFP] = OP_UITOFP, [LLVMSIToFP] = OP_SITOFP, [LLVMFPTrunc] = OP_FPTRUNC,
    [LLVMFPExt] = OP_FPEXT, [LLVMPtrToInt] = OP_PTRTOINT, [LLVMIntToPtr] = OP_INTTOPTR, [LLVMBitCast] = OP_BITCAST,
    [LLVMAddrSpaceCast] = OP_ADDRSPACECAST,
    [LLVMRet] = OP_RETURN, [LLVMBr] = OP_BRANCH, [LLVMSwitch] = OP_SWITCH, [LLVMUnreachable] = OP_UNREACHABLE,
    [LLVMPHI] = OP_PHI, [LLVMCall] = OP_CALL, [LLVMICmp] = OP_COMPARE, [LLVMFCmp] = OP_COMPARE, [LLVMSelect] = OP_SELECT,
    [LLVMExtractValue] = OP_EXTRACT_VALUE, [LLVMInsertValue] = OP_INSERT_VALUE, [LLVMExtractElement] = OP_EXTRACT_ELEMENT,
    [LLVMInsertElement] = OP_INSERT_ELEMENT, [LLVMShuffleVector] = OP_SHUFFLE,
    [LLVMAlloca] = OP_ALLOCA, [LLVMGetElementPtr] = OP_ADDRESS, [LLVMLoad] = OP_LOAD, [LLVMStore] = OP_STORE,
    [LLVMAtomicRMW] = OP_ATOMIC, [LLVMAtomicCmpXchg] = OP_COMPARE_EXCHANGE, [LLVMFence] = OP_FENCE,
};
// clang-format on

DxOpcode import_opcode(LLVMOpcode opcode) {
    return (size_t)opcode < COUNT_OF(opcodes) ? opcodes[opcode] : OP_NUMBER;
}

// One instruction on its way.
typedef struct Import {
    Importer *importer;
    LLVMValueRef source;
    DxValue *result;
    DxValues operands;
} Import;

static void add_operand(Import *import, DxValue *value) {
    ARRAY_PUSH(import->importer->dx->arena, import->operands, value);
}

static void add_pointing_at(Import *import, unsigned index, LLVMTypeRef pointee) {
    add_operand(import, pointing_at(import->importer, LLVMGetOperand(import->source, index), pointee));
}

static void add_as_they_are(Import *import, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        add_operand(import, import_value(import->importer, LLVMGetOperand(import->source, i)));
}

static LLVMTypeRef pointee_if_any(Importer *importer, LLVMValueRef value) {
    return is_pointer(value) ? recovered_pointee(importer, value) : NULL;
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
        return flags & LLVMFastMathAllowReassoc ? FAST_MATH : flags & FAST_MATH;
    }
    }
}

static void import_binary(Import *import) {
    LLVMValueRef source = import->source, first = LLVMGetOperand(source, 0);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(source);
    add_operand(import,
                import_value(import->importer, opcode == LLVMFNeg ? LLVMConstReal(LLVMTypeOf(first), -0.0) : first));
    add_pointing_at(import, opcode != LLVMFNeg, pointee_if_any(import->importer, first));
    import->result->detail = (uint16_t)(opcode == LLVMICmp   ? (unsigned)LLVMGetICmpPredicate(source)
                                        : opcode == LLVMFCmp ? (unsigned)LLVMGetFCmpPredicate(source)
                                                             : 0);
    import->result->bits = flags_of(source, opcode);
}

static void import_member_access(Import *import) {
    add_as_they_are(import, 1);
    if (import->result->opcode == OP_INSERT_VALUE)
        add_pointing_at(import, 1, NULL);
    for (unsigned i = 0; i < LLVMGetNumIndices(import->source); i++)
        add_operand(import, dx_number(import->importer->dx, LLVMGetIndices(import->source)[i]));
}

static DxValue *mask_of(DxModule *dx, LLVMValueRef shuffle) {
    unsigned count = LLVMGetNumMaskElements(shuffle);
    DxValue **lanes = NEW_ARRAY(dx->arena, DxValue *, count);
    for (unsigned i = 0; i < count; i++) {
        int lane = LLVMGetMaskValue(shuffle, i);
        lanes[i] = lane < 0 ? dx_undefined(dx->i32) : dx_number(dx, (uint32_t)lane);
    }
    return dx_compose(dx_vector_type(dx->i32, count), lanes);
}

// The C API leaves a gap after `monotonic`.
static uint8_t ordering_of(LLVMAtomicOrdering ordering) {
    return (uint8_t)(ordering - (ordering > LLVMAtomicOrderingMonotonic));
}

static DxAccess access_of(LLVMValueRef instruction, DxOpcode opcode) {
    bool compares = opcode == OP_COMPARE_EXCHANGE, is_fence = opcode == OP_FENCE;
    DxAccess access = {
        .alignment = is_fence ? 0 : import_alignment(instruction),
        .ordering = ordering_of(compares ? LLVMGetCmpXchgSuccessOrdering(instruction) : LLVMGetOrdering(instruction)),
        .failure_ordering = compares ? ordering_of(LLVMGetCmpXchgFailureOrdering(instruction)) : 0,
        .is_volatile = !is_fence && LLVMGetVolatile(instruction),
        .is_weak = compares && LLVMGetWeak(instruction)};
    access.is_single_thread = access.ordering && LLVMIsAtomicSingleThread(instruction);
    return access;
}

// The atomic operations on integers have kept their numbers, and 3.7 has no others.
static bool import_access(Import *import) {
    LLVMValueRef source = import->source;
    DxOpcode opcode = import->result->opcode;
    unsigned count = (unsigned)LLVMGetNumOperands(source), pointer = opcode == OP_STORE;
    for (unsigned i = 0; i < count; i++)
        add_pointing_at(import, i,
                        i != pointer ? NULL : LLVMTypeOf(count > 1 ? LLVMGetOperand(source, !pointer) : source));
    import->result->access = access_of(source, opcode);
    if (opcode != OP_ATOMIC)
        return true;
    import->result->detail = (uint16_t)LLVMGetAtomicRMWBinOp(source);
    return import->result->type->kind == TYPE_INTEGER && import->result->detail <= LLVMAtomicRMWBinOpUMin;
}

static bool import_call(Import *import) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(import->source));
    LLVMTypeRef type = LLVMGetCalledFunctionType(import->source);
    if (!callee || LLVMGetIntrinsicID(callee) || type != LLVMGlobalGetValueType(callee) || LLVMIsFunctionVarArg(type))
        return false;
    import->result->callee = import_value(import->importer, callee);
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        add_pointing_at(import, i, pointee_if_any(import->importer, LLVMGetParam(callee, i)));
    return true;
}

static void import_branch(Import *import) {
    Importer *importer = import->importer;
    LLVMValueRef source = import->source;
    bool is_switch = import->result->opcode == OP_SWITCH;
    if (is_switch || LLVMIsConditional(source))
        add_operand(import, import_value(importer, is_switch ? LLVMGetOperand(source, 0) : LLVMGetCondition(source)));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(source); i++) {
        dx_add_edge(importer->dx, importer->dx->position.block,
                    pointer_map_get(&importer->values, LLVMGetSuccessor(source, i)));
        if (i && is_switch)
            add_operand(import, import_value(importer, LLVMGetSwitchCaseValue(source, i)));
    }
}

// False if LLVM 3.7 has no such instruction.
static bool import_operands(Import *import) {
    Importer *importer = import->importer;
    LLVMValueRef source = import->source;
    DxValue *result = import->result;
    unsigned count = (unsigned)LLVMGetNumOperands(source);
    switch (result->opcode) {
    case OP_NUMBER: return false;
    case OP_CALL: return import_call(import);
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_COMPARE_EXCHANGE:
    case OP_FENCE: return import_access(import);
    case OP_ALLOCA:
        add_as_they_are(import, count);
        result->access.alignment = import_alignment(source);
        return !result->type->space;
    case OP_ADDRESS:
        import->operands = address_operands(importer, source);
        result->bits = (uint64_t)LLVMIsInBounds(source);
        break;
    case OP_SELECT:
    case OP_RETURN:
        for (unsigned i = 0; i < count; i++)
            add_pointing_at(import, i, pointee_if_any(importer, source));
        break;
    case OP_EXTRACT_VALUE:
    case OP_INSERT_VALUE: import_member_access(import); break;
    case OP_SHUFFLE:
        add_as_they_are(import, count);
        add_operand(import, mask_of(importer->dx, source));
        break;
    case OP_BRANCH:
    case OP_SWITCH: import_branch(import); break;
    case OP_PHI: break;
    default:
        if (dx_is_binary(result->opcode) || result->opcode == OP_COMPARE)
            import_binary(import);
        else
            add_as_they_are(import, count);
    }
    return true;
}

static bool is_left_out(LLVMValueRef instruction) {
    static const char *const hints[] = {"llvm.lifetime.start", "llvm.lifetime.end", "llvm.assume",
                                        "llvm.experimental.noalias.scope.decl"};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (ir_calls(instruction, hints[i]))
            return true;
    return LLVMIsAFreezeInst(instruction) != NULL;
}

static void import_instruction(Importer *importer, LLVMValueRef source) {
    Import import = {importer, source, import_value(importer, source), {0}};
    DxValue *result = import.result;
    result->opcode = (uint8_t)import_opcode(LLVMGetInstructionOpcode(source));
    if (!import_operands(&import))
        ir_refuse(importer->ir, source, "DXIL for this instruction [not-in-dxil]");
    result->operands = import.operands.items;
    result->count = import.operands.count;
    dx_insert(importer->dx->position, result);
    for (DxAttachment kind = 0; kind < ATTACHMENT_COUNT; kind++) {
        DxValue *node = import_metadata(importer, ir_attached(importer->ir, source, dx_attachment_names[kind]));
        if (node)
            dx_attach(result, kind, node);
    }
}

// A pointer is converted in the block that it comes from, once for all the edges from there.
static void fill_phi(Importer *importer, LLVMValueRef source) {
    DxValue *phi = import_value(importer, source);
    dx_widen_phi(importer->dx, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(source); i++) {
        DxBlock *from = pointer_map_get(&importer->values, LLVMGetIncomingBlock(source, i));
        dx_move_before(importer->dx, from->last);
        DxValue *value = pointing_at(importer, LLVMGetIncomingValue(source, i), pointee_if_any(importer, source));
        for (uint32_t edge = 0; edge < phi->count; edge++)
            if (phi->block->predecessors.items[edge] == from)
                phi->operands[edge] = value;
    }
}

void import_body(Importer *importer, LLVMValueRef function) {
    DxModule *dx = importer->dx;
    dx->function = import_value(importer, function);
    for (LLVMBasicBlockRef source = LLVMGetFirstBasicBlock(function); source; source = LLVMGetNextBasicBlock(source)) {
        DxBlock *block = dx_new_block(dx);
        dx_insert_block_after(dx->function, dx->function->global->last_block, block);
        pointer_map_set(&importer->values, source, block);
    }
    Values code = ir_instructions(importer->ir, function);
    FOR_EACH(LLVMValueRef, instruction, code) {
        dx->position = (DxPosition){pointer_map_get(&importer->values, LLVMGetInstructionParent(*instruction)), NULL};
        if (!is_left_out(*instruction))
            import_instruction(importer, *instruction);
    }
    FOR_EACH(LLVMValueRef, instruction, code)
        if (LLVMIsAPHINode(*instruction))
            fill_phi(importer, *instruction);
}
