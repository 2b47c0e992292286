#include "pipeline/ninja/build_file.h"

#include "base/files.h"
#include "base/path.h"

#define FIRST_LINE "# Written by Kiln from " MANIFEST_NAME ". Edit that, not this.\n"

static const unsigned char rules_text[] = {
#include "kiln.ninja.inc"
};

bool is_kilns_ninja_file(const char *path) {
    return file_starts_with(path, bytes_of(FIRST_LINE));
}

static bool may_be_damaged_own(Bytes text) {
    static const char *const statements[] = {"build ", "rule ", "include ", "subninja "};
    bool has_statement = false;
    for (const char *line = text.data; *line; line += strcspn(line, "\n"), line += *line != 0)
        for (size_t i = 0; i < COUNT_OF(statements); i++)
            has_statement |= text_starts_with(line, statements[i]);
    return !has_statement || strstr(text.data, NINJA_DYNDEP_FILE);
}

bool is_foreign_ninja_file(const char *path, bool has_had_kilns) {
    uv_stat_t status;
    return file_exists(path) && file_status(path, &status) == 0 && status.st_size && !is_kilns_ninja_file(path) &&
           !(has_had_kilns && file_passes(path, may_be_damaged_own));
}

const char *build_file_name(Arena *arena, const Workspace *workspace) {
    RealPaths paths = real_paths_create(arena);
    const char *folder = real_path(&paths, workspace->project.output);
    return text_format(arena, "kiln-%08x", (uint32_t)hash_for_table(bytes_of(folder)));
}

static const char *project_arguments(const Workspace *workspace) {
    Strings words = {0};
    const char *flags[][2] = {{"-C", workspace->state.project},
                              {"--profile", workspace->overrides.profile},
                              {"-B", workspace->overrides.output}};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        strings_append(workspace->arena, &words, (Strings){flags[i], flags[i][1] ? 2 : 0, 0});
    return shell_command(workspace->arena, words);
}

bool build_file_is_possible(const Workspace *workspace) {
    return !strpbrk(workspace->program, "\r\n") && !strpbrk(project_arguments(workspace), "\r\n");
}

// Ninja has no escape for '|', so that comes from a variable.
static void append_escaped(Buffer *text, const char *value, const char *special) {
    for (size_t length; *value; value += length + (value[length] != 0)) {
        length = strcspn(value, special);
        buffer_append(text, value, length);
        if (value[length] == '|')
            buffer_append_text(text, "${bar}");
        else if (value[length])
            buffer_format(text, "$%c", value[length]);
    }
}

static void append_variable(Buffer *text, const char *name, const char *value) {
    buffer_format(text, "%s = ", name);
    append_escaped(text, value, "$");
    buffer_append_char(text, '\n');
}

static void append_path(Buffer *text, const char *path) {
    if (!path)
        return;
    buffer_append_text(text, path_is_absolute(path) ? " " : " ${o}");
    append_escaped(text, path, "$ :|");
}

static void append_paths(Buffer *text, Strings paths) {
    FOR_EACH(const char *, path, paths)
        append_path(text, *path);
}

typedef enum JobFileSet { JOB_MODULE = 1, JOB_REFLECTION = 2 } JobFileSet;

// A job whose outputs are left out is reached through its edge's marker.
static void append_outputs_of_job(Buffer *text, const NinjaGraph *graph, uint32_t index, JobFileSet files) {
    const NinjaJob *job = &graph->jobs[index];
    append_path(text, files & JOB_MODULE ? job->module : NULL);
    append_path(text, files & JOB_REFLECTION ? job->reflection : NULL);
    for (const NinjaEdge *edge = graph->edges.items; !job->module && edge->first <= index; edge++) {
        if (index < edge->end) {
            append_path(text, edge_marker(graph, edge));
            break;
        }
    }
}

// A target's `input` has earlier jobs, so these make no cycle. Runs may share theirs.
static void append_input_modules(Buffer *text, const NinjaGraph *graph, const NinjaEdge *edge) {
    Map listed = {.arena = graph->arena};
    for (uint32_t job = edge->first; job < edge->end; job++) {
        const Words *inputs = graph->jobs[job].input_jobs;
        if (!inputs || map_get(&listed, BYTES_OF(inputs)))
            continue;
        map_entry(&listed, BYTES_OF(inputs))->value = graph->arena;
        for (uint32_t i = 0; i < inputs->count && inputs->items[i] < edge->first; i++)
            append_outputs_of_job(text, graph, inputs->items[i], JOB_MODULE);
    }
}

// Each returns the edge's description.
static const char *append_compile_inputs(Buffer *text, const NinjaGraph *graph, const NinjaEdge *edge) {
    const Plan *plan = &graph->workspace->plan;
    buffer_append_text(text, ": compile");
    for (uint32_t job = edge->first; job < edge->end; job = plan_run_end(plan, job))
        append_path(text, graph->jobs[job].source);
    buffer_append_text(text, " |");
    append_paths(text, edge_includes(graph, edge));
    append_input_modules(text, graph, edge);
    append_path(text, graph->manifest);
    Strings lists = {0};
    for (uint32_t job = edge->first; job < edge->end; job++)
        FOR_EACH(const char *, list, graph->jobs[job].lists)
            if (*list)
                strings_add_once(graph->arena, &lists, *list);
    append_paths(text, lists);
    const Job *first = &plan->jobs.items[edge->first];
    const char *more = edge->source_count > 1 ? text_format(graph->arena, " and %u more", edge->source_count - 1) : "";
    return text_format(graph->arena, "Compiling %s%s (%s)", first->source, more, first->group->target->name);
}

