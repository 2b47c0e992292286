// Conditions, bodies, cases and attributes of statements that are likely not what was meant.
#include "hlsl/check/expressions.h"
#include "hlsl/check/warnings.h"

static bool starts_outside_macros(SourceMap *sources, const Token *subject, const Token *start) {
    (void)subject;
    return !source_map_is_in_macro(sources, start->location);
}

// Whether the comparison's left operand starts at `first`, and could be assigned to. A cast would start earlier.
static bool could_assign(const Expr *comparison, const Token *first) {
    const Expr *left = comparison->operands[0];
    left = left->kind == EXPR_CONVERT ? left->operands[0] : left;
    bool is_assignable = left->is_assignable && left->kind != EXPR_ASSIGN;
    while (left->operand_count)
        left = left->operands[0];
    return is_assignable && left->location == first->location;
}

void warn_of_condition(const Parser *parser, const Token *start, const Expr *condition) {
    bool compares = condition->kind == EXPR_BINARY && condition->operation == TOKEN_EQUAL;
    if (condition->kind != EXPR_ASSIGN && !(compares && start->kind == TOKEN_OPEN_PAREN))
        return;
    const Token *first = start, *end = parser->token, *operation = token_at(parser, condition->location);
    for (; first->kind == TOKEN_OPEN_PAREN && past_brackets(first) == end; end--)
        first++;
    if (compares && first != start && could_assign(condition, first))
        warn_where(parser, "parentheses-equality", starts_outside_macros, operation, start,
                   "double parentheses suggest that '=' was meant, and not '=='");
    // An assignment inside a cast or a call is deliberate.
    if (!compares && first == start && !is_bracketed(start, operation) &&
        (operation->kind == TOKEN_ASSIGN || operation->kind == TOKEN_PIPE_ASSIGN))
        warn(parser, "parentheses", condition->location,
             "this condition assigns; write '%s' to compare, or put parentheses around it",
             operation->kind == TOKEN_ASSIGN ? "==" : "!=");
}

// Whether only blanks are between the semicolon and the parenthesis. A macro that expands to nothing is no mistake.
static bool follows_parenthesis(SourceMap *sources, const Token *semicolon, const Token *unused) {
    (void)unused;
    if (source_map_is_in_macro(sources, semicolon->location) || source_map_is_in_macro(sources, semicolon[-1].location))
        return false;
    const char *line = source_map_line_start(sources, semicolon[-1].location);
    if (!line)
        return false;
    const char *after = line + source_map_resolve(sources, semicolon[-1].location).column;
    return after[strspn(after, " \t")] == ';';
}

// A loop may well be empty, unless what follows looks like its body.
static bool precedes_body(SourceMap *sources, const Token *semicolon, const Token *keyword) {
    return follows_parenthesis(sources, semicolon, NULL) &&
           (semicolon[1].kind == TOKEN_OPEN_BRACE || source_map_resolve(sources, semicolon[1].location).column >
                                                         source_map_resolve(sources, keyword->location).column);
}

#define EMPTY_BODY "this ';' is the whole body of the '%s'; if that is meant, put it on a line of its own"

void warn_of_if_body(const Parser *parser, const Token *start) {
    if (start->kind == TOKEN_SEMICOLON)
        warn_where(parser, "empty-body", follows_parenthesis, start, NULL, EMPTY_BODY, "if");
    Word word = word_of(past_attributes(start));
    if (word != WORD_IF && word != WORD_FOR && word != WORD_WHILE)
        return;
    for (const Token *token = start; token < parser->token && word_of(token) != WORD_DO;) {
        if (word_of(token) == WORD_ELSE) {
            warn(parser, "dangling-else", token->location,
                 "this 'else' belongs to the inner of two 'if' statements; put braces around that one");
            return;
        }
        token = token->kind == TOKEN_OPEN_BRACE ? past_brackets(token) : token + 1;
    }
}

void warn_of_loop_body(const Parser *parser, const Token *keyword, const Token *start) {
    bool is_in_block = keyword[-1].kind == TOKEN_SEMICOLON || keyword[-1].kind == TOKEN_OPEN_BRACE ||
                       keyword[-1].kind == TOKEN_CLOSE_BRACE;
    if (start->kind == TOKEN_SEMICOLON && is_in_block && !at(parser, TOKEN_CLOSE_BRACE))
        warn_where(parser, "empty-body", precedes_body, start, keyword, EMPTY_BODY, token_spelling(keyword));
}

static bool has_case(const Switch *labels, const Expr *value) {
    Constant label = constant_convert(value->values[0], value->type->scalar, labels->type->scalar);
    return map_get(&labels->cases, BYTES_OF(label));
}

static void warn_of_missing_enumerators(const Parser *parser, const Expr *selector, const Switch *labels) {
    BindingList enumerators = scope_bindings(parser, selector->type->record->scope);
    const char *first = NULL;
    uint32_t count = 0;
    FOR_EACH(const Binding *, enumerator, enumerators) {
        if ((*enumerator)->kind == BINDING_CONSTANT && !has_case(labels, (*enumerator)->constant) && !count++)
            first = (*enumerator)->name->text;
    }
    if (count)
        warn(parser, "switch", selector->location, "the switch has no default, and no case for '%s'%s", first,
             count > 1 ? text_format(parser->arena, " and %u more", count - 1) : "");
}

void warn_of_switch(const Parser *parser, const Expr *selector, const Switch *labels) {
    if (at(parser, TOKEN_SEMICOLON))
        warn_where(parser, "empty-body", follows_parenthesis, parser->token, NULL, EMPTY_BODY, "switch");
    if (selector->type->scalar == SCALAR_BOOL)
        warn(parser, "switch-bool", selector->location, "this switch is over a bool");
    if (selector->type->kind != TYPE_SCALAR || map_get(&labels->cases, bytes_of("")))
        return;
    if (is_constant_expression(selector) && !has_case(labels, selector))
        warn(parser, "switch", selector->location, "the switch has no default, and no case for this constant");
    else if (selector->kind != EXPR_CONSTANT && selector->type->record)
        warn_of_missing_enumerators(parser, selector, labels);
}

void warn_of_control_attributes(const Parser *parser, const Attribute *list, Word word) {
    enum { ON_LOOP = 1, ON_IF = 2, ON_SWITCH = 4 };
    static const struct {
        const char *name;
        uint8_t places;
    } attributes[] = {{"unroll", ON_LOOP},           {"loop", ON_LOOP},
                      {"fastopt", ON_LOOP},          {"allow_uav_condition", ON_LOOP},
                      {"branch", ON_IF | ON_SWITCH}, {"flatten", ON_IF | ON_SWITCH},
                      {"forcecase", ON_SWITCH},      {"call", ON_SWITCH}};
    bool is_loop = word == WORD_FOR || word == WORD_WHILE || word == WORD_DO;
    int place = is_loop ? ON_LOOP : word == WORD_IF ? ON_IF : word == WORD_SWITCH ? ON_SWITCH : 0;
    for (; list; list = list->next)
        for (size_t i = 0; i < COUNT_OF(attributes); i++)
            if (!(attributes[i].places & place) && text_equal(list->name, attributes[i].name))
                warn(parser, "attribute-statement", list->location, "[%s] is ignored here: it belongs before %s",
                     list->name,
                     attributes[i].places & ON_LOOP ? "a loop"
                     : attributes[i].places & ON_IF ? "an 'if' or a switch"
                                                    : "a switch");
}
