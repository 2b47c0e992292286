// The types that an instruction's operands and result must have.
#include "ir/passes/verify.h"

static Id operand_type(const Module *module, const Instruction *instruction, uint32_t index) {
    return index < instruction->operand_count ? module_type_of(module, instruction->operands[index]) : 0;
}

// 0 if it is no pointer.
static Id pointee_type(const Module *module, Id type) {
    const Instruction *pointer = type ? defined_by(module, type, SpvOpTypePointer) : NULL;
    return pointer ? pointer->operands[1] : 0;
}

// 0 if the type has no such member. Only a struct's index is held to its range, as others may be computed.
static Id indexed_type(const Module *module, Id type, uint32_t index) {
    switch (type ? opcode_of(module, type) : SpvOpNop) {
    case SpvOpTypeStruct: return index < member_count(module, type) ? member_type(module, type, index) : 0;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeMatrix:
    case SpvOpTypeVector: return member_type(module, type, 0);
    default: return 0;
    }
}

static Id chain_type(const Module *module, const Instruction *chain) {
    Id type = pointee_type(module, operand_type(module, chain, 0));
    for (uint32_t i = 1; i < chain->operand_count; i++) {
        uint32_t index = UINT32_MAX;
        read_index(module, chain->operands[i], &index);
        type = type_definition_of(module, chain->operands[i])->opcode == SpvOpTypeInt
                   ? indexed_type(module, type, index)
                   : 0;
    }
    return type;
}

// The type of the part that the literals after operand `first` choose from that operand.
static Id part_type(const Module *module, const Instruction *instruction, uint32_t first) {
    Id type = operand_type(module, instruction, first);
    for (uint32_t i = first + 1; i < instruction->operand_count; i++)
        type = indexed_type(module, type, instruction->operands[i]);
    return type;
}

static bool is_right_construct(const Module *module, const Instruction *construct) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < construct->operand_count; i++) {
        Id type = operand_type(module, construct, i);
        uint32_t lanes = lane_count(module, construct->type) ? lane_count(module, type) : 0;
        if ((lanes ? member_type(module, type, 0) : type) != indexed_type(module, construct->type, count))
            return false;
        count += MAX(lanes, 1u);
    }
    return count == member_count(module, construct->type);
}

static bool is_right_shuffle(const Module *module, const Instruction *shuffle) {
    Id first = operand_type(module, shuffle, 0), second = operand_type(module, shuffle, 1);
    for (uint32_t i = 2; i < shuffle->operand_count; i++) {
        if (shuffle->operands[i] != UINT32_MAX &&
            shuffle->operands[i] >= lane_count(module, first) + lane_count(module, second))
            return false;
    }
    Id scalar = indexed_type(module, shuffle->type, 0);
    return lane_count(module, shuffle->type) == shuffle->operand_count - 2u &&
           indexed_type(module, first, 0) == scalar && indexed_type(module, second, 0) == scalar;
}

static bool is_right_select(const Module *module, const Instruction *select) {
    Id condition = operand_type(module, select, 0);
    uint32_t lanes = lane_count(module, condition);
    return scalar_of(module, condition).kind == SpvOpTypeBool &&
           (!lanes || lanes == lane_count(module, select->type)) && operand_type(module, select, 1) == select->type &&
           operand_type(module, select, 2) == select->type;
}

static bool is_right_call(const Module *module, const Instruction *call) {
    const Instruction *signature = module_definition(module, module_definition(module, call->operands[0])->operands[1]);
    for (uint32_t i = 1; i < signature->operand_count; i++) {
        if (operand_type(module, call, i) != signature->operands[i])
            return false;
    }
    return call->operand_count == signature->operand_count && call->type == signature->operands[0];
}

// An operation that works lane by lane.
typedef struct LaneSignature {
    SpvOp result, operands; // kinds of scalars; SpvOpNop if it is no such operation
    bool has_any_widths;
} LaneSignature;

