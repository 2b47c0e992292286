#include "dxcapi/arguments.h"

#include "base/array.h"
#include "base/wide.h"

typedef struct WordList {
    ComObject object;
    ARRAY(const wchar_t *) words;
} WordList;

static const wchar_t **get_words(void *self) {
    return ((WordList *)self)->words.items;
}

static uint32_t count_words(void *self) {
    return ((WordList *)self)->words.count;
}

// One of the three lists is set.
typedef struct WordAddition {
    WordList *list;
    uint32_t count;
    const wchar_t **wide;
    const char **narrow;
    const DxcDefine *defines;
} WordAddition;

static const char *word_to_add(Arena *arena, const WordAddition *addition, uint32_t index) {
    if (addition->narrow)
        return addition->narrow[index];
    const wchar_t *word = addition->wide      ? addition->wide[index]
                          : addition->defines ? addition->defines[index].name
                                              : NULL;
    const wchar_t *value = addition->defines ? addition->defines[index].value : NULL;
    if (word && value)
        return text_format(arena, "%s=%s", text_from_wide(arena, word), text_from_wide(arena, value));
    return word ? text_from_wide(arena, word) : NULL;
}

static ComResult add_words(Arena *scratch, void *context) {
    const WordAddition *addition = context;
    Arena *arena = &addition->list->object.arena;
    for (uint32_t i = 0; i < addition->count; i++) {
        const char *word = word_to_add(scratch, addition, i);
        if (!word)
            return COM_INVALID_ARGUMENT;
        if (addition->defines)
            ARRAY_PUSH(arena, addition->list->words, L"-D");
        ARRAY_PUSH(arena, addition->list->words, wide_from_text(arena, word));
    }
    return COM_OK;
}

static ComResult add_wide(void *self, const wchar_t **words, uint32_t count) {
    return with_memory(add_words, &(WordAddition){self, count, .wide = words});
}

static ComResult add_narrow(void *self, const char **words, uint32_t count) {
    return with_memory(add_words, &(WordAddition){self, count, .narrow = words});
}

static ComResult add_defines(void *self, const DxcDefine *defines, uint32_t count) {
    return with_memory(add_words, &(WordAddition){self, count, .defines = defines});
}

static int find_facet(const ComObject *object, ComId id) {
    (void)object;
    return is_id(id, ID_DXC_ARGUMENTS) ? 0 : NO_FACET;
}

DxcArguments *arguments_create(void) {
    static const struct DxcArgumentsMethods methods = {COM_METHODS, get_words,  count_words,
                                                       add_wide,    add_narrow, add_defines};
    static const ComClass list_class = {sizeof(WordList), {&methods}, find_facet, NULL};
    return object_create(&list_class, 0);
}

static bool is_flag(const wchar_t *word, wchar_t letter) {
    return word && (word[0] == '-' || word[0] == '/') && word[1] == letter;
}

// An entry point or a profile that is given apart replaces any among the words.
ComResult build_arguments(void *self, const wchar_t *name, const wchar_t *entry, const wchar_t *profile,
                          const wchar_t **words, uint32_t word_count, const DxcDefine *defines, uint32_t define_count,
                          DxcArguments **arguments) {
    (void)self;
    if (!arguments)
        return COM_INVALID_ARGUMENT;
    DxcArguments *list = arguments_create();
    bool has_entry = entry && *entry, has_profile = profile && *profile;
    ComResult result = !list ? COM_OUT_OF_MEMORY : add_wide(list, &name, name != NULL);
    if (result == COM_OK && has_entry)
        result = add_wide(list, (const wchar_t *[]){L"-E", entry}, 2);
    if (result == COM_OK && has_profile)
        result = add_wide(list, (const wchar_t *[]){L"-T", profile}, 2);
    for (uint32_t i = 0; words && i < word_count && result == COM_OK; i++) {
        if ((has_entry && is_flag(words[i], 'E')) || (has_profile && is_flag(words[i], 'T')))
            i += !words[i][2];
        else
            result = add_wide(list, words + i, 1);
    }
    if (result == COM_OK && defines)
        result = add_defines(list, defines, define_count);
    *arguments = result == COM_OK ? list : NULL;
    if (!*arguments)
        com_release(list);
    return result;
}
