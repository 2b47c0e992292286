// The texts that the editor has open, which stand for their files.
#pragma once

#include "lsp/positions.h"
#include "preprocess/source_cache.h"

#include <kiln/options.h>

#define NO_JOB UINT32_MAX

typedef struct Document {
    Arena arena; // this struct and all that it points to
    const char *uri, *path;
    const char *real; // the same for every path to the file
    Buffer text;
    uint32_t version;
    KilnLanguage language; // what it is taken for if no job reads it
    bool is_manifest;

    struct OpenProject *project; // NULL until a job is chosen
    uint32_t job;                // in which it is shown, or NO_JOB
    Buffer wanted_job;           // the label of the one that the user picked
    bool needs_choice;           // another job may now suit it better
    bool needs_check;            // it, or something that its job reads, has changed
    bool is_edited;              // since its diagnostics were last sent
} Document;

typedef struct Documents {
    Arena arena;
    ARRAY(Document *) list;
    uint32_t edit_count;
} Documents;

// Hides an earlier one of the same file until it is closed.
Document *document_open(Documents *documents, const char *uri, const char *path, Bytes text);
void document_close(Documents *documents, Document *document);
void document_replace(Documents *documents, Document *document, uint32_t begin, uint32_t end, Bytes text);
void documents_clear(Documents *documents);

// Both may give NULL.
Document *document_with_uri(const Documents *documents, const char *uri);
Document *document_of_file(const Documents *documents, const char *real);
// What Document.real would be.
const char *real_name(Arena *arena, const char *path);

// Reads from the disk what is not open.
SourceReader documents_reader(Documents *documents);
// A copy of the text with spaces for a byte-order mark, since dropping that would move every offset.
char *document_source(Arena *arena, const Document *document);
