#include "platform/command_line.h"

#include <stdbool.h>
#include <string.h>

#define BLANKS " \t\r\n"

size_t split_windows_words(const char *text, char *line) {
    char *end = line;
    for (text += strspn(text, BLANKS); *text; *end++ = 0) {
        for (bool is_quoted = false; *text && (is_quoted || !strchr(BLANKS, *text)); text++) {
            size_t slashes = strspn(text, "\\");
            if (text[slashes] != '"') {
                *end++ = *text;
                continue;
            }
            text += slashes;
            end = (char *)memset(end, '\\', slashes / 2) + slashes / 2;
            if (slashes % 2 || (is_quoted && text[1] == '"' && text++))
                *end++ = '"';
            else
                is_quoted = !is_quoted;
        }
        text += strspn(text, BLANKS);
    }
    return (size_t)(end - line);
}
