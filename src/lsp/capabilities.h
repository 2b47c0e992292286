// What the server tells an editor that it can do, and what does each.
#pragma once

#include "lsp/requests.h"

// The answer to "initialize".
void write_capabilities(JsonWriter *json);
// NULL unless the method is a question about a document.
RequestHandler *handler_for(const char *method);
