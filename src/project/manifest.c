// inih tells sections, keys, comments and mistakes apart. It also cuts long lines and section names, joins indented
// lines, and ends a value at a semicolon in quotes, all without a word. So it gets each line unindented and shortened,
// and names and values are taken from the whole line.
#include "project/manifest.h"

#include "base/map.h"
#include "base/stages.h"
#include "compile/flag_order.h"
#include "project/figure_names.h"
#include "project/glob.h"
#include "project/output_forms.h"

#include <ini.h>
#include <stdio.h>

static const unsigned char built_in_text[] = {
#include "builtin.ini.inc"
};

enum { LINE_LIMIT = 1 << 20, PROFILE_AND_TARGET_LIMIT = 1024 };

static const char *const section_kinds[] = {"project", "profile", "target", "shader"};

static const struct {
    const char *key;
    EntryKind kind;
} plan_keys[] = {
    {"output", ENTRY_OUTPUT},
    {"profile", ENTRY_PROFILE},
    {"targets", ENTRY_TARGETS},
    {"target", ENTRY_TARGETS},
    {"source", ENTRY_SOURCE},
    {"import", ENTRY_IMPORT},
    {"exclude", ENTRY_EXCLUDE},
    {"entry", ENTRY_POINTS},
    {"flags", ENTRY_SETTINGS},
    {"permutations", ENTRY_PERMUTATIONS},
    {"bundle", ENTRY_BUNDLE},
    {"headers", ENTRY_HEADERS},
    {"check_stages", ENTRY_CHECK_STAGES},
    {"launcher", ENTRY_LAUNCHER},
    {"launcher_jobs", ENTRY_LAUNCHER_JOBS},
    {"launcher_timeout", ENTRY_LAUNCHER_TIMEOUT},
};

typedef struct ManifestReader {
    Arena *arena;
    Diagnostics *diagnostics;
    Manifest *manifest;
    bool is_built_in;
    const char *rest;  // the lines that inih has not had
    size_t line_count; // of all, with one for each key that braces have made so far
    uint32_t profile_and_target_count;
    KilnLocation location; // of the line that inih has, with the column of its first character
    bool awaits_key;       // that line is no header, comment or blank, and inih has not called back yet
    Section *section;      // NULL before the first header
    Map headers;           // kind and name to Section
    Map lists;             // a section's address and a key to the index of the entry that a repeated key goes on with
    Map option_values;     // a section's address, an option and a value
} ManifestReader;

#define MISTAKE(reader, location, ...) diagnose((reader)->diagnostics, KILN_SEVERITY_ERROR, location, __VA_ARGS__)

bool is_section_name(const char *name) {
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("/\\", *at))
            return false;
    return *name && *name != '.' && strlen(name) <= 200;
}

bool section_has_entry(const Section *section, EntryKind kind) {
    FOR_EACH(const ManifestEntry, entry, section->entries)
        if (entry->kind == kind)
            return true;
    return false;
}

bool manifest_has_entry(const Manifest *manifest, EntryKind kind) {
    FOR_EACH(Section *, section, manifest->sections)
        if (section_has_entry(*section, kind))
            return true;
    return false;
}

bool has_too_many_mistakes(Diagnostics *diagnostics) {
    enum { MISTAKE_LIMIT = 100 };
    if (diagnostics->error_count < MISTAKE_LIMIT)
        return false;
    if (ARRAY_LAST(diagnostics->list).severity != KILN_SEVERITY_NOTE)
        diagnose(diagnostics, KILN_SEVERITY_NOTE, (KilnLocation){.file = MANIFEST_NAME},
                 "the rest is not checked, after the limit of %d errors", MISTAKE_LIMIT);
    return true;
}

static bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

// Outside double quotes, a comment starts at " ;" or " # ". A path may well hold " #1".
static bool starts_comment(const char *at) {
    return is_blank(at[0]) && (at[1] == ';' || (at[1] == '#' && (!at[2] || is_blank(at[2]))));
}

