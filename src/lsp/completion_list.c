#include "lsp/completion_list.h"

#include <ctype.h>

CompletionList completions_start(EditorRequest *request, uint32_t begin) {
    Arena *arena = request->arena;
    Bytes text = buffer_bytes(&request->document->text);
    CompletionList list = {
        request, text_lower(arena, text_from_bytes(arena, (Bytes){text.data + begin, request->offset - begin})),
        .has_ranges = begin != request->word_offset, .offered.arena = arena};
    if (list.has_ranges) {
        TextLines lines = lines_of_text(arena, text);
        list.start = position_of_offset(&lines, begin);
        list.end = position_of_offset(&lines, request->offset);
    }
    json_open_object(&request->result, NULL);
    json_write_flag(&request->result, "isIncomplete", *list.typed); // so that the editor asks again after a backspace
    json_open_array(&request->result, "items");
    return list;
}

bool is_to_offer(CompletionList *list, const char *name) {
    const char *typed = list->typed;
    for (const char *next = name; *next && *typed; next++)
        typed += tolower((unsigned char)*next) == (unsigned char)*typed;
    MapEntry *entry = *typed ? NULL : map_entry(&list->offered, bytes_of(name));
    if (!entry || entry->value)
        return false;
    entry->value = list;
    return true;
}

void write_offer(CompletionList *list, const char *name, uint32_t kind, const char *detail) {
    JsonWriter *json = &list->request->result;
    json_open_object(json, NULL);
    json_write_text(json, "label", name);
    json_write_number(json, "kind", kind);
    if (detail)
        json_write_text(json, "detail", detail);
    json_write_text(json, "sortText", (char[]){(char)('a' + MIN(list->rank, 25u)), 0});
    if (list->has_ranges) {
        json_open_object(json, "textEdit");
        write_range(json, "range", list->start, list->end);
        json_write_text(json, "newText", name);
        json_close_object(json);
    }
    json_close_object(json);
}

void offer(CompletionList *list, const char *name, uint32_t kind, const char *detail) {
    if (is_to_offer(list, name))
        write_offer(list, name, kind, detail);
}

void offer_all(CompletionList *list, Strings names, uint32_t kind) {
    FOR_EACH(const char *, name, names)
        offer(list, *name, kind, NULL);
}

void completions_end(CompletionList *list) {
    json_close_array(&list->request->result);
    json_close_object(&list->request->result);
}
