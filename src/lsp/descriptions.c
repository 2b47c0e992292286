#include "lsp/descriptions.h"

#include "lsp/text_tokens.h"

const NameKindCodes name_kind_codes[NAME_KIND_COUNT] = {
    [NAME_NAMESPACE] = {"namespace", 3, 9},
    [NAME_ALIAS] = {"type", 5, 7},
    [NAME_STRUCT] = {"struct", 23, 22},
    [NAME_ENUMERATION] = {"enum", 10, 13},
    [NAME_TEMPLATE_PARAMETER] = {"typeParameter", 26, 25},
    [NAME_PARAMETER] = {"parameter", 13, 6},
    [NAME_VARIABLE] = {"variable", 13, 6},
    [NAME_FIELD] = {"property", 8, 5},
    [NAME_CONSTANT] = {"enumMember", 22, 20},
    [NAME_FUNCTION] = {"function", 12, 3},
    [NAME_METHOD] = {"method", 6, 2},
    [NAME_MACRO] = {"macro", 14, 21},
};

static NameKind variable_name_kind(const Variable *variable) {
    bool is_parameter = variable && variable->declared.modifiers & (MODIFIER_IN | MODIFIER_OUT);
    return is_parameter ? NAME_PARAMETER : variable && variable->is_block ? NAME_STRUCT : NAME_VARIABLE;
}

// After an error, a binding may lack what it was to name.
NameKind binding_name_kind(const Binding *binding) {
    if (binding->scope->kind == SCOPE_ARGUMENTS)
        return NAME_TEMPLATE_PARAMETER;
    switch (binding->kind) {
    case BINDING_VARIABLE: return variable_name_kind(binding->variable);
    case BINDING_CONSTANT: return NAME_CONSTANT;
    case BINDING_FIELD: return binding->variable ? NAME_VARIABLE : NAME_FIELD;
    case BINDING_TYPE:
        return binding->is_alias || !binding->type  ? NAME_ALIAS
               : type_is_enumeration(binding->type) ? NAME_ENUMERATION
                                                    : NAME_STRUCT;
    case BINDING_FUNCTIONS: return binding->scope->kind == SCOPE_STRUCT ? NAME_METHOD : NAME_FUNCTION;
    case BINDING_TEMPLATE:
        return binding->template && binding->template->kind == TEMPLATE_VARIABLE ? NAME_VARIABLE : NAME_STRUCT;
    default: return NAME_NAMESPACE;
    }
}

static bool is_member_function(const FunctionDecl *function) {
    const Scope *scope = function->scope;
    while (scope && scope->kind == SCOPE_ARGUMENTS)
        scope = scope->parent;
    return function->self || (scope && scope->kind == SCOPE_STRUCT);
}

NameKind mention_name_kind(const NameMention *mention) {
    switch (mention->kind) {
    case MENTION_BINDING: return binding_name_kind(mention->binding);
    case MENTION_FUNCTION: return is_member_function(mention->function) ? NAME_METHOD : NAME_FUNCTION;
    case MENTION_VARIABLE: return variable_name_kind(mention->variable);
    case MENTION_BUILT_IN_MEMBER: return type_is_numeric(mention->type) ? NAME_FIELD : NAME_METHOD;
    default: return NAME_FUNCTION;
    }
}

bool is_local(const NameMention *mention) {
    return mention_name_kind(mention) == NAME_PARAMETER ||
           (mention->kind == MENTION_BINDING && mention->binding->scope->kind >= SCOPE_BLOCK);
}

static const Declared *binding_declared(const Binding *binding) {
    if (binding->kind == BINDING_FIELD && binding->field)
        return &binding->field->declared;
    return binding->kind == BINDING_VARIABLE && binding->variable ? &binding->variable->declared : NULL;
}

const Declared *mention_declared(const NameMention *mention) {
    return mention->kind == MENTION_VARIABLE  ? &mention->variable->declared
           : mention->kind == MENTION_BINDING ? binding_declared(mention->binding)
                                              : NULL;
}

const char *declared_text(Arena *arena, const Declared *declared) {
    uint32_t modifiers = declared->modifiers;
    Buffer text = {.arena = arena};
    if (modifiers & MODIFIER_OUT)
        buffer_append_text(&text, modifiers & MODIFIER_IN ? "inout " : "out ");
    const uint32_t shown[] = {MODIFIER_STATIC, MODIFIER_GROUPSHARED, MODIFIER_CONST};
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        if (modifiers & shown[i])
            buffer_format(&text, "%s ", modifier_spelling(shown[i]));
    const char *type = declared->type ? type_name(arena, declared->type) : "auto";
    int length = (int)(text_ends_with(type, "]") ? strcspn(type, "[") : strlen(type));
    buffer_format(&text, "%.*s %s%s", length, type, declared->name->text, type + length);
    if (declared->semantic)
        buffer_format(&text, " : %s", declared->semantic->text);
    return text.data;
}