static const char *without_comment(Arena *arena, const char *text) {
    const char *end = text;
    for (bool quoted = false; *end && (quoted || !starts_comment(end)); end++)
        quoted ^= *end == '"';
    return text_trim(arena, (Bytes){text, (size_t)(end - text)});
}

static const char *unquoted(Arena *arena, const char *text) {
    size_t length = strlen(text);
    bool is_quoted = length >= 2 && text[0] == '"' && text[length - 1] == '"';
    return is_quoted ? text_from_bytes(arena, (Bytes){text + 1, length - 2}) : text;
}

// Commas part the items, but not within quotes, parentheses or braces.
static Strings split_list(Arena *arena, const char *text) {
    Strings items = {0};
    while (*text) {
        const char *end = text;
        bool quoted = false;
        for (int depth = 0; *end && (*end != ',' || quoted || depth > 0); end++) {
            quoted ^= *end == '"';
            depth += quoted ? 0 : (*end == '(' || *end == '{') - (*end == ')' || *end == '}');
        }
        const char *item = text_trim(arena, (Bytes){text, (size_t)(end - text)});
        if (*item)
            ARRAY_PUSH(arena, items, unquoted(arena, item));
        text = end + (*end == ',');
    }
    return items;
}

static const char *header_mistake(Arena *arena, Section *section, const char *kind) {
    Strings kinds = {(const char **)section_kinds, COUNT_OF(section_kinds), 0};
    int index = strings_find(kinds, kind);
    const char *nearest = index < 0 ? strings_nearest(kinds, kind) : NULL;
    if (nearest)
        return text_format(arena, "unknown section '%s'; did you mean '%s'?", kind, nearest);
    if (index < 0)
        return text_format(arena, "unknown section '%s'; use [project], [shader NAME], [profile NAME] or [target NAME]",
                           kind);
    section->kind = (SectionKind)index;
    if (section->kind == SECTION_PROJECT)
        return *section->name ? "[project] takes no name" : NULL;
    if (!*section->name)
        return text_format(arena, "this section needs a name, as in [%s NAME]", kind);
    if (!is_section_name(section->name))
        return "a name cannot start with a dot, hold a slash or a control character, or be longer than 200 bytes";
    return NULL;
}

static void read_header(ManifestReader *reader, const char *line) {
    Arena *arena = reader->arena;
    const char *header = without_comment(arena, line);
    Section *section = reader->section = NEW(arena, Section);
    if (!text_ends_with(header, "]")) {
        MISTAKE(reader, reader->location, "a section's header must end in ']'");
        return;
    }
    header = text_trim(arena, (Bytes){header + 1, strlen(header) - 2});
    Bytes kind = {header, strcspn(header, " \t")};
    *section = (Section){.name = unquoted(arena, text_trim(arena, bytes_of(header + kind.size))),
                         .location = reader->location,
                         .is_built_in = reader->is_built_in};
    const char *mistake = header_mistake(arena, section, text_lower(arena, text_from_bytes(arena, kind)));
    if (mistake) {
        MISTAKE(reader, reader->location, "%s", mistake);
        return;
    }
    MapEntry *earlier =
        map_entry(&reader->headers, bytes_of(text_format(arena, "%d %s", section->kind, section->name)));
    if (earlier->value && section->kind == SECTION_SHADER)
        MISTAKE(reader, reader->location, "there is a shader '%s' on line %u already; rename one of them",
                section->name, ((Section *)earlier->value)->location.line);
    earlier->value = section;
    if ((section->kind == SECTION_PROFILE || section->kind == SECTION_TARGET) &&
        reader->profile_and_target_count++ == PROFILE_AND_TARGET_LIMIT)
        MISTAKE(reader, reader->location, "this is past the limit of %d sections for profiles and targets",
                PROFILE_AND_TARGET_LIMIT);
    ARRAY_PUSH(arena, reader->manifest->sections, section);
}

static void finish_line(ManifestReader *reader) {
    if (reader->awaits_key)
        MISTAKE(reader, reader->location,
                "expected 'key = value' or '[section]'; to go on with a list, repeat its key");
    reader->awaits_key = false;
}

