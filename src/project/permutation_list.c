#include "project/permutation_list.h"

#include "base/path.h"
#include "compile/disk.h"
#include "project/sources.h"

#include <stdlib.h>

typedef ARRAY(KilnLocation) Lines;

// The lines under a shader's name. Those before the first name, which hold for every shader, are under "".
static Lines *lines_of(Map *sections, Bytes shader) {
    MapEntry *entry = map_entry(sections, shader);
    return entry->value = entry->value ? entry->value : NEW(sections->arena, Lines);
}

static void parse_list(Map *sections, const char *path, const char *text) {
    Arena *arena = sections->arena;
    Lines *section = lines_of(sections, bytes_of(""));
    Strings lines = text_lines(arena, text);
    for (uint32_t i = 0; i < lines.count; i++) {
        if (text_starts_with(lines.items[i], "\xEF\xBB\xBF")) // the byte-order mark of a list that was appended
            lines.items[i] += 3;
        const char *line = text_trim(arena, bytes_of(lines.items[i]));
        if (*line == '[' && text_ends_with(line, "]"))
            section = lines_of(sections, (Bytes){line + 1, strlen(line) - 2});
        else if (!strchr(";#", *line))
            ARRAY_PUSH(arena, *section, (KilnLocation){path, i + 1, 0, lines.items[i]});
    }
}

static Map *read_list(PermutationLists *lists, const char *path, KilnLocation location) {
    lists->files.arena = lists->arena;
    MapEntry *entry = map_entry(&lists->files, bytes_of(path));
    if (entry->value)
        return entry->value;
    Map *sections = entry->value = arena_copy(lists->arena, &(Map){.arena = lists->arena}, sizeof(Map));
    plan_inputs_add(lists->arena, lists->inputs, path);
    if (!check_file_exists(lists->diagnostics, path, location))
        return sections;
    Bytes text;
    const char *error = read_text_file(lists->arena, path, &text);
    if (error)
        diagnose(lists->diagnostics, KILN_SEVERITY_ERROR, location, "%s", error);
    else
        parse_list(sections, path, text.data);
    return sections;
}

typedef struct ListContext {
    Arena *arena; // for the line at hand
    const char *shader;
    ShaderOptions options, declared;
    bool has_other_options;
} ListContext;

// Returns NULL, or a message.
static const char *read_setting(const ListContext *listing, const char *word, uint32_t *digits) {
    const char *equals = strchr(word, '=');
    if (!equals)
        return text_format(listing->arena, "expected OPTION=VALUE or [SHADER], but got '%s'", word);
    const char *name = text_from_bytes(listing->arena, (Bytes){word, (size_t)(equals - word)});
    const ShaderOption *option = shader_option_named(listing->options, name),
                       *declared = shader_option_named(listing->declared, name);
    if (!declared)
        return listing->has_other_options
                   ? NULL
                   : text_format(listing->arena, "the shader '%s' has no option '%s'", listing->shader, name);
    int digit = option ? strings_find(option->values, equals + 1) : -1;
    if (digit < 0 && strings_find(declared->values, equals + 1) < 0)
        return text_format(listing->arena, "the option %s of the shader '%s' has no value '%s'; it has %s", name,
                           listing->shader, equals + 1, strings_join(listing->arena, declared->values, ", "));
    if (option)
        digits[option - listing->options.items] = (uint32_t)MAX(digit, 0);
    return NULL;
}

static const char *read_line(const ListContext *listing, const char *line, uint32_t *permutation) {
    Strings words = {0};
    if (!split_words(listing->arena, line, &words))
        return "a quote is not closed";
    uint32_t *digits = NEW_ARRAY(listing->arena, uint32_t, listing->options.count);
    const char *mistake = NULL;
    for (uint32_t i = 0; i < words.count && !mistake && !strchr(";#", *words.items[i]); i++)
        mistake = read_setting(listing, words.items[i], digits);
    for (uint32_t i = 0; i < listing->options.count; i++)
        *permutation = *permutation * listing->options.items[i].values.count + digits[i];
    return mistake;
}

static void add_lines(PermutationLists *lists, const ListContext *listing, const Lines *lines, Words *permutations) {
    FOR_EACH(const KilnLocation, line, *lines) {
        uint32_t permutation = 0;
        const char *mistake = read_line(listing, line->source_line, &permutation);
        if (mistake) {
            diagnose(lists->diagnostics, KILN_SEVERITY_ERROR, *line, "%s", mistake);
            return;
        }
        ARRAY_PUSH(lists->arena, *permutations, permutation);
        arena_reset(listing->arena);
    }
}

Words listed_permutations(PermutationLists *lists, const ManifestEntry *entry, const char *shader,
                          ShaderOptions options, ShaderOptions declared, bool has_other_options) {
    Arena scratch = {0};
    ListContext listing = {&scratch, shader, options, declared, has_other_options};
    Words permutations = {0};
    FOR_EACH(const char *, path, entry->items) {
        Map *sections = read_list(lists, path_tidy(lists->arena, *path), entry->location);
        Lines *own = lines_of(sections, bytes_of(shader));
        if (options.count) {
            add_lines(lists, &listing, lines_of(sections, bytes_of("")), &permutations);
            add_lines(lists, &listing, own, &permutations);
        } else if (own->count && !declared.count && !has_other_options) {
            diagnose(lists->diagnostics, KILN_SEVERITY_WARNING, own->items[0],
                     "this line is for '%s', but that shader has no options", shader);
            own->count = 0; // so that the next target does not repeat it
        }
    }
    arena_free(&scratch);
    if (!permutations.count)
        ARRAY_PUSH(lists->arena, permutations, 0);
    qsort(permutations.items, permutations.count, sizeof *permutations.items, compare_words);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < permutations.count; i++)
        if (permutations.items[i] != permutations.items[kept - 1])
            permutations.items[kept++] = permutations.items[i];
    permutations.count = kept;
    return permutations;
}

void check_listed_shaders(const PermutationLists *lists, Strings shaders) {
    Map known = {.arena = lists->arena};
    for (uint32_t i = 0; lists->files.count && i < shaders.count; i++)
        map_entry_in_place(&known, bytes_of(shaders.items[i]))->value = &known;
    for (const MapEntry *file = lists->files.entries; file && file < lists->files.entries + lists->files.capacity;
         file++) {
        const Map *sections = file->value;
        for (uint32_t i = 0; file->key && i < sections->capacity; i++) {
            const char *name = sections->entries[i].key;
            const Lines *lines = sections->entries[i].value;
            if (name && *name && lines->count && !map_get(&known, bytes_of(name)))
                diagnose(lists->diagnostics, KILN_SEVERITY_WARNING, lines->items[0],
                         "this line is for '%s', but there is no such shader", name);
        }
    }
}
