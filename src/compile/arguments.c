#include "compile/arguments.h"

#include "base/files.h"

const char *parse_switch(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena, (void)option;
    static const char *const spellings[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (text_equal_ignoring_case(value, spellings[i])) {
            *(bool *)field = i % 2;
            return NULL;
        }
    }
    return "on or off";
}

const char *parse_number(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena, (void)option;
    return text_to_number(value, field) ? NULL : "a whole number";
}

const char *parse_text(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena;
    *(const char **)field = value;
    return *value ? NULL : option->values;
}

const char *parse_item(Arena *arena, const Option *option, void *field, const char *value) {
    ARRAY_PUSH(arena, *(Strings *)field, value);
    return *value ? NULL : option->values;
}

const char *parse_choice(Arena *arena, const Option *option, void *field, const char *value) {
    Strings choices = text_split(arena, option->values, "|");
    int index = strings_find(choices, text_lower(arena, value));
    if (index < 0)
        return text_format(arena, "one of %s", strings_join(arena, choices, ", "));
    memcpy(field, &index, sizeof index);
    return NULL;
}

const char *parse_nothing(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena, (void)option, (void)field, (void)value;
    return NULL;
}

const char *parse_refusal(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena, (void)option, (void)field, (void)value;
    return "no such option";
}

const Option *option_find(const Option *table, Bytes key) {
    for (; table && table->key; table++) {
        size_t i = 0;
        while (i < key.size && table->key[i] && table->key[i] == (key.data[i] == '-' ? '_' : key.data[i]))
            i++;
        if (i == key.size && !table->key[i] && table->parse != parse_refusal)
            return table;
    }
    return NULL;
}

void settings_append(Arena *arena, Settings *settings, Settings added) {
    FOR_EACH(Setting, setting, added)
        ARRAY_PUSH(arena, *settings, *setting);
}

const char *settings_find(Settings settings, const char *key) {
    for (uint32_t i = settings.count; i-- > 0;)
        if (text_equal(settings.items[i].option->key, key))
            return settings.items[i].value;
    return NULL;
}

const char *setting_apply(Arena *arena, Setting setting, void *base) {
    const Option *option = setting.option;
    const char *expected = option->parse(arena, option, (char *)base + option->offset, setting.value);
    return expected ? text_format(arena, "%s cannot be '%s': expected %s", option->key, setting.value, expected) : NULL;
}

const char *settings_apply(Arena *arena, Settings settings, void *base) {
    const char *error = NULL;
    for (uint32_t i = 0; i < settings.count && !error; i++)
        error = setting_apply(arena, settings.items[i], base);
    return error;
}

static const char *long_flag(Arena *arena, const Option *option) {
    char *flag = text_format(arena, "--%s", option->key);
    for (char *at = flag; (at = strchr(at, '_'));)
        *at = '-';
    return flag;
}

static bool is_joined(const Flag *flag) {
    return text_ends_with(flag->name, "=") || text_ends_with(flag->name, "-") || text_equal(flag->name, "W");
}

static bool spell_with_flag(Arena *arena, const Flag *flag, const char *value, Strings *words) {
    size_t fixed = flag->value ? strlen(flag->value) : 0;
    if (fixed && (!text_starts_with(value, flag->value) || value[fixed] != (flag->argument_count ? ' ' : 0)))
        return false;
    value += fixed + (fixed && flag->argument_count);
    ARRAY_PUSH(arena, *words, text_format(arena, "-%s%s", flag->name, is_joined(flag) ? value : ""));
    if (flag->argument_count == 1 && !is_joined(flag))
        ARRAY_PUSH(arena, *words, value);
    else if (flag->argument_count > 1)
        strings_append(arena, words, text_split(arena, value, " \t"));
    return true;
}

