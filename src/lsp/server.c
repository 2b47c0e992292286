#include "lsp/server.h"

#include "base/files.h"
#include "base/loop.h"
#include "base/path.h"
#include "lsp/background.h"
#include "lsp/capabilities.h"
#include "lsp/job_choice.h"
#include "lsp/publishing.h"
#include "lsp/requests.h"
#include "lsp/text_tokens.h"
#include "platform/platform.h"

#include <stdio.h>

// In milliseconds. Background work waits for a pause in typing.
enum { PAUSE = 100, POLL_INTERVAL = 500, PUBLISH_INTERVAL = 200, MESSAGE_WARNING = 2 };

typedef struct LanguageServer {
    uv_loop_t loop;
    uv_async_t arrival;
    uv_timer_t step, poll;
    RpcConnection connection;
    Editor editor;
    FileAnalysis analysis;
    CheckWorker worker;
    Publisher publisher;
    Arena scratch;
    const char *folder;
    uint64_t edit_time, publish_time;
    bool is_initialized, is_shut_down, has_ended;
    bool wants_context, wants_progress, refreshes_tokens; // of the client
    bool is_busy;
} LanguageServer;

static void publish(LanguageServer *server) {
    FOR_EACH(OpenProject *, project, server->editor.projects)
        mark_wanted_runs(&server->editor, *project);
    publish_diagnostics(&server->publisher, &server->editor, &server->scratch);
    server->publish_time = uv_now(&server->loop);
}

static void send_context(LanguageServer *server, const FileAnalysis *analysis) {
    Arena *arena = &server->scratch;
    JsonWriter json = {.text.arena = arena};
    json_open_object(&json, NULL);
    json_write_text(&json, "uri", analysis->document->uri);
    json_write_number(&json, "version", analysis->document->version);
    json_write_text(&json, "job", choice_label(arena, &analysis->project->plan.jobs.items[analysis->document->job]));
    json_open_array(&json, "inactive");
    TextSpans spans = inactive_lines(arena, analysis);
    FOR_EACH(const TextSpan, lines, spans)
        write_range(&json, NULL, (TextPosition){lines->begin, 0},
                    (TextPosition){lines->end - 1, utf16_length(line_text(&analysis->lines, lines->end - 1))});
    json_close_array(&json);
    json_close_object(&json);
    send_notification(arena, "kiln/context", json.text.data);
}

static bool analyze_document(LanguageServer *server, Document *document) {
    editor_plan(&server->editor);
    bool is_news = document->needs_check || !document->project, is_edited = document->is_edited;
    bool has_job = analyze(&server->analysis, &server->editor, &server->scratch, document);
    if (is_news)
        publish(server);
    if (is_news && has_job && server->wants_context)
        send_context(server, &server->analysis);
    if (is_news && has_job && !is_edited && server->refreshes_tokens)
        send_request(&server->scratch, "workspace/semanticTokens/refresh");
    return has_job;
}

static void set_busy(LanguageServer *server, bool is_busy) {
    if (server->is_busy != is_busy && server->wants_progress)
        send_notification(&server->scratch, "kiln/status", is_busy ? "{\"busy\":true}" : "{\"busy\":false}");
    server->is_busy = is_busy;
}

static void on_step(uv_timer_t *timer);

// Does one short piece of what is left to do, so that messages never wait long.
static void advance(void *context) {
    LanguageServer *server = context;
    Editor *editor = &server->editor;
    uint64_t now = uv_now(&server->loop);
    bool is_settled = now >= server->edit_time + PAUSE, has_more = false;
    arena_reset(&server->scratch);
    editor_plan(editor);
    for (uint32_t i = 0; i < editor->documents.list.count && is_settled && !has_more; i++)
        if ((has_more = editor->documents.list.items[i]->needs_check))
            analyze_document(server, editor->documents.list.items[i]);
    has_more = has_more || (is_settled && scan_some_runs(editor));
    bool is_working = send_next_job(&server->worker, &server->scratch, is_settled);
    bool is_done = is_settled && !has_more && !is_working, is_awaited = false;
    if (is_done) {
        check_stages(editor, &server->scratch);
        check_open_manifests(editor, &server->scratch);
    }
    FOR_EACH(Document *, document, editor->documents.list)
        is_awaited |= (*document)->is_edited;
    if (is_done || is_awaited || now >= server->publish_time + PUBLISH_INTERVAL)
        publish(server);
    set_busy(server, !is_done);
    if (has_more || !is_settled)
        uv_timer_start(&server->step, on_step, is_settled ? 1 : server->edit_time + PAUSE - now, 0);
}

static void on_step(uv_timer_t *timer) {
    advance(timer->data);
}

