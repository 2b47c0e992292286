// Matrix arithmetic, spelled out on columns.
#include "llvm/lift/lifter.h"

enum { LARGEST_SIDE = 4 };

static LLVMValueRef calculate(Lifter *lifter, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
    return with_precision(lifter, LLVMBuildBinOp(lifter->builder, opcode, a, b, ""));
}

static LLVMValueRef scaled(Lifter *lifter, LLVMValueRef vector, LLVMValueRef factor) {
    return calculate(lifter, LLVMFMul, vector, ir_splat(lifter->ir, factor, ir_part_count(LLVMTypeOf(vector))));
}

static LLVMValueRef element_at(Lifter *lifter, LLVMValueRef matrix, uint32_t column, uint32_t row) {
    return ir_extract(lifter->ir, ir_extract(lifter->ir, matrix, column), row);
}

static LLVMValueRef matrix_times_vector(Lifter *lifter, LLVMValueRef matrix, LLVMValueRef vector) {
    LLVMValueRef sum = NULL;
    for (uint32_t i = 0; i < ir_part_count(LLVMTypeOf(matrix)); i++) {
        LLVMValueRef column = ir_extract(lifter->ir, matrix, i),
                     term = scaled(lifter, column, ir_extract(lifter->ir, vector, i));
        sum = sum ? calculate(lifter, LLVMFAdd, sum, term) : term;
    }
    return sum;
}

// Column `index` of the result; for a vector times a matrix, that component.
static LLVMValueRef part_of_result(Lifter *lifter, SpvOp opcode, LLVMValueRef a, LLVMValueRef b, LLVMTypeRef type,
                                   uint32_t index) {
    Ir *ir = lifter->ir;
    LLVMValueRef lanes[LARGEST_SIDE];
    switch (opcode) {
    case SpvOpMatrixTimesScalar: return scaled(lifter, ir_extract(ir, a, index), b);
    case SpvOpMatrixTimesMatrix: return matrix_times_vector(lifter, a, ir_extract(ir, b, index));
    case SpvOpOuterProduct: return scaled(lifter, a, ir_extract(ir, b, index));
    case SpvOpVectorTimesMatrix:
        return with_precision(
            lifter, call_llvm_intrinsic(lifter, "llvm.spv.fdot", LLVMTypeOf(a), VALUES(a, ir_extract(ir, b, index))));
    default:
        for (uint32_t i = 0; i < ir_part_count(type); i++)
            lanes[i] = element_at(lifter, a, i, index);
        return ir_compose(ir, type, lanes);
    }
}

LLVMValueRef lift_matrix(Lifter *lifter, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if (opcode != SpvOpTranspose && (opcode < SpvOpVectorTimesScalar || opcode > SpvOpOuterProduct))
        return NULL;
    LLVMValueRef a = value_of(lifter, instruction->operands[0]);
    LLVMValueRef b = opcode == SpvOpTranspose ? NULL : value_of(lifter, instruction->operands[1]), parts[LARGEST_SIDE];
    if (opcode == SpvOpVectorTimesScalar || opcode == SpvOpMatrixTimesVector)
        return (opcode == SpvOpVectorTimesScalar ? scaled : matrix_times_vector)(lifter, a, b);
    LLVMTypeRef type = lift_type(lifter, instruction->type);
    for (uint32_t i = 0; i < ir_part_count(type); i++)
        parts[i] = part_of_result(lifter, opcode, a, b, ir_part_type(type, i), i);
    return ir_compose(lifter->ir, type, parts);
}

typedef struct Minors {
    Lifter *lifter;
    LLVMValueRef matrix;
    LLVMValueRef known[1 << LARGEST_SIDE][1 << LARGEST_SIDE];
} Minors;

// The determinant of the columns and rows whose bits are set.
static LLVMValueRef minor_of(Minors *minors, uint32_t columns, uint32_t rows) {
    LLVMValueRef *sum = &minors->known[columns][rows];
    uint32_t column = (uint32_t)__builtin_ctz(columns), others = columns & (columns - 1);
    for (uint32_t row = 0, terms = 0, left = *sum ? 0 : rows; left >> row; row++) {
        if (!(left >> row & 1))
            continue;
        LLVMValueRef term = others ? minor_of(minors, 1u << column, 1u << row)
                                   : element_at(minors->lifter, minors->matrix, column, row);
        if (others)
            term = calculate(minors->lifter, LLVMFMul, term, minor_of(minors, others, rows & ~(1u << row)));
        *sum = terms ? calculate(minors->lifter, terms % 2 ? LLVMFSub : LLVMFAdd, *sum, term) : term;
        terms++;
    }
    return *sum;
}

LLVMValueRef matrix_determinant(Lifter *lifter, LLVMValueRef matrix) {
    uint32_t all = (1u << ir_part_count(LLVMTypeOf(matrix))) - 1;
    return minor_of(&(Minors){.lifter = lifter, .matrix = matrix}, all, all);
}

LLVMValueRef matrix_inverse(Lifter *lifter, LLVMValueRef matrix) {
    Minors minors = {.lifter = lifter, .matrix = matrix};
    LLVMTypeRef type = LLVMTypeOf(matrix);
    uint32_t side = ir_part_count(type), all = (1u << side) - 1;
    LLVMValueRef determinant = minor_of(&minors, all, all), columns[LARGEST_SIDE], lanes[LARGEST_SIDE];
    LLVMValueRef factor = calculate(lifter, LLVMFDiv, LLVMConstReal(LLVMTypeOf(determinant), 1), determinant);
    for (uint32_t column = 0; column < side; column++) {
        for (uint32_t row = 0; row < side; row++) {
            lanes[row] = minor_of(&minors, all & ~(1u << row), all & ~(1u << column));
            if ((row + column) % 2)
                lanes[row] = LLVMBuildFNeg(lifter->builder, lanes[row], "");
        }
        columns[column] = scaled(lifter, ir_compose(lifter->ir, ir_part_type(type, 0), lanes), factor);
    }
    return ir_compose(lifter->ir, type, columns);
}
