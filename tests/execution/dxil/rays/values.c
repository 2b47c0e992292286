// The dx.op calls that ask about a ray or a hit.
#include "rays.h"

#include "dxil/operations.h"

typedef enum Question {
    FLAGS,
    NEAREST,
    WORLD_ORIGIN,
    WORLD_DIRECTION,
    OBJECT_ORIGIN,
    OBJECT_DIRECTION,
    OBJECT_TO_WORLD,
    WORLD_TO_OBJECT,
    DISTANCE,
    BARYCENTRICS,
    INSTANCE_INDEX,
    INSTANCE_ID,
    CONTRIBUTION,
    GEOMETRY_INDEX,
    PRIMITIVE_INDEX,
    KIND,
    IS_FRONT_FACE,
    IS_NOT_OPAQUE,
    IS_BOX,
    STATUS,
    CLUSTER_ID,
    POSITIONS,
    IS_NOP,
    IS_MISS,
    IS_HIT,
    TABLE_INDEX,
    ROOT_CONSTANT,
    QUESTION_COUNT,
} Question;

typedef enum Asker { HIT_SHADER, QUERY_CANDIDATE, QUERY_COMMITTED, HIT_OBJECT, ASKER_COUNT } Asker;

#define OF_BOTH_HITS(name) OP_QUERY_CANDIDATE_##name, OP_QUERY_COMMITTED_##name

static const uint32_t operations[QUESTION_COUNT][ASKER_COUNT] = {
    [FLAGS] = {OP_RAY_FLAGS, OP_QUERY_RAY_FLAGS, [HIT_OBJECT] = OP_HIT_OBJECT_RAY_FLAGS},
    [NEAREST] = {OP_RAY_T_MIN, OP_QUERY_RAY_T_MIN, [HIT_OBJECT] = OP_HIT_OBJECT_RAY_T_MIN},
    [WORLD_ORIGIN] = {OP_WORLD_RAY_ORIGIN, OP_QUERY_WORLD_RAY_ORIGIN, [HIT_OBJECT] = OP_HIT_OBJECT_WORLD_RAY_ORIGIN},
    [WORLD_DIRECTION] = {OP_WORLD_RAY_DIRECTION,
                         OP_QUERY_WORLD_RAY_DIRECTION, [HIT_OBJECT] = OP_HIT_OBJECT_WORLD_RAY_DIRECTION},
    [OBJECT_ORIGIN] = {OP_OBJECT_RAY_ORIGIN, OF_BOTH_HITS(OBJECT_RAY_ORIGIN), OP_HIT_OBJECT_OBJECT_RAY_ORIGIN},
    [OBJECT_DIRECTION] = {OP_OBJECT_RAY_DIRECTION, OF_BOTH_HITS(OBJECT_RAY_DIRECTION),
                          OP_HIT_OBJECT_OBJECT_RAY_DIRECTION},
    [OBJECT_TO_WORLD] = {OP_OBJECT_TO_WORLD, OF_BOTH_HITS(OBJECT_TO_WORLD), OP_HIT_OBJECT_OBJECT_TO_WORLD},
    [WORLD_TO_OBJECT] = {OP_WORLD_TO_OBJECT, OF_BOTH_HITS(WORLD_TO_OBJECT), OP_HIT_OBJECT_WORLD_TO_OBJECT},
    [DISTANCE] = {OP_RAY_T_CURRENT, OP_QUERY_CANDIDATE_TRIANGLE_RAY_T, OP_QUERY_COMMITTED_RAY_T,
                  OP_HIT_OBJECT_RAY_T_CURRENT},
    [BARYCENTRICS] = {0, OF_BOTH_HITS(TRIANGLE_BARYCENTRICS)},
    [INSTANCE_INDEX] = {OP_INSTANCE_INDEX, OF_BOTH_HITS(INSTANCE_INDEX), OP_HIT_OBJECT_INSTANCE_INDEX},
    [INSTANCE_ID] = {OP_INSTANCE_ID, OF_BOTH_HITS(INSTANCE_ID), OP_HIT_OBJECT_INSTANCE_ID},
    [CONTRIBUTION] = {0, OF_BOTH_HITS(INSTANCE_CONTRIBUTION_TO_HIT_GROUP_INDEX)},
    [GEOMETRY_INDEX] = {OP_GEOMETRY_INDEX, OF_BOTH_HITS(GEOMETRY_INDEX), OP_HIT_OBJECT_GEOMETRY_INDEX},
    [PRIMITIVE_INDEX] = {OP_PRIMITIVE_INDEX, OF_BOTH_HITS(PRIMITIVE_INDEX), OP_HIT_OBJECT_PRIMITIVE_INDEX},
    [KIND] = {OP_HIT_KIND, [HIT_OBJECT] = OP_HIT_OBJECT_HIT_KIND},
    [IS_FRONT_FACE] = {0, OF_BOTH_HITS(TRIANGLE_FRONT_FACE)},
    [IS_NOT_OPAQUE] = {0, OP_QUERY_CANDIDATE_PROCEDURAL_PRIMITIVE_NON_OPAQUE},
    [IS_BOX] = {0, OP_QUERY_CANDIDATE_TYPE},
    [STATUS] = {0, 0, OP_QUERY_COMMITTED_STATUS},
    [CLUSTER_ID] = {OP_CLUSTER_ID, OF_BOTH_HITS(CLUSTER_ID), OP_HIT_OBJECT_CLUSTER_ID},
    [POSITIONS] = {OP_TRIANGLE_POSITIONS, OF_BOTH_HITS(TRIANGLE_POSITIONS), OP_HIT_OBJECT_TRIANGLE_POSITIONS},
    [IS_NOP][HIT_OBJECT] = OP_HIT_OBJECT_IS_NOP,
    [IS_MISS][HIT_OBJECT] = OP_HIT_OBJECT_IS_MISS,
    [IS_HIT][HIT_OBJECT] = OP_HIT_OBJECT_IS_HIT,
    [TABLE_INDEX][HIT_OBJECT] = OP_HIT_OBJECT_SHADER_TABLE_INDEX,
    [ROOT_CONSTANT][HIT_OBJECT] = OP_HIT_OBJECT_LOAD_LOCAL_ROOT_TABLE_CONSTANT,
};

