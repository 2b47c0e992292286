// The jobs that the user may pick, as code actions, which every editor can offer.
#include "lsp/job_choice.h"
#include "lsp/requests.h"

void answer_job_choices(EditorRequest *request) {
    JsonWriter *json = &request->result;
    const Document *document = request->document;
    const json_t *kinds = member_at(request->parameters, "context.only");
    // An editor asks by itself at each move of the cursor, and would not show these then.
    bool is_asked = !kinds && number_at(request->parameters, "context.triggerKind") < 2;
    for (size_t i = 0; i < json_array_size(kinds); i++)
        is_asked |= json_is_string(json_array_get(kinds, i)) &&
                    flag_is_among(json_string_value(json_array_get(kinds, i)), "source source.kiln");
    Words choices = is_asked ? job_choices(request->analysis->editor, request->arena, document) : (Words){0};
    json_open_array(json, NULL);
    FOR_EACH(const uint32_t, job, choices) {
        const char *label = choice_label(request->arena, &document->project->plan.jobs.items[*job]);
        json_open_object(json, NULL);
        json_write_text(json, "title", text_format(request->arena, "Show as %s", label));
        json_write_text(json, "kind", "source.kiln");
        json_open_object(json, "command");
        json_write_text(json, "title", label);
        json_write_text(json, "command", USE_JOB_COMMAND);
        json_open_array(json, "arguments");
        json_write_text(json, NULL, document->uri);
        json_write_text(json, NULL, label);
        json_close_array(json);
        json_close_object(json);
        json_close_object(json);
    }
    json_close_array(json);
}
