// An exclude rule is parsed once, into steps for a stack machine, and then run for every combination.
#include "project/exclusions.h"

#include <stdlib.h>

enum { NESTING_LIMIT = 64 };

typedef struct RuleValue {
    const char *word; // NULL for a number
    double number;
    bool is_unset; // it counts as 0, and equals only itself
} RuleValue;

typedef enum RuleOperation {
    OPERATION_OR,
    OPERATION_AND,
    OPERATION_EQUAL,
    OPERATION_NOT_EQUAL,
    OPERATION_LESS_EQUAL,
    OPERATION_GREATER_EQUAL,
    OPERATION_LESS,
    OPERATION_GREATER,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_NOT,
    OPERATION_CONSTANT,
    OPERATION_OPTION,
} RuleOperation;

static const struct {
    const char *spelling;
    int precedence;
} binary_operators[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<=", 4}, {">=", 4},
                        {"<", 4},  {">", 4},  {"+", 5},  {"-", 5},  {"*", 6}};

typedef struct RuleStep {
    RuleOperation operation;
    uint32_t option;
    RuleValue constant;
    bool *is_met; // on the step that joins a rule to those before it
} RuleStep;

struct Rules {
    Arena *arena;
    ShaderOptions options, declared;
    EntryList entries;
    bool *is_mentioned; // for each option
    ARRAY(RuleStep) steps;
    RuleValue *current, *stack;
    const char *at;      // in the rule being parsed
    const char *mistake; // the first one; `at` then stays on it
};

static RuleValue value_of(const char *text) {
    if (text_equal(text, UNSET_VALUE))
        return (RuleValue){.is_unset = true};
    char *end;
    double number = strtod(text, &end);
    if (end != text && !*end && !strpbrk(text, "nN")) // "inf" and "nan" are words
        return (RuleValue){.number = number};
    bool is_false = text_equal_ignoring_case(text, "false") || text_equal_ignoring_case(text, "off");
    if (is_false || text_equal_ignoring_case(text, "true") || text_equal_ignoring_case(text, "on"))
        return (RuleValue){.number = !is_false};
    return (RuleValue){.word = text, .number = 1};
}

static bool skip(Rules *rules, const char *spelling) {
    rules->at += strspn(rules->at, " \t");
    bool found = !rules->mistake && text_starts_with(rules->at, spelling);
    rules->at += found ? strlen(spelling) : 0;
    return found;
}

static const char *nearest_word(const Rules *rules, const char *word) {
    Arena scratch = {0};
    Strings known = {0};
    FOR_EACH(const ShaderOption, option, rules->options) {
        ARRAY_PUSH(&scratch, known, option->name);
        strings_append(&scratch, &known, option->values);
    }
    const char *nearest = strings_nearest(known, word);
    arena_free(&scratch);
    return nearest;
}

static void parse_word(Rules *rules) {
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789.";
    Arena *arena = rules->arena;
    size_t sign = *rules->at == '-', length = sign + strspn(rules->at + sign, characters);
    const char *word = text_from_bytes(arena, (Bytes){rules->at, length});
    RuleStep step = {.operation = OPERATION_CONSTANT, .constant = value_of(word)};
    for (uint32_t i = 0; i < rules->options.count; i++) {
        if (text_equal(rules->options.items[i].name, word)) {
            step = (RuleStep){.operation = OPERATION_OPTION, .option = i};
            rules->is_mentioned[i] = true;
        }
    }
    bool is_known = !step.constant.word && !step.constant.is_unset;
    FOR_EACH(const ShaderOption, option, rules->declared)
        is_known = is_known || strings_find(option->values, word) >= 0;
    if (length == 0) {
        rules->mistake = "expected an option, a value or '('";
    } else if (!is_known && text_equal(word, "defined")) {
        rules->mistake = "write 'NAME != " UNSET_VALUE "' to ask whether an option is defined";
    } else if (!is_known && step.constant.is_unset) {
        rules->mistake = "no option of this shader has the value '" UNSET_VALUE "'";
    } else if (!is_known) {
        const char *nearest = nearest_word(rules, word);
        rules->mistake = text_format(arena, "'%s' is neither an option of this shader nor a value of one; %s", word,
                                     nearest ? text_format(arena, "did you mean '%s'?", nearest)
                                             : text_format(arena, "declare it with 'option.%s = ...'", word));
    } else {
        rules->at += length;
        ARRAY_PUSH(arena, rules->steps, step);
    }
}

static void parse_expression(Rules *rules, int least_precedence, int depth);

