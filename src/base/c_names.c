#include "base/c_names.h"

#include <ctype.h>

const char *c_word(Arena *arena, const char *name) {
    Buffer word = {.arena = arena};
    for (bool is_parted = false; *name; name++) {
        bool is_kept = (unsigned char)*name < 0x80 && isalnum((unsigned char)*name);
        if (is_kept && is_parted && word.size)
            buffer_append_char(&word, '_');
        if (is_kept)
            buffer_append_char(&word, *name);
        is_parted = !is_kept;
    }
    return buffer_text(&word);
}

// Takes the first of the words, which end in NULL, that the text starts with.
static bool take_one_of(const char **text, const char *const *words) {
    while (*words && !text_starts_with(*text, *words))
        words++;
    *text += *words ? strlen(*words) : 0;
    return *words;
}

#define TAKE(text, ...) take_one_of(text, (const char *const[]){__VA_ARGS__, NULL})

static bool is_type_of_stdint(const char *name) {
    if (!TAKE(&name, "int", "uint"))
        return false;
    TAKE(&name, "_least", "_fast");
    return TAKE(&name, "8", "16", "32", "64", "ptr", "max") && text_equal(name, "_t");
}

static bool is_macro_of_stdint(const char *name) {
    bool is_unsigned = TAKE(&name, "UINT", "SIZE");
    if (!is_unsigned && !TAKE(&name, "INT", "PTRDIFF", "SIG_ATOMIC", "WCHAR", "WINT"))
        return false;
    TAKE(&name, "_LEAST", "_FAST");
    TAKE(&name, "8", "16", "32", "64", "PTR", "MAX");
    return TAKE(&name, "_MAX", "_WIDTH", is_unsigned ? NULL : "_MIN") && !*name;
}

bool is_reserved_in_c(const char *identifier) {
    static const char words[] =
        " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t char16_t char32_t"
        " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
        " decltype default delete do double dynamic_cast else enum errno explicit export extern false far float for"
        " friend goto if inline int interface linux long max_align_t mutable namespace near new noexcept not not_eq"
        " NULL nullptr nullptr_t offsetof operator or or_eq private protected ptrdiff_t public register"
        " reinterpret_cast requires restrict return short signed size_t sizeof small static static_assert static_cast"
        " std stderr stdin stdout struct switch template this thread_local throw true try typedef typeid typename"
        " typeof typeof_unqual union unix unreachable unsigned using virtual void volatile wchar_t while wint_t xor"
        " xor_eq KILN_ALIGNED ";
    size_t length = strlen(identifier);
    for (const char *at = words + 1; length && (at = strstr(at, identifier)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return is_type_of_stdint(identifier) || is_macro_of_stdint(identifier);
}

const char *c_identifier(Arena *arena, const char *name, const char *fallback) {
    const char *word = c_word(arena, name);
    if (!*word || isdigit((unsigned char)*word))
        return *word ? text_format(arena, "%s_%s", fallback, word) : fallback;
    return word;
}

const char *claim_identifier(Map *taken, const char *identifier) {
    const char *candidate = is_reserved_in_c(identifier) ? text_format(taken->arena, "%s_", identifier) : identifier;
    for (uint32_t number = 2; map_get(taken, bytes_of(candidate)); number++)
        candidate = text_format(taken->arena, "%s_%u", identifier, number);
    map_entry(taken, bytes_of(candidate))->value = taken;
    return candidate;
}
