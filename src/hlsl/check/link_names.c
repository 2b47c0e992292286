// Functions' names as Microsoft's C++ compilers decorate them, which is how Direct3D links libraries.
//
// The first ten names in a symbol, and the first ten parameter types of more than one letter, are a digit when they
// come again. A template's instance is one name, with a memory of its own inside.
#include "hlsl/check/libraries.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"

enum { MOST_REMEMBERED = 10 };

typedef struct LinkNameMangler {
    Buffer text;
    const char *names[MOST_REMEMBERED];
    const Declared *parameters[MOST_REMEMBERED];
    uint32_t name_count, parameter_count;
} LinkNameMangler;

static const char *const scalar_codes[SCALAR_COUNT] = {
    [SCALAR_BOOL] = "_N",
    [SCALAR_MIN12INT] = "$min12i@",
    [SCALAR_MIN16INT] = "$min16i@",
    [SCALAR_MIN16UINT] = "$min16ui@",
    [SCALAR_SHORT_MIN12INT] = "$min12i@",
    [SCALAR_SHORT_MIN16INT] = "$min16i@",
    [SCALAR_SHORT_MIN16UINT] = "$min16ui@",
    [SCALAR_INT16] = "F",
    [SCALAR_UINT16] = "G",
    [SCALAR_PACKED_INT8] = "$i8_4pk@",
    [SCALAR_PACKED_UINT8] = "$ui8_4pk@",
    [SCALAR_INT] = "H",
    [SCALAR_UINT] = "I",
    [SCALAR_INT64] = "_J",
    [SCALAR_UINT64] = "_K",
    [SCALAR_MIN10FLOAT] = "$min10f@",
    [SCALAR_MIN16FLOAT] = "$min16f@",
    [SCALAR_SHORT_MIN10FLOAT] = "$min10f@",
    [SCALAR_SHORT_MIN16FLOAT] = "$min16f@",
    [SCALAR_FLOAT16] = "$f16@",
    [SCALAR_HALF] = "$halff@",
    [SCALAR_FLOAT] = "M",
    [SCALAR_DOUBLE] = "N",
};

// Whether the source sees an array. A long vector is stored as one but is none, and the reverse holds for a length of
// 0.
static bool is_array(const Type *type) {
    return (type->kind == TYPE_ARRAY && !type->is_long_vector) || type_is_empty_array(type);
}

static bool is_vector_or_matrix(const Type *type) {
    return type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX || type->is_long_vector;
}

static void put(LinkNameMangler *mangler, const char *text) {
    buffer_append_text(&mangler->text, text);
}

// One to ten are a digit each. Any other is hexadecimal, in the letters A to P.
static void put_number(LinkNameMangler *mangler, int64_t number) {
    uint64_t size = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    put(mangler, number < 0 ? "?" : "");
    if (size >= 1 && size <= 10) {
        buffer_append_char(&mangler->text, (char)('0' + size - 1));
        return;
    }
    for (int shift = 60; shift >= 0; shift -= 4) {
        if (size >> shift || !shift)
            buffer_append_char(&mangler->text, (char)('A' + (size >> shift & 15)));
    }
    put(mangler, "@");
}

static void put_name(LinkNameMangler *mangler, const char *name) {
    for (uint32_t i = 0; i < mangler->name_count; i++) {
        if (text_equal(mangler->names[i], name)) {
            buffer_format(&mangler->text, "%u", i);
            return;
        }
    }
    if (mangler->name_count < MOST_REMEMBERED)
        mangler->names[mangler->name_count++] = name;
    buffer_format(&mangler->text, "%s@", name);
}

static void put_type(LinkNameMangler *mangler, const Type *type, const char *element_qualifier);

static void put_scopes(LinkNameMangler *mangler, const Scope *scope);

static LinkNameMangler start_instance(const LinkNameMangler *outer, const char *template) {
    LinkNameMangler inner = {.text.arena = outer->text.arena};
    put(&inner, "?$");
    put_name(&inner, template);
    return inner;
}

static void put_number_argument(LinkNameMangler *mangler, int64_t number) {
    put(mangler, "$0");
    put_number(mangler, number);
}

