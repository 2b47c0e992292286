// The questions that an editor asks about a document.
#pragma once

#include "lsp/analysis.h"
#include "lsp/connection.h"

#define USE_JOB_COMMAND "kiln.useJob"

typedef struct EditorRequest {
    Arena *arena;
    RpcConnection *connection;
    const json_t *id, *parameters;
    Document *document;
    FileAnalysis *analysis; // of the document; NULL for a manifest
    uint32_t offset;        // of the position, if there is one
    Bytes word;             // at the position, in the document's text
    uint32_t word_offset;
    bool shows_inactive; // the client is told of inactive branches, and needs no tokens for them
    JsonWriter result;   // null if nothing is written
    RpcError error;
    const char *error_message;
} EditorRequest;

typedef void RequestHandler(EditorRequest *request);

// Whether the request was cancelled, or a text has changed since. If so, that is its error.
static inline bool is_stale(EditorRequest *request) {
    request->error = request->error ? request->error : connection_staleness(request->connection, request->id, true);
    return request->error;
}

// hover.c
RequestHandler answer_hover;
// definitions.c
RequestHandler answer_definition;
// completion.c, and manifest_completion.c
RequestHandler answer_completion, answer_manifest_completion;
// signatures.c
RequestHandler answer_signature_help;
// symbols.c
RequestHandler answer_document_symbols, answer_semantic_tokens;
void write_token_legend(JsonWriter *json);
// job_actions.c
RequestHandler answer_job_choices;
// project_symbols.c
void answer_project_symbols(EditorRequest *request, Editor *editor);
// references.c
RequestHandler answer_references, answer_highlights;
// rename.c
RequestHandler answer_prepare_rename, answer_rename;
