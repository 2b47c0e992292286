#include "project/permutations.h"

ShaderOption *shader_option_named(ShaderOptions options, const char *name) {
    FOR_EACH(ShaderOption, option, options)
        if (text_equal(option->name, name))
            return option;
    return NULL;
}

void merge_shader_options(Arena *arena, ShaderOptions *merged, ShaderOptions added) {
    FOR_EACH(const ShaderOption, option, added) {
        if (!shader_option_named(*merged, option->name))
            ARRAY_PUSH(arena, *merged, (ShaderOption){.name = option->name, .stages = option->stages});
        Strings *values = &shader_option_named(*merged, option->name)->values, known = *values;
        FOR_EACH(const char *, value, option->values)
            if (strings_find(known, *value) < 0)
                ARRAY_PUSH(arena, *values, *value);
    }
}

const char *permutation_value(ShaderOptions options, uint32_t permutation, uint32_t option) {
    for (uint32_t i = options.count - 1; i > option && permutation; i--)
        permutation /= options.items[i].values.count;
    Strings values = options.items[option].values;
    return values.items[permutation % values.count];
}

bool setting_defines(Setting setting, const char *macro) {
    return text_equal(setting.option->key, "define") &&
           bytes_equal((Bytes){setting.value, define_name_length(setting.value)}, bytes_of(macro));
}

void define_option(Arena *arena, Settings *settings, const ShaderOption *option, const char *value) {
    if (is_unset(option, value)) {
        uint32_t kept = 0;
        FOR_EACH(const Setting, setting, *settings)
            if (!setting_defines(*setting, option->name))
                settings->items[kept++] = *setting;
        settings->count = kept;
        return;
    }
    Buffer define = {.arena = arena};
    buffer_append_text(&define, option->name);
    buffer_append_char(&define, '=');
    buffer_append_text(&define, value);
    ARRAY_PUSH(arena, *settings, compile_setting("define", define.data));
}