// As the table's flags have it.
static const char *usual_value(Arena *arena, Setting setting) {
    bool is_on;
    if (setting.option->parse == parse_switch && !parse_switch(arena, setting.option, &is_on, setting.value))
        return is_on ? "on" : "off";
    if (setting.option->parse == parse_choice)
        return text_lower(arena, setting.value);
    const Flag *flag = setting.option->flags;
    bool has_parts = flag && flag->value && flag->argument_count;
    return has_parts ? strings_join(arena, text_split(arena, setting.value, " \t"), " ") : setting.value;
}

bool setting_spell(Arena *arena, Setting setting, Syntax syntax, Strings *words) {
    setting.value = usual_value(arena, setting);
    for (const Flag *flag = setting.option->flags; flag && flag->name; flag++)
        if ((flag->syntaxes & syntax) && spell_with_flag(arena, flag, setting.value, words))
            return true;
    if (syntax == SYNTAX_KILN)
        ARRAY_PUSH(arena, *words, text_format(arena, "%s=%s", long_flag(arena, setting.option), setting.value));
    return syntax == SYNTAX_KILN;
}

typedef struct ArgumentParser {
    Arena *arena;
    Strings words;
    uint32_t next;
    unsigned syntaxes;
    const Option *tables[2];
    Arguments result;
} ArgumentParser;

typedef struct Match {
    int table;
    const Option *option;
    const Flag *flag;
    size_t length;
} Match;

static bool may_be_followed_by(const Flag *flag, char next) {
    return !next || (flag->argument_count == 1 && (flag->name[0] != '-' || next == '=' || is_joined(flag)));
}

static Match match_flag(const ArgumentParser *parser, const char *name) {
    Match best = {0};
    for (int table = 0; table < 2; table++) {
        for (const Option *option = parser->tables[table]; option && option->key; option++) {
            for (const Flag *flag = option->flags; flag && flag->name; flag++) {
                if (flag->name[0] != name[0] || !(flag->syntaxes & parser->syntaxes))
                    continue;
                size_t length = strlen(flag->name);
                if (length > best.length && !strncmp(name, flag->name, length) &&
                    may_be_followed_by(flag, name[length]))
                    best = (Match){table, option, flag, length};
            }
        }
    }
    return best;
}

static const char *take_argument(ArgumentParser *parser, const char *flag) {
    if (parser->next < parser->words.count)
        return parser->words.items[parser->next++];
    parser->result.error = text_format(parser->arena, "'%s' lacks an argument", flag);
    return "";
}

static void take_flag(ArgumentParser *parser, const char *word, Match match) {
    if (match.option->parse == parse_refusal) {
        parser->result.error = text_format(parser->arena, "not supported: %s: %s", word, match.flag->value);
        return;
    }
    Strings parts = {0};
    if (match.flag->value)
        ARRAY_PUSH(parser->arena, parts, match.flag->value);
    const char *after = word + 1 + match.length;
    // DXC takes "-T ps_6_0" as one word too.
    bool skips_spaces = (match.flag->syntaxes & parser->syntaxes & SYNTAX_DXC) && !is_joined(match.flag);
    const char *joined = after + (skips_spaces ? strspn(after, " ") : 0);
    if (*joined || is_joined(match.flag))
        ARRAY_PUSH(parser->arena, parts, joined + (*after == '=' && match.length > 1));
    else
        for (int i = 0; i < match.flag->argument_count; i++)
            ARRAY_PUSH(parser->arena, parts, take_argument(parser, word));
    Setting setting = {match.option, strings_join(parser->arena, parts, " "), match.flag};
    ARRAY_PUSH(parser->arena, parser->result.settings[match.table], setting);
}

static bool take_long_flag(ArgumentParser *parser, const char *word) {
    Bytes key = {word + 2, strcspn(word + 2, "=")};
    for (int table = 0; table < 2; table++) {
        Setting setting = {.option = option_find(parser->tables[table], key), .value = "on"};
        if (!setting.option)
            continue;
        if (key.data[key.size])
            setting.value = key.data + key.size + 1;
        else if (setting.option->parse != parse_switch)
            setting.value = take_argument(parser, word);
        ARRAY_PUSH(parser->arena, parser->result.settings[table], setting);
        return true;
    }
    return false;
}

