// A function's block of LLVM 3.7's bitcode. An operand is written as its distance back from the next result.
#include "dxil/bitcode.h"

enum { BLOCK_FUNCTION = 12 };
enum {
    CODE_BLOCK_COUNT = 1,
    CODE_BINARY,
    CODE_CAST,
    CODE_RETURN = 10,
    CODE_BRANCH,
    CODE_SWITCH,
    CODE_PHI = 16,
    CODE_EXTRACT = 26,
    CODE_COMPARE = 28,
    CODE_SELECT,
    CODE_CALL = 34
};
enum { ALL_FAST_MATH = 31, CALL_HAS_TYPE = 1 << 15 };

typedef struct Encoding {
    uint8_t code, variant;
} Encoding;

// clang-format off
static const Encoding encodings[] = {
    [LLVMAdd] = {CODE_BINARY, 0}, [LLVMFAdd] = {CODE_BINARY, 0}, [LLVMSub] = {CODE_BINARY, 1},
    [LLVMFSub] = {CODE_BINARY, 1}, [LLVMMul] = {CODE_BINARY, 2}, [LLVMFMul] = {CODE_BINARY, 2},
    [LLVMUDiv] = {CODE_BINARY, 3}, [LLVMSDiv] = {CODE_BINARY, 4}, [LLVMFDiv] = {CODE_BINARY, 4},
    [LLVMURem] = {CODE_BINARY, 5}, [LLVMSRem] = {CODE_BINARY, 6}, [LLVMFRem] = {CODE_BINARY, 6},
    [LLVMShl] = {CODE_BINARY, 7}, [LLVMLShr] = {CODE_BINARY, 8}, [LLVMAShr] = {CODE_BINARY, 9},
    [LLVMAnd] = {CODE_BINARY, 10}, [LLVMOr] = {CODE_BINARY, 11}, [LLVMXor] = {CODE_BINARY, 12},
    [LLVMTrunc] = {CODE_CAST, 0}, [LLVMZExt] = {CODE_CAST, 1}, [LLVMSExt] = {CODE_CAST, 2},
    [LLVMFPToUI] = {CODE_CAST, 3}, [LLVMFPToSI] = {CODE_CAST, 4}, [LLVMUIToFP] = {CODE_CAST, 5},
    [LLVMSIToFP] = {CODE_CAST, 6}, [LLVMBitCast] = {CODE_CAST, 11},
    [LLVMRet] = {CODE_RETURN, 0}, [LLVMBr] = {CODE_BRANCH, 0}, [LLVMSwitch] = {CODE_SWITCH, 0},
    [LLVMPHI] = {CODE_PHI, 0}, [LLVMExtractValue] = {CODE_EXTRACT, 0}, [LLVMICmp] = {CODE_COMPARE, 0},
    [LLVMFCmp] = {CODE_COMPARE, 0}, [LLVMSelect] = {CODE_SELECT, 0}, [LLVMCall] = {CODE_CALL, 0},
};
// clang-format on

static Encoding encoding_of(LLVMValueRef instruction) {
    size_t opcode = LLVMGetInstructionOpcode(instruction);
    return opcode < COUNT_OF(encodings) ? encodings[opcode] : (Encoding){0};
}

// Other widths need feature flags, which are not worked out. Only operations make and take structs and bytes.
static bool can_write_value(LLVMValueRef value, LLVMValueRef user) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsConstant(value) && !LLVMIsAConstantInt(value) && !LLVMIsAConstantFP(value) && !LLVMIsAUndefValue(value))
        return LLVMIsAFunction(value) && LLVMIsACallInst(user);
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
    case LLVMLabelTypeKind:
    case LLVMFloatTypeKind: return true;
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type) == 1 || LLVMGetIntTypeWidth(type) == 32 ||
               (LLVMGetIntTypeWidth(type) == 8 && LLVMIsACallInst(user));
    case LLVMStructTypeKind: return LLVMIsACallInst(value);
    default: return false;
    }
}

bool can_write(LLVMValueRef instruction) {
    bool can = encoding_of(instruction).code && can_write_value(instruction, instruction);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        can &= can_write_value(LLVMGetOperand(instruction, i), instruction);
    return can;
}

typedef struct Cursor {
    BitcodeWriter *writer;
    LLVMValueRef instruction;
    uint32_t next_value;
} Cursor;

static void add_type(const Cursor *at, LLVMTypeRef type) {
    add_operand(&at->writer->stream, number_of(&at->writer->types, type));
}

static void add_value(const Cursor *at, LLVMValueRef value) {
    add_operand(&at->writer->stream, at->next_value - number_of(&at->writer->values, value));
}