static char *give_line(char *buffer, int size, void *context) {
    ManifestReader *reader = context;
    finish_line(reader);
    if (reader->line_count > LINE_LIMIT)
        MISTAKE(reader, (KilnLocation){.file = reader->location.file},
                "this has more than the limit of %d lines; a pattern in 'source' can name many files", LINE_LIMIT);
    if (!*reader->rest || reader->line_count > LINE_LIMIT || has_too_many_mistakes(reader->diagnostics))
        return NULL;
    const char *line = reader->location.source_line = take_line(reader->arena, &reader->rest);
    reader->location.line++;
    reader->location.column = (uint32_t)strspn(line, " \t\v\f\r") + 1;
    line += reader->location.column - 1;
    if (*line == '[')
        read_header(reader, line);
    reader->awaits_key = !strchr("[;#", *line);
    // inih 59 and later read on until they have seen a line end. A line that is cut before its '=' gets another.
    int room = size - (int)sizeof "=\n";
    const char *separator = strpbrk(line, "=:");
    snprintf(buffer, (size_t)size, "%.*s%s\n", room, line, separator && separator - line >= room ? "=" : "");
    return buffer;
}

static bool is_manifest_key(const Option *option) {
    return !flag_is_among(option->key, "emit no_effect own_target next_target");
}

Strings manifest_keys(Arena *arena) {
    Strings keys = {0};
    for (size_t i = 0; i < COUNT_OF(plan_keys); i++)
        ARRAY_PUSH(arena, keys, plan_keys[i].key);
    strings_append(arena, &keys, output_form_keys());
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        ARRAY_PUSH(arena, keys, text_format(arena, "budget.%s", figure_name(figure)));
    for (const Option *option = compile_options; option->key; option++)
        if (is_manifest_key(option))
            ARRAY_PUSH(arena, keys, option->key);
    for (KilnStage stage = KILN_STAGE_VERTEX; stage < KILN_STAGE_COUNT; stage++)
        ARRAY_PUSH(arena, keys, stage_names(stage)->name);
    return keys;
}

static void reject_key(ManifestReader *reader, const char *key) {
    Arena *arena = reader->arena;
    Strings keys = manifest_keys(arena);
    const char *nearest = strchr(key, '.') ? "option.NAME" : strings_nearest(keys, key);
    if (strstr(key, ".option.") ||
        (strchr(key, '.') && stage_from_name(text_from_bytes(arena, (Bytes){key, strcspn(key, ".")}))))
        nearest = "STAGE.option.NAME";
    if (strstr(key, "budget"))
        nearest = strings_nearest(keys, key) ? strings_nearest(keys, key) : "budget.registers";
    if (nearest)
        MISTAKE(reader, reader->location, "unknown key '%s'; did you mean '%s'?", key, nearest);
    else
        MISTAKE(reader, reader->location, "unknown key '%s'; 'kiln compile --help' lists the options", key);
}

static const char *read_flags(Arena *arena, ManifestEntry *entry) {
    Arguments arguments = arguments_parse_line(arena, entry->value, SYNTAX_ANY, compile_options);
    if (arguments.unknown_flag && flag_is_among(arguments.unknown_flag + 1, "Fo* Fh* Fd* o"))
        return text_format(arena, "remove '%s'; the keys 'output_name', 'c_array' and 'pdb' name the outputs",
                           arguments.unknown_flag);
    if (arguments.unknown_flag && flag_is_among(arguments.unknown_flag + 1, "c MD MF*"))
        return text_format(arena, "remove '%s'; Kiln compiles each job and tracks its includes",
                           arguments.unknown_flag);
    if (arguments.error)
        return text_format(arena, "%s (flags that only an external compiler knows go in 'compiler_flags')",
                           arguments.error);
    entry->settings = settings_in_effect(arena, arguments.settings[0]);
    if (settings_find(entry->settings, "own_target") || settings_find(entry->settings, "next_target"))
        return "in a manifest, a target of your own is a [target NAME] with 'compiler' and 'extension'";
    return settings_find(entry->settings, "emit") ? "a manifest's outputs follow 'targets', not --emit" : NULL;
}