static bool poll_disk(LanguageServer *server) {
    Editor *editor = &server->editor;
    FOR_EACH(Document *, document, editor->documents.list) { // a manifest may have appeared
        const char *folder = manifest_folder_for(&server->scratch, editor, *document);
        if (folder)
            editor_project(editor, folder, true);
    }
    bool has_changed = editor_poll(editor);
    FOR_EACH(Document *, document, editor->documents.list)
        has_changed |= (*document)->needs_check;
    return has_changed;
}

static void on_poll(uv_timer_t *timer) {
    LanguageServer *server = timer->data;
    arena_reset(&server->scratch);
    check_worker_mind_time(&server->worker);
    if (poll_disk(server))
        advance(server);
}

static void note_edit(LanguageServer *server, Document *document, const json_t *parameters) {
    document->version = number_at(parameters, "textDocument.version");
    document->needs_check = document->is_edited = true;
    editor_note_change(&server->editor, document->real);
    uv_update_time(&server->loop);
    server->edit_time = uv_now(&server->loop);
    set_busy(server, true);
}

static Bytes bytes_at(const json_t *value, const char *path) {
    return (Bytes){text_at(value, path), json_string_length(member_at(value, path))};
}

static uint32_t offset_at(const TextLines *lines, const json_t *value, const char *path) {
    const json_t *position = member_at(value, path);
    return offset_of_position(lines, (TextPosition){number_at(position, "line"), number_at(position, "character")});
}

// A header that was alone may be part of a source that is opened or closed.
static void choose_lone_again(Editor *editor) {
    FOR_EACH(Document *, each, editor->documents.list) {
        Document *document = *each;
        if (document->project && document->job != NO_JOB &&
            document->project->runs.items[run_of_job(document->project, document->job)].lone) {
            document->needs_check = true;
            document->needs_choice = true;
        }
    }
    editor->analyzed = NULL;
}

static void close_document(LanguageServer *server, Document *document) {
    const char *real = text_copy(&server->scratch, document->real);
    document_close(&server->editor.documents, document);
    editor_note_change(&server->editor, real);
    choose_lone_again(&server->editor);
    set_busy(server, true);
}

// For a text that is no file, such as an old version from Git. It must not be taken for the file of the same name.
static const char *made_up_path(Arena *arena, const char *root, const char *uri) {
    char *name = text_copy(arena, uri);
    for (char *separator = name; (separator = strpbrk(separator, "/\\:"));)
        *separator = '_';
    return path_join(arena, root, name);
}

static void open_document(LanguageServer *server, const json_t *parameters) {
    Arena *arena = &server->scratch;
    const char *uri = text_at(parameters, "textDocument.uri"), *path = path_of_uri(arena, uri);
    const char *language = text_at(parameters, "textDocument.languageId");
    choose_lone_again(&server->editor);
    path = path ? path : made_up_path(arena, server->editor.root, uri);
    Document *document = document_open(&server->editor.documents, uri, path, bytes_at(parameters, "textDocument.text"));
    document->is_manifest = text_equal(path_name(path), MANIFEST_NAME);
    document->language = language_from_path(path);
    if (!document->language && text_equal(language, "glsl"))
        document->language = KILN_LANGUAGE_GLSL;
    else if (!document->language && (text_equal(language, "hlsl") || text_ends_with(path, ".hlsli")))
        document->language = KILN_LANGUAGE_HLSL;
    if (document->is_manifest || document->language > KILN_LANGUAGE_GLSL)
        document->language = KILN_LANGUAGE_UNKNOWN;
    note_edit(server, document, parameters);
}

static void show_warning(Arena *arena, const char *message) {
    JsonWriter json = {.text.arena = arena};
    json_open_object(&json, NULL);
    json_write_number(&json, "type", MESSAGE_WARNING);
    json_write_text(&json, "message", message);
    json_close_object(&json);
    send_notification(arena, "window/showMessage", json.text.data);
}

static void warn_of_size(Arena *arena, const char *subject, const char *advice) {
    show_warning(arena, text_format(arena, "Kiln ignores %s, which is larger than the limit of %d MiB. %s", subject,
                                    RPC_MESSAGE_LIMIT >> 20, advice));
}

// If it was an edit, a document is no longer what the editor has, and a rename would damage it.
static void take_too_large_message(LanguageServer *server, const json_t *parameters) {
    bool opens = json_is_true(member_at(parameters, "opens"));
    while (!opens && server->editor.documents.list.count)
        close_document(server, ARRAY_LAST(server->editor.documents.list));
    warn_of_size(&server->scratch, opens ? "a document" : "a message",
                 opens ? "Split it." : "Close your shaders and open them again.");
}

