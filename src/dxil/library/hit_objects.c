// The operations on rays that came with shader models 6.9 and 6.10: hit objects, clusters and triangles' positions.
// They arrive with DXIL's arguments, but that a vector is whole, and that a query or a struct is its variable.
#include "dxil/library/linked.h"

enum { FIRST_OPERAND = 2, MOST_ARGUMENTS = 16, CORNERS = 3, AXES = 3 };

static bool is_newer_ray_operation(uint32_t number) {
    return number == DX_ALLOCATE_RAY_QUERY_2 ||
           (number >= DX_HIT_OBJECT_TRACE_RAY && number <= DX_HIT_OBJECT_ATTRIBUTES) ||
           (number >= DX_CLUSTER_ID && number <= DX_HIT_OBJECT_TRIANGLE_POSITIONS);
}

static bool takes_query(DxOperation operation) {
    return operation == DX_HIT_OBJECT_FROM_QUERY || operation == DX_HIT_OBJECT_FROM_QUERY_WITH_ATTRIBUTES ||
           operation == DX_QUERY_CANDIDATE_CLUSTER_ID || operation == DX_QUERY_COMMITTED_CLUSTER_ID ||
           operation == DX_QUERY_CANDIDATE_TRIANGLE_POSITIONS || operation == DX_QUERY_COMMITTED_TRIANGLE_POSITIONS;
}

static DxValue *query_address(Shader *shader, const Instruction *instruction) {
    return local_address(shader, pointer_of(shader, instruction->operands[FIRST_OPERAND]));
}

// Lists the lanes of the operands before `end` as arguments, and returns their number.
static uint32_t list_arguments(Shader *shader, const Instruction *instruction, uint32_t end, DxValue **arguments) {
    uint32_t count = 0;
    if (takes_query(instruction->operands[1]))
        arguments[count++] = dx_load(shader->dx, query_address(shader, instruction));
    for (uint32_t i = FIRST_OPERAND + count; i < end; i++) {
        DxValue *value = operand(shader, instruction, i);
        for (uint32_t lane = 0; lane < lane_count(value->type); lane++)
            arguments[count++] = lane_at(shader, value, lane);
    }
    return count;
}

static DxValue *as_corners(Shader *shader, DxType *type, DxValue *numbers) {
    DxValue *corners[CORNERS], *lanes[AXES];
    for (uint32_t corner = 0; corner < CORNERS; corner++) {
        for (uint32_t axis = 0; axis < AXES; axis++)
            lanes[axis] = lane_at(shader, numbers, AXES * corner + axis);
        corners[corner] = from_lanes(lanes, AXES);
    }
    return dx_compose(type, corners);
}

DxValue *translate_newer_ray_operation(Shader *shader, const Instruction *instruction) {
    if (instruction->opcode != SpvOpExtInst || !is_newer_ray_operation(instruction->operands[1]) ||
        !is_of_set(shader, instruction, SET_DIRECT3D))
        return NULL;
    DxModule *dx = shader->dx;
    DxOperation operation = instruction->operands[1];
    if (operation == DX_ALLOCATE_RAY_QUERY_2) {
        DxValue *flags[] = {operand(shader, instruction, FIRST_OPERAND + 1),
                            operand(shader, instruction, FIRST_OPERAND + 2)};
        DxValue *query = dx_call(shader, operation, NULL, flags, COUNT_OF(flags));
        return dx_store(dx, query, query_address(shader, instruction));
    }
    bool takes_struct = operation == DX_HIT_OBJECT_TRACE_RAY || operation == DX_HIT_OBJECT_INVOKE ||
                        operation == DX_HIT_OBJECT_ATTRIBUTES || operation == DX_HIT_OBJECT_FROM_QUERY_WITH_ATTRIBUTES;
    if (takes_struct && !shader->library)
        return dxil_error(shader, "only the shaders of a ray tracing pipeline have hit objects [ray-pipeline-only]");
    DxValue *arguments[MOST_ARGUMENTS] = {0};
    uint32_t end = instruction->operand_count - (uint32_t)takes_struct,
             count = list_arguments(shader, instruction, end, arguments);
    if (takes_struct)
        return call_with_copy(shader, operation, arguments, count + 1, instruction->operands[end]);
    DxType *type = type_for(shader, instruction->type), *single = dx->f32;
    if (operation >= DX_TRIANGLE_POSITIONS)
        return as_corners(shader, type, dx_call(shader, operation, single, arguments, count));
    if (dx_has_overload(operation, single) || dx_has_overload(operation, dx_scalar_type(type)))
        return read_ray_state(shader, operation, type, arguments[0]);
    return dx_call(shader, operation, NULL, arguments, count);
}
