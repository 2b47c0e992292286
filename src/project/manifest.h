// kiln.ini as sections and entries, each checked on its own. What they add up to is the plan's concern.
#pragma once

#include "base/diagnostics.h"
#include "compile/options.h"

#define MANIFEST_NAME "kiln.ini"

typedef enum SectionKind { SECTION_PROJECT, SECTION_PROFILE, SECTION_TARGET, SECTION_SHADER } SectionKind;

typedef enum EntryKind {
    ENTRY_SETTINGS, // a compile option, or `flags`
    ENTRY_OUTPUT,
    ENTRY_PROFILE,
    ENTRY_TARGETS,
    ENTRY_SOURCE,
    ENTRY_IMPORT,
    ENTRY_EXCLUDE,
    ENTRY_POINTS, // `entry`, or a stage's name
    ENTRY_OPTION,
    ENTRY_PERMUTATIONS,
    ENTRY_BUNDLE,
    ENTRY_HEADERS,
    ENTRY_CHECK_STAGES,
    ENTRY_OUTPUT_FORM, // its `number` says which
    ENTRY_OWN_TARGET,  // its `name` is the key
    ENTRY_BUDGET,      // its `name` is the figure's; if `is_on`, its `number` is the limit
    ENTRY_LAUNCHER,
    ENTRY_LAUNCHER_JOBS,
    ENTRY_LAUNCHER_TIMEOUT,
} EntryKind;

typedef enum CheckStages { CHECK_STAGES_AUTO, CHECK_STAGES_ON, CHECK_STAGES_OFF } CheckStages;

typedef struct ManifestEntry {
    EntryKind kind;
    const struct Section *section;
    KilnLocation location; // of the value
    KilnLanguage language; // from a prefix such as "glsl."; unknown for every language
    KilnStage stage;       // of entry points
    const char *name;      // of an option
    uint32_t stages;       // that an option or a budget belongs to, as bits; 0 for all
    const char *value;
    Strings items; // the value as a list
    Settings settings;
    bool is_on; // of a switch
    uint32_t number;
} ManifestEntry;

typedef struct Section {
    SectionKind kind;
    const char *name; // "" for the project
    KilnLocation location;
    bool is_built_in;
    ARRAY(ManifestEntry) entries;
} Section;

typedef struct Manifest {
    ARRAY(Section *) sections; // the built-in ones first
    Targets own_targets;
} Manifest;

// Reads config/builtin.ini and then `text`. Returns false after errors.
bool manifest_parse(Arena *arena, const char *path, Bytes text, Manifest *manifest, Diagnostics *diagnostics);

// If so, it adds a note that says so, and the caller stops. A wrong file may have an error on each of a million lines.
bool has_too_many_mistakes(Diagnostics *diagnostics);

// All but those of options, and without the prefix of a language.
Strings manifest_keys(Arena *arena);

bool section_has_entry(const Section *section, EntryKind kind);
bool manifest_has_entry(const Manifest *manifest, EntryKind kind);

// Whether a [shader] or [profile] may be called so. The name of a shader is also that of its outputs' folder.
bool is_section_name(const char *name);
