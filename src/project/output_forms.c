#include "project/output_forms.h"

#include "base/c_names.h"
#include "base/path.h"
#include "project/name_templates.h"

Strings output_form_keys(void) {
    static const char *const keys[FORM_COUNT] = {"output_name", "reflection_name", "pdb",
                                                 "c_array",     "shadermake_blob", "shadermake_header",
                                                 "c_symbol",    "c_array_type",    "c_size_type"};
    return (Strings){(const char **)keys, FORM_COUNT, 0};
}

static const char *check_choice(Arena *arena, const char *value, const char *choices) {
    return strings_find(text_split(arena, choices, ","), value) < 0 ? text_format(arena, "expected one of %s", choices)
                                                                    : NULL;
}

const char *check_output_form(Arena *arena, OutputForm form, const char *value, bool is_list) {
    if (form == FORM_ARRAY_TYPE)
        return check_choice(arena, value, "unsigned char, uint8_t, uint32_t");
    if (form == FORM_SIZE_TYPE)
        return check_choice(arena, value, "size_t, int, unsigned int, uint32_t, uint64_t");
    if (is_list)
        return "this key takes one template; put it in double quotes if the comma is part of the name";
    Strings names = {0};
    const char *mistake = template_read(arena, value, &names);
    FOR_EACH(const char *, name, names)
        if (form == FORM_MODULE && is_output_placeholder(*name))
            return text_format(arena, "{%s} comes from 'output_name', so it cannot be part of it", *name);
    return mistake;
}

const char *c_symbol_of(Arena *arena, const char *name) {
    char *symbol = text_format(arena, "%s%s", !*name || (*name >= '0' && *name <= '9') ? "_" : "", name);
    for (char *at = symbol; *at; at++)
        if (!is_word_character(*at))
            *at = '_';
    if (symbol[0] == '_' && (symbol[1] == '_' || (symbol[1] >= 'A' && symbol[1] <= 'Z'))) // the C compiler's own
        return text_format(arena, "shader%s", symbol);
    return is_reserved_in_c(symbol) || text_equal(symbol, "main") ? text_format(arena, "%s_", symbol) : symbol;
}

bool is_c_header(const char *path) {
    static const char *const sources[] = {".c", ".cc", ".cpp", ".cxx", ".m", ".mm"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (text_equal_ignoring_case(path_extension(path), sources[i]))
            return false;
    return true;
}