static LaneSignature signature_of(SpvOp opcode) {
    const SpvOp real = SpvOpTypeFloat, integer = SpvOpTypeInt, boolean = SpvOpTypeBool;
    switch (opcode) {
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod: return (LaneSignature){real, real, false};
    case SpvOpConvertFToU:
    case SpvOpConvertFToS: return (LaneSignature){integer, real, true};
    case SpvOpConvertSToF:
    case SpvOpConvertUToF: return (LaneSignature){real, integer, true};
    case SpvOpFConvert: return (LaneSignature){real, real, true};
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpShiftLeftLogical: return (LaneSignature){integer, integer, true};
    default: break;
    }
    if ((opcode >= SpvOpSNegate && opcode <= SpvOpSMod) || (opcode >= SpvOpBitwiseOr && opcode <= SpvOpNot))
        return (LaneSignature){integer, integer, false};
    if (opcode >= SpvOpLogicalEqual && opcode <= SpvOpLogicalNot)
        return (LaneSignature){boolean, boolean, false};
    if (opcode >= SpvOpIEqual && opcode <= SpvOpFUnordGreaterThanEqual)
        return (LaneSignature){boolean, opcode <= SpvOpSLessThanEqual ? integer : real, false};
    return (LaneSignature){SpvOpNop, SpvOpNop, false};
}

static bool fits_signature(const Module *module, const Instruction *instruction, LaneSignature signature) {
    IrScalar result = scalar_of(module, instruction->type);
    uint32_t width = result.kind == signature.operands ? result.width
                                                       : scalar_of(module, operand_type(module, instruction, 0)).width;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        Id type = operand_type(module, instruction, i);
        IrScalar scalar = scalar_of(module, type);
        if (scalar.kind != signature.operands || lane_count(module, type) != lane_count(module, instruction->type) ||
            (!signature.has_any_widths && scalar.width != width))
            return false;
    }
    return result.kind == signature.result;
}

static uint32_t bit_count(const Module *module, Id type) {
    return scalar_of(module, type).width * MAX(lane_count(module, type), 1u);
}

// A pointer has no width here.
static bool is_right_bitcast(const Module *module, const Instruction *cast) {
    uint32_t from = bit_count(module, operand_type(module, cast, 0)), to = bit_count(module, cast->type);
    return from == to || !from || !to;
}

bool has_right_types(const Module *module, const Function *function, const Instruction *instruction) {
    Id type = instruction->type;
    switch (instruction->opcode) {
    case SpvOpLoad: return pointee_type(module, operand_type(module, instruction, 0)) == type;
    case SpvOpStore:
        return pointee_type(module, operand_type(module, instruction, 0)) == operand_type(module, instruction, 1);
    case SpvOpAccessChain: return chain_type(module, instruction) == pointee_type(module, type);
    case SpvOpCopyObject: return operand_type(module, instruction, 0) == type;
    case SpvOpCompositeExtract: return part_type(module, instruction, 0) == type;
    case SpvOpCompositeInsert:
        return operand_type(module, instruction, 1) == type &&
               part_type(module, instruction, 1) == operand_type(module, instruction, 0);
    case SpvOpVectorExtractDynamic: return indexed_type(module, operand_type(module, instruction, 0), 0) == type;
    case SpvOpVectorInsertDynamic:
    case SpvOpVectorTimesScalar:
        return operand_type(module, instruction, 0) == type &&
               operand_type(module, instruction, 1) == indexed_type(module, type, 0);
    case SpvOpCompositeConstruct: return is_right_construct(module, instruction);
    case SpvOpVectorShuffle: return is_right_shuffle(module, instruction);
    case SpvOpSelect: return is_right_select(module, instruction);
    case SpvOpBitcast: return is_right_bitcast(module, instruction);
    case SpvOpFunctionCall: return is_right_call(module, instruction);
    case SpvOpReturnValue: return operand_type(module, instruction, 0) == function->header->type;
    default: {
        LaneSignature signature = signature_of(instruction->opcode);
        return !signature.result || fits_signature(module, instruction, signature);
    }
    }
}
