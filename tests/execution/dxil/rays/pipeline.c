// The shaders of a ray tracing library, which has at most one of each kind. Each call is a new thread, to which the
// caller lends its payload.
#include "rays.h"

#include "dxil/operations.h"

enum { MOST_NESTED_CALLS = 32 };
// The arguments of TraceRay.
enum { SCENE, FLAGS, CONTRIBUTION = 3, MISS_INDEX = 5, RAY, PAYLOAD = 14 };

static const Entry *find_shader(const Program *program, ShaderKind kind) {
    FOR_EACH(const Entry, entry, program->entries) {
        if (llvm_constant_number(entry_property(entry, PROPERTY_SHADER_KIND)) == kind)
            return entry;
    }
    return NULL;
}

// A shader that the library lacks does nothing.
static void call_shader(Machine *machine, ShaderKind kind, RayState *state, Memory payload) {
    const Program *program = machine->programs.items[0];
    const Entry *entry = find_shader(program, kind);
    if (state->depth > MOST_NESTED_CALLS)
        machine_fail(machine, "shaders call one another too deeply");
    if (!entry || machine_has_stopped(machine))
        return;
    Thread *thread = thread_create(machine, program);
    thread->rays = state;
    thread->lent[VARIABLE_PAYLOAD] = payload;
    if (state->hit)
        thread->lent[VARIABLE_ATTRIBUTES] = hit_attributes(&machine->scratch, state->hit);
    for (uint32_t i = 0; i < LLVMCountParams(entry->function); i++)
        *registers_of(thread, program_function(program, entry->function)->parameters[i]) =
            (Scalar){(uint64_t)(VARIABLE_PAYLOAD + i) << 32, 0};
    run_thread(machine, thread, entry->function);
}

void run_ray_generation(Machine *machine) {
    if (!find_shader(machine->programs.items[0], SHADER_RAY_GENERATION))
        machine_fail(machine, "the library has no ray generation shader");
    uint32_t index[3] = {0};
    do {
        call_shader(machine, SHADER_RAY_GENERATION, &(RayState){.launch_index = index}, (Memory){0});
        arena_reset(&machine->scratch);
    } while (next_in_grid(index, machine->test->groups));
}

static RayState callee_state(const Step *step, Search *search, const Hit *hit) {
    const RayState *caller = step->thread->rays;
    return (RayState){.launch_index = caller->launch_index, .depth = caller->depth + 1, .search = search, .hit = hit};
}

// Returns whether the hit is committed.
static bool offer_hit(Step *step, Search *search, Hit hit, Memory payload) {
    RayState state = callee_state(step, search, &hit);
    if (!(search->flags & RAY_FORCE_OPAQUE))
        call_shader(step->machine, SHADER_ANY_HIT, &state, payload);
    if (!state.ignores_hit)
        search_commit(search, hit);
    return !state.ignores_hit;
}

Search find_closest_hit(Step *step) {
    Memory payload = pointed_memory(step, *operand(step, PAYLOAD));
    Search search = {0};
    search_start(&search, step, SCENE, FLAGS, RAY);
    while (search_advance(&search)) {
        RayState state = callee_state(step, &search, &search.candidate);
        if (search.candidate.is_box)
            call_shader(step->machine, SHADER_INTERSECTION, &state, payload);
        else
            offer_hit(step, &search, search.candidate, payload);
    }
    search.table_index = search.committed.exists ? word_argument(step, CONTRIBUTION) + search.committed.is_box
                                                 : word_argument(step, MISS_INDEX);
    return search;
}

void shade_hit_or_miss(Step *step, Search *search, Memory payload) {
    RayState state = callee_state(step, search, &search->committed);
    if (!search->is_nop && !(search->committed.exists && search->flags & RAY_SKIP_CLOSEST_HIT))
        call_shader(step->machine, search->committed.exists ? SHADER_CLOSEST_HIT : SHADER_MISS, &state, payload);
}

static void trace_ray(Step *step) {
    Search search = find_closest_hit(step);
    shade_hit_or_miss(step, &search, pointed_memory(step, *operand(step, PAYLOAD)));
}

static void report_hit(Step *step) {
    Search *search = step->thread->rays->search;
    Hit hit = search->candidate;
    hit.distance = real_argument(step, 0);
    hit.kind = word_argument(step, 1);
    hit.attributes = memory_copy(&step->machine->scratch, pointed_memory(step, *operand(step, 2)));
    set_result(step, step_may_write(step) && search_is_within(search, hit.distance) &&
                         offer_hit(step, search, hit, step->thread->lent[VARIABLE_PAYLOAD]));
    search->candidate.distance = search->committed.distance;
    step->thread->has_ended = search->is_over;
}

static void call_callable(Step *step) {
    RayState state = callee_state(step, NULL, NULL);
    call_shader(step->machine, SHADER_CALLABLE, &state, pointed_memory(step, *operand(step, 1)));
}

bool execute_ray_pipeline_operation(Step *step) {
    RayState *state = step->thread->rays;
    switch (step->thread->program->stage == KILN_STAGE_LIBRARY ? step->instruction->operation : 0) {
    case OP_DISPATCH_RAYS_INDEX: set_result(step, state->launch_index[argument(step, 0) % 3]); break;
    case OP_DISPATCH_RAYS_DIMENSIONS: set_result(step, step->machine->test->groups[argument(step, 0) % 3]); break;
    case OP_TRACE_RAY: trace_ray(step); break;
    case OP_REPORT_HIT: report_hit(step); break;
    case OP_CALL_SHADER: call_callable(step); break;
    case OP_IGNORE_HIT: step->thread->has_ended = state->ignores_hit = true; break;
    case OP_ACCEPT_HIT_AND_END_SEARCH: step->thread->has_ended = state->search->is_over = true; break;
    default: return false;
    }
    return true;
}
