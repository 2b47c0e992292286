#include "pipeline/ninja/graph.h"

#include "base/path.h"

enum { NOT_YET_KNOWN, NOT_AN_INCLUDE, FIRST_INCLUDE };

typedef struct GraphBuilder {
    NinjaGraph *graph;
    RealPaths real;
    const char *project; // the manifest's folder, as Ninja names it
    uint32_t *numbers;   // for each file of the state: one of the above, or FIRST_INCLUDE plus its index
    Map numbers_by_name; // a file may have several paths in the state
} GraphBuilder;

bool ninja_can_name(const char *path) {
    return !strpbrk(path, "\t\r\n");
}

// Ninja resolves "x/.." as text. If a link leads to the output folder, the way back from there would not survive that.
static const char *project_for_ninja(const Workspace *workspace, RealPaths *real) {
    const char *output = workspace->project.output;
    bool is_linked =
        leaves_through_link(real, ".", output) ||
        (!path_is_absolute(output) && !strstr(output, "..") &&
         !text_equal(path_relative(real->known.arena, real_path(real, "."), real_path(real, output)), output));
    return is_linked ? real_path(real, ".") : workspace->state.project;
}

// path_relative would turn a backslash in a name into a slash.
static const char *way_to_file(Arena *arena, const char *folder, const char *file) {
    Buffer way = {.arena = arena};
    for (; !path_below(folder, file); folder = path_folder(arena, folder))
        buffer_append_text(&way, "../");
    buffer_append_text(&way, path_below(folder, file));
    return way.data;
}

// `path` starts at the manifest's folder. The result is in Ninja's canonical form, which its logs need.
static const char *ninja_path(GraphBuilder *builder, const char *path) {
    Arena *arena = builder->graph->arena;
    const char *output = builder->graph->workspace->project.output, *name = path_below(output, path);
    if (strstr(name ? name : path, "./") || strstr(path, "//")) {
        const char *real = path_join(arena, real_path(&builder->real, path_folder(arena, path)), path_name(path));
        const char *real_output = real_path(&builder->real, output);
        bool is_absolute = path_is_absolute(path) || path_is_absolute(builder->project);
        name = path_below(real_output, real);
        // A game's edge may generate the file. Ninja knows that only if both spell it alike, which a relative path
        // does.
        name = name ? name : is_absolute ? real : way_to_file(arena, real_output, real);
    }
    name = name ? name : path_join(arena, builder->project, path);
    return ninja_can_name(name) ? name : NULL;
}

// An outside compiler's inputs may be all the files of a folder. Kiln's outputs among them would make a cycle.
static void exclude_outputs(GraphBuilder *builder) {
    const NinjaGraph *graph = builder->graph;
    FOR_EACH(const JobRecord, record, graph->workspace->state.records)
        builder->numbers[record->output] = builder->numbers[record->reflection] = builder->numbers[record->pdb] =
            NOT_AN_INCLUDE;
    map_entry(&builder->numbers_by_name, bytes_of(NINJA_FILE))->value = (void *)NOT_AN_INCLUDE;
    for (uint32_t i = 0; i < graph->workspace->artifacts.count; i++)
        if (graph->artifacts[i])
            map_entry(&builder->numbers_by_name, bytes_of(graph->artifacts[i]))->value = (void *)NOT_AN_INCLUDE;
}

static uint32_t number_input(GraphBuilder *builder, const TrackedFile *file) {
    NinjaGraph *graph = builder->graph;
    bool is_file = query_kind(file->path) == QUERY_CONTENT && !hash_equal(file->seen.hash, (Hash){0});
    const char *name = is_file ? ninja_path(builder, file->path) : NULL;
    if (!name)
        return NOT_AN_INCLUDE;
    MapEntry *entry = map_entry_in_place(&builder->numbers_by_name, bytes_of(name));
    if (!entry->value) {
        entry->value = (void *)(uintptr_t)(FIRST_INCLUDE + graph->includes.count);
        ARRAY_PUSH(graph->arena, graph->includes, name);
    }
    return (uint32_t)(uintptr_t)entry->value;
}

