// Merges the messages of all jobs, and sends each file's list when it has changed.
#pragma once

#include "lsp/jobs.h"

// It starts as zero.
typedef struct Publisher {
    Arena arenas[2];
    Map sent; // from a URI to the hash of its list
} Publisher;

void publish_diagnostics(Publisher *publisher, Editor *editor, Arena *scratch);
void publisher_end(Publisher *publisher);