// operand = "!" operand | "(" expression ")" | word
static void parse_operand(Rules *rules, int depth) {
    if (depth > NESTING_LIMIT) {
        rules->mistake = "this rule nests too deeply";
    } else if (skip(rules, "!")) {
        parse_operand(rules, depth + 1);
        ARRAY_PUSH(rules->arena, rules->steps, (RuleStep){.operation = OPERATION_NOT});
    } else if (skip(rules, "(")) {
        parse_expression(rules, 1, depth + 1);
        if (!skip(rules, ")") && !rules->mistake)
            rules->mistake = "expected ')'";
    } else if (!rules->mistake) {
        parse_word(rules);
    }
}

// expression = operand (operator operand)*, with C's precedence
static void parse_expression(Rules *rules, int least_precedence, int depth) {
    parse_operand(rules, depth);
    for (RuleOperation operation = 0; operation < COUNT_OF(binary_operators);) {
        int precedence = binary_operators[operation].precedence;
        if (precedence < least_precedence || !skip(rules, binary_operators[operation].spelling)) {
            operation++;
            continue;
        }
        parse_expression(rules, precedence + 1, depth);
        ARRAY_PUSH(rules->arena, rules->steps, (RuleStep){.operation = operation});
        operation = 0;
    }
}

static bool parse_rule(Rules *rules, const ManifestEntry *entry, bool *is_met, Diagnostics *diagnostics) {
    rules->at = entry->value;
    parse_expression(rules, 1, 0);
    if (*rules->at && !rules->mistake)
        rules->mistake = *rules->at == '=' ? "write '==' to compare" : "expected an operator, such as '==' or '&&'";
    if (rules->mistake) {
        KilnLocation location = entry->location;
        location.column += (uint32_t)(rules->at - entry->value);
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "%s", rules->mistake);
    }
    ARRAY_PUSH(rules->arena, rules->steps, (RuleStep){.operation = OPERATION_OR, .is_met = is_met});
    return !rules->mistake;
}

static double combine(RuleOperation operation, RuleValue a, RuleValue b) {
    bool equal = a.word && b.word ? text_equal(a.word, b.word) : !a.word && !b.word && a.number == b.number;
    equal &= a.is_unset == b.is_unset;
    switch (operation) {
    case OPERATION_OR: return a.number != 0 || b.number != 0;
    case OPERATION_AND: return a.number != 0 && b.number != 0;
    case OPERATION_EQUAL: return equal;
    case OPERATION_NOT_EQUAL: return !equal;
    case OPERATION_LESS_EQUAL: return a.number <= b.number;
    case OPERATION_GREATER_EQUAL: return a.number >= b.number;
    case OPERATION_LESS: return a.number < b.number;
    case OPERATION_GREATER: return a.number > b.number;
    case OPERATION_ADD: return a.number + b.number;
    case OPERATION_SUBTRACT: return a.number - b.number;
    default: return a.number * b.number;
    }
}

// Returns 1 or 0, or -1 if a word was used as a number.
static int is_excluded(const Rules *rules) {
    RuleValue *top = rules->stack;
    *top = (RuleValue){0};
    FOR_EACH(const RuleStep, step, rules->steps) {
        if (step->operation >= OPERATION_CONSTANT) {
            *++top = step->operation == OPERATION_OPTION ? rules->current[step->option] : step->constant;
        } else if (step->operation == OPERATION_NOT) {
            *top = (RuleValue){.number = top->number == 0};
        } else {
            top--;
            if (step->operation > OPERATION_NOT_EQUAL && (top[0].word || top[1].word))
                return -1;
            if (step->is_met && top[1].number != 0)
                *step->is_met = true;
            *top = (RuleValue){.number = combine(step->operation, top[0], top[1])};
        }
    }
    return top->number != 0;
}

Rules *parse_rules(Arena *arena, ShaderOptions options, Exclusions exclusions, Diagnostics *diagnostics) {
    Rules *rules = NEW(arena, Rules);
    *rules = (Rules){arena, options, exclusions.declared, exclusions.rules,
                     .is_mentioned = NEW_ARRAY(arena, bool, options.count)};
    for (uint32_t i = 0; i < exclusions.rules.count; i++)
        if (!parse_rule(rules, exclusions.rules.items[i], &exclusions.is_met[i], diagnostics))
            return NULL;
    rules->current = NEW_ARRAY(arena, RuleValue, options.count);
    rules->stack = NEW_ARRAY(arena, RuleValue, rules->steps.count + 1);
    for (uint32_t i = 0; i < options.count; i++)
        rules->current[i] = value_of(options.items[i].values.items[0]);
    return rules;
}

