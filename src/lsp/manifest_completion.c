// The sections, keys and values that may be typed in kiln.ini.
#include "lsp/completion_list.h"

static void offer_keys(CompletionList *list) {
    Strings keys = manifest_keys(list->request->arena);
    FOR_EACH(const char *, key, keys) {
        const Option *option = option_find(compile_options, bytes_of(*key));
        list->rank = option != NULL;
        offer(list, *key, COMPLETION_PROPERTY, option ? option->help : NULL);
    }
    list->rank = 0;
    offer(list, "option.", COMPLETION_PROPERTY, "option.NAME = the values that a macro takes");
}

static Strings values_of_key(Arena *arena, const char *key) {
    const Option *option = option_find(compile_options, bytes_of(key));
    if (flag_is_among(key, "target targets"))
        return target_names(arena);
    if (flag_is_among(key, "headers check_stages") || (option && option->parse == parse_switch))
        return text_split(arena, "on off", " ");
    Strings values = {0},
            choices =
                text_split(arena, option && option->values && strchr(option->values, '|') ? option->values : "", "|");
    FOR_EACH(const char *, choice, choices)
        if (text_equal(*choice, text_lower(arena, *choice))) // capitals stand for the user's own text
            ARRAY_PUSH(arena, values, *choice);
    return values;
}

void answer_manifest_completion(EditorRequest *request) {
    Arena *arena = request->arena;
    const char *text = buffer_text(&request->document->text);
    uint32_t start = request->offset, item = request->offset;
    while (start && !strchr("\r\n", text[start - 1]))
        start--;
    while (item > start && !strchr(" \t=,[", text[item - 1]))
        item--;
    const char *line = text_trim(arena, (Bytes){text + start, item - start}), *equals = strchr(line, '=');
    if (text[item] == ';' || text[item] == '#' || strpbrk(line, ";#"))
        return;
    bool is_key = !*line,
         has_language = text_starts_with(text + item, "hlsl.") || text_starts_with(text + item, "glsl.");
    CompletionList list = completions_start(
        request, is_key && has_language ? MIN(item + (uint32_t)strlen("hlsl."), request->offset) : item);
    if (is_key) {
        offer_keys(&list);
    } else if (text_equal(line, "[")) {
        offer_all(&list, text_split(arena, "project shader profile target", " "), COMPLETION_KEYWORD);
    } else if (text_equal(line, "[target")) {
        offer_all(&list, target_names(arena), COMPLETION_VALUE);
    } else if (equals) {
        const char *key = text_lower(arena, text_trim(arena, (Bytes){line, (size_t)(equals - line)}));
        offer_all(&list, values_of_key(arena, flag_is_among(key, "hlsl.* glsl.*") ? key + strlen("hlsl.") : key),
                  COMPLETION_VALUE);
    }
    completions_end(&list);
}