static void read_option(Arena *arena, ManifestEntry *entry, const Option *option) {
    bool takes_words = text_starts_with(option->key, "compiler");
    if (takes_words || entry->items.count == 0) {
        ARRAY_PUSH(arena, entry->settings, (Setting){.option = option, .value = entry->value});
    } else if (option_is_list(option)) {
        FOR_EACH(const char *, item, entry->items)
            ARRAY_PUSH(arena, entry->settings, (Setting){.option = option, .value = *item});
    } else {
        ARRAY_PUSH(arena, entry->settings, (Setting){.option = option, .value = unquoted(arena, entry->value)});
    }
}

static const char *check_option(Arena *arena, const ManifestEntry *entry) {
    const char *define = text_format(arena, "%s=", entry->name);
    if (strchr(entry->name, '(') || setting_apply(arena, compile_setting("define", define), &(CompileOptions){0}))
        return text_format(arena, "an option is a macro, so '%s' cannot be its name", entry->name);
    return NULL;
}

static const char *check_shipping(Arena *arena, ManifestEntry *entry) {
    static const Option switches[] = {{"headers", parse_switch, offsetof(ManifestEntry, is_on), NULL, NULL, NULL},
                                      {"check_stages", parse_switch, offsetof(ManifestEntry, is_on), NULL, NULL, NULL}};
    if (entry->kind == ENTRY_HEADERS || entry->kind == ENTRY_CHECK_STAGES)
        return setting_apply(
            arena, (Setting){.option = &switches[entry->kind - ENTRY_HEADERS], .value = entry->items.items[0]}, entry);
    for (uint32_t i = 0; entry->kind == ENTRY_BUNDLE && i < entry->items.count; i++)
        if (!is_section_name(entry->items.items[i]))
            return "a bundle is NAME.kiln in the output folder, so give just a name; 'kiln pack -o' writes elsewhere";
    return NULL;
}

static const char *check_launcher(Arena *arena, ManifestEntry *entry, const Section *section) {
    if (section->kind != SECTION_PROJECT && section->kind != SECTION_PROFILE)
        return "a launcher serves the whole build; move this to [project] or a [profile]";
    if (entry->kind != ENTRY_LAUNCHER)
        return text_to_number(entry->value, &entry->number) && entry->number ? NULL : "expected a number from 1 up";
    entry->items = (Strings){0};
    return text_equal(entry->value, "none") || split_words(arena, entry->value, &entry->items)
               ? NULL
               : "a quote is not closed";
}

static const char *check_budget(Arena *arena, ManifestEntry *entry) {
    entry->name = text_lower(arena, entry->name);
    if (strings_find(figure_names(), entry->name) < 0)
        return text_format(arena, "there is no budget for '%s'; the figures are %s", entry->name,
                           strings_join(arena, figure_names(), ", "));
    entry->is_on = !text_equal(entry->value, "none");
    return !entry->is_on || text_to_number(entry->value, &entry->number) ? NULL : "expected a number, or 'none'";
}

static const char *check_entry(Arena *arena, ManifestEntry *entry, const Section *section) {
    if (entry->kind == ENTRY_SETTINGS)
        return settings_apply(arena, entry->settings, &(CompileOptions){0});
    if (entry->items.count == 0)
        return "this key needs a value; give one, or remove the line";
    if (entry->language)
        return "only compile options can be given for one language";
    if (entry->kind >= ENTRY_LAUNCHER)
        return check_launcher(arena, entry, section);
    if (entry->kind == ENTRY_BUDGET)
        return check_budget(arena, entry);
    if (entry->kind == ENTRY_PROFILE && section->kind != SECTION_PROJECT)
        return "'profile' names the default profile, and belongs in [project]";
    if ((entry->kind == ENTRY_SOURCE || entry->kind == ENTRY_IMPORT) && section->kind != SECTION_SHADER)
        return "sources belong in a section of their own: put [shader NAME] above this line";
    if (entry->kind == ENTRY_TARGETS && section->kind == SECTION_TARGET)
        return "a [target] section cannot choose targets; move this to [project]";
    if (entry->kind == ENTRY_OUTPUT || entry->kind == ENTRY_PROFILE || entry->kind == ENTRY_OUTPUT_FORM)
        entry->value = unquoted(arena, entry->value);
    if (entry->kind == ENTRY_OUTPUT_FORM)
        return check_output_form(arena, entry->number, entry->value, entry->items.count > 1);
    return entry->kind == ENTRY_OPTION ? check_option(arena, entry) : check_shipping(arena, entry);
}

