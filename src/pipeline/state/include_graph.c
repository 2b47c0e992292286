#include "pipeline/state/include_graph.h"

#include "base/stages.h"
#include "compile/compile.h"

#include <stdio.h>

// Jobs of one source that include the same files in the same way.
typedef struct IncludeTree {
    const char *text;
    const Job *first_job;
    uint32_t job_count;
} IncludeTree;

typedef struct GraphPrinter {
    Arena run_arena; // for the source at hand
    Arena job_arena;
    Diagnostics *diagnostics;
    Session session;
    Map printed; // DOT's lines, and the diagnostics that were passed on
    Map tree_index;
    ARRAY(IncludeTree *) trees;
} GraphPrinter;

void json_write_job(JsonWriter *json, const Job *job) {
    const JobGroup *group = job->group;
    json_write_text(json, "shader", group->shader);
    json_write_text(json, "source", job->source);
    json_write_text(json, "stage", job->stage ? stage_names(job->stage)->name : NULL);
    json_write_text(json, "entry", job->entry);
    json_write_text(json, "target", group->target->name);
    json_open_object(json, "options");
    for (uint32_t i = 0; i < group->options.count; i++)
        json_write_text(json, group->options.items[i].name, permutation_value(group->options, job->permutation, i));
    json_close_object(json);
    json_write_text(json, "output", job->output);
    json_write_text(json, "reflection", reflection_of(json->text.arena, job_files(job)));
    for (OutputForm form = FORM_PDB; form <= FORM_SYMBOL; form++)
        if (job_name(job, form))
            json_write_text(json, output_form_keys().items[form], job_name(job, form));
}

static bool is_first_time(GraphPrinter *printer, const char *text) {
    MapEntry *entry = map_entry(&printer->printed, bytes_of(text));
    bool is_first = !entry->value;
    entry->value = printer;
    return is_first;
}

static Inputs scan(GraphPrinter *printer, const Job *job) {
    Arena *arena = &printer->job_arena;
    CompileOptions options;
    compile_options_from(arena, job->source, job_settings(arena, job), &options);
    if (!is_preprocessed_language(job->group->language))
        return (Inputs){0};
    source_cache_trim(printer->session.sources);
    Compilation compilation = compilation_create(arena, &printer->session, &options);
    compilation_scan(&compilation);
    if (compilation.diagnostics.error_count &&
        is_first_time(printer, diagnostics_text(arena, &compilation.diagnostics, ".")))
        FOR_EACH(KilnDiagnostic, found, compilation.diagnostics.list)
            diagnose(printer->diagnostics, found->severity, found->location, "%s", found->message);
    return compilation.inputs;
}