static void change_document(LanguageServer *server, Document *document, const json_t *parameters) {
    const json_t *changes = member_at(parameters, "contentChanges");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        arena_reset(&server->scratch);
        TextLines lines = lines_of_text(&server->scratch, buffer_bytes(&document->text));
        uint32_t begin = offset_at(&lines, change, "range.start");
        uint32_t end = json_is_object(member_at(change, "range")) ? offset_at(&lines, change, "range.end")
                                                                  : (uint32_t)lines.text.size;
        document_replace(&server->editor.documents, document, MIN(begin, end), MAX(begin, end),
                         bytes_at(change, "text"));
        if (document->text.size > RPC_MESSAGE_LIMIT) {
            warn_of_size(&server->scratch, document->path, "Split it.");
            close_document(server, document);
            return;
        }
    }
    note_edit(server, document, parameters);
}

static void take_notification(LanguageServer *server, const char *method, const json_t *parameters) {
    Document *document = document_with_uri(&server->editor.documents, text_at(parameters, "textDocument.uri"));
    bool opens = text_equal(method, "textDocument/didOpen") && *text_at(parameters, "textDocument.uri");
    if (document && (opens || text_equal(method, "textDocument/didClose")))
        close_document(server, document);
    if (opens)
        open_document(server, parameters);
    else if (document && text_equal(method, "textDocument/didChange"))
        change_document(server, document, parameters);
    else if (text_equal(method, RPC_TOO_LARGE))
        take_too_large_message(server, parameters);
    else if ((text_equal(method, "textDocument/didSave") || text_equal(method, "workspace/didChangeWatchedFiles")) &&
             poll_disk(server))
        set_busy(server, true);
}

static void use_job(LanguageServer *server, EditorRequest *request) {
    const json_t *arguments = member_at(request->parameters, "arguments");
    const char *uri = json_string_value(json_array_get(arguments, 0)),
               *label = json_string_value(json_array_get(arguments, 1));
    Document *document = uri && label ? document_with_uri(&server->editor.documents, uri) : NULL;
    if (document && text_equal(text_at(request->parameters, "command"), USE_JOB_COMMAND)) {
        document->wanted_job.size = 0;
        buffer_append_text(&document->wanted_job, label);
        document->needs_choice = document->needs_check = true;
        server->editor.analyzed = NULL;
        set_busy(server, true);
        if (analyze_document(server, document) &&
            text_equal(label, choice_label(request->arena, &document->project->plan.jobs.items[document->job])))
            return;
    }
    request->error = RPC_INVALID_PARAMETERS;
    request->error_message = "expected " USE_JOB_COMMAND ", with an open document and a job that reads it";
}

static void read_client_options(LanguageServer *server, const json_t *parameters) {
    Editor *editor = &server->editor;
    const char *root = path_of_uri(&editor->arena, text_at(parameters, "rootUri"));
    const char *profile = text_at(parameters, "initializationOptions.profile");
    editor->root = root && is_folder(root) ? root : editor->root;
    editor->profile = *profile ? text_copy(&editor->arena, profile) : editor->profile;
    server->wants_context = json_is_true(member_at(parameters, "initializationOptions.context"));
    server->wants_progress = json_is_true(member_at(parameters, "initializationOptions.status"));
    server->refreshes_tokens =
        json_is_true(member_at(parameters, "capabilities.workspace.semanticTokens.refreshSupport"));
    Arguments flags = arguments_parse_line(
        &editor->arena, text_copy(&editor->arena, text_at(parameters, "initializationOptions.flags")), SYNTAX_ANY,
        compile_options);
    const char *mistake =
        flags.error ? flags.error : settings_apply(&editor->arena, flags.settings[0], &(CompileOptions){0});
    if (!mistake) {
        editor->lone_settings = flags.settings[0];
        return;
    }
    show_warning(&server->scratch, text_format(&server->scratch, "Kiln ignores the setting 'flags': %s", mistake));
}

static void initialize(LanguageServer *server, EditorRequest *request) {
    read_client_options(server, request->parameters);
    const char *folder = server->folder ? server->folder : server->editor.root;
    if (file_exists(path_join(request->arena, folder, MANIFEST_NAME)))
        editor_project(&server->editor, folder, true);
    server->is_initialized = true;
    write_capabilities(&request->result);
}

static void ask_about_document(LanguageServer *server, EditorRequest *request, RequestHandler *handler) {
    Document *document = document_with_uri(&server->editor.documents, text_at(request->parameters, "textDocument.uri"));
    if (!document)
        return;
    if ((handler == answer_rename || handler == answer_references) && poll_disk(server))
        set_busy(server, true);
    if (document->is_manifest && handler == answer_completion)
        handler = answer_manifest_completion;
    else if (analyze_document(server, document))
        request->analysis = &server->analysis;
    else
        return;
    TextLines lines =
        request->analysis ? request->analysis->lines : lines_of_text(request->arena, buffer_bytes(&document->text));
    request->document = document;
    request->offset = offset_at(&lines, request->parameters, "position");
    request->word = word_around(lines.text, request->offset);
    request->word_offset = (uint32_t)(request->word.data - lines.text.data);
    request->shows_inactive = server->wants_context;
    handler(request);
}