// (STAGE ".")* ("option." | "budget.") NAME
static bool classify_named_key(Arena *arena, ManifestEntry *entry, const char *key) {
    uint32_t stages = 0;
    for (const char *dot; (dot = strchr(key, '.')); key = dot + 1) {
        const char *word = text_from_bytes(arena, (Bytes){key, (size_t)(dot - key)});
        bool is_budget = text_equal_ignoring_case(word, "budget");
        if (is_budget || text_equal_ignoring_case(word, "option")) {
            entry->kind = is_budget ? ENTRY_BUDGET : ENTRY_OPTION;
            entry->name = dot + 1;
            entry->stages = stages;
            return true;
        }
        if (!stage_from_name(word))
            break;
        stages |= 1u << stage_from_name(word);
    }
    return false;
}

// Returns false if there is no such key.
static bool classify(Arena *arena, ManifestEntry *entry, const char *spelled_key) {
    const char *key = text_lower(arena, spelled_key);
    if (classify_named_key(arena, entry, spelled_key))
        return true;
    if (text_starts_with(key, "hlsl.") || text_starts_with(key, "glsl.")) {
        entry->language = key[0] == 'h' ? KILN_LANGUAGE_HLSL : KILN_LANGUAGE_GLSL;
        key += strlen("hlsl.");
    }
    if (entry->section->kind == SECTION_TARGET && !target_find(entry->section->name) &&
        flag_is_among(key, "compiler compiler_flags compiler-flags extension input")) {
        entry->kind = ENTRY_OWN_TARGET;
        entry->name = key;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(plan_keys); i++) {
        if (text_equal(key, plan_keys[i].key)) {
            entry->kind = plan_keys[i].kind;
            return true;
        }
    }
    if (strings_find(output_form_keys(), key) >= 0) {
        entry->kind = ENTRY_OUTPUT_FORM;
        entry->number = (uint32_t)strings_find(output_form_keys(), key);
        return true;
    }
    const Option *option = option_find(compile_options, bytes_of(key));
    if (option && is_manifest_key(option)) {
        read_option(arena, entry, option);
        return true;
    }
    entry->kind = ENTRY_POINTS;
    return (entry->stage = stage_from_name(key)) != KILN_STAGE_UNKNOWN;
}

static const char *check_option_values(ManifestReader *reader, const ManifestEntry *entry) {
    const char *option = text_format(reader->arena, "%p %s", (void *)reader->section, entry->name);
    const uint32_t *earlier = map_get(&reader->lists, bytes_of(option));
    if (earlier && reader->section->entries.items[*earlier].stages != entry->stages)
        return text_format(reader->arena,
                           "line %u gives this option to other stages; name them all in one key, as in "
                           "'vertex.fragment.option.%s'",
                           reader->section->entries.items[*earlier].location.line, entry->name);
    FOR_EACH(const char *, item, entry->items) {
        const char *key = text_format(reader->arena, "%p %s=%s", (void *)reader->section, entry->name, *item);
        MapEntry *seen = map_entry_in_place(&reader->option_values, bytes_of(key));
        if (seen->value)
            return text_format(reader->arena, "the value '%s' is there twice; remove one", *item);
        seen->value = reader;
    }
    return NULL;
}