// A double holds each of the integers too. `indices` choose from a vector, or a row and a column.
static double answer(Question question, const Search *search, const Hit *hit, const uint32_t indices[2]) {
    uint32_t axis = indices[0] % 3;
    switch (question) {
    case FLAGS: return search->flags;
    case NEAREST: return search->nearest;
    case WORLD_ORIGIN: return search->origin[axis];
    case OBJECT_ORIGIN: return search->origin[axis] - instance_translation(hit, axis);
    case WORLD_DIRECTION:
    case OBJECT_DIRECTION: return search->direction[axis];
    case OBJECT_TO_WORLD: return indices[1] == 3 ? instance_translation(hit, axis) : axis == indices[1];
    case WORLD_TO_OBJECT: return indices[1] == 3 ? 0 - instance_translation(hit, axis) : axis == indices[1];
    case DISTANCE: return hit->distance;
    case BARYCENTRICS: return hit->barycentrics[axis % 2];
    case INSTANCE_ID: return hit->is_box ? SCENE_BOX_ID : SCENE_TRIANGLES_ID;
    case GEOMETRY_INDEX:
    case ROOT_CONSTANT: return 0;
    case CLUSTER_ID: return UINT32_MAX;
    case POSITIONS:
        return hit->exists && !hit->is_box ? ((const float *)search->scene->bytes)[9 * hit->primitive + indices[0]] : 0;
    case IS_NOP: return search->is_nop;
    case IS_MISS: return !search->is_nop && !hit->exists;
    case IS_HIT: return hit->exists;
    case TABLE_INDEX: return search->table_index;
    case PRIMITIVE_INDEX: return hit->primitive;
    case KIND: return hit->kind;
    case IS_FRONT_FACE: return hit->kind == HIT_FRONT_FACE;
    case IS_NOT_OPAQUE: return !(search->flags & RAY_FORCE_OPAQUE);
    case STATUS: return hit->exists ? 1 + hit->is_box : 0;
    default: return hit->is_box; // the box is the second instance, and has the second hit group
    }
}

static void ask(Step *step, Question question, Asker asker) {
    const RayState *state = step->thread->rays;
    const Search *search = asker != HIT_SHADER ? query_argument(step) : state ? state->search : NULL;
    if (!search) {
        step_fail(step, "this shader has no ray");
        return;
    }
    const Hit *hit = asker == HIT_SHADER        ? state->hit
                     : asker == QUERY_CANDIDATE ? &search->candidate
                                                : &search->committed;
    uint32_t indices[2] = {0}, first = asker != HIT_SHADER;
    for (uint32_t i = first; i < step->instruction->operand_count; i++)
        indices[i - first] = word_argument(step, i);
    Operand result = step->instruction->result;
    for (uint32_t i = 0; i < result.count; i++, indices[0]++) {
        double value = answer(question, search, hit, indices);
        set_member(step, i, result.is_real ? bits_from_real(value, result.width) : (uint64_t)value);
    }
}

bool execute_ray_value_operation(Step *step) {
    for (Question question = 0; question < QUESTION_COUNT; question++) {
        for (Asker asker = 0; asker < ASKER_COUNT && step->instruction->operation; asker++) {
            if (operations[question][asker] == step->instruction->operation) {
                ask(step, question, asker);
                return true;
            }
        }
    }
    return false;
}
