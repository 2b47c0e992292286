// Regroups sums and products of floats that are not precise, where that takes fewer operations.
#include "ir/passes/combine.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <stdlib.h>

enum { MOST_TERMS = 32, MOST_FACTORS = 8 };

// Adding a constant of this size and taking it away again is how shaders round.
static const double least_rounding_constant = 0x1p16;

static const Instruction *inner_operation(const Combiner *combiner, Id value) {
    const Instruction *definition =
        value == combiner->root->result ? combiner->root : single_use_definition(combiner, value);
    return definition && !definition->flags ? definition : NULL;
}

static bool is_moderate(double number) {
    return fabs(number) > 0x1p-60 && fabs(number) < 0x1p60;
}

// The number in every lane of a constant, or 0 if there is none that is safe to multiply with others.
static double constant_factor(const Module *module, Id id) {
    IrConstant constant;
    if (!read_constant(module, id, &constant))
        return 0;
    for (uint32_t i = 1; i < constant.count; i++) {
        if (constant.bits[i] != constant.bits[0])
            return 0;
    }
    double number = float_value(constant.bits[0], 32);
    return is_moderate(number) ? number : 0;
}

static uint32_t width_of(const Module *module, Id type) {
    return MAX(lane_count(module, type), 1u);
}

// `right` may be a scalar where `left` is a vector. An id of 0 stands for the number 1.
static Id multiply(Combiner *combiner, Id left, Id right) {
    if (!left || !right)
        return left ? left : right;
    Id type = module_type_of(combiner->module, left);
    return build(&combiner->builder,
                 type == module_type_of(combiner->module, right) ? SpvOpFMul : SpvOpVectorTimesScalar, type,
                 OPERANDS(left, right));
}

static Id make_number(const Combiner *combiner, double number) {
    Id type = combiner->root->type;
    return make_splat(combiner->module,
                      lane_count(combiner->module, type) ? member_type(combiner->module, type, 0) : type,
                      float_bits(number, 32));
}

typedef struct Factors {
    Id items[MOST_FACTORS];
    uint32_t count;
} Factors;

typedef struct Product {
    Factors vectors, scalars, divisors; // the divisors are scalars
    Factors normalized;
    double constant;
    uint32_t operations, cost; // before regrouping; the cost is in scalar operations
} Product;

// The scalar in every lane, if it takes no instruction to get it. Otherwise 0.
static Id scalar_factor(const Module *module, Id value) {
    if (!lane_count(module, module_type_of(module, value)))
        return value;
    const Instruction *splat = defined_by(module, value, SpvOpCompositeConstruct);
    for (uint32_t i = 1; splat && i < splat->operand_count; i++) {
        if (splat->operands[i] != splat->operands[0])
            return 0;
    }
    return splat && splat->operand_count == lane_count(module, splat->type) ? splat->operands[0] : 0;
}

static bool is_normalization(const Combiner *combiner, const Instruction *call) {
    return call->opcode == SpvOpExtInst && call->operands[0] == combiner->passes->glsl &&
           call->operands[1] == GLSLstd450Normalize && lane_count(combiner->module, call->type);
}

static void add_factor(Factors *factors, Id value) {
    factors->items[factors->count++] = value;
}

static void collect_factors(const Combiner *combiner, Product *product, Id value);

// Returns false if the instruction is a factor itself. A product of scalars gains only by its constants.
static bool collect_operands(const Combiner *combiner, Product *product, const Instruction *operation) {
    const Module *module = combiner->module;
    const uint32_t *operands = operation->operands;
    bool multiplies = operation->opcode == SpvOpFMul || operation->opcode == SpvOpVectorTimesScalar;
    double divisor = operation->opcode == SpvOpFDiv ? constant_factor(module, operands[1]) : 0;
    bool divides = operation->opcode == SpvOpFDiv &&
                   (divisor != 0 || (lane_count(module, operation->type) && scalar_factor(module, operands[1])));
    if (!multiplies && !divides && !is_normalization(combiner, operation))
        return false;
    product->operations++;
    product->cost += width_of(module, operation->type);
    if (operation->opcode == SpvOpExtInst) {
        add_factor(&product->normalized, operands[2]);
        add_factor(&product->vectors, operands[2]);
        return true;
    }
    collect_factors(combiner, product, operands[0]);
    if (multiplies)
        collect_factors(combiner, product, operands[1]);
    else if (divisor != 0)
        product->constant /= divisor;
    else
        add_factor(&product->divisors, scalar_factor(module, operands[1]));
    return true;
}