static Strings spellings(Arena *arena, const Option *option, unsigned syntaxes) {
    Strings names = {0};
    if (option->parse == parse_refusal)
        return names;
    if (syntaxes & SYNTAX_KILN)
        ARRAY_PUSH(arena, names, long_flag(arena, option));
    for (const Flag *flag = option->flags; flag && flag->name; flag++)
        if (flag->syntaxes & syntaxes)
            ARRAY_PUSH(arena, names, text_format(arena, "-%s", flag->name));
    return names;
}

static void reject_flag(ArgumentParser *parser, const char *word) {
    Arena *arena = parser->arena;
    Strings known = {0};
    for (int table = 0; table < 2; table++)
        for (const Option *option = parser->tables[table]; option && option->key; option++)
            strings_append(arena, &known, spellings(arena, option, parser->syntaxes));
    parser->result.unknown_flag = word;
    const char *nearest = strlen(word) > 4 ? strings_nearest(known, word) : NULL;
    parser->result.error = nearest ? text_format(arena, "unknown flag '%s'; did you mean '%s'?", word, nearest)
                                   : text_format(arena, "unknown flag '%s'", word);
}

static void take_word(ArgumentParser *parser, const char *word) {
    bool dashed = word[0] == '-' && word[1];
    bool slashed = word[0] == '/' && (parser->syntaxes & SYNTAX_DXC);
    if (text_starts_with(word, "--") && (parser->syntaxes & SYNTAX_KILN) && take_long_flag(parser, word))
        return;
    Match match = dashed || slashed ? match_flag(parser, word + 1) : (Match){0};
    if (match.flag && !(slashed && file_exists(word))) // "/Data/sky.hlsl" defines no macro
        take_flag(parser, word, match);
    else if (dashed || (slashed && !strpbrk(word + 1, "/.")))
        reject_flag(parser, word);
    else if (*word || parser->syntaxes != SYNTAX_DXC) // DXC passes over an empty word that is no flag's value
        ARRAY_PUSH(parser->arena, parser->result.operands, word);
}

Arguments arguments_parse(Arena *arena, Strings words, unsigned syntaxes, const Option *first, const Option *second) {
    ArgumentParser parser = {.arena = arena, .words = words, .syntaxes = syntaxes, .tables = {first, second}};
    while (parser.next < words.count && !parser.result.error)
        take_word(&parser, words.items[parser.next++]);
    return parser.result;
}

bool flag_is_among(const char *name, const char *list) {
    for (const char *item = list; *item; item += strspn(item, "* ")) {
        size_t length = strcspn(item, "* ");
        if (!strncmp(name, item, length) && (item[length] == '*' || !name[length]))
            return true;
        item += length;
    }
    return false;
}

bool is_from_flag(Setting setting, const char *list) {
    return setting.flag && flag_is_among(setting.flag->name, list);
}

const Setting *find_from_flag(Settings settings, const char *list) {
    FOR_EACH(const Setting, setting, settings)
        if (is_from_flag(*setting, list))
            return setting;
    return NULL;
}

Arguments arguments_parse_line(Arena *arena, const char *line, unsigned syntaxes, const Option *table) {
    Strings words = {0};
    if (!split_words(arena, line, &words))
        return (Arguments){.error = "a quote is not closed"};
    Arguments arguments = arguments_parse(arena, words, syntaxes, table, NULL);
    if (!arguments.error && arguments.operands.count)
        arguments.error = text_format(arena, "'%s' is not a flag", arguments.operands.items[0]);
    return arguments;
}

void options_describe(Buffer *text, const Option *table, Syntax syntax) {
    for (const Option *option = table; option && option->key; option++) {
        Strings names = spellings(text->arena, option, syntax);
        if (names.count && option->help)
            buffer_format(text, "  %s%s%s\n        %s\n", strings_join(text->arena, names, ", "),
                          option->values ? "  " : "", option->values ? option->values : "", option->help);
    }
}