static NinjaJob describe_job(GraphBuilder *builder, uint32_t index) {
    const Workspace *workspace = builder->graph->workspace;
    const Job *planned = &workspace->plan.jobs.items[index];
    const JobRecord *record = workspace_record(workspace, index);
    const TrackedFile *files = workspace->state.files.items;
    NinjaJob job = {.source = ninja_path(builder, planned->source),
                    .module = ninja_path(builder, planned->output),
                    .reflection = ninja_path(builder, files[record->reflection].path),
                    .pdb = has_pdb(record) ? ninja_path(builder, files[record->pdb].path) : NULL};
    if (index && planned[-1].group == planned->group)
        job.lists = builder->graph->jobs[index - 1].lists;
    for (uint32_t i = job.lists.count; i < planned->group->lists.count; i++)
        ARRAY_PUSH(builder->graph->arena, job.lists,
                   ninja_path(builder, path_tidy(builder->graph->arena, planned->group->lists.items[i])));
    FOR_EACH(const uint32_t, input, record->inputs) {
        uint32_t *number = &builder->numbers[*input];
        if (input == record->inputs.items && text_equal(files[*input].path, planned->source))
            continue;
        if (*number == NOT_YET_KNOWN)
            *number = number_input(builder, &files[*input]);
        if (*number >= FIRST_INCLUDE)
            ARRAY_PUSH(builder->graph->arena, job.includes, *number - FIRST_INCLUDE);
    }
    return job;
}

static Bytes source_key(Arena *arena, const Job *job, const Target *target) {
    return bytes_of(text_format(arena, "%s/%s/%s", target->name, job->group->shader, job->source));
}

static void link_input_jobs(NinjaGraph *graph) {
    Arena *arena = graph->arena;
    const Plan *plan = &graph->workspace->plan;
    Map by_source = {.arena = arena};
    for (uint32_t first = 0, end; first < plan->jobs.count; first = end) {
        const Job *job = &plan->jobs.items[first];
        const Words *inputs = NULL;
        for (const Target *input = job->group->target->input; input && !inputs; input = input->input)
            inputs = map_get(&by_source, source_key(arena, job, input));
        MapEntry *own = map_entry_in_place(&by_source, source_key(arena, job, job->group->target));
        own->value = own->value ? own->value : NEW(arena, Words);
        end = plan_run_end(plan, first);
        for (uint32_t i = first; i < end; i++) {
            graph->jobs[i].input_jobs = inputs;
            ARRAY_PUSH(arena, *(Words *)own->value, i);
        }
    }
}

NinjaGraph ninja_graph_create(Arena *arena, const Workspace *workspace, const Finishing *finishing) {
    NinjaGraph graph = {arena, workspace, plan_edges(arena, workspace, finishing),
                        .jobs = NEW_ARRAY(arena, NinjaJob, workspace->plan.jobs.count),
                        .artifacts = NEW_ARRAY(arena, const char *, workspace->artifacts.count)};
    GraphBuilder builder = {&graph, .real = real_paths_create(arena), .numbers_by_name.arena = arena,
                            .numbers = NEW_ARRAY(arena, uint32_t, workspace->state.files.count)};
    builder.project = project_for_ninja(workspace, &builder.real);
    graph.manifest = ninja_path(&builder, MANIFEST_NAME);
    for (uint32_t i = 0; i < workspace->artifacts.count; i++)
        graph.artifacts[i] = ninja_path(&builder, workspace->artifacts.items[i]->path);
    exclude_outputs(&builder);
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++)
        graph.jobs[job] = describe_job(&builder, job);
    if (workspace->project.manifest.own_targets.count)
        link_input_jobs(&graph);
    return graph;
}

const char *edge_marker(const NinjaGraph *graph, const NinjaEdge *edge) {
    if (edge->kind == EDGE_CHECK_STAGES)
        return STATE_FOLDER "/stages.done";
    return text_format(graph->arena, STATE_FOLDER "/edge-%u.done", (uint32_t)(edge - graph->edges.items));
}

Strings edge_outputs(const NinjaGraph *graph, const NinjaEdge *edge) {
    Strings outputs = {0};
    ARRAY_RESERVE(graph->arena, outputs, 2 * (edge->end - edge->first) + 1);
    for (uint32_t i = edge->first; i < edge->end; i++) {
        const NinjaJob *job = edge->kind == EDGE_COMPILE ? &graph->jobs[i] : &(NinjaJob){.module = graph->artifacts[i]};
        const char *files[] = {job->module, job->reflection, job->pdb};
        for (size_t j = 0; j < COUNT_OF(files); j++)
            if (files[j])
                ARRAY_PUSH(graph->arena, outputs, files[j]);
    }
    ARRAY_PUSH(graph->arena, outputs, edge_marker(graph, edge));
    return outputs;
}

Strings edge_includes(const NinjaGraph *graph, const NinjaEdge *edge) {
    Strings includes = {0};
    bool *is_listed = NEW_ARRAY(graph->arena, bool, graph->includes.count);
    for (uint32_t job = edge->first; edge->kind == EDGE_COMPILE && job < edge->end; job++) {
        FOR_EACH(const uint32_t, include, graph->jobs[job].includes) {
            if (!is_listed[*include])
                ARRAY_PUSH(graph->arena, includes, graph->includes.items[*include]);
            is_listed[*include] = true;
        }
    }
    return includes;
}
