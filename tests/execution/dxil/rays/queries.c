// The dx.op calls that drive a ray query.
#include "rays.h"

#include "dxil/operations.h"

static RayState *state_of(Step *step) {
    if (!step->thread->rays)
        step->thread->rays = NEW(&step->machine->scratch, RayState);
    return step->thread->rays;
}

void set_query_result(Step *step, Search search) {
    RayState *state = state_of(step);
    set_result(step, state->queries.count);
    ARRAY_PUSH(&step->machine->scratch, state->queries, arena_copy(&step->machine->scratch, &search, sizeof search));
}

Search *query_argument(Step *step) {
    uint64_t handle = argument_or(step, 0, UINT64_MAX);
    if (handle < state_of(step)->queries.count)
        return state_of(step)->queries.items[handle];
    step_fail(step, "a ray query or hit object is undefined");
    return arena_copy(&step->machine->scratch, &(Search){.is_over = true}, sizeof(Search));
}

// Opaque triangles are committed without the shader's say.
static bool proceed(Search *search) {
    while (search_advance(search)) {
        if (search->candidate.is_box || !(search->flags & RAY_FORCE_OPAQUE))
            return true;
        search_commit(search, search->candidate);
    }
    return false;
}

static void commit_box(Step *step, Search *search) {
    Hit hit = search->candidate;
    hit.distance = real_argument(step, 1);
    if (search_is_within(search, hit.distance))
        search_commit(search, hit);
}

bool execute_ray_query_operation(Step *step) {
    switch (step->instruction->operation) {
    case OP_ALLOCATE_RAY_QUERY:
    case OP_ALLOCATE_RAY_QUERY2:
        set_query_result(step, (Search){.constant_flags = word_argument(step, 0), .is_over = true});
        break;
    case OP_QUERY_TRACE_RAY_INLINE: search_start(query_argument(step), step, 1, 2, 4); break;
    case OP_QUERY_PROCEED: set_result(step, proceed(query_argument(step))); break;
    case OP_QUERY_ABORT: query_argument(step)->is_over = true; break;
    case OP_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT:
        search_commit(query_argument(step), query_argument(step)->candidate);
        break;
    case OP_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT: commit_box(step, query_argument(step)); break;
    default: return false;
    }
    return true;
}