static void put_record_name(LinkNameMangler *mangler, const Record *record) {
    if (!record->origin) {
        put_name(mangler, record->name);
        return;
    }
    LinkNameMangler inner = start_instance(mangler, record->origin->name->text);
    FOR_EACH(const TemplateArgument, argument, record->arguments) {
        if (argument->is_number) {
            put_number_argument(&inner, argument->number.integer);
        } else if (argument->template) {
            put(&inner, "U");
            put_name(&inner, argument->template->name->text);
            put_scopes(&inner, argument->template->scope);
        } else {
            put(&inner, is_array(argument->type) ? "$$B" : "");
            put_type(&inner, argument->type, "");
        }
    }
    put_name(mangler, inner.text.data);
}

// Writes the enclosing scopes' names, innermost first.
static void put_scopes(LinkNameMangler *mangler, const Scope *scope) {
    for (; scope; scope = scope->parent) {
        if (scope->kind == SCOPE_STRUCT)
            put_record_name(mangler, scope->owner->record);
        else if (scope->name)
            put_name(mangler, scope->name->text);
    }
    put(mangler, "@");
}

static void put_vector_or_matrix(LinkNameMangler *mangler, const Type *type) {
    LinkNameMangler inner = start_instance(mangler, type->kind == TYPE_MATRIX ? "matrix" : "vector");
    put(&inner, scalar_codes[type->is_long_vector ? type->element->scalar : type->scalar]);
    if (type->kind == TYPE_MATRIX)
        put_number_argument(&inner, type->rows);
    put_number_argument(&inner, type->is_long_vector ? type->length : type->columns);
    put(mangler, "V");
    put_name(mangler, inner.text.data);
    put(mangler, "@");
}

static void put_array(LinkNameMangler *mangler, const Type *type, const char *element_qualifier) {
    uint32_t dimensions = 0;
    for (const Type *level = type; is_array(level); level = level->element)
        dimensions++;
    put(mangler, "Y");
    put_number(mangler, dimensions);
    for (; is_array(type); type = type->element)
        put_number(mangler, type->length);
    put(mangler, element_qualifier);
    put_type(mangler, type, "");
}

static void put_type(LinkNameMangler *mangler, const Type *type, const char *element_qualifier) {
    if (is_array(type)) {
        put_array(mangler, type, element_qualifier);
    } else if (type->record) {
        put(mangler, type->kind == TYPE_SCALAR ? "W4" : type->record->is_class ? "V" : "U");
        put_scopes(mangler, type->record->scope);
    } else if (is_vector_or_matrix(type)) {
        put_vector_or_matrix(mangler, type);
    } else {
        put(mangler, type->kind == TYPE_SCALAR ? scalar_codes[type->scalar] : "X");
    }
}

static void put_result(LinkNameMangler *mangler, const Declared *declared) {
    const Type *type = declared->type;
    if (is_array(type))
        put(mangler, "$$B");
    else if (declared->modifiers & MODIFIER_CONST && type->kind != TYPE_VOID)
        put(mangler, "?B");
    else if (type->record || is_vector_or_matrix(type))
        put(mangler, "?A");
    put_type(mangler, type, "");
}

static void put_parameter(LinkNameMangler *mangler, const Declared *declared) {
    for (uint32_t i = 0; i < mangler->parameter_count; i++) {
        const Declared *earlier = mangler->parameters[i];
        if (earlier->type == declared->type &&
            !((earlier->modifiers ^ declared->modifiers) & (MODIFIER_OUT | MODIFIER_CONST))) {
            buffer_format(&mangler->text, "%u", i);
            return;
        }
    }
    size_t start = mangler->text.size;
    bool is_output = declared->modifiers & MODIFIER_OUT;
    put(mangler, is_output && !type_is_struct_or_array(declared->type) ? "AIA" : "");
    put_type(mangler, declared->type, is_output ? "$$CA" : declared->modifiers & MODIFIER_CONST ? "$$CB" : "");
    if (mangler->text.size - start > 1 && mangler->parameter_count < MOST_REMEMBERED)
        mangler->parameters[mangler->parameter_count++] = declared;
}

const char *link_name(Arena *arena, const FunctionDecl *function, const char *name) {
    LinkNameMangler mangler = {.text.arena = arena};
    put(&mangler, "\1?");
    put_name(&mangler, name);
    put_scopes(&mangler, function->scope);
    put(&mangler, "YA");
    put_result(&mangler, &function->declared);
    FOR_EACH(Variable *const, parameter, function->parameters)
        put_parameter(&mangler, &(*parameter)->declared);
    put(&mangler, function->parameters.count ? "@Z" : "XZ");
    return mangler.text.data;
}
