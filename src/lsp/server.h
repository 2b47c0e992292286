// The language server. One thread answers the editor, from a check of the job in which a document is shown. A worker
// process compiles that job to its end, and then the others.
#pragma once

#include <stdbool.h>

// `folder` has a manifest to read even if it is not above the documents. Both may be NULL. Returns whether the editor
// ended the session in good order.
bool language_server_run(const char *folder, const char *profile);
