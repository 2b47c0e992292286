// Options as rows of a table, and command lines read by such tables.
//
// Whatever spells it (a manifest, Kiln's command line, DXC's or glslc's), an option becomes a Setting: a row and a
// value as text. Settings can be applied to a struct, compared, and spelled again in any syntax.
#pragma once

#include "base/strings.h"

#include <stddef.h>

typedef enum Syntax {
    SYNTAX_KILN = 1, // every option is also "--its-key=value" or "--its-key value"
    SYNTAX_DXC = 2,  // a flag may start with a slash
    SYNTAX_GLSLC = 4,
    SYNTAX_ANY = 7,
    SYNTAX_GLSLANG = 8, // it has a table of its own, since its flags clash with the others'
} Syntax;

// A flag's value is `value` followed by its arguments, with spaces between. A single argument may be joined to the
// name, and must be if the name ends in '=' or '-', or is "W". To a flag with two dashes, only '=' joins it.
typedef struct Flag {
    unsigned syntaxes;
    const char *name; // without its first dash
    const char *value;
    uint8_t argument_count;
} Flag;

typedef struct Option Option;

// Stores a value in `field`. Returns NULL, or what a right value looks like.
typedef const char *OptionParser(Arena *arena, const Option *option, void *field, const char *value);

// A table ends with a row that has no key.
struct Option {
    const char *key;
    OptionParser *parse;
    size_t offset;
    const char *values; // for the help; parse_choice reads it as "first|second|third"
    const char *help;
    const Flag *flags; // ends with one that has no name; may be NULL
};

#define FLAGS(...) ((const Flag[]){__VA_ARGS__, {0}})

OptionParser parse_switch; // bool
OptionParser parse_number; // uint32_t
OptionParser parse_text;   // const char *
OptionParser parse_item;   // Strings, which it adds to
OptionParser parse_choice; // an enum, in the order of `values`
OptionParser parse_nothing;
OptionParser parse_refusal; // each of the row's flags is an error, and has the reason as its value

typedef struct Setting {
    const Option *option;
    const char *value;
    const Flag *flag; // that gave it; NULL if it was given by its key
} Setting;

typedef ARRAY(Setting) Settings;

// Dashes and underscores are alike. NULL if the table has no such key.
const Option *option_find(const Option *table, Bytes key);
void settings_append(Arena *arena, Settings *settings, Settings added);
// The last value that the key is given, or NULL.
const char *settings_find(Settings settings, const char *key);
// Returns NULL, or a message.
const char *setting_apply(Arena *arena, Setting setting, void *base);
const char *settings_apply(Arena *arena, Settings settings, void *base);
// Appends the words that give this setting. Returns false if the syntax has none.
bool setting_spell(Arena *arena, Setting setting, Syntax syntax, Strings *words);

typedef struct Arguments {
    Settings settings[2]; // one list for each table
    Strings operands;
    const char *error;        // NULL if all was understood
    const char *unknown_flag; // the word, if that is the error
} Arguments;

// `second` may be NULL. Of two flags that fit a word, the longer one counts, and then the first table's.
Arguments arguments_parse(Arena *arena, Strings words, unsigned syntaxes, const Option *first, const Option *second);

// Whether a list of flags' names has this one. The list has spaces between, and a name that ends in * is the start of
// one.
bool flag_is_among(const char *name, const char *list);
bool is_from_flag(Setting setting, const char *list);
// The first setting that came from one of these flags, or NULL.
const Setting *find_from_flag(Settings settings, const char *list);

// For flags in one text, where an operand is a mistake.
Arguments arguments_parse_line(Arena *arena, const char *line, unsigned syntaxes, const Option *table);

// Lists the options that the syntax can spell.
void options_describe(Buffer *text, const Option *table, Syntax syntax);
