// A struct's name as DXC's reflection gives it: with its scopes, and with C++'s spelling of template arguments.
#include "hlsl/check/scopes.h"
#include "hlsl/lower/spirv_types.h"

#include "ir/direct3d/resources.h"

enum { LONGEST_FULL_NAME = 1024 }; // templates can double a name at each step

static void put_full_name(Buffer *name, const Type *type);

static void put_scopes(Buffer *name, const Scope *scope) {
    if (!scope)
        return;
    if (scope->kind == SCOPE_STRUCT && scope->owner) {
        put_full_name(name, scope->owner);
        buffer_append_text(name, "::");
        return;
    }
    put_scopes(name, scope->kind == SCOPE_BLOCK ? NULL : scope->parent);
    if (scope->kind == SCOPE_NAMESPACE && scope->name)
        buffer_format(name, "%s::", scope->name->text);
}

static const char *scalar_in_cxx(Scalar scalar) {
    switch (scalar) {
    case SCALAR_UINT: return "unsigned int";
    case SCALAR_INT64: return "long long";
    case SCALAR_UINT64: return "unsigned long long";
    case SCALAR_FLOAT16: return "half";
    default: return scalar_info[scalar].name;
    }
}

static void put_arguments(Buffer *name, TemplateArguments arguments) {
    FOR_EACH(const TemplateArgument, argument, arguments) {
        buffer_append_text(name, argument == arguments.items ? "<" : ", ");
        if (!argument->is_number)
            put_full_name(name, argument->type);
        else if (argument->type && argument->type->scalar == SCALAR_BOOL)
            buffer_append_text(name, argument->number.integer ? "true" : "false");
        else
            buffer_format(name, "%lld", (long long)argument->number.integer);
    }
    if (arguments.count)
        buffer_append_text(name, name->data[name->size - 1] == '>' ? " >" : ">");
}

static void put_full_name(Buffer *name, const Type *type) {
    const Record *record = type->record;
    if (name->size > LONGEST_FULL_NAME) {
        buffer_append_text(name, "...");
    } else if (record) {
        put_scopes(name, record->scope ? record->scope->parent : NULL);
        const char *own = text_equal(record->name, "anonymous") ? "anon" : record->name;
        buffer_append(name, own, strcspn(own, "<"));
        put_arguments(name, record->arguments);
    } else if (type->kind == TYPE_VECTOR) {
        buffer_format(name, "vector<%s, %u>", scalar_in_cxx(type->scalar), type->columns);
    } else if (type->kind == TYPE_MATRIX) {
        buffer_format(name, "matrix<%s, %u, %u>", scalar_in_cxx(type->scalar), type->rows, type->columns);
    } else {
        buffer_append_text(name,
                           type->kind == TYPE_SCALAR ? scalar_in_cxx(type->scalar) : type_name(name->arena, type));
    }
}

void describe_full_name(Lowerer *lowerer, Id structure, const Type *type) {
    Buffer name = {.arena = lowerer->arena};
    put_full_name(&name, type);
    if (!type->record->is_block && !text_equal(buffer_text(&name), type->record->name))
        module_decorate_with_text(lowerer->module, structure, NO_MEMBER, (SpvDecoration)DECORATION_FULL_NAME,
                                  buffer_text(&name));
}
