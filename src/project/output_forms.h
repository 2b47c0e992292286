// The manifest's keys that say under which names, and in which other forms, the jobs are written.
#pragma once

#include "base/strings.h"

typedef enum OutputForm {
    FORM_MODULE,
    FORM_REFLECTION,
    FORM_PDB,
    FORM_ARRAY, // jobs may share a file of this form, and of the next two
    FORM_BLOB,
    FORM_BLOB_HEADER,
    FORM_SYMBOL,     // the first that is no path
    FORM_ARRAY_TYPE, // the first that is no template
    FORM_SIZE_TYPE,
    FORM_COUNT,
} OutputForm;

// In the order of the forms.
Strings output_form_keys(void);

// Returns NULL, or a message.
const char *check_output_form(Arena *arena, OutputForm form, const char *value, bool is_list);

// Each character that C does not allow becomes an underscore, and a keyword gets one after it. A name that C keeps
// for the compiler gets a word in front.
const char *c_symbol_of(Arena *arena, const char *name);
// Whether a C array's file is to be included, and not compiled by itself.
bool is_c_header(const char *path);