static void collect_factors(const Combiner *combiner, Product *product, Id value) {
    const Module *module = combiner->module;
    const Instruction *operation = product->operations + 1 < MOST_FACTORS ? inner_operation(combiner, value) : NULL;
    double constant = constant_factor(module, value);
    Id scalar = scalar_factor(module, value);
    if (constant != 0)
        product->constant *= constant;
    else if (!operation || !collect_operands(combiner, product, operation))
        add_factor(scalar ? &product->scalars : &product->vectors, scalar ? scalar : value);
}

// Older values come first, so that what a loop does not change stays together.
static Id multiply_all(Combiner *combiner, Id result, Factors *factors) {
    qsort(factors->items, factors->count, sizeof(Id), compare_words);
    for (uint32_t i = 0; i < factors->count; i++)
        result = multiply(combiner, factors->items[i], result);
    return result;
}

static Id inverse_length(Combiner *combiner, Id vector) {
    Id type = member_type(combiner->module, combiner->root->type, 0);
    Id square = build(&combiner->builder, SpvOpDot, type, OPERANDS(vector, vector));
    return build(&combiner->builder, SpvOpExtInst, type,
                 OPERANDS(combiner->passes->glsl, GLSLstd450InverseSqrt, square));
}

// The scalars are multiplied first, and the vectors by the result.
static Id regroup_product(Combiner *combiner) {
    Product product = {.constant = 1};
    collect_factors(combiner, &product, combiner->root->result);
    uint32_t lanes = lane_count(combiner->module, combiner->root->type);
    uint32_t scalars =
        product.scalars.count + product.normalized.count + product.divisors.count + (product.constant != 1);
    uint32_t cost = (scalars ? scalars - 1 : 0) + lanes * (product.vectors.count - !scalars);
    if (product.operations < 2 || !(lanes ? product.vectors : product.scalars).count || cost >= product.cost ||
        !is_moderate(product.constant))
        return 0;
    Id scale =
        multiply_all(combiner, product.constant == 1 ? 0 : make_number(combiner, product.constant), &product.scalars);
    for (uint32_t i = 0; i < product.normalized.count; i++)
        scale = multiply(combiner, inverse_length(combiner, product.normalized.items[i]), scale);
    for (uint32_t i = 0; i < product.divisors.count; i++) {
        scale = scale ? scale : make_number(combiner, 1);
        scale = build(&combiner->builder, SpvOpFDiv, module_type_of(combiner->module, scale),
                      OPERANDS(scale, product.divisors.items[i]));
    }
    return multiply_all(combiner, scale, &product.vectors);
}

typedef struct WeightedTerm {
    Id value;
    double coefficient;
} WeightedTerm;

typedef struct Sum {
    WeightedTerm terms[MOST_TERMS];
    uint32_t count;
    double constant[MOST_LANES];
    uint32_t additions, cost; // before regrouping; a product that is added to something costs nothing
    bool must_stay;
} Sum;

static void add_term(Sum *sum, Id value, double coefficient) {
    WeightedTerm *term = sum->terms;
    while (term < sum->terms + sum->count && term->value != value)
        term++;
    sum->count += term == sum->terms + sum->count;
    // A value that is added and taken away again may be there for its rounding error.
    sum->must_stay |= term->coefficient * coefficient < 0 || !is_moderate(coefficient);
    *term = (WeightedTerm){value, term->coefficient + coefficient};
}

static void add_constant(Sum *sum, const IrConstant *constant, double coefficient) {
    for (uint32_t i = 0; i < constant->count; i++) {
        double number = float_value(constant->bits[i], 32);
        sum->must_stay |= !(fabs(number) < least_rounding_constant);
        sum->constant[i] += number * coefficient;
    }
}

// What the instruction multiplies its first operand by, or 0.
static double scale_of(const Module *module, const Instruction *operation) {
    if (operation->opcode == SpvOpFNegate)
        return -1;
    if (operation->opcode != SpvOpFMul && operation->opcode != SpvOpVectorTimesScalar && operation->opcode != SpvOpFDiv)
        return 0;
    double factor = constant_factor(module, operation->operands[1]);
    return operation->opcode == SpvOpFDiv && factor != 0 ? 1 / factor : factor;
}

