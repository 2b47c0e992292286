// The uses of a name: in the whole project, or in the document.
#include "lsp/name_search.h"

static void write_found(const NameLocator *search, const SearchedFile *file, bool with_uri, bool with_declarations) {
    JsonWriter *json = &search->request->result;
    FOR_EACH(NameOccurrence, occurrence, file->occurrences) {
        // What is built in has no declaration to be joined by.
        bool is_alike = occurrence->roles == ROLE_BUILT_IN && search->start->roles == ROLE_BUILT_IN &&
                        occurrence->follows_dot == search->start->follows_dot;
        if (!(is_alike || is_found(search, occurrence)) || (occurrence->is_declaration && !with_declarations))
            continue;
        json_open_object(json, NULL);
        if (with_uri)
            json_write_text(json, "uri", file->uri);
        write_span(json, "range", &file->lines, occurrence->offset,
                   occurrence->offset + (uint32_t)strlen(search->name));
        json_close_object(json);
    }
}

void answer_references(EditorRequest *request) {
    NameLocator search = search_own_job(request, NULL);
    if (!search.start || !search_other_jobs(&search) || !search.start->roles)
        return;
    json_open_array(&request->result, NULL);
    FOR_EACH(SearchedFile *, file, search.files)
        write_found(&search, *file, true, json_is_true(member_at(request->parameters, "context.includeDeclaration")));
    json_close_array(&request->result);
}

void answer_highlights(EditorRequest *request) {
    NameLocator search = search_own_job(request, NULL);
    if (!search.start || !search.start->roles)
        return;
    json_open_array(&request->result, NULL);
    write_found(&search, search.own_file, false, true);
    json_close_array(&request->result);
}