static void print_json(GraphPrinter *printer, const Job *job, const Inputs *inputs) {
    JsonWriter json = {.text.arena = &printer->job_arena};
    json_open_object(&json, NULL);
    json_write_job(&json, job);
    json_open_array(&json, "includes");
    for (uint32_t i = 1; i < inputs->files.count; i++)
        json_write_text(&json, NULL, inputs->files.items[i]->path);
    json_close_array(&json);
    json_open_array(&json, "edges");
    FOR_EACH(IncludeEdge, edge, inputs->edges) {
        json_open_array(&json, NULL);
        json_write_text(&json, NULL, inputs->files.items[edge->from]->path);
        json_write_text(&json, NULL, inputs->files.items[edge->to]->path);
        json_close_array(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    puts(json.text.data);
}

static const char *dot_name(Arena *arena, const char *path) {
    Buffer name = {.arena = arena};
    buffer_append_char(&name, '"');
    for (; *path; path++) {
        if (strchr("\"\\\n", *path))
            buffer_append_char(&name, '\\');
        buffer_append_char(&name, *path == '\n' ? 'n' : *path);
    }
    buffer_append_char(&name, '"');
    return name.data;
}

static void print_dot_line(GraphPrinter *printer, const char *line) {
    if (is_first_time(printer, line))
        printf("  %s;\n", line);
}

static void print_dot(GraphPrinter *printer, const Job *job, const Inputs *inputs) {
    Arena *arena = &printer->job_arena;
    print_dot_line(printer, text_format(arena, "%s [shape=box]", dot_name(arena, job->source)));
    FOR_EACH(IncludeEdge, edge, inputs->edges)
        print_dot_line(printer, text_format(arena, "%s -> %s", dot_name(arena, inputs->files.items[edge->from]->path),
                                            dot_name(arena, inputs->files.items[edge->to]->path)));
}

// A file's own includes are shown where it first appears.
static void append_tree(Buffer *text, const Inputs *inputs, uint32_t file, int depth, bool *is_shown) {
    is_shown[file] = true;
    FOR_EACH(IncludeEdge, edge, inputs->edges) {
        if (edge->from != file)
            continue;
        buffer_format(text, "%*s%s\n", 2 * depth, "", inputs->files.items[edge->to]->path);
        if (!is_shown[edge->to])
            append_tree(text, inputs, edge->to, depth + 1, is_shown);
    }
}

static void add_tree(GraphPrinter *printer, const Job *job, const Inputs *inputs) {
    Buffer text = {.arena = &printer->job_arena};
    append_tree(&text, inputs, 0, 1, NEW_ARRAY(&printer->job_arena, bool, inputs->files.count + 1));
    MapEntry *entry = map_entry(&printer->tree_index, buffer_bytes(&text));
    if (!entry->value) {
        entry->value = arena_copy(&printer->run_arena, &(IncludeTree){entry->key, job, 0}, sizeof(IncludeTree));
        ARRAY_PUSH(&printer->run_arena, printer->trees, entry->value);
    }
    ((IncludeTree *)entry->value)->job_count++;
}

static void print_run(GraphPrinter *printer, const Job *job, const Job *end, GraphFormat format) {
    arena_reset(&printer->run_arena);
    printer->tree_index = (Map){.arena = &printer->run_arena};
    memset(&printer->trees, 0, sizeof printer->trees);
    for (; job < end; job++, arena_reset(&printer->job_arena)) {
        Inputs inputs = scan(printer, job);
        (format == GRAPH_JSON ? print_json : format == GRAPH_DOT ? print_dot : add_tree)(printer, job, &inputs);
    }
    FOR_EACH(IncludeTree *, tree, printer->trees) {
        fputs(job_label(&printer->run_arena, (*tree)->first_job), stdout);
        if ((*tree)->job_count > 1)
            printf(" and %u more", (*tree)->job_count - 1);
        printf("\n%s", (*tree)->text);
    }
}

const Strings *scan_inputs(Arena *arena, const Plan *plan, Words jobs) {
    GraphPrinter printer = {.diagnostics = &(Diagnostics){.arena = arena}, .printed.arena = arena};
    Strings *paths = NEW_ARRAY(arena, Strings, jobs.count);
    Map copies = {.arena = arena};
    session_start(&printer.session, disk_reader());
    for (uint32_t i = 0; i < jobs.count; i++, arena_reset(&printer.job_arena)) {
        Inputs inputs = scan(&printer, &plan->jobs.items[jobs.items[i]]);
        FOR_EACH(InputFile *, file, inputs.files)
            if (!(*file)->in_memory)
                ARRAY_PUSH(arena, paths[i], map_entry(&copies, bytes_of((*file)->path))->key);
    }
    session_end(&printer.session);
    arena_free(&printer.job_arena);
    return paths;
}

bool graph_print(const Plan *plan, Strings shaders, GraphFormat format, Diagnostics *diagnostics) {
    GraphPrinter printer = {.diagnostics = diagnostics, .printed.arena = diagnostics->arena};
    session_start(&printer.session, disk_reader());
    if (format == GRAPH_DOT)
        puts("digraph includes {\n  rankdir=LR;");
    for (uint32_t first = 0, end; first < plan->jobs.count; first = end) {
        end = plan_run_end(plan, first);
        if (job_is_among(&plan->jobs.items[first], shaders))
            print_run(&printer, &plan->jobs.items[first], &plan->jobs.items[end], format);
    }
    if (format == GRAPH_DOT)
        puts("}");
    session_end(&printer.session);
    arena_free(&printer.run_arena);
    arena_free(&printer.job_arena);
    return !diagnostics->error_count;
}
