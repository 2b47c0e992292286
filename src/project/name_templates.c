#include "project/name_templates.h"

typedef struct TemplateReader {
    const char *at;
    TemplateLookUp *look_up;
    void *context;
    Buffer result;
    const char *mistake;
} TemplateReader;

Strings placeholder_names(void) {
    static const char *const names[PLACEHOLDER_COUNT] = {"file",          "stem",
                                                         "base",          "extension",
                                                         "folder",        "shader",
                                                         "target",        "target_extension",
                                                         "stage",         "stage_extension",
                                                         "profile_stage", "entry",
                                                         "options",       "shadermake",
                                                         "output",        "output_file",
                                                         "output_stem"};
    return (Strings){(const char **)names, PLACEHOLDER_COUNT, 0};
}

bool is_output_placeholder(const char *name) {
    return strings_find(placeholder_names(), name) >= PLACEHOLDER_OUTPUT;
}

static bool take_character(TemplateReader *reader, char character) {
    bool is_next = !reader->mistake && *reader->at == character;
    reader->at += is_next;
    return is_next;
}

static const char *take_until(TemplateReader *reader, const char *ends) {
    Bytes text = {reader->at, strcspn(reader->at, ends)};
    reader->at += text.size;
    return text_from_bytes(reader->result.arena, text);
}

static void read_parts(TemplateReader *reader, const char *ends, bool is_kept, int depth);

static void read_braces(TemplateReader *reader, bool is_kept, int depth) {
    const char *name = take_until(reader, "=?{}"), *value = reader->look_up(reader->context, name);
    const char *wanted = take_character(reader, '=') ? take_until(reader, "?{}") : NULL;
    if (take_character(reader, '?')) {
        bool holds =
            wanted ? text_equal(value, wanted) : *value && !text_equal(value, "0") && !text_equal(value, "unset");
        read_parts(reader, "{}:", is_kept && holds, depth);
        if (take_character(reader, ':'))
            read_parts(reader, "{}", is_kept && !holds, depth);
    } else if (wanted) {
        reader->mistake = "expected '?' and a text after the value, as in {MODE=HIGH?_high}";
    } else if (is_kept) {
        buffer_append(&reader->result, value, strnlen(value, TEMPLATE_SIZE_LIMIT + 1));
    }
    if (!take_character(reader, '}') && !reader->mistake)
        reader->mistake = "a '{' is not closed";
}

static void read_parts(TemplateReader *reader, const char *ends, bool is_kept, int depth) {
    if (depth > TEMPLATE_DEPTH_LIMIT)
        reader->mistake = text_format(reader->result.arena, "the braces are nested deeper than the limit of %d levels",
                                      TEMPLATE_DEPTH_LIMIT);
    while (!reader->mistake) {
        const char *text = take_until(reader, ends);
        buffer_append_text(&reader->result, is_kept ? text : "");
        if (!take_character(reader, '{'))
            return;
        read_braces(reader, is_kept, depth + 1);
    }
}

typedef struct NameCollector {
    Arena *arena;
    Strings *names;
} NameCollector;

static const char *collect_name(void *context, const char *name) {
    NameCollector *collector = context;
    ARRAY_PUSH(collector->arena, *collector->names, name);
    return "";
}

const char *template_read(Arena *arena, const char *text, Strings *names) {
    if (strlen(text) > TEMPLATE_SIZE_LIMIT)
        return text_format(arena, "the template is longer than the limit of %d bytes", TEMPLATE_SIZE_LIMIT);
    TemplateReader reader = {text, collect_name, &(NameCollector){arena, names}, .result.arena = arena};
    read_parts(&reader, "{}", false, 0);
    return reader.mistake ? reader.mistake : *reader.at ? "a '}' closes nothing" : NULL;
}

const char *template_expand(Arena *arena, const char *text, TemplateLookUp *look_up, void *context) {
    TemplateReader reader = {text, look_up, context, .result.arena = arena};
    read_parts(&reader, "{}", true, 0);
    return reader.result.size > TEMPLATE_SIZE_LIMIT ? NULL : buffer_text(&reader.result);
}
