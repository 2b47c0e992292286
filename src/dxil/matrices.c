// Matrix arithmetic, spelled out on scalars. A matrix is an array of its columns.
#include "dxil/shader.h"

enum { LARGEST_SIDE = 4 };

static DxValue *element_at(const Shader *shader, DxValue *matrix, uint32_t column, uint32_t row) {
    return dx_extract(shader->dx, dx_extract(shader->dx, matrix, column), row);
}

static bool is_one(const DxValue *value) {
    return dx_is_number(value) && dx_real_of(value) == 1;
}

// With a constant factor the product may fold away, which it would not inside an operation. A NULL sum has no terms.
static DxValue *add_product(Shader *shader, DxValue *sum, DxValue *a, DxValue *b) {
    if (is_dropped_product(shader, a, b))
        return sum;
    bool folds = !is_precise(shader) && (is_one(a) || is_one(b) || (dx_is_constant(a) && dx_is_constant(b)));
    if (sum && !folds)
        return dx_call(shader, DX_FMAD, a->type, LIST(a, b, sum));
    DxValue *product = calculate(shader, OP_FMUL, a, b);
    return sum ? calculate(shader, OP_FADD, product, sum) : product;
}

// The sum of the columns, each times a lane of the vector; or for its transpose, of the rows.
static DxValue *transform(Shader *shader, DxValue *matrix, DxValue *vector, bool is_transposed) {
    DxValue *lanes[LARGEST_SIDE] = {0};
    uint32_t count = (is_transposed ? matrix->type : matrix->type->element)->count;
    for (uint32_t i = 0; i < lane_count(vector->type); i++) {
        DxValue *factor = lane_at(shader, vector, i);
        for (uint32_t lane = 0; lane < count; lane++)
            lanes[lane] = add_product(shader, lanes[lane], factor,
                                      element_at(shader, matrix, is_transposed ? lane : i, is_transposed ? i : lane));
    }
    for (uint32_t lane = 0; lane < count; lane++)
        lanes[lane] = lanes[lane] ? lanes[lane] : dx_zero(dx_scalar_type(vector->type));
    return from_lanes(lanes, count);
}

static DxValue *scaled(Shader *shader, DxValue *vector, DxValue *factor) {
    return calculate(shader, OP_FMUL, vector, dx_splat(factor, vector->type->count));
}

static DxValue *column_of_result(Shader *shader, SpvOp opcode, DxValue *a, DxValue *b, uint32_t index) {
    DxValue *lanes[LARGEST_SIDE];
    switch (opcode) {
    case SpvOpMatrixTimesScalar: return scaled(shader, dx_extract(shader->dx, a, index), b);
    case SpvOpMatrixTimesMatrix: return transform(shader, a, dx_extract(shader->dx, b, index), false);
    case SpvOpOuterProduct: return scaled(shader, a, dx_extract(shader->dx, b, index));
    default:
        for (uint32_t i = 0; i < a->type->count; i++)
            lanes[i] = element_at(shader, a, i, index);
        return from_lanes(lanes, a->type->count);
    }
}

DxValue *translate_matrix(Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if (opcode != SpvOpTranspose && (opcode < SpvOpVectorTimesScalar || opcode > SpvOpOuterProduct))
        return NULL;
    DxValue *a = operand(shader, instruction, 0), *b = opcode == SpvOpTranspose ? a : operand(shader, instruction, 1);
    switch (opcode) {
    case SpvOpVectorTimesScalar: return scaled(shader, a, b);
    case SpvOpMatrixTimesVector: return transform(shader, a, b, false);
    case SpvOpVectorTimesMatrix: return transform(shader, b, a, true);
    default: break;
    }
    DxType *type = type_for(shader, instruction->type);
    DxValue *columns[LARGEST_SIDE];
    for (uint32_t i = 0; i < type->count; i++)
        columns[i] = column_of_result(shader, opcode, a, b, i);
    return dx_compose(type, columns);
}

// The determinant of the columns and rows whose bits are set. The builder finds the minors that come again.
static DxValue *minor_of(Shader *shader, DxValue *matrix, uint32_t columns, uint32_t rows) {
    uint32_t column = (uint32_t)__builtin_ctz(columns), others = columns & (columns - 1);
    DxValue *sum = NULL;
    for (uint32_t left = rows, terms = 0; left; left &= left - 1, terms++) {
        uint32_t row = (uint32_t)__builtin_ctz(left);
        DxValue *term = element_at(shader, matrix, column, row);
        if (others)
            term = calculate(shader, OP_FMUL, term, minor_of(shader, matrix, others, rows & ~(1u << row)));
        sum = sum ? calculate(shader, terms % 2 ? OP_FSUB : OP_FADD, sum, term) : term;
    }
    return sum;
}

DxValue *determinant_of(Shader *shader, DxValue *matrix) {
    uint32_t all = (1u << matrix->type->count) - 1;
    return minor_of(shader, matrix, all, all);
}

DxValue *inverse_of(Shader *shader, DxValue *matrix) {
    uint32_t side = matrix->type->count, all = (1u << side) - 1;
    DxValue *determinant = determinant_of(shader, matrix), *columns[LARGEST_SIDE], *lanes[LARGEST_SIDE];
    DxValue *factor = calculate(shader, OP_FDIV, dx_real(determinant->type, 1), determinant);
    for (uint32_t column = 0; column < side; column++) {
        for (uint32_t row = 0; row < side; row++) {
            DxValue *minor = minor_of(shader, matrix, all & ~(1u << row), all & ~(1u << column));
            lanes[row] = (row + column) % 2 ? negated(shader, minor) : minor;
        }
        columns[column] = scaled(shader, from_lanes(lanes, side), factor);
    }
    return dx_compose(matrix->type, columns);
}
