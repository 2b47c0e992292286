// The expression of an #if, in C's widest integers.
#include "preprocess/preprocessor.h"

#include <errno.h>
#include <stdlib.h>

typedef struct Value {
    uint64_t bits;
    bool is_unsigned;
} Value;

typedef struct Evaluator {
    Preprocessor *preprocessor;
    Token token;
    Location latest; // of the last token that had a place
    bool failed;
} Evaluator;

// glslang defines a macro for each extension that it knows, and which those are depends on its version.
static bool is_glslang_macro(const char *name) {
    return text_starts_with(name, "GL_") || text_equal(name, "__VERSION__") || text_equal(name, "VULKAN");
}

static bool is_extension_name(const char *name) {
    return text_starts_with(name, "GL_") && strchr(name + 3, '_') && !text_ends_with(name, "_profile");
}

bool is_defined(Preprocessor *preprocessor, const Token *token, Location bias) {
    const Symbol *name = token->symbol;
    if (preprocessor->job->directives_only)
        ARRAY_PUSH(preprocessor->arena, preprocessor->result.tests, (MacroTest){name->text, token->location + bias});
    mention_macro(preprocessor, name, token->location + bias);
    if (name->macro)
        return name->macro->consulted = true;
    if (!is_glsl(preprocessor) || !is_glslang_macro(name->text))
        return false;
    mark_uncertain(preprocessor);
    const Preprocessed *result = &preprocessor->result;
    if (text_equal(name->text, "GL_ES") || text_equal(name->text, "GL_es_profile"))
        return result->glsl_es;
    if (text_equal(name->text, "GL_core_profile"))
        return !result->glsl_es;
    return is_extension_name(name->text) || text_equal(name->text, "__VERSION__");
}

static void advance(Evaluator *evaluator) {
    evaluator->token = read_expanded(evaluator->preprocessor);
    if (evaluator->token.location)
        evaluator->latest = evaluator->token.location;
}

static Value fail(Evaluator *evaluator, const char *message) {
    if (!evaluator->failed)
        report_error(evaluator->preprocessor, evaluator->latest, "%s [if-condition]", message);
    evaluator->failed = true;
    return (Value){0};
}

static Value fail_at_token(Evaluator *evaluator, const char *expected) {
    const Token *token = &evaluator->token;
    Arena *scratch = evaluator->preprocessor->scratch;
    return fail(evaluator, token->kind == TOKEN_END
                               ? text_format(scratch, "expected %s at the end of the condition", expected)
                               : text_format(scratch, "expected %s before '%s'", expected, token_spelling(token)));
}

static void expect(Evaluator *evaluator, TokenKind kind, const char *spelling) {
    if (evaluator->token.kind == kind)
        advance(evaluator);
    else
        fail_at_token(evaluator, spelling);
}

static Value truth(bool value) {
    return (Value){value, false};
}

static Value number_value(Evaluator *evaluator, const char *text) {
    bool binary = text[0] == '0' && (text[1] | 32) == 'b' && is_digit(text[2]);
    char *suffix;
    errno = 0;
    uint64_t bits = strtoull(binary ? text + 2 : text, &suffix, binary ? 2 : 0);
    if (errno)
        return fail(evaluator, "this number does not fit in 64 bits");
    if (strlen(suffix) > 3 || suffix[strspn(suffix, "uUlL")])
        return fail(evaluator, text_format(evaluator->preprocessor->scratch,
                                           "'%s' is not an integer, and a condition takes only integers", text));
    if (*suffix || binary)
        mark_uncertain(evaluator->preprocessor);
    return (Value){bits, strpbrk(suffix, "uU") || bits > INT64_MAX};
}

