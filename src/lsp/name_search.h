// Finds the places that name one thing. Each place where its name is written is an occurrence; each job that reads an
// occurrence joins it to the declaration that it means there. What is joined, through any jobs, is one thing.
#pragma once

#include "base/pointer_map.h"
#include "lsp/requests.h"

// What an occurrence stands for in some job.
typedef enum NameRole {
    ROLE_MACRO = 1,
    ROLE_LOCAL = 2,
    ROLE_MEMBER = 4,
    ROLE_FUNCTION = 8, // outside a struct
    ROLE_GLOBAL = 16,  // anything else that is declared
    ROLE_BUILT_IN = 32,
    ROLE_UNWRITTEN = 64, // it is joined to a name that no file has: one from ##, or from the job's settings
} NameRole;

typedef struct NameOccurrence {
    struct NameOccurrence *joined; // toward the one that stands for all; NULL in that one
    uint32_t offset;
    uint32_t item;  // counts the file's outermost braces before it
    uint32_t roles; // 0 if no job has read it
    bool is_declaration, follows_dot, is_in_define, is_string;
} NameOccurrence;

typedef struct SearchedFile {
    const char *uri;
    const KnownFile *known;
    TextLines lines;
    ARRAY(NameOccurrence) occurrences;
} SearchedFile;

typedef ARRAY(SearchedFile *) SearchedFiles;

typedef struct SearchedJob {
    OpenProject *project;
    uint32_t job;
    SearchedFiles files; // that it reads, of those with occurrences
    bool is_checked, has_errors;
    bool has_new_macro; // it defines or tests one of the new name
    Hash meaning;       // see job_meaning
} SearchedJob;

typedef struct NameLocator {
    EditorRequest *request;
    Editor *editor;
    const char *name;
    const char *new_name; // set for a rename, for which every job that has the name is checked
    Map by_real_path;
    SearchedFiles files; // with occurrences
    ARRAY(SearchedJob) jobs;
    SearchedFile *own_file;
    NameOccurrence *start; // at the cursor; NULL if that is at no name that its job knows
} NameLocator;

// Looks only at the document's own job.
NameLocator search_own_job(EditorRequest *request, const char *new_name);
// Goes on with all others. Returns false, and sets the request's error, if the request became stale.
bool search_other_jobs(NameLocator *search);

// Whether it names what the one at the cursor names.
bool is_found(const NameLocator *search, NameOccurrence *occurrence);
// Those of all that are found.
uint32_t found_roles(const NameLocator *search);
// Stands for the job's tokens, and for what each use of either name means, but not for which of the two is written.
Hash job_meaning(const NameLocator *search, CheckedJob checked);
