// Windows's rules for the words of a command line, with the cases that Microsoft's manual of the C runtime lists.
#include "check.h"
#include "platform/command_line.h"

#include <stdbool.h>

// `words` has a | after each.
static bool splits(const char *text, const char *words) {
    char line[128] = "";
    memcpy(line, text, strlen(text));
    size_t size = split_windows_words(line, line);
    for (size_t i = 0; i < size; i++)
        line[i] = (char)(line[i] ? line[i] : '|');
    return size == strlen(words) && memcmp(line, words, size) == 0;
}

int main(void) {
    CHECK(splits("\"a b c\" d e", "a b c|d|e|"));
    CHECK(splits("\"ab\\\"c\" \"\\\\\" d", "ab\"c|\\|d|"));
    CHECK(splits("a\\\\\\b d\"e f\"g h", "a\\\\\\b|de fg|h|"));
    CHECK(splits("a\\\\\\\"b c d", "a\\\"b|c|d|"));
    CHECK(splits("a\\\\\\\\\"b c\" d e", "a\\\\b c|d|e|"));
    CHECK(splits("a\"b\"\" c d", "ab\" c d|"));
    CHECK(splits(" \"\" it's\r\nnot'\t", "|it's|not'|"));
    CHECK(splits(" ", ""));
    return 0;
}
