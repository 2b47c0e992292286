// The answer to a request for completions, as it is written.
#pragma once

#include "lsp/requests.h"

enum {
    COMPLETION_PROPERTY = 10,
    COMPLETION_VALUE = 12,
    COMPLETION_KEYWORD = 14,
    COMPLETION_FILE = 17,
    COMPLETION_FOLDER = 19
};

typedef struct CompletionList {
    EditorRequest *request;
    const char *typed;       // in lower case
    TextPosition start, end; // of what is typed
    bool has_ranges;         // the editor's idea of a word would not do
    Map offered;
    uint32_t rank; // of what is offered next; the lowest come first
} CompletionList;

// `begin` is the offset from which the user has typed the item.
CompletionList completions_start(EditorRequest *request, uint32_t begin);
// Whether the name has the typed letters in order, and is new to the list. If so, it must be offered next.
bool is_to_offer(CompletionList *list, const char *name);
// `detail` may be NULL.
void write_offer(CompletionList *list, const char *name, uint32_t kind, const char *detail);
// Both of the above.
void offer(CompletionList *list, const char *name, uint32_t kind, const char *detail);
void offer_all(CompletionList *list, Strings names, uint32_t kind);
void completions_end(CompletionList *list);
