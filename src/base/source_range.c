// A diagnostic has one column. What it is about is found again in its line of source, and only when it is shown, so
// that no compile pays for ranges.
#include "base/source_range.h"

#include "base/text.h"

typedef struct Cursor {
    const char *start, *end; // of the line
    int step;                // 1 to the right, -1 to the left
} Cursor;

// A position lies between two characters. This is the one in the cursor's direction, or NUL.
static char ahead(Cursor cursor, const char *position) {
    return cursor.step > 0 ? (position < cursor.end ? *position : 0) : position > cursor.start ? position[-1] : 0;
}

static bool is_among(char character, const char *characters) {
    return character && strchr(characters, character);
}

static const char *past_any(Cursor cursor, const char *position, const char *characters) {
    while (is_among(ahead(cursor, position), characters))
        position += cursor.step;
    return position;
}

// Names, numbers and members, with their arguments and subscripts.
static const char *past_operand(Cursor cursor, const char *position) {
    for (int depth = 0; ahead(cursor, position); position += cursor.step) {
        char next = ahead(cursor, position);
        int change = cursor.step * (is_among(next, "([") - is_among(next, ")]"));
        if (!depth && change <= 0 && !is_word_character(next) && next != '.')
            break;
        depth += change;
    }
    return position;
}

// 0 for what is no binary operator.
static int precedence(const char *a, const char *b) {
    static const char *const levels[] = {" = += -= *= /= %= &= |= ^= <<= >>= ",
                                         " ? : ",
                                         " || ",
                                         " && ",
                                         " | ",
                                         " ^ ",
                                         " & ",
                                         " == != ",
                                         " < > <= >= ",
                                         " << >> ",
                                         " + - ",
                                         " * / % "};
    char word[8] = " ";
    size_t length = (size_t)(MAX(a, b) - MIN(a, b));
    if (!length || length > strlen("<<="))
        return 0;
    memcpy(word + 1, MIN(a, b), length);
    word[length + 1] = ' ';
    for (size_t level = 0; level < COUNT_OF(levels); level++)
        if (strstr(levels[level], word))
            return (int)level + 1;
    return 0;
}

#define OPERATOR_CHARACTERS "+-*/%&|^<>=!?:"

static const char *past_operands(Cursor cursor, const char *position, int least) {
    for (const char *end = position;;) {
        const char *start = past_any(cursor, position, cursor.step > 0 ? " \t-!~" : " \t");
        const char *operand_end = past_operand(cursor, start);
        if (operand_end == start)
            return end;
        end = operand_end;
        start = past_any(cursor, end, " \t");
        position = past_any(cursor, start, OPERATOR_CHARACTERS);
        if (precedence(start, position) < least)
            return end;
    }
}

SourceRange diagnostic_range(const KilnDiagnostic *diagnostic) {
    const char *line = diagnostic->location.source_line;
    uint32_t column = diagnostic->location.column;
    if (!line || !column || column > strlen(line))
        return (SourceRange){column, column};
    Cursor right = {line, line + strlen(line), 1}, left = {line, right.end, -1};
    const char *start = line + column - 1, *end = start;
    while (is_word_character(*end))
        end++;
    const char *quoted = strchr(diagnostic->message, '\'');
    bool is_named = false;
    for (size_t length = (size_t)(end - start); quoted && length; quoted = strchr(quoted + 1, '\''))
        is_named |= strncmp(quoted + 1, start, length) == 0 && quoted[length + 1] == '\'';
    const char *operator_end = past_any(right, start, OPERATOR_CHARACTERS);
    int level = text_ends_with(diagnostic->message, "[syntax]") ? 0 : precedence(start, operator_end);
    if (level) {
        end = past_operands(right, operator_end, level + (level > 2));
        start = past_operands(left, start, level + (level <= 2));
    } else if (end > start && !is_named) {
        end = past_operand(right, start);
        start = ahead(left, start) == '.' ? past_operand(left, start) : start;
    }
    return (SourceRange){(uint32_t)(start - line) + 1,
                         (uint32_t)(MAX(end, MAX(operator_end, line + column)) - line) + 1};
}
