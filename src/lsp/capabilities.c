#include "lsp/capabilities.h"

void write_capabilities(JsonWriter *json) {
    static const char *const capabilities[][2] = {
        {"positionEncoding", "\"utf-16\""},
        {"textDocumentSync", "{\"openClose\":true,\"change\":2,\"save\":{}}"},
        {"hoverProvider", "true"},
        {"definitionProvider", "true"},
        {"referencesProvider", "true"},
        {"documentHighlightProvider", "true"},
        {"documentSymbolProvider", "true"},
        {"workspaceSymbolProvider", "true"},
        {"renameProvider", "{\"prepareProvider\":true}"},
        {"completionProvider", "{\"triggerCharacters\":[\".\",\":\",\"\\\"\",\"<\",\"/\"]}"},
        {"signatureHelpProvider", "{\"triggerCharacters\":[\"(\",\",\"]}"},
        {"codeActionProvider", "{\"codeActionKinds\":[\"source.kiln\"]}"},
        {"executeCommandProvider", "{\"commands\":[\"" USE_JOB_COMMAND "\"]}"},
    };
    json_open_object(json, NULL);
    json_write_raw(json, "serverInfo", "{\"name\":\"kiln\",\"version\":\"" KILN_VERSION "\"}");
    json_open_object(json, "capabilities");
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        json_write_raw(json, capabilities[i][0], capabilities[i][1]);
    json_open_object(json, "semanticTokensProvider");
    json_write_flag(json, "full", true);
    write_token_legend(json);
    json_close_object(json);
    json_close_object(json);
    json_close_object(json);
}

RequestHandler *handler_for(const char *method) {
    static const struct {
        const char *method;
        RequestHandler *handler;
    } handlers[] = {
        {"textDocument/hover", answer_hover},
        {"textDocument/definition", answer_definition},
        {"textDocument/completion", answer_completion},
        {"textDocument/signatureHelp", answer_signature_help},
        {"textDocument/documentSymbol", answer_document_symbols},
        {"textDocument/semanticTokens/full", answer_semantic_tokens},
        {"textDocument/references", answer_references},
        {"textDocument/documentHighlight", answer_highlights},
        {"textDocument/prepareRename", answer_prepare_rename},
        {"textDocument/rename", answer_rename},
        {"textDocument/codeAction", answer_job_choices},
    };
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (text_equal(method, handlers[i].method))
            return handlers[i].handler;
    return NULL;
}
