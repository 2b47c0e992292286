// Templates for the names of a job's files and symbols:
//
//   template = { character | "{" NAME "}" | "{" NAME ["=" VALUE] "?" template [":" template] "}" }
//
// A NAME is a placeholder's or an option's.
#pragma once

#include "base/strings.h"

enum { TEMPLATE_SIZE_LIMIT = 1024, TEMPLATE_DEPTH_LIMIT = 32 }; // the size is of its text, and of what it gives

typedef enum NamePlaceholder {
    PLACEHOLDER_FILE,
    PLACEHOLDER_STEM,
    PLACEHOLDER_BASE,
    PLACEHOLDER_EXTENSION,
    PLACEHOLDER_FOLDER,
    PLACEHOLDER_SHADER,
    PLACEHOLDER_TARGET,
    PLACEHOLDER_TARGET_EXTENSION,
    PLACEHOLDER_STAGE,
    PLACEHOLDER_STAGE_EXTENSION,
    PLACEHOLDER_PROFILE_STAGE,
    PLACEHOLDER_ENTRY,
    PLACEHOLDER_OPTIONS,
    PLACEHOLDER_SHADERMAKE,
    PLACEHOLDER_OUTPUT,
    PLACEHOLDER_OUTPUT_FILE,
    PLACEHOLDER_OUTPUT_STEM,
    PLACEHOLDER_COUNT,
} NamePlaceholder;

// Their names, in that order.
Strings placeholder_names(void);
bool is_output_placeholder(const char *name);

// Adds the names that it uses. Returns NULL, or a message.
const char *template_read(Arena *arena, const char *text, Strings *names);

typedef const char *TemplateLookUp(void *context, const char *name);

// For a template that has been read with no mistake. NULL if the result is past the limit.
const char *template_expand(Arena *arena, const char *text, TemplateLookUp *look_up, void *context);
