#include "pipeline/ninja/edges.h"

#include "pipeline/schedule/setups.h"

// An edge starts Kiln, plans the whole project and starts workers, which takes as long as thirty small HLSL jobs. With
// glslang's tables it takes as long as a hundred of GLSL. So only a small project has an edge for each source,
// and in a large one an edge has work for several times as long.
enum {
    MOST_SOURCES_APART = 16,
    MOST_JOBS_APART = 64,
    MOST_SHADERS_APART = 8, // with more, an edge may have sources of several
    MOST_FULL_EDGES = 8,
    LEAST_JOBS = 512,
    LEAST_SLOW_JOBS = 64, // of other compilers
    MOST_ARTIFACT_EDGES = 8,
};

static uint32_t add_to_id(uint32_t id, const char *path) {
    return id * 31 + (uint32_t)hash_for_table(bytes_of(path));
}

static bool is_small(const Plan *plan) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < plan->jobs.count && count <= MOST_SOURCES_APART; first = plan_run_end(plan, first))
        count++;
    return count <= MOST_SOURCES_APART && plan->jobs.count <= MOST_JOBS_APART;
}

static bool may_join(const Plan *plan, const NinjaEdge *edge, const Job *next) {
    const JobGroup *last = next[-1].group;
    uint32_t least = has_other_programs(next) ? LEAST_SLOW_JOBS : LEAST_JOBS;
    return edge->end - edge->first < MAX(least, plan->jobs.count / MOST_FULL_EDGES) &&
           (last->shader == next->group->shader || plan->shaders.count > MOST_SHADERS_APART);
}

static void add_compile_edges(Arena *arena, const Plan *plan, NinjaEdges *edges) {
    bool groups_sources = !is_small(plan);
    for (uint32_t first = 0; first < plan->jobs.count; first = ARRAY_LAST(*edges).end) {
        if (!first || !groups_sources || !may_join(plan, &ARRAY_LAST(*edges), &plan->jobs.items[first]))
            ARRAY_PUSH(arena, *edges, (NinjaEdge){EDGE_COMPILE, .first = first});
        NinjaEdge *edge = &ARRAY_LAST(*edges);
        edge->end = plan_run_end(plan, first);
        edge->source_count++;
        for (uint32_t job = first; job < edge->end; job++)
            edge->id = add_to_id(edge->id, plan->jobs.items[job].output);
    }
}

static void add_artifact_edges(Arena *arena, Artifacts artifacts, NinjaEdges *edges) {
    uint32_t size = (artifacts.count + MOST_ARTIFACT_EDGES - 1) / MOST_ARTIFACT_EDGES;
    for (uint32_t i = 0; i < artifacts.count; i++) {
        if (i % size == 0)
            ARRAY_PUSH(arena, *edges, (NinjaEdge){EDGE_ARTIFACTS, .first = i});
        NinjaEdge *edge = &ARRAY_LAST(*edges);
        edge->end = i + 1;
        edge->id = add_to_id(edge->id, artifacts.items[i]->path);
    }
}

NinjaEdges plan_edges(Arena *arena, const Workspace *workspace, const Finishing *finishing) {
    NinjaEdges edges = {0};
    add_compile_edges(arena, &workspace->plan, &edges);
    add_artifact_edges(arena, workspace->artifacts, &edges);
    if (finishing->is_needed)
        ARRAY_PUSH(arena, edges, (NinjaEdge){.kind = EDGE_CHECK_STAGES});
    return edges;
}

const bool *find_due_edges(Arena *arena, NinjaEdges edges, const Workspace *workspace, const Finishing *finishing) {
    const bool *is_artifact_due = find_due_artifacts(arena, finishing, workspace);
    bool *flags = NEW_ARRAY(arena, bool, edges.count), *flag = flags;
    FOR_EACH(const NinjaEdge, edge, edges) {
        *flag = edge->kind == EDGE_CHECK_STAGES && !finishing->is_done;
        for (uint32_t i = edge->first; i < edge->end && !*flag; i++)
            *flag = edge->kind == EDGE_COMPILE ? is_due(workspace_judge(workspace, i)) : is_artifact_due[i];
        flag++;
    }
    return flags;
}

Words jobs_to_compile_ahead(Arena *arena, NinjaEdges edges, const NinjaEdge *running, const Workspace *workspace) {
    Words jobs = {0};
    FOR_EACH(const NinjaEdge, edge, edges) {
        uint32_t start = jobs.count;
        for (uint32_t job = edge->first; edge->kind == EDGE_COMPILE && job < edge->end && jobs.count <= MOST_JOBS_APART;
             job++)
            if ((job < running->first || job >= running->end) && needs_glslang(&workspace->plan.jobs.items[job]) &&
                is_due(workspace_judge(workspace, job)))
                ARRAY_PUSH(arena, jobs, job);
        jobs.count = jobs.count > MOST_JOBS_APART ? start : jobs.count;
    }
    return jobs;
}