static Value character_value(Evaluator *evaluator, const char *text) {
    static const char escapes[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    mark_uncertain(evaluator->preprocessor);
    if (text[1] == '\'')
        return fail(evaluator, "this character is empty");
    uint64_t bits = 0;
    for (char *next = (char *)text + 1; *next != '\'';) {
        uint64_t character = (uint8_t)*next++;
        if (character == '\\' && (*next == 'x' || (*next >= '0' && *next <= '7')))
            character = strtoull(next + (*next == 'x'), &next, *next == 'x' ? 16 : 8);
        else if (character == '\\')
            character =
                strchr(escapes, *next++) ? (uint8_t)meanings[strchr(escapes, next[-1]) - escapes] : (uint8_t)next[-1];
        bits = bits << 8 | (character & 255);
    }
    return (Value){bits, false};
}

// defined: "defined" name | "defined" "(" name ")"
static Value defined_value(Evaluator *evaluator) {
    Token name = read_unexpanded(evaluator->preprocessor);
    bool parenthesised = name.kind == TOKEN_OPEN_PAREN;
    if (parenthesised)
        name = read_unexpanded(evaluator->preprocessor);
    if (name.kind != TOKEN_IDENTIFIER)
        return fail(evaluator, "'defined' needs the name of a macro");
    if (parenthesised && read_unexpanded(evaluator->preprocessor).kind != TOKEN_CLOSE_PAREN)
        return fail(evaluator, "'defined' needs a ')' after the name");
    return truth(is_defined(evaluator->preprocessor, &name, 0));
}

static Value name_value(Evaluator *evaluator, const Token *name) {
    Preprocessor *preprocessor = evaluator->preprocessor;
    if (token_is(name, "defined"))
        return defined_value(evaluator);
    bool defined = !name->symbol->macro && is_defined(preprocessor, name, 0);
    if (!is_glsl(preprocessor))
        return truth(token_is(name, "true"));
    // In the ES profile, glslang refuses a name that is no macro.
    if (preprocessor->result.glsl_es || name->symbol->macro)
        mark_uncertain(preprocessor);
    return token_is(name, "__VERSION__") ? (Value){preprocessor->result.glsl_version, false} : truth(defined);
}

static Value parse_binary(Evaluator *evaluator, int least_precedence, bool live);

// operand: ("+" | "-" | "~" | "!") operand | "(" expression ")" | number | character | defined | name
static Value parse_operand(Evaluator *evaluator, bool live) {
    enum { ABOVE_ALL = 100 };
    Token token = evaluator->token;
    Value value;
    switch (token.kind) {
    case TOKEN_NUMBER: value = number_value(evaluator, token.symbol->text); break;
    case TOKEN_CHARACTER: value = character_value(evaluator, token.symbol->text); break;
    case TOKEN_IDENTIFIER: value = name_value(evaluator, &token); break;
    case TOKEN_OPEN_PAREN:
        advance(evaluator);
        value = parse_binary(evaluator, 1, live);
        expect(evaluator, TOKEN_CLOSE_PAREN, "')'");
        return value;
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_TILDE:
    case TOKEN_NOT:
        advance(evaluator);
        value = parse_binary(evaluator, ABOVE_ALL, live);
        value.bits = token.kind == TOKEN_MINUS ? 0 - value.bits : token.kind == TOKEN_TILDE ? ~value.bits : value.bits;
        return token.kind == TOKEN_NOT ? truth(!value.bits) : value;
    default: return fail_at_token(evaluator, "a value");
    }
    advance(evaluator);
    return value;
}

static const uint8_t precedences[TOKEN_KIND_COUNT] = {
    [TOKEN_COMMA] = 1,         [TOKEN_QUESTION] = 2,    [TOKEN_OR] = 3,           [TOKEN_AND] = 4,
    [TOKEN_PIPE] = 5,          [TOKEN_CARET] = 6,       [TOKEN_AMPERSAND] = 7,    [TOKEN_EQUAL] = 8,
    [TOKEN_NOT_EQUAL] = 8,     [TOKEN_LESS] = 9,        [TOKEN_GREATER] = 9,      [TOKEN_LESS_EQUAL] = 9,
    [TOKEN_GREATER_EQUAL] = 9, [TOKEN_SHIFT_LEFT] = 10, [TOKEN_SHIFT_RIGHT] = 10, [TOKEN_PLUS] = 11,
    [TOKEN_MINUS] = 11,        [TOKEN_STAR] = 12,       [TOKEN_SLASH] = 12,       [TOKEN_PERCENT] = 12,
};

static uint64_t divide(uint64_t a, uint64_t b, bool is_unsigned) {
    if (!b)
        return 0;
    return is_unsigned ? a / b : (int64_t)b == -1 ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static Value apply(TokenKind operation, Value left, Value right) {
    uint64_t a = left.bits, b = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    bool less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    switch (operation) {
    case TOKEN_OR: return truth(a || b);
    case TOKEN_AND: return truth(a && b);
    case TOKEN_EQUAL: return truth(a == b);
    case TOKEN_NOT_EQUAL: return truth(a != b);
    case TOKEN_LESS: return truth(less);
    case TOKEN_GREATER: return truth(!less && a != b);
    case TOKEN_LESS_EQUAL: return truth(less || a == b);
    case TOKEN_GREATER_EQUAL: return truth(!less);
    case TOKEN_SHIFT_LEFT: return (Value){b < 64 ? a << b : 0, left.is_unsigned};
    case TOKEN_SHIFT_RIGHT:
        b = MIN(b, 63u);
        return (Value){left.is_unsigned ? a >> b : (uint64_t)((int64_t)a >> b), left.is_unsigned};
    case TOKEN_PIPE: return (Value){a | b, is_unsigned};
    case TOKEN_CARET: return (Value){a ^ b, is_unsigned};
    case TOKEN_AMPERSAND: return (Value){a & b, is_unsigned};
    case TOKEN_PLUS: return (Value){a + b, is_unsigned};
    case TOKEN_MINUS: return (Value){a - b, is_unsigned};
    case TOKEN_STAR: return (Value){a * b, is_unsigned};
    case TOKEN_SLASH: return (Value){divide(a, b, is_unsigned), is_unsigned};
    case TOKEN_PERCENT: return (Value){a - divide(a, b, is_unsigned) * b, is_unsigned};
    default: return right;
    }
}

static Value parse_choice(Evaluator *evaluator, bool condition, bool live) {
    Value chosen = parse_binary(evaluator, 1, live && condition);
    expect(evaluator, TOKEN_COLON, "':'");
    Value other = parse_binary(evaluator, precedences[TOKEN_QUESTION], live && !condition);
    return (Value){condition ? chosen.bits : other.bits, chosen.is_unsigned || other.is_unsigned};
}

static Value parse_operation(Evaluator *evaluator, Value left, bool live) {
    Token operation = evaluator->token;
    advance(evaluator);
    // glslang has neither of these operators.
    if (operation.kind == TOKEN_QUESTION || operation.kind == TOKEN_COMMA)
        mark_uncertain(evaluator->preprocessor);
    if (operation.kind == TOKEN_QUESTION)
        return parse_choice(evaluator, left.bits, live);
    bool decided = (operation.kind == TOKEN_AND && !left.bits) || (operation.kind == TOKEN_OR && left.bits);
    Value right = parse_binary(evaluator, precedences[operation.kind] + 1, live && !decided);
    if ((operation.kind == TOKEN_SLASH || operation.kind == TOKEN_PERCENT) && !right.bits) {
        mark_uncertain(evaluator->preprocessor);
        evaluator->latest = operation.location;
        if (live)
            fail(evaluator, "division by zero in the condition");
    }
    return apply(operation.kind, left, right);
}

// `live` is false where && or || or ?: has made the value irrelevant.
static Value parse_binary(Evaluator *evaluator, int least_precedence, bool live) {
    Preprocessor *preprocessor = evaluator->preprocessor;
    if (!enter_nesting(preprocessor, evaluator->latest))
        return fail(evaluator, "");
    Value value = parse_operand(evaluator, live);
    for (;; value = parse_operation(evaluator, value, live)) {
        // glslang counts in 32 bits.
        if ((int64_t)value.bits != (int32_t)value.bits)
            mark_uncertain(preprocessor);
        if (evaluator->failed || precedences[evaluator->token.kind] < least_precedence)
            break;
    }
    preprocessor->nesting--;
    return value;
}

bool evaluate_condition(Preprocessor *preprocessor, Line line) {
    Evaluator evaluator = {.preprocessor = preprocessor, .latest = line.start};
    open_fence(preprocessor, line.tokens, line.bias);
    advance(&evaluator);
    Value value = parse_binary(&evaluator, 1, true);
    if (evaluator.token.kind != TOKEN_END)
        fail_at_token(&evaluator, "an operator");
    close_fence(preprocessor);
    return value.bits && !evaluator.failed;
}
