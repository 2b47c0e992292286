#include "pipeline/ninja.h"

#define FIRST_LINE "# Written by Kiln from " MANIFEST_NAME ". Edit that, not this.\n"

static const unsigned char rules_text[] = {
#include "kiln.ninja.inc"
};

uint32_t batch_of(const char *source) {
    return (uint32_t)(hash_for_table(bytes_of(source)) % BATCH_COUNT);
}

const char *batch_stamp(Arena *arena, uint32_t batch) {
    return text_format(arena, STATE_FOLDER "/batch-%u.done", batch);
}

Bytes ninja_rules(void) {
    return bytes_of((const char *)rules_text);
}

bool is_kilns_ninja_text(Bytes text) {
    return text_starts_with(text.data, FIRST_LINE);
}

bool is_kilns_or_no_ninja_text(Bytes text) {
    static const char *const statements[] = {"build ", "rule ", "include ", "subninja "};
    bool has_statement = false;
    for (const char *line = text.data; *line; line += strcspn(line, "\n"), line += *line != 0)
        for (size_t i = 0; i < COUNT_OF(statements); i++)
            has_statement |= text_starts_with(line, statements[i]);
    return !has_statement || is_kilns_ninja_text(text) || strstr(text.data, NINJA_RULES_FILE);
}

static void append_escaped(Buffer *text, const char *value, const char *special) {
    for (; *value; value++) {
        if (strchr(special, *value))
            buffer_append_char(text, '$');
        buffer_append_char(text, *value);
    }
}

static bool append_variable(Buffer *text, const char *name, Strings words) {
    const char *value = shell_command(text->arena, words);
    buffer_format(text, "%s = ", name);
    append_escaped(text, value, "$");
    buffer_append_char(text, '\n');
    return !strpbrk(value, "\r\n");
}

static bool append_setup(Buffer *text, NinjaSetup setup) {
    Strings project = {0};
    const char *flags[][2] = {
        {"-C", setup.project}, {"--profile", setup.overrides.profile}, {"-B", setup.overrides.output}};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        strings_append(text->arena, &project, (Strings){flags[i], flags[i][1] ? 2 : 0, 0});
    buffer_append_text(text, FIRST_LINE "ninja_required_version = 1.11\nbuilddir = " STATE_FOLDER "\n");
    bool written =
        append_variable(text, "kiln", (Strings){&setup.program, 1, 0}) && append_variable(text, "project", project);
    buffer_append_text(text, "include " NINJA_RULES_FILE "\n\n"
                             "build " STATE_FOLDER "/always: phony\n"
                             "build " NINJA_FILE ": check " STATE_FOLDER "/always\n");
    return written;
}

static void append_source_comment(Buffer *text, const Job *job, uint32_t job_count) {
    size_t start = text->size;
    buffer_format(text, "#   %s: %s (%s, %u job%s)", job->group->shader, job->source, job->group->target->name,
                  job_count, job_count == 1 ? "" : "s");
    for (char *at = text->data + start; (at = strpbrk(at, "\r\n"));)
        *at = '?';
    buffer_append_char(text, '\n');
}

static void append_stamps(Buffer *text, unsigned batches) {
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++)
        if (batches >> batch & 1)
            buffer_format(text, " %s", batch_stamp(text->arena, batch));
    buffer_append_char(text, '\n');
}

// A shader's header and bundles are written by the last edge.
static void append_shader_target(Buffer *text, const char *shader, unsigned batches, bool is_shipped) {
    if (strchr(shader, '|') || text_equal(shader, NINJA_FILE)) // Ninja has no way to name these
        return;
    buffer_append_text(text, "build ");
    append_escaped(text, shader, "$ :");
    buffer_append_text(text, is_shipped ? ": phony " FINISH_STAMP : ": phony");
    append_stamps(text, batches);
}

Bytes ninja_text(Arena *arena, const Plan *plan, NinjaSetup setup) {
    Buffer text = {.arena = arena}, shader_targets = {.arena = arena}, comments[BATCH_COUNT];
    if (!append_setup(&text, setup))
        return (Bytes){0};
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++)
        comments[batch] = (Buffer){.arena = arena};
    unsigned all_batches = 0, shader_batches = 0;
    bool is_shipped = false;
    for (uint32_t first = 0, end; first < plan->jobs.count; first = end) {
        const Job *job = &plan->jobs.items[first];
        end = plan_run_end(plan, first);
        uint32_t batch = batch_of(job->source);
        append_source_comment(&comments[batch], job, end - first);
        all_batches |= shader_batches |= 1u << batch;
        is_shipped |= job->group->shipping.has_header || job->group->shipping.bundles.count;
        if (end == plan->jobs.count || plan->jobs.items[end].group->shader != job->group->shader) {
            append_shader_target(&shader_targets, job->group->shader, shader_batches, is_shipped);
            is_shipped = false;
            shader_batches = 0;
        }
    }
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++)
        if (comments[batch].size)
            buffer_format(&text, "\n# Batch %u:\n%sbuild %s: compile\n  batch = %u\n", batch, comments[batch].data,
                          batch_stamp(arena, batch), batch);
    buffer_format(&text, "\n%s\nbuild " FINISH_STAMP ": finish ||", buffer_text(&shader_targets));
    append_stamps(&text, all_batches);
    buffer_append_text(&text, "build " STATE_FOLDER "/all: phony " FINISH_STAMP);
    append_stamps(&text, all_batches);
    buffer_append_text(&text, "default " STATE_FOLDER "/all\n");
    return buffer_bytes(&text);
}
