// An exclude rule is parsed once, into steps for a stack machine, and then run for every combination.
#include "project/exclusions.h"

#include <stdlib.h>

enum { NESTING_LIMIT = 64 };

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

struct RuleStep {
    RuleOperation operation;
    uint32_t option;
    RuleValue constant;
};

typedef struct RuleParser {
    Arena *arena;
    ShaderOptions options, declared;
    Rule rule;
    const char *at;
    const char *mistake; // the first one; `at` then stays on it
} RuleParser;

RuleValue rule_value(const char *text) {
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

static bool skip(RuleParser *parser, const char *spelling) {
    parser->at += strspn(parser->at, " \t");
    bool found = !parser->mistake && text_starts_with(parser->at, spelling);
    parser->at += found ? strlen(spelling) : 0;
    return found;
}

static const char *nearest_word(const RuleParser *parser, const char *word) {
    Arena scratch = {0};
    Strings known = {0};
    FOR_EACH(const ShaderOption, option, parser->options) {
        ARRAY_PUSH(&scratch, known, option->name);
        strings_append(&scratch, &known, option->values);
    }
    const char *nearest = strings_nearest(known, word);
    arena_free(&scratch);
    return nearest;
}

static void note_option(RuleParser *parser, uint32_t option) {
    FOR_EACH(const uint32_t, known, parser->rule.options)
        if (*known == option)
            return;
    if (parser->options.items[option].values.count > 1)
        ARRAY_PUSH(parser->arena, parser->rule.options, option);
}

static void parse_word(RuleParser *parser) {
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789.";
    Arena *arena = parser->arena;
    size_t sign = *parser->at == '-', length = sign + strspn(parser->at + sign, characters);
    const char *word = text_from_bytes(arena, (Bytes){parser->at, length});
    RuleStep step = {.operation = OPERATION_CONSTANT, .constant = rule_value(word)};
    for (uint32_t i = 0; i < parser->options.count; i++) {
        if (text_equal(parser->options.items[i].name, word)) {
            step = (RuleStep){.operation = OPERATION_OPTION, .option = i};
            note_option(parser, i);
        }
    }
    bool is_known = !step.constant.word && !step.constant.is_unset;
    FOR_EACH(const ShaderOption, option, parser->declared)
        is_known = is_known || strings_find(option->values, word) >= 0;
    if (length == 0) {
        parser->mistake = "expected an option, a value or '('";
    } else if (!is_known && text_equal(word, "defined")) {
        parser->mistake = "write 'NAME != " UNSET_VALUE "' to ask whether an option is defined";
    } else if (!is_known && step.constant.is_unset) {
        parser->mistake = "no option of this shader has the value '" UNSET_VALUE "'";
    } else if (!is_known) {
        const char *nearest = nearest_word(parser, word);
        parser->mistake = text_format(arena, "'%s' is neither an option of this shader nor a value of one; %s", word,
                                      nearest ? text_format(arena, "did you mean '%s'?", nearest)
                                              : text_format(arena, "declare it with 'option.%s = ...'", word));
    } else {
        parser->at += length;
        ARRAY_PUSH(arena, parser->rule.steps, step);
    }
}

static void parse_expression(RuleParser *parser, int least_precedence, int depth);

// operand = "!" operand | "(" expression ")" | word
static void parse_operand(RuleParser *parser, int depth) {
    if (depth > NESTING_LIMIT) {
        parser->mistake = "this rule nests too deeply";
    } else if (skip(parser, "!")) {
        parse_operand(parser, depth + 1);
        ARRAY_PUSH(parser->arena, parser->rule.steps, (RuleStep){.operation = OPERATION_NOT});
    } else if (skip(parser, "(")) {
        parse_expression(parser, 1, depth + 1);
        if (!skip(parser, ")") && !parser->mistake)
            parser->mistake = "expected ')'";
    } else if (!parser->mistake) {
        parse_word(parser);
    }
}

// expression = operand (operator operand)*, with C's precedence
static void parse_expression(RuleParser *parser, int least_precedence, int depth) {
    parse_operand(parser, depth);
    for (RuleOperation operation = 0; operation < COUNT_OF(binary_operators);) {
        int precedence = binary_operators[operation].precedence;
        if (precedence < least_precedence || !skip(parser, binary_operators[operation].spelling)) {
            operation++;
            continue;
        }
        parse_expression(parser, precedence + 1, depth);
        ARRAY_PUSH(parser->arena, parser->rule.steps, (RuleStep){.operation = operation});
        operation = 0;
    }
}

static bool parse_rule(RuleParser *parser, const ManifestEntry *entry, Diagnostics *diagnostics) {
    parser->rule = (Rule){.entry = entry};
    parser->at = entry->value;
    parse_expression(parser, 1, 0);
    if (*parser->at && !parser->mistake)
        parser->mistake = *parser->at == '=' ? "write '==' to compare" : "expected an operator, such as '==' or '&&'";
    if (parser->mistake) {
        KilnLocation location = entry->location;
        location.column += (uint32_t)(parser->at - entry->value);
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "%s", parser->mistake);
    }
    return !parser->mistake;
}

Rules *parse_rules(Arena *arena, ShaderOptions options, ShaderOptions declared, EntryList entries,
                   Diagnostics *diagnostics) {
    Rules *rules = NEW(arena, Rules);
    RuleParser parser = {arena, options, .declared = declared};
    uint32_t most_steps = 0;
    FOR_EACH(const ManifestEntry *const, entry, entries) {
        if (!parse_rule(&parser, *entry, diagnostics))
            return NULL;
        ARRAY_PUSH(arena, rules->list, parser.rule);
        most_steps = MAX(most_steps, parser.rule.steps.count);
    }
    rules->options = options;
    rules->current = NEW_ARRAY(arena, RuleValue, options.count);
    rules->stack = NEW_ARRAY(arena, RuleValue, most_steps + 1);
    for (uint32_t i = 0; i < options.count; i++)
        rules->current[i] = rule_value(options.items[i].values.items[0]);
    return rules;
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

bool rule_holds(Rules *rules, const Rule *rule) {
    RuleValue *top = rules->stack;
    FOR_EACH(const RuleStep, step, rule->steps) {
        if (step->operation >= OPERATION_CONSTANT) {
            *++top = step->operation == OPERATION_OPTION ? rules->current[step->option] : step->constant;
        } else if (step->operation == OPERATION_NOT) {
            *top = (RuleValue){.number = top->number == 0};
        } else {
            top--;
            if (step->operation > OPERATION_NOT_EQUAL && (top[0].word || top[1].word))
                rules->misuses_word = rule;
            *top = (RuleValue){.number = combine(step->operation, top[0], top[1])};
        }
    }
    return top->number != 0;
}
