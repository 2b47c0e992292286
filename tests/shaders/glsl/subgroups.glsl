#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
// The values are those of lane 5 of eight.
//! only dxil
layout(local_size_x = 8) in;
layout(binding = 0) buffer Words { uint words[]; }; //! buffer Words 0*43

uint next = 0;
void put(uint word) {
    if (gl_SubgroupInvocationID == 5)
        words[next] = word;
    next++;
}

void main() {
    uint lane = gl_SubgroupInvocationID, value = lane + 1;
    put(gl_SubgroupEqMask.x);
    put(gl_SubgroupLtMask.x);
    put(gl_SubgroupLeMask.x);
    put(gl_SubgroupGtMask.x);
    put(gl_SubgroupGeMask.x);
    put(gl_SubgroupGeMask.y | gl_SubgroupLeMask[lane - 3]);

    uvec4 ballot = subgroupBallot(lane % 3 == 2 || lane == 6);
    put(ballot.x);
    put(subgroupBallotBitCount(ballot | 0x100));
    put(subgroupBallotInclusiveBitCount(ballot));
    put(subgroupBallotExclusiveBitCount(ballot));
    put(subgroupBallotFindLSB(ballot));
    put(subgroupBallotFindMSB(ballot | 0x100));
    put(uint(subgroupInverseBallot(ballot)));
    put(uint(subgroupBallotBitExtract(ballot, lane - 1)));

    put(subgroupAdd(value));
    put(subgroupMul(value));
    put(subgroupMin(int(lane) - 3));
    put(subgroupMin(lane - 3));
    put(subgroupMax(int(lane) - 3));
    put(subgroupMax(lane - 3));
    put(subgroupAnd(value | 16));
    put(subgroupOr(value));
    put(subgroupXor(value));
    put(uint(subgroupAnd(lane < 7)) + 2 * uint(subgroupOr(lane < 7)) + 4 * uint(subgroupXor(lane < 7)));
    put(subgroupInclusiveAdd(value));
    put(subgroupExclusiveAdd(value));
    put(uint(subgroupInclusiveMul(float(value))));
    put(subgroupExclusiveMul(value));
    put(subgroupInclusiveAnd(~(1u << lane)));
    put(subgroupExclusiveOr(1u << lane));
    put(subgroupInclusiveXor(value));

    put(subgroupBroadcast(value, 2));
    put(subgroupBroadcastFirst(value));
    put(subgroupShuffle(value, 7 - lane));
    put(subgroupShuffleXor(value, 3));
    put(subgroupShuffleUp(value, 2));
    put(subgroupShuffleDown(value, 2));
    put(subgroupQuadBroadcast(value, 3));
    put(subgroupQuadSwapHorizontal(value));
    put(subgroupQuadSwapVertical(value));
    put(subgroupQuadSwapDiagonal(value));
    put(uint(subgroupAll(lane < 7)) + 2 * uint(subgroupAny(lane > 6)) + 4 * uint(subgroupElect()));
    put(uint(subgroupAllEqual(uvec2(1, lane))) + 2 * uint(subgroupAllEqual(lane < 8)));
}

//! expect Words 0x20 0x1f 0x3f 0xc0 0xe0 0  0x64 3 2 1 2 6 1 0
//!              36 40320 -3 0 4 -1 16 15 8 6  21 15 720 120 0xffffffc0 0x1f 7
//!              3 1 3 7 4 8 8 5 8 7 2 2