// Only of a scalar or a vector.
static const char *value_text(Arena *arena, const Expr *value) {
    if (!value || value->kind != EXPR_CONSTANT || value->type->kind > TYPE_VECTOR)
        return "";
    Buffer text = {.arena = arena};
    Scalar scalar = value->type->scalar;
    for (uint32_t i = 0; i < value->type->leaf_count; i++) {
        buffer_append_text(&text, i ? ", " : "");
        Constant number = value->values[i];
        if (scalar == SCALAR_BOOL)
            buffer_append_text(&text, number.bits ? "true" : "false");
        else if (scalar_is_float(scalar))
            buffer_format(&text, "%.*g", scalar == SCALAR_DOUBLE ? 15 : 7, number.real);
        else if (scalar_info[scalar].is_signed)
            buffer_format(&text, "%lld", (long long)number.integer);
        else
            buffer_format(&text, "%llu", (unsigned long long)number.bits);
    }
    return text_format(arena, value->type->kind == TYPE_VECTOR ? " = {%s}" : " = %s", buffer_text(&text));
}

const char *binding_text(Arena *arena, const Binding *binding) {
    const char *name = binding->name->text;
    const Declared *declared = binding_declared(binding);
    NameKind kind = binding_name_kind(binding);
    if (declared) {
        bool is_constant =
            binding->kind == BINDING_VARIABLE && kind != NAME_PARAMETER && declared->modifiers & MODIFIER_CONST;
        return text_format(arena, "%s%s", declared_text(arena, declared),
                           is_constant ? value_text(arena, binding->variable->initializer) : "");
    }
    if (binding->kind == BINDING_CONSTANT && binding->constant)
        return text_format(arena, "%s %s%s", type_name(arena, binding->constant->type), name,
                           value_text(arena, binding->constant));
    if (binding->kind == BINDING_FUNCTIONS && binding->functions)
        return function_text(arena, binding->functions);
    if (binding->kind == BINDING_TYPE && binding->type && (kind == NAME_ALIAS || kind == NAME_TEMPLATE_PARAMETER))
        return text_format(arena, "using %s = %s", name, type_name(arena, binding->type));
    bool is_template = binding->kind == BINDING_TEMPLATE || binding->kind == BINDING_FUNCTIONS;
    return text_format(arena, "%s %s", is_template ? "template" : name_kind_codes[kind].token_type, name);
}

const char *macro_text(Arena *arena, const FileAnalysis *analysis, Location definition) {
    enum { LONGEST_SHOWN = 2000 };
    Spelling spelling = spelling_of(analysis, definition);
    const char *start = spelling.text.data + spelling.offset, *end = start + strcspn(start, "\r\n");
    while (*end && end[-1] == '\\') {
        end += 1 + (end[0] == '\r' && end[1]);
        end += strcspn(end, "\r\n");
    }
    return text_format(arena, "#define %.*s", (int)MIN(end - start, LONGEST_SHOWN), start);
}

Strings intrinsic_signatures(Arena *arena, const FileAnalysis *analysis, Type *object, const char *name) {
    Strings signatures = {0};
    // A signature may name a struct that is declared only then, and that must last as long as the program.
    Parser parser = parser_in(analysis, analysis->program->arena, analysis->program->unit->global);
    uint32_t receivers = object && object->kind == TYPE_OBJECT ? receivers_of(object) : 0;
    for (const Intrinsic *row = object ? intrinsic_methods : intrinsic_functions; row->name; row++) {
        if (!text_equal(row->name, name) || (object && !(row->receivers & receivers)))
            continue;
        strings_add_once(arena, &signatures,
                         row->signature ? intrinsic_text(&parser, row, object) : text_format(arena, "%s(...)", name));
    }
    return signatures;
}

Location macro_named(const FileAnalysis *analysis, Bytes name) {
    Location definition = 0;
    FOR_EACH(const MacroMention, macro, analysis->compilation->preprocessed.outline.macros)
        if (macro->location == macro->definition && bytes_equal(name, (Bytes){macro->name->text, macro->name->length}))
            definition = macro->definition;
    return definition;
}
