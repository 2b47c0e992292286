#include "pipeline/finish/engine_forms.h"

#include "bundle/as_c.h"
#include "bundle/shadermake_blob.h"

Hash engine_form_inputs(const Workspace *workspace, const Artifact *artifact) {
    Arena scratch = {0};
    Buffer record = {.arena = &scratch};
    put_hash(&record, workspace->state.identity);
    put_number(&record, artifact->kind);
    FOR_EACH(const uint32_t, index, artifact->jobs) {
        const Job *job = &workspace->plan.jobs.items[*index];
        put_hash(&record, module_hash(workspace, *index));
        put_text(&record, job->group->target->name);
        put_text(&record, job->group->target->extension);
        put_text(&record, artifact->kind == ARTIFACT_ARRAYS ? job->names[FORM_SYMBOL] : job_blob_key(&scratch, job));
        for (OutputForm form = FORM_ARRAY_TYPE; form < FORM_COUNT; form++)
            put_text(&record, output_form_value(&job->group->shipping.forms, form, ""));
    }
    Hash hash = hash_bytes(buffer_bytes(&record));
    arena_free(&scratch);
    return hash;
}

Bytes make_engine_form(Arena *arena, Results *results, const Artifact *artifact) {
    const Job *jobs = results->workspace->plan.jobs.items;
    Buffer content = {.arena = arena};
    if (artifact->kind == ARTIFACT_ARRAYS)
        begin_c_arrays(&content, artifact->path);
    FOR_EACH(const uint32_t, job, artifact->jobs) {
        Bytes output = results_read_output(results, arena, *job);
        if (!output.data)
            return output;
        if (artifact->kind == ARTIFACT_ARRAYS)
            append_c_array(&content, &jobs[*job], output);
        else
            append_to_blob(&content, &jobs[*job], output, artifact->jobs.count == 1);
    }
    if (artifact->kind != ARTIFACT_BLOB_HEADER)
        return buffer_bytes(&content);
    return blob_as_header(arena, buffer_bytes(&content), artifact->path, jobs[artifact->jobs.items[0]].group->target);
}
