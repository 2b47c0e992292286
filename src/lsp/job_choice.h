// In which job a document is shown.
#pragma once

#include "lsp/jobs.h"

// As the user sees it, and as it is remembered from one plan to the next.
const char *choice_label(Arena *arena, const Job *job);
// The folder of the manifest that is nearest above the document, or else in the editor's root. May be NULL.
const char *manifest_folder_for(Arena *arena, const Editor *editor, const Document *document);
// Sets its project and job: the one that the user picked, its own first, one of an open source, or any that reads it.
// If there is none, it is checked by itself.
void choose_job(Editor *editor, Arena *arena, Document *document);
// Those that the user may pick. Of very many, those that differ from the chosen one in one thing.
Words job_choices(Editor *editor, Arena *arena, const Document *document);