static RpcError dispatch(LanguageServer *server, const char *method, EditorRequest *request) {
    if (server->is_shut_down || !*method || (server->is_initialized && text_equal(method, "initialize")))
        return RPC_INVALID_REQUEST;
    RpcError staleness = connection_staleness(&server->connection, request->id, false);
    if (staleness)
        return staleness;
    if (text_equal(method, "initialize"))
        initialize(server, request);
    else if (!server->is_initialized)
        return RPC_NOT_INITIALIZED;
    else if (text_equal(method, "shutdown"))
        server->is_shut_down = true;
    else if (text_equal(method, "workspace/executeCommand"))
        use_job(server, request);
    else if (text_equal(method, "workspace/symbol"))
        answer_project_symbols(request, &server->editor);
    else if (handler_for(method))
        ask_about_document(server, request, handler_for(method));
    else
        return RPC_NO_SUCH_METHOD;
    return request->error;
}

static const char *error_text(RpcError error) {
    switch (error) {
    case RPC_NO_SUCH_METHOD: return "there is no such method";
    case RPC_NOT_INITIALIZED: return "'initialize' must come first";
    case RPC_CANCELLED: return "it was cancelled";
    case RPC_CONTENT_MODIFIED: return "a text has changed meanwhile";
    default: return "this is no request that can be made now";
    }
}

static void take_message(LanguageServer *server, const json_t *message) {
    Arena *arena = &server->scratch;
    const char *method = text_at(message, "method");
    EditorRequest request = {arena, &server->connection, member_at(message, "id"), member_at(message, "params"),
                             .result.text.arena = arena};
    if (!json_is_object(message)) {
        send_error(arena, NULL, RPC_PARSE_ERROR, "the message is not a JSON object");
    } else if (text_equal(method, "exit")) {
        server->has_ended = true;
    } else if (!request.id) {
        if (server->is_initialized && !server->is_shut_down)
            take_notification(server, method, request.parameters);
    } else if (*method || !(member_at(message, "result") || member_at(message, "error"))) {
        RpcError error = dispatch(server, method, &request);
        if (error)
            send_error(arena, request.id, error, request.error_message ? request.error_message : error_text(error));
        else
            send_result(arena, request.id, request.result.text.size ? request.result.text.data : "null");
    }
}

// All waiting edits are applied before any is checked.
static void on_arrival(uv_async_t *arrival) {
    LanguageServer *server = arrival->data;
    for (json_t *message; !server->has_ended && (message = connection_take(&server->connection));
         json_decref(message)) {
        arena_reset(&server->scratch);
        take_message(server, message);
    }
    if (server->has_ended) {
        uv_stop(&server->loop);
        return;
    }
    FOR_EACH(Document *, document, server->editor.documents.list)
        if ((*document)->is_edited && (*document)->needs_check)
            analyze_document(server, *document);
    if (server->is_busy && !uv_is_active((uv_handle_t *)&server->step))
        uv_timer_start(&server->step, on_step, 1, 0);
    send_next_job(&server->worker, &server->scratch, false);
}

bool language_server_run(const char *folder, const char *profile) {
    LanguageServer server = {0};
    platform_survive_broken_pipes();
    int error = uv_loop_init(&server.loop);
    server.arrival.data = server.step.data = server.poll.data = &server;
    error = error ? error : uv_async_init(&server.loop, &server.arrival, on_arrival);
    error = error ? error : connection_start(&server.connection, &server.arrival);
    if (error) {
        fprintf(stderr, "kiln: error: cannot start the language server: %s\n", uv_strerror(error));
        return false;
    }
    editor_start(&server.editor);
    server.editor.profile = profile;
    server.folder = folder ? absolute_path(&server.editor.arena, folder) : NULL;
    check_worker_start(&server.worker, &server.editor, &server.loop, advance, &server);
    uv_timer_init(&server.loop, &server.step);
    uv_timer_init(&server.loop, &server.poll);
    uv_timer_start(&server.poll, on_poll, POLL_INTERVAL, POLL_INTERVAL);
    uv_run(&server.loop, UV_RUN_DEFAULT);

    connection_end(&server.connection);
    check_worker_end(&server.worker);
    uv_close((uv_handle_t *)&server.arrival, NULL);
    uv_close((uv_handle_t *)&server.step, NULL);
    uv_close((uv_handle_t *)&server.poll, NULL);
    uv_run(&server.loop, UV_RUN_DEFAULT); // until the worker has ended
    loop_end(&server.loop);
    publisher_end(&server.publisher);
    editor_end(&server.editor);
    arena_free(&server.scratch);
    return server.is_shut_down;
}
