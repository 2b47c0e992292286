// The language server runs a whole session for each input, on pipes in place of the standard streams.
#include "fuzz.h"

#include "base/files.h"
#include "base/json.h"
#include "base/path.h"
#include "base/strings.h"
#include "lsp/server.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#define LAST_ID "\"id\":\"last\""

enum { PLACES = 6, PAST_THE_PAUSE = 150 }; // in milliseconds, after which the server does its background work

typedef struct MockEditor {
    int requests[2], answers[2];
    bool lingers;
    Buffer heard;
} MockEditor;

// The input stays open until the last answer, since its end would make the server drop what it has not done.
static void *listen_to_server(void *context) {
    MockEditor *editor = context;
    while (!strstr(buffer_text(&editor->heard), LAST_ID) &&
           descriptor_read_some(editor->answers[0], &editor->heard) > 0)
        continue;
    while (editor->lingers && poll(&(struct pollfd){editor->answers[0], POLLIN, 0}, 1, PAST_THE_PAUSE) > 0 &&
           descriptor_read_some(editor->answers[0], &editor->heard) > 0)
        continue;
    close(editor->requests[1]);
    while (descriptor_read_some(editor->answers[0], &editor->heard) > 0)
        continue;
    return NULL;
}

static void append_message(Buffer *stream, const char *body) {
    buffer_format(stream, "Content-Length: %zu\r\n\r\n%s", strlen(body), body);
}

// A stream that `is_framed` has whole messages. Returns whether one of them got an object as its result.
static bool run_session(Buffer *stream, bool is_framed) {
    Arena arena = {0};
    MockEditor editor = {.lingers = stream->size % 64 == 0, .heard.arena = &arena};
    if (is_framed)
        append_message(stream, "{" LAST_ID ",\"method\":\"none\"}");
    int input = dup(STDIN_FILENO), output = dup(STDOUT_FILENO), folder = open(".", O_RDONLY);
    REQUIRE(pipe(editor.requests) == 0 && pipe(editor.answers) == 0 &&
            fcntl(editor.requests[1], F_SETFL, O_NONBLOCK) == 0);
    if (write(editor.requests[1], stream->data, stream->size) != (ssize_t)stream->size || !is_framed)
        buffer_append_text(&editor.heard, LAST_ID); // no answer can be waited for
    dup2(editor.requests[0], STDIN_FILENO);
    dup2(editor.answers[1], STDOUT_FILENO);
    close(editor.answers[1]);
    pthread_t listener;
    REQUIRE(pthread_create(&listener, NULL, listen_to_server, &editor) == 0);
    language_server_run(NULL, NULL);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    REQUIRE(pthread_join(listener, NULL) == 0 && fchdir(folder) == 0);
    int descriptors[] = {input, output, folder, editor.requests[0], editor.answers[0]};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        close(descriptors[i]);
    bool has_result = strstr(editor.heard.data, "\"result\":{\"contents\"");
    arena_free(&arena);
    return has_result;
}

// A root or a pattern elsewhere would have the server search the whole machine.
static bool may_leave_folder(const char *text) {
    return strstr(text, "file:") || strstr(text, "..") || strstr(text, "\\u002");
}

// Each line is a message, in which a text that starts with @ is a URI in the working folder. An input that does not
// start with a brace is the stream as it is.
bool fuzz_lsp_messages(Arena *arena, Bytes input) {
    if (may_leave_folder(input.data))
        return false;
    Buffer stream = {.arena = arena};
    Strings lines = *input.data == '{' ? text_lines(arena, input.data) : (Strings){0};
    FOR_EACH(const char *, line, lines) {
        Buffer body = {.arena = arena};
        for (const char *at = *line; *at; at++) {
            if (*at == '@' && at > *line && at[-1] == '"')
                buffer_format(&body, "file://%s/", absolute_path(arena, "."));
            else
                buffer_append_char(&body, *at);
        }
        append_message(&stream, buffer_text(&body));
    }
    buffer_append(&stream, input.data, lines.count ? 0 : input.size);
    return run_session(&stream, lines.count);
}

// The input is a document, and each question is asked at several places in it.
bool fuzz_lsp_document(Arena *arena, Bytes input) {
    static const char *const questions[] = {
        "hover",      "definition", "completion",     "signatureHelp",       "documentHighlight", "prepareRename",
        "references", "rename",     "documentSymbol", "semanticTokens/full", "codeAction"};
    const char *name = strstr(input.data, "#version") ? "input.comp" : *input.data == '[' ? "kiln.ini" : "input.hlsl";
    if (text_equal(name, "kiln.ini") && strpbrk(input.data, "/\\{"))
        return false;
    const char *uri = text_format(arena, "\"uri\":\"file://%s\"", absolute_path(arena, name));
    JsonWriter text = {.text.arena = arena};
    json_write_text(&text, NULL, input.data);
    Buffer stream = {.arena = arena};
    append_message(&stream,
                   "{\"id\":0,\"method\":\"initialize\",\"params\":{\"initializationOptions\":{\"context\":true}}}");
    append_message(&stream,
                   text_format(arena,
                               "{\"method\":\"textDocument/didOpen\",\"params\":{\"textDocument\":{%s,\"text\":%s}}}",
                               uri, text.text.data));
    size_t line_count = text_lines(arena, input.data).count;
    for (size_t place = 0; place < PLACES; place++) {
        size_t line = place * line_count / PLACES, character = (input.size + 11 * place) % 40;
        for (size_t i = 0; i < (place == input.size % PLACES ? COUNT_OF(questions) : 6); i++)
            append_message(&stream,
                           text_format(arena,
                                       "{\"id\":1,\"method\":\"textDocument/%s\",\"params\":{\"textDocument\":{%s},"
                                       "\"newName\":\"other\",\"position\":{\"line\":%zu,\"character\":%zu}}}",
                                       questions[i], uri, line, character));
    }
    return run_session(&stream, true);
}