// An option's values and the permutation lists are replaced as a whole, so the lines of one section make one entry.
static void add_entry(ManifestReader *reader, ManifestEntry entry) {
    Arena *arena = reader->arena;
    Section *section = reader->section;
    if (entry.kind == ENTRY_OPTION || entry.kind == ENTRY_PERMUTATIONS) {
        const char *key = text_format(arena, "%p %s", (void *)section, entry.name ? entry.name : "");
        MapEntry *list = map_entry_in_place(&reader->lists, bytes_of(key));
        bool ends_list = entry.kind == ENTRY_PERMUTATIONS && text_equal(entry.value, "all");
        if (list->value && !ends_list) {
            strings_append(arena, &section->entries.items[*(uint32_t *)list->value].items, entry.items);
            return;
        }
        list->value = ends_list ? NULL : arena_copy(arena, &(uint32_t){section->entries.count}, sizeof(uint32_t));
    }
    ARRAY_PUSH(arena, section->entries, entry);
}

static void read_entry(ManifestReader *reader, ManifestEntry entry, const char *key) {
    Arena *arena = reader->arena;
    entry.items = split_list(arena, entry.value);
    if (!classify(arena, &entry, key)) {
        reject_key(reader, text_lower(arena, key));
        return;
    }
    bool is_flags = entry.kind == ENTRY_SETTINGS && entry.settings.count == 0;
    const char *mistake = is_flags ? read_flags(arena, &entry) : NULL;
    mistake = mistake ? mistake : check_entry(arena, &entry, reader->section);
    if (!mistake && entry.kind == ENTRY_OPTION)
        mistake = check_option_values(reader, &entry);
    if (mistake)
        MISTAKE(reader, entry.location, "%s", mistake);
    add_entry(reader, entry);
}

static int take_entry(void *context, const char *section_name, const char *cut_key, const char *cut_value) {
    (void)section_name, (void)cut_key, (void)cut_value;
    ManifestReader *reader = context;
    Arena *arena = reader->arena;
    reader->awaits_key = false;
    const char *line = reader->location.source_line, *value = line + strcspn(line, "=:") + 1;
    const char *key = text_trim(arena, (Bytes){line, (size_t)(value - 1 - line)});
    ManifestEntry entry = {
        .section = reader->section, .location = reader->location, .value = without_comment(arena, value)};
    entry.location.column = (uint32_t)(value + strspn(value, " \t") - line) + 1;
    Strings keys = {0};
    if (!strstr(text_lower(arena, key), "option.") || !expand_braces(arena, key, &keys) || keys.count > DEFINE_LIMIT)
        keys = (Strings){&key, 1, 0};
    reader->line_count += keys.count - 1;
    if (!reader->section)
        MISTAKE(reader, reader->location, "a key must follow a section's header, such as [project]");
    uint32_t error_count = reader->diagnostics->error_count;
    for (uint32_t i = 0; reader->section && i < keys.count && reader->diagnostics->error_count == error_count; i++)
        read_entry(reader, entry, keys.items[i]);
    return 1;
}

// Text that was pasted from a web page has no-break spaces, which nobody can tell from others.
static const char *with_plain_spaces(Arena *arena, const char *text) {
    Buffer plain = {.arena = arena};
    for (const char *space; (space = strstr(text, "\xC2\xA0")); text = space + 2) {
        buffer_append(&plain, text, (size_t)(space - text));
        buffer_append_char(&plain, ' ');
    }
    buffer_append_text(&plain, text);
    return plain.data;
}

static void read_text(ManifestReader reader, const char *path, const char *text) {
    reader.rest = with_plain_spaces(reader.arena, text);
    for (; (text = strchr(text, '\n')); text++)
        reader.line_count++;
    reader.location.file = path;
    reader.headers.arena = reader.lists.arena = reader.option_values.arena = reader.arena;
    ini_parse_stream(give_line, &reader, take_entry, &reader);
    finish_line(&reader);
}

bool manifest_parse(Arena *arena, const char *path, Bytes text, Manifest *manifest, Diagnostics *diagnostics) {
    *manifest = (Manifest){0};
    ManifestReader reader = {.arena = arena, .diagnostics = diagnostics, .manifest = manifest, .is_built_in = true};
    read_text(reader, "builtin.ini", (const char *)built_in_text);
    reader.is_built_in = false;
    read_text(reader, path, text.data);
    return !diagnostics->error_count;
}
