// Wave and quad intrinsics.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

static Id subgroup(Lowerer *lowerer) {
    return constant_uint(lowerer, SpvScopeSubgroup);
}

static Id lower_wave_instruction(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Intrinsic *row = operation->row;
    const Argument *arguments = operation->arguments;
    SpvOp opcode = operation->count ? code_for(row, arguments[0].type->scalar) : row->code;
    if (opcode == SpvOpGroupNonUniformQuadSwap)
        return emit(lowerer, opcode, operation->type,
                    OPERANDS(subgroup(lowerer), arguments[0].value, constant_uint(lowerer, row->detail)));
    if (opcode == SpvOpGroupNonUniformQuadBroadcast && !is_constant(lowerer, arguments[1].value) &&
        lowerer->module->version < SPIRV_1_5) {
        Type *word = arguments[1].type;
        Id own = read_built_in(lowerer, SpvBuiltInSubgroupLocalInvocationId, word);
        Id lane = emit(lowerer, SpvOpBitFieldInsert, word,
                       OPERANDS(own, arguments[1].value, constant_uint(lowerer, 0), constant_uint(lowerer, 2)));
        return emit(lowerer, SpvOpGroupNonUniformShuffle, operation->type,
                    OPERANDS(subgroup(lowerer), arguments[0].value, lane));
    }
    return emit_with_arguments(operation, opcode, (uint32_t[]){subgroup(lowerer), row->detail},
                               row->detail == NO_GROUP_OPERATION ? 1 : 2, 0);
}

static Id lower_all_equal(Lowerer *lowerer, Type *type, const Argument *argument) {
    Id results[4];
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        Id component = extract_component(lowerer, argument->value, argument->type, i);
        results[i] = emit(lowerer, SpvOpGroupNonUniformAllEqual, scalar_type(lowerer, SCALAR_BOOL),
                          OPERANDS(subgroup(lowerer), component));
    }
    return from_components(lowerer, type, results);
}

static Id lower_bit_count(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    Type *mask = type_vector(lowerer->types, SCALAR_UINT, 4);
    Id ballot =
        emit(lowerer, SpvOpGroupNonUniformBallot, mask, OPERANDS(subgroup(lowerer), operation->arguments[0].value));
    if (operation->count > 1)
        ballot = lower_binary(lowerer, TOKEN_AMPERSAND, mask, ballot, operation->arguments[1].value);
    return emit(lowerer, SpvOpGroupNonUniformBallotBitCount, operation->type,
                OPERANDS(subgroup(lowerer), operation->row->detail, ballot));
}

static Id lower_match(Lowerer *lowerer, Type *mask, const Argument *argument) {
    Id lanes = 0;
    for (uint32_t i = 0; i < argument->type->leaf_count; i++) {
        Id same = emit(lowerer, SpvOpGroupNonUniformPartitionNV, mask,
                       OPERANDS(extract_component(lowerer, argument->value, argument->type, i)));
        lanes = lanes ? lower_binary(lowerer, TOKEN_AMPERSAND, mask, lanes, same) : same;
    }
    return lanes;
}

static Id lower_quad_vote(Lowerer *lowerer, TokenKind combination, Type *type, Id vote) {
    for (uint32_t direction = 0; direction < 2; direction++) {
        Id other = emit(lowerer, SpvOpGroupNonUniformQuadSwap, type,
                        OPERANDS(subgroup(lowerer), vote, constant_uint(lowerer, direction)));
        vote = lower_binary(lowerer, combination, type, vote, other);
    }
    return vote;
}

Id lower_wave(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    if (lowerer->module->version < SPIRV_1_3)
        reject(lowerer, "'%s' needs Vulkan 1.1 or later as its target [wave-target]", operation->row->name);
    lowerer->has_quads |= text_starts_with(operation->row->name, "Quad");
    switch (operation->row->lowering) {
    case LOWER_WAVE: return lower_wave_instruction(operation);
    case LOWER_WAVE_ALL_EQUAL: return lower_all_equal(lowerer, operation->type, operation->arguments);
    case LOWER_WAVE_COUNT_BITS: return lower_bit_count(operation);
    case LOWER_WAVE_MATCH: return lower_match(lowerer, operation->type, operation->arguments);
    default: return lower_quad_vote(lowerer, operation->row->code, operation->type, operation->arguments[0].value);
    }
}
