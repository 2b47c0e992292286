// What the editor shows of a declaration.
#pragma once

#include "hlsl/intrinsics.h"
#include "lsp/analysis.h"

typedef enum NameKind {
    NAME_NAMESPACE,
    NAME_ALIAS,
    NAME_STRUCT,
    NAME_ENUMERATION,
    NAME_TEMPLATE_PARAMETER,
    NAME_PARAMETER,
    NAME_VARIABLE,
    NAME_FIELD,
    NAME_CONSTANT,
    NAME_FUNCTION,
    NAME_METHOD,
    NAME_MACRO,
    NAME_KIND_COUNT
} NameKind;

// The protocol has three sets of kinds.
typedef struct NameKindCodes {
    const char *token_type;
    uint8_t symbol, completion;
} NameKindCodes;

extern const NameKindCodes name_kind_codes[NAME_KIND_COUNT];

NameKind binding_name_kind(const Binding *binding);
NameKind mention_name_kind(const NameMention *mention);
// Whether it names a parameter, or something that a function declares.
bool is_local(const NameMention *mention);
// NULL unless it names a variable or a field.
const Declared *mention_declared(const NameMention *mention);

// Each is like a declaration. Of several overloads, it is the first.
const char *binding_text(Arena *arena, const Binding *binding);
const char *declared_text(Arena *arena, const Declared *declared);
// The #define whose name is at the location.
const char *macro_text(Arena *arena, const FileAnalysis *analysis, Location definition);
// One for each overload. `object` is NULL for a function.
Strings intrinsic_signatures(Arena *arena, const FileAnalysis *analysis, Type *object, const char *name);
// The latest definition of a macro, even if it was undefined again; or 0.
Location macro_named(const FileAnalysis *analysis, Bytes name);