// A value that is defined later comes with its type.
static void add_first_value(const Cursor *at, LLVMValueRef value) {
    add_value(at, value);
    if (number_of(&at->writer->values, value) >= at->next_value)
        add_type(at, LLVMTypeOf(value));
}

static void add_block(const Cursor *at, LLVMBasicBlockRef block) {
    add_operand(&at->writer->stream, number_of(&at->writer->blocks, block));
}

static void add_phi(const Cursor *at) {
    add_type(at, LLVMTypeOf(at->instruction));
    for (unsigned i = 0; i < LLVMCountIncoming(at->instruction); i++) {
        add_signed_operand(&at->writer->stream,
                           (int64_t)at->next_value -
                               number_of(&at->writer->values, LLVMGetIncomingValue(at->instruction, i)));
        add_block(at, LLVMGetIncomingBlock(at->instruction, i));
    }
}

static void add_branch(const Cursor *at) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(at->instruction); i++)
        add_block(at, LLVMGetSuccessor(at->instruction, i));
    if (LLVMIsConditional(at->instruction))
        add_value(at, LLVMGetCondition(at->instruction));
}

static void add_switch(const Cursor *at) {
    add_type(at, LLVMTypeOf(LLVMGetOperand(at->instruction, 0)));
    add_value(at, LLVMGetOperand(at->instruction, 0));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(at->instruction); i++) {
        if (i)
            add_operand(&at->writer->stream,
                        number_of(&at->writer->values, LLVMGetSwitchCaseValue(at->instruction, i)));
        add_block(at, LLVMGetSuccessor(at->instruction, i));
    }
}

static void add_call(const Cursor *at) {
    add_operand(&at->writer->stream, 0);
    add_operand(&at->writer->stream, CALL_HAS_TYPE);
    add_type(at, LLVMGetCalledFunctionType(at->instruction));
    add_value(at, LLVMGetCalledValue(at->instruction));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(at->instruction); i++)
        add_value(at, LLVMGetOperand(at->instruction, i));
}

// In DXIL, what is not marked fast is precise.
static void add_computation(const Cursor *at, Encoding encoding) {
    LLVMValueRef instruction = at->instruction;
    Bitstream *stream = &at->writer->stream;
    add_first_value(at, LLVMGetOperand(instruction, 0));
    if (encoding.code == CODE_CAST)
        add_type(at, LLVMTypeOf(instruction));
    else if (encoding.code != CODE_EXTRACT)
        add_value(at, LLVMGetOperand(instruction, 1));
    add_operand(stream, encoding.code == CODE_EXTRACT  ? LLVMGetIndices(instruction)[0]
                        : LLVMIsAICmpInst(instruction) ? (unsigned)LLVMGetICmpPredicate(instruction)
                        : LLVMIsAFCmpInst(instruction) ? (unsigned)LLVMGetFCmpPredicate(instruction)
                                                       : encoding.variant);
    if (encoding.code == CODE_BINARY && LLVMCanValueUseFastMathFlags(instruction) &&
        LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReassoc)
        add_operand(stream, ALL_FAST_MATH);
}

static void write_instruction(const Cursor *at) {
    Encoding encoding = encoding_of(at->instruction);
    switch (encoding.code) {
    case CODE_RETURN: break;
    case CODE_BRANCH: add_branch(at); break;
    case CODE_SWITCH: add_switch(at); break;
    case CODE_PHI: add_phi(at); break;
    case CODE_CALL: add_call(at); break;
    case CODE_SELECT:
        add_first_value(at, LLVMGetOperand(at->instruction, 1));
        add_value(at, LLVMGetOperand(at->instruction, 2));
        add_first_value(at, LLVMGetOperand(at->instruction, 0));
        break;
    default: add_computation(at, encoding);
    }
    end_record(&at->writer->stream, encoding.code);
}

static bool has_result(LLVMValueRef instruction) {
    return LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind;
}

void write_function(BitcodeWriter *writer, LLVMValueRef function) {
    Cursor at = {writer, NULL, writer->values.items.count};
    Values instructions = ir_instructions(writer->ir, function);
    FOR_EACH(LLVMValueRef, item, instructions) {
        give_number(&writer->blocks, LLVMGetInstructionParent(*item));
        if (has_result(*item))
            give_number(&writer->values, *item);
    }
    begin_block(&writer->stream, BLOCK_FUNCTION);
    add_operand(&writer->stream, writer->blocks.items.count);
    end_record(&writer->stream, CODE_BLOCK_COUNT);
    FOR_EACH(LLVMValueRef, item, instructions) {
        at.instruction = *item;
        write_instruction(&at);
        at.next_value += has_result(*item);
    }
    end_block(&writer->stream);
}