// Returns whether the value is a product, which an addition can be fused with.
static bool collect_terms(Combiner *combiner, Sum *sum, Id value, double coefficient) {
    const Instruction *operation =
        sum->additions + 1 < MOST_TERMS && sum->cost < 2 * MOST_TERMS ? inner_operation(combiner, value) : NULL;
    double scale = operation ? scale_of(combiner->module, operation) : 0;
    IrConstant constant;
    note_of(combiner->passes, value)->is_gathered |= operation != NULL;
    if (scale != 0) {
        sum->cost += fabs(scale) != 1;
        return collect_terms(combiner, sum, operation->operands[0], coefficient * scale) || fabs(scale) != 1;
    }
    if (operation && (operation->opcode == SpvOpFAdd || operation->opcode == SpvOpFSub)) {
        sum->additions++;
        bool is_fused = collect_terms(combiner, sum, operation->operands[0], coefficient);
        is_fused |= collect_terms(combiner, sum, operation->operands[1],
                                  operation->opcode == SpvOpFSub ? -coefficient : coefficient);
        sum->cost += !is_fused;
    } else if (read_constant(combiner->module, value, &constant)) {
        add_constant(sum, &constant, coefficient);
    } else {
        add_term(sum, value, coefficient);
    }
    return false;
}

static float size_of(const WeightedTerm *term) {
    return (float)fabs(term->coefficient);
}

// Terms with equal factors stand together, and those with none come first.
static int compare_terms(const void *left, const void *right) {
    const WeightedTerm *a = left, *b = right;
    if (size_of(a) == size_of(b))
        return compare_words(&a->value, &b->value);
    return size_of(a) == 1 || (size_of(b) != 1 && size_of(a) < size_of(b)) ? -1 : 1;
}

// `total` may be 0 for none.
static Id accumulate(Combiner *combiner, Id total, Id value, bool subtracts) {
    Id type = combiner->root->type;
    if (!total)
        return subtracts ? build(&combiner->builder, SpvOpFNegate, type, &value, 1) : value;
    return build(&combiner->builder, subtracts ? SpvOpFSub : SpvOpFAdd, type, OPERANDS(total, value));
}

static Id build_sum(Combiner *combiner, const Sum *sum, Id constant) {
    Id total = 0;
    for (const WeightedTerm *first = sum->terms, *end = first + sum->count, *term = first; first < end; first = term) {
        Id group = 0;
        for (; term < end && size_of(term) == size_of(first); term++)
            group = accumulate(combiner, group, term->value, term->coefficient * first->coefficient < 0);
        if (size_of(first) != 1) {
            // Added to the first product, the constant is fused with it.
            total = total ? total : constant;
            constant = total == constant ? 0 : constant;
            group = multiply(combiner, group, make_number(combiner, first->coefficient));
        }
        total = accumulate(combiner, total, group, size_of(first) == 1 && first->coefficient < 0);
    }
    return constant ? accumulate(combiner, total, constant, false) : total;
}

// Constants are multiplied out and gathered, and each distinct factor is applied once.
static Id regroup_sum(Combiner *combiner) {
    Sum sum = {0};
    collect_terms(combiner, &sum, combiner->root->result, 1);
    if (sum.cost < 2 || sum.must_stay || !sum.count)
        return 0;
    uint64_t bits[MOST_LANES];
    bool has_constant = false, has_plain_term = false;
    for (uint32_t i = 0; i < MOST_LANES; i++) {
        bits[i] = float_bits(sum.constant[i], 32);
        has_constant |= sum.constant[i] != 0;
    }
    for (uint32_t i = 0; i < sum.count; i++)
        has_plain_term |= size_of(&sum.terms[i]) == 1;
    if (sum.count - 1 + (has_constant || !has_plain_term) >= sum.cost)
        return 0;
    qsort(sum.terms, sum.count, sizeof(WeightedTerm), compare_terms);
    return build_sum(combiner, &sum, has_constant ? make_constant(combiner->module, combiner->root->type, bits) : 0);
}

static Id reverse_difference(Combiner *combiner) {
    const Instruction *difference = single_use_definition(combiner, combiner->root->operands[0]);
    if (!difference || difference->opcode != SpvOpFSub || difference->flags)
        return 0;
    return build(&combiner->builder, SpvOpFSub, difference->type,
                 OPERANDS(difference->operands[1], difference->operands[0]));
}

Id reassociate_floats(Combiner *combiner) {
    SpvOp opcode = combiner->root->opcode;
    if (opcode == SpvOpFNegate)
        return reverse_difference(combiner);
    bool adds = opcode == SpvOpFAdd || opcode == SpvOpFSub;
    if (!adds && opcode != SpvOpFMul && opcode != SpvOpFDiv && opcode != SpvOpVectorTimesScalar)
        return 0;
    Id value = adds ? 0 : regroup_product(combiner);
    return value || note_of(combiner->passes, combiner->root->result)->is_gathered ? value : regroup_sum(combiner);
}
