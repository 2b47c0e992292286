// A root signature in memory. Every clause is one row of numbers, and a table says which of them its kind has, so the
// same table drives the text and the bytes, both ways.
#pragma once

#include "container/root_signature.h"

typedef enum RootField {
    ROOT_FILTER,
    ROOT_ADDRESS_U,
    ROOT_ADDRESS_V,
    ROOT_ADDRESS_W,
    ROOT_MIP_BIAS,
    ROOT_MAX_ANISOTROPY,
    ROOT_COMPARISON,
    ROOT_BORDER_COLOR,
    ROOT_MIN_LOD,
    ROOT_MAX_LOD,
    ROOT_REGISTER,
    ROOT_SPACE,
    ROOT_VISIBILITY,
    ROOT_DESCRIPTOR_COUNT,
    ROOT_CONSTANT_COUNT,
    ROOT_DESCRIPTOR_FLAGS,
    ROOT_RANGE_FLAGS,
    ROOT_OFFSET,
    ROOT_FIELD_COUNT
} RootField;

// The kinds of parameters have Direct3D's numbers. So have the kinds of ranges, counted from the first of them.
typedef enum ClauseKind {
    CLAUSE_TABLE,
    CLAUSE_CONSTANTS,
    CLAUSE_CBV,
    CLAUSE_SRV,
    CLAUSE_UAV,
    CLAUSE_STATIC_SAMPLER,
    CLAUSE_SRV_RANGE,
    CLAUSE_UAV_RANGE,
    CLAUSE_CBV_RANGE,
    CLAUSE_SAMPLER_RANGE,
    CLAUSE_KIND_COUNT
} ClauseKind;

typedef struct Clause Clause;
typedef ARRAY(Clause) Clauses;

struct Clause {
    ClauseKind kind;
    uint32_t fields[ROOT_FIELD_COUNT]; // a float as its bits
    Clauses ranges;                    // of a table
};

typedef struct RootSignature {
    RootSignatureVersion version;
    uint32_t flags;
    Clauses parameters, samplers;
} RootSignature;

#define ROOT_UNBOUNDED UINT32_MAX
#define ROOT_APPEND UINT32_MAX

enum { ROOT_FLAG_LOCAL = 0x80, VISIBLE_TO_ALL = 0, FILTER_KIND = 0x180, FILTER_COMPARISON = 0x80 };
enum { DESCRIPTORS_VOLATILE = 1, DATA_VOLATILE = 2, DATA_STATIC_WHILE_SET = 4, DATA_STATIC = 8 };

typedef struct RootWord {
    const char *name;
    uint32_t value;
} RootWord;

typedef enum RootValueKind { ROOT_VALUE_NUMBER, ROOT_VALUE_FLOAT, ROOT_VALUE_WORD, ROOT_VALUE_FLAGS } RootValueKind;

typedef struct RootFieldForm {
    const char *name; // NULL for the register
    RootValueKind kind;
    const RootWord *words; // ends in one with no name; may be NULL
    uint32_t initial;
} RootFieldForm;

typedef struct ClauseForm {
    const char *name;
    char register_class;
    const RootField *stored; // in the order of its bytes
    uint32_t stored_count;
} ClauseForm;

extern const RootFieldForm root_field_forms[ROOT_FIELD_COUNT], root_flags_form;
extern const ClauseForm clause_forms[CLAUSE_KIND_COUNT];

// root_forms.c
Clause new_clause(ClauseKind kind);
bool clause_has_field(ClauseKind kind, RootField field);
bool version_has_field(RootSignatureVersion version, RootField field);
// NULL if the form has no word for it.
const char *root_word_for(const RootFieldForm *form, uint32_t value);

static inline float float_field(const Clause *clause, RootField field) {
    float value;
    memcpy(&value, &clause->fields[field], sizeof value);
    return value;
}

// root_text.c
const char *parse_root_signature(Arena *arena, const char *text, RootSignature *signature);

// root_spelling.c: without the fields that have their defaults.
const char *spell_clause(Arena *arena, const Clause *clause);

// root_bytes.c
Bytes write_root_signature(Arena *arena, const RootSignature *signature);
bool read_root_signature(Arena *arena, Bytes bytes, RootSignature *signature);