static const char *append_artifact_inputs(Buffer *text, const NinjaGraph *graph, const NinjaEdge *edge) {
    Artifact **artifacts = graph->workspace->artifacts.items;
    buffer_append_text(text, ": finish");
    for (uint32_t i = edge->first; i < edge->end; i++)
        FOR_EACH(const uint32_t, job, artifacts[i]->jobs)
            append_outputs_of_job(text, graph, *job,
                                  artifacts[i]->prefix           ? JOB_REFLECTION
                                  : is_engine_form(artifacts[i]) ? JOB_MODULE
                                                                 : JOB_MODULE | JOB_REFLECTION);
    uint32_t more_count = edge->end - edge->first - 1;
    return text_format(graph->arena, "Writing %s%s",
                       graph->artifacts[edge->first] ? graph->artifacts[edge->first] : artifacts[edge->first]->path,
                       more_count ? text_format(graph->arena, " and %u more", more_count) : "");
}

static const char *append_check_inputs(Buffer *text, const NinjaGraph *graph, const NinjaEdge *edge) {
    buffer_append_text(text, ": finish");
    for (const NinjaEdge *earlier = graph->edges.items; earlier != edge; earlier++)
        append_path(text, edge_marker(graph, earlier));
    return "Checking stages against each other";
}

static void append_edge(Buffer *text, const NinjaGraph *graph, const NinjaEdge *edge) {
    buffer_append_text(text, "\nbuild");
    append_paths(text, edge_outputs(graph, edge));
    const char *description = edge->kind == EDGE_COMPILE     ? append_compile_inputs(text, graph, edge)
                              : edge->kind == EDGE_ARTIFACTS ? append_artifact_inputs(text, graph, edge)
                                                             : append_check_inputs(text, graph, edge);
    buffer_format(text, "\n  edge = %u\n", edge->id);
    append_variable(text, "  description",
                    text_from_bytes(graph->arena, (Bytes){description, strcspn(description, "\r\n")}));
}

// Those that are directly in the output folder.
static Map top_level_outputs(const NinjaGraph *graph) {
    Map names = {.arena = graph->arena};
    FOR_EACH(const NinjaEdge, edge, graph->edges) {
        Strings outputs = edge_outputs(graph, edge);
        FOR_EACH(const char *, output, outputs)
            if (!strchr(*output, '/'))
                map_entry_in_place(&names, bytes_of(*output))->value = graph->arena;
    }
    return names;
}

// A target cannot have the name of a file that the graph has, or may have.
static bool can_be_target(const NinjaGraph *graph, const Map *outputs, const char *shader) {
    const Workspace *workspace = graph->workspace;
    bool is_taken = text_equal(shader, NINJA_FILE) || !shader[strspn(shader, ".")] ||
                    file_exists(path_join(graph->arena, workspace->project.output, shader));
    return ninja_can_name(shader) && !is_taken && !map_get(outputs, bytes_of(shader));
}

// For the name of each shader that has any, the Strings of its artifacts.
static Map artifacts_by_shader(const NinjaGraph *graph) {
    const Workspace *workspace = graph->workspace;
    Map by_shader = {.arena = graph->arena};
    for (uint32_t i = 0; i < workspace->artifacts.count; i++) {
        const char *shader = NULL;
        FOR_EACH(const uint32_t, job, workspace->artifacts.items[i]->jobs) {
            if (shader == workspace->plan.jobs.items[*job].group->shader)
                continue;
            shader = workspace->plan.jobs.items[*job].group->shader;
            MapEntry *entry = map_entry_in_place(&by_shader, bytes_of(shader));
            entry->value = entry->value ? entry->value : NEW(graph->arena, Strings);
            ARRAY_PUSH(graph->arena, *(Strings *)entry->value, graph->artifacts[i]);
        }
    }
    return by_shader;
}

// A shader stands for its modules and its artifacts.
static void append_shader_targets(Buffer *text, const NinjaGraph *graph) {
    const Plan *plan = &graph->workspace->plan;
    Map artifacts = artifacts_by_shader(graph), outputs = top_level_outputs(graph);
    uint32_t job = 0;
    FOR_EACH(const char *, shader, plan->shaders) {
        uint32_t first = job;
        while (job < plan->jobs.count && plan->jobs.items[job].group->shader == *shader)
            job++;
        if (!can_be_target(graph, &outputs, *shader))
            continue;
        buffer_append_text(text, "\nbuild");
        append_path(text, *shader);
        buffer_append_text(text, ": phony");
        for (uint32_t i = first; i < job; i++)
            append_outputs_of_job(text, graph, i, JOB_MODULE);
        const Strings *own = map_get(&artifacts, bytes_of(*shader));
        append_paths(text, own ? *own : (Strings){0});
    }
    buffer_append_char(text, '\n');
}

Bytes build_file_text(const NinjaGraph *graph) {
    const Workspace *workspace = graph->workspace;
    const char *name = build_file_name(graph->arena, workspace), *program = workspace->program;
    Buffer text = {.arena = graph->arena};
    buffer_append_text(&text, FIRST_LINE);
    const char *start[] = {"exec", program}; // which saves the shell a fork; on Windows there is none
    append_variable(&text, "kiln",
                    shell_command(graph->arena, (Strings){start + !HAS_POSIX_SHELL, 1 + HAS_POSIX_SHELL, 0}));
    append_variable(&text, "project", project_arguments(workspace));
    buffer_format(&text, "name = %s\npool %s\n  depth = 1\n\n%s", name, name, (const char *)rules_text);
    FOR_EACH(const NinjaEdge, edge, graph->edges)
        append_edge(&text, graph, edge);
    append_shader_targets(&text, graph);
    if (!graph->edges.count) // Ninja refuses a graph with no root
        buffer_format(&text, "build %s-nothing: phony\n", name);
    return buffer_bytes(&text);
}