static uint32_t place_of(const Rules *rules, const char *option) {
    return (uint32_t)(shader_option_named(rules->options, option) - rules->options.items);
}

bool rules_mention(const Rules *rules, const char *option) {
    return rules->is_mentioned[place_of(rules, option)];
}

// Whether the option has to be tried with each of its values, to tell if a combination of the others is left.
static bool is_open(const Rules *rules, uint32_t option, ShaderOptions given) {
    return rules->is_mentioned[option] && rules->options.items[option].values.count > 1 &&
           !shader_option_named(given, rules->options.items[option].name);
}

// As is_excluded, for every value of the `open` options.
static int are_all_excluded(Rules *rules, const uint32_t *open, uint32_t count) {
    if (!count)
        return is_excluded(rules);
    int all = 1;
    FOR_EACH(const char *, value, rules->options.items[*open].values) {
        rules->current[*open] = value_of(*value);
        int excluded = are_all_excluded(rules, open + 1, count - 1);
        all = MIN(all, excluded);
    }
    return all;
}

bool rules_allow_together(Rules *rules, const Combination pair[2]) {
    uint32_t open[32], count = 0; // each at least doubles what list_permutations has found to be within its limit
    for (uint32_t i = 0; i < rules->options.count; i++)
        if (is_open(rules, i, pair[0].options) && is_open(rules, i, pair[1].options))
            open[count++] = i;
    for (const Combination *given = pair; given < pair + 2; given++)
        for (uint32_t i = 0; i < given->options.count; i++)
            rules->current[place_of(rules, given->options.items[i].name)] =
                value_of(permutation_value(given->options, given->permutation, i));
    return are_all_excluded(rules, open, count) == 0;
}

// Multiplies `count` by the numbers of values of the options at `places`. Returns 0 after an error.
static uint32_t count_combinations(const Rules *rules, Words places, uint64_t count, uint32_t limit,
                                   Diagnostics *diagnostics) {
    FOR_EACH(const uint32_t, place, places) {
        const ShaderOption *option = &rules->options.items[*place];
        if ((count *= option->values.count) > limit) {
            diagnose(diagnostics, KILN_SEVERITY_ERROR, option->location,
                     "with this option the shader has more than the limit of %u combinations; split it, or use "
                     "specialization constants",
                     limit);
            return 0;
        }
    }
    return (uint32_t)count;
}

// After the permutation before, only the values that change are looked up, as on an odometer.
static void set_current(Rules *rules, Words places, uint32_t permutation, bool follows) {
    for (uint32_t i = places.count, digit = 0; i-- > 0 && (digit == 0 || !follows);) {
        Strings values = rules->options.items[places.items[i]].values;
        digit = permutation % values.count;
        permutation /= values.count;
        rules->current[places.items[i]] = value_of(values.items[digit]);
    }
}

Words list_permutations(Rules *rules, ShaderOptions own, const Words *listed, Diagnostics *diagnostics) {
    Arena *arena = rules->arena;
    Words permutations = {0}, places = {0}, open = {0};
    for (uint32_t i = 0; i < rules->options.count; i++) {
        if (places.count < own.count && own.items[places.count].name == rules->options.items[i].name)
            ARRAY_PUSH(arena, places, i);
        else if (is_open(rules, i, own))
            ARRAY_PUSH(arena, open, i);
    }
    uint32_t count = count_combinations(rules, places, 1, listed ? UINT32_MAX : COMBINATION_LIMIT, diagnostics);
    count = listed && count ? listed->count : count;
    if (!count || !count_combinations(rules, open, count, COMBINATION_LIMIT, diagnostics))
        return permutations;
    for (uint32_t i = 0; i < count && permutations.count <= JOB_LIMIT; i++) {
        uint32_t permutation = listed ? listed->items[i] : i;
        if (rules->entries.count)
            set_current(rules, places, permutation, !listed);
        int excluded = are_all_excluded(rules, open.items, open.count);
        if (excluded < 0) {
            diagnose(diagnostics, KILN_SEVERITY_ERROR, rules->entries.items[0]->location,
                     "a value that is a word cannot be ordered or added; compare it with '==' or '!='");
            return (Words){0};
        }
        if (!excluded)
            ARRAY_PUSH(arena, permutations, permutation);
    }
    uint32_t usual = 0; // a list from another target may have only what this one excludes
    if (!permutations.count && listed && listed->items[0] != usual)
        return list_permutations(rules, own, &(Words){&usual, 1, 0}, diagnostics);
    return permutations;
}
