// Parses the root signature language. Its words are the same in either case.
#include "base/numbers.h"
#include "base/strings.h"
#include "container/root_clauses.h"

#include <float.h>
#include <math.h>

typedef struct RootParser {
    Arena *arena;
    RootSignature *signature;
    const char *rest;
    const char *clause; // where the innermost one starts
    const char *token;  // "" at the end, and after an error
    const char *error;
} RootParser;

static const char white_space[] = " \t\r\n";

static void advance(RootParser *parser) {
    parser->rest += strspn(parser->rest, white_space);
    size_t length = *parser->rest ? MAX(strcspn(parser->rest, " \t\r\n,=|()"), 1u) : 0;
    parser->token = text_from_bytes(parser->arena, (Bytes){parser->rest, length});
    parser->rest += length;
}

// The text is often put together by macros, so the message shows the clause up to the fault.
PRINTF_LIKE(2) static void fail(RootParser *parser, const char *format, ...) {
    if (parser->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *problem = text_format_list(parser->arena, format, arguments);
    va_end(arguments);
    const char *shown = text_trim(parser->arena, (Bytes){parser->clause, (size_t)(parser->rest - parser->clause)});
    parser->error = text_format(parser->arena, "%s, at '%s'", problem, shown);
    parser->rest = parser->clause = parser->token = "";
}

static bool accept(RootParser *parser, const char *token) {
    bool found = token && text_equal_ignoring_case(parser->token, token);
    if (found)
        advance(parser);
    return found;
}

static void expect(RootParser *parser, const char *token) {
    if (!accept(parser, token))
        fail(parser, "expected '%s'", token);
}

static void fail_among(RootParser *parser, const char *wanted, Strings choices) {
    const char *nearest = strings_nearest(choices, parser->token);
    if (nearest)
        fail(parser, "expected %s, such as %s", wanted, nearest);
    else
        fail(parser, "expected %s%s%s", wanted, choices.count ? ": " : "", strings_join(parser->arena, choices, ", "));
}

static uint32_t parse_word(RootParser *parser, const RootFieldForm *form) {
    for (const RootWord *word = form->words; word && word->name; word++)
        if (accept(parser, word->name))
            return word->value;
    Strings choices = {0};
    if (form->kind == ROOT_VALUE_NUMBER)
        ARRAY_PUSH(parser->arena, choices, "a decimal number of 32 bits");
    for (const RootWord *word = form->words; word && word->name; word++)
        ARRAY_PUSH(parser->arena, choices, word->name);
    fail_among(parser, text_format(parser->arena, "a value for %s", form->name), choices);
    return 0;
}

static uint32_t parse_float(RootParser *parser) {
    const char *end, *token = parser->token;
    double wide = number_from_text(token, &end);
    if (end == token || strspn(token, "+-.0123456789eE") < (size_t)(end - token) ||
        (*end && !text_equal_ignoring_case(end, "f")) || fabs(wide) > FLT_MAX) {
        fail(parser, "expected a number that fits a float");
        return 0;
    }
    advance(parser);
    float narrow = strpbrk(token, ".eEfF") || wide ? (float)wide : 0; // the integer -0 has no sign
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

// value := number | float | word | '0' | word ('|' word)*
static uint32_t parse_value(RootParser *parser, const RootFieldForm *form) {
    if (form->kind == ROOT_VALUE_FLOAT)
        return parse_float(parser);
    uint32_t value;
    if (text_to_number(parser->token + (*parser->token == '+'), &value) &&
        (form->kind == ROOT_VALUE_NUMBER || (form->kind == ROOT_VALUE_FLAGS && !value))) {
        advance(parser);
        return value;
    }
    value = parse_word(parser, form);
    while (form->kind == ROOT_VALUE_FLAGS && accept(parser, "|"))
        value |= parse_word(parser, form);
    return value;
}

static bool at_field(const RootParser *parser, ClauseKind kind, RootField field) {
    uint32_t number;
    if (!clause_has_field(kind, field))
        return false;
    if (field != ROOT_REGISTER)
        return text_equal_ignoring_case(parser->token, root_field_forms[field].name);
    return (*parser->token | 0x20) == clause_forms[kind].register_class && text_to_number(parser->token + 1, &number);
}

static void fail_at_argument(RootParser *parser, ClauseKind kind) {
    Strings choices = {0};
    for (ClauseKind range = CLAUSE_SRV_RANGE; kind == CLAUSE_TABLE && range < CLAUSE_KIND_COUNT; range++)
        ARRAY_PUSH(parser->arena, choices, clause_forms[range].name);
    for (RootField field = 0; field < ROOT_FIELD_COUNT; field++)
        if (clause_has_field(kind, field))
            ARRAY_PUSH(parser->arena, choices,
                       field == ROOT_REGISTER ? text_format(parser->arena, "%cN", clause_forms[kind].register_class)
                                              : root_field_forms[field].name);
    fail_among(parser, text_format(parser->arena, "an argument of %s", clause_forms[kind].name), choices);
}

// argument := register | name '=' value
// `given` has a bit for each field.
static void parse_argument(RootParser *parser, Clause *clause, uint32_t *given) {
    RootField field = 0;
    while (field < ROOT_FIELD_COUNT && !at_field(parser, clause->kind, field))
        field++;
    if (field == ROOT_FIELD_COUNT) {
        fail_at_argument(parser, clause->kind);
        return;
    }
    if (field == ROOT_REGISTER)
        text_to_number(parser->token + 1, &clause->fields[field]);
    if (*given >> field & 1)
        fail(parser, "%s is given twice", field == ROOT_REGISTER ? "the register" : root_field_forms[field].name);
    if (!version_has_field(parser->signature->version, field))
        fail(parser, "descriptors have flags only from version 1.1 on");
    *given |= 1u << field;
    advance(parser);
    if (field != ROOT_REGISTER) {
        expect(parser, "=");
        clause->fields[field] = parse_value(parser, &root_field_forms[field]);
    }
}

static void mark_clause_start(RootParser *parser) {
    parser->clause = parser->rest - strlen(parser->token);
}

// clause := name '(' (argument | clause) (',' (argument | clause))* ')'
// Takes one of the kinds from `first` to `last`, if that is next.
static bool accept_clause(RootParser *parser, ClauseKind first, ClauseKind last, Clause *clause) {
    while (first <= last && !text_equal_ignoring_case(parser->token, clause_forms[first].name))
        first++;
    if (first > last)
        return false;
    *clause = new_clause(first);
    mark_clause_start(parser);
    advance(parser);
    expect(parser, "(");
    uint32_t given = 0;
    do {
        Clause range;
        if (first == CLAUSE_TABLE && accept_clause(parser, CLAUSE_SRV_RANGE, CLAUSE_SAMPLER_RANGE, &range))
            ARRAY_PUSH(parser->arena, clause->ranges, range);
        else
            parse_argument(parser, clause, &given);
    } while (accept(parser, ","));
    if (!text_equal(parser->token, ")"))
        fail(parser, "expected ',' or ')'");
    if (first != CLAUSE_TABLE && !(given >> ROOT_REGISTER & 1))
        fail(parser, "%s needs a register such as %c0", clause_forms[first].name, clause_forms[first].register_class);
    if (first == CLAUSE_CONSTANTS && !(given >> ROOT_CONSTANT_COUNT & 1))
        fail(parser, "RootConstants needs num32BitConstants");
    advance(parser);
    return true;
}

// flags := 'RootFlags' '(' value ')'
static void parse_root_flags(RootParser *parser, bool had_flags) {
    if (!text_equal_ignoring_case(parser->token, root_flags_form.name)) {
        Strings choices = {0};
        ARRAY_PUSH(parser->arena, choices, root_flags_form.name);
        for (ClauseKind kind = 0; kind <= CLAUSE_STATIC_SAMPLER; kind++)
            ARRAY_PUSH(parser->arena, choices, clause_forms[kind].name);
        fail_among(parser, "a clause", choices);
    }
    if (had_flags)
        fail(parser, "RootFlags is given twice");
    advance(parser);
    expect(parser, "(");
    parser->signature->flags = parse_value(parser, &root_flags_form);
    expect(parser, ")");
}

// signature := [(clause | flags) (',' (clause | flags))* [',']]
const char *parse_root_signature(Arena *arena, const char *text, RootSignature *signature) {
    RootParser parser = {.arena = arena, .signature = signature, .rest = text};
    bool has_flags = false;
    for (advance(&parser); *parser.token;) {
        Clause clause;
        mark_clause_start(&parser);
        if (accept_clause(&parser, CLAUSE_TABLE, CLAUSE_UAV, &clause)) {
            ARRAY_PUSH(arena, signature->parameters, clause);
        } else if (accept_clause(&parser, CLAUSE_STATIC_SAMPLER, CLAUSE_STATIC_SAMPLER, &clause)) {
            ARRAY_PUSH(arena, signature->samplers, clause);
        } else {
            parse_root_flags(&parser, has_flags);
            has_flags = true;
        }
        if (*parser.token)
            expect(&parser, ",");
    }
    return parser.error;
}
